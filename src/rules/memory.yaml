# What the merge needs to know to keep the recommended flags valid, and within the memory that there is.
version: 1

thresholds:
  # The collector's own tables, as a share of the heap.
  fit_heap_overhead: 5%
  # The JVM itself, and the compilers' arenas.
  fit_native_base: 96M
  # The barriers of ZGC and Shenandoah make the compilers take this much more.
  fit_native_barriers: 32M
  # Compiled code and symbols grow with the classes. They are taken to be as large as metaspace, up to this.
  fit_native_code_max: 240M
  fit_default_threads: 32

let:
  fit_heap: first(in_force(MaxHeapSize), heap_committed_peak_bytes)
  fit_metaspace: first(metaspace_committed_peak_bytes, metaspace_used_peak_bytes, permgen_committed_peak_bytes)
  fit_code: min(first(fit_metaspace, 0M), fit_native_code_max)
  fit_native: >-
    first(best(resident_native_bytes),
          fit_native_base + fit_code + if(low_latency, fit_native_barriers, 0M)
          + first(thread_count, fit_default_threads) * first(flag(ThreadStackSize), 1M))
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
