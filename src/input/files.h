/* The files that the user's paths stand for. */
#ifndef GCWHY_INPUT_FILES_H
#define GCWHY_INPUT_FILES_H

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"

enum { MOST_FILES = 200000 };

struct input_file {
    char *path; /* "-" is standard input */
    uint64_t size_bytes;
    bool named;   /* by the user, not found in a folder */
    bool regular; /* so its size is known, and it can be read again */
};

typedef ARRAY(struct input_file) file_list;

/* Lists each file once, the contents of a folder in the order of their names. What cannot be looked at adds a sentence
 * to `failures`. Fails only past MOST_FILES. */
bool files_list(const string_list *paths, file_list *files, string_list *failures, struct error *err);
void files_free(file_list *files);

/* Cuts off what rotation and compression add to a name: "logs/gc.log" for "logs/gc.log.3.gz". */
struct span files_family(struct span family);

/* A hash of that, which also leaves out a slot that a copy put a host's name after, as in "gc.log.3.web-1". */
uint64_t files_family_key(const char *name);

/* Compares names as people do, so that "gc.log.9" comes before "gc.log.10". */
int files_compare_names(const char *a, const char *b);

#endif
