# From bytes to analysed runs, and the frame of the command line.
libgcwhy_a_SOURCES += \
	src/analysis/analysis.c src/analysis/analysis.h src/base/alloc.c src/base/alloc.h \
	src/base/array.h src/base/date.c src/base/date.h src/base/embedded.h \
	src/base/encoding.c src/base/encoding.h src/base/error.c src/base/error.h \
	src/base/hash.h src/base/number.h src/base/pipeline.c src/base/pipeline.h \
	src/base/span.h src/base/stats.c src/base/stats.h src/base/suggest.c \
	src/base/suggest.h src/base/text.c src/base/text.h src/base/units.c \
	src/base/units.h src/input/blocks.c src/input/blocks.h src/input/files.c \
	src/input/files.h src/input/foreign.c src/input/foreign.h src/input/gunzip.c src/input/gunzip.h \
	src/input/json_line.c \
	src/input/json_line.h src/input/reader.c src/input/reader.h src/input/unpack.c \
	src/input/unpack.h src/input/wrapper.c src/input/wrapper.h src/jvm/collector.c \
	src/jvm/collector.h src/jvm/flags.c src/jvm/flags.h src/jvm/names.c \
	src/jvm/names.h src/load/load.c src/load/load.h src/load/piece.c \
	src/load/piece.h src/load/plan.c src/load/plan.h src/parse/block.c \
	src/parse/block.h src/parse/builder.c src/parse/builder.h src/parse/decorators.c \
	src/parse/decorators.h src/parse/format.h src/parse/parse.c src/parse/parse.h \
	src/parse/scanner.c src/parse/scanner.h src/parse/segment.c src/parse/segment.h \
	src/parse/streams.c src/parse/streams.h src/parse/thrown.c src/parse/unified.c \
	src/parse/unified.h src/parse/unified_concurrent.c src/parse/unified_jvm.c src/parse/unified_pause.c \
	src/parse/unified_scan.c src/parse/unified_sizes.c src/timeline/amounts.h src/timeline/borrow.c \
	src/timeline/borrow.h src/timeline/cycles.c src/timeline/cycles.h src/timeline/event.c \
	src/timeline/event.h src/timeline/finish.c src/timeline/finish.h src/timeline/join.c \
	src/timeline/join.h src/timeline/regions.c src/timeline/regions.h src/timeline/run.c \
	src/timeline/run.h src/timeline/window.c src/timeline/window.h

gcwhy_SOURCES += \
	src/cli/arguments.c src/cli/arguments.h src/cli/command.c src/cli/command.h \
	src/cli/help.c src/cli/help.h src/cli/invocation.c \
	src/cli/output.c src/cli/output.h

check_PROGRAMS += tests/unit/test_base tests/unit/test_unified \
	tests/cli/test_forms tests/cli/test_sets tests/cli/test_usage
