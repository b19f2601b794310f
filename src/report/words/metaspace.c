/* The metaspace replay and its what-if in words. */
#include "report/words/model.h"

static struct label size_of(struct amount kb)
{
    return units_bytes(amount_bytes(kb));
}

void metaspace_word_setting(const struct metaspace_replay *replay, enum metaspace_flag flag, struct text *out)
{
    static const char *const sources[] = {
        [SETTING_ASSUMED] = "assumed",
        [SETTING_DEFAULT] = "the default",
        [SETTING_INFERRED] = "inferred from the log",
        [SETTING_OOM_REPORT] = "from the OutOfMemoryError report",
        [SETTING_HEADER] = "stated by the JVM",
        [SETTING_USER] = "from --flags",
    };
    const struct metaspace_setting *setting = &replay->settings[flag];
    struct estimate is = setting->is;
    if (setting->origin == SETTING_UNKNOWN) {
        text_addf(out, "unknown");
        if (is.low > 0)
            text_addf(out, " (at least %s)", units_bytes(is.low).text);
        return;
    }
    bool ratio = metaspace_flag_is_ratio(flag);
    struct label value = ratio ? units_label("%.0f", is.value) : units_bytes(is.value);
    text_addf(out, "%s (%s", isinf(is.value) ? "none" : value.text, sources[setting->origin]);
    if (setting->origin != SETTING_ASSUMED && is.high - is.low > is.value / 50)
        text_addf(out, ": %s to %s", units_bytes(is.low).text, units_bytes(is.high).text);
    text_addf(out, ")");
}

static void word_threshold_hit(const struct metaspace_replay *replay, const struct metaspace_hit *hit, struct text *out)
{
    const struct metaspace_setting *size = &replay->settings[METASPACE_SIZE];
    if (!amount_known(hit->threshold_kb)) {
        text_addf(out, "metaspace needed more than its threshold");
        return;
    }
    bool at_floor = amount_bytes(hit->threshold_kb) == size->is.value;
    bool measured = amount_known(hit->committed_kb) || (at_floor && size->origin != SETTING_ASSUMED);
    text_addf(out, "metaspace needed more than its threshold of %s%s", measured ? "" : "about ",
              size_of(hit->threshold_kb).text);
    if (at_floor && size->origin == SETTING_ASSUMED)
        text_addf(out, " (if MetaspaceSize was not set)");
    else if (at_floor)
        text_addf(out, size->origin == SETTING_DEFAULT ? " (the default MetaspaceSize)" : " (MetaspaceSize)");
}

static void word_limit(const struct metaspace_replay *replay, enum metaspace_flag flag, struct text *out)
{
    const struct metaspace_setting *limit = &replay->settings[flag];
    if (limit->origin > SETTING_ASSUMED && isfinite(limit->is.value))
        text_addf(out, " %s %s%s", flag == METASPACE_MAX_SIZE ? "of" : "at",
                  limit->is.high - limit->is.low > MB ? "about " : "", units_bytes(limit->is.value).text);
    text_addf(out, " (%s)", metaspace_flag_name(flag));
}

void metaspace_word_hit(const struct metaspace_replay *replay, const struct metaspace_hit *hit, struct text *out)
{
    if (!hit->proven)
        text_addf(out, "by its size, probably ");
    switch ((enum hit_kind)hit->kind) {
    case HIT_THRESHOLD:
        word_threshold_hit(replay, hit, out);
        break;
    case HIT_CAP:
        text_addf(out, "metaspace was at its cap");
        word_limit(replay, METASPACE_MAX_SIZE, out);
        break;
    case HIT_CLASS_SPACE:
        text_addf(out, "the class space was full");
        word_limit(replay, METASPACE_CLASS_SPACE_SIZE, out);
        break;
    case HIT_LIMIT:
        text_addf(out, "metaspace was at MaxMetaspaceSize or the class space was full");
        break;
    }
    if (hit->last_resort)
        text_addf(out, ", and a collection had not helped, so the JVM cleared soft references as a last resort");
}

static void word_initial(const struct metaspace_replay *replay, const struct threshold_row *row, struct text *out)
{
    if (amount_bytes(row->to_kb) == replay->settings[METASPACE_SIZE].is.value) {
        text_addf(out, "The metaspace threshold starts at MetaspaceSize, ");
        metaspace_word_setting(replay, METASPACE_SIZE, out);
        text_addf(out, ".");
    } else if (amount_known(row->to_kb)) {
        text_addf(out, "Where the input begins, the metaspace threshold is %s.", size_of(row->to_kb).text);
    } else {
        text_addf(out, "The input does not show where the metaspace threshold starts.");
    }
}

static void word_steps(const struct metaspace_replay *replay, const struct threshold_row *row, struct text *out)
{
    double step_bytes = replay->policy.flags[METASPACE_MIN_EXPANSION];
    double steps = round((amount_bytes(row->to_kb) - amount_bytes(row->from_kb)) / step_bytes);
    const char *about = row->low_kb.plus_one == row->high_kb.plus_one ? "" : "about ";
    text_addf(out, "So that class loading could go on, the threshold rose ");
    if (steps > 1)
        text_addf(out, "in %s%s steps of %s", about, units_count(steps).text, units_bytes(step_bytes).text);
    else
        text_addf(out, "by a step of %s", units_bytes(step_bytes).text);
    text_addf(out, " to %s%s.", about, size_of(row->to_kb).text);
}

static void word_input(const struct threshold_row *row, struct text *out)
{
    if (amount_value(row->freed_kb) == 0)
        text_addf(out, "Nothing was unloaded. ");
    else if (amount_known(row->freed_kb) && row->input == INPUT_LOGGED)
        text_addf(out, "Unloading freed %s, and %s stayed committed. ", size_of(row->freed_kb).text,
                  size_of(row->committed_kb).text);
    else if (amount_known(row->freed_kb))
        text_addf(out, "Unloading freed %s. ", size_of(row->freed_kb).text);
    else if (row->input == INPUT_FROM_NEXT_HIT)
        text_addf(out, "By the next hit, %s stayed committed. ", size_of(row->committed_kb).text);
    else if (row->input == INPUT_GUESSED)
        text_addf(out, "The input does not show what was unloaded; the best guess is that %s stayed committed. ",
                  size_of(row->committed_kb).text);
    else if (row->input != INPUT_UNKNOWN)
        text_addf(out, "%s%s stayed committed. ", row->input == INPUT_LOGGED ? "" : "About ",
                  size_of(row->committed_kb).text);
}

static void word_hold(const struct metaspace_policy *policy, const struct threshold_row *row, struct text *out)
{
    double min_free = policy->flags[METASPACE_MIN_FREE_RATIO], max_free = policy->flags[METASPACE_MAX_FREE_RATIO];
    double free_pct = 100 * (1 - amount_value(row->committed_kb) / amount_value(row->to_kb));
    struct label step = units_bytes(policy->flags[METASPACE_MIN_EXPANSION]);
    text_addf(out, "The threshold stayed at %s", size_of(row->to_kb).text);
    if (row->rule == RESIZE_AT_FLOOR)
        text_addf(out, ": it never falls below MetaspaceSize");
    else if (row->rule == RESIZE_AT_CAP)
        text_addf(out, ": it never rises above MaxMetaspaceSize");
    else if (row->rule == RESIZE_GROWTH_PAST_CAP)
        text_addf(out, ": growth is rounded up to %s, which would pass a MaxMetaspaceSize that is no multiple of that",
                  units_bytes(policy->granule_bytes).text);
    else if (row->rule == RESIZE_GROWTH_TOO_SMALL || row->rule == RESIZE_SHRINK_TOO_SMALL)
        text_addf(out, ": with %.0f%% free it would have moved by less than %s", free_pct, step.text);
    else if (row->rule == RESIZE_SHRINK_DELAYED)
        text_addf(out, ": %.0f%% of it is free, more than %.0f%%, but the JVM does not shrink it the first time",
                  free_pct, max_free);
    else if (row->rule == RESIZE_IN_BAND)
        text_addf(out, ": %.0f%% of it is free, which is between %.0f%% and %.0f%%", free_pct, min_free, max_free);
    text_addf(out, ".");
}

static void word_recomputation(const struct metaspace_policy *policy, const struct threshold_row *row, struct text *out)
{
    double min_free = policy->flags[METASPACE_MIN_FREE_RATIO], max_free = policy->flags[METASPACE_MAX_FREE_RATIO];
    struct label to = size_of(row->to_kb), committed = size_of(row->committed_kb);
    word_input(row, out);
    if (!amount_known(row->to_kb))
        text_addf(out, "The threshold was recomputed, but the input does not show to what.");
    else if (row->rule == RESIZE_GROWN)
        text_addf(out, "To keep %.0f%% free, the threshold rose to %s / %g = %s.", min_free, committed.text,
                  (100 - min_free) / 100, to.text);
    else if (row->rule == RESIZE_GROWN_TO_CAP)
        text_addf(out, "To keep %.0f%% free would take %s / %g, so the threshold rose to the cap, %s.", min_free,
                  committed.text, (100 - min_free) / 100, to.text);
    else if (row->rule == RESIZE_SHRUNK)
        text_addf(out, "More than %.0f%% was free, so the threshold went %d%% of the way from %s down to %s, to %s.",
                  max_free, row->shrink_pct, size_of(row->from_kb).text,
                  units_bytes(metaspace_highest_threshold(policy, amount_bytes(row->committed_kb))).text, to.text);
    else if (row->reason == THRESHOLD_HOLD && amount_known(row->from_kb))
        word_hold(policy, row, out);
    else
        text_addf(out, "The threshold was then %s%s.", row->low_kb.plus_one == row->high_kb.plus_one ? "" : "about ",
                  to.text);
}

void metaspace_word_row(const struct metaspace_replay *replay, const struct threshold_row *row, struct text *out)
{
    if (row->reason == THRESHOLD_INITIAL) {
        word_initial(replay, row, out);
        return;
    }
    if (row->reason == THRESHOLD_STEP) {
        word_steps(replay, row, out);
        return;
    }
    word_recomputation(&replay->policy, row, out);
    double low = amount_bytes(row->low_kb), high = amount_bytes(row->high_kb);
    if (replay->settings[METASPACE_SIZE].origin == SETTING_ASSUMED && replay->hits.count == 0 &&
        amount_known(row->to_kb))
        return; /* the range is that of the flag, and a note says so once */
    if (isnan(high))
        text_addf(out, " It was at least %s.", units_bytes(low).text);
    else if (high - low > high / 100)
        text_addf(out, " The input allows %s to %s.", units_bytes(low).text, units_bytes(high).text);
}

const char *metaspace_word_obstacle(const struct metaspace_replay *replay)
{
    static const char *const clauses[] = {
        [METASPACE_IS_PERMGEN] = "this JVM has PermGen, not metaspace",
        [METASPACE_NEVER_COLLECTED] = "Epsilon never collects, so the threshold has no effect",
        [METASPACE_CYCLES_UNCOUNTED] =
            "jstat does not count this collector's concurrent cycles, which move the threshold",
        [METASPACE_GCS_UNCOUNTED] = "this jstat mode does not count collections: use jstat -gc -t",
        [METASPACE_SIZES_UNSAMPLED] = "this jstat mode shows no metaspace sizes: use jstat -gc -t",
    };
    return clauses[replay->obstacle];
}

void metaspace_word_assumptions(const struct replay *replay, string_list *out)
{
    const struct metaspace_replay *metaspace = &replay->metaspace;
    if (metaspace->collector_assumed)
        *array_push(out) = text_format(
            "The dump does not name the collector. The threshold is replayed as for %s. Name the collector with "
            "--flags.",
            metaspace->demand.concurrent ? "G1, with two pauses to a cycle"
                                         : "Serial and Parallel; under another collector it also moves in cycles that "
                                           "the dump does not count");
    if (metaspace->size_assumed)
        *array_push(out) = alloc_string("The input does not show MetaspaceSize, so the thresholds are for its default. "
                                        "If it was set, give it with --flags.");
    if (metaspace->hits_unmeasured)
        *array_push(out) =
            text_format("The log does not show committed metaspace, so the thresholds are ranges. %s makes them exact.",
                        metaspace->traits.unified_logging ? "-Xlog:gc*"
                                                          : "-XX:+PrintHeapAtGC, or a jstat dump given with --jstat,");
}

static char *word_miss(const struct run *run, const struct metaspace_miss *miss, const char *advice)
{
    const struct event *event = &run->events.items[miss->event];
    struct label when = amount_known(event->gc_id)     ? units_label("At GC(%.0f)", amount_value(event->gc_id))
                        : run->clock != RUN_CLOCK_NONE ? units_label("At %.3fs", run_time_s(run, event->end_ns))
                                                       : units_label("Once");
    double nearest = miss->seen.low > miss->expected.high ? miss->expected.high : miss->expected.low;
    bool hit = !isinf(miss->seen.high);
    return text_format("%s the model had the threshold at %s, but metaspace %s %s%s.%s", when.text,
                       units_bytes(nearest).text, hit ? "asked for a collection at" : "had grown to",
                       units_bytes(hit ? miss->seen.value : miss->seen.low).text, hit ? "" : " without a collection",
                       advice);
}

void metaspace_word_disagreements(const struct replay *replay, string_list *out)
{
    const struct metaspace_replay *metaspace = &replay->metaspace;
    const char *advice = replay->run->flags_complete ? " Check that the flags are those that the JVM ran with."
                                                     : " Give the JVM's flags with --flags.";
    array_each (conflict, &metaspace->conflicts)
        *array_push(out) =
            text_format("By the flags %s was %s, but the JVM's OutOfMemoryError report says %s.",
                        metaspace_flag_name(conflict->flag),
                        isinf(conflict->given_bytes) ? "not set" : units_bytes(conflict->given_bytes).text,
                        units_bytes(conflict->reported_bytes).text);
    for (size_t i = 0; i < metaspace->miss_count && i < MISSES_KEPT; i++)
        *array_push(out) = word_miss(replay->run, &metaspace->misses[i], i == 0 ? advice : "");
}

const char *metaspace_word_declined(const struct replay *replay, const struct metaspace_whatif *whatif)
{
    if (whatif->grounds == GROUNDS_REFUSED)
        return "the JVM would not start";
    if (whatif->lacks_sizes)
        return "the log shows no metaspace sizes: use -Xlog:gc*";
    return whatif->at_limit ? "metaspace would be at its limit, where the number of collections cannot be predicted"
                            : metaspace_word_obstacle(&replay->metaspace);
}

static char *word_refusal(const struct traits *traits, enum metaspace_refusal refusal)
{
    static const char *const rules[] = {
        [REFUSED_MIN_FREE_RATIO] = "MinMetaspaceFreeRatio must be from 0 to 99",
        [REFUSED_MAX_FREE_RATIO] = "MaxMetaspaceFreeRatio must be from 0 to 100",
        [REFUSED_CROSSED_RATIOS] = "MinMetaspaceFreeRatio must not exceed MaxMetaspaceFreeRatio",
        [REFUSED_SMALL_CAP] = "MaxMetaspaceSize must be above 8m",
    };
    if (refusal != REFUSED_CLASS_SPACE_SIZE)
        return text_format("The JVM would not start: %s.", rules[refusal]);
    return text_format("The JVM would not start: CompressedClassSpaceSize must be from 1m to %.0fg.",
                       traits->class_space_most_bytes / GB);
}

char *metaspace_word_outcome(const struct replay *replay, const struct metaspace_whatif *whatif)
{
    bool class_space_first = whatif->limit_bytes.low < whatif->policy.flags[METASPACE_MAX_SIZE];
    const char *limit = class_space_first ? "the class space is full at" : "the cap is";
    struct label least = units_bytes(whatif->limit_bytes.low), most = units_bytes(whatif->limit_bytes.high);
    struct label low = units_bytes(whatif->live_bytes.low), high = units_bytes(whatif->live_bytes.high);
    switch (whatif->grounds) {
    case GROUNDS_PERMGEN:
        return alloc_string("The JVM would not start: before JDK 8 it has no metaspace flags.");
    case GROUNDS_REFUSED:
        return word_refusal(&replay->metaspace.traits, whatif->refusal);
    case GROUNDS_DIED_WITH_LESS_ROOM:
        return alloc_string("The JVM ran out of metaspace, so the input does not show how much more it needed.");
    case GROUNDS_DIED_WITH_AS_MUCH:
        return alloc_string("The JVM ran out of metaspace, and these flags give it no more room.");
    case GROUNDS_NO_ROOM_LOST:
        return alloc_string("These flags take no room away from metaspace.");
    case GROUNDS_PEAK_FITS:
        return text_format("Committed metaspace never passed %s, and %s %s.", units_bytes(whatif->most_bytes).text,
                           limit, least.text);
    case GROUNDS_LIVE_FITS:
        return text_format("Live classes took at most %s, and %s %s.", high.text, limit, least.text);
    case GROUNDS_LIVE_EXCEEDS:
    case GROUNDS_MAY_BE_SOFTLY_HELD:
        return text_format(
            "Classes that survived a complete collection took %s, and %s %s.%s", low.text, limit, most.text,
            whatif->grounds == GROUNDS_LIVE_EXCEEDS
                ? ""
                : " The JVM would die, unless only soft references hold them, as with Groovy's scripts.");
    case GROUNDS_STARTUP_EXCEEDS:
        return text_format("Start-up loaded %s of classes and none was seen to be unloaded, and %s %s.",
                           units_bytes(replay->metaspace.demand.startup_bytes).text, limit, most.text);
    case GROUNDS_TOO_CLOSE:
        if (whatif->live_bytes.low > 0)
            return text_format("Live classes took from %s to %s, and %s %s.", low.text, high.text, limit, least.text);
        return text_format(
            "Live classes took up to %s, and %s %s.%s", high.text, limit, least.text,
            replay->metaspace.traits.cycles_mark_everything ? "" : " Only a Full GC would show how many were dead.");
    case GROUNDS_LIVE_UNKNOWN:
        break;
    }
    return alloc_string("The input does not show how much metaspace the live classes took.");
}

void metaspace_word_whatif_notes(const struct replay *replay, const struct metaspace_whatif *whatif, string_list *out)
{
    const struct metaspace_replay *metaspace = &replay->metaspace;
    const double *flags = whatif->policy.flags;
    if (whatif->lowers_size)
        *array_push(out) = text_format("The JVM would lower MetaspaceSize to MaxMetaspaceSize, %s.",
                                       units_bytes(flags[METASPACE_SIZE]).text);
    if (whatif->keeps_cap) {
        struct text sentence = { 0 };
        text_addf(&sentence, "MaxMetaspaceSize stays as it was: ");
        metaspace_word_setting(metaspace, METASPACE_MAX_SIZE, &sentence);
        text_addf(&sentence, ".");
        *array_push(out) = text_take(&sentence);
    }
    if (whatif->cannot_step)
        *array_push(out) =
            alloc_string("With MetaspaceSize at the cap the threshold cannot take a step, so any hit is a "
                         "Full GC or a blocked thread instead of a concurrent cycle.");
    string_list disagreements = { 0 };
    metaspace_word_disagreements(replay, &disagreements);
    if (disagreements.count > 0)
        *array_push(out) =
            text_format("The model and the log disagree, so take these figures with care. %s", disagreements.items[0]);
    string_list_free(&disagreements);
    metaspace_word_assumptions(replay, out);
}
