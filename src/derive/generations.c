#include "derive/generations.h"

#include "base/unknown.h"

struct generations heap_generations_in_detail(const struct run *run, const struct event *event)
{
    const struct detail *detail = run_detail(run, event);
    struct generations sizes = {
        amount_bytes(detail->young.before_kb),
        amount_bytes(detail->young.after_kb),
        amount_bytes(detail->young.capacity_after_kb),
        amount_bytes(detail->old.before_kb) + either(amount_bytes(detail->humongous_before_kb), 0),
        amount_bytes(detail->old.after_kb) + either(amount_bytes(detail->humongous_after_kb), 0),
        amount_bytes(detail->old.capacity_after_kb),
    };
    if (isnan(sizes.young_after_bytes)) {
        sizes.young_before_bytes = amount_bytes(detail->eden.before_kb) + amount_bytes(detail->survivor.before_kb);
        sizes.young_after_bytes = amount_bytes(detail->eden.after_kb) + amount_bytes(detail->survivor.after_kb);
        sizes.young_capacity_bytes =
            amount_bytes(detail->eden.capacity_after_kb) + amount_bytes(detail->survivor.capacity_after_kb);
    }
    if ((event->flags & EVENT_HEAP_IN_MB) != 0)
        return sizes;

    double before = amount_bytes(event->heap_before_kb), after = amount_bytes(event->heap_after_kb);
    double capacity = amount_bytes(event->heap_capacity_kb);
    if (isnan(sizes.old_after_bytes)) {
        sizes.old_before_bytes = rise_of(sizes.young_before_bytes, before, MB);
        sizes.old_after_bytes = rise_of(sizes.young_after_bytes, after, MB);
        sizes.old_capacity_bytes = capacity - sizes.young_capacity_bytes;
    } else if (isnan(sizes.young_after_bytes)) {
        sizes.young_before_bytes = rise_of(sizes.old_before_bytes, before, KB);
        sizes.young_after_bytes = rise_of(sizes.old_after_bytes, after, KB);
        sizes.young_capacity_bytes = capacity - sizes.old_capacity_bytes;
    }
    return sizes;
}
