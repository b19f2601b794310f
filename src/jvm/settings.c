#include "jvm/settings.h"

#include <math.h>
#include <string.h>

#include "base/units.h"

static const struct {
    const char *name;
    double usual, least, most; /* `most` is 0 if there is no limit */
} table[HEAP_FLAG_COUNT] = {
    [HEAP_MAX_SIZE] = { "MaxHeapSize", NAN, 0, 0 },
    [HEAP_INITIAL_SIZE] = { "InitialHeapSize", NAN, 0, 0 },
    [HEAP_MAX_RAM] = { "MaxRAM", NAN, 0, 0 },
    [HEAP_MAX_RAM_PCT] = { "MaxRAMPercentage", 25, 0, 100 },
    [HEAP_MIN_RAM_PCT] = { "MinRAMPercentage", 50, 0, 100 },
    [HEAP_INITIAL_RAM_PCT] = { "InitialRAMPercentage", 1.5625, 0, 100 },
    [HEAP_NEW_SIZE] = { "NewSize", NAN, 0, 0 },
    [HEAP_MAX_NEW_SIZE] = { "MaxNewSize", NAN, 0, 0 },
    [HEAP_NEW_RATIO] = { "NewRatio", 2, 0, 0 },
    [HEAP_SURVIVOR_RATIO] = { "SurvivorRatio", 8, 1, 0 },
    [HEAP_TARGET_SURVIVOR_PCT] = { "TargetSurvivorRatio", 50, 0, 100 },
    [HEAP_MAX_TENURING] = { "MaxTenuringThreshold", 15, 0, 16 },
    [HEAP_MIN_FREE_PCT] = { "MinHeapFreeRatio", 40, 0, 100 },
    [HEAP_MAX_FREE_PCT] = { "MaxHeapFreeRatio", 70, 0, 100 },
    [HEAP_ADAPTIVE_SIZE] = { "UseAdaptiveSizePolicy", 1, 0, 1 },
    [HEAP_GC_TIME_RATIO] = { "GCTimeRatio", 99, 0, 0 },
    [HEAP_PAUSE_GOAL_MS] = { "MaxGCPauseMillis", INFINITY, 1, 0 },
    [HEAP_MARKING_PCT] = { "InitiatingHeapOccupancyPercent", 45, 0, 100 },
    [HEAP_ADAPTIVE_MARKING] = { "G1UseAdaptiveIHOP", 1, 0, 1 },
    [HEAP_RESERVE_PCT] = { "G1ReservePercent", 10, 0, 50 },
    [HEAP_REGION_SIZE] = { "G1HeapRegionSize", NAN, 0, 0 },
    [HEAP_MIN_YOUNG_PCT] = { "G1NewSizePercent", 5, 0, 100 },
    [HEAP_MAX_YOUNG_PCT] = { "G1MaxNewSizePercent", 60, 0, 100 },
};

/* Defaults that differ from the table's. The last row that matches wins; COLLECTOR_UNKNOWN matches every collector. */
static const struct {
    enum heap_flag flag;
    enum collector collector;
    int first_jdk;
    double usual;
} exceptions[] = {
    { HEAP_MAX_TENURING, COLLECTOR_CMS, 0, 6 },    { HEAP_PAUSE_GOAL_MS, COLLECTOR_G1, 0, 200 },
    { HEAP_GC_TIME_RATIO, COLLECTOR_G1, 0, 9 },    { HEAP_GC_TIME_RATIO, COLLECTOR_G1, 9, 12 },
    { HEAP_GC_TIME_RATIO, COLLECTOR_G1, 26, 24 },  { HEAP_ADAPTIVE_MARKING, COLLECTOR_G1, 0, 0 },
    { HEAP_ADAPTIVE_MARKING, COLLECTOR_G1, 9, 1 }, { HEAP_MIN_FREE_PCT, COLLECTOR_G1, 27, 0 },
    { HEAP_MAX_FREE_PCT, COLLECTOR_G1, 27, 100 },  { HEAP_INITIAL_RAM_PCT, COLLECTOR_UNKNOWN, 26, 0 },
};

/* Below this default, MinRAMPercentage decides the maximum heap. */
static const double SMALL_HEAP_BYTES = 96 * 1.3 * MB;
static const double HEAP_ALIGNMENT_BYTES = 2 * MB, LEAST_INITIAL_BYTES = 8 * MB;

enum { REGIONS_AIMED_AT = 2048, REGION_FROM_MAX_JDK = 15, FIRST_GENERATIONAL_ZGC = 21, ALWAYS_GENERATIONAL_ZGC = 23 };

static bool set_collector(struct heap_settings *settings, const char *name, double value)
{
    for (enum collector collector = COLLECTOR_SERIAL; collector < COLLECTOR_COUNT; collector++) {
        if (strcmp(name, collector_info(collector)->flag) != 0)
            continue;
        enum collector usual = settings->kind.jdk > 8 ? COLLECTOR_G1 : COLLECTOR_PARALLEL;
        enum collector chosen = value == 1                              ? collector
                                : settings->kind.collector == collector ? usual
                                                                        : settings->kind.collector;
        if (chosen != settings->kind.collector)
            settings->kind.generational = chosen == COLLECTOR_ZGC && settings->kind.jdk >= ALWAYS_GENERATIONAL_ZGC;
        settings->kind.collector = chosen;
        return true;
    }
    return false;
}

static void set_flag(struct heap_settings *settings, enum heap_flag flag, double value)
{
    /* A size of 0 is how the JVM itself says "not set". */
    settings->given[flag] = value == 0 && isnan(table[flag].usual) ? NAN : value;
    if (settings->max_is_seen && (flag == HEAP_MAX_RAM || flag == HEAP_MAX_RAM_PCT))
        settings->given[HEAP_MAX_SIZE] = NAN;
    if (settings->initial_is_seen && (flag == HEAP_MAX_RAM || flag == HEAP_INITIAL_RAM_PCT))
        settings->given[HEAP_INITIAL_SIZE] = NAN;
    if (settings->max_is_seen && flag == HEAP_INITIAL_SIZE && value > settings->given[HEAP_MAX_SIZE])
        settings->given[HEAP_MAX_SIZE] = value;
    settings->max_is_seen &= flag != HEAP_MAX_SIZE;
    settings->initial_is_seen &= flag != HEAP_INITIAL_SIZE;
}

bool heap_settings_set(struct heap_settings *settings, const char *name, double value)
{
    if (strcmp(name, "Xmn") == 0) {
        settings->given[HEAP_NEW_SIZE] = settings->given[HEAP_MAX_NEW_SIZE] = value;
        return true;
    }
    if (strcmp(name, "ZGenerational") == 0) {
        if (settings->kind.collector == COLLECTOR_ZGC && settings->kind.jdk >= FIRST_GENERATIONAL_ZGC)
            settings->kind.generational = value == 1 || settings->kind.jdk >= ALWAYS_GENERATIONAL_ZGC;
        return true;
    }
    if (strcmp(name, "G1IHOP") == 0)
        name = table[HEAP_MARKING_PCT].name;
    for (enum heap_flag flag = 0; flag < HEAP_FLAG_COUNT; flag++) {
        if (strcmp(name, table[flag].name) == 0) {
            set_flag(settings, flag, value);
            return true;
        }
    }
    return set_collector(settings, name, value);
}

double heap_setting(const struct heap_settings *settings, enum heap_flag flag)
{
    if (!isnan(settings->given[flag]))
        return settings->given[flag];
    double usual = flag == HEAP_SURVIVOR_RATIO ? traits_of(settings->kind).survivor_ratio : table[flag].usual;
    for (size_t i = 0; i < COUNT_OF(exceptions); i++) {
        if (exceptions[i].flag == flag && settings->kind.jdk >= exceptions[i].first_jdk &&
            (exceptions[i].collector == COLLECTOR_UNKNOWN || exceptions[i].collector == settings->kind.collector))
            usual = exceptions[i].usual;
    }
    return usual;
}

static double share_of_memory(const struct heap_settings *settings, enum heap_flag pct)
{
    double memory = isnan(settings->given[HEAP_MAX_RAM]) ? settings->memory_bytes : settings->given[HEAP_MAX_RAM];
    return memory * heap_setting(settings, pct) / 100;
}

static double aligned(double bytes)
{
    return ceil(bytes / HEAP_ALIGNMENT_BYTES) * HEAP_ALIGNMENT_BYTES;
}

double heap_settings_max_bytes(const struct heap_settings *settings)
{
    if (!isnan(settings->given[HEAP_MAX_SIZE]))
        return aligned(settings->given[HEAP_MAX_SIZE]);
    double small = share_of_memory(settings, HEAP_MIN_RAM_PCT);
    if (isnan(small))
        return NAN;
    double bytes =
        small < SMALL_HEAP_BYTES ? small : fmax(share_of_memory(settings, HEAP_MAX_RAM_PCT), SMALL_HEAP_BYTES);
    return aligned(settings->initial_is_seen ? bytes : fmax(bytes, settings->given[HEAP_INITIAL_SIZE]));
}

double heap_settings_initial_bytes(const struct heap_settings *settings)
{
    if (!isnan(settings->given[HEAP_INITIAL_SIZE]))
        return fmin(aligned(settings->given[HEAP_INITIAL_SIZE]), heap_settings_max_bytes(settings));
    double bytes = share_of_memory(settings, HEAP_INITIAL_RAM_PCT), most = heap_settings_max_bytes(settings);
    if (isnan(bytes + most))
        return NAN;
    return fmin(aligned(fmax(fmax(bytes, LEAST_INITIAL_BYTES), settings->given[HEAP_NEW_SIZE])), most);
}

double heap_settings_region_bytes(const struct heap_settings *settings)
{
    double given = settings->given[HEAP_REGION_SIZE], heap = heap_settings_max_bytes(settings);
    bool from_max = settings->kind.jdk >= REGION_FROM_MAX_JDK;
    if (!from_max)
        heap = (heap + fmax(heap_settings_initial_bytes(settings), 0)) / 2;
    double wanted = isnan(given) ? fmin(heap / REGIONS_AIMED_AT, 32 * MB) : given;
    return exp2((from_max ? ceil : floor)(log2(fmax(wanted, MB))));
}

enum heap_refusal heap_settings_refusal(const struct heap_settings *settings)
{
    const struct collector_info *info = collector_info(settings->kind.collector);
    if (settings->kind.jdk < info->first_jdk || (info->last_jdk != 0 && settings->kind.jdk > info->last_jdk))
        return HEAP_NO_SUCH_COLLECTOR;
    for (enum heap_flag flag = 0; flag < HEAP_FLAG_COUNT; flag++) {
        double value = settings->given[flag];
        if (value < table[flag].least || (table[flag].most > 0 && value > table[flag].most))
            return HEAP_OUT_OF_RANGE;
    }
    if ((settings->given[HEAP_NEW_RATIO] < 1 && traits_of(settings->kind).split_heap) ||
        settings->given[HEAP_MIN_FREE_PCT] > settings->given[HEAP_MAX_FREE_PCT])
        return HEAP_OUT_OF_RANGE;
    if (settings->given[HEAP_MAX_SIZE] < HEAP_ALIGNMENT_BYTES)
        return HEAP_TOO_SMALL;
    bool both_given = !settings->initial_is_seen && !settings->max_is_seen;
    return both_given && settings->given[HEAP_INITIAL_SIZE] > settings->given[HEAP_MAX_SIZE] ? HEAP_INITIAL_ABOVE_MAX
                                                                                             : HEAP_ACCEPTED;
}

bool heap_settings_equal(const struct heap_settings *a, const struct heap_settings *b)
{
    for (enum heap_flag flag = HEAP_NEW_SIZE; flag < HEAP_FLAG_COUNT; flag++) {
        /* Giving NewRatio at its default value still fixes G1's young generation. */
        bool as_given = isnan(table[flag].usual) || (flag == HEAP_NEW_RATIO && a->kind.collector == COLLECTOR_G1);
        double x = as_given ? a->given[flag] : heap_setting(a, flag),
               y = as_given ? b->given[flag] : heap_setting(b, flag);
        if (x != y && !(isnan(x) && isnan(y)))
            return false;
    }
    return a->kind.collector == b->kind.collector && a->kind.generational == b->kind.generational &&
           fmax(heap_settings_max_bytes(a), 0) == fmax(heap_settings_max_bytes(b), 0) &&
           fmax(heap_settings_initial_bytes(a), 0) == fmax(heap_settings_initial_bytes(b), 0);
}
