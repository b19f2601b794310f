#include "parse/perfdata/perfdata.h"

#include <stdio.h>

#include "base/number.h"
#include "base/text.h"
#include "base/units.h"
#include "parse/jstat/row.h"
#include "timeline/ages.h"

/* The JVM numbers its counters of pauses in this order. */
enum { YOUNG_PAUSES, FULL_PAUSES, CYCLE_PAUSES, PAUSE_COUNTERS };

static int64_t number(const counter_list *counters, const char *name)
{
    return perfdata_find(counters, name)->number;
}

static struct span text(const counter_list *counters, const char *name)
{
    return perfdata_find(counters, name)->text;
}

/* A counter that the JVM keeps in ticks of its clock; -1 if it has none. */
static int64_t time_ns(const counter_list *counters, const char *name)
{
    double ticks = (double)number(counters, name), per_s = (double)number(counters, "sun.os.hrt.frequency");
    double ns = per_s > 0 ? ticks * ((double)NS_PER_S / per_s) : -1;
    return ticks >= 0 && ns >= 0 && ns < (double)LATEST_TIME_NS ? (int64_t)ns : -1;
}

static struct amount size_kb(const counter_list *counters, const char *name)
{
    int64_t bytes = number(counters, name);
    return amount_of(bytes >= 0 ? bytes / KB : -1);
}

/* The four older collectors name their policy. ZGC has none, and on JDK 11 no counter of pauses either. */
static enum collector collector_of(const counter_list *counters)
{
    static const struct {
        const char *counter, *part;
        enum collector collector;
    } signs[] = { { "sun.gc.policy.name", "CMS", COLLECTOR_CMS },
                  { "sun.gc.policy.name", "ParScav", COLLECTOR_PARALLEL },
                  { "sun.gc.policy.name", "MSC", COLLECTOR_SERIAL },
                  { "sun.gc.policy.name", "GarbageFirst", COLLECTOR_G1 },
                  { "sun.gc.collector.1.name", "Shenandoah", COLLECTOR_SHENANDOAH },
                  { "sun.gc.generation.1.name", "Heap", COLLECTOR_EPSILON },
                  { "sun.gc.collector.2.name", "Z", COLLECTOR_ZGC } };
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (span_find(text(counters, signs[i].counter), signs[i].part) != NULL)
            return signs[i].collector;
    }
    return COLLECTOR_UNKNOWN;
}

/* "1.8.0_472" or "17.0.15". */
static void describe_version(const counter_list *counters, struct run *run)
{
    struct span rest = text(counters, "java.property.java.version");
    int64_t version;
    bool is_old_style = span_take(&rest, "1.");
    if (!number_take_whole(&rest, &version) || version < 5 || version > 999)
        return;
    run->jvm.version = (int)version;
    run_limit_version(run, run->jvm.version, run->jvm.version);
    if (run->jvm.release[0] != '\0')
        return;
    char *release =
        text_printable(text(counters, is_old_style ? "java.property.java.version" : "java.property.java.vm.version"));
    size_t len = strspn(release, "0123456789.+-_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    snprintf(run->jvm.release, sizeof run->jvm.release, "%.*s", (int)len, release);
    free(release);
}

/* Where the generations share regions, each may grow to the whole heap, and there is no first survivor space. */
static struct amount heap_max_kb(const counter_list *counters)
{
    bool is_split = amount_value(size_kb(counters, "sun.gc.generation.0.space.1.maxCapacity")) > 0;
    double young_kb = is_split ? amount_value(size_kb(counters, "sun.gc.generation.0.maxCapacity")) : 0;
    double kb = young_kb + amount_value(size_kb(counters, "sun.gc.generation.1.maxCapacity"));
    return amount_of(kb > 0 ? (int64_t)kb : -1);
}

bool perfdata_check(const counter_list *counters, struct error *err)
{
    return (number(counters, "sun.os.hrt.frequency") > 0 &&
            number(counters, "sun.gc.generation.1.space.0.used") >= 0) ||
           error_set(err, "the file of counters is damaged: it has none for the heap");
}

void perfdata_describe(const counter_list *counters, const struct jvm_options *options, struct run *run)
{
    struct jvm_facts *jvm = &run->jvm;
    describe_version(counters, run);
    if (jvm->collector == COLLECTOR_UNKNOWN)
        jvm->collector = collector_of(counters);
    if (jvm->collector == COLLECTOR_UNKNOWN)
        jvm->collector = jvm_flags_collector(&options->flags);
    jvm->generational |= jvm->collector == COLLECTOR_SHENANDOAH
                             ? options->generational_shenandoah
                             : span_starts_with(text(counters, "sun.gc.collector.0.name"), "ZGC minor");
    if (!amount_known(jvm->heap_max_kb))
        jvm->heap_max_kb = heap_max_kb(counters);
    if (!amount_known(jvm->class_space_reserved_kb) && number(counters, "sun.gc.compressedclassspace.maxCapacity") > 0)
        jvm->class_space_reserved_kb = size_kb(counters, "sun.gc.compressedclassspace.maxCapacity");
    jvm_flags_merge(&run->flags, &options->flags);
    run->flags_complete |= options->complete;
    if (!run->flags_complete)
        run_note(run, "The JVM keeps only the first 1,024 bytes of its options. Pass the rest with --flags.");
}

static struct amount heap_sum_kb(const counter_list *counters, const char *quantity)
{
    static const char *const spaces[] = { "0.space.0", "0.space.1", "0.space.2", "1.space.0" };
    int64_t kb = 0;
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        kb += number(counters, units_label("sun.gc.generation.%s.%s", spaces[i], quantity).text) / KB;
    return amount_of(kb);
}

void perfdata_read_sizes(const counter_list *counters, struct process_facts *facts)
{
    facts->heap_max_kb = heap_max_kb(counters);
    facts->heap_used_kb = heap_sum_kb(counters, "used");
    facts->heap_committed_kb = heap_sum_kb(counters, "capacity");
    facts->metaspace_kb = size_kb(counters, "sun.gc.metaspace.capacity");
}

int64_t perfdata_launch_epoch_ms(const counter_list *counters)
{
    int64_t epoch_ms = number(counters, "sun.rt.createVmBeginTime");
    return epoch_ms > 0 && epoch_ms < LATEST_TIME_NS / NS_PER_MS ? epoch_ms : 0;
}

/* One of the JVM's counters of pauses. */
struct pauses {
    int64_t count, total_ns; /* of those that have ended; -1 if the collector has no such counter */
    int64_t latest_ns;       /* when the latest began or ended */
    bool is_running;
};

/* The JVM counts a pause as it begins, and adds its time as it ends. A log has it only once it has ended. */
static struct pauses pauses_of(const counter_list *counters, int index)
{
    int64_t count = number(counters, units_label("sun.gc.collector.%d.invocations", index).text);
    int64_t began_ns = time_ns(counters, units_label("sun.gc.collector.%d.lastEntryTime", index).text);
    int64_t ended_ns = time_ns(counters, units_label("sun.gc.collector.%d.lastExitTime", index).text);
    bool is_running = began_ns > ended_ns && count > 0;
    return (struct pauses){ count < UINT32_MAX ? count - is_running : -1,
                            time_ns(counters, units_label("sun.gc.collector.%d.time", index).text),
                            is_running ? began_ns : ended_ns, is_running };
}

int64_t perfdata_latest_ns(const counter_list *counters)
{
    int64_t latest_ns = time_ns(counters, "sun.os.hrt.ticks");
    for (int i = 0; i < PAUSE_COUNTERS; i++) {
        int64_t pause_ns = pauses_of(counters, i).latest_ns;
        latest_ns = pause_ns > latest_ns ? pause_ns : latest_ns;
    }
    return latest_ns > 0 ? latest_ns : 0;
}

/* A row's cells are thousandths of what jstat prints. */
static int64_t cell_of(int64_t value, int64_t per_unit)
{
    return value >= 0 && value < INT64_MAX / 2000 ? (value * 1000 + per_unit / 2) / per_unit : CELL_DASH;
}

static struct jstat_row row_of_pauses(const struct pauses pauses[PAUSE_COUNTERS])
{
    static const enum column counts[] = { COLUMN_YGC, COLUMN_FGC, COLUMN_CGC };
    static const enum column times[] = { COLUMN_YGCT, COLUMN_FGCT, COLUMN_CGCT };
    struct jstat_row row = { 0 };
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        row.cells[i] = CELL_ABSENT;
    for (int i = 0; i < PAUSE_COUNTERS; i++) {
        row.cells[counts[i]] = cell_of(pauses[i].count, 1);
        row.cells[times[i]] = cell_of(pauses[i].total_ns >= 0 ? pauses[i].total_ns / NS_PER_US : -1, 1000000);
    }
    return row;
}

static void add_sizes(struct jstat_row *row, const counter_list *counters)
{
    static const struct {
        enum column column;
        const char *counter;
    } sizes[] = { { COLUMN_EC, "sun.gc.generation.0.space.0.capacity" },
                  { COLUMN_EU, "sun.gc.generation.0.space.0.used" },
                  { COLUMN_S0C, "sun.gc.generation.0.space.1.capacity" },
                  { COLUMN_S0U, "sun.gc.generation.0.space.1.used" },
                  { COLUMN_S1C, "sun.gc.generation.0.space.2.capacity" },
                  { COLUMN_S1U, "sun.gc.generation.0.space.2.used" },
                  { COLUMN_OC, "sun.gc.generation.1.space.0.capacity" },
                  { COLUMN_OU, "sun.gc.generation.1.space.0.used" },
                  { COLUMN_MC, "sun.gc.metaspace.capacity" },
                  { COLUMN_MU, "sun.gc.metaspace.used" },
                  { COLUMN_CCSC, "sun.gc.compressedclassspace.capacity" },
                  { COLUMN_CCSU, "sun.gc.compressedclassspace.used" } };
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        row->cells[sizes[i].column] = cell_of(number(counters, sizes[i].counter), KB);
    if (number(counters, "sun.gc.generation.2.space.0.used") >= 0) {
        row->cells[COLUMN_MC] = row->cells[COLUMN_MU] = CELL_ABSENT;
        row->cells[COLUMN_PC] = cell_of(number(counters, "sun.gc.generation.2.space.0.capacity"), KB);
        row->cells[COLUMN_PU] = cell_of(number(counters, "sun.gc.generation.2.space.0.used"), KB);
    }
}

/* Classes from the shared archive are counted apart. */
static int64_t classes_cell(const counter_list *counters, const char *own, const char *shared)
{
    int64_t own_cell = cell_of(number(counters, own), 1), shared_cell = cell_of(number(counters, shared), 1);
    return own_cell >= 0 && shared_cell >= 0 ? own_cell + shared_cell : own_cell;
}

/* The table is as the latest young GC left it. Parallel keeps none. */
static void add_ages(struct run *run, const counter_list *counters)
{
    struct age_table table = { 0 };
    if (number(counters, "sun.gc.generation.0.agetable.size") <= 0)
        return;
    for (size_t i = 0; i < COUNT_OF(table.kb); i++) {
        int64_t kb = number(counters, units_label("sun.gc.generation.0.agetable.bytes.%02zu", i + 1).text) / KB;
        table.kb[i] = kb < UINT32_MAX ? (uint32_t)kb : 0;
    }
    run_add_ages(run, array_last(&run->events), &table);
}

/* While a pause runs, the JVM shows its cause and has forgotten that of the one before. A JVM that thrashes is nearly
 * always in a pause, so a cause is remembered from when its pause was seen running. */
static uint16_t last_cause(struct sampler *sampler, const counter_list *counters, int64_t ended, bool is_running)
{
    uint16_t remembered = sampler->running_pause == ended ? sampler->running_cause : NAME_NONE;
    uint16_t current = names_intern(sampler->names, text(counters, "sun.gc.cause"));
    if (is_running) {
        sampler->running_pause = ended + 1;
        sampler->running_cause = current;
        return remembered;
    }
    /* Between two pauses of one collection, its cause is still the current one. */
    return current != CAUSE_NO_GC ? current : names_intern(sampler->names, text(counters, "sun.gc.lastCause"));
}

static void advance_to(struct builder *builder, const counter_list *counters, int64_t uptime_ns)
{
    struct stamp launch = { 0, { perfdata_launch_epoch_ms(counters), 0 }, RUN_CLOCK_UPTIME };
    builder_advance(builder, stamp_plus(launch, uptime_ns));
}

static void add_launch(struct builder *builder, const counter_list *counters, const struct pauses now[PAUSE_COUNTERS])
{
    struct pauses none[PAUSE_COUNTERS];
    for (int i = 0; i < PAUSE_COUNTERS; i++)
        none[i] = (struct pauses){ .count = now[i].count < 0 ? -1 : 0, .total_ns = now[i].total_ns < 0 ? -1 : 0 };
    struct jstat_row row = row_of_pauses(none);
    row.cells[COLUMN_LOADED] = row.cells[COLUMN_UNLOADED] = 0;
    advance_to(builder, counters, 0);
    jstat_add_row(builder, &row);
    builder->run->from_launch = true;
}

void sampler_add(struct sampler *sampler, struct builder *builder, const counter_list *counters, int64_t uptime_ns,
                 int64_t idle_ns)
{
    struct pauses pauses[PAUSE_COUNTERS];
    int64_t ended = 0;
    bool is_running = false;
    for (int i = 0; i < PAUSE_COUNTERS; i++) {
        pauses[i] = pauses_of(counters, i);
        ended += pauses[i].count > 0 ? pauses[i].count : 0;
        is_running |= pauses[i].is_running;
    }
    uint16_t cause = last_cause(sampler, counters, ended, is_running);
    sampler->full_gcs = pauses[FULL_PAUSES].count;
    sampler->first_full_gcs = sampler->has_begun ? sampler->first_full_gcs : sampler->full_gcs;
    sampler->full_gc_ns = pauses[FULL_PAUSES].is_running ? uptime_ns : sampler->full_gc_ns;
    /* ZGC and Shenandoah free memory outside their pauses, and the low point lasts only a moment. */
    struct amount used_kb = heap_sum_kb(counters, "used");
    bool has_fallen = !is_running && amount_value(used_kb) < amount_value(sampler->used_kb);
    sampler->used_kb = used_kb;
    if (sampler->has_begun && !has_fallen && ended == sampler->row_pauses && uptime_ns - sampler->row_ns < idle_ns)
        return;
    /* The counters name the JDK and the collector, so what a row's sizes suggest about them is not wanted. */
    struct jvm_facts known = builder->run->jvm;
    if (!sampler->has_begun) {
        add_launch(builder, counters, pauses);
        sampler->begun_ns = uptime_ns;
    }

    struct jstat_row row = row_of_pauses(pauses);
    row.last_cause = cause;
    add_sizes(&row, counters);
    row.cells[COLUMN_LOADED] = classes_cell(counters, "java.cls.loadedClasses", "java.cls.sharedLoadedClasses");
    row.cells[COLUMN_UNLOADED] = classes_cell(counters, "java.cls.unloadedClasses", "java.cls.sharedUnloadedClasses");
    row.cells[COLUMN_TT] = cell_of(number(counters, "sun.gc.policy.tenuringThreshold"), 1);
    row.cells[COLUMN_MTT] = cell_of(number(counters, "sun.gc.policy.maxTenuringThreshold"), 1);
    advance_to(builder, counters, uptime_ns > sampler->row_ns ? uptime_ns : sampler->row_ns);
    jstat_add_row(builder, &row);
    if (pauses[YOUNG_PAUSES].count > 0 && ended != sampler->row_pauses)
        add_ages(builder->run, counters);
    known.has_permgen |= builder->run->jvm.has_permgen;
    builder->run->jvm = known;

    sampler->has_begun = true;
    sampler->row_ns = builder->now.ns;
    sampler->row_pauses = ended;
}

/* A streak takes three, and the first to end had begun before the first reading. */
bool sampler_awaits_full_gcs(const struct sampler *sampler, int64_t uptime_ns)
{
    enum { ENOUGH = 4 };
    return sampler->full_gc_ns != 0 && uptime_ns - sampler->full_gc_ns < NS_PER_S &&
           sampler->full_gcs - sampler->first_full_gcs < ENOUGH;
}
