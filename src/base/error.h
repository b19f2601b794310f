/* Why something failed, as one sentence for the user. */
#ifndef GCWHY_BASE_ERROR_H
#define GCWHY_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

struct error {
    char message[1024]; /* empty while nothing has failed */
};

void error_format(struct error *err, const char *format, ...) PRINTF_LIKE(2);

/* Sets the message and is false, so that a function can `return error_set(err, ...)`. */
#define error_set(err, ...) (error_format(err, __VA_ARGS__), error_false())

/* Puts "PREFIX: " before the message, and is false too. */
#define error_prefix(err, ...) (error_format_prefix(err, __VA_ARGS__), error_false())

void error_format_prefix(struct error *err, const char *format, ...) PRINTF_LIKE(2);

static inline bool error_false(void)
{
    return false;
}

#endif
