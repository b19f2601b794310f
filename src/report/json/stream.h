/* A JSON document written piece by piece, so that no long array is ever held whole. Containers opened here are
 * indented; each value that is put in them is dumped by Jansson on one line. */
#ifndef GCWHY_REPORT_JSON_STREAM_H
#define GCWHY_REPORT_JSON_STREAM_H

#include <jansson.h>
#include <stdio.h>

#include "base/text.h"

enum { JSON_STREAM_MAX_DEPTH = 8 };

/* Start with `{ .out = file }`. A short document reaches the file only when it is finished. */
struct json_stream {
    FILE *out;
    bool is_one_line; /* nothing is indented */
    struct text pending;
    char closers[JSON_STREAM_MAX_DEPTH];
    size_t depth;
    bool has_members; /* the innermost container does */
};

/* A `key` is a plain identifier, or NULL for the document itself and inside an array. */
void json_stream_open_object(struct json_stream *stream, const char *key);
void json_stream_open_array(struct json_stream *stream, const char *key);
void json_stream_close(struct json_stream *stream);

/* Takes over the reference to `value`. */
void json_stream_put(struct json_stream *stream, const char *key, json_t *value);

/* Each of these ends the stream. The first closes what is open; the second drops what has not been written. */
void json_stream_finish(struct json_stream *stream);
void json_stream_abandon(struct json_stream *stream);

/* Values in which NAN, infinity and NULL are null. */
json_t *json_of_whole(double number);   /* counts and bytes */
json_t *json_of_real(double number);    /* to six decimals */
json_t *json_of_text(const char *text); /* made printable, so never invalid UTF-8 */
json_t *json_of_texts(char *const *texts, size_t count);

#endif
