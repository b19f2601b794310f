libgcwhy_a_SOURCES += \
	src/metrics/census.c \
	src/metrics/census.h \
	src/metrics/collections.c \
	src/metrics/counters.c \
	src/metrics/counters.h \
	src/metrics/cpu.c \
	src/metrics/full_gcs.c \
	src/metrics/heap.c \
	src/metrics/input.c \
	src/metrics/jvm.c \
	src/metrics/marking.c \
	src/metrics/measure.h \
	src/metrics/metaspace.c \
	src/metrics/metaspace_trend.c \
	src/metrics/metrics.c \
	src/metrics/metrics.h \
	src/metrics/pauses.c \
	src/metrics/safepoints.c \
	src/metrics/table/all.def \
	src/metrics/table/collections.def \
	src/metrics/table/counters.def \
	src/metrics/table/cpu.def \
	src/metrics/table/full_gcs.def \
	src/metrics/table/heap.def \
	src/metrics/table/input.def \
	src/metrics/table/jvm.def \
	src/metrics/table/marking.def \
	src/metrics/table/metaspace.def \
	src/metrics/table/metaspace_trend.def \
	src/metrics/table/pauses.def \
	src/metrics/table/safepoints.def \
	src/metrics/trend.c \
	src/metrics/trend.h
gcwhy_SOURCES += src/cli/cmd_metrics.c

check_PROGRAMS += tests/unit/test_metrics tests/unit/test_metrics_fixtures tests/unit/test_advice_on_logs \
	tests/cli/test_metrics_command
