/* For the renderers' printf-like functions. */
#ifndef GCWHY_REPORT_ARGUMENTS_H
#define GCWHY_REPORT_ARGUMENTS_H

#include <stdarg.h>
#include <stdio.h>

#include "base/alloc.h"
#include "base/text.h"

/* Adds `format` with the variable arguments that follow it in the calling function. */
#define TEXT_ADD_ARGUMENTS(text, format)                              \
    do {                                                              \
        va_list arguments;                                            \
        char *made;                                                   \
        va_start(arguments, format);                                  \
        made = vasprintf(&made, format, arguments) < 0 ? NULL : made; \
        va_end(arguments);                                            \
        text_add(text, span_of(alloc_checked(made)));                 \
        free(made);                                                   \
    } while (0)

#endif
