#include "report/html/pack.h"

#include <zlib.h>

#include "analysis/series.h"

enum { TOKEN_UNKNOWN, TOKEN_REPEAT, TOKEN_DIFFERENCE, LEB128_ROOM = 10 };

/* The page computes in doubles, which hold whole numbers up to 2^53. */
static const double LARGEST_VALUE = 1e14;

/* The bands of units_bytes(). In each, a size is a whole number of steps, and its code is that number plus `shift`. */
static const struct size_band {
    double below_bytes, step_bytes;
    int first_code, shift;
} size_bands[] = {
    { MB, KB, 0, 0 },
    { 99.95 * MB, MB / 10.0, 1025, 1015 },
    { GB, MB, 2016, 1916 },
    { 10 * GB, GB / 100.0, 2941, 2841 },
    { INFINITY, GB / 10.0, 3842, 3742 },
};

static const double codes_per_unit[] = {
    [PACK_WHOLE] = 1, [PACK_TIME] = 2000, [PACK_MS] = 1e3, [PACK_FINE_MS] = 1e4, [PACK_PCT] = 100, [PACK_BYTES] = 0
};

static int64_t code_of(enum pack_form form, double value)
{
    if (form == PACK_TIME) {
        double whole_ms = series_whole_ms(value);
        return 2 * (int64_t)whole_ms + (value * 1000 - whole_ms > 1e-4);
    }
    if (form != PACK_BYTES)
        return llrint(value * codes_per_unit[form]);
    const struct size_band *band = size_bands;
    while (value >= band->below_bytes)
        band++;
    return value < 0 ? -1 : llrint(value / band->step_bytes) + band->shift;
}

static unsigned char *put_leb128(unsigned char *at, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *at++ = (unsigned char)(number | 0x80);
    *at++ = (unsigned char)number;
    return at;
}

static void write_token(struct pack_column *column)
{
    if (column->repeats == 0)
        return;
    array_reserve(&column->bytes, 3 * (size_t)LEB128_ROOM);
    unsigned char *at = put_leb128(column->bytes.items + column->bytes.count, column->token);
    if (column->repeats == 2)
        at = put_leb128(at, column->token);
    else if (column->repeats > 2)
        at = put_leb128(put_leb128(at, TOKEN_REPEAT), column->repeats - 1);
    column->bytes.count = (size_t)(at - column->bytes.items);
    column->repeats = 0;
}

void pack_add(struct pack_column *columns, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct pack_column *column = &columns[i];
        uint64_t token = TOKEN_UNKNOWN;
        if (fabs(values[i]) < LARGEST_VALUE) {
            int64_t code = code_of(column->form, values[i]), difference = code - column->code;
            token = TOKEN_DIFFERENCE + (uint64_t)(difference >= 0 ? 2 * difference : -2 * difference - 1);
            column->code = code;
        }
        if (token != column->token)
            write_token(column);
        column->token = token;
        column->repeats++;
    }
}

static void add_base64(struct text *out, struct span bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const unsigned char *in = (const unsigned char *)bytes.ptr;
    char *encoded = alloc_zeroed(bytes.len / 3 + 1, 4), *at = encoded;
    for (size_t i = 0; i < bytes.len; i += 3) {
        size_t left = bytes.len - i;
        unsigned bits = (unsigned)in[i] << 16 | (left > 1 ? (unsigned)in[i + 1] << 8 : 0) | (left > 2 ? in[i + 2] : 0U);
        *at++ = digits[bits >> 18];
        *at++ = digits[bits >> 12 & 63];
        *at++ = (char)(left > 1 ? digits[bits >> 6 & 63] : '=');
        *at++ = (char)(left > 2 ? digits[bits & 63] : '=');
    }
    text_add(out, span_between(encoded, at));
    free(encoded);
}

/* Each piece ends a block, and so gets Huffman codes of its own. */
static void add_deflated(struct text *out, z_stream *stream, void *bytes, size_t count, int flush)
{
    stream->next_in = bytes;
    stream->avail_in = (uInt)count;
    do {
        unsigned char buffer[16384];
        stream->next_out = buffer;
        stream->avail_out = sizeof buffer;
        deflate(stream, flush);
        text_add(out, (struct span){ (const char *)buffer, sizeof buffer - stream->avail_out });
    } while (stream->avail_out == 0);
}

static void *allocate(void *unused, uInt count, uInt size)
{
    (void)unused;
    return alloc_zeroed(count, size);
}

static void describe_columns(json_t *header, const struct pack_column *columns, size_t count)
{
    json_t *layout = json_array(), *bands = json_array();
    for (const struct pack_column *column = columns; column < columns + count; column++)
        json_array_append_new(layout,
                              json_pack("{ss sI sf}", "name", column->name, "bytes", (json_int_t)column->bytes.count,
                                        "codesPerUnit", codes_per_unit[column->form]));
    for (const struct size_band *band = size_bands; band < size_bands + COUNT_OF(size_bands); band++)
        json_array_append_new(bands, json_pack("{si si sf}", "firstCode", band->first_code, "shift", band->shift,
                                               "step", band->step_bytes));
    json_object_set_new(header, "columns", layout);
    json_object_set_new(header, "sizeBands", bands);
}

void pack_finish(struct text *out, json_t *header, struct pack_column *columns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        write_token(&columns[i]);
    describe_columns(header, columns, count);
    char *json = json_dumps(header, JSON_COMPACT);
    json_decref(header);

    struct text packed = { 0 };
    z_stream stream = { .zalloc = allocate };
    deflateInit(&stream, Z_BEST_SPEED);
    add_deflated(&packed, &stream, json, strlen(json) + 1, Z_BLOCK);
    /* Differences are noise, in which a search for repeats costs much and finds nothing. */
    unsigned char room[64];
    stream.next_out = room;
    stream.avail_out = sizeof room;
    deflateParams(&stream, Z_BEST_SPEED, Z_HUFFMAN_ONLY);
    text_add(&packed, (struct span){ (const char *)room, sizeof room - stream.avail_out });
    for (size_t i = 0; i < count; i++) {
        add_deflated(&packed, &stream, columns[i].bytes.items, columns[i].bytes.count,
                     i + 1 < count ? Z_BLOCK : Z_FINISH);
        array_free(&columns[i].bytes);
    }
    deflateEnd(&stream);
    add_base64(out, text_span(&packed));
    text_free(&packed);
    free(json);
}
