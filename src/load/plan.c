#include "load/plan.h"

#include "base/hash.h"
#include "base/key_index.h"

/* Two copies of one log agree on the JVM's start to within rounding. */
enum { SAME_LAUNCH_MS = 20 };

typedef ARRAY(const struct piece *) piece_refs;

/* A chain being built, with the edges of all its pieces together. */
struct growing {
    chain pieces;
    struct edges edges;
    const struct piece *last;
    const struct piece *first_given; /* for the order of the report */
};

typedef ARRAY(struct growing) growing_list;

/* A piece can continue only a chain that shares its family, its folder or its launch, so the chains are indexed by
 * those. Of very many that share one, only the latest are tried. */
struct planner {
    growing_list chains;
    struct key_index chains_by_tie;
};

enum { TIE_FAMILY, TIE_FOLDER, TIE_LAUNCH, TIE_EARLIER_LAUNCH, TIE_LATER_LAUNCH, TIE_COUNT };
enum { MOST_CHAINS_TRIED = 128 };

static int order(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

/* Copies come together, the longest first. */
static int compare_openings(const void *left, const void *right)
{
    const struct piece *a = *(const struct piece *const *)left, *b = *(const struct piece *const *)right;
    if (a->edges.opening != b->edges.opening)
        return a->edges.opening < b->edges.opening ? -1 : 1;
    if (a->process != b->process)
        return a->process < b->process ? -1 : 1;
    int by_length = order((int64_t)b->edges.event_count, (int64_t)a->edges.event_count);
    return by_length != 0 ? by_length : order(a - b, 0);
}

/* Within one text a second start-up is a restart, however alike the two are. */
static bool is_copy(const struct piece *piece, const struct piece *original)
{
    return piece->edges.opening != 0 && piece->edges.opening == original->edges.opening &&
           piece->process == original->process &&
           (!piece->edges.from_launch || strcmp(piece->source, original->source) != 0);
}

static piece_refs without_copies(const piece_list *pieces, string_list *notes)
{
    piece_refs all = { 0 }, kept = { 0 };
    array_each (piece, pieces)
        *array_push(&all) = piece;
    if (all.count > 0)
        qsort(all.items, all.count, sizeof *all.items, compare_openings);
    array_each (piece, &all) {
        const struct piece *original = kept.count > 0 ? *array_last(&kept) : NULL;
        if (original == NULL || !is_copy(*piece, original))
            *array_push(&kept) = *piece;
        else if (strcmp((*piece)->source, original->source) != 0)
            *array_push(notes) = text_format("%s: skipped, as it repeats %s", (*piece)->source, original->source);
    }
    array_free(&all);
    return kept;
}

/* Starts first. Pieces that the content cannot tell apart stay in the order of their names. */
static int compare_times(const void *left, const void *right)
{
    const struct piece *a = *(const struct piece *const *)left, *b = *(const struct piece *const *)right;
    const struct edges *x = &a->edges, *y = &b->edges;
    int64_t x_id = (amount_known(x->first_id) ? x->first_id : x->last_id).plus_one;
    int64_t y_id = (amount_known(y->first_id) ? y->first_id : y->last_id).plus_one;
    const int orders[] = { order(y->from_launch, x->from_launch),
                           order(y->clock, x->clock),
                           order(x->clock != RUN_CLOCK_NONE ? x->first_line_ns : x_id,
                                 y->clock != RUN_CLOCK_NONE ? y->first_line_ns : y_id),
                           order(x->exited, y->exited),
                           order(x->last_ns, y->last_ns),
                           files_compare_names(a->source, b->source),
                           order(a - b, 0) };
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        if (orders[i] != 0)
            return orders[i];
    }
    return 0;
}

static bool launched_together(const struct edges *a, const struct edges *b, int64_t within_ms)
{
    return a->launch_epoch_ms != 0 && b->launch_epoch_ms != 0 &&
           llabs(a->launch_epoch_ms - b->launch_epoch_ms) <= within_ms;
}

/* As when a log was copied twice while it grew, or exported in ranges that overlap. */
static bool overlaps(const struct growing *growing, const struct piece *piece)
{
    const struct edges *edges = &piece->edges;
    if (!piece->stands_alone || edges->clock != growing->edges.clock || edges->clock == RUN_CLOCK_NONE ||
        edges->first_pause.duration_ns == 0 || edges->first_pause.end_ns > growing->edges.last_ns)
        return false;
    if (growing->last->segment != NULL)
        return run_holds_pause(growing->last->segment->builder.run, &edges->first_pause);
    return launched_together(&growing->edges, edges, SAME_LAUNCH_MS) && growing->last->family == piece->family;
}

static struct span folder_of(const struct piece *piece)
{
    const char *end = strrchr(piece->source, '/');
    return span_between(piece->source, end != NULL ? end : piece->source);
}

/* 0 if the piece has no such tie. */
static uint64_t tie_key(const struct piece *piece, int tie)
{
    if (tie < TIE_LAUNCH)
        return hash_number(piece->process, tie == TIE_FAMILY ? piece->family : hash_span(1, folder_of(piece)));
    int64_t slot =
        piece->edges.launch_epoch_ms / SAME_LAUNCH_MS + (tie == TIE_LATER_LAUNCH) - (tie == TIE_EARLIER_LAUNCH);
    return piece->edges.launch_epoch_ms != 0 ? hash_number(piece->process, (uint64_t)slot) : 0;
}

static void index_ties(struct planner *planner, const struct growing *growing, const struct piece *piece)
{
    size_t index = (size_t)(growing - planner->chains.items);
    for (int tie = TIE_FAMILY; tie <= TIE_LAUNCH; tie++) {
        uint64_t key = tie_key(piece, tie);
        const struct keyed_value *latest = key_index_find(&planner->chains_by_tie, key, NULL);
        if (key != 0 && (latest == NULL || latest->value != index))
            key_index_add(&planner->chains_by_tie, key, index);
    }
}

/* Loops with `growing` at each of the chains that are tried for a key. */
#define each_tied_chain(growing, planner, key) \
    for (struct tied_chains tied = { (planner), (key), NULL, 0 }; ((growing) = next_tied_chain(&tied)) != NULL;)

struct tied_chains {
    struct planner *planner;
    uint64_t key;
    const struct keyed_value *found;
    size_t tried;
};

static struct growing *next_tied_chain(struct tied_chains *tied)
{
    tied->found = key_index_find(&tied->planner->chains_by_tie, tied->key, tied->found);
    return tied->found != NULL && tied->tried++ < MOST_CHAINS_TRIED ? &tied->planner->chains.items[tied->found->value]
                                                                    : NULL;
}

/* How well the piece continues the chain: higher is better, and 0 is not at all. Mixing two JVMs is far worse than
 * leaving one in two parts, so files that their names do not connect must show the same launch, or follow one another
 * exactly. */
static int fitness(const struct growing *growing, const struct piece *piece)
{
    if (growing->last->process != piece->process)
        return 0;
    if (overlaps(growing, piece))
        return 16;
    enum succession succession = edges_succession(&growing->edges, &piece->edges);
    bool related = growing->last->family == piece->family;
    bool same_launch = launched_together(&growing->edges, &piece->edges, SAME_LAUNCH_MS);
    bool proven =
        piece->stands_alone && growing->last->stands_alone &&
        (same_launch || (succession == SUCCESSION_EXACT && span_equals(folder_of(growing->last), folder_of(piece))));
    if (succession == SUCCESSION_NONE || (!related && !proven))
        return 0;
    return 1 + 4 * (succession != SUCCESSION_GAP) + 2 * same_launch + 3 * related;
}

/* Of two that fit as well, the one that ends later; and of those, the first. */
static struct growing *best_chain(struct planner *planner, const struct piece *piece)
{
    struct growing *best = NULL, *growing;
    int best_fitness = 0;
    for (int tie = 0; tie < TIE_COUNT && !piece->edges.from_launch; tie++) {
        each_tied_chain(growing, planner, tie_key(piece, tie))
        {
            int fit = fitness(growing, piece);
            int later = best == NULL ? 0
                        : growing->edges.last_ns != best->edges.last_ns
                            ? order(growing->edges.last_ns, best->edges.last_ns)
                            : order(best - growing, 0);
            if (fit > best_fitness || (fit == best_fitness && later > 0)) {
                best = growing;
                best_fitness = fit;
            }
        }
    }
    return best;
}

static void extend(struct growing *growing, const struct piece *piece)
{
    if (piece->edges.last_ns >= growing->edges.last_ns)
        growing->last = piece;
    edges_extend(&growing->edges, &piece->edges);
    if (piece < growing->first_given)
        growing->first_given = piece;
}

/* A few lines of the start-up block come before the one that marks the launch. Returns whether the piece is those. */
static bool put_before_launch(struct planner *planner, const struct piece *piece, size_t index)
{
    const struct edges *edges = &piece->edges;
    if (edges->from_launch || edges->event_count > 0 || edges->clock == RUN_CLOCK_NONE || amount_known(edges->last_id))
        return false;
    struct growing *growing;
    each_tied_chain(growing, planner, tie_key(piece, TIE_FAMILY))
    {
        int64_t ahead_ns = growing->edges.first_ns - edges->last_ns;
        if (growing->edges.from_launch && growing->last->family == piece->family && ahead_ns >= 0 &&
            ahead_ns < NS_PER_S && (edges->first_ns < growing->edges.first_ns || growing->edges.event_count > 0)) {
            (void)array_push(&growing->pieces);
            memmove(growing->pieces.items + 1, growing->pieces.items, (growing->pieces.count - 1) * sizeof index);
            growing->pieces.items[0] = index;
            return true;
        }
    }
    return false;
}

static int compare_given(const void *left, const void *right)
{
    const struct growing *a = left, *b = right;
    return order(a->first_given - b->first_given, 0);
}

static int compare_launches(const void *left, const void *right)
{
    const struct growing *a = left, *b = right;
    int by_launch = order(a->edges.launch_epoch_ms, b->edges.launch_epoch_ms);
    return by_launch != 0 ? by_launch : compare_given(left, right);
}

/* The order of the inputs; but the slots of one rotated log say nothing, so there dates decide. */
static void sort_for_report(growing_list *chains)
{
    if (chains->count > 0)
        qsort(chains->items, chains->count, sizeof *chains->items, compare_given);
    for (size_t first = 0, end; first < chains->count; first = end) {
        uint64_t family = chains->items[first].first_given->family;
        for (end = first + 1; end < chains->count && chains->items[end].first_given->family == family;)
            end++;
        qsort(chains->items + first, end - first, sizeof *chains->items, compare_launches);
    }
}

/* As a JDK 8 file is that was created just before its JVM ended. */
static bool is_only_a_repeated_header(const struct growing *growing)
{
    const struct edges *edges = &growing->edges;
    return edges->event_count == 0 && edges->clock == RUN_CLOCK_NONE && !edges->from_launch;
}

void plan_runs(const piece_list *pieces, chain_list *chains, string_list *notes)
{
    piece_refs kept = without_copies(pieces, notes);
    if (kept.count > 0)
        qsort(kept.items, kept.count, sizeof *kept.items, compare_times);
    struct planner planner = { .chains = { 0 } };
    array_each (piece, &kept) {
        if (put_before_launch(&planner, *piece, (size_t)(*piece - pieces->items)))
            continue;
        struct growing *best = best_chain(&planner, *piece);
        if (best != NULL)
            extend(best, *piece);
        else
            *(best = array_push(&planner.chains)) = (struct growing){ { 0 }, (*piece)->edges, *piece, *piece };
        *array_push(&best->pieces) = (size_t)(*piece - pieces->items);
        index_ties(&planner, best, *piece);
    }
    key_index_free(&planner.chains_by_tie);
    growing_list growing = planner.chains;
    sort_for_report(&growing);

    bool any_has_more = false;
    array_each (candidate, &growing)
        any_has_more |= candidate->edges.event_count > 0;
    array_each (candidate, &growing) {
        bool is_run = false;
        array_each (index, &candidate->pieces)
            is_run |= pieces->items[*index].stands_alone;
        if (is_run && !(any_has_more && is_only_a_repeated_header(candidate)))
            *array_push(chains) = candidate->pieces;
        else
            array_free(&candidate->pieces);
    }
    array_free(&growing);
    array_free(&kept);
}

void chains_free(chain_list *chains)
{
    array_each (pieces, chains)
        array_free(pieces);
    array_free(chains);
}
