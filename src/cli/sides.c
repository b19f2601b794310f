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

struct collecting {
    struct side *side;
    const char *name; /* in place of the run's own, which is that of a temporary file; may be NULL */
    size_t run_count;
    analysis_visitor *watch; /* may be NULL */
    void *watch_context;
};

static bool collect(struct analysis *analysis, void *context, struct error *err)
{
    struct collecting *collecting = context;
    struct text name = { 0 };
    if (collecting->name != NULL)
        text_add(&name, span_of(collecting->name));
    else
        words_add_run_name(&name, analysis->run);
    if (analysis->run_count > 1) /* one file may hold several */
        text_addf(&name, ", run %zu", analysis->index + 1);
    side_add_run(collecting->side, text_string(&name), &analysis->replay, analysis->metrics, &analysis->advice);
    collecting->run_count = analysis->run_count;
    text_free(&name);
    return collecting->watch == NULL || collecting->watch(analysis, collecting->watch_context, err);
}

static bool analyse(struct invocation *invocation, const string_list *inputs, enum side_role role,
                    struct collecting collecting, struct error *err)
{
    struct load_options *load = &invocation->options.load, own = *load;
    if (role == SIDE_BASELINE) {
        load->flags = NULL;
        load->jstat_path = NULL;
    }
    bool ok = invocation_analyze(invocation, inputs, collect, &collecting, err);
    *load = own;
    if (ok && collecting.side->runs.count < collecting.run_count)
        cli_tell("%zu of the %zu runs in %s lie outside the time range, and are left out",
                 collecting.run_count - collecting.side->runs.count, collecting.run_count, collecting.side->name);
    return ok;
}

/* Saved figures cannot be narrowed or widened afterwards. */
static bool check_saved_range(const struct side *side, const struct time_range *range, struct error *err)
{
    double wanted_s = range->from.kind == LIMIT_UPTIME ? (double)range->from.uptime_ns / NS_PER_S : 0;
    array_each (run, &side->runs) {
        double starts_s = (*run)->metrics[METRIC_end_uptime_s].value - (*run)->metrics[METRIC_span_s].value;
        if (range->from.kind != LIMIT_DATE && fabs((*run)->skipped_s - wanted_s) > 0.001 &&
            !((*run)->skipped_s == 0 && starts_s >= wanted_s))
            return error_set(
                err, "%s was saved from %g s on, but this starts at %g s: save it with the same --from or warm-up",
                side->name, (*run)->skipped_s, wanted_s);
    }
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
    return side_is_saved((struct span){ start, len });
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

static bool load_one(struct collecting collecting, struct invocation *invocation, char *path, enum side_role role,
                     struct error *err)
{
    struct side *side = collecting.side;
    struct stat status;
    bool is_pipe =
        strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
    FILE *copy = is_pipe && role == SIDE_BASELINE ? copy_of_pipe(path, err) : NULL;
    if (is_pipe && role == SIDE_BASELINE && copy == NULL)
        return false;
    struct label copy_path = units_label("/dev/fd/%d", copy != NULL ? fileno(copy) : 0);
    if (copy != NULL) {
        path = copy_path.text;
        collecting.name = side->name;
    }
    bool ok;
    if ((copy != NULL || !is_pipe) && looks_saved(path))
        ok = side_add_saved(side, path, err) && check_saved_range(side, &invocation->options.load.range, err);
    else
        ok = analyse(invocation, &(string_list){ &path, 1, 1 }, role, collecting, err);
    if (copy != NULL)
        fclose(copy);
    return ok;
}

bool side_load(struct side *side, struct invocation *invocation, const string_list *inputs, enum side_role role,
               struct error *err)
{
    return side_load_watched(side, invocation, inputs, role, NULL, NULL, err);
}

bool side_load_watched(struct side *side, struct invocation *invocation, const string_list *inputs, enum side_role role,
                       analysis_visitor *watch, void *context, struct error *err)
{
    struct collecting collecting = { .side = side, .watch = watch, .watch_context = context };
    struct text name = { 0 };
    text_add_printable(&name, span_of(inputs->items[0]));
    if (inputs->count > 1)
        text_addf(&name, " and %zu more", inputs->count - 1);
    side->name = arena_adopt(&side->arena, text_take(&name));
    bool ok = inputs->count == 1 ? load_one(collecting, invocation, inputs->items[0], role, err)
                                 : analyse(invocation, inputs, role, collecting, err);
    if (ok)
        side_pool(side);
    return ok;
}
