#include "project/godot/binary.h"

#include <string.h>
#include <zstd.h>

enum {
    MAGIC_BYTES = 4,
    TYPE_AT = 24,      /* after the magic: five fields, and the length of the type's name */
    HEAD_BYTES = 4096, /* the size of the blocks that Godot compresses, too */
    ZSTANDARD = 2,
};

static void read_type(const uint8_t *fields, size_t size, ftex_godot_binary *binary)
{
    if (size <= TYPE_AT || !memchr(fields + TYPE_AT, '\0', size - TYPE_AT))
        return;
    const char *type = (const char *)fields + TYPE_AT;
    binary->is_scene = !strcmp(type, "PackedScene");
    binary->is_material = !strcmp(type, "StandardMaterial3D") || !strcmp(type, "ORMMaterial3D") ||
                          !strcmp(type, "SpatialMaterial") || !strcmp(type, "ShaderMaterial");
}

/* After the magic come the method, the size of a block, the whole size, each block's compressed
 * size, and the blocks. */
static void read_compressed_type(const ftex_input *input, const uint8_t head[20],
                                 ftex_godot_binary *binary)
{
    const uint32_t block_bytes = ftex_load_le32(head + 8), first = ftex_load_le32(head + 16);
    uint8_t packed[ZSTD_COMPRESSBOUND(HEAD_BYTES)], fields[HEAD_BYTES];
    ftex_error ignored;
    if (ftex_load_le32(head + 4) != ZSTANDARD || !block_bytes || first > sizeof packed)
        return;
    const uint64_t block_count = (uint64_t)ftex_load_le32(head + 12) / block_bytes + 1;
    if (!ftex_input_read(input, 16 + 4 * block_count, packed, first, &ignored))
        return;
    const size_t size = ZSTD_decompress(fields, sizeof fields, packed, first);
    if (!ZSTD_isError(size))
        read_type(fields, size, binary);
}

bool ftex_godot_parse_binary(const ftex_input *input, void *result, ftex_refusal *refusal)
{
    uint8_t head[128] = {0};
    const size_t size = (size_t)FTEX_MIN(input->size, sizeof head);
    if (size && !ftex_input_read(input, 0, head, size, &refusal->error)) {
        refusal->kind = FTEX_REFUSED_UNREADABLE;
        return false;
    }
    if (!memcmp(head, "RSRC", MAGIC_BYTES))
        read_type(head + MAGIC_BYTES, size - MAGIC_BYTES, result);
    else if (!memcmp(head, "RSCC", MAGIC_BYTES))
        read_compressed_type(input, head, result);
    return true;
}
