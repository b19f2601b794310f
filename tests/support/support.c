#include "support/support.h"

#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"

static ARRAY(void *) kept; /* reachable to the end, so that leak checks report only the product's leaks */
static char *scratch_folder;

static void *keep(void *pointer)
{
    *array_push(&kept) = pointer;
    return pointer;
}

__attribute__((format(printf, 1, 0))) static const char *formatted_list(const char *format, va_list args)
{
    char *text = NULL;
    assert_true(vasprintf(&text, format, args) >= 0);
    return keep(text);
}

const char *formatted(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = formatted_list(format, args);
    va_end(args);
    return text;
}

static const char *environment(const char *name)
{
    const char *value = getenv(name);
    if (value == NULL)
        fail_msg("%s is not set: run the tests with `make check`", name);
    return value;
}

const char *fixture_path(const char *name)
{
    return formatted("%s/fixtures/%s", environment("GCWHY_SOURCE_DIR"), name);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void remove_scratch(void)
{
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    if (scratch_folder == NULL) {
        const char *parent = getenv("TMPDIR");
        scratch_folder = text_format("%s/gcwhy-test-XXXXXX", parent != NULL ? parent : "/tmp");
        assert_non_null(mkdtemp(scratch_folder));
        atexit(remove_scratch);
    }
    return formatted("%s/%s", scratch_folder, name);
}

const char *const *fixture_names(const char *pattern)
{
    glob_t found;
    if (glob(fixture_path(pattern), 0, NULL, &found) != 0)
        fail_msg("no fixture matches %s", pattern);
    const char **names = keep(alloc_zeroed(found.gl_pathc + 1, sizeof *names));
    for (size_t i = 0; i < found.gl_pathc; i++)
        names[i] = formatted("%s", found.gl_pathv[i] + strlen(fixture_path("")));
    globfree(&found);
    return names;
}

struct span file_contents(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (file == NULL)
        fail_msg("cannot open %s", path);
    struct text text = { 0 };
    char block[BUFSIZ];
    for (size_t got; (got = fread(block, 1, sizeof block, file)) > 0;)
        text_add(&text, (struct span){ block, got });
    fclose(file);
    size_t len = text.len;
    return (struct span){ keep(text_take(&text)), len };
}

const char *scratch_file(const char *name, struct span contents)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(contents.ptr, 1, contents.len, file), contents.len);
    assert_int_equal(fclose(file), 0);
    return path;
}

static struct outcome run_shell(const char *command)
{
    const char *script = formatted("PATH=\"${GCWHY%%/*}:$PATH\" FIXTURES='%s'; export FIXTURES; cd '%s' || exit 99\n"
                                   "exec </dev/null >.stdout 2>.stderr\n%s",
                                   fixture_path("."), scratch_path("."), command);
    int status = system(script); // NOLINT(cert-env33-c): running a command line as a user would is the point
    return (struct outcome){ WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                             file_contents(scratch_path(".stdout")).ptr, file_contents(scratch_path(".stderr")).ptr };
}

struct outcome shell(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *command = formatted_list(format, args);
    va_end(args);
    return run_shell(command);
}

json_t *shell_json(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *command = formatted_list(format, args);
    va_end(args);
    struct outcome outcome = run_shell(command);
    json_error_t problem;
    json_t *root = json_loads(outcome.out, 0, &problem);
    if (outcome.status != 0 || root == NULL)
        fail_msg("%s: exit %d, %s %s", command, outcome.status, outcome.err, root == NULL ? problem.text : "");
    return keep(root);
}

json_t *json_at(json_t *root, const char *path)
{
    json_t *value = root;
    for (const char *step = path; *step != '\0' && value != NULL;) {
        size_t len = strcspn(step, ".");
        value =
            json_is_array(value) ? json_array_get(value, strtoul(step, NULL, 10)) : json_object_getn(value, step, len);
        step += len + (step[len] == '.');
    }
    if (value == NULL)
        fail_msg("the JSON has no %s", path);
    return value;
}

double json_number_at(json_t *root, const char *path)
{
    json_t *value = json_at(root, path);
    if (!json_is_number(value) && !json_is_null(value))
        fail_msg("%s is not a number", path);
    return json_is_null(value) ? NAN : json_number_value(value);
}

struct run *load_run(const char *path, const char *flags)
{
    static struct names *names;
    if (names == NULL)
        names = names_new();
    struct error err = { "" };
    struct jvm_flags parsed = { 0 };
    if (flags != NULL && !jvm_flags_parse(&parsed, span_of(flags), FLAG_FROM_USER, &err))
        fail_msg("%s", err.message);

    string_list inputs = { 0 };
    *array_push(&inputs) = alloc_string(path);
    struct load_options options = { .names = names, .flags = &parsed, .jobs = 1 };
    struct load_report report = { 0 };
    struct catalog *catalog = catalog_open(&inputs, &options, &report, &err);
    struct run *run = catalog != NULL ? catalog_take(catalog, 0, &err) : NULL;
    if (run == NULL || catalog_run_count(catalog) != 1)
        fail_msg("%s: %s", path, run == NULL ? err.message : "more than one run");
    catalog_free(catalog);
    load_report_free(&report);
    string_list_free(&inputs);
    jvm_flags_free(&parsed);
    return keep(run);
}

const struct analysis *analyze_file(const char *path, const char *flags)
{
    static struct rules *rules;
    struct error err = { "" };
    if (rules == NULL && (rules = rules_load(&(string_list){ 0 }, &(string_list){ 0 }, &err)) == NULL)
        fail_msg("%s", err.message);
    struct analysis_options options = { .deployment = { NAN, NAN }, .rules = rules };
    return keep(analysis_new(load_run(path, flags), &options));
}

void check_contains(const char *text, const char *part, bool expected, const char *file, int line)
{
    if ((strstr(text, part) != NULL) != expected) {
        print_error("\"%s\" is %s:\n%s\n", part, expected ? "missing from" : "present in", text);
        _fail(file, line);
    }
}

void check_near(double actual, double expected, double tolerance, const char *what, const char *file, int line)
{
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%s is %.12g, not %.12g\n", what, actual, expected);
        _fail(file, line);
    }
}
