/* From whatever the user names to runs: reads the inputs, and joins their segments into JVM lives. */
#ifndef GCWHY_LOAD_LOAD_H
#define GCWHY_LOAD_LOAD_H

#include "timeline/window.h"

enum { PID_ALL = -1 };

struct load_options {
    /* The input that is this very string, and not just an equal one, is no path: it stands for the running JVM `pid`.
     */
    const char *pid_input;
    int pid;
    int64_t sampling_ns; /* for how long to read its counters; -1 leaves that to gcwhy */
    void (*sampling_progress)(void *context, int64_t done_ns, int64_t total_ns); /* may be NULL */

    struct names *names;           /* must outlive the runs */
    const struct jvm_flags *flags; /* what the user says the JVM ran with; may be NULL */
    const char *jstat_path; /* a dump of the same JVM, whose committed sizes fill those the log lacks; may be NULL */
    int64_t sample_interval_ns; /* between jstat rows that carry no time; 0 if unknown */
    struct time_range range;    /* becomes each run's window */
    size_t start_bytes;         /* only this much of each text is read; 0 for all of it */
    unsigned jobs;
    /* Called from one thread at a time as input is read; may be NULL. `total_bytes` is 0 if unknown. */
    void (*progress)(void *context, uint64_t done_bytes, uint64_t total_bytes);
    void *progress_context;
};

/* What became of the files that gave no run. Sentences, not yet printable. */
struct load_report {
    string_list notes;     /* skipped as unrelated, or as copies */
    string_list lost_logs; /* those of the skipped files that a JVM probably meant to log to */
    string_list failures;  /* could not be read, or not to the end, or named by the user and no GC log */
};

/* With no run to report on, the last failure is the error itself: this moves it there, and returns false. */
bool load_report_fail(struct load_report *report, struct error *err);

void load_report_free(struct load_report *report);

/* The runs that the inputs hold. */
struct catalog;

/* Reads files, folders, archives and "-". NULL if they hold no run at all or a limit is passed. */
struct catalog *catalog_open(const string_list *inputs, const struct load_options *options, struct load_report *report,
                             struct error *err);
void catalog_free(struct catalog *catalog);

size_t catalog_run_count(const struct catalog *catalog);

/* Hands over a run, once. Threads may take different runs at the same time. NULL on failure. */
struct run *catalog_take(struct catalog *catalog, size_t index, struct error *err);

#endif
