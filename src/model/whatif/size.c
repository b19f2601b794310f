/* The heap that a run needs. */
#include "model/whatif/search.h"

enum { RUNGS_PER_DOUBLING = 4, MOST_RUNGS = 8 * RUNGS_PER_DOUBLING };

/* Without its exit, a log must have this much to stand for the JVM's work. */
enum { FEWEST_COLLECTIONS = 20, SHORTEST_S = 60 };

/* More memory buys little where doubling the heap saves under this share of the run's time, or of its pauses. */
static const double LITTLE_OF_TIME = 0.02, LITTLE_OF_PAUSES = 1.0 / 3;

/* Serial and Parallel free old only with a Full GC, so in a long run no heap avoids them all. We look no further than
 * so many times the live set. */
static const double MOST_LIVE_SETS = 20;

double size_rung_bytes(int rung)
{
    return ldexp((double)(RUNGS_PER_DOUBLING + rung % RUNGS_PER_DOUBLING) * 4 * MB, rung / RUNGS_PER_DOUBLING);
}

int size_rung_from(double bytes)
{
    int rung = 0;
    while (size_rung_bytes(rung) < bytes)
        rung++;
    return rung;
}

void settings_resize(struct settings *settings, double heap_bytes)
{
    double initial = settings->heap.given[HEAP_INITIAL_SIZE];
    bool follows = initial > heap_bytes ||
                   heap_settings_initial_bytes(&settings->heap) == heap_settings_max_bytes(&settings->heap);
    settings_set(settings, "MaxHeapSize", heap_bytes);
    if (follows)
        settings_set(settings, "InitialHeapSize", heap_bytes);
}

static struct settings fixed_at(struct settings settings, double heap_bytes)
{
    settings_set(&settings, "MaxHeapSize", heap_bytes);
    settings_set(&settings, "InitialHeapSize", heap_bytes);
    return settings;
}

/* The rungs from the least that lives, each simulated at most once. */
struct ladder {
    const struct simulator *simulator;
    const struct search_options *options;
    const struct heap_demand *demand;
    struct settings settings;
    int first;
    double lost_ms[MOST_RUNGS + RUNGS_PER_DOUBLING + 1]; /* 0 until it is known */
};

static struct prediction predict_at(const struct ladder *ladder, int rung, bool ranges)
{
    struct settings settings = fixed_at(ladder->settings, size_rung_bytes(rung));
    return simulator_predict_heap(ladder->simulator, ladder->demand, &settings.heap, ranges);
}

static double lost_ms_at(struct ladder *ladder, int rung)
{
    double *lost_ms = &ladder->lost_ms[rung - ladder->first];
    if (*lost_ms == 0) {
        struct prediction prediction = predict_at(ladder, rung, false);
        *lost_ms = fmax(prediction.figures[FIGURE_PAUSE_TOTAL_MS].value, 0) + prediction.stall_ms;
    }
    return *lost_ms;
}

static bool is_past_knee(struct ladder *ladder, int rung)
{
    double lost_ms = lost_ms_at(ladder, rung), saved_ms = lost_ms - lost_ms_at(ladder, rung + RUNGS_PER_DOUBLING);
    double run_ms = ladder->demand->seen[TALLY_RUNNING_MS] + lost_ms;
    return saved_ms < fmax(LITTLE_OF_TIME * run_ms, LITTLE_OF_PAUSES * lost_ms);
}

/* Whether a collector runs short is partly chance, so a heap must have room even if it were smaller by these factors,
 * and be so many times the live set. Fitted on the benchmark's tuning programs. */
static const double G1_MARGIN = 1.3, CONCURRENT_MARGIN = 1.3, SPLIT_MARGIN = 1.15, LEAST_LIVE_SETS = 2.75;

static bool has_room(const struct ladder *ladder, int rung)
{
    const struct heap_settings *heap = &ladder->settings.heap;
    double margin = heap->kind.collector == COLLECTOR_G1 ? G1_MARGIN
                    : traits_of(heap->kind).concurrent   ? CONCURRENT_MARGIN
                                                         : SPLIT_MARGIN;
    struct settings settings = fixed_at(ladder->settings, size_rung_bytes(rung) / margin);
    struct prediction prediction = simulator_predict_heap(ladder->simulator, ladder->demand, &settings.heap, false);
    return prediction.obstacle == HEAP_OBSTACLE_NONE && prediction_shortages(&prediction).value == 0 &&
           size_rung_bytes(rung) >= LEAST_LIVE_SETS * prediction.fate.live_bytes.value;
}

static bool has_room_past_knee(struct ladder *ladder, int rung)
{
    return has_room(ladder, rung) && is_past_knee(ladder, rung);
}

static bool holds_live_set_past_knee(struct ladder *ladder, int rung)
{
    struct settings settings = fixed_at(ladder->settings, size_rung_bytes(rung));
    struct heap_fate fate = heap_fate_of(&ladder->simulator->heap, &settings.heap);
    return fate.capacity_bytes.low >= fmax(LEAST_LIVE_SETS * fate.live_bytes.value, fate.live_bytes.high) && is_past_knee(ladder, rung);
}

static bool surely_meets_goal(struct ladder *ladder, int rung)
{
    struct prediction prediction = predict_at(ladder, rung, true);
    return ladder->options->meets_goal(&prediction, ladder->options->context);
}

static bool likely_meets_goal(struct ladder *ladder, int rung)
{
    struct prediction prediction = predict_at(ladder, rung, false);
    for (enum figure figure = 0; figure < PREDICTED_FIGURE_COUNT; figure++)
        prediction.figures[figure] = estimate_exact(prediction.figures[figure].value);
    return ladder->options->meets_goal(&prediction, ladder->options->context);
}

/* The first rung up to `last` that passes the test; -1 if there is none. It tries every other one, and then looks back.
 */
static int first_rung(struct ladder *ladder, int last, bool (*passes)(struct ladder *ladder, int rung))
{
    for (int rung = ladder->first; rung <= last; rung += rung + 1 == last ? 1 : 2) {
        if (passes(ladder, rung))
            return rung > ladder->first && passes(ladder, rung - 1) ? rung - 1 : rung;
    }
    return -1;
}

static bool lives_at(const struct simulator *simulator, const struct settings *base, int rung)
{
    struct settings settings = fixed_at(*base, size_rung_bytes(rung));
    return heap_survives(heap_fate_of(&simulator->heap, &settings.heap).grounds);
}

static int least_rung(const struct simulator *simulator, const struct settings *base)
{
    int rung = size_rung_from(fmax(simulator->heap.demand.live_peak_bytes.low, 0)), last = rung + 4 * MOST_RUNGS;
    while (rung < last && !lives_at(simulator, base, rung))
        rung++;
    return rung;
}

struct choice {
    int rung; /* -1 if no heap that lives fits the memory */
    bool meets_goal, is_capped;
    double lost_ms;
};

static struct choice choose(const struct simulator *simulator, const struct search_options *options,
                            const struct heap_demand *demand, const struct settings *settings)
{
    struct ladder ladder = { simulator, options, demand, *settings, .first = least_rung(simulator, settings) };
    int top = ladder.first + MOST_RUNGS, last = top;
    while (last >= ladder.first &&
           footprint_bytes(&options->footprint, size_rung_bytes(last)) > options->memory_limit_bytes)
        last--;
    if (last < ladder.first)
        return (struct choice){ .rung = -1 };

    int rung;
    if (options->meets_goal != NULL) {
        rung = first_rung(&ladder, last, surely_meets_goal);
        rung = rung >= 0 ? rung : first_rung(&ladder, last, likely_meets_goal);
    } else {
        int furthest = traits_of(settings->heap.kind).concurrent
                           ? last
                           : size_rung_from(MOST_LIVE_SETS * fmax(demand->live_peak_bytes.value, size_rung_bytes(ladder.first) / 4));
        rung = first_rung(&ladder, furthest < last ? furthest : last, has_room_past_knee);
    }
    struct choice choice = { rung >= 0 ? rung : first_rung(&ladder, last, holds_live_set_past_knee), rung >= 0, false, 0 };
    if (choice.rung < 0 || (rung < 0 && last < top && last < choice.rung + 2 * RUNGS_PER_DOUBLING)) {
        choice.rung = last;
        choice.is_capped = last < top;
    }
    if (options->meets_goal == NULL && !choice.meets_goal)
        choice.meets_goal = has_room(&ladder, choice.rung);
    choice.lost_ms = lost_ms_at(&ladder, choice.rung);
    return choice;
}

double size_knee_bytes(const struct simulator *simulator, const struct search_options *options,
                       const struct heap_demand *demand, const struct settings *settings)
{
    int rung = choose(simulator, options, demand, settings).rung;
    return rung >= 0 ? size_rung_bytes(rung) : NAN;
}

static bool is_better(struct choice a, struct choice b)
{
    if ((a.rung < 0) != (b.rung < 0) || a.meets_goal != b.meets_goal)
        return b.rung < 0 || (a.rung >= 0 && a.meets_goal);
    return a.rung <= b.rung && a.lost_ms <= 1.1 * b.lost_ms;
}

static enum heap_obstacle obstacle_to_size(const struct simulator *simulator, const struct search_options *options,
                                           const struct settings *base)
{
    const struct run *run = simulator->replay->run;
    const struct heap_demand *demand = &simulator->heap.demand;
    if (options->leaks)
        return HEAP_OBSTACLE_LEAK;
    if (simulator->obstacle != HEAP_OBSTACLE_NONE)
        return simulator->obstacle;
    bool is_whole = run->from_launch && run->exited && !run->window.narrowed;
    if (!is_whole && (demand->live_samples < FEWEST_COLLECTIONS || run_span_s(run) < SHORTEST_S))
        return HEAP_OBSTACLE_TOO_SHORT;
    struct settings ample = fixed_at(*base, size_rung_bytes(least_rung(simulator, base) + 1));
    return simulator_obstacle(simulator, &ample.heap);
}

void size_find(const struct simulator *simulator, const struct search_options *options, const struct settings *base,
               struct size *size)
{
    double today = heap_settings_max_bytes(&simulator->heap.settings);
    *size = (struct size){ .declined = obstacle_to_size(simulator, options, base),
                           .heap_bytes = NAN,
                           .memory_bytes = NAN,
                           .today_heap_bytes = today,
                           .today_memory_bytes = footprint_bytes(&options->footprint, today),
                           .live_bytes = simulator->heap.demand.live_peak_bytes,
                           .settings = *base };
    if (size->declined != HEAP_OBSTACLE_NONE)
        return;
    struct heap_demand demand;
    simulator_demand(simulator, base, &demand);
    struct choice choice = choose(simulator, options, &demand, base);

    struct settings free_young = *base;
    settings_set(&free_young, "Xmn", NAN);
    settings_set(&free_young, "NewRatio", NAN);
    if (!heap_settings_equal(&free_young.heap, &base->heap)) {
        struct choice other = choose(simulator, options, &demand, &free_young);
        size->drops_young_size = !is_better(choice, other);
        choice = size->drops_young_size ? other : choice;
    }
    if (choice.rung < 0) {
        size->declined = HEAP_OBSTACLE_LIMIT;
        return;
    }
    size->heap_bytes = size_rung_bytes(choice.rung);
    size->memory_bytes = footprint_bytes(&options->footprint, size->heap_bytes);
    size->meets_goal = choice.meets_goal;
    size->is_capped = choice.is_capped;
    size->settings = fixed_at(size->drops_young_size ? free_young : *base, size->heap_bytes);
}

static void add_point(const struct search_options *options, struct size *size, unsigned roles,
                      struct prediction prediction)
{
    size_t place = size->point_count++;
    for (; place > 0 && size->points[place - 1].heap_bytes > prediction.heap_bytes; place--)
        size->points[place] = size->points[place - 1];
    size->points[place] =
        (struct size_point){ prediction.heap_bytes, footprint_bytes(&options->footprint, prediction.heap_bytes), roles,
                             prediction };
}

void size_add_curve(const struct simulator *simulator, const struct search_options *options, struct size *size)
{
    if (size->declined != HEAP_OBSTACLE_NONE)
        return;
    struct heap_demand demand;
    simulator_demand(simulator, &size->settings, &demand);
    struct settings actual = simulator_settings(simulator);
    bool as_today = heap_settings_equal(&actual.heap, &size->settings.heap);
    int least = least_rung(simulator, &size->settings), chosen = size_rung_from(size->heap_bytes);
    int roomy = chosen + RUNGS_PER_DOUBLING, stride = 1 + (roomy - least) / (MOST_SIZE_POINTS / 2);
    for (int rung = least; rung <= roomy; rung++) {
        unsigned roles = (rung == least ? SIZE_LEAST : 0U) | (rung == chosen ? SIZE_RECOMMENDED : 0U) |
                         (rung == roomy ? SIZE_ROOMY : 0U);
        struct settings settings = fixed_at(size->settings, size_rung_bytes(rung));
        if (roles != 0 || (rung - chosen) % stride == 0)
            add_point(options, size, roles | (rung == chosen && as_today ? SIZE_TODAY : 0U),
                      simulator_predict_heap(simulator, &demand, &settings.heap, true));
    }
    if (!as_today)
        add_point(options, size, SIZE_TODAY,
                  simulator_predict_heap(simulator, &simulator->heap.demand, &actual.heap, true));
}

const struct size_point *size_point_of(const struct size *size, enum size_role role)
{
    for (size_t i = 0; i < size->point_count; i++) {
        if ((size->points[i].roles & role) != 0)
            return &size->points[i];
    }
    return NULL;
}
