# What the merge needs to know to keep the recommended flags valid, and within the memory that there is.
version: 1

thresholds:
  # The collector's own tables, as a share of the heap.
  fit_heap_overhead: 5%
  # Compiled code, the compilers' arenas, symbols and the JVM itself.
  fit_native_base: 96M
  fit_default_threads: 32

let:
  fit_heap: first(in_force(MaxHeapSize), heap_committed_peak_bytes)
  fit_metaspace: first(metaspace_committed_peak_bytes, metaspace_used_peak_bytes, permgen_committed_peak_bytes)
  fit_native: >-
    first(best(resident_native_bytes),
          fit_native_base + first(thread_count, fit_default_threads) * first(flag(ThreadStackSize), 1M))
  # The memory that the heap is a percentage of; unknown unless MaxRAMPercentage sizes it. In under 256M it may not.
  fit_ram: >-
    if(not has_flag(MaxHeapSize) and heap_max_bytes / flag(MaxRAMPercentage) >= 250M,
       heap_max_bytes / flag(MaxRAMPercentage), no_size)

in_force:
  MaxHeapSize: heap_max_bytes
  InitialHeapSize: heap_initial_bytes
  G1HeapRegionSize: region_bytes
  ParallelGCThreads: gc_thread_count
  ConcGCThreads: concurrent_gc_thread_count
