#include "cli/arguments.h"

#include <getopt.h>
#include <strings.h>

#include "base/number.h"
#include "base/pipeline.h"
#include "base/suggest.h"
#include "base/text.h"

enum { FIRST_LONG_OPTION = 256, MOST_DEFAULT_JOBS = 8, MOST_JOBS = 256, MOST_THREADS = 1000000 };

static bool unknown_option(const struct invocation *invocation, const option_list *options, const char *word,
                           struct error *err)
{
    const char *command = invocation->command->name;
    if (span_starts_with(span_of(word), "-X"))
        return error_set(err, "'%s' is a JVM flag: %s", word,
                         invocation->command->takes_jvm_flags ? "put the flags to try after --"
                                                              : "give those as --flags 'FLAGS'");
    struct span name = { word + strspn(word, "-"), strcspn(word + strspn(word, "-"), "=") };
    struct suggestion suggestion = { .typed = name };
    array_each (option, options)
        suggestion_offer(&suggestion, (*option)->name);
    if (suggestion_is_close(&suggestion))
        return error_set(err, "unknown option '%s'; did you mean --%s?", word, suggestion.nearest);
    return error_set(err, "%s has no option '%s'; see `gcwhy %s --help`", command, word, command);
}

static bool add_option(struct invocation *invocation, const struct option_spec *spec, const char *value,
                       struct error *err)
{
    if (!spec->repeatable && invocation_value(invocation, spec->name) != NULL)
        return error_set(err, "--%s is given twice", spec->name);
    *array_push(&invocation->given) = (struct given_option){ spec, value != NULL ? value : "" };
    return true;
}

static const struct option_spec *spec_for(const option_list *options, int code)
{
    for (size_t i = 0; i < options->count; i++) {
        if (code == FIRST_LONG_OPTION + (int)i || (code != 0 && code == options->items[i]->letter))
            return options->items[i];
    }
    return NULL;
}

/* getopt_long takes any abbreviation, which a later option could make ambiguous and so break a script. */
static bool is_abbreviated(const char *word, const struct option_spec *spec)
{
    return span_starts_with(span_of(word), "--") && strcspn(word + 2, "=") != strlen(spec->name);
}

static bool read_words(struct invocation *invocation, const option_list *options, const char *letters,
                       const struct option *table, int count, char **words, struct error *err)
{
    opterr = 0;
    for (int at = 1, code; (code = getopt_long(count, words, letters, table, NULL)) != -1; at = optind) {
        const struct option_spec *spec = spec_for(options, code);
        if (code == 1)
            *array_push(&invocation->operands) = alloc_string(optarg);
        else if (code == ':')
            return error_set(err, "%s needs a value", words[at]);
        else if (spec == NULL || is_abbreviated(words[at], spec) ||
                 (spec->argument != NULL && words[at][1] != '-' &&
                  span_starts_with(span_of(words[at] + 1), spec->name)))
            return unknown_option(invocation, options, words[at], err);
        else if (!add_option(invocation, spec, spec->argument != NULL ? optarg : NULL, err))
            return false;
    }
    for (int i = optind; i < count; i++)
        *array_push(invocation->command->takes_jvm_flags ? &invocation->trailing : &invocation->operands) =
            alloc_string(words[i]);
    return true;
}

bool arguments_read(struct invocation *invocation, int count, char **words, struct error *err)
{
    option_list options = command_options(invocation->command);
    struct option *table = alloc_zeroed(options.count + 1, sizeof *table);
    struct text letters = { 0 };
    text_addf(&letters, "-:");
    for (size_t i = 0; i < options.count; i++) {
        const struct option_spec *spec = options.items[i];
        table[i] = (struct option){ spec->name, spec->argument != NULL ? required_argument : no_argument, NULL,
                                    FIRST_LONG_OPTION + (int)i };
        if (spec->letter != 0)
            text_addf(&letters, "%c%s", spec->letter, spec->argument != NULL ? ":" : "");
    }
    bool ok = read_words(invocation, &options, text_string(&letters), table, count, words, err);
    text_free(&letters);
    free(table);
    array_free(&options);
    return ok;
}

static const char *format_of_file(const char *path)
{
    static const char *const endings[][2] = { { ".html", "html" }, { ".htm", "html" },    { ".json", "json" },
                                              { ".xml", "junit" }, { ".md", "markdown" }, { ".prom", "prometheus" } };
    const char *ending = path != NULL ? strrchr(path, '.') : NULL;
    for (size_t i = 0; ending != NULL && i < COUNT_OF(endings); i++) {
        if (strcasecmp(ending, endings[i][0]) == 0)
            return endings[i][1];
    }
    return NULL;
}

static bool apply_format(struct invocation *invocation, struct error *err)
{
    const char *const *formats = invocation->command->formats;
    const char *given = invocation_value(invocation, "format");
    const char *wanted = given != NULL ? given : format_of_file(invocation_value(invocation, "output"));
    struct text known = { 0 };
    for (size_t i = 0; formats != NULL && formats[i] != NULL; i++) {
        if (wanted == NULL ? i == 0 : strcasecmp(wanted, formats[i]) == 0)
            invocation->format = formats[i];
        text_addf(&known, "%s%s", i > 0 ? ", " : "", formats[i]);
    }
    if (formats != NULL && invocation->format == NULL)
        error_format(err, "%s has no format '%s'%s; it has %s", invocation->command->name, wanted,
                     given == NULL ? ", which the ending of -o asks for" : "", text_string(&known));
    text_free(&known);
    return formats == NULL || invocation->format != NULL;
}

static bool apply_flags(struct invocation *invocation, const char *value, struct error *err)
{
    struct text file = { 0 };
    size_t known = invocation->flags.list.count;
    bool ok = value[0] != '@' || text_read_file(&file, value + 1, MB, err);
    struct span text = value[0] == '@' ? text_span(&file) : span_of(value);
    ok = ok && jvm_flags_parse(&invocation->flags, text, FLAG_FROM_USER, err);
    if (ok && known == 0 && invocation->flags.list.count == 0 && span_trim(text).len > 0 &&
        span_find(text, "java") == NULL)
        ok = error_set(err, "no JVM flag such as -Xmx2g or -XX:+UseG1GC in '%s'%s", value,
                       value[0] == '@' ? "" : "; to read a file, write @FILE");
    text_free(&file);
    return ok;
}

static bool read_count(const char *text, int64_t most, int64_t *count, struct error *err)
{
    struct span rest = span_of(text);
    return (number_take_whole(&rest, count) && rest.len == 0 && *count >= 1 && *count <= most) ||
           error_set(err, "'%s' is not a number from 1 to %d", text, (int)most);
}

/* A bare number is milliseconds to jstat and seconds elsewhere here, so it is refused. */
static bool read_interval(const char *text, int64_t *interval_ns, struct error *err)
{
    if (text[0] != '\0' && is_digit(text[strlen(text) - 1]))
        return error_set(err, "'%s' needs a unit, such as %sms or %ss", text, text, text);
    return units_parse_duration(text, interval_ns, err) &&
           (*interval_ns > 0 || error_set(err, "it must be more than 0"));
}

static bool read_memory(const char *text, double *bytes, struct error *err)
{
    return units_parse_bytes(text, bytes, err) &&
           (*bytes >= MB || error_set(err, "'%s' is less than a megabyte; give a unit, as in 512m", text));
}

/* The JVM becomes the last of the operands, so that a command treats it as it does any other input. */
static bool apply_pid(struct invocation *invocation, const char *value, struct error *err)
{
    struct load_options *load = &invocation->options.load;
    int64_t pid = PID_ALL;
    if (strcmp(value, "all") != 0 && !read_count(value, INT32_MAX, &pid, err))
        return error_set(err, "'%s' is neither a process id nor 'all'", value);
    if (invocation->operands.count > 0 && invocation->command != &compare_command)
        return error_set(err, "it takes the place of an input, so leave out '%s'", invocation->operands.items[0]);
    load->pid = (int)pid;
    load->pid_input = *array_push(&invocation->operands) = text_format("pid %s", value);
    return true;
}

static bool apply_option(struct invocation *invocation, struct span name, const char *value, struct error *err)
{
    struct load_options *load = &invocation->options.load;
    int64_t count;
    if (span_is(name, "pid"))
        return apply_pid(invocation, value, err);
    if (span_is(name, "for"))
        return units_parse_duration(value, &load->sampling_ns, err) &&
               (invocation_value(invocation, "pid") != NULL || invocation->command == &watch_command ||
                error_set(err, "it goes only with --pid"));
    if (span_is(name, "flags"))
        return apply_flags(invocation, value, err);
    if (span_is(name, "from") || span_is(name, "to"))
        return time_limit_parse(value, span_is(name, "from") ? &load->range.from : &load->range.to, err);
    if (span_is(name, "interval"))
        return read_interval(value, &load->sample_interval_ns, err);
    if (span_is(name, "memory"))
        return read_memory(value, &invocation->options.deployment.memory_bytes, err);
    if (span_is(name, "jobs") || span_is(name, "threads")) {
        if (!read_count(value, span_is(name, "jobs") ? MOST_JOBS : MOST_THREADS, &count, err))
            return false;
        if (span_is(name, "jobs"))
            load->jobs = (unsigned)count;
        else
            invocation->options.deployment.thread_count = (double)count;
    } else if (span_is(name, "jstat")) {
        load->jstat_path = value;
    } else if (span_is(name, "rules")) {
        *array_push(&invocation->rule_folders) = alloc_string(value);
    } else if (span_is(name, "ignore")) {
        *array_push(&invocation->ignored_rules) = alloc_string(value);
    }
    return true;
}

static bool is_backwards(const struct time_range *range)
{
    if (range->from.kind != range->to.kind || range->from.kind == LIMIT_NONE || range->from.kind == LIMIT_TIME_OF_DAY)
        return false;
    return range->from.kind == LIMIT_UPTIME ? range->from.uptime_ns >= range->to.uptime_ns
                                            : range->from.date.epoch_ms >= range->to.date.epoch_ms &&
                                                  range->from.date.utc_offset_min == range->to.date.utc_offset_min;
}

bool arguments_apply(struct invocation *invocation, struct error *err)
{
    unsigned processors = pipeline_processors();
    invocation->options.load.jobs = processors < MOST_DEFAULT_JOBS ? processors : MOST_DEFAULT_JOBS;
    invocation->options.load.sampling_ns = -1;
    invocation->options.load.flags = &invocation->flags;
    invocation->options.deployment = (struct deployment){ NAN, NAN };
    array_each (given, &invocation->given) {
        if (!apply_option(invocation, span_of(given->spec->name), given->value, err))
            return error_prefix(err, "--%s", given->spec->name);
    }
    if (is_backwards(&invocation->options.load.range))
        return error_set(err, "--from must be earlier than --to");
    return apply_format(invocation, err);
}
