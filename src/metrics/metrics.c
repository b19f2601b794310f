#include "metrics/metrics.h"

size_t metric_count(void)
{
    return 0;
}

struct metric_value *metrics_compute(const struct replay *replay, const struct deployment *deployment)
{
    (void)replay, (void)deployment;
    return alloc_zeroed(metric_count(), sizeof(struct metric_value));
}
