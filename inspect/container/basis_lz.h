/* BasisLZ supercompression: a KTX2 file's global data, and the unpacking of its ETC1S levels into
 * the texture's `inflated` input. Bad data becomes defects, not failures. */
#ifndef FTEX_INSPECT_CONTAINER_BASIS_LZ_H
#define FTEX_INSPECT_CONTAINER_BASIS_LZ_H

#include "inspect/container/levels.h"

/* For a texture with an ETC1S format and its surfaces made: checks the counts, the lengths and
 * where each image lies, and returns whether the levels can be unpacked. Video cannot, and becomes
 * `undecodable`. */
bool ftex_basis_lz_check(ftex_texture *texture, ftex_section global, const ftex_level_table *table);

/* After that check, writes each sound level's blocks at its surfaces' `start`. A damaged one
 * becomes unsound. */
bool ftex_basis_lz_unpack(ftex_texture *texture, ftex_section global, ftex_level_table *table,
                          ftex_error *error);

#endif
