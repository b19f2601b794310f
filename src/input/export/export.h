/* Texts whose lines cannot be read one by one: tables and JSON documents from log stores, the output of several files
 * under headings, and lines that a terminal wrapped. Each becomes the JVM's lines again, with whatever time and names
 * came with them in a wrapper of our own. */
#ifndef GCWHY_INPUT_EXPORT_EXPORT_H
#define GCWHY_INPUT_EXPORT_EXPORT_H

#include "input/reader.h"
#include "input/wrapper.h"

struct export;

/* NULL if the text is none of these. */
struct export *export_open(struct reader *text);
struct reader *export_lines(struct export *export);
void export_free(struct export *export);

#endif
