#include "support/os/listing.h"

#include <string.h>

#include "support/base/memory.h"
#include "support/os/parallel.h"

/* An entry is these two bytes, then its name and a NUL. */
enum { KIND, IS_LINK, NAME };

typedef struct request {
    const ftex_strings *folders;
    ftex_listing *listings;
} request;

static void keep_entry(void *entries, const char *name, ftex_file_kind kind, bool is_link)
{
    const uint8_t facts[NAME] = {[KIND] = (uint8_t)kind, [IS_LINK] = is_link};
    ftex_text_add_bytes(entries, facts, sizeof facts);
    ftex_text_add_bytes(entries, name, strlen(name) + 1);
}

static void list_folder(void *context, size_t index)
{
    const request *asked = context;
    ftex_listing *listing = &asked->listings[index];
    listing->is_complete =
        ftex_os_list(asked->folders->items[index], keep_entry, &listing->entries, &listing->error);
}

ftex_listing *ftex_list_folders(const ftex_strings *folders)
{
    request asked = {folders, ftex_alloc_zeroed(folders->count, sizeof(ftex_listing))};
    ftex_parallel_for(folders->count, list_folder, &asked);
    return asked.listings;
}

void ftex_listings_free(ftex_listing *listings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(listings[i].entries.data);
    free(listings);
}

bool ftex_listing_visit(const ftex_listing *listing, ftex_entry_visitor *visit, void *context,
                        ftex_error *error)
{
    for (size_t at = 0; at < listing->entries.length;) {
        const char *entry = listing->entries.data + at;
        visit(context, entry + NAME, (ftex_file_kind)entry[KIND], entry[IS_LINK]);
        at += NAME + strlen(entry + NAME) + 1;
    }
    if (!listing->is_complete)
        *error = listing->error;
    return listing->is_complete;
}
