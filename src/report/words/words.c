#include "report/words/words.h"

#include <stdio.h>

#include "timeline/moment.h"

#define phrase_set(phrase, ...) snprintf((phrase)->text, sizeof(phrase)->text, __VA_ARGS__)

struct phrase words_counted(double count, const char *noun)
{
    struct phrase phrase;
    phrase_set(&phrase, "%s %s%s", units_count(count).text, noun, count == 1 ? "" : "s");
    return phrase;
}

static struct label version_words(const struct jvm_facts *jvm)
{
    if (span_starts_with(span_of(jvm->release), "1.") && strchr(jvm->release, '_') != NULL) {
        const char *update = strchr(jvm->release, '_') + 1;
        return units_label("JDK %du%.*s", jvm->version, (int)strspn(update, "0123456789"), update);
    }
    if (jvm->release[0] != '\0')
        return units_label("JDK %.*s", (int)strcspn(jvm->release, "+-"), jvm->release);
    if (jvm->version != 0)
        return units_label("JDK %d", jvm->version);
    if (jvm->min_version != 0 && jvm->max_version != 0)
        return units_label("JDK %d to %d", jvm->min_version, jvm->max_version);
    if (jvm->min_version != 0)
        return units_label("JDK %d or newer", jvm->min_version);
    return jvm->max_version != 0 ? units_label("JDK %d or older", jvm->max_version) : units_label("unknown JDK");
}

struct phrase words_jvm(const struct jvm_facts *jvm)
{
    struct phrase phrase;
    phrase_set(&phrase, "%s, %s%s", version_words(jvm).text, jvm->generational ? "generational " : "",
               jvm->collector != COLLECTOR_UNKNOWN ? collector_info(jvm->collector)->title : "unknown collector");
    return phrase;
}

enum {
    DAY_LEN = sizeof "2027-01-02" - 1,
    TIME_LEN = sizeof "16:25:24" - 1,
    ZONE_AT = sizeof "2027-01-02T16:25:24.679" - 1
};

struct label words_date(struct date date)
{
    struct label iso = date_label(date);
    const char *zone = strcmp(iso.text + ZONE_AT, "+00:00") == 0 ? "UTC" : iso.text + ZONE_AT;
    return units_label("%.*s %.*s%s%s", DAY_LEN, iso.text, TIME_LEN, iso.text + DAY_LEN + 1, *zone != '\0' ? " " : "",
                       zone);
}

struct label words_time(const struct run *run, int64_t time_ns, struct date date)
{
    double seconds = run_time_s(run, time_ns);
    if (date.epoch_ms != 0 && moment_prefers_dates(run)) {
        struct label iso = date_label(date);
        return units_label("%.*s %.*s", DAY_LEN, iso.text, ZONE_AT - DAY_LEN - 1, iso.text + DAY_LEN + 1);
    }
    if (isnan(seconds))
        return units_label("%s", "");
    const char *prefix = run->clock != RUN_CLOCK_UPTIME ? "after " : run->shows.only_totals ? "by " : "at ";
    double ms = round(fmax(seconds, 0) * 1000);
    return units_label("%s%s.%03.0f s", prefix, units_count(floor(ms / 1000)).text, fmod(ms, 1000));
}

struct label words_gc_id(struct amount gc_id)
{
    return amount_known(gc_id) ? units_label("GC(%.0f)", amount_value(gc_id)) : units_label("%s", "");
}

enum style severity_style(enum severity severity)
{
    return severity == SEVERITY_CRITICAL ? STYLE_CRITICAL : severity == SEVERITY_WARNING ? STYLE_WARNING : STYLE_INFO;
}

void words_add_run_name(struct text *out, const struct run *run)
{
    text_add(out, span_of(run->sources.items[0].name));
    if (run->sources.count > 1)
        text_addf(out, " and %s", words_counted((double)run->sources.count - 1, "more file").text);
    if (run->stream != NULL)
        text_addf(out, " (%s)", run->stream);
}

char *words_run_name(const struct run *run)
{
    struct text name = { 0 };
    words_add_run_name(&name, run);
    return text_take(&name);
}
