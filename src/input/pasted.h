/* What terminals, web pages and chat leave in a text that was copied from them. */
#ifndef GCWHY_INPUT_PASTED_H
#define GCWHY_INPUT_PASTED_H

#include <stddef.h>

/* Removes colour sequences and Markdown's bold marks, and turns "-&gt;" and no-break spaces back into what the JVM
 * wrote. Each kind of mark is looked for in the first `searched` bytes only. Returns the new length. */
size_t pasted_clean(char *text, size_t len, size_t searched);

#endif
