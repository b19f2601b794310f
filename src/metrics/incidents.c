#include "metrics/incidents.h"

#include "derive/stops.h"
#include "metrics/measure.h"

/* We let a JVM lose a tenth of its time, and follow by how much it exceeds that. A burst lasts from where the excess
 * begins to where it is highest, and is over once half a minute of calm has passed. It is an incident if it lost ten
 * seconds, five of them in excess: a freeze that any user notices. Incidents within five minutes are one. */
enum { ALLOWED_PARTS = 10, CALM_S = 30, LEAST_LOST_S = 10, LEAST_EXCESS_S = 5, APART_S = 300 };

enum { BEFORE_S = 1800, WORST_WINDOW_S = 300 };

struct burst {
    struct incident peak; /* up to the highest excess so far */
    int64_t lost_ns, peak_excess_ns;
    bool is_open;
};

static void close_burst(struct burst *burst, struct trouble *trouble)
{
    burst->is_open = false;
    if (burst->peak.lost_ms < LEAST_LOST_S * 1000 || burst->peak_excess_ns < LEAST_EXCESS_S * NS_PER_S)
        return;
    struct incident *last = trouble->incidents.count > 0 ? array_last(&trouble->incidents) : NULL;
    if (last != NULL && burst->peak.period.from_ns - last->period.to_ns < APART_S * NS_PER_S) {
        last->period.to_ns = burst->peak.period.to_ns;
        last->end_event = burst->peak.end_event;
    } else {
        *array_push(&trouble->incidents) = burst->peak;
    }
}

static int64_t excess_ns(const struct burst *burst, int64_t at_ns)
{
    return burst->lost_ns - (at_ns - burst->peak.period.from_ns) / ALLOWED_PARTS;
}

static void find_incidents(const struct run *run, struct trouble *trouble)
{
    struct burst burst = { 0 };
    struct stop stop;
    struct stop_cursor cursor = stops_between(run, run->window.first_event, run->window.end_event, true);
    while (stop_next(&cursor, &stop)) {
        int64_t left_ns = excess_ns(&burst, stop.period.from_ns);
        if (burst.is_open && (left_ns <= 0 || burst.peak_excess_ns - left_ns > CALM_S * NS_PER_S / ALLOWED_PARTS))
            close_burst(&burst, trouble);
        if (!burst.is_open) {
            burst.is_open = true;
            burst.peak.period.from_ns = stop.period.from_ns;
            burst.peak.first_event = cursor.next - 1;
            burst.peak.lost_ms = 0;
            burst.lost_ns = burst.peak_excess_ns = 0;
        }
        burst.lost_ns += stop.lost_ns < INT64_MAX / 4 - burst.lost_ns ? stop.lost_ns : 0;
        if (excess_ns(&burst, stop.period.to_ns) > burst.peak_excess_ns) {
            burst.peak_excess_ns = excess_ns(&burst, stop.period.to_ns);
            burst.peak.period.to_ns = stop.period.to_ns;
            burst.peak.end_event = cursor.next;
            burst.peak.lost_ms = ms_of(burst.lost_ns);
        }
    }
    close_burst(&burst, trouble);
}

struct conditions conditions_between(const struct run *run, size_t first, size_t end)
{
    struct flows flows = flows_begin();
    double kept_bytes = NAN;
    struct heap_step step;
    for (struct step_cursor cursor = steps_between(run, first, end); step_next(&cursor, &step);) {
        flows_add(&flows, &step);
        kept_bytes = smaller(kept_bytes, step.after_bytes);
    }
    return (struct conditions){ kept_bytes, flows_allocation_rate(&flows).value };
}

/* `calm_event` is the first event after the incident before. */
static void describe(const struct replay *replay, struct incident *incident, size_t calm_event)
{
    const struct run *run = replay->run;
    size_t first = incident->first_event, end = incident->end_event;
    size_t earlier = run_first_event_from(run, incident->period.from_ns - BEFORE_S * NS_PER_S);
    incident->causes = pause_causes_between(replay, first, end);
    incident->lost_ms = 0;
    for (enum pause_cause cause = 0; cause < PAUSE_CAUSE_COUNT; cause++)
        incident->lost_ms += incident->causes.ms[cause];
    double span_s = run_covered_s(run, incident->period.from_ns, incident->period.to_ns);
    incident->pause_pct = fmin(percent(incident->lost_ms / 1000, span_s), 100);
    incident->before = conditions_between(run, earlier > calm_event ? earlier : calm_event, first);
    incident->during = conditions_between(run, first + (end - first) / 2, end);
}

void trouble_find(const struct replay *replay, struct trouble *trouble)
{
    const struct run *run = replay->run;
    *trouble =
        (struct trouble){ .causes = pause_causes_between(replay, run->window.first_event, run->window.end_event) };
    if (run->clock != RUN_CLOCK_NONE)
        find_incidents(run, trouble);
    size_t calm_event = run->window.first_event;
    array_each (incident, &trouble->incidents) {
        describe(replay, incident, calm_event);
        calm_event = incident->end_event;
        if (trouble->worst == NULL || incident->lost_ms > trouble->worst->lost_ms)
            trouble->worst = incident;
    }
}

void trouble_free(struct trouble *trouble)
{
    array_free(&trouble->incidents);
}

/* The window with the most pause time can be taken to end where a pause does, so only those are tried. */
void measure_worst_window(struct measure *m)
{
    const struct run *run = m->run;
    const int64_t length_ns = WORST_WINDOW_S * NS_PER_S;
    m->worst_window = (struct period){ run->window.from_ns, run->window.to_ns };
    if (isnan(GET(m, pause_time_pct)))
        return;
    struct estimate pct = VALUE(m, pause_time_pct);
    if (run->window.to_ns - run->window.from_ns > length_ns) {
        struct stop_cursor front = stops_between(run, run->window.first_event, run->window.end_event, false),
                           back = front;
        struct stop newest, oldest = { 0 };
        double sum_ns = 0, most_ns = 0;
        m->worst_window.to_ns = run->window.from_ns + length_ns;
        stop_next(&back, &oldest);
        while (stop_next(&front, &newest)) {
            int64_t from_ns = newest.period.to_ns - length_ns;
            from_ns = from_ns > run->window.from_ns ? from_ns : run->window.from_ns;
            sum_ns += (double)newest.lost_ns;
            for (; oldest.period.to_ns <= from_ns && back.next < front.next; stop_next(&back, &oldest))
                sum_ns -= (double)oldest.lost_ns;
            double outside_ns =
                oldest.period.from_ns >= from_ns
                    ? 0
                    : (double)oldest.lost_ns * quotient((double)(from_ns - oldest.period.from_ns),
                                                        (double)(oldest.period.to_ns - oldest.period.from_ns));
            if (sum_ns - outside_ns > most_ns) {
                most_ns = sum_ns - outside_ns;
                m->worst_window = (struct period){ from_ns, from_ns + length_ns };
            }
        }
        /* Across jstat's lost rows the pauses are spread evenly, which moves some into the window or out of it. */
        bool lacks_rows = run->shows.only_totals && m->all.lost_details;
        pct = estimate_between(fmin(percent(most_ns, (double)length_ns), 100), lacks_rows ? 0 : 100,
                               pct.high > pct.value || lacks_rows ? 100 : 0);
    }
    SET_VALUE(m, worst_window_pause_pct, pct);
    SET(m, worst_window_at_s, run_time_s(run, m->worst_window.from_ns));
}

void measure_trouble(struct measure *m, const struct trouble *trouble)
{
    const struct run *run = m->run;
    SET_TEXT(m, costliest_pause_cause, pause_cause_id(trouble->causes.costliest));
    if (isnan(GET(m, worst_window_pause_pct)) && trouble->worst == NULL)
        return;
    size_t first = run_first_event_from(run, m->worst_window.from_ns),
           end = run_first_event_from(run, m->worst_window.to_ns + 1);
    bool is_whole = first <= run->window.first_event && end >= run->window.end_event;
    SET_TEXT(
        m, worst_window_cause,
        pause_cause_id(is_whole ? trouble->causes.costliest : pause_causes_between(m->replay, first, end).costliest));
    double total_s = 0, lost_ms = 0;
    array_each (incident, &trouble->incidents) {
        total_s += run_covered_s(run, incident->period.from_ns, incident->period.to_ns);
        lost_ms += incident->lost_ms;
    }
    SET(m, incident_count, (double)trouble->incidents.count);
    SET(m, incident_total_s, total_s);
    SET(m, incident_lost_ms, lost_ms);
    if (trouble->worst == NULL)
        return;
    SET(m, worst_incident_at_s, run_time_s(run, trouble->worst->period.from_ns));
    SET(m, worst_incident_span_s, run_covered_s(run, trouble->worst->period.from_ns, trouble->worst->period.to_ns));
    SET(m, worst_incident_pause_pct, trouble->worst->pause_pct);
    SET_TEXT(m, worst_incident_cause, pause_cause_id(trouble->worst->causes.costliest));
}
