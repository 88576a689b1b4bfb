#include "project/godot/models.h"

#include <string.h>

#include "project/engine.h"
#include "project/godot/import.h"
#include "support/base/path.h"

static void drop_replaced(const ftex_godot_import *import, ftex_model_part *materials, size_t count)
{
    ftex_table replaced = {0};
    for (size_t i = 0; i < import->replaced_materials.count; i++)
        ftex_table_put(&replaced, import->replaced_materials.items[i], materials);
    for (size_t i = 0; i < count; i++) {
        char *unnamed = ftex_sprintf("material_%zu", i);
        const char *name = materials[i].name && materials[i].name[0] ? materials[i].name : unnamed;
        materials[i].is_dropped = ftex_table_get(&replaced, name) != NULL;
        free(unnamed);
    }
    ftex_table_free(&replaced);
}

/* The image's name, without its folders and its extension and fit for a file; or else its index.
 * The index is added to one that is taken. Owned. */
static char *extracted_name(const char *name, size_t index, const ftex_table *taken)
{
    const char *start = name ? name : "";
    for (const char *at = start; *at; at++)
        start = *at == '/' || *at == '\\' ? at + 1 : start;
    start += strspn(start, " ");
    size_t length = strrchr(start, '.') ? (size_t)(strrchr(start, '.') - start) : strlen(start);
    while (length && start[length - 1] == ' ')
        length--;

    ftex_text text = {0};
    for (size_t i = 0; i < length; i++)
        ftex_text_add_bytes(&text, strchr(":?*\"|%<>", start[i]) ? "_" : start + i, 1);
    if (!length)
        ftex_text_printf(&text, "%zu", index);
    while (ftex_table_get(taken, text.data))
        ftex_text_printf(&text, "_%zu", index);
    return text.data;
}

static ftex_asset *extracted_file(const ftex_asset *model, const char *name)
{
    static const char *const extensions[] = {".png", ".jpg", ".webp"};
    ftex_asset *file = NULL;
    for (size_t i = 0; i < FTEX_COUNT(extensions) && !file; i++) {
        char *whole = ftex_sprintf("%.*s_%s%s", (int)(model->suffix - model->name), model->name,
                                   name, extensions[i]);
        file = ftex_folder_file(model->folder, whole);
        free(whole);
    }
    return file;
}

/* One that is not there yet is judged in the model, from which the next import will take it. */
static void find_extracted(const ftex_asset *model, ftex_model_part *images, size_t count)
{
    ftex_strings names = {0};
    ftex_table taken = {0};
    for (size_t i = 0; i < count; i++) {
        char *name = extracted_name(images[i].name, i, &taken);
        ftex_strings_adopt(&names, name);
        ftex_table_put(&taken, name, name);
        images[i].file = images[i].is_embedded ? extracted_file(model, name) : NULL;
    }
    ftex_table_free(&taken);
    ftex_strings_free(&names);
}

void ftex_godot_import_model(ftex_asset *model, ftex_model_part *materials, size_t material_count,
                             ftex_model_part *images, size_t image_count)
{
    ftex_asset *settings = ftex_asset_companion(model, ".import");
    ftex_read_files(&(ftex_assets){&settings, settings != NULL});
    const ftex_godot_import *import = ftex_parsed(settings);
    if (import)
        drop_replaced(import, materials, material_count);
    if (!import || import->embedded_images == FTEX_GODOT_EXTRACTS_IMAGES)
        find_extracted(model, images, image_count);
    for (size_t i = 0; import && i < material_count; i++)
        materials[i].is_dropped |= import->is_skipped;
    for (size_t i = 0; import && i < image_count; i++)
        images[i].is_dropped =
            images[i].is_embedded && import->embedded_images == FTEX_GODOT_DISCARDS_IMAGES;
}

static bool has_reversed_use(const ftex_description *description)
{
    for (size_t i = 0; i < description->use_count; i++)
        if (description->uses[i].tangents == FTEX_TANGENTS_REVERSED)
            return true;
    return false;
}

void ftex_godot_inherit_tangents(const ftex_asset *image, ftex_description *description)
{
    ftex_description replaced = {0};
    for (size_t i = 0; i < image->linked_by.count; i++) {
        const ftex_link *link = image->linked_by.items[i];
        if (link->is_no_texture && link->detail && link->holder->reader->add_uses)
            link->holder->reader->add_uses(link, &replaced);
    }
    const bool is_reversed = has_reversed_use(&replaced) || has_reversed_use(description);
    for (size_t i = 0; is_reversed && i < description->use_count; i++) {
        ftex_use *use = &description->uses[i];
        if (!use->mesh && !use->shader_green)
            use->tangents = FTEX_TANGENTS_UNKNOWN;
    }
    ftex_description_free(&replaced);
}
