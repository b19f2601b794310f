#include "model/metaspace/metaspace.h"

#include "model/metaspace/track.h"

const char *threshold_reason_id(enum threshold_reason reason)
{
    static const char *const ids[] = { "initial", "grow", "shrink", "hold", "step" };
    return ids[reason];
}

const char *hit_kind_id(enum hit_kind kind)
{
    static const char *const ids[] = { "threshold", "cap", "class-space", "limit" };
    return ids[kind];
}

const char *setting_origin_id(enum setting_origin origin)
{
    static const char *const ids[] = { "unknown", "assumed", "default", "inferred", "oom-report", "header", "flags" };
    return ids[origin];
}

static void note_assumptions(const struct track *track, struct metaspace_replay *replay)
{
    bool moved = array_last(&replay->thresholds)->to_kb.plus_one != replay->thresholds.items[0].to_kb.plus_one;
    replay->size_assumed = replay->settings[METASPACE_SIZE].origin == SETTING_ASSUMED && replay->thresholds.count > 1 &&
                           (replay->hits.count > 0 || moved);
    replay->hits_unmeasured = replay->hits.count > 0 && replay->checked_hits == 0 && !track->concurrent &&
                              replay->hits.items[0].certain && replay->sizes.count <= 1;
}

void metaspace_replay(const struct run *run, struct metaspace_replay *replay)
{
    struct track track;
    *replay = (struct metaspace_replay){ 0 };
    track_read(run, &track, replay);
    metaspace_settle(run, &track, replay);
    for (enum metaspace_flag flag = 0; run->jvm.has_permgen && flag < METASPACE_FLAG_COUNT; flag++)
        replay->settings[flag] = (struct metaspace_setting){ estimate_unknown(), SETTING_UNKNOWN };
    if (replay->obstacle == METASPACE_REPLAYED) {
        metaspace_fit(run, &track, replay);
        note_assumptions(&track, replay);
    } else {
        array_each (moment, &track.moments)
            moment->solved_kb = moment->solved_low_kb = moment->peak_kb = (float)amount_value(moment->committed_kb);
    }
    metaspace_demand_recover(run, &track, replay);
    array_free(&track.moments);
}

void metaspace_replay_free(struct metaspace_replay *replay)
{
    array_free(&replay->thresholds);
    array_free(&replay->hits);
    array_free(&replay->doubts);
    array_free(&replay->sizes);
    array_free(&replay->unloadings);
    array_free(&replay->demand.points);
    array_free(&replay->conflicts);
}

/* JDK 7, and logs without PrintGCCause, name no causes. */
static double unnamed_collections(const struct run *run)
{
    double count = 0;
    for (size_t i = run->window.first_event; i < run->window.end_event && run->has_unnamed_full_gcs; i++) {
        const struct event *event = &run->events.items[i];
        count += event->kind == EVENT_FULL && event->cause == NAME_NONE && run->traits.full_gcs_name_causes;
    }
    return count;
}

static void tally_hit(struct metaspace_tally *tally, const struct metaspace_hit *hit)
{
    tally->at_cap_count += hit->kind == HIT_CAP || hit->kind == HIT_LIMIT;
    tally->at_class_space_count += hit->kind == HIT_CLASS_SPACE;
    tally->last_resort_count += hit->last_resort;
    tally->full_last_resort_count += hit->last_resort && hit->full;
    if (hit->last_resort)
        return;
    tally->gc_count = estimate_sum(tally->gc_count, estimate_of(1, hit->proven, 1));
    tally->full_count += hit->full;
    tally->named_full_count += hit->full && hit->certain;
    tally->pause_ms += hit->pause_ms;
    tally->named_pause_ms += hit->certain ? hit->pause_ms : 0;
    tally->first = tally->first == NULL ? hit : tally->first;
    tally->last = hit;
}

struct metaspace_tally metaspace_tally(const struct run *run, const struct metaspace_replay *replay)
{
    if (replay->obstacle != METASPACE_REPLAYED)
        return (struct metaspace_tally){ .gc_count =
                                             estimate_exact(replay->obstacle == METASPACE_NEVER_COLLECTED ? 0 : NAN) };
    struct metaspace_tally tally = { .gc_count = estimate_of(0, 0, unnamed_collections(run)) };
    array_each (hit, &replay->hits) {
        if (run_window_holds(run, hit->event))
            tally_hit(&tally, hit);
    }
    array_each (doubt, &replay->doubts)
        tally.gc_count.high += run_window_holds(run, doubt->event) ? doubt->count : 0;
    if (run->traits.cycles_start_when_polled && tally.gc_count.value == 0 && tally.gc_count.high > 0)
        tally.gc_count.value = NAN;                       /* its cycles never name the cause */
    tally.pause_ms = round(tally.pause_ms * 1000) / 1000; /* the hits keep theirs as floats */
    return tally;
}

const struct metaspace_hit *metaspace_hit_at(const struct metaspace_replay *replay, size_t event_index)
{
    const struct metaspace_hit *hits = replay->hits.items;
    size_t low = 0;
    for (size_t high = replay->hits.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (hits[middle].event < event_index)
            low = middle + 1;
        else
            high = middle;
    }
    return low < replay->hits.count && hits[low].event == event_index ? &hits[low] : NULL;
}
