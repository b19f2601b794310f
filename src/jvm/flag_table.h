/* Which JVM takes which flag, and how each is written. */
#ifndef GCWHY_JVM_FLAG_TABLE_H
#define GCWHY_JVM_FLAG_TABLE_H

#include "base/units.h"
#include "jvm/collector.h"

/* Of a later release, gcwhy knows neither the flags nor the behaviour. */
enum { NEWEST_KNOWN_JDK = 27 };

enum flag_type {
    FLAG_SWITCH,
    FLAG_SIZE,
    FLAG_NUMBER,
    FLAG_MILLISECONDS,
    FLAG_PERCENT,
    FLAG_DECIMAL_PERCENT, /* JDK 8 wants "70.0" */
    FLAG_WORD,            /* an option without a value, such as -Xlog:async */
};

enum flag_unlock { UNLOCK_NONE, UNLOCK_EXPERIMENTAL, UNLOCK_DIAGNOSTIC };

/* The part of the process's memory that a flag sizes. */
enum flag_memory { MEMORY_NONE, MEMORY_HEAP, MEMORY_METASPACE, MEMORY_NATIVE };

#define COLLECTOR_BIT(collector) (1U << (collector))

struct flag_info {
    const char *name; /* as in struct jvm_flag */
    enum flag_type type;
    int first_jdk, last_jdk; /* in which it has an effect; 0 is open-ended */
    unsigned collectors;     /* COLLECTOR_BIT of those that heed it; 0 for all */
    enum flag_unlock unlock;
    int unlock_last_jdk;    /* 0: it is always locked */
    const char *prefix;     /* of its short form: "-Xmx" */
    double least, most;     /* `most` is 0 if there is no limit */
    double later_most;      /* the limit from `later_jdk` on */
    const char *later_name; /* and its name from then on, or NULL */
    int later_jdk;
    bool power_of_two;
    enum flag_memory memory;
    bool is_fuse;        /* it limits something that has no limit without it */
    const char *within;  /* the flag that it must not exceed */
    double share_within; /* of that flag's value, to fall back to when it would */
};

/* The JVMs that an input could be from. */
struct jvm_target {
    int min_jdk, max_jdk; /* 0 is open-ended */
    enum collector collector;
};

size_t flag_table_count(void);
const struct flag_info *flag_table_at(size_t index);
const struct flag_info *flag_table_find(struct span name);

/* Whether the flag works on every JVM of the target. */
bool flag_works_on(const struct flag_info *flag, struct jvm_target target);

/* Whether every JVM of the target ignores or refuses it, though older ones took it. */
bool flag_is_obsolete_on(const struct flag_info *flag, struct jvm_target target);

enum flag_unlock flag_unlock_on(const struct flag_info *flag, struct jvm_target target);
const struct flag_info *flag_that_unlocks(enum flag_unlock unlock);

/* The nearest value that every JVM of the target takes. Sizes are rounded up to whole megabytes. */
double flag_valid_value(const struct flag_info *flag, double value, struct jvm_target target);

/* "256m", "on", "20". */
struct label flag_value_label(const struct flag_info *flag, double value);

/* "-XX:MetaspaceSize=256m". The caller frees it. */
char *flag_option(const struct flag_info *flag, double value);

/* Likewise, under the name that the target knows it by. */
char *flag_option_on(const struct flag_info *flag, double value, struct jvm_target target);

#endif
