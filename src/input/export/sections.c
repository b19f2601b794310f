/* Several files in one text, each part under a heading that names it: `tail -f a b`, and YARN's aggregated logs. */
#include "base/alloc.h"
#include "input/blocks.h"
#include "input/export/kind.h"
#include "input/files.h"

/* The name in a heading; empty for any other line. Rotated files are one JVM's, so they get one name. */
static struct span name_in(struct span line)
{
    line = span_trim(line);
    if (line.len > strlen("==>  <==") && span_ends_with(line, " <==") && span_take(&line, "==> "))
        return files_family((struct span){ line.ptr, line.len - strlen(" <==") });
    if (span_take(&line, "Container: ") && span_starts_with(line, "container_"))
        return span_take_word(&line);
    return (struct span){ line.ptr, 0 };
}

static void *open_sections(struct span start)
{
    enum { LATEST_FIRST_HEADING = 20 };
    for (int i = 0; i < LATEST_FIRST_HEADING && start.len > 0; i++) {
        if (name_in(blocks_take_line(&start)).len > 0)
            return alloc_zeroed(1, sizeof(struct text));
    }
    return NULL;
}

static bool convert(struct export *export, void *state)
{
    struct text *section = state;
    struct export_record record = { .text = export_take_line(export), .time = span_of("") };
    if (record.text.len == 0)
        return false;
    struct span name = name_in(record.text);
    if (name.len > 0) {
        text_clear(section);
        text_add(section, name);
    }
    wrapper_add_name(&record.from, text_span(section));
    export_add(export, &record);
    export->lines.len -= !span_ends_with(record.text, "\n"); /* so that a line which was cut short still shows it */
    return true;
}

static void close_sections(void *state)
{
    text_free(state);
    free(state);
}

const struct export_kind export_sections = { open_sections, convert, close_sections };
