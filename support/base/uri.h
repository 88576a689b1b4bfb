/* URI references: paths, and data. `char *` results are owned. */
#ifndef FTEX_SUPPORT_URI_H
#define FTEX_SUPPORT_URI_H

#include "support/base/base.h"

/* Percent-encoded; a relative path gives a relative reference. */
char *ftex_path_to_uri(const char *path);
char *ftex_path_from_uri(const char *reference); /* undoes %XX */

/* Whether it starts with a scheme, such as "data:", in any letter case. Accepts NULL. */
bool ftex_uri_has_scheme(const char *uri, const char *scheme);

/* The bytes of a data URI, of which any range can be read without the rest. */
typedef struct ftex_data_uri {
    const char *payload; /* with no %XX left; NULL if the URI holds no data */
    bool is_base64;
    uint64_t size; /* of the bytes */
    char *owned;
} ftex_data_uri;

/* Borrows the URI, which may be NULL or of any other kind. Close it whatever the result. */
bool ftex_data_uri_open(ftex_data_uri *data, const char *uri);
void ftex_data_uri_close(ftex_data_uri *data);

/* The range must lie inside the data. False if its digits are not base64. */
bool ftex_data_uri_read(const ftex_data_uri *data, uint64_t offset, uint8_t *bytes, size_t size);

/* Writes four digits for each three bytes, pads the last four with '=', and adds no NUL. */
void ftex_base64_encode(const uint8_t *bytes, size_t size, char *digits);

#endif
