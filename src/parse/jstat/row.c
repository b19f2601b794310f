#include "parse/jstat/row.h"

#include "timeline/amounts.h"

static struct amount whole(int64_t thousandths)
{
    return amount_of(thousandths >= 0 ? thousandths / 1000 : -1);
}

/* A space that the collector does not have adds nothing to a sum, but one that the mode leaves out spoils it. */
static struct amount part_of_sum(int64_t thousandths)
{
    return whole(thousandths == CELL_DASH ? 0 : thousandths);
}

/* The first of two columns that the mode has: JDK 7 has PermGen's in place of the metaspace ones. */
static int64_t either(int64_t first, int64_t second)
{
    return first != CELL_ABSENT ? first : second;
}

static bool lacks_survivors(const int64_t *cells)
{
    return either(cells[COLUMN_S0C], cells[COLUMN_S0]) == CELL_DASH &&
           either(cells[COLUMN_S1C], cells[COLUMN_S1]) == CELL_DASH;
}

static bool lacks_eden(const int64_t *cells)
{
    return either(cells[COLUMN_EC], cells[COLUMN_E]) == CELL_DASH || cells[COLUMN_EC] == 0;
}

static bool before_any_collection(const int64_t *cells)
{
    return (cells[COLUMN_YGC] == 0 || cells[COLUMN_FGC] == 0) && cells[COLUMN_FGC] != CELL_ABSENT &&
           cells[COLUMN_YGC] <= 0 && cells[COLUMN_FGC] <= 0 && cells[COLUMN_CGC] <= 0;
}

static enum collector collector_of_cause(unsigned cause)
{
    if (cause >= CAUSE_G1_EVACUATION && cause <= CAUSE_G1_PREVENTIVE)
        return COLLECTOR_G1;
    if (cause == CAUSE_CMS_INITIAL_MARK || cause == CAUSE_CMS_FINAL_REMARK)
        return COLLECTOR_CMS;
    return cause == CAUSE_ERGONOMICS ? COLLECTOR_PARALLEL : COLLECTOR_UNKNOWN;
}

/* Only Parallel sizes its survivors apart, always in steps of 512K or more, and G1 has no first survivor at all. A dash
 * for CGC rules out CMS only from JDK 11 on, because a newer jstat prints it for any JDK 8 too. */
static enum collector collector_of_survivors(const int64_t *cells, const struct jvm_facts *jvm)
{
    int64_t first = cells[COLUMN_S0C], second = cells[COLUMN_S1C];
    if (first == 0 && second >= 0 && cells[COLUMN_EC] > 0)
        return COLLECTOR_G1;
    if (first <= 0 || second <= 0)
        return COLLECTOR_UNKNOWN;
    if (first != second)
        return COLLECTOR_PARALLEL;
    if (cells[COLUMN_CGC] >= 0)
        return COLLECTOR_CMS;
    bool is_stop_the_world = cells[COLUMN_CGC] == CELL_DASH && jvm->min_version > 8;
    return is_stop_the_world && first % (512 * INT64_C(1000)) != 0 ? COLLECTOR_SERIAL : COLLECTOR_UNKNOWN;
}

static enum collector collector_of(const struct jstat_row *row, const struct jvm_facts *jvm)
{
    const int64_t *cells = row->cells;
    if (cells[COLUMN_FGC] == CELL_DASH) /* Epsilon has no counters either, but nor does it have CGC */
        return cells[COLUMN_CGC] >= 0 ? COLLECTOR_ZGC : COLLECTOR_UNKNOWN;
    if (lacks_eden(cells) && (lacks_survivors(cells) || cells[COLUMN_S0C] == 0) && cells[COLUMN_YGC] >= 0 &&
        cells[COLUMN_FGC] >= 0 && cells[COLUMN_CGC] < 0)
        return COLLECTOR_SHENANDOAH;
    if (cells[COLUMN_S0] == CELL_DASH && cells[COLUMN_E] >= 0 && cells[COLUMN_CGC] >= 0)
        return COLLECTOR_G1;
    enum collector collector = collector_of_survivors(cells, jvm);
    return collector != COLLECTOR_UNKNOWN ? collector : collector_of_cause(row->last_cause);
}

/* The columns follow the jstat binary, which need not be the JVM's own, so only values date the JVM. Until the first
 * collection JDK 8 shows metaspace as it was at start-up, and later ones show 0. From 16 it is committed in 64K. */
static void limit_version(struct run *run, const int64_t *cells)
{
    int64_t committed = cells[COLUMN_MC];
    if (either(cells[COLUMN_PC], cells[COLUMN_P]) >= 0) {
        run->jvm.has_permgen = true;
        run_limit_version(run, 0, 7);
    } else if (cells[COLUMN_CGC] >= 0 || committed == 0) {
        run_limit_version(run, 9, 0);
    } else if (committed > 0 && before_any_collection(cells) && cells[COLUMN_EC] > 0 && cells[COLUMN_S0C] >= 0) {
        run_limit_version(run, 8, 8);
    } else if (either(committed, cells[COLUMN_M]) > 0) {
        run_limit_version(run, 8, 0);
    }
    if (committed > 0 && committed % (64 * INT64_C(1000)) != 0)
        run_limit_version(run, 0, 15);
}

static void set_facts(struct run *run, const struct jstat_row *row)
{
    const int64_t *cells = row->cells;
    struct jvm_facts *jvm = &run->jvm;
    limit_version(run, cells);
    if (jvm->collector == COLLECTOR_UNKNOWN)
        jvm->collector = collector_of(row, jvm);
    if (jvm->collector == COLLECTOR_ZGC && cells[COLUMN_EC] > 0)
        jvm->generational = true;
    if (cells[COLUMN_CCSMX] > 0)
        jvm->class_space_reserved_kb = whole(cells[COLUMN_CCSMX]);
    /* Where the generations share regions, each may grow to the whole heap. */
    if (cells[COLUMN_OGCMX] > 0 && cells[COLUMN_NGCMX] != CELL_ABSENT)
        jvm->heap_max_kb =
            amount_plus(whole(cells[COLUMN_OGCMX]), whole(cells[COLUMN_S0C] > 0 ? cells[COLUMN_NGCMX] : 0));
    run->has_counters = true;
}

static void set_heap(struct event *event, struct detail *detail, const int64_t *cells)
{
    bool second_is_in_use = cells[COLUMN_S1U] > cells[COLUMN_S0U] || cells[COLUMN_S0C] == 0;
    int64_t survivor_capacity = cells[second_is_in_use ? COLUMN_S1C : COLUMN_S0C];
    struct amount survivors_kb = amount_plus(part_of_sum(cells[COLUMN_S0U]), part_of_sum(cells[COLUMN_S1U]));
    struct amount young_kb = amount_plus(part_of_sum(cells[COLUMN_EU]), survivors_kb);
    struct amount young_capacity_kb = amount_plus(part_of_sum(cells[COLUMN_EC]), part_of_sum(survivor_capacity));
    detail->eden = (struct space){ .after_kb = whole(cells[COLUMN_EU]), .capacity_after_kb = whole(cells[COLUMN_EC]) };
    detail->old = (struct space){ .after_kb = whole(cells[COLUMN_OU]), .capacity_after_kb = whole(cells[COLUMN_OC]) };
    if (survivor_capacity >= 0)
        detail->survivor = (struct space){ .after_kb = survivors_kb, .capacity_after_kb = whole(survivor_capacity) };
    if (cells[COLUMN_EC] >= 0)
        detail->young = (struct space){ .after_kb = young_kb, .capacity_after_kb = young_capacity_kb };
    event->heap_after_kb = amount_plus(young_kb, detail->old.after_kb);
    event->heap_capacity_kb = amount_plus(young_capacity_kb, detail->old.capacity_after_kb);
}

/* Collections refresh the metaspace counters, so they say nothing before the first. PermGen's and Shenandoah's are
 * always fresh. */
static void set_metaspace(struct detail *detail, const int64_t *cells, const struct jvm_facts *jvm)
{
    bool is_live = jvm->has_permgen || jvm->collector == COLLECTOR_SHENANDOAH;
    if (cells[COLUMN_MC] == 0 || (before_any_collection(cells) && !is_live))
        return;
    int64_t percent = either(cells[COLUMN_M], cells[COLUMN_P]);
    detail->counters.metaspace_used_bp = amount_of(percent > 0 ? percent / 10 : -1);
    detail->metaspace.used_after_kb = whole(either(cells[COLUMN_MU], cells[COLUMN_PU]));
    detail->metaspace.committed_after_kb = whole(either(cells[COLUMN_MC], cells[COLUMN_PC]));
    if (cells[COLUMN_CCSC] > 0) {
        detail->class_space.used_after_kb = whole(cells[COLUMN_CCSU]);
        detail->class_space.committed_after_kb = whole(cells[COLUMN_CCSC]);
    }
}

void jstat_add_row(struct builder *builder, const struct jstat_row *row)
{
    const int64_t *cells = row->cells;
    set_facts(builder->run, row);
    struct event event = { .kind = EVENT_SAMPLE, .flags = EVENT_COUNTERS, .cause = row->last_cause };
    struct detail detail = *run_no_detail(builder->run);
    detail.counters = (struct counters){
        .young_count = whole(cells[COLUMN_YGC]),
        .full_count = whole(cells[COLUMN_FGC]),
        .concurrent_count = whole(cells[COLUMN_CGC]),
        .young_ms = amount_of(cells[COLUMN_YGCT]),
        .full_ms = amount_of(cells[COLUMN_FGCT]),
        .concurrent_ms = amount_of(cells[COLUMN_CGCT]),
        .classes_loaded = whole(cells[COLUMN_LOADED]),
        .classes_unloaded = whole(cells[COLUMN_UNLOADED]),
        .old_used_bp = amount_of(cells[COLUMN_O] >= 0 ? cells[COLUMN_O] / 10 : -1),
        .tenuring = whole(cells[COLUMN_TT]),
        .max_tenuring = whole(cells[COLUMN_MTT]),
    };
    set_heap(&event, &detail, cells);
    set_metaspace(&detail, cells, &builder->run->jvm);
    builder_add(builder, &event, &detail);
}
