# One non-recursive build. Each fragment adds its sources, tests and data to the lists that start here.
AM_CPPFLAGS = -include config.h -I$(srcdir)/src -I$(srcdir)/tests $(DEPS_CFLAGS) $(CMOCKA_CFLAGS)
AM_CFLAGS = -std=c11 $(WARNING_CFLAGS) $(TUNING_CFLAGS)

# Everything but the command line is an internal library, which the tests link too.
noinst_LIBRARIES = libgcwhy.a
libgcwhy_a_SOURCES =
nodist_libgcwhy_a_SOURCES =

bin_PROGRAMS = gcwhy
gcwhy_SOURCES =
gcwhy_LDADD = libgcwhy.a $(DEPS_LIBS)
gcwhy_LDFLAGS = $(STATIC_LDFLAGS)
# Listed apart, because the generator of the man page links the rest of the command line with its own main().
nodist_gcwhy_SOURCES = src/cli/main.c

# A test is one C file with a cmocka group: add its path, without ".c", to check_PROGRAMS.
check_LIBRARIES = libtestsupport.a
libtestsupport_a_SOURCES = tests/support/support.c tests/support/support.h
check_PROGRAMS =
LDADD = libtestsupport.a libgcwhy.a $(DEPS_LIBS) $(CMOCKA_LIBS)
TESTS = $(check_PROGRAMS)
AM_TESTS_ENVIRONMENT = export GCWHY='$(abs_builddir)/gcwhy' GCWHY_SOURCE_DIR='$(abs_srcdir)';

BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = .ci LICENSE README.md bootstrap docs src/base/embed src/cli/main.c

# $(EMBED) NAME FILE... > OUT.c compiles files into the binary: see src/base/embedded.h.
EMBED = $(SHELL) $(srcdir)/src/base/embed

include src/reading.mk
include src/parse/legacy.mk
include src/model/metaspace.mk
include src/model/heap.mk
include src/metrics/metrics.mk
include src/advise/advise.mk
include src/report/report.mk
include fixtures/fixtures.mk
include packaging/packaging.mk
include tests/fuzz/fuzz.mk
