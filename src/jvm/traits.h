/* How a JVM behaves, by its collector, JDK and update release. Code elsewhere asks for a trait, and does not compare
 * collectors or versions. A new trait is one member here and one line of the table in traits.c. */
#ifndef GCWHY_JVM_TRAITS_H
#define GCWHY_JVM_TRAITS_H

#include "jvm/collector.h"

/* An update release that the input does not name is taken to be the latest. */
enum { LATEST_UPDATE = 9999 };

struct jvm_kind {
    enum collector collector;
    bool generational; /* ZGC or Shenandoah in that mode */
    int jdk, update;   /* 17 and 15 for 17.0.15, 8 and 472 for 8u472. A JDK of 0 is older than any. */
};

struct traits {
    struct jvm_kind kind;

    /* Collections. */
    bool collects;                /* every collector but Epsilon */
    bool concurrent;              /* it collects old objects and classes while the application runs */
    bool evacuates_concurrently;  /* it moves objects then too, and makes a thread wait where others run a Full GC */
    bool young_gc_before_full_gc; /* a Full GC that metaspace or System.gc() asks for comes with a young GC */

    /* The heap. */
    bool split_heap;               /* young and old are two spaces, each with a maximum of its own */
    bool split_by_ratio;           /* and NewRatio alone decides their default sizes */
    bool fixed_survivor_ratio;     /* and the survivors keep their share of young */
    bool adaptive_sizing;          /* it resizes all spaces after each collection, unless told not to */
    bool old_fragments;            /* only a Full GC compacts old */
    bool counts_uncommitted_old;   /* the test before a young GC counts old's room up to its maximum */
    bool growth_forces_full_gc;    /* a Full GC follows a young GC that had to expand old */
    bool averages_full_gcs;        /* the promotion forecast takes in what a Full GC adds to old */
    bool tests_old_after_young_gc; /* and not only before it */
    bool young_eats_reserve;       /* G1's young may take half of the reserve, and stays large in mixed collections */
    bool drops_first_guesses;      /* G1's guesses at survival and at its cost do not stay in its averages */
    bool resizes_at_remark;        /* G1 applies the free ratios to the heap then, and not only after a Full GC */
    bool always_mixes;             /* a mixed collection follows each of G1's cycles, however little it can free */
    bool undoes_cycles;            /* G1 calls off a cycle whose first pause freed enough humongous objects */
    double survivor_ratio;         /* eden / one survivor, at the start and without the flag */
    double space_alignment_bytes;
    unsigned promotion_weight_pct; /* of the latest young GC in the promotion forecast */

    /* Metaspace. */
    bool elastic_metaspace; /* it gives back what is unloaded, where the older one keeps most of it committed */
    bool rounds_metaspace_cap;
    double metaspace_granule_bytes; /* in which memory is committed */
    double metaspace_size_bytes;    /* the default MetaspaceSize, before rounding */
    double class_space_unit_bytes, class_space_most_bytes;
    bool cycles_unload_classes;
    bool cycles_mark_everything;   /* a cycle finds every dead class loader, young ones too */
    bool old_cycles_skip_classes;  /* only a cycle over the whole heap unloads them */
    bool cycles_start_in_young_gc; /* a young pause starts the cycle, and a later pause of it unloads the classes */
    bool recomputes_at_cleanup;    /* the threshold is recomputed in the Cleanup pause, and not in Remark */
    bool recomputes_at_mark_end;   /* and here as marking ends, and not in the cycle's last pause */
    bool recomputes_if_evacuating; /* and here only by a cycle that moves objects */
    bool cycles_start_when_polled; /* a hit only takes a step. The cycle starts seconds later, and names no cause. */

    /* What its logs and counters show. */
    bool unified_logging;
    bool full_gcs_name_causes;
    bool logs_metaspace_per_cycle;   /* once, as the cycle ends */
    bool logs_metaspace_too_early;   /* a Full GC prints its "after" size before it frees any classes */
    bool logs_shrunken_class_space;  /* the reserved size shows what MaxMetaspaceSize took off the class space */
    bool counters_follow_metaspace;  /* jstat's sizes are refreshed between collections too */
    double counted_pauses_per_cycle; /* in jstat's CGC column */
};

struct traits traits_of(struct jvm_kind kind);

/* The update in a release such as "17.0.15+6", "21+35" or "1.8.0_472-b08"; LATEST_UPDATE if it names none. */
int traits_update_of(const char *release);

#endif
