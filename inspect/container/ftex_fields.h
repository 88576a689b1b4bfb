/* Where the fields of a .ftex file lie. The names are short, so only .c files include this. */
#ifndef FTEX_INSPECT_CONTAINER_FTEX_FIELDS_H
#define FTEX_INSPECT_CONTAINER_FTEX_FIELDS_H

enum { VERSION_AT = 4, FORMAT_AT = 8, WIDTH_AT = 12, HEIGHT_AT = 16, MIPS_AT = 20 };
enum { RESERVED_AT = 24, HEADER_SIZE = 32 };

/* Each mip's entry in the table, which starts with its offset. */
enum { ENTRY_SIZE_AT = 4, ENTRY_WIDTH_AT = 8, ENTRY_HEIGHT_AT = 12, ENTRY_SIZE = 16 };

#endif
