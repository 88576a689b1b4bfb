#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

#include "inspect/image/reader.h"

enum { MOST_SCANS = 100 }; /* each walks the whole image; real files have about ten */
enum { BUFFER_SIZE = 1 << 16 };

typedef struct jpeg_decoding {
    ftex_decoding base;
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    struct jpeg_source_mgr source;
    jmp_buf escape;
    bool has_begun, has_every_row;
    uint8_t buffer[BUFFER_SIZE];
} jpeg_decoding;

/* Trouble that comes after the last row takes none of them away. */
static void escape_if_late(jpeg_decoding *state)
{
    if (!state->has_every_row)
        return;
    state->base.image->decoder_warned = true;
    longjmp(state->escape, 1);
}

static _Noreturn void give_up(j_common_ptr jpeg)
{
    jpeg_decoding *state = jpeg->client_data;
    escape_if_late(state);
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY)
        ftex_decoding_lacks_memory(&state->base);
    else if (jpeg->err->msg_code == JERR_BAD_PRECISION)
        ftex_decoding_refuse(&state->base, "a JPEG of more than 8 bits");
    else
        ftex_decoding_blame(&state->base, FTEX_DEFECT_BAD_HEADER, "a damaged JPEG: %s", message);
    longjmp(state->escape, 1);
}

static void hear_warning(j_common_ptr jpeg, int level)
{
    jpeg_decoding *state = jpeg->client_data;
    const int code = jpeg->err->msg_code;
    if (level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM)
        return; /* a trace, or an odd label */
    /* After these the library would make up the texels that it lacks. */
    if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)
        give_up(jpeg);
    state->base.image->decoder_warned = true;
}

static void limit_scans(j_common_ptr jpeg)
{
    jpeg_decoding *state = jpeg->client_data;
    if (state->jpeg.input_scan_number <= MOST_SCANS)
        return;
    ftex_decoding_blame(&state->base, FTEX_DEFECT_TOO_LARGE,
                        "a JPEG of more than %d scans, which is the limit", MOST_SCANS);
    longjmp(state->escape, 1);
}

static boolean refill(j_decompress_ptr jpeg)
{
    jpeg_decoding *state = jpeg->client_data;
    if (state->base.position >= state->base.image->input->size)
        escape_if_late(state);
    jpeg->src->next_input_byte = state->buffer;
    jpeg->src->bytes_in_buffer = ftex_decoding_fetch(&state->base, state->buffer, BUFFER_SIZE);
    if (jpeg->src->bytes_in_buffer == 0)
        longjmp(state->escape, 1);
    return TRUE;
}

static void skip(j_decompress_ptr jpeg, long count)
{
    jpeg_decoding *state = jpeg->client_data;
    size_t wanted = (size_t)FTEX_MAX(count, 0), held = FTEX_MIN(wanted, jpeg->src->bytes_in_buffer);
    jpeg->src->next_input_byte += held;
    jpeg->src->bytes_in_buffer -= held;
    state->base.position += wanted - held;
}

static void do_nothing(j_decompress_ptr jpeg)
{
    (void)jpeg;
}

/* A file of several scans is held as coefficients until the last one. */
static uint64_t coefficient_bytes(struct jpeg_decompress_struct *jpeg)
{
    uint64_t blocks = 0;
    for (int i = 0; jpeg_has_multiple_scans(jpeg) && i < jpeg->num_components; i++)
        blocks +=
            (uint64_t)jpeg->comp_info[i].width_in_blocks * jpeg->comp_info[i].height_in_blocks;
    return blocks * sizeof(JBLOCK);
}

/* libjpeg scales the standard's example table by a percentage that follows from the quality. Other
 * encoders have other tables, so this goes by the sum of the steps for brightness. */
static uint8_t quality_of(const struct jpeg_decompress_struct *jpeg)
{
    enum { EXAMPLE_SUM = 3688 };
    const int number = jpeg->comp_info[0].quant_tbl_no;
    const JQUANT_TBL *table = number < NUM_QUANT_TBLS ? jpeg->quant_tbl_ptrs[number] : NULL;
    double sum = 0;
    for (size_t i = 0; table && i < DCTSIZE2; i++)
        sum += table->quantval[i];
    const double percent = 100 * sum / EXAMPLE_SUM;
    return (uint8_t)FTEX_MAX((percent <= 100 ? 100 - percent / 2 : 5000 / percent) + 0.5, 1);
}

static bool start(ftex_decoding *decoding)
{
    jpeg_decoding *state = (jpeg_decoding *)decoding;
    struct jpeg_decompress_struct *jpeg = &state->jpeg;
    jpeg->client_data = state;
    jpeg->err = jpeg_std_error(&state->errors);
    state->errors.error_exit = give_up;
    state->errors.emit_message = hear_warning;
    state->progress.progress_monitor = limit_scans;
    state->source = (struct jpeg_source_mgr){.init_source = do_nothing,
                                             .fill_input_buffer = refill,
                                             .skip_input_data = skip,
                                             .resync_to_restart = jpeg_resync_to_restart,
                                             .term_source = do_nothing};
    if (setjmp(state->escape))
        return false;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &state->progress;
    jpeg->src = &state->source;
    jpeg_read_header(jpeg, TRUE);

    ftex_image *image = decoding->image;
    image->width = jpeg->image_width;
    image->height = jpeg->image_height;
    image->is_lossy = image->reducible = true;
    image->jpeg_quality = quality_of(jpeg);
    image->decoder_bytes = coefficient_bytes(jpeg);
    /* Huffman coding spends at least a bit on each block. */
    if (!jpeg->arith_code)
        image->least_size = (uint64_t)image->width * image->height / DCTSIZE2 / 8;
    return jpeg->out_color_space != JCS_CMYK || ftex_decoding_refuse(decoding, "a CMYK JPEG");
}

static void begin_rows(jpeg_decoding *state)
{
    struct jpeg_decompress_struct *jpeg = &state->jpeg;
    jpeg->scale_num = 1;
    jpeg->scale_denom = state->base.reduction;
    jpeg->out_color_space = JCS_RGB;
    jpeg->do_block_smoothing = FALSE;
    jpeg_start_decompress(jpeg);
    state->has_begun = true;
}

static bool read_rows(ftex_decoding *decoding, uint8_t *rows, uint32_t count)
{
    jpeg_decoding *state = (jpeg_decoding *)decoding;
    if (setjmp(state->escape))
        return state->has_every_row;
    if (!state->has_begun)
        begin_rows(state);
    for (size_t y = 0; y < count; y++)
        jpeg_read_scanlines(&state->jpeg, &(JSAMPROW){rows + 3 * y * state->jpeg.output_width}, 1);
    /* Damage often shows only as bytes that are left over. */
    state->has_every_row = state->jpeg.output_scanline == state->jpeg.output_height;
    if (state->has_every_row)
        jpeg_finish_decompress(&state->jpeg);
    return true;
}

static void finish(ftex_decoding *decoding)
{
    jpeg_destroy_decompress(&((jpeg_decoding *)decoding)->jpeg);
}

static bool knows_head(const uint8_t head[FTEX_IMAGE_HEAD_SIZE])
{
    return memcmp(head, "\xFF\xD8\xFF", 3) == 0;
}

const ftex_image_reader ftex_jpeg_reader = {.kind = "jpeg",
                                            .knows_head = knows_head,
                                            .ending = "\xFF\xD9",
                                            .state_size = sizeof(jpeg_decoding),
                                            .start = start,
                                            .read_rows = read_rows,
                                            .finish = finish};
