/* The nodes of an expression, with their units checked and converted. Functions that can fail return NULL. */
#ifndef GCWHY_EXPR_NODE_H
#define GCWHY_EXPR_NODE_H

#include "document/document.h"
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
    OP_MOMENT,
    OP_FLAG,
    OP_FLAG_IN_EFFECT,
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

enum predicted_name {
    PREDICTED_METADATA_GCS,
    PREDICTED_FULL_GCS,
    PREDICTED_YOUNG_GCS,
    PREDICTED_CYCLES,
    PREDICTED_STALLS,
    PREDICTED_PAUSE_TOTAL,
    PREDICTED_PAUSE_MAX,
    /* The rest do not depend on what the findings ask for, so conditions can read them. */
    SIZED_HEAP,
    SIZED_PAUSE_TOTAL,
    DOUBLED_PAUSE_TOTAL,
    PREDICTION_COUNT
};

/* What all expressions of one set of rules, or of one gate, share. A zeroed one is ready. */
struct compiler {
    struct arena arena;
    size_t slot_count;
    unsigned depth;
    const struct expr *metric_leaves[METRIC_ID_COUNT];
    struct item item; /* that is being compiled */
    ARRAY(const struct flag_info *) declared_flags;
};

void compiler_free(struct compiler *compiler);

struct type type_of_unit(enum unit unit);
struct type type_of_flag(const struct flag_info *flag);

/* estimate_label() in the unit of the type. */
struct label value_label(struct estimate value, struct type type);

enum { EXPR_MOST_ARGS = 16, EXPR_MOST_HEIGHT = 200 };

struct expr *expr_node(struct compiler *compiler, enum op op, struct type type, const struct expr *const *args,
                       size_t count);

/* A node that reads something of a run. */
struct expr *expr_leaf(struct compiler *compiler, enum op op, struct type type);
const struct expr *expr_constant(struct compiler *compiler, double number, struct type type);

const struct expr *expr_convert(struct compiler *compiler, const struct expr *expr, struct type type,
                                struct error *err);

/* Converts the expressions, in place, to one type. */
bool expr_unify(struct compiler *compiler, const struct expr **exprs, size_t count, struct error *err);

const struct expr *expr_binary(struct compiler *compiler, enum op op, const struct expr *left, const struct expr *right,
                               struct error *err);

/* "a time", "a size", ... */
const char *type_description(struct type type);

static inline struct type type_of_kind(enum type_kind kind)
{
    return (struct type){ .kind = (uint8_t)kind };
}

static inline bool type_is_number(struct type type)
{
    return type.kind >= TYPE_BARE;
}

/* Wraps an expression that has a name, so that it is evaluated once however often it is used. */
const struct expr *expr_named(struct compiler *compiler, const struct expr *expr);

#endif
