#include "model/metaspace/metaspace.h"

#include "model/metaspace/settings.h"

static const char *why_no_threshold(const struct run *run)
{
    if (run->jvm.has_permgen)
        return "this JVM has PermGen, not metaspace";
    if (run->jvm.collector == COLLECTOR_EPSILON)
        return "Epsilon never collects, so the threshold has no effect";
    return NULL;
}

static void word_miss(const struct run *run, const struct miss *miss, struct text *out)
{
    const struct event *event = &run->events.items[miss->moment->event];
    if (amount_known(event->gc_id))
        text_addf(out, "At GC(%.0f)", amount_value(event->gc_id));
    else if (run->clock != RUN_CLOCK_NONE)
        text_addf(out, "At %.3fs", run_time_s(run, event->end_ns));
    else
        text_addf(out, "Once");
    struct estimate expected = miss->expected;
    double nearest = miss->seen.low > expected.high ? expected.high : expected.low;
    text_addf(out, " the model had the threshold at %s, but ", units_bytes(nearest).text);
    if (isinf(miss->seen.high))
        text_addf(out, "metaspace had grown to %s without a collection.", units_bytes(miss->seen.low).text);
    else
        text_addf(out, "metaspace asked for a collection at %s.", units_bytes(miss->seen.value).text);
}

static void report_misses(const struct run *run, const struct misses *misses, struct metaspace_replay *replay)
{
    replay->disagreement_count = replay->disagreements.count + misses->count;
    for (size_t i = 0; i < misses->count && i < MISSES_KEPT; i++) {
        struct text sentence = { 0 };
        word_miss(run, &misses->first[i], &sentence);
        if (i == 0 && run->flags_complete)
            text_addf(&sentence, " Check that the flags are those that the JVM ran with.");
        else if (i == 0)
            text_addf(&sentence, " Give the JVM's flags with --flags.");
        *array_push(&replay->disagreements) = text_take(&sentence);
    }
}

static void note_assumptions(const struct track *track, struct metaspace_replay *replay)
{
    if (replay->settings[METASPACE_SIZE].origin == SETTING_ASSUMED && replay->thresholds.count > 1 &&
        (replay->hits.count > 0 ||
         array_last(&replay->thresholds)->to_kb.plus_one != replay->thresholds.items[0].to_kb.plus_one))
        *array_push(&replay->notes) = alloc_string("The input does not show MetaspaceSize, so the thresholds are for "
                                                   "its default. If it was set, give it with --flags.");
    if (replay->hits.count > 0 && replay->checked_hits == 0 && !track->concurrent && replay->hits.items[0].certain &&
        replay->sizes.count <= 1)
        *array_push(&replay->notes) = alloc_string(
            track->jdk <= 8 ? "The log does not show committed metaspace, so the thresholds are ranges. "
                              "-XX:+PrintHeapAtGC, or a jstat dump given with --jstat, makes them exact."
                            : "The log does not show committed metaspace, so the thresholds are ranges. -Xlog:gc* "
                              "makes them exact.");
}

void metaspace_replay(const struct run *run, struct metaspace_replay *replay)
{
    struct track track = { .peak_bytes = NAN, .class_peak_bytes = NAN };
    *replay = (struct metaspace_replay){ .why_not = why_no_threshold(run) };
    track.jdk = track_jdk(run, &track.jdk_is_sure);
    if (run->shows.only_totals)
        track_jstat(run, &track, replay);
    else
        track_log(run, &track, replay);

    metaspace_settle(run, &track, replay);
    if (run->jvm.has_permgen) {
        replay->why_not = why_no_threshold(run);
        for (enum metaspace_flag flag = 0; flag < METASPACE_FLAG_COUNT; flag++)
            replay->settings[flag] = (struct metaspace_setting){ estimate_unknown(), SETTING_UNKNOWN };
    }
    if (replay->why_not == NULL) {
        struct misses misses = metaspace_fit(run, &track, replay);
        report_misses(run, &misses, replay);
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
    string_list_free(&replay->disagreements);
    string_list_free(&replay->notes);
}

/* JDK 7, and logs without PrintGCCause, name no causes. */
static double unnamed_collections(const struct run *run)
{
    double count = 0;
    for (size_t i = run->window.first_event; i < run->window.end_event; i++) {
        const struct event *event = &run->events.items[i];
        count += event->kind == EVENT_FULL && event->cause == NAME_NONE && run->jvm.collector != COLLECTOR_SHENANDOAH;
    }
    return count;
}

struct estimate metaspace_gc_count(const struct run *run, const struct metaspace_replay *replay)
{
    if (replay->why_not != NULL)
        return run->jvm.collector == COLLECTOR_EPSILON ? estimate_exact(0) : estimate_unknown();
    struct estimate count = estimate_of(0, 0, unnamed_collections(run));
    array_each (hit, &replay->hits) {
        if (run_window_holds(run, hit->event) && !hit->last_resort)
            count = estimate_sum(count, estimate_of(1, hit->proven, 1));
    }
    array_each (doubt, &replay->doubts)
        count.high += run_window_holds(run, doubt->event) ? doubt->count : 0;
    if (run->jvm.collector == COLLECTOR_CMS && count.value == 0 && count.high > 0)
        count.value = NAN; /* its cycles never name the cause */
    return count;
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
