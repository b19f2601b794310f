# Everything but the command line is an internal library, which the tests link too.
noinst_LIBRARIES = libgcwhy.a
libgcwhy_a_SOURCES = \
	src/base/alloc.c src/base/alloc.h src/base/array.h src/base/date.c src/base/date.h src/base/embedded.h \
	src/base/encoding.c src/base/encoding.h src/base/error.c src/base/error.h src/base/hash.h src/base/number.h \
	src/base/pipeline.c src/base/pipeline.h src/base/span.h src/base/stats.c src/base/stats.h src/base/suggest.c \
	src/base/suggest.h src/base/text.c src/base/text.h src/base/units.c src/base/units.h
libgcwhy_a_SOURCES += \
	src/jvm/collector.c src/jvm/collector.h src/jvm/flag_table.c src/jvm/flag_table.h src/jvm/flags.c \
	src/jvm/flags.h src/jvm/names.c src/jvm/names.h
libgcwhy_a_SOURCES += \
	src/timeline/amounts.h src/timeline/borrow.c src/timeline/borrow.h src/timeline/cycles.c src/timeline/cycles.h \
	src/timeline/event.c src/timeline/event.h src/timeline/finish.c src/timeline/finish.h src/timeline/join.c \
	src/timeline/join.h src/timeline/launch.c src/timeline/launch.h src/timeline/regions.c src/timeline/regions.h \
	src/timeline/run.c src/timeline/run.h src/timeline/window.c src/timeline/window.h
libgcwhy_a_SOURCES += \
	src/input/blocks.c src/input/blocks.h src/input/files.c src/input/files.h src/input/foreign.c \
	src/input/foreign.h src/input/gunzip.c src/input/gunzip.h src/input/json_line.c src/input/json_line.h \
	src/input/reader.c src/input/reader.h src/input/unpack.c src/input/unpack.h src/input/wrapper.c \
	src/input/wrapper.h
libgcwhy_a_SOURCES += \
	src/parse/block.c src/parse/block.h src/parse/builder.c src/parse/builder.h src/parse/decorators.c \
	src/parse/decorators.h src/parse/format.h src/parse/jstat.c src/parse/jstat_date.c src/parse/jstat_line.c \
	src/parse/jstat_line.h src/parse/jstat_row.c src/parse/jstat_row.h src/parse/legacy.c \
	src/parse/legacy_brackets.c src/parse/legacy_lines.c src/parse/legacy_pause.c src/parse/legacy_shenandoah.c \
	src/parse/legacy_state.h src/parse/legacy_summary.c src/parse/legacy_token.h src/parse/legacy_values.c \
	src/parse/parse.c src/parse/parse.h src/parse/scanner.c src/parse/scanner.h src/parse/segment.c \
	src/parse/segment.h src/parse/streams.c src/parse/streams.h src/parse/thrown.c src/parse/unified.c \
	src/parse/unified.h src/parse/unified_concurrent.c src/parse/unified_jvm.c src/parse/unified_pause.c \
	src/parse/unified_pause_part.c src/parse/unified_scan.c src/parse/unified_sizes.c
libgcwhy_a_SOURCES += \
	src/load/load.c src/load/load.h src/load/piece.c src/load/piece.h src/load/plan.c src/load/plan.h
libgcwhy_a_SOURCES += \
	src/model/estimate.h src/model/full_gc.c src/model/full_gc.h src/model/full_gc_judge.h \
	src/model/full_gc_regions.c src/model/full_gc_split.c src/model/full_gc_words.c src/model/heap.c \
	src/model/heap.h src/model/heap_flow.c src/model/heap_flow.h src/model/heap_layout.c src/model/heap_layout.h \
	src/model/heap_policy.c src/model/heap_policy.h src/model/metaspace.c src/model/metaspace.h \
	src/model/metaspace_demand.c src/model/metaspace_demand.h src/model/metaspace_fit.c \
	src/model/metaspace_hidden.c src/model/metaspace_hidden.h src/model/metaspace_jstat.c \
	src/model/metaspace_limit.c src/model/metaspace_log.c src/model/metaspace_policy.c \
	src/model/metaspace_policy.h src/model/metaspace_range.c src/model/metaspace_settings.c \
	src/model/metaspace_settings.h src/model/metaspace_simulation.c src/model/metaspace_simulation.h \
	src/model/metaspace_track.c src/model/metaspace_track.h src/model/metaspace_walk.c src/model/metaspace_walk.h \
	src/model/metaspace_walk_hit.c src/model/metaspace_walk_unload.c src/model/metaspace_walker.h \
	src/model/metaspace_words.c src/model/replay.c src/model/replay.h src/model/whatif.c src/model/whatif.h \
	src/model/whatif_heap.c src/model/whatif_heap.h src/model/whatif_metaspace.c src/model/whatif_metaspace.h
libgcwhy_a_SOURCES += \
	src/metrics/census.c src/metrics/census.h src/metrics/collections.c src/metrics/counters.c \
	src/metrics/counters.h src/metrics/cpu.c src/metrics/full_gcs.c src/metrics/heap.c src/metrics/input.c \
	src/metrics/jvm.c src/metrics/marking.c src/metrics/measure.h src/metrics/metaspace.c \
	src/metrics/metaspace_trend.c src/metrics/metrics.c src/metrics/metrics.h src/metrics/pauses.c \
	src/metrics/safepoints.c src/metrics/table/all.def src/metrics/table/collections.def \
	src/metrics/table/counters.def src/metrics/table/cpu.def src/metrics/table/full_gcs.def \
	src/metrics/table/heap.def src/metrics/table/input.def src/metrics/table/jvm.def src/metrics/table/marking.def \
	src/metrics/table/metaspace.def src/metrics/table/metaspace_trend.def src/metrics/table/pauses.def \
	src/metrics/table/safepoints.def src/metrics/trend.c src/metrics/trend.h
libgcwhy_a_SOURCES += \
	src/advise/advice.c src/advise/advice.h src/advise/arena.c src/advise/arena.h src/advise/check.c \
	src/advise/check.h src/advise/comparison.c src/advise/comparison.h src/advise/document.c src/advise/document.h \
	src/advise/document_read.c src/advise/examples.c src/advise/examples.h src/advise/expr.h \
	src/advise/expr_build.c src/advise/expr_build.h src/advise/expr_eval.c src/advise/expr_functions.c \
	src/advise/expr_label.c src/advise/expr_names.c src/advise/expr_names.h src/advise/expr_parse.c \
	src/advise/fit.c src/advise/gate.c src/advise/gate.h src/advise/merge.c src/advise/merge.h src/advise/policy.c \
	src/advise/policy.h src/advise/policy_starter.c src/advise/predict.c src/advise/profile.c src/advise/profile.h \
	src/advise/profile_saved.c src/advise/regression.c src/advise/regression.h src/advise/rule.h \
	src/advise/rules_compile.c src/advise/rules_load.c src/advise/steps.c src/advise/wording.c \
	src/advise/wording.h
libgcwhy_a_SOURCES += \
	src/analysis/analysis.c src/analysis/analysis.h src/analysis/breakdown.c src/analysis/breakdown.h \
	src/analysis/fleet.c src/analysis/fleet.h src/analysis/intervals.c src/analysis/intervals.h \
	src/analysis/series.c src/analysis/series.h src/analysis/staircase.c src/analysis/staircase.h \
	src/analysis/thinner.h src/analysis/walk.c src/analysis/walk.h src/analysis/wall_clock.h
libgcwhy_a_SOURCES += \
	src/report/arguments.h src/report/check.h src/report/check_ci.c src/report/check_text.c src/report/compare.c \
	src/report/compare.h src/report/csv_events.c src/report/csv_results.c src/report/csv_tables.h \
	src/report/csv_timelines.c src/report/csv_writer.c src/report/csv_writer.h src/report/decimal.c \
	src/report/decimal.h src/report/escape.c src/report/escape.h src/report/explain.c src/report/explain.h \
	src/report/explain_entry.c src/report/explain_entry.h src/report/explain_gc.c src/report/html.c \
	src/report/html.h src/report/html_compare.c src/report/html_compare.h src/report/html_report.c \
	src/report/html_report.h src/report/html_timeline.c src/report/json.c src/report/json.h \
	src/report/json_stream.c src/report/json_stream.h src/report/markdown.c src/report/markdown.h \
	src/report/rule_yaml.c src/report/rules.c src/report/rules.h src/report/summary.c src/report/summary.h \
	src/report/summary_caveats.c src/report/summary_figures.c src/report/summary_fleet.c \
	src/report/summary_stairs.c src/report/table.c src/report/table.h src/report/terminal.c src/report/terminal.h \
	src/report/text_report.c src/report/text_report.h src/report/whatif.h src/report/whatif_json.c \
	src/report/whatif_text.c src/report/words.c src/report/words.h

bin_PROGRAMS = gcwhy
gcwhy_SOURCES = \
	src/cli/arguments.c src/cli/arguments.h src/cli/cmd_analyze.c src/cli/cmd_check.c src/cli/cmd_compare.c \
	src/cli/cmd_csv.c src/cli/cmd_explain.c src/cli/cmd_metrics.c src/cli/cmd_rules.c src/cli/cmd_whatif.c \
	src/cli/command.c src/cli/command.h src/cli/help.c src/cli/help.h src/cli/invocation.c src/cli/output.c \
	src/cli/output.h src/cli/sides.c src/cli/sides.h
# Listed apart, because the generator of the man page and the fuzzer link the rest with a main() of their own.
nodist_gcwhy_SOURCES = src/cli/main.c
EXTRA_DIST += src/cli/main.c
gcwhy_LDADD = libgcwhy.a $(DEPS_LIBS)
gcwhy_LDFLAGS = $(STATIC_LDFLAGS)

nodist_libgcwhy_a_SOURCES = builtin_documents.c html_assets.c
CLEANFILES += $(nodist_libgcwhy_a_SOURCES) store-documents$(EXEEXT)

# The built-in rules are compiled in as the tree that the reader of users' rule files makes of them.
STORED_DOCUMENTS = src/advise/memory.yaml $(RULE_FILES)
EXTRA_DIST += $(STORED_DOCUMENTS)
EXTRA_PROGRAMS = store-documents
store_documents_SOURCES = src/cli/store_documents.c src/advise/arena.c src/advise/document_read.c \
	src/base/alloc.c src/base/encoding.c src/base/error.c src/base/text.c
store_documents_LDADD = $(DEPS_LIBS)

builtin_documents.c: store-documents$(EXEEXT) $(STORED_DOCUMENTS) Makefile
	$(AM_V_GEN)(cd $(srcdir) && '$(abs_builddir)/store-documents' $(STORED_DOCUMENTS)) > $@.new && mv $@.new $@

# The HTML report's files are compiled in as they are: see src/base/embedded.h.
HTML_ASSETS = \
	$(srcdir)/src/report/assets/axes.js $(srcdir)/src/report/assets/charts.js $(srcdir)/src/report/assets/page.js \
	$(srcdir)/src/report/assets/report.css $(srcdir)/src/report/assets/dygraphs-licence.txt
EXTRA_DIST += $(HTML_ASSETS) src/base/embed

html_assets.c: $(HTML_ASSETS) $(DYGRAPHS_DIR)/dygraph.min.js $(srcdir)/src/base/embed
	$(AM_V_GEN)$(SHELL) $(srcdir)/src/base/embed html_assets $(HTML_ASSETS) $(DYGRAPHS_DIR)/dygraph.min.js > $@.new \
		&& mv $@.new $@
