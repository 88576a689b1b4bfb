/* Small reads from anywhere in a model's buffer views, in memory that does not grow with them. Only
 * a view that meshoptimizer has compressed is held whole, and then only one at a time. */
#ifndef FTEX_PROJECT_GLTF_VIEWS_H
#define FTEX_PROJECT_GLTF_VIEWS_H

#include "project/gltf/bytes.h"

enum { FTEX_VIEW_LONGEST_READ = 16 };

typedef struct ftex_view_reader ftex_view_reader; /* for one thread */

ftex_view_reader *ftex_view_reader_new(const ftex_gltf *gltf);
void ftex_view_reader_free(ftex_view_reader *reader);

/* Turns to a view, and gives its size. Going back and forth between views is slow. A refusal is
 * FTEX_REFUSED_INVALID only if the model is at fault. */
bool ftex_view_select(ftex_view_reader *reader, uint32_t view, uint64_t *size,
                      ftex_refusal *refusal);

/* The bytes at an offset inside that view, until the next call: FTEX_VIEW_LONGEST_READ of them, or
 * all that are left. NULL if the file cannot be read. */
const uint8_t *ftex_view_read(ftex_view_reader *reader, uint64_t offset, ftex_refusal *refusal);

#endif
