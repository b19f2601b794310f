RULE_FILES = \
	rules/concurrent.yaml \
	rules/flags.yaml \
	rules/g1.yaml \
	rules/generations.yaml \
	rules/growth.yaml \
	rules/heap-exhaustion.yaml \
	rules/metaspace-limits.yaml \
	rules/metaspace.yaml \
	rules/pauses.yaml \
	rules/process.yaml \
	rules/requests.yaml \
	rules/host.yaml \
	rules/room.yaml \
	rules/setup.yaml \
	rules/shared.yaml
