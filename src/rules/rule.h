/* Rules as they are held after loading: see docs/writing-rules.md. */
#ifndef GCWHY_RULES_RULE_H
#define GCWHY_RULES_RULE_H

#include "expr/expr.h"
#include "rules/finding.h"

enum { RULES_VERSION = 1 };

enum rule_key {
    KEY_ID,
    KEY_TITLE,
    KEY_WHEN,
    KEY_SEVERITY,
    KEY_MESSAGE, /* the last that is required */
    KEY_JDKS,
    KEY_COLLECTORS,
    KEY_THRESHOLDS,
    KEY_LET,
    KEY_COST,
    KEY_WHY,
    KEY_CONFIRM,
    KEY_SUGGEST,
    KEY_EFFECT,
    KEY_FLAGS,
    KEY_SUPPRESSES,
    KEY_EXPLAINS,
    KEY_KIND,
    KEY_PAUSE_CAUSES,
    KEY_EXAMPLES,
    KEY_COUNT
};

/* In that order, and ended by NULL. */
extern const char *const rule_keys[];

/* Text and then a value; either may be missing. */
struct sentence_part {
    struct span text;
    const struct expr *value;
    const struct sentence_part *next;
};

struct flag_step {
    const struct flag_info *flag;
    const struct expr *value, *at_least, *needs_memory; /* the last two may be NULL */
};

/* An item of a list, or a choice between two lists. */
struct step {
    const struct step *next, *choice; /* the one that follows, and the choice whose branch this is in */
    enum { STEP_CHOICE, STEP_SENTENCE, STEP_SEVERITY, STEP_RULE, STEP_SET, STEP_REMOVE } kind;
    bool is_lever;    /* a flag that the model sets or removes, if that helps */
    bool is_presumed; /* flags to remove that are listed by name where the JVM's flags are unknown */
    union {
        struct {
            const struct expr *condition; /* NULL always holds */
            const struct step *then, *otherwise;
        };
        const struct sentence_part *sentence; /* also the names to remove */
        enum severity severity;
        const struct rule *rule;
        struct flag_step set;
    };
};

/* The shared names that something uses directly. */
struct reference {
    const struct definition *definition;
    const struct reference *next;
};

/* A threshold, a `let`, an `in_force` or a rule's condition, compiled on first use; or a named list, which is compiled
 * as a part of each rule that uses it. */
struct definition {
    struct span name;
    struct item source;
    const struct expr *expr;
    bool is_threshold, is_list, is_compiling, is_used;
    const struct reference *references; /* a rule's are all with its condition */
    struct definition *next, *same_hash;
};

struct rule {
    const char *id, *title;
    size_t index;
    bool ignored;
    enum finding_kind kind;
    struct item source[KEY_COUNT];
    struct definition *definitions;
    struct definition condition;         /* `when`, within its JDKs and collectors */
    const struct expr *cost;             /* may be NULL */
    const struct step *steps[KEY_COUNT]; /* of the keys that take choices */
};

/* What fit.c needs to know of a run's memory: see memory.yaml. */
enum memory_figure { FIT_HEAP, FIT_HEAP_OVERHEAD, FIT_METASPACE, FIT_NATIVE, FIT_RAM, FIT_COUNT };

struct rules {
    struct compiler compiler;
    ARRAY(struct rule *) list;
    struct definition *shared, *in_force, *lists;
    struct definition *shared_by_hash[256]; /* each starts a chain through `same_hash` */
    struct definition *own; /* the shared names of users' files, which built-in expressions do not see */
    const struct expr *memory[FIT_COUNT];
};

/* NULL, with an error that names the nearest unless `err` is NULL. */
struct rule *rules_find(const struct rules *rules, struct span id, struct error *err);

struct definition *definition_find(struct definition *list, struct span name);

/* The key of a rule file that it stands under. */
static inline const char *definition_section(const struct definition *definition)
{
    return definition->is_list ? "lists" : definition->is_threshold ? "thresholds" : "let";
}

/* Notes that `user` uses a shared name. */
void definition_refer(struct definition *user, const struct definition *used, struct arena *arena);

/* Reads "17", "8-17" or "21+", and a list of collectors as COLLECTOR_BITs. An absent item gives zeros. */
bool jdks_read(struct item item, int *first, int *last, struct error *err);
bool collectors_read(struct item item, unsigned *collectors, struct error *err);

bool severity_read(struct item item, enum severity *severity, struct error *err);

/* The first item, from this step on, that the choices lead to; NULL if there is none. */
const struct step *step_taken(struct evaluation *evaluation, const struct step *step);
const struct step *step_after(const struct step *step);

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a declared name

/* Loops over the items of a list that the choices lead to. */
#define steps_each(step, evaluation, steps)                                     \
    for (const struct step *step = step_taken(evaluation, steps); step != NULL; \
         step = step_taken(evaluation, step_after(step)))

// NOLINTEND(bugprone-macro-parentheses)

/* The sentence with its values filled in, in the evaluation's arena; NULL if one is unknown. */
const char *sentence_write(struct evaluation *evaluation, const struct sentence_part *sentence);

#endif
