# The cures for a lack of room, which many rules share. The model chooses the values. Those below stand in where it
# cannot simulate the run, such as under CMS, for a few pasted lines, or for a JVM that died.
version: 1

thresholds:
  # The heap should be this many times the live set. It takes one more where young is set apart, or where the
  # application goes on allocating during a whole collection.
  heap_live_factor: 3
  # How much more than it had loaded a JVM is taken to need, if it ran out of heap while starting. Of the real
  # programs in docs/accuracy.md, half still paused far more than they should with 1.5.
  unloaded_factor: 2
  # Such a JVM has not shown how fast it allocates either, and in a small heap a multiple of the live set leaves little
  # for eden. Without this much more, those programs got a tenth less heap than is sane for them.
  unloaded_eden: 128M
  # A heap that never grew beyond this share of its limit was not held back by the limit.
  used_heap_share: 70%
  # With less than this many times the live set, a larger heap is not worth a restart.
  heap_least_growth: 1.5
  # The largest heap that is sure to keep compressed references.
  compressed_heap_limit: 31G
  # An option that holds the young generation down is worth removing from this share of the time on.
  pinned_young_share: 2%

let:
  # A heap that ran out of room has grown as far as it can, so there its size stands in for an unknown -Xmx.
  heap_ran_out: >-
    first(heap_oom_count + overhead_oom_count > 0, false) or first(fired('gc-thrashing'), false)
    or first(evacuation_failure_count + stall_count > 0, false)
  heap_now: first(in_force(MaxHeapSize), if(heap_ran_out, heap_committed_peak_bytes, no_size))
  heap_start: first(in_force(InitialHeapSize), 0M)
  heap_seen: first(heap_now, heap_committed_peak_bytes)
  old_seen: first(old_max_bytes, if(split_heap, old_size_bytes, heap_committed_peak_bytes))
  young_seen: >-
    first(if(split_heap, min(flag(MaxNewSize), heap_now - old_max_bytes), no_size), flag(MaxNewSize),
          young_size_bytes, heap_committed_peak_bytes - old_size_bytes)
  # A split heap can run Full GCs for ever without growing to -Xmx. Then it is -Xms that must rise.
  heap_is_unused: >-
    split_heap and not heap_ran_out and first(heap_committed_peak_bytes < heap_now * used_heap_share, false)
  old_in_use: if(heap_is_unused, old_size_bytes, old_seen)

  # A JVM that died of a full heap held at least all of it. One that died as it started was still loading its data.
  heap_overflowed: >-
    first(heap_oom_count + overhead_oom_count > 0, false) or first(fired('gc-thrashing'), false)
  # The log ends with a Full GC that freed nothing for a humongous object. With that, the JVM needed all the heap.
  ends_on_large_object: >-
    first(is_g1 and fragmentation_full_gc_count >= 2 and final_futile_full_gc_count > 0 and not exited, false)
  live_seen: >-
    if(ends_on_large_object, heap_seen,
       if(heap_overflowed, first(best(live_set_peak_bytes), best(live_set_bytes), heap_seen), best(live_set_bytes)))
  live_at_most: first(live_seen, heap_after_gc_floor_bytes)
  died_loading: heap_overflowed and first(not past_start_up and from_launch, false)
  live_expected: live_seen * if(died_loading, unloaded_factor, 1)
  heap_needed: live_expected * (heap_live_factor + if(is_g1, 0, 1)) + if(died_loading, unloaded_eden, 0M)
  heap_wanted: round_up(heap_needed, if(heap_needed > 2G, 256M, 16M))
  heap_advised: >-
    if(heap_seen < 32G and not first(collector == 'zgc', false), min(heap_wanted, compressed_heap_limit), heap_wanted)
  # Unknown where a larger heap is no cure.
  bigger_heap: if(not heap_leaks and heap_advised > 1.1 * heap_seen, heap_advised, no_size)
  least_bigger_heap: max(live_seen * heap_least_growth, heap_seen + live_seen / 4)
  bigger_start: >-
    if(heap_is_unused and not heap_leaks and min(heap_wanted, heap_now) > heap_start, min(heap_wanted, heap_now),
    no_size)
  # A split heap grows only after Full GCs, so it gains little from -Xmx alone. One that was full will fill again.
  start_at_maximum: split_heap or heap_overflowed or first(in_force(InitialHeapSize) >= heap_now, false)
  heap_if_smaller: if(known(heap_now), no_size, bigger_heap)
  # Whether the live data would crowd the heap even with the default split.
  tight_live: heap_seen * if(split_heap, 45%, 60%)
  heap_is_tight: first(live_seen > tight_live, false)
  # A harmful option also leaves garbage in what looks like live data, so only what is proven counts against it.
  heap_is_surely_tight: first(low(live_set_bytes) > tight_live, false)

  young_is_costly: >-
    first(fired('frequent-young-gcs'), false)
    or first(young_gc_count >= rate_gcs and steady_young_time_pct > pinned_young_share, false)
  eden_usual: best(allocated_bytes) / best(young_gc_count)
  # For fewer young GCs: use a heap that is reserved but idle, or else shift it, or else add to it.
  heap_is_idle: first(heap_committed_peak_bytes < heap_now / 2, false)
  young_is_small: split_heap and not heap_is_idle and first(min(young_seen, 2 * eden_usual), young_seen) < heap_seen / 4
  young_fits: first(live_at_most < heap_seen / 3, false) or first(young_seen > heap_seen / 4, false)
  young_wanted: max(if(young_fits, heap_seen, bigger_heap) / 3, first(young_seen, 0M))

lists:
  larger_heap:
    # The heap that is reserved would do, if the JVM used it.
    if: heap_is_unused and heap_wanted <= heap_now and known(bigger_start)
    then: -Xms{bigger_start}
    else:
      - { choose: "-Xmx{bigger_heap}", at_least: least_bigger_heap }
      - choose: -Xms{if(start_at_maximum, first(bigger_heap, bigger_start), no_size)}
        at_least: least_bigger_heap
  more_room:
    if: not heap_leaks
    then: [{ try_removing: Xmn NewSize MaxNewSize NewRatio MaxGCPauseMillis }, { use: larger_heap }]
  # Where an option does the harm, memory is added only if the heap would be tight without that option too.
  room_if_tight: { if: heap_is_surely_tight and not heap_leaks, then: { use: larger_heap } }
  unpin_young: { remove_if_set: Xmn NewSize MaxNewSize NewRatio }
  larger_young:
    if: not heap_leaks
    then:
      - try_removing: Xmn NewSize MaxNewSize NewRatio MaxGCPauseMillis MaxTenuringThreshold SurvivorRatio
      - if: split_heap and (young_is_small or young_pinned)
        then:
          choose: -Xmn{if(young_is_small, round_down(young_wanted, if(young_wanted > 1G, 256M, 1M)), no_size)}
      - if: heap_is_idle
        # A third of the heap is young, and should last for a second.
        then: { choose: "-Xms{min(heap_now, round_up(3 * best(allocation_rate_bytes_per_s) * 1s, 16M))}" }
        else: { if: "not first(young_is_small and young_fits, false)", then: { use: larger_heap } }
  room_effect:
    - { if: heap_full_gc_count > 0, then: "{count(full_gc_count, 'Full GC')} -> {predicted.full_gc_count};" }
    - { if: stall_count > 0, then: "{count(stall_count, 'stall')} -> {predicted.stall_count};" }
    - if: not first(heap_full_gc_count + stall_count > 0, false) and not low_latency
      then: "{count(young_gc_count, 'young GC')} -> {predicted.young_gc_count};"
    - pauses {pause_total_ms} -> {predicted.pause_total_ms}
  room_caveats:
    - if: known(advised(MaxHeapSize))
      then: The input does not show -Xmx. If it is above {heap_if_smaller} already, keep it.
    - if: not heap_leaks and not known(live_seen) and not known(sized.heap_bytes)
      then: This input does not show how much heap would do. `gcwhy size` can tell from some minutes of detailed log.
