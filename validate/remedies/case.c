#include "validate/remedies/case.h"

#include "inspect/texture/reader.h"

static bool has_mips(const ftex_texture *texture)
{
    return texture && texture->mip_count;
}

/* What the texture's header states, or else what the project says of it. An image may be any
 * multiple of that, so its size counts only if nothing ever stated one. */
static ftex_image_size size_to_keep(const ftex_case *known)
{
    const ftex_texture *texture = known->texture;
    const ftex_expected_shape *expected = &known->context->expected;
    if (!has_mips(texture) && expected->width)
        return (ftex_image_size){.width = expected->width, .height = expected->height};
    if (texture && texture->width && texture->height &&
        FTEX_MAX(texture->width, texture->height) <= FTEX_MAX_SIDE)
        return (ftex_image_size){.width = texture->width, .height = texture->height};
    return texture && texture->container ? (ftex_image_size){0} : known->source_size;
}

static void keep_what_is_not_at_fault(const ftex_case *known, ftex_remedy *remedy)
{
    const ftex_texture *texture = known->texture;
    const ftex_target *target = known->verdict->demands.target;
    if (!remedy->format && texture)
        remedy->format = texture->format;
    if (!remedy->format && target->format_for)
        remedy->format = target->format_for(known->verdict->identity.role);
    if (!remedy->layout)
        remedy->layout = known->verdict->identity.layout;
    if (!remedy->width) {
        const ftex_image_size size = size_to_keep(known);
        remedy->width = size.width;
        remedy->height = size.height;
    }
    if (remedy->mip_count || !remedy->width)
        return;
    remedy->mip_count = ftex_full_mip_count(remedy->width, remedy->height);
    if (!has_mips(texture) && known->context->expected.has_no_mips)
        remedy->mip_count = 1;
    if (has_mips(texture) &&
        texture->mip_count < ftex_full_mip_count(texture->width, texture->height))
        remedy->mip_count = FTEX_MIN(texture->mip_count, remedy->mip_count);
}

static bool has_fault(const ftex_verdict *verdict, ftex_rule_number rule)
{
    return ftex_has_fault(&verdict->resolution, ftex_rule_of(rule));
}

/* A sound texture differs in the same ways from an image with the opposite mistake, so the texture
 * has to show the mistake by itself too. */
static bool is_proved(const ftex_verdict *verdict)
{
    return ftex_source_is(verdict, FTEX_SOURCE_MATCHES) ||
           (ftex_source_differs_by(verdict, FTEX_CAUSE_Y_FROM_ALPHA) && !verdict->convention) ||
           (ftex_source_differs_by(verdict, FTEX_CAUSE_Y_LOST) &&
            has_fault(verdict, FTEX_RULE_NORMAL_Y_CONSTANT)) ||
           (ftex_source_differs_by(verdict, FTEX_CAUSE_X_LOST) &&
            has_fault(verdict, FTEX_RULE_NORMAL_X_CONSTANT)) ||
           (ftex_source_differs_by(verdict, FTEX_CAUSE_XY_SWAPPED) &&
            has_fault(verdict, FTEX_RULE_NORMAL_XY_SWAPPED));
}

/* Growing to whole blocks is no enlargement, if the texture is no larger than the image now. */
static bool is_too_small(const ftex_case *known)
{
    const ftex_texture *texture = known->texture;
    const ftex_image_size size = known->source_size;
    if (has_mips(texture))
        return size.width < texture->width || size.height < texture->height ||
               ftex_round_up(size.width, 4) < known->remedy->width ||
               ftex_round_up(size.height, 4) < known->remedy->height;
    return size.width < known->remedy->width || size.height < known->remedy->height;
}

/* Whether mip 0 has an alpha that is neither opaque nor X or Y. One that cannot be read may. */
static bool has_alpha_of_its_own(const ftex_case *known, ftex_error *trouble)
{
    enum { ROWS_PER_READ = 48, LEAST_OPAQUE = 240 }; /* encoders leave opaque a few codes short */
    const ftex_texture *texture = known->texture;
    const ftex_layout_info *layout = ftex_layout_of(known->remedy->layout);
    if (ftex_live_channels(texture) <= FTEX_ALPHA || layout->x == FTEX_ALPHA ||
        layout->y == FTEX_ALPHA)
        return false;
    ftex_reader reader = {0};
    bool is_opaque = true;
    for (uint32_t top = 0; is_opaque && top < texture->height; top += ROWS_PER_READ) {
        const ftex_rect rows = {0, top, texture->width,
                                FTEX_MIN(texture->height - top, ROWS_PER_READ)};
        ftex_planes texels;
        is_opaque = ftex_read_texels(&reader, texture, texture->surfaces, rows, &texels, trouble);
        for (uint32_t y = 0; is_opaque && y < rows.height; y++) {
            const uint8_t *alpha = ftex_planes_row(&texels, FTEX_ALPHA, y);
            for (uint32_t x = 0; x < rows.width; x++)
                is_opaque &= alpha[x] >= LEAST_OPAQUE;
        }
    }
    ftex_reader_free(&reader);
    return !is_opaque;
}

/* Somebody may have retouched or flipped mip 0, and waived what that brings. */
static bool may_differ_on_purpose(const ftex_verdict *verdict)
{
    if (ftex_source_is(verdict, FTEX_SOURCE_DIFFERS))
        return !verdict->resolution.accuses_mip_0 ||
               !(has_fault(verdict, FTEX_RULE_SOURCE_MISMATCH) || is_proved(verdict));
    return !ftex_source_is(verdict, FTEX_SOURCE_MATCHES) && !verdict->resolution.accuses_mip_0;
}

/* A coarse copy of a texture matches it too. */
static bool may_be_a_preview(const ftex_case *known)
{
    return !known->verdict->resolution.accuses_mip_0 &&
           ftex_source_image_facts(known->context->source.image.picture)->is_lossy;
}

static ftex_source_fitness fitness_of(const ftex_case *known, ftex_error *trouble)
{
    const ftex_texture *texture = known->texture;
    const ftex_verdict *verdict = known->verdict;
    const ftex_given_source *source = &known->context->source;
    if (!source->path || !known->source_size.width || (texture && ftex_chain_count(texture) > 1))
        return FTEX_NO_SOURCE;
    const bool has_mip_0 = has_mips(texture) && texture->format && texture->surfaces->sound;
    const bool matches = ftex_source_is(verdict, FTEX_SOURCE_MATCHES);
    const bool differs = ftex_source_is(verdict, FTEX_SOURCE_DIFFERS);
    if (!matches && !differs && !source->image.is_known)
        return FTEX_NO_SOURCE;
    if (has_mip_0 && may_differ_on_purpose(verdict))
        return FTEX_NO_SOURCE;
    if (verdict->source.is_damaged)
        return FTEX_SOURCE_DAMAGED;
    if (is_too_small(known))
        return FTEX_SOURCE_TOO_SMALL;
    if (has_mip_0 && verdict->source.was_compared && !matches && !differs)
        return FTEX_NO_SOURCE;
    if (has_mip_0 && !known->source_size.has_alpha && !source->image.is_only_input &&
        has_alpha_of_its_own(known, trouble))
        return FTEX_SOURCE_LACKS_ALPHA;
    const bool is_trusted = source->is_declared || (is_proved(verdict) && !may_be_a_preview(known));
    return is_trusted && ftex_weigh_flip(verdict) != FTEX_FLIP_POSSIBLE ? FTEX_SOURCE_TRUSTED
                                                                        : FTEX_SOURCE_UNPROVED;
}

ftex_case ftex_case_of(const ftex_texture *texture, const ftex_context *context,
                       const ftex_verdict *verdict, ftex_finding *finding, ftex_error *trouble)
{
    ftex_case known = {.texture = texture,
                       .context = context,
                       .verdict = verdict,
                       .finding = finding,
                       .remedy = &finding->remedy,
                       .source_size = ftex_source_size(&context->source)};
    if (ftex_remedy_kind_of(finding->remedy.kind)->rewrites_texture &&
        !finding->remedy.needs_a_person)
        keep_what_is_not_at_fault(&known, &finding->remedy);
    known.fitness = fitness_of(&known, trouble);
    return known;
}
