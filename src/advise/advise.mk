libgcwhy_a_SOURCES += \
	src/jvm/flag_table.c src/jvm/flag_table.h \
	src/advise/advice.c src/advise/advice.h \
	src/advise/arena.c src/advise/arena.h \
	src/advise/document.c src/advise/document.h src/advise/document_read.c \
	src/advise/examples.c src/advise/examples.h \
	src/advise/expr.h src/advise/expr_eval.c src/advise/expr_functions.c src/advise/expr_label.c \
	src/advise/expr_build.c src/advise/expr_build.h \
	src/advise/expr_names.c src/advise/expr_names.h src/advise/expr_parse.c \
	src/advise/merge.c src/advise/merge.h src/advise/fit.c src/advise/predict.c \
	src/advise/rule.h src/advise/rules_compile.c src/advise/rules_load.c src/advise/steps.c \
	src/advise/wording.c src/advise/wording.h \
	src/report/rules.c src/report/rules.h src/report/rule_yaml.c

# The gate.
libgcwhy_a_SOURCES += \
	src/advise/check.c src/advise/check.h \
	src/advise/comparison.c src/advise/comparison.h \
	src/advise/gate.c src/advise/gate.h \
	src/advise/policy.c src/advise/policy.h src/advise/policy_starter.c \
	src/advise/profile.c src/advise/profile.h src/advise/profile_saved.c \
	src/advise/regression.c src/advise/regression.h \
	src/report/check.h src/report/check_ci.c src/report/check_text.c \
	src/report/compare.c src/report/compare.h \
	src/report/markdown.c src/report/markdown.h
EXTRA_DIST += tests/bench/gate tests/jvm/flag-table

gcwhy_SOURCES += src/cli/cmd_rules.c src/cli/cmd_check.c src/cli/cmd_compare.c src/cli/sides.c src/cli/sides.h

check_PROGRAMS += tests/unit/test_expr tests/unit/test_advice tests/cli/test_rule_files tests/cli/test_check

# The built-in rules are compiled in as the tree that the reader of users' rule files makes of them.
include rules/rules.mk
STORED_DOCUMENTS = src/advise/memory.yaml $(RULE_FILES)
EXTRA_PROGRAMS = store-documents
store_documents_SOURCES = src/cli/store_documents.c src/advise/arena.c src/advise/document_read.c \
	src/base/alloc.c src/base/encoding.c src/base/error.c src/base/text.c
store_documents_LDADD = $(DEPS_LIBS)
nodist_libgcwhy_a_SOURCES += builtin_documents.c
CLEANFILES += builtin_documents.c store-documents$(EXEEXT)
EXTRA_DIST += $(STORED_DOCUMENTS)

builtin_documents.c: store-documents$(EXEEXT) $(STORED_DOCUMENTS) Makefile
	$(AM_V_GEN)(cd $(srcdir) && '$(abs_builddir)/store-documents' $(STORED_DOCUMENTS)) > $@.new && mv $@.new $@
