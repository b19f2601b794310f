/* A log as it comes out of a log store, a console or a paste. */
#ifndef GCWHY_TESTS_EXPORTS_H
#define GCWHY_TESTS_EXPORTS_H

#include "base/text.h"
#include "support/support.h"

struct stored_line {
    struct span text;
    int64_t epoch_ms; /* at which the store got it: the JVM's own time on the line, or else on the last line with one */
    const char *pod;
};

typedef ARRAY(struct stored_line) stored_lines;

/* The lines point into the log. */
stored_lines stored_lines_of(struct span log, const char *pod);

/* How a form writes a line. In the template, $M is the line, $Q the line quoted for CSV and $J escaped for JSON; $T,
 * $K, $E and $N its time in ISO 8601, as Kibana writes it, and in milli- and nanoseconds; $P its pod; and $L its
 * number. */
struct export_form {
    const char *name, *line;
    const char *opening, *between, *closing; /* may be NULL */
};

/* Ended by one without a name. */
extern const struct export_form export_forms[];

bool export_form_has(const struct export_form *form, const char *variables);

/* Writes a scratch file and returns its path. */
const char *export_file(const struct export_form *form, const stored_lines *lines);

#endif
