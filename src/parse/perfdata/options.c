#include "parse/perfdata/options.h"

#include <math.h>

#include "base/text.h"
#include "jvm/flag_table.h"

enum { LOG_NONE, LOG_TO_STDOUT, LOG_PLAIN, LOG_DETAILED };

/* Removes and returns the text up to the separator, and removes that too. */
static struct span take_until(struct span *text, char separator)
{
    const char *end = memchr(text->ptr, separator, text->len);
    struct span part = span_between(text->ptr, end != NULL ? end : span_end(*text));
    *text = span_after(*text, part.len + (end != NULL));
    return part;
}

static void offer_log(struct jvm_options *options, struct span path, int detail)
{
    bool to_stdout = path.len == 0 || span_is(path, "stdout") || span_is(path, "/dev/stdout");
    if (to_stdout && detail != LOG_NONE)
        detail = LOG_TO_STDOUT;
    if (detail <= options->log_detail || span_is(path, "stderr"))
        return;
    free(options->log_name);
    options->log_name = alloc_span(to_stdout ? span_of("") : span_after_last(path, "/"));
    options->log_detail = detail;
}

/* "-Xlog:gc*,safepoint:file=gc.log:uptime:filecount=5", without its "-Xlog:". Only the tag set "gc" has the pauses. */
static void read_unified_log(struct jvm_options *options, struct span rest)
{
    int detail = LOG_NONE;
    for (struct span selectors = take_until(&rest, ':'); selectors.len > 0;) {
        struct span level = take_until(&selectors, ','), tags = take_until(&level, '=');
        bool is_on = !span_is(level, "off") && !span_is(level, "error") && !span_is(level, "warning");
        if (span_is(tags, "gc*") || span_is(tags, "all"))
            detail = is_on ? LOG_DETAILED : LOG_NONE;
        else if (span_is(tags, "gc"))
            detail = !is_on ? LOG_NONE : detail > LOG_PLAIN ? detail : LOG_PLAIN;
    }
    span_take(&rest, "file=");
    char end = span_take(&rest, "\"") ? '"' : ':';
    offer_log(options, take_until(&rest, end), detail);
}

static void read_option(struct jvm_options *options, struct span word)
{
    struct span rest = word;
    if (span_take(&rest, "-Xloggc:"))
        offer_log(options, rest, LOG_PLAIN);
    else if (span_take(&rest, "-Xlog:"))
        read_unified_log(options, rest);
    else if (span_is(word, "-verbose:gc") || span_is(word, "-XX:+PrintGC") || span_is(word, "-XX:+PrintGCDetails"))
        offer_log(options, span_of(""), LOG_PLAIN);
    else if (span_take(&rest, "-XX:ShenandoahGCMode="))
        options->generational_shenandoah = span_is(rest, "generational");

    if (!span_starts_with(word, "-X") || span_find(word, " ") != NULL)
        return;
    struct jvm_flags read = { 0 };
    struct error ignored; /* it would quote the option */
    jvm_flags_parse(&read, word, FLAG_FROM_LOG, &ignored);
    const struct flag_info *known = read.list.count > 0 ? flag_table_find(span_of(read.list.items[0].name)) : NULL;
    bool is_whole = known != NULL && span_is(word, read.list.items[0].written); /* and no list of several */
    if (is_whole && (known->type == FLAG_WORD || !isnan(read.list.items[0].value)))
        jvm_flags_merge(&options->flags, &read);
    jvm_flags_free(&read);
}

/* The launcher's options whose value is the next word. */
static bool takes_next_word(struct span word)
{
    return span_is(word, "-cp") || span_is(word, "-classpath") || span_is(word, "-p") ||
           (span_starts_with(word, "--") && span_find(word, "=") == NULL && !span_is(word, "--enable-preview"));
}

/* Removes and returns the next of the JVM's own options; it is empty once the application's arguments begin. */
static struct span take_launcher_option(struct span *command_line)
{
    struct span word = take_until(command_line, '\0');
    if ((!span_starts_with(word, "-") && !span_starts_with(word, "@")) || span_is(word, "-jar") ||
        span_is(word, "-m") || span_is(word, "--module") || span_starts_with(word, "--module="))
        word.len = command_line->len = 0;
    else if (takes_next_word(word))
        take_until(command_line, '\0');
    return word;
}

/* The JVM joins its options with spaces, so a value such as -Dchild="-Xms1g -Xmx1g" looks like more options. The
 * command line shows where such a word ends. Of the last one, only a start may be there. */
static struct span take_joined_option(struct span *joined, struct span command_line)
{
    span_skip_spaces(joined);
    for (struct span word; (word = take_launcher_option(&command_line)).len > 0;) {
        struct span shared = { joined->ptr, word.len < joined->len ? word.len : joined->len };
        if (memchr(shared.ptr, ' ', shared.len) != NULL && memchr(word.ptr, ' ', shared.len) != NULL &&
            memcmp(word.ptr, shared.ptr, shared.len) == 0) {
            *joined = span_after(*joined, shared.len);
            return shared;
        }
    }
    return take_until(joined, ' ');
}

/* The options that the JVM had no room for are on the command line, unless they came from a file or the environment.
 * Those of JAVA_TOOL_OPTIONS come first, so they are all there if the JVM got as far as the command line's. */
static void read_past_the_cut(struct jvm_options *options, struct span joined, struct span command_line)
{
    bool reached = false, from_file = false;
    for (struct span word; (word = take_launcher_option(&command_line)).len > 0;) {
        char *start = alloc_span((struct span){ word.ptr, word.len < 100 ? word.len : 100 });
        reached |= (span_starts_with(word, "-X") || span_starts_with(word, "-D")) && span_find(joined, start) != NULL;
        from_file |= span_starts_with(word, "@") || span_starts_with(word, "-XX:VMOptionsFile=");
        free(start);
        read_option(options, word);
    }
    options->complete &= reached && !from_file;
}

void jvm_options_read(const counter_list *counters, struct span command_line, struct jvm_options *options)
{
    /* No real JVM comes near this, and it keeps the search for words with spaces short. */
    enum { MOST_JOINED_BYTES = 8192 };
    const struct counter *arguments = perfdata_find(counters, "java.rt.vmArgs");
    const struct counter *from_file = perfdata_find(counters, "java.rt.vmFlags");
    bool is_cut = arguments->text_is_cut || arguments->text.len > MOST_JOINED_BYTES;
    *options = (struct jvm_options){ .complete = arguments->name.len > 0 && !from_file->text_is_cut };
    take_until(&command_line, '\0'); /* the program */

    /* Those of -XX:Flags=FILE lack their "-XX:". */
    for (struct span rest = from_file->text, word; (word = span_take_word(&rest)).len > 0;) {
        char *option = text_format("-XX:%.*s", SPAN_ARGS(word));
        if (rest.len > 0 || !from_file->text_is_cut)
            read_option(options, span_of(option));
        free(option);
    }
    struct span joined = arguments->text;
    joined.len = joined.len < MOST_JOINED_BYTES ? joined.len : MOST_JOINED_BYTES;
    for (struct span rest = joined; rest.len > 0;) {
        struct span word = take_joined_option(&rest, command_line);
        if (rest.len > 0 || !is_cut)
            read_option(options, word);
    }
    if (is_cut)
        read_past_the_cut(options, joined, command_line);
}

void jvm_options_free(struct jvm_options *options)
{
    jvm_flags_free(&options->flags);
    free(options->log_name);
    options->log_name = NULL;
}
