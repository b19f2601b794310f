/* The age tables that -Xlog:gc+age=trace and PrintTenuringDistribution give. */
#ifndef GCWHY_TIMELINE_AGES_H
#define GCWHY_TIMELINE_AGES_H

#include "timeline/run.h"

/* Keeps a copy of the table that was logged with the event, which is later than all that have one so far. */
void run_add_ages(struct run *run, struct event *event, const struct age_table *table);

/* The table that was logged with one of the run's events, or NULL. */
const struct age_table *run_logged_ages(const struct run *run, const struct event *event);

/* What the survivor space held after one of the run's young GCs, or NULL if the input does not say. */
const struct age_table *run_ages(const struct run *run, const struct event *event);

static inline void age_table_set(struct age_table *table, struct amount age, struct amount kb)
{
    if (age.plus_one >= 2 && age.plus_one - 2 < OLDEST_AGE && amount_known(kb))
        table->kb[age.plus_one - 2] = kb.plus_one - 1;
}

#endif
