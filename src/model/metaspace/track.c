#include "model/metaspace/track.h"

#include "base/units.h"

enum { LATEST_PLAIN_JDK = 11, FIRST_ELASTIC_LTS = 17, GRANULE_KB = 64, PLAIN_FIRST_HIT_KB = 21248 };

/* Elastic metaspace commits whole granules of 64K and its predecessor pages of 4K. 0 if the sizes do not tell. */
static int jdk_by_granule(const struct run *run)
{
    int jdk = 0;
    array_each (detail, &run->details) {
        uint32_t plus_one = detail->metaspace.committed_after_kb.plus_one;
        if (plus_one <= 1)
            continue;
        if ((plus_one - 1) % GRANULE_KB != 0 || plus_one - 1 == PLAIN_FIRST_HIT_KB)
            return LATEST_PLAIN_JDK;
        if ((plus_one - 1) % KB != 0)
            jdk = FIRST_ELASTIC_LTS;
    }
    return jdk;
}

int track_jdk(const struct run *run, bool *sure)
{
    const struct jvm_facts *jvm = &run->jvm;
    *sure = true;
    if (jvm->version != 0)
        return jvm->version;
    if (jvm->min_version >= 16)
        return jvm->min_version > FIRST_ELASTIC_LTS ? jvm->min_version : FIRST_ELASTIC_LTS;
    if (jvm->max_version != 0 && jvm->max_version < 16)
        return jvm->max_version < LATEST_PLAIN_JDK ? jvm->max_version : LATEST_PLAIN_JDK;
    int jdk = jdk_by_granule(run);
    *sure = jdk != 0;
    return jdk != 0 ? jdk : FIRST_ELASTIC_LTS;
}

struct moment *track_add(struct track *track, enum moment_kind kind, unsigned flags, size_t event, int64_t work_ns)
{
    struct moment *moment = array_push(&track->moments);
    *moment = (struct moment){
        .work_ns = work_ns, .event = (uint32_t)event, .flags = (uint16_t)flags, .kind = (uint8_t)kind
    };
    return moment;
}

static struct amount committed_of(const struct metaspace_sizes *sizes, bool after)
{
    return after ? sizes->committed_after_kb : sizes->committed_before_kb;
}

static struct amount used_of(const struct metaspace_sizes *sizes, bool after)
{
    return after ? sizes->used_after_kb : sizes->used_before_kb;
}

static void raise_peak(double *peak_bytes, struct amount kb)
{
    if (amount_known(kb) && !(amount_bytes(kb) <= *peak_bytes))
        *peak_bytes = amount_bytes(kb);
}

void track_set_sizes(struct track *track, struct moment *moment, const struct detail *detail, bool after)
{
    moment->committed_kb = committed_of(&detail->metaspace, after);
    moment->used_kb = used_of(&detail->metaspace, after);
    moment->class_kb = committed_of(&detail->class_space, after);
    raise_peak(&track->peak_bytes, moment->committed_kb);
    raise_peak(&track->class_peak_bytes, moment->class_kb);
}

static bool shows_the_same(const struct moment *moment, const struct detail *detail, bool after)
{
    return moment->kind == MOMENT_SIZE && !moment_is(moment, MOMENT_OPENS_CYCLE) &&
           moment->committed_kb.plus_one == committed_of(&detail->metaspace, after).plus_one &&
           moment->used_kb.plus_one / GRANULE_KB == used_of(&detail->metaspace, after).plus_one / GRANULE_KB;
}

void track_add_size(struct track *track, unsigned flags, size_t event, int64_t work_ns, const struct detail *detail,
                    bool after)
{
    if (!amount_known(committed_of(&detail->metaspace, after)) && !amount_known(used_of(&detail->metaspace, after)))
        return;
    if (track->moments.count >= 2 && shows_the_same(array_last(&track->moments), detail, after) &&
        shows_the_same(array_last(&track->moments) - 1, detail, after))
        track->moments.count--;
    track_set_sizes(track, track_add(track, MOMENT_SIZE, flags, event, work_ns), detail, after);
}

static struct amount larger(struct amount a, struct amount b)
{
    return a.plus_one > b.plus_one ? a : b;
}

void track_list_size(struct metaspace_replay *replay, size_t event, const struct detail *detail)
{
    const struct metaspace_sizes *sizes = &detail->metaspace;
    struct amount committed_kb = larger(sizes->committed_before_kb, sizes->committed_after_kb);
    if (amount_known(committed_kb))
        *array_push(&replay->sizes) = (struct metaspace_size){ (uint32_t)event, committed_kb,
                                                               larger(sizes->used_before_kb, sizes->used_after_kb) };
}

struct estimate moment_size(const struct moment *moment, struct amount kb)
{
    double bytes = amount_bytes(kb);
    if (!moment_is(moment, MOMENT_IN_MB))
        return estimate_exact(bytes);
    return estimate_of(bytes + 448 * KB, bytes, bytes + 1020 * KB);
}
