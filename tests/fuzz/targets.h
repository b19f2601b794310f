/* The fuzz targets. Each is a kind of input and the command lines that read it, so that whatever a parser lets through
 * goes on to the models and the reports.
 *
 * The lines are shell words. $FILE holds the input, $FOLDER holds only that file, and $TEXT is the input itself. */
#ifndef GCWHY_TESTS_FUZZ_TARGETS_H
#define GCWHY_TESTS_FUZZ_TARGETS_H

#include "base/span.h"

struct fuzz_target {
    const char *name;
    const char *file_name;
    const char *const *commands; /* ended by NULL */
};

#define SMALL_LOG "\"$FIXTURES\"/jdk17-parallel-startup.log"
#define SMALL_DUMP "\"$FIXTURES\"/jdk8-g1-sampled.jstat"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): paths are joined to their lines

static const char *const log_commands[] = {
    "analyze \"$FILE\"",
    "analyze \"$FILE\" --format json --flags '-Xmx256m -XX:MaxMetaspaceSize=64m' --interval 1s",
    "analyze \"$FILE\" --format html",
    "explain \"$FILE\" --all",
    "whatif \"$FILE\" -- -XX:MetaspaceSize=48m -XX:MaxMetaspaceSize=96m -Xmx512m -Xmn64m",
    "whatif \"$FILE\" --sweep Xmx -- -XX:+UseG1GC",
    "size \"$FILE\"",
    "analyze \"$FILE\" --format prometheus",
    "csv \"$FILE\" --table events",
    "csv \"$FILE\" --table intervals --from 1s",
    "csv \"$FILE\" --table metaspace",
    "check \"$FILE\" --init",
    "compare \"$FILE\" " SMALL_LOG,
    "analyze \"$FILE\" --jstat " SMALL_DUMP,
    NULL,
};

static const char *const expression_commands[] = {
    "check " SMALL_LOG " --fail-if=\"$TEXT\"",
    "check " SMALL_DUMP " --fail-if=\"$TEXT\" --baseline " SMALL_LOG " --format junit",
    NULL,
};

static const char *const rule_commands[] = {
    "analyze " SMALL_LOG " --rules \"$FOLDER\"",
    "rules test --rules \"$FOLDER\"",
    "rules list --rules \"$FOLDER\" --format markdown",
    NULL,
};

static const char *const policy_commands[] = {
    "check " SMALL_LOG " --policy \"$FILE\"",
    "check " SMALL_DUMP " --policy \"$FILE\" --baseline " SMALL_LOG " --format json",
    NULL,
};

static const char *const flag_commands[] = {
    "analyze " SMALL_LOG " --flags \"@$FILE\" --memory 1g",
    "explain " SMALL_DUMP " --flags \"@$FILE\"",
    "whatif " SMALL_LOG " -- \"$TEXT\"",
    "whatif \"$FIXTURES\"/jdk8-serial-basic.log --flags \"@$FILE\" -- -Xmx128m -XX:MetaspaceSize=8m",
    NULL,
};

static const char *const saved_commands[] = {
    "check " SMALL_LOG " --baseline \"$FILE\" --fail-if 'pause_total_ms > baseline.pause_total_ms' --format markdown",
    "compare \"$FILE\" " SMALL_LOG,
    "compare " SMALL_DUMP " \"$FILE\" --format json",
    NULL,
};

// NOLINTEND(bugprone-suspicious-missing-comma)

/* The five kinds of input differ in their seeds. */
static const struct fuzz_target fuzz_targets[] = {
    { "unified", "gc.log", log_commands },    { "legacy", "gc.log", log_commands },
    { "jstat", "gc.log", log_commands },      { "wrappers", "gc.log", log_commands },
    { "counters", "4711", log_commands },     { "expressions", "expression", expression_commands },
    { "rules", "rules.yaml", rule_commands }, { "policy", "policy.yaml", policy_commands },
    { "flags", "flags", flag_commands },      { "saved", "saved.json", saved_commands },
};

#endif
