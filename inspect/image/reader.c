#include "inspect/image/reader.h"

#include <inttypes.h>
#include <string.h>

#include "support/base/text.h"
#include "support/os/large_pages.h"

static bool check_memory(ftex_decoding *decoding, uint64_t bytes)
{
    return bytes <= FTEX_MAX_IMAGE_BYTES ||
           ftex_decoding_blame(decoding, FTEX_DEFECT_TOO_LARGE,
                               "decoding the image would take %s, and the limit is %s",
                               ftex_byte_size(bytes).text,
                               ftex_byte_size(FTEX_MAX_IMAGE_BYTES).text);
}

static bool check_extent(ftex_decoding *decoding)
{
    const ftex_image *image = decoding->image;
    bool is_empty = image->width == 0 || image->height == 0;
    if (is_empty || FTEX_MAX(image->width, image->height) > FTEX_MAX_SIDE)
        return ftex_decoding_blame(decoding,
                                   is_empty ? FTEX_DEFECT_BAD_HEADER : FTEX_DEFECT_TOO_LARGE,
                                   "the image is %" PRIu32 "x%" PRIu32 ", expected 1 to %d a side",
                                   image->width, image->height, FTEX_MAX_SIDE);
    if (image->input->size < image->least_size)
        return ftex_decoding_blame(decoding, FTEX_DEFECT_TRUNCATED,
                                   "the file is too short for an image of %" PRIu32 "x%" PRIu32,
                                   image->width, image->height);
    return check_memory(decoding, image->decoder_bytes);
}

/* Buffers are sized by the first reading of the header, and a file can be rewritten since. */
static bool check_unchanged(const ftex_image *before, const ftex_image *now, ftex_error *error)
{
    return before->width == 0 ||
           (before->width == now->width && before->height == now->height &&
            before->has_alpha == now->has_alpha && before->decoder_bytes == now->decoder_bytes &&
            before->is_decoded_whole == now->is_decoded_whole) ||
           FTEX_FAIL(error, "the image changed while it was being read");
}

ftex_decoding *ftex_decoding_start(ftex_image *image, unsigned reduction, ftex_error *error)
{
    const ftex_image before = *image;
    ftex_decoding *decoding = ftex_try_alloc_zeroed(1, image->reader->state_size, error);
    if (!decoding)
        return NULL;
    *decoding = (ftex_decoding){.image = image, .error = error, .reduction = reduction};
    if (image->reader->start(decoding) && !decoding->has_failed && check_extent(decoding) &&
        check_unchanged(&before, image, error)) {
        image->format = ftex_format_named(image->has_alpha ? "rgba8_unorm" : "rgb8_unorm");
        return decoding;
    }
    ftex_decoding_finish(decoding);
    return NULL;
}

uint8_t *ftex_decoding_make_rows(ftex_decoding *decoding)
{
    const ftex_image *image = decoding->image;
    decoding->all_rows =
        ftex_malloc_to_fill(ftex_surface_bytes(image->format, image->width, image->height));
    if (!decoding->all_rows)
        ftex_decoding_lacks_memory(decoding);
    return decoding->all_rows;
}

static bool decode_all_rows(ftex_decoding *decoding)
{
    const ftex_image *image = decoding->image;
    if (!check_memory(decoding, ftex_image_cost(image)))
        return false;
    const bool read =
        image->is_decoded_whole
            ? image->reader->read_whole(decoding)
            : ftex_decoding_make_rows(decoding) &&
                  image->reader->read_rows(decoding, decoding->all_rows, image->height);
    return read && !decoding->has_failed;
}

bool ftex_decoding_read(ftex_decoding *decoding, uint8_t *rows, uint32_t count, ftex_error *error)
{
    const ftex_image *image = decoding->image;
    const size_t pitch = ftex_row_pitch(image->format, image->width);
    decoding->error = error;
    if (!image->is_decoded_whole) {
        if (!image->reader->read_rows(decoding, rows, count) || decoding->has_failed)
            return false;
    } else if (decoding->all_rows || decode_all_rows(decoding)) {
        memcpy(rows, decoding->all_rows + decoding->next_row * pitch, count * pitch);
    } else {
        return false;
    }
    decoding->next_row += count;
    return true;
}

uint8_t *ftex_decoding_take_all(ftex_decoding *decoding, ftex_error *error)
{
    decoding->error = error;
    if (!decode_all_rows(decoding))
        return NULL;
    uint8_t *rows = decoding->all_rows;
    decoding->all_rows = NULL;
    return rows;
}

void ftex_decoding_finish(ftex_decoding *decoding)
{
    if (!decoding)
        return;
    if (decoding->image->reader->finish)
        decoding->image->reader->finish(decoding);
    free(decoding->all_rows);
    free(decoding);
}

size_t ftex_decoding_fetch(ftex_decoding *decoding, void *bytes, size_t size)
{
    const ftex_input *input = decoding->image->input;
    if (decoding->position >= input->size)
        ftex_decoding_blame(decoding, FTEX_DEFECT_TRUNCATED,
                            "the file ends at byte %s, before the image does",
                            ftex_grouped(input->size).text);
    if (decoding->has_failed)
        return 0;
    size = (size_t)FTEX_MIN(size, input->size - decoding->position);
    decoding->has_failed =
        !ftex_input_read(input, decoding->position, bytes, size, decoding->error);
    decoding->position += size;
    return decoding->has_failed ? 0 : size;
}

bool ftex_decoding_blame(ftex_decoding *decoding, ftex_defect_kind defect, const char *format, ...)
{
    if (decoding->has_failed)
        return false;
    decoding->has_failed = decoding->image->is_at_fault = true;
    decoding->image->defect = defect;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(decoding->error->message, sizeof decoding->error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool ftex_decoding_refuse(ftex_decoding *decoding, const char *undecodable)
{
    if (!decoding->has_failed)
        decoding->image->undecodable = undecodable;
    return ftex_decoding_blame(decoding, FTEX_DEFECT_WRONG_FILE_TYPE,
                               "it is %s, which we do not decode", undecodable);
}

bool ftex_decoding_lacks_memory(ftex_decoding *decoding)
{
    if (!decoding->has_failed)
        ftex_error_set_out_of_memory(decoding->error, 0);
    decoding->has_failed = true;
    return false;
}
