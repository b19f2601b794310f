# Names that the rules of several files use.
version: 1

thresholds:
  # Rates mean little in a short run, where start-up is most of the work.
  rate_span: 5min
  rate_gcs: 20
  # The more time goes to pauses, the sooner that is no effect of start-up.
  short_share: 15%
  short_span: 20s
  glaring_share: 25%
  glaring_span: 10s
  glaring_gcs: 500
  # Above this share of time in pauses, a finding that accounts for it is critical.
  critical_share: 10%
  # So little pause time is worth only a mention in so long a run, or where it is under 1% of all pause time.
  trivial_cost: 1s
  trivial_span: 1h
  # A trend must cover this long, in a JVM that is at least this old.
  trend_span: 5min
  trend_uptime: 10min
  # 100% is an even rise. A cache that is filling up slows down, and stays below this.
  trend_steadiness: 50%
  pause_limit: 1s
  low_latency_pause_limit: 50ms

let:
  no_size: 1M / 0
  long_enough: span_s >= rate_span and first(pause_count, concurrent_cycle_count) >= rate_gcs
  # An excerpt from after warm-up has no start-up to blame. People cut it around a long pause, so that one is left out.
  glaring_excerpt: >-
    first(end_uptime_s - span_s >= 1min and pause_count >= 5 and pause_total_ms >= 1s
          and best(pause_total_ms) - best(pause_max_ms) > glaring_share * span_s, false)
  rates_count: >-
    long_enough or glaring_excerpt
    or ((span_s >= glaring_span or pause_count >= glaring_gcs) and steady_pause_time_pct > glaring_share)
    or (span_s >= short_span and steady_pause_time_pct > short_share)
  # Some stretch of a long run was bad, whatever the average.
  had_incident: first(span_s >= rate_span and worst_window_pause_pct > glaring_share, false)
  incident_cause: first(worst_incident_cause, '')
  negligible_cost: if(span_s >= trivial_span, trivial_cost, min(trivial_cost, 1% * best(pause_total_ms)))
  past_start_up: first(end_uptime_s, span_s) >= trend_uptime
  is_g1: first(collector == 'g1', false)
  low_latency: first(one_of(collector, 'zgc', 'shenandoah'), false)
  # Serial, Parallel and CMS, which split the heap into two generations of fixed shares; or a collector that is unknown.
  split_heap: not is_g1 and not low_latency
  longest_allowed: if(low_latency, low_latency_pause_limit, pause_limit)
  longest_is_for_room: >-
    longest_pause_kind == 'full'
    and not one_of(longest_full_gc_reason, 'explicit', 'tool', 'periodic', 'code-cache', 'permgen-full',
                   'metaspace-threshold', 'metaspace-cap', 'metaspace-limit', 'class-space')
  young_pinned: >-
    first(has_flag(Xmn) or has_flag(NewRatio), false) or first(flag(NewSize) == flag(MaxNewSize), false)
  heap_leaks: first(fired('heap-leak'), false)

lists:
  jump_in_live_data:
    if: fired('live-set-jump')
    then: >-
      The heap was large enough until {moment(live_jump_at_s)}, when live data jumped from {live_jump_from_bytes} to
      {live_jump_to_bytes} within {live_jump_span_s}. Look for what the application began then.
  by_cost:
    - { if: rates_count and cost / span_s > critical_share, then: critical }
    - { if: cost < negligible_cost, then: info }
    - warning
  throughput_if_costly: { if: cost > best(pause_total_ms) / 3, then: low-throughput }
  young_symptoms: [{ use: throughput_if_costly }, { if: incident_cause == 'young', then: low-throughput }]
  # A trigger for marking that suits the tight heap would be wrong for a larger one. One that was set low is a cause.
  marking_in_tight_heap: { if: "not first(flag(InitiatingHeapOccupancyPercent) < 45, false)", then: futile-marking }
  # What Full GCs for lack of room lead to.
  full_gc_symptoms:
    - heap-too-small
    - { if: heap_full_gc_total_ms > best(pause_total_ms) / 3 or incident_cause == 'heap-full', then: low-throughput }
    - { if: longest_is_for_room, then: long-pauses }
  # What a heap that is short of room leads to, under any collector.
  tight_heap_symptoms:
    [live-set-jump, heap-too-small, old-fills-often, premature-promotion, frequent-young-gcs, promotion-failure,
     g1-evacuation-failure, g1-marking-late, g1-preventive-gcs, concurrent-full-gcs, futile-marking,
     cms-concurrent-mode-failure, collector-never-rests, heap-size-swings, low-throughput,
     { if: longest_is_for_room, then: long-pauses }]
