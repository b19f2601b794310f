# G1.
version: 1

thresholds:
  # Larger regions waste room and coarsen G1's choices, which causes Full GCs in a heap that has too few.
  fewest_regions: 256

let:
  g1_kept: live_at_most
  g1_has_room: first(g1_kept < heap_seen / 2, false)
  g1_goal: first(flag(MaxGCPauseMillis), 200ms)
  # power_of_two() rounds up, so halve what is just above the limit.
  roomy_region: min(32M, 4 * region_bytes, power_of_two(heap_seen / fewest_regions + 1B) / 2)
  larger_region: if(g1_has_room and roomy_region > region_bytes, roomy_region, no_size)

rules:
  - id: g1-evacuation-failure
    title: G1 ran out of room during a pause
    collectors: [g1]
    thresholds:
      repeated: 3
      # Of the real programs in docs/accuracy.md, those with a sane heap were marking for under 6% of the time, and
      # those with a tight one for over 12%.
      marking_share: 10%
      fewest_cycles: 10
      time_share: 5%
    let:
      # G1 is short of room all along if it also marks again and again, and pauses much.
      strained: >-
        first(concurrent_cycle_count >= fewest_cycles and steady_cycle_time_pct > marking_share
              and steady_pause_time_pct > time_share, false)
      # Otherwise it recovers from a few by itself, and they cost little more than other pauses.
      harmless: >-
        not strained and first(heap_full_gc_count == 0, false) and first(young_pause_max_ms < pause_limit, true)
        and (evacuation_failure_count < repeated or first(evacuation_failure_count < 25% * pause_count, false))
    when: evacuation_failure_count > 0
    severity: [{ if: harmless, then: info }, { use: by_cost }]
    cost: if(strained, best(pause_total_ms), heap_full_gc_total_ms)
    message:
      - In {count(evacuation_failure_count, 'pause')}, G1 had no free region to copy live objects to.
      - if: strained
        then: >-
          It ran {count(concurrent_cycle_count, 'marking cycle')}, and after warm-up its pauses took
          {steady_pause_time_pct} of the time.
      - if: heap_full_gc_count > 0
        then: The lack of room also forced {count(heap_full_gc_count, 'Full GC')}, which took {heap_full_gc_total_ms}.
      - "{advised(MaxHeapSize)} gives it more."
      - "{advised(G1ReservePercent)} keeps more of the heap free for copying."
    why: Such a pause is many times longer than a normal one, and is often followed by a Full GC.
    confirm: Search the log for `to-space exhausted` or `Evacuation Failure`, in any case.
    suggest:
      - if: not harmless and not known(advised(MaxHeapSize)) and not known(advised(G1ReservePercent))
        then: { use: room_caveats }
    effect: { use: room_effect }
    flags:
      if: not harmless
      then:
        - use: more_room
        # From JDK 20 on, young may take half of the reserve, so a larger heap may need a larger reserve too.
        - if: (g1_has_room or jdk >= 20) and not heap_leaks
          then: { choose: "-XX:G1ReservePercent={if(known(bigger_heap), 1% / 0, 20%)}" }
    explains:
      if: not harmless
      then: [heap-too-small, concurrent-full-gcs, g1-marking-late, g1-preventive-gcs, frequent-young-gcs,
             heap-size-swings, low-throughput, { use: marking_in_tight_heap },
             { if: longest_is_for_room, then: long-pauses }]
    pause_causes: heap-full
    examples:
      - given: &failing
          { jdk: 17, collector: g1, evacuation_failure_count: 3, heap_full_gc_count: 1, heap_max_bytes: 1G,
            live_set_bytes: 512M }
        expect: warning
        flags: [-Xmx1536m]
      - given: { <<: *failing, live_set_bytes: 200M }
        expect: warning
        flags: ["-XX:G1ReservePercent=20"]
      - given: { <<: *failing, span_s: 10min, pause_count: 900, heap_full_gc_total_ms: 2min }
        expect: critical
      - name: a few that led to nothing
        given: { <<: *failing, heap_full_gc_count: 0, pause_count: 900, young_pause_max_ms: 90ms }
        expect: info
        flags: []
      - name: a few, in a heap that G1 must mark all the time
        given: &strained
          { <<: *failing, heap_full_gc_count: 0, pause_count: 900, concurrent_cycle_count: 30,
            steady_cycle_time_pct: 12%, steady_pause_time_pct: 7% }
        expect: warning
        flags: [-Xmx1536m]
      - given: { <<: *strained, steady_cycle_time_pct: 6% }
        expect: info
      - given: { <<: *failing, evacuation_failure_count: 0 }
        expect: quiet

  - id: g1-marking-late
    title: G1 finds the garbage too late
    collectors: [g1]
    let:
      # Up to JDK 8 the trigger is fixed. It must stay above the live data, or marking never stops.
      trigger: max(30, percent(g1_kept / heap_seen) + 10)
    when: late_marking_full_gc_count > 0
    severity: { use: by_cost }
    cost: heap_full_gc_total_ms
    message:
      - >-
        The heap filled up while G1 was still marking, which forced {count(late_marking_full_gc_count, 'Full GC')}.
        Each freed over a fifth of the heap, so the garbage was there.
      - "{advised(G1ReservePercent)} makes G1 start marking earlier."
      - "{advised(InitiatingHeapOccupancyPercent)} starts marking earlier."
      - "{advised(ConcGCThreads)} makes marking faster."
    why: G1 can free old objects only after marking them, which runs beside the application and takes time.
    confirm: Search the log for `Concurrent Mark Abort` or `concurrent-mark-abort`.
    effect: { use: room_effect }
    flags:
      - if: g1_has_room
        then:
          - if: jdk >= 9
            then: { if: "first(flag(G1ReservePercent), 10) < 20", then: { choose: "-XX:G1ReservePercent=20" } }
            else:
              if: trigger < first(flag(InitiatingHeapOccupancyPercent), 45%)
              then: { choose: "-XX:InitiatingHeapOccupancyPercent={trigger}" }
      - use: more_room
      - if: 4 * concurrent_gc_thread_count <= min(cpu_count, gc_thread_count)
        then: -XX:ConcGCThreads={2 * concurrent_gc_thread_count}
    explains: [concurrent-full-gcs, g1-evacuation-failure, { use: full_gc_symptoms }]
    pause_causes: heap-full
    examples:
      - given: &late
          { jdk: 17, collector: g1, late_marking_full_gc_count: 2, heap_max_bytes: 4G, live_set_bytes: 1G, cpu_count: 8,
            gc_thread_count: 8, concurrent_gc_thread_count: 2 }
        expect: warning
        flags: ["-XX:G1ReservePercent=20", "-XX:ConcGCThreads=4"]
      - given: { <<: *late, jdk: 8, cpu_count: 4 }
        expect: warning
        flags: ["-XX:InitiatingHeapOccupancyPercent=35"]
      - given: { <<: *late, late_marking_full_gc_count: 0 }
        expect: quiet

  - id: g1-humongous-churn
    title: Large objects set off many of G1's pauses
    collectors: [g1]
    thresholds:
      share: 20%
      fewest: 10
      time_share: 0.1%
      # In a short run they mostly stand in for the young GCs that start-up would have had. If they take under a second
      # in all, a few pauses that the machine slowed down can make up this share.
      short_time_share: 10%
    let:
      matters: >-
        first(heap_full_gc_count > 0, false)
        or not first(humongous_pause_total_ms
                     < if(long_enough, time_share * span_s, max(short_time_share * span_s, trivial_cost)), false)
    when: humongous_pause_count >= fewest and humongous_pause_count > share * pause_count
    # They may be many and yet cost nothing.
    severity: [{ if: matters, then: warning }, info]
    cost: humongous_pause_total_ms
    message:
      - >-
        Allocating a humongous object caused {humongous_pause_count} of {count(pause_count, 'pause')}, which took
        {humongous_pause_total_ms}.
      - &region_advice
        if: known(larger_region)
        then: >-
          With {advised(G1HeapRegionSize)}, objects of up to {larger_region / 2} are ordinary ones. The log does not
          give their sizes, so larger ones may remain.
        else: "{advised(MaxHeapSize)} gives them more room. This heap is too tight for larger regions."
    why: &humongous >-
      To G1, an object of over half a region is humongous. It goes straight to the old generation, and takes whole
      regions that lie side by side.
    confirm: &find_humongous A JFR recording lists the allocations, with sizes, as jdk.ObjectAllocationOutsideTLAB.
    suggest: &smaller_arrays Use smaller arrays and buffers, or reuse them.
    flags:
      if: matters
      then: &larger_regions
        if: known(larger_region)
        then: -XX:G1HeapRegionSize={larger_region}
        else: { if: region_bytes < 32M and not heap_leaks, then: { use: larger_heap } }
    explains:
      if: matters
      then: [g1-humongous-occupancy, collector-never-rests, frequent-young-gcs, futile-marking,
             { use: throughput_if_costly }]
    examples:
      - given: &humongous_run
          { jdk: 17, collector: g1, humongous_pause_count: 40, pause_count: 120, heap_max_bytes: 512M, region_bytes: 1M,
            heap_after_gc_floor_bytes: 40M }
        expect: warning
        flags: ["-XX:G1HeapRegionSize=2m"]
      - name: larger regions harm a small heap
        given: { <<: *humongous_run, heap_max_bytes: 128M, live_set_bytes: 60M }
        expect: warning
        flags: [-Xmx192m]
      - name: a quarter of a second during start-up
        given: { <<: *humongous_run, span_s: 2s, humongous_pause_total_ms: 250ms }
        expect: info
        flags: []
      - given: { <<: *humongous_run, humongous_pause_count: 20 }
        expect: quiet

  - id: g1-humongous-occupancy
    title: Large objects take up much of the heap
    collectors: [g1]
    thresholds:
      share: 30%
    let:
      matters: >-
        first(heap_full_gc_count + evacuation_failure_count > 0 or (long_enough and humongous_pause_count > 0), false)
    when: young_gc_count >= 3 and humongous_mean_bytes > share * heap_seen
    severity: [{ if: matters, then: warning }, info]
    cost: 0ms
    message:
      - >-
        Humongous objects held {humongous_mean_bytes} after an average young GC, which is
        {percent(humongous_mean_bytes / heap_seen)} of the heap.
      - { if: humongous_pause_count > 0, then: *region_advice }
    why: *humongous
    confirm: *find_humongous
    suggest: *smaller_arrays
    flags: { if: matters and humongous_pause_count > 0, then: *larger_regions }
    examples:
      - given: { <<: *humongous_run, young_gc_count: 40, humongous_mean_bytes: 200M, heap_full_gc_count: 1,
                 evacuation_failure_count: 0 }
        expect: warning
      - given: { <<: *humongous_run, young_gc_count: 40, humongous_mean_bytes: 100M }
        expect: quiet

  - id: g1-humongous-fragmentation
    title: A large object found no room in a heap with free space
    collectors: [g1]
    when: fragmentation_full_gc_count > 0
    severity: [{ if: ends_on_large_object, then: critical }, { use: by_cost }]
    cost: heap_full_gc_total_ms
    message:
      - >-
        A humongous object forced {count(fragmentation_full_gc_count, 'Full GC')} while the heap was under 70% full,
        because the free regions did not lie side by side.
      - if: ends_on_large_object
        then: The input ends with one that freed nothing, so an OutOfMemoryError is likely.
      - "{advised(MaxHeapSize)} leaves longer stretches free."
    why: *humongous
    confirm: *find_humongous
    suggest:
      - *smaller_arrays
      - if: jdk < 21
        then: From JDK 21, G1 moves humongous objects as a last resort, where this one throws an OutOfMemoryError.
    flags: { use: more_room }
    explains:
      - concurrent-full-gcs
      - use: full_gc_symptoms
      - { if: ends_on_large_object, then: [gc-thrashing, { use: tight_heap_symptoms }] }
    pause_causes: heap-full
    examples:
      - given: { jdk: 17, collector: g1, fragmentation_full_gc_count: 2, heap_max_bytes: 64M,
                 live_set_bytes: 30M }
        expect: warning
        flags: [-Xmx96m]
      - name: the JVM's last try failed
        given: { jdk: 17, collector: g1, fragmentation_full_gc_count: 2, heap_max_bytes: 64M, live_set_bytes: 30M,
                 final_futile_full_gc_count: 1, exited: false }
        expect: critical
        flags: [-Xmx192m, -Xms192m]
      - given: { jdk: 17, collector: g1, fragmentation_full_gc_count: 0 }
        expect: quiet

  - id: g1-young-pinned
    title: A fixed young generation keeps G1 from adapting
    collectors: [g1]
    let:
      # By itself G1 stays between 5% and 60% of the heap, and may rest at either end.
      young_share: young_size_bytes / heap_committed_peak_bytes
      below_g1_least: young_size_bytes + region_bytes < 4% * heap_committed_peak_bytes and heap_swing_count == 0
      # No pause goal is under 1 ms, so G1 would have grown an eden whose pauses take half of that.
      below_any_goal: first(small_eden_pct >= 80% and pause_p50_ms < 0.5ms and g1_has_room, false)
      # Early releases of JDK 7 let it take 80%.
      above_g1_most: first(jdk >= 8 and young_size_peak_bytes > 70% * heap_committed_peak_bytes, false)
      looks_pinned: >-
        not flags_known
        and (above_g1_most
             or (young_gc_count >= rate_gcs and g1_has_room and not first(heap_full_gc_count > 0, false)
                 and (below_g1_least or below_any_goal
                      or (young_size_spread_pct < 2% and young_share > 8% and young_share < 55%))))
      short_of_room: first(evacuation_failure_count + heap_full_gc_count > 0, false)
      held_down: young_is_costly and not above_g1_most and not first(young_seen > heap_seen / 4, false)
      long_young: fired('long-pauses') and one_of(longest_pause_kind, 'young', 'mixed')
    when: >-
      (young_pinned or first(has_flag(MaxNewSize), false) or first(looks_pinned, false))
      and (long_young or held_down or short_of_room or fired('frequent-young-gcs'))
    severity: [{ if: heap_overflowed, then: critical }, { use: by_cost }]
    cost: young_pause_total_ms + first(heap_full_gc_total_ms, 0ms)
    message:
      - if: flags_known
        then: "{first(written(Xmn), written(NewRatio), written(MaxNewSize))} fixes the size of the young generation."
        else:
          if: above_g1_most
          then: >-
            The young generation had up to {young_size_peak_bytes}, which is more than G1 gives it by itself, so an
            option seems to fix it.
          else: The young generation stayed at about {young_size_bytes}, so an option seems to fix it.
      - if: short_of_room
        then: G1 therefore cannot shrink it when free regions run short.
        else: G1 therefore cannot resize it to keep pauses short and rare.
      - Young GCs took {steady_young_time_pct} of the time.
    why: Sizing the young generation is G1's main way to meet its pause goal.
    confirm: Compare the pauses after a run without that option.
    effect: { use: room_effect }
    flags:
      - use: unpin_young
      - use: room_if_tight
    suppresses: g1-young-size-flag
    explains: [{ use: tight_heap_symptoms }, { if: long_young, then: long-pauses }]
    pause_causes: [young, heap-full]
    examples:
      - given: &frequent
          { jdk: 17, collector: g1, span_s: 10min, pause_count: 9000, steady_young_interval_s: 60ms,
            steady_young_time_pct: 8%, heap_max_bytes: 256M, heap_after_gc_floor_bytes: 20M, small_eden_pct: 100% }
        jvm_flags: -Xmn16m
        expect: warning
        remove: [-Xmn16m]
      - name: pauses that are shorter than any goal
        given: { <<: *frequent, young_gc_count: 9000, pause_p50_ms: 0.2ms, young_size_bytes: 13M }
        expect: warning
        flags: []
        remove: [-Xmn, "-XX:NewSize", "-XX:MaxNewSize", "-XX:NewRatio"]
      - name: a young generation that G1 would not choose
        given: &huge_young
          { jdk: 17, collector: g1, heap_committed_peak_bytes: 400M, young_size_peak_bytes: 360M,
            evacuation_failure_count: 5, heap_full_gc_count: 2, live_set_bytes: 70M }
        expect: warning
        flags: []
        says: more than G1 gives it
      - given: { <<: *huge_young, young_size_peak_bytes: 240M }
        expect: quiet
      - given: *frequent
        jvm_flags: -Xmx256m
        expect: quiet

  - id: g1-pause-goal-tight
    title: The pause goal keeps eden tiny
    collectors: [g1]
    thresholds:
      small_eden_share: 80%
      # Without the flags, so many young GCs must have had a small eden for no other reason.
      unexplained_share: 50%
      # A smaller share will do if young GCs take this much of the time, and are so many that the first few, before G1
      # knows their cost, cannot make it up.
      time_share: 5%
      least_unexplained_share: 20%
      many_gcs: 100
    let:
      # Its default goal of 200 ms gives G1 no reason to shorten pauses that take under half of that.
      goal_seems_given: not flags_known and first(pause_p50_ms < g1_goal / 2, false)
      # Whatever the goal, eden is small after each marking and during its mixed GCs. A marking has two pauses of its
      # own. A cycle that a humongous object began and G1 undid has none, and leaves eden as it was.
      markings: (best(pause_count) - best(young_gc_count) - best(full_gc_count)) / 2
      small_for_goal: small_eden_pct - percent((best(mixed_gc_count) + markings) / best(young_gc_count))
      often_small: >-
        small_for_goal >= unexplained_share
        or (small_for_goal >= least_unexplained_share and steady_young_time_pct > time_share
            and young_gc_count >= many_gcs and g1_kept < heap_seen / 3)
      # Longer pauses can keep eden small under the default goal too, where most of it survives.
      seems_to_press: >-
        first(goal_seems_given and pause_p90_ms < g1_goal / 4 and young_gc_count >= rate_gcs and g1_has_room
              and often_small and young_is_costly, false)
      goal_is_given: first(flag(MaxGCPauseMillis) < 200ms, false)
      # G1 shrinks eden only for pauses that come near the goal.
      presses: goal_is_given and young_is_costly and first(pause_p90_ms > g1_goal / 2, false)
    when: >-
      (presses or seems_to_press
       or (fired('frequent-young-gcs') and small_eden_pct >= small_eden_share and g1_has_room))
      and not fired('g1-young-pinned')
    severity: [{ if: rates_count and steady_young_time_pct > critical_share, then: critical }, warning]
    cost: young_pause_total_ms
    message:
      - if: small_eden_pct >= small_eden_share
        then: >-
          In {small_eden_pct} of young GCs, G1 kept eden under a tenth of the heap{if(flags_known, '', ', probably')} to
          meet its pause goal.
        else: G1 kept eden at about {eden_usual}{if(flags_known, '', ', probably')} to meet its pause goal.
      - A young GC therefore ran every {steady_young_interval_s}, and they took {steady_young_time_pct} of the time.
      - Without {written(MaxGCPauseMillis)}, the pauses are fewer and longer.
      - "{advised(MaxGCPauseMillis)} allows fewer, longer pauses."
    why: G1 shrinks eden until pauses fit the goal. If they never do, it pays for many pauses and gains nothing.
    confirm: Compare `pause_total_ms` and `pause_p99_ms` after the change.
    suggest:
      if: not flags_known and not goal_seems_given
      then: If the JVM has -Xmn or MaxNewSize, remove that instead.
    effect: { use: room_effect }
    flags:
      - if: goal_is_given or goal_seems_given
        then: { remove_if_set: MaxGCPauseMillis }
        else: -XX:MaxGCPauseMillis={2 * g1_goal}
      # The log of a young generation that is fixed at a small size looks the same.
      - { if: "goal_seems_given and not first(young_size_spread_pct > 50%, false)", then: { use: unpin_young } }
      - use: room_if_tight
    explains:
      [heap-too-small, frequent-young-gcs, g1-slow-mixed-gcs, collector-never-rests, low-throughput,
       { if: pause_max_ms < pause_limit, then: long-pauses }]
    pause_causes: young
    examples:
      - given: *frequent
        jvm_flags: -XX:MaxGCPauseMillis=1
        expect: warning
        remove: ["-XX:MaxGCPauseMillis=1"]
      - name: the log gives the goal away
        given: &squeezed
          { <<: *frequent, span_s: 6s, pause_count: 104, young_gc_count: 100, mixed_gc_count: 5, full_gc_count: 0,
            small_eden_pct: 65%, young_size_spread_pct: 90%, pause_p50_ms: 4ms, pause_p90_ms: 15ms }
        expect: warning
        flags: []
        remove: ["-XX:MaxGCPauseMillis"]
      - name: mixed GCs account for the small edens
        given: { <<: *squeezed, mixed_gc_count: 40, pause_count: 120 }
        expect: quiet
      - name: cycles that G1 undid account for none
        given: { <<: *squeezed, small_eden_pct: 30%, concurrent_cycle_count: 90 }
        expect: warning
      - name: it costs as little as counts where the flag is known
        given: { <<: *squeezed, steady_young_time_pct: 3% }
        expect: warning
      - given: { <<: *squeezed, steady_young_time_pct: 3%, small_eden_pct: 30% }
        expect: quiet
      - name: the default goal accounts for them
        given: { <<: *squeezed, pause_p50_ms: 50ms, pause_p90_ms: 90ms }
        expect: quiet
      - given: { <<: *frequent, pause_p50_ms: 190ms }
        expect: warning
        flags: ["-XX:MaxGCPauseMillis=400"]
      - given: { <<: *frequent, small_eden_pct: 10% }
        expect: quiet

  - id: g1-slow-mixed-gcs
    title: G1's mixed pauses are slow
    collectors: [g1]
    thresholds:
      fewest: 5
    when: mixed_gc_count >= fewest and mixed_pause_p90_ms > max(g1_goal, 2 * young_pause_p90_ms)
    severity: warning
    cost: mixed_gc_count * mixed_pause_p90_ms / 10
    message:
      - >-
        One mixed pause in ten took {mixed_pause_p90_ms} or more, against {young_pause_p90_ms} for young ones and a goal
        of {g1_goal}.
      - "{advised(G1MixedGCCountTarget)} spreads the work over more pauses."
    why: A mixed pause also collects old regions. G1 takes a fixed least number of them each time, whatever its goal.
    confirm: Compare `mixed_pause_p90_ms` after a run with the flag.
    suggest: If the heap has room to spare, -XX:G1HeapWastePercent=10 skips the regions that cost the most.
    flags: -XX:G1MixedGCCountTarget={max(16, 2 * first(flag(G1MixedGCCountTarget), 8))}
    explains: { if: longest_pause_kind == 'mixed', then: long-pauses }
    pause_causes: mixed
    examples:
      - given: &mixed
          { jdk: 17, collector: g1, mixed_gc_count: 30, mixed_pause_p90_ms: 450ms, young_pause_p90_ms: 80ms }
        expect: warning
        flags: ["-XX:G1MixedGCCountTarget=16"]
      - given: { <<: *mixed, mixed_pause_p90_ms: 190ms }
        expect: quiet

  - id: g1-preventive-gcs
    title: G1 collects early for fear of running out
    collectors: [g1]
    thresholds:
      share: 20%
      fewest: 10
      largest_young_share: 60%
    let:
      # These pauses then only cut a large eden a little short, which costs nothing while the heap has room.
      young_takes_the_room: >-
        young_pinned and first(young_seen > largest_young_share * heap_seen, false) and not heap_is_tight
    when: preventive_pause_count >= fewest and preventive_pause_count > share * pause_count
    severity: [{ if: young_takes_the_room, then: info }, warning]
    cost: young_pause_total_ms * preventive_pause_count / pause_count
    message:
      - >-
        G1 ran {preventive_pause_count} of {count(pause_count, 'pause')} before eden was full, as free regions were
        scarce.
      - "{advised(MaxHeapSize)} gives it more."
      - { if: young_takes_the_room, then: The fixed young generation takes most of the heap. }
    why: G1 needs free regions to copy live objects to. JDK 17 collects early when it expects too few.
    confirm: Search the log for `G1 Preventive Collection`.
    effect: { use: room_effect }
    flags: { if: not young_takes_the_room, then: { use: more_room } }
    explains: [frequent-young-gcs, { use: throughput_if_costly }]
    examples:
      - given: { jdk: 17, collector: g1, preventive_pause_count: 60, pause_count: 100, heap_max_bytes: 64M,
                 live_set_bytes: 32M }
        expect: warning
        flags: [-Xmx96m]
      - given: { jdk: 17, collector: g1, preventive_pause_count: 13, pause_count: 13, heap_max_bytes: 360M }
        jvm_flags: -Xmn324m
        expect: info
        flags: []
      - given: { jdk: 17, collector: g1, preventive_pause_count: 12, pause_count: 100 }
        expect: quiet

  - id: g1-periodic-full-gcs
    title: G1's periodic collections are Full GCs
    collectors: [g1]
    when: periodic_full_gc_count > 0
    severity: { use: by_cost }
    cost: periodic_full_gc_total_ms
    message:
      - G1PeriodicGCInterval set off {count(periodic_full_gc_count, 'Full GC')}, which took {periodic_full_gc_total_ms}.
      - "{advised(G1PeriodicGCInvokesConcurrent)}, the default, makes them concurrent."
    why: Periodic collections return idle memory to the system, and need not stop the application for that.
    confirm: Search the log for `Pause Full (G1 Periodic Collection)`.
    flags: -XX:+G1PeriodicGCInvokesConcurrent
    explains: [{ use: throughput_if_costly }, { if: longest_full_gc_reason == 'periodic', then: long-pauses }]
    pause_causes: upkeep
    examples:
      - given: { jdk: 17, collector: g1, periodic_full_gc_count: 4 }
        expect: warning
        flags: ["-XX:+G1PeriodicGCInvokesConcurrent"]
      - given: { jdk: 17, collector: g1, periodic_full_gc_count: 0 }
        expect: quiet
