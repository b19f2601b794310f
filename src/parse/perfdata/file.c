#include "parse/perfdata/file.h"

/* Offsets in the file's header and in an entry's, as in HotSpot's perfMemory.hpp. */
enum { AT_BYTE_ORDER = 4, AT_MAJOR_VERSION = 5, AT_ACCESSIBLE = 7, AT_FIRST_ENTRY = 24, AT_ENTRY_COUNT = 28 };
enum { AT_ENTRY_LENGTH = 0, AT_NAME_OFFSET = 4, AT_VECTOR_LENGTH = 8, AT_TYPE = 12, AT_VALUE_OFFSET = 16 };
enum { HEADER_BYTES = 32, ENTRY_HEADER_BYTES = 20 };

/* A JVM has under 500. The limit keeps a look-up by name cheap. */
enum { MOST_COUNTERS = 10000 };

bool perfdata_is_next(struct span start)
{
    return span_starts_with(start, "\xca\xfe\xc0\xc0");
}

/* The caller has checked that the bytes are there. */
static uint64_t number_at(struct span bytes, size_t offset, size_t width, bool little_endian)
{
    uint64_t number = 0;
    for (size_t i = 0; i < width; i++)
        number = number << 8 | (unsigned char)bytes.ptr[offset + (little_endian ? width - 1 - i : i)];
    return number;
}

static struct span up_to_nul(struct span room)
{
    return (struct span){ room.ptr, strnlen(room.ptr, room.len) };
}

static bool read_entry(struct span entry, bool little_endian, struct counter *counter)
{
    uint64_t name_at = number_at(entry, AT_NAME_OFFSET, 4, little_endian);
    uint64_t value_at = number_at(entry, AT_VALUE_OFFSET, 4, little_endian);
    uint64_t vector_length = number_at(entry, AT_VECTOR_LENGTH, 4, little_endian);
    if (name_at < ENTRY_HEADER_BYTES || name_at >= value_at || value_at > entry.len)
        return false;
    *counter = (struct counter){ .name = up_to_nul(span_between(entry.ptr + name_at, entry.ptr + value_at)),
                                 .text = span_of(""),
                                 .number = -1 };
    struct span value = span_after(entry, (size_t)value_at);
    if (entry.ptr[AT_TYPE] == 'J' && vector_length == 0) {
        if (value.len < sizeof counter->number)
            return false;
        uint64_t number = number_at(value, 0, sizeof number, little_endian);
        counter->number = number <= INT64_MAX ? (int64_t)number : -1;
    } else if (entry.ptr[AT_TYPE] == 'B') {
        if (vector_length > value.len)
            return false;
        counter->text = up_to_nul((struct span){ value.ptr, (size_t)vector_length });
        /* A constant gets just the room that it needs, up to PerfMaxStringConstLength, which is 1,024. */
        counter->text_is_cut = counter->text.len >= 1024 && counter->text.len + 1 >= vector_length;
    }
    return true;
}

bool perfdata_read(struct span bytes, counter_list *counters, struct error *err)
{
    counters->count = 0;
    if (bytes.len < HEADER_BYTES || !perfdata_is_next(bytes))
        return error_set(err, "the file of counters is damaged: it has no hsperfdata header");
    if (bytes.ptr[AT_MAJOR_VERSION] != 2)
        return error_set(err, "the file of counters has version %d, and only 2 is known",
                         (unsigned char)bytes.ptr[AT_MAJOR_VERSION]);
    if (bytes.ptr[AT_ACCESSIBLE] == 0)
        return error_set(err, "the JVM has not finished starting, so its counters cannot be read yet");

    bool little_endian = bytes.ptr[AT_BYTE_ORDER] != 0;
    uint64_t at = number_at(bytes, AT_FIRST_ENTRY, 4, little_endian);
    uint64_t count = number_at(bytes, AT_ENTRY_COUNT, 4, little_endian);
    if (count > MOST_COUNTERS)
        return error_set(err, "the file of counters is damaged: it claims more than %d of them", MOST_COUNTERS);
    for (uint64_t i = 0; i < count; i++) {
        bool has_header = at >= HEADER_BYTES && at + ENTRY_HEADER_BYTES <= bytes.len;
        uint64_t len = has_header ? number_at(bytes, (size_t)at + AT_ENTRY_LENGTH, 4, little_endian) : 0;
        /* The JVM counts a counter that it adds while it runs just before it writes the entry. */
        if (has_header && len == 0 && i > 0 && i + 1 == count)
            break;
        if (len < ENTRY_HEADER_BYTES || at + len > bytes.len ||
            !read_entry((struct span){ bytes.ptr + at, (size_t)len }, little_endian, array_push(counters))) {
            counters->count = 0;
            return error_set(err, "the file of counters is damaged at entry %d of %d", (int)i + 1, (int)count);
        }
        at += len;
    }
    return true;
}

const struct counter *perfdata_find(const counter_list *counters, const char *name)
{
    static const struct counter absent = { .name = { "", 0 }, .text = { "", 0 }, .number = -1 };
    struct span wanted = span_of(name);
    array_each (counter, counters) {
        if (span_equals(counter->name, wanted))
            return counter;
    }
    return &absent;
}
