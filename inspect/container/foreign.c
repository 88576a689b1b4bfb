#include "inspect/container/foreign.h"

#include <string.h>

#include "support/base/text.h"

#define MAGIC(bytes) bytes, sizeof(bytes) - 1

static const struct signature {
    const char *magic;
    size_t size;
    const char *what;
} signatures[] = {
    {MAGIC("\x89PNG"), "a PNG image"},
    {MAGIC("\xFF\xD8\xFF"), "a JPEG image"},
    {MAGIC("GIF8"), "a GIF image"},
    {MAGIC("RIFF"), "a RIFF file, such as a WebP image"},
    {MAGIC("8BPS"), "a Photoshop document"},
    {MAGIC("II*\0"), "a TIFF image"},
    {MAGIC("\x76\x2F\x31\x01"), "an OpenEXR image"},
    {MAGIC("FTEX"), "a .ftex texture"},
    {MAGIC("DDS "), "a DDS texture"},
    {MAGIC("\xABKTX 20\xBB\r\n\x1A\n"), "a KTX2 texture"},
    {MAGIC("\xABKTX 20\xBB"), "a KTX2 texture whose line ends were rewritten as if it were text"},
    {MAGIC("\xABKTX 11\xBB\r\n\x1A\n"), "a KTX 1 texture"},
    {MAGIC("\xABKTX 11\xBB"), "a KTX 1 texture whose line ends were rewritten as if it were text"},
    {MAGIC("\x13\xAB\xA1\x5C"), "a .astc texture"},
    {MAGIC("glTF"), "a GLB model"},
    {MAGIC("PK\x03\x04"), "a ZIP archive"},
    {MAGIC("\x1F\x8B"), "a gzip archive"},
    {MAGIC("<"), "HTML or XML text"},
    {MAGIC("{"), "JSON text"},
};

static const char *describe(const ftex_head *head)
{
    for (size_t i = 0; i < FTEX_COUNT(signatures); i++)
        if (memcmp(head->bytes, signatures[i].magic, signatures[i].size) == 0)
            return signatures[i].what;
    return "no file type that we know";
}

static void add_hex(ftex_text *text, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ftex_text_printf(text, " %02X", ((const uint8_t *)bytes)[i]);
}

void ftex_name_foreign_file(ftex_texture *texture, const ftex_head *head,
                            const ftex_container *expected)
{
    bool pointer = ftex_is_lfs_pointer(&texture->file);
    ftex_defect defect = {.kind = pointer ? FTEX_DEFECT_LFS_POINTER : FTEX_DEFECT_WRONG_FILE_TYPE,
                          .mip = FTEX_NO_MIP,
                          .found = ftex_load_le32(head->bytes)};
    ftex_text magic = {0};
    add_hex(&magic, head->bytes, FTEX_MIN(head->size, 4));
    if (expected) {
        defect.expected = ftex_load_le32((const uint8_t *)expected->magic);
        ftex_text_add(&magic, ", expected");
        add_hex(&magic, expected->magic, 4);
    }
    ftex_add_defect(texture, defect, "this is %s, not a %s file: the magic number at byte 0 is%s",
                    pointer ? "a Git LFS pointer" : describe(head),
                    expected ? expected->extension : "texture", magic.data);
    free(magic.data);
}
