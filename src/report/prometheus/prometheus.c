#include "report/prometheus/prometheus.h"

#include "report/words/words.h"

/* Besides one for each row of the metric table. */
enum own_family { OWN_JVM, OWN_FINDING, OWN_REASONS, OWN_LOW, OWN_HIGH, OWN_COUNT };

static const struct {
    const char *name, *type, *help;
} own_families[OWN_COUNT] = {
    [OWN_JVM] = { "gcwhy_jvm_info", "gauge", "A JVM that was analysed, with its JDK and collector." },
    [OWN_FINDING] = { "gcwhy_finding", "gauge",
                      "A finding that holds. One that is the symptom of another names that as its cause." },
    [OWN_REASONS] = { "gcwhy_full_gc_reason_total", "counter", "Full GCs by the reason that gcwhy gives them." },
    [OWN_LOW] = { "gcwhy_low_bound", "gauge", "The least that a metric can be, where it is not exact." },
    [OWN_HIGH] = { "gcwhy_high_bound", "gauge", "The most that a metric can be, where it is not exact." },
};

/* A row of the metric table in Prometheus's terms, which are base units and a name that ends in them. */
struct family {
    char *name; /* NULL for a text, which has no place here */
    bool is_counter;
    double scale;
    struct text samples;
};

struct exposition {
    struct family families[METRIC_ID_COUNT];
    struct text own_samples[OWN_COUNT];
    string_list jvms;
};

static struct family family_of(size_t index)
{
    static const struct {
        const char *ending, *of_gauge, *of_counter;
        double scale;
    } endings[] = { { "_bytes_per_s", "_bytes_per_second", NULL, 1 },
                    { "_total_ms", "_seconds", "_seconds_total", 1e-3 },
                    { "_ms", "_seconds", "_seconds_total", 1e-3 },
                    { "_s", "_seconds", "_seconds_total", 1 },
                    { "_pct", "_ratio", NULL, 1e-2 },
                    { "_count", "_number", "_total", 1 },
                    { "", "", "_total", 1 } };
    struct span name = span_of(metric_at(index)->name);
    size_t row = 0;
    while (!span_ends_with(name, endings[row].ending))
        row++;
    name.len -= strlen(endings[row].ending);
    struct family family = { .is_counter = metric_course(index) == COURSE_SUM && endings[row].of_counter != NULL,
                             .scale = endings[row].scale };
    if (metric_at(index)->unit != UNIT_TEXT)
        family.name = text_format("gcwhy_%.*s%s", SPAN_ARGS(name),
                                  family.is_counter ? endings[row].of_counter : endings[row].of_gauge);
    return family;
}

struct exposition *exposition_new(void)
{
    struct exposition *exposition = alloc_zeroed(1, sizeof *exposition);
    for (size_t i = 0; i < METRIC_ID_COUNT; i++)
        exposition->families[i] = family_of(i);
    return exposition;
}

void exposition_free(struct exposition *exposition)
{
    for (size_t i = 0; i < METRIC_ID_COUNT; i++) {
        free(exposition->families[i].name);
        text_free(&exposition->families[i].samples);
    }
    for (size_t i = 0; i < OWN_COUNT; i++)
        text_free(&exposition->own_samples[i]);
    string_list_free(&exposition->jvms);
    free(exposition);
}

/* The value is printable, so it has no newline. */
static void add_label(struct text *out, const char *name, const char *value)
{
    text_addf(out, "%s%s=\"", out->len > 0 ? "," : "", name);
    for (const char *at = value; *at != '\0'; at++) {
        if (*at == '"' || *at == '\\')
            text_add(out, span_of("\\"));
        text_add(out, (struct span){ at, 1 });
    }
    text_add(out, span_of("\""));
}

static void add_sample(struct text *samples, const char *name, const struct text *labels, double value)
{
    if (isinf(value))
        text_addf(samples, "%s{%s} %cInf\n", name, text_string(labels), value > 0 ? '+' : '-');
    else if (!isnan(value))
        text_addf(samples, "%s{%s} %.15g\n", name, text_string(labels), value);
}

/* `more` has names and values in turn, and ends with NULL. A label whose value is NULL is left out. */
static void add_own_sample(struct exposition *exposition, enum own_family family, const struct text *jvm,
                           const char *const *more, double value)
{
    struct text labels = { 0 };
    text_add(&labels, text_span(jvm));
    for (; more[0] != NULL; more += 2) {
        if (more[1] != NULL)
            add_label(&labels, more[0], more[1]);
    }
    add_sample(&exposition->own_samples[family], own_families[family].name, &labels, value);
    text_free(&labels);
}

static void add_finding(struct exposition *exposition, const struct text *jvm, const struct finding *finding,
                        const char *cause)
{
    add_own_sample(exposition, OWN_FINDING, jvm,
                   (const char *const[]){ "id", finding->id, "severity", severity_id(finding->severity), "title",
                                          finding->title, "cause", cause, NULL },
                   1);
    array_each (symptom, &finding->symptoms)
        add_finding(exposition, jvm, symptom, finding->id);
}

static void add_metrics(struct exposition *exposition, const struct text *jvm, const struct estimate *metrics)
{
    for (size_t i = 0; i < METRIC_ID_COUNT; i++) {
        struct family *family = &exposition->families[i];
        if (family->name == NULL)
            continue;
        add_sample(&family->samples, family->name, jvm, metrics[i].value * family->scale);
        if (metrics[i].low < metrics[i].high) {
            const char *const more[] = { "metric", family->name, NULL };
            add_own_sample(exposition, OWN_LOW, jvm, more, metrics[i].low * family->scale);
            add_own_sample(exposition, OWN_HIGH, jvm, more, metrics[i].high * family->scale);
        }
    }
}

/* Two samples must differ in a label, so a name that repeats gets a `run` too. Past so many runs all do, which spares
 * the search. */
static struct text labels_of(struct exposition *exposition, const struct analysis *analysis)
{
    enum { MOST_SEARCHED = 1000 };
    struct text labels = { 0 };
    char *name = words_run_name(analysis->run);
    bool is_repeated = exposition->jvms.count > MOST_SEARCHED;
    for (size_t i = 0; !is_repeated && i < exposition->jvms.count; i++)
        is_repeated = strcmp(exposition->jvms.items[i], name) == 0;
    add_label(&labels, "jvm", name);
    if (is_repeated)
        add_label(&labels, "run", units_label("%zu", analysis->index + 1).text);
    *array_push(&exposition->jvms) = name;
    return labels;
}

void exposition_add(struct exposition *exposition, const struct analysis *analysis)
{
    const struct jvm_facts *facts = &analysis->run->jvm;
    struct text jvm = labels_of(exposition, analysis);
    struct label jdk = units_label("%d", facts->version);
    add_own_sample(exposition, OWN_JVM, &jvm,
                   (const char *const[]){ "jdk", facts->version != 0 ? jdk.text : NULL, "collector",
                                          collector_info(facts->collector)->id, NULL },
                   1);
    array_each (finding, &analysis->advice.findings)
        add_finding(exposition, &jvm, finding, NULL);
    /* Also those at 0, as an increase from a series that did not exist is not seen. */
    for (enum gc_reason reason = 0; reason < REASON_COUNT && !isnan(analysis->metrics[METRIC_full_gc_count].value);
         reason++)
        add_own_sample(exposition, OWN_REASONS, &jvm, (const char *const[]){ "reason", reason_info(reason)->id, NULL },
                       (double)analysis->replay.full_gcs.count_by_reason[reason]);
    add_metrics(exposition, &jvm, analysis->metrics);
    text_free(&jvm);
}

static void write_family(FILE *out, const char *name, const char *type, const char *help, const struct text *samples)
{
    if (samples->len > 0)
        fprintf(out, "# HELP %s %s\n# TYPE %s %s\n%s", name, help, name, type, text_string(samples));
}

void exposition_write(const struct exposition *exposition, FILE *out)
{
    for (size_t i = 0; i < OWN_COUNT; i++)
        write_family(out, own_families[i].name, own_families[i].type, own_families[i].help,
                     &exposition->own_samples[i]);
    for (size_t i = 0; i < METRIC_ID_COUNT; i++) {
        const struct family *family = &exposition->families[i];
        write_family(out, family->name, family->is_counter ? "counter" : "gauge", metric_at(i)->help, &family->samples);
    }
}
