libgcwhy_a_SOURCES += src/parse/legacy.c src/parse/jstat.c
