libgcwhy_a_SOURCES += src/model/metaspace.c src/model/metaspace.h
gcwhy_SOURCES += src/cli/cmd_whatif.c
