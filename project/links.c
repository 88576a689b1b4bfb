#include "project/links.h"

#include <string.h>

static void file_under(ftex_asset *asset, ftex_link *link)
{
    if (asset && link->holder->folder->repository == asset->folder->repository)
        FTEX_PUSH(asset->linked_by.items, asset->linked_by.count, link);
}

void ftex_set_link_file(ftex_link *link, ftex_asset *file)
{
    link->file = file;
    link->is_followed = true;
    if (link->file && link->file->kind == FTEX_ASSET_TEXTURE && !link->is_no_texture)
        link->texture = link->file;
    file_under(link->file, link);
}

ftex_link *ftex_add_link(ftex_tree *tree, ftex_link link)
{
    ftex_link *kept = memcpy(ftex_alloc(sizeof link), &link, sizeof link);
    ftex_links *list = &kept->holder->links;
    FTEX_PUSH(list->items, list->count, kept);
    kept->from = kept->from ? kept->from : kept->holder->folder;
    if (kept->file || !kept->path) {
        ftex_set_link_file(kept, kept->file);
        return kept;
    }
    /* It can lead only to textures in or below the folder that it names. So it waits there, and
     * nothing is read for it, until something in that place is asked about. */
    ftex_folder *to = ftex_tree_follow_to_folder(tree, kept->from, kept->path);
    list = to && !to->is_asked_about ? &to->waiting : &tree->due;
    FTEX_PUSH(list->items, list->count, kept);
    return kept;
}

void ftex_lead_link_on(ftex_link *link, ftex_asset *via, ftex_asset *texture)
{
    link->via = via;
    link->texture = texture;
    file_under(via, link);
    file_under(texture != link->file ? texture : NULL, link);
}

bool ftex_is_named_by_slot(const ftex_asset *asset)
{
    for (size_t i = 0; i < asset->linked_by.count; i++)
        if (asset->linked_by.items[i]->file == asset && asset->linked_by.items[i]->use.slot)
            return true;
    return false;
}

static void follow_all(ftex_tree *tree, const ftex_links *links, ftex_links *followed)
{
    for (size_t i = 0; i < links->count; i++) {
        ftex_link *link = links->items[i];
        if (link->is_followed)
            continue;
        ftex_asset *file = ftex_tree_follow(tree, link->from, link->path, NULL, &link->is_inexact);
        if (!file && link->takes_any_name)
            file = ftex_tree_follow_to_unlisted(tree, link->from, link->path);
        ftex_set_link_file(link, file);
        FTEX_PUSH(followed->items, followed->count, link);
    }
}

ftex_links ftex_follow_links_to(ftex_tree *tree, const ftex_assets *asked)
{
    ftex_links followed = {0};
    for (size_t i = 0; i < asked->count; i++) {
        const ftex_asset *asset = asked->items[i];
        for (ftex_folder *at = asset->folder; at && !at->is_asked_about; at = at->above) {
            at->is_asked_about = true;
            follow_all(tree, &at->waiting, &followed);
        }
        follow_all(tree, &asset->links, &followed);
    }
    follow_all(tree, &tree->due, &followed);
    free(tree->due.items);
    tree->due = (ftex_links){0};
    return followed;
}
