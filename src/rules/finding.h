/* What the rules find in a run, and the one set of flags that follows. */
#ifndef GCWHY_RULES_FINDING_H
#define GCWHY_RULES_FINDING_H

#include "base/arena.h"
#include "metrics/metrics.h"
#include "model/whatif/search.h"

enum severity { SEVERITY_INFO, SEVERITY_WARNING, SEVERITY_CRITICAL, SEVERITY_COUNT };

/* "info", "warning" or "critical". */
const char *severity_id(enum severity severity);
bool severity_parse(struct span id, enum severity *severity);

/* Every string below is printable, on one line, and owned by the advice or the rules. */
typedef ARRAY(const char *) phrase_list;

void phrase_list_add_once(phrase_list *list, const char *phrase);

/* A new string, which the caller frees. */
char *phrase_list_join(const phrase_list *list, const char *separator);

/* A symptom says what the application felt, and not why. A doubt says why the input cannot be judged. */
enum finding_kind { FINDING_CAUSE, FINDING_SYMPTOM, FINDING_DOUBT };

struct finding {
    const char *id, *title;
    enum severity severity;
    enum finding_kind kind;
    const char *message;            /* with the evidence filled in; it agrees with the merged flags */
    const char *why, *confirm;      /* NULL if the rule says nothing */
    const char *effect;             /* of the merged flags, by the model: "4 Full GCs (45 ms) -> 0"; may be NULL */
    phrase_list suggestions;        /* sentences: changes of code or behaviour, which stay out of the line of flags */
    phrase_list flags;              /* its part of the recommended flags, with any unlock option */
    phrase_list remove_flags;       /* its part of those to remove */
    phrase_list pause_causes;       /* ids of the kinds of pause that it explains */
    ARRAY(size_t) evidence;         /* indexes of the known metrics that it rests on */
    double cost_ms;                 /* the pause time that it accounts for; NAN if it is a risk instead */
    ARRAY(struct finding) symptoms; /* folded under this cause: never more severe, and without flags or symptoms */
};

struct unevaluated_rule {
    const char *id, *title;
    const char *missing;    /* the name of a metric, or "flags", that it lacked */
    const char *needs;      /* the logging or option that would supply that; NULL if none would */
    const char *needs_here; /* the same, without the options of JDKs that the input cannot be from */
};

struct recommended_flag {
    const char *name;      /* HotSpot's own: "MaxHeapSize" */
    const char *option;    /* "-Xmx512m"; needs no quoting in a shell */
    const char *old_value; /* "256m", "on", "20"; NULL if it is not known or was not set */
    const char *new_value; /* in the same form; it may equal the old one where flags belong together */
    const char *rule_id;   /* of the finding that asked for it */
    double value;
};

struct advice {
    ARRAY(struct finding) findings; /* the most severe first, then causes before symptoms, then the most costly */
    ARRAY(struct unevaluated_rule) not_evaluated;
    ARRAY(struct recommended_flag) flags; /* in the order to paste them */
    phrase_list remove_flags;             /* as they were written */
    bool presumes_flags;        /* some flags to remove are deduced from the log, and the JVM may not have them all */
    double heap_bytes;          /* the -Xmx that the flags set, also as a percentage; NAN if they set none */
    double extra_memory_bytes;  /* that the flags let the JVM take beyond today's; 0 if none, NAN if unknown */
    double memory_limit_bytes;  /* that they were fitted to; NAN if none is known */
    struct footprint footprint; /* today's; its metaspace is NAN if the input does not show it */
    phrase_list notes;          /* sentences to show under the flags: memory needed, and what was cut or left out */
    struct arena arena;
};

void advice_free(struct advice *advice);

/* By the id of the rule; NULL if there is none. The first looks among the symptoms too. */
const struct finding *advice_finding(const struct advice *advice, const char *id);
const struct unevaluated_rule *advice_unevaluated(const struct advice *advice, const char *id);

/* The first finding that explains pauses of that cause, itself or through a symptom; NULL if there is none. */
const struct finding *advice_finding_for(const struct advice *advice, const char *pause_cause);

/* Why the input cannot be judged; NULL if it can. */
const struct finding *advice_doubt(const struct advice *advice);

#endif
