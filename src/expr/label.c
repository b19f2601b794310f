/* Values as people read them. */
#include "expr/expr.h"

static struct label plain_label(double number)
{
    return fabs(number) >= 99.5 || number == round(number) ? units_count(number) : units_label("%.3g", number);
}

static struct label number_label(double number, struct type type)
{
    if (isinf(number))
        return units_label("unlimited");
    if (type.kind == TYPE_TRUTH)
        return units_label("%s", number != 0 ? "yes" : "no");
    if (type.kind == TYPE_PERCENT)
        return units_percent(number);
    if (type.bytes == 0 && type.time == 1)
        return units_duration(type.in_seconds ? number * 1000 : number);
    struct label label = type.bytes == 1 ? units_bytes(number) : plain_label(number);
    return type.time == -1 ? units_label("%s/s", label.text) : label;
}

struct label value_label(struct metric_value value, struct type type)
{
    if (isnan(value.number))
        return units_label("%s", value.text != NULL ? value.text : "unknown");
    if (value.low == value.high)
        return number_label(value.number, type);
    struct label low = number_label(value.low, type), high = number_label(value.high, type);
    if (isinf(value.high))
        return units_label("at least %s", low.text);
    if (isinf(value.low))
        return units_label("at most %s", high.text);
    return strcmp(low.text, high.text) == 0 ? low : units_label("%s to %s", low.text, high.text);
}
