/* Each test changes the files between two readings, so none depends on timing. */
#include "support/support.h"

#include "base/text.h"
#include "input/follow.h"

/* Times are set, as files that are written one after another can get the same one. */
static void change(const char *commands)
{
    assert_int_equal(shell("put() { printf \"$2\" >> $1 && touch -d @$3 $1; }; set -e; %s", commands).status, 0);
}

static struct follow *begin(const char *commands, const char *name)
{
    struct error err;
    change(formatted("rm -rf logs; mkdir logs; cd logs; %s", commands));
    struct follow *follow = follow_open(scratch_path(formatted("logs/%s", name)), &err);
    assert_non_null(follow);
    return follow;
}

static const char *after(struct follow *follow, const char *commands)
{
    const char *all = "";
    char buffer[8];
    change(formatted("cd logs; %s", commands));
    for (size_t len; (len = follow_read(follow, buffer, sizeof buffer)) > 0;)
        all = formatted("%s%.*s", all, (int)len, buffer);
    return all;
}

static void begins_with_the_oldest_rotated_file(void **state)
{
    (void)state;
    struct follow *follow =
        begin("put gc.log.2 'a\\n' 1; put gc.log.0 'b\\n' 2; put gc.log.1 c 3; put gc.log 'd\\n' 4; "
              "put gc.log.5.gz x 1; put gc.log.bak x 1; put other.log x 1",
              "gc.log");
    assert_int_equal(follow_bytes_ahead(follow), 7);
    assert_true(follow_is_in_old_files(follow));
    assert_string_equal(after(follow, ":"), "a\nb\nc\nd\n");
    assert_false(follow_is_in_old_files(follow));
    assert_string_equal(after(follow, "put gc.log e 5"), "e");
    follow_free(follow);
}

static void misses_nothing_of_several_rotations_between_two_readings(void **state)
{
    (void)state;
    struct follow *follow = begin("put gc.log.1 'a\\n' 1; put gc.log 'b\\n' 2", "gc.log");
    assert_string_equal(after(follow, ":"), "a\nb\n");
    assert_string_equal(after(follow,
                              "put gc.log 'c\\n' 3; mv gc.log gc.log.2; put gc.log 'd\\n' 3; mv gc.log gc.log.0; "
                              "rm gc.log.1; put gc.log 'e\\n' 4; mv gc.log gc.log.1; put gc.log 'f\\n' 4"),
                        "c\nd\ne\nf\n");
    assert_string_equal(after(follow, "mv gc.log gc.log.2"), "");
    assert_string_equal(after(follow, "put gc.log 'g\\n' 4"), "g\n");
    follow_free(follow);
}

static void stays_with_a_renamed_file_while_the_new_one_is_empty(void **state)
{
    (void)state;
    struct follow *follow = begin("put gc.log 'a\\n' 1", "gc.log");
    assert_string_equal(after(follow, "mv gc.log gc.log-20270104; touch gc.log"), "a\n");
    assert_string_equal(after(follow, "put gc.log-20270104 'b\\n' 2"), "b\n");
    assert_string_equal(after(follow, "put gc.log 'c\\n' 3"), "c\n");
    follow_free(follow);
}

static void follows_the_ring_of_jdk_8(void **state)
{
    (void)state;
    struct follow *follow = begin("put gc.log.1 'a\\n' 1; put gc.log.2.current 'b\\n' 2", "gc.log");
    assert_string_equal(after(follow, ":"), "a\nb\n");
    assert_string_equal(after(follow, "mv gc.log.2.current gc.log.2; put gc.log.0.current 'c\\n' 3"), "c\n");
    assert_string_equal(after(follow, "put gc.log.0.current 'd\\n' 4; put gc.log.3.current 'restart\\n' 5"),
                        "d\nrestart\n");
    follow_free(follow);
}

static void notices_truncation_even_if_the_file_has_grown_back(void **state)
{
    (void)state;
    struct follow *follow = begin("put gc.log 'first\\nha' 1", "gc.log");
    assert_string_equal(after(follow, ":"), "first\nha");
    assert_string_equal(after(follow, ": > gc.log; put gc.log 'longer than before\\n' 2"), "\nlonger than before\n");
    assert_string_equal(after(follow, ": > gc.log"), "");
    assert_string_equal(after(follow, "truncate -s 40G gc.log; put gc.log 'after a hole\\n' 3"), "after a hole\n");
    follow_free(follow);
}

static void takes_unread_lines_from_the_copy_of_a_truncated_file(void **state)
{
    (void)state;
    struct follow *follow = begin("put gc.log 'a\\n' 1", "gc.log");
    assert_string_equal(after(follow, ":"), "a\n");
    assert_string_equal(after(follow, "put gc.log 'b\\n' 2; cp -p gc.log gc.log.1; : > gc.log; put gc.log 'c\\n' 3"),
                        "b\nc\n");
    follow_free(follow);
}

static void does_not_read_the_copy_of_a_file_twice(void **state)
{
    (void)state;
    struct follow *follow = begin("put gc.log 'a\\n' 1", "gc.log");
    assert_string_equal(after(follow, ":"), "a\n");
    assert_string_equal(after(follow, "cp gc.log gc.log.1; touch -d @2 gc.log.1; rm gc.log; put gc.log 'b\\n' 3"),
                        "b\n");
    follow_free(follow);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(begins_with_the_oldest_rotated_file),
        cmocka_unit_test(misses_nothing_of_several_rotations_between_two_readings),
        cmocka_unit_test(stays_with_a_renamed_file_while_the_new_one_is_empty),
        cmocka_unit_test(follows_the_ring_of_jdk_8),
        cmocka_unit_test(notices_truncation_even_if_the_file_has_grown_back),
        cmocka_unit_test(takes_unread_lines_from_the_copy_of_a_truncated_file),
        cmocka_unit_test(does_not_read_the_copy_of_a_file_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
