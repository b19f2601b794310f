# The sources of the library and of the command line, a folder at a time.
libgcwhy_a_SOURCES =
gcwhy_SOURCES =
libgcwhy_a_SOURCES += \
	src/analysis/analysis.c src/analysis/analysis.h src/analysis/breakdown.c src/analysis/breakdown.h \
	src/analysis/fleet.c src/analysis/fleet.h src/analysis/intervals.c src/analysis/intervals.h \
	src/analysis/outlook.c src/analysis/outlook.h src/analysis/series.c src/analysis/series.h \
	src/analysis/sizing.c src/analysis/sizing.h src/analysis/staircase.c src/analysis/staircase.h \
	src/analysis/thinning.c src/analysis/thinning.h src/analysis/walk.c src/analysis/walk.h
libgcwhy_a_SOURCES += \
	src/base/alloc.c src/base/alloc.h src/base/arena.c src/base/arena.h src/base/array.h src/base/clock.h \
	src/base/date.c src/base/date.h src/base/embedded.h src/base/encoding.c src/base/encoding.h src/base/error.c \
	src/base/error.h src/base/estimate.c src/base/estimate.h src/base/hash.h src/base/key_index.c \
	src/base/key_index.h src/base/number.h src/base/pipeline.c src/base/pipeline.h src/base/span.h \
	src/base/stats.c src/base/stats.h src/base/suggest.c src/base/suggest.h src/base/text.c src/base/text.h \
	src/base/units.c src/base/units.h src/base/unknown.h
gcwhy_SOURCES += \
	src/cli/arguments.c src/cli/arguments.h src/cli/cmd_analyze.c src/cli/cmd_check.c src/cli/cmd_compare.c \
	src/cli/cmd_csv.c src/cli/cmd_explain.c src/cli/cmd_metrics.c src/cli/cmd_rules.c src/cli/cmd_size.c \
	src/cli/cmd_watch.c src/cli/cmd_whatif.c src/cli/command.c src/cli/command.h src/cli/help.c src/cli/help.h \
	src/cli/invocation.c src/cli/output.c src/cli/output.h src/cli/sides.c src/cli/sides.h
libgcwhy_a_SOURCES += \
	src/derive/counters.c src/derive/counters.h src/derive/generations.c src/derive/generations.h \
	src/derive/live_set.c src/derive/live_set.h src/derive/step.c src/derive/step.h src/derive/stops.c \
	src/derive/stops.h src/derive/totals.c src/derive/totals.h
libgcwhy_a_SOURCES += \
	src/document/document.c src/document/document.h src/document/read.c
libgcwhy_a_SOURCES += \
	src/expr/eval.c src/expr/eval.h src/expr/expr.c src/expr/expr.h src/expr/functions.c src/expr/functions.h \
	src/expr/names.c src/expr/names.h src/expr/node.c src/expr/node.h
libgcwhy_a_SOURCES += \
	src/gate/allowance.h src/gate/budget.c src/gate/budget.h src/gate/check.c src/gate/check.h \
	src/gate/comparison.c src/gate/comparison.h src/gate/gate.c src/gate/gate.h src/gate/live_data.c \
	src/gate/live_data.h src/gate/pairing.c src/gate/pairing.h src/gate/policy.c src/gate/policy.h \
	src/gate/policy_starter.c src/gate/policy_starter.h src/gate/profile.c src/gate/profile.h \
	src/gate/profile_saved.c src/gate/regression.c src/gate/regression.h src/gate/side.c src/gate/side.h
libgcwhy_a_SOURCES += \
	src/input/blocks.c src/input/blocks.h src/input/dates.c src/input/dates.h src/input/fields.c \
	src/input/fields.h src/input/files.c src/input/files.h src/input/follow.c src/input/follow.h \
	src/input/foreign.c src/input/foreign.h src/input/guarded.c src/input/guarded.h src/input/gunzip.c \
	src/input/gunzip.h src/input/json_line.c src/input/json_line.h src/input/pasted.c src/input/pasted.h \
	src/input/process.c src/input/process.h src/input/process_use.c src/input/process_use.h src/input/reader.c \
	src/input/reader.h src/input/unpack.c src/input/unpack.h src/input/wrapper.c src/input/wrapper.h
libgcwhy_a_SOURCES += \
	src/input/export/export.c src/input/export/export.h src/input/export/json.c src/input/export/kind.h \
	src/input/export/sections.c src/input/export/table.c src/input/export/wrapped.c
libgcwhy_a_SOURCES += \
	src/jvm/collector.c src/jvm/collector.h src/jvm/ergonomics.c src/jvm/ergonomics.h src/jvm/flag_table.c \
	src/jvm/flag_table.h src/jvm/flags.c src/jvm/flags.h src/jvm/names.c src/jvm/names.h src/jvm/settings.c \
	src/jvm/settings.h src/jvm/traits.c src/jvm/traits.h
libgcwhy_a_SOURCES += \
	src/load/load.c src/load/load.h src/load/piece.c src/load/piece.h src/load/plan.c src/load/plan.h \
	src/load/running.c src/load/running.h
libgcwhy_a_SOURCES += \
	src/metrics/causes.c src/metrics/causes.h src/metrics/census.c src/metrics/census.h src/metrics/collections.c \
	src/metrics/cpu.c src/metrics/full_gcs.c src/metrics/heap.c src/metrics/heap_trend.c src/metrics/incidents.c \
	src/metrics/incidents.h src/metrics/input.c src/metrics/jvm.c src/metrics/losses.c src/metrics/marking.c \
	src/metrics/measure.h src/metrics/metaspace.c src/metrics/metaspace_trend.c src/metrics/metrics.c \
	src/metrics/metrics.h src/metrics/pauses.c src/metrics/process.c src/metrics/safepoints.c src/metrics/trend.c \
	src/metrics/trend.h
libgcwhy_a_SOURCES += \
	src/metrics/table/all.def src/metrics/table/collections.def src/metrics/table/counters.def \
	src/metrics/table/cpu.def src/metrics/table/full_gcs.def src/metrics/table/heap.def \
	src/metrics/table/heap_trend.def src/metrics/table/incidents.def src/metrics/table/input.def \
	src/metrics/table/jvm.def src/metrics/table/marking.def src/metrics/table/metaspace.def \
	src/metrics/table/metaspace_trend.def src/metrics/table/pauses.def src/metrics/table/process.def \
	src/metrics/table/safepoints.def
libgcwhy_a_SOURCES += \
	src/model/replay.c src/model/replay.h
libgcwhy_a_SOURCES += \
	src/model/full_gc/full_gc.c src/model/full_gc/full_gc.h src/model/full_gc/futile.c src/model/full_gc/futile.h \
	src/model/full_gc/judge.h src/model/full_gc/regions.c src/model/full_gc/split.c src/model/full_gc/unnamed.c
libgcwhy_a_SOURCES += \
	src/model/heap/costs.c src/model/heap/costs.h src/model/heap/demand.c src/model/heap/demand.h \
	src/model/heap/fate.c src/model/heap/fate.h src/model/heap/flags.c src/model/heap/flags.h \
	src/model/heap/forecast.c src/model/heap/forecast.h src/model/heap/layout.c src/model/heap/layout.h \
	src/model/heap/lifetimes.c src/model/heap/lifetimes.h src/model/heap/lingering.c \
	src/model/heap/lingering.h src/model/heap/live.c src/model/heap/live.h \
	src/model/heap/model.c src/model/heap/model.h \
	src/model/heap/policy.c src/model/heap/policy.h src/model/heap/replay.c src/model/heap/replay.h \
	src/model/heap/simulation.c src/model/heap/simulation.h src/model/heap/young_cost.c \
	src/model/heap/young_cost.h
libgcwhy_a_SOURCES += \
	src/model/heap/collectors/collector.h src/model/heap/collectors/concurrent.c src/model/heap/collectors/g1.c \
	src/model/heap/collectors/parallel.c src/model/heap/collectors/serial.c src/model/heap/collectors/young.c \
	src/model/heap/collectors/young.h
libgcwhy_a_SOURCES += \
	src/model/metaspace/demand.c src/model/metaspace/demand.h src/model/metaspace/hidden.c \
	src/model/metaspace/metaspace.c src/model/metaspace/metaspace.h src/model/metaspace/policy.c \
	src/model/metaspace/policy.h src/model/metaspace/settings.c src/model/metaspace/simulation.c \
	src/model/metaspace/simulation.h src/model/metaspace/track.c src/model/metaspace/track.h \
	src/model/metaspace/walk.c
libgcwhy_a_SOURCES += \
	src/model/whatif/cure.c src/model/whatif/metaspace.c src/model/whatif/metaspace.h src/model/whatif/objection.c \
	src/model/whatif/objection.h src/model/whatif/predict.c src/model/whatif/predict.h src/model/whatif/search.h \
	src/model/whatif/size.c src/model/whatif/whatif.c src/model/whatif/whatif.h
libgcwhy_a_SOURCES += \
	src/parse/aside.c src/parse/block.c src/parse/block.h src/parse/builder.c src/parse/builder.h \
	src/parse/continuity.c src/parse/decorators.c src/parse/decorators.h src/parse/format.h src/parse/parse.c \
	src/parse/parse.h src/parse/prefix.c src/parse/prefix.h src/parse/scanner.c src/parse/scanner.h \
	src/parse/segment.c src/parse/segment.h src/parse/stitch.c src/parse/stitch.h src/parse/streams.c \
	src/parse/streams.h
libgcwhy_a_SOURCES += \
	src/parse/jstat/jstat.c src/parse/jstat/line.c src/parse/jstat/line.h src/parse/jstat/row.c \
	src/parse/jstat/row.h
libgcwhy_a_SOURCES += \
	src/parse/legacy/brackets.c src/parse/legacy/legacy.c src/parse/legacy/lines.c src/parse/legacy/pause.c \
	src/parse/legacy/place.c src/parse/legacy/shenandoah.c src/parse/legacy/state.h src/parse/legacy/summary.c \
	src/parse/legacy/token.h src/parse/legacy/values.c
libgcwhy_a_SOURCES += \
	src/parse/order/order.c src/parse/order/order.h src/parse/order/place.c src/parse/order/place.h \
	src/parse/order/ties.c
libgcwhy_a_SOURCES += \
	src/parse/perfdata/file.c src/parse/perfdata/file.h src/parse/perfdata/options.c src/parse/perfdata/options.h \
	src/parse/perfdata/perfdata.c src/parse/perfdata/perfdata.h
libgcwhy_a_SOURCES += \
	src/parse/unified/concurrent.c src/parse/unified/jvm.c src/parse/unified/pause.c \
	src/parse/unified/pause_part.c src/parse/unified/place.c src/parse/unified/scan.c src/parse/unified/sizes.c \
	src/parse/unified/unified.c src/parse/unified/unified.h
libgcwhy_a_SOURCES += \
	src/report/csv/events.c src/report/csv/results.c src/report/csv/tables.h src/report/csv/timelines.c \
	src/report/csv/writer.c src/report/csv/writer.h
libgcwhy_a_SOURCES += \
	src/report/explain/entry.c src/report/explain/entry.h src/report/explain/explain.c \
	src/report/explain/explain.h src/report/explain/gc.c
libgcwhy_a_SOURCES += \
	src/report/gate/check.h src/report/gate/check_ci.c src/report/gate/check_text.c src/report/gate/compare.c \
	src/report/gate/compare.h
libgcwhy_a_SOURCES += \
	src/report/html/compare.c src/report/html/compare.h src/report/html/data.c src/report/html/data.h \
	src/report/html/explanations.c src/report/html/explanations.h src/report/html/html.c src/report/html/html.h \
	src/report/html/pack.c src/report/html/pack.h src/report/html/report.c src/report/html/report.h \
	src/report/html/size.c src/report/html/timeline.c
libgcwhy_a_SOURCES += \
	src/report/json/json.c src/report/json/json.h src/report/json/prediction.c src/report/json/prediction.h \
	src/report/json/stream.c src/report/json/stream.h
libgcwhy_a_SOURCES += \
	src/report/prometheus/prometheus.c src/report/prometheus/prometheus.h
libgcwhy_a_SOURCES += \
	src/report/rules/rule_yaml.c src/report/rules/rules.c src/report/rules/rules.h
libgcwhy_a_SOURCES += \
	src/report/text/markdown.c src/report/text/markdown.h src/report/text/report.c src/report/text/report.h \
	src/report/text/terminal.c src/report/text/terminal.h
libgcwhy_a_SOURCES += \
	src/report/watch/news.c src/report/watch/news.h
libgcwhy_a_SOURCES += \
	src/report/whatif/json.c src/report/whatif/size.c src/report/whatif/text.c src/report/whatif/whatif.h \
	src/report/whatif/words.c
libgcwhy_a_SOURCES += \
	src/report/words/decimal.c src/report/words/decimal.h src/report/words/escape.c src/report/words/escape.h \
	src/report/words/full_gc.c src/report/words/metaspace.c src/report/words/model.h src/report/words/prediction.c \
	src/report/words/prediction.h src/report/words/summary.c src/report/words/summary.h \
	src/report/words/summary_caveats.c src/report/words/summary_figures.c src/report/words/summary_fleet.c \
	src/report/words/summary_stairs.c src/report/words/summary_trouble.c src/report/words/table.c \
	src/report/words/table.h src/report/words/words.c src/report/words/words.h
libgcwhy_a_SOURCES += \
	src/rules/advice.c src/rules/advice.h src/rules/compile.c src/rules/compile.h src/rules/examples.c \
	src/rules/examples.h src/rules/finding.c src/rules/finding.h src/rules/fit.c src/rules/fit.h src/rules/judge.c \
	src/rules/judge.h src/rules/load.c src/rules/load.h src/rules/merge.c src/rules/merge.h src/rules/rule.c \
	src/rules/rule.h src/rules/steps.c src/rules/steps.h src/rules/wording.c src/rules/wording.h
libgcwhy_a_SOURCES += \
	src/timeline/ages.c src/timeline/ages.h src/timeline/amounts.h src/timeline/borrow.c src/timeline/borrow.h \
	src/timeline/cycles.c src/timeline/cycles.h src/timeline/event.c src/timeline/event.h src/timeline/facts.h \
	src/timeline/finish.c src/timeline/finish.h src/timeline/join.c src/timeline/join.h src/timeline/launch.c \
	src/timeline/launch.h src/timeline/losses.c src/timeline/losses.h src/timeline/moment.c src/timeline/moment.h \
	src/timeline/process.h src/timeline/regions.c src/timeline/regions.h src/timeline/run.c src/timeline/run.h \
	src/timeline/shows.c src/timeline/shows.h src/timeline/target.h src/timeline/window.c src/timeline/window.h
libgcwhy_a_SOURCES += \
	src/watch/checkpoint.c src/watch/checkpoint.h src/watch/levels.c src/watch/levels.h src/watch/life.c \
	src/watch/life.h src/watch/news.c src/watch/news.h src/watch/past_trouble.c src/watch/past_trouble.h \
	src/watch/source.c src/watch/source.h src/watch/thin.c src/watch/thin.h src/watch/watch.c src/watch/watch.h
