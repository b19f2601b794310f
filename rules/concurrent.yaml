# Concurrent collectors that do not keep up: CMS, ZGC, Shenandoah, and what they share with G1.
version: 1

let:
  # The live data, as a share of what the marking trigger is a share of.
  kept_pct: >-
    min(percent(first(best(old_live_bytes), live_at_most) / if(split_heap, old_seen, heap_seen)), 100%)

rules:
  - id: concurrent-full-gcs
    title: A concurrent collector ran Full GCs
    collectors: [g1, cms]
    let:
      # jstat may not show why, but no Full GC is routine under G1.
      unexplained: is_g1 and low(heap_full_gc_count) == 0 and unexplained_full_gc_count > 0
    when: heap_full_gc_count > 0 or first(unexplained, false)
    severity: { use: by_cost }
    cost: if(unexplained, best(full_gc_total_ms), heap_full_gc_total_ms)
    message:
      - if: unexplained
        then: >-
          G1 ran {count(unexplained_full_gc_count, 'Full GC')}. The input does not show why: the heap may have been
          full, or code may have called System.gc().
        else: A lack of room in the heap forced {count(heap_full_gc_count, 'Full GC')}.
      - That took {cost}.
      - "{first(advised(MaxHeapSize), advised(InitialHeapSize))} gives the collector more time to finish its work."
    why: This collector is meant to free old objects while the application runs. A Full GC stops every thread instead.
    confirm: "`gcwhy explain` gives the reason for each."
    suggest: { use: room_caveats }
    effect: { use: room_effect }
    flags: { if: "not first(unexplained, false)", then: { use: more_room } }
    explains: { use: full_gc_symptoms }
    pause_causes: heap-full
    examples:
      - given: { jdk: 17, collector: g1, heap_full_gc_count: 2, heap_max_bytes: 1G, live_set_bytes: 512M }
        expect: warning
        flags: [-Xmx1536m]
      - given: { jdk: 17, collector: g1, heap_full_gc_count: 0 }
        expect: quiet

  - id: futile-marking
    title: Marking runs all the time and frees nothing
    collectors: [g1, cms]
    thresholds:
      fewest_in_a_row: 10
      highest_trigger: 80%
    let:
      trigger: round_up(max(kept_pct + 15%, if(is_g1, 45%, 70%)), 5%)
      given_trigger: first(flag(InitiatingHeapOccupancyPercent), flag(CMSInitiatingOccupancyFraction), 0)
      # A later start would bring more Full GCs where there are some already.
      raises_trigger: >-
        first(trigger <= highest_trigger and trigger > given_trigger, false) and not first(heap_full_gc_count > 0,
        false)
    # CMS needs no young GC to begin a cycle, so its cycles are back to back only if they fill the time.
    when: futile_cycle_streak_count >= fewest_in_a_row and (is_g1 or steady_cycle_time_pct > 25%)
    severity: warning
    cost: 0ms
    message:
      - "{futile_cycle_streak_count} marking cycles ran back to back, and each freed under 2% of the heap."
      - Live data takes about {kept_pct} of the {if(is_g1, 'heap', 'old generation')}.
      - "{advised(InitiatingHeapOccupancyPercent)} puts the trigger for marking above that."
      - "{advised(CMSInitiatingOccupancyFraction)} puts the trigger for marking above that."
      - "{advised(MaxHeapSize)} brings that below the trigger for marking."
    why: A cycle starts when the old data passes a trigger. If live data alone is above it, each cycle starts the next.
    confirm: Compare `concurrent_cycle_count` after the change.
    suggest: { if: not raises_trigger, then: { use: room_caveats } }
    flags:
      - if: raises_trigger
        then: ["-XX:InitiatingHeapOccupancyPercent={trigger}", "-XX:CMSInitiatingOccupancyFraction={trigger}"]
        else: { use: more_room }
    explains: collector-never-rests
    examples:
      - given: &futile
          { jdk: 17, collector: g1, futile_cycle_streak_count: 12, heap_max_bytes: 128M, live_set_bytes: 52M }
        expect: warning
        flags: ["-XX:InitiatingHeapOccupancyPercent=60"]
      - given: { <<: *futile, live_set_bytes: 100M, old_max_bytes: 128M }
        expect: warning
        flags: [-Xmx304m]
      - given: { <<: *futile, futile_cycle_streak_count: 4 }
        expect: quiet

  - id: long-remark
    title: Remark pauses are long
    collectors: [g1, cms]
    when: remark_max_ms > pause_limit
    severity: warning
    cost: remark_max_ms
    message:
      - The pause that ends marking took up to {remark_max_ms}.
      - "{advised(CMSScavengeBeforeRemark)} empties eden first, so that there is less to scan."
    why: Remark processes references and unloads classes. Under CMS it also scans the whole young generation.
    confirm: "`-Xlog:gc*,gc+phases=debug` (JDK 8 `-XX:+PrintReferenceGC`) shows which part is slow."
    flags: -XX:+CMSScavengeBeforeRemark
    explains:
      - { if: longest_pause_kind == 'remark', then: long-pauses }
      - { if: "one_of('marking', incident_cause, costliest_pause_cause)", then: low-throughput }
    pause_causes: marking
    examples:
      - given: { jdk: 8, collector: cms, remark_max_ms: 2s }
        expect: warning
        flags: ["-XX:+CMSScavengeBeforeRemark"]
      - given: { jdk: 8, collector: cms, remark_max_ms: 300ms }
        expect: quiet

  - id: mark-stack-overflow
    title: Marking had to start again
    collectors: [g1, cms]
    when: mark_overflow_count > 0
    severity: [{ if: mark_overflow_count >= 3, then: warning }, info]
    cost: 0ms
    message:
      - The mark stack overflowed {count(mark_overflow_count, 'time')}, and each time marking began again.
      - "{advised(MarkStackSize)} starts with a larger one."
    why: Long chains of objects fill the stack. While marking repeats, the heap goes on filling.
    confirm: Search the log for `overflow`.
    flags:
      # The flag counts entries, and its default is 4M of them.
      - -XX:MarkStackSize={max(16M, 4 * first(flag(MarkStackSize), 0M))}
      - remove: MarkStackSizeMax
    examples:
      - given: { jdk: 17, collector: g1, mark_overflow_count: 5 }
        expect: warning
        flags: ["-XX:MarkStackSize=16m"]
      - given: { jdk: 17, collector: g1, mark_overflow_count: 0 }
        expect: quiet

  - id: cms-concurrent-mode-failure
    title: CMS finished too late
    collectors: [cms]
    let:
      # The trigger must stay well above the live data, or marking never stops.
      trigger: round_down(min(70%, first(flag(CMSInitiatingOccupancyFraction), cycle_trigger_pct, 92%) - 10%), 5%)
      can_start_earlier: first(kept_pct + 10% <= trigger, false)
    when: concurrent_mode_failure_count > 0
    severity: [{ if: concurrent_mode_failure_count >= 3 and full_gc_max_ms > pause_limit, then: critical }, warning]
    cost: heap_full_gc_total_ms
    message:
      - >-
        The old generation filled up before CMS had finished its cycle, which forced
        {count(concurrent_mode_failure_count, 'Full GC')}.
      - The longest Full GC took {full_gc_max_ms}.
      - "{advised(CMSInitiatingOccupancyFraction)} starts the cycles earlier."
      - "{first(advised(MaxHeapSize), advised(InitialHeapSize))} gives them more time."
    why: CMS then compacts the whole heap with a single thread, which is its longest pause.
    confirm: Compare `concurrent_mode_failure_count` after a run with the flags.
    suggest: { if: not can_start_earlier, then: { use: room_caveats } }
    flags:
      - if: can_start_earlier
        then: ["-XX:CMSInitiatingOccupancyFraction={trigger}", "-XX:+UseCMSInitiatingOccupancyOnly"]
        else: { use: more_room }
    explains: [concurrent-full-gcs, promotion-failure, { use: full_gc_symptoms }]
    pause_causes: heap-full
    examples:
      - given: &cms
          { jdk: 8, collector: cms, concurrent_mode_failure_count: 2, heap_max_bytes: 3G, old_max_bytes: 2G,
            live_set_bytes: 600M }
        expect: warning
        flags: ["-XX:CMSInitiatingOccupancyFraction=70", "-XX:+UseCMSInitiatingOccupancyOnly"]
      - name: an earlier start is no use if live data is above the trigger
        given: { <<: *cms, live_set_bytes: 1280M }
        expect: warning
        flags: [-Xmx5120m, -Xms5120m]
      - given: { <<: *cms, concurrent_mode_failure_count: 0 }
        expect: quiet

  - id: cms-incremental-mode
    title: CMS runs in its incremental mode
    collectors: [cms]
    let:
      is_late: first(concurrent_mode_failure_count > 0, false)
    when: first(incremental_cms, false) or first(flag(CMSIncrementalMode), false)
    severity:
      - { if: concurrent_mode_failure_count >= 3 and full_gc_max_ms > pause_limit, then: critical }
      - { if: is_late, then: warning }
      - info
    cost: if(is_late, heap_full_gc_total_ms, 0ms)
    message:
      - With -XX:+CMSIncrementalMode, CMS works only in short slices, and ignores CMSInitiatingOccupancyFraction.
      - if: is_late
        then: >-
          Its cycles finished too late, which forced {count(concurrent_mode_failure_count, 'Full GC')} of up to
          {full_gc_max_ms}.
    why: That mode was made for machines with one or two CPUs. On others it only makes each cycle take much longer.
    confirm: Compare `concurrent_mode_failure_count` after a run without it.
    flags:
      if: is_late
      then:
        - { if: has_flag(CMSIncrementalMode), then: { remove: CMSIncrementalMode }, else: "-XX:-CMSIncrementalMode" }
        - if: kept_pct <= 65%
          then: ["-XX:CMSInitiatingOccupancyFraction=75", "-XX:+UseCMSInitiatingOccupancyOnly"]
          else: { use: more_room }
    explains: { if: is_late, then: [cms-concurrent-mode-failure, { use: full_gc_symptoms }] }
    pause_causes: { if: is_late, then: heap-full }
    examples:
      - given: *cms
        jvm_flags: -XX:+CMSIncrementalMode
        expect: warning
        flags:
          ["-XX:CMSInitiatingOccupancyFraction=75", "-XX:+UseCMSInitiatingOccupancyOnly"]
      - name: the log gives it away
        given: { <<: *cms, incremental_cms: true }
        expect: warning
        flags:
          ["-XX:-CMSIncrementalMode", "-XX:CMSInitiatingOccupancyFraction=75", "-XX:+UseCMSInitiatingOccupancyOnly"]
      - given: { <<: *cms, concurrent_mode_failure_count: 0 }
        jvm_flags: -XX:+CMSIncrementalMode
        expect: info
        remove: []
      - given: *cms
        expect: quiet

  - id: zgc-stalls
    title: Threads wait for ZGC
    collectors: [zgc]
    thresholds:
      time_share: 1%
      long_stall: 100ms
    when: stall_count > 0
    severity: [{ if: stall_max_ms > long_stall or stall_total_ms / span_s > time_share, then: critical }, warning]
    cost: stall_total_ms
    message:
      - >-
        Threads ran out of memory and had to wait {count(stall_count, 'time')}, for {stall_total_ms} in all and up to
        {stall_max_ms} at once.
      - These waits are in no pause figure.
      - "{advised(MaxHeapSize)} lets the application go on allocating while ZGC works."
    why: ZGC collects beside the application. If the free memory is used up before a cycle ends, threads stand still.
    confirm: Search the log for `Allocation Stall (`.
    suggest:
      - If the heap cannot grow, give the JVM more CPUs and raise ConcGCThreads.
      - if: jdk >= 21 and not generational
        then: Generational ZGC (-XX:+ZGenerational) keeps up with far higher allocation rates.
    effect: { use: room_effect }
    flags: { use: more_room }
    explains: [collector-never-rests, live-set-too-large]
    pause_causes: stall
    examples:
      - given: &stalls
          { jdk: 21, collector: zgc, stall_count: 3, stall_max_ms: 16ms, stall_total_ms: 30ms, span_s: 10min,
            heap_max_bytes: 1G, live_set_bytes: 384M }
        expect: warning
        flags: [-Xmx1536m]
      - given: { <<: *stalls, stall_max_ms: 400ms }
        expect: critical
      - given: { <<: *stalls, stall_count: 0 }
        expect: quiet

  - id: shenandoah-fallback
    title: Shenandoah cannot keep up
    collectors: [shenandoah]
    thresholds:
      pacing_share: 5%
      # Start-up is paced in any heap. Real programs that were paced for this share took over 1.5 times as long.
      short_pacing_share: 35%
    let:
      full_gcs: heap_full_gc_count + upgraded_gc_count
      paced: >-
        first(pacing_total_ms > if(long_enough, pacing_share * span_s, max(short_pacing_share * span_s, trivial_cost)),
              false)
    when: degenerated_gc_count + full_gcs > 0 or paced
    severity: [{ if: full_gcs > 0, then: critical }, warning]
    cost: degenerated_gc_total_ms + heap_full_gc_total_ms
    message:
      - if: degenerated_gc_count > 0
        then: >-
          Memory ran out during {count(degenerated_gc_count, 'cycle')}, and Shenandoah stopped the application for
          {degenerated_gc_total_ms} to finish.
      - if: upgraded_gc_count > 0
        then: In {upgraded_gc_count} of those pauses it went on to compact the whole heap.
      - if: heap_full_gc_count > 0
        then: It also had to run {count(heap_full_gc_count, 'Full GC')}.
      - if: paced
        then: It slowed allocating threads down for {pacing_total_ms}.
      - "{advised(MaxHeapSize)} lets the application go on allocating while Shenandoah works."
    why: Shenandoah collects beside the application, and needs enough free memory to last through each cycle.
    confirm: Search the log for `Degenerated`.
    suggest: [{ use: room_caveats }, "If the heap cannot grow, give the JVM more CPUs and raise ConcGCThreads."]
    effect: { use: room_effect }
    flags: { use: more_room }
    explains:
      - collector-never-rests
      - live-set-too-large
      - low-throughput
      - { if: "one_of(longest_pause_kind, 'degenerated', 'full')", then: long-pauses }
    pause_causes: heap-full
    examples:
      - given: &degenerates
          { jdk: 21, collector: shenandoah, degenerated_gc_count: 4, upgraded_gc_count: 0, heap_full_gc_count: 0,
            heap_max_bytes: 64M, live_set_bytes: 24M }
        expect: warning
        flags: [-Xmx96m]
      - given: { <<: *degenerates, heap_full_gc_count: 1 }
        expect: critical
      - name: a short run that is mostly paced
        given: &paced { <<: *degenerates, degenerated_gc_count: 0, span_s: 12s, pause_count: 800, pacing_total_ms: 9s }
        expect: warning
        says: slowed allocating threads down
      - given: { <<: *paced, pacing_total_ms: 2s }
        expect: quiet
      - given: { <<: *degenerates, degenerated_gc_count: 0 }
        expect: quiet

  - id: collector-never-rests
    title: The collector never rests
    collectors: [g1, cms, zgc, shenandoah]
    thresholds:
      time_share: 80%
      # Shenandoah slows threads during a cycle, which a plain log does not show. Real programs with so many cycles back
      # to back took about twice as long or more, so there a short run counts too.
      paced_cycles: 60
    when: >-
      (long_enough or (collector == 'shenandoah' and concurrent_cycle_count >= paced_cycles))
      and steady_cycle_time_pct > time_share
    severity: warning
    cost: 0ms
    message:
      - A concurrent cycle was running for {steady_cycle_time_pct} of the time.
      - "{advised(MaxHeapSize)} lets the collector rest between cycles."
    why: The cycles take CPU from the application, and there is no reserve for a rise in load.
    confirm: Compare `steady_cycle_time_pct` after a run with the flags.
    suggest: [{ use: room_caveats }, More CPUs make each cycle shorter.]
    effect: "{count(concurrent_cycle_count, 'cycle')} -> {predicted.concurrent_cycle_count}"
    # The model weighs pauses and stalls, and not the CPU that cycles take, so the live set comes first here.
    flags:
      if: known(bigger_heap)
      then:
        - { set: "-Xmx{bigger_heap}", at_least: least_bigger_heap }
        - { if: start_at_maximum, then: { set: "-Xms{bigger_heap}", at_least: least_bigger_heap } }
      else: { use: more_room }
    examples:
      - given: &restless
          { jdk: 17, collector: zgc, span_s: 10min, pause_count: 900, steady_cycle_time_pct: 96%, heap_max_bytes: 1G,
            live_set_bytes: 384M }
        expect: warning
        flags: [-Xmx1536m]
      - given: { <<: *restless, steady_cycle_time_pct: 30% }
        expect: quiet
      - name: a short run counts only under Shenandoah
        given: &short { <<: *restless, span_s: 15s, concurrent_cycle_count: 200 }
        expect: quiet
      - given: { <<: *short, collector: shenandoah }
        expect: warning
      - given: { <<: *short, collector: shenandoah, concurrent_cycle_count: 20 }
        expect: quiet
