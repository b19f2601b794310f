#include "jvm/flags.h"

#include <ctype.h>
#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "base/units.h"
#include "jvm/ergonomics.h"

enum { MOST_FLAGS = 5000 };

static struct jvm_flag *find_in(const jvm_flag_list *list, const char *name)
{
    array_each (flag, list) {
        if (strcmp(flag->name, name) == 0)
            return flag;
    }
    return NULL;
}

static void put(jvm_flag_list *list, struct span name, struct span written, double value, enum flag_origin origin)
{
    struct jvm_flag flag = { text_printable(name), text_printable(written), value, origin };
    struct jvm_flag *known = find_in(list, flag.name);
    if (known == NULL) {
        known = array_push(list);
    } else {
        free(known->name);
        free(known->written);
    }
    *known = flag;
}

static void set(struct jvm_flags *flags, struct span name, struct span written, double value, enum flag_origin origin)
{
    const struct flag_info *known = flag_table_find(name); /* also by a later name */
    put(&flags->list, known != NULL ? span_of(known->name) : name, written, value, origin);
    if (span_is(name, "Xmn")) {
        set(flags, span_of("NewSize"), written, value, origin);
        set(flags, span_of("MaxNewSize"), written, value, origin);
    }
}

/* A number as the JVM takes it: digits and one letter, or a decimal fraction. Otherwise NAN. */
static double read_value(struct span text)
{
    struct span rest = text;
    int64_t number;
    bool negative = span_take(&rest, "-");
    if (memchr(text.ptr, '.', text.len) != NULL)
        return number_take_scaled(&rest, 6, &number) && rest.len == 0 && !negative ? (double)number / 1e6 : NAN;
    if (span_is(text, "18446744073709551615")) /* what the JVM prints for "no limit" */
        return INFINITY;
    if (!number_take_whole(&rest, &number) || rest.len > 1)
        return NAN;
    int shift = rest.len == 0 ? 0 : number_unit_shift((char)toupper((unsigned char)rest.ptr[0]));
    if (shift < 0 || (rest.len == 1 && shift == 0))
        return NAN;
    return ldexp((double)(negative ? -number : number), shift);
}

static bool bad_size(struct span word, struct error *err)
{
    return error_set(err, "'%.*s': the JVM takes a size as digits and one letter, such as 256m", SPAN_ARGS(word));
}

static bool add_xx(struct jvm_flags *flags, struct span word, enum flag_origin origin, struct error *err)
{
    struct span name = span_after(word, strlen("-XX:"));
    bool on = span_take(&name, "+"), is_switch = on || span_take(&name, "-");
    const char *equals = memchr(name.ptr, '=', name.len);
    if (name.len == 0 || equals == name.ptr || is_switch == (equals != NULL))
        return error_set(err, "'%.*s': expected -XX:+Name, -XX:-Name or -XX:Name=value", SPAN_ARGS(word));
    double value = on;
    if (!is_switch) {
        name = span_between(name.ptr, equals);
        value = read_value(span_between(equals + 1, span_end(word)));
        if (span_ends_with(name, "Size") && isnan(value))
            return bad_size(word, err);
        if (span_is(name, "ThreadStackSize"))
            value *= KB;
    }
    set(flags, name, word, value, origin);
    return true;
}

static bool add_option(struct jvm_flags *flags, struct span word, enum flag_origin origin, struct error *err)
{
    static const char *const sizes[][2] = {
        { "-Xmx", "MaxHeapSize" }, { "-Xms", "InitialHeapSize" }, { "-Xss", "ThreadStackSize" }, { "-Xmn", "Xmn" }
    };

    if (span_starts_with(word, "-XX:"))
        return add_xx(flags, word, origin, err);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct span size = word;
        if (!span_take(&size, sizes[i][0]))
            continue;
        double bytes = read_value(size);
        if (!(bytes >= 0) || memchr(size.ptr, '.', size.len) != NULL)
            return bad_size(word, err);
        set(flags, span_of(sizes[i][1]), word, bytes, origin);
        return true;
    }
    const char *equals = span_starts_with(word, "-D") ? memchr(word.ptr, '=', word.len) : NULL;
    if (equals == NULL) {
        set(flags, span_after(word, 1), word, NAN, origin);
        return true;
    }
    /* Properties hold passwords; only a number can matter here, so nothing else is kept. */
    double value = read_value(span_between(equals + 1, span_end(word)));
    if (!isnan(value))
        set(flags, span_between(word.ptr + 1, equals), word, value, origin);
    return true;
}

/* The option in a word such as `JAVA_OPTS="-Xmx1g`, `'-Xms1g',` or `-J-Xss1m`; empty if there is none. */
static struct span option_in(struct span word)
{
    const char *dash = memchr(word.ptr, '-', word.len);
    if (dash == NULL || (dash > word.ptr && strchr("=\"'[:", dash[-1]) == NULL))
        return (struct span){ word.ptr, 0 };
    word = span_between(dash, span_end(word));
    while (word.len > 0 && strchr("\"',;]\\", word.ptr[word.len - 1]) != NULL)
        word.len--;
    span_take(&word, "-J");
    if (!span_starts_with(word, "-X") && !span_starts_with(word, "-D") && !span_starts_with(word, "-verbose:gc"))
        word.len = 0;
    return word;
}

static bool too_many(struct error *err)
{
    return error_set(err, "more than the limit of %d JVM flags", MOST_FLAGS);
}

static bool add_options(struct jvm_flags *flags, struct span text, enum flag_origin origin, struct error *err)
{
    bool ok = true;
    for (struct span word; (word = span_take_word(&text)).len > 0;) {
        if (word.ptr[0] == '#') {
            const char *newline = memchr(text.ptr, '\n', text.len);
            text = span_between(newline != NULL ? newline : span_end(text), span_end(text));
            continue;
        }
        /* /proc/PID/cmdline puts NULs between the words, and a JSON array a quote and a comma. */
        const char *separator = memchr(word.ptr, '\0', word.len);
        if (separator != NULL || (separator = span_find(word, "\",")) != NULL) {
            text = span_between(separator + 1, span_end(text));
            word = span_between(word.ptr, separator);
        }
        if (flags->list.count >= MOST_FLAGS)
            return too_many(err);
        word = option_in(word);
        if (word.len > 0 && !add_option(flags, word, origin, err))
            ok = false;
    }
    return ok;
}

bool jvm_flags_parse(struct jvm_flags *flags, struct span text, enum flag_origin origin, struct error *err)
{
    struct jvm_flags more = { .list = { 0 } };
    bool ok = add_options(&more, text, origin, err);
    ergonomics_set_apart(&more, origin);
    if (flags->list.count + more.list.count <= MOST_FLAGS)
        jvm_flags_merge(flags, &more);
    else
        ok = too_many(err);
    jvm_flags_free(&more);
    return ok;
}

void jvm_flags_merge(struct jvm_flags *flags, const struct jvm_flags *more)
{
    array_each (flag, &more->list)
        put(&flags->list, span_of(flag->name), span_of(flag->written), flag->value, flag->origin);
    array_each (flag, &more->chosen)
        put(&flags->chosen, span_of(flag->name), span_of(flag->written), flag->value, flag->origin);
}

static void free_list(jvm_flag_list *list)
{
    array_each (flag, list) {
        free(flag->name);
        free(flag->written);
    }
    array_free(list);
}

void jvm_flags_free(struct jvm_flags *flags)
{
    free_list(&flags->list);
    free_list(&flags->chosen);
}

const struct jvm_flag *jvm_flags_find(const struct jvm_flags *flags, const char *name)
{
    return find_in(&flags->list, name);
}

double jvm_flags_in_effect(const struct jvm_flags *flags, const char *name)
{
    const struct jvm_flag *flag = find_in(&flags->list, name);
    flag = flag != NULL ? flag : find_in(&flags->chosen, name);
    return flag != NULL ? flag->value : NAN;
}

double jvm_flags_value(const struct jvm_flags *flags, const char *name)
{
    const struct jvm_flag *flag = jvm_flags_find(flags, name);
    return flag != NULL ? flag->value : NAN;
}

enum collector jvm_flags_collector(const struct jvm_flags *flags)
{
    for (enum collector collector = COLLECTOR_SERIAL; collector < COLLECTOR_COUNT; collector++) {
        if (jvm_flags_value(flags, collector_info(collector)->flag) == 1)
            return collector;
    }
    return jvm_flags_value(flags, "UseParallelOldGC") == 1 ? COLLECTOR_PARALLEL : COLLECTOR_UNKNOWN;
}
