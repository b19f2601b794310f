libgcwhy_a_SOURCES += \
	src/analysis/breakdown.c src/analysis/breakdown.h src/analysis/fleet.c src/analysis/fleet.h \
	src/analysis/staircase.c src/analysis/staircase.h src/analysis/wall_clock.h src/report/arguments.h \
	src/report/decimal.c src/report/decimal.h src/report/escape.c src/report/escape.h src/report/json.c \
	src/report/json.h src/report/json_stream.c src/report/json_stream.h src/report/summary.c src/report/summary.h \
	src/report/summary_caveats.c src/report/summary_figures.c src/report/summary_fleet.c \
	src/report/summary_stairs.c src/report/table.c src/report/table.h src/report/terminal.c src/report/terminal.h \
	src/report/text_report.c src/report/text_report.h src/report/words.c src/report/words.h

gcwhy_SOURCES += src/cli/cmd_analyze.c src/cli/cmd_csv.c
