#include "model/whatif/objection.h"

#include <limits.h>

#include "timeline/target.h"

static bool is_removed(const struct flag_changes *changes, const char *name)
{
    array_each (removed, &changes->removed) {
        if (strcmp(*removed, name) == 0)
            return true;
    }
    return false;
}

/* The JVM reads its options in order, and the changes come after those that the run had. */
static bool is_on_before(const struct run *run, const struct flag_changes *changes, const char *name,
                         const struct jvm_flag *flag)
{
    const struct jvm_flag *change = jvm_flags_find(&changes->set, name);
    if (change != NULL && change < flag)
        return change->value == 1;
    return !is_removed(changes, name) && jvm_flags_value(&run->flags, name) == 1;
}

static bool is_second_collector(const struct flag_changes *changes, const struct jvm_flag *flag)
{
    for (enum collector other = jvm_flags_collector(&changes->set) + 1; other < COLLECTOR_COUNT; other++) {
        if (flag->value == 1 && strcmp(flag->name, collector_info(other)->flag) == 0)
            return true;
    }
    return false;
}

static struct objection objection_to_flag(const struct run *run, const struct flag_changes *changes,
                                          const struct jvm_flag *flag)
{
    const struct flag_info *info = flag_table_find(span_of(flag->name));
    const struct jvm_target jvms = run_target(run), newest = { .min_jdk = jvms.max_jdk != 0 ? jvms.max_jdk : INT_MAX };
    if (info == NULL || flag->value == jvm_flags_value(&run->flags, flag->name))
        return (struct objection){ 0 };
    if (is_second_collector(changes, flag))
        return (struct objection){ OBJECTION_COLLECTORS, true, flag, info };

    /* Many builds of JDK 8 and 11 have had Shenandoah added. */
    bool may_be_added = strstr(info->name, "Shenandoah") != NULL;
    bool is_strict = jvm_flags_value(&run->flags, "IgnoreUnrecognizedVMOptions") != 1 &&
                     jvm_flags_value(&changes->set, "IgnoreUnrecognizedVMOptions") != 1;
    if (jvms.min_jdk < info->first_jdk)
        return (struct objection){ OBJECTION_TOO_NEW, newest.min_jdk < info->first_jdk && is_strict && !may_be_added,
                                   flag, info };
    if (flag_is_obsolete_on(info, jvms))
        return (struct objection){ OBJECTION_OBSOLETE, false, flag, info };
    enum flag_unlock unlock = flag_unlock_on(info, jvms);
    if (unlock == UNLOCK_NONE || is_on_before(run, changes, flag_that_unlocks(unlock)->name, flag))
        return (struct objection){ 0 };
    return (struct objection){ OBJECTION_LOCKED,
                               run->flags_complete && is_strict && flag_unlock_on(info, newest) == unlock, flag, info };
}

/* A flag that the run had, and that stays, still needs its unlock option. */
static struct objection objection_to_removal(const struct run *run, const struct flag_changes *changes,
                                             const struct jvm_flag *flag)
{
    const struct flag_info *info = flag_table_find(span_of(flag->name));
    enum flag_unlock unlock = info != NULL ? flag_unlock_on(info, run_target(run)) : UNLOCK_NONE;
    if (unlock == UNLOCK_NONE || is_removed(changes, flag->name) ||
        !is_removed(changes, flag_that_unlocks(unlock)->name))
        return (struct objection){ 0 };
    return (struct objection){ OBJECTION_LOCKED, false, flag, info };
}

static void keep_graver(struct objection *kept, struct objection other)
{
    if (kept->kind == OBJECTION_NONE || (other.is_sure && !kept->is_sure))
        *kept = other;
}

struct objection objection_to(const struct run *run, const struct flag_changes *changes)
{
    struct objection objection = { 0 };
    array_each (flag, &changes->set.list)
        keep_graver(&objection, objection_to_flag(run, changes, flag));
    array_each (flag, &run->flags.list)
        keep_graver(&objection, objection_to_removal(run, changes, flag));
    return objection;
}
