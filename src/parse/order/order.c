#include "parse/order/order.h"

/* Keys that put the start-up lines first, and the exit summary of JDK 8, which has no times, last. */
#define KEY_FIRST INT64_MIN
#define KEY_LAST INT64_MAX

/* ---- Sorting ---- */

static int compare_keys(const void *left, const void *right)
{
    const struct held_line *a = left, *b = right;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : (a->position > b->position) - (a->position < b->position);
}

void order_sort_by_key(struct held_line *lines, size_t count)
{
    bool sorted = true;
    for (size_t i = 0; i < count; i++) {
        lines[i].position = (uint32_t)i;
        sorted &= i == 0 || lines[i - 1].key <= lines[i].key;
    }
    if (!sorted)
        qsort(lines, count, sizeof *lines, compare_keys);
}

static void order_reverse(struct held_line *lines, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        struct held_line other = lines[count - 1 - i];
        lines[count - 1 - i] = lines[i];
        lines[i] = other;
    }
}

size_t order_end_of_tie(const struct held_line *lines, size_t count, size_t start)
{
    size_t end = start + 1;
    while (end < count && lines[end].key == lines[start].key)
        end++;
    return end;
}

static struct order_tally sum(struct order_tally a, struct order_tally b)
{
    return (struct order_tally){ a.rises + b.rises, a.falls + b.falls };
}

/* With `within_ties`, only lines of one key are compared. */
static struct order_votes votes_of(const struct held_line *lines, size_t count, bool within_ties)
{
    struct order_votes votes = { .has_previous = false };
    for (size_t i = 0; i < count; i++) {
        if (within_ties && i > 0 && lines[i].key != lines[i - 1].key)
            order_votes_break(&votes);
        order_vote(&votes, &lines[i].place);
    }
    return votes;
}

/* A store that sorts newest first may leave the lines of one time as they were written, or turn them round too. Returns
 * the votes within ties as they then are. */
static struct order_tally turn_ties_forward(struct held_line *lines, size_t count)
{
    struct order_votes votes = votes_of(lines, count, true);
    struct order_tally tally = sum(votes.times, votes.ties);
    if (tally.falls <= tally.rises)
        return tally;
    for (size_t start = 0, end; start < count; start = end) {
        end = order_end_of_tie(lines, count, start);
        order_reverse(lines + start, end - start);
    }
    votes = votes_of(lines, count, true); /* some orders are wrong without the opposite being seen to be right */
    return sum(votes.times, votes.ties);
}

/* ---- One life of a JVM ---- */

/* A line without a time stays behind the one before it, but not behind one that only cut in. */
static void key_by_jvm_time(struct held_line *lines, size_t count, bool has_whole_lines)
{
    int64_t ns = PLACE_NO_TIME;
    for (struct held_line *line = lines; line < lines + count; line++) {
        const struct line_place *place = &line->place;
        line->key = place->ns != PLACE_NO_TIME ? place->ns : ns;
        ns = place->flags & PLACE_CUTS_IN ? ns : line->key;
        if (has_whole_lines && place->step == STEP_START_UP)
            line->key = KEY_FIRST + 1 + place->ns;
        else if (has_whole_lines && place->step == STEP_EXIT && place->ns == PLACE_NO_TIME)
            line->key = KEY_LAST;
    }
}

/* The lines of a few JVMs that are far apart in age form as few rising sequences, and lie far from where a sort puts
 * them. Late lines do not lie far, and shuffled ones form about twice the root of their number. */
static size_t rising_sequences(const struct held_line *lines, size_t count, size_t most)
{
    enum { MOST_SEQUENCES = 32 };
    int64_t ends[MOST_SEQUENCES];
    size_t sequences = 0;
    for (const struct held_line *line = lines; line < lines + count && sequences <= most; line++) {
        size_t fit = 0;
        while (fit < sequences && ends[fit] > line->key + NS_PER_MS)
            fit++;
        if (fit == MOST_SEQUENCES)
            return SIZE_MAX;
        ends[fit] = line->key;
        sequences += fit == sequences;
    }
    return sequences;
}

static bool lie_far(const struct held_line *sorted, size_t count)
{
    enum { FAR_LINES = 200, FEWEST_FAR_LINES = 4 };
    double distance = 0;
    for (size_t i = 0; i < count; i++)
        distance += fabs((double)sorted[i].position - (double)i);
    return distance / (double)count > fmax(fmin((double)count / 6, FAR_LINES), FEWEST_FAR_LINES);
}

static void order_all_ties(struct held_line *lines, size_t count, bool only_broken_ones)
{
    struct amount highest_id = { 0 };
    for (size_t start = 0, end; start < count; start = end) {
        end = order_end_of_tie(lines, count, start);
        if (end - start > 1 && (!only_broken_ones || votes_of(lines + start, end - start, false).ties.falls > 0))
            order_tied_lines(lines + start, end - start, highest_id);
        for (size_t i = start; i < end; i++)
            highest_id = lines[i].place.id.plus_one > highest_id.plus_one ? lines[i].place.id : highest_id;
    }
}

static unsigned flags_of(const struct held_line *lines, size_t count)
{
    unsigned flags = 0;
    for (size_t i = 0; i < count; i++)
        flags |= lines[i].place.flags;
    return flags;
}

/* A few falls may be misjudged, or come from threads that log at once. */
static bool is_shuffled(struct order_tally tally)
{
    return tally.falls >= 3 && tally.falls * 16 > tally.rises;
}

/* Only a store mixes the lines of one time: a JVM's own records come in more forms than the ranks allow for. Of mixed
 * lines, only those of the exit summary can be put right, and only if no pause has summaries of its own. */
static enum doubt order_among_records(struct held_line *lines, size_t count, struct order_tally ties)
{
    const struct wrapper *wrapper = &lines->origin->wrapper;
    if (wrapper->date.epoch_ms == 0 || wrapper->channel != CHANNEL_NONE)
        return DOUBT_NONE;
    if (order_is_broken(ties))
        return DOUBT_RECORDS_SHUFFLED;
    size_t at_exit = 0;
    for (struct held_line *line = lines; line < lines + count; line++) {
        if (line->place.step == STEP_EXIT && (line->place.flags & PLACE_CONTINUES) != 0)
            return DOUBT_NONE;
        line->key = line->place.step == STEP_EXIT &&
                    line->origin->wrapper.date.epoch_ms == lines[count - 1].origin->wrapper.date.epoch_ms;
        at_exit += (size_t)line->key;
    }
    order_sort_by_key(lines, count);
    if (at_exit > 0)
        order_tied_lines(lines + count - at_exit, at_exit, (struct amount){ 0 });
    return DOUBT_NONE;
}

/* If the lines `were_moved`, those of one time are in order only if enough of them show it. */
static enum doubt order_life(struct held_line *lines, size_t count, struct order_votes votes, bool were_moved)
{
    enum { CONVINCING_RISES = 8 };
    bool may_mix_exit = votes.summary_is_early && lines->origin->wrapper.date.epoch_ms != 0;
    if (votes.times.falls + votes.ties.falls == 0 && !may_mix_exit &&
        (!were_moved || !votes.has_timed || votes.ties.rises >= CONVINCING_RISES))
        return DOUBT_NONE;
    bool has_records = (flags_of(lines, count) & PLACE_CONTINUES) != 0;
    key_by_jvm_time(lines, count, false);
    size_t few = (size_t)fmax(2, sqrt((double)count) / 3);
    bool may_be_several = votes.times.falls >= 4 && rising_sequences(lines, count, few) <= few;
    if (!has_records && votes.has_timed)
        key_by_jvm_time(lines, count, true);
    order_sort_by_key(lines, count);
    if (may_be_several && lie_far(lines, count))
        return DOUBT_SEVERAL_JVMS;
    if (has_records)
        return is_shuffled(votes.times) ? DOUBT_RECORDS_SHUFFLED : order_among_records(lines, count, votes.ties);
    struct order_tally ties = turn_ties_forward(lines, count);
    bool mostly_in_order = ties.rises >= CONVINCING_RISES && !order_is_broken(ties) && !is_shuffled(votes.times);
    if (ties.falls > 0 || !mostly_in_order)
        order_all_ties(lines, count, mostly_in_order);
    return DOUBT_NONE;
}

/* ---- Restarts ---- */

/* How many times on each side must agree that the time went back for good. */
enum { WITNESSES = 3, WITNESSES_IF_SHUFFLED = 16 };

/* The greatest or least of the next few times from `at` on, in either direction. */
static int64_t extreme_time(const struct held_line *lines, size_t count, size_t at, bool forward, size_t wanted)
{
    enum { FARTHEST = 256 };
    int64_t extreme = forward ? INT64_MIN : INT64_MAX;
    for (size_t passed = 0; wanted > 0 && passed < FARTHEST && at < count; passed++, at += forward ? 1 : SIZE_MAX) {
        int64_t ns = lines[at].place.ns;
        if (ns != PLACE_NO_TIME && (forward ? ns > extreme : ns < extreme))
            extreme = ns;
        wanted -= ns != PLACE_NO_TIME;
    }
    return extreme;
}

/* After a restart, or a step of the clock, the times stay back. A late line is soon followed by later ones. */
static bool stays_back(const struct held_line *lines, size_t count, size_t at, size_t witnesses)
{
    int64_t before_ns = extreme_time(lines, count, at - 1, false, witnesses);
    int64_t after_ns = extreme_time(lines, count, at, true, witnesses);
    if ((witnesses > WITNESSES && (at < witnesses || count - at < witnesses)) || after_ns >= before_ns)
        return false;
    int64_t latest_ns = extreme_time(lines, count, at - 1, false, 1), ns = lines[at].place.ns;
    return lines[at].place.is_wall_time ? latest_ns - ns > NS_PER_S : builder_falls_to_restart(latest_ns, ns);
}

/* Some lines of the start-up block come before the one that marks the launch. */
static size_t start_of_start_up(const struct held_line *lines, size_t at)
{
    size_t start = at;
    while (start > 0 && lines[start - 1].place.step == STEP_START_UP)
        start--;
    return start > 0 ? start : at;
}

static size_t end_of_life(const struct held_line *lines, size_t count, size_t witnesses)
{
    const struct held_line *launch = NULL;
    int64_t previous_ns = PLACE_NO_TIME;
    uint32_t highest_id = 0;
    for (size_t at = 0; at < count; at++) {
        const struct line_place *place = &lines[at].place;
        bool launches = (place->flags & PLACE_LAUNCHES) != 0,
             falls = place->ns != PLACE_NO_TIME && place->ns < previous_ns;
        bool follows_work = launches && witnesses == WITNESSES && at > WITNESSES_IF_SHUFFLED &&
                            previous_ns != PLACE_NO_TIME &&
                            lines[start_of_start_up(lines, at) - 1].place.step != STEP_START_UP;
        if (launches &&
            (launch != NULL ? launch + 1 < lines + at || order_compare_texts(launch, lines + at) != 0 : follows_work))
            return start_of_start_up(lines, at);
        bool clock_was_set = place->is_wall_time && highest_id != 0 && place->id.plus_one > highest_id &&
                             place->ns < previous_ns - NS_PER_S;
        if (falls && (clock_was_set || stays_back(lines, count, at, witnesses)))
            return at;
        launch = launches ? lines + at : launch;
        previous_ns = place->ns != PLACE_NO_TIME ? place->ns : previous_ns;
        highest_id = place->id.plus_one > highest_id ? place->id.plus_one : highest_id;
    }
    return count;
}

/* ---- The whole stream ---- */

/* A row's first cell is a time only under a header that says so. Returns the index of the first header, or else
 * `count`. */
static size_t settle_rows(struct held_line *lines, size_t count)
{
    size_t header = 0;
    while (header < count && (lines[header].place.flags & PLACE_HEADS_ROWS) == 0)
        header++;
    bool has_times = header < count && (lines[header].place.flags & PLACE_TIME_IS_FIRST_CELL) != 0;
    for (size_t i = 0; i < count; i++) {
        struct line_place *place = &lines[i].place;
        if ((place->flags & PLACE_TIME_IS_FIRST_CELL) == 0)
            continue;
        place->flags &= (uint8_t) ~(has_times ? PLACE_TIME_IS_FIRST_CELL | PLACE_ID_RISES : PLACE_TIME_IS_FIRST_CELL);
        place->ns = has_times ? place->ns : PLACE_NO_TIME;
    }
    return header;
}

/* Returns the votes of the wrapper's times. A line without one stays behind the one before it. */
static struct order_tally key_by_wrapper_time(struct held_line *lines, size_t count)
{
    struct order_tally tally = { 0, 0 };
    int64_t previous_ms = 0;
    for (struct held_line *line = lines; line < lines + count; line++) {
        int64_t epoch_ms = line->origin->wrapper.date.epoch_ms;
        line->key = epoch_ms != 0 ? epoch_ms : previous_ms;
        tally.rises += previous_ms != 0 && line->key > previous_ms;
        tally.falls += line->key < previous_ms;
        previous_ms = line->key;
    }
    return tally;
}

/* Most exports are newest first throughout, which the times alone show, at a fraction of the cost of all votes. */
static bool times_only_fall(const struct held_line *lines, size_t count)
{
    int64_t previous_ns = INT64_MAX;
    for (const struct held_line *line = lines; line < lines + count; line++) {
        if (line->place.ns > previous_ns + (previous_ns < INT64_MAX ? PLACE_LATE_NS : 0) ||
            line->place.ns == PLACE_NO_TIME)
            return false;
        previous_ns = line->place.ns;
    }
    return count > 0 && lines->place.ns - previous_ns > NS_PER_S;
}

/* Among lines that are shuffled with their neighbours, about as many times fall as rise, whichever way the text runs.
 * Lines that lie farther apart show that. */
static bool runs_backward(const struct held_line *lines, size_t count, struct order_tally tally)
{
    enum { FARTHEST = 64 };
    if (tally.falls > 3 * tally.rises || tally.rises > 3 * tally.falls)
        return tally.falls > tally.rises;
    struct order_tally far = { 0, 0 };
    size_t stride = count / 2 < FARTHEST ? count / 2 : FARTHEST;
    for (const struct held_line *line = lines; line + stride < lines + count; line++) {
        int64_t ns = line->place.ns, later_ns = line[stride].place.ns;
        far.rises += ns != PLACE_NO_TIME && later_ns > ns;
        far.falls += later_ns != PLACE_NO_TIME && later_ns < ns;
    }
    return far.falls != far.rises ? far.falls > far.rises : tally.falls > tally.rises;
}

/* Afterwards the lines run forward on the whole, and the lives of a JVM that restarted come one after another. Returns
 * whether they did not before. */
static bool turn_forward(struct held_line *lines, size_t count)
{
    struct order_votes votes =
        times_only_fall(lines, count) ? (struct order_votes){ .times.falls = 1 } : votes_of(lines, count, false);
    struct order_tally wrapper = key_by_wrapper_time(lines, count);
    bool by_wrapper = wrapper.rises + wrapper.falls > 0;
    struct order_tally tally = by_wrapper                                  ? wrapper
                               : votes.times.rises + votes.times.falls > 0 ? votes.times
                                                                           : votes.ties;
    if (runs_backward(lines, count, tally))
        order_reverse(lines, count);
    if (!by_wrapper)
        return tally.falls > 0;
    order_sort_by_key(lines, count);
    turn_ties_forward(lines, count);
    return tally.falls + votes.ties.falls > 0;
}

/* Date minus uptime tells JVMs apart. Each line's key becomes the position of its JVM's first line. */
static void key_by_launch(struct held_line *lines, size_t count)
{
    struct key_index first_lines = { .buckets = NULL };
    uint32_t launch_s = 0;
    size_t first = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t own_s = lines[i].place.launch_s;
        if (own_s != 0 && own_s != launch_s) {
            const struct keyed_value *near = key_index_find(&first_lines, own_s, NULL);
            bool is_new = near == NULL;
            near = near != NULL ? near : key_index_find(&first_lines, own_s - 1, NULL);
            near = near != NULL ? near : key_index_find(&first_lines, own_s + 1, NULL);
            first = near != NULL ? near->value : launch_s != 0 ? i : 0;
            if (is_new)
                key_index_add(&first_lines, own_s, first);
            launch_s = own_s;
        }
        lines[i].key = (int64_t)first;
    }
    key_index_free(&first_lines);
}

static enum doubt order_launch(struct held_line *lines, size_t count, bool were_moved)
{
    struct order_votes votes = votes_of(lines, count, false);
    size_t witnesses = votes.times.falls * 6 > votes.times.rises ? WITNESSES_IF_SHUFFLED : WITNESSES;
    enum doubt doubt = DOUBT_NONE;
    for (size_t start = 0, length; start < count && doubt == DOUBT_NONE; start += length) {
        length = end_of_life(lines + start, count - start, witnesses);
        doubt = order_life(lines + start, length, length == count ? votes : votes_of(lines + start, length, false),
                           were_moved);
    }
    return doubt;
}

enum doubt order_lines(struct held_line *lines, size_t count)
{
    size_t header =
        flags_of(lines, count) & (PLACE_HEADS_ROWS | PLACE_TIME_IS_FIRST_CELL) ? settle_rows(lines, count) : count;
    if (header < count) { /* a spreadsheet that sorts rows leaves it on top, and `tac` does not, so it is put first */
        order_reverse(lines, header);
        order_reverse(lines, header + 1);
        lines[0].position = 0;
        lines++, count--;
    }
    bool were_moved = turn_forward(lines, count);
    key_by_launch(lines, count);
    order_sort_by_key(lines, count);
    enum doubt doubt = DOUBT_NONE;
    size_t latest = 0;
    for (size_t start = 0, end; start < count && doubt == DOUBT_NONE; start = end) {
        end = order_end_of_tie(lines, count, start);
        /* Launches that follow one another may be one JVM whose clock was set. */
        bool was_interleaved = lines[start].position < latest;
        latest = lines[end - 1].position > latest ? lines[end - 1].position : latest;
        doubt = order_launch(lines + start, end - start, were_moved);
        for (size_t i = start; i < end; i++)
            lines[i].position = i == start && was_interleaved;
    }
    return doubt;
}
