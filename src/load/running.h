/* A running JVM as an input: its counters, its process, and its GC log if it writes one. */
#ifndef GCWHY_LOAD_RUNNING_H
#define GCWHY_LOAD_RUNNING_H

#include "input/process.h"
#include "input/reader.h"
#include "load/load.h"
#include "parse/perfdata/perfdata.h"
#include "parse/segment.h"

struct running {
    struct process process;
    char *name; /* printable: "pid 4711 (app.jar)" */
    struct jvm_options options;
    struct follow *log; /* NULL if it has none open */
    char *log_path;
    bool has_ended;

    /* The rest is private. */
    struct text bytes;
    counter_list counters;
    struct sampler sampler;
    struct process_facts facts;
    int64_t launch_ns; /* on the monotonic clock */
    int64_t uptime_ns; /* at the latest reading */
};

typedef ARRAY(struct running *) running_list;

/* Adds the JVM with this number, or for PID_ALL each one that is not in the list yet. Of those, one that cannot be read
 * adds a sentence to `notes`. Only processes that began within `youngest_ns` are looked at, unless that is 0. */
bool running_open(int pid, int64_t youngest_ns, struct names *names, running_list *jvms, string_list *notes,
                  struct error *err);
void running_free(struct running *jvm);

/* A segment for running_sample() to fill. */
struct segment *running_new_segment(const struct running *jvm);

/* Reads the counters, and gives them to sampler_add() unless `segment` is NULL. */
bool running_sample(struct running *jvm, struct segment *segment, int64_t idle_ns, struct error *err);

/* Sets `has_ended`, and returns it. The counters that an ended JVM left can still be read. */
bool running_check_end(struct running *jvm);

/* Looks at the process and its cgroup, and with `finds_heap` at how much of the heap is resident, which costs more. */
void running_measure(struct running *jvm, bool finds_heap);

/* Adds what is known of the JVM to a run of its counters or of its log, before that is finished. */
void running_describe(const struct running *jvm, struct run *run);

/* One run, not yet finished, for each JVM that the options select. */
typedef ARRAY(struct run *) run_list;
bool running_load(const struct load_options *options, run_list *runs, struct load_report *report, struct error *err);

/* Adds the one segment of a file of counters that the user names, or fails the reader. */
void running_read_copy(struct reader *copy, const char *source, struct names *names, segment_list *segments);

#endif
