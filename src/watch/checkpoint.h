/* Keeps the figures of a thinned run true of the whole of it.
 *
 * A run is measured just before it is thinned and just after. Whatever the difference took from a total is added to
 * every later measurement, and a maximum is never less than it was. So no metric is computed a second time here. */
#ifndef GCWHY_WATCH_CHECKPOINT_H
#define GCWHY_WATCH_CHECKPOINT_H

#include "analysis/analysis.h"

/* NULL stands for a run that was never thinned. */
struct checkpoint;

/* To be called around each thinning: the first with an analysis that was corrected, the second with one that was not.
 */
struct checkpoint *checkpoint_before(struct checkpoint *earlier, const struct analysis *whole);
void checkpoint_after(struct checkpoint *checkpoint, const struct analysis *thinned);
void checkpoint_free(struct checkpoint *checkpoint);

/* Takes a finished run before it is measured. What was dropped on purpose is no loss that widens the metrics' bounds.
 */
void checkpoint_prepare(const struct checkpoint *checkpoint, struct run *run);

/* Takes an analysis that has its metrics, before the rules see them. */
void checkpoint_correct(const struct checkpoint *checkpoint, struct analysis *analysis);

#endif
