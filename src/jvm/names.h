/* The words that HotSpot logs (causes, pauses, phases, operations) as small numbers.
 *
 * The names that gcwhy reasons about have fixed numbers, so `event->cause == CAUSE_SYSTEM_GC` works. Any other name
 * gets a number when it is first seen. Those numbers depend on the timing of threads: never let their order reach an
 * output. */
#ifndef GCWHY_JVM_NAMES_H
#define GCWHY_JVM_NAMES_H

#include <stdint.h>

#include "base/span.h"

#define KNOWN_NAMES(X)                                                      \
    X(CAUSE_ALLOCATION_FAILURE, "Allocation Failure")                       \
    X(CAUSE_ERGONOMICS, "Ergonomics")                                       \
    X(CAUSE_SYSTEM_GC, "System.gc()")                                       \
    X(CAUSE_DIAGNOSTIC_COMMAND, "Diagnostic Command")                       \
    X(CAUSE_HEAP_INSPECTION, "Heap Inspection Initiated GC")                \
    X(CAUSE_HEAP_DUMP, "Heap Dump Initiated GC")                            \
    X(CAUSE_JVMTI, "JvmtiEnv ForceGarbageCollection")                       \
    X(CAUSE_GC_LOCKER, "GCLocker Initiated GC")                             \
    X(CAUSE_METADATA_THRESHOLD, "Metadata GC Threshold")                    \
    X(CAUSE_METADATA_CLEAR_SOFT_REFS, "Metadata GC Clear Soft References")  \
    X(CAUSE_LAST_DITCH, "Last ditch collection")                            \
    X(CAUSE_PERMGEN_FULL, "Permanent Generation Full")                      \
    X(CAUSE_CODE_CACHE_THRESHOLD, "CodeCache GC Threshold")                 \
    X(CAUSE_CODE_CACHE_AGGRESSIVE, "CodeCache GC Aggressive")               \
    X(CAUSE_CMS_INITIAL_MARK, "CMS Initial Mark")                           \
    X(CAUSE_CMS_FINAL_REMARK, "CMS Final Remark")                           \
    X(CAUSE_G1_EVACUATION, "G1 Evacuation Pause")                           \
    X(CAUSE_G1_HUMONGOUS, "G1 Humongous Allocation")                        \
    X(CAUSE_G1_COMPACTION, "G1 Compaction Pause")                           \
    X(CAUSE_G1_PERIODIC, "G1 Periodic Collection")                          \
    X(CAUSE_G1_PREVENTIVE, "G1 Preventive Collection")                      \
    X(CAUSE_WARMUP, "Warmup")                                               \
    X(CAUSE_PROACTIVE, "Proactive")                                         \
    X(CAUSE_TIMER, "Timer")                                                 \
    X(CAUSE_ALLOCATION_RATE, "Allocation Rate")                             \
    X(CAUSE_HIGH_USAGE, "High Usage")                                       \
    X(CAUSE_ALLOCATION_STALL, "Allocation Stall")                           \
    X(CAUSE_CONCURRENT_GC, "Concurrent GC")                                 \
    X(CAUSE_EVACUATION_FAILURE, "Allocation Failure During Evacuation")     \
    X(CAUSE_HUMONGOUS_FAILURE, "Humongous Allocation Failure")              \
    X(CAUSE_UPGRADE_TO_FULL, "Upgrade To Full GC")                          \
    X(CAUSE_NO_GC, "No GC")                                                 \
    /* Pauses, as unified logs name them after the word "Pause". */         \
    X(PAUSE_YOUNG, "Young")                                                 \
    X(PAUSE_MIXED, "Mixed")                                                 \
    X(PAUSE_FULL, "Full")                                                   \
    X(PAUSE_INITIAL_MARK, "Initial Mark")                                   \
    X(PAUSE_REMARK, "Remark")                                               \
    X(PAUSE_CLEANUP, "Cleanup")                                             \
    X(PAUSE_MARK_START, "Mark Start")                                       \
    X(PAUSE_MARK_END, "Mark End")                                           \
    X(PAUSE_RELOCATE_START, "Relocate Start")                               \
    X(PAUSE_INIT_MARK, "Init Mark")                                         \
    X(PAUSE_FINAL_MARK, "Final Mark")                                       \
    X(PAUSE_INIT_UPDATE_REFS, "Init Update Refs")                           \
    X(PAUSE_FINAL_UPDATE_REFS, "Final Update Refs")                         \
    X(PAUSE_FINAL_ROOTS, "Final Roots")                                     \
    X(PAUSE_DEGENERATED, "Degenerated GC")                                  \
    /* Stalls. ZGC's allocation stalls are named CAUSE_ALLOCATION_STALL. */ \
    X(STALL_RELOCATION, "Relocation Stall")                                 \
    X(STALL_PACING, "Allocation pacing")                                    \
    /* Markers: lines that are evidence but no collection. */               \
    X(MARKER_OOM_HEAP, "OutOfMemoryError: Java heap space")                 \
    X(MARKER_OOM_OVERHEAD, "OutOfMemoryError: GC overhead limit exceeded")  \
    X(MARKER_OOM_METASPACE, "OutOfMemoryError: Metaspace")                  \
    X(MARKER_OOM_CLASS_SPACE, "OutOfMemoryError: Compressed class space")   \
    X(MARKER_OOM_PERMGEN, "OutOfMemoryError: PermGen space")                \
    X(MARKER_OOM_DIRECT, "OutOfMemoryError: Direct buffer memory")          \
    X(MARKER_OOM_OTHER, "OutOfMemoryError")                                 \
    X(MARKER_METASPACE_DATA_FAILED, "Metaspace (data) allocation failed")   \
    X(MARKER_METASPACE_CLASS_FAILED, "Metaspace (class) allocation failed") \
    X(MARKER_MARK_ABORT, "Concurrent Mark Abort")                           \
    X(MARKER_MARK_OVERFLOW, "Concurrent Mark reset for overflow")           \
    X(MARKER_GC_LOCKER_RETRIES, "Retried waiting for GCLocker too often")   \
    X(MARKER_GAP, "Gap in the log")

/* Stored in 16 bits. */
enum name {
    NAME_NONE,
#define X(id, text) id,
    KNOWN_NAMES(X)
#undef X
        KNOWN_NAME_COUNT,
    NAME_LIMIT = 4096 /* every number is below this */
};

/* A table that threads share. */
struct names;

struct names *names_new(void);
void names_free(struct names *names);

/* The number of a name, which is added if it is new. Empty text is NAME_NONE, and so is a new name in a full table. */
uint16_t names_intern(struct names *names, struct span text);

/* The name, made printable; NULL for NAME_NONE. It lives as long as the table. */
const char *names_text(const struct names *names, unsigned name);

/* Whether a name was turned away because the table was full. */
bool names_overflowed(const struct names *names);

#endif
