#include <png.h>
#include <string.h>

#include "inspect/image/reader.h"

enum { BEST_DEFLATE_RATIO = 1032, READ_SIZE = 1 << 16 };

typedef struct png_decoding {
    ftex_decoding base;
    png_structp png;
    png_infop info;
    bool has_begun;
    uint8_t *deinterlaced; /* all of an interlaced image: no row is whole until the last pass */
    uint32_t next_row;
} png_decoding;

static _Noreturn void give_up(png_structp png, const char *message)
{
    ftex_decoding_blame(png_get_error_ptr(png), FTEX_DEFECT_BAD_HEADER, "a damaged PNG: %s",
                        message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, const char *message)
{
    (void)png;
    (void)message;
}

/* The library would report a lack of memory as damage. */
static void *allocate(png_structp png, png_alloc_size_t size)
{
    void *memory = malloc(size);
    if (!memory)
        ftex_decoding_lacks_memory(png_get_mem_ptr(png));
    return memory;
}

static void fetch(png_structp png, uint8_t *bytes, size_t size)
{
    for (size_t count; size > 0; bytes += count, size -= count)
        if (!(count = ftex_decoding_fetch(png_get_io_ptr(png), bytes, size)))
            png_longjmp(png, 1);
}

static bool start(ftex_decoding *decoding)
{
    png_decoding *state = (png_decoding *)decoding;
    state->png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, decoding, give_up, ignore_warning,
                                          decoding, allocate, NULL);
    state->info = png_create_info_struct(state->png);
    if (!state->info)
        return ftex_decoding_lacks_memory(decoding);
    if (setjmp(png_jmpbuf(state->png)))
        return false;
    png_structp png = state->png;
    png_set_read_fn(png, decoding, fetch);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* ours has a better message */
    /* Passes over text and colour profiles, which could inflate to any size. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    /* Each chunk has a CRC, which is checked. This second sum would take a tenth of the time. */
    png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
    png_set_compression_buffer_size(png, READ_SIZE);
    png_read_info(png, state->info);

    ftex_image *image = decoding->image;
    image->width = png_get_image_width(png, state->info);
    image->height = png_get_image_height(png, state->info);
    image->has_alpha = png_get_color_type(png, state->info) & PNG_COLOR_MASK_ALPHA ||
                       png_get_valid(png, state->info, PNG_INFO_tRNS);
    if (png_get_interlace_type(png, state->info) != PNG_INTERLACE_NONE)
        image->decoder_bytes = (uint64_t)(3 + image->has_alpha) * image->width * image->height;
    image->least_size = (uint64_t)image->width * image->height / 8 *
                        png_get_bit_depth(png, state->info) / BEST_DEFLATE_RATIO;
    return true;
}

static void begin_rows(png_decoding *state)
{
    png_structp png = state->png;
    png_set_expand(png);
    png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, state->info);
    state->has_begun = true;
    const ftex_image *image = state->base.image;
    const size_t pitch = ftex_row_pitch(image->format, image->width);
    if (png_get_rowbytes(png, state->info) != pitch) /* the library would write past our rows */
        png_error(png, "its transparency does not fit its colour type");
    if (passes == 1)
        return;
    state->deinterlaced = png_malloc(png, (size_t)image->decoder_bytes);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < image->height; y++)
            png_read_row(png, state->deinterlaced + y * pitch, NULL);
}

static bool read_rows(ftex_decoding *decoding, uint8_t *rows, uint32_t count)
{
    png_decoding *state = (png_decoding *)decoding;
    const size_t pitch = ftex_row_pitch(decoding->image->format, decoding->image->width);
    if (setjmp(png_jmpbuf(state->png)))
        return false;
    if (!state->has_begun)
        begin_rows(state);
    for (size_t y = 0; y < count; y++, state->next_row++)
        if (state->deinterlaced)
            memcpy(rows + y * pitch, state->deinterlaced + state->next_row * pitch, pitch);
        else
            png_read_row(state->png, rows + y * pitch, NULL);
    return true;
}

static void finish(ftex_decoding *decoding)
{
    png_decoding *state = (png_decoding *)decoding;
    free(state->deinterlaced);
    png_destroy_read_struct(&state->png, &state->info, NULL);
}

const ftex_image_reader ftex_png_reader = {"png", sizeof(png_decoding), start, read_rows, finish};
