/* The state of a walk, and the moves that its parts share. Private to this folder. */
#ifndef GCWHY_MODEL_METASPACE_WALKER_H
#define GCWHY_MODEL_METASPACE_WALKER_H

#include "model/metaspace/hidden.h"
#include "model/metaspace/walk.h"

/* Metaspace that the JVM commits as it starts, without class data sharing. It may exceed a small MetaspaceSize. */
#define START_UP_BYTES ((double)(8 * MB))

/* Metaspace that its pace has taken this close to the threshold may well have reached it. */
#define NEAR_THRESHOLD_SHARE 0.9

struct walk {
    struct track *track;
    struct metaspace_replay *replay;
    struct policy_range policies;
    struct misses misses;
    double step_bytes;

    struct threshold_range threshold;
    struct estimate committed;   /* at `last` */
    const struct moment *last;   /* the latest moment that showed or implied it */
    const struct moment *cycle;  /* that opened the cycle under way */
    const struct moment *unload; /* the latest recomputation */
    const struct moment *hit;    /* the latest, while no unloading has answered it */
    size_t answered_hits;        /* those before this index have their row */
    double earlier_left_bytes;   /* see struct unloading_clues */
    double packing;              /* committed per used at the first hit */
    double retained_share;       /* see struct unloading_clues */
    bool blind;                  /* the input has no sizes, and too many hits to guess them */
};

void walk_see_size(struct walk *walk, struct moment *moment);
void walk_see_hit(struct walk *walk, struct moment *hit);
void walk_see_unloading(struct walk *walk, struct moment *unload);

struct amount walk_kb_of(double bytes);
struct threshold_row *walk_add_row(struct walk *walk, uint32_t event, enum threshold_reason reason);
void walk_take_steps(struct walk *walk, const struct moment *moment, struct estimate to);
bool walk_steps_unlogged(const struct walk *walk, const struct moment *moment);
void walk_doubt(struct walk *walk, const struct moment *moment, double count);

/* Records that the input contradicts the model, and goes on from what the input shows. */
void walk_miss(struct walk *walk, const struct moment *moment, struct estimate seen);

void walk_check_cycle(struct walk *walk, const struct moment *moment, struct estimate seen);
void walk_set_committed(struct walk *walk, struct moment *moment, struct estimate committed);
void walk_hold_committed(struct walk *walk, const struct moment *moment, struct estimate seen, bool may_step);
struct estimate walk_committed_at(const struct walk *walk, const struct moment *next, double work_ns);

const struct moment *walk_measuring_hit(const struct walk *walk, const struct outlook *outlook);
struct estimate walk_measured_by(const struct walk *walk, const struct moment *hit);
bool walk_narrow(struct estimate *is, struct estimate measured);

#endif
