libgcwhy_a_SOURCES += \
	src/analysis/breakdown.c src/analysis/breakdown.h src/analysis/fleet.c src/analysis/fleet.h \
	src/analysis/intervals.c src/analysis/intervals.h src/analysis/series.c src/analysis/series.h \
	src/analysis/staircase.c src/analysis/staircase.h src/analysis/thinner.h src/analysis/walk.c \
	src/analysis/walk.h src/analysis/wall_clock.h src/report/arguments.h src/report/csv_events.c \
	src/report/csv_results.c src/report/csv_tables.h src/report/csv_timelines.c src/report/csv_writer.c \
	src/report/csv_writer.h src/report/decimal.c src/report/decimal.h src/report/escape.c src/report/escape.h \
	src/report/html.c src/report/html.h src/report/html_compare.c src/report/html_compare.h \
	src/report/html_report.c src/report/html_report.h src/report/html_timeline.c src/report/json.c \
	src/report/json.h src/report/json_stream.c src/report/json_stream.h src/report/summary.c src/report/summary.h \
	src/report/summary_caveats.c src/report/summary_figures.c src/report/summary_fleet.c \
	src/report/summary_stairs.c src/report/table.c src/report/table.h src/report/terminal.c src/report/terminal.h \
	src/report/text_report.c src/report/text_report.h src/report/words.c src/report/words.h

gcwhy_SOURCES += src/cli/cmd_analyze.c src/cli/cmd_csv.c

html_asset_files = \
	$(srcdir)/src/report/assets/axes.js $(srcdir)/src/report/assets/charts.js $(srcdir)/src/report/assets/page.js \
	$(srcdir)/src/report/assets/report.css $(srcdir)/src/report/assets/dygraphs-licence.txt
EXTRA_DIST += $(html_asset_files)
nodist_libgcwhy_a_SOURCES += html_assets.c
CLEANFILES += html_assets.c

html_assets.c: $(html_asset_files) $(DYGRAPHS_DIR)/dygraph.min.js $(srcdir)/src/base/embed
	$(AM_V_GEN)$(EMBED) html_assets $(html_asset_files) $(DYGRAPHS_DIR)/dygraph.min.js > $@.tmp && mv $@.tmp $@

check_PROGRAMS += tests/unit/test_report_writers tests/unit/test_series tests/cli/test_csv tests/cli/test_reports
EXTRA_DIST += tests/browser/test_page.py tests/browser/chromium.py

.PHONY: check-browser
check-browser: gcwhy$(EXEEXT)
	GCWHY='$(abs_builddir)/gcwhy$(EXEEXT)' python3 -B $(srcdir)/tests/browser/test_page.py
