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

/* The instant at which a UTC clock shows this date (1970 to 2199) and time of day; 0 if there is no such date. */
int64_t date_epoch_ms(int year, int month, int day, int hour, int minute, int second);

/* "2027-01-02T16:25:24.679+00:00", in the date's own zone. */
struct label date_label(struct date date);

#endif
