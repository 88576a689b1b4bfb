/* Paths as URI references. The results are owned. */
#ifndef FTEX_SUPPORT_URI_H
#define FTEX_SUPPORT_URI_H

/* Percent-encoded; a relative path gives a relative reference. */
char *ftex_path_to_uri(const char *path);
char *ftex_path_from_uri(const char *reference); /* undoes %XX */

#endif
