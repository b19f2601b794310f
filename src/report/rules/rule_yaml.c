/* A rule written out again as a rule file, with every override applied. */
#include <yaml.h>

#include "report/rules/rules.h"

enum { LINE_WIDTH = 100 };

static int add_scalar(yaml_document_t *yaml, const char *text)
{
    return yaml_document_add_scalar(yaml, NULL, (const yaml_char_t *)text, -1, YAML_ANY_SCALAR_STYLE);
}

static int add_map(yaml_document_t *yaml)
{
    return yaml_document_add_mapping(yaml, NULL, YAML_BLOCK_MAPPING_STYLE);
}

static void put(yaml_document_t *yaml, int map, const char *key, int value)
{
    yaml_document_append_mapping_pair(yaml, map, add_scalar(yaml, key), value);
}

static int add_item(yaml_document_t *yaml, struct item item)
{
    if (item.node->kind == NODE_SCALAR)
        return add_scalar(yaml, item_text(item).ptr);
    bool is_list = item.node->kind == NODE_LIST;
    int node = is_list ? yaml_document_add_sequence(yaml, NULL, YAML_BLOCK_SEQUENCE_STYLE) : add_map(yaml);
    item_each (child, item) {
        if (is_list)
            yaml_document_append_sequence_item(yaml, node, add_item(yaml, child));
        else
            put(yaml, node, item_text(item_key(child)).ptr, add_item(yaml, child));
    }
    return node;
}

static void put_definitions(yaml_document_t *yaml, int map, const definition_list *definitions)
{
    static const char *const sections[] = { "thresholds", "let", "lists" };
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        int section = 0;
        array_each (definition, definitions) {
            if (strcmp(definition_section(*definition), sections[i]) != 0)
                continue;
            if (section == 0) {
                section = add_map(yaml);
                put(yaml, map, sections[i], section);
            }
            put(yaml, section, (*definition)->name.ptr, add_item(yaml, (*definition)->source));
        }
    }
}

static int add_rule(yaml_document_t *yaml, const struct rule *rule)
{
    static const enum rule_key order[] = { KEY_ID,         KEY_TITLE,    KEY_KIND,         KEY_JDKS,    KEY_COLLECTORS,
                                           KEY_LET,        KEY_WHEN,     KEY_SEVERITY,     KEY_COST,    KEY_MESSAGE,
                                           KEY_FLAGS,      KEY_EFFECT,   KEY_SUGGEST,      KEY_WHY,     KEY_CONFIRM,
                                           KEY_SUPPRESSES, KEY_EXPLAINS, KEY_PAUSE_CAUSES, KEY_EXAMPLES };
    definition_list own = { 0 };
    for (const struct definition *definition = rule->definitions; definition != NULL; definition = definition->next)
        *array_push(&own) = definition;
    int map = add_map(yaml);
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (order[i] == KEY_LET)
            put_definitions(yaml, map, &own);
        else if (!item_is_empty(rule->source[order[i]]))
            put(yaml, map, rule_keys[order[i]], add_item(yaml, rule->source[order[i]]));
    }
    array_free(&own);
    return map;
}

void report_rule_yaml(FILE *out, const struct rule *rule)
{
    yaml_document_t yaml;
    yaml_emitter_t emitter;
    alloc_checked(yaml_document_initialize(&yaml, NULL, NULL, NULL, 1, 1) && yaml_emitter_initialize(&emitter) ? out
                                                                                                               : NULL);
    int root = add_map(&yaml), list = yaml_document_add_sequence(&yaml, NULL, YAML_BLOCK_SEQUENCE_STYLE);
    definition_list shared = rule_shared_definitions(rule);
    put(&yaml, root, "version", add_scalar(&yaml, units_label("%d", RULES_VERSION).text));
    put_definitions(&yaml, root, &shared);
    put(&yaml, root, "rules", list);
    yaml_document_append_sequence_item(&yaml, list, add_rule(&yaml, rule));
    array_free(&shared);

    fprintf(out, "# From %s\n", rule->source[KEY_ID].document->path);
    yaml_emitter_set_output_file(&emitter, out);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, LINE_WIDTH);
    yaml_emitter_dump(&emitter, &yaml); /* which frees the document; the caller checks the stream */
    yaml_emitter_delete(&emitter);
}
