/* The story of a run for a person: each threshold change and expensive collection in time order, with its arithmetic.
 */
#ifndef GCWHY_REPORT_EXPLAIN_EXPLAIN_H
#define GCWHY_REPORT_EXPLAIN_EXPLAIN_H

#include "analysis/analysis.h"
#include "report/text/terminal.h"

/* Unless `unfolded`, entries that repeat are summed up, so that the length does not depend on the run's. */
void explain_run(struct terminal *terminal, const struct analysis *analysis, bool unfolded);

/* Whether the run's window has a collection with this id, and everything that is known about it. */
bool explain_has_gc(const struct run *run, struct amount gc_id);
void explain_gc(struct terminal *terminal, const struct analysis *analysis, struct amount gc_id);

#endif
