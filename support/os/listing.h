/* What a folder holds, kept so that it can be gone through more than once. */
#ifndef FTEX_SUPPORT_LISTING_H
#define FTEX_SUPPORT_LISTING_H

#include "support/base/text.h"
#include "support/os/os.h"

typedef struct ftex_listing {
    ftex_text entries;
    bool is_complete;
    ftex_error error; /* if it is not */
} ftex_listing;

/* Release `entries.data` with free(). */
ftex_listing ftex_list_folder(const char *folder);

void ftex_listing_visit(const ftex_listing *listing, ftex_entry_visitor *visit, void *context);

#endif
