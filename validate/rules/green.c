#include "validate/rules/green.h"

#include "support/base/text.h"

static const char *way_of(ftex_convention convention)
{
    return convention == FTEX_DIRECTX ? "down (DirectX)" : "up (OpenGL)";
}

static bool is_on_reversed_tangents(const ftex_use *use)
{
    return use && use->tangents == FTEX_TANGENTS_REVERSED;
}

/* Owned. */
static char *what_follows(const ftex_evidence *evidence)
{
    const ftex_wanted_green *green = &evidence->demands->green;
    const ftex_use *use = green->use;
    if (green->confidence == FTEX_POSSIBLE)
        return ftex_sprintf("which is right only on reversed tangents, and %s", use->mesh);
    ftex_text text = {0};
    ftex_text_add(&text, "but ");
    if (evidence->context->import.inverts_green)
        ftex_text_printf(&text, "%s inverts it and ", evidence->context->import.file);
    if (is_on_reversed_tangents(use))
        ftex_text_printf(
            &text, "the tangents of %s in %s are reversed and want %s", use->mesh, use->file,
            way_of(ftex_turn_green(evidence->wanted, evidence->context->import.inverts_green)));
    else if (use)
        ftex_text_printf(&text, "%s in %s wants %s", use->slot, use->file,
                         way_of(ftex_turn_green(evidence->wanted, green->is_turned)));
    else
        ftex_text_printf(&text, "%s is wanted",
                         way_of(ftex_turn_green(evidence->wanted, green->is_turned)));
    ftex_text_add(&text, green->confidence == FTEX_CERTAIN
                             ? ", so bumps will light as dents from above"
                             : ", so bumps will light as dents unless a shader inverts it");
    return text.data;
}

static const char *cause_of(const ftex_evidence *evidence, ftex_convention measured)
{
    if (evidence->context->import.inverts_green)
        return "likely the image was replaced or corrected, and the import setting was left on";
    if (is_on_reversed_tangents(evidence->demands->green.use))
        return "the mesh is the unusual one: its bitangents point down the image, as some "
               "exporters write them for DirectX maps";
    return measured == FTEX_DIRECTX ? "likely the image was made for DirectX"
                                    : "likely the image was made for OpenGL";
}

ftex_finding *ftex_report_wrong_green(const ftex_evidence *evidence, ftex_convention measured,
                                      ftex_findings *findings)
{
    char *rest = what_follows(evidence);
    ftex_finding *finding = ftex_blame_vectors(
        evidence, cause_of(evidence, measured),
        ftex_add_finding(findings, "green points %s, %s", way_of(measured), rest));
    free(rest);
    ftex_doubt(finding, evidence->demands->green.confidence);
    if (finding->confidence == FTEX_POSSIBLE)
        ftex_fix_by_hand(finding, FTEX_REMEDY_INVERT_GREEN,
                         "look at the model, and invert green if its bumps look like dents");
    return finding;
}

void ftex_check_green_conflict(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_wanted_green *green = &evidence->demands->green;
    if (green->convention || !green->opposed || !evidence->convention ||
        evidence->identity.role != FTEX_ROLE_NORMAL)
        return;
    const bool is_first_odd = is_on_reversed_tangents(green->use) || green->use->shader_green;
    const ftex_use *odd = is_first_odd ? green->use : green->opposed;
    const ftex_use *usual = is_first_odd ? green->opposed : green->use;
    const bool is_of_meshes = is_on_reversed_tangents(odd);
    ftex_finding *finding = ftex_add_finding(
        findings,
        "%s%s in %s and %s in %s want opposite greens, so on one of them bumps will light as dents",
        is_of_meshes ? "the reversed tangents of " : "", is_of_meshes ? odd->mesh : odd->slot,
        odd->file, usual->mesh ? usual->mesh : usual->slot, usual->file);
    finding->detail = ftex_copy("green");
    ftex_doubt(finding, green->confidence);
    ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT, "%s",
                     is_of_meshes ? "export the meshes again so that their tangents agree"
                                  : "give each use its own copy of the image");
}
