/* What --help prints. */
#ifndef GCWHY_CLI_HELP_H
#define GCWHY_CLI_HELP_H

#include "cli/command.h"

void help_program(FILE *out);
void help_command(FILE *out, const struct command *command);

#endif
