#include "analysis/fleet.h"

enum grade grade_of_severity(enum severity severity)
{
    return severity == SEVERITY_CRITICAL ? GRADE_CRITICAL : severity == SEVERITY_WARNING ? GRADE_WARNING : GRADE_INFO;
}

enum grade grade_of(const struct analysis *analysis)
{
    const struct advice *advice = &analysis->advice;
    enum grade grade = advice->findings.count > 0 ? grade_of_severity(advice->findings.items[0].severity) : GRADE_OK;
    return grade < GRADE_UNCLEAR && advice_doubt(advice) != NULL ? GRADE_UNCLEAR : grade;
}

/* Unknown comes last. */
static int larger_first(double a, double b)
{
    a = isnan(a) ? -INFINITY : a;
    b = isnan(b) ? -INFINITY : b;
    return (a < b) - (a > b);
}

static int worst_run_first(const void *left, const void *right)
{
    const struct fleet_run *a = left, *b = right;
    int order = larger_first(a->grade, b->grade);
    order = order != 0 ? order : larger_first(a->pause_time_pct.value, b->pause_time_pct.value);
    order = order != 0 ? order : larger_first(a->pause_max_ms.value, b->pause_max_ms.value);
    return order != 0 ? order : (a->index > b->index) - (a->index < b->index);
}

static int worst_group_first(const void *left, const void *right)
{
    const struct fleet_finding *a = left, *b = right;
    int order = larger_first(a->severity, b->severity);
    order = order != 0 ? order : larger_first((double)a->run_count, (double)b->run_count);
    return order != 0 ? order : strcmp(a->id, b->id);
}

static struct fleet_finding *group_of(struct fleet *fleet, const struct finding *finding)
{
    array_each (group, &fleet->groups) {
        if (strcmp(group->id, finding->id) == 0)
            return group;
    }
    *array_push(&fleet->groups) =
        (struct fleet_finding){ finding->id, finding->title, finding->severity, .last_run = SIZE_MAX };
    return array_last(&fleet->groups);
}

static void count_finding(struct fleet *fleet, const struct finding *finding, size_t run_index)
{
    struct fleet_finding *group = group_of(fleet, finding);
    group->run_count += group->last_run != run_index;
    group->last_run = run_index;
    if (finding->severity > group->severity) {
        group->severity = finding->severity;
        group->title = finding->title;
    }
}

static struct text *place_for_report(struct fleet *fleet)
{
    struct fleet_run *runs = fleet->runs.items;
    size_t newest = fleet->runs.count - 1;
    if (fleet->reported.count < fleet->report_count) {
        *array_push(&fleet->reported) = newest;
        return &runs[newest].report;
    }
    size_t *mildest = &newest;
    array_each (index, &fleet->reported) {
        if (worst_run_first(&runs[*index], &runs[*mildest]) > 0)
            mildest = index;
    }
    if (mildest == &newest)
        return NULL;
    text_free(&runs[*mildest].report);
    *mildest = newest;
    return &runs[newest].report;
}

struct text *fleet_add(struct fleet *fleet, const struct analysis *analysis, char *name)
{
    const struct advice *advice = &analysis->advice;
    struct fleet_run *run = array_push(&fleet->runs);
    *run = (struct fleet_run){
        .index = analysis->index,
        .jvm = analysis->run->jvm,
        .grade = grade_of(analysis),
        .first_finding = advice->findings.count > 0 ? advice->findings.items[0].id : NULL,
        .finding_count = advice->findings.count,
        .span_s = analysis->metrics[METRIC_span_s],
        .pause_time_pct = analysis->metrics[METRIC_pause_time_pct],
        .pause_max_ms = analysis->metrics[METRIC_pause_max_ms],
        .full_gc_count = analysis->metrics[METRIC_full_gc_count],
    };
    run->name = name;
    fleet->count_by_grade[run->grade]++;
    array_each (finding, &advice->findings)
        count_finding(fleet, finding, analysis->index);
    return place_for_report(fleet);
}

void fleet_rank(struct fleet *fleet)
{
    if (fleet->runs.count > 1)
        qsort(fleet->runs.items, fleet->runs.count, sizeof *fleet->runs.items, worst_run_first);
    if (fleet->groups.count > 1)
        qsort(fleet->groups.items, fleet->groups.count, sizeof *fleet->groups.items, worst_group_first);
    array_free(&fleet->reported);
}

void fleet_free(struct fleet *fleet)
{
    array_each (run, &fleet->runs) {
        free(run->name);
        text_free(&run->report);
    }
    array_free(&fleet->runs);
    array_free(&fleet->groups);
    array_free(&fleet->reported);
}
