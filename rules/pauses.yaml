# What the application feels, and what goes on inside a pause.
version: 1

rules:
  - id: low-throughput
    title: Pauses take much of the time
    kind: symptom
    thresholds:
      warning_share: 5%
    let:
      on_average: rates_count and steady_pause_time_pct > warning_share
    when: on_average or had_incident or first(incident_count > 0 and worst_window_pause_pct > critical_share, false)
    severity: [{ if: had_incident or steady_pause_time_pct > critical_share, then: critical }, warning]
    cost: pause_total_ms
    message:
      - if: on_average
        then: After warm-up, the application stood still for {best(steady_pause_time_pct)} of the time.
      - if: not on_average
        then: >-
          The application stood still for {worst_window_pause_pct} of the five minutes from {moment(worst_window_at_s)}.
      - if: best(full_gc_total_ms) > best(pause_total_ms) / 2
        then: Full GCs took the most, {full_gc_total_ms} of {pause_total_ms}.
      - if: best(young_pause_total_ms) > best(pause_total_ms) / 2
        then: Young GCs took the most, {young_pause_total_ms} of {pause_total_ms}.
    why: No request is served during a pause.
    confirm: "`gcwhy --format html` shows when the pauses cluster."
    pause_causes: [young, mixed, marking, heap-full, unexplained, host]
    examples:
      - given: &slow { jdk: 17, collector: g1, span_s: 10min, pause_count: 900, steady_pause_time_pct: 7% }
        expect: warning
      - given: { <<: *slow, steady_pause_time_pct: 12% }
        expect: critical
      - name: five bad hours in nine good days
        given: { <<: *slow, span_s: 9d, steady_pause_time_pct: 2%, worst_window_pause_pct: 80% }
        expect: critical
      - name: a short run is mostly start-up
        given: { <<: *slow, span_s: 20s }
        expect: quiet

  - id: long-pauses
    title: Some pauses are long
    kind: symptom
    thresholds:
      # With fewer, the 99th percentile is just the longest pause.
      fewest_for_goal: 100
      # Health checks and leases seldom outlast this.
      critical_pause: 30s
    let:
      goal: flag(MaxGCPauseMillis)
      misses_goal: first(pause_count >= fewest_for_goal and pause_p99_ms > goal, false)
    when: pause_max_ms > longest_allowed or misses_goal
    severity: [{ if: pause_max_ms > critical_pause, then: critical }, warning]
    cost: pause_max_ms
    message:
      - if: misses_goal
        then: One pause in a hundred took {pause_p99_ms} or more, against a goal of {goal} (MaxGCPauseMillis).
      - if: longest_pause_kind == 'full'
        then: The longest pause was a Full GC of {best(pause_max_ms)}.
        else: The longest pause ({longest_pause_kind}) took {best(pause_max_ms)}.
      - It began at {moment(longest_pause_at_s)}.
      - Its cause was `{longest_pause_cause}`.
      - if: longest_pause_phase_ms > best(pause_max_ms) / 2
        then: Of its time, {longest_pause_phase_ms} went to `{longest_pause_phase}`.
    why: Every request in flight waits for the whole pause, and health checks and leases may time out.
    confirm: Compare the time of the pause with the application's slow requests.
    suggest:
      - if: not concurrent
        then: This collector stops the application for all of its work. G1 or ZGC does most of it concurrently.
      - if: concurrent and one_of(longest_pause_kind, 'young', 'mixed')
        then: A young pause is long when much survives it, or when the JVM is short of CPU. Check both at that time.
    examples:
      - given: { jdk: 17, collector: parallel, pause_max_ms: 2.5s, longest_pause_kind: full }
        expect: warning
        says: a Full GC of 2.50 s
      - given: { jdk: 17, collector: zgc, pause_max_ms: 80ms }
        expect: warning
      - given: { jdk: 17, collector: g1, pause_max_ms: 90ms, pause_p99_ms: 70ms, pause_count: 500 }
        jvm_flags: -XX:MaxGCPauseMillis=50
        expect: warning
      - given: { jdk: 17, collector: g1, pause_max_ms: 300ms }
        expect: quiet

  - id: promotion-burst
    title: One young GC kept far more than usual
    collectors: [serial, parallel, cms, g1]
    thresholds:
      factor: 10
      old_share: 10%
    when: >-
      long_enough and promotion_burst_bytes > factor * promotion_usual_bytes
      and promotion_burst_bytes > old_share * old_seen
    severity: info
    cost: 0ms
    message: >-
      At {moment(promotion_burst_at_s)}, one young GC moved {promotion_burst_bytes} to the old generation. The others
      moved {promotion_usual_bytes} on average.
    why: Something held a lot of data at once. A few such bursts together can fill the heap.
    confirm: Look in the application's log for a batch job, a large query or a cache reload at that time.
    examples:
      - given: &burst
          { jdk: 17, collector: g1, span_s: 1h, pause_count: 900, promotion_burst_bytes: 300M,
            promotion_usual_bytes: 1M, old_max_bytes: 1G }
        expect: info
      - given: { <<: *burst, promotion_burst_bytes: 30M }
        expect: quiet

  - id: allocation-surge
    title: Allocation surged
    thresholds:
      factor: 3
      # Load varies in any service. A surge matters when it costs something.
      time_share: 2%
    when: >-
      long_enough and allocation_surge_bytes_per_s > factor * allocation_usual_bytes_per_s
      and (allocation_surge_pause_pct > time_share or stall_count > 0)
    severity: info
    cost: 0ms
    message:
      - >-
        In the minute from {moment(allocation_surge_at_s)}, the application allocated {allocation_surge_bytes_per_s},
        against its usual {allocation_usual_bytes_per_s}.
      - Pauses took {allocation_surge_pause_pct} of that minute.
    why: The more is allocated, the more often the collector runs.
    confirm: See what the application did at that time, or take an allocation profile when it happens again.
    examples:
      - given: &surge
          { jdk: 17, collector: g1, span_s: 1h, pause_count: 900, allocation_surge_bytes_per_s: 900M/s,
            allocation_usual_bytes_per_s: 50M/s, allocation_surge_pause_pct: 9%, stall_count: 0 }
        expect: info
      - given: { <<: *surge, allocation_surge_pause_pct: 0.2% }
        expect: quiet

  - id: reference-processing
    title: References and finalizers make pauses long
    collectors: [serial, parallel, cms, g1]
    let:
      # It is on by default for G1 from JDK 11, and for Parallel from 17.
      is_serial: >-
        first(not flag(ParallelRefProcEnabled),
              collector == 'cms' or (collector == 'g1' and jdk < 11) or (collector == 'parallel' and jdk < 17))
      matters: >-
        reference_max_ms > pause_limit / 2
        or (reference_heavy_total_ms > 5% * best(pause_total_ms) and reference_heavy_total_ms > 0.1% * span_s)
    when: reference_heavy_pause_count > 0
    severity: [{ if: matters, then: warning }, info]
    cost: reference_heavy_total_ms
    message:
      - >-
        In {count(reference_heavy_pause_count, 'pause')}, much of the time went to weak references and finalizers: up to
        {reference_max_ms}.
      - "{advised(ParallelRefProcEnabled)} shares that work among the GC threads."
    why: The collector must handle each object that has a finalizer, or a weak, soft or phantom reference, one by one.
    confirm: "`jcmd PID GC.class_histogram` shows how many java.lang.ref.Finalizer and WeakReference objects there are."
    suggest: Close resources explicitly, and replace finalize() methods.
    flags:
      - { if: matters and is_serial and collector != 'serial', then: "-XX:+ParallelRefProcEnabled" }
    explains:
      - { if: reference_max_ms > pause_max_ms / 2, then: long-pauses }
      - { if: reference_max_ms > remark_max_ms / 2, then: long-remark }
    examples:
      - given: &references { jdk: 8, collector: g1, reference_heavy_pause_count: 6, reference_max_ms: 600ms }
        expect: warning
        flags: ["-XX:+ParallelRefProcEnabled"]
      - name: it is already on
        given: { <<: *references, jdk: 17 }
        expect: warning
        flags: []
      - given: { <<: *references, reference_heavy_pause_count: 0 }
        expect: quiet
