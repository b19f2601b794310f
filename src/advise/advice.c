#include "advise/advice.h"

struct rules *rules_load(const string_list *folders, const string_list *ignored_ids, struct error *err)
{
    (void)folders, (void)ignored_ids, (void)err;
    return alloc_zeroed(1, 1);
}

void rules_free(struct rules *rules)
{
    free(rules);
}

void advise(const struct rules *rules, const struct replay *replay, const struct metric_value *metrics,
            struct advice *advice)
{
    (void)rules, (void)replay, (void)metrics, (void)advice;
}

void advice_free(struct advice *advice)
{
    (void)advice;
}

const char *severity_id(enum severity severity)
{
    static const char *const ids[] = { "info", "warning", "critical" };
    return ids[severity];
}
