#include "model/heap/model.h"

#include "model/heap/costs.h"

/* The lives that are tried, from a quarter of the usual eden up, each so many times the one before. */
enum { LIVES_TRIED = 7 };
static const double SHORTEST_LIFE_EDENS = 0.25, LIFE_STEP = 2.5;

/* The light and heavy readings go so far towards the live set's bounds, and change the load by this factor. */
static const double READING_SHIFT = 0.4, READING_LOAD = 1.15;

static struct heap_reading reading_of(const struct heap_model *model, int which)
{
    double sign = which == READING_BEST ? 0 : which == READING_LIGHT ? -1 : 1;
    return (struct heap_reading){ &model->lifetimes[which], fmax(model->live_shift + sign * READING_SHIFT, -1),
                                  pow(READING_LOAD, sign) };
}

/* How far a simulation with the right lifetimes and live set still is from the log, as logarithms of factors, and how
 * far the live set usually is from the best guess. Fitted on the benchmark's tuning programs. */
static const double PROMOTION_SPREAD = 0.2, COUNT_SPREAD = 0.1, SHORTAGE_SPREAD = 0.4, SHIFT_SPREAD = 0.5;

/* How far the simulation of the actual settings is from splitting the survivors between young and old as the JVM did.
 * */
static double promotion_misfit(const struct heap_model *model, const struct lifetimes *lifetimes)
{
    struct heap_outcome outcome;
    heap_simulate(&model->demand, &model->demand.costs, &model->settings, (struct heap_reading){ lifetimes, 0, 1 },
                  &outcome);
    const double *seen = model->demand.seen, *played = outcome.tallies;
    double share_seen = seen[TALLY_PROMOTED_BYTES] / fmax(seen[TALLY_PROMOTED_BYTES] + seen[TALLY_SURVIVED_BYTES], 1);
    double share = played[TALLY_PROMOTED_BYTES] / fmax(played[TALLY_PROMOTED_BYTES] + played[TALLY_SURVIVED_BYTES], 1);
    return pow(log((share + 0.02) / (share_seen + 0.02)) / PROMOTION_SPREAD, 2);
}

static void fit_lifetimes(struct heap_model *model)
{
    const struct heap_demand *demand = &model->demand;
    double eden = lifetimes_usual_eden_bytes(demand), misfits[LIVES_TRIED], least = INFINITY;
    double weights = 0, mean = 0, square = 0;
    for (int i = 0; i < LIVES_TRIED && eden > 0; i++) {
        struct lifetimes *tried = &model->lifetimes[READING_BEST];
        lifetimes_fit(demand, eden * SHORTEST_LIFE_EDENS * pow(LIFE_STEP, i), tried);
        misfits[i] = tried->misfit + promotion_misfit(model, tried);
        least = fmin(least, misfits[i]);
    }
    /* Each life counts by how well it explains the log. The light and heavy readings lie on either side of the mean. */
    for (int i = 0; i < LIVES_TRIED && eden > 0; i++) {
        double weight = exp((least - misfits[i]) / 2);
        weights += weight;
        mean += weight * i;
        square += weight * i * i;
    }
    double best = mean / weights, doubt = fmax(sqrt(fmax(square / weights - best * best, 0)), 0.5);
    for (int which = 0; which < READING_COUNT; which++) {
        double place = best + (which == READING_BEST ? 0 : which == READING_LIGHT ? -doubt : doubt);
        lifetimes_fit(demand, eden > 0 ? eden * SHORTEST_LIFE_EDENS * pow(LIFE_STEP, place) : 0,
                      &model->lifetimes[which]);
    }
}

static double count_error_of(const struct heap_model *model, const struct heap_outcome *outcome)
{
    const double *seen = model->demand.seen, *played = outcome->tallies;
    return log((seen[TALLY_YOUNG_GCS] + seen[TALLY_CYCLES] + 1) / (played[TALLY_YOUNG_GCS] + played[TALLY_CYCLES] + 1));
}

/* A log does not state G1's pause goal. If it has far more young GCs than the default goal gives, and neither a tight
 * heap nor humongous objects can be why, we try the goals that people set, and keep one that leaves under a third of
 * that error. */
static bool infer_pause_goal(struct heap_model *model)
{
    static const double goals_ms[] = { 100, 50, 20, 10, 5, 2, 1 };
    double least = count_error_of(model, &model->replayed[READING_BEST]) / 3;
    struct heap_settings tried = model->settings;
    double large_bytes = 0;
    for (size_t i = 0; i < model->demand.phase_count; i++)
        large_bytes += model->demand.phases[i].large_bytes;
    bool has_other_cause = model->demand.live_peak_bytes.value > heap_settings_max_bytes(&tried) / 2 ||
                           large_bytes > heap_demand_bytes(&model->demand) / 10;
    if (least < log(1.5) / 3 || has_other_cause)
        return false;
    for (size_t i = 0; i < COUNT_OF(goals_ms); i++) {
        struct heap_outcome outcome;
        tried.given[HEAP_PAUSE_GOAL_MS] = goals_ms[i];
        heap_simulate(&model->demand, &model->demand.costs, &tried, reading_of(model, READING_BEST), &outcome);
        if (fabs(count_error_of(model, &outcome)) < least) {
            least = fabs(count_error_of(model, &outcome));
            model->settings = tried;
        }
    }
    return !isnan(model->settings.given[HEAP_PAUSE_GOAL_MS]);
}

static double shortages_of(const double tallies[TALLY_COUNT])
{
    return tallies[TALLY_ROOM_FULL_GCS] + tallies[TALLY_GROWTH_FULL_GCS] + tallies[TALLY_DEGENERATED_GCS] +
           tallies[TALLY_STALLS];
}

/* The live set is known only within bounds. In a tight heap the number of collections depends on it steeply, and so
 * tells where in those bounds it lies. */
static void fit_live_shift(struct heap_model *model)
{
    static const double shifts[] = { -0.9, -0.45, 0, 0.3, 0.6 };
    const double *seen = model->demand.seen;
    double weights = 0, mean = 0, misfits[COUNT_OF(shifts)], least = INFINITY;
    for (size_t i = 0; i < COUNT_OF(shifts); i++) {
        struct heap_outcome outcome;
        heap_simulate(&model->demand, &model->demand.costs, &model->settings,
                      (struct heap_reading){ &model->lifetimes[READING_BEST], shifts[i], 1 }, &outcome);
        double shortage_error = log((shortages_of(seen) + 2) / (shortages_of(outcome.tallies) + 2));
        misfits[i] = pow(count_error_of(model, &outcome) / COUNT_SPREAD, 2) + pow(shortage_error / SHORTAGE_SPREAD, 2) +
                     pow(shifts[i] / SHIFT_SPREAD, 2);
        least = fmin(least, misfits[i]);
    }
    for (size_t i = 0; i < COUNT_OF(shifts); i++) {
        weights += exp((least - misfits[i]) / 2);
        mean += exp((least - misfits[i]) / 2) * shifts[i];
    }
    model->live_shift = mean / weights;
}

static void replay(struct heap_model *model, int which)
{
    heap_simulate(&model->demand, &model->demand.costs, &model->settings, reading_of(model, which),
                  &model->replayed[which]);
}

/* A log without the generations' sizes still shows eden, as what is allocated between young GCs. If no split of the
 * default young generation gives that, and the heap does not grow, its size was set. */
static void infer_young_size(struct heap_model *model)
{
    struct heap_settings *settings = &model->settings;
    double heap = heap_settings_max_bytes(settings), eden = lifetimes_usual_eden_bytes(&model->demand);
    double ratio = heap_setting(settings, HEAP_SURVIVOR_RATIO), young = eden * (ratio + 2) / ratio;
    double usual = heap / (heap_setting(settings, HEAP_NEW_RATIO) + 1),
           leeway = traits_of(settings->kind).adaptive_sizing ? 2.5 : 1.15;
    if (heap_settings_initial_bytes(settings) == heap && young < heap && (young < usual / leeway || eden > usual))
        heap_settings_set(settings, "Xmn", young);
}

void heap_model_fit(struct heap_model *model, bool flags_are_open)
{
    model->live_shift = 0;
    if (flags_are_open && !model->demand.shows_survivors && traits_of(model->settings.kind).split_by_ratio)
        infer_young_size(model);
    fit_lifetimes(model);
    if (flags_are_open && model->settings.kind.collector == COLLECTOR_G1) {
        replay(model, READING_BEST);
        if (infer_pause_goal(model))
            fit_lifetimes(model);
    }
    fit_live_shift(model);
    for (int which = 0; which < READING_COUNT; which++)
        replay(model, which);
}

static bool compresses_references(const struct heap_settings *settings)
{
    return settings->kind.collector != COLLECTOR_ZGC && !(heap_settings_max_bytes(settings) >= 32 * GB - 32 * MB);
}

/* An array of numbers does not grow at all, and a tree of small objects by about 60%. */
struct estimate heap_object_growth(const struct heap_model *model, const struct heap_settings *settings)
{
    bool was = compresses_references(&model->settings), is = compresses_references(settings);
    return was == is ? estimate_exact(1) : was ? estimate_of(1.3, 1, 1.7) : estimate_of(1 / 1.3, 1 / 1.7, 1);
}

/* Larger objects in the same heap are the same objects in a smaller one. */
static struct heap_settings shrunk(struct heap_settings settings, double factor)
{
    if (factor == 1)
        return settings;
    settings.given[HEAP_INITIAL_SIZE] = heap_settings_initial_bytes(&settings) / factor;
    settings.given[HEAP_MAX_SIZE] = heap_settings_max_bytes(&settings) / factor;
    settings.given[HEAP_NEW_SIZE] /= factor;
    settings.given[HEAP_MAX_NEW_SIZE] /= factor;
    return settings;
}

/* The heap's size counts for this much of a distance, and the number of collections for the rest. */
static const double HEAP_DISTANCE_SHARE = 0.25;

/* How unlike the actual run another is: 0 for the same, and about 1 for twice or half the heap. */
static double distance_of(const struct heap_model *model, const struct heap_settings *settings,
                          const struct heap_outcome *outcome)
{
    const double *was = model->replayed[READING_BEST].tallies, *now = outcome->tallies;
    double by_heap = fabs(log2(heap_settings_max_bytes(settings) / heap_settings_max_bytes(&model->settings)));
    double by_gcs =
        fabs(log2((now[TALLY_YOUNG_GCS] + now[TALLY_CYCLES] + 1) / (was[TALLY_YOUNG_GCS] + was[TALLY_CYCLES] + 1)));
    return HEAP_DISTANCE_SHARE * by_heap + (1 - HEAP_DISTANCE_SHARE) * by_gcs +
           (settings->kind.collector != model->settings.kind.collector ? 2 : 0);
}

static bool is_for_lack_of_room(enum heap_tally tally)
{
    return tally == TALLY_ROOM_FULL_GCS || tally == TALLY_GROWTH_FULL_GCS || tally == TALLY_STALLS ||
           tally == TALLY_DEGENERATED_GCS;
}

/* The distances over which the simulation's error on the actual settings fades, and over which a shortage that it
 * missed does. Fitted on the benchmark's tuning programs. */
static const double ERROR_REACH = 2, SHORTAGE_REACH = 1;

/* Corrects a simulated amount by the error on the actual settings, of which less holds the further away it is. */
static double corrected(double amount, double seen, double replayed, double unit, double trust)
{
    if (replayed < unit)
        return amount + trust * trust * fmax(seen - replayed, -amount);
    return amount * pow((seen + unit / 2) / (replayed + unit / 2), trust);
}

static void correct(const struct heap_model *model, const struct heap_costs *costs, int which, double distance,
                    bool roomier, double tallies[TALLY_COUNT])
{
    const double *seen = model->demand.seen, *replayed = model->replayed[which].tallies;
    double trust = exp(-distance / ERROR_REACH), full_gcs = 0, corrected_full_gcs = 0;
    static const enum heap_tally counts[] = {
        TALLY_YOUNG_GCS,          TALLY_CYCLES,          TALLY_ROOM_FULL_GCS, TALLY_GROWTH_FULL_GCS,
        TALLY_REQUESTED_FULL_GCS, TALLY_DEGENERATED_GCS, TALLY_STALLS
    };
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        enum heap_tally tally = counts[i];
        double was = tallies[tally];
        /* A shortage that the simulation missed stays with less room, and soon ends with more. */
        bool missed = is_for_lack_of_room(tally) && replayed[tally] < 1;
        if (tally != TALLY_REQUESTED_FULL_GCS)
            tallies[tally] = corrected(was, seen[tally], replayed[tally], 1,
                                       !missed   ? trust
                                       : roomier ? exp(-distance / SHORTAGE_REACH)
                                                 : 1);
        if (tally >= TALLY_ROOM_FULL_GCS && tally <= TALLY_DEGENERATED_GCS)
            full_gcs += was, corrected_full_gcs += tallies[tally];
    }
    double usual_full_ms = costs->full_ms + costs->full_ms_per_byte * model->demand.live_peak_bytes.value;
    tallies[TALLY_FULL_MS] =
        full_gcs > 0 ? tallies[TALLY_FULL_MS] * corrected_full_gcs / full_gcs : corrected_full_gcs * usual_full_ms;
    tallies[TALLY_YOUNG_MS] =
        corrected(tallies[TALLY_YOUNG_MS], seen[TALLY_YOUNG_MS], replayed[TALLY_YOUNG_MS], 1e-3, trust);
    tallies[TALLY_CYCLE_PAUSE_MS] = corrected(tallies[TALLY_CYCLE_PAUSE_MS], seen[TALLY_CYCLE_PAUSE_MS],
                                              replayed[TALLY_CYCLE_PAUSE_MS], 1e-3, trust);
}

static double pause_ms_of(const double tallies[TALLY_COUNT])
{
    return tallies[TALLY_YOUNG_MS] + tallies[TALLY_FULL_MS] + tallies[TALLY_CYCLE_PAUSE_MS];
}

/* A small change can tip a simulation, as it does a JVM, so the middle one of the readings is the steadiest guess. */
static struct estimate spanned(const double values[READING_COUNT], int count)
{
    double low = values[0], high = values[0], sum = values[0];
    for (int which = 1; which < count; which++) {
        low = fmin(low, values[which]);
        high = fmax(high, values[which]);
        sum += values[which];
    }
    return estimate_between(count == READING_COUNT ? sum - low - high : values[READING_BEST], low, high);
}

/* Independent errors add as squares. `spread` is the logarithm of a factor. */
static struct estimate widened(struct estimate estimate, double spread)
{
    if (!(estimate.value > 0 && estimate.low > 0))
        return estimate_of(estimate.value, estimate.low, estimate.high * exp(spread));
    return estimate_of(estimate.value, estimate.value / exp(hypot(log(estimate.value / estimate.low), spread)),
                       estimate.value * exp(hypot(log(estimate.high / estimate.value), spread)));
}

/* How far reruns stray from the best reading at twice or half the heap, as logarithms of factors: in the number of
 * collections, and in the total pause. The last is the share of the replay's own error that is added. Fitted on the
 * benchmark's tuning programs. */
static const double SERIAL_SPREAD = 0.06, PARALLEL_SPREAD = 0.18, G1_SPREAD = 0.3, PAUSE_SPREAD = 0.5,
                    OWN_ERROR_SHARE = 0.7;

static void widen(const struct heap_model *model, const struct heap_settings *settings, double distance,
                  struct heap_forecast *forecast)
{
    const double spreads[COLLECTOR_COUNT] = { [COLLECTOR_SERIAL] = SERIAL_SPREAD,
                                              [COLLECTOR_PARALLEL] = PARALLEL_SPREAD,
                                              [COLLECTOR_G1] = G1_SPREAD,
                                              [COLLECTOR_ZGC] = 0.35,
                                              [COLLECTOR_SHENANDOAH] = 0.25 };
    const double *seen = model->demand.seen, *replayed = model->replayed[READING_BEST].tallies;
    double far = sqrt(fmin(0.5 + distance / 2, 3)) * (model->demand.shows_survivors ? 1 : 1.3);
    double count_error = count_error_of(model, &model->replayed[READING_BEST]);
    double pause_error = log((pause_ms_of(seen) + 1e-3) / (pause_ms_of(replayed) + 1e-3));
    double count_spread = hypot(spreads[settings->kind.collector] * far, OWN_ERROR_SHARE * count_error);
    for (enum heap_tally tally = 0; tally < TALLY_COUNT; tally++) {
        if (tally != TALLY_REQUESTED_FULL_GCS)
            forecast->tallies[tally] =
                widened(forecast->tallies[tally], tally == TALLY_YOUNG_GCS ? count_spread : count_spread + 0.3);
    }
    forecast->pause_ms = widened(forecast->pause_ms, hypot(PAUSE_SPREAD * far, OWN_ERROR_SHARE * pause_error));
    forecast->young_max_ms = widened(forecast->young_max_ms, 0.5 * far);
    forecast->full_max_ms = widened(forecast->full_max_ms, model->demand.costs.full_is_measured ? 0.5 : 0.8);
}

void heap_model_predict(const struct heap_model *model, const struct heap_demand *demand,
                        const struct heap_settings *settings, bool ranges, struct heap_forecast *forecast)
{
    struct heap_costs costs =
        costs_carried_over(&demand->costs, model->settings.kind.collector, settings->kind.collector);
    struct estimate growth = heap_object_growth(model, settings);
    double distance = 0;
    bool roomier = false;
    bool same_kind =
        traits_of(settings->kind).evacuates_concurrently == traits_of(model->settings.kind).evacuates_concurrently;
    int readings = ranges ? READING_COUNT : 1;
    double tallies[TALLY_COUNT][READING_COUNT], pause_ms[READING_COUNT], young_max_ms[READING_COUNT],
        full_max_ms[READING_COUNT];
    for (int which = 0; which < readings; which++) {
        struct heap_outcome outcome;
        struct heap_settings played = shrunk(*settings, which == READING_BEST    ? growth.value
                                                        : which == READING_LIGHT ? growth.low
                                                                                 : growth.high);
        heap_simulate(demand, &costs, &played, reading_of(model, which), &outcome);
        if (which == READING_BEST) {
            forecast->best = outcome;
            distance = distance_of(model, settings, &outcome);
            roomier = heap_settings_max_bytes(settings) >= heap_settings_max_bytes(&model->settings);
        }
        if (settings->kind.collector == model->settings.kind.collector)
            correct(model, &costs, which, distance, roomier, outcome.tallies);
        for (enum heap_tally tally = 0; tally < TALLY_COUNT; tally++)
            tallies[tally][which] = outcome.tallies[tally];
        pause_ms[which] = pause_ms_of(outcome.tallies);
        /* Phases hide the single worst pause, so the longest is the run's own, scaled. */
        double usual_ms = model->replayed[which].young_max_ms;
        young_max_ms[which] = outcome.young_max_ms * (usual_ms > 0 && same_kind ? demand->young_max_ms / usual_ms : 1);
        full_max_ms[which] = outcome.full_max_ms;
    }
    for (enum heap_tally tally = 0; tally < TALLY_COUNT; tally++)
        forecast->tallies[tally] = spanned(tallies[tally], readings);
    forecast->pause_ms = spanned(pause_ms, readings);
    forecast->young_max_ms = spanned(young_max_ms, readings);
    forecast->full_max_ms = spanned(full_max_ms, readings);
    widen(model, settings, distance, forecast);
}
