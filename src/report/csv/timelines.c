/* The metaspace and intervals tables. */
#include "analysis/intervals.h"
#include "analysis/staircase.h"
#include "report/csv/tables.h"

enum { FLUSH_BYTES = 64 << 10 };

struct sheet {
    const struct csv_job *job;
    const struct analysis *analysis;
    struct csv_writer writer;
};

static void add_row(struct sheet *sheet, const union csv_cell *cells)
{
    csv_writer_row(&sheet->writer, cells);
    if (sheet->writer.rows.len >= FLUSH_BYTES)
        csv_writer_flush(&sheet->writer, sheet->job->out);
}

static void finish(struct sheet *sheet)
{
    csv_writer_flush(&sheet->writer, sheet->job->out);
    csv_writer_free(&sheet->writer);
}

#define METASPACE_COLUMNS(X)                                                  \
    X(source, NAME, run_source_of(run, row->event))                           \
    X(run, WHOLE, (double)sheet->analysis->index + 1)                         \
    X(gc_id, WHOLE, amount_value(change->gc_id))                              \
    X(time, DATE, change->date)                                               \
    X(uptime_s, REAL, run_uptime_s(run, change->time_ns))                     \
    X(elapsed_s, REAL, csv_elapsed_s(run, change->time_ns))                   \
    X(reason, NAME, threshold_reason_id(row->reason))                         \
    X(from_bytes, WHOLE, amount_bytes(row->from_kb))                          \
    X(to_bytes, WHOLE, amount_bytes(row->to_kb))                              \
    X(low_bytes, WHOLE, amount_bytes(row->low_kb))                            \
    X(high_bytes, WHOLE, amount_bytes(row->high_kb))                          \
    X(committed_bytes, WHOLE, amount_bytes(row->committed_kb))                \
    X(unloaded_bytes, WHOLE, amount_bytes(row->freed_kb))                     \
    X(hit, NAME, change->hit != NULL ? hit_kind_id(change->hit->kind) : NULL) \
    X(hit_pause_ms, REAL, change->hit != NULL ? round(change->hit_ms * 1000) / 1000 : NAN)

static void add_metaspace_columns(struct csv_layout *layout)
{
    METASPACE_COLUMNS(CSV_ADD_COLUMN)
}

static void write_change(struct sheet *sheet, const struct threshold_change *change)
{
    const struct run *run = sheet->analysis->run;
    const struct threshold_row *row = change->row;
    add_row(sheet, (const union csv_cell[]){ METASPACE_COLUMNS(CSV_MAKE_CELL) });
}

static void write_metaspace(const struct csv_job *job, const struct analysis *analysis)
{
    struct sheet sheet = { job, analysis, { .layout = job->layout } };
    struct threshold_change change;
    for (struct change_cursor cursor = { .replay = &analysis->replay }; change_next(&cursor, &change);)
        write_change(&sheet, &change);
    finish(&sheet);
}

const struct csv_table csv_metaspace = { "metaspace", add_metaspace_columns, write_metaspace };

#define INTERVAL_COLUMNS(X)                                                                 \
    X(source, NAME, run_source_of(run, interval->first_event))                              \
    X(run, WHOLE, (double)sheet->analysis->index + 1)                                       \
    X(time, DATE, interval->date)                                                           \
    X(uptime_s, REAL, run_uptime_s(run, interval->from_ns))                                 \
    X(elapsed_s, REAL, csv_elapsed_s(run, interval->from_ns))                               \
    X(span_s, REAL, figures->span_s.value)                                                  \
    X(pause_count, WHOLE, seen(counts->pause_count))                                        \
    X(pause_total_ms, REAL, seen(counts->pause_total_ms))                                   \
    X(pause_max_ms, REAL, counts->pause_count.value > 0 ? counts->pause_max_ms.value : NAN) \
    X(pause_time_pct, REAL, seen(figures->pause_time_pct))                                  \
    X(young_gc_count, WHOLE, seen(counts->young_gc_count))                                  \
    X(full_gc_count, WHOLE, seen(counts->full_gc_count))                                    \
    X(concurrent_cycle_count, WHOLE, seen(figures->concurrent_cycle_count))                 \
    X(metadata_gc_count, WHOLE, seen(interval->metadata_gc_count))                          \
    X(stall_count, WHOLE, seen(figures->stall_count))                                       \
    X(stall_total_ms, REAL, seen(figures->stall_total_ms))                                  \
    X(allocation_rate_bytes_per_s, WHOLE, figures->allocation_rate_bytes_per_s.value)       \
    X(promotion_rate_bytes_per_s, WHOLE, figures->promotion_rate_bytes_per_s.value)         \
    X(heap_used_peak_bytes, WHOLE, figures->heap_used_peak_bytes.value)                     \
    X(heap_after_gc_min_bytes, WHOLE, figures->heap_after_gc_min_bytes.value)               \
    X(heap_committed_peak_bytes, WHOLE, figures->heap_committed_peak_bytes.value)           \
    X(metaspace_used_peak_bytes, WHOLE, figures->metaspace_used_peak_bytes.value)           \
    X(metaspace_committed_peak_bytes, WHOLE, figures->metaspace_committed_peak_bytes.value)

/* The table has no bounds, so a 0 stands only where nothing can be missing. */
static double seen(struct estimate figure)
{
    return figure.value == 0 && figure.high > 0 ? NAN : figure.value;
}

static void add_interval_columns(struct csv_layout *layout)
{
    INTERVAL_COLUMNS(CSV_ADD_COLUMN)
}

static void write_interval(const struct interval *interval, void *context)
{
    struct sheet *sheet = context;
    const struct run *run = sheet->analysis->run;
    const struct figures *figures = &interval->figures;
    const struct counts *counts = &figures->counts;
    add_row(sheet, (const union csv_cell[]){ INTERVAL_COLUMNS(CSV_MAKE_CELL) });
}

static void write_intervals(const struct csv_job *job, const struct analysis *analysis)
{
    struct sheet sheet = { job, analysis, { .layout = job->layout } };
    intervals_each(&analysis->replay, job->every_ns, write_interval, &sheet);
    finish(&sheet);
}

const struct csv_table csv_intervals = { "intervals", add_interval_columns, write_intervals };
