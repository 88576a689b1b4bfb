#include "inspect/texture/rect_json.h"

#include <math.h>

#include "golden/describe.h"

static void add_side(cJSON *json, const char *key, const ftex_pair *pair, unsigned s)
{
    const ftex_pair_file *file = &pair->side[s];
    if (file->condition == FTEX_ABSENT) {
        cJSON_AddNullToObject(json, key);
        return;
    }
    cJSON *side = cJSON_AddObjectToObject(json, key);
    ftex_json_add_text(side, "path", pair->paths.path[s]);
    if (pair->paths.model[s]) {
        cJSON *image = cJSON_AddObjectToObject(side, "image");
        ftex_json_add_count(image, "index", pair->paths.image[s]);
        ftex_json_add_text(image, "name", file->name[0] ? file->name : NULL);
    }
    if (file->condition != FTEX_USABLE)
        return;
    const ftex_texture *texture = file->texture;
    ftex_json_add_text(side, "format", file->is_image ? texture->container : texture->format->name);
    ftex_json_add_count(side, "width", texture->width);
    ftex_json_add_count(side, "height", texture->height);
    ftex_json_add_count(side, "mip_count", texture->mip_count);
}

static void add_checks(cJSON *json, const ftex_pair *pair, const ftex_mip_result *mip)
{
    cJSON *list = cJSON_AddArrayToObject(json, "checks");
    ftex_limit_checks checks = ftex_mip_checks(pair, mip);
    for (size_t i = 0; i < checks.count; i++) {
        cJSON *check = ftex_json_add_element(list);
        ftex_json_add_text(check, "name", checks.items[i].name);
        ftex_json_add_rounded(check, "value", checks.items[i].value, 4);
        ftex_json_add_rounded(check, "limit", checks.items[i].limit, 4);
        cJSON_AddBoolToObject(check, "passed", ftex_limit_holds(&checks.items[i]));
    }
}

static void add_mip(cJSON *json, const ftex_pair *pair, const ftex_mip_result *mip)
{
    const ftex_comparison comparison = ftex_mip_comparison(pair, mip);
    const ftex_texture *texture = comparison.side[FTEX_GOLDEN].texture;
    const ftex_difference *difference = &mip->difference;
    ftex_json_add_count(json, "level", mip->level[FTEX_GOLDEN]);
    ftex_json_add_count(json, "new_level", mip->level[FTEX_NEW]);
    if (ftex_chain_count(texture) > 1) {
        ftex_json_add_count(json, "layer", mip->chain / texture->face_count);
        ftex_json_add_count(json, "face", mip->chain % texture->face_count);
    }
    if (texture->face_count > 1)
        ftex_json_add_text(json, "face_name", ftex_face_name(mip->chain % texture->face_count));
    ftex_json_add_count(json, "width", comparison.width);
    ftex_json_add_count(json, "height", comparison.height);
    cJSON_AddBoolToObject(json, "passed", mip->passed);
    ftex_json_add_count(json, "changed_texels", difference->changed_texels);
    ftex_json_add_rect(json, "changed_box", difference->changed_box, true);
    if (mip->explanation.cause == FTEX_CAUSE_LOCAL_EDIT)
        ftex_json_add_rect(json, "edit_box", mip->explanation.region, true);
    const bool angles = comparison.normals;
    ftex_json_add_rounded(json, "mean_deg", angles ? difference->mean_degrees : NAN, 6);
    ftex_json_add_rounded(json, "p99_deg", angles ? difference->p99_degrees : NAN, 2);
    ftex_json_add_rounded(json, "max_deg", angles ? difference->max_degrees : NAN, 2);
    ftex_json_add_rect(json, "max_at",
                       (ftex_rect){difference->worst_x, difference->worst_y, difference->worst, 1},
                       false);
    ftex_json_add_rounded(json, "psnr_db", ftex_psnr(difference, 0, comparison.channels), 3);
    cJSON *channels = cJSON_AddObjectToObject(json, "channels");
    for (unsigned c = 0; c < comparison.channels; c++) {
        cJSON *channel =
            cJSON_AddObjectToObject(channels, ftex_compared_channel_name(&comparison, c));
        ftex_json_add_rounded(channel, "psnr_db", ftex_psnr(difference, c, 1), 3);
        ftex_json_add_count(channel, "max_error", difference->max_error[c]);
    }
    add_checks(json, pair, mip);
}

cJSON *ftex_pair_json(const ftex_pair *pair)
{
    cJSON *json = cJSON_CreateObject();
    ftex_json_add_text(json, "path", pair->paths.name);
    ftex_json_add_text(json, "status", ftex_status_name(pair->status));
    ftex_json_add_text(json, "cause", ftex_cause_name(pair->cause));
    if (pair->second_cause)
        ftex_json_add_text(json, "second_cause", ftex_cause_name(pair->second_cause));
    if (pair->problem)
        ftex_json_add_text(json, "error", pair->problem);
    ftex_json_add_text(json, "role", ftex_role_name(pair->role));
    ftex_json_add_text(json, "tolerance", ftex_preset_name(pair->tolerance.preset));
    add_side(json, "golden", pair, FTEX_GOLDEN);
    add_side(json, "new", pair, FTEX_NEW);
    cJSON *changes = cJSON_AddArrayToObject(json, "differences");
    for (size_t i = 0; i < pair->change_count; i++) {
        cJSON *change = ftex_json_add_element(changes);
        ftex_json_add_text(change, "name", pair->changes[i].name);
        ftex_json_add_text(change, "golden", pair->changes[i].value[FTEX_GOLDEN].text);
        ftex_json_add_text(change, "new", pair->changes[i].value[FTEX_NEW].text);
        cJSON_AddBoolToObject(change, "passed", !pair->changes[i].fails);
    }
    cJSON *mips = cJSON_AddArrayToObject(json, "mips");
    for (size_t i = 0; i < pair->mip_count; i++)
        add_mip(ftex_json_add_element(mips), pair, &pair->mips[i]);
    return json;
}
