#include "base/units.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

#include "base/number.h"

static const struct label unknown = { "unknown" };

struct label units_label(const char *format, ...)
{
    struct label label;
    va_list args;
    va_start(args, format);
    vsnprintf(label.text, sizeof label.text, format, args);
    va_end(args);
    return label;
}

struct label units_bytes(double bytes)
{
    double size = fabs(bytes);
    if (!isfinite(bytes))
        return unknown;
    if (size < KB)
        return units_label("%.0fB", bytes);
    if (size < MB)
        return units_label("%.0fK", bytes / KB);
    if (size < GB)
        return units_label("%.*fM", size < 99.95 * MB ? 1 : 0, bytes / MB);
    return units_label("%.*fG", size < 10 * GB ? 2 : 1, bytes / GB);
}

struct label units_duration(double ms)
{
    double size = fabs(ms);
    if (!isfinite(ms))
        return unknown;
    if (size < 999.5)
        return units_label("%.*f ms", size == 0 ? 0 : size < 1 ? 3 : size < 99.95 ? 1 : 0, ms);
    if (size < 120e3)
        return units_label("%.*f s", size < 10e3 ? 2 : 1, ms / 1e3);
    if (size < 7200e3)
        return units_label("%.1f min", ms / 60e3);
    if (size < 172800e3)
        return units_label("%.1f h", ms / 3600e3);
    return units_label("%.1f days", ms / 86400e3);
}

struct label units_percent(double pct)
{
    if (!isfinite(pct))
        return unknown;
    /* Near 0 and 100 one decimal would claim "none" or "all". */
    bool near_an_end = (pct > 0 && pct < 0.1) || (pct > 99.9 && pct < 100);
    return near_an_end ? units_label("%.2f%%", fmin(fmax(pct, 0.01), 99.99)) : units_label("%.1f%%", pct);
}

struct label units_count(double count)
{
    if (!(fabs(count) < 1e18))
        return unknown;
    struct label digits = units_label("%.0f", count), grouped = { "" };
    size_t len = strlen(digits.text), out = 0;
    for (size_t i = 0; i < len; i++) {
        if (i > 0 && is_digit(digits.text[i - 1]) && (len - i) % 3 == 0)
            grouped.text[out++] = ',';
        grouped.text[out++] = digits.text[i];
    }
    return grouped;
}

struct label units_number(enum unit unit, double number)
{
    if (!isfinite(number))
        return isnan(number) ? unknown : units_label("unlimited");
    switch (unit) {
    case UNIT_MS:
        return units_duration(number);
    case UNIT_S:
        return units_duration(number * 1000);
    case UNIT_BYTES:
        return units_bytes(number);
    case UNIT_BYTES_PER_S:
        return units_label("%s/s", units_bytes(number).text);
    case UNIT_PCT:
        return number > 0 && number < 0.005 ? units_label("<0.01%%") : units_percent(number);
    case UNIT_BOOL:
        return units_label(number != 0 ? "yes" : "no");
    default:
        return fabs(number) >= 99.5 || number == round(number) ? units_count(number) : units_label("%.3g", number);
    }
}

/* Reads a typed number, and leaves its unit in *unit. A comma could be a decimal mark or group thousands. */
static bool take_typed_number(const char *text, double *value, const char **unit)
{
    struct span rest = span_trim(span_of(text));
    int64_t millionths;
    if (strchr(text, ',') != NULL || !number_take_scaled(&rest, 6, &millionths))
        return false;
    *value = (double)millionths / 1e6;
    *unit = span_trim(rest).ptr;
    return true;
}

bool units_parse_bytes(const char *text, double *bytes, struct error *err)
{
    double value;
    const char *unit;
    if (take_typed_number(text, &value, &unit)) {
        int shift = *unit == '\0' ? 0 : number_unit_shift((char)toupper((unsigned char)*unit++));
        bool plain = *unit == '\0' || !strcasecmp(unit, "b") || !strcasecmp(unit, "i") || !strcasecmp(unit, "ib");
        if (shift >= 0 && plain) {
            *bytes = floor(ldexp(value, shift));
            return true;
        }
    }
    return error_set(err, "'%s' is not a size such as 512m or 1.5g", text);
}

/* Removes one number and its unit, and adds them to the sum. */
static bool take_duration(struct span *text, bool may_lack_unit, double *seconds)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = { { "", 1 },     { "ms", 1e-3 }, { "s", 1 },     { "sec", 1 },     { "m", 60 },
                  { "min", 60 }, { "h", 3600 },  { "d", 86400 }, { "day", 86400 }, { "days", 86400 } };
    int64_t millionths;
    if (!number_take_scaled(text, 6, &millionths))
        return false;
    span_skip_spaces(text);
    struct span unit = { text->ptr, 0 };
    while (unit.len < text->len && is_letter(unit.ptr[unit.len]))
        unit.len++;
    *text = span_trim(span_after(*text, unit.len));
    for (size_t i = may_lack_unit && text->len == 0 ? 0 : 1; i < COUNT_OF(units); i++) {
        if (span_is(unit, units[i].name)) {
            *seconds += (double)millionths / 1e6 * units[i].seconds;
            return true;
        }
    }
    return false;
}

bool units_parse_duration(const char *text, int64_t *ns, struct error *err)
{
    struct span rest = span_trim(span_of(text));
    double seconds = 0;
    bool ok = strchr(text, ',') == NULL && take_duration(&rest, true, &seconds);
    while (ok && rest.len > 0)
        ok = take_duration(&rest, false, &seconds);
    if (!ok || seconds >= 4e9)
        return error_set(err, "'%s' is not a duration such as 500ms, 90s, 10m or 2h", text);
    *ns = llround(seconds * NS_PER_S);
    return true;
}
