/* One file's entry in the JSON report. docs/ftex-dump.schema.json describes it. */
#include "support/base/json.h"
#include "dump/job.h"
#include "inspect/texture/reader.h"

/* Adds 1 to 256 counts. cJSON would take longer over these numbers than counting them does. */
static void add_counts(cJSON *object, const char *key, const uint32_t *counts, size_t length)
{
    char digits[256 * sizeof ",4294967295" + 2], *at = digits + sizeof digits;
    *--at = '\0';
    *--at = ']';
    while (length--) {
        uint32_t count = counts[length];
        do
            *--at = (char)('0' + count % 10);
        while (count /= 10);
        *--at = length ? ',' : '[';
    }
    cJSON_AddRawToObject(object, key, at);
}

static void add_modes(cJSON *mip, const ftex_format *format, const uint64_t *blocks)
{
    const ftex_codec_info *codec = ftex_codec_of(format);
    cJSON *named = codec->mode_names ? cJSON_AddObjectToObject(mip, "named_modes") : NULL;
    uint32_t numbered[FTEX_MOST_MODES];
    for (unsigned mode = 0; mode < codec->mode_count; mode++)
        if (named)
            ftex_json_add_count(named, codec->mode_names[mode], blocks[mode]);
        else
            numbered[mode] = (uint32_t)blocks[mode];
    if (!named)
        add_counts(mip, format->codec == FTEX_BC7 ? "bc7_modes" : "uastc_modes", numbered,
                   codec->mode_count);
    ftex_json_add_count(mip, "reserved_blocks", blocks[codec->mode_count]);
}

static void add_statistics(cJSON *mip, const ftex_dump_job *job, const ftex_statistics *statistics)
{
    cJSON *channels = cJSON_AddObjectToObject(mip, "channels");
    for (unsigned c = 0; c < ftex_live_channels(job->texture); c++) {
        cJSON *channel = cJSON_AddObjectToObject(channels, ftex_channel_name(c));
        ftex_json_add_count(channel, "min", statistics->channel[c].least);
        ftex_json_add_count(channel, "max", statistics->channel[c].most);
        ftex_json_add_rounded(channel, "mean", ftex_channel_mean(statistics, c), 3);
        ftex_json_add_rounded(channel, "spread", ftex_channel_spread(statistics, c), 3);
        add_counts(channel, "histogram", statistics->histogram[c], 256);
    }
    if (job->identity.role == FTEX_ROLE_NORMAL) {
        ftex_json_add_rounded(mip, "mean_tilt_deg", ftex_mean_tilt(statistics), 2);
        ftex_json_add_count(mip, "outside_disc_texels", statistics->vectors.outside);
        ftex_json_add_rounded(mip, "outside_disc_share", ftex_share_outside(statistics), 9);
    }
    if (ftex_mode_count(job->texture->format))
        add_modes(mip, job->texture->format, statistics->modes);
}

void ftex_dump_add_chain(cJSON *object, const ftex_dump_job *job, uint32_t chain,
                         const ftex_chain_figures *figures)
{
    if (job->identity.role == FTEX_ROLE_NORMAL)
        ftex_json_add_text(object, "convention", ftex_convention_name(figures->convention));
    cJSON *mips = cJSON_AddArrayToObject(object, "mips");
    for (uint32_t level = 0; level < job->texture->mip_count; level++) {
        const ftex_surface *surface = &ftex_chain(job->texture, chain)[level];
        const uint32_t rows = ftex_readable_rows(job->texture, surface);
        cJSON *mip = ftex_json_add_element(mips);
        ftex_json_add_count(mip, "level", level);
        ftex_json_add_count(mip, "width", surface->width);
        ftex_json_add_count(mip, "height", surface->height);
        ftex_json_add_count(mip, "offset", surface->offset);
        ftex_json_add_count(mip, "size", surface->size);
        cJSON_AddBoolToObject(mip, "sound", surface->sound);
        if (rows && !surface->sound)
            ftex_json_add_count(mip, "surviving_rows", rows);
        if (rows)
            add_statistics(mip, job, &figures->mips[level]);
    }
}

static void add_defects(cJSON *file, const ftex_dump_job *job)
{
    const ftex_texture *texture = job->texture;
    cJSON *defects = cJSON_AddArrayToObject(file, "defects");
    for (size_t i = 0; i < texture->defect_count; i++) {
        const ftex_defect *defect = &texture->defects[i];
        cJSON *item = ftex_json_add_element(defects);
        ftex_json_add_text(item, "rule", ftex_defect_name(defect->kind));
        ftex_json_add_text(item, "severity", ftex_job_is_error(job, defect) ? "error" : "warning");
        ftex_json_add_text(item, "message", defect->message);
        ftex_json_add_text(item, "cause", defect->cause);
        if (defect->mip != FTEX_NO_MIP)
            ftex_json_add_count(item, "mip", (uint64_t)defect->mip);
        ftex_json_add_count(item, "offset", defect->offset);
        ftex_json_add_count(item, "found", defect->found);
        ftex_json_add_count(item, "expected", defect->expected);
    }
}

static void add_header(cJSON *file, const ftex_texture *texture)
{
    const ftex_traits *traits = &texture->traits;
    ftex_json_add_count(file, "file_size", texture->file.size);
    ftex_json_add_text(file, "container", texture->container);
    ftex_json_add_text(file, "format", texture->format ? texture->format->name : NULL);
    ftex_json_add_text(file, "undecodable", texture->undecodable);
    ftex_json_add_count(file, "width", texture->width);
    ftex_json_add_count(file, "height", texture->height);
    ftex_json_add_count(file, "mip_count", texture->mip_count);
    ftex_json_add_count(file, "layer_count", texture->layer_count);
    ftex_json_add_count(file, "face_count", texture->face_count);
    ftex_json_add_text(file, "supercompression", texture->supercompression);
    ftex_json_add_text(file, "swizzle", traits->swizzle[0] ? traits->swizzle : "rgba");
    ftex_json_add_text(file, "orientation", ftex_orientation_name(traits));
    cJSON_AddBoolToObject(file, "premultiplied", traits->premultiplied);
}

cJSON *ftex_dump_json(const ftex_dump_job *job)
{
    const ftex_texture *texture = job->texture;
    const ftex_identity *identity = &job->identity;
    const uint32_t faces = FTEX_MAX(texture->face_count, 1);
    cJSON *file = cJSON_CreateObject();
    ftex_json_add_text(file, "path", job->path);
    if (job->request->has_image) {
        cJSON *image = cJSON_AddObjectToObject(file, "image");
        ftex_json_add_count(image, "index", job->request->image);
        ftex_json_add_text(image, "name", job->image_name);
    }
    add_header(file, texture);
    ftex_json_add_count(file, "layer", job->chain / faces);
    ftex_json_add_text(file, "face", faces > 1 ? ftex_face_name(job->chain % faces) : NULL);
    ftex_json_add_text(file, "role", ftex_role_name(identity->role));
    ftex_json_add_text(file, "role_from", ftex_role_source_name(identity->role_from));
    ftex_json_add_text(file, "layout",
                       identity->role == FTEX_ROLE_NORMAL ? ftex_layout_of(identity->layout)->name
                                                          : NULL);
    if (job->wanted_green) {
        ftex_json_add_text(file, "wanted_convention", ftex_convention_name(job->wanted_green));
        ftex_json_add_text(file, "wanted_by", job->wanted_by);
    }
    if (ftex_texture_vram(texture)) {
        ftex_json_add_count(file, "vram_bytes", ftex_texture_vram(texture));
        ftex_json_add_count(file, "rgba8_vram_bytes", ftex_texture_rgba8_vram(texture));
    }
    add_defects(file, job);
    ftex_dump_add_chain(file, job, job->chain, &job->figures);
    return file;
}
