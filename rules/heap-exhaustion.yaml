# A heap that is full of live objects.
version: 1

rules:
  - id: heap-out-of-memory
    title: The heap ran out
    when: heap_oom_count > 0
    severity: critical
    message:
      - The JVM threw an OutOfMemoryError because the heap was full.
      - The heap's limit is {heap_now}.
      - &room_or_leak
        if: heap_leaks
        then: The heap is leaking, so a larger one would only put off the crash.
        else: "{advised(MaxHeapSize)} gives it room. If it fills that too, look for a leak."
    why: After this error a JVM often runs on, with dead threads and work half done.
    confirm: Run with the larger heap for fifteen minutes or more, and check that the heap after GC levels off.
    suggest:
      - &on_out_of_memory >-
        Add -XX:+HeapDumpOnOutOfMemoryError to see what fills the heap next time, and -XX:+ExitOnOutOfMemoryError
        so that the JVM ends and can be restarted.
    flags:
      - &bigger_heap
        if: known(bigger_heap)
        then:
          - { set: "-Xmx{bigger_heap}", at_least: least_bigger_heap }
          - { if: start_at_maximum, then: { set: "-Xms{bigger_heap}", at_least: least_bigger_heap } }
        else: -Xms{bigger_start}
    explains: &symptoms_of_a_full_heap
      [gc-thrashing, live-set-too-large, old-fills-often, heap-resize-full-gcs, premature-promotion, promotion-failure,
       g1-evacuation-failure, g1-marking-late, g1-preventive-gcs, concurrent-full-gcs, futile-marking,
       cms-concurrent-mode-failure, zgc-stalls, shenandoah-fallback, collector-never-rests, low-throughput,
       { if: longest_is_for_room, then: long-pauses }]
    examples:
      - given: &died
          { jdk: 17, collector: g1, heap_oom_count: 1, overhead_oom_count: 0, heap_max_bytes: 64M, old_max_bytes: 64M,
            live_set_bytes: 62M }
        expect: critical
        flags: [-Xmx192m]
      - name: a larger heap is no cure for a leak
        given:
          { <<: *died, end_uptime_s: 16min, heap_trend_is_live_set: true, heap_trend_point_count: 12,
            heap_trend_span_s: 14min, heap_trend_steadiness_pct: 90%, heap_trend_start_bytes: 24M,
            heap_trend_end_bytes: 62M, heap_trend_bytes_per_s: 50K/s }
        expect: critical
        flags: []
      - name: the advice keeps compressed references
        given: { <<: *died, heap_max_bytes: 24G, old_max_bytes: 24G, live_set_bytes: 23G }
        expect: critical
        flags: [-Xmx31744m]
      - given: { <<: *died, heap_oom_count: 0 }
        expect: quiet

  - id: gc-overhead-limit
    title: The JVM gave up collecting
    when: overhead_oom_count > 0
    severity: critical
    message:
      - "The JVM threw `OutOfMemoryError: GC overhead limit exceeded`: it did little but collect, and freed little."
      - The heap's limit is {heap_now}.
      - *room_or_leak
    why: The heap is full of live objects. Turning the check off with -XX:-UseGCOverheadLimit only prolongs the stall.
    confirm: Run with the larger heap for fifteen minutes or more, and check that the heap after GC levels off.
    suggest: *on_out_of_memory
    flags: *bigger_heap
    explains: *symptoms_of_a_full_heap
    examples:
      - given: { <<: *died, collector: parallel, heap_oom_count: 0, overhead_oom_count: 1 }
        expect: critical
        flags: [-Xmx192m, -Xms192m]
      - given: *died
        expect: quiet

  - id: gc-thrashing
    title: Full GCs run back to back and free almost nothing
    thresholds:
      fewest_in_a_row: 3
      time_share: 50%
    when: >-
      futile_full_gc_streak_count >= fewest_in_a_row
      and (futile_full_gc_time_pct > time_share or not known(futile_full_gc_time_pct))
    severity: critical
    message:
      - "{futile_full_gc_streak_count} Full GCs in a row each freed under 5% of the heap."
      - They began at {futile_full_gc_at_s / 1s} s, and took up to {futile_full_gc_time_pct} of the time.
      - An OutOfMemoryError is likely; look for one in the application's log.
      - *room_or_leak
    why: The heap is full of live objects, so the application gets almost no time between collections.
    confirm: Run with the larger heap for fifteen minutes or more, and check that the heap after GC levels off.
    suggest:
      - Take a heap dump with `jcmd PID GC.heap_dump FILE`, and see what holds the most memory.
      - *on_out_of_memory
    flags: *bigger_heap
    suppresses: [allocation-surge, promotion-burst, heap-size-swings, heap-growth]
    explains:
      [live-set-too-large, old-fills-often, heap-resize-full-gcs, premature-promotion, promotion-failure,
       g1-evacuation-failure, g1-marking-late, g1-preventive-gcs, concurrent-full-gcs, futile-marking,
       cms-concurrent-mode-failure, shenandoah-fallback, collector-never-rests, low-throughput,
       { if: longest_is_for_room, then: long-pauses }]
    examples:
      - given: &thrashing
          { jdk: 11, collector: g1, futile_full_gc_streak_count: 12, futile_full_gc_time_pct: 97%,
            heap_committed_peak_bytes: 64M }
        expect: critical
        flags: [-Xmx96m]
      - given: { <<: *thrashing, futile_full_gc_time_pct: 1% }
        expect: quiet

  - id: live-set-too-large
    title: Live data fills most of the heap
    thresholds:
      live_share: 70%
      fewest_points: 3
    let:
      # These three grow the heap after a collection until 40% is free, so a fuller one is at its maximum.
      live: first(old_live_bytes, live_set_bytes)
      limit_is_known: known(old_max_bytes) or one_of(collector, 'serial', 'cms', 'g1')
    when: live_set_point_count >= fewest_points and limit_is_known and live > live_share * old_seen
    severity: [{ if: rates_count and heap_full_gc_total_ms / span_s > critical_share, then: critical }, warning]
    cost: heap_full_gc_total_ms
    message:
      - >-
        {live} survives collections, which is {percent(live / old_seen)} of the
        {if(split_heap, 'old generation', 'heap')} ({old_seen}).
      - "{advised(MaxHeapSize)} leaves the collector room to work in."
    why: The less room is left, the more often the collector must go through all live data to free it.
    confirm: With the larger heap, collections of the old generation should be several times rarer.
    suggest:
      - Keep less in memory if you can, for instance in smaller caches.
      - >-
        The input does not show -Xmx. If it is below {heap_if_smaller}, raise it and -Xms to that.
    flags: *bigger_heap
    explains:
      [old-fills-often, premature-promotion, promotion-failure, g1-evacuation-failure, g1-marking-late,
       g1-preventive-gcs, concurrent-full-gcs, futile-marking, cms-concurrent-mode-failure, collector-never-rests,
       low-throughput]
    examples:
      - given: &crowded
          { jdk: 17, collector: g1, live_set_point_count: 8, live_set_bytes: 768M, heap_max_bytes: 1G,
            old_max_bytes: 1G }
        expect: warning
        flags: [-Xmx2304m]
      - given: { <<: *crowded, live_set_bytes: 600M }
        expect: quiet

  - id: soft-references-flushed
    title: The JVM emptied its soft caches to survive
    collectors: [g1]
    when: soft_reference_flush_count > 0 and heap_oom_count == 0
    severity: warning
    message:
      - >-
        The heap filled with softly held objects, and G1 cleared them in
        {count(soft_reference_flush_count, 'Full GC')}, its last try before an OutOfMemoryError.
    why: A cache of soft references grows until the heap is full. Then it is lost all at once, after long pauses.
    confirm: "`jcmd PID GC.class_histogram` lists many java.lang.ref.SoftReference objects."
    suggest:
      - Give the cache a size limit.
      - Or lower -XX:SoftRefLRUPolicyMSPerMB (1000 by default), so that unused entries go sooner.
    examples:
      - given: { jdk: 21, collector: g1, soft_reference_flush_count: 2, heap_oom_count: 0 }
        expect: warning
      - given: { jdk: 21, collector: g1, soft_reference_flush_count: 0, heap_oom_count: 0 }
        expect: quiet
