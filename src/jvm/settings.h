/* The flags that shape a heap, as typed values, and the sizes that a JVM works out from them. */
#ifndef GCWHY_JVM_SETTINGS_H
#define GCWHY_JVM_SETTINGS_H

#include "jvm/traits.h"

enum heap_flag {
    HEAP_MAX_SIZE,
    HEAP_INITIAL_SIZE,
    HEAP_MAX_RAM,
    HEAP_MAX_RAM_PCT,
    HEAP_MIN_RAM_PCT,
    HEAP_INITIAL_RAM_PCT,
    HEAP_NEW_SIZE,
    HEAP_MAX_NEW_SIZE,
    HEAP_NEW_RATIO,
    HEAP_SURVIVOR_RATIO,
    HEAP_TARGET_SURVIVOR_PCT,
    HEAP_MAX_TENURING,
    HEAP_MIN_FREE_PCT,
    HEAP_MAX_FREE_PCT,
    HEAP_ADAPTIVE_SIZE,
    HEAP_GC_TIME_RATIO,
    HEAP_PAUSE_GOAL_MS,
    HEAP_MARKING_PCT,
    HEAP_ADAPTIVE_MARKING,
    HEAP_RESERVE_PCT,
    HEAP_REGION_SIZE,
    HEAP_MIN_YOUNG_PCT,
    HEAP_MAX_YOUNG_PCT,
    HEAP_FLAG_COUNT
};

struct heap_settings {
    struct jvm_kind kind;
    double memory_bytes;           /* of the machine or container, which the RAM percentages are of; NAN if unknown */
    double given[HEAP_FLAG_COUNT]; /* NAN leaves a flag to the JVM */
    /* These sizes come from a log and not from flags, so other flags may overrule them. */
    bool max_is_seen, initial_is_seen;
};

/* Sets a flag by its name in struct jvm_flag; NAN takes it away. "Xmn" is both young sizes, and "UseG1GC" and its like
 * change the collector. False, changing nothing, for a flag that does not shape the heap. */
bool heap_settings_set(struct heap_settings *settings, const char *name, double value);

/* The flag's value, or else its default under this collector and JDK; NAN for a size that has none. */
double heap_setting(const struct heap_settings *settings, enum heap_flag flag);

/* -Xmx and -Xms as the JVM settles them; NAN if they depend on memory that is not known. */
double heap_settings_max_bytes(const struct heap_settings *settings);
double heap_settings_initial_bytes(const struct heap_settings *settings);

/* The size of a G1 region. */
double heap_settings_region_bytes(const struct heap_settings *settings);

/* Why a JVM would not start with these settings. */
enum heap_refusal { HEAP_ACCEPTED, HEAP_INITIAL_ABOVE_MAX, HEAP_TOO_SMALL, HEAP_NO_SUCH_COLLECTOR, HEAP_OUT_OF_RANGE };

enum heap_refusal heap_settings_refusal(const struct heap_settings *settings);

bool heap_settings_equal(const struct heap_settings *a, const struct heap_settings *b);

#endif
