# Collections that something other than the heap asked for.
version: 1

rules:
  - id: explicit-gc
    title: System.gc() stops the application
    let:
      can_be_concurrent: one_of(collector, 'g1', 'cms', 'shenandoah')
      matters: not first(explicit_full_gc_total_ms < negligible_cost, false)
    when: explicit_full_gc_count >= 2 or first(explicit_full_gc_max_ms > longest_allowed, false)
    severity: { use: by_cost }
    cost: explicit_full_gc_total_ms
    message:
      - Calls to System.gc() forced {count(explicit_full_gc_count, 'Full GC')}.
      - They took {explicit_full_gc_total_ms}.
      - if: can_be_concurrent
        then: "{advised(ExplicitGCInvokesConcurrent)} turns them into concurrent cycles."
      - if: fired('timed-explicit-gc')
        then: They come every {explicit_gc_interval_s}.
    why: >-
      The application, a library or RMI asks for these, whether the heap needs them or not. Do not silence them with
      DisableExplicitGC: direct buffers rely on System.gc(), and can run out of memory without it.
    confirm: From JDK 17, a JFR recording shows each caller as a jdk.SystemGC event.
    suggest:
      if: fired('timed-explicit-gc')
      then: &rmi_timer >-
        For RMI's timer, set -Dsun.rmi.dgc.server.gcInterval and -Dsun.rmi.dgc.client.gcInterval to 86400000, which is
        once a day. Otherwise look for a scheduled task.
      else: Find the call and remove it.
    flags:
      - { if: can_be_concurrent and matters, then: "-XX:+ExplicitGCInvokesConcurrent" }
    explains:
      - timed-explicit-gc
      - { if: longest_pause_kind == 'full' and longest_full_gc_reason == 'explicit', then: long-pauses }
      - { if: longest_pause_cause == 'System.gc()', then: long-pauses }
      - { if: incident_cause == 'explicit', then: low-throughput }
      - use: throughput_if_costly
    pause_causes: explicit
    examples:
      - given: { jdk: 17, collector: g1, explicit_full_gc_count: 5 }
        expect: warning
        flags: ["-XX:+ExplicitGCInvokesConcurrent"]
      - name: they take a fifth of the time
        given: { jdk: 8, collector: cms, explicit_full_gc_count: 900, explicit_full_gc_total_ms: 12min, span_s: 1h,
                 pause_count: 1000 }
        expect: critical
      - name: that flag does nothing for Parallel
        given: { jdk: 17, collector: parallel, explicit_full_gc_count: 1, explicit_full_gc_max_ms: 3s }
        expect: warning
        flags: []
      - given: { jdk: 17, collector: g1, explicit_full_gc_count: 1, explicit_full_gc_max_ms: 20ms }
        expect: quiet

  - id: timed-explicit-gc
    title: A timer calls System.gc()
    thresholds:
      regular_share: 75%
    when: explicit_full_gc_count >= 3 and explicit_gc_interval_s >= 1s and explicit_gc_regular_pct >= regular_share
    severity: info
    cost: 0ms
    message:
      - The calls come every {explicit_gc_interval_s}.
      - if: abs(explicit_gc_interval_s - 1h) < 1min
        then: That is the default of RMI, which remote JMX uses too.
    why: RMI forces a Full GC on a timer, to release remote objects.
    confirm: If RMI is the caller, a thread dump has a thread named `GC Daemon` or `RMI GC Daemon`.
    suggest: *rmi_timer
    examples:
      - given: &hourly
          { jdk: 8, collector: parallel, explicit_full_gc_count: 24, explicit_gc_interval_s: 3601s,
            explicit_gc_regular_pct: 100% }
        expect: info
        says: default of RMI
      - given: { <<: *hourly, explicit_gc_regular_pct: 20% }
        expect: quiet

  - id: direct-buffer-pressure
    title: Direct buffers may be running short
    thresholds:
      fewest_calls: 6
      longest_interval: 10s
      heap_share: 10%
    when: >-
      direct_oom_count > 0
      or (explicit_full_gc_count >= fewest_calls and explicit_gc_interval_s < longest_interval
          and explicit_gc_regular_pct < 50% and explicit_gc_heap_used_pct < heap_share)
    severity: [{ if: direct_oom_count > 0, then: critical }, info]
    message:
      - if: direct_oom_count > 0
        then: The JVM threw an OutOfMemoryError because it had no room for a direct buffer.
        else: >-
          System.gc() was called in irregular bursts while the heap was only {explicit_gc_heap_used_pct} full. The JDK
          does that when direct buffers reach their limit, but the log does not name the caller.
      - if: flag(DisableExplicitGC)
        then: DisableExplicitGC keeps the JDK from freeing unused buffers.
    why: A direct buffer lies outside the heap, and is freed only when a collection finds it unused.
    confirm: Compare the JMX bean `java.nio:type=BufferPool,name=direct` with MaxDirectMemorySize (by default, -Xmx).
    suggest: Reuse the buffers, or raise -XX:MaxDirectMemorySize.
    flags:
      - if: direct_oom_count > 0
        then:
          - if: flag(DisableExplicitGC)
            then: [{ remove: DisableExplicitGC }, "-XX:+ExplicitGCInvokesConcurrent"]
            else: -XX:MaxDirectMemorySize={2 * flag(MaxDirectMemorySize)}
    examples:
      - given: &bursts
          { jdk: 17, collector: g1, direct_oom_count: 0, explicit_full_gc_count: 6, explicit_gc_interval_s: 30ms,
            explicit_gc_regular_pct: 20%, explicit_gc_heap_used_pct: 1% }
        expect: info
        flags: []
      - given: { jdk: 17, collector: g1, direct_oom_count: 1 }
        jvm_flags: -XX:+DisableExplicitGC
        expect: critical
        remove: ["-XX:+DisableExplicitGC"]
      - given: { jdk: 17, collector: g1, direct_oom_count: 1 }
        jvm_flags: -XX:MaxDirectMemorySize=32m
        expect: critical
        flags: ["-XX:MaxDirectMemorySize=64m"]
      - given: { <<: *bursts, explicit_gc_heap_used_pct: 50% }
        expect: quiet

  - id: tool-gcs
    title: A diagnostic tool forces Full GCs
    thresholds:
      repeated: 3
    when: tool_full_gc_count > 0
    severity: [{ if: tool_full_gc_count >= repeated, then: warning }, info]
    cost: tool_full_gc_total_ms
    message:
      - Heap dumps, class histograms, `jcmd GC.run` or an agent forced {count(tool_full_gc_count, 'Full GC')}.
      - That took {tool_full_gc_total_ms}.
    why: These tools collect the whole heap first, so that they see only live objects.
    confirm: "`gcwhy explain` gives the time and cause of each."
    suggest:
      - if: tool_full_gc_count >= repeated
        then: Stop any monitoring job that runs `jmap -histo:live` or `jcmd GC.class_histogram`.
    flags: { remove: PrintClassHistogramBeforeFullGC PrintClassHistogramAfterFullGC }
    explains:
      - { if: longest_pause_kind == 'full' and longest_full_gc_reason == 'tool', then: long-pauses }
      - use: throughput_if_costly
    pause_causes: tool
    examples:
      - given: { jdk: 17, collector: g1, tool_full_gc_count: 3 }
        expect: warning
      - given: { jdk: 17, collector: g1, tool_full_gc_count: 1 }
        expect: info
      - given: { jdk: 17, collector: g1, tool_full_gc_count: 0 }
        expect: quiet

  - id: code-cache-gcs
    title: The code cache forces collections
    thresholds:
      longest_interval: 1min
      # A JVM that is warming up replaces much of its code, which takes a few.
      fewest: 15
    let:
      size: min(2G, max(2 * first(flag(ReservedCodeCacheSize), 240M), 64M))
    when: >-
      code_cache_aggressive_gc_count > 0
      or (code_cache_gc_count >= fewest and long_enough and span_s / code_cache_gc_count < longest_interval)
    severity: warning
    cost: 0ms
    message:
      - The JVM ran {count(code_cache_gc_count, 'collection')} to make room for compiled code.
      - if: code_cache_aggressive_gc_count > 0
        then: For {code_cache_aggressive_gc_count} of them, the code cache was nearly full.
      - "{advised(ReservedCodeCacheSize)} gives it more."
    why: >-
      From JDK 20 it takes a collection to free compiled code. With a full cache the JVM stops compiling, and runs
      slowly.
    confirm: "`jcmd PID Compiler.codecache` shows how full it is."
    flags: -XX:ReservedCodeCacheSize={size}
    examples:
      - given: { jdk: 21, collector: g1, code_cache_gc_count: 9, code_cache_aggressive_gc_count: 2 }
        jvm_flags: -XX:ReservedCodeCacheSize=48m
        expect: warning
        flags: ["-XX:ReservedCodeCacheSize=96m"]
      - given: { jdk: 21, collector: g1, code_cache_gc_count: 4, code_cache_aggressive_gc_count: 0 }
        expect: quiet

  - id: gc-locker
    title: Native code holds up collections
    thresholds:
      share: 10%
      fewest: 10
    when: >-
      gc_locker_failure_count > 0
      or (gc_locker_pause_count >= fewest and gc_locker_pause_count > share * pause_count)
    severity: [{ if: gc_locker_failure_count > 0, then: critical }, info]
    cost: 0ms
    message:
      - if: gc_locker_pause_count > 0
        then: >-
          {gc_locker_pause_count} of {count(pause_count, 'pause')} had to wait for native code that was using an array.
      - if: gc_locker_failure_count > 0
        then: >-
          {count(gc_locker_failure_count, 'allocation')} gave up waiting for native code, which can throw an
          OutOfMemoryError although the heap has room.
    why: >-
      Compression and other JNI code lock the heap while they work on an array. Threads that need memory wait
      meanwhile, and that time is in no pause.
    confirm: "`-Xlog:gc+jni=debug` (JDK 8 `-XX:+PrintJNIGCStalls`) names the threads."
    suggest:
      - Hand that code smaller arrays, or direct buffers.
      - Or move to G1 on JDK 22 or later, which does not wait for native code.
    examples:
      - given: { jdk: 17, collector: g1, gc_locker_failure_count: 0, gc_locker_pause_count: 40, pause_count: 100 }
        expect: info
      - given: { jdk: 17, collector: g1, gc_locker_failure_count: 1 }
        expect: critical
      - given: { jdk: 17, collector: g1, gc_locker_failure_count: 0, gc_locker_pause_count: 40, pause_count: 1000 }
        expect: quiet
