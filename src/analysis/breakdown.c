#include "analysis/breakdown.h"

static const double band_edges_ms[] = { 0,  0.01, 0.02, 0.05, 0.1, 0.2,  0.5,  1,    2,     5,     10,
                                        20, 50,   100,  200,  500, 1000, 2000, 5000, 10000, 30000, INFINITY };
enum { BAND_COUNT = COUNT_OF(band_edges_ms) - 1 };

static void share_add(struct share *share, double ms)
{
    share->count++;
    share->total_ms += ms;
    share->max_ms = ms > share->max_ms ? ms : share->max_ms;
}

static void set_time_pct(struct share *share, double all_ms)
{
    share->time_pct = all_ms > 0 ? 100 * share->total_ms / all_ms : NAN;
}

static int costliest_first(const void *left, const void *right)
{
    const struct share *a = left, *b = right;
    return a->total_ms != b->total_ms ? (a->total_ms > b->total_ms ? -1 : 1) : strcmp(a->name, b->name);
}

static void list_shares(const struct run *run, struct share *by_name, double all_ms, share_list *list)
{
    for (unsigned name = 0; name < NAME_LIMIT; name++) {
        if (by_name[name].count == 0)
            continue;
        by_name[name].name = name != NAME_NONE ? names_text(run->names, name) : "not logged";
        set_time_pct(&by_name[name], all_ms);
        *array_push(list) = by_name[name];
    }
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, costliest_first);
}

static void list_bands(struct share *bands, double all_ms, struct breakdown *breakdown)
{
    size_t first = 0, end = BAND_COUNT;
    while (first < end && bands[first].count == 0)
        first++;
    while (first < end && bands[end - 1].count == 0)
        end--;
    for (size_t i = first; i < end; i++) {
        set_time_pct(&bands[i], all_ms);
        *array_push(&breakdown->bands) = (struct band){ band_edges_ms[i], band_edges_ms[i + 1], bands[i] };
    }
}

void breakdown_of(const struct run *run, struct breakdown *breakdown)
{
    struct share *causes = alloc_zeroed(NAME_LIMIT, sizeof *causes), *phases = alloc_zeroed(NAME_LIMIT, sizeof *phases);
    struct share bands[BAND_COUNT] = { 0 };
    double all_ms = 0;
    for (size_t i = run->window.first_event; i < run->window.end_event; i++) {
        const struct event *event = &run->events.items[i];
        if (!event_is_pause(event))
            continue;
        double ms = event_duration_ms(event);
        size_t band = 0;
        while (ms >= band_edges_ms[band + 1])
            band++;
        all_ms += ms;
        share_add(&bands[band], ms);
        bool goes_by_name = event->cause == NAME_NONE || event->kind > EVENT_DEGENERATED;
        share_add(&causes[goes_by_name ? event->name : event->cause], ms);
        const struct collection_detail *detail = &run_detail(run, event)->collection;
        for (size_t k = 0; k < PHASES_KEPT; k++) {
            if (detail->phase_name[k] != NAME_NONE)
                share_add(&phases[detail->phase_name[k]], detail->phase_us[k] / 1e3);
        }
    }
    *breakdown = (struct breakdown){ 0 };
    list_bands(bands, all_ms, breakdown);
    list_shares(run, causes, all_ms, &breakdown->causes);
    list_shares(run, phases, all_ms, &breakdown->phases);
    free(causes);
    free(phases);
}

void breakdown_free(struct breakdown *breakdown)
{
    array_free(&breakdown->bands);
    array_free(&breakdown->causes);
    array_free(&breakdown->phases);
}

static int costliest_reason_first(const void *left, const void *right)
{
    const struct reason_share *a = left, *b = right;
    double a_ms = fmax(a->total_ms, 0), b_ms = fmax(b->total_ms, 0);
    if (a_ms != b_ms)
        return a_ms > b_ms ? -1 : 1;
    return a->count != b->count ? (a->count > b->count ? -1 : 1) : (int)a->reason - (int)b->reason;
}

struct reason_shares reason_shares_of(const struct replay *replay, const full_gc_list *rows)
{
    struct reason_shares shares = { 0 };
    array_each (row, rows) {
        struct reason_share *share = &shares.items[row->reason];
        share->reason = row->reason;
        share->count += row->count;
        share->total_ms += row->duration_ms;
        if (replay->run->shows.only_totals && reason_info(row->reason)->family == FAMILY_METASPACE) {
            const struct metaspace_hit *hit = metaspace_hit_at(&replay->metaspace, row->event);
            share->deduced = share->deduced || (hit != NULL && !hit->certain);
        }
    }
    for (enum gc_reason i = 0; i < REASON_COUNT; i++) {
        /* The replay's sums also hold the Full GCs whose rows a watch has let go of. */
        if (rows == &replay->full_gcs.full)
            shares.items[i] = (struct reason_share){ i, (double)replay->full_gcs.count_by_reason[i],
                                                     replay->full_gcs.ms_by_reason[i], shares.items[i].deduced };
        if (shares.items[i].count > 0)
            shares.items[shares.count++] = shares.items[i];
    }
    qsort(shares.items, shares.count, sizeof *shares.items, costliest_reason_first);
    return shares;
}
