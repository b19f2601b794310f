# Memory that keeps growing: leaks of objects and of classes.
version: 1

thresholds:
  heap_rise_share: 10%
  # Memory grows with the load each morning, and falls at night. A rise is put down to that if it is shorter than this,
  # and the allocation rate rose by this factor beside it. In production logs, ramps had 4 to 15 and leaks 1.0 to 1.4.
  load_cycle: 24h
  load_factor: 2
  slow_rise_share: 25%
  # A live set that takes this share of the heap is a danger, whatever made it rise.
  crowded_share: 80%
  # A leak that leaves more time than this is a warning.
  leak_time_left: 168h
  metaspace_rise: 8M
  metaspace_rise_share: 15%

let:
  heap_rise: heap_trend_end_bytes - heap_trend_start_bytes
  outlasts_load: heap_trend_span_s >= load_cycle
  heap_rises: >-
    past_start_up and heap_trend_span_s >= trend_span and heap_trend_steadiness_pct >= trend_steadiness
    and (heap_rise >= heap_rise_share * heap_seen
         or (heap_trend_is_live_set and outlasts_load and heap_rise >= slow_rise_share * heap_trend_start_bytes))
  heap_follows_load: not outlasts_load and first(heap_trend_load_ratio >= load_factor, false)
  metaspace_follows_load: >-
    metaspace_trend_span_s < load_cycle and first(metaspace_trend_load_ratio >= load_factor, false)
  heap_time_left: best(heap_full_in_s)
  metaspace_rises: >-
    past_start_up and metaspace_trend_span_s >= trend_span
    and metaspace_trend_end_bytes - metaspace_trend_start_bytes
        >= max(metaspace_rise, metaspace_rise_share * metaspace_trend_start_bytes)
    and not (plateau and metaspace_trend_age_s > metaspace_trend_span_s / 4)
  metaspace_time_left: best(metaspace_full_in_s)

rules:
  - id: heap-leak
    title: The heap is leaking
    thresholds:
      fewest_points: 6
      leak_span: 10min
    let:
      nearly_full: heap_trend_end_bytes >= crowded_share * first(old_seen, heap_seen)
    when: >-
      heap_rises and heap_trend_is_live_set and heap_trend_point_count >= fewest_points
      and heap_trend_span_s >= leak_span
      and (not heap_follows_load or nearly_full)
    severity: [{ if: low(heap_full_in_s) > leak_time_left, then: warning }, critical]
    message:
      - >-
        What survives collections of the whole heap grew from {heap_trend_start_bytes} to {heap_trend_end_bytes} in
        {heap_trend_span_s}, lately by {heap_trend_bytes_per_s * 1h} an hour.
      - if: heap_ran_out
        then: The heap has already run out of room.
        else: &heap_forecast
          if: heap_time_left > 0s
          then: "At that rate the heap is full in {heap_full_in_s}."
      - No flag cures this. A larger heap only puts off the crash.
    why: The application holds on to more and more objects. A cache without a limit looks the same, and ends the same.
    confirm: Run `jcmd PID GC.class_histogram` twice, some minutes apart, and see which classes grow. Each is a Full GC.
    suggest:
      - Take a heap dump with `jcmd PID GC.heap_dump FILE`, and see what holds the most memory.
    suppresses: [heap-growth, heap-resize-full-gcs]
    # A leak explains a lack of room only once it has taken much of the heap.
    explains:
      if: heap_ran_out or heap_trend_end_bytes >= first(old_seen, heap_seen) / 2
      then: [gc-thrashing, live-set-too-large, zgc-stalls, shenandoah-fallback, { use: tight_heap_symptoms }]
    pause_causes: { if: heap_ran_out or nearly_full, then: heap-full }
    examples:
      - given: &leak
          { jdk: 17, collector: serial, end_uptime_s: 16min, heap_max_bytes: 128M, old_max_bytes: 85M,
            heap_trend_is_live_set: true,
            heap_trend_point_count: 12, heap_trend_span_s: 14min, heap_trend_steadiness_pct: 90%,
            heap_trend_start_bytes: 24M, heap_trend_end_bytes: 66M, heap_trend_bytes_per_s: 50K/s }
        expect: critical
        flags: []
      - name: a cache that has filled
        given: { <<: *leak, heap_trend_steadiness_pct: 5% }
        expect: quiet
      - name: a slow leak in a large heap
        given:
          { <<: *leak, end_uptime_s: 120h, heap_max_bytes: 20G, heap_trend_span_s: 72h, heap_trend_start_bytes: 2400M,
            heap_trend_end_bytes: 3700M, heap_trend_bytes_per_s: 5K/s, heap_full_in_s: 900h }
        expect: warning
      - name: a morning's load in a heap that is mostly empty
        given: &morning
          { <<: *leak, end_uptime_s: 7h, heap_max_bytes: 6G, old_max_bytes: 4G, heap_trend_span_s: 4h,
            heap_trend_start_bytes: 400M, heap_trend_end_bytes: 1200M, heap_full_in_s: 14h, heap_trend_load_ratio: 5 }
        expect: quiet
      - name: the same rise under an even load
        given: { <<: *morning, heap_trend_load_ratio: 1.1 }
        expect: critical
      - name: old rises between Full GCs
        given: { <<: *leak, heap_trend_is_live_set: false }
        expect: quiet

  - id: heap-growth
    title: The heap keeps growing
    let:
      is_pressing: >-
        first(heap_time_left < load_cycle and (heap_time_left < 2 * heap_trend_span_s or heap_is_tight), false)
    when: heap_rises
    severity: [{ if: is_pressing, then: warning }, info]
    message:
      - >-
        The heap in use after collections grew steadily from {heap_trend_start_bytes} to {heap_trend_end_bytes} in
        {heap_trend_span_s}.
      - if: not heap_trend_is_live_set
        then: That is normal while the old generation goes uncollected, so it proves no leak.
        else:
          if: heap_follows_load
          then: The allocation rate rose {heap_trend_load_ratio} times beside it, so that may be no more than the load.
          else: The log is too short, or has too few collections of the whole heap, to call that a leak.
      - *heap_forecast
    why: Objects that outlive a few young GCs stay in the old generation, dead or alive, until it is collected.
    confirm: Analyse a longer log, with at least six collections of the old generation.
    suggest: { if: is_pressing, then: "Find what grows, with `jcmd PID GC.class_histogram` now and in some minutes." }
    explains:
      if: is_pressing and heap_trend_is_live_set and heap_is_tight
      then: [live-set-too-large, { use: tight_heap_symptoms }]
    pause_causes: { if: is_pressing, then: heap-full }
    examples:
      - given: { <<: *leak, heap_trend_is_live_set: false }
        expect: info
        flags: []
      - given: { <<: *leak, heap_trend_is_live_set: false, heap_trend_end_bytes: 30M }
        expect: quiet
      - given: *morning
        expect: info
      - given: { <<: *morning, heap_full_in_s: 3h }
        expect: warning

  - id: live-set-jump
    title: Live data jumped
    when: >-
      first(live_jump_to_bytes - live_jump_from_bytes >= heap_rise_share * heap_seen, false) and not heap_leaks
    severity: [{ if: live_jump_to_bytes >= heap_seen / 2, then: warning }, info]
    message:
      - >-
        What survives collections of the whole heap went from {live_jump_from_bytes} to {live_jump_to_bytes} within
        {live_jump_span_s}, from {moment(live_jump_at_s)}, and stayed there.
      - The heap was large enough until then. A larger one helps only if whatever was loaded has a limit.
    why: One request, query or queue can hold far more than the application normally does.
    confirm: Look in the application's log for what began at that time.
    suggest:
      - Take a heap dump with `jcmd PID GC.heap_dump FILE` while the heap is full, and see what holds the most memory.
    examples:
      - given: &jump
          { jdk: 17, collector: g1, heap_max_bytes: 4G, old_max_bytes: 4G, heap_trend_steadiness_pct: 0%,
            live_jump_from_bytes: 900M, live_jump_to_bytes: 3800M, live_jump_at_s: 50h, live_jump_span_s: 3min }
        expect: warning
        flags: []
      - given: { <<: *jump, live_jump_from_bytes: 100M, live_jump_to_bytes: 300M }
        expect: quiet

  - id: classloader-leak
    title: Class loaders are leaking
    when: >-
      metaspace_rises and metaspace_trend_is_proven and metaspace_trend_steadiness_pct >= trend_steadiness
      and (not metaspace_follows_load or first(metaspace_time_left < metaspace_trend_span_s, false))
    severity: critical
    message:
      - >-
        The classes that survive collections grew from {metaspace_trend_start_bytes} to {metaspace_trend_end_bytes} in
        {metaspace_trend_span_s}, long after start-up, and still grow by {metaspace_trend_bytes_per_s * 1h} an hour.
      - if: metaspace_time_left > 0s
        then: At that rate {class_memory} reaches its cap in {metaspace_full_in_s}.
      - if: not known(metaspace_time_left) and not has_permgen
        then: The input shows no cap, and without one the JVM grows until the system kills it.
      - No flag cures this. A higher cap only puts off the crash.
    why: >-
      A class is unloaded only when its class loader is unreachable. One reference, from a static cache, a thread or a
      ThreadLocal, keeps all of a loader's classes.
    confirm: >-
      Run `jcmd PID VM.classloader_stats` (JDK 8 `jmap -clstats PID`) twice, some minutes apart, and see which kind of
      loader multiplies.
    suggest:
      - Take a heap dump with `jcmd PID GC.heap_dump FILE`, and follow the path from a GC root to one such loader.
      - >-
        If only soft references hold the loaders, as with Groovy scripts, the JVM frees them at its cap and will not
        crash. Then set MaxMetaspaceSize, and cache the scripts.
    suppresses: [metaspace-startup-gcs, metaspace-growth, permgen-resize-gcs]
    explains: metaspace-churn
    examples:
      - given: &loaders
          { jdk: 17, collector: parallel, has_permgen: false, end_uptime_s: 15min, metaspace_trend_is_proven: true,
            metaspace_trend_span_s: 12min, metaspace_trend_age_s: 2min, metaspace_trend_steadiness_pct: 95%,
            metaspace_trend_start_bytes: 30M, metaspace_trend_end_bytes: 150M, metaspace_trend_bytes_per_s: 170K/s }
        expect: critical
        flags: []
      - name: a rise that is levelling off
        given: { <<: *loaders, metaspace_trend_steadiness_pct: 20% }
        expect: quiet
      - name: classes that a morning's users bring in
        given: { <<: *loaders, metaspace_trend_load_ratio: 5 }
        expect: quiet
      - name: a slow start-up
        given: { <<: *loaders, end_uptime_s: 8min }
        expect: quiet

  - id: metaspace-growth
    title: Metaspace keeps growing
    thresholds:
      # Cycles unload some of the dead loaders now and then, so the rise is less even than a proven leak's.
      steadiness: 25%
    when: >-
      metaspace_rises and metaspace_trend_steadiness_pct >= if(metaspace_trend_is_proven, trend_steadiness, steadiness)
    severity: warning
    cost: 0ms
    message:
      - >-
        Used {class_memory} grew from {metaspace_trend_start_bytes} to {metaspace_trend_end_bytes} in
        {metaspace_trend_span_s}, long after start-up, and still grows by {metaspace_trend_bytes_per_s * 1h} an hour.
      - if: metaspace_time_left > 0s
        then: At that rate it reaches its cap in {metaspace_full_in_s}.
      - if: metaspace_trend_is_proven
        then: The load rose beside it, so these may be classes of features that came into use.
        else:
          if: is_g1 or first(generational, false)
          then: >-
            The log cannot tell whether this is a leak, as this collector's cycles keep a dead class loader for as long
            as it is young.
          else: The log cannot tell whether this is a leak, as too few collections show which classes are still in use.
    why: Dead classes stay until a collection unloads them. Leaked ones stay until the JVM runs out of memory.
    confirm: >-
      Run `jcmd PID GC.run` three times, ten minutes apart, and analyse the log again. If metaspace falls back each
      time, nothing leaks. That command may stop the application for a Full GC.
    suppresses: metaspace-startup-gcs
    explains: metaspace-churn
    examples:
      - given: { <<: *loaders, collector: g1, metaspace_trend_is_proven: false }
        expect: warning
        flags: []
      - given: { <<: *loaders, collector: g1, metaspace_trend_is_proven: false, metaspace_trend_end_bytes: 33M }
        expect: quiet
