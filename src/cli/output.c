#include "cli/output.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "input/files.h"

/* A signal handler has no other way to find them. */
static const char *_Atomic temporary_paths[8];

static void track(const char *old_path, const char *new_path)
{
    for (size_t i = 0; i < COUNT_OF(temporary_paths); i++) {
        const char *expected = old_path;
        if (atomic_compare_exchange_strong(&temporary_paths[i], &expected, new_path))
            return;
    }
}

void output_abandon_all(void)
{
    for (size_t i = 0; i < COUNT_OF(temporary_paths); i++) {
        const char *path = temporary_paths[i];
        if (path != NULL)
            unlink(path);
    }
}

static bool is_same_file(const char *path, const struct stat *target)
{
    struct stat status;
    return (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0 &&
           status.st_dev == target->st_dev && status.st_ino == target->st_ino;
}

/* A folder's files count if they are logs or rules: a report written into the folder earlier may be replaced. */
static bool holds_a_run(const struct invocation *invocation, const char *path)
{
    string_list paths = { 0 };
    *array_push(&paths) = alloc_string(path);
    struct load_options options = { .names = invocation->options.load.names, .jobs = invocation->options.load.jobs };
    struct load_report report = { 0 };
    struct error ignored = { "" };
    struct catalog *catalog = catalog_open(&paths, &options, &report, &ignored);
    catalog_free(catalog);
    load_report_free(&report);
    string_list_free(&paths);
    return catalog != NULL;
}

static bool is_input(const struct invocation *invocation, const char *path, const struct stat *target)
{
    string_list paths = { 0 }, unreadable = { 0 };
    array_each (operand, &invocation->operands)
        *array_push(&paths) = alloc_string(*operand);
    array_each (given, &invocation->given) {
        const struct option_spec *spec = given->spec;
        bool names_file =
            spec->argument != NULL && (strcmp(spec->argument, "FILE") == 0 || strcmp(spec->argument, "INPUT") == 0);
        if (given->value[0] == '@' || (names_file && strcmp(spec->name, "output") != 0))
            *array_push(&paths) = alloc_string(given->value + (given->value[0] == '@'));
    }
    array_each (folder, &invocation->rule_folders)
        *array_push(&paths) = alloc_string(*folder);

    file_list files = { 0 };
    struct error ignored;
    files_list(&paths, &files, &unreadable, &ignored);
    bool found = false;
    array_each (file, &files) {
        if (is_same_file(file->path, target))
            found = span_ends_with(span_of(path), ".yaml") || span_ends_with(span_of(path), ".yml") ||
                    holds_a_run(invocation, path);
    }
    array_each (named, &paths)
        found |= is_same_file(*named, target);
    files_free(&files);
    string_list_free(&paths);
    string_list_free(&unreadable);
    return found;
}

static bool open_temporary(struct output *output, mode_t mode)
{
    output->temporary_path = text_format("%s.XXXXXX", output->path);
    int descriptor = mkstemp(output->temporary_path);
    if (descriptor < 0)
        return false;
    track(NULL, output->temporary_path);
    output->file = alloc_checked(fdopen(descriptor, "w"));
    fchmod(descriptor, mode);
    return true;
}

bool output_open(struct output *output, const char *path, const struct invocation *invocation, struct error *err)
{
    *output = (struct output){ 0 };
    struct stat target;
    bool exists = stat(path, &target) == 0;
    if (exists && S_ISREG(target.st_mode) && is_input(invocation, path, &target))
        return error_set(err, "%s is an input, and will not be overwritten", path);

    mode_t mask = umask(0);
    umask(mask);
    /* Through a link, it is the file linked to that is replaced. */
    output->path = exists ? realpath(path, NULL) : NULL;
    if (output->path == NULL)
        output->path = alloc_string(path);
    bool opened = exists && !S_ISREG(target.st_mode)
                      ? (output->file = fopen(path, "w")) != NULL
                      : open_temporary(output, exists ? target.st_mode & 0777 : 0666 & ~mask);
    if (opened)
        return true;
    error_format(err, "cannot write %s: %s", path, strerror(errno));
    free(output->path);
    free(output->temporary_path);
    return false;
}

static void release(struct output *output)
{
    if (output->temporary_path != NULL)
        track(output->temporary_path, NULL);
    free(output->temporary_path);
    free(output->path);
    *output = (struct output){ 0 };
}

bool output_commit(struct output *output, struct error *err)
{
    bool written = fflush(output->file) == 0 && !ferror(output->file);
    int why = errno;
    if (fclose(output->file) != 0 ||
        (written && output->temporary_path != NULL && rename(output->temporary_path, output->path) != 0)) {
        written = false;
        why = errno;
    }
    if (!written) {
        error_format(err, "cannot write %s: %s", output->path, strerror(why));
        if (output->temporary_path != NULL)
            unlink(output->temporary_path);
    }
    release(output);
    return written;
}

void output_discard(struct output *output)
{
    fclose(output->file);
    if (output->temporary_path != NULL)
        unlink(output->temporary_path);
    release(output);
}
