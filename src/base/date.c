#include "base/date.h"

#include <stdlib.h>

enum { MS_PER_MIN = 60000, MS_PER_DAY = 86400000, DAYS_PER_400_YEARS = 146097, DAYS_FROM_YEAR_0_TO_1970 = 719468 };

/* Two digits, or -1. */
static inline int two_digits(const char *at)
{
    unsigned tens = (unsigned char)at[0] - (unsigned)'0', ones = (unsigned char)at[1] - (unsigned)'0';
    return tens <= 9 && ones <= 9 ? (int)(tens * 10 + ones) : -1;
}

static inline bool has_shape(const char *at, const char shape[8], const char fixed[8])
{
    return date_has_shape(at, span_load_eight(shape), span_load_eight(fixed));
}

static inline int pair_at(const char *at)
{
    return at[0] * 10 + at[1] - 11 * '0';
}

/* Years are counted from March, which puts the leap day last. */
static inline int64_t epoch_ms_of(unsigned year, unsigned month, unsigned day, unsigned hour, unsigned minute)
{
    if (year - 1970 > 2199 - 1970 || month - 1 > 11 || day - 1 > 30 || hour > 23 || minute > 59)
        return 0;
    unsigned march_year = year - (month <= 2), march_month = month <= 2 ? month + 9 : month - 3;
    unsigned days = march_year * 365 + march_year / 4 - march_year / 100 + march_year / 400 +
                    (153 * march_month + 2) / 5 + day - 1 - DAYS_FROM_YEAR_0_TO_1970;
    return (int64_t)days * MS_PER_DAY + (int64_t)(hour * 60 + minute) * MS_PER_MIN;
}

int64_t date_epoch_ms(int year, int month, int day, int hour, int minute, int second)
{
    int64_t epoch_ms = epoch_ms_of((unsigned)year, (unsigned)month, (unsigned)day, (unsigned)hour, (unsigned)minute);
    return epoch_ms != 0 && second >= 0 && second <= 60 ? epoch_ms + second * INT64_C(1000) : 0;
}

/* ":24.679123456", of which the milliseconds are kept; ":24"; or nothing. -1 if it is none of these. */
static int take_seconds_as_ms(struct span *text)
{
    if (!span_starts_with(*text, ":"))
        return 0;
    int ms = text->len >= 3 ? two_digits(text->ptr + 1) * 1000 : -1;
    if (ms < 0 || ms > 60000)
        return -1;
    size_t len = 3;
    if (text->len > 4 && (text->ptr[3] == '.' || text->ptr[3] == ',') && is_digit(text->ptr[4])) {
        len++;
        for (int weight = 100; weight > 0 && len < text->len && is_digit(text->ptr[len]); weight /= 10)
            ms += weight * (text->ptr[len++] - '0');
        while (len < text->len && is_digit(text->ptr[len]))
            len++;
    }
    *text = span_after(*text, len);
    return ms;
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
    if (text->len < 16 || !has_shape(at, "0000-00-", "\0\0\0\0\xff\0\0\xff") ||
        !has_shape(at + 8, at[10] == ' ' ? "00 00:00" : "00T00:00", "\0\0\xff\0\0\xff\0\0"))
        return false;
    int64_t epoch_ms = epoch_ms_of((unsigned)(pair_at(at) * 100 + pair_at(at + 2)), (unsigned)pair_at(at + 5),
                                   (unsigned)pair_at(at + 8), (unsigned)pair_at(at + 11), (unsigned)pair_at(at + 14));
    struct span rest = span_after(*text, 16);
    int ms = take_seconds_as_ms(&rest);
    if (epoch_ms == 0 || ms < 0)
        return false;
    int16_t zone = take_zone(&rest);
    date->epoch_ms = epoch_ms + ms - (zone == DATE_NO_ZONE ? 0 : (int64_t)zone * MS_PER_MIN);
    date->utc_offset_min = zone;
    *text = rest;
    return true;
}

bool date_take_and_remember(struct span *text, struct date *date, struct date_memo *memo)
{
    enum { SHORTEST = sizeof "2027-01-02T16:25:24.679Z" - 1, LONGEST = SHORTEST + 7, LONGEST_ZONE = 6 };
    const char *at = text->ptr;
    if (!date_take(text, date))
        return false;
    size_t len = (size_t)(text->ptr - at), zone = SHORTEST - 1;
    while (zone < len && is_digit(at[zone]))
        zone++;
    /* A date that ends in its fraction or in "+01" might go on in the next line. */
    bool is_closed = zone < len && (at[zone] == 'Z' || len - zone >= LONGEST_ZONE - 1);
    if (len < SHORTEST || len > LONGEST || !is_closed || !date_has_seconds(at))
        return true;
    char shape[8], fixed[8];
    for (size_t i = 0, place = len - 8; i < 8; i++, place++) {
        bool may_change = place < zone && is_digit(at[place]);
        shape[i] = (char)(may_change ? '0' : at[place]);
        fixed[i] = (char)(may_change ? '\0' : '\xff');
    }
    *memo = (struct date_memo){ .minute = { date->epoch_ms - date_seconds_ms(at), date->utc_offset_min },
                                .start = { span_load_eight(at), span_load_eight(at + 8) },
                                .end_shape = span_load_eight(shape),
                                .end_fixed = span_load_eight(fixed),
                                .len = len };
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
