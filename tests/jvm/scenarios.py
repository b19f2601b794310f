"""How each rule is provoked on a real JVM, and what its flags must then do. scenario.py describes the fields.

A scenario's `lowered` names the thresholds that it lowers: those that want minutes of log or pauses of a second, and
shares of time that a busy machine would dilute.
"""

from scenario import Scenario

H64 = "-Xms64m -Xmx64m"
H128 = "-Xms128m -Xmx128m"
H256 = "-Xms256m -Xmx256m"
FROM_11 = (11, 17, 21, 25)
FROM_17 = (17, 21, 25)
NO_PACING = "-XX:+UnlockExperimentalVMOptions -XX:-ShenandoahPacing"
SHORT_RATES = {"rate_span": "100ms", "rate_gcs": "10"}
SHORT_TRENDS = {"trend_span": "1s", "trend_uptime": "2s"}
YOUNG_TIME = {**SHORT_RATES, "frequent-young-gcs.time_share": "0.5%", "pinned_young_share": "0.5%"}
RING = "ring total=500"
SHORT_LIVED = "ring live=1 ring=1 every=8 total=600"
CROWDED = "rand total=200"

METASPACE = [
    *(Scenario("metaspace-startup-gcs", collector, H256, "startup linger=200", "metadata_gc_count=0", variant=collector)
      for collector in ("parallel", "serial", "g1", "shenandoah")),
    Scenario("metaspace-startup-gcs", "zgc", H256, "startup linger=200", "metadata_gc_count=0", FROM_17, "zgc"),
    Scenario("metaspace-startup-gcs", "parallel", H256, "startup total=600 seconds=2", "metadata_gc_count=0", FROM_11,
             "plateau", lowered={"plateau_span": "1s"}),
    Scenario("metaspace-churn", "parallel", H256, "loader-churn", "metadata_gc_count"),
    Scenario("metaspace-equal-sizes-churn", "g1", f"{H256} -XX:MetaspaceSize=48m -XX:MaxMetaspaceSize=48m",
             "loader-churn-tenured", "full_gc_count", FROM_11, tells_flags=True),
    Scenario("classloader-leak", "parallel", H256, "loader-leak extra=12000 gcs=16 seconds=4", lowered=SHORT_TRENDS),
    Scenario("metaspace-growth", "g1", f"{H256} -Xmn8m", "loader-leak extra=12000 keep=1 seconds=4", jdks=FROM_11,
             lowered=SHORT_TRENDS),
    Scenario("metaspace-limit", "parallel", f"{H256} -XX:MaxMetaspaceSize=64m", "startup", "gone"),
    Scenario("class-space-limit", "serial", f"{H256} -XX:CompressedClassSpaceSize=16m",
             "class-space-full classes=40000", "gone"),
    Scenario("metaspace-fragmented", "serial", H256, "loader-leak extra=40000 per-loader=1 keep=8 window=9000 gcs=2",
             jdks=FROM_11, lowered={"metaspace-fragmented.least_waste": "8M"}),
    Scenario("metaspace-cap-unaligned", "serial", f"{H256} -XX:MaxMetaspaceSize=50000000", "startup classes=8500",
             "metadata_gc_count", FROM_17, tells_flags=True),
    Scenario("metaspace-size-above-cap", "parallel", f"{H64} -XX:MetaspaceSize=128m -XX:MaxMetaspaceSize=64m",
             "healthy", "gone", FROM_11, tells_flags=True),
    Scenario("permgen-resize-gcs", "serial", f"{H256} -XX:MaxPermSize=256m", "startup", "full_gc_count=0", (7,)),
    Scenario("permgen-limit", "parallel", f"{H256} -XX:MaxPermSize=48m", "startup", "gone", (7,)),
]

HEAP = [
    Scenario("old-fills-often", "parallel", H64, RING, "heap_full_gc_count"),
    Scenario("premature-promotion", "serial", H64, RING, "heap_full_gc_count"),
    Scenario("heap-resize-full-gcs", "serial", "-Xms8m -Xmx512m", "churn live=100 total=100", "growth_full_gc_count=0",
             (8, 11, 17, 21)),
    Scenario("heap-size-swings", "serial", "-Xms16m -Xmx256m", "Recipes.swings", "heap_swing_count=0"),
    Scenario("heap-oversized", "parallel", H256, "healthy live=2 total=200 seconds=1",
             lowered={"heap-oversized.least_span": "500ms", "heap-oversized.least_heap": "128M",
                      "heap-oversized.time_share": "20%", "rate_gcs": "2"}),
    Scenario("promotion-failure", "serial", f"{H64} -Xmn40m", "churn live=40 total=100", "promotion_failure_count=0"),
    Scenario("young-crowds-out-old", "serial", f"{H64} -Xmn44m", "churn live=26 total=600", "heap_full_gc_count"),
    Scenario("young-too-small", "serial", f"{H64} -Xmn1m", SHORT_LIVED, "young_gc_count", lowered=YOUNG_TIME,
             tells_flags=True),
    Scenario("adaptive-sizing-shrinks-heap", "parallel", "-Xms16m -Xmx512m -XX:MaxGCPauseMillis=1",
             "ring live=1 ring=4 every=4 total=2000", "young_gc_count", lowered=YOUNG_TIME, tells_flags=True),
    Scenario("large-object-full-gcs", "serial", H64, "hum live=1 size=18000 arrays=20 hold=1", "heap_full_gc_count"),
    Scenario("frequent-young-gcs", "serial", f"{H64} -Xmn1m", SHORT_LIVED, "young_gc_count", lowered=YOUNG_TIME),
    Scenario("tenuring-off", "serial", "-Xms36m -Xmx36m -Xmn16m -XX:SurvivorRatio=2 -XX:MaxTenuringThreshold=0",
             "ring live=8 ring=1 every=32 total=3000", "promoted_bytes", tells_flags=True),
    Scenario("heap-leak", "serial", H64, "heap-leak total=600 gcs=16 seconds=4",
             lowered={**SHORT_TRENDS, "heap-leak.leak_span": "1s"}),
    Scenario("heap-growth", "parallel", f"{H64} -Xmn8m", "heap-leak total=600 seconds=4", lowered=SHORT_TRENDS),
    Scenario("live-set-jump", "serial", H64, "Recipes.jump",
             on_request="it waits out the ten minutes of start-up"),
    Scenario("heap-too-small", "g1", "-Xms48m -Xmx48m", "ring live=10 ring=6 every=4 total=2000", "young_gc_count",
             lowered={"heap-too-small.time_share": "1%"}),
    Scenario("heap-out-of-memory", "g1", H64, "churn live=80 total=100", "heap_oom_count=0", on_stdout=True),
    Scenario("gc-overhead-limit", "parallel", "-Xms32m -Xmx32m -XX:GCTimeLimit=30 -XX:GCHeapFreeLimit=30",
             "leak total=360 leak=10", "gone", on_stdout=True),
    Scenario("gc-thrashing", "serial", H64, "churn live=58 total=40", "gone"),
    Scenario("live-set-too-large", "parallel", H64, "ring live=24 ring=10 total=200", "gone"),
    Scenario("soft-references-flushed", "g1", H64, "Recipes.softCache", jdks=FROM_17),
]

G1 = [
    Scenario("concurrent-full-gcs", "g1", H64, CROWDED, "heap_full_gc_count"),
    Scenario("g1-evacuation-failure", "g1", H64, CROWDED, "evacuation_failure_count"),
    Scenario("g1-marking-late", "g1", H64, "rand live=20 ring=30 every=1 total=400", "heap_full_gc_count"),
    Scenario("g1-preventive-gcs", "g1", H64, CROWDED, "preventive_pause_count", (17,)),
    Scenario("g1-humongous-churn", "g1", "-Xms512m -Xmx512m", "hum arrays=5000", "humongous_pause_count",
             lowered=SHORT_RATES),
    Scenario("g1-humongous-occupancy", "g1", H128, "hum arrays=600 hold=70", "gone", FROM_11, lowered=SHORT_RATES),
    Scenario("g1-humongous-fragmentation", "g1", H64, "Recipes.fragments", "full_gc_count=0", (8, 11, 17)),
    Scenario("g1-young-size-flag", "g1", f"{H256} -Xmn64m", "healthy", tells_flags=True),
    Scenario("g1-young-pinned", "g1", f"{H256} -Xmn8m", "ring live=0 ring=4 every=16 total=1500", "young_gc_count",
             lowered=YOUNG_TIME, tells_flags=True),
    Scenario("g1-pause-goal-tight", "g1", "-Xms512m -Xmx512m -XX:MaxGCPauseMillis=1",
             "ring live=0 ring=24 every=2 total=1500", "young_gc_count",
             lowered={**YOUNG_TIME, "g1-pause-goal-tight.small_eden_share": "60%"}),
    Scenario("g1-slow-mixed-gcs", "g1", f"{H128} -Xmn2m -XX:G1MixedGCCountTarget=1 -XX:MaxGCPauseMillis=1"
             " -XX:+UnlockExperimentalVMOptions -XX:G1OldCSetRegionThresholdPercent=100",
             "rand live=4 ring=30 every=4 total=700", "mixed_pause_p90_ms",
             lowered={"g1-slow-mixed-gcs.fewest": "2"}, tells_flags=True),
    Scenario("g1-periodic-full-gcs", "g1", f"{H64} -XX:G1PeriodicGCInterval=200 -XX:-G1PeriodicGCInvokesConcurrent",
             "healthy total=10 linger=900", "full_gc_count=0", FROM_17),
]

CONCURRENT = [
    Scenario("futile-marking", "g1", f"{H128} -XX:-G1UseAdaptiveIHOP -XX:InitiatingHeapOccupancyPercent=20",
             "churn live=50 total=4000", "concurrent_cycle_count", FROM_11),
    Scenario("futile-marking", "g1", f"{H128} -XX:InitiatingHeapOccupancyPercent=20", "churn live=50 total=4000",
             "concurrent_cycle_count", (8,), "jdk8"),
    Scenario("long-remark", "g1", f"{H128} -XX:+ExplicitGCInvokesConcurrent", "system-gc",
             lowered={"pause_limit": "0.01ms"}),
    Scenario("long-remark", "cms", f"{H128} -XX:+ExplicitGCInvokesConcurrent", "system-gc", "starts", variant="cms",
             lowered={"pause_limit": "0.01ms"}),
    Scenario("mark-stack-overflow", "g1",
             f"{H128} -XX:MaxTenuringThreshold=0 -XX:+ExplicitGCInvokesConcurrent -XX:MarkStackSize=8k"
             " -XX:MarkStackSizeMax=8k",
             "Recipes.randomGraph", "mark_overflow_count=0", tells_flags=True),
    Scenario("cms-concurrent-mode-failure", "cms", H64, "rand live=22 ring=14 total=400", "full_gc_count"),
    Scenario("cms-incremental-mode", "cms", f"{H64} -XX:+CMSIncrementalMode", "rand live=22 ring=14 total=400",
             "gone", (8,)),
    Scenario("zgc-stalls", "zgc", H64, "churn live=36 total=400", "stall_count", FROM_17),
    # JDK 11 holds 36M of the heap in reserve.
    Scenario("zgc-stalls", "zgc", H128, "churn live=60 total=400", "stall_count", (11,), "jdk11"),
    Scenario("shenandoah-fallback", "shenandoah", f"{H64} {NO_PACING}", "rand live=36 ring=16 total=200",
             "degenerated_gc_count"),
    Scenario("collector-never-rests", "shenandoah", H64, "Recipes.longCycles", "concurrent_cycle_count",
             lowered={**SHORT_RATES, "collector-never-rests.time_share": "10%"}),
]

REQUESTS = [
    Scenario("explicit-gc", "g1", H64, "system-gc", "full_gc_count=0"),
    Scenario("timed-explicit-gc", "serial", H64, "Recipes.timedGcs",
             lowered={"timed-explicit-gc.regular_share": "60%"}),
    Scenario("direct-buffer-pressure", "g1", f"{H256} -XX:MaxDirectMemorySize=32m -XX:+DisableExplicitGC",
             "Recipes.directBuffers", "direct_oom_count=0", variant="disabled", on_stdout=True, tells_flags=True),
    Scenario("direct-buffer-pressure", "serial", f"{H64} -XX:MaxDirectMemorySize=32m", "Recipes.heldDirectBuffers",
             "direct_oom_count=0", variant="held", on_stdout=True, tells_flags=True),
    Scenario("tool-gcs", "parallel", H64, "Recipes.histograms"),
    Scenario("code-cache-gcs", "g1", f"{H128} -XX:ReservedCodeCacheSize=5m -XX:TieredStopAtLevel=1",
             "Recipes.compiles", "code_cache_gc_count", (21, 25), tells_flags=True,
             lowered={**SHORT_RATES, "code-cache-gcs.fewest": "5"}),
    Scenario("gc-locker", "g1", H64, "Recipes.criticalSections", jdks=(8, 11, 17, 21)),
]

PAUSES = [
    Scenario("low-throughput", "serial", H64, RING, lowered=SHORT_RATES),
    Scenario("long-pauses", "serial", H64, RING, lowered={"pause_limit": "1ms"}),
    Scenario("promotion-burst", "serial", f"{H128} -Xmn16m -XX:MaxTenuringThreshold=1", "Recipes.promotionBurst",
             lowered={**SHORT_RATES, "promotion-burst.old_share": "5%"}),
    Scenario("reference-processing", "parallel", "-Xms400m -Xmx400m -XX:-ParallelRefProcEnabled",
             "Recipes.finalizers", "starts", tags="gc*,gc+phases=debug,gc+ref=debug",
             legacy_logging="-XX:+PrintReferenceGC",
             tells_flags=True),
    Scenario("slow-safepoints", "parallel", H64, "Recipes.countedLoop", "slow_safepoint_count",
             tags="gc*,safepoint", legacy_logging="-XX:+PrintGCApplicationStoppedTime"),
    Scenario("gc-starved-of-cpu", "parallel", f"{H256} -XX:ParallelGCThreads=8 -XX:-UseDynamicNumberOfGCThreads",
             "Recipes.longFullGcs", "starts", FROM_17, shares_one_cpu=True),
    Scenario("kernel-time-in-pauses", "serial", "-Xms2g -Xmx2g -Xmn400m", "churn live=1200 total=10",
             on_request="it needs 2 GB, and a kernel that is slow to hand out fresh memory"),
    Scenario("machine-stalled", "serial", H64, RING, jdks=FROM_11, tags="gc",
             lowered={"pause_limit": "1ms", "machine-stalled.slowest_collection": "10ms"}),
    Scenario("allocation-surge", "serial", H64, "Recipes.surge", lowered={"allocation-surge.time_share": "0.01%"},
             on_request="it compares whole minutes, and takes seven"),
    Scenario("non-gc-stops", "serial", H64, "Recipes.threadDumps", tags="gc*,safepoint",
             legacy_logging="-XX:+PrintGCApplicationStoppedTime",
             lowered={"non-gc-stops.least_total": "1ms", "non-gc-stops.time_share": "0.1%"}),
]

SETUP = [
    Scenario("permgen-flags-ignored", "parallel", f"{H64} -XX:MaxPermSize=128m", "healthy", "gone", (8, 11),
             tells_flags=True),
    Scenario("obsolete-flags", "g1", f"{H64} -XX:+ZGenerational", "healthy", "gone", (25,), tells_flags=True),
    Scenario("memory-budget", "g1", H256, "healthy", options="--memory 300m"),
    Scenario("heap-exceeds-memory", "g1", "-Xms64m -Xmx2g", "healthy", "gone", options="--memory 1g"),
    Scenario("compressed-oops-lost", "g1", "-Xms64m -Xmx32g", "healthy", "gone", options="--memory 64g",
             tells_flags=True),
    Scenario("serial-collector-unsuitable", "serial", H64, RING, lowered={"pause_limit": "1ms"}),
    Scenario("parallel-serial-old", "parallel", f"{H64} -XX:-UseParallelOldGC", RING, "gone", (8, 11)),
    Scenario("cms-removed", "cms", H64, "healthy"),
    Scenario("large-pages-failed", "g1", f"{H64} -XX:+UseLargePages", "healthy", jdks=FROM_17, on_stdout=True),
    Scenario("too-little-to-judge", "g1", H64, "healthy", jdks=FROM_11, tags="gc"),
    Scenario("log-lacks-details", "g1", H64, "healthy", jdks=FROM_11, tags="gc"),
    Scenario("log-incomplete", "serial", f"{H64} -Xmn1m -Xlog:async -XX:AsyncLogBufferSize=100k",
             "churn live=1 total=600", jdks=FROM_17, tags="gc*=trace"),
]

SCENARIOS = METASPACE + HEAP + G1 + CONCURRENT + REQUESTS + PAUSES + SETUP
