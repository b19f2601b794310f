/* The tables of `gcwhy csv`; docs/report.md describes their columns. */
#ifndef GCWHY_REPORT_CSV_TABLES_H
#define GCWHY_REPORT_CSV_TABLES_H

#include "analysis/analysis.h"
#include "report/csv/writer.h"

struct csv_job {
    const struct csv_layout *layout;
    FILE *out;
    int64_t every_ns; /* the length of an interval */
    unsigned jobs;
};

struct csv_table {
    const char *name;
    void (*add_columns)(struct csv_layout *layout);
    void (*write_run)(const struct csv_job *job, const struct analysis *analysis);
};

extern const struct csv_table csv_events, csv_metaspace, csv_intervals, csv_summary, csv_findings;

/* A table lists its columns as X(name, type, value) once, and these make its header and its rows from that list. */
#define CSV_ADD_COLUMN(name, type, value) *array_push(&layout->columns) = (struct csv_column){ #name, CELL_##type };
#define CSV_MAKE_CELL(name, type, value) { .CSV_MEMBER_##type = (value) },
#define CSV_MEMBER_WHOLE number
#define CSV_MEMBER_REAL number
#define CSV_MEMBER_DATE date
#define CSV_MEMBER_NAME text
#define CSV_MEMBER_TEXT text

/* Seconds since the run's first line, which every input with a clock has. */
static inline double csv_elapsed_s(const struct run *run, int64_t time_ns)
{
    if (run->clock == RUN_CLOCK_NONE)
        return NAN;
    return time_ns > run->first_ns ? (double)(time_ns - run->first_ns) / NS_PER_S : 0;
}

#endif
