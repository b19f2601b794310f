/* Prometheus's text format. It wants all samples of a metric together, so runs are gathered first. */
#ifndef GCWHY_REPORT_PROMETHEUS_PROMETHEUS_H
#define GCWHY_REPORT_PROMETHEUS_PROMETHEUS_H

#include <stdio.h>

#include "analysis/analysis.h"

struct exposition;

struct exposition *exposition_new(void);
void exposition_free(struct exposition *exposition);

/* Borrows nothing. */
void exposition_add(struct exposition *exposition, const struct analysis *analysis);

void exposition_write(const struct exposition *exposition, FILE *out);

#endif
