/* Each prints, to standard output, the part of its template that lists the commands and their options. */
#ifndef GCWHY_PACKAGING_DESCRIBE_H
#define GCWHY_PACKAGING_DESCRIBE_H

#include "cli/command.h"

void describe_man(void);
void describe_bash(void);
void describe_zsh(void);

#endif
