/* A line of jstat's output, split but not yet matched with a header. */
#ifndef GCWHY_PARSE_JSTAT_LINE_H
#define GCWHY_PARSE_JSTAT_LINE_H

#include "parse/format.h"

/* Each column that holds numbers, and the decimals that jstat gives it. */
// clang-format off
#define JSTAT_COLUMNS(X) \
    X(TIMESTAMP, 1) X(S0C, 1) X(S1C, 1) X(S0U, 1) X(S1U, 1) X(EC, 1) X(EU, 1) X(OC, 1) X(OU, 1) X(MC, 1) \
    X(MU, 1) X(CCSC, 1) X(CCSU, 1) X(PC, 1) X(PU, 1) X(YGC, 0) X(YGCT, 3) X(FGC, 0) X(FGCT, 3) X(CGC, 0) \
    X(CGCT, 3) X(GCT, 3) X(S0, 2) X(S1, 2) X(E, 2) X(O, 2) X(M, 2) X(CCS, 2) X(P, 2) X(NGCMN, 1) X(NGCMX, 1) \
    X(NGC, 1) X(OGCMN, 1) X(OGCMX, 1) X(OGC, 1) X(MCMN, 1) X(MCMX, 1) X(CCSMN, 1) X(CCSMX, 1) X(PGCMN, 1) \
    X(PGCMX, 1) X(PGC, 1) X(TT, 0) X(MTT, 0) X(DSS, 1) X(S0CMX, 1) X(S1CMX, 1) X(ECMX, 1) X(LOADED, 0) \
    X(UNLOADED, 0) X(BYTES, 1)
// clang-format on

enum column {
    COLUMN_OTHER,
#define X(name, decimals) COLUMN_##name,
    JSTAT_COLUMNS(X)
#undef X
        COLUMN_COUNT
};

enum { MOST_CELLS = 32 };

struct jstat_header {
    uint8_t count, columns[MOST_CELLS]; /* from the first that jstat wrote to the last */
    uint8_t added_before, added_after;  /* other columns around them */
};

/* Cells that are not numbers. */
enum { CELL_DASH = -1, CELL_ABSENT = -2, CELL_DAMAGED = -3 };

enum jstat_line_kind { JSTAT_HEADER, JSTAT_ROW, JSTAT_DATE };

struct jstat_line {
    enum jstat_line_kind kind;
    struct date date;       /* that a shell loop put in front */
    int64_t time_of_day_ns; /* likewise, if no date can be read with it; else -1 */
    struct jstat_header header;
    uint16_t last_cause;
    bool has_causes, ends_in_blank;
    bool is_padded;       /* with spaces, as jstat does it, so it has not been through a spreadsheet that drops zeros */
    uint8_t empty_at_end; /* CSV fields, which are cells only if the header has columns for them */
    uint8_t count, decimals[MOST_CELLS];
    int64_t thousandths[MOST_CELLS];
};

/* Splits a line into a struct jstat_line, as a format's `scan`. */
size_t jstat_scan(struct scanner *scanner, struct span text, void *record);

bool jstat_read_header(struct span text, struct jstat_header *header);

static inline unsigned jstat_decimals(enum column column)
{
    static const uint8_t decimals[COLUMN_COUNT] = {
#define X(name, count) [COLUMN_##name] = (count),
        JSTAT_COLUMNS(X)
#undef X
    };
    return decimals[column];
}

#endif
