/* What would mend a finding. A rule asks for a kind; validate/remedies/table.c settles the rest.
 *
 * No remedy writes over a loose image. None changes a texture's size, format, header flavour,
 * channel layout or mip count unless that is the fault, and none guesses a role or a source's name.
 */
#ifndef FTEX_VALIDATE_REMEDY_H
#define FTEX_VALIDATE_REMEDY_H

#include "inspect/texture/texture.h"

typedef enum ftex_remedy_kind {
    FTEX_REMEDY_NONE,          /* there is nothing to mend */
    FTEX_REMEDY_REWRAP,        /* the same blocks, under a correct header */
    FTEX_REMEDY_RETAG,         /* the same blocks, called `format` */
    FTEX_REMEDY_INVERT_GREEN,  /* Y becomes -Y */
    FTEX_REMEDY_SWAP_XY,       /* X and Y change places */
    FTEX_REMEDY_UNSWIZZLE,     /* X and Y move to red and green, in `format` */
    FTEX_REMEDY_REBUILD_MIPS,  /* from mip 0 */
    FTEX_REMEDY_ENCODE,        /* from the source image */
    FTEX_REMEDY_CHANGE_MASTER, /* the image itself is at fault */
    FTEX_REMEDY_CHANGE_IMPORT, /* the import setting that inverts green is */
    FTEX_REMEDY_EDIT_PROJECT,  /* another project file, a setting or a name is */
    FTEX_REMEDY_RESTORE,       /* the file has to be fetched or copied again */
} ftex_remedy_kind;

typedef struct ftex_remedy_kind_info {
    const char *name;
    bool rewrites_texture;
    bool changes_texels;
} ftex_remedy_kind_info;

static inline const ftex_remedy_kind_info *ftex_remedy_kind_of(ftex_remedy_kind kind)
{
    static const ftex_remedy_kind_info kinds[] = {
        [FTEX_REMEDY_NONE] = {"none", false, false},
        [FTEX_REMEDY_REWRAP] = {"rewrap", true, false},
        [FTEX_REMEDY_RETAG] = {"retag", true, false},
        [FTEX_REMEDY_INVERT_GREEN] = {"invert-green", true, true},
        [FTEX_REMEDY_SWAP_XY] = {"swap-xy", true, true},
        [FTEX_REMEDY_UNSWIZZLE] = {"unswizzle", true, true},
        [FTEX_REMEDY_REBUILD_MIPS] = {"rebuild-mips", true, true},
        [FTEX_REMEDY_ENCODE] = {"encode", true, true},
        [FTEX_REMEDY_CHANGE_MASTER] = {"change-master", false, false},
        [FTEX_REMEDY_CHANGE_IMPORT] = {"change-import", false, false},
        [FTEX_REMEDY_EDIT_PROJECT] = {"edit-project", false, false},
        [FTEX_REMEDY_RESTORE] = {"restore", false, false},
    };
    return &kinds[kind];
}

typedef enum ftex_remedy_means {
    FTEX_BY_HAND,
    FTEX_BY_COMMAND,
    FTEX_BY_UNSAFE_FIX,
    FTEX_BY_FIX,
} ftex_remedy_means;

static inline const char *ftex_remedy_means_name(ftex_remedy_means by)
{
    static const char *const names[] = {[FTEX_BY_HAND] = "hand",
                                        [FTEX_BY_COMMAND] = "command",
                                        [FTEX_BY_UNSAFE_FIX] = "unsafe-fix",
                                        [FTEX_BY_FIX] = "fix"};
    return names[by];
}

typedef struct ftex_remedy {
    ftex_remedy_kind kind;
    ftex_remedy_kind asked; /* once it is settled: the kind that the rule asked for */
    ftex_remedy_means by;
    bool needs_a_person; /* the rule says so, and gives the words: see ftex_fix_by_hand */
    /* What the texture is to be. A rule sets only what is at fault. Afterwards, NULL or 0 means
     * that nothing says. */
    const ftex_format *format;
    uint32_t width, height, mip_count;
    bool inverts_green;      /* after a swap */
    ftex_layout layout;      /* in which X and Y now lie */
    ftex_defect_kind defect; /* that rewrapping mends */
} ftex_remedy;

/* A remedy in words. The strings are owned, and all but the first may be NULL. */
typedef struct ftex_advice {
    char *fix;
    char *lasting_cure; /* what has to change for the fix to outlast the next build */
    char *command;      /* for a POSIX shell; it runs as it stands */
    char *obstacle;     /* why --fix does not mend it after all: "--fix cannot mend it: ..." */
} ftex_advice;

#endif
