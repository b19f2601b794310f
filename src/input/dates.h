/* Dates as shells, spreadsheets, consoles and log stores write them. */
#ifndef GCWHY_INPUT_DATES_H
#define GCWHY_INPUT_DATES_H

#include "base/date.h"

/* Removes a date or a time of day, and says whether there was one. It sets `date` if the day is known, and
 * `time_of_day_ns` otherwise. */
bool dates_take(struct span *text, struct date *date, int64_t *time_of_day_ns);

/* Reads the value of a field that is known to hold a time, and leaves `date` alone if it has no day. */
void dates_read_field(struct span value, struct date *date);

#endif
