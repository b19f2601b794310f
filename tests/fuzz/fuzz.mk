EXTRA_DIST += tests/fuzz/run tests/fuzz/seed tests/fuzz/finds
check_PROGRAMS += tests/fuzz/test_finds

# tests/fuzz/run makes this, in a build folder of its own.
EXTRA_PROGRAMS += gcwhy-fuzz
gcwhy_fuzz_SOURCES = $(gcwhy_SOURCES) tests/fuzz/fuzz.c tests/fuzz/mutate.c tests/fuzz/targets.h
gcwhy_fuzz_LDFLAGS = -fsanitize=fuzzer
gcwhy_fuzz_LDADD = $(gcwhy_LDADD)

# For example: make fuzz FUZZ_SECONDS=300 FUZZ_TARGETS='legacy jstat'
FUZZ_SECONDS = 10
.PHONY: fuzz
fuzz: gcwhy$(EXEEXT)
	$(srcdir)/tests/fuzz/run . $(FUZZ_SECONDS) $(FUZZ_TARGETS)
