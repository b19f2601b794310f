/* A what-if, actual beside predicted. `sweep` may be NULL. */
#ifndef GCWHY_REPORT_WHATIF_WHATIF_H
#define GCWHY_REPORT_WHATIF_WHATIF_H

#include "analysis/analysis.h"
#include "model/whatif/whatif.h"
#include "report/json/stream.h"
#include "report/text/terminal.h"

void report_whatif_text(struct terminal *terminal, const struct analysis *analysis, const struct whatif *whatif,
                        const struct sweep *sweep);

/* Adds the `whatif` member to a run's open object. */
void report_whatif_json(struct json_stream *stream, const struct run *run, const struct whatif *whatif,
                        const struct sweep *sweep);

#endif
