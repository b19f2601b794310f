/* What a running JVM uses of its machine, and what its cgroup allows it. What cannot be read stays as it was. */
#ifndef GCWHY_INPUT_PROCESS_USE_H
#define GCWHY_INPUT_PROCESS_USE_H

#include "input/process.h"
#include "timeline/process.h"

/* The resident size, the threads, and the cgroup's limits, of version 1 or 2. */
void process_read_use(const struct process *process, struct process_facts *facts);

/* How much of the resident size is the heap. Call it after process_read_use(), with the counters' sizes set. The kernel
 * walks the process's page tables for this, which takes about 10 ms for each resident gigabyte. */
void process_read_heap_use(const struct process *process, struct process_facts *facts);

#endif
