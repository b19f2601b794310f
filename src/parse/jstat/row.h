/* What the cells of one jstat row say about the JVM. */
#ifndef GCWHY_PARSE_JSTAT_ROW_H
#define GCWHY_PARSE_JSTAT_ROW_H

#include "parse/jstat/line.h"

struct jstat_row {
    int64_t cells[COLUMN_COUNT]; /* in thousandths, or CELL_DASH, or CELL_ABSENT where the mode has no such column */
    uint16_t last_cause;
};

/* Adds the row as a sample at the builder's time, and what it proves to the run's facts. */
void jstat_add_row(struct builder *builder, const struct jstat_row *row);

#endif
