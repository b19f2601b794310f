include tests/sources.mk

SHELL_TESTS = tests/layers_test.bash tests/manual_test.bash tests/packaging_test.bash
TESTS = $(check_PROGRAMS) $(SHELL_TESTS)
AM_TESTS_ENVIRONMENT = export GCWHY='$(abs_builddir)/gcwhy' GCWHY_SOURCE_DIR='$(abs_srcdir)';

check_LIBRARIES = libtestsupport.a
LDADD = libtestsupport.a libgcwhy.a $(DEPS_LIBS) $(CMOCKA_LIBS)

EXTRA_DIST += $(SHELL_TESTS) fixtures tests/bench tests/browser tests/jvm tests/running tests/prometheus tests/support/mock-host tests/fuzz/finds tests/fuzz/run tests/fuzz/seed

.PHONY: check-running check-prometheus bench-watch check-jvm check-browser fuzz accuracy bench

# For example: make check-jvm JVM_CHECKS="8 21 explicit-gc 'g1-*'"
check-jvm: gcwhy$(EXEEXT)
	$(srcdir)/tests/jvm/check ./gcwhy$(EXEEXT) $(JVM_CHECKS)

# For example: make check-running RUNNING_CHECKS="8 25 'counts-*'"
check-running: gcwhy$(EXEEXT)
	$(srcdir)/tests/running/check ./gcwhy$(EXEEXT) $(RUNNING_CHECKS)

check-prometheus: gcwhy$(EXEEXT)
	$(srcdir)/tests/prometheus/check ./gcwhy$(EXEEXT)

bench-watch: gcwhy$(EXEEXT)
	$(srcdir)/tests/bench/watch ./gcwhy$(EXEEXT)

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
	$(srcdir)/tests/bench/accuracy ./gcwhy$(EXEEXT) --programs set-aside $(ACCURACY_FLAGS)

# For example: make bench BENCH_FLAGS="--logs /data/logs --section targets --only '^g1:'"
bench: gcwhy$(EXEEXT)
	$(srcdir)/tests/bench/speed ./gcwhy$(EXEEXT) $(BENCH_FLAGS)
