/* Checking and repairing a texture, as ftex-lint does one that has no project around it. */
#include <math.h>

#include "library/internal.h"
#include "project/catalog.h"
#include "project/targets.h"
#include "support/base/text.h"
#include "validate/remedies/table.h"
#include "validate/repair/mend.h"

_Static_assert((int)ftex_SeverityNote == FTEX_NOTE && (int)ftex_SeverityWarning == FTEX_WARNING &&
                   (int)ftex_SeverityError == FTEX_ERROR,
               "the public severities are the core's");
_Static_assert((int)ftex_ConventionOpenGL == FTEX_OPENGL &&
                   (int)ftex_ConventionDirectX == FTEX_DIRECTX,
               "the public conventions are the core's");

static ftex_Status set_source(ftex_context *context, const ftex_CheckOptions *options,
                              ftex_Error *error)
{
    const ftex_texture *image = options->source->texture;
    if (!image->traits.is_image)
        return ftex_api_fail(error, ftex_InvalidArgument, "the source is a texture, not an image");
    context->policy.settings.limits = (ftex_loss_limits){options->maxMeanDegrees, options->minPsnr};
    context->source =
        (ftex_given_source){.path = options->source->name[0] ? options->source->name : "the source",
                            .image = {.picture = ftex_source_image_of(image), .is_known = true},
                            .is_declared = options->source->is_declared_source};
    return ftex_Ok;
}

static ftex_Status set_rules(ftex_settings *settings, const ftex_CheckOptions *options,
                             ftex_Error *error)
{
    ftex_error cause;
    settings->rules = ftex_try_alloc_zeroed(options->settingCount, sizeof *settings->rules, &cause);
    if (!settings->rules)
        return ftex_api_result(false, &cause, error);
    for (size_t i = 0; i < options->settingCount; i++) {
        const ftex_RuleSetting *setting = &options->settings[i];
        const char *id = setting->rule ? setting->rule : "";
        settings->rules[i] =
            (ftex_rule_setting){ftex_rule_named(id), (ftex_severity)setting->severity};
        if (!settings->rules[i].rule || (unsigned)setting->severity > ftex_SeverityError)
            return ftex_api_fail(error, ftex_InvalidArgument, "unknown rule or severity: '%s'", id);
    }
    settings->rule_count = options->settingCount;
    return ftex_Ok;
}

static ftex_Status translate(ftex_context *context, const ftex_Texture *texture,
                             const ftex_CheckOptions *given, ftex_Error *error)
{
    static const ftex_target *const targets[] = {[ftex_TargetGeneric] = &ftex_generic_target,
                                                 [ftex_TargetGltf] = &ftex_gltf_target,
                                                 [ftex_TargetForge] = &ftex_forge_target};
    const ftex_CheckOptions options = given ? *given : (ftex_CheckOptions){0};
    *context = (ftex_context){.name = texture->name, .storage = FTEX_EMBEDDED};
    ftex_settings *settings = &context->policy.settings;
    if (!ftex_api_role(options.role, &settings->role) ||
        (unsigned)options.convention > ftex_ConventionAny ||
        (unsigned)options.target > ftex_TargetForge)
        return ftex_api_fail(error, ftex_InvalidArgument, "unknown role, convention or target");
    context->target = options.target ? targets[options.target]
                                     : ftex_target_of_file(texture->texture, texture->name);
    settings->has_convention = options.convention != ftex_ConventionUnknown;
    if (options.convention != ftex_ConventionAny)
        settings->convention = (ftex_convention)options.convention;
    ftex_Status status = options.source ? set_source(context, &options, error) : ftex_Ok;
    return status ? status : set_rules(settings, &options, error);
}

/* The caller's report is the first member. */
typedef struct owned_report {
    ftex_Report report;
    ftex_strings strings;
    ftex_Finding findings[];
} owned_report;

static const char *keep(owned_report *owner, const char *string)
{
    char *printable = string ? ftex_printable(string) : NULL;
    if (printable)
        ftex_strings_adopt(&owner->strings, printable);
    return printable;
}

static ftex_Finding publish_finding(owned_report *owner, const ftex_finding *finding,
                                    uint32_t faces)
{
    char *advice = ftex_whole_advice(&finding->advice);
    ftex_Finding published = {
        .rule = finding->rule->id,
        .severity = (ftex_Severity)finding->severity,
        .message = keep(owner, finding->message),
        .cause = keep(owner, finding->cause),
        .fix = keep(owner, advice),
        .hasRegion = finding->mip != FTEX_NO_MIP,
    };
    free(advice);
    published.repair = ftex_is_mendable(finding, false)  ? ftex_RepairSafe
                       : ftex_is_mendable(finding, true) ? ftex_RepairUnsafe
                                                         : ftex_RepairNone;
    const ftex_rect part = finding->region;
    if (published.hasRegion)
        published.region = (ftex_Region){(uint32_t)finding->mip,
                                         finding->chain / faces,
                                         finding->chain % faces,
                                         part.x,
                                         part.y,
                                         part.width,
                                         part.height};
    return published;
}

static ftex_Report *publish_verdict(const ftex_verdict *verdict, const ftex_texture *texture)
{
    const ftex_findings *findings = &verdict->findings;
    const ftex_loss *loss = &verdict->source.match.loss;
    const bool has_loss = verdict->source.was_compared && loss->scale > 0;
    owned_report *owner =
        ftex_alloc_zeroed(1, sizeof *owner + findings->count * sizeof(ftex_Finding));
    owner->report = (ftex_Report){
        .findings = owner->findings,
        .findingCount = findings->count,
        .isChecked = verdict->checked,
        .role = (ftex_Role)verdict->identity.role,
        .convention = (ftex_Convention)verdict->convention,
        .meanDegrees = has_loss && loss->has_angles ? loss->mean_degrees : NAN,
        .p99Degrees = has_loss && loss->has_angles ? loss->p99_degrees : NAN,
        .psnr = has_loss && !loss->has_angles ? loss->psnr : NAN,
    };
    for (size_t i = 0; i < findings->count; i++) {
        owner->findings[i] =
            publish_finding(owner, &findings->items[i], FTEX_MAX(texture->face_count, 1));
        owner->report.errorCount += findings->items[i].severity == FTEX_ERROR;
    }
    return &owner->report;
}

/* Whatever the status, release the context and the verdict. */
static ftex_Status judge(ftex_context *context, const ftex_Texture *texture,
                         const ftex_CheckOptions *options, ftex_verdict *verdict, ftex_Error *error)
{
    *verdict = (ftex_verdict){0};
    ftex_Status status = translate(context, texture, options, error);
    if (status != ftex_Ok)
        return status;
    ftex_error cause;
    const bool is_done = ftex_judge_texture(texture->texture, context, verdict, &cause) &&
                         ftex_choose_remedies(texture->texture, context, verdict, &cause);
    return ftex_api_result(is_done, &cause, error);
}

static void release(const ftex_context *context, ftex_verdict *verdict)
{
    ftex_verdict_free(verdict);
    ftex_source_image_close(context->source.image.picture);
    free(context->policy.settings.rules);
}

ftex_Status ftex_checkTexture(const ftex_Texture *texture, const ftex_CheckOptions *options,
                              ftex_Report **report, ftex_Error *error)
{
    ftex_context context;
    ftex_verdict verdict;
    ftex_Status status = judge(&context, texture, options, &verdict, error);
    *report = status == ftex_Ok ? publish_verdict(&verdict, texture->texture) : NULL;
    release(&context, &verdict);
    return status;
}

void ftex_freeReport(ftex_Report *report)
{
    if (report)
        ftex_strings_free(&((owned_report *)report)->strings);
    free(report);
}

bool ftex_describeRule(size_t index, ftex_Rule *rule)
{
    const ftex_rule *found = ftex_rule_at(index);
    if (found)
        *rule = (ftex_Rule){found->id, (ftex_Severity)found->severity, found->what, found->why};
    return found;
}

ftex_Status ftex_repairTexture(const ftex_Texture *texture, const ftex_CheckOptions *options,
                               ftex_RepairLevel level, ftex_Buffer *file, ftex_Error *error)
{
    *file = (ftex_Buffer){0};
    if ((unsigned)level > ftex_RepairUnsafe)
        return ftex_api_fail(error, ftex_InvalidArgument, "unknown level of repair");
    ftex_context context;
    ftex_verdict verdict;
    ftex_Status status = judge(&context, texture, options, &verdict, error);
    if (status == ftex_Ok && level != ftex_RepairNone) {
        ftex_repairs repairs = {0};
        ftex_error cause;
        const bool is_done = ftex_mend(texture->texture, &context, &verdict,
                                       level == ftex_RepairUnsafe, &repairs, &cause);
        status = ftex_api_result(is_done, &cause, error);
        *file = (ftex_Buffer){repairs.file.owned, (size_t)repairs.file.size};
        repairs.file.owned = NULL;
        ftex_repairs_free(&repairs);
    }
    release(&context, &verdict);
    return status;
}

void ftex_declareSource(ftex_Texture *image)
{
    image->is_declared_source = true;
}

void ftex_freeBuffer(ftex_Buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (ftex_Buffer){0};
}
