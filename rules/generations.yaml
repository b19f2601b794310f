# The sizes of the heap and its generations.
version: 1

rules:
  - id: old-fills-often
    title: The old generation fills up again and again
    thresholds:
      longest_interval: 60s
      time_share: 2%
      # So many are a pattern even in a short run.
      many: 10
    let:
      recurs: >-
        (heap_full_gc_count >= many or (heap_full_gc_count >= 3 and (rates_count or share > critical_share)))
        and span_s / heap_full_gc_count < longest_interval and share > time_share
      share: heap_full_gc_total_ms / span_s
      # Without times, the order of the collections still tells.
      outnumbers_young: not known(span_s) and heap_full_gc_count >= 3 and heap_full_gc_count > young_gc_count
    when: >-
      not first(concurrent, false)
      and (recurs or outnumbers_young or (incident_cause == 'heap-full' and heap_full_gc_count >= 3))
    severity: { use: by_cost }
    cost: heap_full_gc_total_ms
    message:
      - A full old generation forced {count(heap_full_gc_count, 'Full GC')}.
      - One came every {span_s / heap_full_gc_count}, and they took {percent(share)} of the time.
      - About {live_seen} survives them, in an old generation of {old_in_use}.
      - "{first(advised(MaxHeapSize), advised(InitialHeapSize))} makes them rarer."
    why: Each Full GC buys only the room between the live data and the end of the old generation.
    confirm: Compare `full_gc_count` after a run with the flags.
    suggest: { use: room_caveats }
    effect: { use: room_effect }
    flags: { use: more_room }
    explains: [promotion-failure, premature-promotion, frequent-young-gcs, { use: full_gc_symptoms }]
    pause_causes: heap-full
    examples:
      - given: &fills
          { jdk: 17, collector: serial, span_s: 10min, pause_count: 900, heap_full_gc_count: 40,
            heap_full_gc_total_ms: 30s, heap_max_bytes: 768M, old_max_bytes: 512M, live_set_bytes: 320M }
        expect: warning
        flags: [-Xmx1280m, -Xms1280m]
      - name: a heap that does not grow to its maximum
        given: { <<: *fills, heap_max_bytes: 4G, heap_committed_peak_bytes: 768M, old_size_bytes: 512M }
        expect: warning
        flags: [-Xms1280m]
      - name: without the live set there is no size
        given: { jdk: 11, collector: serial, span_s: 10min, heap_full_gc_count: 40, heap_full_gc_total_ms: 30s,
                 heap_committed_peak_bytes: 512M }
        expect: warning
        flags: []
        says: does not show how much heap
      - name: a log without a header gets the flags too
        given: { <<: *fills, heap_max_bytes: unknown, old_max_bytes: unknown, heap_committed_peak_bytes: 740M }
        expect: warning
        flags: [-Xmx1280m, -Xms1280m]
        says: If it is above 1.25G already, keep it.
      - name: a few seconds from the middle of a run
        given: { <<: *fills, span_s: 3.5s, end_uptime_s: 2h, pause_count: 8, pause_total_ms: 3.2s, pause_max_ms: 400ms,
                 heap_full_gc_count: 8, heap_full_gc_total_ms: 3.2s }
        expect: critical
      - name: a Full GC now and then is how these collectors work
        given: { <<: *fills, heap_full_gc_count: 4, heap_full_gc_total_ms: 3s }
        expect: quiet

  - id: heap-resize-full-gcs
    title: Full GCs run only to grow the heap
    let:
      reached: round_up(max(heap_committed_peak_bytes, first(if(young_pinned, 0M, old_size_bytes * 1.5), 0M)), 16M)
      # The JVM does not start if -Xms is above -Xmx, and the heap that it had is all that is sure to be below.
      start: first(min(reached, in_force(MaxHeapSize)), round_down(heap_committed_peak_bytes, 1M))
    when: growth_full_gc_count >= 2
    severity: { use: by_cost }
    cost: growth_full_gc_total_ms
    message:
      - "{count(growth_full_gc_count, 'Full GC')} ran because the heap had not yet grown to the size that it needed."
      - They took {growth_full_gc_total_ms}.
      - "{advised(InitialHeapSize)} starts it at the size that it reached."
    why: The heap starts at -Xms, and this collector enlarges the old generation only in a Full GC.
    confirm: Restart with the flag. These Full GCs should be gone.
    effect: "{count(full_gc_count, 'Full GC')} -> {predicted.full_gc_count}"
    flags:
      - { if: start > heap_start, then: "-Xms{start}" }
    explains: [heap-size-swings, { use: throughput_if_costly },
               { if: longest_full_gc_reason == 'heap-growth', then: long-pauses }]
    pause_causes: heap-growth
    examples:
      - given: &grows
          { jdk: 17, collector: serial, growth_full_gc_count: 4, heap_committed_peak_bytes: 230M, old_size_bytes: 160M,
            heap_max_bytes: 512M }
        expect: warning
        flags: [-Xms240m]
      - given: { <<: *grows, growth_full_gc_count: 1 }
        expect: quiet

  - id: heap-size-swings
    title: The heap shrinks and grows again
    collectors: [serial, parallel, cms, g1]
    thresholds:
      fewest_swings: 3
    # Parallel resizes its young generation all the time, at no cost.
    when: >-
      heap_swing_count >= fewest_swings and full_gc_count >= heap_swing_count and heap_start < heap_committed_peak_bytes
    severity: info
    cost: 0ms
    message:
      - The JVM gave back a fifth or more of its heap and took it again {heap_swing_count} times.
      - "{advised(InitialHeapSize)} keeps the heap at its peak, but then that memory is never returned."
    why: A heap that has shrunk fills sooner, and growing it back takes collections.
    confirm: With the flag, `heap_swing_count` should be 0.
    # A split heap starts with only two thirds of -Xms as its old generation, which is the part that swings.
    flags: >-
      -Xms{round_down(first(min(heap_committed_peak_bytes * if(split_heap, 1.5, 1), in_force(MaxHeapSize)),
                            heap_committed_peak_bytes), 1M)}
    examples:
      - given: &swings
          { jdk: 17, collector: g1, heap_swing_count: 5, full_gc_count: 9, heap_committed_peak_bytes: 300M }
        expect: info
        flags: [-Xms300m]
      - given: { <<: *swings, collector: serial }
        jvm_flags: -Xmx1g
        expect: info
        flags: [-Xms450m]
      - given: { <<: *swings, heap_swing_count: 2 }
        expect: quiet

  - id: heap-oversized
    title: The heap is far larger than the application needs
    thresholds:
      least_span: 1h
      least_heap: 1G
      live_share: 10%
      time_share: 1%
    let:
      kept: first(live_set_peak_bytes, heap_after_gc_peak_bytes)
    when: >-
      span_s >= least_span and young_gc_count + concurrent_cycle_count + full_gc_count >= rate_gcs
      and heap_committed_peak_bytes >= least_heap and pause_time_pct < time_share
      and kept < live_share * heap_committed_peak_bytes and not first(heap_full_gc_count + stall_count > 0, false)
    severity: info
    cost: 0ms
    message: In {span_s}, at most {kept} of a {heap_committed_peak_bytes} heap survived collections.
    why: A smaller heap saves memory, at the price of more frequent collections.
    confirm: Check that this log covers the application's busiest time.
    suggest: If memory is short, `gcwhy size` tells how much would do.
    examples:
      - given: &idle
          { jdk: 17, collector: g1, span_s: 2h, heap_committed_peak_bytes: 4G, pause_time_pct: 0.1%,
            live_set_peak_bytes: 200M, young_gc_count: 300, concurrent_cycle_count: 2, full_gc_count: 0 }
        expect: info
        flags: []
      - name: two young GCs prove nothing
        given: { <<: *idle, young_gc_count: 2 }
        expect: quiet
      - given: { <<: *idle, span_s: 20min }
        expect: quiet

  - id: promotion-failure
    title: Survivors did not fit in the old generation
    collectors: [serial, parallel, cms]
    let:
      fragmented: collector == 'cms' and first(fragmentation_full_gc_count >= promotion_failure_count / 2, false)
      # Only a sweep joins free blocks, so cycles must run before old gets as full as it was, but above the live data.
      failed_at: first(percent(1 - fragmentation_free_bytes / old_seen), 100%)
      trigger: >-
        max(round_down(min(failed_at, first(flag(CMSInitiatingOccupancyFraction), 75%)) - 15%, 5%),
            round_up(first(kept_pct, 0%) + 10%, 5%))
    when: promotion_failure_count > 0
    severity: { use: by_cost }
    cost: heap_full_gc_total_ms
    message:
      - >-
        {count(promotion_failure_count, 'young GC')} found no room in the old generation, and had to be redone as a
        Full GC.
      - if: fragmented
        then:
          - The old generation had {fragmentation_free_bytes} free, but in pieces that were too small.
          - CMS never compacts, so more heap is no cure.
          - "{advised(CMSInitiatingOccupancyFraction)} sweeps earlier, which joins the pieces."
        else: "{first(advised(MaxHeapSize), advised(InitialHeapSize))} makes the old generation larger."
    why: This is the slowest kind of pause, as the JVM must undo the young GC before it collects the whole heap.
    confirm: Search the log for `promotion failed` or `Promotion failed`.
    suggest: { if: fragmented, then: "If that is not enough, move to G1, which compacts.", else: { use: room_caveats } }
    effect: { use: room_effect }
    flags:
      if: fragmented
      then: ["-XX:CMSInitiatingOccupancyFraction={trigger}", "-XX:+UseCMSInitiatingOccupancyOnly"]
      else: { use: more_room }
    explains: [concurrent-full-gcs, { use: full_gc_symptoms }]
    pause_causes: heap-full
    examples:
      - given: { jdk: 17, collector: parallel, promotion_failure_count: 2, heap_max_bytes: 1G,
                 live_set_bytes: 384M }
        expect: warning
        flags: [-Xmx1536m, -Xms1536m]
      - name: more heap is no cure for fragmentation
        given: { jdk: 8, collector: cms, promotion_failure_count: 1, fragmentation_full_gc_count: 1, old_max_bytes: 10G,
                 fragmentation_free_bytes: 4G, live_set_bytes: 1G }
        expect: warning
        flags: ["-XX:CMSInitiatingOccupancyFraction=45", "-XX:+UseCMSInitiatingOccupancyOnly"]
      - given: { jdk: 17, collector: parallel, promotion_failure_count: 0 }
        expect: quiet

  - id: young-crowds-out-old
    title: The young generation leaves too little for the old
    collectors: [serial, parallel, cms]
    let:
      needs_more: heap_is_surely_tight
      # No split heap gives young more than a third by itself.
      option_is_presumed: not flags_known and not young_pinned
      young: round_down(first(if(needs_more, bigger_heap, no_size), heap_seen) / 3, 1M)
    when: >-
      young_seen >= old_seen and known(old_max_bytes)
      and (heap_full_gc_count >= 3 or fired('promotion-failure') or fired('live-set-too-large')
           or first(heap_full_gc_count > 0 and low(live_set_bytes) > old_seen, false))
    severity: [{ if: heap_overflowed, then: critical }, { use: by_cost }]
    cost: heap_full_gc_total_ms
    message:
      - The young generation has {young_seen}, and the old one, which keeps filling up, only {old_seen}.
      - Without {first(written(Xmn), written(NewRatio), written(MaxNewSize))}, the old one gets two thirds of the heap.
      - if: option_is_presumed
        then: Only an option divides the heap so. Without it, the old one gets two thirds.
      - "{advised(Xmn)} gives the old one two thirds of the heap."
    why: All long-lived data must fit in the old generation, with room for what each young GC adds.
    confirm: Compare `full_gc_count` after the change.
    effect: { use: room_effect }
    flags:
      - { if: young_pinned or option_is_presumed, then: { use: unpin_young }, else: "-Xmn{young}" }
      - { if: needs_more and not heap_leaks, then: { use: larger_heap } }
    explains: [live-set-too-large, gc-thrashing, large-object-full-gcs, { use: tight_heap_symptoms }]
    pause_causes: heap-full
    examples:
      - given: &lopsided
          { jdk: 17, collector: serial, promotion_failure_count: 1, heap_max_bytes: 96M, young_size_bytes: 64M,
            old_max_bytes: 32M, live_set_bytes: 30M }
        expect: warning
        flags: []
        remove: [-Xmn, "-XX:NewSize", "-XX:MaxNewSize", "-XX:NewRatio"]
      - name: the option goes, and no memory is added
        given: *lopsided
        jvm_flags: -Xmx96m -Xmn64m
        expect: warning
        flags: []
        remove: [-Xmn64m]
      - name: live data has outgrown the old generation, so every collection from now on is a Full GC
        given: { <<: *lopsided, promotion_failure_count: 0, heap_full_gc_count: 1, live_set_bytes: 36M }
        expect: warning
      - given: { <<: *lopsided, young_size_bytes: 32M, old_max_bytes: 64M }
        expect: quiet

  - id: young-too-small
    title: An option keeps the young generation too small
    collectors: [serial, parallel, cms]
    thresholds:
      # By default it gets a third.
      heap_share: 15%
    let:
      # Under Serial and Parallel, only an option lets old have more than two thirds. CMS caps young by itself.
      looks_pinned: >-
        not flags_known and collector != 'cms' and first(old_max_bytes > (100% - heap_share) * heap_now, false)
      is_pinned: young_pinned or first(has_flag(MaxNewSize), false)
    when: >-
      (is_pinned or looks_pinned) and young_seen < heap_share * heap_seen
      and (young_is_costly or first(fired('old-fills-often') or fired('premature-promotion'), false))
    severity: { use: by_cost }
    cost: young_pause_total_ms + first(heap_full_gc_total_ms, 0ms)
    message:
      - The young generation has only {young_seen} of a {heap_seen} heap.
      - A young GC ran every {steady_young_interval_s}, and they took {steady_young_time_pct} of the time.
      - Without {first(written(Xmn), written(NewRatio), written(MaxNewSize))}, it grows with the heap.
      - { if: looks_pinned, then: "Only an option keeps it so small. Without that, it gets a third of the heap." }
      - "{advised(Xmn)} gives it a third of the heap."
    why: A small eden fills often, and objects that would soon have died are copied and promoted instead.
    confirm: Compare `pause_total_ms` after the change.
    effect: { use: room_effect }
    flags:
      - if: collector != 'cms'
        then: { use: unpin_young }
        else: -Xmn{round_down(first(if(heap_is_surely_tight, bigger_heap, no_size), heap_seen) / 3, 1M)}
      - use: room_if_tight
    # What a small eden promotes, or cannot take, fills the old generation.
    explains:
      [frequent-young-gcs, premature-promotion, old-fills-often, promotion-failure, large-object-full-gcs,
       { use: young_symptoms }]
    pause_causes: young
    examples:
      - given: &tiny_young
          { jdk: 17, collector: serial, span_s: 100s, young_gc_count: 4000, steady_young_time_pct: 8%,
            heap_max_bytes: 768M, young_size_bytes: 16M, old_max_bytes: 752M, live_set_bytes: 150M }
        jvm_flags: -Xmx768m -Xmn16m
        expect: warning
        flags: []
        remove: [-Xmn16m]
      - name: the sizes give the option away
        given: *tiny_young
        expect: warning
        flags: []
        remove: [-Xmn, "-XX:NewSize", "-XX:MaxNewSize", "-XX:NewRatio"]
      - name: it does no harm
        given: { <<: *tiny_young, steady_young_time_pct: 0.5% }
        jvm_flags: -Xmx768m -Xmn16m
        expect: quiet

  - id: adaptive-sizing-shrinks-heap
    title: Parallel shrinks the heap until it must collect all the time
    collectors: [parallel]
    let:
      has_goal: first(has_flag(MaxGCPauseMillis), false)
      old_shrunk: >-
        first(shrunk_full_gc_count >= 3
              or (old_size_bytes < min(heap_start, old_max_bytes) / 2 and heap_full_gc_count >= 3), false)
      # With a pause goal it shrinks whichever generation misses it.
      held_by_goal: >-
        has_goal and first((young_is_costly and eden_usual < heap_seen / 10)
                           or (heap_full_gc_count >= 3 and old_size_bytes < 70% * old_max_bytes), false)
    when: old_shrunk or held_by_goal
    severity: { use: by_cost }
    cost: heap_full_gc_total_ms + if(held_by_goal, young_pause_total_ms, 0ms)
    message:
      - if: has_goal
        then: To meet {written(MaxGCPauseMillis)}, Parallel keeps its generations small, with an eden of {eden_usual}.
      - if: old_shrunk
        then: >-
          The heap started at {heap_start}, but adaptive sizing has cut the old generation to {old_size_bytes}, where it
          forced {count(heap_full_gc_count, 'Full GC')}.
      - "{advised(UseAdaptiveSizePolicy)} keeps the generations at their full size."
    why: Once Parallel meets its goal for throughput, or misses one for pauses, it gives memory back, even below -Xms.
    confirm: Compare `full_gc_count` and `young_gc_count` after the change.
    effect: { use: room_effect }
    flags:
      - { if: has_goal, then: { remove: MaxGCPauseMillis }, else: "-XX:-UseAdaptiveSizePolicy" }
      - use: room_if_tight
    suppresses: heap-oversized
    explains:
      [old-fills-often, frequent-young-gcs, premature-promotion, heap-resize-full-gcs, heap-size-swings, heap-too-small,
       promotion-failure, { use: throughput_if_costly },
       { if: longest_is_for_room or (has_goal and pause_max_ms < pause_limit), then: long-pauses }]
    pause_causes: [heap-full, { if: held_by_goal, then: young }]
    examples:
      - given: &shrunk
          { jdk: 8, collector: parallel, heap_max_bytes: 6G, heap_initial_bytes: 6G, old_size_bytes: 700M,
            old_max_bytes: 4G, heap_full_gc_count: 40, heap_full_gc_total_ms: 9s }
        expect: warning
        flags: ["-XX:-UseAdaptiveSizePolicy"]
      - given: { jdk: 17, collector: parallel, heap_max_bytes: 1G, span_s: 1min, young_gc_count: 3000,
                 steady_young_time_pct: 9%, allocated_bytes: 30G }
        jvm_flags: -XX:MaxGCPauseMillis=2
        expect: warning
        remove: ["-XX:MaxGCPauseMillis=2"]
      - given: { <<: *shrunk, old_size_bytes: 4G }
        expect: quiet

  - id: large-object-full-gcs
    title: Large objects force Full GCs
    collectors: [serial, parallel, cms]
    # While a JNI critical section holds off a young GC, objects of any size go straight to the old generation.
    when: >-
      large_object_full_gc_count >= 3
      or (fired('old-fills-often') and large_object_bytes > promoted_bytes and first(gc_locker_pause_count == 0, true))
    severity: { use: by_cost }
    cost: heap_full_gc_total_ms
    message:
      - Objects too large for the young generation filled the old one, with {count(heap_full_gc_count, 'Full GC')}.
      - if: large_object_bytes > 0M
        then: "{large_object_bytes} went there directly, against {promoted_bytes} that young GCs moved there."
      - "{first(advised(MaxHeapSize), advised(InitialHeapSize))} gives them more room in both generations."
    why: >-
      An array that does not fit in eden goes to the old generation, and stays until a Full GC however briefly it is
      used.
    confirm: A JFR recording lists the allocations as jdk.ObjectAllocationOutsideTLAB.
    suggest: [Split the large arrays or reuse them., { use: room_caveats }]
    effect: { use: room_effect }
    flags: { use: more_room }
    explains: [old-fills-often, concurrent-full-gcs, { use: full_gc_symptoms }]
    pause_causes: heap-full
    examples:
      - given: { <<: *fills, large_object_bytes: 6G, promoted_bytes: 1G }
        expect: warning
      - given: { <<: *fills, large_object_full_gc_count: 0, large_object_bytes: 10M, promoted_bytes: 7G }
        expect: quiet

  - id: premature-promotion
    title: Short-lived objects end up in the old generation
    collectors: [serial, parallel, cms]
    thresholds:
      promoted_share: 10%
      survivor_full_share: 50%
      freed_share: 50%
      time_share: 2%
    when: >-
      (fired('old-fills-often') or (rates_count and steady_pause_time_pct > time_share))
      and best(promoted_bytes) > promoted_share * best(allocated_bytes)
      and survivor_full_pct >= survivor_full_share and old_freed_pct > freed_share
    severity: { use: by_cost }
    cost: young_pause_total_ms
    message:
      - >-
        {percent(best(promoted_bytes) / best(allocated_bytes))} of all that was allocated moved to the old generation,
        and {old_freed_pct} of that died there.
      - The survivor space overflowed in {survivor_full_pct} of young GCs.
      - A larger young generation gives these objects time to die young.
    why: Garbage is cheap to collect in the young generation and costly in the old one.
    confirm: Compare `promoted_bytes` after a run with the flags. The log cannot tell how long the objects live.
    suggest: { use: room_caveats }
    effect: { use: room_effect }
    flags: { use: larger_young }
    explains: [frequent-young-gcs, old-fills-often, { use: young_symptoms },
               { if: longest_pause_kind == 'young', then: long-pauses }]
    pause_causes: young
    examples:
      - given: &overflows
          { <<: *fills, promoted_bytes: 8G, allocated_bytes: 20G, survivor_full_pct: 95%, old_freed_pct: 96%,
            young_size_bytes: 256M, heap_committed_peak_bytes: 742M, young_pause_total_ms: 40s }
        expect: warning
        flags: [-Xmx1280m, -Xms1280m]
      - name: a cache that is being filled
        given: { <<: *overflows, old_freed_pct: 5% }
        expect: quiet

  - id: frequent-young-gcs
    title: Young GCs run too often
    collectors: [serial, parallel, cms, g1]
    thresholds:
      longest_interval: 1s
      time_share: 5%
    let:
      interval: first(min(steady_young_interval_s, span_s / best(young_gc_count)), steady_young_interval_s)
    when: rates_count and interval < longest_interval and steady_young_time_pct > time_share
    severity: [{ if: steady_young_time_pct > critical_share, then: critical }, warning]
    cost: young_pause_total_ms
    message:
      - A young GC ran every {interval}, and they took {steady_young_time_pct} of the time.
      - The application allocates {best(allocation_rate_bytes_per_s)}.
      - Eden held {eden_usual} on average.
      - "{first(advised(Xmn), advised(MaxHeapSize), advised(InitialHeapSize))} makes the young generation larger."
    why: A young GC runs each time that eden is full, so twice the room means half as many.
    confirm: Compare `young_gc_count` after a run with the flags.
    suggest:
      - Find what allocates the most with an allocation profile.
      - if: >-
          not known(sized.heap_bytes)
          and not known(first(advised(Xmn), advised(MaxHeapSize), advised(InitialHeapSize)))
        then: >-
          Or give eden about {round_up(eden_usual * steady_young_time_pct / time_share, 16M)}. If no more survives each
          young GC than now, they then take under {time_share} of the time.
    effect: { use: room_effect }
    flags: { use: larger_young }
    explains:
      - use: young_symptoms
      # Where the cure is a larger heap, it is theirs too.
      - { if: "not first(young_is_small or heap_is_idle, false)", then: [old-fills-often, g1-evacuation-failure] }
      - heap-too-small
    pause_causes: young
    examples:
      - given: &busy
          { jdk: 17, collector: serial, span_s: 10min, pause_count: 9000, steady_young_interval_s: 60ms,
            steady_young_time_pct: 8%, heap_max_bytes: 300M, heap_committed_peak_bytes: 299M, young_size_bytes: 8M,
            heap_after_gc_floor_bytes: 20M }
        expect: warning
        flags: [-Xmn100m]
      - name: frequent but cheap
        given: { <<: *busy, steady_young_time_pct: 1% }
        expect: quiet
      - name: so many are no start-up, however short the run
        given: { <<: *busy, span_s: 8s, pause_count: 3000, steady_young_time_pct: 40%, steady_pause_time_pct: 44% }
        expect: critical
      - name: without the model or a small young generation, it says what it would take
        given: { <<: *busy, collector: cms, young_size_bytes: 100M, allocated_bytes: 720G, young_gc_count: 9000 }
        expect: warning
        says: give eden about 144M

  - id: tenuring-off
    title: Objects get no time to die young
    collectors: [serial, parallel, cms, g1]
    when: >-
      max_tenuring_count <= 1 and first(heap_full_gc_count, 0) + first(concurrent_cycle_count, 0) >= 3
      and first(best(promoted_bytes) > old_seen / 2, true)
    severity: [{ if: heap_full_gc_count > 0, then: warning }, info]
    cost: first(heap_full_gc_total_ms, 0ms)
    message:
      - MaxTenuringThreshold is {max_tenuring_count}, so nearly all that survives a young GC goes to the old generation.
      - That came to {promoted_bytes}.
    why: Objects that happen to be in use during a young GC then fill the old generation, which is costly to collect.
    confirm: Compare `promoted_bytes` after a run with the default.
    flags:
      - if: has_flag(MaxTenuringThreshold)
        then: { remove: MaxTenuringThreshold }
        else: -XX:MaxTenuringThreshold={if(collector == 'cms', 6, 15)}
    explains: premature-promotion
    examples:
      - given: { jdk: 17, collector: serial, max_tenuring_count: 0, heap_full_gc_count: 5 }
        jvm_flags: -XX:MaxTenuringThreshold=0
        expect: warning
        remove: ["-XX:MaxTenuringThreshold=0"]
      - given: { jdk: 17, collector: serial, max_tenuring_count: 0, heap_full_gc_count: 5 }
        expect: warning
        flags: ["-XX:MaxTenuringThreshold=15"]
      - given: { jdk: 17, collector: serial, max_tenuring_count: 15, heap_full_gc_count: 5 }
        expect: quiet
