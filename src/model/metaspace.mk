libgcwhy_a_SOURCES += \
	src/model/estimate.h \
	src/model/metaspace.c \
	src/model/metaspace.h \
	src/model/metaspace_demand.c \
	src/model/metaspace_demand.h \
	src/model/metaspace_fit.c \
	src/model/metaspace_hidden.c \
	src/model/metaspace_hidden.h \
	src/model/metaspace_jstat.c \
	src/model/metaspace_limit.c \
	src/model/metaspace_log.c \
	src/model/metaspace_policy.c \
	src/model/metaspace_policy.h \
	src/model/metaspace_range.c \
	src/model/metaspace_settings.c \
	src/model/metaspace_settings.h \
	src/model/metaspace_simulation.c \
	src/model/metaspace_simulation.h \
	src/model/metaspace_track.c \
	src/model/metaspace_track.h \
	src/model/metaspace_walk.c \
	src/model/metaspace_walk.h \
	src/model/metaspace_walk_hit.c \
	src/model/metaspace_walk_unload.c \
	src/model/metaspace_walker.h \
	src/model/metaspace_words.c \
	src/model/whatif.c \
	src/model/whatif.h \
	src/model/whatif_metaspace.c \
	src/model/whatif_metaspace.h \
	src/report/whatif.h \
	src/report/whatif_json.c \
	src/report/whatif_text.c
gcwhy_SOURCES += src/cli/cmd_whatif.c

check_PROGRAMS += \
	tests/cli/test_whatif \
	tests/unit/test_metaspace_policy \
	tests/unit/test_metaspace_replay

EXTRA_DIST += \
	tests/bench/accuracy \
	tests/bench/accuracy_metaspace.py \
	tests/bench/accuracy_metaspace_runs.py \
	tests/bench/metaspace_workload

# For example: make accuracy ACCURACY_FLAGS='--seed 7 --section metaspace'
.PHONY: accuracy
accuracy: gcwhy$(EXEEXT)
	$(srcdir)/tests/bench/accuracy ./gcwhy$(EXEEXT) $(ACCURACY_FLAGS)
