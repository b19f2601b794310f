#include "rules/load.h"

#include <dirent.h>
#include <errno.h>

#include "base/text.h"
#include "rules/compile.h"
#include "rules/examples.h"

enum { MOST_RULES = 2000, MOST_NAMES = 2000 };

static bool is_word(struct span text, char also)
{
    for (size_t i = 0; i < text.len; i++) {
        if (!is_letter(text.ptr[i]) && (i == 0 || (!is_digit(text.ptr[i]) && text.ptr[i] != also)))
            return false;
    }
    return text.len > 0 && text.len <= 80;
}

/* One file cannot say two things of one name, and the built-in files count as one. */
static bool same_origin(struct item a, struct item b)
{
    return a.document == b.document || (item_is_built_in(a) && item_is_built_in(b));
}

static bool add_definitions(struct rules *rules, struct definition **list, struct item map, bool are_thresholds,
                            struct error *err)
{
    if (!item_expect(map, NODE_MAP, err))
        return false;
    item_each (source, map) {
        struct item key = item_key(source);
        struct span name = item_text(key);
        struct definition **place = list;
        if (list == &rules->shared && !item_is_built_in(source)) {
            const struct definition *built_in = definition_find(rules->shared, name);
            if (!are_thresholds || built_in == NULL || !built_in->is_threshold)
                place = &rules->own;
        }
        size_t count = 0;
        for (; *place != NULL && !span_equals((*place)->name, name); place = &(*place)->next)
            count++;
        if (!is_word(name, '_'))
            return item_error(key, err, "a name is a letter, then letters, digits and underscores");
        if (count >= MOST_NAMES)
            return item_error(key, err, "more than the limit of %d names", MOST_NAMES);
        if (*place != NULL && same_origin((*place)->source, source))
            return item_error(key, err, "'%s' is already defined at %s:%u", name.ptr, (*place)->source.document->path,
                              (*place)->source.node->line);
        if (*place == NULL)
            *place = arena_alloc(&rules->compiler.arena, 1, sizeof **place);
        **place = (struct definition){ name, source, .is_threshold = are_thresholds, .is_list = list == &rules->lists,
                                       .next = (*place)->next };
    }
    return true;
}

static bool declare_flag(struct rules *rules, struct item entry, struct error *err)
{
    enum { TYPE, JDKS, COLLECTORS, UNLOCK, FIELD_COUNT };
    static const char *const keys[] = { "type", "jdks", "collectors", "unlock", NULL };
    static const char *const types[] = { "switch", "size", "number", NULL };
    static const char *const unlocks[] = { "none", "experimental", "diagnostic", NULL };
    struct item fields[FIELD_COUNT] = { 0 }, key = item_key(entry);
    struct flag_info *flag = arena_alloc(&rules->compiler.arena, 1, sizeof *flag);
    size_t type, unlock = UNLOCK_NONE;
    if (!is_word(item_text(key), '_'))
        return item_error(key, err, "give a flag's bare name, such as UseStringDeduplication");
    if (!item_fields(entry, keys, fields, err))
        return false;
    if (fields[TYPE].node == NULL)
        return item_error(key, err, "the flag needs a 'type': switch, size or number");
    if (!item_choose(fields[TYPE], "type", types, &type, err) ||
        (fields[UNLOCK].node != NULL && !item_choose(fields[UNLOCK], "unlock", unlocks, &unlock, err)) ||
        !jdks_read(fields[JDKS], &flag->first_jdk, &flag->last_jdk, err) ||
        !collectors_read(fields[COLLECTORS], &flag->collectors, err))
        return false;
    flag->name = item_text(key).ptr;
    flag->type = (enum flag_type)type;
    flag->unlock = (enum flag_unlock)unlock;
    /* The table knows more, and a later release may add the flag to it. */
    if (flag_table_find(item_text(key)) == NULL)
        *array_push(&rules->compiler.declared_flags) = flag;
    return true;
}

static enum rule_key first_missing_key(const struct item *source)
{
    enum rule_key key = KEY_ID;
    while (key <= KEY_MESSAGE && !item_is_empty(source[key]))
        key++;
    return key <= KEY_MESSAGE ? key : KEY_COUNT;
}

static bool refuse_incomplete(const struct rules *rules, struct item id, enum rule_key missing, struct error *err)
{
    struct suggestion suggestion = { .typed = item_text(id) };
    array_each (rule, &rules->list)
        suggestion_offer(&suggestion, (*rule)->id);
    if (suggestion_is_close(&suggestion))
        return item_error(id, err, "the new rule '%s' has no '%s'; to change an existing rule, did you mean '%s'?",
                          item_text(id).ptr, rule_keys[missing], suggestion.nearest);
    return item_error(id, err, "the rule '%s' has no '%s'", item_text(id).ptr, rule_keys[missing]);
}

static bool add_rule(struct rules *rules, struct item entry, struct error *err)
{
    struct item source[KEY_COUNT] = { 0 };
    if (!item_fields(entry, rule_keys, source, err))
        return false;
    struct item id = source[KEY_ID];
    if (id.node == NULL || !is_word(item_text(id), '-'))
        return item_error(id.node != NULL ? id : entry, err, "a rule needs an 'id' of letters, digits and dashes");
    struct rule *rule = rules_find(rules, item_text(id), NULL);
    enum rule_key missing = first_missing_key(source);
    if (rule != NULL && same_origin(rule->source[KEY_ID], id))
        return item_error(id, err, "the rule '%s' is already defined at %s:%u", rule->id,
                          rule->source[KEY_ID].document->path, rule->source[KEY_ID].node->line);
    if (rule == NULL && missing != KEY_COUNT)
        return refuse_incomplete(rules, id, missing, err);
    if (rule == NULL) {
        if (rules->list.count >= MOST_RULES)
            return item_error(id, err, "more than the limit of %d rules", MOST_RULES);
        rule = arena_alloc(&rules->compiler.arena, 1, sizeof *rule);
        rule->index = rules->list.count;
        *array_push(&rules->list) = rule;
    }
    if (missing == KEY_COUNT)
        *rule = (struct rule){ .id = item_text(id).ptr, .index = rule->index, .condition.name = item_text(id) };
    for (enum rule_key key = KEY_ID; key < KEY_COUNT; key++) {
        if (source[key].node == NULL)
            continue;
        if (key <= KEY_MESSAGE && item_is_empty(source[key]))
            return item_error(item_key(source[key]), err, "'%s' needs a value", rule_keys[key]);
        rule->source[key] = source[key];
    }
    rule->title = item_text(rule->source[KEY_TITLE]).ptr;
    return item_expect(rule->source[KEY_TITLE], NODE_SCALAR, err) &&
           add_definitions(rules, &rule->definitions, source[KEY_THRESHOLDS], true, err) &&
           add_definitions(rules, &rule->definitions, source[KEY_LET], false, err);
}

static bool add_document(struct rules *rules, const struct document *document, struct error *err)
{
    enum { FORMAT_VERSION, RULES, THRESHOLDS, LET, IN_FORCE, LISTS, JVM_FLAGS, FIELD_COUNT };
    static const char *const keys[] = {
        "version", "rules", "thresholds", "let", "in_force", "lists", "jvm_flags", NULL
    };
    struct item fields[FIELD_COUNT] = { 0 };
    if (!document_check_version(document, RULES_VERSION, err) ||
        !item_fields(document_root(document), keys, fields, err) ||
        !add_definitions(rules, &rules->shared, fields[THRESHOLDS], true, err) ||
        !add_definitions(rules, &rules->shared, fields[LET], false, err) ||
        !add_definitions(rules, &rules->in_force, fields[IN_FORCE], false, err) ||
        !add_definitions(rules, &rules->lists, fields[LISTS], false, err) ||
        !item_expect(fields[JVM_FLAGS], NODE_MAP, err) || !item_expect(fields[RULES], NODE_LIST, err))
        return false;
    item_each (entry, fields[JVM_FLAGS]) {
        if (!declare_flag(rules, entry, err))
            return false;
    }
    item_each (entry, fields[RULES]) {
        if (!add_rule(rules, entry, err))
            return false;
    }
    return true;
}

static bool add_file(struct rules *rules, const char *path, struct error *err)
{
    const struct document *document = document_read(&rules->compiler.arena, path, err);
    return document != NULL && add_document(rules, document, err);
}

static int is_rule_file(const struct dirent *entry)
{
    struct span name = span_of(entry->d_name);
    return name.ptr[0] != '.' && (span_ends_with(name, ".yaml") || span_ends_with(name, ".yml"));
}

static bool add_folder(struct rules *rules, const char *folder, struct error *err)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_rule_file, alphasort);
    if (count < 0)
        return errno == ENOTDIR ? add_file(rules, folder, err) : error_set(err, "%s: %s", folder, strerror(errno));
    bool ok = count > 0 || error_set(err, "%s: no rule files (*.yaml or *.yml) are in this folder", folder);
    for (int i = 0; i < count; i++) {
        char *path = text_format("%s%s%s", folder, span_ends_with(span_of(folder), "/") ? "" : "/", entries[i]->d_name);
        ok = ok && add_file(rules, path, err);
        free(path);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

static bool fill(struct rules *rules, const string_list *folders, const string_list *ignored_ids, struct error *err)
{
    for (const struct document *document = builtin_documents; document->path != NULL; document++) {
        if (!add_document(rules, document, err))
            return false;
    }
    for (size_t i = 0; folders != NULL && i < folders->count; i++) {
        if (!add_folder(rules, folders->items[i], err))
            return false;
    }
    for (size_t i = 0; ignored_ids != NULL && i < ignored_ids->count; i++) {
        struct rule *rule = rules_find(rules, span_of(ignored_ids->items[i]), err);
        if (rule == NULL)
            return error_prefix(err, "cannot ignore");
        rule->ignored = true;
    }
    if (!rules_compile(rules, err))
        return false;
    array_each (rule, &rules->list) {
        if (!item_is_built_in((*rule)->source[KEY_EXAMPLES]) && !examples_check(*rule, err))
            return false;
    }
    return true;
}

struct rules *rules_load(const string_list *folders, const string_list *ignored_ids, struct error *err)
{
    struct rules *rules = alloc_zeroed(1, sizeof *rules);
    if (fill(rules, folders, ignored_ids, err))
        return rules;
    rules_free(rules);
    return NULL;
}

void rules_free(struct rules *rules)
{
    if (rules == NULL)
        return;
    array_free(&rules->list);
    compiler_free(&rules->compiler);
    free(rules);
}
