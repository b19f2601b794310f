/* Reading one of the user's files into pieces: segments, with what is needed to order them. */
#ifndef GCWHY_LOAD_PIECE_H
#define GCWHY_LOAD_PIECE_H

#include "input/files.h"
#include "parse/parse.h"
#include "timeline/join.h"

struct piece {
    struct segment *segment; /* NULL while it is put aside to save memory, and once it is in a run */
    struct edges edges;
    char *source;
    uint64_t process;  /* see struct segment */
    uint64_t family;   /* a hash of the source's name without its rotation suffix */
    size_t file;       /* index of the user's file */
    bool stands_alone; /* it is a run even if nothing joins it */
};

typedef ARRAY(struct piece) piece_list;

/* A text that gave no piece. */
struct refusal {
    char *sentence;
    uint64_t family;
    bool named;      /* by the user, who therefore expects it to be read */
    uint64_t ending; /* see piece_ending() */
    bool is_empty, has_unread_gc_lines;
    bool is_foreign; /* one of the formats that get advice of their own */
};

struct file_reading {
    piece_list pieces;
    ARRAY(struct refusal) refusals;
    struct error failure; /* of reading; there may be pieces all the same */
    struct error limit;   /* that was passed, which ends the whole analysis */
};

struct read_options {
    struct parse_options parse;
    void (*progress)(void *context, uint64_t more_bytes); /* may be NULL */
    void *progress_context;
    size_t start_bytes; /* see struct load_options */
};

void pieces_read(const struct input_file *file, const struct read_options *options, struct file_reading *reading);
void file_reading_free(struct file_reading *reading);

/* A hash of what follows the last dot of a file's name, rotation and compression aside. */
uint64_t piece_ending(const char *name);

/* A stray line or two do not make a GC log, though they may be the edge of one. */
bool run_stands_alone(const struct run *run, bool in_foreign_file);

void piece_free(struct piece *piece);

/* Roughly the memory that its segment takes. */
size_t piece_bytes(const struct piece *piece);

#endif
