/* Naming a file that is not the texture its extension promises. */
#ifndef FTEX_INSPECT_CONTAINER_FOREIGN_H
#define FTEX_INSPECT_CONTAINER_FOREIGN_H

#include "inspect/container/container.h"

/* Records the defect that says what the file really is. `expected` may be NULL. */
void ftex_name_foreign_file(ftex_texture *texture, const ftex_head *head,
                            const ftex_container *expected);

#endif
