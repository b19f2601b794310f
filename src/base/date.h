/* Dates and times of day in ISO 8601, without the process's time zone or locale. */
#ifndef GCWHY_BASE_DATE_H
#define GCWHY_BASE_DATE_H

#include "base/span.h"
#include "base/units.h"

struct date {
    int64_t epoch_ms;       /* since 1970 in UTC; without a zone, as if the clock showed UTC. 0: no date */
    int16_t utc_offset_min; /* or DATE_NO_ZONE */
};

enum { DATE_NO_ZONE = INT16_MAX };

/* Removes "2027-01-02T16:25:24.679+0000" from the text. A space may stand for the T; the seconds, their fraction and
 * the zone ("Z", "+01", "+0100", "+01:00") are optional. On failure it leaves its arguments alone. */
bool date_take(struct span *text, struct date *date);

/* The date before, which spares most of the work for another in the same minute and form. Start with a zeroed one. */
struct date_memo {
    struct date minute;
    uint64_t start[2];             /* its text up to the minutes */
    uint64_t end_shape, end_fixed; /* of its last eight bytes: see date_has_shape() */
    size_t len;
};

/* Whether eight bytes have a digit wherever the shape has '0', and its very byte wherever `fixed` has 0xff. */
static inline bool date_has_shape(const char *at, uint64_t shape, uint64_t fixed)
{
    uint64_t bytes = span_load_eight(at) ^ shape;
    return ((bytes & fixed) | ((bytes | (bytes + 0x0606060606060606U)) & 0xf0f0f0f0f0f0f0f0U)) == 0;
}

/* Whether the minutes of a date of 23 bytes or more are followed by seconds and milliseconds; and those two. */
static inline bool date_has_seconds(const char *date)
{
    return date_has_shape(date + 15, span_load_eight("0:00.000"), span_load_eight("\0\xff\0\0\xff\0\0\0")) &&
           date[17] <= '5';
}

static inline int date_seconds_ms(const char *date)
{
    return date[17] * 10000 + date[18] * 1000 + date[20] * 100 + date[21] * 10 + date[22] - 11111 * '0';
}

bool date_take_and_remember(struct span *text, struct date *date, struct date_memo *memo);

/* As date_take(), for the dates of line after line. */
ALWAYS_INLINE bool date_take_next(struct span *text, struct date *date, struct date_memo *memo)
{
    const char *at = text->ptr;
    if (memo->len - 1 >= text->len || span_load_eight(at) != memo->start[0] ||
        span_load_eight(at + 8) != memo->start[1] || !date_has_seconds(at) ||
        !date_has_shape(at + memo->len - 8, memo->end_shape, memo->end_fixed))
        return date_take_and_remember(text, date, memo);
    date->epoch_ms = memo->minute.epoch_ms + date_seconds_ms(at);
    date->utc_offset_min = memo->minute.utc_offset_min;
    *text = span_after(*text, memo->len);
    return true;
}

/* The instant at which a UTC clock shows this date (1970 to 2199) and time of day; 0 if there is no such date. */
int64_t date_epoch_ms(int year, int month, int day, int hour, int minute, int second);

/* "2027-01-02T16:25:24.679+00:00", in the date's own zone. */
struct label date_label(struct date date);

#endif
