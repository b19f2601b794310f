/* What tests share: fixtures, scratch files, and running the binary. Whatever these functions return lives until the
 * test program ends, and a step that cannot be done fails the test. */
#ifndef GCWHY_TESTS_SUPPORT_H
#define GCWHY_TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <jansson.h>

#include "analysis/analysis.h"
#include "base/text.h"

/* A string made as by printf. */
const char *formatted(const char *format, ...) PRINTF_LIKE(1);

/* The paths of fixtures/NAME, and of NAME in a folder of this program's own that is removed at the end. */
const char *fixture_path(const char *name);
const char *scratch_path(const char *name);

/* The names of the fixtures that match a pattern such as "jdk17-*.log", ended by NULL. At least one must. */
const char *const *fixture_names(const char *pattern);

struct span file_contents(const char *path);

/* Writes a scratch file and returns its path. */
const char *scratch_file(const char *name, struct span contents);

struct outcome {
    int status;
    const char *out, *err;
};

/* Runs a shell command in the scratch folder, with gcwhy on the PATH and $FIXTURES and $GCWHY_SOURCE_DIR set. */
struct outcome shell(const char *format, ...) PRINTF_LIKE(1);

/* Likewise for a command that must exit 0 and print JSON. */
json_t *shell_json(const char *format, ...) PRINTF_LIKE(1);

/* The value at a path such as "runs.0.metrics.pause_count", which must exist. json_number_at() gives NAN for null. */
json_t *json_at(json_t *root, const char *path);
double json_number_at(json_t *root, const char *path);

/* The one run in a file, with JVM flags as --flags takes them, or NULL; and the same with the built-in rules applied.
 */
struct run *load_run(const char *path, const char *flags);
const struct analysis *analyze_file(const char *path, const char *flags);

#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, bool expected, const char *file, int line);

/* Fails for NAN too. */
#define assert_near(actual, expected, tolerance) check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *what, const char *file, int line);

#endif
