# Options that do not do what they seem to. These rules need the JVM's flags, from the log's header or --flags.
# Without them only obsolete-flags is reported as not evaluated, which is enough to ask for them.
version: 1

rules:
  - id: metaspace-cap-unaligned
    title: MaxMetaspaceSize is not a multiple of 64K
    jdks: 16+
    when: first(round_up(flag(MaxMetaspaceSize), 64K) != flag(MaxMetaspaceSize), false)
    severity: warning
    cost: 0ms
    message:
      - With {written(MaxMetaspaceSize)}, the GC threshold cannot rise to the cap in one step.
      - "{advised(MaxMetaspaceSize)} avoids that."
    why: Near such a cap the threshold creeps up by 320K at a time, and each step can cost a Full GC.
    confirm: "`gcwhy explain` shows the steps once metaspace is above 60% of the cap."
    flags:
      - { set: "-XX:MaxMetaspaceSize={flag(MaxMetaspaceSize)}", needs_memory: false }
    examples:
      - given: { jdk: 17, collector: serial }
        jvm_flags: -XX:MaxMetaspaceSize=50000000
        expect: warning
        flags: ["-XX:MaxMetaspaceSize=48m"]
      - given: { jdk: 17, collector: serial }
        jvm_flags: -XX:MaxMetaspaceSize=48m
        expect: quiet

  - id: metaspace-size-above-cap
    title: MetaspaceSize is above MaxMetaspaceSize
    jdks: 8+
    when: first(flag(MetaspaceSize) > flag(MaxMetaspaceSize), false)
    severity: warning
    cost: 0ms
    message: The JVM silently cuts {written(MetaspaceSize)} down to {written(MaxMetaspaceSize)}.
    why: MetaspaceSize is the first GC threshold, and cannot pass the cap. The two may have been swapped.
    confirm: "`jcmd PID VM.flags` shows the values in force."
    flags:
      - set: -XX:MaxMetaspaceSize={flag(MetaspaceSize) * if(concurrent, 2, 1)}
        needs_memory: false
    examples:
      - given: { jdk: 17, collector: parallel }
        jvm_flags: -XX:MetaspaceSize=512m -XX:MaxMetaspaceSize=256m
        expect: warning
        flags: ["-XX:MaxMetaspaceSize=512m"]
      - given: { jdk: 17, collector: parallel }
        jvm_flags: -XX:MetaspaceSize=256m -XX:MaxMetaspaceSize=256m
        expect: quiet

  - id: metaspace-equal-sizes-churn
    title: Equal metaspace sizes turn concurrent cycles into stops
    jdks: 8+
    collectors: [g1, cms, zgc, shenandoah]
    when: first(metaspace_size_bytes >= metaspace_cap_bytes, false) and fired('metaspace-churn')
    severity: warning
    cost: metadata_pause_total_ms
    message:
      - >-
        MetaspaceSize equals MaxMetaspaceSize ({metaspace_cap_bytes}), and metaspace keeps filling with dead classes.
        Each time that it is full, the JVM must run a Full GC or block the thread.
      - "{advised(MaxMetaspaceSize)} lets it go on loading classes while a concurrent cycle unloads the old ones."
    why: Equal values suit an application whose classes level off. This one keeps making new ones.
    confirm: With the flag, the `Metadata GC Threshold` collections should be concurrent cycles.
    flags:
      - { if: not loaders_leak, then: "-XX:MaxMetaspaceSize={2 * cap_at_most}" }
    examples:
      - given: &equal
          { jdk: 17, collector: g1, has_permgen: false, metaspace_size_bytes: 256M, metaspace_cap_bytes: 256M,
            metadata_gc_count: 5, metaspace_unloading_count: 5 }
        expect: warning
      - given: { <<: *equal, metadata_gc_count: 0, metaspace_unloading_count: 0 }
        expect: quiet

  - id: metaspace-fragmented
    title: Much of metaspace is committed but unused
    thresholds:
      factor: 2
      least_waste: 32M
    when: >-
      not has_permgen and metaspace_committed_bytes > factor * metaspace_used_bytes
      and metaspace_committed_bytes - metaspace_used_bytes > least_waste
    severity: info
    cost: 0ms
    message:
      - Metaspace has {metaspace_committed_bytes} committed for {metaspace_used_bytes} of classes.
      - The GC threshold and the cap count the committed size, so size them by that.
    why: Each class loader takes whole chunks, so many small loaders waste much. Unloading leaves holes too.
    confirm: "`jcmd PID VM.metaspace` (JDK 11 and later) lists the waste."
    suggest:
      - { if: jdk < 16, then: JDK 16 and later waste far less and return unused metaspace. }
    examples:
      - given: &holes
          { jdk: 11, collector: g1, has_permgen: false, metaspace_committed_bytes: 210M, metaspace_used_bytes: 70M }
        expect: info
      - given: { <<: *holes, metaspace_used_bytes: 190M }
        expect: quiet

  - id: permgen-flags-ignored
    title: PermGen options have no effect
    jdks: 8+
    when: first(has_flag(PermSize) or has_flag(MaxPermSize), false)
    severity: warning
    cost: 0ms
    message:
      - &ignored "This JDK ignores or refuses: {obsolete_flags()}."
      - JDK 8 replaced PermGen with metaspace, so PermSize and MaxPermSize size nothing.
      - { if: not has_flag(MaxMetaspaceSize), then: Metaspace has no cap here. }
    why: Their successors are MetaspaceSize and MaxMetaspaceSize. The old values do not carry over, and may be too low.
    confirm: The JVM prints a warning about them as it starts.
    flags: &remove_ignored { remove: "{obsolete_flags()}" }
    suppresses: obsolete-flags
    examples:
      - given: { jdk: 8, collector: parallel }
        jvm_flags: -XX:MaxPermSize=256m
        expect: warning
        remove: ["-XX:MaxPermSize=256m"]
      - given: { jdk: 7, collector: parallel }
        jvm_flags: -XX:MaxPermSize=256m
        expect: quiet

  - id: obsolete-flags
    title: Some options are gone from this JDK
    when: obsolete_flags() != ''
    severity: warning
    cost: 0ms
    message: *ignored
    why: They tune nothing, and a JDK that no longer knows an option does not start with it.
    confirm: Run `java OPTIONS -version`, and read the warnings.
    flags: *remove_ignored
    examples:
      - given: { jdk: 17, collector: g1 }
        jvm_flags: -XX:+AggressiveOpts
        expect: warning
        remove: ["-XX:+AggressiveOpts"]
      - given: { jdk: 17, collector: g1 }
        jvm_flags: -Xmx1g
        expect: quiet

  - id: g1-young-size-flag
    title: An option fixes the size of G1's young generation
    collectors: [g1]
    when: flags_known and young_pinned
    severity: info
    cost: 0ms
    message: >-
      With {first(written(Xmn), written(NewRatio), written(MaxNewSize))}, G1 cannot resize the young generation to meet
      its pause goal. This run shows little harm from that.
    why: Such options are often left over from Parallel or CMS.
    confirm: Compare the pauses after a run without it.
    effect: { use: room_effect }
    flags: { try_removing: Xmn NewSize MaxNewSize NewRatio }
    examples:
      - given: { jdk: 17, collector: g1, flags_known: true }
        jvm_flags: -Xmn512m
        expect: info
        remove: []
      - given: { jdk: 17, collector: parallel, flags_known: true }
        jvm_flags: -Xmn512m
        expect: quiet

  - id: memory-budget
    title: The JVM can outgrow its memory
    let:
      # What is not capped, or is capped only for safety, counts as much as it is likely to take.
      classes: first(best(metaspace_cap_bytes), flag(MaxPermSize), fit_metaspace, permgen_committed_peak_bytes, 0M)
      code: first(flag(ReservedCodeCacheSize), 48M)
      stacks: first(thread_count, fit_default_threads) * first(flag(ThreadStackSize), 1M)
      direct: first(flag(MaxDirectMemorySize), 0M)
      total: in_force(MaxHeapSize) + classes + code + stacks + direct
    when: first(total > memory_limit_bytes, false)
    severity: warning
    message:
      - >-
        The heap ({in_force(MaxHeapSize)}), classes ({classes}), compiled code ({code}) and thread stacks ({stacks}) can
        take {total - direct}, and there is {memory_limit_bytes} of memory.
      - { if: direct > 0M, then: "Direct buffers can add {direct}." }
      - if: not known(thread_count)
        then: That assumes {fit_default_threads} threads; pass --threads for the real number.
    why: When the process outgrows its memory, the system kills it or swaps. No OutOfMemoryError is thrown.
    confirm: Run with -XX:NativeMemoryTracking=summary, and read `jcmd PID VM.native_memory`.
    suggest: >-
      Lower these limits by {round_up(total - memory_limit_bytes, 1M)} or more, or give the JVM that much more memory.
    examples:
      - given: &container
          { jdk: 17, collector: g1, memory_limit_bytes: 1G, thread_count: 200, metaspace_cap_bytes: 256M }
        jvm_flags: -Xmx768m -XX:MaxMetaspaceSize=256m
        expect: warning
        says: 248M
      - given: *container
        jvm_flags: -Xmx512m -XX:MaxMetaspaceSize=256m
        expect: quiet
