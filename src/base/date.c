#include "base/date.h"

#include <stdlib.h>

#include "base/number.h"

enum { MS_PER_MIN = 60000, MS_PER_DAY = 86400000, DAYS_PER_400_YEARS = 146097, DAYS_FROM_YEAR_0_TO_1970 = 719468 };

/* Two digits, or a negative number large enough to spoil any sum that it is part of. */
static int two_digits(const char *at)
{
    return is_digit(at[0]) && is_digit(at[1]) ? (at[0] - '0') * 10 + (at[1] - '0') : -100000;
}

/* Years are counted from March, which puts the leap day last. */
int64_t date_epoch_ms(int year, int month, int day, int hour, int minute, int second)
{
    if (year < 1970 || year > 2199 || month < 1 || month > 12 || day < 1 || day > 31 || hour < 0 || hour > 23 ||
        minute < 0 || minute > 59 || second < 0 || second > 60)
        return 0;
    int march_year = year - (month <= 2), march_month = (month + 9) % 12;
    int days = march_year * 365 + march_year / 4 - march_year / 100 + march_year / 400 + (153 * march_month + 2) / 5 +
               day - 1 - DAYS_FROM_YEAR_0_TO_1970;
    return (int64_t)days * MS_PER_DAY + (int64_t)((hour * 60 + minute) * 60 + second) * 1000;
}

static int16_t take_zone(struct span *text)
{
    if (span_take(text, "Z"))
        return 0;
    if (text->len < 3 || (text->ptr[0] != '+' && text->ptr[0] != '-') || two_digits(text->ptr + 1) < 0)
        return DATE_NO_ZONE;
    int sign = text->ptr[0] == '-' ? -1 : 1, minutes = 60 * two_digits(text->ptr + 1);
    *text = span_after(*text, 3);
    size_t colon = span_starts_with(*text, ":");
    if (text->len >= colon + 2 && two_digits(text->ptr + colon) >= 0) {
        minutes += two_digits(text->ptr + colon);
        *text = span_after(*text, colon + 2);
    }
    return (int16_t)(sign * minutes);
}

bool date_take(struct span *text, struct date *date)
{
    const char *at = text->ptr;
    if (text->len < 16 || at[4] != '-' || at[7] != '-' || (at[10] != 'T' && at[10] != ' ') || at[13] != ':')
        return false;
    int64_t epoch_ms = date_epoch_ms(two_digits(at) * 100 + two_digits(at + 2), two_digits(at + 5), two_digits(at + 8),
                                     two_digits(at + 11), two_digits(at + 14), 0);
    struct span rest = span_after(*text, 16);
    int64_t ms = 0;
    if (epoch_ms == 0 || (span_take(&rest, ":") && (!number_take_scaled(&rest, 3, &ms) || ms >= 61000)))
        return false;
    int16_t zone = take_zone(&rest);
    *date = (struct date){ epoch_ms + ms - (zone == DATE_NO_ZONE ? 0 : (int64_t)zone * MS_PER_MIN), zone };
    *text = rest;
    return true;
}

/* Writes `value` as `width` digits and then `after`. Reports label millions of events, which is too many for printf. */
static char *put_field(char *at, int64_t value, int width, char after)
{
    for (int i = width - 1; i >= 0; i--, value /= 10)
        at[i] = (char)('0' + value % 10);
    at[width] = after;
    return at + width + 1;
}

struct label date_label(struct date date)
{
    bool zoned = date.utc_offset_min != DATE_NO_ZONE;
    int64_t local_ms = date.epoch_ms + (zoned ? (int64_t)date.utc_offset_min * MS_PER_MIN : 0) +
                       (int64_t)DAYS_FROM_YEAR_0_TO_1970 * MS_PER_DAY;
    int64_t days = local_ms / MS_PER_DAY, ms = local_ms % MS_PER_DAY, day_of_era = days % DAYS_PER_400_YEARS;
    int64_t year_of_era = (day_of_era - day_of_era / 1460 + day_of_era / 36524 - day_of_era / 146096) / 365;
    int64_t day_of_year = day_of_era - (365 * year_of_era + year_of_era / 4 - year_of_era / 100);
    int64_t march_month = (5 * day_of_year + 2) / 153, month = (march_month + 2) % 12 + 1;

    struct label label;
    char *at = put_field(label.text, days / DAYS_PER_400_YEARS * 400 + year_of_era + (month <= 2), 4, '-');
    at = put_field(at, month, 2, '-');
    at = put_field(at, day_of_year - (153 * march_month + 2) / 5 + 1, 2, 'T');
    at = put_field(at, ms / 3600000, 2, ':');
    at = put_field(at, ms / MS_PER_MIN % 60, 2, ':');
    at = put_field(at, ms / 1000 % 60, 2, '.');
    at = put_field(at, ms % 1000, 3, '\0');
    if (zoned) {
        at[-1] = date.utc_offset_min < 0 ? '-' : '+';
        put_field(put_field(at, abs(date.utc_offset_min) / 60, 2, ':'), abs(date.utc_offset_min) % 60, 2, '\0');
    }
    return label;
}
