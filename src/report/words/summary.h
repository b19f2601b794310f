/* What the text and HTML reports say about a run or a fleet, worded once and not yet laid out. */
#ifndef GCWHY_REPORT_WORDS_SUMMARY_H
#define GCWHY_REPORT_WORDS_SUMMARY_H

#include "analysis/fleet.h"
#include "report/words/table.h"

struct verdict {
    enum grade grade;
    struct text headline;
    struct text subject; /* what was read */
};

/* "OK", "WARNING", ... */
const char *grade_word(enum grade grade);
enum style grade_style(enum grade grade);

/* A text or table that is empty is left out of the report. */
struct summary {
    struct verdict verdict;
    struct table figures; /* a topic and its figures in each row */

    struct text incident; /* the worst one, in sentences */

    const char *reasons_heading;
    struct table reasons;

    struct text staircase; /* "21.0M -> 35.0M -> 58.4M" */
    struct table stairs;
    bool stairs_are_the_story; /* the leading finding is about metaspace */

    string_list notes;      /* what is missing from the input, and what had to be assumed */
    struct table unchecked; /* in each row, something that the input lacks and the rules that need it */
    struct text logging;    /* one sentence in place of that table */

    struct text size;                /* the heap that the run needs */
    struct text flags, remove_flags; /* lines for a shell */
    struct table flag_changes;
};

#define UNCHECKED_HEADING "Not checked, for lack of"

void summary_of(const struct analysis *analysis, struct summary *summary);
void summary_free(struct summary *summary);

/* Parts of summary_of(). */
void summary_add_figures(const struct analysis *analysis, struct table *figures);
void summary_add_trouble(const struct analysis *analysis, struct summary *summary);
void summary_add_stairs(const struct replay *replay, struct summary *summary);
void summary_add_caveats(const struct analysis *analysis, struct summary *summary);

struct fleet_summary {
    struct verdict verdict;
    struct table runs; /* after its header, in the order of the fleet's runs */
    struct table groups;
    struct text details_note; /* that not every run is reported in full */
};

enum { FLEET_NAME_COLUMN = 9 };

static inline bool fleet_needs_overview(const struct fleet *fleet)
{
    return fleet->runs.count > 1 || fleet->report_count == 0;
}

/* The fleet must be ranked. */
void fleet_summary_of(const struct fleet *fleet, size_t failed_inputs, struct fleet_summary *summary);
void fleet_summary_free(struct fleet_summary *summary);

#endif
