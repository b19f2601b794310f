#include "analysis/analysis.h"

#include "analysis/sizing.h"
#include "base/pipeline.h"

/* For fewer events, a thread costs more than it saves. */
enum { FEWEST_SHARED_EVENTS = 10000 };

struct first_step {
    const struct run *run;
    const struct analysis_options *options;
    struct measure *measure;
    struct analysis *analysis;
    unsigned jobs;
};

static void begin_metrics(void *context)
{
    struct first_step *step = context;
    step->measure = metrics_begin(step->run, &step->options->deployment);
}

static void find_trouble(void *context)
{
    struct analysis *analysis = ((struct first_step *)context)->analysis;
    trouble_find(&analysis->replay, &analysis->trouble);
}

static void make_simulator(void *context)
{
    struct first_step *step = context;
    step->analysis->simulator = simulator_new(&step->analysis->replay, step->options->deployment.memory_bytes);
}

/* The replay and what follows it take longer than the metrics, whose core is then free for the search for trouble. */
static void replay(void *context)
{
    struct first_step *step = context;
    replay_run(step->run, &step->analysis->replay);
    if (step->options->depth == ANALYSIS_WITH_METRICS)
        find_trouble(step);
    else
        pipeline_both((struct task){ make_simulator, step }, (struct task){ find_trouble, step }, step->jobs);
}

struct analysis *analysis_measure(struct run *run, const struct analysis_options *options)
{
    struct analysis *analysis = alloc_zeroed(1, sizeof *analysis);
    analysis->run_count = 1;
    analysis->run = run;
    struct first_step step = { run, options, NULL, analysis,
                               run->events.count >= FEWEST_SHARED_EVENTS ? options->load.jobs : 1 };
    pipeline_both((struct task){ begin_metrics, &step }, (struct task){ replay, &step }, step.jobs);
    analysis->metrics = metrics_finish(step.measure, &analysis->replay, &analysis->trouble);
    for (enum figure figure = 0; analysis->simulator != NULL && figure < PREDICTED_FIGURE_COUNT; figure++)
        analysis->simulator->actual[figure] = analysis->metrics[figure_metric(figure)];
    return analysis;
}

void analysis_advise(struct analysis *analysis, const struct analysis_options *options)
{
    advise(options->rules, analysis->simulator, analysis->metrics, &analysis->advice);
}

struct analysis *analysis_new(struct run *run, const struct analysis_options *options)
{
    struct analysis *analysis = analysis_measure(run, options);
    if (options->depth == ANALYSIS_WITH_SIZE || options->depth == ANALYSIS_WITH_ADVICE)
        analysis_advise(analysis, options);
    if (options->depth == ANALYSIS_WITH_SIZE)
        sizing_find(analysis, NULL, options->deployment.memory_bytes);
    return analysis;
}

void analysis_free(struct analysis *analysis)
{
    if (analysis == NULL)
        return;
    advice_free(&analysis->advice);
    free(analysis->simulator);
    free(analysis->metrics);
    trouble_free(&analysis->trouble);
    replay_free(&analysis->replay);
    run_free(analysis->run);
    free(analysis);
}

struct slot {
    size_t index;
    struct analysis *analysis; /* NULL after a failure, or for a run outside the range */
    struct error err;
};

struct batch {
    struct catalog *catalog;
    const struct analysis_options *options;
    analysis_visitor *visit;
    void *context;
    struct slot *slots;
    struct load_report *report;
    size_t visited, unusable;
    bool failed;
    struct error *err;
};

static bool begin_run(void *context, size_t slot, size_t index)
{
    struct batch *batch = context;
    batch->slots[slot] = (struct slot){ .index = index };
    return index < catalog_run_count(batch->catalog);
}

static void analyse_run(void *context, size_t slot_index)
{
    struct batch *batch = context;
    struct slot *slot = &batch->slots[slot_index];
    struct run *run = catalog_take(batch->catalog, slot->index, &slot->err);
    if (run == NULL || window_is_empty(&run->window)) {
        run_free(run);
        return;
    }
    slot->analysis = analysis_new(run, batch->options);
    slot->analysis->index = slot->index;
    slot->analysis->run_count = catalog_run_count(batch->catalog);
}

static bool visit_run(void *context, size_t slot_index)
{
    struct batch *batch = context;
    struct slot *slot = &batch->slots[slot_index];
    if (slot->err.message[0] != '\0') {
        *array_push(&batch->report->failures) = alloc_string(slot->err.message);
        batch->unusable++;
    } else if (!batch->failed && slot->analysis != NULL) {
        batch->failed = !batch->visit(slot->analysis, batch->context, batch->err);
        batch->visited++;
    }
    analysis_free(slot->analysis);
    return !batch->failed;
}

bool analysis_each(const string_list *inputs, const struct analysis_options *options, analysis_visitor *visit,
                   void *context, struct load_report *report, struct error *err)
{
    struct batch batch = { .options = options, .visit = visit, .context = context, .report = report, .err = err };
    batch.catalog = catalog_open(inputs, &options->load, report, err);
    if (batch.catalog == NULL)
        return false;
    batch.slots = alloc_zeroed(pipeline_slots(options->load.jobs), sizeof *batch.slots);
    pipeline_run(&(struct pipeline){ begin_run, analyse_run, visit_run, &batch, options->load.jobs });
    free(batch.slots);
    catalog_free(batch.catalog);
    if (!batch.failed && batch.visited == 0 && batch.unusable > 0)
        return load_report_fail(report, err);
    if (!batch.failed && batch.visited == 0)
        return error_set(err, "no part of the input lies in the time asked for");
    return !batch.failed;
}
