#include "validate/repair/edit.h"

#include <string.h>

static const char channel_letters[] = "rgba";

static const ftex_layout_info *layout_of(const ftex_texture *texture, const ftex_remedy *remedy)
{
    return ftex_layout_of(remedy->layout ? remedy->layout : texture->traits.layout);
}

/* Which stored channel holds Y; FTEX_CHANNELS if none does, or if X or Z is read from it too. */
static unsigned stored_y(const ftex_texture *texture, const ftex_remedy *remedy)
{
    const ftex_layout_info *layout = layout_of(texture, remedy);
    const char *swizzle = texture->traits.swizzle[0] ? texture->traits.swizzle : channel_letters;
    const char letter = swizzle[layout->y], *source = strchr(channel_letters, letter);
    const bool is_shared =
        swizzle[layout->x] == letter || (layout->z >= 0 && swizzle[layout->z] == letter);
    return source && !is_shared ? (unsigned)(source - channel_letters) : FTEX_CHANNELS;
}

bool ftex_stores_xy_in_red_and_green(const ftex_texture *texture, ftex_error *why)
{
    const char *swizzle = texture->traits.swizzle;
    return !swizzle[0] || strncmp(swizzle, "rg", 2) == 0 ||
           FTEX_FAIL(why, "its swizzle %s moves X or Y", swizzle);
}

static bool inverts(const ftex_remedy *remedy)
{
    return remedy->kind == FTEX_REMEDY_INVERT_GREEN || remedy->inverts_green;
}

bool ftex_can_edit_blocks(const ftex_texture *texture, const ftex_remedy *remedy, ftex_error *why)
{
    const ftex_format *format = texture->format;
    if (remedy->kind == FTEX_REMEDY_SWAP_XY) {
        if (!ftex_codec_of(format)->swap_red_and_green)
            return FTEX_FAIL(why, "X and Y cannot change places in %s", format->name);
        if (!ftex_stores_xy_in_red_and_green(texture, why))
            return false;
    }
    const unsigned y = stored_y(texture, remedy);
    return !inverts(remedy) || (y < FTEX_CHANNELS && ftex_can_invert(format, y)) ||
           FTEX_FAIL(why, "Y cannot be inverted by itself in %s", format->name);
}

bool ftex_edit_blocks(const ftex_texture *texture, const ftex_remedy *remedy, uint8_t *blocks,
                      size_t size, ftex_inversion_loss *loss, ftex_error *why)
{
    const ftex_codec_info *codec = ftex_codec_of(texture->format);
    if (remedy->kind == FTEX_REMEDY_RETAG) {
        codec->drop_sign(blocks, size);
        return true;
    }
    if (remedy->kind == FTEX_REMEDY_SWAP_XY)
        codec->swap_red_and_green(blocks, size);
    return !inverts(remedy) ||
           ftex_invert_blocks(texture->format, stored_y(texture, remedy), blocks, size, loss) ||
           FTEX_FAIL(why, "some of its %s blocks cannot hold their inverse", codec->name);
}
