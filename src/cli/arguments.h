/* From the words of the command line to an invocation. */
#ifndef GCWHY_CLI_ARGUMENTS_H
#define GCWHY_CLI_ARGUMENTS_H

#include "cli/command.h"

/* Sorts the words after the command's name into the invocation's options and operands. */
bool arguments_read(struct invocation *invocation, int count, char **words, struct error *err);

/* Checks the shared options, and sets the invocation's format, flags and analysis options from them. */
bool arguments_apply(struct invocation *invocation, struct error *err);

#endif
