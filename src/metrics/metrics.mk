libgcwhy_a_SOURCES += src/metrics/metrics.c src/metrics/metrics.h
gcwhy_SOURCES += src/cli/cmd_metrics.c
