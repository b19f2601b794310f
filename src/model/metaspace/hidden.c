/* Committed metaspace where the input does not show it. The JVM logs no size at the end of most concurrent cycles, so
 * we assume that classes go on being loaded at the pace of the moments before, and give a wide range for that. */
#include "model/metaspace/track.h"

/* A pace is taken from the moments that cover this much growth or this many times the span, but from no more than so
 * many moments. */
#define PACE_GROWTH_BYTES ((double)(4 * MB))
enum { PACE_SPANS = 20, PACE_MOMENTS = 8 };

/* How far class loading may stray from its recent pace. From launch it looks slower than it is, as the JVM starts. */
static const struct estimate pace_spread = { 1, 0.2, 1.8, NULL }, launch_pace_spread = { 1.5, 0.2, 6, NULL };

/* Memory is committed in lumps of up to this much, however short the span. */
#define LUMP_BYTES ((double)(256 * KB))

/* Each end of a span is logged in whole ms. */
#define CLOCK_ERROR_NS ((double)(2 * NS_PER_MS))

struct outlook hidden_outlook(const struct track *track, const struct moment *unload)
{
    struct outlook outlook = { 0 };
    if (track->moments.count == 0)
        return outlook;
    const struct moment *end = track->moments.items + track->moments.count;
    for (const struct moment *moment = unload != NULL ? unload + 1 : track->moments.items; moment < end; moment++) {
        if (moment->kind == MOMENT_UNLOAD || moment->kind == MOMENT_GAP)
            break;
        outlook.still_loading |= outlook.size != NULL && moment->used_kb.plus_one > outlook.size->used_kb.plus_one + KB;
        if (outlook.size == NULL && amount_known(moment->committed_kb))
            outlook.size = moment;
        if (moment_is_named_hit(moment)) {
            outlook.hit = moment;
            break;
        }
    }
    return outlook;
}

/* Bytes per nanosecond; NAN if the moments show none. */
static double recent_pace(const struct track *track, const struct moment *last, double span_ns, bool *from_launch)
{
    double pace = NAN, grown_bytes = 0, took_ns = 0;
    const struct moment *later = last;
    for (int looked = 0; looked < PACE_MOMENTS; looked++) {
        if (last - track->moments.items == looked) {
            *from_launch = isnan(pace) && track->from_start && later->work_ns > 0;
            return *from_launch ? later->solved_kb * (double)KB / (double)later->work_ns : pace;
        }
        const struct moment *earlier = last - looked - 1;
        if (earlier->kind == MOMENT_GAP)
            break;
        if (isnan(earlier->solved_kb))
            continue;
        if (later->kind != MOMENT_UNLOAD || earlier->kind == MOMENT_UNLOAD) {
            /* While memory that stayed committed is being filled again, only the used size grows. */
            double used_kb = amount_value(later->used_kb) - amount_value(earlier->used_kb);
            grown_bytes += fmax(fmax(later->solved_kb - earlier->solved_kb, used_kb), 0) * KB;
            took_ns += (double)(later->work_ns - earlier->work_ns);
        }
        later = earlier;
        pace = took_ns > 0 ? grown_bytes / took_ns : NAN;
        if (took_ns > 0 &&
            (took_ns >= PACE_SPANS * span_ns || (grown_bytes >= PACE_GROWTH_BYTES && took_ns >= span_ns)))
            break;
    }
    return pace;
}

struct estimate hidden_growth(const struct track *track, const struct moment *last, const struct moment *next,
                              double span_ns)
{
    bool from_launch = false;
    double pace = last != NULL ? recent_pace(track, last, span_ns, &from_launch) : NAN;
    double onward = NAN;
    if (last != NULL && next != NULL && next->work_ns > last->work_ns)
        onward =
            (amount_bytes(next->committed_kb) - last->solved_kb * (double)KB) / (double)(next->work_ns - last->work_ns);
    double fastest = onward > 0 || !isnan(pace) ? fmax(pace, onward) : NAN;
    if (isnan(fastest))
        return estimate_of(0, 0, INFINITY);
    struct estimate spread = from_launch ? launch_pace_spread : pace_spread;
    double bytes = fastest * fmax(span_ns, 0);
    double most_bytes = (bytes + fastest * CLOCK_ERROR_NS) * spread.high + LUMP_BYTES;
    return estimate_of(bytes * spread.value, bytes * spread.low, bytes > 0 ? most_bytes : 0);
}

static struct estimate left_as_logged(const struct track *track, const struct moment *unload,
                                      const struct unloading_clues *clues)
{
    struct estimate left = moment_size(unload, unload->committed_kb);
    if (moment_is(unload, MOMENT_LATE)) {
        struct estimate since = hidden_growth(track, clues->last, NULL, unload->late_ns);
        left.value -= floor(since.value * IN_CYCLE_PACE / LUMP_BYTES) * LUMP_BYTES;
        left.low = fmax(left.low - (isfinite(since.high) ? since.high : MB), 0);
    }
    return estimate_tidied(left);
}

/* JDK 8 shows only used metaspace. It gives back whole mappings alone, so about half of what was freed stays. */
static struct estimate left_by_used(const struct moment *unload, const struct unloading_clues *clues)
{
    double used_bytes = amount_bytes(unload->used_kb);
    double freed_bytes = fmax(clues->used_before_bytes - used_bytes, 0);
    struct estimate left = clues->before;
    left.value -= left.value * freed_bytes / fmax(clues->used_before_bytes, 1) / 2;
    left.low = fmax(left.low - freed_bytes * MAX_COMMITTED_PER_USED, used_bytes);
    return left;
}

double hidden_packed_bytes(const struct track *track, const struct moment *unload, const struct unloading_clues *clues)
{
    const struct moment *next = clues->outlook.size;
    if (next == NULL)
        return NAN;
    double span_ns = (double)(next->work_ns - unload->work_ns);
    return amount_bytes(next->committed_kb) - hidden_growth(track, clues->last, next, span_ns).value;
}

static struct estimate left_by_neighbours(const struct track *track, const struct moment *unload,
                                          const struct unloading_clues *clues)
{
    const struct moment *next = clues->outlook.size, *last = clues->last;
    struct estimate left = estimate_of(fmin(clues->before.value, clues->earlier_left_bytes), 0, clues->before.high);
    if (next == NULL)
        return left;
    struct estimate later = moment_size(next, next->committed_kb);
    struct estimate since = hidden_growth(track, last, next, (double)(next->work_ns - unload->work_ns));
    left.low = fmax(fmin(later.low - since.high, clues->before.low), 0);
    left.high = fmin(left.high, later.high);

    /* If the next size is not what the pace would give, either classes were unloaded or loading slowed down. */
    bool fell =
        later.high < clues->before.low || (last != NULL && amount_value(next->used_kb) < amount_value(last->used_kb));
    double packed = hidden_packed_bytes(track, unload, clues);
    bool falls_short =
        clues->outlook.still_loading && clues->before.value - packed > since.value / 2 && next->event != unload->event;
    bool unloaded = fell || falls_short || !isnan(clues->earlier_left_bytes);
    if (unloaded && packed > 0 &&
        (clues->outlook.still_loading || isnan(clues->earlier_left_bytes) || packed > clues->earlier_left_bytes))
        left.value = fmin(packed + clues->retained_share * (clues->before.value - packed), clues->before.value);
    return left;
}

struct estimate hidden_left(const struct track *track, const struct moment *unload, const struct unloading_clues *clues)
{
    if (amount_known(unload->committed_kb))
        return left_as_logged(track, unload, clues);
    bool shows_used = amount_known(unload->used_kb) && !isnan(clues->used_before_bytes);
    return estimate_tidied(shows_used ? left_by_used(unload, clues) : left_by_neighbours(track, unload, clues));
}
