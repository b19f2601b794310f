/* OutOfMemoryErrors in the application's output, which most collectors leave out of their own log. */
#include "parse/format.h"

static size_t scan(struct scanner *scanner, struct span text, void *record)
{
    static const char error[] = "java.lang.OutOfMemoryError: ";
    static const struct {
        const char *detail;
        enum name marker;
    } kinds[] = { { "Java heap space", MARKER_OOM_HEAP },  { "GC overhead limit", MARKER_OOM_OVERHEAD },
                  { "Metaspace", MARKER_OOM_METASPACE },   { "Compressed class space", MARKER_OOM_CLASS_SPACE },
                  { "PermGen space", MARKER_OOM_PERMGEN }, { "Direct buffer memory", MARKER_OOM_DIRECT },
                  { "Cannot reserve", MARKER_OOM_DIRECT }, { "", MARKER_OOM_OTHER } };
    (void)scanner;
    const char *found = span_find(text, error);
    if (found == NULL)
        return 0;
    size_t kind = 0;
    while (!span_starts_with(span_between(found + strlen(error), span_end(text)), kinds[kind].detail))
        kind++;
    *(enum name *)record = kinds[kind].marker;
    return sizeof(enum name);
}

static void feed(void *state, const void *record, struct builder *builder)
{
    (void)state;
    builder_add_marker(builder, *(const enum name *)record);
}

const struct format thrown_format = { .scan = scan, .feed = feed };
