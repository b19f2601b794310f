# A machine that holds the JVM up, and stops that are no collection.
version: 1

thresholds:
  # A shared machine always steals a little. It matters from this share of the time on.
  host_share: 1%

let:
  # A stop whose operation is known, and takes most of their time, has a cause of its own.
  stops_are_unnamed: not first(other_stop_operation_ms > other_stop_total_ms / 2, false)

lists:
  # One sick machine shows in all of these.
  host_symptoms:
    [gc-starved-of-cpu, kernel-time-in-pauses, machine-stalled, slow-safepoints,
     { if: stops_are_unnamed, then: non-gc-stops }, { use: throughput_if_costly },
     { if: incident_cause == 'host', then: low-throughput }]

rules:
  - id: gc-starved-of-cpu
    title: The collector does not get the CPU that it needs
    collectors: [serial, parallel, cms, g1]
    thresholds:
      fewest: 3
      pause_share: 5%
    let:
      one_is_long: first(starved_pause_max_ms > pause_limit, false)
      waited: max(starved_pause_total_ms - first(starved_pause_cpu_ms, 0ms), 0ms)
      matters: >-
        one_is_long or first(waited > pause_share * best(pause_total_ms)
                             and waited > if(long_enough, host_share, critical_share) * span_s, false)
    when: starved_pause_count >= fewest or one_is_long
    severity: [{ if: matters, then: { use: by_cost } }, info]
    cost: waited
    message:
      - >-
        {count(starved_pause_count, 'pause')} took {starved_pause_total_ms}, but all GC threads together ran for only
        {starved_pause_cpu_ms} in them.
      - if: gc_thread_count > cpu_count
        then: The JVM has {gc_thread_count} GC threads for {count(cpu_count, 'CPU')}.
    why: The threads were waiting, for a container's CPU quota, for other processes, for swap or for the log's disk.
    confirm: Look at `nr_throttled` in the container's cpu.stat, and at steal and I/O wait on the machine.
    suggest: >-
      Check the machine for swapping and CPU throttling. In a container, raise the CPU limit, or set
      -XX:ActiveProcessorCount to the CPUs that the JVM really gets.
    flags:
      - { if: gc_thread_count > cpu_count, then: "-XX:ParallelGCThreads={cpu_count}" }
    explains:
      - { if: matters, then: { use: host_symptoms } }
      - { if: starved_pause_max_ms >= best(pause_max_ms), then: long-pauses }
    pause_causes: host
    examples:
      - given: &starved
          { jdk: 17, collector: parallel, starved_pause_count: 9, starved_pause_total_ms: 3s, pause_total_ms: 5s,
            gc_thread_count: 8, cpu_count: 1, span_s: 20s }
        expect: warning
        flags: ["-XX:ParallelGCThreads=1"]
      - name: one long stall of the machine
        given: { jdk: 8, collector: parallel, starved_pause_count: 1, starved_pause_max_ms: 17s,
                 starved_pause_total_ms: 17s, starved_pause_cpu_ms: 4s }
        expect: warning
      - given: { <<: *starved, starved_pause_count: 1 }
        expect: quiet

  - id: kernel-time-in-pauses
    title: Pauses are spent in the kernel
    collectors: [serial, parallel, cms, g1]
    thresholds:
      fewest: 3
      pause_share: 5%
    let:
      one_is_long: first(kernel_heavy_pause_max_ms > pause_limit, false)
      # In a short run it is the first use of the heap's pages, which happens only once.
      matters: >-
        one_is_long or first(long_enough and kernel_heavy_pause_total_ms > pause_share * best(pause_total_ms)
                             and kernel_heavy_pause_total_ms > host_share * span_s, false)
    when: kernel_heavy_pause_count >= fewest or one_is_long
    severity: [{ if: matters, then: { use: by_cost } }, info]
    cost: kernel_heavy_pause_total_ms
    message: >-
      In {count(kernel_heavy_pause_count, 'pause')} of up to {kernel_heavy_pause_max_ms}, the operating system used
      more CPU than the collector did.
    why: The kernel was supplying memory, by mapping pages on first use, swapping them in or compacting huge pages.
    confirm: Watch `vmstat 1` for swapping, and `compact_stall` in /proc/vmstat.
    suggest:
      - If these pauses come while the heap is first filled, set -Xms to -Xmx and add -XX:+AlwaysPreTouch.
      - Otherwise turn off swap, and set transparent huge pages to `madvise`.
    explains:
      - { if: matters, then: { use: host_symptoms } }
      - { if: kernel_heavy_pause_max_ms >= best(pause_max_ms), then: long-pauses }
    pause_causes: host
    examples:
      - given: &kernel
          { jdk: 17, collector: parallel, kernel_heavy_pause_count: 40, kernel_heavy_pause_total_ms: 9s,
            kernel_heavy_pause_max_ms: 300ms, pause_total_ms: 20s, pause_count: 500, span_s: 10min }
        expect: warning
        flags: []
      - name: a heap that is being filled for the first time
        given: { <<: *kernel, span_s: 1min }
        expect: info
      - given: { <<: *kernel, kernel_heavy_pause_count: 2 }
        expect: quiet

  - id: machine-stalled
    title: The machine stood still during a pause
    thresholds:
      # One thread of the slowest machine in the public logs that we tested takes 16 s to collect 1G.
      slowest_collection: 40s
    let:
      unlogged: first(unlogged_pause_max_ms > pause_limit, false)
      # Where the log has CPU times, they tell better.
      too_long_for_data: >-
        not known(pause_cpu_ms)
        and first(pause_max_ms > 2 * pause_limit
                  and pause_max_ms > slowest_collection * heap_used_peak_bytes / 1G, false)
    when: unlogged or too_long_for_data
    severity: { use: by_cost }
    cost: if(unlogged, unlogged_pause_total_ms, best(pause_max_ms))
    message:
      - if: unlogged
        then: >-
          By the clock (`real=`), {count(unlogged_pause_count, 'pause')} lasted up to {unlogged_pause_max_ms} longer
          than the JVM logged. That time is in no pause figure.
      - if: too_long_for_data
        then:
          - A pause of {best(pause_max_ms)} is far too long for a heap that never held more than {heap_used_peak_bytes}.
          - It began at {moment(longest_pause_at_s)}.
      - The usual causes are swap, a disk that blocks the log's writes, and a virtual machine that was held.
    why: No GC flag helps a JVM that waits for its machine. A Full GC reads all of the heap, and suffers most from swap.
    confirm: Look at swapping (`sar -W`), I/O wait and steal time on the machine at that time.
    suggest:
      - Turn off swap, or leave the machine enough memory for the whole heap.
      - { if: unlogged, then: "Put the log on a fast local disk, and add -XX:+PerfDisableSharedMem." }
    explains:
      - use: host_symptoms
      - { if: too_long_for_data, then: [long-pauses, low-throughput, parallel-serial-old, serial-collector-unsuitable] }
    pause_causes: [host, { if: too_long_for_data, then: [heap-full, young] }]
    examples:
      - given: &swapped { jdk: 7, collector: parallel, pause_max_ms: 20s, heap_used_peak_bytes: 200M }
        expect: warning
        says: swap
      - given: { jdk: 8, collector: cms, unlogged_pause_count: 1, unlogged_pause_max_ms: 21s }
        expect: warning
      - given: { <<: *swapped, heap_used_peak_bytes: 4G }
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
