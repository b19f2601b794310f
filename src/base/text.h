/* A growable string, and text from the input made safe to show. */
#ifndef GCWHY_BASE_TEXT_H
#define GCWHY_BASE_TEXT_H

#include <stdarg.h>

#include "base/error.h"
#include "base/span.h"

/* A zeroed one is empty. */
struct text {
    char *ptr;
    size_t len, capacity;
};

void text_add(struct text *text, struct span more);
void text_addf(struct text *text, const char *format, ...) PRINTF_LIKE(2);
void text_addv(struct text *text, const char *format, va_list args) __attribute__((format(printf, 2, 0)));

/* Adds `format` with the variable arguments that follow it in the calling function. */
#define TEXT_ADD_ARGUMENTS(text, format)    \
    do {                                    \
        va_list arguments;                  \
        va_start(arguments, format);        \
        text_addv(text, format, arguments); \
        va_end(arguments);                  \
    } while (0)

/* Adds an item of a list, after the separator unless the text is empty. NULL adds nothing. */
void text_add_item(struct text *text, const char *separator, const char *item);

/* Adds `more` as valid UTF-8 on one line: control characters, direction overrides and stray bytes become "\xNN". */
void text_add_printable(struct text *text, struct span more);

/* Borrowed views, valid until the next change. The string is NUL-terminated and never NULL. */
const char *text_string(const struct text *text);
struct span text_span(const struct text *text);

void text_clear(struct text *text);

/* Hands the string to the caller, who frees it, and leaves the text empty. */
char *text_take(struct text *text);
void text_free(struct text *text);

/* New strings, which the caller frees. */
char *text_format(const char *format, ...) PRINTF_LIKE(1);
char *text_printable(struct span text);

/* Reads a whole small file, such as a policy, and refuses one over `limit_bytes`. UTF-16 with a byte-order mark is
 * converted to UTF-8, and the mark is dropped. */
bool text_read_file(struct text *text, const char *path, size_t limit_bytes, struct error *err);

#endif
