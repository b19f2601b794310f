/* The events table. It may have millions of rows, so chunks of it are formatted side by side. */
#include "analysis/walk.h"
#include "base/pipeline.h"
#include "report/csv/tables.h"

enum { CHUNK_EVENTS = 512 };

#define COLUMNS(X)                                                                                         \
    X(source, NAME, run_source_of(run, stop->index))                                                       \
    X(run, WHOLE, run_number)                                                                              \
    X(gc_id, WHOLE, amount_value(event->gc_id))                                                            \
    X(time, DATE, event_start_date(event))                                                                 \
    X(uptime_s, REAL, run_uptime_s(run, event_start_ns(event)))                                            \
    X(elapsed_s, REAL, csv_elapsed_s(run, event_start_ns(event)))                                          \
    X(kind, NAME, event_kind_id(event->kind))                                                              \
    X(name, NAME, names_text(run->names, event->name))                                                     \
    X(cause, NAME, names_text(run->names, event->cause))                                                   \
    X(reason, NAME, stop->explained != NULL ? reason_info(stop->explained->reason)->id : NULL)             \
    X(pause_ms, REAL, counts.pause_total_ms.value)                                                         \
    X(duration_ms, REAL, event_is_pause(event) || event->duration_ns > 0 ? event_duration_ms(event) : NAN) \
    X(young_gc_count, WHOLE, counts.young_gc_count.value)                                                  \
    X(full_gc_count, WHOLE, counts.full_gc_count.value)                                                    \
    X(heap_before_bytes, WHOLE, amount_bytes(event->heap_before_kb))                                       \
    X(heap_after_bytes, WHOLE, amount_bytes(event->heap_after_kb))                                         \
    X(heap_committed_bytes, WHOLE, amount_bytes(event->heap_capacity_kb))                                  \
    X(young_before_bytes, WHOLE, generations.young_before_bytes)                                           \
    X(young_after_bytes, WHOLE, generations.young_after_bytes)                                             \
    X(old_before_bytes, WHOLE, generations.old_before_bytes)                                               \
    X(old_after_bytes, WHOLE, generations.old_after_bytes)                                                 \
    X(allocated_bytes, WHOLE, stop->step.allocated_bytes)                                                  \
    X(promoted_bytes, WHOLE, stop->step.promoted_bytes)                                                    \
    X(metaspace_before_bytes, WHOLE, amount_bytes(detail->metaspace.used_before_kb))                       \
    X(metaspace_after_bytes, WHOLE, amount_bytes(detail->metaspace.used_after_kb))                         \
    X(metaspace_committed_bytes, WHOLE, amount_bytes(detail->metaspace.committed_after_kb))                \
    X(class_space_after_bytes, WHOLE, amount_bytes(detail->class_space.used_after_kb))                     \
    X(threshold_bytes, WHOLE, amount_bytes(threshold->to_kb))                                              \
    X(threshold_low_bytes, WHOLE, amount_bytes(threshold->low_kb))                                         \
    X(threshold_high_bytes, WHOLE, amount_bytes(threshold->high_kb))                                       \
    X(old_used_pct, REAL, is_row ? amount_value(detail->counters.old_used_bp) / 100 : NAN)                 \
    X(cpu_user_ms, WHOLE, is_row ? NAN : amount_value(detail->collection.user_ms))                         \
    X(cpu_sys_ms, WHOLE, is_row ? NAN : amount_value(detail->collection.sys_ms))

static void add_columns(struct csv_layout *layout)
{
    COLUMNS(CSV_ADD_COLUMN)
}

static void write_row(struct csv_writer *writer, const struct run *run, double run_number, const struct walk_stop *stop)
{
    static const struct threshold_row no_threshold;
    const struct event *event = stop->event;
    const struct detail *detail = stop->detail;
    const struct threshold_row *threshold = stop->threshold != NULL ? stop->threshold : &no_threshold;
    struct generations generations = heap_generations(run, event);
    struct counts counts = step_counts(run, &stop->step);
    bool is_row = (event->flags & EVENT_COUNTERS) != 0;
    csv_writer_row(writer, (const union csv_cell[]){ COLUMNS(CSV_MAKE_CELL) });
}

struct chunk {
    struct walk walk;
    struct csv_writer writer;
};

struct chunks {
    const struct csv_job *job;
    const struct analysis *analysis;
    struct walk rest;
    struct chunk *slots;
};

static bool take_chunk(void *context, size_t slot, size_t index)
{
    (void)index;
    struct chunks *chunks = context;
    if (chunks->rest.steps.next >= chunks->rest.steps.end)
        return false;
    chunks->slots[slot].walk = walk_split(&chunks->rest, CHUNK_EVENTS);
    chunks->slots[slot].writer.layout = chunks->job->layout;
    return true;
}

static void format_chunk(void *context, size_t slot)
{
    struct chunks *chunks = context;
    struct chunk *chunk = &chunks->slots[slot];
    struct walk_stop stop;
    while (walk_next(&chunk->walk, &stop)) {
        if (stop.event->kind != EVENT_CYCLE_START)
            write_row(&chunk->writer, chunks->analysis->run, (double)chunks->analysis->index + 1, &stop);
    }
}

static bool write_chunk(void *context, size_t slot)
{
    struct chunks *chunks = context;
    return csv_writer_flush(&chunks->slots[slot].writer, chunks->job->out);
}

static void write_run(const struct csv_job *job, const struct analysis *analysis)
{
    size_t slot_count = pipeline_slots(job->jobs);
    struct chunks chunks = { job, analysis, walk_begin(&analysis->replay),
                             alloc_zeroed(slot_count, sizeof(struct chunk)) };
    pipeline_run(&(struct pipeline){ take_chunk, format_chunk, write_chunk, &chunks, job->jobs });
    for (size_t i = 0; i < slot_count; i++)
        csv_writer_free(&chunks.slots[i].writer);
    free(chunks.slots);
}

const struct csv_table csv_events = { "events", add_columns, write_run };
