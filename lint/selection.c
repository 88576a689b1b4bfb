/* Goes in waves: each gathers the facts about its files at once, makes jobs of them, and lists what
 * they lead to as the next. */
#include "lint/selection.h"

#include <string.h>

#include "inspect/image/image.h"
#include "lint/configs.h"
#include "support/base/path.h"
#include "support/cli/standard_input.h"

enum { IS_LISTED = 1, IS_NAMED = 2, HAS_JOB = 4 }; /* an asset's marks */

typedef struct candidate {
    ftex_asset *asset, *listed;
    const ftex_found *found; /* that is it, or that led to it */
    bool is_found;
} candidate;

typedef struct wave {
    candidate *items;
    size_t count;
} wave;

bool ftex_has_job(const ftex_asset *asset)
{
    return asset->marks & HAS_JOB;
}

static void add_candidate(wave *next, ftex_asset *asset, const ftex_found *found)
{
    if (!asset || asset->marks & IS_LISTED)
        return;
    asset->marks |= IS_LISTED;
    FTEX_PUSH(next->items, next->count, (candidate){asset, asset, found, false});
}

/* Takes over the list. */
static void add_candidates(wave *next, ftex_assets assets, const ftex_found *found)
{
    for (size_t i = 0; i < assets.count; i++)
        add_candidate(next, assets.items[i], found);
    free(assets.items);
}

static bool is_excluded(const ftex_plan *plan, const char *path, const ftex_found *found)
{
    size_t root = found->named ? 0 : (size_t)(found->relative - found->path);
    const char *relative = strncmp(path, found->path, root) == 0 ? path + root : path;
    return ftex_search_excludes(&plan->search, &plan->options->arguments.excludes, path, relative);
}

static void add_job(ftex_plan *plan, const candidate *file, ftex_job_kind kind)
{
    const bool has_other_name = file->asset != file->listed;
    char *own_path = !file->is_found || has_other_name ? ftex_asset_path(file->asset) : NULL;
    const bool is_own_excluded = own_path && is_excluded(plan, own_path, file->found);
    if (file->is_found ? !file->found->is_excluded : !is_own_excluded) {
        file->asset->marks |= HAS_JOB;
        FTEX_PUSH(plan->jobs, plan->job_count,
                  (ftex_job){.asset = file->asset,
                             .listed = file->listed,
                             .path = file->is_found ? file->found->path : ftex_copy(own_path),
                             .config = ftex_config_for(plan, file->listed->folder),
                             .found = file->found,
                             .kind = kind,
                             .is_named = file->asset->marks & IS_NAMED,
                             .is_excluded_by_own_name = is_own_excluded,
                             .in_shard = true});
    }
    free(own_path);
}

static void ask_readers_what_it_leads_to(ftex_tree *tree, ftex_asset *asset, ftex_assets *files)
{
    for (size_t i = 0; i < ftex_reader_count; i++)
        if (ftex_readers[i]->leads_to)
            ftex_readers[i]->leads_to(tree, asset, asset->marks & IS_NAMED, files);
}

static void lead_on(ftex_plan *plan, const candidate *file, wave *next)
{
    const ftex_asset *asset = file->asset;
    for (size_t i = 0; i < asset->links.count; i++) {
        const ftex_link *link = asset->links.items[i];
        add_candidate(next, link->via, file->found);
        add_candidate(next, link->texture, file->found);
        add_candidate(next, link->texture || link->is_no_texture ? NULL : link->file, file->found);
    }
    for (size_t i = 0; file->is_found && i < asset->linked_by.count; i++)
        if (asset->linked_by.items[i]->is_no_texture)
            add_candidate(next, asset->linked_by.items[i]->holder, file->found);
    ftex_assets others = {0};
    ask_readers_what_it_leads_to(plan->tree, file->asset, &others);
    add_candidates(next, others, file->found);
}

static ftex_role role_in_config(ftex_plan *plan, const ftex_asset *image)
{
    const ftex_config_file *file = ftex_config_for(plan, image->folder);
    if (!file)
        return FTEX_ROLE_UNKNOWN;
    char *path = ftex_asset_path_from(file->folder, image);
    const ftex_settings settings = ftex_config_settings(&file->config, path);
    free(settings.rules);
    free(path);
    return settings.role.role;
}

/* An image that we cannot decode is worth a word only where an engine will take it as it is. */
static bool is_known_as_normal_map(ftex_plan *plan, const ftex_asset *image)
{
    const ftex_role stated = role_in_config(plan, image);
    if (stated && ftex_is_image_name(image->name))
        return stated == FTEX_ROLE_NORMAL;
    bool is_used = false;
    for (size_t i = 0; i < image->linked_by.count; i++) {
        const ftex_link *link = image->linked_by.items[i];
        if (link->use.role == FTEX_ROLE_NORMAL)
            return true;
        is_used |= link->use.role || link->use.slot;
    }
    return !is_used && (ftex_is_image_name(image->name) || image->folder->engine) &&
           ftex_hint_of_name(image->name).role == FTEX_ROLE_NORMAL;
}

/* A model or an engine loads the very image that it names, whatever else has been made from it. */
static bool is_loaded_itself(const ftex_asset *image)
{
    for (size_t i = 0; i < image->linked_by.count; i++) {
        const ftex_link *link = image->linked_by.items[i];
        if (!link->texture && !link->is_fallback && !link->is_no_texture)
            return true;
    }
    return false;
}

/* Adds what is made from an image to the next wave, and says whether any texture is. */
static bool lead_to_made(ftex_plan *plan, const candidate *file, bool is_wanted, wave *next)
{
    ftex_assets made = {0};
    ftex_add_made_from(plan->tree, file->asset, &made);
    bool has_texture = false;
    for (size_t i = 0, count = made.count; i < made.count; i++) {
        ftex_asset *asset = made.items[i];
        has_texture |= asset->kind == FTEX_ASSET_TEXTURE;
        if (i >= count)
            continue;
        if (asset->type)
            ask_readers_what_it_leads_to(plan->tree, asset, &made);
        if (is_wanted || asset->folder != file->asset->folder)
            add_candidate(next, asset, file->found);
    }
    free(made.items);
    return has_texture;
}

/* An image stands for the textures made from it. Only if there are none is it linted itself, so
 * that its fault is reported once. */
static void choose_image(ftex_plan *plan, const candidate *file, wave *next)
{
    const ftex_asset *image = file->asset;
    const bool is_named = image->marks & IS_NAMED;
    const bool is_wanted =
        is_named || image->interest == FTEX_LINT_ALWAYS || is_known_as_normal_map(plan, image);
    const bool has_texture = lead_to_made(plan, file, is_wanted, next);
    const bool is_copy = image->interest == FTEX_LINT_IF_NAMED || image->mapped.image;
    const bool has_substitute = has_texture || (is_copy && !is_named && !image->folder->engine);
    if ((has_substitute && !is_loaded_itself(image)) || image->interest == FTEX_LINT_NEVER)
        return;
    if (is_wanted || image->interest == FTEX_LINT_AT_A_GLANCE)
        add_job(plan, file, is_wanted ? FTEX_JOB_TEXTURE : FTEX_JOB_GLANCE);
}

static bool is_image(const candidate *file)
{
    return file->asset->kind == FTEX_ASSET_IMAGE || (!file->asset->kind && !file->is_found);
}

static void choose_other(ftex_plan *plan, const candidate *file)
{
    const ftex_asset *asset = file->asset;
    const bool is_named = asset->marks & IS_NAMED;
    bool is_cut_short;
    if (asset->type && asset->parsed)
        add_job(plan, file, FTEX_JOB_PROJECT_FILE);
    else if (!asset->kind && ((asset->folder->archive && ftex_is_zip_name(asset->name)) ||
                              ((is_named || ftex_is_bundle_name(asset->name)) &&
                               ftex_archive_refusal(file->found->path, &is_cut_short))))
        add_job(plan, file, FTEX_JOB_ARCHIVE);
    else if (asset->kind == FTEX_ASSET_TEXTURE
                 ? asset->interest != FTEX_LINT_NEVER &&
                       (is_named || asset->interest != FTEX_LINT_IF_NAMED)
                 : is_named && !(asset->type && (asset->type->parse || asset->linked_by.count)))
        add_job(plan, file, FTEX_JOB_TEXTURE);
}

static void gather(ftex_plan *plan, const wave *files)
{
    ftex_assets on_disk = {0};
    for (size_t i = 0; i < files->count; i++)
        if (!files->items[i].is_found || !ftex_is_standard_input(files->items[i].found->path))
            ftex_assets_add(&on_disk, files->items[i].asset);
    ftex_project_gather(plan->tree, &on_disk);
    free(on_disk.items);
}

/* Takes over one wave, and gives the next. */
static wave choose(ftex_plan *plan, wave files)
{
    wave next = {0};
    gather(plan, &files);
    for (size_t i = 0; i < files.count; i++)
        if (!is_image(&files.items[i]))
            choose_other(plan, &files.items[i]);
    for (size_t i = 0; i < files.count; i++) {
        lead_on(plan, &files.items[i], &next);
        if (is_image(&files.items[i]))
            choose_image(plan, &files.items[i], &next);
    }
    free(files.items);
    return next;
}

static wave found_files(ftex_plan *plan)
{
    wave files = {0};
    ftex_assets listed = ftex_tree_assets(plan->tree, &plan->search);
    for (size_t i = 0; i < listed.count; i++) {
        const ftex_found *found = &plan->search.files[i];
        ftex_asset *asset = ftex_tree_real_asset(plan->tree, listed.items[i]);
        if (!(asset->marks & IS_LISTED))
            FTEX_PUSH(files.items, files.count, (candidate){asset, listed.items[i], found, true});
        asset->marks |= IS_LISTED | (found->named ? IS_NAMED : 0);
    }
    free(listed.items);
    return files;
}

/* The files whose faults keep an engine from a texture, so that it fails when linted alone. */
static void add_depended_on(const ftex_job *job, wave *files)
{
    ftex_assets others = {0};
    for (size_t i = 0; i < ftex_reader_count; i++)
        if (ftex_readers[i]->depends_on)
            ftex_readers[i]->depends_on(job->asset, &others);
    for (size_t i = 0; i < job->asset->linked_by.count; i++)
        if (job->asset->linked_by.items[i]->is_inexact)
            ftex_assets_add(&others, job->asset->linked_by.items[i]->holder);
    ftex_assets_sort(&others);
    add_candidates(files, others, job->found);
}

/* A file that cannot be read may have had a say about any texture of its project. One far above,
 * outside any project, is more likely a stray download. */
static void add_refused_files(const ftex_tree *tree, const ftex_found *found, wave *files)
{
    ftex_assets refused = {0};
    for (size_t i = 0; i < tree->folder_count; i++) {
        const ftex_folder *folder = tree->folders[i];
        const bool counts = folder->marked || (folder->top && folder->top->marked);
        for (size_t j = 0; counts && j < folder->assets.count; j++) {
            ftex_asset *file = folder->assets.items[j];
            ftex_assets_add(&refused,
                            file->refusal && !file->type->describes_its_stem ? file : NULL);
        }
    }
    ftex_assets_sort(&refused);
    add_candidates(files, refused, found);
}

static void add_causes(ftex_plan *plan)
{
    wave files = {0};
    const ftex_found *first = NULL;
    for (const ftex_job *job = plan->jobs; job && job < plan->jobs + plan->job_count; job++) {
        if (job->kind != FTEX_JOB_TEXTURE || ftex_is_standard_input(job->path))
            continue;
        ftex_folder *folder = job->asset->folder;
        (folder->top ? folder->top : folder)->marked = true;
        first = first ? first : job->found;
        add_depended_on(job, &files);
    }
    if (first)
        add_refused_files(plan->tree, first, &files);
    gather(plan, &files);
    for (size_t i = 0; i < files.count; i++)
        if (files.items[i].asset->parsed)
            add_job(plan, &files.items[i], FTEX_JOB_PROJECT_FILE);
    free(files.items);
}

void ftex_select_jobs(ftex_plan *plan)
{
    for (wave files = found_files(plan); files.count;)
        files = choose(plan, files);
    add_causes(plan);
}
