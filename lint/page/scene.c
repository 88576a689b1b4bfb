#include "lint/page/scene.h"

#include "validate/repair/repair.h"

/* The view for a fault that the lit view and the colours hide, or show only against a sound map. */
static const struct {
    const char *always, *alone;
} views[FTEX_RULE_NUMBERS] = {
    [FTEX_RULE_NORMAL_PREMULTIPLIED] = {.alone = "normal"},
    [FTEX_RULE_NORMAL_Y_CONSTANT] = {.alone = "normal"},
    [FTEX_RULE_NORMAL_X_CONSTANT] = {.alone = "normal"},
    [FTEX_RULE_NORMAL_GAMMA] = {.always = "normal"},
    [FTEX_RULE_NORMAL_LEAN] = {.always = "normal"},
    [FTEX_RULE_NORMAL_Y_FOREIGN] = {.always = "y"},
    [FTEX_RULE_NOT_A_NORMAL_MAP] = {.alone = "rgb"},
    [FTEX_RULE_NORMAL_OBJECT_SPACE] = {.always = "rgb"},
    [FTEX_RULE_NORMAL_LENGTH] = {.always = "z"},
    [FTEX_RULE_MIP_DRIFT] = {.always = "contrast"},
    [FTEX_RULE_ALPHA_COVERAGE] = {.always = "cutout"},
};

static bool is_of(const ftex_finding *finding, ftex_rule_set rules)
{
    return rules >> finding->rule->number & 1;
}

ftex_rect ftex_stored_region(const ftex_preview *mip, const ftex_finding *finding)
{
    const ftex_rect region = ftex_preview_clip(mip, finding->region);
    /* A comparison counts in the upright picture. */
    return is_of(finding, FTEX_RULE_BIT(SOURCE_MISMATCH)) ? ftex_preview_upright(mip, region)
                                                          : region;
}

static bool is_drawn(const ftex_scene_side *side)
{
    return side->preview.texture;
}

static ftex_scene_side side_of(const ftex_texture *texture, const ftex_identity *identity,
                               uint32_t chain, uint32_t level, const char *shows)
{
    const ftex_preview preview = ftex_preview_of(texture, identity, chain, level);
    return preview.readable_rows
               ? (ftex_scene_side){.preview = preview, .shows = shows, .level = level}
               : (ftex_scene_side){0};
}

/* Of a texture that was made from the subject, or the subject from it: it has the same role. */
static ftex_scene_side side_of_other(const ftex_subject *subject, const ftex_texture *other,
                                     uint32_t chain, uint32_t level, const char *shows)
{
    const ftex_role_claim role = {.role = subject->verdict->identity.role,
                                  .from = FTEX_FROM_OPTION};
    ftex_identity identity;
    ftex_error ignored;
    if (!other || chain >= ftex_chain_count(other) || other->undecodable ||
        !ftex_identify(other, subject->context->name, role, &identity, &ignored))
        return (ftex_scene_side){0};
    return side_of(other, &identity, chain, FTEX_MIN(level, other->mip_count - 1), shows);
}

/* The finding's mip, or else the next that can be read. */
static void show_texture(ftex_scene *scene, const ftex_subject *subject,
                         const ftex_finding *finding)
{
    const ftex_texture *texture = subject->texture;
    const uint32_t wanted = finding->mip == FTEX_NO_MIP ? 0 : (uint32_t)finding->mip;
    for (uint32_t i = 0; texture && i < texture->mip_count && !is_drawn(&scene->is); i++)
        scene->is = side_of(texture, &subject->verdict->identity, finding->chain,
                            (wanted + i) % texture->mip_count, "texture");
    if (!texture || !is_drawn(&scene->is))
        return;
    ftex_preview *mip = &scene->is.preview;
    if (scene->is.level == wanted)
        scene->region = ftex_preview_upright(mip, ftex_stored_region(mip, finding));
    const ftex_format *format = finding->remedy.format;
    const bool is_srgb_data = is_of(finding, FTEX_RULE_BIT(SRGB_LINEAR_DATA));
    scene->is_read_as_srgb = texture->format->srgb || is_srgb_data;
    const bool is_about_tag =
        is_of(finding, FTEX_RULE_BIT(LINEAR_COLOR)) || finding->remedy.asked == FTEX_REMEDY_RETAG;
    scene->has_wrong_tag =
        is_srgb_data || (is_about_tag && format && format->srgb != texture->format->srgb);
    /* The fault is that the shader does not look where X and Y are. */
    if (is_of(finding, FTEX_RULE_BIT(NORMAL_SWIZZLED)) && mip->layout == finding->remedy.layout)
        mip->layout = FTEX_LAYOUT_RG;
}

/* Not one that shows another picture, or is a height map. A damaged texture cannot tell. */
static bool has_its_source(const ftex_subject *subject)
{
    const ftex_source *source = &subject->context->source.image;
    return ftex_source_is(subject->verdict, FTEX_SOURCE_MATCHES) ||
           ftex_source_is(subject->verdict, FTEX_SOURCE_DIFFERS) ||
           (ftex_source_is_given(source) && source->is_known &&
            ftex_texture_damage(subject->texture));
}

/* It is turned as it was to compare it, so that one place is the same art on both sides. */
static ftex_scene_side side_of_source(ftex_scene *scene, const ftex_subject *subject)
{
    ftex_error ignored;
    const ftex_texture *pixels =
        has_its_source(subject) ? ftex_source_pixels(&subject->context->source, &ignored) : NULL;
    if (!pixels)
        return (ftex_scene_side){0};
    const ftex_source_match *match = &subject->verdict->source.match;
    scene->source = *pixels;
    scene->source.traits.bottom_up = match->is_bottom_up;
    ftex_scene_side side = side_of_other(subject, &scene->source, 0, 0, "source");
    side.turn = match->is_premultiplied ? "premultiply" : NULL;
    return side;
}

static bool has_wrong_blue(const ftex_finding *finding)
{
    return is_of(finding, FTEX_RULE_BIT(NORMAL_LENGTH)) && finding->detail;
}

/* Goes by what the rule asked for, since the advice may have become to mend the source instead. */
static const char *turn_for(const ftex_scene *scene, const ftex_finding *finding)
{
    if (!is_drawn(&scene->is))
        return NULL;
    const ftex_format *format = scene->is.preview.texture->format;
    if (is_of(finding, FTEX_RULE_BIT(NORMAL_GREEN_FLIPPED)))
        return "invert-green";
    if (is_of(finding, FTEX_RULE_BIT(NORMAL_XY_SWAPPED)))
        return finding->remedy.inverts_green ? "swap-and-invert" : "swap";
    if (is_of(finding, FTEX_RULE_BIT(NORMAL_LENGTH)))
        return has_wrong_blue(finding) ? "rebuild-z" : "shorten";
    const ftex_format *wanted = finding->remedy.format;
    const bool is_same_but_tag =
        scene->has_wrong_tag &&
        (!wanted || wanted == ftex_format_retagged(format, !format->srgb, format->is_signed));
    return is_same_but_tag || is_of(finding, FTEX_RULE_BIT(NORMAL_SWIZZLED)) ? "none" : NULL;
}

/* These only come near what the texture should be, which a source shows better. */
static const char *rough_turn_for(const ftex_finding *finding)
{
    return is_of(finding, FTEX_RULE_BIT(NORMAL_GAMMA))  ? "undo-gamma"
           : is_of(finding, FTEX_RULE_BIT(NORMAL_LEAN)) ? "level"
                                                        : NULL;
}

static bool show_turned(ftex_scene *scene, const ftex_finding *finding, const char *turn)
{
    if (!turn || !is_drawn(&scene->is))
        return false;
    scene->beside = scene->is;
    scene->beside.shows = "mended";
    scene->beside.turn = turn;
    scene->beside_is_same = true;
    if (is_of(finding, FTEX_RULE_BIT(NORMAL_SWIZZLED)))
        scene->beside.preview.layout = finding->remedy.layout;
    return true;
}

/* The mip that the finding's text holds this one against. */
static bool show_larger_mip(ftex_scene *scene, const ftex_subject *subject,
                            const ftex_finding *finding)
{
    if (!finding->in_texels || scene->is.level == 0)
        return false;
    const bool is_gradual =
        is_of(finding, FTEX_RULE_BIT(MIP_DRIFT) | FTEX_RULE_BIT(ALPHA_COVERAGE));
    scene->beside = side_of(subject->texture, &subject->verdict->identity, finding->chain,
                            is_gradual ? 0 : scene->is.level - 1, "mip");
    scene->beside_is_finer =
        is_drawn(&scene->beside) && is_of(finding, FTEX_RULE_BIT(ALPHA_COVERAGE));
    return is_drawn(&scene->beside);
}

static void show_mended(ftex_scene *scene, const ftex_subject *subject, const ftex_finding *finding)
{
    const ftex_remedy *remedy = &finding->remedy;
    ftex_error ignored;
    if (remedy->kind != FTEX_REMEDY_ENCODE && ftex_can_repair(subject->texture, remedy, &ignored))
        scene->mended = ftex_repaired(subject->texture, remedy, NULL, &ignored);
    scene->beside =
        side_of_other(subject, scene->mended, finding->chain, scene->is.level, "mended");
}

static void choose_view(ftex_scene *scene, const ftex_subject *subject, const ftex_finding *finding)
{
    const ftex_rule_number number = finding->rule->number;
    const bool is_of_alpha = is_of(finding, FTEX_RULE_BIT(SOURCE_MISMATCH)) &&
                             (ftex_source_differs_by(subject->verdict, FTEX_CAUSE_HOLES) ||
                              ftex_source_differs_by(subject->verdict, FTEX_CAUSE_ALPHA_LOST));
    scene->view = is_of_alpha                ? "a"
                  : has_wrong_blue(finding)  ? "b"
                  : views[number].always     ? views[number].always
                  : is_drawn(&scene->beside) ? NULL
                                             : views[number].alone;
}

/* A fault that the texture has from its source is shown in the source, where it has to be mended.
 * An image has neither a tag nor a shader that could read it wrongly. */
static bool blame_source(ftex_scene *scene, const ftex_subject *subject,
                         const ftex_finding *finding)
{
    if (!finding->is_inherited || !ftex_source_is(subject->verdict, FTEX_SOURCE_MATCHES))
        return false;
    if (scene->has_wrong_tag || scene->region.width ||
        is_of(finding, FTEX_RULE_BIT(NORMAL_SWIZZLED)))
        return true;
    const ftex_scene_side source = side_of_source(scene, subject);
    scene->is = is_drawn(&source) ? source : scene->is;
    return true;
}

/* A second picture that looks the same as the first would only puzzle. */
static void choose_beside(ftex_scene *scene, const ftex_subject *subject,
                          const ftex_finding *finding)
{
    const bool is_source_alike = blame_source(scene, subject, finding);
    const ftex_format *format = finding->remedy.format;
    const bool would_differ = finding->in_texels ||
                              (format && format != subject->texture->format) ||
                              ftex_texture_damage(subject->texture);
    if (show_turned(scene, finding, turn_for(scene, finding)) ||
        show_larger_mip(scene, subject, finding) || !would_differ)
        return;
    if (!is_source_alike && (finding->remedy.asked == FTEX_REMEDY_ENCODE ||
                             is_of(finding, FTEX_RULE_BIT(SOURCE_MISMATCH))))
        scene->beside = side_of_source(scene, subject);
    if (!is_drawn(&scene->beside) && !show_turned(scene, finding, rough_turn_for(finding)))
        show_mended(scene, subject, finding);
}

void ftex_scene_of_finding(ftex_scene *scene, const ftex_subject *subject,
                           const ftex_finding *finding)
{
    *scene = (ftex_scene){0};
    show_texture(scene, subject, finding);
    choose_beside(scene, subject, finding);
    choose_view(scene, subject, finding);
}

void ftex_scene_of_repair(ftex_scene *scene, const ftex_subject *subject,
                          const ftex_finding *finding, const ftex_texture *repaired)
{
    *scene = (ftex_scene){0};
    show_texture(scene, subject, finding);
    if (finding->remedy.kind == FTEX_REMEDY_CHANGE_IMPORT)
        show_turned(scene, finding, "invert-green");
    else
        scene->beside = side_of_other(subject, repaired, finding->chain, scene->is.level, NULL);
    scene->beside.shows = "repaired";
    choose_view(scene, subject, finding);
}

void ftex_scene_free(ftex_scene *scene)
{
    ftex_texture_close(scene->mended);
}
