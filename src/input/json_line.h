/* Lines that are one JSON object with the JVM's text as a value: Docker's json-file, journalctl and log shippers.
 *
 * This picks a few strings out of each line and builds no tree, which is many times faster than a JSON library. */
#ifndef GCWHY_INPUT_JSON_LINE_H
#define GCWHY_INPUT_JSON_LINE_H

#include "input/wrapper.h"

/* If *text, whose bytes are `writable`, is such a line: replaces it with the decoded value and fills in the wrapper. */
bool json_line_unwrap(char *writable, struct span *text, bool docker_ends_lines, struct wrapper *wrapper);

#endif
