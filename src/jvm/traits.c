#include "jvm/traits.h"

#include "base/number.h"
#include "base/units.h"

static bool since(struct jvm_kind kind, int jdk, int update)
{
    return kind.jdk > jdk || (kind.jdk == jdk && kind.update >= update);
}

/* Whether a change to a later JDK had reached this one's update releases. */
static bool backported(struct jvm_kind kind, int jdk, int update)
{
    return kind.jdk == jdk && kind.update >= update;
}

struct traits traits_of(struct jvm_kind kind)
{
    const int jdk = kind.jdk;
    const bool serial = kind.collector == COLLECTOR_SERIAL, parallel = kind.collector == COLLECTOR_PARALLEL;
    const bool cms = kind.collector == COLLECTOR_CMS, g1 = kind.collector == COLLECTOR_G1;
    const bool zgc = kind.collector == COLLECTOR_ZGC, shenandoah = kind.collector == COLLECTOR_SHENANDOAH;
    /* Serial was reworked between JDK 21 and 25, which are the two that were measured. */
    const bool reworked_serial = !parallel && jdk >= 23;
    const bool large_root_chunks = jdk >= 21 || backported(kind, 17, 7); /* JDK-8294677 */

    return (struct traits){
        .kind = kind,

        .collects = kind.collector != COLLECTOR_EPSILON,
        .concurrent = collector_info(kind.collector)->concurrent,
        .evacuates_concurrently = zgc || shenandoah,
        .young_gc_before_full_gc = !zgc && !serial && !cms && jdk < 25,

        .split_heap = serial || parallel || cms,
        .split_by_ratio = serial || parallel,
        .fixed_survivor_ratio = serial,
        .adaptive_sizing = parallel,
        .old_fragments = cms,
        .counts_uncommitted_old = !parallel || since(kind, 22, 2) || backported(kind, 21, 4), /* JDK-8328744 */
        .growth_forces_full_gc = !parallel && !reworked_serial,
        .averages_full_gcs = reworked_serial,
        .tests_old_after_young_gc = parallel && jdk <= 11,
        .young_eats_reserve = g1 && jdk >= 20,
        .drops_first_guesses = g1 && jdk >= 22,
        .resizes_at_remark = g1 && jdk >= 12,
        .always_mixes = g1 && jdk >= 17,
        .undoes_cycles = g1 && jdk >= 16,
        .survivor_ratio = parallel ? 6 : 8,
        .space_alignment_bytes = parallel ? 512 * KB : 64 * KB,
        .promotion_weight_pct = cms ? 50 : 10,

        .elastic_metaspace = jdk >= 16,
        .rounds_metaspace_cap = jdk <= 16,
        .metaspace_granule_bytes = jdk >= 16 ? 64 * KB : 4 * KB,
        .metaspace_size_bytes = jdk >= 17 ? 21.0 * MB : 21810376.0, /* 16M, scaled by 1.3 for 64-bit words */
        .class_space_unit_bytes = (double)(large_root_chunks ? 16 * MB
                                           : jdk >= 16       ? 4 * MB
                                                             : 4 * KB),
        .class_space_most_bytes = (double)(jdk >= 25 ? 4 * GB : 3 * GB),
        .cycles_unload_classes = !g1 || since(kind, 8, 40),
        .cycles_mark_everything = !g1 && !cms && !kind.generational,
        .old_cycles_skip_classes = shenandoah,
        .cycles_start_in_young_gc = g1,
        .recomputes_at_cleanup = g1 && jdk <= 8,
        .recomputes_at_mark_end = zgc && jdk <= 11,
        .recomputes_if_evacuating = shenandoah,
        .cycles_start_when_polled = cms,

        .unified_logging = jdk >= 9,
        .full_gcs_name_causes = !shenandoah,
        .logs_metaspace_per_cycle = zgc || shenandoah,
        .logs_metaspace_too_early = (serial || cms) && jdk < 16,
        .logs_shrunken_class_space = jdk >= 9,
        .counters_follow_metaspace = shenandoah,
        .counted_pauses_per_cycle = !zgc                ? 2
                                    : kind.generational ? 5
                                                        : 3,
    };
}

int traits_update_of(const char *release)
{
    struct span rest = span_of(release);
    int64_t jdk = 0, update = 0;
    bool before_9 = span_take(&rest, "1.");
    if (!number_take_whole(&rest, &jdk))
        return LATEST_UPDATE;
    if (span_take(&rest, before_9 ? ".0_" : ".0.") && number_take_whole(&rest, &update) && update < LATEST_UPDATE)
        return (int)update;
    return span_starts_with(rest, "+") ? 0 : LATEST_UPDATE;
}
