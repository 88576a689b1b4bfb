#include "validate/remedies/words.h"

#include "support/base/text.h"
#include "validate/repair/repair.h"

char *ftex_say_as_the_rule_does(const ftex_case *known)
{
    const ftex_finding *finding = known->finding;
    return ftex_copy(known->remedy->needs_a_person ? finding->advice.fix : finding->rule->fix);
}

char *ftex_say_use_a_copy(const ftex_case *known)
{
    const ftex_wanted_green *green = &known->verdict->demands.green;
    return ftex_sprintf("use a copy with green inverted, since %s in %s may need this one as it is",
                        green->opposed->slot, green->opposed->file);
}

char *ftex_say_change_import(const ftex_case *known)
{
    return ftex_copy(known->context->import.green_cure);
}

char *ftex_say_correct_image(const ftex_case *known)
{
    const ftex_context *context = known->context;
    const bool is_image = known->texture && known->texture->traits.is_image;
    const char *name = !is_image                           ? context->source.path
                       : context->storage == FTEX_EMBEDDED ? "the image"
                                                           : context->name;
    const char *then = is_image ? "" : ", then make the texture again";
    switch (known->remedy->asked) {
    case FTEX_REMEDY_INVERT_GREEN:
        return ftex_sprintf("invert green in %s%s", name, then);
    case FTEX_REMEDY_SWAP_XY:
        return ftex_sprintf("exchange red and green in %s%s%s", name,
                            known->remedy->inverts_green ? " and invert the new green" : "", then);
    default:
        return ftex_sprintf("%s has %s fault: correct it or export it again%s", name,
                            is_image ? "this" : "the same", then);
    }
}

char *ftex_say_rebuild_mips(const ftex_case *known)
{
    return ftex_sprintf("make its mips again from mip 0, which matches %s",
                        known->context->source.path);
}

char *ftex_say_encode_flipped(const ftex_case *known)
{
    return ftex_sprintf("encode it again from %s with green inverted, since that image has the "
                        "other convention",
                        known->context->source.path);
}

char *ftex_say_flip_source(const ftex_case *known)
{
    return ftex_sprintf("invert green in %s, which points the wrong way; the texture's is right",
                        known->context->source.path);
}

char *ftex_say_choose_format(const ftex_case *known)
{
    return ftex_sprintf("encode %s as colour or data, since it is no normal map",
                        known->context->source.path);
}

char *ftex_say_correct_source(const ftex_case *known)
{
    return ftex_sprintf("%s has a fault of its own (%s): correct it, then make the texture again",
                        known->context->source.path, known->verdict->source.fault->id);
}

char *ftex_say_restore_source(const ftex_case *known)
{
    const char *path = known->context->source.path;
    if (known->fitness == FTEX_SOURCE_DAMAGED)
        return ftex_sprintf("restore %s, which is damaged, before you make the texture again",
                            path);
    if (known->fitness == FTEX_SOURCE_LACKS_ALPHA)
        return ftex_sprintf("make the texture again from an image with its alpha; %s has none",
                            path);
    return ftex_sprintf("make the texture again from its full-size image; %s is only %ux%u", path,
                        (unsigned)known->source_size.width, (unsigned)known->source_size.height);
}

char *ftex_say_stretch_source(const ftex_case *known)
{
    return ftex_sprintf("stretch %s so that the texture's sides, now to be %ux%u, are multiples of "
                        "4; then make the texture",
                        known->context->source.path, (unsigned)known->remedy->width,
                        (unsigned)known->remedy->height);
}

char *ftex_say_check_source(const ftex_case *known)
{
    return ftex_sprintf("correct %s if it has the same fault, then make the texture again",
                        known->context->source.path);
}

static void say_how_to_encode(const ftex_case *known, ftex_text *words)
{
    const ftex_texture *texture = known->texture;
    const ftex_remedy *remedy = known->remedy;
    const ftex_verdict *verdict = known->verdict;
    if (remedy->format && known->context->storage != FTEX_BUILD_STEP)
        ftex_text_printf(words, " as %s", remedy->format->name);
    if (verdict->identity.role == FTEX_ROLE_NORMAL && !verdict->demands.target->format_for) {
        const ftex_layout_info *layout = ftex_layout_of(verdict->identity.layout);
        ftex_text_printf(words, ", with X in %s and Y in %s", ftex_channel_name(layout->x),
                         ftex_channel_name(layout->y));
    }
    const ftex_image_size image = known->source_size;
    const bool has_mips = texture && texture->mip_count;
    const bool is_new_size =
        has_mips && (texture->width != remedy->width || texture->height != remedy->height);
    const bool is_scaled =
        image.width && (image.width != remedy->width || image.height != remedy->height);
    if (remedy->width && (is_new_size || is_scaled))
        ftex_text_printf(words, ", scaling a copy of the image to %ux%u", (unsigned)remedy->width,
                         (unsigned)remedy->height);
    if (has_mips && texture->mip_count < remedy->mip_count && !is_new_size)
        ftex_text_add(words, ", with all mips");
    if (ftex_source_is(verdict, FTEX_SOURCE_MATCHES) && verdict->source.match.is_premultiplied)
        ftex_text_add(words, ", with its colour multiplied by alpha");
    if (ftex_source_is(verdict, FTEX_SOURCE_MATCHES) && verdict->source.match.is_bottom_up)
        ftex_text_add(words, ", bottom-up");
}

char *ftex_say_encode(const ftex_case *known)
{
    const ftex_texture *texture = known->texture;
    const char *source = known->context->source.path;
    if (!known->remedy->format && known->verdict->demands.target->format_for)
        return ftex_copy("give it a role in .ftex-lint.json, since the format to encode it in "
                         "depends on whether it is a normal map, colour or data");
    ftex_text words = {0};
    if (known->fitness == FTEX_SOURCE_UNPROVED &&
        ftex_weigh_flip(known->verdict) == FTEX_FLIP_POSSIBLE)
        ftex_text_add(&words, "unless your build flips green, ");
    else if (known->fitness == FTEX_SOURCE_UNPROVED)
        ftex_text_add(&words, "if the image is right, ");
    ftex_text_printf(&words, "encode it %sfrom %s", texture ? "again " : "",
                     ftex_has_fit_source(known)                 ? source
                     : texture && ftex_chain_count(texture) > 1 ? "all of its layers and faces"
                                                                : "its image");
    say_how_to_encode(known, &words);
    return words.data;
}

char *ftex_say_check_layers(const ftex_case *known)
{
    char *change = ftex_say_change_in_place(known);
    char *words = ftex_sprintf(
        "if every layer and face has this fault, %s; else encode it again with this one corrected",
        change);
    free(change);
    return words;
}

static char *say_rewrap(const ftex_texture *texture, const ftex_remedy *remedy)
{
    ftex_error why;
    if (!ftex_can_repair(texture, remedy, &why) || !texture)
        return ftex_sprintf("make the file again from its image, since %s", why.message);
    if (remedy->defect == FTEX_DEFECT_MIP_LAYOUT && texture->uncounted.value)
        return ftex_sprintf(
            "set the header's %s count to %u%s", texture->uncounted.of_layers ? "layer" : "mip",
            (unsigned)texture->uncounted.value,
            texture->has_data_past_uncounted ? ", and drop the bytes after the last mip" : "");
    return ftex_copy(
        ftex_repair_drops_data(texture, remedy)
            ? "drop the unused bytes, unless another tool needs them: they are not zeros"
            : "write the file again around the same blocks");
}

char *ftex_say_change_image_too(const ftex_case *known)
{
    const ftex_remedy_kind kind = known->remedy->kind;
    const bool is_made_again = known->texture && !known->texture->traits.is_image &&
                               known->context->storage != FTEX_UNWRITABLE;
    return is_made_again && (kind == FTEX_REMEDY_INVERT_GREEN || kind == FTEX_REMEDY_SWAP_XY)
               ? ftex_copy("make the same change in its image, if you have one")
               : NULL;
}

char *ftex_say_change_in_place(const ftex_case *known)
{
    const ftex_remedy *remedy = known->remedy;
    if (ftex_retag_drops_sign(known->texture, remedy))
        return ftex_copy("make the blocks' endpoints unsigned, since a .ftex has no signed format");
    switch (remedy->kind) {
    case FTEX_REMEDY_REWRAP:
        return say_rewrap(known->texture, remedy);
    case FTEX_REMEDY_RETAG:
        return ftex_sprintf("tag the same blocks as %s", remedy->format->name);
    case FTEX_REMEDY_INVERT_GREEN:
        return ftex_copy("invert green");
    case FTEX_REMEDY_SWAP_XY:
        return ftex_sprintf("exchange red and green%s",
                            remedy->inverts_green ? " and invert the new green" : "");
    case FTEX_REMEDY_UNSWIZZLE:
        return ftex_copy("move X and Y to red and green, best by encoding it again from its image");
    default:
        return ftex_copy("make its mips again, best by encoding it again from its image");
    }
}
