libgcwhy_a_SOURCES += \
	src/report/arguments.h \
	src/report/escape.c src/report/escape.h \
	src/report/json.c src/report/json.h \
	src/report/json_stream.c src/report/json_stream.h \
	src/report/table.c src/report/table.h \
	src/report/terminal.c src/report/terminal.h \
	src/report/words.c src/report/words.h

gcwhy_SOURCES += src/cli/cmd_analyze.c src/cli/cmd_csv.c
