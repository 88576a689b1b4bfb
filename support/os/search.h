/* Turns the paths that a user gave into a list of files. */
#ifndef FTEX_SUPPORT_SEARCH_H
#define FTEX_SUPPORT_SEARCH_H

#include "support/base/text.h"
#include "support/os/store.h"

typedef bool ftex_name_filter(const char *name);

typedef struct ftex_found {
    char *path;
    const char *relative; /* within `path`: below the searched folder, or a named file's name */
    bool named;           /* given by the user, not found in a folder */
    bool is_excluded;     /* and listed only because it leads to others */
} ftex_found;

typedef struct ftex_search {
    ftex_found *files;
    size_t count;
    ftex_strings problems; /* "PATH: cause" for each path or folder that could not be read */
    size_t skipped;        /* folders and wanted files that were left out */
    /* May be set first, to leave out more than the excludes do. */
    bool (*leaves_out)(void *context, const char *path);
    /* These two may be set first by a caller that would otherwise list the same folders again. Any
     * thread digests a folder's listing; then the search's thread hands the result over, before it
     * asks about anything in that folder. It leaves out a folder for which that gives false. */
    void *(*digest)(const ftex_listing *listing);
    bool (*take_note)(void *context, const char *folder, void *digested);
    void *context;
    ftex_name_filter *leads_to_others; /* may be set first: a named file that this takes is listed
                                          even if excluded */
    bool takes_standard_input;         /* may be set first: "-" is then listed as a named file */
    bool enters_bundles;               /* may be set first: else only a named archive is entered */
    /* May be set first: as files, and not as problems. A zip file in an archive is then listed too.
     */
    bool lists_refused_archives;
} ftex_search;

/* Adds `path` to a search that started zeroed: the wanted files below it, sorted, if it is a
 * folder or an archive; else itself, whatever its name. Leaves out dot-folders, node_modules, CMake
 * build trees and whatever matches an exclude glob. Follows links, and enters each folder once. A
 * link that leads nowhere is a problem if it may have led to a folder. A wanted name that is such a
 * link or a FIFO is listed, so that opening it fails aloud. */
void ftex_search_add(ftex_search *search, const char *path, ftex_name_filter *wanted,
                     const ftex_strings *excludes);

void ftex_search_free(ftex_search *search);

/* Whether this is the name under which Git, Mercurial or Subversion keeps its own data. A search
 * leaves that out without counting it, since nobody would miss it. */
bool ftex_is_version_control(const char *name);

/* Whether a search would leave out a file that it met. `relative` is as in ftex_found. */
bool ftex_search_excludes(const ftex_search *search, const ftex_strings *excludes, const char *path,
                          const char *relative);

#endif
