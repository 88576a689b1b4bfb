/* Files as the tools see them: those on the disk, and those in archives. An archive is a folder in
 * a path, as in game.forgepak/props/wall.ftex; one inside another is only a file. Any thread may
 * call these. An archive's list of entries is read once, and kept until the process ends. */
#ifndef FTEX_SUPPORT_STORE_H
#define FTEX_SUPPORT_STORE_H

#include "support/base/text.h"
#include "support/os/json_reader.h"
#include "support/os/os.h"

/* Lets ftex_input_open, and all that is built on it, reach into archives. */
void ftex_store_start(void);

/* As ftex_os_stat. An archive itself is a regular file, and an entry has no identity. */
bool ftex_store_stat(const char *path, ftex_file_info *info, ftex_error *error);

/* Whether it has the name of an archive that counts wherever it is found: a .forgepak. */
bool ftex_is_bundle_name(const char *name);

/* Whether it has one of the names that games give to zip files. */
bool ftex_is_zip_name(const char *name);

/* Whether a file on the disk has a bundle's name, or starts as a zip file or a bundle does. */
bool ftex_is_archive(const char *path);

/* The length of the start of a path that names the archive in which it lies; 0 if there is none. */
size_t ftex_archive_path_length(const char *path);

/* Why an archive's entries cannot be listed, or NULL if they can. Those of a bundle inside
 * another archive never can. */
const ftex_refusal *ftex_archive_refusal(const char *path, bool *is_cut_short);

/* What a folder holds, kept so that it can be gone through more than once. */
typedef struct ftex_listing {
    ftex_text entries;
    bool is_in_archive; /* or is one */
    bool is_complete;
    ftex_error error; /* if it is not */
} ftex_listing;

/* Of a folder or an archive. Release `entries.data` with free(). */
ftex_listing ftex_list_folder(const char *folder);

void ftex_listing_visit(const ftex_listing *listing, ftex_entry_visitor *visit, void *context);

#endif
