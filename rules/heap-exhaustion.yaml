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
    confirm: Run with a larger heap for fifteen minutes or more, and check that the heap after GC levels off.
    suggest:
      - &on_out_of_memory >-
        Add -XX:+HeapDumpOnOutOfMemoryError to see what fills the heap next time, and -XX:+ExitOnOutOfMemoryError
        so that the JVM ends and can be restarted.
    flags: { use: more_room }
    explains: &symptoms_of_a_full_heap
      [gc-thrashing, live-set-too-large, heap-resize-full-gcs, zgc-stalls, shenandoah-fallback,
       g1-humongous-churn, g1-humongous-occupancy, { use: tight_heap_symptoms }]
    pause_causes: heap-full
    examples:
      - given: &died
          { jdk: 17, collector: g1, heap_oom_count: 1, overhead_oom_count: 0, heap_max_bytes: 64M, old_max_bytes: 64M,
            live_set_bytes: 62M }
        expect: critical
        flags: [-Xmx192m, -Xms192m]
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
        flags: [-Xmx31744m, -Xms31744m]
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
    confirm: Run with a larger heap for fifteen minutes or more, and check that the heap after GC levels off.
    suggest: *on_out_of_memory
    flags: { use: more_room }
    explains: *symptoms_of_a_full_heap
    pause_causes: heap-full
    examples:
      - given: { <<: *died, collector: parallel, heap_oom_count: 0, overhead_oom_count: 1 }
        expect: critical
        flags: [-Xmx256m, -Xms256m]
      - given: *died
        expect: quiet

  - id: gc-thrashing
    title: Full GCs run back to back and free almost nothing
    thresholds:
      fewest_in_a_row: 3
      time_share: 50%
      # The JVM throws an OutOfMemoryError once a second Full GC, without soft references, has not made room either.
      last_tries: 2
      least_lifetime_cost: 1min
    let:
      in_a_row: >-
        futile_full_gc_streak_count >= fewest_in_a_row
        and (futile_full_gc_time_pct > time_share or not known(futile_full_gc_time_pct))
      ends_so: >-
        first(final_futile_full_gc_count >= last_tries and best(live_set_peak_bytes) > 70% * heap_committed_peak_bytes
              and heap_committed_peak_bytes > 80% * first(heap_max_bytes, 0M), false)
      # For a large object the last try can fail however much it frees.
      gave_up: first(ends_with_last_try and not exited, false) or ends_on_large_object
      # jstat's counters can stand still for a whole dump while one Full GC runs.
      since_launch: >-
        first(old_used_pct > 98%
              and high(lifetime_full_gc_total_ms) > max(least_lifetime_cost, 90% * lifetime_pause_total_ms)
              and high(lifetime_full_gc_count) > lifetime_young_gc_count, false)
    when: in_a_row or ends_so or gave_up or since_launch
    severity: critical
    message:
      - if: in_a_row
        then:
          - "{futile_full_gc_streak_count} Full GCs in a row each freed under 5% of the heap."
          - They began at {moment(futile_full_gc_at_s)}, and took up to {futile_full_gc_time_pct} of the time.
        else:
          if: ends_so
          then: The input ends with {final_futile_full_gc_count} Full GCs that each freed under 5% of the heap.
          else:
            if: gave_up
            then: >-
              The input ends with the JVM's last try to make room:
              {if(collector == 'shenandoah', 'a compaction of the whole heap', 'two Full GCs for one allocation')}.
            else: >-
              The old generation is {old_used_pct} full, and since its launch the JVM has spent
              {high(lifetime_full_gc_total_ms)} in {count(high(lifetime_full_gc_count), 'Full GC')}.
      - use: jump_in_live_data
      - An OutOfMemoryError is likely; look for one in the application's log.
      - *room_or_leak
    why: The heap is full of live objects, so the application gets almost no time between collections.
    confirm: Run with a larger heap for fifteen minutes or more, and check that the heap after GC levels off.
    suggest:
      - Take a heap dump with `jcmd PID GC.heap_dump FILE`, and see what holds the most memory.
      - use: room_caveats
    effect: { use: room_effect }
    flags: { use: more_room }
    suppresses: [allocation-surge, promotion-burst, heap-size-swings, heap-growth]
    explains:
      [live-set-too-large, heap-resize-full-gcs, shenandoah-fallback, g1-humongous-churn, g1-humongous-occupancy,
       { if: not ends_on_large_object, then: g1-humongous-fragmentation }, large-object-full-gcs,
       { use: tight_heap_symptoms }]
    pause_causes: heap-full
    examples:
      - given: &thrashing
          { jdk: 11, collector: g1, futile_full_gc_streak_count: 12, futile_full_gc_time_pct: 97%,
            heap_committed_peak_bytes: 64M }
        expect: critical
        flags: [-Xmx192m, -Xms192m]
      - name: it had not yet loaded all its data
        given: { <<: *thrashing, from_launch: true, end_uptime_s: 3s }
        expect: critical
        flags: [-Xmx512m, -Xms512m]
      - given: { <<: *thrashing, futile_full_gc_time_pct: 1% }
        expect: quiet
      - name: the log ends with the JVM's last two tries
        given: { <<: *thrashing, futile_full_gc_streak_count: 2, final_futile_full_gc_count: 2,
                 live_set_peak_bytes: 58M }
        expect: critical
        says: ends with 2 Full GCs
      - name: the last try freed a little, but not enough for a large object
        given: &gave_up { <<: *thrashing, futile_full_gc_streak_count: 0, ends_with_last_try: true, exited: false }
        expect: critical
        says: two Full GCs for one allocation
      - name: the JVM got past its last try
        given: { <<: *gave_up, exited: true }
        expect: quiet
      - name: jstat's totals
        given: { old_used_pct: 100%, lifetime_full_gc_count: 7000, lifetime_full_gc_total_ms: 8h,
                 lifetime_pause_total_ms: 8.1h, lifetime_young_gc_count: 300 }
        expect: critical

  - id: live-set-too-large
    title: Live data fills most of the heap
    thresholds:
      live_share: 70%
      fewest_points: 3
    let:
      # These three grow the heap after a collection until 40% is free, so a fuller one is at its maximum.
      live: best(first(old_live_bytes, live_set_bytes))
      limit_is_known: known(old_max_bytes) or one_of(collector, 'serial', 'cms', 'g1')
      # A steady, quiet application can live in a crowded heap.
      harmless: >-
        first(long_enough and live < 85% * old_seen and heap_full_gc_count <= 1 and pause_time_pct < 1%
              and stall_count + evacuation_failure_count + degenerated_gc_count == 0
              and first(steady_cycle_time_pct < 25%, true), false)
    when: live_set_point_count >= fewest_points and limit_is_known and live > live_share * old_seen
    severity:
      - { if: harmless, then: info }
      - { if: rates_count and cost / span_s > critical_share, then: critical }
      - { if: heap_full_gc_count >= 3 and full_gc_max_ms > pause_limit, then: critical }
      - warning
    # Under G1 a crowded heap costs many young and mixed pauses, with or without Full GCs.
    cost: if(is_g1 and not harmless, first(best(pause_total_ms), heap_full_gc_total_ms), heap_full_gc_total_ms)
    message:
      - if: live < old_seen
        then: >-
          {live} survives collections, which is {percent(live / old_seen)} of the
          {if(split_heap, 'old generation', 'heap')} ({old_seen}).
        else: "{live} survives collections, which is more than the old generation holds ({old_seen})."
      - use: jump_in_live_data
      - "{advised(MaxHeapSize)} leaves the collector room to work in."
    why: The less room is left, the more often the collector must go through all live data to free it.
    confirm: With the larger heap, collections of the old generation should be several times rarer.
    suggest:
      - Keep less in memory if you can, for instance in smaller caches.
      - use: room_caveats
    effect: { use: room_effect }
    flags: { if: not harmless, then: { use: more_room } }
    explains:
      if: not harmless
      then:
        - use: tight_heap_symptoms
        # Their cure is then the larger heap too.
        - { if: not known(larger_region), then: [g1-humongous-churn, g1-humongous-occupancy] }
    pause_causes: heap-full
    examples:
      - given: &crowded
          { jdk: 17, collector: g1, live_set_point_count: 8, live_set_bytes: 768M, heap_max_bytes: 1G,
            old_max_bytes: 1G }
        expect: warning
        flags: [-Xmx2304m]
      - name: it costs nothing
        given: { <<: *crowded, span_s: 1d, pause_count: 900, pause_time_pct: 0.1%, heap_full_gc_count: 0,
                 stall_count: 0, evacuation_failure_count: 0, degenerated_gc_count: 0 }
        expect: info
        flags: []
      - given: { <<: *crowded, live_set_bytes: 600M }
        expect: quiet

  - id: heap-too-small
    title: A larger heap would save much of the pause time
    collectors: [serial, parallel, g1]
    thresholds:
      time_share: 3%
      least_saving: 30%
      # Where live data takes this much of the heap, half that saving is enough.
      tight_share: 45%
      # In a short run, start-up alone makes a larger heap look better, so the live data must take at least this much.
      # What young GCs leave includes garbage, so there it stands in for the live set only if the heap ran out of room.
      least_live_share: 25%
      # A heap is below its knee if doubling it saves so much of the pauses, and of the run's time. Half of that time is
      # enough in a tight heap.
      doubling_saving: 33%
      doubling_time_share: 2%
      # In a short run, doubling nearly any heap of G1 seems to save that. So there must be so many pauses, or
      # collections of the old generation, that they are no effect of start-up. With a sane heap, the tuning programs in
      # docs/accuracy.md have under 60 pauses and 3 markings, unless humongous objects set them off.
      many_pauses: 100
      many_old_gcs: 8
      many_old_gcs_if_tight: 3
    let:
      live_share: live_at_most / heap_now
      saving: 1 - best(sized.pause_total_ms) / best(pause_total_ms)
      pays: >-
        (sized.heap_bytes > heap_least_growth * heap_now and saving > least_saving)
        or (live_share > tight_share and sized.heap_bytes > heap_now and saving > least_saving / 2)
      size_pays: >-
        steady_pause_time_pct > time_share
        and (long_enough or (live_share > least_live_share and (known(live_seen) or heap_ran_out))) and pays
      is_tight: first(live_seen > tight_share * heap_now, false)
      old_gcs_recur: live_set_point_count >= if(is_tight, many_old_gcs_if_tight, many_old_gcs)
      # These set off collections in a heap of any size, and have cures that take no memory.
      has_other_cause: >-
        first(fired('heap-resize-full-gcs'), false)
        or first(humongous_pause_count > pause_count / 2 and not is_tight, false)
      keeps_collecting: >-
        (pause_count >= many_pauses or old_gcs_recur) and not has_other_cause
        and heap_committed_peak_bytes > used_heap_share * heap_now
      # Whether such a heap also runs out of room is chance. The log then shows the strain, and half the saving will do.
      is_strained: first(is_g1 and old_gcs_recur and (is_tight or pause_count >= many_pauses), false)
      least_saved: span_s * doubling_time_share / if(is_tight, 2, 1)
      saved: best(pause_total_ms) - best(doubled.pause_total_ms)
      # A tight heap that G1 keeps marking is evidence enough, as such a log hides what more room would save.
      marks_for_room: first(is_g1 and is_tight and old_gcs_recur and steady_pause_time_pct > time_share, false)
      doubling_pays: >-
        keeps_collecting and best(pause_total_ms) > least_saved
        and (marks_for_room
             or first(saved > max(best(pause_total_ms) * doubling_saving / if(is_strained, 2, 1), least_saved), false))
    when: first(pause_count >= rate_gcs and not young_pinned and (size_pays or doubling_pays), false)
    severity: [{ if: steady_pause_time_pct <= time_share, then: info }, { use: by_cost }]
    cost: first(max(best(pause_total_ms) - best(sized.pause_total_ms), saved), saved, best(pause_total_ms) / 2)
    message:
      - In a heap of {heap_now}, pauses took {steady_pause_time_pct} of the time after warm-up.
      - "{advised(MaxHeapSize)} is about where more memory stops paying."
    why: The less room there is beside the live data, the more often the collector runs, and the more it must copy.
    confirm: "`gcwhy size` shows the pause time of other sizes."
    effect: { use: room_effect }
    flags: { use: more_room }
    explains:
      [frequent-young-gcs, g1-preventive-gcs, { use: marking_in_tight_heap }, { use: throughput_if_costly },
       { if: "not first(heap_full_gc_count > 0, false)", then: g1-evacuation-failure }]
    pause_causes: young
    examples:
      - given: &cramped
          { jdk: 17, collector: g1, heap_max_bytes: 72M, pause_count: 130, pause_total_ms: 800ms, live_set_bytes: 24M,
            steady_pause_time_pct: 20%, sized.heap_bytes: 224M, sized.pause_total_ms: 300ms }
        expect: warning
      - name: a short run in a roomy heap
        given: { <<: *cramped, live_set_bytes: 12M }
        expect: quiet
      - name: a short run that does not show its live set
        given: { <<: *cramped, live_set_bytes: unknown, heap_after_gc_floor_bytes: 24M }
        expect: quiet
      - name: more memory buys little
        given: { <<: *cramped, sized.pause_total_ms: 700ms }
        expect: quiet
      - name: little is live, but the collections are many and twice the heap would halve them
        given: &below_knee
          { <<: *cramped, span_s: 10s, heap_committed_peak_bytes: 72M, live_set_bytes: 12M, steady_pause_time_pct: 8%,
            doubled.pause_total_ms: 400ms }
        expect: warning
      - name: twice the heap saves little
        given: { <<: *below_knee, doubled.pause_total_ms: 560ms }
        expect: quiet
      - name: that is enough where G1 also marks again and again
        given: { <<: *below_knee, doubled.pause_total_ms: 560ms, live_set_point_count: 15 }
        expect: warning
      - name: humongous objects set off the pauses
        given: { <<: *below_knee, humongous_pause_count: 110 }
        expect: quiet
      - name: a few collections, which may be start-up's
        given: { <<: *below_knee, pause_count: 50, live_set_point_count: 2 }
        expect: quiet
      - name: as few, but many of them mark the old generation
        given: { <<: *below_knee, pause_count: 50, live_set_point_count: 9 }
        expect: warning
      - name: a heap that has not grown to its limit
        given: { <<: *below_knee, heap_committed_peak_bytes: 40M }
        expect: quiet
      - name: a small share of the time
        given: &cheap { <<: *below_knee, span_s: 30s, steady_pause_time_pct: 2.7% }
        expect: quiet
      - name: the same in a tight heap
        given: { <<: *cheap, live_set_bytes: 40M }
        expect: info
        flags: [-Xmx128m]
      - name: a run that the model cannot follow
        given: { jdk: 17, collector: g1, heap_max_bytes: 72M, heap_committed_peak_bytes: 72M, live_set_bytes: 40M,
                 live_set_point_count: 9, span_s: 10s, pause_count: 80, pause_total_ms: 800ms,
                 steady_pause_time_pct: 8% }
        expect: warning
        flags: [-Xmx128m]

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
