#include "validate/remedies/table.h"

#include "support/base/text.h"
#include "validate/remedies/commands.h"
#include "validate/remedies/words.h"
#include "validate/repair/repair.h"

static bool asks_for(const ftex_case *known, ftex_remedy_kind kind)
{
    return known->remedy->kind == kind;
}

static bool changes_texels(const ftex_case *known)
{
    return ftex_remedy_kind_of(known->remedy->kind)->changes_texels;
}

static bool turns_vectors(const ftex_case *known)
{
    return asks_for(known, FTEX_REMEDY_INVERT_GREEN) || asks_for(known, FTEX_REMEDY_SWAP_XY);
}

static bool is_of_normals(const ftex_case *known)
{
    return known->verdict->identity.role == FTEX_ROLE_NORMAL;
}

static bool is_image(const ftex_case *known)
{
    return known->texture && known->texture->traits.is_image;
}

static bool can_apply_remedy(const ftex_case *known, const ftex_remedy *remedy)
{
    const ftex_storage storage = known->context->storage;
    ftex_error ignored;
    return (storage == FTEX_EMBEDDED || (storage == FTEX_OWN_FILE && !is_image(known))) &&
           !known->finding->is_beyond_texture && ftex_can_repair(known->texture, remedy, &ignored);
}

static bool can_apply(const ftex_case *known)
{
    return can_apply_remedy(known, known->remedy);
}

/*
 * When a row applies. Each may count on those above it in the table having said no.
 */

static bool is_up_to_a_person(const ftex_case *known)
{
    return known->remedy->needs_a_person ||
           !ftex_remedy_kind_of(known->remedy->kind)->rewrites_texture;
}

static bool has_opposed_use(const ftex_case *known)
{
    return asks_for(known, FTEX_REMEDY_INVERT_GREEN) && known->verdict->demands.green.opposed;
}

static bool has_import_setting(const ftex_case *known)
{
    return asks_for(known, FTEX_REMEDY_INVERT_GREEN) && known->context->import.green_cure;
}

/* Where only the format says that a picture is a normal map, the format is the mistake. */
static bool is_picture_in_wrong_format(const ftex_case *known)
{
    const ftex_verdict *verdict = known->verdict;
    const ftex_rule *of_source =
        ftex_source_is(verdict, FTEX_SOURCE_MATCHES) ? known->finding->rule : verdict->source.fault;
    return changes_texels(known) && verdict->identity.role_from == FTEX_FROM_FORMAT && of_source &&
           of_source->number == FTEX_RULE_NOT_A_NORMAL_MAP &&
           ftex_hint_of_name(verdict->demands.name).role != FTEX_ROLE_NORMAL;
}

/* Changing the texture alone would part it from its image. */
static bool is_in_the_image(const ftex_case *known)
{
    return is_image(known) ? !can_apply(known)
                           : known->finding->is_inherited && known->context->source.path &&
                                 ftex_source_is(known->verdict, FTEX_SOURCE_MATCHES);
}

/* An image that nothing declares confirms mip 0, but may lack a retouch too faint to see. */
static bool needs_only_new_mips(const ftex_case *known)
{
    const ftex_given_source *source = &known->context->source;
    ftex_remedy rebuilding = *known->remedy;
    rebuilding.kind = FTEX_REMEDY_REBUILD_MIPS;
    return changes_texels(known) && source->image.is_known && !source->is_declared &&
           ftex_source_is(known->verdict, FTEX_SOURCE_MATCHES) &&
           !known->verdict->resolution.accuses_mip_0 && is_of_normals(known) &&
           rebuilding.width == known->texture->width &&
           rebuilding.height == known->texture->height && can_apply_remedy(known, &rebuilding);
}

/* Without an image that --fix may encode from, mip 0 serves as well. */
static bool is_best_rebuilt(const ftex_case *known)
{
    return asks_for(known, FTEX_REMEDY_REBUILD_MIPS) && is_of_normals(known) && can_apply(known) &&
           !(known->fitness == FTEX_SOURCE_TRUSTED && known->context->source.image.is_known &&
             ftex_weigh_flip(known->verdict) == FTEX_NO_FLIP);
}

static bool is_flipped_against_source(const ftex_case *known)
{
    return ftex_source_differs_by(known->verdict, FTEX_CAUSE_GREEN_FLIPPED);
}

static bool must_flip_in_the_build(const ftex_case *known)
{
    const ftex_build_flip flip = ftex_weigh_flip(known->verdict);
    return changes_texels(known) && known->context->source.path &&
           (flip == FTEX_FLIP_MEANT || (flip != FTEX_NO_FLIP && is_flipped_against_source(known)));
}

static bool is_source_flipped(const ftex_case *known)
{
    const ftex_verdict *verdict = known->verdict;
    return changes_texels(known) && is_flipped_against_source(known) && verdict->convention &&
           verdict->convention == verdict->demands.green.convention;
}

static bool is_source_faulty(const ftex_case *known)
{
    return changes_texels(known) && ftex_has_fit_source(known) && known->verdict->source.fault;
}

static bool is_source_unfit(const ftex_case *known)
{
    return asks_for(known, FTEX_REMEDY_ENCODE) && known->fitness != FTEX_NO_SOURCE &&
           !ftex_has_fit_source(known);
}

/* A missing texture falls back to its image, and one of these sizes may not load at all. */
static bool would_be_unaligned(const ftex_case *known)
{
    return !known->texture && ftex_has_fit_source(known) &&
           (known->remedy->width % 4 || known->remedy->height % 4) &&
           known->verdict->demands.target->severity[FTEX_UNALIGNED] == FTEX_ERROR;
}

static bool may_be_in_the_source(const ftex_case *known)
{
    return turns_vectors(known) && ftex_has_fit_source(known) &&
           !known->verdict->source.was_compared;
}

/* No encoder option makes these, so encoding the same image again would repeat them. */
static bool is_in_an_absent_image(const ftex_case *known)
{
    const ftex_rule_set made_by_artists =
        FTEX_RULE_BIT(NORMAL_GAMMA) | FTEX_RULE_BIT(NOT_A_NORMAL_MAP) |
        FTEX_RULE_BIT(NORMAL_PREMULTIPLIED) | FTEX_RULE_BIT(NORMAL_LENGTH);
    return asks_for(known, FTEX_REMEDY_ENCODE) && known->finding->is_inherited &&
           ftex_is_among(made_by_artists, known->finding->rule) &&
           !ftex_source_is(known->verdict, FTEX_SOURCE_DIFFERS);
}

static bool is_best_encoded(const ftex_case *known)
{
    return asks_for(known, FTEX_REMEDY_ENCODE) ||
           (changes_texels(known) && ftex_has_fit_source(known));
}

/* A layer that does not show the fault may be right or wrong. */
static bool would_change_other_layers(const ftex_case *known)
{
    const ftex_finding *finding = known->finding;
    return (turns_vectors(known) ||
            (asks_for(known, FTEX_REMEDY_RETAG) && finding->is_inherited)) &&
           known->texture && finding->other_chains + 1 < ftex_chain_count(known->texture);
}

/*
 * What --fix may do.
 */

static ftex_remedy_means safe_means(const ftex_case *known)
{
    (void)known;
    return FTEX_BY_FIX;
}

/* Vectors that only seem to point the wrong way may be right for a shader that we cannot read. */
static bool is_in_doubt(const ftex_case *known)
{
    return known->verdict->demands.is_unconfirmed || known->verdict->demands.green.has_custom_use ||
           known->verdict->demands.green.confidence != FTEX_CERTAIN;
}

static ftex_remedy_means import_means(const ftex_case *known)
{
    return known->context->import.set_green && !is_in_doubt(known) ? FTEX_BY_UNSAFE_FIX
                                                                   : FTEX_BY_HAND;
}

/* Whether something says what the texture is to be, and the project does not say otherwise. */
static bool is_stated(const ftex_case *known)
{
    const ftex_remedy *remedy = known->remedy;
    const ftex_expected_shape *expected = &known->context->expected;
    return remedy->format && remedy->width &&
           (!expected->width ||
            (expected->width == remedy->width && expected->height == remedy->height));
}

static ftex_remedy_means encoding_means(const ftex_case *known)
{
    if (!is_stated(known) || !ftex_has_fit_source(known) ||
        !known->context->source.image.is_known || !is_of_normals(known) || !can_apply(known))
        return FTEX_BY_HAND;
    return known->fitness == FTEX_SOURCE_TRUSTED ? FTEX_BY_FIX : FTEX_BY_UNSAFE_FIX;
}

static ftex_remedy_means in_place_means(const ftex_case *known)
{
    if (!can_apply(known) || (asks_for(known, FTEX_REMEDY_INVERT_GREEN) && is_in_doubt(known)))
        return FTEX_BY_HAND;
    if (changes_texels(known))
        return is_of_normals(known) ? FTEX_BY_UNSAFE_FIX : FTEX_BY_HAND;
    return ftex_repair_drops_data(known->texture, known->remedy) ? FTEX_BY_UNSAFE_FIX : FTEX_BY_FIX;
}

/* A retag by another tool is an encode too. */
static char *encode_command(const ftex_case *known)
{
    const ftex_context *context = known->context;
    if (!is_stated(known) || context->storage != FTEX_OWN_FILE ||
        !(asks_for(known, FTEX_REMEDY_ENCODE) || asks_for(known, FTEX_REMEDY_RETAG)))
        return NULL;
    char *(*make)(const ftex_case *) = context->hooks ? context->hooks->encode_command : NULL;
    make = make ? make : known->verdict->demands.target->encode_command;
    return make ? make(known) : NULL;
}

typedef struct row {
    bool (*applies)(const ftex_case *known); /* NULL for always */
    ftex_remedy_kind kind;                   /* none: the one that the rule asks for */
    char *(*words)(const ftex_case *known);
    ftex_remedy_means (*means)(const ftex_case *known); /* NULL if --fix never does it */
    char *(*command)(const ftex_case *known);           /* NULL if there never is one */
    char *(*lasting_cure)(const ftex_case *known);      /* unless the project's reader has one */
} row;

static const row table[] = {
    {is_up_to_a_person, .words = ftex_say_as_the_rule_does},
    {has_opposed_use, FTEX_REMEDY_EDIT_PROJECT, .words = ftex_say_use_a_copy},
    {has_import_setting, FTEX_REMEDY_CHANGE_IMPORT, ftex_say_change_import, .means = import_means},
    {is_picture_in_wrong_format, FTEX_REMEDY_ENCODE, .words = ftex_say_choose_format},
    {is_in_the_image, FTEX_REMEDY_CHANGE_MASTER, ftex_say_correct_image,
     .command = ftex_copy_command},
    {needs_only_new_mips, FTEX_REMEDY_REBUILD_MIPS, ftex_say_rebuild_mips, .means = safe_means},
    {is_best_rebuilt, .words = ftex_say_change_in_place, .means = in_place_means},
    {must_flip_in_the_build, FTEX_REMEDY_ENCODE, .words = ftex_say_encode_flipped},
    {is_source_flipped, FTEX_REMEDY_CHANGE_MASTER, ftex_say_flip_source,
     .command = ftex_copy_command},
    {is_source_faulty, FTEX_REMEDY_CHANGE_MASTER, .words = ftex_say_correct_source},
    {is_source_unfit, FTEX_REMEDY_RESTORE, .words = ftex_say_restore_source},
    {would_be_unaligned, FTEX_REMEDY_CHANGE_MASTER, .words = ftex_say_stretch_source},
    {may_be_in_the_source, FTEX_REMEDY_CHANGE_MASTER, .words = ftex_say_check_source},
    {is_in_an_absent_image, FTEX_REMEDY_CHANGE_MASTER, .words = ftex_say_as_the_rule_does},
    {is_best_encoded, FTEX_REMEDY_ENCODE, ftex_say_encode, .means = encoding_means,
     .command = encode_command},
    {would_change_other_layers, .words = ftex_say_check_layers,
     .lasting_cure = ftex_say_change_image_too},
    {.words = ftex_say_change_in_place,
     .means = in_place_means,
     .command = encode_command,
     .lasting_cure = ftex_say_change_image_too},
};

static void choose(const ftex_case *known, ftex_finding *finding)
{
    const row *chosen = table;
    while (chosen->applies && !chosen->applies(known))
        chosen++;
    ftex_remedy *remedy = &finding->remedy;
    ftex_advice *advice = &finding->advice;
    remedy->asked = remedy->kind;
    remedy->kind = chosen->kind ? chosen->kind : remedy->kind;
    remedy->by = chosen->means ? chosen->means(known) : FTEX_BY_HAND;

    char *words = chosen->words(known);
    free(advice->fix);
    advice->fix = words;
    advice->command = chosen->command ? chosen->command(known) : NULL;
    if (advice->command && remedy->by == FTEX_BY_HAND)
        remedy->by = FTEX_BY_COMMAND;
    const ftex_project_hooks *hooks = known->context->hooks;
    advice->lasting_cure = hooks && hooks->lasting_cure ? hooks->lasting_cure(known) : NULL;
    if (!advice->lasting_cure && chosen->lasting_cure)
        advice->lasting_cure = chosen->lasting_cure(known);
}

bool ftex_choose_remedies(const ftex_texture *texture, const ftex_context *context,
                          ftex_verdict *verdict, ftex_error *error)
{
    *error = (ftex_error){0};
    for (size_t i = 0; i < verdict->findings.count; i++) {
        ftex_finding *finding = &verdict->findings.items[i];
        const ftex_case known = ftex_case_of(texture, context, verdict, finding, error);
        choose(&known, finding);
    }
    return !ftex_error_is_out_of_memory(error);
}

void ftex_withdraw_fix(ftex_finding *finding, const char *how, const char *obstacle)
{
    finding->advice.obstacle = ftex_sprintf("--fix %s: %s", how, obstacle);
    finding->remedy.by = finding->advice.command ? FTEX_BY_COMMAND : FTEX_BY_HAND;
}
