#include "inspect/image/image.h"

#include <string.h>
#include <strings.h>

#include "inspect/container/container.h"
#include "inspect/image/reader.h"
#include "support/base/path.h"
#include "support/base/text.h"

bool ftex_is_image_name(const char *name)
{
    static const char *const extensions[] = {".png", ".jpg",  ".jpeg", ".webp",
                                             ".tif", ".tiff", ".tga",  ".bmp"};
    for (size_t i = 0; i < FTEX_COUNT(extensions); i++)
        if (ftex_path_ends_with(name, extensions[i]))
            return true;
    return false;
}

/* Kinds that engines import and we do not decode. */
typedef struct undecoded_kind {
    const char *extension, *what;
    const char *magic; /* NULL for XML, which has none */
    size_t magic_at;
} undecoded_kind;

static const undecoded_kind *undecoded_kind_of(const char *name)
{
    static const undecoded_kind kinds[] = {
        {".psd", "a Photoshop document", "8BPS", 0},
        {".psb", "a Photoshop document", "8BPS", 0},
        {".exr", "an OpenEXR image", "\x76\x2F\x31\x01", 0},
        {".hdr", "a Radiance image", "#?", 0},
        {".svg", "an SVG drawing", NULL, 0},
        {".gif", "a GIF image", "GIF8", 0},
        {".avif", "an AVIF image", "ftyp", 4},
    };
    for (size_t i = 0; name && i < FTEX_COUNT(kinds); i++)
        if (ftex_path_ends_with(name, kinds[i].extension))
            return &kinds[i];
    return NULL;
}

bool ftex_is_undecoded_image_name(const char *name)
{
    return undecoded_kind_of(name);
}

/* In UTF-8 or UTF-16, and not the web page that a failed download leaves. */
static bool starts_as_xml(const ftex_input *input)
{
    char head[256] = {0};
    const size_t size = (size_t)FTEX_MIN(input->size, sizeof head - 1);
    ftex_error ignored;
    if (!ftex_input_read(input, 0, head, size, &ignored))
        return false;
    const char *start = head + strspn(head, "\xEF\xBB\xBF\xFE\xFF \t\r\n");
    const bool is_utf_16 = !memcmp(head, "\xFF\xFE", 2) || !memcmp(head, "\xFE\xFF", 2);
    return is_utf_16 || start == head + sizeof head - 1 ||
           (*start == '<' && strncasecmp(start, "<!doctype html", 14) != 0 &&
            strncasecmp(start, "<html", 5) != 0);
}

static bool starts_as(const undecoded_kind *kind, const ftex_input *input)
{
    char head[4];
    ftex_error ignored;
    if (!kind->magic)
        return starts_as_xml(input);
    const size_t size = strlen(kind->magic);
    return ftex_input_read(input, kind->magic_at, head, size, &ignored) &&
           !memcmp(head, kind->magic, size);
}

/* Of those, only this one may lie in a model, with no name. */
static bool holds_avif(const ftex_input *input)
{
    static const char brand[] = "ftypavi";
    char head[sizeof brand - 1];
    ftex_error ignored;
    return ftex_input_read(input, 4, head, sizeof head, &ignored) &&
           !memcmp(head, brand, sizeof head);
}

static const ftex_image_reader *reader_by_magic(const ftex_input *input)
{
    static const ftex_image_reader *const readers[] = {&ftex_png_reader, &ftex_jpeg_reader,
                                                       &ftex_webp_reader, &ftex_tiff_reader,
                                                       &ftex_bmp_reader};
    uint8_t head[FTEX_IMAGE_HEAD_SIZE] = {0};
    ftex_error ignored;
    if (!ftex_input_read(input, 0, head, (size_t)FTEX_MIN(input->size, sizeof head), &ignored))
        return NULL;
    for (size_t i = 0; i < FTEX_COUNT(readers); i++)
        if (readers[i]->knows_head(head))
            return readers[i];
    return NULL;
}

bool ftex_holds_image(const ftex_input *input)
{
    return reader_by_magic(input) || holds_avif(input);
}

static bool blame(ftex_image *image, ftex_defect_kind defect)
{
    image->is_at_fault = true;
    image->defect = defect;
    return false;
}

bool ftex_image_describe(ftex_image *image, const ftex_input *input, const char *name,
                         ftex_error *error)
{
    *image = (ftex_image){.reader = reader_by_magic(input), .input = input};
    if (ftex_is_lfs_pointer(input)) {
        ftex_error_set(error, "it is a Git LFS pointer, not an image");
        return blame(image, FTEX_DEFECT_LFS_POINTER);
    }
    if (input->size == 0) {
        ftex_error_set(error, "the file is empty");
        return blame(image, FTEX_DEFECT_TRUNCATED);
    }
    if (!image->reader && name && ftex_path_ends_with(name, ".tga"))
        image->reader = &ftex_tga_reader;
    if (!image->reader) {
        const undecoded_kind *other = undecoded_kind_of(holds_avif(input) ? ".avif" : name);
        if (other && !starts_as(other, input)) {
            ftex_error_set(error, "it does not start as %s does", other->what);
        } else if (other) {
            image->kind = other->extension + 1;
            image->undecodable = other->what;
            ftex_error_set(error, "it is %s, which we do not decode", other->what);
        } else {
            ftex_error_set(error, "it is not a " FTEX_IMAGE_KINDS " image");
        }
        return blame(image, FTEX_DEFECT_WRONG_FILE_TYPE);
    }
    image->kind = image->reader->kind;
    if (input->size > FTEX_MAX_IMAGE_BYTES) {
        ftex_error_set(error, "the image takes %s, and the limit is %s",
                       ftex_byte_size(input->size).text, ftex_byte_size(FTEX_MAX_IMAGE_BYTES).text);
        return blame(image, FTEX_DEFECT_TOO_LARGE);
    }
    ftex_decoding *decoding = ftex_decoding_start(image, 1, error);
    bool described = decoding;
    ftex_decoding_finish(decoding);
    return described;
}

/* Padding of zeros is passed over, as far as the buffer reaches. */
static bool ends_properly(const ftex_image *image)
{
    const char *ending = image->reader->ending;
    if (image->has_exact_size)
        return true;
    uint8_t tail[4096];
    size_t size = (size_t)FTEX_MIN(image->input->size, sizeof tail);
    ftex_error ignored;
    if (!ending || !ftex_input_read(image->input, image->input->size - size, tail, size, &ignored))
        return false;
    while (size > 0 && tail[size - 1] == 0)
        size--;
    const size_t length = strlen(ending);
    return size >= length && memcmp(tail + size - length, ending, length) == 0;
}

static bool has_every_row(ftex_image *image, ftex_error *error)
{
    uint8_t *row = ftex_try_alloc(ftex_row_pitch(image->format, image->width), error);
    ftex_decoding *decoding = row ? ftex_decoding_start(image, 1, error) : NULL;
    bool read = decoding;
    for (uint32_t y = 0; read && y < image->height; y++)
        read = ftex_decoding_read(decoding, row, 1, error);
    ftex_decoding_finish(decoding);
    free(row);
    return read;
}

bool ftex_image_check(ftex_image *image, const ftex_input *input, const char *name,
                      ftex_budget *budget, ftex_error *error)
{
    if (!ftex_image_describe(image, input, name, error))
        return false;
    if (ends_properly(image))
        return true;
    const uint64_t cost = image->is_decoded_whole ? ftex_image_cost(image) : image->decoder_bytes;
    ftex_budget_take(budget, cost);
    const bool is_whole = has_every_row(image, error);
    ftex_budget_return(budget, cost);
    return is_whole;
}

uint64_t ftex_image_cost(const ftex_image *image)
{
    return ftex_surface_bytes(image->format, image->width, image->height) + image->decoder_bytes;
}

ftex_texture *ftex_image_decode(ftex_image *image, ftex_error *error)
{
    ftex_decoding *decoding = ftex_decoding_start(image, 1, error);
    uint8_t *texels = decoding ? ftex_decoding_take_all(decoding, error) : NULL;
    ftex_decoding_finish(decoding);
    if (!texels)
        return NULL;
    ftex_texture *texture =
        ftex_texture_of_texels(texels, image->format, image->width, image->height);
    ftex_label_as_image(texture, image);
    return texture;
}

void ftex_label_as_image(ftex_texture *texture, const ftex_image *image)
{
    texture->container = image->kind;
    texture->traits = (ftex_traits){.is_image = true,
                                    .premultiplied = image->is_premultiplied,
                                    .is_lossy_image = image->is_lossy,
                                    .jpeg_quality = image->jpeg_quality,
                                    .decoder_warned = image->decoder_warned};
}

ftex_texture *ftex_texture_of_texels(uint8_t *texels, const ftex_format *format, uint32_t width,
                                     uint32_t height)
{
    ftex_texture *texture = ftex_alloc(sizeof *texture);
    *texture = (ftex_texture){
        .container = "memory",
        .format = format,
        .width = width,
        .height = height,
        .file = ftex_input_adopt(texels, ftex_surface_bytes(format, width, height)),
    };
    ftex_make_surfaces(texture, 1, 1, 1);
    texture->surfaces->size = texture->file.size;
    texture->surfaces->sound = true;
    return texture;
}
