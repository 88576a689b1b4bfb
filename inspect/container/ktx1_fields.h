/* Where the fields of a KTX 1 header lie. The names are short, so only .c files include this. */
#ifndef FTEX_INSPECT_CONTAINER_KTX1_FIELDS_H
#define FTEX_INSPECT_CONTAINER_KTX1_FIELDS_H

enum { BYTE_ORDER_AT = 12, TYPE_AT = 16, TYPE_SIZE_AT = 20, CHANNELS_AT = 24, FORMAT_AT = 28 };
enum { BASE_FORMAT_AT = 32, WIDTH_AT = 36, HEIGHT_AT = 40, LAYERS_AT = 48, MIPS_AT = 56 };
enum { KEYS_SIZE_AT = 60, HEADER_SIZE = 64 };

#endif
