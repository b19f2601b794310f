#include "input/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/encoding.h"
#include "base/units.h"
#include "input/gunzip.h"

/* GC logs shrink to between a tenth and a fiftieth. */
enum { MOST_LAYERS = 8, MOST_EXPANSION = 500, ALWAYS_ALLOWED_BYTES = 512 * MB };
enum { PROBE_BYTES = 4096, CHUNK_BYTES = 128 * KB };

struct file_reader {
    struct reader reader;
    const struct unpack_visitor *visitor;
    int descriptor;
    uint64_t read_bytes, expected_bytes, unpacked_bytes;
};

/* One level of compression or archiving over another reader. */
struct layer {
    struct reader reader;
    struct reader *packed;
    struct file_reader *file;
    struct archive *archive;
    char *chunk;
    bool probing;       /* while libarchive looks at the format, which it may not know */
    struct text probed; /* what it read meanwhile */
};

/* Passes unpacked bytes on, and counts them against the limit. */
struct meter {
    struct reader reader;
    struct reader *unpacked;
    struct file_reader *file;
};

struct utf16_reader {
    struct reader reader;
    struct reader *encoded;
    struct decoder decoder;
};

static size_t read_file(struct reader *self, char *buffer, size_t room)
{
    struct file_reader *file = (struct file_reader *)self;
    ssize_t got;
    do
        got = read(file->descriptor, buffer, room);
    while (got < 0 && errno == EINTR);
    if (got < 0)
        error_format(self->failure, "%s", strerror(errno));
    else if (got == 0 && file->read_bytes < file->expected_bytes)
        error_format(self->failure, "the file shrank while it was being read");
    if (got <= 0)
        return 0;
    file->read_bytes += (uint64_t)got;
    if (file->visitor->progress != NULL)
        file->visitor->progress(file->visitor->context, (uint64_t)got);
    return (size_t)got;
}

static size_t read_utf16(struct reader *self, char *buffer, size_t room)
{
    struct utf16_reader *utf16 = (struct utf16_reader *)self;
    char decoded[2 * PROBE_BYTES];
    struct span raw = reader_peek(utf16->encoded, PROBE_BYTES);
    size_t raw_len = raw.len, len = decoder_convert(&utf16->decoder, &raw, decoded, sizeof decoded);
    reader_skip(utf16->encoded, raw_len - raw.len);
    size_t taken = len < room ? len : room;
    memcpy(buffer, decoded, taken);
    if (taken < len)
        reader_unread(self, (struct span){ decoded + taken, len - taken });
    return taken;
}

static void layer_fail(struct layer *layer)
{
    reader_fail_damaged(&layer->reader, archive_error_string(layer->archive));
}

static size_t read_layer(struct reader *self, char *buffer, size_t room)
{
    struct layer *layer = (struct layer *)self;
    la_ssize_t got = archive_read_data(layer->archive, buffer, room);
    if (got < 0)
        layer_fail(layer);
    return got > 0 ? (size_t)got : 0;
}

static size_t read_metered(struct reader *self, char *buffer, size_t room)
{
    struct meter *meter = (struct meter *)self;
    struct file_reader *file = meter->file;
    size_t got = reader_fill(meter->unpacked, buffer, room);
    file->unpacked_bytes += got;
    if (file->unpacked_bytes > ALWAYS_ALLOWED_BYTES && file->unpacked_bytes / MOST_EXPANSION > file->read_bytes)
        error_format(self->failure, "it expands past the limit of %d times its size", MOST_EXPANSION);
    return got;
}

static la_ssize_t supply_archive(struct archive *archive, void *context, const void **bytes)
{
    (void)archive;
    struct layer *layer = context;
    size_t got = reader_fill(layer->packed, layer->chunk, layer->probing ? PROBE_BYTES : CHUNK_BYTES);
    if (layer->probing)
        text_add(&layer->probed, (struct span){ layer->chunk, got });
    *bytes = layer->chunk;
    return (la_ssize_t)got;
}

static void allow_compression(struct archive *archive)
{
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_lz4(archive);
}

static void allow_archives(struct archive *archive)
{
    archive_read_support_format_tar(archive);
    archive_read_support_format_zip_streamable(archive);
}

static void unpack(struct file_reader *file, struct reader *reader, const char *name, bool is_member, int depth);

static void unpack_further(struct file_reader *file, struct reader *unpacked, const char *name, bool is_member,
                           int depth)
{
    struct meter meter = { { read_metered, unpacked->failure, { 0 }, 0 }, unpacked, file };
    unpack(file, &meter.reader, name, is_member, depth + 1);
    reader_close(&meter.reader);
}

static bool unpack_gzip(struct file_reader *file, struct reader *reader, const char *name, bool is_member, int depth)
{
    if (!gunzip_is_next(reader))
        return false;
    struct gunzip gunzip;
    gunzip_open(&gunzip, reader);
    unpack_further(file, &gunzip.reader, name, is_member, depth);
    gunzip_close(&gunzip);
    return true;
}

static void unpack_entry(struct layer *layer, struct archive_entry *entry, const char *name, bool is_member, int depth)
{
    const char *path = archive_entry_pathname(entry);
    if (archive_format(layer->archive) == ARCHIVE_FORMAT_RAW) {
        unpack_further(layer->file, &layer->reader, name, is_member, depth);
    } else if (archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == NULL) {
        char *member = text_format("%s:%s", name, path != NULL ? path : "(unnamed)");
        unpack_further(layer->file, &layer->reader, member, true, depth);
        free(member);
    }
}

/* Offers the bytes to libarchive. If they are none of the allowed forms, they are put back and the result is false. */
static bool unpack_as(void (*allow)(struct archive *), struct file_reader *file, struct reader *reader,
                      const char *name, bool is_member, int depth)
{
    struct layer layer = { .reader = { read_layer, reader->failure, { 0 }, 0 },
                           .packed = reader,
                           .file = file,
                           .archive = alloc_checked(archive_read_new()),
                           .chunk = alloc_resize(NULL, CHUNK_BYTES, 1),
                           .probing = true };
    allow(layer.archive);
    archive_read_support_format_raw(layer.archive);
    struct archive_entry *entry = NULL;
    int status = archive_read_open(layer.archive, &layer, NULL, supply_archive, NULL);
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(layer.archive, &entry);
    layer.probing = false;

    bool plain = status == ARCHIVE_OK && archive_format(layer.archive) == ARCHIVE_FORMAT_RAW &&
                 archive_filter_count(layer.archive) == 1;
    if (plain)
        reader_unread(reader, text_span(&layer.probed));
    while (!plain && entry != NULL && (status == ARCHIVE_OK || status == ARCHIVE_WARN) && !reader_failed(reader)) {
        unpack_entry(&layer, entry, name, is_member, depth);
        status = archive_read_next_header(layer.archive, &entry);
    }
    if (!plain && status != ARCHIVE_EOF)
        layer_fail(&layer);
    /* A tar archive ends before the checksum of the compression around it. */
    while (!plain && reader_fill(reader, layer.chunk, CHUNK_BYTES) > 0)
        continue;
    archive_read_free(layer.archive);
    text_free(&layer.probed);
    free(layer.chunk);
    return !plain;
}

static void visit_text(const struct unpack_visitor *visitor, struct reader *reader, const char *name, bool is_member)
{
    struct utf16_reader utf16 = { .reader = { read_utf16, reader->failure, { 0 }, 0 }, .encoded = reader };
    struct span start = reader_peek(reader, 4), rest = start;
    bool is_utf16 = decoder_open(&utf16.decoder, &rest);
    reader_skip(reader, start.len - rest.len);
    visitor->text(visitor->context, name, is_member, is_utf16 ? &utf16.reader : reader);
    if (is_utf16)
        decoder_close(&utf16.decoder);
    reader_close(&utf16.reader);
}

static void unpack(struct file_reader *file, struct reader *reader, const char *name, bool is_member, int depth)
{
    if (depth > MOST_LAYERS) {
        error_format(reader->failure, "archives are nested past the limit of %d layers", MOST_LAYERS);
        return;
    }
    /* logrotate's copytruncate leaves a hole before the text, which would pass for an empty tar archive. */
    bool empty = !reader_skip_nuls(reader);
    if (empty && reader_failed(reader))
        return;
    if (empty || (!unpack_gzip(file, reader, name, is_member, depth) &&
                  !unpack_as(allow_compression, file, reader, name, is_member, depth) &&
                  !unpack_as(allow_archives, file, reader, name, is_member, depth)))
        visit_text(file->visitor, reader, name, is_member);
}

bool unpack_file(const char *path, const struct unpack_visitor *visitor, struct error *err)
{
    bool is_stdin = strcmp(path, "-") == 0;
    const char *name = is_stdin ? "(standard input)" : path;
    struct error failure = { "" };
    struct file_reader file = { .reader = { read_file, &failure, { 0 }, 0 },
                                .visitor = visitor,
                                .descriptor = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC) };
    if (file.descriptor < 0)
        return error_set(err, "%s: %s", name, strerror(errno));
    struct stat status;
    if (!is_stdin && fstat(file.descriptor, &status) == 0 && S_ISREG(status.st_mode))
        file.expected_bytes = (uint64_t)status.st_size;

    unpack(&file, &file.reader, name, false, 0);
    reader_close(&file.reader);
    if (!is_stdin)
        close(file.descriptor);
    return failure.message[0] == '\0' || error_set(err, "%s: %s", name, failure.message);
}
