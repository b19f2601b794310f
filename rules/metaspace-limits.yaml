# The hard limits on metaspace, and on PermGen, which held the classes up to JDK 7.
version: 1

thresholds:
  largest_class_space: 3G

let:
  class_space_full: class_space_gc_count + class_space_oom_count > 0
  permgen_peak: first(permgen_committed_peak_bytes, permgen_used_peak_bytes)
  permgen_size: max(least_metaspace_size, round_up(2 * permgen_peak, 64M), first(flag(MaxPermSize), 0M))

lists:
  class_symptoms:
    - { if: full_gc_total_ms - heap_full_gc_total_ms > best(pause_total_ms) / 3, then: low-throughput }
    - { if: longest_pause_kind == 'full' and not longest_is_for_room, then: long-pauses }

rules:
  - id: metaspace-limit
    title: Metaspace has reached its cap
    let:
      cap: first(cap_at_most, metaspace_peak)
      last_tries: metaspace_last_resort_gc_count + metaspace_oom_count
      # Where MetaspaceSize equals the cap, Serial's and Parallel's ordinary threshold is the cap itself.
      only_threshold: >-
        first(hits_stop_world and last_tries == 0 and metaspace_size_bytes >= metaspace_cap_bytes
              and metaspace_kept_bytes < metaspace_cap_bytes / 2, false)
      new_cap: max(least_metaspace_size, round_up(2 * cap, 64M))
    when: >-
      not has_permgen
      and ((metaspace_cap_gc_count > 0 and not only_threshold) or (metaspace_oom_count > 0 and not class_space_full))
    severity: critical
    message:
      - if: metaspace_oom_count > 0
        then: "The JVM could not load a class, and threw `OutOfMemoryError: Metaspace`."
      - if: metaspace_cap_gc_count > 0
        then:
          - if: known(metaspace_cap_bytes)
            then: >-
              Metaspace was at its cap of {metaspace_cap_bytes} (MaxMetaspaceSize), which forced
              {count(metaspace_cap_gc_count, 'collection')}.
            else: >-
              Metaspace could not grow, which forced {count(metaspace_cap_gc_count, 'collection')}. The usual cause is
              MaxMetaspaceSize; pass the JVM's options with --flags to be sure.
      - if: metaspace_oom_count == 0 and metaspace_last_resort_gc_count > 0
        then: The JVM got as far as its last try before an OutOfMemoryError.
      - if: loaders_leak
        then: Class loaders are leaking, so a higher cap would only put off the crash.
        else: "{advised(MaxMetaspaceSize)} gives it room. If it fills that too, look for a class loader leak."
    why: At the cap the JVM collects the whole heap to unload classes, and fails if that frees too little.
    confirm: Run with the higher cap for fifteen minutes or more, and check that metaspace levels off.
    flags:
      - if: not loaders_leak
        then:
          - set: -XX:MaxMetaspaceSize={new_cap}
            at_least: cap * 1.25
          # Otherwise the next run pays for the growth with a Full GC at each threshold.
          - if: hits_stop_world and not first(has_flag(MetaspaceSize), false) and known(cap)
            then: { set: "-XX:MetaspaceSize={new_cap}", at_least: cap * 1.25, needs_memory: false }
    explains: [metaspace-startup-gcs, metaspace-cap-unaligned, { use: class_symptoms }]
    pause_causes: metaspace
    examples:
      - given: &capped
          { jdk: 17, collector: g1, has_permgen: false, metaspace_cap_bytes: 200M, metaspace_cap_gc_count: 2,
            metaspace_last_resort_gc_count: 1, metaspace_oom_count: 1, class_space_gc_count: 0,
            class_space_oom_count: 0 }
        expect: critical
        flags: ["-XX:MaxMetaspaceSize=448m"]
      - name: a higher cap is no cure for a leak
        given:
          { <<: *capped, end_uptime_s: 1h, metaspace_trend_is_proven: true, metaspace_trend_span_s: 50min,
            metaspace_trend_age_s: 0s, metaspace_trend_steadiness_pct: 95%, metaspace_trend_start_bytes: 30M,
            metaspace_trend_end_bytes: 190M }
        expect: critical
        flags: []
      - given: { <<: *capped, metaspace_cap_gc_count: 0, metaspace_last_resort_gc_count: 0, metaspace_oom_count: 0 }
        expect: quiet

  - id: class-space-limit
    title: The class space is full
    let:
      # Without a cap, the default of 1G costs only address space.
      size: >-
        min(largest_class_space,
            max(round_up(2 * best(class_space_size_bytes), 16M), if(known(metaspace_cap_bytes), 64M, 1G)))
      # The JVM cuts the class space to 80% of the cap, and the rest of each class needs room too.
      cap: round_up(max(size * 1.25, 2 * first(metaspace_peak, 0M)), 64M)
    when: not has_permgen and class_space_full
    severity: critical
    message:
      - if: class_space_gc_count > 0
        then: The class space was full, which forced {count(class_space_gc_count, 'collection')}.
      - Its limit is {class_space_size_bytes} (CompressedClassSpaceSize).
      - if: metaspace_oom_count > 0
        then: The JVM could not load a class, and threw an OutOfMemoryError.
      - if: loaders_leak
        then: Class loaders are leaking, so a higher limit would only put off the crash.
        else:
          - "{advised(CompressedClassSpaceSize)} gives it room."
          - "{advised(MaxMetaspaceSize)} keeps the cap from cutting that down."
    why: The class space is the part of metaspace that holds each class's header. It cannot grow after start-up.
    confirm: "`jstat -gc PID` shows its committed size as CCSC, in K."
    flags:
      - if: not loaders_leak and size > best(class_space_size_bytes)
        then:
          - -XX:CompressedClassSpaceSize={size}
          - if: low(metaspace_cap_bytes) < cap
            then: -XX:MaxMetaspaceSize={max(cap, cap_at_most)}
    explains: [metaspace-startup-gcs, { use: class_symptoms }]
    pause_causes: metaspace
    examples:
      - given: &full_class_space
          { jdk: 17, collector: serial, has_permgen: false, class_space_gc_count: 2, class_space_oom_count: 0,
            class_space_size_bytes: 16M }
        expect: critical
        flags: ["-XX:CompressedClassSpaceSize=1024m"]
      - name: the cap clamps it
        given: { <<: *full_class_space, metaspace_cap_bytes: 16M }
        expect: critical
        flags: ["-XX:CompressedClassSpaceSize=64m", "-XX:MaxMetaspaceSize=128m"]
      - given: { <<: *full_class_space, class_space_gc_count: 0 }
        expect: quiet

  - id: permgen-resize-gcs
    title: Loading classes sets off Full GCs
    when: has_permgen and permgen_full_gc_count > 0
    severity: { use: by_cost }
    cost: permgen_full_gc_total_ms
    message:
      - PermGen filled up, which forced {count(permgen_full_gc_count, 'Full GC')}.
      - The application stood still for {permgen_full_gc_total_ms}.
      - PermGen reached {permgen_peak}.
      - "{advised(PermSize)} starts it large enough, and {advised(MaxPermSize)} allows that."
    why: Up to JDK 7 the classes live in PermGen, which starts at about 21M. Growing it can take a Full GC each time.
    confirm: Restart with the flags. The Full GCs during start-up should be gone.
    flags:
      - -XX:PermSize={max(least_metaspace_size, round_up(2 * permgen_peak, 64M))}
      - -XX:MaxPermSize={permgen_size}
    explains: [{ use: throughput_if_costly }, { if: longest_full_gc_reason == 'permgen-full', then: long-pauses }]
    pause_causes: metaspace
    examples:
      - given: &permgen
          { jdk: 7, collector: parallel, has_permgen: true, permgen_full_gc_count: 3, permgen_stuck_gc_count: 0,
            permgen_oom_count: 0, permgen_committed_peak_bytes: 80M }
        expect: warning
        flags: ["-XX:PermSize=256m", "-XX:MaxPermSize=256m"]
      - name: a higher maximum is not lowered
        given: *permgen
        jvm_flags: -XX:MaxPermSize=512m
        expect: warning
        flags: ["-XX:PermSize=256m", "-XX:MaxPermSize=512m"]
      - given: { <<: *permgen, permgen_full_gc_count: 0 }
        expect: quiet

  - id: permgen-limit
    title: PermGen has reached its maximum
    when: has_permgen and (permgen_oom_count > 0 or permgen_stuck_gc_count >= 2)
    severity: critical
    message:
      - if: permgen_oom_count > 0
        then: "The JVM could not load a class, and threw `OutOfMemoryError: PermGen space`."
      - if: permgen_stuck_gc_count > 0
        then: PermGen stayed full at {permgen_peak} through {count(permgen_stuck_gc_count, 'Full GC')}.
      - if: loaders_leak
        then: Class loaders are leaking, so a higher maximum would only put off the crash.
        else: "{advised(MaxPermSize)} gives it room. If it fills that too, look for a class loader leak."
    why: Up to JDK 7 the classes live in PermGen, which by default cannot grow past about 82M.
    confirm: "`jstat -gc PID` shows its use as PU, in K. It should level off."
    flags:
      - if: not loaders_leak
        then: ["-XX:PermSize={permgen_size}", "-XX:MaxPermSize={permgen_size}"]
    explains: [permgen-resize-gcs, { use: class_symptoms }]
    pause_causes: metaspace
    examples:
      - given: { <<: *permgen, permgen_stuck_gc_count: 2 }
        expect: critical
        flags: ["-XX:PermSize=256m", "-XX:MaxPermSize=256m"]
      - given: *permgen
        expect: quiet
