/* Predictions and sizes in words. */
#ifndef GCWHY_REPORT_WORDS_PREDICTION_H
#define GCWHY_REPORT_WORDS_PREDICTION_H

#include "analysis/analysis.h"
#include "report/words/table.h"

/* "Young GCs", ... */
const char *figure_title(enum figure figure);

/* "survives", "dies" or "cannot tell". */
const char *outcome_word(enum whatif_outcome outcome);
enum style outcome_style(enum whatif_outcome outcome);

/* Why there is no prediction or size, as a clause; NULL for HEAP_OBSTACLE_NONE. */
const char *heap_obstacle_clause(enum heap_obstacle obstacle);

/* A new sentence on whether the live objects fit the heap. */
char *heap_word_fate(const struct heap_fate *fate, const struct heap_settings *settings);

/* Adds sentences on what a simulation had to assume, and on the logging that would narrow its ranges. */
void heap_word_assumptions(const struct simulator *simulator, string_list *out);

/* A new sentence with the size that the run needs, beside today's; NULL if the size was declined. */
char *size_word_line(const struct size *size);

/* The names of a point's roles: "recommended, today". */
struct label size_word_roles(unsigned roles);

/* What a collector does for lack of room, as a heading: "Stalls", ... */
const char *shortages_title(struct jvm_kind kind);

/* Adds "0", or "3 (0 to 9)": a prediction's Full GCs and stalls for lack of room. */
void table_add_shortages(struct table *table, const struct prediction *prediction);

#endif
