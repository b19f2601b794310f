/* Which metaspace flags were in force: as told, as the log reports them, or as its sizes imply. Private to
 * this folder. */
#ifndef GCWHY_MODEL_METASPACE_SETTINGS_H
#define GCWHY_MODEL_METASPACE_SETTINGS_H

#include "model/metaspace/walk.h"

/* Sets the replay's settings from the flags and the facts of the run, and from what the track shows at a glance. */
void metaspace_settle(const struct run *run, const struct track *track, struct metaspace_replay *replay);

/* Walks the track. If the model misses and a flag is not known, it walks again with the value that would explain the
 * miss, and keeps that value if it does. */
struct misses metaspace_fit(const struct run *run, struct track *track, struct metaspace_replay *replay);

/* What those two share. */
bool setting_is_open(const struct metaspace_setting *setting);
bool setting_cap_is_open(const struct metaspace_replay *replay);
double setting_roundest(double low, double high, double otherwise);
struct estimate setting_first_threshold(const struct moment *hit);
void settings_adjust(struct metaspace_replay *replay);
void setting_set(struct metaspace_replay *replay, enum metaspace_flag flag, struct estimate is,
                 enum setting_origin origin);
void setting_infer_size(struct metaspace_replay *replay, struct estimate seen);
bool setting_infer_cap(const struct run *run, const struct track *track, struct metaspace_replay *replay, double bytes);

#endif
