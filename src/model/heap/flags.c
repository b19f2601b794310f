#include "model/heap/flags.h"

#include "model/heap/demand.h"

/* G1's young generation counts as fixed if so many collections in a row, spread over the run, gave it one size. Two
 * will do for a size that G1 never chooses itself. */
enum { FIXED_YOUNG_SAMPLES = 32, FEWEST_YOUNG_SAMPLES = 6, FEWEST_HUGE_SAMPLES = 2 };

/* The size of G1's young generation, if it never moved. G1 itself stops at its largest share of the heap, and at its
 * least for a pause goal that it cannot meet, which is at least a millisecond. In a full heap young gets all that is
 * free outside the reserve. That too is a steady size, and it is also what becomes of a larger size that does not fit.
 */
static double fixed_g1_young_bytes(const struct run *run, const struct heap_settings *settings)
{
    double region_bytes = heap_settings_region_bytes(settings);
    double least_share = heap_setting(settings, HEAP_MIN_YOUNG_PCT) / 100;
    double most_share = heap_setting(settings, HEAP_MAX_YOUNG_PCT) / 100;
    double unreserved_share = 1 - heap_setting(settings, HEAP_RESERVE_PCT) / 100;
    size_t stride = run->events.count / FIXED_YOUNG_SAMPLES + 1;
    size_t samples = 0, with_room = 0, alike = 0, alike_or_squeezed = 0;
    double largest = 0;
    bool is_huge = false;
    for (size_t i = 0; i < run->events.count; i += run->events.items[i].kind == EVENT_YOUNG ? stride : 1) {
        const struct event *event = &run->events.items[i];
        const struct detail *detail = run_detail(run, event);
        double young = amount_bytes(detail->eden.capacity_after_kb) + amount_bytes(detail->survivor.after_kb);
        double heap = amount_bytes(event->heap_capacity_kb);
        if (event->kind != EVENT_YOUNG || isnan(young + heap))
            continue;
        bool at_least =
            young == floor(least_share * heap / region_bytes) * region_bytes && event->duration_ns >= NS_PER_MS;
        bool by_default = at_least || fabs(young - most_share * heap) <= region_bytes;
        bool is_squeezed =
            amount_bytes(event->heap_after_kb) + young >= unreserved_share * heap - IDLE_REGIONS * region_bytes;
        alike = young > largest ? 0 : alike;
        is_huge |= young > most_share * heap + region_bytes;
        largest = fmax(largest, young);
        alike += young == largest && !by_default;
        with_room += !is_squeezed;
        alike_or_squeezed += young == largest || is_squeezed;
        samples++;
    }
    bool is_fixed = is_huge ? samples >= FEWEST_HUGE_SAMPLES && 10 * alike_or_squeezed >= 9 * samples
                            : with_room >= FEWEST_YOUNG_SAMPLES && 10 * alike >= 9 * samples;
    return is_fixed ? largest : NAN;
}

/* Sets a size that the log shows, unless the flags already lead to it. */
static void see(struct heap_settings *settings, enum heap_flag flag, double settled_bytes, double seen_bytes,
                bool *is_seen)
{
    if (isnan(seen_bytes) || fabs(settled_bytes - seen_bytes) <= fmax(2 * MB, 0.01 * seen_bytes))
        return;
    *is_seen = isnan(settings->given[flag]);
    settings->given[flag] = seen_bytes;
}

static void see_generations(const struct run *run, const struct heap_replay *replay, struct heap_settings *settings)
{
    const struct heap_layout *layout = &replay->layout;
    double *given = settings->given;
    if (run->traits.split_by_ratio) {
        /* A young generation that starts at an odd size and then grows was not fixed. */
        if (layout->split_inferred && layout->split.young_bytes >= 0.9 * fmax(replay->young_bytes, 0))
            heap_settings_set(settings, "Xmn", layout->split.young_bytes);
        if (isnan(given[HEAP_SURVIVOR_RATIO]) &&
            layout->split.survivor_ratio != heap_setting(settings, HEAP_SURVIVOR_RATIO))
            given[HEAP_SURVIVOR_RATIO] = layout->split.survivor_ratio >= 1 ? layout->split.survivor_ratio : NAN;
    } else if (run->traits.cycles_start_in_young_gc) {
        double region = amount_bytes(run->jvm.region_kb);
        if (region != heap_settings_region_bytes(settings) && !isnan(region))
            given[HEAP_REGION_SIZE] = region;
        if (!run->flags_complete)
            heap_settings_set(settings, "Xmn", fixed_g1_young_bytes(run, settings));
    }
}

struct heap_settings heap_settings_of(const struct run *run, const struct heap_replay *replay, double memory_bytes)
{
    struct heap_settings settings = { .kind = run->traits.kind,
                                      .memory_bytes =
                                          isnan(memory_bytes) ? amount_bytes(run->jvm.memory_kb) : memory_bytes };
    for (enum heap_flag flag = 0; flag < HEAP_FLAG_COUNT; flag++)
        settings.given[flag] = NAN;
    array_each (flag, &run->flags.list)
        heap_settings_set(&settings, flag->name, flag->value);
    settings.kind = run->traits.kind;

    double max = replay->layout.max_bytes, initial = replay->layout.initial_bytes;
    if (isnan(settings.given[HEAP_MAX_SIZE]) && isnan(memory_bytes) && !isnan(settings.given[HEAP_MAX_RAM_PCT] + max))
        settings.memory_bytes = max / settings.given[HEAP_MAX_RAM_PCT] * 100;
    /* The logged size of a heap with two survivors leaves out one. */
    double committed = replay->committed_peak_bytes;
    if (run->traits.split_heap)
        committed += isnan(replay->survivor_bytes) ? committed / 29 : replay->survivor_bytes;
    if (isnan(max) && !(run->flags_complete && heap_settings_max_bytes(&settings) >= replay->committed_peak_bytes))
        max = floor(committed / MB) * MB;
    see(&settings, HEAP_MAX_SIZE, heap_settings_max_bytes(&settings), max, &settings.max_is_seen);
    if (isnan(initial) && isnan(heap_settings_initial_bytes(&settings) + (run->flags_complete ? 0 : NAN)))
        initial = replay->committed_min_bytes * committed / replay->committed_peak_bytes;
    see(&settings, HEAP_INITIAL_SIZE, heap_settings_initial_bytes(&settings), initial, &settings.initial_is_seen);
    if (isnan(heap_settings_initial_bytes(&settings)))
        see(&settings, HEAP_INITIAL_SIZE, NAN, heap_settings_max_bytes(&settings), &settings.initial_is_seen);
    see_generations(run, replay, &settings);
    if (isnan(settings.given[HEAP_MAX_TENURING]) && replay->max_tenuring != heap_setting(&settings, HEAP_MAX_TENURING))
        settings.given[HEAP_MAX_TENURING] = replay->max_tenuring;
    return settings;
}
