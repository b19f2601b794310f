#include "model/heap/layout.h"

#include "derive/generations.h"

enum { EVENTS_TO_SEARCH = 64, LARGEST_RATIO = 32 };

static void set_if_given(double *value, const struct jvm_flags *flags, const char *name)
{
    double given = jvm_flags_in_effect(flags, name);
    if (given > 0)
        *value = given;
}

void heap_layout_apply(struct heap_layout *layout, const struct jvm_flags *flags)
{
    set_if_given(&layout->initial_bytes, flags, "InitialHeapSize");
    set_if_given(&layout->max_bytes, flags, "MaxHeapSize");
    set_if_given(&layout->split.young_bytes, flags, "MaxNewSize");
    set_if_given(&layout->split.new_ratio, flags, "NewRatio");
    set_if_given(&layout->split.survivor_ratio, flags, "SurvivorRatio");
}

struct heap_geometry heap_geometry_at(const struct run *run, const struct event *event, double survivor_ratio)
{
    const struct detail *detail = run_detail(run, event);
    struct generations sizes = heap_generations(run, event);
    double survivor = amount_bytes(detail->survivor.capacity_after_kb);
    if (isnan(survivor))
        survivor = sizes.young_capacity_bytes / (survivor_ratio + 1);
    return (struct heap_geometry){ sizes.young_capacity_bytes + survivor, sizes.young_capacity_bytes - survivor,
                                   survivor, sizes.old_capacity_bytes };
}

/* Before JDK 16 no survivor is logged, but a JVM's first collection for lack of room finds eden full and them empty. */
static double survivor_beside_full_eden(const struct run *run, const struct event *first,
                                        const struct generations *sizes)
{
    double alignment = run->traits.space_alignment_bytes;
    double rest = sizes->young_capacity_bytes - sizes->young_before_bytes,
           survivor = floor(rest / alignment) * alignment;
    bool filled = first->cause == CAUSE_ALLOCATION_FAILURE && rest - survivor <= 4 * KB;
    return filled && survivor > 0 && survivor <= sizes->young_before_bytes ? survivor : NAN;
}

/* The generations before anything resized them, if the log starts at the launch; otherwise the first that it shows. */
static struct generations first_generations(const struct run *run, double *survivor_bytes)
{
    struct generations sizes = { NAN, NAN, NAN, NAN, NAN, NAN };
    for (size_t i = 0; i < run->events.count && i < EVENTS_TO_SEARCH && isnan(sizes.old_capacity_bytes); i++) {
        const struct detail *detail = run_detail(run, &run->events.items[i]);
        sizes = heap_generations(run, &run->events.items[i]);
        *survivor_bytes = amount_bytes(detail->survivor.capacity_after_kb);
        if (amount_known(detail->old.capacity_before_kb) && amount_known(detail->young.capacity_before_kb)) {
            sizes.old_capacity_bytes = amount_bytes(detail->old.capacity_before_kb);
            sizes.young_capacity_bytes = amount_bytes(detail->young.capacity_before_kb);
            *survivor_bytes = amount_bytes(detail->survivor.capacity_before_kb);
        }
        if (isnan(*survivor_bytes) && i == 0 && run->from_launch)
            *survivor_bytes = survivor_beside_full_eden(run, &run->events.items[0], &sizes);
    }
    return sizes;
}

/* The whole ratio that gives this survivor, trying the default first. */
static double matching_survivor_ratio(const struct traits *traits, double young_bytes, double survivor_bytes)
{
    struct heap_split split = { young_bytes, NAN, traits->survivor_ratio };
    if (heap_geometry(traits, 2 * young_bytes, split).survivor_bytes == survivor_bytes)
        return split.survivor_ratio;
    return floor(young_bytes / survivor_bytes) - 2;
}

/* A young generation that no whole NewRatio gives was set with -Xmn. */
static void infer_young(const struct traits *traits, double heap_bytes, double old_bytes, struct heap_split *split)
{
    for (int ratio = 1; ratio <= LARGEST_RATIO; ratio++) {
        struct heap_split tried = { NAN, ratio, traits->survivor_ratio };
        if (heap_geometry(traits, heap_bytes, tried).old_bytes == old_bytes) {
            /* Round sizes under -Xmn often fit some ratio, and few people set one but the default. */
            split->new_ratio = ratio;
            if (ratio == DEFAULT_NEW_RATIO)
                return;
        }
    }
    split->young_bytes = heap_bytes - old_bytes;
}

struct heap_layout heap_layout_of(const struct run *run)
{
    const struct traits *traits = &run->traits;
    struct heap_layout layout = { .initial_bytes = amount_bytes(run->jvm.heap_initial_kb),
                                  .max_bytes = amount_bytes(run->jvm.heap_max_kb),
                                  .split = { NAN, NAN, NAN } };
    struct heap_layout logged = layout;
    heap_layout_apply(&layout, &run->flags);
    if (!isnan(logged.max_bytes))
        layout.max_bytes = logged.max_bytes;
    if (!traits->split_by_ratio)
        return layout;

    double survivor_bytes = NAN;
    struct generations first = first_generations(run, &survivor_bytes);
    double heap_bytes = first.young_capacity_bytes + survivor_bytes + first.old_capacity_bytes;
    bool unresized = run->from_launch || (!traits->adaptive_sizing && heap_bytes == layout.max_bytes);
    if (isnan(layout.initial_bytes) && run->from_launch)
        layout.initial_bytes = heap_bytes;
    if (isnan(layout.split.survivor_ratio)) {
        layout.split.survivor_ratio =
            survivor_bytes > 0 && (run->from_launch || !traits->adaptive_sizing)
                ? matching_survivor_ratio(traits, first.young_capacity_bytes + survivor_bytes, survivor_bytes)
                : traits->survivor_ratio;
    }
    if (isnan(layout.split.young_bytes) && isnan(layout.split.new_ratio)) {
        if (layout.initial_bytes == layout.max_bytes || (unresized && isnan(heap_bytes)))
            heap_bytes = layout.initial_bytes;
        bool shown = (unresized || layout.initial_bytes == layout.max_bytes) && heap_bytes > first.old_capacity_bytes;
        /* Adaptive sizing may have shrunk old even where -Xms equals -Xmx. Then its survivors, which are at most a
         * third of young each, cannot make up the difference. */
        if (!unresized && first.old_capacity_bytes + 1.5 * first.young_capacity_bytes < heap_bytes - MB &&
            first.old_capacity_bytes !=
                heap_geometry(traits, heap_bytes, (struct heap_split){ NAN, DEFAULT_NEW_RATIO, 1 }).old_bytes)
            shown = false;
        if (shown)
            infer_young(traits, heap_bytes, first.old_capacity_bytes, &layout.split);
        else if (run->flags_complete)
            layout.split.new_ratio = DEFAULT_NEW_RATIO;
        layout.split_inferred = shown;
    }
    return layout;
}
