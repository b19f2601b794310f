/* The expected values are what `jstat -snap` read in the same files, and the flags in fixtures/record-counters. */
#include "support/support.h"

#include "base/number.h"
#include "input/blocks.h"
#include "parse/perfdata/perfdata.h"
#include "parse/segment.h"
#include "timeline/ages.h"

static struct span recorded(const char *name, const char *ending)
{
    return file_contents(fixture_path(formatted("counters/%s.%s", name, ending)));
}

static counter_list counters_of(struct span bytes)
{
    counter_list counters = { 0 };
    struct error err;
    assert_true(perfdata_read(bytes, &counters, &err));
    return counters;
}

static double snapped(const char *name, const char *counter)
{
    struct span rest = recorded(name, "snap");
    int64_t number;
    return span_take_through(&rest, formatted("\n%s=", counter)) && number_take_whole(&rest, &number) ? (double)number
                                                                                                      : NAN;
}

static const struct {
    const char *name;
    int version;
    enum collector collector;
    bool generational;
} jvms[] = { { "jdk8-serial", 8, COLLECTOR_SERIAL, false },
             { "jdk8-cms", 8, COLLECTOR_CMS, false },
             { "jdk8-g1", 8, COLLECTOR_G1, false },
             { "jdk11-zgc", 11, COLLECTOR_ZGC, false },
             { "jdk17-parallel", 17, COLLECTOR_PARALLEL, false },
             { "jdk17-g1", 17, COLLECTOR_G1, false },
             { "jdk17-shenandoah", 17, COLLECTOR_SHENANDOAH, false },
             { "jdk17-epsilon", 17, COLLECTOR_EPSILON, false },
             { "jdk21-zgc", 21, COLLECTOR_ZGC, false },
             { "jdk25-parallel", 25, COLLECTOR_PARALLEL, false },
             { "jdk25-zgc-gen", 25, COLLECTOR_ZGC, true },
             { "jdk25-shenandoah-gen", 25, COLLECTOR_SHENANDOAH, true } };

static const struct analysis *analysis_of(const char *name)
{
    return analyze_file(fixture_path(formatted("counters/%s.hsperfdata", name)), NULL);
}

static void reads_every_counter_as_jstat_does(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(jvms); i++) {
        counter_list counters = counters_of(recorded(jvms[i].name, "hsperfdata"));
        const char *snap = formatted("\n%.*s", SPAN_ARGS(recorded(jvms[i].name, "snap")));
        size_t lines = 0;
        for (struct span rest = span_of(snap + 1); rest.len > 0;)
            lines += !span_starts_with(blocks_take_line(&rest), "sun.perfdata."); /* jstat's own, from the header */
        assert_int_equal(counters.count, lines);
        array_each (counter, &counters) {
            const char *start = formatted("\n%.*s=", SPAN_ARGS(counter->name));
            bool is_negative = strstr(snap, formatted("%s-", start)) != NULL;
            if (counter->number >= 0)
                assert_contains(snap, formatted("%s%lld\n", start, (long long)counter->number));
            else if (!is_negative)
                assert_contains(snap, formatted("%s\"%.*s\"\n", start, SPAN_ARGS(counter->text)));
        }
        array_free(&counters);
    }
}

static void knows_the_jvm_and_its_flags(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(jvms); i++) {
        const struct run *run = analysis_of(jvms[i].name)->run;
        assert_int_equal(run->jvm.version, jvms[i].version);
        assert_int_equal(run->jvm.collector, jvms[i].collector);
        assert_int_equal(run->jvm.generational, jvms[i].generational);
        assert_near(amount_bytes(run->jvm.heap_max_kb), 384 * MB, 0);
        assert_near(jvm_flags_value(&run->flags, "MaxMetaspaceSize"), 96 * MB, 0);
        assert_true(run->flags_complete && run->from_launch);
        array_each (flag, &run->flags.list)
            assert_lacks(flag->written, "-D");
    }
}

static void gives_the_totals_since_launch(void **state)
{
    (void)state;
    static const char *const names[] = { "jdk8-serial", "jdk17-parallel", "jdk17-g1", "jdk25-parallel" };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct estimate *metrics = analysis_of(names[i])->metrics;
        assert_near(metrics[METRIC_young_gc_count].value, snapped(names[i], "sun.gc.collector.0.invocations"), 0);
        assert_near(metrics[METRIC_full_gc_count].value, 2, 0); /* the program's two calls of System.gc() */
        assert_near(metrics[METRIC_full_gc_total_ms].value, snapped(names[i], "sun.gc.collector.1.time") / 1e6, 0.51);
        assert_near(metrics[METRIC_metaspace_committed_bytes].value, snapped(names[i], "sun.gc.metaspace.capacity"), 0);
    }
}

static void has_the_age_table(void **state)
{
    (void)state;
    const struct run *run = analysis_of("jdk17-g1")->run;
    const struct age_table *ages = run_logged_ages(run, array_last(&run->events));
    assert_non_null(ages);
    assert_true(ages->kb[0] > 0);
    assert_near(ages->kb[0], floor(snapped("jdk17-g1", "sun.gc.generation.0.agetable.bytes.01") / KB), 0);
}

static struct counter *edit(const counter_list *counters, const char *name)
{
    return (struct counter *)perfdata_find(counters, name);
}

static void counts_a_pause_once_it_has_ended_and_remembers_its_cause(void **state)
{
    (void)state;
    counter_list counters = counters_of(recorded("jdk17-parallel", "hsperfdata"));
    struct names *names = names_new();
    struct segment *segment = segment_new(names, "jvm", 0);
    struct sampler sampler = { .names = names };
    const struct run *run = segment->builder.run;
    sampler_add(&sampler, &segment->builder, &counters, 10 * NS_PER_S, NS_PER_S);

    edit(&counters, "sun.gc.collector.1.invocations")->number = 3;
    edit(&counters, "sun.gc.collector.1.lastEntryTime")->number = 10001 * NS_PER_MS;
    edit(&counters, "sun.gc.cause")->text = span_of("Heap Dump Initiated GC");
    sampler_add(&sampler, &segment->builder, &counters, 10010 * NS_PER_MS, NS_PER_S);
    assert_int_equal(run->events.count, 2);

    edit(&counters, "sun.gc.collector.1.invocations")->number = 4;
    edit(&counters, "sun.gc.collector.1.lastExitTime")->number = 10015 * NS_PER_MS;
    edit(&counters, "sun.gc.collector.1.lastEntryTime")->number = 10016 * NS_PER_MS;
    edit(&counters, "sun.gc.cause")->text = span_of("Ergonomics");
    sampler_add(&sampler, &segment->builder, &counters, 10020 * NS_PER_MS, NS_PER_S);
    assert_near(amount_value(run_detail(run, array_last(&run->events))->counters.full_count), 3, 0);
    assert_int_equal(array_last(&run->events)->cause, CAUSE_HEAP_DUMP);
    assert_true(sampler_awaits_full_gcs(&sampler, 10020 * NS_PER_MS));
    assert_false(sampler_awaits_full_gcs(&sampler, 12 * NS_PER_S));
    segment_free(segment);
    names_free(names);
    array_free(&counters);
}

static void totals_alone_prove_no_streak_but_are_not_fine(void **state)
{
    (void)state;
    struct span whole = recorded("jdk17-parallel", "hsperfdata");
    char *bytes = memcpy(alloc_resize(NULL, whole.len, 1), whole.ptr, whole.len);
    counter_list counters = counters_of((struct span){ bytes, whole.len });
    int64_t old_bytes = perfdata_find(&counters, "sun.gc.generation.1.maxCapacity")->number;
    const struct {
        const char *name;
        int64_t value;
    } changes[] = { { "sun.gc.generation.1.space.0.capacity", old_bytes },
                    { "sun.gc.generation.1.space.0.used", old_bytes - KB },
                    { "sun.gc.generation.0.space.1.used", 0 },
                    { "sun.gc.generation.0.space.2.used", 0 },
                    { "sun.gc.collector.0.invocations", 50000 },
                    { "sun.gc.collector.1.invocations", 1200 },
                    { "sun.gc.collector.1.time", 3600 * NS_PER_S },
                    { "sun.os.hrt.ticks", NS_PER_S * 3 * 86400 } };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        /* The value follows the name's NUL, at a multiple of 8. */
        size_t at = (size_t)(span_end(perfdata_find(&counters, changes[i].name)->name) - bytes) / 8 * 8 + 8;
        memcpy(bytes + at, &changes[i].value, sizeof changes[i].value);
    }
    memcpy((char *)perfdata_find(&counters, "sun.gc.lastCause")->text.ptr, "Ergonomics", sizeof "Ergonomics");
    const struct analysis *analysis = analyze_file(scratch_file("4711", (struct span){ bytes, whole.len }), NULL);
    assert_near(analysis->metrics[METRIC_full_gc_count].value, 1200, 0);
    assert_near(analysis->metrics[METRIC_futile_full_gc_streak_count].value, 1, 0);
    assert_true(analysis->advice.findings.count > 0 && analysis->advice.findings.items[0].severity >= SEVERITY_WARNING);
    array_free(&counters);
    free(bytes);
}

/* Each field of the header and of the first entry is set to the extremes, and the file is cut at each early length. */
static void refuses_or_survives_any_damage(void **state)
{
    (void)state;
    static const uint32_t extremes[] = { 0, 19, 0x7fffffff, 0x80000000, 0xffffffff };
    struct span whole = recorded("jdk17-g1", "hsperfdata");
    counter_list counters = { 0 };
    struct error err;
    for (size_t len = 0; len < 300; len++) {
        char *cut = memcpy(alloc_resize(NULL, len + 1, 1), whole.ptr, len);
        assert_false(perfdata_read((struct span){ cut, len }, &counters, &err));
        free(cut);
    }
    for (size_t at = 24; at < 52; at += 4) {
        for (size_t i = 0; i < COUNT_OF(extremes); i++) {
            char *damaged = memcpy(alloc_resize(NULL, whole.len, 1), whole.ptr, whole.len);
            memcpy(damaged + at, &extremes[i], sizeof extremes[i]);
            bool is_offset = at == 24 || at == 32 || at == 36 || at == 48;
            assert_false(perfdata_read((struct span){ damaged, whole.len }, &counters, &err) && is_offset);
            free(damaged);
        }
    }
    array_free(&counters);
}

/* The command line has a | for each NUL. Returns the options that are kept, the log's name, and whether that is all. */
static const char *kept_of(const char *arguments, bool is_cut, const char *command_line)
{
    struct counter counter = { span_of("java.rt.vmArgs"), span_of(arguments), -1, is_cut };
    char *words = alloc_string(command_line);
    for (char *bar = words; (bar = strchr(bar, '|')) != NULL;)
        *bar++ = '\0';
    struct jvm_options options;
    jvm_options_read(&(counter_list){ &counter, 1, 1 }, (struct span){ words, strlen(command_line) }, &options);
    const char *kept = "";
    array_each (flag, &options.flags.list)
        kept = formatted("%s%s ", kept, flag->written);
    kept = formatted("%s[%s]%s", kept, options.log_name != NULL ? options.log_name : "none",
                     options.complete ? "" : "...");
    jvm_options_free(&options);
    free(words);
    return kept;
}

static void keeps_only_options_that_it_knows(void **state)
{
    (void)state;
    assert_string_equal(
        kept_of("-Xmx1g -Da=s -Dsun.rmi.dgc.server.gcInterval=5 -javaagent:a.jar=s -agentlib:b=s -XX:OnError=s "
                "-XX:NewRatio=s -XX:MetaspaceSize=s -Xbootclasspath/a:s -XX:+UseG1GC -Xss1m\",-Dn=5",
                false, ""),
        "-Xmx1g -XX:+UseG1GC [none]");
    assert_string_equal(
        kept_of("-Xmx1g -Dchild=-Xms2g -Xmx2g -Xss1m", false, "java|-Xmx1g|-Dchild=-Xms2g -Xmx2g|-Xss1m|Main|"),
        "-Xmx1g -Xss1m [none]");
}

static void finds_on_the_command_line_what_the_jvm_cut(void **state)
{
    (void)state;
    assert_string_equal(kept_of("-Xss1m -Da=b -Xmx1", true, "java|-Da=b|-cp|x|-Xmx12g|-jar|a.jar|-Xmx3g|"),
                        "-Xss1m -Xmx12g [none]");
    assert_string_equal(kept_of("-Xss1m -Da=b -Xmx1", true, "java|-Da=b|@more|Main|-Xmx3g|"), "-Xss1m [none]...");
    assert_string_equal(kept_of("-Xss1m -Xmx1", true, "java|-Xms1g|Main|"), "-Xss1m -Xms1g [none]...");
}

static void finds_the_log_that_has_the_pauses(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "-Xloggc:/var/log/gc-%t.log -verbose:gc", "[gc-%t.log]" },
        { "-Xlog:gc*,safepoint:file=logs/gc.log:time:filecount=5", "[gc.log]" },
        { "-Xlog:gc:plain.log -Xlog:gc*=debug:file=\"/a:b/all.log\" -Xlog:gc", "[all.log]" },
        { "-Xlog:gc+heap=debug:heap.log -Xlog:class+load:c.log -Xlog:all=warning:w.log -Xlog:gc:stderr", "[none]" },
        { "-Xlog:gc*::uptime", "[]" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(kept_of(cases[i][0], false, ""), cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_counter_as_jstat_does),
        cmocka_unit_test(knows_the_jvm_and_its_flags),
        cmocka_unit_test(gives_the_totals_since_launch),
        cmocka_unit_test(has_the_age_table),
        cmocka_unit_test(counts_a_pause_once_it_has_ended_and_remembers_its_cause),
        cmocka_unit_test(totals_alone_prove_no_streak_but_are_not_fine),
        cmocka_unit_test(refuses_or_survives_any_damage),
        cmocka_unit_test(keeps_only_options_that_it_knows),
        cmocka_unit_test(finds_on_the_command_line_what_the_jvm_cut),
        cmocka_unit_test(finds_the_log_that_has_the_pauses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
