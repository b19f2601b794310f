/* Recovers the demand from a track that has been walked. */
#include "base/unknown.h"
#include "model/metaspace/track.h"

/* Between collections, a point is kept for each such growth, so that predictions get their times. */
#define POINT_SPACING_BYTES ((double)(2 * MB))

/* A collection that leaves less than this share of what the one before left follows a mass death. */
#define MASS_DEATH_SHARE 0.5

/* Caches that hold classes softly, as Groovy's does, hold more heap than this for each byte of metaspace. */
#define SOFT_CACHE_HEAP_SHARE 0.5

/* After an unloading, the JVM fills memory that stayed committed before it commits more. Once it has committed this
 * much more, we take metaspace to be tightly packed again. */
#define REFILLED_BYTES ((double)(2 * MB))

/* What an unloading left counts as proven if it cannot have been less than this share of the best value. */
#define PROVEN_SHARE 0.85

/* Before JDK 16, this share of what is freed is taken to stay committed in a run that never shows it. */
#define PLAIN_RETAINED_SHARE 0.5F

/* How far a rerun's demand strays from the recovered one: where Full GCs log every size, and elsewhere. Fitted on seeds
 * 1 and 2 of the accuracy benchmark. */
#define LOGGED_UNCERTAINTY 0.03
#define HIDDEN_UNCERTAINTY 0.1

/* A start-up lasts at most this long, and keeps at least this share of what it loads: the rest is what generating and
 * verifying classes leaves behind. */
#define LONGEST_STARTUP_S 300
#define KEPT_SHARE 0.95

/* Loading has come to rest if the uptime grows by the first factor, and metaspace by no more than the second. A steady
 * churn passes this test only while it makes up less than a tenth of metaspace. */
#define REST_FACTOR 1.5
#define REST_GROWTH 1.05

/* Collections in that time show that the application was at work, and not just waiting to exit after a churn. */
enum { REST_COLLECTIONS = 2 };

/* Loading is still the same burst while it keeps this share of its earlier pace. */
#define BURST_PACE_SHARE 0.3

struct recovery {
    const struct run *run;
    const struct track *track;
    struct metaspace_replay *replay;
    double packing;        /* committed per used, when metaspace was last seen full */
    double occupied_bytes; /* now */
    double left_bytes;     /* committed after the last unloading */
    double loaded_bytes, loaded_at_hit_bytes;
    double used_pace; /* bytes per nanosecond, between the last two moments with no unloading between */
    const struct moment *seen, *hit;
    double peak_heap_bytes;                    /* the most live heap that such a collection has shown */
    size_t aged_point;                         /* the last that is older than a soft reference gets */
    double first_live_bytes, first_heap_bytes; /* after the first collection that proves what is reachable */
};

static double solved_bytes(float kb)
{
    return (double)kb * KB;
}

static struct demand_point *add_point(struct recovery *recovery, const struct moment *moment, unsigned flags)
{
    struct demand_point *point = array_push(&recovery->replay->demand.points);
    *point = (struct demand_point){ .loaded_bytes = recovery->loaded_bytes,
                                    .time_ns = recovery->run->events.items[moment->event].end_ns,
                                    .flags = (uint8_t)flags };
    return point;
}

static void occupy(struct recovery *recovery, double bytes)
{
    if (bytes > recovery->occupied_bytes) {
        recovery->loaded_bytes += bytes - recovery->occupied_bytes;
        recovery->occupied_bytes = bytes;
    }
}

static double used_pace_between(const struct moment *earlier, const struct moment *later)
{
    if (earlier == NULL || later->work_ns <= earlier->work_ns)
        return NAN;
    return (amount_bytes(later->used_kb) - amount_bytes(earlier->used_kb)) /
           (double)(later->work_ns - earlier->work_ns);
}

static void see(struct recovery *recovery, const struct moment *moment)
{
    double committed = solved_bytes(moment->solved_kb), used = moment_size(moment, moment->used_kb).value;
    bool full = moment_is(moment, MOMENT_COUNTED) || committed > recovery->left_bytes + REFILLED_BYTES;
    if (full && committed > used && used > MB)
        recovery->packing = committed / used;
    occupy(recovery, full && !isnan(committed) ? committed : fmin(committed, used * recovery->packing));
    if (!isnan(used)) {
        double pace = used_pace_between(recovery->seen, moment);
        recovery->used_pace = pace >= 0 ? pace : recovery->used_pace;
        recovery->seen = moment;
    }
    if (moment_is(moment, MOMENT_COUNTED) && recovery->hit == NULL) {
        recovery->hit = moment;
        recovery->loaded_at_hit_bytes = recovery->loaded_bytes;
    }
    const struct demand_point *last = array_last(&recovery->replay->demand.points);
    bool final = moment == array_last(&recovery->track->moments);
    if (recovery->loaded_bytes >= last->loaded_bytes + POINT_SPACING_BYTES || final)
        add_point(recovery, moment, 0);
}

/* The next sight of used metaspace before another unloading, or NULL. */
static const struct moment *next_used(const struct track *track, const struct moment *moment)
{
    while (moment++ != array_last(&track->moments) && moment->kind <= MOMENT_HIT) {
        if (amount_known(moment->used_kb))
            return moment;
    }
    return NULL;
}

/* What an unloading left, where the log is silent: the next sight of it, less what was loaded meanwhile. */
static struct estimate live_by_pace(const struct recovery *recovery, const struct moment *unload)
{
    double left = fmin(solved_bytes(unload->solved_kb), recovery->occupied_bytes);
    bool elastic = recovery->track->traits->elastic_metaspace;
    struct estimate live = estimate_of(left, elastic ? solved_bytes(unload->solved_low_kb) * 0.9 : left / 2, left);
    const struct moment *next = next_used(recovery->track, unload);
    if (next == NULL || (elastic && unload->solved_low_kb == unload->solved_kb))
        return estimate_tidied(live);
    const struct moment *then = next_used(recovery->track, next);
    double pace = then != NULL ? used_pace_between(next, then) : NAN;
    pace = isnan(pace) || (pace < recovery->used_pace / 2) ? recovery->used_pace : pace;
    double later = amount_bytes(next->used_kb) * recovery->packing;
    double since = pace * (double)(next->work_ns - unload->work_ns) * recovery->packing;
    live.high = fmin(elastic ? recovery->occupied_bytes : left, later);
    bool gave_back = left < recovery->occupied_bytes * 0.98 || later < recovery->occupied_bytes;
    if (since < later && (gave_back || next->kind == MOMENT_HIT || then != NULL))
        live.value = later - since;
    live.low = fmin(live.low, live.value);
    return estimate_tidied(live);
}

static void list_unloading(const struct recovery *recovery, const struct moment *unload)
{
    struct metaspace_unloading row = { .event = unload->event,
                                       .used_after_kb = unload->used_kb,
                                       .committed_after_kb = unload->committed_kb };
    const struct moment *before = recovery->seen, *next = NULL;
    if (before != NULL && before->kind != MOMENT_UNLOAD &&
        (before->event == unload->event || moment_is(before, MOMENT_COUNTED | MOMENT_OPENS_CYCLE) ||
         !amount_known(unload->used_kb) || recovery->run->shows.only_totals)) {
        row.used_before_kb = before->used_kb;
        row.committed_before_kb = before->committed_kb;
    }
    row.proves_live = moment_is(unload, MOMENT_PROVES_LIVE) && amount_known(unload->used_kb);
    if (!amount_known(row.committed_after_kb) && unload->solved_low_kb == unload->solved_kb)
        row.committed_after_kb = amount_of((int64_t)unload->solved_kb);
    if (!amount_known(unload->used_kb) && (next = next_used(recovery->track, unload)) != NULL) {
        row.used_after_kb =
            amount_of((int64_t)fmin(recovery->occupied_bytes / recovery->packing / KB, amount_value(next->used_kb)));
        if (!amount_known(row.committed_after_kb) && !isnan(unload->solved_kb))
            row.committed_after_kb = amount_of((int64_t)unload->solved_kb);
    }
    if (amount_known(row.used_after_kb) || amount_known(row.committed_after_kb))
        *array_push(&recovery->replay->unloadings) = row;
}

/* An ordinary collection keeps classes that only soft references hold, and a last resort frees them. Such a reference
 * lasts a second for each free M of heap, so what was loaded longer ago is held firmly; and so are classes that came
 * with too little heap for a cache. */
static double firmly_held(struct recovery *recovery, const struct moment *unload, const struct demand_point *point)
{
    const struct event *event = &recovery->run->events.items[unload->event];
    double heap_bytes =
        fmin(amount_bytes(event->heap_after_kb),
             event->flags & EVENT_COUNTERS ? amount_bytes(run_detail(recovery->run, event)->old.after_kb)
                                           : amount_bytes(run_detail(recovery->run, event)->collection.live_kb));
    if (recovery->first_live_bytes == 0) {
        recovery->first_live_bytes = point->live_bytes;
        recovery->first_heap_bytes = heap_bytes;
    }
    /* A cache that has been cleared may leave its classes behind for a few more collections. */
    heap_bytes = recovery->peak_heap_bytes = larger(recovery->peak_heap_bytes, heap_bytes);
    double grown_bytes = point->live_bytes - recovery->first_live_bytes;
    bool light = heap_bytes < SOFT_CACHE_HEAP_SHARE * point->live_bytes ||
                 (grown_bytes > point->live_bytes / 4 &&
                  heap_bytes - recovery->first_heap_bytes < SOFT_CACHE_HEAP_SHARE * grown_bytes);
    if (light || (recovery->hit != NULL && moment_is(recovery->hit, MOMENT_LAST_RESORT)))
        return point->live_low_bytes;
    double age_ns =
        fmax(amount_bytes(recovery->run->jvm.heap_max_kb), amount_bytes(event->heap_capacity_kb)) / MB * NS_PER_S;
    const struct demand_point *points = recovery->replay->demand.points.items;
    while (points + recovery->aged_point + 1 < point &&
           (double)(point->time_ns - points[recovery->aged_point + 1].time_ns) > age_ns)
        recovery->aged_point++;
    return point->live_low_bytes - (point->loaded_bytes - points[recovery->aged_point].loaded_bytes);
}

static void see_unloading(struct recovery *recovery, const struct moment *unload)
{
    double peak = solved_bytes(unload->peak_kb), left = solved_bytes(unload->solved_kb);
    struct estimate used = moment_size(unload, unload->used_kb);
    if (peak > recovery->left_bytes + REFILLED_BYTES || recovery->hit != NULL)
        occupy(recovery, peak);
    /* ZGC shows sizes only here. If they are at their peak, metaspace is as full as it gets. */
    if (left >= peak && left > recovery->left_bytes + REFILLED_BYTES && used.value > MB &&
        (recovery->seen == NULL || recovery->seen->kind == MOMENT_UNLOAD))
        recovery->packing = left / used.value;
    struct estimate live =
        isnan(used.value) ? live_by_pace(recovery, unload) : estimate_exact(fmin(used.value * recovery->packing, left));
    if (isnan(live.value))
        live = estimate_of(recovery->occupied_bytes, 0, recovery->occupied_bytes);
    occupy(recovery, live.value);

    unsigned flags =
        DEMAND_UNLOADED | (recovery->hit == NULL ? DEMAND_FORCED : 0U) |
        (moment_is(unload, MOMENT_NO_RECOMPUTE) ? 0U : DEMAND_RECOMPUTED) |
        (moment_is(unload, MOMENT_PROVES_LIVE) && live.low >= PROVEN_SHARE * live.value ? DEMAND_PROVEN : 0U);
    if (cause_is_request(recovery->run->events.items[unload->event].cause))
        flags |= DEMAND_REQUESTED;
    struct demand_point *point = add_point(recovery, unload, flags);
    point->live_bytes = (float)live.value;
    point->live_low_bytes = (float)live.low;
    point->live_high_bytes = (float)live.high;
    double freed = fmax(peak, recovery->occupied_bytes) - live.value;
    point->retained_share = freed > MB && !isnan(left) ? (float)fmin(fmax((left - live.value) / freed, 0), 1) : NAN;
    point->creep_bytes = recovery->hit != NULL ? (float)(recovery->loaded_bytes - recovery->loaded_at_hit_bytes) : NAN;

    if (flags & DEMAND_PROVEN)
        recovery->replay->demand.held_bytes =
            fmax(recovery->replay->demand.held_bytes, firmly_held(recovery, unload, point));
    recovery->occupied_bytes = live.value;
    list_unloading(recovery, unload);
    recovery->left_bytes = isnan(left) ? live.value : left;
    recovery->seen = amount_known(unload->used_kb) ? unload : NULL;
    recovery->hit = NULL;
}

/* Gives the points between two collections their live sizes, and returns the slope to carry on with. It is not known
 * when classes died: the best guess is evenly, unless most of them did, and the high one is at the last moment. */
static double fill_live(struct demand_point *from, struct demand_point *to, bool open_ended, double slope,
                        double high_slope)
{
    double span = to->loaded_bytes - from->loaded_bytes;
    bool sudden = open_ended || to->live_bytes < MASS_DEATH_SHARE * from->live_bytes;
    double best_slope = sudden || span <= 0 ? slope : (to->live_bytes - from->live_bytes) / span;
    for (struct demand_point *point = from + 1; point < to + open_ended; point++) {
        double more = point->loaded_bytes - from->loaded_bytes, share = span > 0 ? more / span : 0;
        double low = open_ended ? from->live_low_bytes
                                : from->live_low_bytes + share * (to->live_low_bytes - from->live_low_bytes);
        point->live_bytes = (float)(from->live_bytes + best_slope * more);
        point->live_low_bytes = fminf((float)low, point->live_bytes);
        point->live_high_bytes =
            fmaxf((float)(from->live_high_bytes + fmax(fmax(best_slope, slope), high_slope) * more), point->live_bytes);
    }
    return span > MB && !sudden ? fmin(fmax(best_slope, 0), 1) : span > MB ? 1 : slope;
}

/* Each point takes what the next collection showed, and the points after the last one what that did. */
static void fill_from_collections(struct metaspace_demand *demand, float retained_share)
{
    float creep_bytes = 0;
    array_each (point, &demand->points) {
        if (point->flags & DEMAND_UNLOADED) {
            retained_share = isnan(point->retained_share) ? retained_share : point->retained_share;
            creep_bytes = isnan(point->creep_bytes) ? creep_bytes : point->creep_bytes;
        }
    }
    unsigned recomputed = DEMAND_RECOMPUTED;
    for (struct demand_point *point = array_last(&demand->points); point > demand->points.items; point--) {
        bool unloaded = point->flags & DEMAND_UNLOADED;
        retained_share = point->retained_share =
            unloaded && !isnan(point->retained_share) ? point->retained_share : retained_share;
        creep_bytes = point->creep_bytes = unloaded && !isnan(point->creep_bytes) ? point->creep_bytes : creep_bytes;
        recomputed = unloaded ? point->flags & DEMAND_RECOMPUTED : recomputed;
        point->flags |= (uint8_t)recomputed;
    }
}

static void fill_points(struct metaspace_demand *demand, bool elastic)
{
    struct demand_point *from = demand->points.items;
    double slope = 1, high_slope = 0;
    array_each (point, &demand->points) {
        bool last = point == array_last(&demand->points), unloaded = point->flags & DEMAND_UNLOADED;
        if (point > from && (unloaded || last)) {
            demand->final_slope = slope;
            slope = fill_live(from, point, !unloaded, slope, high_slope);
            /* Where the deaths that the slope rests on are only a guess, the high curve must not count on them. */
            double span = point->loaded_bytes - from->loaded_bytes;
            if (span > MB)
                high_slope = fmin((point->live_high_bytes - from->live_high_bytes) / span, 1);
            demand->final_slope = unloaded ? slope : demand->final_slope;
            from = point;
        }
    }
    fill_from_collections(demand, elastic ? 0 : PLAIN_RETAINED_SHARE);
}

/* After the last sight of metaspace, no more than the room under the threshold can have been loaded. */
static double unseen_bytes(const struct recovery *recovery)
{
    const struct run *run = recovery->run;
    const struct metaspace_replay *replay = recovery->replay;
    size_t last_seen = replay->sizes.count > 0 ? array_last(&replay->sizes)->event : 0;
    if (recovery->seen != NULL && recovery->seen->event > last_seen)
        last_seen = recovery->seen->event;
    bool collected_since = false;
    for (size_t i = run->events.count; i > last_seen + 1 && !collected_since; i--)
        collected_since = event_is_young_gc(&run->events.items[i - 1]);
    if ((replay->demand.has_sizes && !collected_since) || replay->thresholds.count == 0)
        return 0;
    double threshold = amount_bytes(array_last(&replay->thresholds)->high_kb);
    return isnan(threshold) ? INFINITY : fmax(threshold - recovery->occupied_bytes, 0);
}

/* No log shows that a class is live until a complete collection has kept it, and many a start-up sees none. But a
 * start-up loads the application, which stays. So we take its classes to be live if nothing in the run shows any dying,
 * and if one of the two functions below tells it from a steady churn of class loaders. */
static bool shows_classes_dying(const struct metaspace_replay *replay)
{
    double most_kb = 0;
    array_each (size, &replay->sizes) {
        most_kb = fmax(most_kb, amount_value(size->used_kb));
        if (amount_value(size->used_kb) < KEPT_SHARE * most_kb)
            return true;
    }
    array_each (point, &replay->demand.points) {
        if (point->live_high_bytes < KEPT_SHARE * point->loaded_bytes)
            return true;
    }
    return false;
}

static bool is_long_before(const struct run *run, const struct metaspace_size *earlier,
                           const struct metaspace_size *later)
{
    const struct event *from = &run->events.items[earlier->event], *to = &run->events.items[later->event];
    return later - earlier >= REST_COLLECTIONS &&
           !(amount_value(to->gc_id) - amount_value(from->gc_id) < REST_COLLECTIONS) &&
           (to->flags & EVENT_AT_EXIT) == 0 &&
           run_time_s(run, to->end_ns) >= REST_FACTOR * run_time_s(run, from->end_ns);
}

/* What was in use when loading had come to rest, while the application worked on. */
static double bytes_at_rest(const struct run *run, const struct metaspace_replay *replay)
{
    const struct metaspace_size *earlier = replay->sizes.items;
    double bytes = 0;
    array_each (size, &replay->sizes) {
        while (earlier < size && is_long_before(run, earlier + 1, size))
            earlier++;
        if (!(run_time_s(run, run->events.items[earlier->event].end_ns) <= LONGEST_STARTUP_S))
            break;
        if (is_long_before(run, earlier, size) &&
            amount_value(size->used_kb) <= REST_GROWTH * amount_value(earlier->used_kb))
            bytes = fmax(bytes, amount_bytes(earlier->used_kb));
    }
    return bytes;
}

/* What was loaded in one go with classes that two complete collections found firmly held. */
static double bytes_in_proven_burst(const struct run *run, const struct metaspace_demand *demand)
{
    const struct demand_point *proven = NULL;
    double bytes = 0, collections = 0;
    array_each (point, &demand->points) {
        double time_s = run_time_s(run, point->time_ns);
        if (!(time_s <= LONGEST_STARTUP_S))
            break;
        if ((point->flags & DEMAND_PROVEN) && point->loaded_bytes > MB) {
            proven = point;
            collections++;
        }
        if (proven == NULL || collections < 2 || demand->held_bytes < KEPT_SHARE * proven->live_low_bytes)
            continue;
        double proven_s = run_time_s(run, proven->time_ns), more_bytes = point->loaded_bytes - proven->loaded_bytes;
        if (more_bytes * proven_s >= BURST_PACE_SHARE * proven->loaded_bytes * (time_s - proven_s))
            bytes = proven->live_low_bytes + more_bytes;
    }
    return bytes;
}

void metaspace_demand_recover(const struct run *run, const struct track *track, struct metaspace_replay *replay)
{
    struct metaspace_demand *demand = &replay->demand;
    struct recovery recovery = { .run = run,
                                 .track = track,
                                 .replay = replay,
                                 .packing = USUAL_COMMITTED_PER_USED,
                                 .used_pace = NAN,
                                 .peak_heap_bytes = NAN };
    *demand = (struct metaspace_demand){ .start_threshold_bytes = NAN,
                                         .peak_bytes = track->peak_bytes,
                                         .class_share = track->class_peak_bytes / track->peak_bytes,
                                         .died = track->allocation_failed,
                                         .concurrent = track->concurrent };
    *array_push(&demand->points) = (struct demand_point){ .time_ns = run->first_ns, .flags = DEMAND_RECOMPUTED };
    size_t shown = 0, unloadings = 0;
    array_each (moment, &track->moments) {
        if (moment->kind == MOMENT_UNLOAD)
            see_unloading(&recovery, moment);
        else if (moment->kind != MOMENT_GAP)
            see(&recovery, moment);
        demand->has_sizes |= amount_known(moment->committed_kb) || amount_known(moment->used_kb);
        unloadings += moment->kind == MOMENT_UNLOAD;
        shown += moment->kind == MOMENT_UNLOAD && amount_known(moment->committed_kb) && moment_is(moment, MOMENT_FULL);
    }
    bool elastic = track->traits->elastic_metaspace;
    fill_points(demand, elastic);
    if (track->from_start && !shows_classes_dying(replay))
        demand->startup_bytes = fmax(bytes_at_rest(run, replay), bytes_in_proven_burst(run, demand));
    demand->unseen_bytes = unseen_bytes(&recovery);
    demand->uncertainty = shown == unloadings && elastic ? LOGGED_UNCERTAINTY : HIDDEN_UNCERTAINTY;
    if (!track->from_start && replay->thresholds.count > 0)
        demand->start_threshold_bytes = fmax(amount_bytes(replay->thresholds.items[0].to_kb), 0);
}
