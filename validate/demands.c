#include "validate/demands.h"

const ftex_use *ftex_slot_with_role(const ftex_context *context, ftex_role role)
{
    const ftex_use *found = NULL;
    for (size_t i = 0; i < context->use_count; i++) {
        const ftex_use *use = &context->uses[i];
        if (use->role == role && use->slot &&
            (!found || (found->is_uncertain && !use->is_uncertain)))
            found = use;
    }
    return found;
}

ftex_convention ftex_turn_green(ftex_convention convention, bool is_turned)
{
    if (!convention || !is_turned)
        return convention;
    return convention == FTEX_OPENGL ? FTEX_DIRECTX : FTEX_OPENGL;
}

static const ftex_target *strictest_target(const ftex_context *context)
{
    const ftex_target *strictest = &ftex_generic_target;
    for (size_t i = 0; i < context->use_count; i++) {
        const ftex_target *target = context->uses[i].target;
        strictest = target && target->strictness > strictest->strictness ? target : strictest;
    }
    return context->target ? context->target : strictest;
}

/* A certain slot outranks an uncertain one, and that a setting. */
static const ftex_use *use_that_suits(const ftex_context *context, const ftex_format *format)
{
    const ftex_role suited = !format                 ? FTEX_ROLE_NORMAL
                             : format->srgb          ? FTEX_ROLE_COLOR
                             : format->channels == 2 ? FTEX_ROLE_NORMAL
                                                     : FTEX_ROLE_DATA;
    const ftex_role roles[] = {suited, FTEX_ROLE_NORMAL, FTEX_ROLE_DATA, FTEX_ROLE_COLOR};
    const ftex_use *use = NULL;
    for (size_t i = 0; i < FTEX_COUNT(roles); i++) {
        const ftex_use *slot = ftex_slot_with_role(context, roles[i]);
        if (slot && (!use || (use->is_uncertain && !slot->is_uncertain)))
            use = slot;
    }
    for (size_t i = 0; i < context->use_count && !use; i++)
        use = context->uses[i].role ? &context->uses[i] : NULL;
    return use;
}

static uint8_t last_data_channel(const ftex_context *context)
{
    unsigned reads = 0;
    for (size_t i = 0; i < context->use_count; i++)
        reads |= context->uses[i].role == FTEX_ROLE_DATA ? context->uses[i].reads : 0;
    return reads & FTEX_READS_BLUE ? FTEX_BLUE : reads & FTEX_READS_GREEN ? FTEX_GREEN : FTEX_RED;
}

/* The user outranks the project, whose slots still tell which channels are read. */
static void choose_role(const ftex_context *context, const ftex_format *format,
                        ftex_demands *demands)
{
    const ftex_use *use = use_that_suits(context, format);
    if (context->policy.settings.role.role) {
        demands->role = context->policy.settings.role;
        demands->role_file = demands->role.from == FTEX_FROM_CONFIG ? context->policy.config : NULL;
    } else if (use) {
        demands->role.role = use->role;
        demands->role.from = use->slot ? FTEX_FROM_MATERIAL : FTEX_FROM_SETTINGS;
        demands->role_file = use->file;
    }
    if (demands->role.role == FTEX_ROLE_DATA)
        demands->role.last_channel = last_data_channel(context);
    demands->is_unconfirmed = demands->target->has_custom_shaders &&
                              !context->policy.settings.role.role &&
                              (!use || !use->slot || use->is_uncertain);
    demands->name = ftex_slot_with_role(context, FTEX_ROLE_UNKNOWN) && !use ? "" : context->name;
}

static ftex_wanted_green green_of_use(const ftex_context *context, const ftex_target *strictest,
                                      const ftex_use *use)
{
    const ftex_settings *settings = &context->policy.settings;
    const ftex_target *target = context->target || !use->target ? strictest : use->target;
    const ftex_convention shader = settings->has_convention ? settings->convention
                                   : use->shader_green      ? use->shader_green
                                                            : target->convention;
    ftex_wanted_green green = {.is_turned = (use->tangents == FTEX_TANGENTS_REVERSED) !=
                                            context->import.inverts_green,
                               .is_stated = settings->has_convention};
    if (use->tangents == FTEX_TANGENTS_UNKNOWN)
        green.confidence = FTEX_POSSIBLE;
    else if (use->is_uncertain || (!use->slot && target->has_custom_shaders))
        green.confidence = FTEX_LIKELY;
    if (use->tangents != FTEX_TANGENTS_UNKNOWN || use->mesh)
        green.convention = ftex_turn_green(shader, green.is_turned);
    return green;
}

static bool is_surer(ftex_wanted_green green, ftex_wanted_green other)
{
    return !other.use || (green.convention && !other.convention) ||
           (green.convention && green.confidence < other.confidence);
}

static bool reads_green(const ftex_use *use)
{
    return use->role == FTEX_ROLE_COLOR || use->reads & FTEX_READS_GREEN;
}

/* A setting says nothing of the mesh, so it speaks only where no slot does. */
static ftex_wanted_green wanted_green(const ftex_context *context, const ftex_target *target)
{
    ftex_wanted_green wanted = green_of_use(context, target, &(ftex_use){0});
    for (size_t i = 0; i < context->use_count; i++) {
        const ftex_use *use = &context->uses[i];
        const ftex_wanted_green green = green_of_use(context, target, use);
        if (use->role == FTEX_ROLE_NORMAL && use->slot && is_surer(green, wanted)) {
            wanted = green;
            wanted.use = use;
        }
    }
    for (size_t i = 0; i < context->use_count && wanted.convention; i++) {
        const ftex_use *use = &context->uses[i];
        const ftex_wanted_green green = green_of_use(context, target, use);
        const bool disagrees = green.convention && green.convention != wanted.convention;
        wanted.has_custom_use |= use->slot && use->is_uncertain;
        if (!use->slot || use == wanted.use)
            continue;
        if (use->role != FTEX_ROLE_NORMAL) {
            wanted.opposed = reads_green(use) ? use : wanted.opposed;
            continue;
        }
        if (disagrees || use->tangents == FTEX_TANGENTS_UNKNOWN)
            wanted.opposed = use;
        if (disagrees && green.confidence == wanted.confidence)
            wanted.convention = FTEX_CONVENTION_NONE;
    }
    return wanted;
}

ftex_demands ftex_demands_of(const ftex_context *context, const ftex_format *format)
{
    ftex_demands demands = {.target = strictest_target(context)};
    choose_role(context, format, &demands);
    demands.green = wanted_green(context, demands.target);
    for (size_t i = 0; i < context->use_count; i++) {
        demands.alpha_cutoff = FTEX_MAX(demands.alpha_cutoff, context->uses[i].alpha_cutoff);
        demands.shows_alpha |= context->uses[i].shows_alpha;
    }
    return demands;
}
