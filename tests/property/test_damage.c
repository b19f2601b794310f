/* Properties that hold for every fixture however it is cut up. */
#include <sys/stat.h>

#include "base/text.h"
#include "support/trials.h"

/* The start of the line that holds a random byte. */
static size_t random_line(struct trial *trial)
{
    size_t at = random_below(trial, trial->text.len);
    while (at > 0 && trial->text.ptr[at - 1] != '\n')
        at--;
    return at;
}

static void expect_whole(const struct trial *trial, const char *path, const char *what)
{
    run_list runs = load_runs(path, 0);
    if (runs.count != 1)
        fail_msg("%s: %zu runs", what, runs.count);
    assert_same_timeline(trial->whole, runs.items[0], what);
    run_list_free(&runs);
}

/* JDK 11 logs a pause inside another before the outer one, so a cut between the two leaves the inner one. */
static bool is_part_of(const struct event *pause, const struct event *whole)
{
    if (pause->kind == whole->kind && pause->duration_ns == whole->duration_ns && pause->end_ns == whole->end_ns)
        return true;
    return (whole->flags & (EVENT_BEGAN_YOUNG | EVENT_HOLDS_YOUNG)) != 0 && pause->duration_ns <= whole->duration_ns &&
           pause->end_ns <= whole->end_ns && pause->end_ns >= event_start_ns(whole);
}

static bool whole_has(const struct run *whole, const struct run *run, const struct event *event)
{
    bool is_row = (event->flags & EVENT_COUNTERS) != 0;
    const struct counters *counters = &run_detail(run, event)->counters;
    array_each (other, &whole->events) {
        if (is_row ? other->end_ns == event->end_ns &&
                         memcmp(counters, &run_detail(whole, other)->counters, sizeof *counters) == 0
                   : is_part_of(event, other))
            return true;
    }
    return !is_row && !event_is_pause(event);
}

static void cut_at_a_byte(struct trial *trial)
{
    size_t len = random_below(trial, trial->text.len);
    run_list runs = load_runs(scratch_file("cut.log", (struct span){ trial->text.ptr, len }), 0);
    if (runs.count > 1)
        fail_msg("%s cut at byte %zu: %zu runs", trial->name, len, runs.count);
    array_each (run, &runs)
        array_each (event, &(*run)->events)
            if (!whole_has(trial->whole, *run, event))
                fail_msg("%s cut at byte %zu: a %s at %lld ns that the whole lacks", trial->name, len,
                         event_kind_id(event->kind), (long long)event->end_ns);
    run_list_free(&runs);
}

static bool holds_pause_or_row(struct span text)
{
    run_list runs = load_runs(scratch_file("part.log", text), 0);
    bool found = false;
    array_each (run, &runs)
        array_each (event, &(*run)->events)
            found |= event_is_pause(event) || (event->flags & EVENT_COUNTERS) != 0;
    run_list_free(&runs);
    return found;
}

/* The names are out of order, as those of a ring of files are, so only times can order the files: one in the middle
 * must hold a pause, and is otherwise left empty. */
static void rotate_at_lines(struct trial *trial)
{
    static const char *const names[] = { "ring/gc.log.1", "ring/gc.log.0", "ring/gc.log" };
    const char *text = trial->text.ptr;
    size_t first = random_line(trial), second = random_line(trial);
    if (trial->whole->clock == RUN_CLOCK_NONE || first == 0)
        return;
    if (second < first || !holds_pause_or_row(span_between(text + first, text + second)))
        second = first;
    size_t cuts[] = { 0, first, second, trial->text.len };
    mkdir(scratch_path("ring"), 0700);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        scratch_file(names[i], span_between(text + cuts[i], text + cuts[i + 1]));
    expect_whole(trial, scratch_path("ring"), formatted("%s rotated at bytes %zu and %zu", trial->name, first, second));
}

static void insert_foreign_lines(struct trial *trial)
{
    static const char *const lines[] = {
        "",
        "2027-01-02 16:25:24.679  INFO 1 --- [           main] o.s.b.SpringApplication : Started in 1.52 seconds",
        "[main] WARN Watchdog - a Full GC took 2.5 secs (young), see [GC] in the manual",
        "[2027-01-02T16:25:24,679][INFO ][o.e.m.j.JvmGcMonitorService] [node-1] [gc][12] overhead, spent [300ms]",
        "java.lang.IllegalStateException: Pause Young is not allowed here",
        "\tat com.example.Orders.place(Orders.java:42)",
        "{\"level\":\"info\",\"event\":\"cache 10M->5M(64M)\"}",
        "10.0.0.1 - - [02/Jan/2027:16:25:24 +0000] \"GET /heap HTTP/1.1\" 200 512",
        "]]] [[[ ((( \xff\xfe\x01",
        "processed 1 2 3 4 5 6",
    };
    struct text mixed = { 0 };
    for (struct span rest = trial->text; rest.len > 0;) {
        const char *end = memchr(rest.ptr, '\n', rest.len);
        struct span line = span_between(rest.ptr, end != NULL ? end + 1 : span_end(rest));
        if (random_below(trial, 4) == 0)
            text_addf(&mixed, "%s\n", lines[random_below(trial, COUNT_OF(lines))]);
        text_add(&mixed, line);
        rest = span_after(rest, line.len);
    }
    expect_whole(trial, scratch_file("mixed.log", text_span(&mixed)), formatted("%s with foreign lines", trial->name));
    text_free(&mixed);
}

int main(void)
{
    static const struct property properties[] = {
        { "a cut file shows nothing that the whole lacks", cut_at_a_byte },
        { "rotation changes nothing", rotate_at_lines },
        { "foreign lines change nothing", insert_foreign_lines },
    };
    return try_every_fixture(properties, COUNT_OF(properties), 4);
}
