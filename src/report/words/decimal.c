#include "report/words/decimal.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { MAX_DIGITS = 20 };

/* Two digits at a time, from the back. */
static char *put_digits(char *at, uint64_t value, size_t at_least)
{
    static const char pairs[] =
        "0001020304050607080910111213141516171819202122232425262728293031323334353637383940414243"
        "4445464748495051525354555657585960616263646566676869707172737475767778798081828384858687"
        "888990919293949596979899";
    size_t len = 1;
    for (uint64_t limit = 10; len < MAX_DIGITS - 1 && value >= limit; limit *= 10)
        len++;
    len = len < at_least ? at_least : len;
    size_t left = len;
    for (; left >= 2; left -= 2, value /= 100)
        memcpy(at + left - 2, pairs + value % 100 * 2, 2);
    if (left == 1)
        at[0] = (char)('0' + value);
    return at + len;
}

char *decimal_put(char *at, double value, unsigned places, char mark)
{
    static const int64_t powers[DECIMAL_MAX_PLACES + 1] = { 1, 10, 100, 1000, 10000, 100000, 1000000 };
    double size = fabs(value);
    if (!(size < 9e18))
        return at;
    int64_t whole = (int64_t)size;
    int64_t fraction = (int64_t)floor((size - (double)whole) * (double)powers[places] + 0.5);
    if (fraction == powers[places]) {
        whole++;
        fraction = 0;
    }
    if (value < 0 && (whole != 0 || fraction != 0))
        *at++ = '-';
    at = put_digits(at, (uint64_t)whole, 1);
    if (fraction == 0)
        return at;
    *at++ = mark;
    at = put_digits(at, (uint64_t)fraction, places);
    while (at[-1] == '0')
        at--;
    return at;
}
