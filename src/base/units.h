/* Sizes and times as people read and type them. K, M and G are powers of 1024. */
#ifndef GCWHY_BASE_UNITS_H
#define GCWHY_BASE_UNITS_H

#include <stdint.h>

#include "base/error.h"

#define KB INT64_C(1024)
#define MB (1024 * KB)
#define GB (1024 * MB)

#define NS_PER_US INT64_C(1000)
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)

/* What a figure counts. A metric's name ends in its unit. */
enum unit { UNIT_COUNT, UNIT_MS, UNIT_S, UNIT_BYTES, UNIT_BYTES_PER_S, UNIT_PCT, UNIT_RATIO, UNIT_BOOL, UNIT_TEXT };

/* A short string returned by value: `printf("%s", units_bytes(size).text)`. Every label of NAN is "unknown". */
struct label {
    char text[96];
};

struct label units_label(const char *format, ...) PRINTF_LIKE(1);
struct label units_bytes(double bytes); /* 512B, 320K, 21.0M, 256M, 1.50G */
struct label units_duration(double ms); /* 0.023 ms, 19.9 ms, 250 ms, 2.50 s, 6.5 min, 3.2 h, 4.0 days */
struct label units_percent(double pct); /* 0.04%, 97.8% */
struct label units_count(double count); /* 12, 65,536 */

/* A number in any unit: "4", "19.9 ms", "256M", "12.0M/s", "97.8%", "0.25", "yes", "unlimited" or "unknown". */
struct label units_number(enum unit unit, double number);

/* Reads "256m", "2G", "512Mi", "1.5GB" or a plain count of bytes. */
bool units_parse_bytes(const char *text, double *bytes, struct error *err);

/* Reads "200ms", "90s", "10m", "10min", "2h", "4.0 days" or "8d16h40m"; a plain number is seconds. */
bool units_parse_duration(const char *text, int64_t *ns, struct error *err);

#endif
