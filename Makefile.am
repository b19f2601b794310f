# One non-recursive build, with a fragment for each folder.
AM_CPPFLAGS = -include config.h -I$(srcdir)/src -I$(srcdir)/tests $(DEPS_CFLAGS) $(CMOCKA_CFLAGS)
AM_CFLAGS = -std=c11 $(WARNING_CFLAGS) $(TUNING_CFLAGS)

CLEANFILES =
EXTRA_DIST = .ci CHANGELOG.md LICENSE README.md bootstrap docs

include rules/rules.mk
include src/src.mk
include tests/tests.mk
include packaging/packaging.mk
