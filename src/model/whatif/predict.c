#include "model/whatif/predict.h"

#include "base/unknown.h"
#include "model/heap/flags.h"

enum { FEWEST_COLLECTIONS = 2 };

/* A simulation that is further than this factor from the run's own number of collections explains nothing. */
static const double WORST_MISFIT = 4;

/* With more of its collections missing than this share, a log no longer shows the run's work. */
static const double MOST_LOST_SHARE = 0.1;

/* Plain -Xlog:gc cuts sizes to whole M, which hides too much of a smaller eden. */
static const double LEAST_PLAIN_EDEN_BYTES = 3 * MB;

bool settings_set(struct settings *settings, const char *name, double value)
{
    enum metaspace_flag flag = metaspace_flag_named(name);
    if (flag == METASPACE_FLAG_COUNT)
        return heap_settings_set(&settings->heap, name, value);
    settings->metaspace[flag] = value;
    return true;
}

struct estimate prediction_shortages(const struct prediction *prediction)
{
    struct estimate sum = estimate_exact(0);
    for (enum figure figure = FIGURE_HEAP_FULL_GC_COUNT; figure <= FIGURE_STALL_COUNT; figure++)
        sum = isnan(prediction->figures[figure].value) ? sum : estimate_sum(sum, prediction->figures[figure]);
    return sum;
}

static double collections_of(const double tallies[TALLY_COUNT])
{
    return fmax(tallies[TALLY_YOUNG_GCS] + tallies[TALLY_ROOM_FULL_GCS] + tallies[TALLY_GROWTH_FULL_GCS] +
                    tallies[TALLY_REQUESTED_FULL_GCS],
                tallies[TALLY_CYCLES]);
}

static enum heap_obstacle obstacle_of(const struct run *run, const struct heap_model *model)
{
    const struct heap_demand *demand = &model->demand;
    double collections = collections_of(demand->seen);
    bool is_concurrent = run->traits.evacuates_concurrently;
    if (!run->shows.collections)
        return HEAP_OBSTACLE_SAMPLES;
    if (!heap_has_policy(model->settings.kind.collector))
        return HEAP_OBSTACLE_COLLECTOR;
    if (collections < FEWEST_COLLECTIONS)
        return HEAP_OBSTACLE_TOO_SHORT;
    if (demand->phase_count == 0 || isnan(demand->live_peak_bytes.high + heap_settings_initial_bytes(&model->settings)))
        return HEAP_OBSTACLE_NO_SIZES;
    if (!demand->shows_survivors && !is_concurrent && run->traits.unified_logging &&
        lifetimes_usual_eden_bytes(demand) < LEAST_PLAIN_EDEN_BYTES)
        return HEAP_OBSTACLE_NO_SIZES;
    if (is_concurrent && (run->clock == RUN_CLOCK_NONE || !demand->costs.cycle_is_measured))
        return HEAP_OBSTACLE_NO_TIMES;
    if ((double)run->losses.missing_gcs > MOST_LOST_SHARE * collections && run->losses.gaps == 0)
        return HEAP_OBSTACLE_LOSSES;
    return demand->ending != ENDS_WELL ? HEAP_OBSTACLE_DIED : HEAP_OBSTACLE_NONE;
}

struct simulator *simulator_new(const struct replay *replay, double memory_bytes)
{
    struct simulator *simulator = alloc_zeroed(1, sizeof *simulator);
    struct heap_model *model = &simulator->heap;
    simulator->replay = replay;
    model->settings = heap_settings_of(replay->run, &replay->heap, memory_bytes);
    heap_demand_recover(replay, &model->settings, &model->demand);
    simulator->obstacle = obstacle_of(replay->run, model);
    return simulator;
}

static void fit(struct simulator *simulator)
{
    struct heap_model *model = &simulator->heap;
    simulator->is_fitted = true;
    heap_model_fit(model, !simulator->replay->run->flags_complete);
    double ratio =
        (collections_of(model->replayed[READING_BEST].tallies) + 2) / (collections_of(model->demand.seen) + 2);
    if (!(ratio < WORST_MISFIT && ratio > 1 / WORST_MISFIT))
        simulator->obstacle = HEAP_OBSTACLE_MISFIT;
}

struct settings simulator_settings(const struct simulator *simulator)
{
    if (!simulator->is_fitted && simulator->obstacle == HEAP_OBSTACLE_NONE)
        fit((struct simulator *)simulator);
    struct settings settings = { .heap = simulator->heap.settings };
    memcpy(settings.metaspace, simulator->replay->metaspace.given, sizeof settings.metaspace);
    return settings;
}

enum heap_obstacle simulator_obstacle(const struct simulator *simulator, const struct heap_settings *settings)
{
    enum collector from = simulator->heap.settings.kind.collector, to = settings->kind.collector;
    const struct run *run = simulator->replay->run;
    enum heap_grounds grounds = heap_fate_of(&simulator->heap, settings).grounds;
    if (heap_dies(grounds))
        return HEAP_OBSTACLE_DIES;
    if (grounds == HEAP_KEPT_EXCEEDS)
        return HEAP_OBSTACLE_MAY_DIE;
    if (simulator->obstacle != HEAP_OBSTACLE_NONE)
        return simulator->obstacle;
    if (!heap_has_policy(to))
        return HEAP_OBSTACLE_COLLECTOR;
    if (run->traits.evacuates_concurrently &&
        (from != to || settings->kind.generational != run->traits.kind.generational))
        return HEAP_OBSTACLE_OTHER_COLLECTOR;
    if (traits_of(settings->kind).evacuates_concurrently && run->clock == RUN_CLOCK_NONE)
        return HEAP_OBSTACLE_NO_TIMES;
    return isnan(heap_settings_initial_bytes(settings) + heap_settings_max_bytes(settings)) ? HEAP_OBSTACLE_NO_MEMORY
                                                                                            : HEAP_OBSTACLE_NONE;
}

static struct estimate whole(struct estimate count)
{
    return estimate_between(round(count.value), floor(count.low + 0.2), ceil(count.high - 0.2));
}

static struct estimate larger_of(struct estimate a, struct estimate b)
{
    return estimate_of(fmax(a.value, b.value), fmax(a.low, b.low), fmax(a.high, b.high));
}

static void set_heap_figures(const struct simulator *simulator, const struct heap_forecast *forecast,
                             struct prediction *prediction)
{
    const struct estimate *tallies = forecast->tallies;
    struct estimate *figures = prediction->figures, pause = forecast->pause_ms;
    figures[FIGURE_YOUNG_GC_COUNT] = whole(tallies[TALLY_YOUNG_GCS]);
    figures[FIGURE_CONCURRENT_CYCLE_COUNT] = whole(tallies[TALLY_CYCLES]);
    figures[FIGURE_HEAP_FULL_GC_COUNT] = whole(tallies[TALLY_ROOM_FULL_GCS]);
    figures[FIGURE_GROWTH_FULL_GC_COUNT] = whole(tallies[TALLY_GROWTH_FULL_GCS]);
    figures[FIGURE_FULL_GC_COUNT] =
        estimate_sum(estimate_sum(figures[FIGURE_HEAP_FULL_GC_COUNT], figures[FIGURE_GROWTH_FULL_GC_COUNT]),
                     whole(tallies[TALLY_REQUESTED_FULL_GCS]));
    figures[FIGURE_DEGENERATED_GC_COUNT] = whole(tallies[TALLY_DEGENERATED_GCS]);
    figures[FIGURE_STALL_COUNT] = whole(tallies[TALLY_STALLS]);
    prediction->eden_bytes = forecast->best.eden_bytes;
    prediction->old_bytes = forecast->best.old_bytes;
    double forced = tallies[TALLY_ROOM_FULL_GCS].value;
    prediction->full_ms =
        forced > 0 ? tallies[TALLY_FULL_MS].value * forced / (forced + tallies[TALLY_REQUESTED_FULL_GCS].value) : 0;
    prediction->stall_ms = tallies[TALLY_STALL_MS].value + tallies[TALLY_PACED_MS].value;
    if (!simulator->replay->run->shows.pauses)
        return;

    figures[FIGURE_PAUSE_TOTAL_MS] = pause;
    figures[FIGURE_PAUSE_MAX_MS] = larger_of(forecast->young_max_ms, forecast->full_max_ms);
    /* The application's own time stays as it was. */
    const struct estimate *actual = simulator->actual;
    double share = actual[FIGURE_PAUSE_TIME_PCT].value / 100;
    double rest_ms = actual[FIGURE_PAUSE_TOTAL_MS].value * (1 - share) / share;
    struct estimate pct = estimate_between(100 / (1 + rest_ms / pause.value), 100 / (1 + rest_ms / pause.low),
                                           100 / (1 + rest_ms / pause.high));
    figures[FIGURE_PAUSE_TIME_PCT] = pct;
    figures[FIGURE_THROUGHPUT_PCT] = estimate_of(100 - pct.value, 100 - pct.high, 100 - pct.low);
}

static bool has_actual_requests(const struct simulator *simulator, const struct heap_demand *demand)
{
    for (size_t i = 0; i < demand->phase_count; i++) {
        if (demand->phases[i].requests[REQUEST_METASPACE] !=
            simulator->heap.demand.phases[i].requests[REQUEST_METASPACE])
            return false;
    }
    return true;
}

struct prediction simulator_predict_heap(const struct simulator *simulator, const struct heap_demand *demand,
                                         const struct heap_settings *settings, bool ranges)
{
    struct heap_fate fate = heap_fate_of(&simulator->heap, settings);
    struct prediction prediction = { .outcome = heap_dies(fate.grounds)       ? OUTCOME_DIES
                                                : heap_survives(fate.grounds) ? OUTCOME_SURVIVES
                                                                              : OUTCOME_CANNOT_TELL,
                                     .obstacle = simulator_obstacle(simulator, settings),
                                     .fate = fate,
                                     .heap_bytes = heap_settings_max_bytes(settings),
                                     .eden_bytes = NAN,
                                     .old_bytes = NAN };
    for (enum figure figure = 0; figure < PREDICTED_FIGURE_COUNT; figure++)
        prediction.figures[figure] = estimate_unknown();
    if (heap_settings_equal(settings, &simulator->heap.settings) && has_actual_requests(simulator, demand)) {
        memcpy(prediction.figures, simulator->actual, sizeof prediction.figures);
        prediction.full_ms = demand->seen[TALLY_ROOM_FULL_GCS] > 0 ? demand->seen[TALLY_FULL_MS] : 0;
        prediction.stall_ms = demand->seen[TALLY_STALL_MS] + demand->seen[TALLY_PACED_MS];
        prediction.obstacle = HEAP_OBSTACLE_NONE;
    } else if (prediction.obstacle == HEAP_OBSTACLE_NONE) {
        struct heap_forecast forecast;
        heap_model_predict(&simulator->heap, demand, settings, ranges, &forecast);
        set_heap_figures(simulator, &forecast, &prediction);
    }
    return prediction;
}

static bool has_actual_count(const struct metaspace_whatif *metaspace)
{
    struct estimate is = metaspace->gc_count, was = metaspace->actual_gc_count;
    return !metaspace->differs || (is.value == was.value && is.low == was.low && is.high == was.high);
}

/* Puts the collections that metaspace would ask for in place of those that it did. */
static void place_requests(const struct simulator *simulator, const struct metaspace_whatif *metaspace,
                           struct heap_demand *demand)
{
    const struct window *window = &simulator->replay->run->window;
    *demand = simulator->heap.demand;
    if (simulator->obstacle != HEAP_OBSTACLE_NONE || isnan(metaspace->gc_count.value) || has_actual_count(metaspace))
        return;
    struct heap_phase *phase = demand->phases, *last = &demand->phases[demand->phase_count - 1];
    for (size_t i = 0; i < demand->phase_count; i++)
        demand->phases[i].requests[REQUEST_METASPACE] = 0;
    array_each (step, &metaspace->staircase) {
        while (phase < last && phase->end_ns < step->time_ns)
            phase++;
        bool in_window = !window->narrowed || (step->time_ns >= window->from_ns && step->time_ns <= window->to_ns);
        phase->requests[REQUEST_METASPACE] += step->hit && in_window;
    }
}

void simulator_demand(const struct simulator *simulator, const struct settings *settings, struct heap_demand *demand)
{
    struct metaspace_whatif metaspace;
    metaspace_whatif(simulator->replay->run, &simulator->replay->metaspace, settings->metaspace, &metaspace);
    place_requests(simulator, &metaspace, demand);
    metaspace_whatif_free(&metaspace);
}

/* Collections of old unload classes and move the threshold. So the heap is played once to find those, and metaspace is
 * played beside them. The slices must cover the whole run, and count only collections that unload. */
static void play_metaspace(const struct simulator *simulator, const struct settings *settings,
                           struct metaspace_whatif *metaspace)
{
    const struct replay *replay = simulator->replay;
    const struct traits traits = traits_of(settings->heap.kind);
    metaspace_whatif(replay->run, &replay->metaspace, settings->metaspace, metaspace);
    if (heap_settings_equal(&settings->heap, &simulator->heap.settings) || replay->run->window.narrowed ||
        traits.evacuates_concurrently || !replay->metaspace.demand.has_sizes || isnan(metaspace->gc_count.value) ||
        simulator_obstacle(simulator, &settings->heap) != HEAP_OBSTACLE_NONE)
        return;

    struct heap_demand demand;
    struct heap_forecast forecast;
    struct collection_slice slices[MOST_PHASES];
    place_requests(simulator, metaspace, &demand);
    heap_model_predict(&simulator->heap, &demand, &settings->heap, false, &forecast);
    for (size_t i = 0; i < demand.phase_count; i++)
        slices[i] = (struct collection_slice){ demand.phases[i].end_ns, forecast.best.old_collections[i] };
    metaspace_whatif_free(metaspace);
    metaspace_whatif_beside(replay->run, &replay->metaspace, settings->metaspace,
                            &(struct heap_collections){ &traits, slices, demand.phase_count }, metaspace);
    metaspace->differs = true;
}

/* Takes in how far the number of metaspace's collections may be from what the heap's simulation was given. */
static void widen_by_metaspace(const struct metaspace_whatif *metaspace,
                               struct estimate figures[PREDICTED_FIGURE_COUNT])
{
    struct estimate *full_gcs = &figures[FIGURE_FULL_GC_COUNT], full = metaspace->full_gc_count,
                    gcs = metaspace->gc_count;
    *full_gcs = estimate_of(full_gcs->value, fmax(full_gcs->low - fmax(full.value - full.low, 0), 0),
                            full_gcs->high + fmax(full.high - full.value, 0));
    figures[FIGURE_PAUSE_TOTAL_MS].high += fmax(metaspace->pause_ms.value * (gcs.high / gcs.value - 1), 0);
}

/* Where only metaspace changes and the heap is not simulated, the heap's own Full GCs are taken to stay as they were.
 */
static void replace_metaspace_gcs(const struct metaspace_whatif *metaspace, bool same_heap,
                                  struct estimate figures[PREDICTED_FIGURE_COUNT])
{
    struct estimate all = figures[FIGURE_FULL_GC_COUNT], was = metaspace->actual_full_gc_count;
    for (enum figure figure = FIRST_HEAP_FIGURE; figure < PREDICTED_FIGURE_COUNT; figure++)
        figures[figure] = estimate_unknown();
    if (same_heap)
        figures[FIGURE_FULL_GC_COUNT] =
            estimate_sum(estimate_of(all.value - was.value, larger(all.low - was.high, 0), all.high - was.low),
                         metaspace->full_gc_count);
}

struct prediction simulator_explain(const struct simulator *simulator, const struct settings *settings,
                                    struct metaspace_whatif *metaspace)
{
    struct heap_demand demand;
    play_metaspace(simulator, settings, metaspace);
    place_requests(simulator, metaspace, &demand);
    struct prediction prediction = simulator_predict_heap(simulator, &demand, &settings->heap, true);
    struct estimate *figures = prediction.figures;
    figures[FIGURE_METADATA_GC_COUNT] = metaspace->gc_count;
    figures[FIGURE_METADATA_PAUSE_TOTAL_MS] = metaspace->pause_ms;
    figures[FIGURE_METASPACE_COMMITTED_PEAK_BYTES] = metaspace->peak_bytes;
    if (prediction.outcome != OUTCOME_DIES && metaspace->outcome != OUTCOME_SURVIVES)
        prediction.outcome = metaspace->outcome;
    if (has_actual_count(metaspace) || prediction.obstacle != HEAP_OBSTACLE_NONE)
        return prediction;
    if (simulator->obstacle == HEAP_OBSTACLE_NONE && !isnan(metaspace->gc_count.value)) {
        widen_by_metaspace(metaspace, figures);
    } else {
        replace_metaspace_gcs(metaspace, heap_settings_equal(&settings->heap, &simulator->heap.settings), figures);
        prediction.obstacle = simulator->obstacle;
    }
    return prediction;
}

struct prediction simulator_predict(const struct simulator *simulator, const struct settings *settings)
{
    struct metaspace_whatif metaspace;
    struct prediction prediction = simulator_explain(simulator, settings, &metaspace);
    metaspace_whatif_free(&metaspace);
    return prediction;
}
