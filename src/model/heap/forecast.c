#include "model/heap/forecast.h"

#include "base/unknown.h"
#include "model/heap/costs.h"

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

/* A fixed young size can cause shortages that the simulation misses, and they do not outlast the flag. */
static bool frees_young(const struct heap_model *model, const struct heap_settings *settings)
{
    return !isnan(model->settings.given[HEAP_MAX_NEW_SIZE]) && isnan(settings->given[HEAP_MAX_NEW_SIZE]);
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
    return HEAP_DISTANCE_SHARE * by_heap + (1 - HEAP_DISTANCE_SHARE) * by_gcs + frees_young(model, settings) +
           (settings->kind.collector != model->settings.kind.collector ? 2 : 0);
}

static bool is_for_lack_of_room(enum heap_tally tally)
{
    return tally == TALLY_ROOM_FULL_GCS || tally == TALLY_GROWTH_FULL_GCS || tally == TALLY_STALLS ||
           tally == TALLY_DEGENERATED_GCS;
}

/* The distances over which the simulation's error on the actual settings fades, and over which a shortage that it
 * missed does. Fitted on the benchmark's tuning programs. */
static const double ERROR_REACH = 1.3, SHORTAGE_REACH = 0.6;

/* The simulation has one stall at most in a cycle. Those that a run had beyond that fade over this distance, even where
 * the simulation has none left. Fitted likewise. */
static const double STALL_REACH = 0.4;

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
        if (tally == TALLY_STALLS && roomier)
            tallies[tally] = fmax(tallies[tally], (seen[tally] - replayed[tally]) * exp(-distance / STALL_REACH));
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

/* Shenandoah starts each cycle about as late as it can, so it slows threads in any heap. It does so for less of each
 * cycle in a larger one, by the heap to this power. Fitted on the benchmark's tuning programs. */
static const double PACING_POWER = -0.5;

static double paced_ms_of(const struct heap_model *model, const struct heap_settings *settings, double cycles)
{
    const double *seen = model->demand.seen;
    double growth = heap_settings_max_bytes(settings) / heap_settings_max_bytes(&model->settings);
    return seen[TALLY_PACED_MS] * cycles / fmax(seen[TALLY_CYCLES], 1) * pow(growth, PACING_POWER);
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

/* Independent errors add as squares: this share of the readings' span, and `spread`, the logarithm of a factor. */
static struct estimate widened_from(struct estimate estimate, double span_share, double spread)
{
    if (!(estimate.value > 0 && estimate.low > 0))
        return estimate_of(estimate.value, estimate.low, estimate.high * exp(spread));
    return estimate_of(estimate.value,
                       estimate.value / exp(hypot(span_share * log(estimate.value / estimate.low), spread)),
                       estimate.value * exp(hypot(span_share * log(estimate.high / estimate.value), spread)));
}

static struct estimate widened(struct estimate estimate, double spread)
{
    return widened_from(estimate, 1, spread);
}

/* How far the number of collections in reruns strays from the best reading at twice or half the heap, as logarithms of
 * factors, and the share of the replay's own error that is added. Fitted on the benchmark's tuning programs. */
static const double SERIAL_SPREAD = 0.06, PARALLEL_SPREAD = 0.18, G1_SPREAD = 0.3, OWN_ERROR_SHARE = 0.7;

/* How far the total pause strays under the same flags, and the more at each unit of distance; and the share of the
 * error in the number of collections, and of the readings' span, that shows in it. Fitted likewise. */
static const double PAUSE_SPREAD = 0.36, PAUSE_DISTANCE_SPREAD = 0.2, PAUSE_SHARE_OF_COUNT = 0.5;

/* Another collector's prices are only scaled from those in the log. */
static const double CARRIED_PRICE_SPREAD = 0.5;

/* A log without the generations' sizes leaves every spread wider. */
static double spread_scale(const struct heap_model *model)
{
    return model->demand.shows_survivors ? 1 : 1.3;
}

/* The replay's error in each kind of pause counts by that kind's share of the forecast, and by no more than this
 * factor: beyond it, the run and the replay had different collections, which is not an error of their prices. */
static const double MOST_OWN_ERROR = 3;

static double own_pause_error(const struct heap_model *model, const struct heap_forecast *forecast)
{
    const double *seen = model->demand.seen, *replayed = model->replayed[READING_BEST].tallies;
    double error_ms = 0, total_ms = 1e-3;
    for (enum heap_tally tally = TALLY_YOUNG_MS; tally <= TALLY_CYCLE_PAUSE_MS; tally++) {
        double ms = forecast->tallies[tally].value;
        error_ms += ms * fmin(fabs(log((seen[tally] + 1e-3) / (replayed[tally] + 1e-3))), log(MOST_OWN_ERROR));
        total_ms += ms;
    }
    return error_ms / total_ms;
}

/* Full GCs come and go with the live set, so the share of the pause time that they gain or lose is in doubt too. */
static struct estimate widened_pause(const struct heap_model *model, const struct heap_settings *settings,
                                     const struct heap_forecast *forecast, double distance, double count_spread)
{
    const double *seen = model->demand.seen;
    double seen_ms = pause_ms_of(seen) + 1e-3;
    double own_error = settings->kind.collector == model->settings.kind.collector ? own_pause_error(model, forecast)
                                                                                  : CARRIED_PRICE_SPREAD;
    double full_change =
        forecast->tallies[TALLY_FULL_MS].value / (forecast->pause_ms.value + 1e-3) - seen[TALLY_FULL_MS] / seen_ms;
    double usual = hypot(PAUSE_SPREAD, PAUSE_DISTANCE_SPREAD * sqrt(distance)) * spread_scale(model);
    return widened_from(forecast->pause_ms, PAUSE_SHARE_OF_COUNT,
                        hypot(hypot(usual, PAUSE_SHARE_OF_COUNT * count_spread), hypot(own_error, full_change)));
}

/* A concurrent collector can lose its race to a burst that the phases do not hold. That is likely to happen once in a
 * heap under so many times the live set, unless the run got by with no more. G1 needs some regions beyond that. Under
 * SAFE_LIVE_SETS it may happen. Fitted on the benchmark's tuning programs. */
static const double G1_LIVE_SETS = 1.25, G1_SPARE_REGIONS = 7, ZGC_LIVE_SETS = 2.4, SHENANDOAH_LIVE_SETS = 1.6,
                    SAFE_LIVE_SETS = 5, UNLUCKY_CYCLE_SHARE = 0.05;

static double unlucky_heap_bytes(const struct heap_settings *settings, double live_bytes)
{
    if (settings->kind.collector != COLLECTOR_G1)
        return (settings->kind.collector == COLLECTOR_ZGC ? ZGC_LIVE_SETS : SHENANDOAH_LIVE_SETS) * live_bytes;
    return G1_LIVE_SETS * live_bytes + G1_SPARE_REGIONS * heap_settings_region_bytes(settings);
}

static void add_chance(const struct heap_model *model, const struct heap_settings *settings,
                       struct heap_forecast *forecast)
{
    enum collector collector = settings->kind.collector;
    struct estimate *shortages = &forecast->tallies[collector == COLLECTOR_ZGC          ? TALLY_STALLS
                                                    : collector == COLLECTOR_SHENANDOAH ? TALLY_DEGENERATED_GCS
                                                                                        : TALLY_ROOM_FULL_GCS];
    double heap = heap_settings_max_bytes(settings), live_bytes = model->demand.live_peak_bytes.value;
    double cycles = forecast->tallies[TALLY_CYCLES].high;
    bool got_by = heap_shortages(model->demand.seen) == 0 && heap >= heap_settings_max_bytes(&model->settings);
    if (cycles >= 1 && heap < unlucky_heap_bytes(settings, live_bytes) && !got_by)
        shortages->value = fmax(shortages->value, 1);
    if (cycles >= 1 && heap < SAFE_LIVE_SETS * live_bytes)
        shortages->high = fmax(shortages->high, 1 + UNLUCKY_CYCLE_SHARE * cycles);
}

static void widen(const struct heap_model *model, const struct heap_settings *settings, double distance,
                  struct heap_forecast *forecast)
{
    const double spreads[COLLECTOR_COUNT] = { [COLLECTOR_SERIAL] = SERIAL_SPREAD,
                                              [COLLECTOR_PARALLEL] = PARALLEL_SPREAD,
                                              [COLLECTOR_G1] = G1_SPREAD,
                                              [COLLECTOR_ZGC] = 0.35,
                                              [COLLECTOR_SHENANDOAH] = 0.25 };
    double far = sqrt(fmin(0.5 + distance / 2, 3)) * spread_scale(model);
    double count_error = heap_model_count_error(model, &model->replayed[READING_BEST]);
    /* Humongous objects set off G1's collections one by one, and Full GCs take the place of young ones. */
    const struct estimate *full = &forecast->tallies[TALLY_ROOM_FULL_GCS];
    double erratic =
        settings->kind.collector == COLLECTOR_G1
            ? heap_demand_large_share(&model->demand) * far
            : (full->high - full->low + full->value / 2) / (full->high + forecast->tallies[TALLY_YOUNG_GCS].value + 1);
    double count_spread = hypot(hypot(spreads[settings->kind.collector] * far, erratic), OWN_ERROR_SHARE * count_error);
    for (enum heap_tally tally = 0; tally < TALLY_COUNT; tally++) {
        if (tally != TALLY_REQUESTED_FULL_GCS)
            forecast->tallies[tally] =
                widened(forecast->tallies[tally], tally == TALLY_YOUNG_GCS ? count_spread : count_spread + 0.3);
    }
    add_chance(model, settings, forecast);
    forecast->pause_ms = widened_pause(model, settings, forecast, distance, count_spread);
    forecast->young_max_ms = widened(forecast->young_max_ms, 0.5 * far);
    forecast->full_max_ms = widened(forecast->full_max_ms, model->demand.costs.full_is_measured ? 0.5 : 0.8);
}

/* Figures are for a JVM that lives. A heap that may not hold the live set rules out the top of its range, so each
 * reading is cut off at this share of the way from the lower bound to what the heap holds. Fitted on the benchmark's
 * tuning programs. */
static const double LIVE_CUT_SHARES[READING_COUNT] = {
    [READING_LIGHT] = 0.3, [READING_BEST] = 0.6, [READING_HEAVY] = 0.9
};

static struct heap_reading reading_for(const struct heap_model *model, const struct heap_settings *played, int which)
{
    const struct heap_demand *demand = &model->demand;
    struct heap_reading reading = heap_model_reading(model, which);
    double room = heap_capacity_bytes(demand, played).value, sure = smaller(demand->kept_peak_bytes, room);
    if (room < demand->live_peak_bytes.high && room < heap_capacity_bytes(demand, &model->settings).value)
        reading.most_live_bytes = sure + LIVE_CUT_SHARES[which] * fmax(room - sure, 0);
    return reading;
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
        heap_simulate(demand, &costs, &played, reading_for(model, &played, which), &outcome);
        if (which == READING_BEST) {
            forecast->best = outcome;
            distance = distance_of(model, settings, &outcome);
            roomier = heap_settings_max_bytes(settings) >= heap_settings_max_bytes(&model->settings) ||
                      frees_young(model, settings);
        }
        if (settings->kind.collector == model->settings.kind.collector)
            correct(model, &costs, which, distance, roomier, outcome.tallies);
        outcome.tallies[TALLY_PACED_MS] = paced_ms_of(model, settings, outcome.tallies[TALLY_CYCLES]);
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
