libgcwhy_a_SOURCES += \
	src/model/full_gc.c src/model/full_gc.h src/model/full_gc_judge.h src/model/full_gc_regions.c \
	src/model/full_gc_split.c src/model/full_gc_words.c \
	src/model/heap.c src/model/heap.h src/model/heap_flow.c src/model/heap_flow.h \
	src/model/heap_layout.c src/model/heap_layout.h src/model/heap_policy.c src/model/heap_policy.h \
	src/model/replay.c src/model/replay.h src/model/whatif_heap.c src/model/whatif_heap.h \
	src/report/explain.c src/report/explain.h src/report/explain_entry.c src/report/explain_entry.h \
	src/report/explain_gc.c
gcwhy_SOURCES += src/cli/cmd_explain.c

check_PROGRAMS += tests/unit/test_heap tests/unit/test_full_gc tests/unit/test_whatif_heap tests/cli/test_explain
EXTRA_DIST += tests/bench/accuracy_heap.py tests/bench/accuracy_heap_truth.py tests/bench/heap_workload

# For example: make check-jvm JVM_CHECKS="8 21 explicit-gc 'g1-*'"
EXTRA_DIST += tests/jvm/check tests/jvm/offered_flags.py tests/jvm/recipes tests/jvm/scenario.py tests/jvm/scenarios.py
.PHONY: check-jvm
check-jvm: gcwhy$(EXEEXT)
	$(srcdir)/tests/jvm/check ./gcwhy$(EXEEXT) $(JVM_CHECKS)
