/* Godot 3 and 4: a folder that holds project.godot. */
#include <string.h>

#include "project/engine.h"
#include "project/godot/binary.h"
#include "project/godot/import.h"
#include "project/godot/models.h"
#include "project/godot/resource.h"
#include "project/rules.h"
#include "project/slots.h"
#include "support/base/path.h"

#define PROJECT_FILE "project.godot"
#define INNER_MESH "those of the mesh in its scene are mixed or cannot be read"

const ftex_target ftex_godot_target = FTEX_ENGINE_TARGET("godot");

extern const ftex_project_reader ftex_godot_reader;

static bool wants_import(const char *name)
{
    return ftex_is_for_a_texture(name) || ftex_path_ends_with(name, ".gltf.import") ||
           ftex_path_ends_with(name, ".glb.import");
}

static char *own_folder(const ftex_asset *file)
{
    (void)file;
    return ftex_copy(".");
}

#define RESOURCE                                                                                   \
    .size = sizeof(ftex_godot_resource), .parse = ftex_godot_parse_resource,                       \
    .release = ftex_godot_resource_free
#define SHADER                                                                                     \
    .size = sizeof(ftex_godot_shader), .parse = ftex_godot_parse_shader,                           \
    .release = ftex_godot_shader_free
#define BINARY .size = sizeof(ftex_godot_binary), .parse = ftex_godot_parse_binary

static const ftex_file_type types[] = {
    {.name = ".import",
     .wants = wants_import,
     .size = sizeof(ftex_godot_import),
     .parse = ftex_godot_parse_import,
     .release = ftex_godot_import_free},
    {.name = PROJECT_FILE,
     .size = sizeof(ftex_godot_import),
     .parse = ftex_godot_parse_defaults,
     .release = ftex_godot_import_free,
     .stands_for = own_folder},
    {.name = ".gdignore"},
    {.name = ".tres", RESOURCE},
    {.name = ".tscn", RESOURCE},
    {.name = ".escn", RESOURCE},
    {.name = ".gdshader", SHADER},
    {.name = ".shader", SHADER},
    {.name = ".material", BINARY},
    {.name = ".res", BINARY},
    {.name = ".scn", BINARY},
};

static bool is_root(const ftex_folder *folder)
{
    return ftex_folder_file(folder, PROJECT_FILE);
}

/* Godot sees no dot-folder, and keeps what it has made in .godot or .import. */
static bool leaves_out(const ftex_folder *folder)
{
    return ftex_folder_file(folder, ".gdignore") || ftex_path_name(folder->absolute)[0] == '.';
}

static bool is_in_project(const ftex_asset *asset)
{
    return asset->folder->engine == &ftex_godot_reader;
}

static ftex_asset *settings_of(const ftex_asset *image)
{
    return is_in_project(image) ? ftex_asset_companion(image, ".import") : NULL;
}

static bool has_uid(const ftex_asset *file, const char *uid)
{
    const ftex_godot_resource *resource = ftex_parsed_by(file, ftex_godot_parse_resource);
    const ftex_godot_import *import = file && !resource ? ftex_parsed(settings_of(file)) : NULL;
    const char *own = resource ? resource->uid : import ? import->uid : NULL;
    return own && !strcmp(own, uid);
}

/* The project's files, by uid. */
static ftex_table *uids_of(const ftex_asset *file)
{
    ftex_folder *root = file->folder->engine_root;
    if (!root->engine_state)
        root->engine_state = ftex_alloc_zeroed(1, sizeof(ftex_table));
    return root->engine_state;
}

static void release_uids(void *uids)
{
    ftex_table_free(uids);
    free(uids);
}

/* Where a reference leads. A known uid outranks the path, which goes stale when a file is moved;
 * but the path chooses among copies that have one uid. */
static ftex_link locate(ftex_tree *tree, ftex_asset *holder, const ftex_godot_reference *reference)
{
    static const char scheme[] = "res://";
    const char *path = reference->path ? reference->path : "";
    const char *uid = reference->uid ? reference->uid : path;
    ftex_link link = {.holder = holder, .from = holder->folder};
    if (!strncmp(path, scheme, strlen(scheme))) {
        link.from = holder->folder->engine_root;
        link.path = path + strlen(scheme) + strspn(path + strlen(scheme), "/");
    } else if (path[0] && !strstr(path, "://")) {
        link.path = path;
    }
    if (link.path)
        link.file = ftex_tree_follow(tree, link.from, link.path, NULL, &link.is_inexact);
    ftex_asset *by_uid = ftex_table_get(uids_of(holder), uid);
    if (by_uid)
        return (ftex_link){.holder = holder, .file = has_uid(link.file, uid) ? link.file : by_uid};
    return link;
}

static bool is_hinted_as_normal(ftex_tree *tree, ftex_asset *holder,
                                const ftex_godot_binding *binding)
{
    const ftex_godot_shader *shader = &binding->shader->shader;
    ftex_asset *file = locate(tree, holder, binding->shader).file;
    if (file) {
        const ftex_godot_resource *resource = ftex_parsed_by(file, ftex_godot_parse_resource);
        shader = resource ? &resource->shader : ftex_parsed_by(file, ftex_godot_parse_shader);
        ftex_add_link(tree, (ftex_link){.holder = holder, .file = file, .is_no_texture = true});
    }
    return shader && ftex_godot_hints_normal(shader, binding->uniform);
}

/* A surface whose tangents go sideways is no better with either green, so the others decide. */
static void take_tangents(const bool *is_on, ftex_use *use)
{
    const bool is_up = is_on[FTEX_WAY_UP], is_down = is_on[FTEX_WAY_DOWN];
    if (is_up != is_down && !is_on[FTEX_BOTH_WAYS]) {
        use->tangents = is_up ? FTEX_TANGENTS_USUAL : FTEX_TANGENTS_REVERSED;
        use->mesh = "a mesh";
    } else if (is_up || is_on[FTEX_BOTH_WAYS] || is_on[FTEX_SIDEWAYS]) {
        use->tangents = FTEX_TANGENTS_UNKNOWN;
        use->mesh = INNER_MESH;
    }
}

static void link_binding(ftex_tree *tree, ftex_asset *holder, const ftex_godot_binding *binding)
{
    ftex_link link = locate(tree, holder, binding->texture);
    /* A texture may also be a resource that is generated, or cut from another. */
    const ftex_asset_kind kind = link.file   ? link.file->kind
                                 : link.path ? ftex_asset_kind_of(link.path)
                                             : FTEX_ASSET_OTHER;
    if (kind != FTEX_ASSET_IMAGE && kind != FTEX_ASSET_TEXTURE)
        return;
    if (binding->is_stock) {
        link.use = binding->use;
    } else if (binding->shader && is_hinted_as_normal(tree, holder, binding)) {
        link.use = (ftex_use){.role = FTEX_ROLE_NORMAL, .is_uncertain = true};
    } else {
        if (link.file && ftex_sounds_like_normal(binding->slot))
            ftex_link_hint(tree, holder, link.file, &ftex_godot_target);
        if (link.file) /* for add_custom_uses */
            ftex_add_link(tree, (ftex_link){.holder = holder,
                                            .file = link.file,
                                            .is_no_texture = true,
                                            .detail = binding});
        return;
    }
    if (link.use.role == FTEX_ROLE_NORMAL && link.use.tangents == FTEX_TANGENTS_USUAL)
        take_tangents(binding->texture->is_on, &link.use);
    link.use.target = &ftex_godot_target;
    link.use.slot = binding->slot;
    link.line = binding->line;
    link.detail = binding;
    ftex_add_link(tree, link);
}

/* The editor never takes its mark off again, so that only earns an image a look. */
static void note_import(const ftex_asset *file, const ftex_godot_import *import)
{
    ftex_asset *subject = ftex_subject_of(file);
    if (subject && import->uid)
        ftex_index_by_id(uids_of(file), import->uid, subject);
    if (subject && subject->kind == FTEX_ASSET_IMAGE &&
        (import->is_skipped || import->is_marked_normal))
        subject->interest = import->is_skipped ? FTEX_LINT_NEVER : FTEX_LINT_ALWAYS;
}

static void link_files(ftex_tree *tree, const ftex_assets *files)
{
    ftex_read_files(files);
    for (size_t i = 0; i < files->count; i++) {
        ftex_asset *file = files->items[i];
        const ftex_godot_import *import = ftex_parsed_by(file, ftex_godot_parse_import);
        const ftex_godot_resource *resource = ftex_parsed_by(file, ftex_godot_parse_resource);
        if (import && (import->uid || import->is_skipped || import->is_marked_normal))
            note_import(file, import);
        if (resource && resource->uid)
            ftex_index_by_id(uids_of(file), resource->uid, file);
    }
    for (size_t i = 0; i < files->count; i++) {
        const ftex_godot_resource *resource =
            ftex_parsed_by(files->items[i], ftex_godot_parse_resource);
        for (size_t j = 0; resource && j < resource->binding_count; j++)
            link_binding(tree, files->items[i], &resource->bindings[j]);
    }
}

/* Adds the resource, scene or model that a reference names. An image comes only through a slot. */
static void add_loaded(ftex_tree *tree, ftex_asset *holder, const ftex_godot_reference *reference,
                       ftex_assets *files)
{
    ftex_asset *file = locate(tree, holder, reference).file;
    if (file && file->type && is_in_project(file))
        ftex_assets_add(files, file);
}

static void add_loaded_by_resource(ftex_tree *tree, ftex_asset *file, ftex_assets *files)
{
    ftex_godot_resource *resource = file->parsed, loaded = {0};
    if (resource->is_followed)
        return;
    resource->is_followed = true;
    char *path = ftex_asset_path(file);
    ftex_parse_file(path, ftex_godot_parse_loaded, &loaded, &(ftex_refusal){0});
    for (size_t i = 0; i < loaded.reference_count; i++)
        add_loaded(tree, file, loaded.references[i], files);
    ftex_godot_resource_free(&loaded);
    free(path);
}

static void add_loaded_by_model(ftex_tree *tree, ftex_asset *model, ftex_assets *files)
{
    const ftex_godot_import *import = ftex_parsed(settings_of(model));
    for (size_t i = 0; import && i < import->replacements.count; i++)
        add_loaded(tree, model, &(ftex_godot_reference){.path = import->replacements.items[i]},
                   files);
}

/* A file that is named stands for all that Godot loads with it, however deep. */
static void leads_to(ftex_tree *tree, ftex_asset *asset, bool is_named, ftex_assets *files)
{
    if (!is_named || !asset->type || !is_in_project(asset))
        return;
    size_t next = files->count;
    ftex_assets_add(files, asset);
    while (next < files->count) {
        ftex_asset *file = files->items[next++];
        if (file->type && file->type->parse == ftex_godot_parse_import)
            ftex_assets_add(files, ftex_subject_of(file));
        else if (ftex_parsed_by(file, ftex_godot_parse_resource))
            add_loaded_by_resource(tree, file, files);
        else
            add_loaded_by_model(tree, file, files);
    }
}

static void depends_on(const ftex_asset *texture, ftex_assets *files)
{
    ftex_assets_add(files, settings_of(texture));
}

static bool is_normal_map_in_3d(const ftex_asset *image)
{
    for (size_t i = 0; i < image->linked_by.count; i++) {
        const ftex_link *link = image->linked_by.items[i];
        const bool is_ours = link->use.target == &ftex_godot_target;
        if (link->use.role == FTEX_ROLE_NORMAL &&
            (!is_ours || ((const ftex_godot_binding *)link->detail)->is_3d))
            return true;
    }
    return false;
}

/* A mesh that could not be read comes from a model, whose tangents are often usual and often, as
 * Sketchfab's are, reversed. So it is worth a warning, but only a look can tell. */
static void warn_of_green_on_inner_mesh(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_use *use = evidence->demands->green.use;
    for (size_t i = 0; use && use->mesh && i < findings->count; i++) {
        ftex_finding *finding = &findings->items[i];
        if (finding->rule->number != FTEX_RULE_NORMAL_GREEN_FLIPPED ||
            strcmp(use->mesh, INNER_MESH) != 0)
            continue;
        finding->confidence = FTEX_LIKELY;
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                         "if its bumps look like dents in %s, %s", use->file,
                         evidence->context->import.green_cure);
    }
}

static void check_image(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_asset *image = ((const ftex_description *)evidence->context->facts)->asset;
    const ftex_godot_import *import = ftex_parsed(settings_of(image));
    ftex_qualify_findings(evidence, findings);
    warn_of_green_on_inner_mesh(evidence, findings);
    if (import && import->mips_line && is_normal_map_in_3d(image))
        ftex_report_no_mips(evidence, "turn on mipmaps in the Import dock", import->mips_line,
                            findings);
}

/* Owned. */
static char *green_cure(const ftex_asset *settings, const char *path, ftex_switch invert_y)
{
    const char *turn = invert_y.is_on ? "off" : "on";
    if (!settings)
        return ftex_sprintf("turn %s Process > Normal Map Invert Y in the Import dock, and commit "
                            "the .import file that Godot writes (" FTEX_GODOT_INVERT_Y "=%s)",
                            turn, invert_y.is_on ? "false" : "true");
    if (!invert_y.length)
        return ftex_sprintf("%s has no " FTEX_GODOT_INVERT_Y
                            ", so turn on Process > Normal Map Invert Y "
                            "in Godot 3.4 or later, or invert green in the image",
                            path);
    return ftex_sprintf(
        "turn %s Process > Normal Map Invert Y in the Import dock (" FTEX_GODOT_INVERT_Y
        "=%s in %s)",
        turn, invert_y.is_on ? "false" : "true", path);
}

/* A slot that says nothing gives no role. But once another has made it a normal map, this one takes
 * it for that too, and its shader may count on green as it is. */
static void add_custom_uses(const ftex_asset *image, ftex_description *description)
{
    bool is_normal_map = false;
    for (size_t i = 0; i < description->use_count; i++)
        is_normal_map |= description->uses[i].role == FTEX_ROLE_NORMAL;
    for (size_t i = 0; is_normal_map && i < image->linked_by.count; i++) {
        const ftex_link *link = image->linked_by.items[i];
        if (link->is_no_texture && link->detail && link->holder->reader == &ftex_godot_reader)
            ftex_add_use(description,
                         (ftex_use){.target = &ftex_godot_target,
                                    .file = ftex_keep_path(description, link->holder),
                                    .slot = ((const ftex_godot_binding *)link->detail)->slot,
                                    .role = FTEX_ROLE_NORMAL,
                                    .is_uncertain = true});
    }
}

static void describe(const ftex_asset *asset, ftex_description *description)
{
    static const ftex_project_hooks hooks = {.check = check_image};
    if (!is_in_project(asset) || (asset->kind != FTEX_ASSET_IMAGE && !description->is_embedded))
        return;
    ftex_claim_texture(description, &ftex_godot_target, description->is_embedded ? NULL : &hooks);
    if (description->is_embedded)
        return;
    add_custom_uses(asset, description);
    ftex_godot_inherit_tangents(asset, description);
    const ftex_asset *settings = settings_of(asset);
    const ftex_asset *file =
        settings ? settings : ftex_folder_file(asset->folder->engine_root, PROJECT_FILE);
    const ftex_godot_import *own = ftex_parsed(file);
    if (!own) {
        /* Settings that are broken may or may not invert green. */
        for (size_t i = 0; i < description->use_count; i++) {
            description->uses[i].tangents = FTEX_TANGENTS_UNKNOWN;
            description->uses[i].mesh = NULL;
        }
        return;
    }
    ftex_import *import = &description->context.import;
    *import =
        (ftex_import){.file = ftex_keep_path(description, file),
                      .premultiplies = own->premultiplies,
                      .inverts_green = own->invert_y.is_on,
                      .set_green = settings && own->invert_y.length ? ftex_godot_set_green : NULL};
    memcpy(import->channels, own->channels, sizeof import->channels);
    import->green_cure = ftex_keep(description, green_cure(settings, import->file, own->invert_y));
}

/* A scene spells a path in a line of its own, and from the project's root. */
static void check_links(const ftex_asset *file, ftex_findings *findings)
{
    ftex_check_links(file, findings);
    ftex_table paths = {0};
    for (size_t i = 0; i < file->links.count; i++)
        if (file->links.items[i]->path)
            ftex_table_put(&paths, file->links.items[i]->path, file->links.items[i]);
    for (size_t i = 0; i < findings->count; i++) {
        ftex_finding *finding = &findings->items[i];
        if (finding->rule != ftex_path_case)
            continue;
        const ftex_link *link = ftex_table_get(&paths, finding->detail);
        char *path = ftex_asset_path_from(file->folder->engine_root->absolute, link->file);
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                         "write path=\"res://%s\" in its ext_resource line", path);
        free(path);
    }
    ftex_table_free(&paths);
}

static void check_file(const ftex_asset *file, ftex_description *description,
                       ftex_findings *findings)
{
    (void)description;
    const ftex_godot_binary *binary = ftex_parsed_by(file, ftex_godot_parse_binary);
    if (file->refusal)
        ftex_report_refusal(file->refusal, "Godot cannot load it", findings);
    else if (binary && binary->is_material)
        ftex_report_binary("material", "save it as a .tres file", findings);
    else if (binary && binary->is_scene)
        ftex_report_binary("scene", "save it as a .tscn file", findings);
    else
        check_links(file, findings);
}

const ftex_project_reader ftex_godot_reader = {
    .types = types,
    .type_count = FTEX_COUNT(types),
    .is_root = is_root,
    .leaves_out = leaves_out,
    .release_root = release_uids,
    .import_model = ftex_godot_import_model,
    .link = link_files,
    .leads_to = leads_to,
    .depends_on = depends_on,
    .describe = describe,
    .check = check_file,
};
