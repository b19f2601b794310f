#include "jvm/ergonomics.h"

#include <math.h>

#include "base/units.h"

static double value(const struct jvm_flags *flags, const char *name)
{
    return jvm_flags_in_effect(flags, name);
}

static double value_or(const struct jvm_flags *flags, const char *name, double otherwise)
{
    return isnan(value(flags, name)) ? otherwise : value(flags, name);
}

static void set_apart_if(bool is_chosen, struct jvm_flags *flags, const char *name)
{
    struct jvm_flag *flag = (struct jvm_flag *)jvm_flags_find(flags, name);
    if (!is_chosen || flag == NULL)
        return;
    *array_push(&flags->chosen) = *flag;
    memmove(flag, flag + 1, (size_t)(array_last(&flags->list) - flag) * sizeof *flag);
    flags->list.count--;
}

/* The JVM aligns what it computes. */
static bool is_about(double bytes, double computed_bytes, double alignment_bytes)
{
    return fabs(bytes - computed_bytes) <= alignment_bytes;
}

/* Without -Xmx and -Xms the heap is a quarter of the memory, and starts at a 64th. People choose such a pair too, but
 * in round numbers. -Xms sets the least size as well as the first. */
static void set_heap_apart(struct jvm_flags *flags)
{
    double max = value(flags, "MaxHeapSize"), initial = value(flags, "InitialHeapSize");
    double pct = value(flags, "MaxRAMPercentage"), memory = value(flags, "MaxRAM");
    bool are_defaults =
        is_about(max, 16 * initial, 0.01 * max) && fmod(max, 64.0 * MB) != 0 && fmod(max, 100.0 * MB) != 0;
    bool is_share = !isnan(pct) && (isnan(memory) || is_about(max, memory * pct / 100, 32 * MB));
    set_apart_if(are_defaults || is_share, flags, "MaxHeapSize");
    set_apart_if(are_defaults || fmod(initial, MB) > 0 || value(flags, "MinHeapSize") < initial ||
                     !isnan(value(flags, "InitialRAMPercentage")),
                 flags, "InitialHeapSize");
    set_apart_if(!isnan(pct) || !isnan(value(flags, "InitialRAMPercentage")), flags, "MaxRAM");
}

/* Young is the share of the heap that NewRatio gives it. CMS caps that at 83.2M for each GC thread. */
static void set_young_apart(struct jvm_flags *flags, enum collector collector)
{
    static const double cms_thread_bytes = 64 * 1.3 * MB;
    double parts = value_or(flags, "NewRatio", 2) + 1, young = value(flags, "NewSize"),
           most = value(flags, "MaxNewSize");
    double cms_threads = round(most / cms_thread_bytes);
    bool is_capped =
        collector == COLLECTOR_CMS && fmod(most, MB) != 0 && is_about(most, cms_threads * cms_thread_bytes, MB);
    bool starts_at_share = is_about(young, value(flags, "InitialHeapSize") / parts, MB) || (is_capped && young == most);
    bool ends_at_share = is_capped || is_about(most, value(flags, "MaxHeapSize") / parts, MB);
    /* -Xmn gives the two one value. */
    set_apart_if(starts_at_share && (ends_at_share || young != most), flags, "NewSize");
    set_apart_if(ends_at_share && (starts_at_share || young != most), flags, "MaxNewSize");
}

/* G1 aims at 2,048 regions: of the mean heap and rounding down until JDK 14, and since then of the largest, rounding
 * up. */
static void set_g1_apart(struct jvm_flags *flags)
{
    double max = value(flags, "MaxHeapSize"), region = value(flags, "G1HeapRegionSize");
    double older = exp2(floor(log2((max + value(flags, "InitialHeapSize")) / 2 / 2048))),
           newer = exp2(ceil(log2(max / 2048)));
    double own = isnan(value(flags, "MinHeapSize")) ? older : newer;
    set_apart_if(region == fmin(fmax(own, MB), 32 * MB), flags, "G1HeapRegionSize");
    double share = value_or(flags, "G1MaxNewSizePercent", 60) / 100;
    set_apart_if(is_about(value(flags, "MaxNewSize"), max * share, region) &&
                     value(flags, "NewSize") != value(flags, "MaxNewSize"),
                 flags, "MaxNewSize");
    double threads = value_or(flags, "ParallelGCThreads", value(flags, "G1ConcRefinementThreads"));
    set_apart_if(isnan(threads) || value(flags, "ConcGCThreads") == fmax(floor((threads + 2) / 4), 1), flags,
                 "ConcGCThreads");
    set_apart_if(value(flags, "MarkStackSize") == 4 * MB, flags, "MarkStackSize");
    set_apart_if(value(flags, "MarkStackSizeMax") == 512 * MB, flags, "MarkStackSizeMax");
}

/* Under MaxMetaspaceSize the class space is 8M less than that, and from JDK 16 four fifths of it. */
static void set_native_apart(struct jvm_flags *flags)
{
    double class_space = value(flags, "CompressedClassSpaceSize"), cap = value(flags, "MaxMetaspaceSize");
    bool is_derived = isnan(value(flags, "MinHeapSize"))
                          ? class_space == cap - 8 * MB
                          : class_space >= 0.8 * cap - MB && class_space < 0.8 * cap + 16 * MB;
    set_apart_if(is_derived, flags, "CompressedClassSpaceSize");
    set_apart_if(is_about(value(flags, "ReservedCodeCacheSize"), 240 * MB, MB), flags, "ReservedCodeCacheSize");
}

void ergonomics_set_apart(struct jvm_flags *flags, enum flag_origin origin)
{
    /* These follow from others, and people do not set them. */
    static const char *const derived[] = { "CICompilerCount",
                                           "MinHeapDeltaBytes",
                                           "MinHeapSize",
                                           "OldSize",
                                           "OldPLABSize",
                                           "NonNMethodCodeHeapSize",
                                           "NonProfiledCodeHeapSize",
                                           "ProfiledCodeHeapSize",
                                           "SegmentedCodeCache",
                                           "G1ConcRefinementThreads",
                                           "G1EagerReclaimRemSetThreshold",
                                           "G1RemSetArrayOfCardsEntries",
                                           "G1RemSetHowlMaxNumBuckets",
                                           "G1RemSetHowlNumBuckets",
                                           "GCDrainStackTargetSize",
                                           "ZOldGCThreads",
                                           "ZYoungGCThreads" };
    bool from_jcmd =
        jvm_flags_find(flags, "CICompilerCount") != NULL && jvm_flags_find(flags, "MaxHeapSize") != NULL &&
        (jvm_flags_find(flags, "MinHeapDeltaBytes") != NULL || jvm_flags_find(flags, "MinHeapSize") != NULL);
    if (!from_jcmd && origin != FLAG_FROM_LOG)
        return;
    enum collector collector = jvm_flags_collector(flags);
    /* The header is written before the generations are sized. Only CMS does that earlier, and then lists OldSize too.
     */
    if (collector != COLLECTOR_G1 && (from_jcmd || (collector == COLLECTOR_CMS && !isnan(value(flags, "OldSize")))))
        set_young_apart(flags, collector);
    if (collector == COLLECTOR_G1 && from_jcmd)
        set_g1_apart(flags);
    set_apart_if(collector == COLLECTOR_CMS && value(flags, "MaxTenuringThreshold") == 6, flags,
                 "MaxTenuringThreshold");
    /* ZGC takes 90% where there is no -Xmx. */
    double soft_share = value(flags, "SoftMaxHeapSize") / value(flags, "MaxHeapSize");
    set_apart_if(soft_share == 1 || (collector == COLLECTOR_ZGC && fabs(soft_share - 0.9) < 0.001), flags,
                 "SoftMaxHeapSize");
    set_heap_apart(flags);
    set_native_apart(flags);
    for (size_t i = 0; i < COUNT_OF(derived); i++)
        set_apart_if(true, flags, derived[i]);
}
