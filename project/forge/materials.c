/* Rules about .fmat, glTF and GLB files themselves. */
#include "project/forge/neighbours.h"
#include "support/base/text.h"
#include "validate/rules/evidence.h"

enum { MODEL_LOADERS_MAX_MATERIALS = 64 };

/* A job that checks textures may leave large models unfetched on purpose. */
static void report_unread_model(const ftex_evidence *evidence, const ftex_refusal *refusal,
                                ftex_findings *findings)
{
    const bool is_pointer = refusal->kind == FTEX_REFUSED_LFS_POINTER;
    ftex_finding *finding = ftex_add_finding_of(
        findings, ftex_rule_of(is_pointer ? FTEX_RULE_LFS_POINTER : FTEX_RULE_NOT_CHECKED),
        "%s, so %s", refusal->error.message,
        ftex_forge(evidence->context)->asset ? "its images and the roles it gives were not read"
                                             : "it was not checked");
    if (is_pointer)
        finding->severity = FTEX_WARNING;
    else
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                         "give its textures their roles in .ftex-lint.json");
}

static void check_invalid(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_refusal *refusal = ftex_forge(evidence->context)->refusal;
    const ftex_asset *asset = ftex_forge(evidence->context)->asset;
    if (ftex_forge(evidence->context)->sidecar)
        return;
    bool is_fmat = asset && asset->kind == FTEX_ASSET_FMAT;
    size_t count = ftex_facts_of(asset)->material.count;
    const char *dangling = ftex_facts_of(asset)->material.dangling_slot;
    if (refusal && (is_fmat || refusal->kind == FTEX_REFUSED_INVALID)) {
        ftex_add_finding(findings, "%s; %s", refusal->error.message,
                         is_fmat ? "the engine cannot use it" : "the model cannot be loaded")
            ->line = refusal->line;
    } else if (refusal) {
        report_unread_model(evidence, refusal, findings);
    } else if (dangling) {
        ftex_add_finding(findings,
                         "%s has the index of a texture or image that the model lacks, so the "
                         "model cannot be loaded",
                         dangling)
            ->detail = ftex_copy("index");
    } else if (is_fmat && count > MODEL_LOADERS_MAX_MATERIALS) {
        ftex_finding *finding = ftex_add_finding(
            findings, "it has %zu materials, and the engine's model loaders refuse more than %d",
            count, MODEL_LOADERS_MAX_MATERIALS);
        finding->severity = FTEX_WARNING; /* a program may read it without them */
        finding->detail = ftex_copy("count");
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT, "merge materials, or split the model");
    }
}

/* Slots of one kind get one note between them. */
typedef struct slot_count {
    const ftex_slot *first;
    size_t count;
} slot_count;

static void count_slot(slot_count *slots, const ftex_slot *slot)
{
    slots->first = slots->count++ ? slots->first : slot;
}

static void note_slots(slot_count slots, const char *where, ftex_findings *findings)
{
    if (slots.count == 1)
        ftex_add_finding(findings, "%s \"%.200s\" leads to %s", slots.first->name,
                         slots.first->path, where);
    else if (slots.count)
        ftex_add_finding(findings, "%zu paths lead to %s, the first being %s \"%.200s\"",
                         slots.count, where, slots.first->name, slots.first->path);
}

static void check_unresolved(const ftex_evidence *evidence, ftex_findings *findings)
{
    slot_count lost = {0};
    FTEX_EACH_LINK(link, ftex_forge(evidence->context)->asset)
    {
        if (!link->file && !link->sidecar && !link->texture && !ftex_link_is_broken(link))
            count_slot(&lost, link->slot);
    }
    note_slots(lost, "no file", findings);
}

static void check_uncompressed(const ftex_evidence *evidence, ftex_findings *findings)
{
    slot_count plain = {0};
    bool is_processed = false;
    FTEX_EACH_LINK(link, ftex_forge(evidence->context)->asset)
    {
        is_processed |= link->texture != NULL;
        if (link->material->kind == FTEX_ASSET_FMAT && link->file && !link->inexact &&
            !link->sidecar && !link->texture)
            count_slot(&plain, link->slot);
    }
    if (is_processed)
        note_slots(plain, "an image with no sidecar, which takes four times the VRAM", findings);
}

static const ftex_rule rules[] = {
    {.id = "material-invalid",
     .severity = FTEX_ERROR,
     .what = "A .fmat, glTF or GLB file cannot be loaded.",
     .why = "Its materials are lost, and its textures are checked without the roles it gives.",
     .looks = "The model is missing, or has no materials.",
     .detection =
         "It is not JSON; or a model lacks the texture or image that a slot counts on, or the "
         "bytes of an embedded image; or a "
         ".fmat has a version other than 1, no `materials` array, or over 256 materials. "
         "Over 64 is a warning.",
     .blind = "Of a glTF file, only the texture slots and the images are read.",
     .fix = "Mend the file, or export it again.",
     .remedy = FTEX_REMEDY_EDIT_PROJECT,
     .check = {[FTEX_EACH_PROJECT_FILE] = check_invalid}},
    {.id = "unresolved-slot",
     .severity = FTEX_NOTE,
     .what = "A material's paths lead to no file.",
     .why = "If the textures are elsewhere, they are checked without these slots' roles.",
     .detection = "Each path is followed from the material's folder. If none leads anywhere, the "
                  "program may choose another folder, so this is one note for the file. So is a "
                  "glTF's absent fallback image.",
     .fix = "Correct the paths, or give the textures their roles in .ftex-lint.json.",
     .remedy = FTEX_REMEDY_EDIT_PROJECT,
     .check = {[FTEX_EACH_PROJECT_FILE] = check_unresolved}},
    {.id = "uncompressed-image",
     .severity = FTEX_NOTE,
     .what = "A .fmat with compressed textures also names an image that was never processed.",
     .why = FTEX_FALLS_BACK,
     .looks = FTEX_LOOKS_RIGHT,
     .detection = "The slot's image exists, and has neither a sidecar nor a .ftex, as when it is "
                  "new or was renamed. That may be meant, so this is one note for each file.",
     .fix = "Run the pipeline on the image, and then forge_texture_tool.",
     .remedy = FTEX_REMEDY_EDIT_PROJECT,
     .check = {[FTEX_EACH_PROJECT_FILE] = check_uncompressed}},
};

const ftex_rule_group ftex_material_rules = {"material", rules, FTEX_COUNT(rules)};
