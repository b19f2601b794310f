/* Mutations that keep text readable, so that odd figures and orders get past the parsers and into the models. */
#include "base/text.h"

#include <stdlib.h>

size_t LLVMFuzzerMutate(unsigned char *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(unsigned char *data, size_t size, size_t max_size, unsigned seed);

static size_t random_below(unsigned *seed, size_t limit)
{
    return (size_t)rand_r(seed) % limit;
}

static struct span random_line(struct span text, unsigned *seed)
{
    const char *begin = text.ptr + random_below(seed, text.len), *end = begin;
    while (begin > text.ptr && begin[-1] != '\n')
        begin--;
    while (end < span_end(text) && *end++ != '\n')
        continue;
    return span_between(begin, end);
}

/* Empty if no digit follows the place that was picked. */
static struct span random_number(struct span text, unsigned *seed)
{
    const char *begin = text.ptr + random_below(seed, text.len);
    while (begin < span_end(text) && !is_digit(*begin))
        begin++;
    const char *end = begin;
    while (begin > text.ptr && is_digit(begin[-1]))
        begin--;
    while (end < span_end(text) && is_digit(*end))
        end++;
    return span_between(begin, end);
}

static void replace(struct text *text, struct span old, struct span with)
{
    struct text changed = { 0 };
    text_add(&changed, span_between(text->ptr, old.ptr));
    text_add(&changed, with);
    text_add(&changed, span_between(span_end(old), text->ptr + text->len));
    text_free(text);
    *text = changed;
}

static void mutate(struct text *text, unsigned *seed)
{
    static const char *const edges[] = {
        "0",          "1",          "65535",      "2591999",       "4194303",
        "2147483647", "4294967294", "4600000000", "9223372036854", "9223372036854775807"
    };
    struct span whole = text_span(text), line = random_line(whole, seed), number = random_number(whole, seed);
    switch (random_below(seed, 5)) {
    case 0:
        replace(text, line, span_of(""));
        break;
    case 1:
        replace(text, (struct span){ line.ptr, 0 }, random_line(whole, seed));
        break;
    case 2:
        replace(text, number, random_number(whole, seed));
        break;
    default:
        replace(text, number, span_of(edges[random_below(seed, COUNT_OF(edges))]));
    }
}

size_t LLVMFuzzerCustomMutator(unsigned char *data, size_t size, size_t max_size, unsigned seed)
{
    if (size == 0 || random_below(&seed, 2) == 0)
        return LLVMFuzzerMutate(data, size, max_size);
    struct text text = { 0 };
    text_add(&text, (struct span){ (const char *)data, size });
    for (size_t count = 1 + random_below(&seed, 12); count > 0 && text.len > 0; count--)
        mutate(&text, &seed);
    size = text.len < max_size ? text.len : max_size;
    memcpy(data, text_string(&text), size);
    text_free(&text);
    return size;
}
