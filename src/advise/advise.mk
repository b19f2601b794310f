libgcwhy_a_SOURCES += src/advise/advice.c src/advise/advice.h
gcwhy_SOURCES += src/cli/cmd_rules.c src/cli/cmd_check.c src/cli/cmd_compare.c
