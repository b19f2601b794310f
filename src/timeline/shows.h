/* What a run shows. Code asks this, and not which format the input had: what a run does not show is unknown, never 0.
 */
#ifndef GCWHY_TIMELINE_SHOWS_H
#define GCWHY_TIMELINE_SHOWS_H

#include <stdbool.h>

struct shows {
    bool collections; /* each collection, Full GCs included, is an event */
    bool pauses;      /* so is each pause, which plain -Xlog:gc does not give for ZGC */
    bool only_totals; /* neither is, but samples give the JVM's running totals of them, as jstat's rows do */

    /* Of the collections or samples. Where there are none, all of these are true but `ages`. */
    bool causes;
    bool generations; /* the sizes of young or old */
    bool committed_metaspace;
    bool cpu_times;
    bool ages;
};

struct run;

/* Sets what the run shows, and lists its gaps. `logs_gc` says that the input has a line which the JVM writes only when
 * it also logs its collections. */
void shows_settle(struct run *run, bool logs_gc);

#endif
