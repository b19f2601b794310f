#include "input/process_use.h"

#include <unistd.h>

#include "base/number.h"
#include "input/blocks.h"

/* The number after the first word of a line that starts with `key`; -1 if there is none. With an empty key, the number
 * that the text starts with. */
static int64_t number_after(struct span text, const char *key)
{
    while (text.len > 0) {
        struct span line = blocks_take_line(&text);
        int64_t number;
        if (key[0] != '\0' && !span_is(span_take_word(&line), key))
            continue;
        line = span_trim(line);
        return number_take_whole(&line, &number) ? number : -1;
    }
    return -1;
}

static int64_t number_in(int folder, const char *file, const char *key)
{
    struct text contents = { 0 };
    process_read_file(folder, file, &contents);
    int64_t number = number_after(text_span(&contents), key);
    text_free(&contents);
    return number;
}

static struct amount scaled_down(int64_t number, int64_t divisor)
{
    return amount_of(number >= 0 ? number / divisor : -1);
}

/* Whether a limit is known, and is the tightest so far. Version 1 writes a huge number for none, which is no amount. */
static bool is_tighter(struct amount limit, struct amount so_far)
{
    return amount_known(limit) && !(amount_value(limit) >= amount_value(so_far));
}

static void read_memory(int cgroup, bool is_v2, struct process_facts *facts)
{
    struct amount limit_kb = scaled_down(number_in(cgroup, is_v2 ? "memory.max" : "memory.limit_in_bytes", ""), KB);
    if (!is_tighter(limit_kb, facts->limit_kb) || !is_tighter(limit_kb, facts->machine_kb))
        return;
    int64_t used_bytes = number_in(cgroup, is_v2 ? "memory.current" : "memory.usage_in_bytes", "");
    int64_t idle_bytes = number_in(cgroup, "memory.stat", is_v2 ? "inactive_file" : "total_inactive_file");
    int64_t active_bytes = number_in(cgroup, "memory.stat", is_v2 ? "active_file" : "total_active_file");
    bool is_known = idle_bytes >= 0 && active_bytes >= 0 && used_bytes >= idle_bytes;
    facts->limit_kb = limit_kb;
    facts->charged_kb = scaled_down(is_known ? used_bytes - idle_bytes - active_bytes : -1, KB);
    facts->oom_kills = amount_of(number_in(cgroup, is_v2 ? "memory.events" : "memory.oom_control", "oom_kill"));
}

static void read_cpu(int cgroup, bool is_v2, struct process_facts *facts)
{
    int64_t quota_us = number_in(cgroup, is_v2 ? "cpu.max" : "cpu.cfs_quota_us", "");
    if (quota_us <= 0 || quota_us > INT64_MAX / 1000)
        return;
    /* Version 2 has the period after the quota. */
    int64_t period_us = is_v2 ? number_in(cgroup, "cpu.max", units_label("%lld", (long long)quota_us).text)
                              : number_in(cgroup, "cpu.cfs_period_us", "");
    struct amount limit_millis = amount_of(period_us > 0 ? quota_us * 1000 / period_us : -1);
    if (!is_tighter(limit_millis, facts->cpu_limit_millis))
        return;
    facts->cpu_limit_millis = limit_millis;
    facts->cpu_periods = amount_of(number_in(cgroup, "cpu.stat", "nr_periods"));
    facts->throttled_periods = amount_of(number_in(cgroup, "cpu.stat", "nr_throttled"));
    facts->throttled_ms = is_v2 ? scaled_down(number_in(cgroup, "cpu.stat", "throttled_usec"), 1000)
                                : scaled_down(number_in(cgroup, "cpu.stat", "throttled_time"), NS_PER_MS);
}

/* Reads the cgroup and each one above it. Inside a container the path may be the host's while only the container's own
 * cgroup is mounted, and then that is the one at the top. A path with ".." is outside what is mounted here. */
static void read_cgroups(const char *hierarchy, struct span path, void (*read)(int, bool, struct process_facts *),
                         struct process_facts *facts)
{
    if (span_find(path, "/..") != NULL)
        return;
    for (bool more = true; more;) {
        char *whole = text_format("/sys/fs/cgroup/%s%.*s", hierarchy, SPAN_ARGS(path));
        int cgroup = process_open_host_folder(whole);
        free(whole);
        if (cgroup >= 0) {
            read(cgroup, hierarchy[0] == '\0', facts);
            close(cgroup);
        }
        more = path.len > 1;
        while (path.len > 0 && path.ptr[--path.len] != '/')
            continue;
    }
}

/* Each line is "NUMBER:CONTROLLERS:PATH", and version 2 names no controllers. */
static void read_limits(const struct process *process, struct process_facts *facts)
{
    struct text cgroups = { 0 };
    if (process_read_file(process->folder, "cgroup", &cgroups))
        facts->limit_kb = facts->cpu_limit_millis = (struct amount){ 0 };
    for (struct span rest = text_span(&cgroups); rest.len > 0;) {
        struct span path = blocks_take_line(&rest);
        span_take_through(&path, ":");
        const char *end = span_find(path, ":");
        char *controllers = text_format(",%.*s,", (int)(end != NULL ? end - path.ptr : 0), path.ptr);
        bool is_v2 = span_take(&path, ":");
        if (!is_v2)
            span_take_through(&path, ":");
        if (is_v2 || strstr(controllers, ",memory,") != NULL)
            read_cgroups(is_v2 ? "" : "memory", path, read_memory, facts);
        if (is_v2 || strstr(controllers, ",cpu,") != NULL)
            read_cgroups(is_v2 ? "" : "cpu", path, read_cpu, facts);
        free(controllers);
    }
    text_free(&cgroups);
}

void process_read_use(const struct process *process, struct process_facts *facts)
{
    struct text file = { 0 };
    process_read_file(process->folder, "status", &file);
    struct span status = text_span(&file);
    facts->pid = amount_of(process->pid);
    if (number_after(status, "VmRSS:") >= 0) {
        facts->resident_kb = amount_of(number_after(status, "VmRSS:"));
        facts->resident_peak_kb = amount_of(number_after(status, "VmHWM:"));
        facts->swapped_kb = amount_of(number_after(status, "VmSwap:"));
        facts->threads = amount_of(number_after(status, "Threads:"));
        facts->machine_kb = amount_of(number_in(process->folder, "../meminfo", "MemTotal:"));
        read_limits(process, facts);
    }
    text_free(&file);
}

/* One entry of /proc/PID/smaps. */
struct mapping {
    uint64_t start, end;
    double resident_kb, proportional_kb;
    bool is_writable, is_anonymous, is_zgc_heap;
};

typedef ARRAY(struct mapping) mapping_list;

/* An entry is a line such as "f0000000-100000000 rw-p 00000000 00:00 0", and then lines such as "Rss: 4 kB". */
static mapping_list read_mappings(struct span smaps)
{
    mapping_list mappings = { 0 };
    while (smaps.len > 0) {
        struct span line = blocks_take_line(&smaps), rest = line, first = span_take_word(&rest);
        if (span_find(first, "-") != NULL) {
            char *dash;
            struct mapping *mapping = array_push(&mappings);
            *mapping = (struct mapping){ .start = strtoull(first.ptr, &dash, 16),
                                         .is_writable = span_starts_with(span_take_word(&rest), "rw"),
                                         .is_anonymous = span_find(rest, "/") == NULL,
                                         .is_zgc_heap = span_find(rest, "/memfd:java_heap") != NULL };
            mapping->end = strtoull(dash + 1, NULL, 16);
        } else if (mappings.count > 0 && span_is(first, "Rss:")) {
            array_last(&mappings)->resident_kb = (double)number_after(line, "Rss:");
        } else if (mappings.count > 0 && span_is(first, "Pss:")) {
            array_last(&mappings)->proportional_kb = (double)number_after(line, "Pss:");
        }
    }
    return mappings;
}

/* The heap is one reservation of its maximum size, of which the committed part is writable. No mapping is named for it,
 * so it is taken to be the stretch of that size whose writable part is nearest to the committed size. The two can
 * differ: the JVM resizes the heap between the readings, and Shenandoah's counter is its maximum. NAN if none fits. */
static double reserved_heap_kb(const mapping_list *mappings, const struct process_facts *facts)
{
    enum { MOST_PARTS = 4096 };
    static const double RESIZED_SHARE = 0.25;
    double max_kb = amount_value(facts->heap_max_kb), committed_kb = amount_value(facts->heap_committed_kb);
    double heap_kb = NAN, least_miss_kb = INFINITY;
    array_each (first, mappings) {
        double size_kb = 0, writable_kb = 0, resident_kb = 0;
        size_t most_parts = (size_t)(array_last(mappings) - first) + 1;
        for (size_t i = 0; i < most_parts && i < MOST_PARTS && size_kb < max_kb; i++) {
            if (i > 0 ? first[i].start != first[i - 1].end : !first->is_anonymous)
                break;
            double part_kb = (double)(first[i].end - first[i].start) / KB;
            size_kb += part_kb;
            writable_kb += first[i].is_writable ? part_kb : 0;
            resident_kb += first[i].resident_kb;
        }
        /* On older JDKs the class space follows the heap, and the kernel shows the two as one where both are writable.
         */
        double over_kb =
            size_kb > max_kb && size_kb - max_kb <= amount_value(facts->metaspace_kb) ? size_kb - max_kb : 0;
        size_kb -= over_kb;
        writable_kb -= over_kb;
        resident_kb = fmax(resident_kb - over_kb, 0);
        double least_kb =
            committed_kb == max_kb ? amount_value(facts->heap_used_kb) : (1 - RESIZED_SHARE) * committed_kb;
        if (size_kb == max_kb && writable_kb >= least_kb && writable_kb <= (1 + RESIZED_SHARE) * committed_kb &&
            fabs(writable_kb - committed_kb) < least_miss_kb) {
            least_miss_kb = fabs(writable_kb - committed_kb);
            heap_kb = resident_kb;
        }
    }
    return heap_kb;
}

void process_read_heap_use(const struct process *process, struct process_facts *facts)
{
    /* While the kernel walks a mapping, the JVM cannot map memory. Beyond this size that would be felt. */
    static const double LARGEST_WALKED_KB = 8.0 * GB / KB;
    struct text smaps = { 0 };
    facts->heap_resident_kb = facts->outside_heap_kb = (struct amount){ 0 };
    if (amount_value(facts->resident_kb) <= LARGEST_WALKED_KB)
        process_read_file(process->folder, "smaps", &smaps);
    mapping_list mappings = read_mappings(text_span(&smaps));
    text_free(&smaps);

    /* ZGC without generations maps its heap three times, and the resident size counts a page once for each. */
    double all_kb = 0, zgc_kb = 0, repeated_kb = 0;
    array_each (mapping, &mappings) {
        all_kb += mapping->resident_kb;
        zgc_kb += mapping->is_zgc_heap ? mapping->proportional_kb : 0;
        repeated_kb += mapping->is_zgc_heap ? mapping->resident_kb - mapping->proportional_kb : 0;
    }
    double heap_kb = zgc_kb > 0 ? zgc_kb : reserved_heap_kb(&mappings, facts);
    if (heap_kb >= 0 && repeated_kb >= 0 && heap_kb + repeated_kb <= all_kb && all_kb < UINT32_MAX) {
        facts->heap_resident_kb = amount_of((int64_t)heap_kb);
        facts->outside_heap_kb = amount_of((int64_t)(all_kb - repeated_kb - heap_kb));
        facts->repeated_kb = amount_of((int64_t)repeated_kb);
    }
    array_free(&mappings);
}
