# A test is one C file with a cmocka group: add its path here, without ".c".
check_PROGRAMS = \
	tests/cli/test_agreement tests/cli/test_check tests/cli/test_check_evidence tests/cli/test_check_noise \
	tests/cli/test_csv tests/cli/test_damaged_lines tests/cli/test_explain tests/cli/test_forms \
	tests/cli/test_heap_cases tests/cli/test_metrics_command tests/cli/test_mixtures tests/cli/test_output \
	tests/cli/test_pid tests/cli/test_real_programs tests/cli/test_reports tests/cli/test_rule_files tests/cli/test_sets \
	tests/cli/test_size tests/cli/test_usage tests/cli/test_watch tests/cli/test_whatif tests/cli/test_whatif_heap \
	tests/fuzz/test_finds tests/property/test_damage tests/property/test_exports tests/unit/test_advice \
	tests/unit/test_advice_on_logs tests/unit/test_base tests/unit/test_derive tests/unit/test_ergonomics \
	tests/unit/test_expr tests/unit/test_follow tests/unit/test_full_gc tests/unit/test_heap \
	tests/unit/test_heap_simulation tests/unit/test_jstat tests/unit/test_legacy tests/unit/test_legacy_records \
	tests/unit/test_lingering tests/unit/test_metaspace_policy tests/unit/test_metaspace_recorded \
	tests/unit/test_metaspace_replay tests/unit/test_metrics tests/unit/test_metrics_fixtures \
	tests/unit/test_model_heuristics tests/unit/test_perfdata tests/unit/test_report_writers tests/unit/test_series \
	tests/unit/test_traits tests/unit/test_trouble tests/unit/test_unified tests/unit/test_young_cost
libtestsupport_a_SOURCES = \
	tests/support/exports.c tests/support/exports.h tests/support/gate.h tests/support/support.c \
	tests/support/support.h tests/support/timelines.c tests/support/timelines.h tests/support/trials.c \
	tests/support/trials.h
