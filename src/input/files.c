#include "input/files.h"

#include <dirent.h>
#include <errno.h>
#include <search.h>
#include <sys/stat.h>

#include "base/hash.h"
#include "base/number.h"
#include "base/text.h"

struct identity {
    dev_t device;
    ino_t inode;
};

struct folder_walk {
    file_list *files;
    string_list *failures;
    void *seen; /* a search tree of struct identity */
};

static int compare_identities(const void *left, const void *right)
{
    const struct identity *a = left, *b = right;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

/* This is what ends a loop of links to folders, too. */
static bool seen_before(struct folder_walk *walk, const struct stat *status)
{
    struct identity *identity = alloc_zeroed(1, sizeof *identity);
    *identity = (struct identity){ status->st_dev, status->st_ino };
    struct identity **held = alloc_checked(tsearch(identity, &walk->seen, compare_identities));
    if (*held == identity)
        return false;
    free(identity);
    return true;
}

static void fail(struct folder_walk *walk, const char *path)
{
    *array_push(walk->failures) = text_format("%s: %s", path, strerror(errno));
}

static int compare_entries(const struct dirent **a, const struct dirent **b)
{
    return files_compare_names((*a)->d_name, (*b)->d_name);
}

static void add_path(struct folder_walk *walk, const char *path, bool named);

static void add_folder(struct folder_walk *walk, const char *folder)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, compare_entries);
    if (count < 0) {
        fail(walk, folder);
        return;
    }
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && walk->files->count <= MOST_FILES) {
            char *path = text_format("%s%s%s", folder, span_ends_with(span_of(folder), "/") ? "" : "/", name);
            add_path(walk, path, false);
            free(path);
        }
        free(entries[i]);
    }
    free(entries);
}

static void add_path(struct folder_walk *walk, const char *path, bool named)
{
    struct stat status;
    bool is_stdin = named && strcmp(path, "-") == 0;
    if ((is_stdin ? fstat(0, &status) : stat(path, &status)) != 0) {
        fail(walk, path);
        return;
    }
    if (seen_before(walk, &status))
        return;
    bool regular = S_ISREG(status.st_mode) && !is_stdin;
    if (S_ISDIR(status.st_mode) && !is_stdin)
        add_folder(walk, path);
    else if (named || regular) /* a pipe or device in a folder could block for ever */
        *array_push(walk->files) =
            (struct input_file){ alloc_string(path), regular ? (uint64_t)status.st_size : 0, named, regular };
}

bool files_list(const string_list *paths, file_list *files, string_list *failures, struct error *err)
{
    struct folder_walk walk = { files, failures, NULL };
    array_each (path, paths)
        add_path(&walk, *path, true);
    while (walk.seen != NULL) {
        struct identity *root = *(struct identity **)walk.seen;
        tdelete(root, &walk.seen, compare_identities);
        free(root);
    }
    return files->count <= MOST_FILES || error_set(err, "more than the limit of %d files", MOST_FILES);
}

void files_free(file_list *files)
{
    array_each (file, files)
        free(file->path);
    array_free(files);
}

struct span files_family(struct span family)
{
    static const char *const endings[] = { ".gz", ".zst", ".xz", ".bz2", ".lz4", ".current" };
    const char *name = family.ptr;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (span_ends_with(family, endings[i]))
            family.len -= strlen(endings[i]);
    }
    /* A short number after a dot is a slot of the ring; logrotate and the kubelet add a date. A pid is neither. */
    size_t stem = family.len;
    while (stem > 0 && (is_digit(name[stem - 1]) || name[stem - 1] == '-'))
        stem--;
    if (stem < family.len && stem > 0 && name[stem - 1] == '.' && (family.len - stem <= 3 || family.len - stem >= 8))
        family.len = stem - 1;
    else if (family.len - stem >= 9 && name[stem] == '-' && span_ends_with((struct span){ name, stem }, ".log"))
        family.len = stem;
    return family;
}

uint64_t files_family_key(const char *name)
{
    struct span family = files_family(span_of(name)), suffix = family;
    if (!span_take_through(&suffix, ".log.") || memchr(suffix.ptr, '/', suffix.len) != NULL)
        return hash_span(0, family);
    uint64_t stem = hash_span(0, span_between(family.ptr, suffix.ptr));
    struct span after_slot = suffix;
    int64_t slot;
    if (number_take_whole(&after_slot, &slot) && slot < 1000 && span_take(&after_slot, ".")) {
        span_take(&after_slot, "current.");
        suffix = after_slot;
    }
    return hash_span(stem, suffix);
}

int files_compare_names(const char *a, const char *b)
{
    for (; *a != '\0' && *a == *b && !is_digit(*a); a++)
        b++;
    size_t a_digits = strspn(a, "0123456789"), b_digits = strspn(b, "0123456789");
    if (a_digits == 0 || b_digits == 0)
        return strcmp(a, b);
    if (a_digits != b_digits)
        return a_digits < b_digits ? -1 : 1;
    int order = memcmp(a, b, a_digits);
    return order != 0 ? order : files_compare_names(a + a_digits, b + b_digits);
}
