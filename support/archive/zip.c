/* A zip file. minizip reads its directory and finds an entry's bytes, which are then unpacked
 * without it, so that threads need not take turns. */
#include <minizip/unzip.h>
#include <pthread.h>
#include <string.h>

#include "support/archive/archive.h"

enum { FLAG_ENCRYPTED = 1, WINDOW = 4096 };

typedef struct zip {
    pthread_mutex_t lock;
    unzFile directory;
    ftex_input file; /* an alias, for the length of one call */
    uint64_t position;
    /* minizip asks for one byte at a time. */
    uint8_t window[WINDOW];
    uint64_t window_start, window_end;
} zip;

static voidpf open_stream(voidpf state, const void *name, int mode)
{
    (void)name, (void)mode;
    return state;
}

static uLong read_stream(voidpf state, voidpf stream, void *bytes, uLong wanted)
{
    (void)stream;
    zip *from = state;
    const uint64_t at = from->position, left = from->file.size - FTEX_MIN(at, from->file.size);
    const size_t size = (size_t)FTEX_MIN(wanted, FTEX_MIN(left, SIZE_MAX));
    ftex_error ignored;
    if (!size || size > WINDOW) {
        if (!size || !ftex_input_read(&from->file, at, bytes, size, &ignored))
            return 0;
    } else {
        if (at < from->window_start || at + size > from->window_end) {
            const size_t length = (size_t)FTEX_MIN(left, WINDOW);
            from->window_start = from->window_end = at;
            if (!ftex_input_read(&from->file, at, from->window, length, &ignored))
                return 0;
            from->window_end += length;
        }
        memcpy(bytes, from->window + (at - from->window_start), size);
    }
    from->position += size;
    return (uLong)size;
}

static ZPOS64_T tell_stream(voidpf state, voidpf stream)
{
    (void)stream;
    return ((const zip *)state)->position;
}

static long seek_stream(voidpf state, voidpf stream, ZPOS64_T offset, int origin)
{
    (void)stream;
    zip *in = state;
    in->position = offset + (origin == ZLIB_FILEFUNC_SEEK_CUR   ? in->position
                             : origin == ZLIB_FILEFUNC_SEEK_END ? in->file.size
                                                                : 0);
    return 0;
}

static int do_nothing(voidpf state, voidpf stream)
{
    (void)state, (void)stream;
    return 0;
}

/* minizip takes the end of the file for a zero unless it is told of an error. */
static int is_at_end(voidpf state, voidpf stream)
{
    (void)stream;
    const zip *in = state;
    return in->position >= in->file.size;
}

static bool refuse_directory(ftex_refusal *refusal)
{
    return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "the zip file's list of entries is damaged");
}

static bool add_current(ftex_archive *archive, unzFile directory, ftex_refusal *refusal)
{
    unz_file_info64 info;
    char path[FTEX_ARCHIVE_MAX_PATH + 2] = {0}; /* so that one which is too long shows */
    if (unzGetCurrentFileInfo64(directory, &info, path, sizeof path - 1, NULL, 0, NULL, 0))
        return refuse_directory(refusal);
    if (path[0] && !info.uncompressed_size && strchr("/\\", path[strlen(path) - 1]))
        return true; /* a folder */
    ftex_entry entry = {.place = unzGetOffset64(directory),
                        .packed_size = info.compressed_size,
                        .size = info.uncompressed_size,
                        .packing =
                            info.compression_method ? FTEX_PACKED_BY_DEFLATE : FTEX_PACKED_AS_IS,
                        .has_crc = true,
                        .crc = (uint32_t)info.crc};
    if (info.flag & FLAG_ENCRYPTED)
        entry.obstacle = "it is encrypted in the zip file";
    else if (info.compression_method && info.compression_method != Z_DEFLATED)
        entry.obstacle = "the zip file compresses it with something other than deflate";
    return ftex_archive_add(archive, path, entry, refusal);
}

static bool read_zip(ftex_archive *archive, const ftex_input *file, ftex_refusal *refusal)
{
    zip *state = archive->state = ftex_alloc_zeroed(1, sizeof *state);
    pthread_mutex_init(&state->lock, NULL);
    state->file = ftex_input_alias(file);
    zlib_filefunc64_def calls = {.zopen64_file = open_stream,
                                 .zread_file = read_stream,
                                 .ztell64_file = tell_stream,
                                 .zseek64_file = seek_stream,
                                 .zclose_file = do_nothing,
                                 .zerror_file = is_at_end,
                                 .opaque = state};
    enum { EMPTY_ZIP_SIZE = 22 }; /* which minizip does not open */
    if (state->file.size == EMPTY_ZIP_SIZE)
        return true;
    state->directory = unzOpen2_64("", &calls);
    unz_global_info64 whole;
    archive->is_cut_short = !state->directory;
    if (!state->directory || unzGetGlobalInfo64(state->directory, &whole))
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID,
                           "the zip file does not end with its list of entries");
    for (uint64_t i = 0; i < whole.number_entry; i++) {
        if (i ? unzGoToNextFile(state->directory) : unzGoToFirstFile(state->directory))
            return refuse_directory(refusal);
        if (!add_current(archive, state->directory, refusal))
            return false;
    }
    return true;
}

static bool locate(const ftex_archive *archive, const ftex_input *file, const ftex_entry *entry,
                   uint64_t *offset, ftex_error *error)
{
    zip *state = archive->state;
    const int as_stored = 1;
    pthread_mutex_lock(&state->lock);
    state->file = ftex_input_alias(file);
    const bool found = !unzSetOffset64(state->directory, entry->place) &&
                       !unzOpenCurrentFile2(state->directory, NULL, NULL, as_stored);
    if (found) {
        *offset = unzGetCurrentFileZStreamPos64(state->directory);
        unzCloseCurrentFile(state->directory);
    }
    pthread_mutex_unlock(&state->lock);
    return found || FTEX_FAIL(error, "it is damaged in the archive: its header is wrong");
}

static void release(void *opened)
{
    zip *state = opened;
    if (state->directory)
        unzClose(state->directory);
    pthread_mutex_destroy(&state->lock);
    free(state);
}

const ftex_archive_format ftex_zip_format = {read_zip, locate, release};
