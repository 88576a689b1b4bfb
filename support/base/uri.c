#include "support/base/uri.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "support/base/path.h"
#include "support/base/text.h"

char *ftex_path_to_uri(const char *path)
{
    ftex_text uri = {0};
    if (ftex_path_has_drive_root(path)) {
        ftex_text_printf(&uri, "file:///%.2s", path);
        path += 2;
    } else if (path[0] == '/') {
        ftex_text_add(&uri, "file://");
    }
    for (; *path; path++)
        if (isalnum((uint8_t)*path) || strchr("/-._~", *path))
            ftex_text_add_bytes(&uri, path, 1);
        else
            ftex_text_printf(&uri, "%%%02X", (uint8_t)*path);
    return ftex_text_take(&uri);
}

char *ftex_path_from_uri(const char *reference)
{
    ftex_text path = {0};
    for (const char *at = reference; *at; at++) {
        char byte = *at;
        if (byte == '%' && isxdigit((uint8_t)at[1]) && isxdigit((uint8_t)at[2])) {
            byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        ftex_text_add_bytes(&path, &byte, 1);
    }
    return ftex_text_take(&path);
}
