#include "parse/format.h"

static size_t scan(struct scanner *scanner, struct span text, void *record)
{
    (void)scanner, (void)text, (void)record;
    return 0;
}

const struct format jstat_format = { .scan = scan };
