# Whether the collector and the heap suit the machine, and whether the input is good enough to judge by.
version: 1

rules:
  - id: serial-collector-unsuitable
    title: One thread collects this whole heap
    collectors: [serial]
    thresholds:
      large_heap: 2G
    let:
      pauses_are_long: first(fired('long-pauses'), false)
    when: heap_committed_peak_bytes > large_heap or pauses_are_long
    severity: [{ if: pauses_are_long, then: warning }, info]
    cost: pause_max_ms
    message:
      - The Serial collector handles a heap of {heap_committed_peak_bytes}.
      - Its longest pause took {pause_max_ms}.
      - if: cpu_count == 1
        then: The JVM sees only one CPU, and then picks Serial by itself.
    why: Serial suits small heaps. Its pauses grow with the live data, and it cannot use a second CPU.
    confirm: "`java -Xlog:gc -version` in the same container shows which collector the JVM picks."
    suggest: Give the JVM at least two CPUs, and choose -XX:+UseG1GC, or -XX:+UseParallelGC for a batch job.
    explains: { if: pause_max_ms > pause_limit, then: long-pauses }
    examples:
      - given: { jdk: 17, collector: serial, heap_committed_peak_bytes: 4G, pause_max_ms: 3s }
        expect: warning
        flags: []
      - given: { jdk: 17, collector: serial, heap_committed_peak_bytes: 512M, pause_max_ms: 80ms }
        expect: quiet

  - id: parallel-serial-old
    title: Full GCs use a single thread
    collectors: [parallel]
    when: single_threaded_old and full_gc_count > 0
    severity: [{ if: full_gc_max_ms > pause_limit, then: warning }, info]
    # Several threads would still need a part of that time.
    cost: full_gc_total_ms * 75%
    message:
      - Parallel ran {count(full_gc_count, 'Full GC')} with its old single-threaded collector, PSOldGen.
      - "{advised(UseParallelOldGC)} shares them among all GC threads."
    why: Before JDK 7u4 that was the default. Since then it takes -XX:-UseParallelOldGC.
    confirm: With the flag, the log names the old generation `ParOldGen`.
    flags: -XX:+UseParallelOldGC
    explains: { if: longest_pause_kind == 'full', then: long-pauses }
    examples:
      - given: { jdk: 8, collector: parallel, single_threaded_old: true, full_gc_count: 3, full_gc_max_ms: 4s }
        expect: warning
        flags: ["-XX:+UseParallelOldGC"]
      - given: { jdk: 8, collector: parallel, single_threaded_old: false, full_gc_count: 3 }
        expect: quiet

  - id: cms-removed
    title: CMS is gone from current JDKs
    when: first(collector == 'cms', false)
    severity: info
    cost: 0ms
    message: This JVM uses CMS, which JDK 14 removed.
    why: JDK 17 and later do not start with its options.
    confirm: Run `java -XX:+UseConcMarkSweepGC -version` on the JDK that you plan to move to.
    suggest: Try G1 before an upgrade, without the options that tune CMS or size the young generation.
    examples:
      - given: { jdk: 8, collector: cms }
        expect: info
        flags: []
      - given: { jdk: 8, collector: g1 }
        expect: quiet

  - id: heap-exceeds-memory
    title: The heap leaves no memory for the rest of the JVM
    thresholds:
      memory_share: 90%
    let:
      left_for_heap: (memory_limit_bytes - fit_native - first(fit_metaspace, 0M)) / (100% + fit_heap_overhead)
      fitting: round_down(min(memory_limit_bytes * 75%, left_for_heap), 16M)
      kept: first(best(live_set_peak_bytes), heap_after_gc_floor_bytes, 0M)
      # In much memory, the budget that gcwhy sizes a heap by leaves it more than that share. Runs differ a little.
      within_budget: first(in_force(MaxHeapSize) <= 101% * left_for_heap, false)
    when: first(in_force(MaxHeapSize) > memory_share * memory_limit_bytes, false) and not within_budget
    severity: [{ if: heap_committed_peak_bytes > memory_share * memory_limit_bytes, then: critical }, warning]
    message:
      - The heap may grow to {in_force(MaxHeapSize)}, and there is {memory_limit_bytes} of memory.
      - "{advised(MaxHeapSize)} leaves room for classes, threads and compiled code."
    why: When the process outgrows its memory, the system kills it or swaps. No OutOfMemoryError is thrown.
    confirm: Look for `OOMKilled`, exit status 137, or `Out of memory` in `dmesg`.
    suggest:
      if: known(fit_ram)
      then: More memory is no cure, as the heap is a share of it.
      else: >-
        To keep this heap, give the JVM
        {round_up(max(in_force(MaxHeapSize) / 75%, memory_limit_bytes + in_force(MaxHeapSize) - fitting), 64M)} of
        memory.
    flags:
      # Only a heap that still holds the live data with room to spare.
      - if: 2 * kept < fitting
        then:
          - -Xmx{fitting}
          - { if: in_force(InitialHeapSize) > fitting, then: "-Xms{fitting}" }
    suppresses: memory-budget
    examples:
      - given: &tight { jdk: 17, collector: g1, heap_max_bytes: 2G, memory_limit_bytes: 2G, live_set_peak_bytes: 300M }
        expect: warning
        flags: [-Xmx1536m]
      - name: a percentage stays one
        given: { <<: *tight, heap_max_bytes: 950M, memory_limit_bytes: 1000M, live_set_peak_bytes: 100M }
        jvm_flags: -XX:MaxRAMPercentage=95
        expect: warning
        flags: ["-XX:MaxRAMPercentage=73.6"]
      - name: a smaller heap would not hold the data
        given: { <<: *tight, live_set_peak_bytes: 1400M }
        expect: warning
        flags: []
      - given: { <<: *tight, heap_max_bytes: 1G }
        expect: quiet
      - name: the heap and container that size gives
        given: { <<: *tight, heap_max_bytes: 20G, memory_limit_bytes: 21.5G }
        expect: quiet

  - id: compressed-oops-lost
    title: This heap holds less than a smaller one would
    collectors: [serial, parallel, cms, g1, shenandoah]
    thresholds:
      break_even: 40G
    when: >-
      first(in_force(MaxHeapSize) >= 32G and in_force(MaxHeapSize) <= break_even, false)
      and not first(compressed_oops, false)
    severity: warning
    cost: 0ms
    message:
      - With a heap of {in_force(MaxHeapSize)}, each reference takes 8 bytes. Below 32G it takes 4.
      - "{advised(MaxHeapSize)} usually holds as many objects, in less memory."
    why: Compressed references can address only 32G, and without them most objects grow by a fifth or more.
    confirm: "`java -Xmx31g -XX:+PrintFlagsFinal -version` shows UseCompressedOops as true."
    flags:
      # Arrays of bytes do not shrink, so the data must fit as it is.
      - if: first(live_set_peak_bytes, heap_after_gc_floor_bytes, 0M) < compressed_heap_limit * 70%
        then:
          - -Xmx{compressed_heap_limit}
          - { if: in_force(InitialHeapSize) > compressed_heap_limit, then: "-Xms{compressed_heap_limit}" }
    examples:
      - given: { jdk: 17, collector: g1, heap_max_bytes: 32G, compressed_oops: false }
        expect: warning
        flags: [-Xmx31744m]
      - given: { jdk: 17, collector: g1, heap_max_bytes: 64G, compressed_oops: false }
        expect: quiet

  - id: large-pages-failed
    title: The JVM did not get large pages
    when: large_pages_failed
    severity: warning
    cost: 0ms
    message: The JVM asked for large pages, but the system had too few, so it uses normal ones.
    why: The speed-up is lost, and any large pages that the system has set aside lie idle.
    confirm: Compare `HugePages_Free` in /proc/meminfo with the heap's size.
    suggest: Raise vm.nr_hugepages, or remove -XX:+UseLargePages.
    examples:
      - given: { jdk: 17, collector: g1, large_pages_failed: true }
        expect: warning
      - given: { jdk: 17, collector: g1, large_pages_failed: false }
        expect: quiet

  - id: too-little-to-judge
    title: This input is too little to judge by
    kind: doubt
    thresholds:
      least_span: 30s
      fewest_collections: 10
    let:
      hides_pauses: not known(pause_total_ms)
      is_whole_life: first(from_launch and exited, false) and known(span_s)
      # Few collections in a long time are good news, but not if they were picked from the middle of a log.
      is_short: >-
        not is_whole_life
        and not first(span_s >= least_span
                      and (from_launch or max(first(sample_count, 0), pause_count) >= fewest_collections), false)
      may_be_start_up: first(not rates_count and steady_pause_time_pct > short_share, false)
    when: hides_pauses or is_short or may_be_start_up
    severity: info
    cost: 0ms
    message:
      if: hides_pauses
      then: It does not show how long the application was paused.
      else:
        if: not known(span_s)
        then: Without times, it does not show what share of the time the pauses took.
        else:
          if: is_short
          then: It shows only {count(best(pause_count), 'pause')} in {span_s}.
          else: Pauses took {best(pause_time_pct)} of {span_s}, which is too short to tell start-up from trouble.
    why: A JVM can be in trouble a minute later, or have been a minute before.
    confirm: Analyse five minutes or more of a busy time.
    examples:
      - given: &two_lines
          { jdk: 17, collector: g1, pause_count: 2, pause_total_ms: 50ms, span_s: 25h, from_launch: false }
        expect: info
        says: only 2 pauses
      - given: { <<: *two_lines, from_launch: true, exited: true, span_s: 1s, steady_pause_time_pct: 40% }
        expect: info
      - given: { <<: *two_lines, from_launch: true }
        expect: quiet

  - id: log-lacks-details
    title: The log says too little
    when: not has_details and first(young_gc_count + full_gc_count + concurrent_cycle_count > 0, false)
    severity: info
    cost: 0ms
    message:
      - The log has one line for each collection, without the generations, metaspace or CPU times.
      - { if: not shows_pauses, then: It does not even show ZGC's pauses. }
    why: Without them gcwhy can count collections, but can explain few. Detailed logging is cheap enough for production.
    confirm:
      - if: jdk <= 8
        then: >-
          Log with `-Xloggc:gc.log -XX:+PrintGCDetails -XX:+PrintGCDateStamps -XX:+PrintGCApplicationStoppedTime`.
        else: Log with `-Xlog:gc*,safepoint:file=gc.log:time,uptime,level,tags`.
    examples:
      - given: &plain
          { jdk: 17, collector: g1, has_details: false, young_gc_count: 9, full_gc_count: 0, concurrent_cycle_count: 0 }
        expect: info
        says: -Xlog:gc*
      - given: { <<: *plain, has_details: true }
        expect: quiet

  - id: log-incomplete
    title: Part of the log is missing or unreadable
    thresholds:
      unread_share: 1%
    let:
      unreadable: unrecognized_line_count > unread_share * gc_line_count
    when: unreadable or gap_count + dropped_message_count + missing_gc_count > 0
    severity: info
    cost: 0ms
    message:
      - { if: unreadable, then: "{unrecognized_line_count} of {gc_line_count} GC lines could not be read." }
      - { if: gap_count > 0, then: "The log has {count(gap_count, 'gap')}." }
      - { if: missing_gc_count > 0, then: "By the GC ids, it lacks {count(missing_gc_count, 'collection')}." }
      - { if: dropped_message_count > 0, then: "The JVM dropped {count(dropped_message_count, 'line')}." }
      - Counts and totals may be too low.
    why: The worst pause may be among those that are missing.
    confirm: The `bounds` in `--format json` show how far off each figure can be.
    suggest:
      - { if: gap_count > 0, then: Pass all of the rotated files. }
      - { if: dropped_message_count > 0, then: "Raise -XX:AsyncLogBufferSize, or log without -Xlog:async." }
    examples:
      - given: &whole
          { jdk: 17, collector: g1, unrecognized_line_count: 2, gc_line_count: 1000, gap_count: 0,
            dropped_message_count: 0, missing_gc_count: 0 }
        expect: quiet
      - given: { <<: *whole, dropped_message_count: 86 }
        expect: info
        says: dropped 86 lines
