/* Turns readings of a JVM's counters into the rows that jstat would have printed, and adds what jstat leaves out: the
 * JDK, the collector, the options and the ages. */
#ifndef GCWHY_PARSE_PERFDATA_PERFDATA_H
#define GCWHY_PARSE_PERFDATA_PERFDATA_H

#include "parse/builder.h"
#include "parse/perfdata/options.h"

/* Start with `{ .names = names }`. */
struct sampler {
    struct names *names;
    bool has_begun;
    int64_t begun_ns;                 /* the time of the first reading */
    int64_t row_ns;                   /* the time of the latest row */
    int64_t row_pauses;               /* the pauses that had ended by then */
    struct amount used_kb;            /* of the heap, at the latest reading */
    int64_t first_full_gcs, full_gcs; /* that had ended at the first reading, and at the latest */
    int64_t full_gc_ns;               /* when one last was seen running; 0 if none was */
    int64_t running_pause;            /* the ordinal of the latest pause that was seen while it ran */
    uint16_t running_cause;
};

/* Fails unless the counters that every JVM keeps are among them. The other functions take counters that pass. */
bool perfdata_check(const counter_list *counters, struct error *err);

/* Sets what is constant about the JVM in a run, which may come from its log. */
void perfdata_describe(const counter_list *counters, const struct jvm_options *options, struct run *run);

/* Sets the sizes of the heap and metaspace that the resident size is divided by. */
void perfdata_read_sizes(const counter_list *counters, struct process_facts *facts);

/* When the JVM started, in ms since 1970; 0 if unknown. */
int64_t perfdata_launch_epoch_ms(const counter_list *counters);

/* The latest uptime that the counters themselves show. JDK 25 keeps no clock, so there it is that of the last pause. */
int64_t perfdata_latest_ns(const counter_list *counters);

/* Adds a row to a run that has been described, if a pause has ended, the heap in use has fallen, or `idle_ns` have
 * passed since the last one. Before the first it adds a row for the launch, when nothing had been counted, so that the
 * run holds the JVM's totals. */
void sampler_add(struct sampler *sampler, struct builder *builder, const counter_list *counters, int64_t uptime_ns,
                 int64_t idle_ns);

/* Whether the JVM is busy with Full GCs, of which too few have been seen to end to tell whether it thrashes. */
bool sampler_awaits_full_gcs(const struct sampler *sampler, int64_t uptime_ns);

#endif
