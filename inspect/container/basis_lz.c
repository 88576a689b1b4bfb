#include "inspect/container/basis_lz.h"

#include <inttypes.h>

#include "inspect/codec/etc1s.h"
#include "inspect/container/etc1s_streams.h"
#include "inspect/container/supercompression.h"
#include "support/base/text.h"

enum { SELECTOR_COUNT_AT = 2, LENGTHS_AT = 4, EXTENDED_LENGTH_AT = 16, HEADER_SIZE = 20 };
enum { SLICES_AT = 4, SLICE_SIZE = 8, SLICE_LENGTH_AT = 4, IMAGE_SIZE = 20, IS_P_FRAME = 2 };
enum { CHUNK = 64 << 10 }; /* holds the longest row of blocks */

typedef struct basis_file {
    ftex_texture *texture;
    ftex_section global;
} basis_file;

/* Of one size, whatever the file says. */
typedef struct workspace {
    ftex_slice slices[2];
    uint8_t chunk[CHUNK];
    ftex_codebooks books;
    ftex_buffer packed[2];
} workspace;

static const char *const slice_names[2] = {"colour", "alpha"};

static uint32_t word_at(const basis_file *file, size_t at)
{
    return ftex_load_le32(file->global.bytes + at);
}

static ftex_defect defect_at(const basis_file *file, size_t at, uint64_t found, uint64_t expected)
{
    return ftex_defect_at(FTEX_DEFECT_BAD_HEADER, file->global.offset + at, found, expected);
}

static size_t image_at(const basis_file *file, uint32_t level, uint32_t chain)
{
    return HEADER_SIZE + ((size_t)level * ftex_chain_count(file->texture) + chain) * IMAGE_SIZE;
}

static size_t slice_at(const basis_file *file, uint32_t level, uint32_t chain, unsigned slice)
{
    return image_at(file, level, chain) + SLICES_AT + slice * SLICE_SIZE;
}

static unsigned slice_count(const ftex_texture *texture)
{
    return texture->format->channels == FTEX_CHANNELS ? 2 : 1;
}

static bool check_lengths(const basis_file *file)
{
    uint64_t needed = image_at(file, file->texture->mip_count, 0);
    for (size_t at = LENGTHS_AT; at < HEADER_SIZE && file->global.size >= HEADER_SIZE; at += 4)
        needed += word_at(file, at);
    if (file->global.size != needed) {
        ftex_add_defect(
            file->texture, defect_at(file, 0, file->global.size, needed),
            "the global data at byte %s is %s bytes, expected %s for its images and codebooks",
            ftex_grouped(file->global.offset).text, ftex_grouped(file->global.size).text,
            ftex_grouped(needed).text);
        return false;
    }
    for (size_t at = 0; at <= SELECTOR_COUNT_AT; at += 2)
        if (ftex_load_le16(file->global.bytes + at) == 0) {
            ftex_add_defect(file->texture, defect_at(file, at, 0, 1),
                            "the %s count at byte %s is 0, expected at least 1",
                            at ? "selector" : "endpoint",
                            ftex_grouped(file->global.offset + at).text);
            return false;
        }
    return ftex_expect_field(
        file->texture, defect_at(file, EXTENDED_LENGTH_AT, word_at(file, EXTENDED_LENGTH_AT), 0),
        "the length of the extended data");
}

static bool check_slice(const basis_file *file, uint32_t level, uint32_t chain, unsigned slice,
                        uint64_t level_size)
{
    size_t at = slice_at(file, level, chain, slice);
    uint64_t offset = word_at(file, at), size = word_at(file, at + SLICE_LENGTH_AT);
    if (slice >= slice_count(file->texture))
        return ftex_expect_field(file->texture, defect_at(file, at + SLICE_LENGTH_AT, size, 0),
                                 "the descriptor has no alpha, but the length of an alpha slice");
    if (size > 0 && offset + size <= level_size)
        return true;
    ftex_defect defect = defect_at(file, at, offset + size, level_size);
    defect.kind = FTEX_DEFECT_MIP_OFFSET;
    defect.mip = (int)level;
    ftex_add_defect(
        file->texture, defect,
        "the offset of mip %" PRIu32 "'s %s slice at byte %s is %s with a length of %s, "
        "expected some of the level's %s bytes",
        level, slice_names[slice], ftex_grouped(defect.offset).text, ftex_grouped(offset).text,
        ftex_grouped(size).text, ftex_grouped(level_size).text);
    return false;
}

bool ftex_basis_lz_check(ftex_texture *texture, ftex_section global, const ftex_level_table *table)
{
    const basis_file *file = &(basis_file){texture, global};
    if (!check_lengths(file))
        return false;
    bool is_video = false;
    for (uint32_t level = 0; level < table->count; level++)
        for (uint32_t chain = 0; table->levels[level].sound && chain < ftex_chain_count(texture);
             chain++) {
            /* Only the frames of an array can follow one another. */
            is_video |= chain > 0 && word_at(file, image_at(file, level, chain)) & IS_P_FRAME;
            for (unsigned slice = 0; slice < FTEX_COUNT(slice_names); slice++)
                if (!check_slice(file, level, chain, slice, table->levels[level].size))
                    return false;
        }
    if (is_video)
        ftex_set_undecodable(texture, "ETC1S video");
    return !is_video;
}

static bool read_codebooks(const basis_file *file, ftex_codebooks *books)
{
    static const struct {
        const char *name;
        ftex_codebook_reader *read;
    } parts[] = {{"endpoint codebook", ftex_read_endpoints},
                 {"selector codebook", ftex_read_selectors},
                 {"table data", ftex_read_slice_tables}};
    books->endpoint_count = ftex_load_le16(file->global.bytes);
    books->selector_count = ftex_load_le16(file->global.bytes + SELECTOR_COUNT_AT);
    size_t at = image_at(file, file->texture->mip_count, 0);
    for (size_t i = 0; i < FTEX_COUNT(parts); i++) {
        uint32_t size = word_at(file, LENGTHS_AT + 4 * i);
        const char *fault = parts[i].read(books, ftex_bit_stream_of(file->global.bytes + at, size));
        if (fault) {
            ftex_add_defect(file->texture, defect_at(file, at, 0, 0),
                            "BasisLZ's %s at byte %s is corrupt: %s", parts[i].name,
                            ftex_grouped(file->global.offset + at).text, fault);
            return false;
        }
        at += size;
    }
    return true;
}

/* Where a slice's stream went wrong. */
typedef struct slice_fault {
    const char *what;
    unsigned slice;
} slice_fault;

static bool unpack_rows(ftex_texture *texture, const ftex_surface *mip, workspace *work,
                        uint64_t start, slice_fault *fault, ftex_error *error)
{
    const ftex_format *format = texture->format;
    size_t pitch = ftex_row_pitch(format, mip->width), filled = 0;
    for (uint32_t left = ftex_blocks_down(format, mip->height); left-- > 0;) {
        for (unsigned i = 0; i < slice_count(texture); i++) {
            uint8_t *blocks = work->chunk + filled + i * FTEX_ETC1S_BYTES;
            *fault = (slice_fault){
                ftex_slice_read_row(&work->slices[i], blocks, format->block_bytes), i};
            if (!fault->what && left == 0)
                fault->what = ftex_slice_check_end(&work->slices[i]);
            if (fault->what)
                return true;
        }
        filled += pitch;
        if (left > 0 && filled + pitch <= CHUNK)
            continue;
        if (!ftex_store_inflated(texture, start, work->chunk, filled, error))
            return false;
        start += filled;
        filled = 0;
    }
    return true;
}

static bool unpack_image(const basis_file *file, uint32_t level, uint32_t chain, ftex_level *entry,
                         workspace *work, uint64_t start, ftex_error *error)
{
    ftex_texture *texture = file->texture;
    const ftex_surface *mip = &texture->surfaces[level];
    for (unsigned i = 0; i < slice_count(texture); i++) {
        size_t at = slice_at(file, level, chain, i), size = word_at(file, at + SLICE_LENGTH_AT);
        const uint8_t *bytes = ftex_input_view(&texture->file, entry->offset + word_at(file, at),
                                               size, &work->packed[i], error);
        if (!bytes)
            return false;
        ftex_slice_start(&work->slices[i], ftex_bit_stream_of(bytes, size),
                         ftex_blocks_across(texture->format, mip->width));
    }
    slice_fault fault = {0};
    if (!unpack_rows(texture, mip, work, start, &fault, error))
        return false;
    entry->sound = !fault.what;
    uint64_t offset = entry->offset + word_at(file, slice_at(file, level, chain, fault.slice));
    if (fault.what)
        ftex_add_defect(texture,
                        (ftex_defect){FTEX_DEFECT_MIP_SIZE, (int)level, offset, 0, 0, NULL, NULL},
                        "mip %" PRIu32 "'s BasisLZ %s slice at byte %s does not unpack to %" PRIu32
                        "x%" PRIu32 " texels: %s",
                        level, slice_names[fault.slice], ftex_grouped(offset).text, mip->width,
                        mip->height, fault.what);
    return true;
}

bool ftex_basis_lz_unpack(ftex_texture *texture, ftex_section global, ftex_level_table *table,
                          ftex_error *error)
{
    const basis_file file = {texture, global};
    workspace *work = ftex_try_alloc(sizeof *work, error);
    if (!work)
        return false;
    work->packed[0] = work->packed[1] = (ftex_buffer){0};
    bool has_books = read_codebooks(&file, &work->books), read = true;
    for (unsigned i = 0; has_books && i < slice_count(texture); i++)
        ftex_slice_init(&work->slices[i], &work->books);
    for (uint32_t level = 0; level < table->count; level++) {
        ftex_level *entry = &table->levels[level];
        entry->sound &= has_books;
        for (uint32_t chain = 0; read && entry->sound && chain < ftex_chain_count(texture); chain++)
            read = unpack_image(&file, level, chain, entry, work,
                                ftex_chain(texture, chain)[level].start, error);
    }
    free(work->packed[0].data);
    free(work->packed[1].data);
    free(work);
    return read;
}
