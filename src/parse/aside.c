/* Lines among a GC log's that are not the JVM's logging: OutOfMemoryErrors in the application's output, which most
 * collectors leave out of their own log, and the marks that people and tools put where they left lines out. */
#include "parse/format.h"

static enum name error_in(struct span text)
{
    static const struct {
        const char *detail;
        enum name marker;
    } kinds[] = { { "Java heap space", MARKER_OOM_HEAP },  { "GC overhead limit", MARKER_OOM_OVERHEAD },
                  { "Metaspace", MARKER_OOM_METASPACE },   { "Compressed class space", MARKER_OOM_CLASS_SPACE },
                  { "PermGen space", MARKER_OOM_PERMGEN }, { "Direct buffer memory", MARKER_OOM_DIRECT },
                  { "Cannot reserve", MARKER_OOM_DIRECT }, { "", MARKER_OOM_OTHER } };
    if (!span_take_through(&text, "java.lang.OutOfMemoryError: "))
        return NAME_NONE;
    size_t kind = 0;
    while (!span_starts_with(text, kinds[kind].detail))
        kind++;
    return kinds[kind].marker;
}

/* "[...]", "<snip>", "[... 120 lines omitted ...]", or journald's "Suppressed 120 messages"; or a bare "..." or grep's
 * "--", which an application may print as well. */
enum elision { ELISION_NONE, ELISION_BARE, ELISION_SURE };

static enum elision elision_in(struct span text)
{
    enum { LONGEST_MARK = 80 };
    struct span words = text = span_trim(text);
    if (text.len == 0 || text.len > LONGEST_MARK)
        return ELISION_NONE;
    while (words.len > 0 && words.ptr[0] != '\0' && strchr("[]<>().- \xe2\x80\xa6", words.ptr[0]) != NULL)
        words = span_after(words, 1);
    if (words.len == 0 &&
        (span_is(text, "--") || span_find(text, "...") != NULL || span_find(text, "\xe2\x80\xa6") != NULL))
        return strchr("[<(", text.ptr[0]) != NULL ? ELISION_SURE : ELISION_BARE;
    bool counts_lines = span_find(words, " lines") != NULL &&
                        (span_find(words, "omitted") != NULL || span_find(words, "truncated") != NULL);
    bool is_snip =
        (span_take(&words, "snip") || span_take(&words, "SNIP")) && (words.len == 0 || !is_letter(words.ptr[0]));
    bool is_journalds = span_take(&words, "Suppressed ") && span_find(words, " messages from ") != NULL;
    return counts_lines || is_snip || is_journalds ? ELISION_SURE : ELISION_NONE;
}

struct aside {
    enum name error;
    enum elision elision;
};

static size_t scan(struct scanner *scanner, struct span text, void *record)
{
    struct aside *aside = record;
    (void)scanner;
    *aside = (struct aside){ error_in(text), elision_in(text) };
    return aside->error != NAME_NONE || aside->elision != ELISION_NONE ? sizeof *aside : 0;
}

/* A bare mark counts in a text that is mostly a GC log. jstat's counters cover the collections in rows that are left
 * out. */
static void feed(void *state, const void *record, struct builder *builder)
{
    const struct aside *aside = record;
    struct run *run = builder->run;
    (void)state;
    if (aside->error != NAME_NONE) {
        builder_add_marker(builder, aside->error);
    } else if ((run->events.count > 0 || run->from_launch) &&
               (aside->elision == ELISION_SURE || run->losses.gc_lines * 3 > builder->line_number * 2)) {
        builder_lose(builder, run->has_counters ? LOSS_DETAIL : LOSS_UNCOUNTED);
        builder->follows_elision = true;
        run_note(run, "A mark in the text says that lines were left out.");
    }
}

const struct format aside_format = { .scan = scan, .feed = feed };
