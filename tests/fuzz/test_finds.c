/* Inputs that once broke the program, from finds/TARGET/, through every command of their target. */
#include <glob.h>
#include <sys/stat.h>

#include "fuzz/targets.h"
#include "support/support.h"

static void run_find(const struct fuzz_target *target, const char *find)
{
    const char *folder = scratch_path(target->name);
    mkdir(folder, 0700);
    const char *file = scratch_file(formatted("%s/%s", target->name, target->file_name), file_contents(find));
    for (const char *const *command = target->commands; *command != NULL; command++) {
        struct outcome outcome = shell("FOLDER='%s' FILE='%s'; TEXT=$(tr -d '\\0' < \"$FILE\"); gcwhy %s > /dev/null",
                                       folder, file, *command);
        if (outcome.status > 2 || strstr(outcome.err, "Sanitizer") != NULL ||
            strstr(outcome.err, "out of memory") != NULL)
            fail_msg("%s: gcwhy %s: status %d\n%s", find, *command, outcome.status, outcome.err);
    }
}

static void no_find_breaks_the_program_again(void **state)
{
    (void)state;
    size_t count = 0;
    for (const struct fuzz_target *target = fuzz_targets; target < fuzz_targets + COUNT_OF(fuzz_targets); target++) {
        glob_t finds;
        if (glob(formatted("%s/tests/fuzz/finds/%s/*", getenv("GCWHY_SOURCE_DIR"), target->name), 0, NULL, &finds) != 0)
            continue;
        for (size_t i = 0; i < finds.gl_pathc; i++, count++)
            run_find(target, finds.gl_pathv[i]);
        globfree(&finds);
    }
    assert_true(count > 0);
}

/* A mistyped line would have the fuzzer try nothing but the error message for it. */
static void every_log_command_reads_a_good_log(void **state)
{
    (void)state;
    for (const char *const *command = log_commands; *command != NULL; command++) {
        struct outcome outcome = shell("FILE=\"$FIXTURES\"/jdk8-g1-sampled.log; gcwhy %s > /dev/null", *command);
        if (outcome.status != 0)
            fail_msg("gcwhy %s: %s", *command, outcome.err);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_find_breaks_the_program_again),
        cmocka_unit_test(every_log_command_reads_a_good_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
