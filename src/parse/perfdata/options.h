/* What gcwhy keeps of a running JVM's options. They may hold passwords, so everything else is dropped here, before it
 * can reach a run or a message. */
#ifndef GCWHY_PARSE_PERFDATA_OPTIONS_H
#define GCWHY_PARSE_PERFDATA_OPTIONS_H

#include "jvm/flags.h"
#include "parse/perfdata/file.h"

/* A zeroed one holds nothing. */
struct jvm_options {
    struct jvm_flags flags; /* those in the flag table, but for properties */
    bool complete;          /* no option can have been missed */
    bool generational_shenandoah;
    /* Where it logs its collections: a file's name without the folder, perhaps with %p or %t; "" for standard output;
     * NULL for nowhere. It is only to be matched against the files that the JVM has open, and never shown. */
    char *log_name;
    int log_detail; /* of that log, to choose among several */
};

/* `command_line` is that of /proc/PID/cmdline, with a NUL after each word; it may be empty. */
void jvm_options_read(const counter_list *counters, struct span command_line, struct jvm_options *options);
void jvm_options_free(struct jvm_options *options);

#endif
