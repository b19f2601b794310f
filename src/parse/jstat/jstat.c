/* jstat dumps: matches rows with their header, and gives each a time. */
#include "parse/jstat/line.h"
#include "parse/jstat/row.h"

#define NS_PER_DAY (86400 * NS_PER_S)

struct jstat_state {
    struct jstat_header header;   /* its count is 0 until there is one */
    uint8_t places[COLUMN_COUNT]; /* of the columns in it, from 1 */
    struct jstat_row previous;
    bool has_previous;
    struct date date; /* from a line of its own, for the next row */
    int64_t time_of_day_ns;
    bool has_time_of_day;
};

enum fit { FIT_NONE, FIT_DAMAGED, FIT_HEADER };

/* A row without a header is told by its number of cells and their decimals. JDK 8 has the same without CGC and CGCT. */
static const struct mode {
    const char *option, *header;
} modes[] = {
    { "-gc", "S0C S1C S0U S1U EC EU OC OU MC MU CCSC CCSU YGC YGCT FGC FGCT CGC CGCT GCT" },
    { "-gc", "S0C S1C S0U S1U EC EU OC OU PC PU YGC YGCT FGC FGCT GCT" },
    { "-gcutil", "S0 S1 E O M CCS YGC YGCT FGC FGCT CGC CGCT GCT" },
    { "-gcutil", "S0 S1 E O P YGC YGCT FGC FGCT GCT" },
    { "-gccapacity", "NGCMN NGCMX NGC S0C S1C EC OGCMN OGCMX OGC OC MCMN MCMX MC CCSMN CCSMX CCSC YGC FGC CGC" },
    { "-gcnew", "S0C S1C S0U S1U TT MTT DSS EC EU YGC YGCT" },
    { "-gcnewcapacity", "NGCMN NGCMX NGC S0CMX S0C S1CMX S1C ECMX EC YGC FGC CGC" },
    { "-gcold", "MC MU CCSC CCSU OC OU YGC FGC FGCT CGC CGCT GCT" },
    { "-gcmetacapacity", "MCMN MCMX MC CCSMN CCSMX CCSC YGC FGC FGCT CGC CGCT GCT" },
    { "-gcoldcapacity", "OGCMN OGCMX OGC OC YGC FGC FGCT CGC CGCT GCT" },
    { "-class", "Loaded Bytes Unloaded Bytes Time" },
};

/* Reads the cells from `first` on. A spreadsheet drops zeros, so fewer decimals than jstat writes are fine unless
 * `exact`; three in a size or a count are a group of thousands. */
static bool read_cells(const struct jstat_line *line, size_t first, const uint8_t *columns, size_t count, bool exact,
                       struct jstat_row *row)
{
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        row->cells[i] = CELL_ABSENT;
    const int64_t *values = line->thousandths + first;
    const uint8_t *decimals = line->decimals + first;
    for (size_t i = 0; i < count; i++) {
        int64_t value = values[i];
        enum column column = columns[i];
        if ((decimals[i] != jstat_decimals(column) || value == CELL_DAMAGED) && column != COLUMN_OTHER) {
            bool is_grouped = decimals[i] == 3 && jstat_decimals(column) < 2 && column != COLUMN_TIMESTAMP;
            if (value == CELL_DAMAGED || (value >= 0 && exact) || (is_grouped && value / 1000 >= 1000))
                return false;
            value *= is_grouped ? 1000 : 1;
        }
        row->cells[column] = value;
    }
    row->last_cause = line->last_cause;
    return row->cells[COLUMN_TIMESTAMP] <= LATEST_TIME_NS / NS_PER_MS;
}

/* The end of a live dump. A counter that was cut short has fewer digits than jstat writes, or than it had before. */
static bool is_cut_short(const struct jstat_state *state, const struct jstat_line *line, const struct jstat_row *row)
{
    const struct jstat_header *header = &state->header;
    enum column last = header->columns[header->count - 1];
    if (line->has_causes || last == COLUMN_GCT || last == COLUMN_BYTES || row->cells[last] < 0)
        return false;
    return line->decimals[line->count - 1] < jstat_decimals(last) ||
           (state->has_previous && row->cells[last] < state->previous.cells[last]);
}

static enum fit fit_header(const struct jstat_state *state, const struct jstat_line *line, bool is_cut,
                           struct jstat_row *row)
{
    const struct jstat_header *header = &state->header;
    const uint8_t *columns = header->columns;
    size_t count = header->count;
    if (columns[0] == COLUMN_TIMESTAMP && line->count + 1U == count && !is_cut &&
        (line->date.epoch_ms != 0 || line->time_of_day_ns >= 0)) { /* someone's own heading for their dates */
        columns++;
        count--;
    }
    if (line->count < count && line->count + line->empty_at_end >= count && !is_cut)
        count = line->count;
    /* Where the header was cut, a row with wide cells loses its last one, and the one before must be seen to end. */
    if (line->count + 1U == count && columns[count - 1] == COLUMN_OTHER && line->ends_in_blank && !is_cut)
        count--;
    if (line->count < count)
        return is_cut ? FIT_NONE : FIT_DAMAGED;
    size_t extra = line->count - count, first = extra < header->added_before ? extra : header->added_before;
    if (extra - first > header->added_after || !read_cells(line, first, columns, count, false, row))
        return is_cut ? FIT_NONE : FIT_DAMAGED;
    if (!is_cut && line->is_padded && columns[count - 1] == COLUMN_YGCT && row->cells[COLUMN_YGCT] >= 0 &&
        line->decimals[first + count - 1] <
            jstat_decimals(COLUMN_YGCT)) /* the only time that ends a mode and is used */
        return FIT_DAMAGED;
    return is_cut && is_cut_short(state, line, row) ? FIT_NONE : FIT_HEADER;
}

static struct jstat_header header_of(const struct mode *mode, bool has_timestamp, bool has_concurrent)
{
    struct jstat_header full, header = { .count = has_timestamp, .columns = { COLUMN_TIMESTAMP } };
    jstat_read_header(span_of(mode->header), &full);
    for (size_t i = 0; i < full.count; i++)
        if (has_concurrent || (full.columns[i] != COLUMN_CGC && full.columns[i] != COLUMN_CGCT))
            header.columns[header.count++] = full.columns[i];
    header.added_after = full.added_after;
    return header;
}

/* The mode that a row is of, with its header; NULL if there is none. -gcmetacapacity has the shape of -gcold, but read
 * as that it would use more metaspace than it has. */
static const struct mode *guess_mode(const struct jstat_line *line, struct jstat_header *header, struct jstat_row *row)
{
    if (memchr(line->decimals, 1, line->count) == NULL && memchr(line->decimals, 3, line->count) == NULL)
        return NULL;
    for (const struct mode *mode = modes; mode < modes + COUNT_OF(modes); mode++) {
        for (unsigned variant = 0; variant < 4; variant++) {
            *header = header_of(mode, variant & 1, variant & 2);
            if (line->count == header->count + header->added_after &&
                read_cells(line, 0, header->columns, header->count, true, row) &&
                row->cells[COLUMN_MU] <= row->cells[COLUMN_MC] && row->cells[COLUMN_LOADED] != CELL_DASH)
                return mode;
        }
    }
    return NULL;
}

/* A time of day is on the day that keeps it from going back. */
static int64_t unwrapped(int64_t time_of_day_ns, const struct builder *builder)
{
    int64_t ns = builder->now.ns / NS_PER_DAY * NS_PER_DAY + time_of_day_ns;
    return ns < builder->now.ns - NS_PER_DAY / 24 && ns < LATEST_TIME_NS ? ns + NS_PER_DAY : ns;
}

static struct stamp stamp_of(const struct jstat_state *state, const struct jstat_row *row,
                             const struct builder *builder)
{
    struct stamp stamp = { .date = state->date };
    if (row->cells[COLUMN_TIMESTAMP] >= 0) {
        stamp.ns = row->cells[COLUMN_TIMESTAMP] * NS_PER_MS;
        stamp.clock = RUN_CLOCK_UPTIME;
    } else if (builder->sample_interval_ns > 0 && builder->now.ns < LATEST_TIME_NS) {
        stamp.ns = builder->run->has_counters ? builder->now.ns + builder->sample_interval_ns : 0;
        stamp.clock = RUN_CLOCK_RELATIVE;
    } else if (state->has_time_of_day) {
        stamp.ns = unwrapped(state->time_of_day_ns, builder);
        stamp.clock = RUN_CLOCK_RELATIVE;
    }
    return stamp;
}

static void set_header(struct jstat_state *state, const struct jstat_header *header)
{
    state->header = *header;
    memset(state->places, 0, sizeof state->places);
    for (uint8_t i = 0; i < header->count; i++)
        state->places[header->columns[i]] = (uint8_t)(i + 1);
}

static void keep_date(struct jstat_state *state, const struct jstat_line *line)
{
    if (line->date.epoch_ms == 0 && line->time_of_day_ns < 0)
        return;
    state->date = line->date;
    state->time_of_day_ns = line->time_of_day_ns;
    state->has_time_of_day = line->time_of_day_ns >= 0;
}

static bool read_row(struct jstat_state *state, const struct jstat_line *line, struct jstat_row *row,
                     struct builder *builder)
{
    if (state->header.count > 0) {
        enum fit fit = fit_header(state, line, builder->line_is_cut, row);
        if (fit == FIT_DAMAGED)
            builder_lose(builder, LOSS_DETAIL);
        return fit == FIT_HEADER;
    }
    struct jstat_header header;
    const struct mode *mode =
        builder->line_is_cut && line->decimals[line->count - 1] != 3 ? NULL : guess_mode(line, &header, row);
    if (mode == NULL)
        return false;
    set_header(state, &header);
    run_note(builder->run, "The jstat dump has no header. That it is `jstat %s` is a guess from the shape of its rows.",
             mode->option);
    return true;
}

static void feed(void *context, const void *record, struct builder *builder)
{
    struct jstat_state *state = context;
    const struct jstat_line *line = record;
    struct jstat_row row;
    keep_date(state, line);
    if (line->kind == JSTAT_HEADER && !builder->line_is_cut)
        set_header(state, &line->header);
    if (line->kind != JSTAT_ROW || !read_row(state, line, &row, builder))
        return;
    builder_advance(builder, stamp_of(state, &row, builder));
    jstat_add_row(builder, &row);
    state->previous = row;
    state->has_previous = true;
    state->date = (struct date){ 0 };
    state->has_time_of_day = false;
}

/* Counters and the uptime only rise in one life of a JVM. */
static const uint8_t rising[] = { COLUMN_TIMESTAMP, COLUMN_YGC, COLUMN_FGC, COLUMN_CGC, COLUMN_LOADED };

static bool has_fallen(const struct jstat_row *previous, const struct jstat_row *row)
{
    for (size_t i = 0; i < COUNT_OF(rising); i++)
        if (row->cells[rising[i]] >= 0 && row->cells[rising[i]] < previous->cells[rising[i]])
            return true;
    return false;
}

/* A row with just the header's cells need not be read whole to see that none of those has fallen. */
static bool surely_goes_on(const struct jstat_state *state, const struct jstat_line *line)
{
    if (line->count != state->header.count)
        return false;
    for (size_t i = 0; i < COUNT_OF(rising); i++) {
        size_t place = state->places[rising[i]];
        if (place > 0 && line->thousandths[place - 1] < state->previous.cells[rising[i]])
            return false;
    }
    return true;
}

static enum line_role classify(const void *context, const void *record, const struct builder *builder)
{
    const struct jstat_state *state = context;
    const struct jstat_line *line = record;
    struct jstat_row row;
    if (line->kind == JSTAT_HEADER)
        return LINE_OPENS;
    if (line->kind == JSTAT_ROW && state->has_previous && builder->run->has_counters && !surely_goes_on(state, line) &&
        fit_header(state, line, builder->line_is_cut, &row) == FIT_HEADER && has_fallen(&state->previous, &row))
        return LINE_RESTARTS;
    return LINE_CONTINUES;
}

/* Every mode ends in a total or a count, but for a dash where the collector has none. */
static void locate(struct scanner *scanner, const void *record, struct line_place *place)
{
    const struct jstat_line *line = record;
    (void)scanner;
    if (line->kind == JSTAT_HEADER) {
        bool has_times = line->header.columns[0] == COLUMN_TIMESTAMP && line->header.added_before == 0;
        place->flags = PLACE_HEADS_ROWS | (has_times ? PLACE_TIME_IS_FIRST_CELL : 0);
    } else if (line->kind == JSTAT_ROW && line->date.epoch_ms != 0 &&
               line->decimals[0] != jstat_decimals(COLUMN_TIMESTAMP)) {
        place_set_time(place, (struct stamp){ .date = line->date });
    } else if (line->kind == JSTAT_ROW) {
        int64_t last = line->thousandths[line->count - 1];
        place->id = amount_of(last >= 0 ? last : line->thousandths[line->count - 2]);
        /* A total with fewer decimals than the other times may have been cut, and then says nothing of the order. */
        bool is_whole =
            last < 0 || line->decimals[line->count - 1] == 3 || memchr(line->decimals, 3, line->count) == NULL;
        place->flags = PLACE_TIME_IS_FIRST_CELL | (amount_known(place->id) && is_whole ? PLACE_ID_RISES : 0);
        if (line->thousandths[0] >= 0 && line->thousandths[0] < LATEST_TIME_NS / NS_PER_MS)
            place->ns = line->thousandths[0] * NS_PER_MS;
    } else {
        place->flags = PLACE_CONTINUES;
    }
}

const struct format jstat_format = {
    .scan = jstat_scan,
    .locate = locate,
    .state_bytes = sizeof(struct jstat_state),
    .classify = classify,
    .feed = feed,
};
