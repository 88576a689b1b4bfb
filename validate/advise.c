/* Turns what a rule asks for into a remedy that keeps to the limits in remedy.h, and words it. */
#include "support/base/text.h"
#include "validate/repair/repair.h"
#include "validate/targets/target.h"

static bool has_verdict(const ftex_case *known, ftex_source_verdict verdict)
{
    return known->verdict->has_source && known->verdict->source.verdict == verdict;
}

/* Encoding replaces mip 0, which somebody may have retouched or flipped on purpose. */
static bool may_replace_mip_0(const ftex_case *known)
{
    const ftex_texture *texture = known->texture;
    return !texture || !texture->format || !texture->mip_count || !texture->surfaces->sound ||
           has_verdict(known, FTEX_SOURCE_MATCHES) || known->verdict->findings.accuse_mip_0;
}

static bool has_usable_source(const ftex_case *known)
{
    const ftex_origin *origin = &known->context->origin;
    const ftex_texture *texture = known->texture;
    if (!origin->path || !origin->size.width || (texture && ftex_chain_count(texture) > 1))
        return false;
    if (has_verdict(known, FTEX_SOURCE_MATCHES) || has_verdict(known, FTEX_SOURCE_DIFFERS))
        return may_replace_mip_0(known);
    bool was_fit_to_compare = known->verdict->has_source && texture && texture->surfaces->sound;
    return origin->source.is_known && !was_fit_to_compare;
}

/* What the texture's header states, or else what the project says of it. An image may be any
 * multiple of that, so its size counts only if nothing ever stated one. */
static ftex_image_size size_to_keep(const ftex_case *known)
{
    const ftex_texture *texture = known->texture, *intermediate = known->context->intermediate;
    const ftex_sidecar *sidecar = known->context->sidecar;
    const ftex_origin *origin = &known->context->origin;
    if (texture && texture->mip_count)
        return (ftex_image_size){.width = texture->width, .height = texture->height};
    if (sidecar && sidecar->width)
        return (ftex_image_size){.width = sidecar->width, .height = sidecar->height};
    if (intermediate && intermediate->mip_count)
        return (ftex_image_size){.width = intermediate->width, .height = intermediate->height};
    if (texture && texture->width && texture->height &&
        FTEX_MAX(texture->width, texture->height) <= FTEX_MAX_SIDE)
        return (ftex_image_size){.width = texture->width, .height = texture->height};
    if (texture && texture->container)
        return (ftex_image_size){0};
    return origin->pipeline ? origin->copy_size : origin->size;
}

/* Fills in all that is not at fault with what the texture has. */
static void keep_the_rest(const ftex_case *known, ftex_remedy *remedy)
{
    const ftex_texture *texture = known->texture;
    const ftex_target *target = known->verdict->target;
    const ftex_sidecar *sidecar = known->context->sidecar;
    if (!remedy->format)
        remedy->format = texture ? texture->format : NULL;
    if (!remedy->format && target->format_for)
        remedy->format = target->format_for(known->verdict->identity.role);
    if (!remedy->width) {
        ftex_image_size size = size_to_keep(known);
        remedy->width = size.width;
        remedy->height = size.height;
    }
    if (remedy->mip_count || !remedy->width)
        return;
    remedy->mip_count = ftex_full_mip_count(remedy->width, remedy->height);
    if (texture && texture->mip_count) {
        if (texture->mip_count < ftex_full_mip_count(texture->width, texture->height))
            remedy->mip_count = FTEX_MIN(texture->mip_count, remedy->mip_count);
    } else if (sidecar && sidecar->wants_no_mips) {
        remedy->mip_count = 1;
    }
}

static bool turns_vectors(ftex_remedy_kind kind)
{
    return kind == FTEX_REMEDY_INVERT_GREEN || kind == FTEX_REMEDY_SWAP_XY;
}

/* A layer that does not show the fault may be right or wrong. */
static bool would_change_other_layers(const ftex_case *known, const ftex_finding *finding)
{
    const ftex_remedy_kind kind = finding->remedy.kind;
    return (turns_vectors(kind) || (kind == FTEX_REMEDY_RETAG && finding->is_inherited)) &&
           known->texture && finding->other_chains + 1 < ftex_chain_count(known->texture);
}

static bool may_encode(const ftex_case *known)
{
    return known->has_source && known->context->origin.source.is_known && may_replace_mip_0(known);
}

static bool can_apply(const ftex_case *known, const ftex_finding *finding)
{
    ftex_error ignored;
    return !known->context->is_embedded && !known->context->is_intermediate &&
           !finding->is_beyond_texture &&
           ftex_can_repair(known->texture, &finding->remedy, &ignored);
}

static char *words_for_master(const ftex_case *known, const ftex_remedy *remedy)
{
    const char *image = known->context->origin.path;
    bool is_image = known->texture && known->texture->traits.is_image;
    char *name = !is_image                     ? ftex_copy(image)
                 : known->context->is_embedded ? ftex_copy("the model's image")
                                               : ftex_copy(known->context->name);
    const char *then = is_image ? "" : ", then make the texture again";
    char *words = remedy->kind == FTEX_REMEDY_INVERT_GREEN
                      ? ftex_sprintf("invert green in %s%s", name, then)
                  : remedy->kind == FTEX_REMEDY_SWAP_XY
                      ? ftex_sprintf("exchange red and green in %s%s%s", name,
                                     remedy->inverts_green ? " and invert the new green" : "", then)
                      : ftex_sprintf("%s has %s fault: correct it or export it again%s", name,
                                     is_image ? "this" : "the same", then);
    free(name);
    return words;
}

static char *words_for_encoding(const ftex_case *known, const ftex_remedy *remedy)
{
    const ftex_texture *texture = known->texture;
    const ftex_origin *origin = &known->context->origin;
    ftex_text words = {0};
    ftex_text_add(&words, texture ? "encode it again from " : "encode it from ");
    ftex_text_add(&words, known->has_source                          ? origin->path
                          : texture && ftex_chain_count(texture) > 1 ? "all of its layers and faces"
                                                                     : "its image");
    if (remedy->format && !known->context->is_intermediate)
        ftex_text_printf(&words, " as %s", remedy->format->name);
    const ftex_identity *identity = &known->verdict->identity;
    if (identity->role == FTEX_ROLE_NORMAL && !known->verdict->target->format_for) {
        const ftex_layout_info *layout = ftex_layout_of(identity->layout);
        ftex_text_printf(&words,
                         ", in the encoder's mode for normal maps, with X in %s and Y in %s",
                         ftex_channel_name(layout->x), ftex_channel_name(layout->y));
    }
    bool is_new_size = texture && texture->mip_count &&
                       (texture->width != remedy->width || texture->height != remedy->height);
    bool is_scaled = origin->size.width &&
                     (origin->size.width != remedy->width || origin->size.height != remedy->height);
    if (remedy->width && (is_new_size || is_scaled))
        ftex_text_printf(&words, ", scaling a copy of the image to %ux%u", (unsigned)remedy->width,
                         (unsigned)remedy->height);
    if (texture && texture->mip_count && texture->mip_count < remedy->mip_count && !is_new_size)
        ftex_text_add(&words, ", with all mips");
    if (has_verdict(known, FTEX_SOURCE_MATCHES) && known->verdict->source.is_premultiplied)
        ftex_text_add(&words, ", with its colour multiplied by alpha");
    if (has_verdict(known, FTEX_SOURCE_MATCHES) && known->verdict->source.is_bottom_up)
        ftex_text_add(&words, ", bottom-up");
    if (!remedy->format && known->verdict->target->format_for)
        ftex_text_add(&words, ". Nothing says whether it is a normal map, colour or data, and the "
                              "format depends on that: give it a role in .ftex-lint.json");
    return words.data;
}

/* Whether something says what the texture is to be, and no sidecar says otherwise. */
static bool is_stated(const ftex_case *known)
{
    const ftex_remedy *remedy = known->remedy;
    const ftex_sidecar *sidecar = known->context->sidecar;
    return remedy->format && remedy->width &&
           (!sidecar || !sidecar->width ||
            (sidecar->width == remedy->width && sidecar->height == remedy->height));
}

static void add_command(const ftex_case *known, ftex_remedy *remedy)
{
    const ftex_target *target = known->verdict->target;
    if (target->encode_command && is_stated(known) && !known->context->is_embedded)
        remedy->command = target->encode_command(known);
    remedy->by = remedy->command ? FTEX_BY_COMMAND : FTEX_BY_HAND;
}

static void settle_encoding(const ftex_case *known, ftex_finding *finding)
{
    ftex_remedy *remedy = &finding->remedy;
    remedy->kind = FTEX_REMEDY_ENCODE;
    finding->fix = words_for_encoding(known, remedy);
    add_command(known, remedy);
    if (is_stated(known) && may_encode(known) &&
        known->verdict->identity.role == FTEX_ROLE_NORMAL && can_apply(known, finding))
        remedy->by = FTEX_BY_FIX;
}

static char *words_for_blocks(const ftex_texture *texture, const ftex_remedy *remedy)
{
    if (ftex_retag_drops_sign(texture, remedy))
        return ftex_copy("make the blocks' endpoints unsigned, since a .ftex has no signed format");
    switch (remedy->kind) {
    case FTEX_REMEDY_REWRAP:
        return ftex_copy("write the file again around the same blocks");
    case FTEX_REMEDY_RETAG:
        return ftex_sprintf("tag the same blocks as %s", remedy->format->name);
    case FTEX_REMEDY_INVERT_GREEN:
        return ftex_copy("invert green, in its image too if you have one");
    case FTEX_REMEDY_SWAP_XY:
        return ftex_sprintf("exchange red and green%s, in its image too if you have one",
                            remedy->inverts_green ? " and invert the new green" : "");
    case FTEX_REMEDY_UNSWIZZLE:
        return ftex_copy("move X and Y to red and green, best by encoding it again from its image");
    default:
        return ftex_copy("make its mips again, best by encoding it again from its image");
    }
}

static bool is_flipped_against_source(const ftex_case *known)
{
    return has_verdict(known, FTEX_SOURCE_DIFFERS) &&
           known->verdict->source.cause == FTEX_CAUSE_GREEN_FLIPPED;
}

/* The texture points the right way and its image does not, so encoding would bring the fault in. */
static bool is_master_flipped(const ftex_case *known)
{
    const ftex_verdict *verdict = known->verdict;
    return is_flipped_against_source(known) && verdict->wanted &&
           verdict->convention == verdict->wanted && known->context->origin.path;
}

/* Where a build may flip green, an image of the other convention has no fault. */
static bool needs_cooked_flip(const ftex_case *known)
{
    const ftex_rule *fault = known->context->origin.fault;
    return known->context->origin.path && !known->verdict->target->convention &&
           ((is_flipped_against_source(known) && !may_replace_mip_0(known)) ||
            is_master_flipped(known) ||
            (known->has_source && fault && fault->remedy == FTEX_REMEDY_INVERT_GREEN));
}

/* A missing texture falls back to its image, and one of these sizes may not load at all. */
static bool would_be_unaligned(const ftex_case *known)
{
    return !known->texture && known->has_source &&
           (known->remedy->width % 4 || known->remedy->height % 4) &&
           known->verdict->target->severity[FTEX_UNALIGNED] == FTEX_ERROR;
}

/* Where --fix may not encode, mip 0 serves as well as an image. */
static bool is_best_rebuilt(const ftex_case *known, const ftex_finding *finding)
{
    return finding->remedy.kind == FTEX_REMEDY_REBUILD_MIPS && !may_encode(known) &&
           known->verdict->identity.role == FTEX_ROLE_NORMAL && can_apply(known, finding);
}

/* A change to the vectors would part the texture from its image, so with an image at hand it is
 * one of the two that gets made again. */
static void settle(const ftex_case *known, ftex_finding *finding)
{
    ftex_remedy *remedy = &finding->remedy;
    const ftex_remedy_kind kind = remedy->kind;
    bool is_lossless = kind == FTEX_REMEDY_REWRAP || kind == FTEX_REMEDY_RETAG;
    keep_the_rest(known, remedy);
    if ((known->texture && known->texture->traits.is_image) ||
        (finding->is_inherited && has_verdict(known, FTEX_SOURCE_MATCHES) &&
         known->context->origin.path)) {
        finding->fix = words_for_master(known, remedy);
        remedy->kind = FTEX_REMEDY_CHANGE_MASTER;
    } else if (!is_lossless && needs_cooked_flip(known) && !is_best_rebuilt(known, finding)) {
        ftex_fix_by_hand(finding, FTEX_REMEDY_ENCODE,
                         "encode it again from %s with green inverted, since that image has the "
                         "other convention",
                         known->context->origin.path);
    } else if (!is_lossless && known->verdict->target->convention && is_master_flipped(known)) {
        ftex_fix_by_hand(finding, FTEX_REMEDY_CHANGE_MASTER,
                         "invert green in %s, which points the wrong way; the texture's is right",
                         known->context->origin.path);
    } else if (!is_lossless && known->has_source && known->context->origin.fault) {
        ftex_fix_by_hand(finding, FTEX_REMEDY_CHANGE_MASTER,
                         "%s has a fault of its own (%s): correct it or export it again, then make "
                         "the texture again",
                         known->context->origin.path, known->context->origin.fault->id);
    } else if (would_be_unaligned(known)) {
        ftex_fix_by_hand(finding, FTEX_REMEDY_CHANGE_MASTER,
                         "stretch %s so that the texture's sides, now to be %ux%u, are multiples "
                         "of 4; then make the texture",
                         known->context->origin.path, (unsigned)remedy->width,
                         (unsigned)remedy->height);
    } else if (turns_vectors(kind) && known->has_source && !known->verdict->has_source) {
        ftex_fix_by_hand(finding, FTEX_REMEDY_CHANGE_MASTER,
                         "%s was not compared: correct it if it has the same fault, then make the "
                         "texture again",
                         known->context->origin.path);
    } else if (kind == FTEX_REMEDY_ENCODE ||
               (!is_lossless && known->has_source && !is_best_rebuilt(known, finding))) {
        settle_encoding(known, finding);
    } else if (would_change_other_layers(known, finding)) {
        char *words = words_for_blocks(known->texture, remedy);
        ftex_fix_by_hand(finding, kind,
                         "if every layer and face has this fault, %s; else encode it again with "
                         "this one corrected",
                         words);
        free(words);
    } else {
        finding->fix = words_for_blocks(known->texture, remedy);
        if (kind == FTEX_REMEDY_RETAG)
            add_command(known, remedy);
        bool is_of_normals = known->verdict->identity.role == FTEX_ROLE_NORMAL;
        if ((is_lossless || is_of_normals) && can_apply(known, finding))
            remedy->by = is_lossless ? FTEX_BY_FIX : FTEX_BY_UNSAFE_FIX;
    }
}

static void add_lasting_cure(const ftex_case *known, ftex_finding *finding)
{
    const ftex_target *target = known->verdict->target;
    char *cure = target->lasting_cure ? target->lasting_cure(known) : NULL, *fix = finding->fix;
    if (!cure)
        return;
    finding->fix = ftex_sprintf("%s. For a cure that lasts, %s", fix, cure);
    free(fix);
    free(cure);
}

void ftex_advise(const ftex_texture *texture, const ftex_context *context, ftex_verdict *verdict)
{
    ftex_case known = {.texture = texture, .context = context, .verdict = verdict};
    known.has_source = has_usable_source(&known);
    for (size_t i = 0; i < verdict->findings.count; i++) {
        ftex_finding *finding = &verdict->findings.items[i];
        ftex_remedy_kind kind = finding->remedy.kind;
        known.remedy = &finding->remedy;
        if (finding->fix)
            continue;
        if (kind == FTEX_REMEDY_NONE || kind > FTEX_REMEDY_ENCODE) {
            finding->fix = ftex_copy(finding->rule->fix);
        } else {
            settle(&known, finding);
            add_lasting_cure(&known, finding);
        }
    }
}
