/* What would mend a finding. A rule asks for a kind; ftex_advise settles the rest.
 *
 * No remedy writes over an image, or over any file but the faulty texture and its own intermediate.
 * None changes a texture's size, format, header flavour, channel layout or mip count unless that is
 * the fault, and none guesses a role or a source's name. */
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
    FTEX_REMEDY_EDIT_PROJECT,  /* a sidecar, material, setting or name is */
    FTEX_REMEDY_RESTORE,       /* the file has to be fetched or copied again */
} ftex_remedy_kind;

typedef enum ftex_remedy_means {
    FTEX_BY_HAND,
    FTEX_BY_COMMAND,
    FTEX_BY_UNSAFE_FIX,
    FTEX_BY_FIX,
} ftex_remedy_means;

typedef struct ftex_remedy {
    ftex_remedy_kind kind;
    ftex_remedy_means by;
    /* What the texture is to be. A rule sets only what is at fault. Afterwards, NULL or 0 means
     * that nothing says. */
    const ftex_format *format;
    uint32_t width, height, mip_count;
    bool inverts_green;      /* after a swap */
    ftex_layout layout;      /* to unswizzle from */
    ftex_defect_kind defect; /* that rewrapping mends */
    char *command;           /* owned; for a POSIX shell, or NULL if none runs as it stands */
} ftex_remedy;

static inline const char *ftex_remedy_kind_name(ftex_remedy_kind kind)
{
    static const char *const names[] = {
        "none",         "rewrap", "retag",         "invert-green", "swap-xy", "unswizzle",
        "rebuild-mips", "encode", "change-master", "edit-project", "restore"};
    return names[kind];
}

static inline const char *ftex_remedy_means_name(ftex_remedy_means by)
{
    static const char *const names[] = {"hand", "command", "unsafe-fix", "fix"};
    return names[by];
}

#endif
