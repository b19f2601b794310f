# Names that the rules of several files use.
version: 1

thresholds:
  # Rates mean little in a short run, where start-up is most of the work.
  rate_span: 5min
  rate_gcs: 20
  # So much time in pauses is no effect of start-up, even in a run that is too short for rates.
  glaring_share: 25%
  glaring_span: 10s
  # Above this share of time in pauses, a finding that accounts for it is critical.
  critical_share: 10%
  # A trend must cover this long, in a JVM that is at least this old.
  trend_span: 5min
  trend_uptime: 10min
  # 100% is an even rise. A cache that is filling up slows down, and stays below this.
  trend_steadiness: 50%
  pause_limit: 1s
  low_latency_pause_limit: 50ms
  # The old generation should be this many times the live set.
  heap_live_factor: 3
  heap_least_growth: 1.5
  # The largest heap that is sure to keep compressed references.
  compressed_heap_limit: 31G

let:
  no_size: 1M / 0
  long_enough: span_s >= rate_span and first(pause_count, concurrent_cycle_count) >= rate_gcs
  rates_count: long_enough or (span_s >= glaring_span and steady_pause_time_pct > glaring_share)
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
  # A heap that ran out of room has grown as far as it can, so there its size stands in for an unknown -Xmx.
  heap_ran_out: >-
    first(heap_oom_count + overhead_oom_count > 0, false) or first(fired('gc-thrashing'), false)
    or first(evacuation_failure_count + stall_count > 0, false)
  heap_now: first(in_force(MaxHeapSize), if(heap_ran_out, heap_committed_peak_bytes, no_size))
  heap_start: first(in_force(InitialHeapSize), 0M)
  heap_seen: first(heap_now, heap_committed_peak_bytes)
  old_seen: first(old_max_bytes, if(split_heap, old_size_bytes, heap_committed_peak_bytes))
  # A split heap can run Full GCs for ever without growing to -Xmx. Then it is -Xms that must rise.
  heap_is_unused: split_heap and not heap_ran_out and first(heap_committed_peak_bytes < heap_now * 70%, false)
  old_in_use: if(heap_is_unused, old_size_bytes, old_seen)
  heap_needed: >-
    if(heap_is_unused, heap_committed_peak_bytes, heap_seen)
    * max(heap_least_growth, first(heap_live_factor * min(first(old_live_bytes, live_set_bytes) / old_in_use, 1), 0))
  heap_wanted: round_up(heap_needed, if(heap_needed > 2G, 256M, 16M))
  bigger_start: >-
    if(heap_is_unused and not heap_leaks and min(heap_wanted, heap_now) > heap_start, min(heap_wanted, heap_now),
    no_size)
  heap_advised: >-
    if(heap_now < 32G and not first(collector == 'zgc', false), min(heap_wanted, compressed_heap_limit), heap_wanted)
  # Unknown where a larger heap is no cure, or where it might be smaller than an -Xmx that the input does not show.
  bigger_heap: if(not heap_leaks and not heap_is_unused and heap_advised > heap_now, heap_advised, no_size)
  least_bigger_heap: heap_now * 1.2
  # A split heap grows only after Full GCs, so it gains little from -Xmx alone.
  start_at_maximum: split_heap or first(in_force(InitialHeapSize) >= heap_now, false)
  # For a suggestion in words, where there is no flag only because -Xmx is unknown.
  heap_if_smaller: if(heap_leaks or known(heap_now), no_size, heap_wanted)
