#include "base/estimate.h"

#include <string.h>

static bool read_the_same(struct label a, struct label b)
{
    return strcmp(a.text, b.text) == 0;
}

/* Whether the high bound says nothing: no share of a whole is over 100%. */
static bool is_open_above(enum unit unit, struct estimate estimate)
{
    return !isfinite(estimate.high) || (unit == UNIT_PCT && estimate.high == 100 && estimate.low > 0);
}

struct label estimate_range_label(enum unit unit, struct estimate estimate)
{
    struct label low = units_number(unit, estimate.low), high = units_number(unit, estimate.high);
    if (!(estimate.low < estimate.high) || read_the_same(low, high) || (isinf(estimate.low) && isinf(estimate.high)))
        return units_label("%s", "");
    if (is_open_above(unit, estimate))
        return units_label("at least %s", low.text);
    bool is_open_below = isinf(estimate.low) || (unit == UNIT_BYTES && estimate.low == 0);
    return is_open_below ? units_label("at most %s", high.text) : units_label("%s to %s", low.text, high.text);
}

struct label estimate_label(enum unit unit, struct estimate estimate)
{
    if (estimate.text != NULL)
        return units_label("%s", estimate.text);
    struct label best = units_number(unit, estimate.value), range = estimate_range_label(unit, estimate);
    if (range.text[0] == '\0')
        return isnan(estimate.value) && isfinite(estimate.low) ? units_number(unit, estimate.low) : best;
    bool is_inside = !isnan(estimate.value) && isfinite(estimate.low) && !is_open_above(unit, estimate) &&
                     !read_the_same(best, units_number(unit, estimate.low)) &&
                     !read_the_same(best, units_number(unit, estimate.high));
    return is_inside ? units_label("about %s (%s)", best.text, range.text) : range;
}
