libgcwhy_a_SOURCES += src/model/replay.c src/model/replay.h
gcwhy_SOURCES += src/cli/cmd_explain.c
