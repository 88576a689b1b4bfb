#include "support/base/uri.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "support/base/memory.h"
#include "support/base/path.h"
#include "support/base/text.h"

static const char base64_digits[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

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

static int hex_value(char digit)
{
    return digit <= '9' ? digit - '0' : tolower(digit) - 'a' + 10;
}

/* The result may hold NULs before the one that ends it. */
static char *unescape(const char *text, size_t *length)
{
    char *plain = ftex_alloc(strlen(text) + 1), *end = plain;
    for (const char *at = text; *at; at++) {
        bool is_escape = *at == '%' && isxdigit((uint8_t)at[1]) && isxdigit((uint8_t)at[2]);
        *end++ = is_escape ? (char)(hex_value(at[1]) << 4 | hex_value(at[2])) : *at;
        at += is_escape ? 2 : 0;
    }
    *end = '\0';
    *length = (size_t)(end - plain);
    return plain;
}

char *ftex_path_from_uri(const char *reference)
{
    size_t length;
    return unescape(reference, &length);
}

bool ftex_uri_has_scheme(const char *uri, const char *scheme)
{
    return uri && strncasecmp(uri, scheme, strlen(scheme)) == 0;
}

bool ftex_data_uri_open(ftex_data_uri *data, const char *uri)
{
    static const char marker[] = ";base64";
    const ptrdiff_t marker_length = sizeof marker - 1;
    *data = (ftex_data_uri){0};
    const char *comma = ftex_uri_has_scheme(uri, "data:") ? strchr(uri, ',') : NULL;
    if (!comma)
        return false;
    data->is_base64 = comma - uri > marker_length &&
                      strncasecmp(comma - marker_length, marker, (size_t)marker_length) == 0;
    data->payload = comma + 1;
    size_t length = strlen(data->payload);
    if (memchr(data->payload, '%', length))
        data->payload = data->owned = unescape(data->payload, &length);
    while (data->is_base64 && length && data->payload[length - 1] == '=')
        length--;
    data->size = data->is_base64 ? (uint64_t)length * 3 / 4 : length;
    return true;
}

void ftex_data_uri_close(ftex_data_uri *data)
{
    free(data->owned);
    *data = (ftex_data_uri){0};
}

bool ftex_data_uri_read(const ftex_data_uri *data, uint64_t offset, uint8_t *bytes, size_t size)
{
    if (!data->is_base64) {
        memcpy(bytes, data->payload + offset, size);
        return true;
    }
    enum { NO_DIGIT = 0x80 };
    uint8_t values[256];
    memset(values, NO_DIGIT, sizeof values);
    for (uint8_t i = 0; i < 64; i++)
        values[(uint8_t)base64_digits[i]] = i;

    /* Each byte lies in two digits, at one of three shifts. */
    const uint8_t *digit = (const uint8_t *)data->payload + offset * 4 / 3;
    unsigned shift = 4 - 2 * (unsigned)(offset % 3), seen = 0;
    for (size_t i = 0; i < size; i++) {
        unsigned high = values[digit[0]], low = values[digit[1]];
        seen |= high | low;
        bytes[i] = (uint8_t)((high << 6 | low) >> shift);
        digit += shift ? 1 : 2;
        shift = shift ? shift - 2 : 4;
    }
    return !(seen & NO_DIGIT);
}

void ftex_base64_encode(const uint8_t *bytes, size_t size, char *digits)
{
    for (size_t at = 0; at < size; at += 3, digits += 4) {
        size_t left = size - at;
        uint32_t bits = (uint32_t)bytes[at] << 16 | (left > 1 ? (uint32_t)bytes[at + 1] << 8 : 0) |
                        (left > 2 ? bytes[at + 2] : 0);
        digits[0] = base64_digits[bits >> 18];
        digits[1] = base64_digits[bits >> 12 & 63];
        digits[2] = left > 1 ? base64_digits[bits >> 6 & 63] : '=';
        digits[3] = left > 2 ? base64_digits[bits & 63] : '=';
    }
}
