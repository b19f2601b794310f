/* The grammar of expressions, by precedence climbing. Functions that parse return NULL on failure. */
#include "expr/expr.h"

enum { MOST_DEPTH = 100, MOST_BYTES = 4096 };
enum level { LEVEL_OR, LEVEL_AND, LEVEL_NOT, LEVEL_COMPARE, LEVEL_SUM, LEVEL_PRODUCT, LEVEL_SIGN };

struct parser {
    const struct scope *scope;
    struct span rest;
    const char *fault; /* where the error lies */
    bool located;      /* the error is in another expression, and says so */
    struct error *err;
};

static const struct infix {
    const char *token;
    enum op op;
    enum level level;
} infixes[] = {
    { "or", OP_OR, LEVEL_OR },           { "and", OP_AND, LEVEL_AND },
    { "<=", OP_AT_MOST, LEVEL_COMPARE }, { ">=", OP_AT_LEAST, LEVEL_COMPARE },
    { "<", OP_LESS, LEVEL_COMPARE },     { ">", OP_MORE, LEVEL_COMPARE },
    { "==", OP_EQUAL, LEVEL_COMPARE },   { "!=", OP_UNEQUAL, LEVEL_COMPARE },
    { "+", OP_ADD, LEVEL_SUM },          { "-", OP_SUBTRACT, LEVEL_SUM },
    { "*", OP_MULTIPLY, LEVEL_PRODUCT }, { "/", OP_DIVIDE, LEVEL_PRODUCT },
};

static const struct expr *parse_level(struct parser *parser, enum level level);

/* Passes a result on, and notes the place if it is a failure. */
static const struct expr *made_at(struct parser *parser, const char *place, const struct expr *expr)
{
    if (expr != NULL && expr->height > EXPR_MOST_HEIGHT) {
        error_format(parser->err, "more than the limit of %d operations on one another", EXPR_MOST_HEIGHT);
        expr = NULL;
    }
    if (expr == NULL)
        parser->fault = place;
    return expr;
}

static const struct expr *unexpected(struct parser *parser, const char *wanted)
{
    static const char *const habits[][2] = { { "&&", "and" }, { "||", "or" }, { "=>", ">=" },   { "=<", "<=" },
                                             { "=", "==" },   { "!", "not" }, { "AND", "and" }, { "OR", "or" } };
    struct span rest = parser->rest, word = span_take_word(&rest);
    for (size_t i = 0; i < COUNT_OF(habits); i++) {
        if (span_starts_with(word, habits[i][0])) {
            error_format(parser->err, "write '%s' for '%s'", habits[i][1], habits[i][0]);
            return made_at(parser, word.ptr, NULL);
        }
    }
    if (word.len == 0)
        error_format(parser->err, "expected %s, but the expression ends", wanted);
    else
        error_format(parser->err, "expected %s, not '%.*s'", wanted, (int)(word.len < 40 ? word.len : 40), word.ptr);
    return made_at(parser, word.ptr, NULL);
}

static bool is_name_part(char c)
{
    return is_letter(c) || is_digit(c) || c == '_' || c == '.';
}

static void skip(struct parser *parser, size_t count)
{
    parser->rest = span_trim(span_after(parser->rest, count));
}

static inline bool comes(const struct parser *parser, const char *token)
{
    size_t len = 0;
    for (; token[len] != '\0'; len++) {
        if (len == parser->rest.len || parser->rest.ptr[len] != token[len])
            return false;
    }
    return !is_letter(token[0]) || parser->rest.len == len || !is_name_part(parser->rest.ptr[len]);
}

static inline bool take(struct parser *parser, const char *token)
{
    if (!comes(parser, token))
        return false;
    skip(parser, strlen(token));
    return true;
}

static struct span take_name(struct parser *parser)
{
    struct span name = { parser->rest.ptr, 0 };
    while (name.len < parser->rest.len && is_name_part(name.ptr[name.len]))
        name.len++;
    skip(parser, name.len);
    return name;
}

static bool take_quoted(struct parser *parser, struct span *text)
{
    if (!comes(parser, "'") && !comes(parser, "\""))
        return false;
    const char *open = parser->rest.ptr, *close = memchr(open + 1, *open, parser->rest.len - 1);
    if (close == NULL)
        return false;
    *text = span_between(open + 1, close);
    skip(parser, text->len + 2);
    return true;
}

static const struct expr *parse_naming_call(struct parser *parser, const struct naming_function *function)
{
    struct span name;
    if (!take_quoted(parser, &name) && (name = take_name(parser)).len == 0)
        return unexpected(parser, "a name");
    if (!take(parser, ")"))
        return unexpected(parser, "')' (a name with a dash or colon needs quotes)");
    return made_at(parser, name.ptr,
                   naming_function_call(parser->scope, function, name, &parser->located, parser->err));
}

static const struct expr *parse_call(struct parser *parser, struct span name)
{
    const struct naming_function *naming = naming_function_find(name);
    if (naming != NULL)
        return parse_naming_call(parser, naming);
    const struct function *function = function_find(name, parser->err);
    if (function == NULL)
        return made_at(parser, name.ptr, NULL);
    const struct expr *args[EXPR_MOST_ARGS + 1];
    size_t count = 0;
    while (count <= function->most_args && !take(parser, ")")) {
        if (count > 0 && !take(parser, ","))
            return unexpected(parser, "',' or ')'");
        args[count] = parse_level(parser, LEVEL_OR);
        if (args[count++] == NULL)
            return NULL;
    }
    if (count < function->least_args || count > function->most_args) {
        size_t limit = count < function->least_args ? function->least_args : function->most_args;
        error_format(parser->err, "%s() takes %s %zu argument%s", function->name,
                     count < limit ? "at least" : "at most", limit, limit == 1 ? "" : "s");
        return made_at(parser, name.ptr, NULL);
    }
    return made_at(parser, name.ptr, function->build(parser->scope->compiler, function->op, args, count, parser->err));
}

static const struct expr *parse_value(struct parser *parser)
{
    struct compiler *compiler = parser->scope->compiler;
    const char *start = parser->rest.ptr;
    struct span text;
    if (take(parser, "(")) {
        const struct expr *inner = parse_level(parser, LEVEL_OR);
        return inner == NULL || take(parser, ")") ? inner : unexpected(parser, "')'");
    }
    if (take_quoted(parser, &text)) {
        struct expr *literal = expr_node(compiler, OP_TEXT, type_of_kind(TYPE_TEXT), NULL, 0);
        literal->text = arena_copy(&compiler->arena, text);
        return literal;
    }
    if (comes(parser, "'") || comes(parser, "\"")) {
        error_format(parser->err, "this quote is never closed");
        return made_at(parser, start, NULL);
    }
    if (parser->rest.len > 0 && (is_digit(*start) || (*start == '.' && parser->rest.len > 1 && is_digit(start[1])))) {
        const struct expr *number = expr_take_number(compiler, &parser->rest, parser->err);
        skip(parser, 0);
        return made_at(parser, start, number);
    }
    struct span name = take_name(parser);
    if (name.len == 0)
        return unexpected(parser, "a value");
    if (take(parser, "("))
        return parse_call(parser, name);
    return made_at(parser, start, expr_of_name(parser->scope, name, &parser->located, parser->err));
}

static const struct expr *parse_prefixed(struct parser *parser, enum level level)
{
    struct compiler *compiler = parser->scope->compiler;
    const char *start = parser->rest.ptr;
    bool negates = level <= LEVEL_NOT && take(parser, "not");
    if (!negates && !take(parser, "-"))
        return parse_value(parser);
    const struct expr *operand = parse_level(parser, negates ? LEVEL_NOT : LEVEL_SIGN);
    if (operand == NULL)
        return NULL;
    if (!negates) {
        const struct expr *zero = expr_constant(compiler, 0, type_of_kind(TYPE_BARE));
        return made_at(parser, start, expr_binary(compiler, OP_SUBTRACT, zero, operand, parser->err));
    }
    operand = expr_convert(compiler, operand, type_of_kind(TYPE_TRUTH), parser->err);
    return made_at(parser, start, operand != NULL ? expr_node(compiler, OP_NOT, operand->type, &operand, 1) : NULL);
}

static const struct infix *next_infix(const struct parser *parser)
{
    if (parser->rest.len == 0 || comes(parser, ")") || comes(parser, ","))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(infixes); i++) {
        if (comes(parser, infixes[i].token))
            return &infixes[i];
    }
    return NULL;
}

static const struct expr *parse_level(struct parser *parser, enum level level)
{
    struct compiler *compiler = parser->scope->compiler;
    if (compiler->depth >= MOST_DEPTH) {
        error_format(parser->err, "nested deeper than the limit of %d levels", MOST_DEPTH);
        return made_at(parser, parser->rest.ptr, NULL);
    }
    compiler->depth++;
    const struct expr *left = parse_prefixed(parser, level);
    for (const struct infix *infix; left != NULL && (infix = next_infix(parser)) != NULL && infix->level >= level;) {
        const char *place = parser->rest.ptr;
        take(parser, infix->token);
        const struct expr *right = parse_level(parser, infix->level + 1);
        left =
            right == NULL ? NULL : made_at(parser, place, expr_binary(compiler, infix->op, left, right, parser->err));
    }
    compiler->depth--;
    return left;
}

static void locate(struct item item, struct span text, const char *fault, struct error *err)
{
    if (item.node != NULL)
        item_locate(item, (size_t)(fault - item_text(item).ptr), err);
    else
        error_format_prefix(err, "'%.*s', column %zu", (int)(text.len < 200 ? text.len : 200), text.ptr,
                            (size_t)(fault - text.ptr) + 1);
}

const struct expr *expr_compile(const struct scope *scope, struct item item, struct span text, struct error *err)
{
    struct parser parser = { scope, span_trim(text), text.ptr, false, err };
    const struct expr *expr = NULL;
    if (item.node != NULL && !item_expect(item, NODE_SCALAR, err))
        return NULL;
    struct item outer = scope->compiler->item;
    scope->compiler->item = item;
    if (text.len > MOST_BYTES)
        error_format(err, "longer than the limit of %d bytes", MOST_BYTES);
    else
        expr = parse_level(&parser, LEVEL_OR);
    scope->compiler->item = outer;
    if (expr != NULL && parser.rest.len > 0)
        expr = unexpected(&parser, "an operator");
    if (expr == NULL && !parser.located)
        locate(item, text, parser.fault, err);
    return expr;
}

const struct expr *expr_compile_as(const struct scope *scope, struct item item, struct span text, struct type type,
                                   struct error *err)
{
    const struct expr *expr = expr_compile(scope, item, text, err);
    if (expr == NULL)
        return NULL;
    expr = expr_convert(scope->compiler, expr, type, err);
    if (expr == NULL)
        locate(item, text, text.ptr, err);
    return expr;
}
