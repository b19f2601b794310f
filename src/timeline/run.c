#include "timeline/run.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"

struct run *run_new(const struct names *names)
{
    struct run *run = alloc_zeroed(1, sizeof *run);
    run->names = names;
    *array_push(&run->details) = (struct detail){ 0 };
    return run;
}

struct run *run_copy(const struct run *run)
{
    struct run *copy = alloc_zeroed(1, sizeof *copy);
    *copy = *run;
    array_unshare(&copy->sources);
    array_each (source, &copy->sources)
        source->name = alloc_string(source->name);
    copy->stream = run->stream != NULL ? alloc_string(run->stream) : NULL;
    copy->flags = (struct jvm_flags){ 0 };
    jvm_flags_merge(&copy->flags, &run->flags);
    array_unshare(&copy->events);
    array_unshare(&copy->details);
    array_unshare(&copy->safepoints);
    array_unshare(&copy->ages);
    array_unshare(&copy->gaps);
    array_unshare(&copy->losses.list);
    array_unshare(&copy->notes);
    array_each (note, &copy->notes)
        *note = alloc_string(*note);
    return copy;
}

void run_free(struct run *run)
{
    if (run == NULL)
        return;
    array_each (source, &run->sources)
        free(source->name);
    array_free(&run->sources);
    free(run->stream);
    jvm_flags_free(&run->flags);
    array_free(&run->events);
    array_free(&run->details);
    array_free(&run->safepoints);
    array_free(&run->gaps);
    array_free(&run->ages);
    array_free(&run->losses.list);
    string_list_free(&run->notes);
    free(run);
}

void run_trim(struct run *run)
{
    enum { LONG_RUN_RECORDS = 1000 }; /* whose spare room is never touched, and so costs less than a copy */
    if (run->events.count + run->safepoints.count >= LONG_RUN_RECORDS)
        return;
    array_trim(&run->sources);
    array_trim(&run->events);
    array_trim(&run->details);
    array_trim(&run->safepoints);
    array_trim(&run->ages);
    array_trim(&run->losses.list);
}

struct detail *run_edit_detail(struct run *run, struct event *event)
{
    if (event->detail == 0) {
        event->detail = (uint32_t)run->details.count;
        struct detail *added = array_push(&run->details);
        *added = *run_no_detail(run);
    }
    return &run->details.items[event->detail];
}

struct event *run_add_event(struct run *run, const struct event *event, const struct detail *detail)
{
    struct event *added = array_push(&run->events);
    *added = *event;
    added->detail = detail != NULL ? (uint32_t)run->details.count : 0;
    if (detail != NULL)
        *array_push(&run->details) = *detail;
    return added;
}

void run_note(struct run *run, const char *format, ...)
{
    char sentence[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(sentence, sizeof sentence, format, args);
    va_end(args);
    char *note = text_printable(span_of(sentence));
    array_each (earlier, &run->notes) {
        if (strcmp(*earlier, note) == 0) {
            free(note);
            return;
        }
    }
    *array_push(&run->notes) = note;
}

void run_limit_version(struct run *run, int min_version, int max_version)
{
    struct jvm_facts *jvm = &run->jvm;
    if (min_version > jvm->min_version)
        jvm->min_version = min_version;
    if (max_version != 0 && (jvm->max_version == 0 || max_version < jvm->max_version))
        jvm->max_version = max_version;
}

double run_covered_s(const struct run *run, int64_t from_ns, int64_t to_ns)
{
    if (run->clock == RUN_CLOCK_NONE)
        return NAN;
    double span_ns = (double)(to_ns - from_ns);
    array_each (gap, &run->gaps)
        span_ns -= (double)overlap_ns(*gap, (struct period){ from_ns, to_ns });
    return fmax(span_ns, 0) / NS_PER_S;
}

size_t run_first_event_from(const struct run *run, int64_t time_ns)
{
    size_t low = 0, high = run->events.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (run->events.items[middle].end_ns < time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const char *run_source_of(const struct run *run, size_t event_index)
{
    size_t low = 0, high = run->sources.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (run->sources.items[middle].first_event <= event_index)
            low = middle;
        else
            high = middle;
    }
    return run->sources.items[low].name;
}
