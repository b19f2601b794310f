/* The advice for a run: the rules, with the what-if model to predict what their flags do. */
#ifndef GCWHY_RULES_ADVICE_H
#define GCWHY_RULES_ADVICE_H

#include "rules/finding.h"
#include "rules/load.h"

void advise(const struct rules *rules, const struct simulator *simulator, const struct estimate *metrics,
            struct advice *advice);

#endif
