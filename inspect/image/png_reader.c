#include <png.h>
#include <string.h>

#include "inspect/image/png_inflater.h"

enum { BEST_DEFLATE_RATIO = 1032, READ_SIZE = 1 << 16 };

typedef struct png_decoding {
    ftex_decoding base;
    png_structp png;
    png_infop info;
    ftex_png_inflater *inflater; /* from the first IDAT chunk on */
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

static void fetch_all(png_decoding *state, uint8_t *bytes, size_t size)
{
    for (size_t count; size > 0; bytes += count, size -= count) {
        count = state->inflater ? ftex_png_inflater_fetch(state->inflater, bytes, size)
                                : ftex_decoding_fetch(&state->base, bytes, size);
        if (count == 0)
            png_longjmp(state->png, 1);
    }
}

static void fetch(png_structp png, uint8_t *bytes, size_t size)
{
    png_decoding *state = png_get_io_ptr(png);
    fetch_all(state, bytes, size);
    if (state->inflater || !(png_get_io_state(png) & PNG_IO_CHUNK_HDR) ||
        size != FTEX_PNG_CHUNK_HEAD || memcmp(bytes + 4, "IDAT", 4) != 0)
        return;
    if (!(state->inflater = ftex_png_inflater_start(&state->base, bytes)))
        png_longjmp(png, 1);
    fetch_all(state, bytes, size);
}

/* nvcompress has libpng convert to a gamma of 2.2, unless there is an sRGB chunk. A colour profile
 * makes no difference, and libpng lets a power within a twentieth of 1 pass. */
static double gamma_power_of(const png_decoding *state)
{
    double gamma;
    if (png_get_valid(state->png, state->info, PNG_INFO_sRGB) ||
        !png_get_gAMA(state->png, state->info, &gamma))
        return 0;
    const double power = 1 / (2.2 * gamma);
    return FTEX_MIN(power, 1 / power) < 0.95 ? power : 0;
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
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "gAMA\0sRGB",
                                2);
    png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
    png_set_compression_buffer_size(png, READ_SIZE);
    png_read_info(png, state->info);
    png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_NO_CHANGE); /* the inflater checks them */

    ftex_image *image = decoding->image;
    image->width = png_get_image_width(png, state->info);
    image->height = png_get_image_height(png, state->info);
    image->has_alpha = png_get_color_type(png, state->info) & PNG_COLOR_MASK_ALPHA ||
                       png_get_valid(png, state->info, PNG_INFO_tRNS);
    image->gamma_power = gamma_power_of(state);
    image->is_decoded_whole = png_get_interlace_type(png, state->info) != PNG_INTERLACE_NONE;
    image->least_size = (uint64_t)image->width * image->height / 8 *
                        png_get_bit_depth(png, state->info) / BEST_DEFLATE_RATIO;
    return true;
}

/* Returns the number of passes. */
static int begin_rows(const png_decoding *state)
{
    png_structp png = state->png;
    png_set_expand(png);
    png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, state->info);
    const ftex_image *image = state->base.image;
    /* The library would write past our rows. */
    if (png_get_rowbytes(png, state->info) != ftex_row_pitch(image->format, image->width))
        png_error(png, "its transparency does not fit its colour type");
    return passes;
}

static bool read_rows(ftex_decoding *decoding, uint8_t *rows, uint32_t count)
{
    png_decoding *state = (png_decoding *)decoding;
    const size_t pitch = ftex_row_pitch(decoding->image->format, decoding->image->width);
    if (setjmp(png_jmpbuf(state->png)))
        return false;
    for (int passes = decoding->next_row ? 1 : begin_rows(state); passes > 0; passes--)
        for (size_t y = 0; y < count; y++)
            png_read_row(state->png, rows + y * pitch, NULL);
    return true;
}

static bool read_whole(ftex_decoding *decoding)
{
    return ftex_decoding_make_rows(decoding) &&
           read_rows(decoding, decoding->all_rows, decoding->image->height);
}

static void finish(ftex_decoding *decoding)
{
    png_decoding *state = (png_decoding *)decoding;
    free(state->inflater);
    png_destroy_read_struct(&state->png, &state->info, NULL);
}

static bool knows_head(const uint8_t head[FTEX_IMAGE_HEAD_SIZE])
{
    return memcmp(head, "\x89PNG", 4) == 0;
}

const ftex_image_reader ftex_png_reader = {.kind = "png",
                                           .knows_head = knows_head,
                                           .ending = "IEND\xAE\x42\x60\x82",
                                           .state_size = sizeof(png_decoding),
                                           .start = start,
                                           .read_rows = read_rows,
                                           .read_whole = read_whole,
                                           .finish = finish};
