#include "cli/command.h"

static enum exit_status run(struct invocation *invocation, struct error *err)
{
    error_format(err, "%s is not built yet", invocation->command->name);
    return EXIT_UNUSABLE;
}

const struct command explain_command = { .name = "explain", .operands = "", .summary = "", .example = "", .run = run };
