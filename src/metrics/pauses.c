/* How long the application stood still. */
#include "metrics/measure.h"

/* The pauses, less some of the shortest, which have been set aside to make the higher percentiles quick. */
struct ranking {
    double *ns;
    size_t count, set_aside;
    double lost;
};

/* The pause at a rank from 1; beyond either end, the least and the most that a lost pause can have been. */
static double pause_at_rank_ns(const struct ranking *ranking, double rank)
{
    double count = (double)ranking->count, place = rank - (double)ranking->set_aside;
    if (place < 1 || place > count)
        return place < 1 ? 0 : INFINITY;
    return stats_percentile(ranking->ns, ranking->count, 100 * (place - 0.5) / count);
}

static void set_aside_below(struct ranking *ranking, double limit_ns)
{
    size_t kept = 0;
    for (size_t i = 0; i < ranking->count; i++) {
        double ns = ranking->ns[kept] = ranking->ns[i];
        kept += ns >= limit_ns;
    }
    ranking->set_aside += ranking->count - kept;
    ranking->count = kept;
}

/* Call with rising percentiles. The bounds are where one would be if every lost pause were shorter, or longer, than all
 * that were seen. */
static struct estimate percentile_ms(struct ranking *ranking, int per_mille)
{
    double seen = (double)(ranking->count + ranking->set_aside), lost = ranking->lost;
    double ns = pause_at_rank_ns(ranking, ceil(per_mille * seen / 1000)), ms = ns / NS_PER_MS;
    if (lost == 0) {
        set_aside_below(ranking, ns);
        return estimate_exact(ms);
    }
    if (isinf(lost))
        return estimate_between(ms, 0, INFINITY);
    double rank = ceil(per_mille * (seen + lost) / 1000);
    return estimate_between(ms, pause_at_rank_ns(ranking, rank - lost) / NS_PER_MS,
                            pause_at_rank_ns(ranking, rank) / NS_PER_MS);
}

struct estimate pause_percentile_ms(const struct measure *m, double_list *ns, int per_mille)
{
    struct ranking ranking = { ns->items, ns->count, 0, m->all.lost_pauses };
    return ns->count > 0 ? percentile_ms(&ranking, per_mille) : estimate_unknown();
}

static void measure_longest(struct measure *m, const struct event *pause)
{
    const struct collection_detail *detail = &run_detail(m->run, pause)->collection;
    size_t longest = 0;
    for (size_t i = 1; i < PHASES_KEPT; i++)
        longest = detail->phase_us[i] > detail->phase_us[longest] ? i : longest;
    SET(m, longest_pause_at_s, run_time_s(m->run, event_start_ns(pause)));
    SET_TEXT(m, longest_pause_kind, event_kind_id(pause->kind));
    SET_TEXT(m, longest_pause_cause, names_text(m->run->names, pause->cause));
    SET_TEXT(m, longest_pause_phase, names_text(m->run->names, detail->phase_name[longest]));
    if (detail->phase_name[longest] != NAME_NONE)
        SET(m, longest_pause_phase_ms, detail->phase_us[longest] / 1000.0);
}

static void measure_each_pause(struct measure *m)
{
    struct census *census = &m->census;
    if (m->all.pauses.count == 0) { /* no pause exceeded any budget */
        VALUE(m, pause_p50_ms) = VALUE(m, pause_p90_ms) = VALUE(m, pause_p95_ms) = VALUE(m, pause_p99_ms) =
            VALUE(m, pause_p999_ms) = VALUE(m, pause_max_ms);
        return;
    }
    measure_longest(m, census->longest_pause);
    struct ranking ranking = { census->pause_ns.items, census->pause_ns.count, 0, m->all.lost_pauses };
    SET_VALUE(m, pause_p50_ms, percentile_ms(&ranking, 500));
    SET_VALUE(m, pause_p90_ms, percentile_ms(&ranking, 900));
    SET_VALUE(m, pause_p95_ms, percentile_ms(&ranking, 950));
    SET_VALUE(m, pause_p99_ms, percentile_ms(&ranking, 990));
    SET_VALUE(m, pause_p999_ms, percentile_ms(&ranking, 999));
}

void measure_pauses(struct measure *m)
{
    if (m->run->shows.pauses)
        measure_each_pause(m);
    struct estimate total = VALUE(m, pause_total_ms), count = VALUE(m, pause_count), paused = VALUE(m, pause_time_pct);
    SET_VALUE(m, pause_mean_ms,
              estimate_between(quotient(total.value, count.value), quotient(total.low, count.high),
                               quotient(total.high, count.low)));
    SET_VALUE(m, throughput_pct, estimate_between(100 - paused.value, 100 - paused.high, 100 - paused.low));
}
