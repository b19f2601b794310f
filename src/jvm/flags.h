/* The options that a JVM was started with. */
#ifndef GCWHY_JVM_FLAGS_H
#define GCWHY_JVM_FLAGS_H

#include "base/array.h"
#include "base/error.h"
#include "jvm/flag_table.h"

enum flag_origin { FLAG_FROM_USER, FLAG_FROM_LOG };

struct jvm_flag {
    /* HotSpot's own name, so -Xmx is "MaxHeapSize", -Xms "InitialHeapSize" and -Xss "ThreadStackSize". -Xmn is "Xmn",
     * followed by the "NewSize" and "MaxNewSize" that it stands for. A property is "Dname"; any other option is its
     * text without the dash. */
    char *name;
    char *written; /* the whole option as it was given, made printable */
    double value;  /* sizes in bytes, switches 1 or 0; NAN if it is not a number */
    enum flag_origin origin;
};

typedef ARRAY(struct jvm_flag) jvm_flag_list;

/* A zeroed one holds nothing. */
struct jvm_flags {
    jvm_flag_list list;   /* that the user set, each name once: the last setting wins, as in the JVM */
    jvm_flag_list chosen; /* that a listing shows, but the JVM chose: see jvm/ergonomics.h */
};

/* Adds the JVM options in a command line, an options file or the output of `jcmd PID VM.flags`, and skips the other
 * words. Fails on a JVM option that is malformed, keeping the rest. */
bool jvm_flags_parse(struct jvm_flags *flags, struct span text, enum flag_origin origin, struct error *err);

/* Copies `more` over `flags`. */
void jvm_flags_merge(struct jvm_flags *flags, const struct jvm_flags *more);
void jvm_flags_free(struct jvm_flags *flags);

/* NULL, or NAN, if the flag was not given. */
const struct jvm_flag *jvm_flags_find(const struct jvm_flags *flags, const char *name);
double jvm_flags_value(const struct jvm_flags *flags, const char *name);

/* The value that the JVM ran with, whoever chose it; NAN if it is not known. With other flags it may choose another. */
double jvm_flags_in_effect(const struct jvm_flags *flags, const char *name);

/* The collector that the flags select, if they name one. */
enum collector jvm_flags_collector(const struct jvm_flags *flags);

#endif
