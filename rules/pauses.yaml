# What the application feels, and what goes on inside a pause or a stop.
version: 1

rules:
  - id: low-throughput
    title: Pauses take much of the time
    thresholds:
      warning_share: 5%
    when: rates_count and steady_pause_time_pct > warning_share
    severity: [{ if: steady_pause_time_pct > critical_share, then: critical }, warning]
    cost: pause_total_ms
    message:
      - After warm-up, the application stood still for {best(steady_pause_time_pct)} of the time.
      - if: best(full_gc_total_ms) > best(young_pause_total_ms)
        then: Full GCs took the most, {full_gc_total_ms} of {pause_total_ms}.
        else: Young GCs took {young_pause_total_ms} of {pause_total_ms}.
    why: No request is served during a pause.
    confirm: "`gcwhy --format html` shows when the pauses cluster."
    examples:
      - given: &slow { jdk: 17, collector: g1, span_s: 10min, pause_count: 900, steady_pause_time_pct: 7% }
        expect: warning
      - given: { <<: *slow, steady_pause_time_pct: 12% }
        expect: critical
      - name: a short run is mostly start-up
        given: { <<: *slow, span_s: 20s }
        expect: quiet

  - id: long-pauses
    title: Some pauses are long
    thresholds:
      # With fewer, the 99th percentile is just the longest pause.
      fewest_for_goal: 100
    let:
      goal: flag(MaxGCPauseMillis)
      misses_goal: first(pause_count >= fewest_for_goal and pause_p99_ms > goal, false)
    when: pause_max_ms > longest_allowed or misses_goal
    severity: warning
    cost: pause_max_ms
    message:
      - if: misses_goal
        then: One pause in a hundred took {pause_p99_ms} or more, against a goal of {goal} (MaxGCPauseMillis).
      - if: longest_pause_kind == 'full'
        then: The longest pause was a Full GC of {best(pause_max_ms)}.
        else: The longest pause ({longest_pause_kind}) took {best(pause_max_ms)}.
      - It began at {longest_pause_at_s / 1s} s.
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
    message: >-
      At {promotion_burst_at_s / 1s} s, one young GC moved {promotion_burst_bytes} to the old generation. The others
      moved
      {promotion_usual_bytes} on average.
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
    message:
      - >-
        In the minute from {allocation_surge_at_s / 1s} s, the application allocated {allocation_surge_bytes_per_s},
        against
        its usual {allocation_usual_bytes_per_s}.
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
    when: reference_heavy_pause_count > 0
    severity:
      - if: reference_max_ms > pause_limit / 2 or reference_heavy_total_ms > 5% * best(pause_total_ms)
        then: warning
      - info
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
      - { if: is_serial and collector != 'serial', then: "-XX:+ParallelRefProcEnabled" }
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

  - id: slow-safepoints
    title: Threads are slow to stop
    let:
      repeats: slow_safepoint_count >= 3
      # The other collectors check inside counted loops by default.
      unchecked_loops: one_of(collector, 'serial', 'parallel', 'cms') or jdk < 10
      machine_is_suspect: first(fired('kernel-time-in-pauses') or fired('gc-starved-of-cpu'), false)
    when: slow_safepoint_count > 0
    severity: [{ if: repeats or safepoint_reaching_max_ms > pause_limit, then: warning }, info]
    cost: slow_safepoint_total_ms
    message:
      - >-
        In {count(slow_safepoint_count, 'stop')}, the JVM waited over 100 ms for the last thread, and at worst
        {safepoint_reaching_max_ms}.
        The other threads stood still meanwhile, and that time is in no pause figure.
      - "{advised(UseCountedLoopSafepoints)} lets a thread stop inside a long loop."
    why: A thread in a long counted loop, or one that is waiting for a CPU or a swapped page, holds up all the others.
    confirm: "`-XX:+SafepointTimeout -XX:SafepointTimeoutDelay=100` names the late threads."
    suggest: Check the machine for swapping and CPU throttling.
    flags:
      - if: repeats and unchecked_loops and not machine_is_suspect
        then: ["-XX:+UseCountedLoopSafepoints", "-XX:LoopStripMiningIter=1000"]
    examples:
      - given: &late { jdk: 17, collector: parallel, slow_safepoint_count: 5, safepoint_reaching_max_ms: 350ms }
        expect: warning
        flags: ["-XX:+UseCountedLoopSafepoints", "-XX:LoopStripMiningIter=1000"]
      - given: { <<: *late, collector: g1 }
        expect: warning
        flags: []
      - given: { <<: *late, slow_safepoint_count: 0 }
        expect: quiet

  - id: non-gc-stops
    title: The application is stopped for things other than GC
    thresholds:
      time_share: 1%
      gc_share: 20%
      least_total: 1s
    when: >-
      other_stop_total_ms >= least_total and other_stop_total_ms / span_s > time_share
      and other_stop_total_ms > gc_share * first(best(pause_total_ms), 0ms)
    severity: warning
    cost: other_stop_total_ms
    message:
      - >-
        {count(other_stop_count, 'stop')} that were no collection took {other_stop_total_ms}, which is
        {percent(other_stop_total_ms / span_s)} of the time.
      - "`{other_stop_operation}` took the most, {other_stop_operation_ms}."
    why: >-
      Thread dumps, deoptimization and the revoking of biased locks stop every thread too. No GC flag helps with them.
    confirm: "`-Xlog:safepoint` (JDK 8 `-XX:+PrintSafepointStatistics`) names each operation."
    suggest:
      - if: one_of(other_stop_operation, 'ThreadDump', 'PrintThreads', 'FindDeadlocks', 'GetAllStackTraces')
        then: A profiler or monitor takes thread dumps. Make it take fewer.
      - if: jdk >= 17
        then: If the log is on a slow disk, -Xlog:async keeps its writes out of the stops.
    examples:
      - given: &stops { jdk: 17, collector: g1, other_stop_total_ms: 20s, span_s: 10min, pause_total_ms: 5s }
        expect: warning
      - given: { <<: *stops, other_stop_total_ms: 2s }
        expect: quiet

  - id: kernel-time-in-pauses
    title: Pauses are spent in the kernel
    collectors: [serial, parallel, cms, g1]
    thresholds:
      fewest: 3
      pause_share: 5%
    when: kernel_heavy_pause_count >= fewest
    severity:
      - if: kernel_heavy_pause_total_ms > pause_share * best(pause_total_ms) or kernel_heavy_pause_max_ms > pause_limit
        then: warning
      - info
    cost: kernel_heavy_pause_total_ms
    message: >-
      In {count(kernel_heavy_pause_count, 'pause')} of up to {kernel_heavy_pause_max_ms}, the operating system used
      more CPU than the collector did.
    why: The kernel was supplying memory, by mapping pages on first use, swapping them in or compacting huge pages.
    confirm: Watch `vmstat 1` for swapping, and `compact_stall` in /proc/vmstat.
    suggest:
      - If these pauses come while the heap is first filled, set -Xms to -Xmx and add -XX:+AlwaysPreTouch.
      - Otherwise turn off swap, and set transparent huge pages to `madvise`.
    explains: { if: kernel_heavy_pause_max_ms >= best(pause_max_ms), then: long-pauses }
    examples:
      - given: &kernel
          { jdk: 17, collector: parallel, kernel_heavy_pause_count: 4, kernel_heavy_pause_total_ms: 900ms,
            kernel_heavy_pause_max_ms: 300ms, pause_total_ms: 2s }
        expect: warning
        flags: []
      - given: { <<: *kernel, kernel_heavy_pause_count: 2 }
        expect: quiet

  - id: gc-starved-of-cpu
    title: The collector does not get the CPU that it needs
    collectors: [serial, parallel, cms, g1]
    thresholds:
      fewest: 3
      pause_share: 5%
    when: starved_pause_count >= fewest
    severity:
      - if: starved_pause_total_ms > pause_share * best(pause_total_ms) or starved_pause_max_ms > pause_limit
        then: warning
      - info
    cost: starved_pause_total_ms
    message:
      - >-
        {count(starved_pause_count, 'pause')} took {starved_pause_total_ms}, but all GC threads together ran for only
        {starved_pause_cpu_ms} in them.
      - if: gc_thread_count > cpu_count
        then: The JVM has {gc_thread_count} GC threads for {count(cpu_count, 'CPU')}.
    why: The threads were waiting, for a container's CPU quota, for other processes, for swap or for the log's disk.
    confirm: Look at `nr_throttled` in the container's cpu.stat, and at steal and I/O wait on the machine.
    suggest: Raise the CPU limit, or set -XX:ActiveProcessorCount to the CPUs that the JVM really gets.
    flags:
      - { if: gc_thread_count > cpu_count, then: "-XX:ParallelGCThreads={cpu_count}" }
    explains: { if: starved_pause_max_ms >= best(pause_max_ms), then: long-pauses }
    examples:
      - given: &starved
          { jdk: 17, collector: parallel, starved_pause_count: 9, starved_pause_total_ms: 3s, pause_total_ms: 5s,
            gc_thread_count: 8, cpu_count: 1 }
        expect: warning
        flags: ["-XX:ParallelGCThreads=1"]
      - given: { <<: *starved, starved_pause_count: 1 }
        expect: quiet
