/* What a folder holds, kept so that many can be listed at once and gone through later. */
#ifndef FTEX_SUPPORT_LISTING_H
#define FTEX_SUPPORT_LISTING_H

#include "support/base/text.h"
#include "support/os/os.h"

typedef struct ftex_listing {
    ftex_text entries;
    bool is_complete;
    ftex_error error; /* if it is not */
} ftex_listing;

/* Lists each folder, on all threads. Gives an array for ftex_listings_free. */
ftex_listing *ftex_list_folders(const ftex_strings *folders);
void ftex_listings_free(ftex_listing *listings, size_t count);

/* Does what ftex_os_list would have done. */
bool ftex_listing_visit(const ftex_listing *listing, ftex_entry_visitor *visit, void *context,
                        ftex_error *error);

#endif
