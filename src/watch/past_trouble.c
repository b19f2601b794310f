#include "watch/past_trouble.h"

#include "base/unknown.h"

/* Past this many, the one that lost least is forgotten. The metrics still count it. */
enum { MOST_INCIDENTS = 500 };

static void copy_trouble(struct trouble *copy, const struct trouble *trouble)
{
    trouble_free(copy);
    *copy = *trouble;
    copy->worst = NULL;
    array_unshare(&copy->incidents);
}

void past_trouble_before(struct past_trouble *past, const struct trouble *whole)
{
    copy_trouble(&past->before, whole);
    while (past->before.incidents.count > MOST_INCIDENTS) {
        struct incident *least = past->before.incidents.items, *last = array_last(&past->before.incidents);
        for (struct incident *incident = least; incident < last; incident++)
            least = incident->lost_ms < least->lost_ms ? incident : least;
        memmove(least, least + 1, (size_t)(last - least) * sizeof *least);
        past->before.incidents.count--;
    }
}

void past_trouble_after(struct past_trouble *past, const struct trouble *thinned)
{
    copy_trouble(&past->after, thinned);
}

void past_trouble_free(struct past_trouble *past)
{
    trouble_free(&past->before);
    trouble_free(&past->after);
}

static struct pause_causes corrected_causes(const struct pause_causes *before, const struct pause_causes *after,
                                            struct pause_causes now)
{
    for (enum pause_cause cause = 0; cause < PAUSE_CAUSE_COUNT; cause++) {
        now.count[cause] = fmax(now.count[cause] + before->count[cause] - after->count[cause], 0);
        now.ms[cause] = fmax(now.ms[cause] + before->ms[cause] - after->ms[cause], 0);
    }
    pause_causes_rank(&now);
    return now;
}

/* An incident that was under way at the checkpoint gains what its thinned self has gained since. */
static void extend(struct incident *whole, const struct trouble *after, const struct incident *now)
{
    static const struct incident none;
    const struct incident *then = after->incidents.count > 0 ? array_last(&after->incidents) : NULL;
    if (then == NULL || then->period.to_ns < now->period.from_ns)
        then = &none;
    whole->causes = corrected_causes(&whole->causes, &then->causes, now->causes);
    whole->lost_ms += now->lost_ms - then->lost_ms;
    whole->period.to_ns = now->period.to_ns;
    whole->pause_pct = fmin(percent(whole->lost_ms, ms_of(whole->period.to_ns - whole->period.from_ns)), 100);
    whole->during = now->during;
}

static void correct_metrics(const struct trouble *trouble, const struct run *run, struct estimate *metrics)
{
    const struct incident *worst = trouble->worst;
    metrics[METRIC_costliest_pause_cause].text = pause_cause_id(trouble->causes.costliest);
    metrics[METRIC_worst_incident_cause].text = worst != NULL ? pause_cause_id(worst->causes.costliest) : NULL;
    metrics[METRIC_worst_incident_at_s] = estimate_exact(worst != NULL ? run_time_s(run, worst->period.from_ns) : NAN);
    metrics[METRIC_worst_incident_span_s] =
        estimate_exact(worst != NULL ? seconds_of(worst->period.to_ns - worst->period.from_ns) : NAN);
    metrics[METRIC_worst_incident_pause_pct] = estimate_exact(worst != NULL ? worst->pause_pct : NAN);
}

void past_trouble_correct(const struct past_trouble *past, int64_t at_ns, struct analysis *analysis)
{
    struct trouble whole = { 0 }, *now = &analysis->trouble;
    copy_trouble(&whole, &past->before);
    whole.causes = corrected_causes(&past->before.causes, &past->after.causes, now->causes);
    array_each (incident, &now->incidents) {
        struct incident *last = whole.incidents.count > 0 ? array_last(&whole.incidents) : NULL;
        if (incident->period.to_ns > at_ns && last != NULL && last->period.to_ns >= incident->period.from_ns)
            extend(last, &past->after, incident);
        else if (incident->period.to_ns > at_ns)
            *array_push(&whole.incidents) = *incident;
    }
    /* Of an old incident no event may be left, and then the one after it stands in. */
    array_each (incident, &whole.incidents) {
        size_t first = run_first_event_from(analysis->run, incident->period.from_ns);
        size_t end = run_first_event_from(analysis->run, incident->period.to_ns + 1);
        incident->first_event = first < analysis->run->events.count ? first : analysis->run->events.count - 1;
        incident->end_event = end > incident->first_event ? end : incident->first_event + 1;
        if (whole.worst == NULL || incident->lost_ms > whole.worst->lost_ms)
            whole.worst = incident;
    }
    trouble_free(now);
    *now = whole;
    correct_metrics(now, analysis->run, analysis->metrics);
}
