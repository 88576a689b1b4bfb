#include "inspect/container/unused.h"

#include <inttypes.h>
#include <string.h>

static bool holds_data(const ftex_input *file, uint64_t at, uint64_t end)
{
    static const uint8_t zeros[1 << 14];
    uint8_t chunk[sizeof zeros];
    ftex_error ignored;
    for (; at < end; at += sizeof chunk) {
        const size_t size = (size_t)FTEX_MIN(end - at, sizeof chunk);
        if (!ftex_input_read(file, at, chunk, size, &ignored) || memcmp(chunk, zeros, size) != 0)
            return true;
    }
    return false;
}

uint64_t ftex_end_of_blocks(const ftex_texture *texture)
{
    const ftex_file_map *map = &texture->map;
    uint64_t end = map->header_size;
    for (uint32_t i = 0; i < map->part_count; i++)
        end = FTEX_MAX(end, map->parts[i].offset + map->parts[i].size);
    return end;
}

ftex_unused ftex_unused_bytes(const ftex_texture *texture, uint64_t end)
{
    const ftex_file_map *map = &texture->map;
    ftex_unused unused = {0};
    end = FTEX_MIN(end, texture->file.size);
    for (uint64_t at = map->header_size; at < end;) {
        ftex_byte_range next = {end, 0};
        for (uint32_t i = 0; i < map->part_count; i++)
            if (map->parts[i].offset + map->parts[i].size > at &&
                map->parts[i].offset < next.offset)
                next = map->parts[i];
        unused.size += FTEX_MAX(next.offset, at) - at;
        unused.has_data = unused.has_data || holds_data(&texture->file, at, next.offset);
        at = next.offset + next.size;
    }
    return unused;
}

static uint32_t full_mip_count(const ftex_texture *texture)
{
    return ftex_full_mip_count(FTEX_MAX(texture->width, texture->depth), texture->height);
}

static uint64_t layer_bytes(const ftex_texture *texture)
{
    return ftex_total_bytes(texture) / texture->layer_count;
}

/* Less than a row of blocks shows nothing of a picture, and is more likely a writer's signature. */
static uint64_t row_bytes(const ftex_texture *texture, uint32_t level)
{
    const uint64_t rows =
        ftex_divide_up(ftex_mip_side(texture->height, level), texture->block.height);
    return ftex_level_bytes(texture, level) / rows;
}

bool ftex_may_be_surfaces(const ftex_texture *texture, ftex_unused unused)
{
    const bool lacks_mips = texture->mip_count < full_mip_count(texture);
    if (!unused.has_data || texture->supercompression)
        return unused.has_data && lacks_mips;
    return unused.size >= row_bytes(texture, lacks_mips ? texture->mip_count : 0);
}

/* Whether the file makes sense with a higher count. Other bytes may follow only a whole chain,
 * since nothing else shows where the mips end, and may be data only if a table vouches for the
 * mips. */
static bool bears_out(const ftex_texture *trial, const ftex_container *container, bool of_layers,
                      bool *leaves_data)
{
    *leaves_data = false;
    if (ftex_texture_damage(trial) || !ftex_find_defect(trial, FTEX_DEFECT_MIP_LAYOUT))
        return !ftex_texture_damage(trial);
    if (of_layers || trial->mip_count < full_mip_count(trial))
        return false;
    const ftex_unused rest = ftex_unused_bytes(trial, UINT64_MAX);
    *leaves_data = rest.has_data;
    return !rest.has_data || (container->set_level && !ftex_may_be_surfaces(trial, rest));
}

/* Parses the file as if its header had this count. */
static bool try_count(ftex_texture *texture, const ftex_head *head, ftex_count count,
                      ftex_error *error)
{
    const ftex_container *container = ftex_container_of(texture);
    ftex_head changed = *head;
    if (!container->set_count(&changed, count))
        return true;
    ftex_texture *trial = ftex_alloc(sizeof *trial);
    *trial = (ftex_texture){.file = ftex_input_alias(&texture->file), .header_only = true};
    const bool read = container->parse(trial, &changed, error);
    if (read && bears_out(trial, container, count.of_layers, &texture->has_data_past_uncounted))
        texture->uncounted = count;
    ftex_texture_close(trial);
    return read;
}

/* The gaps and excess that it found were only symptoms. So is a chain that is whole after all. */
static void report_count(ftex_texture *texture, const ftex_head *head)
{
    const ftex_count count = texture->uncounted;
    ftex_remove_defects(texture, FTEX_DEFECT_MIP_LAYOUT);
    if (!count.of_layers && count.value == full_mip_count(texture))
        ftex_remove_defects(texture, FTEX_DEFECT_MIP_CHAIN_INCOMPLETE);
    ftex_head scratch = *head;
    const ftex_defect defect = {.kind = FTEX_DEFECT_MIP_LAYOUT,
                                .mip = FTEX_NO_MIP,
                                .offset = ftex_container_of(texture)->set_count(&scratch, count),
                                .found =
                                    count.of_layers ? texture->layer_count : texture->mip_count,
                                .expected = count.value};
    const char *what = count.of_layers ? "layer" : "mip";
    ftex_add_defect(texture, defect,
                    "the file holds more %ss than loaders will read: the %s count at byte %" PRIu64
                    " is %" PRIu64 ", expected %" PRIu64,
                    what, what, defect.offset, defect.found, defect.expected);
}

bool ftex_find_uncounted(ftex_texture *texture, const ftex_head *head, ftex_error *error)
{
    if (!ftex_find_defect(texture, FTEX_DEFECT_MIP_LAYOUT) || ftex_texture_damage(texture) ||
        !ftex_container_of(texture)->set_count)
        return true;
    const ftex_unused unused = ftex_unused_bytes(texture, UINT64_MAX);
    if (!ftex_may_be_surfaces(texture, unused))
        return true;
    for (uint32_t mips = texture->mip_count + 1;
         mips <= full_mip_count(texture) && !texture->uncounted.value; mips++)
        if (!try_count(texture, head, (ftex_count){false, mips}, error))
            return false;
    const uint64_t layers = texture->layer_count + unused.size / FTEX_MAX(layer_bytes(texture), 1);
    const bool may_be_cube =
        layers == 6 && ftex_chain_count(texture) == 1 && texture->width == texture->height;
    if (!texture->uncounted.value && layers <= FTEX_MAX_LAYERS && !may_be_cube &&
        !try_count(texture, head, (ftex_count){true, (uint32_t)layers}, error))
        return false;
    if (texture->uncounted.value)
        report_count(texture, head);
    return true;
}
