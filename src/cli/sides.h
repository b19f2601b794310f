/* What `check` and `compare` share: reading their inputs, and the options that scale one to another. */
#ifndef GCWHY_CLI_SIDES_H
#define GCWHY_CLI_SIDES_H

#include "cli/command.h"
#include "gate/policy.h"

// clang-format off
#define WORK_OPTIONS                                                                                          \
    { .name = "work", .argument = "N",                                                                        \
      .help = "the work that was done, such as requests served; alone, as a multiple of the baseline's" },    \
    { .name = "baseline-work", .argument = "N", .help = "the work that the baseline did, in the same unit" }, \
    { .name = "per-second", .help = "compare totals per second, for tests that run for a time" }
// clang-format on

bool work_options_read(const struct invocation *invocation, struct comparison_options *options, struct error *err);

/* Reads --policy, --fail-if and --fail-on, and loads the rules. */
bool policy_options_read(struct invocation *invocation, struct policy *policy, struct error *err);

enum side_role {
    SIDE_CURRENT,
    SIDE_BASELINE, /* --flags and --jstat are not about it */
};

/* Who else sees the runs of a side as they pass. Either function may be NULL. */
struct side_watcher {
    analysis_visitor *see_analysis;
    void (*see_run)(void *context, const struct profile *run); /* also runs that end within the warm-up */
    void *context;
};

/* Reads logs, or one file of saved JSON, and pools the runs. Only for a watcher of runs may the pool stay empty. */
bool side_load(struct side *side, struct invocation *invocation, const string_list *inputs, enum side_role role,
               struct side_watcher watcher, struct error *err);

#endif
