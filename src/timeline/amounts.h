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

static inline void amount_fill(struct amount *amount, struct amount otherwise)
{
    if (!amount_known(*amount))
        *amount = otherwise;
}

static inline void collection_set_tenuring(struct collection_detail *collection, struct amount threshold,
                                           struct amount most)
{
    collection->tenuring_plus_one = threshold.plus_one <= UINT8_MAX ? (uint8_t)threshold.plus_one : 0;
    collection->max_tenuring_plus_one = most.plus_one <= UINT8_MAX ? (uint8_t)most.plus_one : 0;
}

static inline void collection_set_times(struct collection_detail *collection, const struct amount user_sys_real_ms[3])
{
    collection->user_ms = user_sys_real_ms[0];
    collection->sys_ms = user_sys_real_ms[1];
    collection->real_ms = user_sys_real_ms[2];
}

/* Takes a heap summary's line, from before or after a pause. */
static inline void metaspace_set_side(struct metaspace_sizes *sizes, bool after, struct amount used_kb,
                                      struct amount committed_kb)
{
    *(after ? &sizes->used_after_kb : &sizes->used_before_kb) = used_kb;
    *(after ? &sizes->committed_after_kb : &sizes->committed_before_kb) = committed_kb;
}

/* A summary of the heap gives its generations and not their sum. */
static inline void sample_sum_generations(struct event *sample, const struct detail *detail)
{
    sample->heap_after_kb = amount_plus(detail->young.after_kb, detail->old.after_kb);
    sample->heap_capacity_kb = amount_plus(detail->young.capacity_after_kb, detail->old.capacity_after_kb);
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
