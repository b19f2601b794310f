#include "model/heap/collectors/young.h"

void young_empty(struct young *young)
{
    young->eden_bytes = young->survivor_bytes = 0;
    young->ages = 0;
    for (enum lifetime kind = 0; kind < LIFETIME_COUNT; kind++) {
        young->fresh_bytes[kind] = 0;
        young->still_live[kind] = 1;
    }
}

void young_allocate(struct young *young, const struct lifetimes *lifetimes, const double shares[LIFETIME_COUNT],
                    double bytes)
{
    for (enum lifetime kind = 0; kind < LIFE_LASTING; kind++) {
        double life = lifetimes->mean_bytes[kind];
        if (!(life > 0))
            continue;
        double left = exp(-bytes / life);
        young->fresh_bytes[kind] = young->fresh_bytes[kind] * left + shares[kind] * life * (1 - left);
        young->still_live[kind] *= left;
    }
    young->fresh_bytes[LIFE_LASTING] += shares[LIFE_LASTING] * bytes;
}

static double sum_of(const double bytes[LIFETIME_COUNT])
{
    return bytes[LIFE_SHORT] + bytes[LIFE_LONG] + bytes[LIFE_LARGE] + bytes[LIFE_LASTING];
}

double young_fresh_bytes(const struct young *young)
{
    return smaller(sum_of(young->fresh_bytes), young->eden_bytes);
}

struct scavenge young_collect(struct young *young, double survivor_capacity_bytes)
{
    double fresh = sum_of(young->fresh_bytes), possible = fresh > young->eden_bytes ? young->eden_bytes / fresh : 1;
    double staying = 0, promoted = 0, large = 0;
    int ages = young->ages < young->threshold ? young->ages + 1 : young->threshold;
    /* From the oldest down, each age moves up by one. Eden is age 0. */
    for (int age = young->ages; age >= 0; age--) {
        double live[LIFETIME_COUNT];
        for (enum lifetime kind = 0; kind < LIFETIME_COUNT; kind++)
            live[kind] = age > 0 ? young->aged_bytes[age - 1][kind] * young->still_live[kind]
                                 : young->fresh_bytes[kind] * possible;
        *(age < ages ? &staying : &promoted) += sum_of(live);
        large += live[LIFE_LARGE];
        if (age < ages)
            memcpy(young->aged_bytes[age], live, sizeof live);
    }
    /* Objects are copied in the order in which they are found, so an overflow takes from all ages alike. */
    double survived = smaller(staying, survivor_capacity_bytes);
    for (int age = 0; age < ages && survived < staying; age++) {
        for (enum lifetime kind = 0; kind < LIFETIME_COUNT; kind++)
            young->aged_bytes[age][kind] *= survived / staying;
    }
    struct scavenge gc = { young->eden_bytes, survived, promoted + staying - survived, large, survived < staying };
    young_empty(young);
    young->ages = ages;
    young->survivor_bytes = survived;
    return gc;
}

void young_adjust_threshold(struct young *young, double desired_bytes, double max_threshold)
{
    int threshold = 1;
    for (double total = 0; threshold <= young->ages; threshold++) {
        total += sum_of(young->aged_bytes[threshold - 1]);
        if (total > desired_bytes)
            break;
    }
    young->threshold = (int)smaller(threshold > young->ages ? OLDEST_AGE : threshold, max_threshold);
}
