# The logs of JDK 8 and older, and jstat dumps.
libgcwhy_a_SOURCES += \
	src/parse/jstat.c src/parse/jstat_date.c src/parse/jstat_line.c src/parse/jstat_line.h \
	src/parse/jstat_row.c src/parse/jstat_row.h src/parse/legacy.c src/parse/legacy_brackets.c \
	src/parse/legacy_lines.c src/parse/legacy_pause.c src/parse/legacy_shenandoah.c src/parse/legacy_state.h \
	src/parse/legacy_summary.c src/parse/legacy_token.h src/parse/legacy_values.c src/timeline/amounts.h \
	src/timeline/launch.c src/timeline/launch.h

libtestsupport_a_SOURCES += tests/support/timelines.c tests/support/timelines.h
check_PROGRAMS += tests/unit/test_jstat tests/unit/test_legacy tests/unit/test_legacy_records \
	tests/property/test_damage
