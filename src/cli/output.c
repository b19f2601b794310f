#include "cli/output.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "input/files.h"

/* A log may begin with the application's own output, so this much of a file is searched for GC lines. */
enum { SEARCHED_BYTES = 8 * MB };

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

/* Reads the file as an input would be read, up to a limit that is 0 for none. */
static bool holds_a_run(const char *path, size_t start_bytes)
{
    char *operand = alloc_string(path);
    struct load_options options = { .names = names_new(), .start_bytes = start_bytes, .jobs = 1 };
    struct load_report report = { 0 };
    struct error ignored = { "" };
    struct catalog *catalog = catalog_open(&(string_list){ &operand, 1, 1 }, &options, &report, &ignored);
    bool holds = catalog != NULL;
    catalog_free(catalog);
    load_report_free(&report);
    names_free(options.names);
    free(operand);
    return holds;
}

/* A folder's files count if they are logs or rules: a report written into the folder earlier may be replaced. */
static bool is_input(const struct invocation *invocation, const char *path, const struct stat *target)
{
    string_list paths = { 0 }, unreadable = { 0 };
    array_each (operand, &invocation->operands)
        *array_push(&paths) = alloc_string(*operand);
    array_each (given, &invocation->given) {
        const struct option_spec *spec = given->spec;
        bool names_file =
            spec->argument != NULL && (strcmp(spec->argument, "FILE") == 0 || strcmp(spec->argument, "INPUT") == 0);
        if (given->value[0] == '@' ||
            (names_file && strcmp(spec->name, "output") != 0 && strcmp(spec->name, "prometheus") != 0))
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
            found =
                span_ends_with(span_of(path), ".yaml") || span_ends_with(span_of(path), ".yml") || holds_a_run(path, 0);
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
    if (exists && S_ISREG(target.st_mode) && holds_a_run(path, SEARCHED_BYTES))
        return error_set(err, "%s is a GC log or jstat dump, and will not be overwritten: name another file to write",
                         path);
    return output_open_again(output, path, err);
}

bool output_open_again(struct output *output, const char *path, struct error *err)
{
    *output = (struct output){ 0 };
    struct stat target;
    bool exists = stat(path, &target) == 0;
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
    *output = (struct output){ 0 };
    return false;
}

void output_discard(struct output *output)
{
    if (output->file != NULL)
        fclose(output->file);
    if (output->temporary_path != NULL) {
        unlink(output->temporary_path);
        track(output->temporary_path, NULL);
    }
    free(output->temporary_path);
    free(output->path);
    *output = (struct output){ 0 };
}

static bool fail_to_write(const struct output *output, struct error *err)
{
    return error_set(err, "cannot write %s: %s", output->path, strerror(errno));
}

static bool close_file(struct output *output, struct error *err)
{
    bool written = (fflush(output->file) == 0 && !ferror(output->file)) || fail_to_write(output, err);
    bool closed = fclose(output->file) == 0;
    output->file = NULL;
    return written && (closed || fail_to_write(output, err));
}

/* An old file is kept under another name until the outputs after it are in place too, and put back if one is not. */
static bool put_in_place(const struct output *output, size_t count, struct error *err) // NOLINT(misc-no-recursion)
{
    if (output->temporary_path == NULL)
        return count == 1 || put_in_place(output + 1, count - 1, err);
    if (count == 1)
        return rename(output->temporary_path, output->path) == 0 || fail_to_write(output, err);
    char *old_path = text_format("%s.old", output->temporary_path);
    bool had_old = rename(output->path, old_path) == 0;
    bool placed = ((had_old || errno == ENOENT) && rename(output->temporary_path, output->path) == 0) ||
                  fail_to_write(output, err);
    bool ok = placed && put_in_place(output + 1, count - 1, err);
    if (had_old && !ok)
        rename(old_path, output->path);
    else if (had_old || (placed && !ok))
        unlink(had_old ? old_path : output->path);
    free(old_path);
    return ok;
}

bool output_commit(struct output *outputs, size_t count, struct error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = close_file(&outputs[i], err);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    ok = ok && put_in_place(outputs, count, err);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    for (size_t i = 0; i < count; i++)
        output_discard(&outputs[i]);
    return ok;
}
