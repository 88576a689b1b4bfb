#include "inspect/container/png_invert.h"

#include <libdeflate.h>
#include <string.h>

#include "inspect/container/container.h"

enum { SIGNATURE_SIZE = 8, TYPE_AT = 4, DATA_AT = 8, FRAME_SIZE = 12 /* with the checksum */ };
enum { HEIGHT_AT = 4, DEPTH_AT = 8, COLOR_TYPE_AT = 9, INTERLACE_AT = 12, HEADER_SIZE = 13 };
enum { RGB = 2, PALETTE = 3, RGBA = 6 };
enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH };
enum { ZLIB_HEADER_SIZE = 2, ZLIB_LEVEL = 6, BEST_DEFLATE_RATIO = 1032, LARGEST_CHUNK = 1 << 30 };

typedef struct chunk {
    uint64_t at;
    uint32_t size; /* of its data */
    char type[5];
} chunk;

typedef struct picture {
    uint32_t width, height;
    uint8_t color_type, sample_bytes, pixel_bytes;
    bool is_interlaced;
} picture;

static bool is_type(const chunk *found, const char *type)
{
    return strcmp(found->type, type) == 0;
}

static uint64_t end_of(const chunk *found)
{
    return found->at + FRAME_SIZE + found->size;
}

static bool read_chunk(const ftex_input *png, uint64_t at, chunk *found, ftex_error *error)
{
    uint8_t head[DATA_AT];
    if (at + FRAME_SIZE > png->size)
        return FTEX_FAIL(error, "the PNG is cut short");
    if (!ftex_input_read(png, at, head, sizeof head, error))
        return false;
    *found = (chunk){.at = at, .size = ftex_load_word(head, true)};
    memcpy(found->type, head + TYPE_AT, 4);
    return end_of(found) <= png->size || FTEX_FAIL(error, "the PNG is cut short");
}

static bool read_picture(const ftex_input *png, picture *read, ftex_error *error)
{
    uint8_t head[SIGNATURE_SIZE + DATA_AT + HEADER_SIZE];
    const uint8_t *header = head + SIGNATURE_SIZE + DATA_AT;
    if (png->size < sizeof head || !ftex_input_read(png, 0, head, sizeof head, error) ||
        memcmp(head, "\x89PNG\r\n\x1A\n\0\0\0\rIHDR", SIGNATURE_SIZE + DATA_AT) != 0)
        return FTEX_FAIL(error, "only a PNG image can be changed without loss");
    const uint8_t type = header[COLOR_TYPE_AT], depth = header[DEPTH_AT];
    *read = (picture){.width = ftex_load_word(header, true),
                      .height = ftex_load_word(header + HEIGHT_AT, true),
                      .color_type = type,
                      .sample_bytes = depth / 8,
                      .pixel_bytes = (uint8_t)(depth / 8 * (type == RGBA ? 4 : 3)),
                      .is_interlaced = header[INTERLACE_AT]};
    if (type != RGB && type != RGBA && type != PALETTE)
        return FTEX_FAIL(error, "a grey PNG has no green of its own");
    if ((type != PALETTE && depth != 8 && depth != 16) || !read->width || !read->height ||
        FTEX_MAX(read->width, read->height) > FTEX_MAX_SIDE)
        return FTEX_FAIL(error, "the PNG's header is damaged, or past the limit on its sides");
    chunk next = {0};
    for (uint64_t at = SIGNATURE_SIZE; !is_type(&next, "IDAT"); at = end_of(&next))
        if (!read_chunk(png, at, &next, error))
            return false;
        else if (is_type(&next, "acTL"))
            return FTEX_FAIL(error, "the PNG is animated");
    return true;
}

bool ftex_png_can_invert_green(const ftex_input *png, ftex_error *why)
{
    picture ignored;
    return read_picture(png, &ignored, why);
}

static inline int predict(unsigned filter, int left, int up, int corner)
{
    if (filter != FILTER_PAETH)
        return filter == FILTER_SUB       ? left
               : filter == FILTER_UP      ? up
               : filter == FILTER_AVERAGE ? (left + up) / 2
                                          : 0;
    const int to_left = abs(up - corner), to_up = abs(left - corner),
              to_corner = abs(left + up - 2 * corner);
    return to_left <= to_up && to_left <= to_corner ? left : to_up <= to_corner ? up : corner;
}

/* A filter looks only at the same byte of other pixels, so one byte of green can be decoded,
 * inverted and filtered again by itself. `above` has it for the row above, and then for this one.
 */
static void invert_byte(uint8_t *byte, size_t step, uint32_t count, unsigned filter, bool is_first,
                        uint8_t *above)
{
    const int row_mask = is_first ? 0 : 0xFF; /* what lies outside stays 0 */
    int left = 0, corner = 0, new_left = 0, new_corner = 0;
    for (uint32_t x = 0; x < count; x++, byte += step) {
        const int up = above[x] & row_mask, new_up = up ^ row_mask;
        left = above[x] = (uint8_t)(*byte + predict(filter, left, up, corner));
        *byte = (uint8_t)(255 - left - predict(filter, new_left, new_up, new_corner));
        new_left = 255 - left;
        corner = up;
        new_corner = new_up;
    }
}

/* The sides of each of Adam7's reduced images, or of the whole; false after the last. */
static bool size_pass(const picture *image, unsigned pass, uint32_t *width, uint32_t *height)
{
    static const uint8_t left[] = {0, 4, 0, 2, 0, 1, 0}, top[] = {0, 0, 4, 0, 2, 0, 1};
    static const uint8_t across[] = {8, 8, 4, 4, 2, 2, 1}, down[] = {8, 8, 8, 4, 4, 2, 2};
    *width = image->width;
    *height = image->height;
    if (!image->is_interlaced || pass == FTEX_COUNT(left))
        return pass == 0;
    *width = (*width + across[pass] - 1 - left[pass]) / across[pass];
    *height = *width ? (*height + down[pass] - 1 - top[pass]) / down[pass] : 0;
    return true;
}

/* Each row starts with its filter's number. */
static uint64_t filtered_size(const picture *image)
{
    uint64_t size = 0;
    for (uint32_t pass = 0, width, height; size_pass(image, pass, &width, &height); pass++)
        size += (1 + (uint64_t)width * image->pixel_bytes) * height;
    return size;
}

static bool invert_rows(const picture *image, uint8_t *row, ftex_error *error)
{
    uint8_t *above = ftex_alloc_zeroed(image->width, image->sample_bytes);
    bool is_sound = true;
    for (uint32_t pass = 0, width, height; size_pass(image, pass, &width, &height); pass++)
        for (uint32_t y = 0; y < height; y++, row += 1 + (size_t)width * image->pixel_bytes) {
            is_sound &= row[0] <= FILTER_PAETH;
            for (size_t i = 0; i < image->sample_bytes; i++)
                invert_byte(row + 1 + image->sample_bytes + i, image->pixel_bytes, width, row[0],
                            y == 0, above + i * width);
        }
    free(above);
    return is_sound || FTEX_FAIL(error, "the PNG's pixels are damaged");
}

/* Reads the run of IDAT chunks that starts with `last`, and leaves that at the last of them. */
static bool gather_pixels(const ftex_input *png, chunk *last, ftex_draft *packed, ftex_error *error)
{
    ftex_error ignored;
    for (chunk next = *last; is_type(&next, "IDAT");) {
        *last = next;
        if (!ftex_draft_copy(packed, png, next.at + DATA_AT, next.size, error))
            return false;
        if (!read_chunk(png, end_of(last), &next, &ignored))
            break;
    }
    return true;
}

/* As when it is linted, the stream's own checksum is not asked for. NULL on failure. */
static uint8_t *inflate_pixels(const ftex_draft *packed, size_t size, ftex_error *error)
{
    if (packed->size <= ZLIB_HEADER_SIZE || size / BEST_DEFLATE_RATIO > packed->size) {
        ftex_error_set(error, "the PNG's pixels are damaged");
        return NULL;
    }
    uint8_t *rows = ftex_try_alloc(size, error);
    struct libdeflate_decompressor *zlib = rows ? libdeflate_alloc_decompressor() : NULL;
    const bool inflated =
        zlib && libdeflate_deflate_decompress(zlib, packed->bytes + ZLIB_HEADER_SIZE,
                                              (size_t)packed->size - ZLIB_HEADER_SIZE, rows, size,
                                              NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(zlib);
    if (inflated)
        return rows;
    if (zlib)
        ftex_error_set(error, "the PNG's pixels are damaged");
    else
        ftex_error_set_out_of_memory(error, size);
    free(rows);
    return NULL;
}

/* Completes a chunk whose type and `size` bytes of data are in place. */
static void seal(uint8_t *start, size_t size)
{
    ftex_store_word(start, (uint32_t)size, true);
    ftex_store_word(start + DATA_AT + size, libdeflate_crc32(0, start + TYPE_AT, 4 + size), true);
}

static bool add_pixels(const uint8_t *rows, size_t size, ftex_draft *out, ftex_error *error)
{
    const size_t room = FTEX_MIN(libdeflate_zlib_compress_bound(NULL, size), LARGEST_CHUNK);
    uint8_t *start = ftex_draft_extend(out, FRAME_SIZE + room, error);
    if (!start)
        return false;
    struct libdeflate_compressor *zlib = libdeflate_alloc_compressor(ZLIB_LEVEL);
    if (!zlib) {
        ftex_error_set_out_of_memory(error, 0);
        return false;
    }
    const size_t packed = libdeflate_zlib_compress(zlib, rows, size, start + DATA_AT, room);
    libdeflate_free_compressor(zlib);
    memcpy(start + TYPE_AT, (const char[]){'I', 'D', 'A', 'T'}, 4);
    seal(start, packed);
    out->size -= room - packed;
    return packed || FTEX_FAIL(error, "the PNG would take over 1 GiB");
}

static bool rewrite_pixels(const ftex_input *png, const picture *image, chunk *first,
                           ftex_draft *out, ftex_error *error)
{
    const size_t size = (size_t)filtered_size(image);
    ftex_draft packed = {0};
    uint8_t *rows =
        gather_pixels(png, first, &packed, error) ? inflate_pixels(&packed, size, error) : NULL;
    free(packed.bytes);
    const bool written =
        rows && invert_rows(image, rows, error) && add_pixels(rows, size, out, error);
    free(rows);
    return written;
}

/* The palette's entries, and the one colour that stands for transparency, have a green too. */
static bool copy_chunk(const ftex_input *png, const picture *image, const chunk *found,
                       ftex_draft *out, ftex_error *error)
{
    if (!ftex_draft_copy(out, png, found->at, end_of(found) - found->at, error))
        return false;
    uint8_t *start = out->bytes + out->size - FRAME_SIZE - found->size, *data = start + DATA_AT;
    if (is_type(found, "PLTE") && image->color_type == PALETTE) {
        for (size_t at = 1; at < found->size; at += 3)
            data[at] ^= 0xFF;
        seal(start, found->size);
    } else if (is_type(found, "tRNS") && image->color_type == RGB && found->size == 6) {
        data[2] ^= image->sample_bytes == 2 ? 0xFF : 0;
        data[3] ^= 0xFF;
        seal(start, found->size);
    }
    return true;
}

bool ftex_png_invert_green(const ftex_input *png, ftex_input *inverted, ftex_error *error)
{
    picture image;
    if (!read_picture(png, &image, error))
        return false;
    ftex_draft out = {0};
    bool written = ftex_draft_copy(&out, png, 0, SIGNATURE_SIZE, error), has_pixels = false;
    uint64_t at = SIGNATURE_SIZE;
    for (chunk next; written && !has_pixels; at = end_of(&next)) {
        if (!read_chunk(png, at, &next, error))
            return ftex_draft_finish(&out, false, inverted);
        has_pixels = is_type(&next, "IDAT");
        if (has_pixels && image.color_type != PALETTE)
            written = rewrite_pixels(png, &image, &next, &out, error);
        else if (!is_type(&next, "iDOT")) /* Apple's index into the old pixels would be wrong */
            written = copy_chunk(png, &image, &next, &out, error);
    }
    written = written && ftex_draft_copy(&out, png, at, png->size - at, error);
    return ftex_draft_finish(&out, written, inverted);
}
