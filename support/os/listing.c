#include "support/os/listing.h"

#include <string.h>

/* An entry is these two bytes, then its name and a NUL. */
enum { KIND, IS_LINK, NAME };

static void keep_entry(void *entries, const char *name, ftex_file_kind kind, bool is_link)
{
    const uint8_t facts[NAME] = {[KIND] = (uint8_t)kind, [IS_LINK] = is_link};
    ftex_text_add_bytes(entries, facts, sizeof facts);
    ftex_text_add_bytes(entries, name, strlen(name) + 1);
}

ftex_listing ftex_list_folder(const char *folder)
{
    ftex_listing listing = {0};
    listing.is_complete = ftex_os_list(folder, keep_entry, &listing.entries, &listing.error);
    return listing;
}

void ftex_listing_visit(const ftex_listing *listing, ftex_entry_visitor *visit, void *context)
{
    for (size_t at = 0; at < listing->entries.length;) {
        const char *entry = listing->entries.data + at;
        visit(context, entry + NAME, (ftex_file_kind)entry[KIND], entry[IS_LINK]);
        at += NAME + strlen(entry + NAME) + 1;
    }
}
