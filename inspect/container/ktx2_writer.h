/* What ftex_container asks of KTX2 for writing a file, or for changing one. */
#ifndef FTEX_INSPECT_CONTAINER_KTX2_WRITER_H
#define FTEX_INSPECT_CONTAINER_KTX2_WRITER_H

#include "inspect/container/container.h"

bool ftex_ktx2_wrap(ftex_texture *texture, ftex_head *head, ftex_error *error);

/* Levels are supercompressed as the texture's are. */
bool ftex_ktx2_append_blocks(const ftex_texture *texture, const ftex_texture *blocks,
                             ftex_draft *draft, ftex_error *error);

bool ftex_ktx2_retag(const ftex_texture *texture, const ftex_format *format, ftex_draft *header,
                     ftex_error *error);

size_t ftex_ktx2_set_count(ftex_head *head, ftex_count count);

void ftex_ktx2_set_level(const ftex_texture *texture, uint8_t *file, uint32_t level,
                         ftex_byte_range range);

#endif
