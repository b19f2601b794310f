libgcwhy_a_SOURCES += \
	src/metrics/census.c \
	src/metrics/census.h \
	src/metrics/collections.c \
	src/metrics/counters.c \
	src/metrics/heap.c \
	src/metrics/input.c \
	src/metrics/jvm.c \
	src/metrics/measure.h \
	src/metrics/metaspace.c \
	src/metrics/metrics.c \
	src/metrics/metrics.h \
	src/metrics/pauses.c \
	src/metrics/table/all.def \
	src/metrics/table/collections.def \
	src/metrics/table/counters.def \
	src/metrics/table/heap.def \
	src/metrics/table/input.def \
	src/metrics/table/jvm.def \
	src/metrics/table/metaspace.def \
	src/metrics/table/pauses.def
gcwhy_SOURCES += src/cli/cmd_metrics.c
