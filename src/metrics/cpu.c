/* Where the time inside pauses went. */
#include "metrics/measure.h"

/* CPU times are rounded to 10 ms, which says nothing of a short pause. */
enum { MEASURABLE_MS = 100, MANY_WORKERS = 4, SLOW_REFERENCES_MS = 50, LEAST_UNLOGGED_MS = 500 };

static const double STARVED_FACTOR = 1.5, REFERENCES_SHARE = 0.3;

struct pause_times {
    double starved_cpu_ms, reference_max_ms;
    struct tally kernel_heavy, starved, unlogged, references;
};

static void see_cpu(struct pause_times *times, const struct event *event, const struct collection_detail *detail,
                    double gc_threads)
{
    double user_ms = amount_value(detail->user_ms), sys_ms = amount_value(detail->sys_ms);
    double cpu_ms = user_ms + sys_ms, real_ms = event_duration_ms(event);
    if (isnan(cpu_ms))
        return;
    if (sys_ms >= MEASURABLE_MS && sys_ms > user_ms)
        tally_add(&times->kernel_heavy, event->duration_ns);
    /* `real` is timed around the log's writes too, and by another clock than the pause itself. */
    double unlogged_ms = amount_value(detail->real_ms) - real_ms;
    if (unlogged_ms > LEAST_UNLOGGED_MS && unlogged_ms > real_ms)
        tally_add(&times->unlogged, (int64_t)(unlogged_ms * NS_PER_MS));
    if (real_ms < MEASURABLE_MS)
        return;
    bool many_workers =
        event->kind <= EVENT_MIXED && (detail->workers > 0 ? detail->workers : gc_threads) >= MANY_WORKERS;
    if (real_ms > (many_workers ? 1 : STARVED_FACTOR) * cpu_ms) {
        tally_add(&times->starved, event->duration_ns);
        times->starved_cpu_ms += cpu_ms;
    }
}

double pause_host_ms(const struct run *run, const struct event *pause)
{
    const struct collection_detail *detail = &run_detail(run, pause)->collection;
    double user_ms = amount_value(detail->user_ms), sys_ms = amount_value(detail->sys_ms),
           ms = event_duration_ms(pause);
    double working_ms = ms >= MEASURABLE_MS && ms > STARVED_FACTOR * (user_ms + sys_ms) ? user_ms + sys_ms : ms;
    if (sys_ms >= MEASURABLE_MS && sys_ms > user_ms)
        working_ms *= user_ms / (user_ms + sys_ms);
    return ms - working_ms;
}

static void see_references(struct pause_times *times, const struct event *event, const struct collection_detail *detail)
{
    double ms = amount_value(detail->reference_us) / 1000;
    times->reference_max_ms = larger(times->reference_max_ms, ms);
    if (ms > SLOW_REFERENCES_MS && ms > REFERENCES_SHARE * event_duration_ms(event))
        tally_add(&times->references, (int64_t)(ms * NS_PER_MS));
}

void measure_cpu(struct measure *m)
{
    struct pause_times times = { .reference_max_ms = NAN };
    double gc_threads = m->run->jvm.collector == COLLECTOR_SERIAL ? 1 : GET(m, gc_thread_count);
    for (const struct event *event = m->first; event < m->end && m->run->details.count > 1; event++) {
        if (!event_is_pause(event) || event->detail == 0)
            continue;
        const struct collection_detail *detail = &run_detail(m->run, event)->collection;
        see_cpu(&times, event, detail, gc_threads);
        if (amount_known(detail->reference_us))
            see_references(&times, event, detail);
    }
    if (!isnan(GET(m, pause_cpu_ms))) {
        SET(m, kernel_heavy_pause_count, (double)times.kernel_heavy.count);
        SET(m, kernel_heavy_pause_total_ms, ms_of(times.kernel_heavy.total_ns));
        SET(m, kernel_heavy_pause_max_ms, ms_of(times.kernel_heavy.max_ns));
        SET(m, starved_pause_count, (double)times.starved.count);
        SET(m, starved_pause_total_ms, ms_of(times.starved.total_ns));
        SET(m, starved_pause_max_ms, ms_of(times.starved.max_ns));
        SET(m, starved_pause_cpu_ms, times.starved_cpu_ms);
        SET(m, unlogged_pause_count, (double)times.unlogged.count);
        SET(m, unlogged_pause_total_ms, ms_of(times.unlogged.total_ns));
        SET(m, unlogged_pause_max_ms, ms_of(times.unlogged.max_ns));
    }
    if (!isnan(times.reference_max_ms)) {
        SET(m, reference_heavy_pause_count, (double)times.references.count);
        SET(m, reference_heavy_total_ms, ms_of(times.references.total_ns));
        SET(m, reference_max_ms, times.reference_max_ms);
    }
}
