#include "cli/sides.h"

#include <errno.h>
#include <sys/stat.h>

#include "report/words/words.h"

/* --work alone is a multiple. Beyond this it is more likely a count, which would scale the baseline out of reach. */
enum { MOST_MULTIPLE = 10 };

static bool read_work(const struct invocation *invocation, const char *option, double *work, struct error *err)
{
    const char *text = invocation_value(invocation, option);
    char *end = NULL;
    *work = text != NULL ? strtod(text, &end) : 1;
    return text == NULL || (*end == '\0' && *work > 1e-9 && *work < 1e18) ||
           error_set(err, "--%s takes a number above 0, not '%s'", option, text);
}

bool work_options_read(const struct invocation *invocation, struct comparison_options *options, struct error *err)
{
    bool has_work = invocation_value(invocation, "work") != NULL;
    bool has_baseline_work = invocation_value(invocation, "baseline-work") != NULL;
    double work, baseline_work;
    options->per_second = invocation_value(invocation, "per-second") != NULL;
    if (!read_work(invocation, "work", &work, err) || !read_work(invocation, "baseline-work", &baseline_work, err))
        return false;
    if (has_baseline_work && !has_work)
        return error_set(err, "--baseline-work needs --work");
    if (has_work && options->per_second)
        return error_set(err, "--work and --per-second are two ways to scale the baseline: give one");
    if (!has_baseline_work && work > MOST_MULTIPLE)
        return error_set(err, "--work %g alone means %g times the baseline's work; give that as --baseline-work N",
                         work, work);
    options->work_ratio = has_work ? work / baseline_work : 0;
    return true;
}

struct side_loading {
    struct side *side;
    struct invocation *invocation;
    struct side_watcher watcher;
    struct time_range range;
    const char *name; /* in place of the run's own, which is that of a temporary file; may be NULL */
    size_t left_out_count;
};

/* A range of dates picks some runs out of many, so one that it misses is of no interest unless it died. */
static void add_run(struct side_loading *loading, const struct profile *run)
{
    bool matters = run->jvm_count > 0 || run->deaths.count > 0 || loading->range.from.kind == LIMIT_UPTIME;
    if (matters && loading->watcher.see_run != NULL)
        loading->watcher.see_run(loading->watcher.context, run);
    if (run->jvm_count > 0)
        side_add(loading->side, run);
    else
        loading->left_out_count++;
}

/* Gets the analysis of a whole run, where a death cannot hide, and makes another of the time range if there is one. */
static bool add_analysed(struct analysis *whole, void *context, struct error *err)
{
    struct side_loading *loading = context;
    struct run *run = whole->run;
    if (!window_select(run, &loading->range, err))
        return false;
    struct text name = { 0 };
    if (loading->name != NULL)
        text_add(&name, span_of(loading->name));
    else
        words_add_run_name(&name, run);
    if (whole->run_count > 1) /* one file may hold several */
        text_addf(&name, ", run %zu", whole->index + 1);

    struct analysis *part = window_is_empty(&run->window) ? NULL
                            : run->window.narrowed        ? analysis_new(run, &loading->invocation->options)
                                                          : whole;
    struct profile profile;
    profile_init(&profile, text_string(&name));
    profile_take_deaths(&profile, whole);
    bool ok = true;
    if (part != NULL) {
        part->index = whole->index;
        part->run_count = whole->run_count;
        profile_take_figures(&profile, part);
        ok =
            loading->watcher.see_analysis == NULL || loading->watcher.see_analysis(part, loading->watcher.context, err);
    }
    add_run(loading, &profile);
    profile_free(&profile);
    text_free(&name);
    if (part != NULL && part != whole) {
        part->run = NULL;
        analysis_free(part);
    }
    return ok;
}

static bool analyse(struct side_loading *loading, const string_list *inputs, enum side_role role, struct error *err)
{
    struct load_options *load = &loading->invocation->options.load, own = *load;
    load->range = (struct time_range){ 0 };
    if (role == SIDE_BASELINE) {
        load->flags = NULL;
        load->jstat_path = NULL;
    }
    bool ok = invocation_analyze(loading->invocation, inputs, add_analysed, loading, err);
    *load = own;
    size_t kept_count = loading->side->pooled.jvm_count;
    if (ok && kept_count == 0 && loading->watcher.see_run == NULL)
        return error_set(err, "no part of the input lies in the time asked for");
    if (ok && loading->left_out_count > 0)
        cli_tell("%zu of the %zu runs in %s lie outside the time range, and are left out", loading->left_out_count,
                 loading->left_out_count + kept_count, loading->side->name);
    return ok;
}

static void drop_ignored(finding_list *findings, const string_list *ignored_ids)
{
    array_each (id, ignored_ids) {
        struct profile_finding *found = finding_list_find(findings, *id);
        if (found != NULL)
            memmove(found, found + 1, (size_t)(findings->items + --findings->count - found) * sizeof *found);
    }
}

/* Saved figures cannot be narrowed or widened afterwards. */
static bool add_saved(struct profile *run, void *context, struct error *err)
{
    struct side_loading *loading = context;
    const struct time_limit *from = &loading->range.from;
    double wanted_s = from->kind == LIMIT_UPTIME ? (double)from->uptime_ns / NS_PER_S : 0;
    double starts_s = run->metrics[METRIC_end_uptime_s].value - run->metrics[METRIC_span_s].value;
    if (from->kind != LIMIT_DATE && fabs(run->skipped_s - wanted_s) > 0.001 &&
        !(run->skipped_s == 0 && starts_s >= wanted_s))
        return error_set(err,
                         "%s was saved from %g s on, but this starts at %g s: save it with the same --from or warm-up",
                         run->name, run->skipped_s, wanted_s);
    drop_ignored(&run->findings, &loading->invocation->ignored_rules);
    drop_ignored(&run->deaths, &loading->invocation->ignored_rules);
    add_run(loading, run);
    return true;
}

static bool looks_saved(const char *path)
{
    char start[256];
    FILE *file = fopen(path, "rb");
    if (file == NULL)
        return false;
    size_t len = fread(start, 1, sizeof start, file);
    fclose(file);
    return profiles_are_saved((struct span){ start, len });
}

/* A pipe cannot be looked into and then read again, so a baseline that comes through one is copied first. */
static FILE *copy_of_pipe(const char *path, struct error *err)
{
    FILE *from = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb"), *copy = from != NULL ? tmpfile() : NULL;
    char block[65536];
    for (size_t len; copy != NULL && (len = fread(block, 1, sizeof block, from)) > 0;)
        fwrite(block, 1, len, copy);
    if (copy == NULL || ferror(from) || fflush(copy) != 0 || ferror(copy)) {
        error_format(err, "%s: %s", path, strerror(errno));
        if (copy != NULL)
            fclose(copy);
        copy = NULL;
    }
    if (from != NULL && from != stdin)
        fclose(from);
    return copy;
}

static bool load_one(struct side_loading *loading, char *path, enum side_role role, struct error *err)
{
    struct stat status;
    bool is_pipe =
        strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
    FILE *copy = is_pipe && role == SIDE_BASELINE ? copy_of_pipe(path, err) : NULL;
    if (is_pipe && role == SIDE_BASELINE && copy == NULL)
        return false;
    struct label copy_path = units_label("/dev/fd/%d", copy != NULL ? fileno(copy) : 0);
    if (copy != NULL) {
        path = copy_path.text;
        loading->name = loading->side->name;
    }
    bool ok;
    if ((copy != NULL || !is_pipe) && looks_saved(path))
        ok = profiles_read_saved(path, loading->side->name, add_saved, loading, err);
    else
        ok = analyse(loading, &(string_list){ &path, 1, 1 }, role, err);
    if (copy != NULL)
        fclose(copy);
    return ok;
}

bool side_load(struct side *side, struct invocation *invocation, const string_list *inputs, enum side_role role,
               struct side_watcher watcher, struct error *err)
{
    struct side_loading loading = { side, invocation, watcher, .range = invocation->options.load.range };
    struct text name = { 0 };
    text_add_printable(&name, span_of(inputs->items[0]));
    if (inputs->count > 1)
        text_addf(&name, " and %zu more", inputs->count - 1);
    side->name = arena_adopt(&side->pooled.arena, text_take(&name));
    bool ok =
        inputs->count == 1 ? load_one(&loading, inputs->items[0], role, err) : analyse(&loading, inputs, role, err);
    side_finish(side);
    return ok;
}

bool policy_options_read(struct invocation *invocation, struct policy *policy, struct error *err)
{
    const char *path = invocation_value(invocation, "policy"), *fail_on = invocation_value(invocation, "fail-on");
    if (path != NULL && !policy_read(policy, path, err))
        return false;
    array_each (given, &invocation->given) {
        if (strcmp(given->spec->name, "fail-if") == 0 && !policy_add_budget(policy, given->value, err))
            return error_prefix(err, "--fail-if");
        if (strcmp(given->spec->name, "accept") == 0 && !policy_accept(policy, given->value, err))
            return false;
    }
    if (fail_on != NULL && !severity_parse(span_of(fail_on), &policy->fail_on))
        return error_set(err, "--fail-on takes info, warning or critical, not '%s'", fail_on);
    policy->has_fail_on |= fail_on != NULL;
    array_each (id, &policy->ignored_ids)
        *array_push(&invocation->ignored_rules) = alloc_string(*id);
    struct time_limit *from = &invocation->options.load.range.from;
    if (policy->warm_up_ns > 0 && from->kind == LIMIT_NONE)
        *from = (struct time_limit){ .kind = LIMIT_UPTIME, .uptime_ns = policy->warm_up_ns };
    if (!work_options_read(invocation, &policy->comparison, err))
        return false;
    if ((policy->comparison.per_second || policy->comparison.work_ratio > 0) &&
        invocation_value(invocation, "baseline") == NULL)
        return error_set(err, "--work and --per-second scale a baseline, and there is no --baseline");
    return invocation_rules(invocation, err) != NULL;
}
