/* --pid on a mock of /proc and /sys, with a real JVM's counters in it. tests/running has the tests on real processes.
 */
#include "support/support.h"

/* `mock [--with-limits]` makes the host anew, and goes to the JVM's folder in it. */
static const char host[] =
    "top=$PWD; counters=root/tmp/hsperfdata_app/7; u=$(id -u); "
    "mock() { cd $top; export GCWHY_HOST=$($GCWHY_SOURCE_DIR/tests/support/mock-host $1); cd host/proc/40; }; "
    "put() { mkdir -p $(dirname ../../sys/fs/cgroup/$1); echo \"$2\" > ../../sys/fs/cgroup/$1; }; mock; ";

static struct outcome on_host(const char *changes, const char *arguments)
{
    return shell("%s %s; cd ../../..; gcwhy %s", host, changes, arguments);
}

static json_t *run_on_host(const char *changes)
{
    return json_at(shell_json("%s %s; gcwhy --pid 40 --for 0s --format json", host, changes), "runs.0");
}

static void assert_refused(const char *changes, const char *why)
{
    struct outcome got = on_host(changes, "--pid 40 --for 0s");
    assert_int_equal(got.status, 2);
    assert_string_equal(got.out, "");
    assert_contains(got.err, why);
    assert_lacks(got.err, "hunter2");
}

static void is_the_input_of_every_command_and_shows_no_secret(void **state)
{
    (void)state;
    static const char *const commands[] = { "analyze",
                                            "--format json",
                                            "--format html",
                                            "--format prometheus",
                                            "explain --all",
                                            "size",
                                            "csv --table summary",
                                            "check --fail-if 'full_gc_count > 2'",
                                            "compare $FIXTURES/counters/jdk25-parallel.hsperfdata",
                                            "watch" };
    for (size_t i = 0; i <= COUNT_OF(commands); i++) {
        struct outcome got = on_host(":", i < COUNT_OF(commands) ? formatted("%s --pid 40 --for 0s", commands[i])
                                                                 : "whatif --pid 40 --for 0s -- -XX:MetaspaceSize=64m");
        const char *said = formatted("%s%s", got.out, got.err);
        assert_int_equal(got.status, 0);
        assert_contains(said, "pid 40");
        assert_lacks(said, "hunter2");
        assert_lacks(said, "=86753");
    }
    assert_int_equal(on_host(":", "check --pid 40 --for 0s --fail-if 'full_gc_count > 1'").status, 1);
}

static void takes_its_age_from_the_process_if_the_wall_clock_disagrees(void **state)
{
    (void)state;
    /* The process began 100 s after the machine, which has run for 1,000 s; the counters were recorded long before. */
    json_t *run = run_on_host("echo '100.90 1.0' > ../uptime");
    assert_true(json_number_at(run, "metrics.end_uptime_s") < 60);
    assert_near(json_number_at(run, "metrics.thread_count"), 33, 0);
    assert_near(json_number_at(run, "metrics.memory_limit_bytes"), 8 * GB, 0);
    assert_true(isnan(json_number_at(run, "metrics.container_limit_bytes")));
}

static void takes_the_tightest_limits_of_cgroup_2(void **state)
{
    (void)state;
    json_t *run = run_on_host("mock --with-limits");
    assert_near(json_number_at(run, "metrics.memory_limit_bytes"), 210 * MB, 0);
    assert_near(json_number_at(run, "metrics.container_used_bytes"), 205 * MB, 0);
    assert_near(json_number_at(run, "metrics.oom_kill_count"), 2, 0);
    assert_near(json_number_at(run, "metrics.cpu_limit_pct"), 50, 0);
    assert_near(json_number_at(run, "metrics.cpu_throttled_pct"), 40, 0);
    assert_near(json_number_at(run, "metrics.cpu_throttled_total_ms"), 7, 0);
    assert_string_equal(json_string_value(json_at(run, "findings.0.id")), "memory-nearly-gone");
}

static void reports_the_memory_budget(void **state)
{
    (void)state;
    const char *out = on_host("mock --with-limits", "--pid 40 --for 0s").out;
    assert_contains(out, "200M resident of 210M: heap ");
    assert_contains(out, "205M of 210M is in use");
}

/* Shenandoah's counters, as jstat prints them. */
static void sees_a_last_try_for_metaspace_where_collections_are_not_counted(void **state)
{
    (void)state;
    json_t *run =
        json_at(shell_json("printf '%%s\\n' 'Timestamp S0 S1 E O M CCS YGC YGCT FGC FGCT CGC CGCT GCT LGCC GCC' "
                           "'1.0 - - - 20.00 99.00 90.00 0 0.000 10 0.100 - - 0.100 Concurrent GC        No GC' "
                           "'2.0 - - - 20.00 99.00 90.00 0 0.000 12 0.200 - - 0.200 Metadata GC Clear Soft References "
                           "No GC' | gcwhy - --format json"),
                "runs.0");
    assert_near(json_number_at(run, "bounds.metaspace_last_resort_gc_count.low"), 1, 0);
}

static void reads_cgroup_1_from_inside_the_container(void **state)
{
    (void)state;
    json_t *run =
        run_on_host("printf '4:memory:/docker/ab\\n3:cpuset:/\\n2:cpu,cpuacct:/docker/ab\\n0::/\\n' > cgroup; "
                    "put memory/memory.limit_in_bytes 1073741824; put cpu/cpu.cfs_quota_us 200000; "
                    "put memory/docker/memory.limit_in_bytes 9223372036854771712; put cpu/cpu.cfs_period_us 100000");
    assert_near(json_number_at(run, "metrics.container_limit_bytes"), GB, 0);
    assert_near(json_number_at(run, "metrics.cpu_limit_pct"), 200, 0);
}

static void divides_up_the_resident_size(void **state)
{
    (void)state;
    json_t *unmapped = run_on_host(":");
    assert_near(json_number_at(unmapped, "metrics.resident_bytes"), 200 * MB, 0);
    assert_true(json_number_at(unmapped, "bounds.resident_heap_bytes.low") > 16 * MB);

    /* The heap is 384M from e8000000, of which what the counters call committed is writable. Before it lies a decoy. */
    long long committed = (long long)json_number_at(unmapped, "bounds.resident_heap_bytes.high");
    json_t *run =
        run_on_host(formatted("printf '%%s\\nRss: %%s kB\\n' '10000000-28000000 rw-p 0 00:00 0' 143360 "
                              "'e8000000-%llx rw-p 0 00:00 0' 61440 '%llx-100000000 ---p 0 00:00 0' 0 > smaps",
                              0xe8000000LL + committed, 0xe8000000LL + committed));
    assert_near(json_number_at(run, "metrics.resident_heap_bytes"), 60 * MB, 0);
    assert_near(json_number_at(run, "metrics.resident_native_bytes") +
                    json_number_at(run, "metrics.resident_metaspace_bytes"),
                140 * MB, 0);
}

/* The option takes the place of one of the same length. */
#define WITH_LOG                                                                                                     \
    "LC_ALL=C sed -i 's|-Ddb.password=hunter2|-Xlog:gc*:/logs/g.log|' $counters; "                                   \
    "r=$FIXTURES/jdk17-g1-rotated/jdk17-g1-rotated.log; t=$(($(date +%s) + 400000000)); "                            \
    "for n in .0 .1 .2 ''; do cp $r$n root/logs/g.log$n; t=$((t + 1)); touch -d @$t root/logs/g.log$n; done; "       \
    "mkdir -p \"root$PWD/root\"; mv root/logs \"root$PWD/root/logs\"; ln -s \"$PWD/root$PWD/root/logs\" root/logs; " \
    "logs=root/logs; ln -s $PWD/root/logs/g.log fd/4"

static void reads_the_log_that_the_jvm_has_open(void **state)
{
    (void)state;
    double pauses =
        json_number_at(shell_json("gcwhy $FIXTURES/jdk17-g1-rotated --format json"), "runs.0.metrics.pause_count");
    json_t *run = run_on_host(WITH_LOG);
    assert_near(json_number_at(run, "metrics.pause_count"), pauses, 0);
    assert_near(json_number_at(run, "metrics.resident_bytes"), 200 * MB, 0);
    assert_near(json_number_at(run_on_host(WITH_LOG "; mkfifo $logs/g.log.7; ln -s /dev/zero $logs/g.log.8"),
                               "metrics.pause_count"),
                pauses, 0);
    /* A rotated file that is a link is not followed, and a log that the JVM does not have open is not read. */
    assert_true(json_number_at(run_on_host(WITH_LOG "; mv $logs/g.log.0 ../x; ln -s $PWD/../x $logs/g.log.0"),
                               "metrics.pause_count") < pauses);
    assert_near(json_number_at(run_on_host(WITH_LOG "; rm fd/4"), "metrics.sample_count"), 2, 0);
}

static void says_what_is_wrong_with_the_process(void **state)
{
    (void)state;
    assert_refused("rm -r ../40/*", "pid 40: there is no such process");
    assert_refused("sed -i 's/ S / Z /' stat; mkdir ../../tmp/hsperfdata_a; cp $counters ../../tmp/hsperfdata_a/40",
                   "/tmp/hsperfdata_a/40 was left by a JVM that is dead");
    assert_refused(": > maps", "it is not a HotSpot JVM");
    assert_refused("sed -i /rw-s/d maps; printf 'java\\0-XX:-UsePerfData\\0' > cmdline",
                   "turned off by -XX:-UsePerfData");
    assert_refused("sed -i /rw-s/d maps", "-XX:-UsePerfData or -XX:+PerfDisableSharedMem");
    assert_refused("sed -i 's|app/7|& (deleted)|' maps", "was deleted");
}

static void refuses_a_hostile_file_of_counters(void **state)
{
    (void)state;
    assert_refused("mv $counters ../real; ln -s $PWD/../real $counters", "not a regular file");
    assert_refused("mv root/tmp ../real; ln -s $PWD/../real root/tmp", "not a regular file");
    assert_refused("cp -r root/tmp .; sed -i 's| /tmp| /../tmp|' maps", "not a regular file");
    assert_refused("rm $counters; mkfifo $counters", "not a regular file");
    assert_refused("sed -i \"/^Uid/s/$u\\$/$((u + 1))/\" status", "of the JVM's own user");
    assert_refused("truncate -s 100G $counters", "larger than");
    assert_refused("truncate -s 5000 $counters", "damaged at entry");
    assert_refused("echo hunter2 > $counters", "no hsperfdata header");
}

static void all_is_a_table_of_the_jvms_that_can_be_read(void **state)
{
    (void)state;
    struct outcome got =
        on_host("for n in 41 42 43; do cp -r ../40 ../$n; done; : > ../42/maps; sed -i /rw-s/d ../43/maps",
                "--pid all --for 0s --details 0");
    assert_int_equal(got.status, 0);
    assert_contains(got.out, "pid 40 (Service)");
    assert_contains(got.out, "pid 41 (Service)");
    assert_lacks(got.err, "42");
    assert_contains(got.err, "skipped pid 43");
    assert_int_equal(on_host(": > maps", "--pid all").status, 2);
}

static void refuses_options_that_make_no_sense(void **state)
{
    (void)state;
    assert_contains(shell("gcwhy --pid java").err, "neither a process id nor 'all'");
    assert_contains(shell("gcwhy --pid 1 gc.log").err, "leave out 'gc.log'");
    assert_contains(shell("gcwhy gc.log --for 5s").err, "only with --pid");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(is_the_input_of_every_command_and_shows_no_secret),
        cmocka_unit_test(takes_its_age_from_the_process_if_the_wall_clock_disagrees),
        cmocka_unit_test(takes_the_tightest_limits_of_cgroup_2),
        cmocka_unit_test(reports_the_memory_budget),
        cmocka_unit_test(sees_a_last_try_for_metaspace_where_collections_are_not_counted),
        cmocka_unit_test(reads_cgroup_1_from_inside_the_container),
        cmocka_unit_test(divides_up_the_resident_size),
        cmocka_unit_test(reads_the_log_that_the_jvm_has_open),
        cmocka_unit_test(says_what_is_wrong_with_the_process),
        cmocka_unit_test(refuses_a_hostile_file_of_counters),
        cmocka_unit_test(all_is_a_table_of_the_jvms_that_can_be_read),
        cmocka_unit_test(refuses_options_that_make_no_sense),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
