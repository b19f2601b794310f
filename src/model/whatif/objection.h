/* Whether a run's JVM would take other flags at all, whatever their values. */
#ifndef GCWHY_MODEL_WHATIF_OBJECTION_H
#define GCWHY_MODEL_WHATIF_OBJECTION_H

#include "timeline/run.h"

/* Flags to lay over those that a run had, and the names of flags to take away first. */
struct flag_changes {
    struct jvm_flags set;
    string_list removed; /* as in struct jvm_flag */
};

enum objection_kind {
    OBJECTION_NONE,
    OBJECTION_LOCKED,     /* no unlock option comes before it */
    OBJECTION_TOO_NEW,    /* for this JDK */
    OBJECTION_OBSOLETE,   /* a JDK ignores such a flag for a release or more, and later ones refuse it */
    OBJECTION_COLLECTORS, /* a second one is chosen */
};

struct objection {
    enum objection_kind kind;
    bool is_sure;                /* the JVM would not start; otherwise that depends on what the input does not show */
    const struct jvm_flag *flag; /* borrowed from the changes or the run */
    const struct flag_info *info;
};

/* The first sure objection, or else the first of any kind. */
struct objection objection_to(const struct run *run, const struct flag_changes *changes);

#endif
