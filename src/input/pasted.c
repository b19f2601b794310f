#include "input/pasted.h"

#include "base/span.h"

/* Removes what follows "\e[". Jenkins hides notes of its own between "\e[8m" and the next sequence. */
static void skip_colour(struct span *rest)
{
    bool hides = span_starts_with(*rest, "8mha:");
    while (rest->len > 0 && rest->ptr[0] != '\n' && (hides ? rest->ptr[0] != '\033' : !is_letter(rest->ptr[0])))
        *rest = span_after(*rest, 1);
    if (!hides && rest->len > 0 && rest->ptr[0] != '\n')
        *rest = span_after(*rest, 1);
}

static size_t replace(char *text, size_t len, size_t searched, const char *mark, const char *meaning)
{
    if (span_find((struct span){ text, len < searched ? len : searched }, mark) == NULL)
        return len;
    char *out = text;
    for (struct span rest = { text, len }; rest.len > 0;) {
        const char *found = span_find(rest, mark);
        size_t plain = found != NULL ? (size_t)(found - rest.ptr) : rest.len;
        memmove(out, rest.ptr, plain);
        out += plain;
        rest = span_after(rest, plain);
        if (!span_take(&rest, mark))
            break;
        for (const char *byte = meaning; *byte != '\0'; byte++)
            *out++ = *byte;
        if (mark[0] == '\033')
            skip_colour(&rest);
    }
    return (size_t)(out - text);
}

size_t pasted_clean(char *text, size_t len, size_t searched)
{
    static const char *const marks[][2] = { { "\033[", "" }, { "**", "" }, { "&gt;", ">" }, { "\xc2\xa0", " " } };
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        len = replace(text, len, searched, marks[i][0], marks[i][1]);
    return len;
}
