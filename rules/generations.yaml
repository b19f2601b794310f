# The sizes of the heap and its generations.
version: 1

let:
  # For rules that want fewer young GCs: use a heap that is reserved but idle, or else shift it, or else add to it.
  heap_is_idle: first(heap_committed_peak_bytes < heap_now / 2, false)
  young_is_small: >-
    split_heap and not heap_is_idle and first(young_size_bytes < heap_now / 4, false)
    and first(first(live_set_bytes, heap_after_gc_floor_bytes) < heap_now / 3, false)

rules:
  - id: old-fills-often
    title: The old generation fills up again and again
    thresholds:
      longest_interval: 60s
      time_share: 2%
      # So many are a pattern even in a short run.
      many: 10
    when: >-
      not first(concurrent, false) and (heap_full_gc_count >= many or (long_enough and heap_full_gc_count >= 3))
      and span_s / heap_full_gc_count < longest_interval and heap_full_gc_total_ms / span_s > time_share
    severity: &by_full_gc_time
      [{ if: rates_count and heap_full_gc_total_ms / span_s > critical_share, then: critical }, warning]
    cost: heap_full_gc_total_ms
    message:
      - >-
        A full old generation forced {count(heap_full_gc_count, 'Full GC')}, one every {span_s / heap_full_gc_count}.
        They took {percent(heap_full_gc_total_ms / span_s)} of the time.
      - About {live_set_bytes} survives them, in an old generation of {old_in_use}.
      - "{first(advised(MaxHeapSize), advised(InitialHeapSize))} makes them rarer."
    why: Each Full GC buys only the room between the live data and the end of the old generation.
    confirm: Compare `full_gc_count` after a run with the flags.
    suggest:
      - &heap_if_smaller >-
        The input does not show -Xmx. If it is below {heap_if_smaller}, raise it and -Xms to that.
    effect: "{count(full_gc_count, 'Full GC')} -> {predicted.full_gc_count}"
    flags:
      - &bigger_heap
        if: known(bigger_heap)
        then:
          - { set: "-Xmx{bigger_heap}", at_least: least_bigger_heap }
          - { if: start_at_maximum, then: { set: "-Xms{bigger_heap}", at_least: least_bigger_heap } }
        else: -Xms{bigger_start}
    explains: [low-throughput, promotion-failure, { if: longest_is_for_room, then: long-pauses }]
    examples:
      - given: &fills
          { jdk: 17, collector: serial, span_s: 10min, pause_count: 900, heap_full_gc_count: 40,
            heap_full_gc_total_ms: 30s, heap_max_bytes: 768M, old_max_bytes: 512M, live_set_bytes: 320M }
        expect: warning
        flags: [-Xmx1440m, -Xms1440m]
      - name: a heap that does not grow to its maximum
        given: { <<: *fills, heap_max_bytes: 4G, heap_committed_peak_bytes: 768M, old_size_bytes: 512M }
        expect: warning
        flags: [-Xms1440m]
      - name: a guess could lower an unknown -Xmx
        given: { jdk: 11, collector: serial, span_s: 10min, heap_full_gc_count: 40, heap_full_gc_total_ms: 30s,
                 heap_committed_peak_bytes: 512M }
        expect: warning
        flags: []
        says: below 768M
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
    severity: warning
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
    explains: heap-size-swings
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
      span_s >= least_span and heap_committed_peak_bytes >= least_heap and pause_time_pct < time_share
      and kept < live_share * heap_committed_peak_bytes
    severity: info
    message: In {span_s}, at most {kept} of a {heap_committed_peak_bytes} heap survived collections.
    why: A smaller heap saves memory, at the price of more frequent collections.
    confirm: Check that this log covers the application's busiest time.
    suggest: If memory is short, try -Xmx and -Xms of {max(round_up(4 * kept, 64M), 256M)}.
    examples:
      - given: &idle
          { jdk: 17, collector: g1, span_s: 2h, heap_committed_peak_bytes: 4G, pause_time_pct: 0.1%,
            live_set_peak_bytes: 200M }
        expect: info
        flags: []
      - given: { <<: *idle, span_s: 20min }
        expect: quiet

  - id: promotion-failure
    title: Survivors did not fit in the old generation
    collectors: [serial, parallel, cms]
    when: promotion_failure_count > 0
    severity: warning
    cost: heap_full_gc_total_ms
    message:
      - >-
        {count(promotion_failure_count, 'young GC')} found no room in the old generation, and had to be redone as a
        Full GC.
      - "{first(advised(MaxHeapSize), advised(InitialHeapSize))} makes the old generation larger."
    why: This is the slowest kind of pause, as the JVM must undo the young GC before it collects the whole heap.
    confirm: Search the log for `promotion failed` or `Promotion failed`.
    suggest:
      - *heap_if_smaller
      - if: collector == 'cms'
        then: If the old generation had free space then, it is fragmented. CMS never compacts; G1 does.
    flags: *bigger_heap
    explains: concurrent-full-gcs
    examples:
      - given: { jdk: 17, collector: parallel, promotion_failure_count: 2, heap_max_bytes: 1G }
        expect: warning
        flags: [-Xmx1536m, -Xms1536m]
      - given: { jdk: 17, collector: parallel, promotion_failure_count: 0 }
        expect: quiet

  - id: young-crowds-out-old
    title: The young generation leaves too little for the old
    collectors: [serial, parallel, cms]
    let:
      # Whether the live data would crowd even two thirds of today's heap.
      needs_more: first(live_set_bytes > heap_seen / 2, false)
      young: round_down(first(if(needs_more, bigger_heap, no_size), heap_seen) / 3, 1M)
    when: young_size_bytes >= old_seen and (fired('old-fills-often') or fired('promotion-failure'))
    severity: *by_full_gc_time
    cost: heap_full_gc_total_ms
    message:
      - The young generation has {young_size_bytes}, and the old one, which keeps filling up, only {old_seen}.
      - "{advised(Xmn)} gives the old one two thirds of the heap."
    why: All long-lived data must fit in the old generation, with room for what each young GC adds.
    confirm: Compare `full_gc_count` after a run with the flag.
    flags:
      - -Xmn{young}
      - { if: not has_flag(Xmn), then: { remove: NewSize MaxNewSize NewRatio } }
      - { if: needs_more, then: *bigger_heap }
    explains: [old-fills-often, promotion-failure, live-set-too-large, premature-promotion, low-throughput]
    examples:
      - given: &lopsided
          { jdk: 17, collector: serial, promotion_failure_count: 1, heap_max_bytes: 96M, young_size_bytes: 64M,
            old_max_bytes: 32M, live_set_bytes: 30M }
        expect: warning
        flags: [-Xmn32m]
      - given: { <<: *lopsided, young_size_bytes: 32M, old_max_bytes: 64M }
        expect: quiet

  - id: large-object-full-gcs
    title: Large objects force Full GCs
    collectors: [serial, parallel, cms]
    # While a JNI critical section holds off a young GC, objects of any size go straight to the old generation.
    when: >-
      large_object_full_gc_count >= 3
      or (fired('old-fills-often') and large_object_bytes > promoted_bytes and first(gc_locker_pause_count == 0, true))
    severity: *by_full_gc_time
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
    suggest: [Split the large arrays or reuse them., *heap_if_smaller]
    flags: *bigger_heap
    explains: [old-fills-often, low-throughput, concurrent-full-gcs]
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
      (fired('old-fills-often') or (long_enough and steady_pause_time_pct > time_share))
      and best(promoted_bytes) > promoted_share * best(allocated_bytes)
      and survivor_full_pct >= survivor_full_share and old_freed_pct > freed_share
    severity: warning
    cost: heap_full_gc_total_ms
    message:
      - >-
        {percent(best(promoted_bytes) / best(allocated_bytes))} of all that was allocated moved to the old generation,
        and {old_freed_pct} of that died there.
      - The survivor space overflowed in {survivor_full_pct} of young GCs.
      - A larger young generation gives these objects time to die young.
    why: Garbage is cheap to collect in the young generation and costly in the old one.
    confirm: Compare `promoted_bytes` after a run with the flags. The log cannot tell how long the objects live.
    suggest: *heap_if_smaller
    flags: &larger_young
      - if: heap_is_idle
        then: -Xms{min(heap_now, round_up(4 * heap_committed_peak_bytes, 16M))}
        else:
          - if: young_is_small
            then:
              - -Xmn{round_down(heap_now / 3, 1M)}
              - { if: not has_flag(Xmn), then: { remove: NewSize MaxNewSize NewRatio } }
            else:
              - *bigger_heap
              # A fixed young generation would not grow with the heap.
              - { if: split_heap and known(bigger_heap) and young_pinned, then: { remove: Xmn NewSize MaxNewSize } }
    examples:
      - given: &overflows
          { <<: *fills, promoted_bytes: 8G, allocated_bytes: 20G, survivor_full_pct: 95%, old_freed_pct: 96%,
            young_size_bytes: 256M, heap_committed_peak_bytes: 742M }
        expect: warning
        flags: [-Xmx1440m, -Xms1440m]
      - name: a cache that is being filled
        given: { <<: *overflows, old_freed_pct: 5% }
        expect: quiet

  - id: frequent-young-gcs
    title: Young GCs run too often
    collectors: [serial, parallel, cms, g1]
    thresholds:
      longest_interval: 1s
      time_share: 5%
    when: rates_count and steady_young_interval_s < longest_interval and steady_young_time_pct > time_share
    severity: [{ if: steady_young_time_pct > critical_share, then: critical }, warning]
    cost: young_pause_total_ms
    message:
      - A young GC ran every {steady_young_interval_s}, and they took {steady_young_time_pct} of the time.
      - The application allocates {best(allocation_rate_bytes_per_s)}.
      - The young generation has {young_size_bytes}.
      - "{first(advised(Xmn), advised(MaxHeapSize), advised(InitialHeapSize))} makes the young generation larger."
    why: A young GC runs each time that eden is full, so twice the room means half as many.
    confirm: Compare `young_gc_count` after a run with the flags.
    suggest: [Find what allocates the most with an allocation profile., *heap_if_smaller]
    effect: "{count(young_gc_count, 'young GC')} -> {predicted.young_gc_count}"
    flags: *larger_young
    explains: low-throughput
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

  - id: tenuring-off
    title: Objects get no time to die young
    collectors: [serial, parallel, cms, g1]
    when: >-
      max_tenuring_count <= 1 and first(heap_full_gc_count, 0) + first(concurrent_cycle_count, 0) >= 3
      and first(best(promoted_bytes) > old_seen / 2, true)
    severity: [{ if: heap_full_gc_count > 0, then: warning }, info]
    cost: heap_full_gc_total_ms
    message:
      - MaxTenuringThreshold is {max_tenuring_count}, so nearly all that survives a young GC goes to the old generation.
      - That came to {promoted_bytes}.
    why: Objects that happen to be in use during a young GC then fill the old generation, which is costly to collect.
    confirm: Compare `promoted_bytes` after a run with the default.
    flags:
      - if: has_flag(MaxTenuringThreshold)
        then: { remove: MaxTenuringThreshold }
        else: -XX:MaxTenuringThreshold={if(collector == 'cms', 6, 15)}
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
