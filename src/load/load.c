#include "load/load.h"

#include <pthread.h>

#include "base/pipeline.h"
#include "load/plan.h"
#include "load/running.h"
#include "timeline/borrow.h"
#include "timeline/finish.h"

/* Which pieces make a run is known only once all files are read. Past this much, the events of finished families of
 * files are put aside and read again when their run is analysed, so that a fleet's memory follows its largest run. */
enum { MOST_HELD_BYTES = 20 * MB };

/* A smaller file is better left to one thread while the others read other files. */
enum { SHARED_FILE_BYTES = 2 * MB };

struct catalog {
    struct load_options options;
    struct read_options reading;
    file_list files;
    piece_list pieces;
    chain_list chains;
    run_list running; /* with --pid, in place of the three above */
    struct run *dump; /* of --jstat */

    pthread_mutex_t progress_lock;
    uint64_t done_bytes, total_bytes;
};

/* The first reading of all files. */
struct survey {
    struct catalog *catalog;
    struct survey_slot {
        size_t file;
        struct file_reading reading;
    } * slots;
    struct file_reading all; /* its refusals only */
    size_t held_bytes, family_start;
    struct load_report *report;
    struct error *err;
    bool failed;
};

static void add_progress(void *context, uint64_t more_bytes)
{
    struct catalog *catalog = context;
    pthread_mutex_lock(&catalog->progress_lock);
    catalog->done_bytes += more_bytes;
    catalog->options.progress(catalog->options.progress_context, catalog->done_bytes, catalog->total_bytes);
    pthread_mutex_unlock(&catalog->progress_lock);
}

static void read_file(const struct catalog *catalog, size_t index, struct file_reading *reading)
{
    const struct input_file *file = &catalog->files.items[index];
    struct read_options options = catalog->reading;
    if (catalog->files.count > 1 && file->regular && file->size_bytes < SHARED_FILE_BYTES)
        options.parse.jobs = 1;
    pieces_read(file, &options, reading);
}

static bool begin_file(void *context, size_t slot, size_t index)
{
    struct survey *survey = context;
    survey->slots[slot].file = index;
    return index < survey->catalog->files.count;
}

static void survey_file(void *context, size_t slot)
{
    struct survey *survey = context;
    read_file(survey->catalog, survey->slots[slot].file, &survey->slots[slot].reading);
}

static bool is_only_piece_of_file(const piece_list *pieces, size_t index)
{
    size_t file = pieces->items[index].file;
    return (index == 0 || pieces->items[index - 1].file != file) &&
           (index + 1 == pieces->count || pieces->items[index + 1].file != file);
}

static void end_family(struct survey *survey)
{
    piece_list *pieces = &survey->catalog->pieces;
    for (; survey->family_start < pieces->count; survey->family_start++) {
        struct piece *piece = &pieces->items[survey->family_start];
        if (survey->held_bytes + piece_bytes(piece) > MOST_HELD_BYTES &&
            survey->catalog->files.items[piece->file].regular && is_only_piece_of_file(pieces, survey->family_start)) {
            segment_free(piece->segment);
            piece->segment = NULL;
        } else {
            survey->held_bytes += piece_bytes(piece);
        }
    }
}

static bool collect_file(void *context, size_t slot)
{
    struct survey *survey = context;
    struct file_reading *reading = &survey->slots[slot].reading;
    piece_list *pieces = &survey->catalog->pieces;
    if (reading->pieces.count > 0 && pieces->count > 0 && reading->pieces.items[0].family != array_last(pieces)->family)
        end_family(survey);
    array_each (piece, &reading->pieces) {
        piece->file = survey->slots[slot].file;
        *array_push(pieces) = *piece;
    }
    array_each (refusal, &reading->refusals)
        *array_push(&survey->all.refusals) = *refusal;
    reading->pieces.count = reading->refusals.count = 0;

    if (reading->failure.message[0] != '\0')
        *array_push(&survey->report->failures) = alloc_string(reading->failure.message);
    if (!survey->failed && reading->limit.message[0] != '\0')
        survey->failed = !error_set(survey->err, "%s", reading->limit.message);
    if (!survey->failed && pieces->count > MOST_RUNS)
        survey->failed = !error_set(survey->err, "more than the limit of %d runs", MOST_RUNS);
    file_reading_free(reading);
    return !survey->failed;
}

static int compare_families(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* A JVM opens its log at launch, so one that is killed before its first collection may leave it empty. Its name then
 * ends as those of the other logs do. */
static bool may_be_lost_log(const struct catalog *catalog, const struct refusal *refusal)
{
    if (!refusal->is_empty || catalog->chains.count == 0)
        return refusal->has_unread_gc_lines;
    return refusal->ending == piece_ending(catalog->pieces.items[catalog->chains.items[0].items[0]].source);
}

/* A file that has just been rotated is empty, or holds a few lines that join the others. */
static void report_refusals(const struct survey *survey)
{
    const struct catalog *catalog = survey->catalog;
    ARRAY(uint64_t) families = { 0 };
    array_each (pieces, &catalog->chains) {
        array_each (index, pieces)
            *array_push(&families) = catalog->pieces.items[*index].family;
    }
    if (families.count > 0)
        qsort(families.items, families.count, sizeof *families.items, compare_families);
    array_each (refusal, &survey->all.refusals) {
        if (families.count > 0 && !refusal->is_foreign &&
            bsearch(&refusal->family, families.items, families.count, sizeof *families.items, compare_families) != NULL)
            continue;
        if (refusal->named || (families.count == 0 && refusal->is_foreign))
            *array_push(&survey->report->failures) = alloc_string(refusal->sentence);
        else
            *array_push(&survey->report->notes) = text_format("skipped %s", refusal->sentence);
        if (!refusal->named && may_be_lost_log(catalog, refusal))
            *array_push(&survey->report->lost_logs) = alloc_string(refusal->sentence);
    }
    array_free(&families);
}

bool load_report_fail(struct load_report *report, struct error *err)
{
    error_format(err, "%s", *array_last(&report->failures));
    free(report->failures.items[--report->failures.count]);
    return false;
}

static bool fail_for_no_runs(const string_list *inputs, struct load_report *report, struct error *err)
{
    if (report->failures.count > 0)
        return load_report_fail(report, err);
    return error_set(err, "%s%s: no HotSpot GC log or jstat output in it", inputs->items[0],
                     inputs->count > 1 ? " and the rest" : "");
}

static bool survey_files(struct catalog *catalog, const string_list *inputs, struct load_report *report,
                         struct error *err)
{
    if (!files_list(inputs, &catalog->files, &report->failures, err))
        return false;
    array_each (file, &catalog->files)
        catalog->total_bytes += file->size_bytes;

    struct survey survey = { .catalog = catalog, .report = report, .err = err };
    survey.slots = alloc_zeroed(pipeline_slots(catalog->options.jobs), sizeof *survey.slots);
    pipeline_run(&(struct pipeline){ begin_file, survey_file, collect_file, &survey, catalog->options.jobs });
    free(survey.slots);
    if (!survey.failed) {
        plan_runs(&catalog->pieces, &catalog->chains, &report->notes);
        report_refusals(&survey);
    }
    file_reading_free(&survey.all);
    return !survey.failed && (catalog->chains.count > 0 || fail_for_no_runs(inputs, report, err));
}

static bool load_dump(struct catalog *catalog, struct load_report *report, struct error *err)
{
    const struct load_options *options = &catalog->options;
    struct load_options plain = { .names = options->names,
                                  .sample_interval_ns = options->sample_interval_ns,
                                  .jobs = options->jobs };
    string_list path = { 0 };
    *array_push(&path) = alloc_string(options->jstat_path);
    struct catalog *dumps = catalog_open(&path, &plain, report, err);
    string_list_free(&path);
    bool single = dumps != NULL && catalog_run_count(dumps) == 1;
    catalog->dump = single ? catalog_take(dumps, 0, err) : NULL;
    catalog_free(dumps);
    if (err->message[0] != '\0')
        return error_prefix(err, "--jstat");
    return (catalog->dump != NULL && catalog->dump->has_counters) ||
           error_set(err, "--jstat: %s is not the jstat output of one JVM", options->jstat_path);
}

struct catalog *catalog_open(const string_list *inputs, const struct load_options *options, struct load_report *report,
                             struct error *err)
{
    struct catalog *catalog = alloc_zeroed(1, sizeof *catalog);
    catalog->options = *options;
    catalog->reading =
        (struct read_options){ { options->names, patterns_new(), options->sample_interval_ns, options->jobs },
                               options->progress != NULL ? add_progress : NULL,
                               catalog,
                               options->start_bytes };
    pthread_mutex_init(&catalog->progress_lock, NULL);
    bool ok = (options->jstat_path == NULL || load_dump(catalog, report, err)) &&
              (inputs->items[0] == options->pid_input ? running_load(options, &catalog->running, report, err)
                                                      : survey_files(catalog, inputs, report, err));
    catalog->reading.progress = NULL;
    if (ok)
        return catalog;
    catalog_free(catalog);
    return NULL;
}

void catalog_free(struct catalog *catalog)
{
    if (catalog == NULL)
        return;
    array_each (piece, &catalog->pieces)
        piece_free(piece);
    array_free(&catalog->pieces);
    chains_free(&catalog->chains);
    array_each (run, &catalog->running)
        run_free(*run);
    array_free(&catalog->running);
    files_free(&catalog->files);
    run_free(catalog->dump);
    patterns_free(catalog->reading.parse.patterns);
    pthread_mutex_destroy(&catalog->progress_lock);
    free(catalog);
}

size_t catalog_run_count(const struct catalog *catalog)
{
    return catalog->chains.count + catalog->running.count;
}

static bool read_again(const struct catalog *catalog, struct piece *piece, struct error *err)
{
    struct file_reading reading;
    read_file(catalog, piece->file, &reading);
    if (reading.pieces.count > 0 && reading.pieces.items[0].edges.first_ns == piece->edges.first_ns &&
        reading.pieces.items[0].edges.event_count >= piece->edges.event_count) {
        piece->segment = reading.pieces.items[0].segment;
        reading.pieces.items[0].segment = NULL;
    }
    file_reading_free(&reading);
    return piece->segment != NULL || error_set(err, "%s: the file changed while it was being read", piece->source);
}

static struct run *join_chain(struct catalog *catalog, const chain *pieces, struct error *err)
{
    array_each (index, pieces) {
        struct piece *piece = &catalog->pieces.items[*index];
        if (piece->segment == NULL && !read_again(catalog, piece, err))
            return NULL;
    }
    segment_list segments = { 0 };
    array_each (index, pieces) {
        *array_push(&segments) = catalog->pieces.items[*index].segment;
        catalog->pieces.items[*index].segment = NULL;
    }
    struct scanner scanner;
    scanner_open(&scanner, catalog->reading.parse.patterns, catalog->options.names);
    struct run *run = segments_join(segments.items, segments.count, &scanner);
    scanner_close(&scanner);
    array_free(&segments);
    return run;
}

static bool use_dump(const struct catalog *catalog, struct run *run, struct error *err)
{
    if (catalog->dump == NULL || run_borrow_metaspace(run, catalog->dump))
        return true;
    if (catalog_run_count(catalog) == 1)
        return error_set(err,
                         "--jstat: %s does not match %s: it needs metaspace sizes (`jstat -gc -t`) from the same JVM "
                         "and time",
                         catalog->options.jstat_path, run->sources.items[0].name);
    run_note(run, "The jstat dump is not of this run, and was not used for it.");
    return true;
}

static struct run *take_running(struct catalog *catalog, size_t index)
{
    struct run *run = catalog->running.items[index];
    catalog->running.items[index] = NULL;
    return run;
}

struct run *catalog_take(struct catalog *catalog, size_t index, struct error *err)
{
    struct run *run = catalog->running.count > 0 ? take_running(catalog, index)
                                                 : join_chain(catalog, &catalog->chains.items[index], err);
    if (run == NULL)
        return NULL;
    run_finish(run, catalog->options.flags);
    if (use_dump(catalog, run, err) && window_select(run, &catalog->options.range, err))
        return run;
    run_free(run);
    return NULL;
}

void load_report_free(struct load_report *report)
{
    string_list_free(&report->notes);
    string_list_free(&report->lost_logs);
    string_list_free(&report->failures);
}
