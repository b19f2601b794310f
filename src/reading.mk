# From bytes to analysed runs, and the frame of the command line.
libgcwhy_a_SOURCES += \
	src/analysis/analysis.c src/analysis/analysis.h src/base/alloc.c src/base/alloc.h \
	src/base/array.h src/base/date.c src/base/date.h src/base/embedded.h \
	src/base/encoding.c src/base/encoding.h src/base/error.c src/base/error.h \
	src/base/number.h src/base/pipeline.c src/base/pipeline.h src/base/span.h \
	src/base/stats.c src/base/stats.h src/base/suggest.c src/base/suggest.h \
	src/base/text.c src/base/text.h src/base/units.c src/base/units.h \
	src/jvm/collector.c src/jvm/collector.h src/jvm/flags.c src/jvm/flags.h \
	src/jvm/names.c src/jvm/names.h src/load/load.h src/parse/builder.h \
	src/parse/format.h src/parse/scanner.c src/parse/scanner.h src/timeline/event.c \
	src/timeline/event.h src/timeline/run.c src/timeline/run.h src/timeline/window.h

gcwhy_SOURCES += \
	src/cli/command.h src/cli/main.c src/cli/output.h

