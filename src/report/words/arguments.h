/* For the renderers' printf-like functions. */
#ifndef GCWHY_REPORT_WORDS_ARGUMENTS_H
#define GCWHY_REPORT_WORDS_ARGUMENTS_H

#include "base/text.h"

/* Adds `format` with the variable arguments that follow it in the calling function. */
#define TEXT_ADD_ARGUMENTS(text, format)    \
    do {                                    \
        va_list arguments;                  \
        va_start(arguments, format);        \
        text_addv(text, format, arguments); \
        va_end(arguments);                  \
    } while (0)

#endif
