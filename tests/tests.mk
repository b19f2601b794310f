# A test is one C file with a cmocka group: add its path here, without ".c".
check_PROGRAMS = \
	tests/cli/test_check tests/cli/test_csv tests/cli/test_explain tests/cli/test_forms \
	tests/cli/test_metrics_command tests/cli/test_reports tests/cli/test_rule_files tests/cli/test_sets \
	tests/cli/test_usage tests/cli/test_whatif tests/fuzz/test_finds tests/property/test_damage \
	tests/unit/test_advice tests/unit/test_advice_on_logs tests/unit/test_base tests/unit/test_expr \
	tests/unit/test_full_gc tests/unit/test_heap tests/unit/test_jstat tests/unit/test_legacy \
	tests/unit/test_legacy_records tests/unit/test_metaspace_policy tests/unit/test_metaspace_replay \
	tests/unit/test_metrics tests/unit/test_metrics_fixtures tests/unit/test_report_writers tests/unit/test_series \
	tests/unit/test_unified tests/unit/test_whatif_heap
SHELL_TESTS = tests/manual_test.bash tests/packaging_test.bash
TESTS = $(check_PROGRAMS) $(SHELL_TESTS)
AM_TESTS_ENVIRONMENT = export GCWHY='$(abs_builddir)/gcwhy' GCWHY_SOURCE_DIR='$(abs_srcdir)';

check_LIBRARIES = libtestsupport.a
libtestsupport_a_SOURCES = \
	tests/support/support.c tests/support/support.h tests/support/timelines.c tests/support/timelines.h
LDADD = libtestsupport.a libgcwhy.a $(DEPS_LIBS) $(CMOCKA_LIBS)

EXTRA_DIST += $(SHELL_TESTS) fixtures tests/bench tests/browser tests/jvm tests/fuzz/finds tests/fuzz/run tests/fuzz/seed

.PHONY: check-jvm check-browser fuzz accuracy bench

# For example: make check-jvm JVM_CHECKS="8 21 explicit-gc 'g1-*'"
check-jvm: gcwhy$(EXEEXT)
	$(srcdir)/tests/jvm/check ./gcwhy$(EXEEXT) $(JVM_CHECKS)

check-browser: gcwhy$(EXEEXT)
	GCWHY='$(abs_builddir)/gcwhy$(EXEEXT)' python3 -B $(srcdir)/tests/browser/test_page.py

# For example: make fuzz FUZZ_SECONDS=300 FUZZ_TARGETS='legacy jstat'
FUZZ_SECONDS = 10
fuzz: gcwhy$(EXEEXT)
	$(srcdir)/tests/fuzz/run . $(FUZZ_SECONDS) $(FUZZ_TARGETS)

# tests/fuzz/run makes this, in a build folder of its own.
EXTRA_PROGRAMS += gcwhy-fuzz
gcwhy_fuzz_SOURCES = $(gcwhy_SOURCES) tests/fuzz/fuzz.c tests/fuzz/mutate.c tests/fuzz/targets.h
gcwhy_fuzz_LDFLAGS = -fsanitize=fuzzer
gcwhy_fuzz_LDADD = $(gcwhy_LDADD)

# For example: make accuracy ACCURACY_FLAGS='--seed 7 --section metaspace'
accuracy: gcwhy$(EXEEXT)
	$(srcdir)/tests/bench/accuracy ./gcwhy$(EXEEXT) $(ACCURACY_FLAGS)

# For example: make bench BENCH_FLAGS="--logs /data/logs --section targets --only '^g1:'"
bench: gcwhy$(EXEEXT)
	$(srcdir)/tests/bench/speed ./gcwhy$(EXEEXT) $(BENCH_FLAGS)
