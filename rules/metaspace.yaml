# Metaspace, where the JVM keeps classes from JDK 8 on.
version: 1

thresholds:
  plateau_span: 5min
  # Without committed sizes, a stretch without metadata GCs must be this many times as long as all before it.
  plateau_quiet_factor: 10
  least_metaspace_size: 256M

in_force:
  MetaspaceSize: metaspace_size_bytes
  MaxMetaspaceSize: metaspace_cap_bytes
  CompressedClassSpaceSize: class_space_size_bytes

let:
  metadata_gcs: best(metadata_gc_count)
  plateau_by_sizes: first(metaspace_flat_s >= plateau_span, false)
  # A concurrent collector's routine cycles raise the threshold unseen, so there the quiet proves nothing.
  plateau_by_quiet: >-
    hits_stop_world and not known(metaspace_flat_s) and first(metaspace_unloading_count < 2, true)
    and first(metaspace_quiet_s >= plateau_span and metaspace_quiet_s >= plateau_quiet_factor * metadata_gc_last_at_s
              and known(end_uptime_s) and known(metaspace_threshold_bytes), false)
  plateau: plateau_by_sizes or plateau_by_quiet
  # Committed memory, never used. Without committed sizes, the threshold stands in.
  metaspace_peak: >-
    if(plateau_by_quiet, max(best(metaspace_threshold_bytes), first(metaspace_committed_peak_bytes, 0M)),
       first(metaspace_committed_peak_bytes, if(hits_stop_world, no_size, best(metaspace_hit_threshold_bytes)),
             best(metaspace_threshold_bytes)))
  roomy_metaspace: max(least_metaspace_size, round_up(2 * first(metaspace_peak, 0M), 64M))
  # Whether a threshold hit is a Full GC. jstat does not name the collector, but it shows the Full GCs.
  hits_stop_world: first(not concurrent, best(metadata_full_gc_count) > 0, earlier_metadata_gc_count > 0, false)
  all_full: hits_stop_world or first(best(metadata_full_gc_count) >= metadata_gcs and metadata_gcs > 0, false)
  # Whatever an inferred cap really is, a new one is not below this.
  cap_at_most: if(high(metaspace_cap_bytes) < 1T, high(metaspace_cap_bytes), best(metaspace_cap_bytes))
  loaders_leak: first(fired('classloader-leak'), false)
  class_memory: if(has_permgen, 'PermGen', 'metaspace')

rules:
  - id: metaspace-startup-gcs
    title: Loading classes sets off collections
    let:
      only_earlier: not first(metadata_gcs > 0, false)
      size: roomy_metaspace
      cap: if(hits_stop_world, size, 2 * size)
      # Without a plateau there is no new cap, but one that the JVM has must not clamp the new size.
      sets_cap: >-
        if(known(metaspace_cap_bytes),
           if(plateau, low(metaspace_cap_bytes) <= cap,
              low(metaspace_cap_bytes) < size or (not hits_stop_world and low(metaspace_cap_bytes) < cap)),
           plateau)
      # CMS never names the cause, so its count stays unknown where the sizes suggest no such cycle.
      none_suggested: >-
        first(collector == 'cms', false) and known(metaspace_committed_peak_bytes) and not known(metadata_gcs)
      # A few concurrent cycles in hours are not worth a flag.
      is_trivial: first(not all_full and metadata_pause_total_ms < trivial_cost and span_s >= trivial_span, false)
    when: not has_permgen and not none_suggested and (metadata_gcs > 0 or first(earlier_metadata_gc_count > 0, false))
    severity:
      - if: not only_earlier and (hits_stop_world or best(metadata_full_gc_count) > 0)
        then: { use: by_cost }
      - info
    cost: metadata_pause_total_ms
    message:
      - if: only_earlier
        then: >-
          Metaspace had grown past its first GC threshold before this dump began. Unless MetaspaceSize is
          already above {metaspace_size_bytes}, that took {count(earlier_metadata_gc_count, 'Full GC')}.
        else:
          - if: all_full
            then: Metaspace outgrew its GC threshold, which forced {count(metadata_gc_count, 'Full GC')}.
            else: Metaspace outgrew its GC threshold, which started {count(metadata_gc_count, 'collection')}.
          - The application stood still for {metadata_pause_total_ms}.
      - if: plateau_by_sizes
        then: Metaspace then stayed level for {metaspace_flat_s}, with a peak of {metaspace_peak}.
      - if: plateau_by_quiet
        then: None followed for {metaspace_quiet_s}, so metaspace stayed under its last threshold of {metaspace_peak}.
      - if: plateau and sets_cap
        then:
          - "{advised(MetaspaceSize)} removes these collections."
          - "{advised(MaxMetaspaceSize)} is a fuse: a leak then ends in an OutOfMemoryError and spares the machine."
        else:
          - "{advised(MetaspaceSize)} puts the first threshold well above what this run needed."
          - "{advised(MaxMetaspaceSize)} keeps the cap from holding it down."
      - if: plateau and not sets_cap
        then: The cap of {metaspace_cap_bytes} can stay, as a fuse against a leak.
      - if: not is_trivial and not plateau and not known(metaspace_cap_bytes)
        then: >-
          Set no MaxMetaspaceSize yet: the input does not show {plateau_span} of level metaspace, and a cap that is
          too low kills the JVM.
    why: >-
      Metaspace holds the loaded classes. MetaspaceSize is not its size but the point at which the JVM first collects
      to look for unused classes, about 21M by default. Each collection raises that threshold a little, so a starting
      application pays for several. A higher value reserves no memory.
    confirm: Restart with the flags. The log should have no `Metadata GC Threshold`.
    suggest:
      - { if: is_trivial, then: "A MetaspaceSize of {size} would remove them, but saves next to nothing." }
      - if: plateau and not all_full and not is_trivial
        then: >-
          Setting MetaspaceSize and MaxMetaspaceSize both to {size} also removes these collections. But if metaspace
          ever gets there, the JVM then runs a Full GC or blocks a thread, where it would have run a concurrent cycle.
    effect:
      - if: not only_earlier and high(predicted.metadata_gc_count) <= metadata_gcs
        then:
          - if: all_full
            then: >-
              {count(metadata_gc_count, 'Full GC')} ({metadata_pause_total_ms}) -> {predicted.metadata_gc_count}
            else: "{count(metadata_gc_count, 'collection')} -> {predicted.metadata_gc_count}"
    flags:
      if: not is_trivial
      then:
        - set: -XX:MetaspaceSize={size}
          at_least: metaspace_peak * 1.2
          needs_memory: false
        - if: sets_cap
          then:
            - set: -XX:MaxMetaspaceSize={max(cap, first(cap_at_most, 0M))}
              needs_memory: false
    explains: &metadata_pause { if: longest_pause_cause == 'Metadata GC Threshold', then: long-pauses }
    pause_causes: metaspace
    examples:
      - name: Full GCs and then a plateau get the equal pair
        given: &startup
          { jdk: 17, collector: parallel, has_permgen: false, metadata_gc_count: 4, metadata_full_gc_count: 4,
            metadata_pause_total_ms: 45ms, metaspace_committed_peak_bytes: 113M, metaspace_flat_s: 6min }
        expect: warning
        flags: ["-XX:MetaspaceSize=256m", "-XX:MaxMetaspaceSize=256m"]
        says: fuse
      - name: twice a large peak, rounded up
        given: { <<: *startup, metaspace_committed_peak_bytes: 200M }
        expect: warning
        flags: ["-XX:MetaspaceSize=448m", "-XX:MaxMetaspaceSize=448m"]
      - name: a concurrent collector gets a cap twice as high
        given: { <<: *startup, collector: g1, metadata_full_gc_count: 0 }
        expect: info
        flags: ["-XX:MetaspaceSize=256m", "-XX:MaxMetaspaceSize=512m"]
      - name: next to nothing in hours
        given: { <<: *startup, collector: g1, metadata_full_gc_count: 0, span_s: 4h }
        expect: info
        flags: []
      - name: no plateau, no cap
        given: { <<: *startup, metaspace_flat_s: 4min }
        expect: warning
        flags: ["-XX:MetaspaceSize=256m"]
      - name: a higher cap is not lowered
        given: { <<: *startup, metaspace_cap_bytes: 1G }
        expect: warning
        flags: ["-XX:MetaspaceSize=256m"]
      - name: a cap that would clamp the size is raised
        given: { <<: *startup, metaspace_flat_s: 1s, metaspace_cap_bytes: 200M }
        expect: warning
        flags: ["-XX:MetaspaceSize=256m", "-XX:MaxMetaspaceSize=256m"]
      - name: without committed sizes, a long quiet stands in and the threshold is the peak
        given:
          { jdk: 8, collector: parallel, has_permgen: false, metadata_gc_count: 4, metadata_gc_last_at_s: 20s,
            metaspace_quiet_s: 6min, end_uptime_s: 380s, metaspace_threshold_bytes: 161M }
        expect: warning
        flags: ["-XX:MetaspaceSize=384m", "-XX:MaxMetaspaceSize=384m"]
      - given: { <<: *startup, metadata_gc_count: 0, metadata_full_gc_count: 0 }
        expect: quiet

  - id: metaspace-churn
    title: Classes are loaded and thrown away again
    thresholds:
      fewest_unloadings: 3
      # Each collection that unloads nothing raises the threshold by two thirds, so growth takes only so many.
      most_for_growth: 12
    let:
      turnover: metaspace_unloaded_bytes / metaspace_used_peak_bytes
      hits: metadata_gcs + first(metaspace_last_resort_gc_count, 0)
      shows_unloading: >-
        (metaspace_unloading_count >= fewest_unloadings and hits >= 2)
        or (metaspace_unloading_count >= 2 and turnover >= 1.5)
      implies_unloading: >-
        metadata_gcs >= first(growth_metadata_gc_count, most_for_growth) + fewest_unloadings
        and metaspace_cap_gc_count + class_space_gc_count == 0
      size: >-
        max(least_metaspace_size, round_up(2 * first(best(metaspace_size_bytes), 0M), 64M),
            round_up(3 * first(metaspace_kept_bytes, metaspace_committed_peak_bytes, 0M), 64M))
      cap: if(hits_stop_world, size, 2 * size)
    when: not has_permgen and if(known(metaspace_unloading_count), shows_unloading, implies_unloading)
    # Where the heap's own collections unload the classes in time, churn costs next to nothing.
    severity: [{ if: hits == 0 or (hits == 1 and not all_full), then: info }, warning]
    cost: metadata_pause_total_ms
    message:
      - if: hits > 0
        then:
          - >-
            Metaspace kept filling up, which caused
            {count(metadata_gc_count + first(metaspace_last_resort_gc_count, 0), if(all_full, 'Full GC',
            'collection'))}.
          - The application stood still for {metadata_pause_total_ms}.
      - if: known(metaspace_unloading_count)
        then: >-
          In all, {metaspace_unloaded_bytes} of classes were unloaded, so the application keeps making classes that it
          uses only briefly.
        else: Growth alone cannot take so many, so classes must be unloaded and replaced all the time.
      - >-
        {advised(MetaspaceSize)} makes these collections rarer, though each takes longer and metaspace will really
        grow that far.
      - if: not hits_stop_world
        then: "{advised(MaxMetaspaceSize)} keeps the cap well above it, so that they can stay concurrent."
    why: >-
      Scripts, expression languages, proxies and serializers generate classes. When one is made for each request and
      not cached, metaspace fills with dead classes, and only a collection of the whole heap clears them.
    confirm: Run with `-Xlog:class+unload` (JDK 8 `-XX:+TraceClassUnloading`), and see which names repeat.
    suggest: Cache what generates the classes, such as compiled scripts, JAXB contexts or proxies.
    effect: "{count(metadata_gc_count, 'collection')} -> {predicted.metadata_gc_count}"
    flags:
      - if: hits > 0 and not loaders_leak
        then:
          - -XX:MetaspaceSize={size}
          - if: low(metaspace_cap_bytes) < cap
            then: -XX:MaxMetaspaceSize={max(cap, cap_at_most)}
    suppresses: metaspace-startup-gcs
    explains: [*metadata_pause, { use: throughput_if_costly }]
    pause_causes: metaspace
    examples:
      - given: &churn
          { jdk: 17, collector: serial, has_permgen: false, metadata_gc_count: 21, metaspace_unloading_count: 20,
            metaspace_unloaded_bytes: 190M, metaspace_kept_bytes: 14M, metaspace_size_bytes: 21M }
        expect: warning
        flags: ["-XX:MetaspaceSize=256m"]
      - name: never equal values on a concurrent collector
        given: { <<: *churn, collector: g1, metaspace_cap_bytes: 256M }
        expect: warning
        flags: ["-XX:MetaspaceSize=256m", "-XX:MaxMetaspaceSize=512m"]
      - name: a log without sizes
        given: { jdk: 17, collector: g1, has_permgen: false, metadata_gc_count: 40, metaspace_cap_gc_count: 0,
                 class_space_gc_count: 0 }
        expect: warning
      - name: one redeployment
        given: { <<: *churn, metadata_gc_count: 4, metaspace_unloading_count: 1 }
        expect: quiet
