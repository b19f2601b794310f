/* The heap that a run needs. */
#include "model/whatif/search.h"

enum { RUNGS_PER_DOUBLING = 4, MOST_RUNGS = 8 * RUNGS_PER_DOUBLING };

/* Without its exit, a log must have so many collections in so long to stand for the JVM's work, or a quarter as many in
 * ten times as long. */
enum { FEWEST_COLLECTIONS = 20, SHORTEST_S = 60 };

/* The JVM itself takes twice this, so a smaller heap saves next to nothing. */
static const double SMALLEST_WORTHWHILE_BYTES = 64 * MB;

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
    settings.heap.memory_bytes = NAN; /* the container is sized along with the heap */
    return settings;
}

/* What collecting costs the application under one heap. */
struct toll {
    bool is_known;
    double lost_ms, collections, shortages;
};

/* The rungs from the least that lives, each simulated at most once. */
struct ladder {
    const struct simulator *simulator;
    const struct search_options *options;
    const struct heap_demand *demand;
    struct settings settings;
    int first;
    struct toll tolls[MOST_RUNGS + RUNGS_PER_DOUBLING + 1];
};

static struct prediction predict_at(const struct ladder *ladder, int rung, bool ranges)
{
    struct settings settings = fixed_at(ladder->settings, size_rung_bytes(rung));
    return simulator_predict_heap(ladder->simulator, ladder->demand, &settings.heap, ranges);
}

static struct toll toll_at(struct ladder *ladder, int rung)
{
    struct toll *toll = &ladder->tolls[rung - ladder->first];
    if (!toll->is_known) {
        struct prediction prediction = predict_at(ladder, rung, false);
        const struct estimate *figures = prediction.figures;
        *toll = (struct toll){ true, fmax(figures[FIGURE_PAUSE_TOTAL_MS].value, 0) + prediction.stall_ms,
                               fmax(figures[FIGURE_YOUNG_GC_COUNT].value, figures[FIGURE_CONCURRENT_CYCLE_COUNT].value),
                               prediction_shortages(&prediction).value };
    }
    return *toll;
}

static double today_bytes(const struct ladder *ladder)
{
    return heap_settings_max_bytes(&ladder->simulator->heap.settings);
}

static double running_ms(const struct ladder *ladder)
{
    return ladder->demand->seen[TALLY_RUNNING_MS];
}

/* Neither twice the heap saves much, nor today's if that is larger still. With few collections left, what a larger
 * heap saves comes from the log ending before eden fills again, and it would go on until the heap held all that the run
 * allocates. A JVM that keeps running gains none of that. */
static bool is_past_knee(struct ladder *ladder, int rung)
{
    struct toll toll = toll_at(ladder, rung);
    if (toll.collections < FEWEST_COLLECTIONS && toll.shortages == 0)
        return true;
    double lost_ms = toll.lost_ms, better_ms = toll_at(ladder, rung + RUNGS_PER_DOUBLING).lost_ms;
    if (today_bytes(ladder) > 2 * size_rung_bytes(rung))
        better_ms = fmin(better_ms,
                         ladder->simulator->actual[FIGURE_PAUSE_TOTAL_MS].value + ladder->demand->seen[TALLY_PACED_MS]);
    return lost_ms - better_ms < fmax(LITTLE_OF_TIME * (running_ms(ladder) + lost_ms), LITTLE_OF_PAUSES * lost_ms);
}

/* Whether a collector runs short is partly chance, so a heap must have room even if it were smaller by this factor,
 * and be so many times the live set. That is less for Shenandoah, which slows threads down first. Fitted on the
 * benchmark's tuning programs. */
static const double ROOM_MARGIN = 1.3, LEAST_LIVE_SETS = 2.75, PACED_LIVE_SETS = 2.2;

/* Part of that multiple is for the error of a guessed live set, and part for regions and spaces that are never full,
 * which does not grow with the heap. So where pauses bound the live set, this many times that bound does as well, with
 * these bytes more. */
static const double LEAST_LIVE_BOUNDS = 1.6, LEAST_SPARE_BYTES = 32 * MB;

/* A run that was short of room hides some of its demand, and so doubles the spare bytes. Serial and Parallel keep a
 * third of the heap from old objects. */
static double least_sound_bytes(struct jvm_kind kind, struct estimate live_bytes, bool was_short)
{
    const struct traits traits = traits_of(kind);
    if (traits.evacuates_concurrently)
        return (kind.collector == COLLECTOR_SHENANDOAH ? PACED_LIVE_SETS : LEAST_LIVE_SETS) * live_bytes.value;
    double live_sets = was_short ? STEEP_LIVE_SETS : LEAST_LIVE_SETS;
    double bounds = LEAST_LIVE_BOUNDS * (traits.split_heap ? 1.5 : 1);
    return fmin(live_sets * live_bytes.value, bounds * live_bytes.high + (was_short ? 2 : 1) * LEAST_SPARE_BYTES);
}

static bool ran_short(const struct heap_demand *demand)
{
    return demand->seen[TALLY_ROOM_FULL_GCS] + demand->seen[TALLY_STALLS] + demand->seen[TALLY_DEGENERATED_GCS] > 0;
}

/* What the run itself showed counts for more than a simulation. But Shenandoah can avoid every shortage by slowing its
 * threads to a crawl, so there a run without one proves no room. */
static bool has_room(const struct ladder *ladder, int rung)
{
    const struct heap_settings *heap = &ladder->settings.heap;
    bool was_short = ran_short(ladder->demand);
    bool showed_room =
        !was_short && ladder->demand->seen[TALLY_GROWTH_FULL_GCS] == 0 && heap->kind.collector != COLLECTOR_SHENANDOAH;
    struct settings same_size = fixed_at(ladder->settings, today_bytes(ladder));
    struct settings today = fixed_at(simulator_settings(ladder->simulator), today_bytes(ladder));
    if (heap_settings_equal(&same_size.heap, &today.heap)) {
        if (was_short && size_rung_bytes(rung) < ROOM_MARGIN * today_bytes(ladder))
            return false;
        if (showed_room && size_rung_bytes(rung) >= today_bytes(ladder))
            return true;
    }
    struct settings settings = fixed_at(ladder->settings, size_rung_bytes(rung) / ROOM_MARGIN);
    struct prediction prediction = simulator_predict_heap(ladder->simulator, ladder->demand, &settings.heap, false);
    return prediction.obstacle == HEAP_OBSTACLE_NONE && prediction_shortages(&prediction).value == 0 &&
           size_rung_bytes(rung) >= least_sound_bytes(heap->kind, prediction.fate.live_bytes, was_short);
}

static bool has_room_past_knee(struct ladder *ladder, int rung)
{
    return has_room(ladder, rung) && is_past_knee(ladder, rung);
}

static bool holds_live_set_past_knee(struct ladder *ladder, int rung)
{
    struct settings settings = fixed_at(ladder->settings, size_rung_bytes(rung));
    struct heap_fate fate = heap_fate_of(&ladder->simulator->heap, &settings.heap);
    return fate.capacity_bytes.low >= fmax(LEAST_LIVE_SETS * fate.live_bytes.value, fate.live_bytes.high) &&
           is_past_knee(ladder, rung);
}

static bool has_cheap_full_gcs_past_knee(struct ladder *ladder, int rung)
{
    return holds_live_set_past_knee(ladder, rung) &&
           predict_at(ladder, rung, false).full_ms < LITTLE_OF_TIME / 2 * running_ms(ladder);
}

/* Where Full GCs are dear under every heap, one that ran short is not made smaller, which would only bring more. */
static bool is_no_worse_past_knee(struct ladder *ladder, int rung)
{
    return !(ran_short(ladder->demand) && size_rung_bytes(rung) < today_bytes(ladder)) &&
           holds_live_set_past_knee(ladder, rung);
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

/* The first rung that meets the goal; -1 if there is none. */
static int rung_for_goal(struct ladder *ladder, int furthest, int last)
{
    if (ladder->options->meets_goal == NULL)
        return first_rung(ladder, furthest, has_room_past_knee);
    int rung = first_rung(ladder, last, surely_meets_goal);
    return rung >= 0 ? rung : first_rung(ladder, last, likely_meets_goal);
}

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
    double live_bytes = fmax(demand->live_peak_bytes.value, size_rung_bytes(ladder.first) / 4);
    int furthest = traits_of(settings->heap.kind).concurrent
                       ? top
                       : size_rung_from(fmax(MOST_LIVE_SETS * live_bytes, today_bytes(&ladder)));
    bool limit_binds = last < furthest && last < top;
    furthest = furthest < last ? furthest : last;
    int smallest = size_rung_from(fmin(SMALLEST_WORTHWHILE_BYTES, today_bytes(&ladder)));
    ladder.first = smallest > ladder.first && smallest <= furthest ? smallest : ladder.first;

    struct choice choice = { .rung = rung_for_goal(&ladder, furthest, last), .meets_goal = true };
    if (choice.rung < 0) {
        /* Where memory is what stands in the way, all that there is does best. */
        choice.is_capped = options->meets_goal != NULL
                               ? last < top && !likely_meets_goal(&ladder, last) && likely_meets_goal(&ladder, top)
                               : limit_binds;
        choice.rung = choice.is_capped ? last : first_rung(&ladder, furthest, has_cheap_full_gcs_past_knee);
        choice.rung = choice.rung >= 0 ? choice.rung : first_rung(&ladder, last, is_no_worse_past_knee);
        choice.rung = choice.rung >= 0 ? choice.rung : furthest;
        choice.meets_goal = options->meets_goal == NULL && has_room(&ladder, choice.rung);
    }
    choice.lost_ms = toll_at(&ladder, choice.rung).lost_ms;
    return choice;
}

/* Where G1's young may eat half of the reserve, it leaves too little to copy to if much survives. Young grows with the
 * heap, so more memory does little against that. In reruns of real programs this reserve ended most Full GCs. */
static const double AMPLE_RESERVE_PCT = 20;

/* Raises the reserve in `settings`, and changes the choice to suit, if a smaller heap then does as well. */
static bool raise_reserve(const struct simulator *simulator, const struct search_options *options,
                          const struct heap_demand *demand, struct settings *settings, struct choice *choice)
{
    if (!traits_of(settings->heap.kind).young_eats_reserve || choice->rung < 0 ||
        heap_setting(&settings->heap, HEAP_RESERVE_PCT) >= AMPLE_RESERVE_PCT)
        return false;
    /* It can help only where the next smaller heap would have run short. */
    struct settings less = fixed_at(*settings, size_rung_bytes(choice->rung - (choice->rung > 0)) / ROOM_MARGIN);
    struct prediction prediction = simulator_predict_heap(simulator, demand, &less.heap, false);
    if (prediction.obstacle == HEAP_OBSTACLE_NONE && prediction_shortages(&prediction).value == 0)
        return false;
    struct settings raised = *settings;
    settings_set(&raised, "G1ReservePercent", AMPLE_RESERVE_PCT);
    struct choice other = choose(simulator, options, demand, &raised);
    if (!other.meets_goal || (choice->meets_goal && other.rung >= choice->rung))
        return false;
    *settings = raised;
    *choice = other;
    return true;
}

double size_knee_bytes(const struct simulator *simulator, const struct search_options *options,
                       const struct heap_demand *demand, struct settings *settings, bool may_raise_reserve)
{
    struct choice choice = choose(simulator, options, demand, settings);
    if (may_raise_reserve)
        raise_reserve(simulator, options, demand, settings, &choice);
    return choice.rung >= 0 ? size_rung_bytes(choice.rung) : NAN;
}

/* A fixed young size also keeps G1 from adapting to a load that the log did not see, so there it must clearly gain. */
static bool keeps_young_size(struct choice fixed, struct choice freed, enum collector collector)
{
    if ((fixed.rung < 0) != (freed.rung < 0) || fixed.meets_goal != freed.meets_goal)
        return freed.rung < 0 || (fixed.rung >= 0 && fixed.meets_goal);
    return fixed.rung <= freed.rung && fixed.lost_ms <= (collector == COLLECTOR_G1 ? 0.8 : 1.1) * freed.lost_ms;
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
    double samples = demand->live_samples, span_s = run_span_s(run);
    bool is_long = samples >= FEWEST_COLLECTIONS ? !(span_s < SHORTEST_S)
                                                 : 4 * samples >= FEWEST_COLLECTIONS && span_s >= 10 * SHORTEST_S;
    if (!is_whole && !is_long)
        return HEAP_OBSTACLE_TOO_SHORT;
    if (simulator->replay->metaspace.demand.died)
        return HEAP_OBSTACLE_METASPACE_DIED;
    struct settings ample = fixed_at(*base, size_rung_bytes(least_rung(simulator, base) + 1));
    return simulator_obstacle(simulator, &ample.heap);
}

static bool today_meets_goal(const struct simulator *simulator, const struct search_options *options)
{
    struct settings actual = simulator_settings(simulator);
    struct prediction today = simulator_predict_heap(simulator, &simulator->heap.demand, &actual.heap, false);
    return options->meets_goal != NULL ? options->meets_goal(&today, options->context)
                                       : prediction_shortages(&today).value == 0;
}

/* The knee is known only roughly, so a heap that meets the goal stays unless the knee is beyond these factors. */
static const double SHRINK_WORTH_FACTOR = 1.3, GROWTH_WORTH_FACTOR = 1.5;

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
        size->drops_young_size = !keeps_young_size(choice, other, base->heap.kind.collector);
        choice = size->drops_young_size ? other : choice;
    }
    if (choice.rung < 0) {
        size->declined = HEAP_OBSTACLE_LIMIT;
        return;
    }
    struct settings chosen = size->drops_young_size ? free_young : *base;
    size->raises_reserve = raise_reserve(simulator, options, &demand, &chosen, &choice);
    size->heap_bytes = size_rung_bytes(choice.rung);
    size->today_meets_goal = today_meets_goal(simulator, options);
    if (size->today_meets_goal && !size->drops_young_size &&
        !(size->today_memory_bytes > options->memory_limit_bytes) && size->heap_bytes > today / SHRINK_WORTH_FACTOR &&
        size->heap_bytes <= today * GROWTH_WORTH_FACTOR) {
        size->heap_bytes = today;
        size->raises_reserve = false;
        chosen = *base;
        choice = (struct choice){ .meets_goal = true };
    }
    size->memory_bytes = footprint_bytes(&options->footprint, size->heap_bytes);
    size->meets_goal = choice.meets_goal;
    size->is_capped = choice.is_capped;
    size->settings = fixed_at(chosen, size->heap_bytes);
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
    double chosen = size->heap_bytes;
    int least = least_rung(simulator, &size->settings), roomy = size_rung_from(2 * chosen);
    int stride = 1 + (roomy - least) / (MOST_SIZE_POINTS / 2);
    for (int rung = least; rung <= roomy; rung++) {
        double bytes = size_rung_bytes(rung);
        unsigned roles = (rung == least && bytes < chosen ? SIZE_LEAST : 0U) | (rung == roomy ? SIZE_ROOMY : 0U);
        struct settings settings = fixed_at(size->settings, bytes);
        if (roles != 0 || ((roomy - rung) % stride == 0 && bytes != chosen))
            add_point(options, size, roles, simulator_predict_heap(simulator, &demand, &settings.heap, true));
    }
    add_point(options, size,
              SIZE_RECOMMENDED | (as_today ? SIZE_TODAY : 0U) | (size_rung_bytes(least) >= chosen ? SIZE_LEAST : 0U),
              simulator_predict_heap(simulator, &demand, &size->settings.heap, true));
    if (!as_today)
        add_point(options, size, SIZE_TODAY,
                  simulator_predict_heap(simulator, &simulator->heap.demand, &actual.heap, true));
}
