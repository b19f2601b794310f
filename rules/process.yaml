# What only a running JVM shows: its resident size and the limits of its container.
version: 1

rules:
  - id: memory-nearly-gone
    title: The JVM is close to its memory limit
    thresholds:
      warning_share: 90%
      critical_share_of_memory: 95%
    let:
      used: max(resident_bytes, first(container_used_bytes, 0M))
      others: used - resident_bytes
      outside: resident_metaspace_bytes + best(resident_native_bytes)
      fitting: round_down(memory_limit_bytes * 85% - outside - others, 16M)
    when: first(used > warning_share * memory_limit_bytes, false)
    severity:
      - { if: "used > critical_share_of_memory * memory_limit_bytes or first(oom_kill_count > 0, false)", then: critical }
      - warning
    message:
      - >-
        {used} of {memory_limit_bytes} is in use: {resident_heap_bytes} of heap, {resident_metaspace_bytes} of metaspace
        and {resident_native_bytes} of other native memory.
      - { if: others > 5% * memory_limit_bytes, then: "Other processes and files in memory take {others}." }
      - if: outside > best(resident_heap_bytes)
        then: Most of the JVM's memory is outside the heap, where -Xmx does not limit it.
      - if: first(oom_kill_count > 0, false)
        then: The kernel has already made {count(oom_kill_count, 'kill')} under this limit.
      - "{advised(MaxHeapSize)} leaves room for the rest."
    why: &killed When the process outgrows its memory, the system kills it or swaps. No OutOfMemoryError is thrown.
    confirm: Look for `OOMKilled`, exit status 137, or `Out of memory` in `dmesg`.
    suggest:
      - if: outside > best(resident_heap_bytes)
        then: >-
          Look for direct buffers, threads ({thread_count} now) and native libraries. With
          -XX:NativeMemoryTracking=summary, `jcmd PID VM.native_memory` divides it up.
      - &more_memory >-
        To keep this heap, give the JVM {round_up((heap_max_bytes + outside + others) / 85%, 64M)} of memory.
    flags: &smaller_heap
      # Only a heap that still holds the live data with room to spare.
      - if: fitting < heap_max_bytes and 2 * first(best(live_set_peak_bytes), heap_after_gc_peak_bytes) < fitting
        then:
          - -Xmx{fitting}
          - { if: in_force(InitialHeapSize) > fitting, then: "-Xms{fitting}" }
    suppresses: [memory-budget, heap-exceeds-memory, memory-will-run-out]
    examples:
      - given: &full
          { jdk: 17, collector: g1, memory_limit_bytes: 2G, heap_max_bytes: 1600M, resident_bytes: 1900M, thread_count: 60,
            resident_heap_bytes: 1600M, resident_metaspace_bytes: 100M, resident_native_bytes: 200M,
            live_set_peak_bytes: 400M }
        expect: warning
        flags: [-Xmx1440m]
      - name: a smaller heap would not hold the data
        given: { <<: *full, live_set_peak_bytes: 1G }
        expect: warning
        flags: []
      - name: another process takes the rest
        given: { <<: *full, container_used_bytes: 2000M }
        expect: critical
        flags: [-Xmx1328m]
      - given: { <<: *full, memory_limit_bytes: 3G }
        expect: quiet

  - id: memory-will-run-out
    title: The JVM will outgrow its memory as the heap fills
    let:
      others: max(first(container_used_bytes - resident_bytes, 0M), 0M)
      outside: resident_metaspace_bytes + best(resident_native_bytes)
      fitting: round_down(memory_limit_bytes * 85% - outside - others, 16M)
    when: first(heap_max_bytes + resident_metaspace_bytes + resident_native_bytes + others > memory_limit_bytes, false)
    severity: warning
    message:
      - >-
        The heap may grow from the {resident_heap_bytes} that is resident to {heap_max_bytes}. With
        {resident_metaspace_bytes} of metaspace and {resident_native_bytes} of other native memory, that is more than
        the limit of {memory_limit_bytes}.
      - { if: others > 5% * memory_limit_bytes, then: "Other processes and files in memory take {others}." }
      - "{advised(MaxHeapSize)} leaves room for the rest."
    why: *killed
    confirm: Watch `resident_bytes` rise as the heap is touched, or start the JVM with -XX:+AlwaysPreTouch.
    suggest: *more_memory
    flags: *smaller_heap
    suppresses: [memory-budget, heap-exceeds-memory]
    examples:
      - given: &growing
          { <<: *full, resident_bytes: 1100M, resident_heap_bytes: 500M, resident_native_bytes: 500M }
        expect: warning
        flags: [-Xmx1136m]
      - given: { <<: *growing, heap_max_bytes: 1400M }
        expect: quiet

  - id: cpu-throttled
    title: The container's CPU quota stops the JVM
    thresholds:
      # Start-up alone uses up a small quota for a while, so a young JVM proves nothing.
      youngest: 10min
      noted_share: 10%
      warning_share: 25%
    when: first(cpu_throttled_pct > noted_share and end_uptime_s >= youngest, false)
    severity: [{ if: cpu_throttled_pct > warning_share, then: warning }, info]
    message: >-
      In {cpu_throttled_pct} of the periods in which it ran, the container used up its quota of {cpu_limit_pct} of one CPU
      and was stopped until the next.
    why: GC threads use up a quota together, and a pause that is stopped midway lasts that much longer.
    confirm: Read `nr_throttled` in the cgroup's `cpu.stat` twice, a minute apart.
    suggest: Raise the container's CPU limit, or remove it and keep only the request.
    examples:
      - given: &stopped { cpu_throttled_pct: 40%, cpu_limit_pct: 50%, end_uptime_s: 1h }
        expect: warning
      - given: { <<: *stopped, end_uptime_s: 1min }
        expect: quiet
      - given: { <<: *stopped, cpu_throttled_pct: 2% }
        expect: quiet

  - id: heap-leak-suspected
    title: The heap is filling up, as it does in a leak
    thresholds:
      fewest_points: 3
      # What ZGC and Shenandoah leave includes all that was allocated during the cycle, so a few points can rise by chance.
      fewest_concurrent_points: 8
      least_rise_share: 1%
      # A few seconds of counters cannot prove a leak, so this speaks up only if there is no time to wait for proof.
      soon: 10min
      soon_if_live: 1h
      pace_factor: 2
    let:
      time_left: (old_max_bytes - heap_trend_end_bytes) / heap_trend_bytes_per_s
      # Garbage in the old generation rises too. But at this rate since its start, a JVM that frees it would have had to
      # hold far more than it does.
      nothing_was_freed: heap_trend_bytes_per_s * end_uptime_s < pace_factor * heap_trend_end_bytes
    when: >-
      first(known(resident_bytes) and sample_count > 0
            and heap_trend_point_count >= if(low_latency, fewest_concurrent_points, fewest_points)
            and heap_trend_steadiness_pct >= trend_steadiness
            and heap_trend_end_bytes - heap_trend_start_bytes >= least_rise_share * heap_seen
            and if(heap_trend_is_live_set, time_left < soon_if_live, time_left < soon and nothing_was_freed), false)
      and not heap_leaks
    severity: warning
    message:
      - >-
        What survives collections grew steadily from {heap_trend_start_bytes} to {heap_trend_end_bytes} in
        {heap_trend_span_s}.
      - { if: time_left > 0s, then: "At that rate the heap is full in about {time_left}." }
      - if: heap_trend_is_live_set
        then: An application that is still loading its data looks the same.
        else: Some of it may be garbage that the old generation has not been collected for yet.
    why: If the application holds on to all of it, Full GCs will soon run back to back, and then the JVM fails.
    confirm: Run `gcwhy watch --pid PID`. A leak keeps rising after the old generation has been collected.
    suggest: Take a heap dump with `jcmd PID GC.heap_dump FILE`, and see what holds the most memory.
    suppresses: heap-growth
    examples:
      - given: &filling
          { jdk: 17, collector: g1, resident_bytes: 300M, sample_count: 40, end_uptime_s: 100s, heap_max_bytes: 512M,
            old_max_bytes: 512M, heap_trend_is_live_set: false, heap_trend_point_count: 40, heap_trend_span_s: 5s,
            heap_trend_steadiness_pct: 90%, heap_trend_start_bytes: 200M, heap_trend_end_bytes: 210M,
            heap_trend_bytes_per_s: 2M/s }
        expect: warning
      - name: garbage that has been freed many times
        given: { <<: *filling, end_uptime_s: 1h }
        expect: quiet
      - name: three cycles of Shenandoah
        given: { <<: *filling, collector: shenandoah, heap_trend_point_count: 3 }
        expect: quiet
      - name: a leak that began late
        given: { <<: *filling, end_uptime_s: 1h, heap_trend_is_live_set: true }
        expect: warning

  - id: heap-stays-full
    title: The collector runs and frees almost nothing
    collectors: [zgc, shenandoah]
    thresholds:
      # These collectors need free regions to copy to, so they stall well before the last byte is used.
      full_share: 85%
      fewest_points: 3
    # Their counters show no stalls and no Full GCs, only what each cycle left. They are read often enough to see that.
    when: >-
      first(known(resident_bytes) and sample_count > 0 and heap_trend_point_count >= fewest_points
            and heap_after_gc_floor_bytes > full_share * heap_max_bytes, false)
    severity: critical
    message:
      - After collections, {heap_after_gc_floor_bytes} or more of the heap's {heap_max_bytes} stays in use.
      - Threads are probably waiting for memory, and an OutOfMemoryError is likely.
      - "{advised(MaxHeapSize)} gives it room. If it fills that too, look for a leak."
    why: With so little room, the collector cannot finish a cycle before the application needs more.
    confirm: Start the JVM with -Xlog:gc*, and look for allocation stalls or degenerated GCs.
    suggest: Take a heap dump with `jcmd PID GC.heap_dump FILE`, and see what holds the most memory.
    flags:
      - -Xmx{round_up(heap_live_factor * heap_after_gc_floor_bytes, 16M)}
    suppresses: heap-leak-suspected
    explains: zgc-stalls
    examples:
      - given: &stuck
          { jdk: 17, collector: zgc, resident_bytes: 600M, sample_count: 40, heap_max_bytes: 512M,
            heap_after_gc_floor_bytes: 480M, heap_trend_point_count: 9 }
        expect: critical
        flags: [-Xmx1440m]
      - given: { <<: *stuck, heap_after_gc_floor_bytes: 300M }
        expect: quiet

  - id: old-generation-full
    title: The old generation is full, after many Full GCs
    collectors: [serial, parallel, cms, g1]
    thresholds:
      full_share: 98%
      pause_share: 50%
      least_cost: 10s
    # Totals since the launch do not show when those Full GCs ran, or what each of them freed.
    when: >-
      first(from_launch and old_used_pct > full_share and old_size_bytes > full_share * old_max_bytes
            and full_gc_total_ms > max(least_cost, pause_share * best(pause_total_ms)), false)
      and not first(fired('gc-thrashing'), false) and not first(fired('live-set-too-large'), false) and not heap_leaks
    severity: warning
    cost: full_gc_total_ms
    message: >-
      The old generation is {old_used_pct} full, and since its launch the JVM has spent {full_gc_total_ms} in
      {count(best(full_gc_count), 'Full GC')}. It may be running them back to back.
    why: A heap that is full of live objects leaves the application almost no time between collections.
    confirm: Run `gcwhy --pid PID --for 1min`, to see what the next Full GCs free.
    examples:
      - given: &old_full
          { jdk: 17, collector: parallel, from_launch: true, old_used_pct: 99.5%, old_size_bytes: 1G, old_max_bytes: 1G,
            full_gc_count: 1200, full_gc_total_ms: 60min, pause_total_ms: 77min }
        expect: warning
      - given: { <<: *old_full, old_used_pct: 60% }
        expect: quiet
      - name: a heap that can still grow
        given: { <<: *old_full, old_max_bytes: 4G }
        expect: quiet
