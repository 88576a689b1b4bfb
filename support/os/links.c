#include "support/os/links.h"

#include <stdlib.h>
#include <string.h>

#include "support/base/path.h"
#include "support/os/os.h"

char *ftex_follow_links(const char *path, ftex_error *error)
{
    char *real = ftex_os_real_path(path[0] ? path : ".");
    if (real)
        return real;
    char *folder = ftex_path_folder(path);
    if (ftex_os_is_link(path))
        ftex_error_set(error, "the link %s leads nowhere", path);
    else if (strcmp(folder, path) == 0)
        ftex_error_set(error, "its folder cannot be reached");
    else
        real = ftex_follow_links(folder, error);
    char *whole = real ? ftex_path_resolve(real, ftex_path_name(path)) : NULL;
    free(real);
    free(folder);
    return whole;
}

char *ftex_follow_links_within(const char *path, const char *within, ftex_error *error)
{
    char *top = ftex_follow_links(within, error);
    char *real = top ? ftex_follow_links(path, error) : NULL;
    if (real && !ftex_path_below(top, real)) {
        ftex_error_set(error, "a link leads there, outside %s", within);
        free(real);
        real = NULL;
    }
    free(top);
    return real;
}

char *ftex_real_path_below(const char *outer, const char *inner)
{
    char *top = ftex_os_real_path(outer), *place = ftex_os_real_path(inner);
    const char *below = top && place ? ftex_path_below(top, place) : NULL;
    char *way = below ? ftex_path_join(below, "") : NULL;
    free(top);
    free(place);
    return way;
}
