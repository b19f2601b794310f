/* Resolving the names that rules use, in any order and without circles. */
#ifndef GCWHY_RULES_COMPILE_H
#define GCWHY_RULES_COMPILE_H

#include "rules/rule.h"

/* Compiles what the loader has collected. */
bool rules_compile(struct rules *rules, struct error *err);

#endif
