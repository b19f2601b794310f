/* The sentences for a row's reason. They are built only for rows that are shown. */
#include "model/full_gc/judge.h"
#include "model/replay.h"

struct telling {
    const struct replay *replay;
    const struct run *run;
    const struct full_gc *row;
    const struct event *event;
    double need_bytes, room_bytes;
    struct text *out;
};

#define SIZE(bytes) units_bytes(bytes).text

/* A size of the whole heap, with no more digits than the log has. */
static struct label heap_size(const struct event *event, double bytes)
{
    return (event->flags & EVENT_HEAP_IN_MB) != 0 && bytes < GB ? units_label("%.0fM", bytes / MB) : units_bytes(bytes);
}

static void tell_cause(const struct telling *t)
{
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
        { CAUSE_PERMGEN_FULL, "The permanent generation had no room for more classes." },
    };
    for (size_t i = 0; i < COUNT_OF(askers); i++) {
        if (askers[i].cause == t->event->cause)
            text_addf(t->out, "%s", askers[i].words);
    }
}

static void tell_metaspace(const struct telling *t)
{
    const struct metaspace_replay *metaspace = &t->replay->metaspace;
    const struct metaspace_hit *hit = metaspace_hit_at(metaspace, t->row->event);
    size_t start = t->out->len;
    metaspace_word_hit(metaspace, hit, t->out);
    if (t->out->len > start && t->out->ptr[start] >= 'a' && t->out->ptr[start] <= 'z')
        t->out->ptr[start] += 'A' - 'a';
    text_addf(t->out, ".");
}

static void tell_forecast(const struct telling *t)
{
    if (t->row->basis == BASIS_AFTER_YOUNG)
        text_addf(t->out, "After a young GC, the next promotion was forecast");
    else
        text_addf(t->out, "A young GC was due, but its promotion was forecast");
    if (!isnan(t->need_bytes))
        text_addf(t->out, " at %s%s and old had %s free.", t->run->jvm.collector == COLLECTOR_CMS ? "about " : "",
                  SIZE(t->need_bytes), SIZE(t->room_bytes));
    else if (!isnan(t->room_bytes))
        text_addf(t->out, " at more than the %s that old had free.", SIZE(t->room_bytes));
    else
        text_addf(t->out, " at more than old had free.");
}

static void tell_old_full(const struct telling *t)
{
    if (t->room_bytes <= 2 * KB)
        text_addf(t->out, "All %s of old was in use, so a young GC could promote nothing.", SIZE(t->need_bytes));
    else if (!isnan(t->room_bytes))
        text_addf(t->out, "Old had only %s free of %s, too little for what a young GC promotes.", SIZE(t->room_bytes),
                  SIZE(t->need_bytes));
    else
        text_addf(t->out, "An allocation failed with the heap this full, so old had no room for what had to go there.");
}

static void tell_promotion(const struct telling *t)
{
    text_addf(t->out, "A young GC could not promote its survivors and had to stop");
    if (!isnan(t->need_bytes + t->room_bytes))
        text_addf(t->out, ": young held %s and old had %s free", SIZE(t->need_bytes), SIZE(t->room_bytes));
    text_addf(t->out, ".");
    if (t->run->jvm.collector == COLLECTOR_CMS && t->room_bytes > t->need_bytes)
        text_addf(t->out, " That was enough, but CMS does not compact, so old was fragmented.");
}

static void tell_expansion(const struct telling *t)
{
    struct generations sizes = heap_generations(t->run, t->event);
    if (isnan(sizes.old_after_bytes)) {
        text_addf(t->out, "The committed heap of %s was too small for the live objects, and grew to %s.",
                  SIZE(t->room_bytes), SIZE(t->need_bytes));
        return;
    }
    text_addf(t->out, "A young GC promoted more than fitted in the %s committed for old, which sets off a Full GC.",
              SIZE(t->room_bytes));
    double free_pct = jvm_flags_value(&t->run->flags, "MinHeapFreeRatio");
    free_pct = isnan(free_pct) ? DEFAULT_MIN_HEAP_FREE_PCT : free_pct;
    if (fabs(heap_grown_old_bytes(sizes.old_after_bytes, free_pct) - t->need_bytes) <= 64 * KB)
        text_addf(t->out, " To keep %g%% free, old grew to %s / %g = %s.", free_pct, SIZE(sizes.old_after_bytes),
                  1 - free_pct / 100, SIZE(t->need_bytes));
    else if (t->need_bytes > t->room_bytes)
        text_addf(t->out, " Old grew to %s.", SIZE(t->need_bytes));
}

static void tell_committed_full(const struct telling *t)
{
    tell_forecast(t);
    text_addf(t->out, " Only committed space counts, and the Full GC raised that to %s.",
              SIZE(heap_generations(t->run, t->event).old_capacity_bytes));
}

static void tell_uncommitted(const struct telling *t)
{
    double committed = heap_generations(t->run, t->event).old_capacity_bytes, most = t->replay->heap.old_max_bytes;
    if (!t->run->traits.counts_uncommitted_old && most > 1.2 * committed)
        text_addf(t->out, " Only committed space counts, though old may grow to %s.", SIZE(most));
}

static void tell_large_object(const struct telling *t)
{
    text_addf(t->out, "One object was too large for ");
    if (t->need_bytes > 0)
        text_addf(t->out, "the %s free in eden and ", SIZE(t->need_bytes));
    else
        text_addf(t->out, "eden and ");
    text_addf(t->out, "the %s free in old.", SIZE(t->room_bytes));
}

/* " The concurrent cycle that began 2.50 s earlier had not ended." */
static void tell_open_cycle(const struct telling *t)
{
    if (t->row->evidence == NO_EVENT)
        return;
    int64_t age_ns = event_start_ns(t->event) - event_start_ns(&t->run->events.items[t->row->evidence]);
    if (t->run->clock != RUN_CLOCK_NONE && age_ns >= NS_PER_MS)
        text_addf(t->out, " The concurrent cycle that began %s earlier had not ended.",
                  units_duration((double)age_ns / NS_PER_MS).text);
    else
        text_addf(t->out, " A concurrent cycle had begun, too late to help.");
}

static void tell_shortage(const struct telling *t, const char *what)
{
    text_addf(t->out, "%s", what);
    if (!isnan(t->room_bytes))
        text_addf(t->out, ", with %s of %s in use", heap_size(t->event, t->need_bytes - t->room_bytes).text,
                  heap_size(t->event, t->need_bytes).text);
    text_addf(t->out, ".");
}

static void tell_in_cycle(const struct telling *t)
{
    if (isnan(t->room_bytes))
        text_addf(t->out, "Old had too little room for what had to go there.");
    else
        text_addf(t->out, "Old had %s free, too little for what had to go there.", SIZE(t->room_bytes));
    if (t->row->evidence == NO_EVENT)
        text_addf(t->out, " CMS was still collecting it.");
    tell_open_cycle(t);
}

static void tell_humongous(const struct telling *t)
{
    text_addf(t->out, "A humongous object needed adjoining free regions");
    if (!isnan(t->room_bytes))
        text_addf(t->out, ", and the %s that was free had no run long enough", SIZE(t->room_bytes));
    text_addf(t->out, ".");
    if (t->need_bytes > 0)
        text_addf(t->out, " Such objects already took %s.", SIZE(t->need_bytes));
}

static void tell_degenerated(const struct telling *t)
{
    tell_shortage(t, "An allocation failed");
    if (t->row->evidence == NO_EVENT)
        text_addf(t->out, " No cycle was running, so the whole collection ran in the pause.");
    tell_open_cycle(t);
}

static void tell_degenerated_run(const struct telling *t)
{
    tell_shortage(t, "An allocation failed again");
    text_addf(t->out, " After %u degenerated GC%s with no whole concurrent cycle since, Shenandoah compacted the heap.",
              t->row->evidence, t->row->evidence == 1 ? "" : "s");
}

static void tell_stall(const struct telling *t)
{
    if (t->event->name == STALL_RELOCATION)
        text_addf(t->out, "A thread had to move an object and found no free page, so it waited for the collector.");
    else
        text_addf(t->out, "The heap had no free page, so a thread waited for the collector to free one.");
    tell_open_cycle(t);
    if (t->room_bytes >= t->need_bytes)
        text_addf(t->out, " The last cycle found %s live, which leaves %s of %s to allocate from.", SIZE(t->need_bytes),
                  SIZE(t->room_bytes - t->need_bytes), SIZE(t->room_bytes));
}

static void tell_sampled_old_full(const struct telling *t)
{
    const struct counters *earlier = &run_detail(t->run, &t->run->events.items[t->row->evidence])->counters;
    if (isnan(t->room_bytes))
        text_addf(t->out, "At the sample before, old was %s full.",
                  units_percent(amount_value(earlier->old_used_bp) / 100).text);
    else
        text_addf(t->out, "At the sample before, old had %s free of %s, too little for further promotions.",
                  SIZE(t->room_bytes), SIZE(t->need_bytes));
}

static void tell_unexplained(const struct telling *t)
{
    if (t->row->basis == BASIS_SAMPLED_NOTHING)
        text_addf(t->out, "The samples around it do not show why: a GC log would.");
    else if (t->row->basis == BASIS_NO_SIZES)
        text_addf(t->out, "The log lacks the sizes of the generations, which %s adds.",
                  t->run->jvm.min_version >= 9 ? "-Xlog:gc*" : "-XX:+PrintGCDetails");
    else if (t->row->basis == BASIS_NO_TEST_HOLDS)
        text_addf(t->out, "By the replay, old had room: %s free for a promotion forecast at %s.", SIZE(t->room_bytes),
                  SIZE(t->need_bytes));
    else
        text_addf(t->out, "The log shows no failed allocation or other shortage that forced it.");
    if (t->event->cause == NAME_NONE && t->row->basis != BASIS_SAMPLED_NOTHING)
        text_addf(t->out, " It has no logged cause, and may be a call of System.gc().");
}

static void tell_basis(const struct telling *t)
{
    switch ((enum basis)t->row->basis) {
    case BASIS_CAUSE:
        tell_cause(t);
        break;
    case BASIS_METASPACE_HIT:
        tell_metaspace(t);
        break;
    case BASIS_PERMGEN:
        text_addf(t->out, "The permanent generation had no room for more classes");
        if (!isnan(t->need_bytes))
            text_addf(t->out, ": %s of %s was in use", SIZE(t->need_bytes), SIZE(t->room_bytes));
        text_addf(t->out, ".");
        break;
    case BASIS_SKIPPED_YOUNG:
    case BASIS_AFTER_YOUNG:
        tell_forecast(t);
        tell_uncommitted(t);
        break;
    case BASIS_FORECAST_MISSED:
        text_addf(t->out, "The JVM expected the next promotion to exceed the %s that old had free.",
                  SIZE(t->room_bytes));
        text_addf(t->out, " The replay disagrees: its forecast is %s.", SIZE(t->need_bytes));
        break;
    case BASIS_OLD_FULL:
        tell_old_full(t);
        tell_uncommitted(t);
        break;
    case BASIS_PROMOTION:
        tell_promotion(t);
        break;
    case BASIS_OLD_EXPANDED:
        tell_expansion(t);
        break;
    case BASIS_COMMITTED_FULL:
        tell_committed_full(t);
        break;
    case BASIS_LARGE_OBJECT:
        tell_large_object(t);
        break;
    case BASIS_LIVE_SET:
        text_addf(t->out, "Live objects took %s of the %s that the heap can hold, so allocation soon failed.",
                  SIZE(t->need_bytes), SIZE(t->room_bytes));
        break;
    case BASIS_RETRY:
        text_addf(t->out, "The Full GC just before had not freed enough, so the JVM tried again, harder.");
        break;
    case BASIS_IN_CYCLE:
        tell_in_cycle(t);
        break;
    case BASIS_EVACUATION:
        tell_shortage(t, "A pause just before had no free region to copy live objects into");
        tell_open_cycle(t);
        break;
    case BASIS_HUMONGOUS:
        tell_humongous(t);
        break;
    case BASIS_NO_FREE_REGION:
        tell_shortage(t, "Young GCs could not free a region to allocate in");
        tell_open_cycle(t);
        break;
    case BASIS_DEGENERATED:
        tell_degenerated(t);
        break;
    case BASIS_DEGENERATED_RUN:
        tell_degenerated_run(t);
        break;
    case BASIS_STALL:
        tell_stall(t);
        break;
    case BASIS_SAMPLED_OLD_FULL:
        tell_sampled_old_full(t);
        break;
    case BASIS_SAMPLED_GROWTH:
        text_addf(t->out, "Old was nearly full at the sample before, and grew from %s to %s with little freed.",
                  SIZE(t->room_bytes), SIZE(t->need_bytes));
        break;
    case BASIS_NONE:
    case BASIS_NO_SIZES:
    case BASIS_NO_TEST_HOLDS:
    case BASIS_SAMPLED_NOTHING:
        tell_unexplained(t);
        break;
    }
}

void full_gc_explain(const struct replay *replay, const struct full_gc *row, struct text *out)
{
    const struct event *event = &replay->run->events.items[row->event];
    tell_basis(&(struct telling){ replay, replay->run, row, event, amount_bytes(row->need_kb),
                                  amount_bytes(row->room_kb), out });
    if ((event->flags & EVENT_UPGRADED) != 0)
        text_addf(out, " It freed too little, and went on as a full collection.");
    if (reason_info(row->reason)->family != FAMILY_METASPACE && row->basis != BASIS_LIVE_SET &&
        amount_known(event->heap_before_kb) && amount_known(event->heap_after_kb))
        text_addf(out, " The heap went from %s to %s.", heap_size(event, amount_bytes(event->heap_before_kb)).text,
                  heap_size(event, amount_bytes(event->heap_after_kb)).text);
}
