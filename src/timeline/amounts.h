/* Arithmetic on amounts, in which unknown stays unknown. */
#ifndef GCWHY_TIMELINE_AMOUNTS_H
#define GCWHY_TIMELINE_AMOUNTS_H

#include "timeline/event.h"

static inline struct amount amount_plus(struct amount a, struct amount b)
{
    return amount_of(amount_known(a) && amount_known(b) ? (int64_t)a.plus_one + b.plus_one - 2 : -1);
}

/* Unknown if it would be negative. */
static inline struct amount amount_minus(struct amount a, struct amount b)
{
    return amount_of(amount_known(a) && amount_known(b) ? (int64_t)a.plus_one - b.plus_one : -1);
}

/* Keeps the phase if it is among the longest of its pause so far. */
static inline void collection_keep_phase(struct collection_detail *collection, uint16_t name, struct amount us)
{
    size_t shortest = 0;
    for (size_t i = 1; i < PHASES_KEPT; i++)
        if (collection->phase_us[i] < collection->phase_us[shortest])
            shortest = i;
    if (name != NAME_NONE && amount_known(us) && us.plus_one - 1 > collection->phase_us[shortest]) {
        collection->phase_us[shortest] = us.plus_one - 1;
        collection->phase_name[shortest] = name;
    }
}

#endif
