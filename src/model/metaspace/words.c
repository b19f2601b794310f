/* The replay in words. */
#include "base/units.h"
#include "model/metaspace/metaspace.h"

const char *threshold_reason_id(enum threshold_reason reason)
{
    static const char *const ids[] = { "initial", "grow", "shrink", "hold", "step" };
    return ids[reason];
}

const char *hit_kind_id(enum hit_kind kind)
{
    static const char *const ids[] = { "threshold", "cap", "class-space", "limit" };
    return ids[kind];
}

const char *setting_origin_id(enum setting_origin origin)
{
    static const char *const ids[] = { "unknown", "assumed", "default", "inferred", "oom-report", "header", "flags" };
    return ids[origin];
}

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
        [SETTING_HEADER] = "from the log's header",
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
