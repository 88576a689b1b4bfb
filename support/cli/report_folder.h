/* The folder of `--report DIR`: index.html, report.json, and one subfolder of pictures. Nothing in
 * it that is somebody else's is replaced or removed, and nothing of an earlier run stays. */
#ifndef FTEX_SUPPORT_REPORT_FOLDER_H
#define FTEX_SUPPORT_REPORT_FOLDER_H

#include "support/os/search.h"

typedef struct ftex_report_folder {
    struct ftex_leftover *leftovers; /* folders come after what they hold */
    size_t count;
} ftex_report_folder;

/* Call before writing. Changes nothing, and ends the process with a usage error if a file there is
 * not ours to replace. `is_ours` knows the names that reports give to files below `subfolder`. */
ftex_report_folder ftex_report_folder_open(const char *folder, const char *subfolder,
                                           ftex_name_filter *is_ours);

/* Once the new index is `in_place`, removes the earlier runs' files that this one did not write
 * again, and the folders that that empties. Frees the rest either way. */
void ftex_report_folder_close(ftex_report_folder *report, bool in_place);

#endif
