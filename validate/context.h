/* All that the judge is given beside a texture's bytes, as values. Zeroed but for its name, a
 * context says nothing. Everything is borrowed, and any pointer but the name may be NULL.
 * Whatever is added here, or to a use, needs a place in the key of lint/cache/key.c. */
#ifndef FTEX_VALIDATE_CONTEXT_H
#define FTEX_VALIDATE_CONTEXT_H

#include "validate/policy.h"
#include "validate/source.h"
#include "validate/use.h"

/* Where a texture lies, which limits its remedies. */
typedef enum ftex_storage {
    FTEX_OWN_FILE,   /* a texture may be written again; an image never is */
    FTEX_EMBEDDED,   /* in a model or in memory: either may be, but no command can name it */
    FTEX_UNWRITABLE, /* on standard input, or in an archive */
    FTEX_BUILD_STEP, /* on the way to another texture: it is made again, and takes no VRAM */
} ftex_storage;

/* What the project says that the texture is to be. */
typedef struct ftex_expected_shape {
    uint32_t width, height; /* 0 unless both are stated */
    bool has_no_mips;
} ftex_expected_shape;

struct ftex_evidence;
struct ftex_case;

/* What a project reader adds, from the context's `facts`. Each may be NULL. */
typedef struct ftex_project_hooks {
    /* Its own rules, after the judge's and before resolution. The evidence has no chain. Its
     * texture is the stored one, of which only the header may be read; there is none if the file is
     * one of the project's own or the texture is missing. */
    void (*check)(const struct ftex_evidence *evidence, ftex_findings *findings);

    /* These are for the remedies, and each gives an owned string or NULL. */

    /* A command that encodes the texture as the remedy says, and changes nothing else. */
    char *(*encode_command)(const struct ftex_case *known);
    /* What has to change for the remedy to outlast the next build. */
    char *(*lasting_cure)(const struct ftex_case *known);
} ftex_project_hooks;

typedef struct ftex_context {
    const char *name; /* its path: it hints at a role, and commands name it */
    ftex_storage storage;
    /* An engine that loads it for every use. Without one, the strictest of the uses' targets
     * counts, and without those, the generic one. */
    const struct ftex_target *target;
    const ftex_use *uses; /* among equals, the earlier one is named */
    size_t use_count;
    ftex_import import;
    ftex_expected_shape expected;
    ftex_given_source source;
    ftex_policy policy;

    const ftex_project_hooks *hooks;
    const void *facts; /* which only the hooks read */
} ftex_context;

#endif
