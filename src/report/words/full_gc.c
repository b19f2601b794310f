/* The reason for a Full GC, a degenerated GC or a stall in words. */
#include "report/words/model.h"

const char *reason_title(enum gc_reason reason)
{
    static const char *const titles[REASON_COUNT] = {
        [REASON_UNEXPLAINED] = "the input does not show why",
        [REASON_METASPACE_THRESHOLD] = "metaspace reached its threshold",
        [REASON_METASPACE_CAP] = "metaspace reached MaxMetaspaceSize",
        [REASON_CLASS_SPACE] = "the compressed class space was full",
        [REASON_METASPACE_LIMIT] = "metaspace or its class space could not grow",
        [REASON_PERMGEN_FULL] = "the permanent generation was full",
        [REASON_OLD_FULL] = "the old generation was full",
        [REASON_PROMOTION_FORECAST] = "old had too little room for the next promotion",
        [REASON_PROMOTION_FAILURE] = "a young GC ran out of room in old",
        [REASON_HEAP_GROWTH] = "the heap had to grow",
        [REASON_LARGE_ALLOCATION] = "a large object fitted neither eden nor old",
        [REASON_HEAP_FULL] = "live objects filled the heap",
        [REASON_EVACUATION_FAILURE] = "no free region was left to copy objects into",
        [REASON_HUMONGOUS_ALLOCATION] = "a humongous object found no run of free regions",
        [REASON_CONCURRENT_MODE_FAILURE] = "old filled before the CMS cycle ended",
        [REASON_ALLOCATION_OUTRAN_GC] = "allocation outran the concurrent collector",
        [REASON_DEGENERATED_FAILED] = "degenerated GCs did not free enough",
        [REASON_NO_ROOM] = "the heap had no room for an allocation",
        [REASON_EXPLICIT] = "code called System.gc()",
        [REASON_TOOL] = "a diagnostic tool asked for it",
        [REASON_REQUESTED] = "code or a tool asked for it",
        [REASON_PERIODIC] = "G1's periodic timer ran out",
        [REASON_CODE_CACHE] = "the code cache needed compiled code unloaded",
    };
    return titles[reason];
}

#define SIZE(bytes) units_bytes(bytes).text

/* A size of the whole heap, with no more digits than the log has. */
static struct label heap_size(const struct event *event, double bytes)
{
    return (event->flags & EVENT_HEAP_IN_MB) != 0 && bytes < GB ? units_label("%.0fM", bytes / MB) : units_bytes(bytes);
}

static void word_request(const struct event *event, const struct full_gc *row, struct text *out)
{
    if (row->timer_period_s > 0)
        text_addf(out, "Nothing was short, and it came %s after the Full GC before: a timer called System.gc()%s.",
                  units_duration(row->timer_period_s * 1000).text, row->timer_period_s == 3600 ? ", as RMI does" : "");
    else if (row->reason == REASON_REQUESTED)
        text_addf(out, "Old had %s free and PermGen had room, so System.gc() or a tool asked for it.",
                  SIZE(row->old_free_bytes));
    static const struct {
        unsigned cause;
        const char *words;
    } askers[] = {
        { CAUSE_SYSTEM_GC, "Code called System.gc(): the application, a library, RMI or direct-buffer allocation." },
        { CAUSE_DIAGNOSTIC_COMMAND, "A tool asked for it, as jcmd GC.run does." },
        { CAUSE_HEAP_INSPECTION, "A tool asked for a class histogram of live objects (jcmd, jmap -histo:live)." },
        { CAUSE_HEAP_DUMP, "A tool asked for a heap dump of live objects." },
        { CAUSE_JVMTI, "An agent or profiler asked for it through JVMTI." },
        { CAUSE_G1_PERIODIC, "No GC had run for G1PeriodicGCInterval, and G1PeriodicGCInvokesConcurrent is off." },
        { CAUSE_CODE_CACHE_THRESHOLD, "The code cache had grown, and only a collection unloads compiled code." },
        { CAUSE_CODE_CACHE_AGGRESSIVE, "The code cache was nearly full, and only a collection unloads compiled code." },
    };
    for (size_t i = 0; i < COUNT_OF(askers); i++) {
        if (askers[i].cause == event->cause)
            text_addf(out, "%s", askers[i].words);
    }
}

static void word_metaspace(const struct metaspace_replay *metaspace, const struct full_gc *row, struct text *out)
{
    size_t start = out->len;
    metaspace_word_hit(metaspace, metaspace_hit_at(metaspace, row->event), out);
    out->ptr[start] += 'A' - 'a';
    text_addf(out, ".");
}

static void word_permgen(const struct detail *detail, const struct full_gc *row, struct text *out)
{
    double used = amount_bytes(detail->metaspace.used_before_kb);
    text_addf(out, "The permanent generation had no room for more classes");
    if (!isnan(used))
        text_addf(out, ": %s of %s was in use", SIZE(used), SIZE(fmax(used, row->permgen_committed_bytes)));
    text_addf(out, ".");
}

static void word_forecast(const struct run *run, const struct full_gc *row, struct text *out)
{
    double room = row->old_room_bytes;
    if (row->disagrees) {
        text_addf(out, "The JVM expected the next promotion to exceed the %s that old had free.", SIZE(room));
        text_addf(out, " The replay disagrees: its forecast is %s.", SIZE(row->forecast_bytes));
        return;
    }
    text_addf(out, row->after_young_gc ? "After a young GC, the next promotion was forecast"
                                       : "A young GC was due, but its promotion was forecast");
    /* CMS keeps its average in a way that the replay only approaches. */
    if (room >= 0 && row->forecast_bytes >= room)
        text_addf(out, " at %s%s and old had %s free.", run->traits.old_fragments ? "about " : "",
                  SIZE(row->forecast_bytes), SIZE(room));
    else if (room >= 0)
        text_addf(out, " at more than the %s that old had free.", SIZE(room));
    else
        text_addf(out, " at more than old had free.");
}

static void word_uncommitted(const struct replay *replay, const struct full_gc *row, struct text *out)
{
    double most = replay->heap.old_max_bytes;
    if (!isnan(row->shrunk_from_bytes))
        text_addf(out, " Adaptive sizing had shrunk %s from %s.", row->lacks_generations ? "the heap" : "old",
                  SIZE(row->shrunk_from_bytes));
    else if (!replay->run->traits.counts_uncommitted_old && !row->disagrees &&
             most > 1.2 * row->old_committed_after_bytes)
        text_addf(out, " Only committed space counts, though old may grow to %s.", SIZE(most));
}

static void word_old_full(const struct full_gc *row, struct text *out)
{
    if (row->old_free_bytes <= 2 * KB)
        text_addf(out, "All %s of old was in use, so a young GC could promote nothing.",
                  SIZE(row->old_committed_bytes));
    else
        text_addf(out, "Old had only %s free of %s, too little for what a young GC promotes.",
                  SIZE(row->old_free_bytes), SIZE(row->old_committed_bytes));
}

static void word_promotion_failure(const struct full_gc *row, struct text *out)
{
    text_addf(out, "A young GC could not promote its survivors and had to stop");
    if (row->old_room_bytes >= 0 && !isnan(row->young_used_bytes))
        text_addf(out, ": young held %s and old had %s free", SIZE(row->young_used_bytes), SIZE(row->old_room_bytes));
    text_addf(out, ".");
    if (row->fragmented)
        text_addf(out, " That was enough, but CMS does not compact, so old was fragmented.");
}

static void word_growth(const struct run *run, const struct full_gc *row, struct text *out)
{
    double grown = row->old_committed_after_bytes, free_pct = jvm_flags_value(&run->flags, "MinHeapFreeRatio");
    if (row->lacks_generations) {
        text_addf(out, "The committed heap of %s was too small for the live objects, and grew to %s.",
                  SIZE(row->heap_committed_bytes), SIZE(amount_bytes(run->events.items[row->event].heap_capacity_kb)));
        return;
    }
    if (!run->traits.growth_forces_full_gc) {
        word_forecast(run, row, out);
        text_addf(out, " Only committed space counts, and the Full GC raised that to %s.", SIZE(grown));
        return;
    }
    text_addf(out, "A young GC promoted more than fitted in the %s committed for old, which sets off a Full GC.",
              SIZE(row->old_committed_bytes));
    free_pct = isnan(free_pct) ? DEFAULT_MIN_HEAP_FREE_PCT : free_pct;
    if (fabs(heap_grown_old_bytes(row->old_used_after_bytes, free_pct) - grown) <= 64 * KB)
        text_addf(out, " To keep %g%% free, old grew to %s / %g = %s.", free_pct, SIZE(row->old_used_after_bytes),
                  1 - free_pct / 100, SIZE(grown));
    else if (grown > row->old_committed_bytes)
        text_addf(out, " Old grew to %s.", SIZE(grown));
}

static void word_large_object(const struct full_gc *row, struct text *out)
{
    text_addf(out, "One object was too large for ");
    if (row->eden_free_bytes > 0)
        text_addf(out, "the %s free in ", SIZE(row->eden_free_bytes));
    text_addf(out, "eden and the %s free in old.", SIZE(row->old_free_bytes));
}

/* Says when the running cycle began, or else `otherwise`. */
static void word_open_cycle(const struct run *run, const struct full_gc *row, const char *otherwise, struct text *out)
{
    const struct event *events = run->events.items;
    if (row->open_cycle == NO_EVENT) {
        text_addf(out, "%s", otherwise);
        return;
    }
    int64_t age_ns = event_start_ns(&events[row->event]) - event_start_ns(&events[row->open_cycle]);
    if (run->clock != RUN_CLOCK_NONE && age_ns >= NS_PER_MS)
        text_addf(out, " The concurrent cycle that began %s earlier had not ended.",
                  units_duration((double)age_ns / NS_PER_MS).text);
    else
        text_addf(out, " A concurrent cycle had begun, too late to help.");
}

static void word_mode_failure(const struct run *run, const struct full_gc *row, struct text *out)
{
    if (isnan(row->old_free_bytes))
        text_addf(out, "Old had too little room for what had to go there.");
    else
        text_addf(out, "Old had %s free, too little for what had to go there.", SIZE(row->old_free_bytes));
    word_open_cycle(run, row, " CMS was still collecting it.", out);
}

static void word_humongous(const struct run *run, const struct full_gc *row, struct text *out)
{
    const struct event *event = &run->events.items[row->event];
    double free_bytes = row->heap_capacity_bytes - amount_bytes(event->heap_before_kb);
    double humongous_bytes = amount_bytes(run_detail(run, event)->humongous_before_kb);
    text_addf(out, "A humongous object needed adjoining free regions");
    if (free_bytes >= 0)
        text_addf(out, ", and the %s that was free had no run long enough", SIZE(free_bytes));
    text_addf(out, ".");
    if (humongous_bytes > 0)
        text_addf(out, " Such objects already took %s.", SIZE(humongous_bytes));
}

/* G1 or Shenandoah had no free region. */
static void word_shortage(const struct run *run, const struct full_gc *row, struct text *out)
{
    const struct event *event = &run->events.items[row->event];
    bool shenandoah = run->traits.evacuates_concurrently;
    text_addf(out, row->reason == REASON_EVACUATION_FAILURE
                       ? "A pause just before had no free region to copy live objects into"
                   : row->reason == REASON_DEGENERATED_FAILED ? "An allocation failed again"
                   : shenandoah                               ? "An allocation failed"
                                                              : "Young GCs could not free a region to allocate in");
    if (amount_bytes(event->heap_before_kb) <= row->heap_capacity_bytes)
        text_addf(out, ", with %s of %s in use", heap_size(event, amount_bytes(event->heap_before_kb)).text,
                  heap_size(event, row->heap_capacity_bytes).text);
    text_addf(out, ".");
    if (row->reason == REASON_DEGENERATED_FAILED)
        text_addf(out,
                  " After %u degenerated GC%s with no whole concurrent cycle since, Shenandoah compacted the heap.",
                  row->degenerated_before, row->degenerated_before == 1 ? "" : "s");
    else
        word_open_cycle(run, row, shenandoah ? " No cycle was running, so the whole collection ran in the pause." : "",
                        out);
}

static void word_stall(const struct run *run, const struct full_gc *row, struct text *out)
{
    if (run->events.items[row->event].name == STALL_RELOCATION)
        text_addf(out, "A thread had to move an object and found no free page, so it waited for the collector.");
    else
        text_addf(out, "The heap had no free page, so a thread waited for the collector to free one.");
    word_open_cycle(run, row, "", out);
    if (row->heap_capacity_bytes >= row->live_bytes)
        text_addf(out, " The last cycle found %s live, which leaves %s of %s to allocate from.", SIZE(row->live_bytes),
                  SIZE(row->heap_capacity_bytes - row->live_bytes), SIZE(row->heap_capacity_bytes));
}

static void word_sampled(const struct run *run, const struct full_gc *row, struct text *out)
{
    if (row->reason == REASON_PROMOTION_FORECAST)
        word_forecast(run, row, out);
    else if (row->reason == REASON_HEAP_GROWTH)
        text_addf(out, "Old was nearly full at the sample before, and grew from %s to %s with little freed.",
                  SIZE(row->old_committed_bytes), SIZE(row->old_committed_after_bytes));
    else if (row->reason == REASON_NO_ROOM)
        text_addf(out, "The sample after it shows %s.",
                  run->events.items[row->event].cause == NAME_NONE ? "old still full"
                                                                   : "that an allocation had failed");
    else if (row->reason == REASON_UNEXPLAINED)
        text_addf(out, "The samples around it do not show why: a GC log would.");
    else if (isnan(row->old_free_bytes))
        text_addf(out, "At the sample before, old was %s full.", units_percent(row->old_used_pct).text);
    else
        text_addf(out, "At the sample before, old had %s free of %s, too little for further promotions.",
                  SIZE(row->old_free_bytes), SIZE(row->old_committed_bytes));
}

/* For no reason, or for one that is only a lack of room. */
static void word_unexplained(const struct run *run, const struct full_gc *row, struct text *out)
{
    if (row->reason == REASON_NO_ROOM)
        text_addf(out, "An allocation found no room in the heap.%s",
                  row->lacks_generations || row->disagrees ? " " : "");
    if (row->lacks_generations)
        text_addf(out, "The log lacks the sizes of the generations, which %s adds.",
                  run->traits.unified_logging ? "-Xlog:gc*" : "-XX:+PrintGCDetails");
    else if (row->disagrees)
        text_addf(out, "By the replay, old had room: %s free for a promotion forecast at %s.",
                  SIZE(row->old_room_bytes), SIZE(row->forecast_bytes));
    else if (row->reason == REASON_UNEXPLAINED)
        text_addf(out, "The log shows no failed allocation or other shortage that forced it.");
    if (row->reason == REASON_UNEXPLAINED && run->events.items[row->event].cause == NAME_NONE)
        text_addf(out, " It has no logged cause, and may be a call of System.gc().");
}

/* A pause that the heap forced, or that has no known reason. */
static void word_heap(const struct replay *replay, const struct full_gc *row, struct text *out)
{
    const struct run *run = replay->run;
    switch (row->reason) {
    case REASON_UNEXPLAINED:
    case REASON_NO_ROOM:
        word_unexplained(run, row, out);
        break;
    case REASON_PROMOTION_FORECAST:
        word_forecast(run, row, out);
        word_uncommitted(replay, row, out);
        break;
    case REASON_PROMOTION_FAILURE:
        word_promotion_failure(row, out);
        break;
    case REASON_HEAP_GROWTH:
        word_growth(run, row, out);
        break;
    case REASON_LARGE_ALLOCATION:
        word_large_object(row, out);
        break;
    case REASON_HEAP_FULL:
        text_addf(out, "Live objects took %s of the %s that the heap can hold, so allocation soon failed.",
                  SIZE(row->live_bytes), SIZE(row->heap_capacity_bytes));
        break;
    case REASON_CONCURRENT_MODE_FAILURE:
        word_mode_failure(run, row, out);
        break;
    case REASON_HUMONGOUS_ALLOCATION:
        word_humongous(run, row, out);
        break;
    default:
        if (run->traits.concurrent && !run->traits.split_heap) {
            word_shortage(run, row, out);
        } else {
            word_old_full(row, out);
            word_uncommitted(replay, row, out);
        }
    }
}

void full_gc_explain(const struct replay *replay, const struct full_gc *row, struct text *out)
{
    const struct run *run = replay->run;
    const struct event *event = &run->events.items[row->event];
    enum reason_family family = reason_info(row->reason)->family;
    if (row->reason == REASON_PERMGEN_FULL)
        word_permgen(run_detail(run, event), row, out);
    else if (family == FAMILY_METASPACE)
        word_metaspace(&replay->metaspace, row, out);
    else if (family == FAMILY_REQUESTED || family == FAMILY_OTHER)
        word_request(event, row, out);
    else if (event->kind == EVENT_STALL)
        word_stall(run, row, out);
    else if (event->kind == EVENT_SAMPLE)
        word_sampled(run, row, out);
    else if (row->is_retry)
        text_addf(out, "The Full GC just before had not freed enough, so the JVM tried again, harder.");
    else
        word_heap(replay, row, out);

    if ((event->flags & EVENT_UPGRADED) != 0)
        text_addf(out, " It freed too little, and went on as a full collection.");
    if (family != FAMILY_METASPACE && (row->reason != REASON_HEAP_FULL || row->is_retry) &&
        amount_known(event->heap_before_kb) && amount_known(event->heap_after_kb))
        text_addf(out, " The heap went from %s to %s.", heap_size(event, amount_bytes(event->heap_before_kb)).text,
                  heap_size(event, amount_bytes(event->heap_after_kb)).text);
}
