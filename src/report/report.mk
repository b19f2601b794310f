gcwhy_SOURCES += src/cli/cmd_analyze.c src/cli/cmd_csv.c
