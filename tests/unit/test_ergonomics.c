/* Which values of a listing of flags the JVM chose. Each listing is what `jcmd PID VM.flags` printed for a real JVM
 * that was started with the options beside it, less the switches that do not bear on memory. */
#include "support/support.h"

#include "base/text.h"

static void assert_users_flags(const char *listing, enum flag_origin origin, const char *expected)
{
    struct jvm_flags flags = { .list = { 0 } };
    struct error err = { "" };
    struct text options = { 0 }, names = { 0 };
    for (struct span rest = span_of(listing), word; (word = span_take_word(&rest)).len > 0;)
        text_addf(&options, "-XX:%.*s ", SPAN_ARGS(word));
    assert_true(jvm_flags_parse(&flags, text_span(&options), origin, &err));
    array_each (flag, &flags.list) {
        if (!span_starts_with(span_of(flag->name), "Use"))
            text_add_item(&names, " ", flag->name);
    }
    assert_string_equal(text_string(&names), expected);
    assert_true(jvm_flags_in_effect(&flags, "MaxHeapSize") > 0);
    jvm_flags_free(&flags);
    text_free(&options);
    text_free(&names);
}

static void jcmd_lists_the_jvms_choices_among_the_users(void **state)
{
    (void)state;
    /* JDK 8: -XX:+UseSerialGC -Xmx100m */
    assert_users_flags("CICompilerCount=2 InitialHeapSize=104857600 MaxHeapSize=104857600 MaxNewSize=34930688 "
                       "MinHeapDeltaBytes=196608 NewSize=34930688 OldSize=69926912 +UseSerialGC",
                       FLAG_FROM_USER, "InitialHeapSize MaxHeapSize");
    /* JDK 8: -XX:+UseConcMarkSweepGC */
    assert_users_flags("CICompilerCount=2 InitialHeapSize=396361728 MaxHeapSize=6318718976 MaxNewSize=174456832 "
                       "MaxTenuringThreshold=6 MinHeapDeltaBytes=196608 NewSize=132120576 OldPLABSize=16 "
                       "OldSize=264241152 +UseConcMarkSweepGC +UseParNewGC",
                       FLAG_FROM_USER, "");
    /* JDK 11: -XX:+UseParallelGC -Xms64m -Xmx500m -XX:MaxMetaspaceSize=200m */
    assert_users_flags(
        "CICompilerCount=2 CompressedClassSpaceSize=201326592 InitialHeapSize=67108864 MaxHeapSize=524288000 "
        "MaxMetaspaceSize=209715200 MaxNewSize=174587904 MinHeapDeltaBytes=524288 NewSize=22020096 OldSize=45088768 "
        "ReservedCodeCacheSize=251658240 +SegmentedCodeCache +UseParallelGC",
        FLAG_FROM_USER, "InitialHeapSize MaxHeapSize MaxMetaspaceSize");
    /* JDK 17: -XX:+UseSerialGC -Xmx100m */
    assert_users_flags("CICompilerCount=2 InitialHeapSize=104857600 MaxHeapSize=104857600 MaxNewSize=34930688 "
                       "MinHeapDeltaBytes=196608 MinHeapSize=8388608 NewSize=34930688 OldSize=69926912 "
                       "ReservedCodeCacheSize=251658240 +SegmentedCodeCache SoftMaxHeapSize=104857600 +UseSerialGC",
                       FLAG_FROM_USER, "MaxHeapSize");
    /* JDK 21: -XX:+UseParallelGC -Xms64m -Xmx500m -XX:MaxMetaspaceSize=200m */
    assert_users_flags("CICompilerCount=2 CompressedClassSpaceSize=167772160 InitialHeapSize=67108864 "
                       "MaxHeapSize=524288000 MaxMetaspaceSize=209715200 MaxNewSize=174587904 MinHeapDeltaBytes=524288 "
                       "MinHeapSize=67108864 NewSize=22020096 OldSize=45088768 ReservedCodeCacheSize=251658240 "
                       "+SegmentedCodeCache SoftMaxHeapSize=524288000 +UseParallelGC",
                       FLAG_FROM_USER, "InitialHeapSize MaxHeapSize MaxMetaspaceSize");
    /* JDK 21: -XX:MaxRAMPercentage=30.0 -XX:+UseG1GC */
    assert_users_flags(
        "CICompilerCount=2 ConcGCThreads=1 G1ConcRefinementThreads=2 G1EagerReclaimRemSetThreshold=32 "
        "G1HeapRegionSize=4194304 GCDrainStackTargetSize=64 InitialHeapSize=398458880 MarkStackSize=4194304 "
        "MaxHeapSize=7583301632 MaxNewSize=4546625536 MaxRAM=25273532416 MaxRAMPercentage=30.000000 "
        "MinHeapDeltaBytes=4194304 MinHeapSize=8388608 SoftMaxHeapSize=7583301632 +UseG1GC",
        FLAG_FROM_USER, "MaxRAMPercentage");
    /* JDK 25: -XX:+UseG1GC -Xmx5000m */
    assert_users_flags(
        "CICompilerCount=2 ConcGCThreads=1 G1ConcRefinementThreads=2 G1EagerReclaimRemSetThreshold=32 "
        "G1HeapRegionSize=4194304 InitialHeapSize=398458880 MarkStackSize=4194304 MarkStackSizeMax=536870912 "
        "MaxHeapSize=5242880000 MaxNewSize=3145728000 MinHeapDeltaBytes=4194304 MinHeapSize=8388608 "
        "ReservedCodeCacheSize=251658240 +SegmentedCodeCache SoftMaxHeapSize=5242880000 +UseG1GC",
        FLAG_FROM_USER, "MaxHeapSize");
    /* JDK 17: -XX:+UseParallelGC -Xms256m -Xmx256m -Xmn128m -XX:ReservedCodeCacheSize=64m */
    assert_users_flags("CICompilerCount=2 InitialHeapSize=268435456 MaxHeapSize=268435456 MaxNewSize=134217728 "
                       "MinHeapDeltaBytes=524288 MinHeapSize=268435456 NewSize=134217728 OldSize=134217728 "
                       "ReservedCodeCacheSize=67108864 SoftMaxHeapSize=268435456 +UseParallelGC",
                       FLAG_FROM_USER, "InitialHeapSize MaxHeapSize MaxNewSize NewSize ReservedCodeCacheSize");
    /* JDK 17: -XX:+UseG1GC -Xmx1g -XX:G1HeapRegionSize=8m -XX:ConcGCThreads=2 */
    assert_users_flags(
        "CICompilerCount=2 ConcGCThreads=2 G1ConcRefinementThreads=2 G1EagerReclaimRemSetThreshold=64 "
        "G1HeapRegionSize=8388608 GCDrainStackTargetSize=64 InitialHeapSize=402653184 MarkStackSize=4194304 "
        "MaxHeapSize=1073741824 MaxNewSize=637534208 MinHeapDeltaBytes=8388608 MinHeapSize=8388608 "
        "ReservedCodeCacheSize=251658240 +SegmentedCodeCache SoftMaxHeapSize=1073741824 +UseG1GC",
        FLAG_FROM_USER, "ConcGCThreads G1HeapRegionSize MaxHeapSize");
    /* JDK 25: -XX:+UseZGC -Xmx1g */
    assert_users_flags(
        "CICompilerCount=2 InitialHeapSize=396361728 MaxHeapSize=1073741824 MinHeapDeltaBytes=2097152 "
        "MinHeapSize=8388608 ReservedCodeCacheSize=251658240 +SegmentedCodeCache SoftMaxHeapSize=1073741824 -UseNUMA "
        "-UseNUMAInterleaving +UseZGC ZOldGCThreads=1 ZYoungGCThreads=1",
        FLAG_FROM_USER, "MaxHeapSize");
}

static void a_jdk_8_header_lists_what_cms_chose(void **state)
{
    (void)state;
    const struct run *run = load_run(fixture_path("jdk8-cms-basic.log"), NULL); /* -Xms64m -Xmx64m */
    assert_null(jvm_flags_find(&run->flags, "NewSize"));
    assert_null(jvm_flags_find(&run->flags, "MaxNewSize"));
    assert_near(jvm_flags_in_effect(&run->flags, "MaxTenuringThreshold"), 6, 0);
    assert_near(jvm_flags_value(&run->flags, "MaxHeapSize"), 64 * MB, 0);
}

static void a_command_line_is_all_the_users(void **state)
{
    (void)state;
    assert_users_flags("MaxHeapSize=96m NewSize=32m MaxNewSize=32m ReservedCodeCacheSize=240m", FLAG_FROM_USER,
                       "MaxHeapSize NewSize MaxNewSize ReservedCodeCacheSize");
}

static void jdk_27_has_a_new_name_for_the_marking_threshold(void **state)
{
    (void)state;
    const struct run *run = load_run(fixture_path("jdk25-g1-basic.log"), "-XX:G1IHOP=85");
    assert_near(jvm_flags_value(&run->flags, "InitiatingHeapOccupancyPercent"), 85, 0);
    const struct flag_info *flag = flag_table_find(span_of("InitiatingHeapOccupancyPercent"));
    for (int jdk = 26; jdk <= 27; jdk++) {
        char *option = flag_option_on(flag, 70, (struct jvm_target){ jdk, jdk, COLLECTOR_G1 });
        assert_string_equal(option, jdk == 27 ? "-XX:G1IHOP=70" : "-XX:InitiatingHeapOccupancyPercent=70");
        free(option);
    }
}

static void a_jdk_newer_than_the_tables_gets_a_note(void **state)
{
    (void)state;
    for (int jdk = NEWEST_KNOWN_JDK; jdk <= NEWEST_KNOWN_JDK + 1; jdk++) {
        shell("sed 's/Version: 25/Version: %d/' \"$FIXTURES\"/jdk25-g1-basic.log > newer.log", jdk);
        assert_int_equal(load_run(scratch_path("newer.log"), NULL)->notes.count, jdk > NEWEST_KNOWN_JDK);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jcmd_lists_the_jvms_choices_among_the_users),
        cmocka_unit_test(a_jdk_8_header_lists_what_cms_chose),
        cmocka_unit_test(a_command_line_is_all_the_users),
        cmocka_unit_test(jdk_27_has_a_new_name_for_the_marking_threshold),
        cmocka_unit_test(a_jdk_newer_than_the_tables_gets_a_note),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
