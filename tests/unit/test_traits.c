#include "support/support.h"

static void the_update_is_read_from_each_form_of_release(void **state)
{
    (void)state;
    assert_int_equal(traits_update_of("17.0.15+6-Debian-1deb12u1"), 15);
    assert_int_equal(traits_update_of("21.0.10-internal-adhoc.conda.src"), 10);
    assert_int_equal(traits_update_of("21+35-2513"), 0);
    assert_int_equal(traits_update_of("1.8.0_25-b17"), 25);
    assert_int_equal(traits_update_of("1.8.0-internal"), LATEST_UPDATE);
    assert_int_equal(traits_update_of(""), LATEST_UPDATE);
}

static struct traits parallel_of(const char *release)
{
    const char *log = formatted("[0.004s][info][gc] Using Parallel\n"
                                "[0.004s][info][gc,init] Version: %s (release)\n"
                                "[0.149s][info][gc] GC(0) Pause Young (Allocation Failure) 16M->0M(61M) 5.000ms\n",
                                release);
    return load_run(scratch_file("release.log", span_of(log)), NULL)->traits;
}

static void backports_begin_at_their_update(void **state)
{
    (void)state;
    assert_false(parallel_of("17.0.15+6").counts_uncommitted_old);
    assert_false(parallel_of("21.0.3+9").counts_uncommitted_old);
    assert_true(parallel_of("21.0.4+7").counts_uncommitted_old);
    assert_false(parallel_of("22+36").counts_uncommitted_old);
    assert_true(parallel_of("23+37").counts_uncommitted_old);
    assert_near(parallel_of("17.0.6+10").class_space_unit_bytes, 4 * MB, 0);
    assert_near(parallel_of("17.0.7+7").class_space_unit_bytes, 16 * MB, 0);
    assert_near(parallel_of("21+35").class_space_unit_bytes, 16 * MB, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_update_is_read_from_each_form_of_release),
        cmocka_unit_test(backports_begin_at_their_update),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
