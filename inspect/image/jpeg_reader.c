#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

#include "inspect/image/codec.h"
#include "support/cli/process.h"

enum { MOST_SCANS = 100 }; /* each walks the whole image; real files have about ten */
enum { MARKER = 0xFF, START_OF_SCAN = 0xDA };

typedef struct decoder {
    struct jpeg_decompress_struct jpeg; /* first, so that callbacks find the rest */
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    ftex_error *error;
    uint8_t *shortened; /* owned; the file without the scans that are not needed */
} decoder;

static _Noreturn void give_up(j_common_ptr jpeg)
{
    decoder *state = (decoder *)jpeg;
    if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY)
        ftex_out_of_memory();
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    ftex_error_set(state->error, "a JPEG that cannot be decoded: %s", message);
    longjmp(state->escape, 1);
}

/* After these warnings the library would make up the texels that it lacks. */
static void hear_warning(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        give_up(jpeg);
}

static void limit_scans(j_common_ptr jpeg)
{
    decoder *state = (decoder *)jpeg;
    if (state->jpeg.input_scan_number <= MOST_SCANS)
        return;
    ftex_error_set(state->error, "a JPEG of more than %d scans, which is the limit", MOST_SCANS);
    longjmp(state->escape, 1);
}

static void read_header(decoder *state, const uint8_t *bytes, size_t size)
{
    jpeg_mem_src(&state->jpeg, bytes, (unsigned long)size);
    jpeg_read_header(&state->jpeg, TRUE);
}

/* Where the next segment starts, passing over coded data, restart markers and fill bytes. */
static size_t next_segment(const ftex_image *image, size_t at)
{
    while (at + 1 < image->size) {
        const uint8_t *marker = memchr(image->bytes + at, MARKER, image->size - 1 - at);
        if (!marker)
            break;
        at = (size_t)(marker - image->bytes);
        if (marker[1] != 0 && marker[1] != MARKER && (marker[1] & ~7) != JPEG_RST0)
            return at;
        at++;
    }
    return image->size;
}

/* Whether a segment is a scan of AC coefficients, for a component that is not subsampled. */
static bool holds_only_detail(const struct jpeg_decompress_struct *jpeg, const uint8_t *segment,
                              size_t size)
{
    enum { COMPONENT_COUNT = 4, COMPONENT = 5, FIRST_COEFFICIENT = 7 };
    if (size <= FIRST_COEFFICIENT || segment[1] != START_OF_SCAN || segment[COMPONENT_COUNT] != 1 ||
        segment[FIRST_COEFFICIENT] == 0)
        return false;
    for (int i = 0; i < jpeg->num_components; i++) {
        const jpeg_component_info *component = &jpeg->comp_info[i];
        if (component->component_id == segment[COMPONENT])
            return component->h_samp_factor == jpeg->max_h_samp_factor &&
                   component->v_samp_factor == jpeg->max_v_samp_factor;
    }
    return false;
}

/* At an eighth of the size a block is its DC coefficient, but the library would still decode the
 * other scans of a progressive file, which takes most of its time. Starts again without them. */
static void drop_detail_scans(decoder *state, const ftex_image *image)
{
    enum { MARKER_SIZE = 2 };
    size_t kept = 0;
    state->shortened = ftex_alloc(image->size);
    for (size_t at = 0, end; at < image->size; at = end) {
        const uint8_t *segment = image->bytes + at;
        bool has_length = at > 0 && at + 4 <= image->size && segment[1] != JPEG_EOI;
        size_t length = has_length ? (size_t)(segment[2] << 8 | segment[3]) : 0;
        end = next_segment(image, at + MARKER_SIZE + length);
        if (!holds_only_detail(&state->jpeg, segment, end - at)) {
            memcpy(state->shortened + kept, segment, end - at);
            kept += end - at;
        }
    }
    jpeg_abort_decompress(&state->jpeg);
    read_header(state, state->shortened, kept);
    /* In a malformed file, what looked like a scan may have held the header. */
    if (state->jpeg.image_width != image->width || state->jpeg.image_height != image->height)
        ERREXIT(&state->jpeg, JERR_SOF_DUPLICATE);
}

static void read_texels(decoder *state, const ftex_image *image, unsigned reduction, uint8_t *rgba)
{
    struct jpeg_decompress_struct *jpeg = &state->jpeg;
    if (reduction == DCTSIZE && jpeg->progressive_mode)
        drop_detail_scans(state, image);
    jpeg->scale_num = 1;
    jpeg->scale_denom = reduction;
    jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg->do_block_smoothing = FALSE;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = rgba + (size_t)4 * jpeg->output_width * jpeg->output_scanline;
        jpeg_read_scanlines(jpeg, &row, 1);
    }
}

/* Reads the header, and the texels too if there is a place for them. Call `finish` afterwards. */
static bool run(decoder *state, const ftex_image *image, unsigned reduction, uint8_t *rgba)
{
    state->jpeg.err = jpeg_std_error(&state->errors);
    state->errors.error_exit = give_up;
    state->errors.emit_message = hear_warning;
    state->progress.progress_monitor = limit_scans;
    if (setjmp(state->escape))
        return false;
    jpeg_create_decompress(&state->jpeg);
    state->jpeg.progress = &state->progress;
    read_header(state, image->bytes, image->size);
    if (state->jpeg.out_color_space == JCS_CMYK)
        return FTEX_FAIL(state->error, "a CMYK JPEG: save it as RGB");
    if (rgba)
        read_texels(state, image, reduction, rgba);
    return true;
}

static bool finish(decoder *state, bool outcome)
{
    jpeg_destroy_decompress(&state->jpeg);
    free(state->shortened);
    return outcome;
}

static bool describe(ftex_image *image, ftex_error *error)
{
    decoder state = {.error = error};
    bool read = run(&state, image, 1, NULL);
    image->width = state.jpeg.image_width;
    image->height = state.jpeg.image_height;
    image->reducible = true;
    /* Huffman coding spends at least a bit on each block. */
    if (!state.jpeg.arith_code)
        image->least_size = (uint64_t)image->width * image->height / DCTSIZE2 / 8;
    return finish(&state, read);
}

static bool decode(const ftex_image *image, unsigned reduction, uint8_t *rgba, ftex_error *error)
{
    decoder state = {.error = error};
    return finish(&state, run(&state, image, reduction, rgba));
}

const ftex_image_codec ftex_jpeg_codec = {"jpeg", "\xFF\xD8\xFF", describe, decode};
