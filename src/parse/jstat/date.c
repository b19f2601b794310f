/* The dates that shell loops put before jstat's lines. */
#include "parse/jstat/line.h"

/* The parts seen so far. Their order depends on the locale. */
struct parts {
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
static bool take_calendar_day(struct span *text, struct parts *parts)
{
    struct span rest = *text;
    int64_t numbers[3];
    for (size_t i = 0; i < 3; i++)
        if (!number_take_whole(&rest, &numbers[i]) || numbers[i] > 9999 ||
            (i < 2 && !span_take(&rest, "/") && !span_take(&rest, "-") && !span_take(&rest, ".")))
            return false;
    if (numbers[0] >= 1970)
        *parts = (struct parts){ (int)numbers[0], (int)numbers[1], (int)numbers[2], parts->time_ms, DATE_NO_ZONE };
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

/* One word of "Sat Jan  2 17:34:56 UTC 2027" or "Sat 02 Jan 2027 05:34:56 PM UTC", after the weekday. */
static bool take_part(struct span *text, struct parts *parts)
{
    struct span rest = span_trim(*text);
    if (parts->time_ms >= 0 || !take_time(&rest, &parts->time_ms)) {
        struct span word = span_take_word(&rest), digits = word;
        int month = index_among("JanFebMarAprMayJunJulAugSepOctNovDec", word);
        int64_t number;
        bool is_number = number_take_whole(&digits, &number) && digits.len == 0;
        if (parts->month == 0 && month >= 0)
            parts->month = month + 1;
        else if (parts->day == 0 && is_number && word.len <= 2)
            parts->day = (int)number;
        else if (parts->year == 0 && is_number && word.len == 4)
            parts->year = (int)number;
        else if (parts->time_ms >= 0 && is_zone(word))
            parts->utc_offset_min = span_is(word, "UTC") || span_is(word, "GMT") ? 0 : DATE_NO_ZONE;
        else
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

bool jstat_take_date(struct span *text, struct date *date, int64_t *time_of_day_ns)
{
    struct span rest = *text;
    struct parts parts = { .time_ms = -1, .utc_offset_min = DATE_NO_ZONE };
    bool bracketed = span_take(&rest, "[");
    if (index_among("MonTueWedThuFriSatSun", rest) >= 0) {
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
