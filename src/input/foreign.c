#include "input/foreign.h"

#define GET_A_LOG "gcwhy needs a GC log (run with -Xlog:gc*:file=gc.log) or the output of `jstat -gc -t PID 1s`"
#define OPENJ9 \
    "this is an OpenJ9 verbose GC log; gcwhy needs a log or jstat dump from a HotSpot JVM (-Xlog:gc*:file=gc.log)"

static const struct foreign_format formats[] = {
    { "FLR", true, "this is a Java Flight Recorder (JFR) file; " GET_A_LOG },
    { "JAVA PROFILE 1.0", true, "this is a heap dump; " GET_A_LOG },
    { "<verbosegc", false, OPENJ9 },
    { "<exclusive-start ", false, OPENJ9 },
    { "<gc-start ", false, OPENJ9 },
    { "Full thread dump", false, "this is a thread dump; " GET_A_LOG },
    { "java.lang.Thread.State:", false, "this is a thread dump; " GET_A_LOG },
};

const struct foreign_format *foreign_format_of(struct span start)
{
    for (const struct foreign_format *format = formats; format < formats + COUNT_OF(formats); format++) {
        if (format->is_binary ? span_starts_with(start, format->signature) && memchr(start.ptr, 0, start.len) != NULL
                              : span_find(start, format->signature) != NULL)
            return format;
    }
    return NULL;
}
