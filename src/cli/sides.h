/* What `check` and `compare` share: reading their inputs, and the options that scale one to another. */
#ifndef GCWHY_CLI_SIDES_H
#define GCWHY_CLI_SIDES_H

#include "cli/command.h"
#include "gate/comparison.h"

// clang-format off
#define WORK_OPTIONS                                                                                          \
    { .name = "work", .argument = "N",                                                                        \
      .help = "the work that was done, such as requests served; alone, as a multiple of the baseline's" },    \
    { .name = "baseline-work", .argument = "N", .help = "the work that the baseline did, in the same unit" }, \
    { .name = "per-second", .help = "compare totals per second, for tests that run for a time" }
// clang-format on

bool work_options_read(const struct invocation *invocation, struct comparison_options *options, struct error *err);

enum side_role {
    SIDE_CURRENT,
    SIDE_BASELINE, /* --flags and --jstat are not about it */
};

/* Reads logs, or one file of saved JSON, and pools the runs. */
bool side_load(struct side *side, struct invocation *invocation, const string_list *inputs, enum side_role role,
               struct error *err);

/* The same, and `watch`, unless it is NULL, also sees each run that is analysed. */
bool side_load_watched(struct side *side, struct invocation *invocation, const string_list *inputs, enum side_role role,
                       analysis_visitor *watch, void *context, struct error *err);

#endif
