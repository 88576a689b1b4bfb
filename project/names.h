/* What a file's name alone says that it is. */
#ifndef FTEX_PROJECT_NAMES_H
#define FTEX_PROJECT_NAMES_H

#include "project/reader.h"

typedef struct ftex_name_meaning {
    ftex_asset_kind kind;
    const ftex_project_reader *reader; /* these two for a project file */
    const ftex_file_type *type;
} ftex_name_meaning;

ftex_name_meaning ftex_meaning_of(const char *name);

/* Its extension, or the longer suffix of a reader's type, such as ".meta.json". */
const char *ftex_suffix_of(const char *name);

#endif
