/* The heap's sizes. */
#include "metrics/measure.h"

void measure_heap(struct measure *m)
{
    double used_bytes = NAN;
    for (const struct event *event = m->first; event < m->end; event++)
        used_bytes = fmax(used_bytes, fmax(amount_bytes(event->heap_before_kb), amount_bytes(event->heap_after_kb)));
    SET(m, heap_used_peak_bytes, used_bytes);
}
