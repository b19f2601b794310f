#include "derive/counters.h"

enum { FULL_PCT = 99 };

double counters_old_pct(const struct run *run, const struct event *row)
{
    const struct detail *detail = run_detail(run, row);
    return either(percent(amount_value(detail->old.after_kb), amount_value(detail->old.capacity_after_kb)),
                  amount_value(detail->counters.old_used_bp) / 100);
}

/* With old full no young GC can run, so a JVM that shows none is running Full GCs in their place, and CMS gets no cycle
 * done between them. That is unless eden is merely filling, as in an idle JVM. Where the rows do not show eden, we
 * assume that it is not. */
static bool is_stuck(const struct run *run, const struct event *earlier, const struct event *row)
{
    const struct space *from = &run_detail(run, earlier)->eden, *to = &run_detail(run, row)->eden;
    bool is_filling = amount_value(to->after_kb) >= amount_value(from->after_kb) &&
                      percent(amount_value(to->after_kb), amount_value(to->capacity_after_kb)) < FULL_PCT;
    return !is_filling && counters_old_pct(run, earlier) >= FULL_PCT && counters_old_pct(run, row) >= FULL_PCT;
}

/* Only a Full GC empties both survivors, or empties eden without a young GC; and marking leaves a cause of its own,
 * which a young GC then replaces. */
double counters_sure_full_gcs(const struct run *run, const struct event *earlier, const struct event *row,
                              double young_gcs, double count)
{
    const struct detail *from = run_detail(run, earlier), *to = run_detail(run, row);
    bool names_marking = row->cause == CAUSE_CMS_INITIAL_MARK || row->cause == CAUSE_CMS_FINAL_REMARK;
    bool is_routine = names_marking || row->cause == NAME_NONE || row->cause == CAUSE_NO_GC ||
                      row->cause == CAUSE_GC_LOCKER || (row->cause == CAUSE_ALLOCATION_FAILURE && young_gcs > 0);
    if (young_gcs == 0 && !names_marking && is_stuck(run, earlier, row))
        return count;
    return !is_routine || (amount_value(from->survivor.after_kb) > 0 && amount_value(to->survivor.after_kb) == 0) ||
           (young_gcs == 0 && amount_value(to->eden.after_kb) < amount_value(from->eden.after_kb));
}
