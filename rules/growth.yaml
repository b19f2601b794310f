# Memory that keeps growing: leaks of objects and of classes.
version: 1

thresholds:
  heap_rise_share: 10%
  metaspace_rise: 8M
  metaspace_rise_share: 15%

let:
  heap_rises: >-
    past_start_up and heap_trend_span_s >= trend_span and heap_trend_steadiness_pct >= trend_steadiness
    and heap_trend_end_bytes - heap_trend_start_bytes >= heap_rise_share * heap_seen
  heap_time_left: (old_max_bytes - heap_trend_end_bytes) / heap_trend_bytes_per_s
  metaspace_rises: >-
    past_start_up and metaspace_trend_span_s >= trend_span
    and metaspace_trend_end_bytes - metaspace_trend_start_bytes
        >= max(metaspace_rise, metaspace_rise_share * metaspace_trend_start_bytes)
    and not (plateau and metaspace_trend_age_s > metaspace_trend_span_s / 4)
  metaspace_time_left: >-
    (first(best(metaspace_cap_bytes), flag(MaxPermSize))
     - first(metaspace_committed_bytes, metaspace_trend_end_bytes)) / metaspace_trend_bytes_per_s

rules:
  - id: heap-leak
    title: The heap is leaking
    thresholds:
      fewest_points: 6
      leak_span: 10min
    when: >-
      heap_rises and heap_trend_is_live_set and heap_trend_point_count >= fewest_points
      and heap_trend_span_s >= leak_span
    severity: critical
    message:
      - >-
        What survives collections of the whole heap grew from {heap_trend_start_bytes} to {heap_trend_end_bytes} in
        {heap_trend_span_s}, and still grows by {heap_trend_bytes_per_s * 1h} an hour.
      - if: heap_ran_out
        then: The heap has already run out of room.
        else: { if: heap_time_left > 0s, then: "At that rate the heap is full in about {heap_time_left}." }
      - No flag cures this. A larger heap only puts off the crash.
    why: The application holds on to more and more objects. A cache without a limit looks the same, and ends the same.
    confirm: Run `jcmd PID GC.class_histogram` twice, some minutes apart, and see which classes grow. Each is a Full GC.
    suggest:
      - Take a heap dump with `jcmd PID GC.heap_dump FILE`, and see what holds the most memory.
    suppresses: [heap-growth, heap-resize-full-gcs]
    explains:
      [gc-thrashing, live-set-too-large, old-fills-often, premature-promotion, promotion-failure, g1-evacuation-failure,
       concurrent-full-gcs, futile-marking, cms-concurrent-mode-failure, zgc-stalls, shenandoah-fallback,
       collector-never-rests, low-throughput,
       { if: longest_is_for_room, then: long-pauses }]
    examples:
      - given: &leak
          { jdk: 17, collector: serial, end_uptime_s: 16min, heap_max_bytes: 128M, heap_trend_is_live_set: true,
            heap_trend_point_count: 12, heap_trend_span_s: 14min, heap_trend_steadiness_pct: 90%,
            heap_trend_start_bytes: 24M, heap_trend_end_bytes: 66M, heap_trend_bytes_per_s: 50K/s }
        expect: critical
        flags: []
      - name: a cache that has filled
        given: { <<: *leak, heap_trend_steadiness_pct: 5% }
        expect: quiet
      - name: old rises between Full GCs
        given: { <<: *leak, heap_trend_is_live_set: false }
        expect: quiet

  - id: heap-growth
    title: The heap keeps growing
    when: heap_rises
    severity: info
    message:
      - >-
        The heap in use after collections grew steadily from {heap_trend_start_bytes} to {heap_trend_end_bytes} in
        {heap_trend_span_s}.
      - if: heap_trend_is_live_set
        then: The log is too short, or has too few collections of the whole heap, to call that a leak.
        else: That is normal while the old generation goes uncollected, so it proves no leak.
    why: Objects that outlive a few young GCs stay in the old generation, dead or alive, until it is collected.
    confirm: Analyse a longer log, with at least six collections of the old generation.
    examples:
      - given: { <<: *leak, heap_trend_is_live_set: false }
        expect: info
        flags: []
      - given: { <<: *leak, heap_trend_is_live_set: false, heap_trend_end_bytes: 30M }
        expect: quiet

  - id: classloader-leak
    title: Class loaders are leaking
    when: metaspace_rises and metaspace_trend_is_proven and metaspace_trend_steadiness_pct >= trend_steadiness
    severity: critical
    message:
      - >-
        The classes that survive collections grew from {metaspace_trend_start_bytes} to {metaspace_trend_end_bytes} in
        {metaspace_trend_span_s}, long after start-up, and still grow by {metaspace_trend_bytes_per_s * 1h} an hour.
      - if: metaspace_time_left > 0s
        then: At that rate {class_memory} reaches its cap in about {metaspace_time_left}.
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
      - name: a slow start-up
        given: { <<: *loaders, end_uptime_s: 8min }
        expect: quiet

  - id: metaspace-growth
    title: Metaspace keeps growing
    thresholds:
      # Cycles unload some of the dead loaders now and then, so the rise is less even than a proven leak's.
      steadiness: 25%
    when: metaspace_rises and not metaspace_trend_is_proven and metaspace_trend_steadiness_pct >= steadiness
    severity: warning
    message:
      - >-
        Used {class_memory} grew from {metaspace_trend_start_bytes} to {metaspace_trend_end_bytes} in
        {metaspace_trend_span_s}, long after start-up, and still grows by {metaspace_trend_bytes_per_s * 1h} an hour.
      - if: metaspace_time_left > 0s
        then: At that rate it reaches its cap in about {metaspace_time_left}.
      - if: is_g1 or first(generational, false)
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
