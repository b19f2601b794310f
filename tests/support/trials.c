#include "support/trials.h"

#include "base/hash.h"

struct property_test {
    const char *fixture;
    const struct property *property;
    unsigned trials;
};

static unsigned setting(const char *name, unsigned otherwise)
{
    const char *value = getenv(name);
    return value != NULL ? (unsigned)strtoul(value, NULL, 10) : otherwise;
}

size_t random_below(struct trial *trial, size_t limit)
{
    return (size_t)nrand48(trial->random) % limit;
}

static void try_fixture(void **state)
{
    const struct property_test *test = *state;
    run_list runs = load_runs(fixture_path(test->fixture), 0);
    assert_int_equal(runs.count, 1);
    struct trial trial = { test->fixture, file_contents(fixture_path(test->fixture)), runs.items[0], { 0 } };
    trial.random[0] = (unsigned short)hash_span(0, span_of(test->fixture));
    trial.random[1] = (unsigned short)setting("GCWHY_SEED", 1);
    for (unsigned count = setting("GCWHY_TRIALS", test->trials); count > 0; count--)
        test->property->check(&trial);
    run_list_free(&runs);
}

int try_every_fixture(const struct property *properties, size_t count, unsigned trials)
{
    static const char *const patterns[] = { "jdk*.log", "jdk*.jstat" };
    ARRAY(struct property_test) cases = { 0 };
    ARRAY(struct CMUnitTest) tests = { 0 };
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        for (const char *const *name = fixture_names(patterns[i]); *name != NULL; name++) {
            for (size_t p = 0; p < count; p++)
                *array_push(&cases) = (struct property_test){ *name, &properties[p], trials };
        }
    }
    array_each (test, &cases)
        *array_push(&tests) = (struct CMUnitTest){ .name = formatted("%s: %s", test->fixture, test->property->name),
                                                   .test_func = try_fixture,
                                                   .initial_state = test };
    int failures = _cmocka_run_group_tests("properties", tests.items, tests.count, NULL, NULL);
    array_free(&tests);
    array_free(&cases);
    return failures != 0;
}
