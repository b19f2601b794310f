/* Collecting rules and shared names from documents, later ones over earlier ones. */
#ifndef GCWHY_RULES_LOAD_H
#define GCWHY_RULES_LOAD_H

#include "base/array.h"
#include "base/error.h"

/* Loaded rules. Threads may share them. They must outlive the advice that they gave. */
struct rules;

/* The built-in rules, extended or overridden by those in the folders, without the ignored ids. NULL on failure. */
struct rules *rules_load(const string_list *folders, const string_list *ignored_ids, struct error *err);
void rules_free(struct rules *rules);

#endif
