libgcwhy_a_SOURCES += src/model/replay.c src/model/replay.h src/model/heap.h src/model/heap_flow.h \
	src/model/full_gc.h src/model/whatif_heap.h
gcwhy_SOURCES += src/cli/cmd_explain.c
