#include "input/dates.h"

#include "base/number.h"

#define MONTHS "JanFebMarAprMayJunJulAugSepOctNovDec"

/* The parts seen so far. Their order depends on the locale. */
struct date_parts {
    int year, month, day;
    int64_t time_ms; /* since midnight; -1 until it is seen */
    int16_t utc_offset_min;
};

static int index_among(const char *names, struct span word)
{
    for (int i = 0; word.len >= 3 && names[3 * (size_t)i] != '\0'; i++)
        if (memcmp(names + 3 * (size_t)i, word.ptr, 3) == 0)
            return i;
    return -1;
}

static bool take_time(struct span *text, int64_t *time_ms)
{
    struct span rest = *text;
    int64_t hour, minute, ms = 0;
    if (!number_take_whole(&rest, &hour) || !span_take(&rest, ":") || !number_take_whole(&rest, &minute) ||
        (span_take(&rest, ":") && !number_take_scaled(&rest, 3, &ms)) || hour > 23 || minute > 59 || ms > 61000)
        return false;
    if (span_take(&rest, " PM"))
        hour = hour % 12 + 12;
    else if (span_take(&rest, " AM"))
        hour %= 12;
    *time_ms = (hour * 60 + minute) * 60000 + ms;
    *text = rest;
    return true;
}

/* "2027/01/02", "02.01.2027" or "1/2/27". Where the year comes last, the order of day and month is not known. */
static bool take_calendar_day(struct span *text, struct date_parts *parts)
{
    struct span rest = *text;
    int64_t numbers[3];
    for (size_t i = 0; i < 3; i++)
        if (!number_take_whole(&rest, &numbers[i]) || numbers[i] > 9999 ||
            (i < 2 && !span_take(&rest, "/") && !span_take(&rest, "-") && !span_take(&rest, ".")))
            return false;
    if (numbers[0] >= 1970)
        *parts = (struct date_parts){ (int)numbers[0], (int)numbers[1], (int)numbers[2], parts->time_ms, DATE_NO_ZONE };
    if (!span_take(&rest, "_"))
        span_take(&rest, "-");
    *text = rest;
    return true;
}

static bool is_zone(struct span word)
{
    if (word.len >= 3 && (word.ptr[0] == '+' || word.ptr[0] == '-'))
        return is_digit(word.ptr[1]);
    for (size_t i = 0; i < word.len; i++)
        if (word.ptr[i] < 'A' || word.ptr[i] > 'Z')
            return false;
    return word.len >= 3 && word.len <= 5 &&
           (span_ends_with(word, "T") || span_ends_with(word, "K") || span_is(word, "UTC"));
}

/* One word of "Sat Jan  2 17:34:56 UTC 2027" or "Sat 02 Jan 2027 05:34:56 PM UTC", after the weekday; or of "Jan 2,
 * 2027 @ 17:34:56.789". */
static bool take_part(struct span *text, struct date_parts *parts)
{
    struct span rest = span_trim(*text);
    if (parts->time_ms >= 0 || !take_time(&rest, &parts->time_ms)) {
        struct span word = span_take_word(&rest), digits = word;
        int month = index_among(MONTHS, word);
        int64_t number;
        bool is_number = number_take_whole(&digits, &number) && (digits.len == 0 || span_is(digits, ","));
        word.len -= is_number ? digits.len : 0;
        if (parts->month == 0 && month >= 0)
            parts->month = month + 1;
        else if (parts->day == 0 && is_number && word.len <= 2)
            parts->day = (int)number;
        else if (parts->year == 0 && is_number && word.len == 4 && number >= 1970 && number < 2200)
            parts->year = (int)number;
        else if (parts->time_ms >= 0 && is_zone(word))
            parts->utc_offset_min = span_is(word, "UTC") || span_is(word, "GMT") ? 0 : DATE_NO_ZONE;
        else if (!span_is(word, "@"))
            return false;
    }
    *text = rest;
    return true;
}

/* `date +%s`, or the same in milliseconds. No uptime or size of jstat's is a whole number this long. */
static bool take_epoch(struct span *text, struct date *date)
{
    struct span rest = *text;
    int64_t number;
    if (!number_take_whole(&rest, &number) || (rest.len > 0 && !is_blank(rest.ptr[0])))
        return false;
    size_t digits = text->len - rest.len;
    if ((digits != 10 && digits != 13) || text->ptr[0] > '3')
        return false;
    *date = (struct date){ digits == 10 ? number * 1000 : number, 0 };
    *text = rest;
    return true;
}

bool dates_take(struct span *text, struct date *date, int64_t *time_of_day_ns)
{
    struct span rest = *text;
    struct date_parts parts = { .time_ms = -1, .utc_offset_min = DATE_NO_ZONE };
    bool bracketed = span_take(&rest, "[");
    bool has_name = rest.len > 0 && is_letter(rest.ptr[0]);
    bool has_weekday = has_name && index_among("MonTueWedThuFriSatSun", rest) >= 0;
    if (has_weekday || (has_name && rest.len > 4 && rest.ptr[3] == ' ' && index_among(MONTHS, rest) >= 0)) {
        if (has_weekday)
            span_take_word(&rest);
        while (take_part(&rest, &parts))
            continue;
        if (parts.time_ms < 0)
            return false;
    } else if (rest.len == 0 || !is_digit(rest.ptr[0])) {
        return false;
    } else if (!date_take(&rest, date) && !take_epoch(&rest, date)) {
        if (take_calendar_day(&rest, &parts))
            rest = span_trim(rest);
        if (!take_time(&rest, &parts.time_ms))
            return false;
    }
    if (parts.time_ms >= 0) {
        int64_t midnight_ms = date_epoch_ms(parts.year, parts.month, parts.day, 0, 0, 0);
        if (midnight_ms != 0)
            *date = (struct date){ midnight_ms + parts.time_ms, parts.utc_offset_min };
        else
            *time_of_day_ns = parts.time_ms * NS_PER_MS;
    }
    if (bracketed)
        span_take(&rest, "]");
    if (!span_take(&rest, ":"))
        span_take(&rest, " |");
    *text = rest;
    return true;
}

void dates_read_field(struct span value, struct date *date)
{
    /* A number counts seconds, milliseconds, microseconds or nanoseconds since 1970, and its size tells which. */
    static const int64_t year_2001_ms = INT64_C(1000000000000), year_2200_ms = INT64_C(7258118400000);
    struct span rest = value;
    int64_t number, time_of_day_ns;
    if (date_take(&rest, date))
        return;
    if ((number_take_scaled(&rest, 3, &number) || number_take_whole(&rest, &number)) && rest.len == 0) {
        while (number >= year_2200_ms)
            number /= 1000;
        *date = number >= year_2001_ms ? (struct date){ number, 0 } : *date;
    } else {
        dates_take(&value, date, &time_of_day_ns);
    }
}
