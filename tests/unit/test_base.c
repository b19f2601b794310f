/* Numbers, dates, text, statistics, JVM flags and the thread pipeline. */
#include "support/support.h"

#include <time.h>

#include "base/number.h"
#include "base/pipeline.h"
#include "base/stats.h"
#include "base/text.h"
#include "input/files.h"

static void numbers_take_either_decimal_mark_and_never_wrap(void **state)
{
    (void)state;
    int64_t value = 0;
    struct span text = span_of("0,0172523 secs");
    assert_true(number_take_scaled(&text, 9, &value));
    assert_int_equal(value, 17252300);
    assert_true(span_is(text, " secs"));
    text = span_of("7168.5K");
    assert_true(number_take_size(&text, &value));
    assert_int_equal(value, 7168 * 1024 + 512);
    text = span_of("18446744073709551617");
    assert_false(number_take_whole(&text, &value));
    text = span_of("9223372036.9");
    assert_false(number_take_scaled(&text, 9, &value));
    text = span_of("9007199254740993G");
    assert_false(number_take_size(&text, &value));
}

static void dates_agree_with_the_c_library(void **state)
{
    (void)state;
    for (time_t seconds = 86400; seconds < 4000000000; seconds += 7654321) {
        char expected[40];
        strftime(expected, sizeof expected, "%Y-%m-%dT%H:%M:%S.250-03:30", gmtime(&seconds));
        struct span text = span_of(expected);
        struct date date;
        assert_true(date_take(&text, &date));
        assert_int_equal(date.epoch_ms, (seconds + 12600) * 1000 + 250);
        assert_string_equal(date_label(date).text, expected);
    }
}

static void numbers_of_any_length_are_read_alike_by_every_way(void **state)
{
    (void)state;
    static const char digits[] = "908172635445362718";
    for (int len = 1; len <= 18; len++) {
        for (int after = 0; after <= 8; after++) {
            const char *written = formatted("%.*s%.*s", len, digits, after, "K/:\xff 1234");
            struct span text = span_of(written);
            int64_t value = 0;
            assert_true(number_take_long(&text, &value));
            assert_int_equal(value, strtoll(written, NULL, 10));
            assert_int_equal(text.len, after);

            text = span_of(formatted("7.%s", written));
            assert_true(number_take_scaled(&text, 9, &value));
            assert_int_equal(value, strtoll(formatted("7%.9s", formatted("%.*s000000000", len, digits)), NULL, 10));
            assert_int_equal(text.len, after);
        }
    }
}

static void a_date_is_read_the_same_after_any_other(void **state)
{
    (void)state;
    static const char *const endings[] = { ":24.679+0000]",  ":59.001+0000]",     ":24.679-0330]",   ":24.679+01:00 ",
                                           ":24.679+01 abc", ":24.679+0130 ",     ":24.679Z",        ":24.679123456Z ",
                                           ":25.100000000Z", ":24.679123456789Z", ":24.679123 text", ":60.000+0000]",
                                           ":61.000+0000]",  ":24,679+0000]",     ":24.67x+0000]",   ":24+0000]    " };
    for (size_t i = 0; i < 2 * COUNT_OF(endings) * COUNT_OF(endings); i++) {
        struct span first = span_of(formatted("2027-01-02T16:25%s", endings[i / 2 / COUNT_OF(endings)]));
        struct span text = span_of(formatted("2027-01-02T16:2%zu%s", 5 + i % 2, endings[i / 2 % COUNT_OF(endings)]));
        struct span alone = text;
        struct date_memo memo = { .len = 0 };
        struct date date = { 0 }, expected = { 0 };
        date_take_next(&first, &(struct date){ 0 }, &memo);
        assert_int_equal(date_take_next(&text, &date, &memo), date_take(&alone, &expected));
        assert_int_equal(date.epoch_ms, expected.epoch_ms);
        assert_int_equal(date.utc_offset_min, expected.utc_offset_min);
        assert_int_equal(text.len, alone.len);
    }
}

static void labels_keep_about_three_digits(void **state)
{
    (void)state;
    assert_string_equal(units_bytes(22020096).text, "21.0M");
    assert_string_equal(units_bytes(1.5 * GB).text, "1.50G");
    assert_string_equal(units_duration(19.881).text, "19.9 ms");
    assert_string_equal(units_duration(390e3).text, "6.5 min");
    assert_string_equal(units_percent(99.999).text, "99.99%");
    assert_string_equal(units_count(-1234567).text, "-1,234,567");
    assert_string_equal(units_bytes(NAN).text, "unknown");
}

static void printable_text_keeps_letters_and_shows_the_rest(void **state)
{
    (void)state;
    // NOLINTNEXTLINE(misc-misleading-bidirectional): the override is written as escapes, and is what is tested
    char *text = text_printable(span_of("gr\xc3\xbc\xc3\x9f\033[1m\n\xff\xc2\x9b\xe2\x80\xae"));
    assert_string_equal(text, "gr\xc3\xbc\xc3\x9f\\x1b[1m\\x0a\\xff\\xc2\\x9b\\xe2\\x80\\xae");
    free(text);
}

static void percentiles_are_by_nearest_rank(void **state)
{
    (void)state;
    double values[1000];
    for (size_t i = 0; i < 1000; i++)
        values[i] = (double)(i * 7 % 1000 + 1);
    assert_near(stats_percentile(values, 1000, 50), 500, 0);
    assert_near(stats_percentile(values, 1000, 99.9), 999, 0);
    assert_near(stats_percentile(values, 1000, 100), 1000, 0);
    double alike[] = { 5, 5, 5, 9, 5, 5 };
    assert_near(stats_percentile(alike, 6, 83), 5, 0);
    assert_near(stats_percentile(alike, 6, 84), 9, 0);
    assert_true(isnan(stats_percentile(alike, 0, 50)));
}

static void flags_are_found_however_they_were_copied(void **state)
{
    (void)state;
    static const char *const copies[] = {
        "java -Xmx1g -Dpassword=secret -XX:+UseG1GC -Xmx2G -XX:MetaspaceSize=256m -jar app-x.jar",
        "4711:\n-XX:MaxHeapSize=2147483648 -XX:MetaspaceSize=268435456 -XX:+UseG1GC \n",
        "# -Xmx8g was too much\r\n-Xmx2048m\r\n-XX:+UseG1GC\r\n-XX:MetaspaceSize=256M\r\n",
        "export JAVA_OPTS=\"-Xmx2g -XX:+UseG1GC \\\n  -XX:MetaspaceSize=262144k\"",
        "CMD [\"java\", \"-Xmx2g\", \"-XX:+UseG1GC\", \"-XX:MetaspaceSize=256m\"]",
        "CMD [\"java\",\"-Xmx2g\",\"-XX:+UseG1GC\",\"-XX:MetaspaceSize=256m\"]",
    };
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        struct jvm_flags flags = { 0 };
        struct error err;
        assert_true(jvm_flags_parse(&flags, span_of(copies[i]), FLAG_FROM_USER, &err));
        assert_int_equal(flags.list.count, 3);
        assert_near(jvm_flags_value(&flags, "MaxHeapSize"), 2 * GB, 0);
        assert_near(jvm_flags_value(&flags, "MetaspaceSize"), 256 * MB, 0);
        assert_int_equal(jvm_flags_collector(&flags), COLLECTOR_G1);
        jvm_flags_free(&flags);
    }
}

static void rotation_suffixes_are_not_part_of_a_files_family(void **state)
{
    (void)state;
    static const char *const same[] = { "gc.log",           "gc.log.3.gz",        "gc.log.00",
                                        "gc.log.4.current", "gc.log-20270102.gz", "gc.log.20270102-162524" };
    for (size_t i = 0; i < COUNT_OF(same); i++)
        assert_true(span_is(files_family(span_of(same[i])), "gc.log"));
    assert_true(span_is(files_family(span_of("gc.log.23595")), "gc.log.23595"));
    assert_true(files_compare_names("gc.log.9", "gc.log.10") < 0);
}

struct squares {
    size_t slots[16], finished;
};

static bool begin_square(void *context, size_t slot, size_t index)
{
    ((struct squares *)context)->slots[slot] = index;
    return index < 5000;
}

static void square(void *context, size_t slot)
{
    size_t *value = &((struct squares *)context)->slots[slot];
    *value *= *value;
}

static bool count_if_in_order(void *context, size_t slot)
{
    struct squares *squares = context;
    squares->finished += squares->slots[slot] == squares->finished * squares->finished;
    return true;
}

static void a_pipeline_finishes_its_items_in_order(void **state)
{
    (void)state;
    for (unsigned jobs = 1; jobs <= 4; jobs++) {
        struct squares squares = { .finished = 0 };
        pipeline_run(&(struct pipeline){ begin_square, square, count_if_in_order, &squares, jobs });
        assert_int_equal(squares.finished, 5000);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_take_either_decimal_mark_and_never_wrap),
        cmocka_unit_test(dates_agree_with_the_c_library),
        cmocka_unit_test(numbers_of_any_length_are_read_alike_by_every_way),
        cmocka_unit_test(a_date_is_read_the_same_after_any_other),
        cmocka_unit_test(labels_keep_about_three_digits),
        cmocka_unit_test(printable_text_keeps_letters_and_shows_the_rest),
        cmocka_unit_test(percentiles_are_by_nearest_rank),
        cmocka_unit_test(flags_are_found_however_they_were_copied),
        cmocka_unit_test(rotation_suffixes_are_not_part_of_a_files_family),
        cmocka_unit_test(a_pipeline_finishes_its_items_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
