#include "timeline/regions.h"

#include "timeline/amounts.h"

static void scale(struct amount *count, struct amount region_kb)
{
    bool known = amount_known(*count) && amount_known(region_kb);
    uint64_t kb = (uint64_t)(count->plus_one - 1) * (region_kb.plus_one - 1);
    *count = amount_of(known && kb < UINT32_MAX ? (int64_t)kb : -1);
}

static void scale_space(struct space *space, struct amount region_kb)
{
    scale(&space->before_kb, region_kb);
    scale(&space->after_kb, region_kb);
    scale(&space->capacity_after_kb, region_kb);
}

void regions_to_sizes(struct event *event, struct detail *detail, struct amount region_kb)
{
    scale_space(&detail->eden, region_kb);
    scale_space(&detail->survivor, region_kb);
    scale_space(&detail->old, region_kb);
    scale(&detail->humongous_before_kb, region_kb);
    scale(&detail->humongous_after_kb, region_kb);
    detail->young.before_kb = amount_plus(detail->eden.before_kb, detail->survivor.before_kb);
    detail->young.after_kb = amount_plus(detail->eden.after_kb, detail->survivor.after_kb);
    event->flags &= ~(uint32_t)EVENT_IN_REGIONS;
}

struct amount regions_infer_kb(const struct run *run)
{
    double heap_kb = 0, regions = 0;
    for (size_t i = 0; i < run->events.count && regions < 100000; i++) {
        const struct event *event = &run->events.items[i];
        const struct detail *detail = run_detail(run, event);
        double count = amount_value(detail->eden.before_kb) + amount_value(detail->survivor.before_kb) +
                       amount_value(detail->old.before_kb) + amount_value(detail->humongous_before_kb);
        if ((event->flags & EVENT_IN_REGIONS) != 0 && !isnan(count) && amount_known(event->heap_before_kb)) {
            heap_kb += amount_value(event->heap_before_kb) + 512; /* it was cut to whole M */
            regions += count;
        }
    }
    /* A region is a power of two from 1M, and those in use are on average more than half full. */
    double power = ceil(log2(heap_kb / regions / 1.15));
    return amount_of(power >= 10 && power <= 19 ? 1 << (int)power : -1);
}
