# Everything but the command line is an internal library, which the tests link too.
noinst_LIBRARIES = libgcwhy.a
bin_PROGRAMS = gcwhy
include src/sources.mk

# Listed apart, because the generator of the man page and the fuzzer link the rest with a main() of their own.
nodist_gcwhy_SOURCES = src/cli/main.c
EXTRA_DIST += src/cli/main.c
gcwhy_LDADD = libgcwhy.a $(DEPS_LIBS)
gcwhy_LDFLAGS = $(STATIC_LDFLAGS)

nodist_libgcwhy_a_SOURCES = builtin_documents.c html_assets.c
CLEANFILES += $(nodist_libgcwhy_a_SOURCES) store-documents$(EXEEXT)

# The built-in rules are compiled in as the tree that the reader of users' rule files makes of them.
STORED_DOCUMENTS = src/rules/memory.yaml $(RULE_FILES)
EXTRA_DIST += $(STORED_DOCUMENTS)
EXTRA_PROGRAMS = store-documents
store_documents_SOURCES = src/cli/store_documents.c src/base/arena.c src/document/read.c \
	src/base/alloc.c src/base/encoding.c src/base/error.c src/base/text.c
store_documents_LDADD = $(DEPS_LIBS)

builtin_documents.c: store-documents$(EXEEXT) $(STORED_DOCUMENTS) Makefile
	$(AM_V_GEN)(cd $(srcdir) && '$(abs_builddir)/store-documents' $(STORED_DOCUMENTS)) > $@.new && mv $@.new $@

# The HTML report's files are compiled in as they are: see src/base/embedded.h. The scripts run in this order.
HTML_ASSETS = \
	$(srcdir)/src/report/html/assets/report.css $(srcdir)/src/report/html/assets/dygraphs-licence.txt \
	$(srcdir)/src/report/html/assets/dom.js $(srcdir)/src/report/html/assets/words.js \
	$(srcdir)/src/report/html/assets/unpack.js $(srcdir)/src/report/html/assets/axes.js \
	$(srcdir)/src/report/html/assets/clock.js $(srcdir)/src/report/html/assets/events.js \
	$(srcdir)/src/report/html/assets/describe.js $(srcdir)/src/report/html/assets/series.js \
	$(srcdir)/src/report/html/assets/points.js $(srcdir)/src/report/html/assets/chart.js \
	$(srcdir)/src/report/html/assets/view.js $(srcdir)/src/report/html/assets/stretch.js \
	$(srcdir)/src/report/html/assets/panel.js $(srcdir)/src/report/html/assets/timeline.js \
	$(srcdir)/src/report/html/assets/size.js $(srcdir)/src/report/html/assets/page.js
EXTRA_DIST += $(HTML_ASSETS) src/base/embed

html_assets.c: $(HTML_ASSETS) $(DYGRAPHS_DIR)/dygraph.min.js $(srcdir)/src/base/embed
	$(AM_V_GEN)$(SHELL) $(srcdir)/src/base/embed html_assets $(HTML_ASSETS) $(DYGRAPHS_DIR)/dygraph.min.js > $@.new \
		&& mv $@.new $@
