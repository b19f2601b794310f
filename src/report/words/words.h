/* Values and names as every report words them. */
#ifndef GCWHY_REPORT_WORDS_WORDS_H
#define GCWHY_REPORT_WORDS_WORDS_H

#include "report/words/table.h"
#include "rules/advice.h"

/* A few words returned by value, like struct label. */
struct phrase {
    char text[160];
};

/* Whether machines get the unit's values without decimals. */
static inline bool unit_is_whole(enum unit unit)
{
    return unit == UNIT_COUNT || unit == UNIT_BYTES || unit == UNIT_BYTES_PER_S || unit == UNIT_BOOL;
}

/* "1 Full GC", "3 Full GCs": the noun takes an s unless the count is 1. */
struct phrase words_counted(double count, const char *noun);

/* "JDK 17.0.15, G1", "JDK 8 or older, unknown collector". */
struct phrase words_jvm(const struct jvm_facts *jvm);

/* "2027-01-02 16:25:24 +01:00". */
struct label words_date(struct date date);

/* When something happened: the uptime in a young JVM, the date where there is one, or "" without a clock. */
struct label words_time(const struct run *run, int64_t time_ns, struct date date);

/* "GC(12)", or "" if the id is unknown. */
struct label words_gc_id(struct amount gc_id);

enum style severity_style(enum severity severity);

/* Adds "gc.log", "gc.log.0 and 4 more files" or "pods.log (shop-1)". */
void words_add_run_name(struct text *out, const struct run *run);

/* The same as a new string, which the caller frees. */
char *words_run_name(const struct run *run);

#endif
