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
    double all[LIFETIME_COUNT], still_live[LIFETIME_COUNT];
    memcpy(still_live, young->still_live, sizeof still_live);
    /* From the oldest down, each age moves up by one, and eden becomes the first. */
    for (enum lifetime kind = 0; kind < LIFETIME_COUNT; kind++)
        all[kind] = young->fresh_bytes[kind] * possible;
    for (int age = young->ages; age > 0; age--) {
        double *to = young->aged_bytes[age];
        const double *from = young->aged_bytes[age - 1];
#pragma GCC unroll 4
        for (enum lifetime kind = 0; kind < LIFETIME_COUNT; kind++)
            all[kind] += to[kind] = from[kind] * still_live[kind];
    }
    for (enum lifetime kind = 0; kind < LIFETIME_COUNT; kind++)
        young->aged_bytes[0][kind] = young->fresh_bytes[kind] * possible;
    int ages = young->ages < young->threshold ? young->ages + 1 : young->threshold;
    double promoted = 0, large = all[LIFE_LARGE];
    for (int age = ages; age <= young->ages; age++)
        promoted += sum_of(young->aged_bytes[age]);
    double staying = ages > 0 ? larger(sum_of(all) - promoted, 0) : 0;

    /* Objects are copied in the order in which they are found, so an overflow takes from all ages alike. */
    double survived = smaller(staying, survivor_capacity_bytes), fitting = survived / staying;
    for (int age = 0; age < ages && survived < staying; age++) {
        for (enum lifetime kind = 0; kind < LIFETIME_COUNT; kind++)
            young->aged_bytes[age][kind] *= fitting;
    }
    struct scavenge gc = { young->eden_bytes, survived, promoted + staying - survived, large, survived < staying };
    young_empty(young);
    young->ages = ages;
    young->survivor_bytes = survived;
    return gc;
}

void young_adjust_threshold(struct young *young, double desired_bytes, double max_threshold)
{
    int threshold = young->survivor_bytes > desired_bytes ? 1 : young->ages + 1;
    for (double total = 0; threshold <= young->ages; threshold++) {
        total += sum_of(young->aged_bytes[threshold - 1]);
        if (total > desired_bytes)
            break;
    }
    young->threshold = (int)smaller(threshold > young->ages ? OLDEST_AGE : threshold, max_threshold);
}
