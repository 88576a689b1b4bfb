/* Checking and repairing a texture, as ftex-lint does one that has no project around it. */
#include <math.h>

#include "library/internal.h"
#include "support/base/text.h"
#include "validate/repair/mend.h"
#include "validate/resolve.h"
#include "validate/targets/target.h"

_Static_assert((int)ftex_SeverityNote == FTEX_NOTE && (int)ftex_SeverityWarning == FTEX_WARNING &&
                   (int)ftex_SeverityError == FTEX_ERROR,
               "the public severities are the core's");
_Static_assert((int)ftex_ConventionOpenGL == FTEX_OPENGL &&
                   (int)ftex_ConventionDirectX == FTEX_DIRECTX,
               "the public conventions are the core's");

/* The options in the core's terms. Release `settings` with free(). */
typedef struct request {
    ftex_context context;
    ftex_policy policy;
    ftex_rule_setting *settings;
} request;

static ftex_Status set_source(ftex_context *context, const ftex_CheckOptions *options,
                              ftex_Error *error)
{
    const ftex_texture *image = options->source->texture;
    if (!image->traits.is_image)
        return ftex_api_fail(error, ftex_InvalidArgument, "the source is a texture, not an image");
    if (!image->format)
        return ftex_api_refuse(image, error);
    context->limits = (ftex_loss_limits){options->maxMeanDegrees, options->minPsnr};
    context->origin = (ftex_origin){
        .path = options->source->name[0] ? options->source->name : "the source",
        .source = {.pixels = image, .is_known = true},
        .size = {image->width, image->height, image->format->channels == FTEX_CHANNELS}};
    return ftex_Ok;
}

static ftex_Status set_policy(request *asked, const ftex_CheckOptions *options, ftex_Error *error)
{
    ftex_error cause;
    asked->settings = ftex_try_alloc_zeroed(options->settingCount, sizeof *asked->settings, &cause);
    if (!asked->settings)
        return ftex_api_result(false, &cause, error);
    for (size_t i = 0; i < options->settingCount; i++) {
        const ftex_RuleSetting *setting = &options->settings[i];
        const char *id = setting->rule ? setting->rule : "";
        asked->settings[i] =
            (ftex_rule_setting){ftex_rule_named(id), (ftex_severity)setting->severity};
        if (!asked->settings[i].rule || (unsigned)setting->severity > ftex_SeverityError)
            return ftex_api_fail(error, ftex_InvalidArgument, "unknown rule or severity: '%s'", id);
    }
    asked->policy =
        (ftex_policy){.settings = asked->settings, .setting_count = options->settingCount};
    return ftex_Ok;
}

static ftex_Status translate(request *asked, const ftex_Texture *texture,
                             const ftex_CheckOptions *given, ftex_Error *error)
{
    static const ftex_target *const targets[] = {[ftex_TargetGeneric] = &ftex_generic_target,
                                                 [ftex_TargetGltf] = &ftex_gltf_target,
                                                 [ftex_TargetForge] = &ftex_forge_target};
    const ftex_CheckOptions options = given ? *given : (ftex_CheckOptions){0};
    ftex_context *context = &asked->context;
    *asked = (request){.context = {.name = texture->name}};
    if (!ftex_api_role(options.role, &context->role) ||
        (unsigned)options.convention > ftex_ConventionAny ||
        (unsigned)options.target > ftex_TargetForge)
        return ftex_api_fail(error, ftex_InvalidArgument, "unknown role, convention or target");
    context->target = targets[options.target];
    context->has_convention = options.convention != ftex_ConventionUnknown;
    if (options.convention != ftex_ConventionAny)
        context->convention = (ftex_convention)options.convention;
    ftex_Status status = options.source ? set_source(context, &options, error) : ftex_Ok;
    return status ? status : set_policy(asked, &options, error);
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
    ftex_Finding published = {
        .rule = finding->rule->id,
        .severity = (ftex_Severity)finding->severity,
        .message = keep(owner, finding->message),
        .cause = keep(owner, finding->cause),
        .fix = keep(owner, finding->fix),
        .hasRegion = finding->mip != FTEX_NO_MIP,
    };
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
    const ftex_loss *loss = &verdict->source.loss;
    const bool has_loss = verdict->has_source && loss->scale > 0;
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

/* Whatever the status, free the request's settings and the verdict's findings. */
static ftex_Status judge(request *asked, const ftex_Texture *texture,
                         const ftex_CheckOptions *options, ftex_verdict *verdict, ftex_Error *error)
{
    *verdict = (ftex_verdict){0};
    ftex_Status status = translate(asked, texture, options, error);
    if (status != ftex_Ok)
        return status;
    ftex_error cause;
    if (!ftex_check_texture(texture->texture, &asked->context, verdict, &cause))
        return ftex_api_result(false, &cause, error);
    ftex_resolve(&verdict->findings, &asked->policy);
    ftex_advise(texture->texture, &asked->context, verdict);
    return ftex_api_succeed(error);
}

ftex_Status ftex_checkTexture(const ftex_Texture *texture, const ftex_CheckOptions *options,
                              ftex_Report **report, ftex_Error *error)
{
    request asked;
    ftex_verdict verdict;
    ftex_Status status = judge(&asked, texture, options, &verdict, error);
    *report = status == ftex_Ok ? publish_verdict(&verdict, texture->texture) : NULL;
    ftex_findings_free(&verdict.findings);
    free(asked.settings);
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
    for (size_t i = 0; i < ftex_rule_group_count; index -= ftex_rule_groups[i++]->count)
        if (index < ftex_rule_groups[i]->count) {
            const ftex_rule *found = &ftex_rule_groups[i]->rules[index];
            *rule = (ftex_Rule){found->id, (ftex_Severity)found->severity, found->what, found->why};
            return true;
        }
    return false;
}

ftex_Status ftex_repairTexture(const ftex_Texture *texture, const ftex_CheckOptions *options,
                               ftex_RepairLevel level, ftex_Buffer *file, ftex_Error *error)
{
    *file = (ftex_Buffer){0};
    if ((unsigned)level > ftex_RepairUnsafe)
        return ftex_api_fail(error, ftex_InvalidArgument, "unknown level of repair");
    request asked;
    ftex_verdict verdict;
    ftex_Status status = judge(&asked, texture, options, &verdict, error);
    if (status == ftex_Ok && level != ftex_RepairNone) {
        const ftex_mend_request wanted = {.texture = texture->texture,
                                          .context = &asked.context,
                                          .verdict = &verdict,
                                          .policy = &asked.policy,
                                          .is_unsafe = level == ftex_RepairUnsafe};
        ftex_mending mending = {0};
        ftex_error cause;
        status = ftex_api_result(ftex_mend(&wanted, &mending, &cause), &cause, error);
        *file = (ftex_Buffer){mending.file.owned, (size_t)mending.file.size};
        mending.file.owned = NULL;
        ftex_mending_free(&mending);
    }
    ftex_findings_free(&verdict.findings);
    free(asked.settings);
    return status;
}

void ftex_freeBuffer(ftex_Buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (ftex_Buffer){0};
}
