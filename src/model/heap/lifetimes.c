#include "model/heap/lifetimes.h"

#include "base/units.h"

/* Real programs have lives of all lengths. Two kinds, so far apart and with so many of the short one for each of the
 * long one, stand for that. Fitted on the benchmark's tuning programs. */
static const double LONG_TO_SHORT_LIFE = 12;
static const double SHORT_TO_LONG_COUNT = 0.7;

/* The young GCs of a long phase are all alike, and the survivor space has settled after this many. */
enum { SETTLING_GCS = 6 };

double lifetimes_usual_eden_bytes(const struct heap_demand *demand)
{
    double bytes = 0, gcs = 0;
    for (size_t i = 0; i < demand->phase_count; i++) {
        bytes += demand->phases[i].survival.eden_bytes;
        gcs += demand->phases[i].survival.gcs;
    }
    return bytes / gcs;
}

/* What makes the live set grow for good is the rise of its lowest value from each time on. */
static void find_lasting(const struct heap_demand *demand, struct lifetimes *lifetimes)
{
    double floor_after = INFINITY, floors[MOST_PHASES];
    for (size_t i = demand->phase_count; i-- > 0;) {
        const struct heap_phase *phase = &demand->phases[i];
        floors[i] = floor_after = fmin(floor_after, fmax(phase->live_bytes.value - phase->large_live_bytes, 0));
    }
    for (size_t i = 0; i < demand->phase_count; i++) {
        double before = i > 0 ? floors[i - 1] : demand->starts_warm ? floors[0] : 0;
        lifetimes->shares[i][LIFE_LASTING] = fmin((floors[i] - before) / demand->phases[i].allocated_bytes, 1);
    }
}

/* By Little's law, the humongous objects that are live equal their share of allocation times their life. */
static void find_large(const struct heap_demand *demand, struct lifetimes *lifetimes)
{
    double allocated = 0, held = 0;
    for (size_t i = 0; i < demand->phase_count; i++) {
        const struct heap_phase *phase = &demand->phases[i];
        allocated += phase->large_bytes;
        held += phase->large_live_bytes * phase->allocated_bytes;
        lifetimes->shares[i][LIFE_LARGE] = phase->large_bytes / phase->allocated_bytes;
    }
    lifetimes->mean_bytes[LIFE_LARGE] = allocated > 0 ? fmin(held / allocated, heap_demand_bytes(demand)) : 0;
}

/* The survivor space as the fit follows it, and the evidence on the way. */
struct fit {
    double kinds[LIFETIME_COUNT]; /* their shares of the survivor space */
    double copied_bytes, excess_bytes;
    double fresh_bytes, first_age_bytes;
};

/* A young GC copied what is left of the survivors, the lasting objects, and so many passing ones. */
static void fit_phase(const struct heap_phase *phase, const struct lifetimes *lifetimes, double shares[LIFETIME_COUNT],
                      struct fit *fit)
{
    const struct survival *seen = &phase->survival;
    double aged = seen->aged_bytes / seen->gcs, promoted = seen->promoted_bytes / seen->gcs;
    double copied = seen->survived_bytes / seen->gcs + promoted, lasting = shares[LIFE_LASTING];
    double between = seen->eden_bytes / seen->gcs / fmax(1 - phase->large_bytes / phase->allocated_bytes, 0.01);
    double left[LIFETIME_COUNT] = { [LIFE_LASTING] = 1 }, each[LIFE_LARGE];
    for (enum lifetime kind = 0; kind < LIFE_LARGE; kind++) {
        left[kind] = exp(-between / lifetimes->mean_bytes[kind]);
        each[kind] = (kind == LIFE_SHORT ? SHORT_TO_LONG_COUNT : 1) * lifetimes->mean_bytes[kind] * (1 - left[kind]);
    }

    double old = 0, fresh = 0;
    for (int i = 0; i < SETTLING_GCS && i < seen->gcs; i++) {
        old = 0;
        for (enum lifetime kind = 0; kind < LIFETIME_COUNT; kind++)
            old += fit->kinds[kind] *= aged * left[kind];
        fresh = fmax(copied - old, 0);
        shares[LIFE_LASTING] = fmin(lasting, fresh / between);
        shares[LIFE_LONG] = (fresh - shares[LIFE_LASTING] * between) / (each[LIFE_SHORT] + each[LIFE_LONG]);
        shares[LIFE_SHORT] = SHORT_TO_LONG_COUNT * shares[LIFE_LONG];

        /* The oldest are promoted first. */
        double kept = old > promoted ? 1 - promoted / old : 0, total = kept * old + fresh;
        const double added[LIFETIME_COUNT] = { [LIFE_SHORT] = shares[LIFE_LONG] * each[LIFE_SHORT],
                                               [LIFE_LONG] = shares[LIFE_LONG] * each[LIFE_LONG],
                                               [LIFE_LASTING] = shares[LIFE_LASTING] * between };
        for (enum lifetime kind = 0; kind < LIFETIME_COUNT; kind++)
            fit->kinds[kind] = total > 0 ? (kept * fit->kinds[kind] + added[kind]) / total : 0;
    }
    fit->copied_bytes += seen->gcs * copied;
    fit->excess_bytes += seen->gcs * fmax(old - copied, 0);
    if (!isnan(seen->first_age_bytes) && seen->promoted_bytes < seen->aged_bytes) {
        fit->fresh_bytes += seen->gcs * fresh;
        fit->first_age_bytes += seen->first_age_bytes;
    }
}

/* A heap that is nearly full runs only Full GCs, which do not show what survives. Its last young GCs ran while the
 * application loaded its data, and say little about the work that follows. So their shares give way to this usual one
 * as a live set's worth is allocated. Fitted on the benchmark's tuning programs. */
static const double USUAL_LONG_SHARE = 0.04;

static void assume_phase(const struct heap_phase *phase, double shares[LIFETIME_COUNT])
{
    double faded = 1 - exp(-phase->allocated_bytes / phase->live_bytes.value);
    shares[LIFE_LONG] += faded * (USUAL_LONG_SHARE - shares[LIFE_LONG]);
    shares[LIFE_SHORT] = SHORT_TO_LONG_COUNT * shares[LIFE_LONG];
}

/* What we expect before the log is read, and how far real programs stray from it: the passing objects as a share of the
 * live set, with the logarithms of the factors above and below that, and the share of the copying that a fit may get
 * wrong. Fitted on the benchmark's tuning programs. */
static const double USUAL_PASSING_SHARE = 1, PASSING_ABOVE = 1, PASSING_BELOW = 0.5, EXCESS_SPREAD = 0.08;

/* Most objects die at once. A life that is too short for a program that keeps much needs more than this share of the
 * allocation to be passing objects, or even more than all of it. The spread is the logarithm of a factor. Fitted
 * likewise. */
static const double MOST_USUAL_SHARE = 0.4, SHARE_SPREAD = 0.25;

static double squared(double x)
{
    return x * x;
}

/* Each phase counts by what it copied. */
static double share_misfit(const struct heap_demand *demand, const struct lifetimes *lifetimes)
{
    double copied_bytes = 0, weighted_bytes = 0;
    for (size_t i = 0; i < demand->phase_count; i++) {
        const struct survival *seen = &demand->phases[i].survival;
        double bytes = seen->survived_bytes + seen->promoted_bytes;
        copied_bytes += bytes;
        weighted_bytes += bytes * (lifetimes->shares[i][LIFE_SHORT] + lifetimes->shares[i][LIFE_LONG]);
    }
    return squared(log(fmax(weighted_bytes / fmax(copied_bytes, 1) / MOST_USUAL_SHARE, 1)) / SHARE_SPREAD);
}

void lifetimes_fit(const struct heap_demand *demand, double life_bytes, struct lifetimes *lifetimes)
{
    *lifetimes = (struct lifetimes){ .mean_bytes = { life_bytes / LONG_TO_SHORT_LIFE, life_bytes } };
    find_lasting(demand, lifetimes);
    find_large(demand, lifetimes);

    struct fit fit = { .kinds = { [LIFE_LONG] = 1 } };
    double passing = 0, live = 0;
    size_t fitted = 0;
    for (size_t i = 0; i < demand->phase_count; i++) {
        const struct heap_phase *phase = &demand->phases[i];
        double *shares = lifetimes->shares[i];
        if (phase->survival.gcs > 0)
            fit_phase(phase, lifetimes, shares, &fit);
        /* A phase without young GCs is like the one before, or else like the first that has some. */
        size_t from = phase->survival.gcs > 0 ? i : i - (fitted > 0),
               to = phase->survival.gcs > 0 && fitted == 0 ? 0 : i;
        for (size_t j = to; j <= i; j++)
            memmove(lifetimes->shares[j], lifetimes->shares[from], LIFE_LARGE * sizeof(double));
        fitted += phase->survival.gcs > 0;
        if (phase->survival.gcs == 0 && phase->points > 0)
            assume_phase(phase, shares);
        passing += phase->allocated_bytes *
                   (shares[LIFE_SHORT] * lifetimes->mean_bytes[LIFE_SHORT] + shares[LIFE_LONG] * life_bytes);
        live += phase->allocated_bytes * (phase->live_bytes.value - phase->large_live_bytes);
    }

    /* Too long a life leaves more in the survivor space than was copied, or more passing objects than are live. */
    lifetimes->misfit = squared(fit.excess_bytes / fmax(fit.copied_bytes, 1) / EXCESS_SPREAD);
    double passing_share = (passing + 1) / fmax(live, 1) / USUAL_PASSING_SHARE;
    lifetimes->misfit += squared(log(passing_share) / (passing_share > 1 ? PASSING_ABOVE : PASSING_BELOW));
    lifetimes->misfit += share_misfit(demand, lifetimes);
    if (fit.first_age_bytes > 0)
        lifetimes->misfit += squared(log(fmax(fit.fresh_bytes, 1) / fit.first_age_bytes) / 0.07);
}
