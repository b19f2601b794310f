#include "jvm/flag_table.h"

#include <math.h>

#include "base/text.h"

#define SERIAL COLLECTOR_BIT(COLLECTOR_SERIAL)
#define PARALLEL COLLECTOR_BIT(COLLECTOR_PARALLEL)
#define CMS COLLECTOR_BIT(COLLECTOR_CMS)
#define G1 COLLECTOR_BIT(COLLECTOR_G1)
#define ZGC COLLECTOR_BIT(COLLECTOR_ZGC)
#define SHENANDOAH COLLECTOR_BIT(COLLECTOR_SHENANDOAH)
#define EXPERIMENTAL .unlock = UNLOCK_EXPERIMENTAL
#define DIAGNOSTIC .unlock = UNLOCK_DIAGNOSTIC
#define FLAG(flag_name, flag_type) .name = (flag_name), .type = FLAG_##flag_type
#define WITHIN(limit, share) .within = (limit), .share_within = (share)

/* tests/jvm/flag-table starts a real JVM with each row. What it says of JDK 26 and 27 is from HotSpot's source. */
static const struct flag_info table[] = {
    { FLAG("UnlockExperimentalVMOptions", SWITCH) },
    { FLAG("UnlockDiagnosticVMOptions", SWITCH) },

    /* Sizes. */
    { FLAG("MaxHeapSize", SIZE), .prefix = "-Xmx", .least = 8 * MB, .memory = MEMORY_HEAP },
    { FLAG("InitialHeapSize", SIZE), .prefix = "-Xms", .least = 8 * MB, .memory = MEMORY_HEAP,
      WITHIN("MaxHeapSize", 1) },
    { FLAG("Xmn", SIZE), .prefix = "-Xmn", WITHIN("MaxHeapSize", 0.5) },
    { FLAG("NewSize", SIZE), WITHIN("MaxHeapSize", 0.5) },
    { FLAG("MaxNewSize", SIZE), WITHIN("MaxHeapSize", 0.5) },
    { FLAG("SoftMaxHeapSize", SIZE), .first_jdk = 13, .collectors = ZGC | SHENANDOAH, WITHIN("MaxHeapSize", 0.8) },
    { FLAG("ThreadStackSize", SIZE), .prefix = "-Xss", .most = GB },
    { FLAG("MetaspaceSize", SIZE), .first_jdk = 8, .memory = MEMORY_METASPACE, WITHIN("MaxMetaspaceSize", 0.8) },
    { FLAG("MaxMetaspaceSize", SIZE), .first_jdk = 8, .least = 16 * MB, .memory = MEMORY_METASPACE, .is_fuse = true },
    { FLAG("CompressedClassSpaceSize", SIZE), .first_jdk = 8, .most = 3 * GB },
    { FLAG("MinMetaspaceExpansion", SIZE), .first_jdk = 8 },
    { FLAG("MaxMetaspaceExpansion", SIZE), .first_jdk = 8 },
    { FLAG("MinMetaspaceFreeRatio", PERCENT), .first_jdk = 8, .most = 99 },
    { FLAG("MaxMetaspaceFreeRatio", PERCENT), .first_jdk = 8, .most = 100 },
    { FLAG("PermSize", SIZE), .last_jdk = 7, .memory = MEMORY_METASPACE, WITHIN("MaxPermSize", 1) },
    { FLAG("MaxPermSize", SIZE), .last_jdk = 7, .least = 16 * MB, .memory = MEMORY_METASPACE },
    { FLAG("ReservedCodeCacheSize", SIZE), .least = 8 * MB, .most = 2047 * MB, .memory = MEMORY_NATIVE },
    { FLAG("MaxDirectMemorySize", SIZE), .memory = MEMORY_NATIVE },
    { FLAG("MaxRAM", SIZE), .last_jdk = 26 },
    { FLAG("AggressiveHeap", SWITCH), .last_jdk = 26, .collectors = PARALLEL },
    { FLAG("MaxRAMPercentage", DECIMAL_PERCENT), .first_jdk = 8, .most = 100 },
    { FLAG("InitialRAMPercentage", DECIMAL_PERCENT), .first_jdk = 8, .most = 100 },
    { FLAG("MinHeapFreeRatio", PERCENT), .most = 100 },
    { FLAG("MaxHeapFreeRatio", PERCENT), .most = 100 },
    { FLAG("ShrinkHeapInSteps", SWITCH), .first_jdk = 9 },

    /* Generations and goals. */
    { FLAG("NewRatio", NUMBER), .least = 1 },
    { FLAG("SurvivorRatio", NUMBER), .least = 1 },
    { FLAG("InitialSurvivorRatio", NUMBER), .collectors = PARALLEL, .least = 3 },
    { FLAG("TargetSurvivorRatio", PERCENT), .most = 100 },
    { FLAG("MaxTenuringThreshold", NUMBER), .most = 15 },
    { FLAG("NewSizeThreadIncrease", SIZE), .last_jdk = 26, .collectors = SERIAL | CMS },
    { FLAG("PSChunkLargeArrays", SWITCH), .last_jdk = 26, .collectors = PARALLEL },
    { FLAG("AlwaysTenure", SWITCH) },
    { FLAG("PretenureSizeThreshold", SIZE), .collectors = SERIAL | CMS },
    { FLAG("UseAdaptiveSizePolicy", SWITCH), .collectors = PARALLEL },
    { FLAG("MaxGCPauseMillis", MILLISECONDS), .least = 1 },
    { FLAG("GCTimeRatio", NUMBER) },
    { FLAG("GCTimeLimit", PERCENT), .most = 100 },
    { FLAG("GCHeapFreeLimit", PERCENT), .most = 100 },
    { FLAG("UseGCOverheadLimit", SWITCH) },

    /* Collectors. */
    { FLAG("UseSerialGC", SWITCH) },
    { FLAG("UseParallelGC", SWITCH) },
    { FLAG("UseParallelOldGC", SWITCH), .last_jdk = 14, .collectors = PARALLEL },
    { FLAG("UseParNewGC", SWITCH), .last_jdk = 9, .collectors = SERIAL | CMS },
    { FLAG("UseConcMarkSweepGC", SWITCH), .last_jdk = 13 },
    { FLAG("UseG1GC", SWITCH) },
    { FLAG("UseZGC", SWITCH), .first_jdk = 11, EXPERIMENTAL, .unlock_last_jdk = 14 },
    { FLAG("UseShenandoahGC", SWITCH), .first_jdk = 12, EXPERIMENTAL, .unlock_last_jdk = 14 },
    { FLAG("UseEpsilonGC", SWITCH), .first_jdk = 11, EXPERIMENTAL },

    { FLAG("G1HeapRegionSize", SIZE), .collectors = G1, .most = 32 * MB, .later_most = 512 * MB, .later_jdk = 18,
      .power_of_two = true },
    { FLAG("G1ReservePercent", PERCENT), .collectors = G1, .most = 50 },
    { FLAG("InitiatingHeapOccupancyPercent", PERCENT), .collectors = G1, .most = 100, .later_name = "G1IHOP",
      .later_jdk = 27, .later_most = 100 },
    { FLAG("G1UseAdaptiveIHOP", SWITCH), .first_jdk = 9, .collectors = G1 },
    { FLAG("G1MixedGCCountTarget", NUMBER), .collectors = G1, .least = 1 },
    { FLAG("G1HeapWastePercent", PERCENT), .collectors = G1, .most = 100 },
    { FLAG("G1NewSizePercent", PERCENT), .first_jdk = 8, .collectors = G1, EXPERIMENTAL, .most = 60 },
    { FLAG("G1MaxNewSizePercent", PERCENT), .first_jdk = 8, .collectors = G1, EXPERIMENTAL, .least = 5, .most = 100 },
    { FLAG("G1MixedGCLiveThresholdPercent", PERCENT), .first_jdk = 8, .collectors = G1, EXPERIMENTAL, .most = 100 },
    { FLAG("G1PeriodicGCInterval", MILLISECONDS), .first_jdk = 12, .collectors = G1 },
    { FLAG("G1PeriodicGCInvokesConcurrent", SWITCH), .first_jdk = 12, .collectors = G1 },
    { FLAG("G1UsePreventiveGC", SWITCH), .first_jdk = 17, .last_jdk = 20, .collectors = G1, DIAGNOSTIC },
    { FLAG("MarkStackSize", SIZE), .collectors = CMS | G1, .most = 512 * MB, WITHIN("MarkStackSizeMax", 1) },
    { FLAG("MarkStackSizeMax", SIZE), .collectors = CMS | G1, .most = 2047 * MB },

    { FLAG("CMSInitiatingOccupancyFraction", PERCENT), .last_jdk = 13, .collectors = CMS, .most = 100 },
    { FLAG("UseCMSInitiatingOccupancyOnly", SWITCH), .last_jdk = 13, .collectors = CMS },
    { FLAG("CMSScavengeBeforeRemark", SWITCH), .last_jdk = 13, .collectors = CMS },
    { FLAG("CMSClassUnloadingEnabled", SWITCH), .last_jdk = 13, .collectors = CMS },
    { FLAG("CMSParallelRemarkEnabled", SWITCH), .last_jdk = 13, .collectors = CMS },
    { FLAG("CMSIncrementalMode", SWITCH), .last_jdk = 8, .collectors = CMS },
    { FLAG("UseCMSCompactAtFullCollection", SWITCH), .last_jdk = 8, .collectors = CMS },
    { FLAG("CMSFullGCsBeforeCompaction", NUMBER), .last_jdk = 8, .collectors = CMS },

    { FLAG("ZGenerational", SWITCH), .first_jdk = 21, .last_jdk = 23, .collectors = ZGC },
    { FLAG("ZAllocationSpikeTolerance", NUMBER), .first_jdk = 11, .collectors = ZGC, .least = 1 },
    { FLAG("ShenandoahAllocSpikeFactor", PERCENT), .first_jdk = 12, .collectors = SHENANDOAH, EXPERIMENTAL,
      .most = 100 },

    /* Threads. */
    { FLAG("ParallelGCThreads", NUMBER), .collectors = PARALLEL | CMS | G1 | ZGC | SHENANDOAH, .least = 1 },
    { FLAG("ConcGCThreads", NUMBER), .collectors = CMS | G1 | ZGC | SHENANDOAH, .least = 1,
      WITHIN("ParallelGCThreads", 1) },
    { FLAG("ActiveProcessorCount", NUMBER), .first_jdk = 8, .least = 1 },
    { FLAG("ParallelRefProcEnabled", SWITCH), .last_jdk = 26, .collectors = PARALLEL | CMS | G1 | SHENANDOAH },
    { FLAG("ParallelRefProcBalancingEnabled", SWITCH), .last_jdk = 26 },
    { FLAG("AlwaysActAsServerClassMachine", SWITCH), .last_jdk = 26 },
    { FLAG("NeverActAsServerClassMachine", SWITCH), .last_jdk = 26 },
    { FLAG("UseCountedLoopSafepoints", SWITCH), .first_jdk = 8 },
    { FLAG("LoopStripMiningIter", NUMBER), .first_jdk = 10 },
    { FLAG("GCLockerRetryAllocationCount", NUMBER), .first_jdk = 8, .last_jdk = 24, DIAGNOSTIC },

    /* Behaviour. */
    { FLAG("ExplicitGCInvokesConcurrent", SWITCH), .collectors = CMS | G1 | SHENANDOAH },
    { FLAG("ExplicitGCInvokesConcurrentAndUnloadsClasses", SWITCH), .last_jdk = 9, .collectors = CMS },
    { FLAG("DisableExplicitGC", SWITCH) },
    { FLAG("Dsun.rmi.dgc.server.gcInterval", MILLISECONDS), .least = 1 },
    { FLAG("Dsun.rmi.dgc.client.gcInterval", MILLISECONDS), .least = 1 },
    { FLAG("SoftRefLRUPolicyMSPerMB", NUMBER) },
    { FLAG("ClassUnloading", SWITCH) },
    { FLAG("ClassUnloadingWithConcurrentMark", SWITCH), .first_jdk = 8, .collectors = G1 },
    { FLAG("Xnoclassgc", WORD) },
    { FLAG("AlwaysPreTouch", SWITCH) },
    { FLAG("ExitOnOutOfMemoryError", SWITCH), .first_jdk = 8 },
    { FLAG("HeapDumpOnOutOfMemoryError", SWITCH) },
    { FLAG("UseCompressedOops", SWITCH) },
    { FLAG("UseCompressedClassPointers", SWITCH), .first_jdk = 8, .last_jdk = 26 },
    { FLAG("UseCompactObjectHeaders", SWITCH), .first_jdk = 24, EXPERIMENTAL, .unlock_last_jdk = 24 },
    { FLAG("UseLargePages", SWITCH) },
    { FLAG("UseTransparentHugePages", SWITCH) },
    { FLAG("UseStringDeduplication", SWITCH), .first_jdk = 8 },
    { FLAG("TieredCompilation", SWITCH) },
    { FLAG("AggressiveOpts", SWITCH), .last_jdk = 11 },
    { FLAG("UseBiasedLocking", SWITCH), .last_jdk = 17 },
    { FLAG("UseFastAccessorMethods", SWITCH), .last_jdk = 8 },

    /* Logging. */
    { FLAG("Xlog:async", WORD), .first_jdk = 17 },
    { FLAG("PrintGCDetails", SWITCH) },
    { FLAG("PrintGCDateStamps", SWITCH), .last_jdk = 8 },
    { FLAG("PrintGCTimeStamps", SWITCH), .last_jdk = 8 },
    { FLAG("PrintGCCause", SWITCH), .last_jdk = 8 },
    { FLAG("PrintTenuringDistribution", SWITCH), .last_jdk = 8 },
    { FLAG("PrintGCApplicationStoppedTime", SWITCH), .last_jdk = 8 },
    { FLAG("PrintGCApplicationConcurrentTime", SWITCH), .last_jdk = 8 },
    { FLAG("PrintHeapAtGC", SWITCH), .last_jdk = 8 },
    { FLAG("PrintReferenceGC", SWITCH), .last_jdk = 8 },
    { FLAG("PrintAdaptiveSizePolicy", SWITCH), .last_jdk = 8 },
    { FLAG("PrintClassHistogram", SWITCH) },
    { FLAG("PrintClassHistogramBeforeFullGC", SWITCH), .last_jdk = 8 },
    { FLAG("PrintClassHistogramAfterFullGC", SWITCH), .last_jdk = 8 },
    { FLAG("UseGCLogFileRotation", SWITCH), .last_jdk = 8 },
    { FLAG("NumberOfGCLogFiles", NUMBER), .last_jdk = 8, .least = 1 },
    { FLAG("GCLogFileSize", SIZE), .last_jdk = 8 },
};

size_t flag_table_count(void)
{
    return COUNT_OF(table);
}

const struct flag_info *flag_table_at(size_t index)
{
    return &table[index];
}

const struct flag_info *flag_table_find(struct span name)
{
    for (size_t i = 0; i < COUNT_OF(table) && name.len > 0; i++) {
        if ((table[i].name[0] == name.ptr[0] && span_is(name, table[i].name)) ||
            (table[i].later_name != NULL && span_is(name, table[i].later_name)))
            return &table[i];
    }
    return NULL;
}

bool flag_works_on(const struct flag_info *flag, struct jvm_target target)
{
    return target.min_jdk >= flag->first_jdk &&
           (flag->last_jdk == 0 || (target.max_jdk != 0 && target.max_jdk <= flag->last_jdk)) &&
           (flag->collectors == 0 || (flag->collectors & COLLECTOR_BIT(target.collector)) != 0);
}

bool flag_is_obsolete_on(const struct flag_info *flag, struct jvm_target target)
{
    return flag->last_jdk != 0 && target.min_jdk > flag->last_jdk;
}

enum flag_unlock flag_unlock_on(const struct flag_info *flag, struct jvm_target target)
{
    return flag->unlock_last_jdk == 0 || target.min_jdk <= flag->unlock_last_jdk ? flag->unlock : UNLOCK_NONE;
}

const struct flag_info *flag_that_unlocks(enum flag_unlock unlock)
{
    return &table[unlock - UNLOCK_EXPERIMENTAL];
}

double flag_valid_value(const struct flag_info *flag, double value, struct jvm_target target)
{
    static const double most_size = 16384.0 * GB, most_number = INT32_MAX;
    double most = flag->later_jdk != 0 && target.min_jdk >= flag->later_jdk ? flag->later_most : flag->most;
    if (most == 0)
        most = flag->type == FLAG_SIZE ? most_size : flag->type == FLAG_MILLISECONDS ? 1e15 : most_number;
    value = flag->type == FLAG_SIZE ? fmax(ceil(value / MB), 1) * MB : round(value);
    if (flag->power_of_two)
        value = exp2(ceil(log2(value)));
    return value <= flag->least ? flag->least : fmin(value, most);
}

struct label flag_value_label(const struct flag_info *flag, double value)
{
    if (flag->type == FLAG_SWITCH || flag->type == FLAG_WORD)
        return units_label("%s", value != 0 ? "on" : "off");
    if (isinf(value))
        return units_label("unlimited");
    if (flag->type == FLAG_SIZE)
        return fmod(value, MB) == 0 ? units_label("%.0fm", value / MB) : units_label("%.1fm", value / MB);
    return units_label("%.*f", flag->type == FLAG_DECIMAL_PERCENT ? 1 : 0, value);
}

char *flag_option(const struct flag_info *flag, double value)
{
    if (flag->type == FLAG_WORD)
        return text_format("-%s", flag->name);
    if (flag->type == FLAG_SWITCH)
        return text_format("-XX:%c%s", value != 0 ? '+' : '-', flag->name);
    struct label label = flag_value_label(flag, value);
    if (flag->prefix != NULL)
        return text_format("%s%s", flag->prefix, label.text);
    bool is_property = flag->name[0] == 'D' && strchr(flag->name, '.') != NULL;
    return text_format("-%s%s=%s", is_property ? "" : "XX:", flag->name, label.text);
}

char *flag_option_on(const struct flag_info *flag, double value, struct jvm_target target)
{
    struct flag_info named = *flag;
    if (flag->later_name != NULL && target.min_jdk >= flag->later_jdk)
        named.name = flag->later_name;
    return flag_option(&named, value);
}
