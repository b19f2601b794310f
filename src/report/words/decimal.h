/* Numbers for machines to read, without the locale or the cost of printf. */
#ifndef GCWHY_REPORT_WORDS_DECIMAL_H
#define GCWHY_REPORT_WORDS_DECIMAL_H

#include <stddef.h>

enum { DECIMAL_ROOM = 32, DECIMAL_MAX_PLACES = 6 };

/* Writes the value rounded to `places` decimals, without trailing zeros, exponent or terminator, and returns its end.
 * Writes nothing for a value that is unknown or beyond 9e18. `at` must have DECIMAL_ROOM bytes. */
char *decimal_put(char *at, double value, unsigned places, char mark);

#endif
