#include "report/rules/rules.h"

#include "report/json/json.h"
#include "report/words/escape.h"

static void add_references(definition_list *list, const struct reference *reference)
{
    if (reference == NULL)
        return;
    add_references(list, reference->next);
    array_each (known, list) {
        if (*known == reference->definition)
            return;
    }
    *array_push(list) = reference->definition;
    add_references(list, reference->definition->references);
}

definition_list rule_shared_definitions(const struct rule *rule)
{
    definition_list list = { 0 };
    add_references(&list, rule->condition.references);
    return list;
}

static void add_possible_names(phrase_list *names, const struct step *step)
{
    for (; step != NULL; step = step->next) {
        if (step->kind == STEP_CHOICE) {
            add_possible_names(names, step->then);
            add_possible_names(names, step->otherwise);
        } else if (step->kind != STEP_REMOVE) {
            phrase_list_add_once(names, step->kind == STEP_SEVERITY ? severity_id(step->severity)
                                        : step->kind == STEP_RULE   ? step->rule->id
                                                                    : step->set.flag->name);
        }
    }
}

/* The severities, ids or names of flags on any branch of a list, each once. The caller frees the result. */
static char *possible_joined(const struct step *steps)
{
    phrase_list names = { 0 };
    add_possible_names(&names, steps);
    char *joined = phrase_list_join(&names, ", ");
    array_free(&names);
    return joined;
}

static bool is_listed(const struct rule *rule, const struct rule *only)
{
    return only != NULL ? rule == only : !rule->ignored;
}

void report_rules_text(struct terminal *terminal, const struct rules *rules)
{
    struct table table = { .align = "lll", .has_header = true };
    table_add_row(&table, (const char *const[]){ "Rule", "Severity", "Finds" });
    array_each (rule, &rules->list) {
        if (!is_listed(*rule, NULL))
            continue;
        char *severities = possible_joined((*rule)->steps[KEY_SEVERITY]);
        struct item id = (*rule)->source[KEY_ID];
        table_add(&table, STYLE_STRONG, (*rule)->id);
        table_add(&table, STYLE_PLAIN, severities);
        if (item_is_built_in(id))
            table_add(&table, STYLE_PLAIN, (*rule)->title);
        else
            table_addf(&table, STYLE_PLAIN, "%s (%s)", (*rule)->title, id.document->path);
        free(severities);
    }
    terminal_table(terminal, 0, &table);
    table_free(&table);
}

static json_t *json_of_item(struct item item)
{
    if (item.node == NULL || item.node->kind == NODE_SCALAR)
        return json_of_text(item.node != NULL ? item_text(item).ptr : NULL);
    json_t *json = alloc_checked(item.node->kind == NODE_LIST ? json_array() : json_object());
    item_each (child, item) {
        if (item.node->kind == NODE_LIST)
            json_array_append_new(json, json_of_item(child));
        else
            json_object_set_new(json, item_text(item_key(child)).ptr, json_of_item(child));
    }
    return json;
}

static json_t *json_of_possible(const struct step *steps)
{
    phrase_list names = { 0 };
    add_possible_names(&names, steps);
    json_t *json = json_of_texts((char *const *)names.items, names.count);
    array_free(&names);
    return json;
}

/* Its own and the shared ones. The caller frees the list. */
static definition_list all_definitions(const struct rule *rule)
{
    definition_list list = rule_shared_definitions(rule);
    for (const struct definition *own = rule->definitions; own != NULL; own = own->next)
        *array_push(&list) = own;
    return list;
}

static json_t *json_of_rule(const struct rule *rule, bool in_full)
{
    json_t *json = alloc_checked(json_object());
    for (enum rule_key key = KEY_ID; key < KEY_COUNT; key++) {
        if (in_full || key <= KEY_WHEN || key == KEY_JDKS || key == KEY_COLLECTORS)
            json_object_set_new(json, rule_keys[key], json_of_item(rule->source[key]));
    }
    json_object_update_new(json, json_pack("{s{} s{} s{}}", "thresholds", "let", "lists"));
    definition_list definitions = all_definitions(rule);
    array_each (definition, &definitions)
        json_object_set_new(json_object_get(json, definition_section(*definition)), (*definition)->name.ptr,
                            json_of_item((*definition)->source));
    array_free(&definitions);
    json_object_set_new(json, "severities", json_of_possible(rule->steps[KEY_SEVERITY]));
    json_object_set_new(json, "flag_names", json_of_possible(rule->steps[KEY_FLAGS]));
    json_object_set_new(json, "source", json_of_text(rule->source[KEY_ID].document->path));
    return json;
}

void report_rules_json(FILE *out, const struct rules *rules, const struct rule *only)
{
    struct json_stream stream = { .out = out };
    json_stream_open_object(&stream, NULL);
    json_stream_put(&stream, "schema", json_of_whole(REPORT_JSON_SCHEMA));
    json_stream_open_array(&stream, "rules");
    array_each (rule, &rules->list) {
        if (is_listed(*rule, only))
            json_stream_put(&stream, NULL, json_of_rule(*rule, only != NULL));
    }
    json_stream_finish(&stream);
}

static void add_fact(struct text *page, const char *label, const char *fact)
{
    if (fact[0] == '\0')
        return;
    text_addf(page, "- %s: ", label);
    escape_markdown(page, fact);
    text_add(page, span_of("\n"));
}

static void add_possible(struct text *page, const char *label, const struct step *steps)
{
    char *names = possible_joined(steps);
    add_fact(page, label, names);
    free(names);
}

static void add_rule_section(struct text *page, const struct rule *rule)
{
    text_addf(page, "\n## %s\n\n", rule->id);
    escape_markdown(page, rule->title);
    /* An indented block needs no escaping, and its lines hold no newline. */
    text_addf(page, ".\n\n    when %s\n", item_text(rule->source[KEY_WHEN]).ptr);
    definition_list definitions = all_definitions(rule);
    array_each (definition, &definitions) {
        if ((*definition)->is_threshold)
            text_addf(page, "    %s: %s\n", (*definition)->name.ptr, item_text((*definition)->source).ptr);
    }
    array_free(&definitions);
    text_add(page, span_of("\n"));
    struct text collectors = { 0 };
    item_each_listed (collector, rule->source[KEY_COLLECTORS])
        text_add_item(&collectors, ", ", item_text(collector).ptr);
    add_possible(page, "Severity", rule->steps[KEY_SEVERITY]);
    add_fact(page, "Collectors", text_string(&collectors));
    add_fact(page, "JDKs", item_text(rule->source[KEY_JDKS]).ptr);
    add_possible(page, "May set", rule->steps[KEY_FLAGS]);
    add_possible(page, "Suppresses", rule->steps[KEY_SUPPRESSES]);
    add_possible(page, "Explains", rule->steps[KEY_EXPLAINS]);
    text_free(&collectors);
}

void report_rules_markdown(FILE *out, const struct rules *rules, const struct rule *only)
{
    struct text page = { 0 };
    if (only == NULL)
        text_add(
            &page,
            span_of("# Rules\n\n"
                    "Each rule with its condition and thresholds. `gcwhy rules show ID` prints the whole rule, and\n"
                    "[Writing rules](writing-rules.md) says how to change or add one. This page is the output of\n"
                    "`gcwhy rules --format markdown`.\n"));
    array_each (rule, &rules->list) {
        if (is_listed(*rule, only))
            add_rule_section(&page, *rule);
    }
    fputs(text_string(&page), out);
    text_free(&page);
}
