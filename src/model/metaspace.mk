libgcwhy_a_SOURCES += \
	src/model/estimate.h \
	src/model/metaspace.c src/model/metaspace.h \
	src/model/metaspace_policy.c src/model/metaspace_policy.h \
	src/model/whatif_metaspace.h
gcwhy_SOURCES += src/cli/cmd_whatif.c
