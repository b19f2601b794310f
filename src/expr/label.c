/* The unit in which a value of an expression's type is read. */
#include "expr/expr.h"

static enum unit unit_of_type(struct type type)
{
    if (type.kind == TYPE_TRUTH || type.kind == TYPE_PERCENT)
        return type.kind == TYPE_TRUTH ? UNIT_BOOL : UNIT_PCT;
    if (type.bytes == 1)
        return type.time == -1 ? UNIT_BYTES_PER_S : UNIT_BYTES;
    return type.bytes != 0 || type.time != 1 ? UNIT_RATIO : type.in_seconds ? UNIT_S : UNIT_MS;
}

struct label value_label(struct estimate value, struct type type)
{
    enum unit unit = unit_of_type(type);
    struct label label = estimate_label(unit, value);
    bool is_plain_rate = unit == UNIT_RATIO && type.time == -1 && isfinite(value.value);
    return is_plain_rate ? units_label("%s/s", label.text) : label;
}
