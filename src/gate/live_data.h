/* Telling more live data from more garbage. docs/gate.md gives the method. */
#ifndef GCWHY_GATE_LIVE_DATA_H
#define GCWHY_GATE_LIVE_DATA_H

#include "gate/allowance.h"
#include "gate/pairing.h"

/* Fits the allowance of the `live-set` check to what the runs show. Returns why they cannot be compared, or NULL. */
const char *live_data_choose(const struct side_pairing *pairing, struct allowance *allowance);

#endif
