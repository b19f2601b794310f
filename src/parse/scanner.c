#include "parse/scanner.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/alloc.h"

enum { SLOT_BITS = 9, SLOTS = 1 << SLOT_BITS, MOST_GROUPS = 24 };

struct compiled {
    const char *_Atomic source; /* set last, once the rest is ready */
    pcre2_code *code;
    bool has_jit;
};

struct patterns {
    pthread_mutex_t lock;
    struct compiled slots[SLOTS];
};

struct patterns *patterns_new(void)
{
    struct patterns *patterns = alloc_zeroed(1, sizeof *patterns);
    pthread_mutex_init(&patterns->lock, NULL);
    return patterns;
}

void patterns_free(struct patterns *patterns)
{
    if (patterns == NULL)
        return;
    for (size_t i = 0; i < SLOTS; i++)
        pcre2_code_free(patterns->slots[i].code);
    pthread_mutex_destroy(&patterns->lock);
    free(patterns);
}

void scanner_open(struct scanner *scanner, struct patterns *patterns, struct names *names)
{
    pcre2_match_data *match = alloc_checked(pcre2_match_data_create(MOST_GROUPS, NULL));
    *scanner = (struct scanner){
        .patterns = patterns, .names = names, .match = match, .offsets = pcre2_get_ovector_pointer(match), .subject = ""
    };
}

void scanner_close(struct scanner *scanner)
{
    pcre2_match_data_free(scanner->match);
}

/* The slot that holds the pattern, or else the empty one that is next in line for it. */
static struct compiled *slot_for(struct patterns *patterns, const char *source, bool *found)
{
    for (size_t i = (size_t)((uint64_t)(uintptr_t)source * 0x9e3779b97f4a7c15U >> (64 - SLOT_BITS));;
         i = (i + 1) % SLOTS) {
        const char *held = atomic_load_explicit(&patterns->slots[i].source, memory_order_acquire);
        *found = held == source;
        if (*found || held == NULL)
            return &patterns->slots[i];
    }
}

static const struct compiled *compile(struct patterns *patterns, const char *source)
{
    bool found;
    pthread_mutex_lock(&patterns->lock);
    struct compiled *slot = slot_for(patterns, source, &found);
    if (!found) {
        int error;
        PCRE2_SIZE offset;
        slot->code = alloc_checked(pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED,
                                                 PCRE2_ANCHORED | PCRE2_NO_START_OPTIMIZE, &error, &offset, NULL));
        slot->has_jit = pcre2_jit_compile(slot->code, PCRE2_JIT_COMPLETE) == 0;
        atomic_store_explicit(&slot->source, source, memory_order_release);
    }
    pthread_mutex_unlock(&patterns->lock);
    return slot;
}

struct scanned_size scan_any_size(struct span text)
{
    struct span rest = text;
    int64_t bytes;
    return number_take_size(&rest, &bytes) ? (struct scanned_size){ amount_of(bytes / KB), text.len - rest.len }
                                           : (struct scanned_size){ .len = 0 };
}

bool scanner_match(struct scanner *scanner, const char *pattern, struct span text)
{
    bool found;
    const struct compiled *compiled = slot_for(scanner->patterns, pattern, &found);
    if (!found)
        compiled = compile(scanner->patterns, pattern);
    scanner->subject = text.ptr;
    scanner->groups = (compiled->has_jit ? pcre2_jit_match : pcre2_match)(compiled->code, (PCRE2_SPTR)text.ptr,
                                                                          text.len, 0, 0, scanner->match, NULL);
    return scanner->groups > 0;
}
