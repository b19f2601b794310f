/* Every stop of the application, where the log has them. */
#include "metrics/measure.h"

enum { SLOW_TO_REACH_US = 100000 };

static int64_t ns_of(struct amount us)
{
    return amount_known(us) ? (int64_t)amount_value(us) * NS_PER_US : 0;
}

/* A tie goes to the first name in the alphabet, as the numbers of names vary from run to run. */
static void set_top_operation(struct measure *m, const int64_t *ns_by_name)
{
    const struct names *names = m->run->names;
    unsigned top = NAME_NONE;
    for (unsigned name = NAME_NONE + 1; name < NAME_LIMIT; name++) {
        if (ns_by_name[name] > 0 &&
            (top == NAME_NONE || ns_by_name[name] > ns_by_name[top] ||
             (ns_by_name[name] == ns_by_name[top] && strcmp(names_text(names, name), names_text(names, top)) < 0)))
            top = name;
    }
    SET_TEXT(m, other_stop_operation, names_text(names, top));
    SET(m, other_stop_operation_ms, top != NAME_NONE ? ms_of(ns_by_name[top]) : NAN);
}

void measure_safepoints(struct measure *m)
{
    const struct run *run = m->run;
    if (run->safepoints.count == 0)
        return;
    struct tally all = { 0 }, other = { 0 }, slow = { 0 };
    double reaching_max_us = NAN;
    bool lacks_reaching = false; /* beside stops that have it, its line was cut */
    int64_t *ns_by_name = alloc_zeroed(NAME_LIMIT, sizeof *ns_by_name);
    for (size_t i = run->window.first_safepoint; i < run->window.end_safepoint; i++) {
        const struct safepoint *stop = &run->safepoints.items[i];
        tally_add(&all, ns_of(stop->total_us));
        reaching_max_us = larger(reaching_max_us, amount_value(stop->reaching_us));
        lacks_reaching |= !amount_known(stop->reaching_us);
        if (amount_value(stop->reaching_us) > SLOW_TO_REACH_US)
            tally_add(&slow, ns_of(stop->reaching_us));
        if (!stop->for_gc) {
            tally_add(&other, ns_of(stop->total_us));
            ns_by_name[stop->operation] += other.total_ns < INT64_MAX ? ns_of(stop->total_us) : 0;
        }
    }
    bool lost_any = m->all.lost_pauses > 0 || m->all.lost_details;
    SET_VALUE(m, safepoint_count, estimate_at_least((double)all.count, lost_any));
    SET_VALUE(m, safepoint_total_ms, estimate_at_least(ms_of(all.total_ns), lost_any));
    SET_VALUE(m, safepoint_max_ms, estimate_at_least(ms_of(all.max_ns), lost_any));
    SET_VALUE(m, other_stop_count, estimate_at_least((double)other.count, lost_any));
    SET_VALUE(m, other_stop_total_ms, estimate_at_least(ms_of(other.total_ns), lost_any));
    if (!isnan(reaching_max_us)) {
        lost_any |= lacks_reaching;
        SET_VALUE(m, safepoint_reaching_max_ms, estimate_at_least(reaching_max_us / 1000, lost_any));
        SET_VALUE(m, slow_safepoint_count, estimate_at_least((double)slow.count, lost_any));
        SET_VALUE(m, slow_safepoint_total_ms, estimate_at_least(ms_of(slow.total_ns), lost_any));
    }
    set_top_operation(m, ns_by_name);
    free(ns_by_name);
}
