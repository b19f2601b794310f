#include "model/heap/model.h"

/* The lives that are tried, from a quarter of the usual eden up, each so many times the one before. */
enum { LIVES_TRIED = 7 };
static const double SHORTEST_LIFE_EDENS = 0.25, LIFE_STEP = 2.5;

/* The light and heavy readings go so far towards the live set's bounds, and change the load by this factor. */
static const double READING_SHIFT = 0.5, READING_LOAD = 1.2;

struct heap_reading heap_model_reading(const struct heap_model *model, int which)
{
    double sign = which == READING_BEST ? 0 : which == READING_LIGHT ? -1 : 1;
    return (struct heap_reading){ &model->lifetimes[which], fmax(model->live_shift + sign * READING_SHIFT, -1),
                                  pow(READING_LOAD, sign), INFINITY };
}

/* How far a simulation with the right lifetimes and live set still is from the log, as logarithms of factors, and how
 * far the live set usually is from the best guess. Fitted on the benchmark's tuning programs. */
static const double PROMOTION_SPREAD = 0.2, COUNT_SPREAD = 0.25, SHORTAGE_SPREAD = 0.5, SHIFT_SPREAD = 0.5;

/* How far the simulation of the actual settings is from splitting the survivors between young and old as the JVM did.
 * */
static double promotion_misfit(const struct heap_model *model, const struct lifetimes *lifetimes)
{
    struct heap_outcome outcome;
    heap_simulate(&model->demand, &model->demand.costs, &model->settings,
                  (struct heap_reading){ lifetimes, 0, 1, INFINITY }, &outcome);
    const double *seen = model->demand.seen, *played = outcome.tallies;
    double share_seen = seen[TALLY_PROMOTED_BYTES] / fmax(seen[TALLY_PROMOTED_BYTES] + seen[TALLY_SURVIVED_BYTES], 1);
    double share = played[TALLY_PROMOTED_BYTES] / fmax(played[TALLY_PROMOTED_BYTES] + played[TALLY_SURVIVED_BYTES], 1);
    return pow(log((share + 0.02) / (share_seen + 0.02)) / PROMOTION_SPREAD, 2);
}

static void fit_lifetimes(struct heap_model *model)
{
    const struct heap_demand *demand = &model->demand;
    double eden = lifetimes_usual_eden_bytes(demand), misfits[LIVES_TRIED] = { 0 }, least = INFINITY;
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

double heap_model_count_error(const struct heap_model *model, const struct heap_outcome *outcome)
{
    const double *seen = model->demand.seen, *played = outcome->tallies;
    return log((seen[TALLY_YOUNG_GCS] + seen[TALLY_CYCLES] + 1) / (played[TALLY_YOUNG_GCS] + played[TALLY_CYCLES] + 1));
}

/* G1 sizes the edens of a start-up by its first guesses of the costs, so fewer young GCs do not show a goal. */
enum { FEWEST_GCS_FOR_GOAL = 20 };

/* A tight heap and humongous objects cause many young GCs under any goal. An eden that a goal limits leaves room
 * unused. One that the heap limits fills it, but for the reserve and about as much again to copy to. */
static bool can_show_pause_goal(const struct heap_model *model)
{
    const struct heap_demand *demand = &model->demand;
    double heap = heap_settings_max_bytes(&model->settings), gcs = demand->seen[TALLY_YOUNG_GCS];
    if (gcs < FEWEST_GCS_FOR_GOAL)
        return false;
    double full_bytes = heap * (1 - 2 * heap_setting(&model->settings, HEAP_RESERVE_PCT) / 100);
    bool has_other_cause = demand->young_before_bytes / gcs > full_bytes || demand->live_peak_bytes.value > heap / 2 ||
                           heap_demand_large_share(demand) > 0.1;
    return !has_other_cause;
}

/* A log does not state G1's pause goal. If it has far more young GCs than the default goal gives, we try the goals
 * that people set, and keep one that leaves under a third of that error. */
static bool infer_pause_goal(struct heap_model *model)
{
    static const double goals_ms[] = { 100, 50, 20, 10, 5, 2, 1 };
    double least = heap_model_count_error(model, &model->replayed[READING_BEST]) / 3;
    struct heap_settings tried = model->settings;
    if (least < log(1.5) / 3)
        return false;
    for (size_t i = 0; i < COUNT_OF(goals_ms); i++) {
        struct heap_outcome outcome;
        tried.given[HEAP_PAUSE_GOAL_MS] = goals_ms[i];
        heap_simulate(&model->demand, &model->demand.costs, &tried, heap_model_reading(model, READING_BEST), &outcome);
        if (fabs(heap_model_count_error(model, &outcome)) < least) {
            least = fabs(heap_model_count_error(model, &outcome));
            model->settings = tried;
        }
    }
    return !isnan(model->settings.given[HEAP_PAUSE_GOAL_MS]);
}

double heap_shortages(const double tallies[TALLY_COUNT])
{
    return tallies[TALLY_ROOM_FULL_GCS] + tallies[TALLY_GROWTH_FULL_GCS] + tallies[TALLY_DEGENERATED_GCS] +
           tallies[TALLY_STALLS];
}

/* The live set is known only within bounds. In a tight heap the number of collections depends on it steeply, and so
 * tells where in those bounds it lies. In a heap of over so many times the upper bound it does not. */
static const double ROOMY_LIVE_BOUNDS = 3;

static void fit_live_shift(struct heap_model *model)
{
    static const double shifts[] = { -0.9, -0.45, 0, 0.3, 0.6 };
    const double *seen = model->demand.seen;
    double weights = 0, mean = 0, misfits[COUNT_OF(shifts)] = { 0 }, least = INFINITY;
    if (heap_shortages(seen) == 0 &&
        heap_settings_max_bytes(&model->settings) > ROOMY_LIVE_BOUNDS * model->demand.live_peak_bytes.high)
        return;
    for (size_t i = 0; i < COUNT_OF(shifts); i++) {
        struct heap_outcome outcome;
        heap_simulate(&model->demand, &model->demand.costs, &model->settings,
                      (struct heap_reading){ &model->lifetimes[READING_BEST], shifts[i], 1, INFINITY }, &outcome);
        double shortage_error = log((heap_shortages(seen) + 2) / (heap_shortages(outcome.tallies) + 2));
        misfits[i] = pow(heap_model_count_error(model, &outcome) / COUNT_SPREAD, 2) +
                     pow(shortage_error / SHORTAGE_SPREAD, 2) + pow(shifts[i] / SHIFT_SPREAD, 2);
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
    heap_simulate(&model->demand, &model->demand.costs, &model->settings, heap_model_reading(model, which),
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
    if (flags_are_open && model->settings.kind.collector == COLLECTOR_G1 && can_show_pause_goal(model)) {
        replay(model, READING_BEST);
        if (infer_pause_goal(model))
            fit_lifetimes(model);
    }
    fit_live_shift(model);
    for (int which = 0; which < READING_COUNT; which++)
        replay(model, which);
}
