/* The expression language of rules and gates: see docs/expressions.md. */
#ifndef GCWHY_EXPR_EXPR_H
#define GCWHY_EXPR_EXPR_H

#include "base/suggest.h"
#include "expr/document.h"
#include "jvm/flag_table.h"
#include "metrics/metrics.h"

enum type_kind {
    TYPE_TRUTH,
    TYPE_TEXT,
    TYPE_BARE, /* a number written without a unit: it takes that of its neighbour */
    TYPE_COUNT,
    TYPE_RATIO,
    TYPE_PERCENT,
    TYPE_MEASURE,
};

struct type {
    uint8_t kind;       /* enum type_kind */
    int8_t bytes, time; /* a measure's powers: 1 and -1 for bytes per second */
    bool in_seconds;    /* else its time is in milliseconds */
};

enum op {
    OP_CONSTANT,
    OP_TEXT,
    OP_METRIC,
    OP_BASELINE,
    OP_PREDICTED,
    OP_JDK,
    OP_COLLECTOR,
    OP_COLLECTOR_AMONG, /* its index holds COLLECTOR_BITs */
    OP_CONCURRENT,
    OP_NAMED, /* its one argument, evaluated once */
    OP_FIRED,
    OP_NOT,
    OP_AND,
    OP_OR,
    OP_LESS,
    OP_AT_MOST,
    OP_MORE,
    OP_AT_LEAST,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MIN,
    OP_MAX,
    OP_ABS,
    OP_ROUND_UP,
    OP_ROUND_DOWN,
    OP_POWER_OF_TWO,
    OP_LOW,
    OP_HIGH,
    OP_BEST,
    OP_KNOWN,
    OP_FIRST,
    OP_IF,
    OP_COUNT,
    OP_FLAG,
    OP_HAS_FLAG,
    OP_WRITTEN,
    OP_ACCEPTS,
    OP_OBSOLETE_FLAGS,
    OP_ADVISED,
    OP_ADVISED_VALUE,
};

struct expr {
    uint8_t op; /* enum op */
    uint8_t height;
    bool varies : 1; /* it reads something of a run */
    bool late : 1;   /* it reads the merged flags */
    bool reads_baseline : 1;
    struct type type;
    union {
        double number;
        const char *text;
        size_t index; /* of a metric, a prediction or a name's slot */
        const struct flag_info *flag;
    };
    const struct expr *args[]; /* ended by NULL */
};

enum prediction { PREDICTED_METADATA_GCS, PREDICTED_FULL_GCS, PREDICTED_YOUNG_GCS, PREDICTION_COUNT };

/* "predicted.full_gc_count" */
const char *prediction_name(enum prediction prediction);

/* Compiling. */

/* What all expressions of one set of rules, or of one gate, share. A zeroed one is ready. */
struct compiler {
    struct arena arena;
    size_t slot_count;
    unsigned depth;
    const struct expr *metric_leaves[METRIC_ID_COUNT];
    struct item item; /* that is being compiled */
    ARRAY(const struct flag_info *) declared_flags;
};

enum name_kind { NAME_OF_VALUE, NAME_OF_RULE, NAME_OF_FLAG_IN_FORCE };

struct scope {
    struct compiler *compiler;
    /* For rules; NULL in a gate. `find` leaves *found alone for a name that it does not know, and fails, with the place
     * in the error, if the name's own expression is faulty. */
    bool (*find)(const struct scope *scope, enum name_kind kind, struct span name, const struct expr **found,
                 struct error *err);
    void (*offer)(const struct scope *scope, enum name_kind kind, struct suggestion *suggestion);
    void *context;
};

/* Compiles `text`, which is all or part of the item's text. Errors name the place in the item, or only the column if
 * the item is absent. NULL on failure. */
const struct expr *expr_compile(const struct scope *scope, struct item item, struct span text, struct error *err);

/* Likewise, and converts the result to the type or fails. */
const struct expr *expr_compile_as(const struct scope *scope, struct item item, struct span text, struct type type,
                                   struct error *err);

/* Wraps an expression that has a name, so that it is evaluated once however often it is used. */
const struct expr *expr_named(struct compiler *compiler, const struct expr *expr);

/* The flag of that name, or NULL with an error that names the nearest. */
const struct flag_info *compiler_flag(struct compiler *compiler, struct span name, struct error *err);

void compiler_free(struct compiler *compiler);

struct type type_of_unit(enum unit unit);
struct type type_of_flag(const struct flag_info *flag);

/* Evaluating. */

/* What expressions can read of one run. */
struct facts {
    const struct estimate *metrics;
    const struct estimate *baseline; /* may be NULL */
    struct jvm_target target;
    const struct jvm_flags *flags;
    bool flags_complete;
};

struct facts facts_of_run(const struct run *run, const struct estimate *metrics);

struct slot {
    struct estimate value;
    unsigned valid_in, visited_in;
};

struct evaluation {
    struct facts facts;
    struct arena *arena; /* for the slots, and text that expressions make */
    struct slot *slots;
    unsigned round, walk;
    /* What late expressions read; NULL in a gate. Increase `round` whenever their answers change. */
    double (*advised)(void *context, const struct flag_info *flag);
    struct estimate (*predicted)(void *context, enum prediction prediction);
    void *context;
};

struct evaluation evaluation_start(const struct compiler *compiler, struct facts facts, struct arena *arena);

struct estimate expr_value(struct evaluation *evaluation, const struct expr *expr);
enum answer expr_truth(struct evaluation *evaluation, const struct expr *expr);

/* Visits what an expression reads of a run, leaving out other rules' conditions. With `only_undecided`, visits just
 * what is unknown or an estimate and keeps the result from being exact, also in other rules. */
typedef void leaf_visitor(const struct expr *leaf, void *context);
void expr_each_leaf(struct evaluation *evaluation, const struct expr *expr, bool only_undecided, leaf_visitor *visit,
                    void *context);

/* estimate_label() in the unit of the type. */
struct label value_label(struct estimate value, struct type type);

#endif
