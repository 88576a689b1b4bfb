/* A hash table from strings to pointers. It owns neither. Any number of threads may read it. */
#ifndef FTEX_SUPPORT_TABLE_H
#define FTEX_SUPPORT_TABLE_H

#include "support/base/base.h"

/* Starts zeroed. */
typedef struct ftex_table {
    struct ftex_cell *cells;
    size_t count, capacity;
} ftex_table;

/* NULL if the key is absent. */
void *ftex_table_get(const ftex_table *table, const char *key);

/* Returns the value that it replaced, or NULL. */
void *ftex_table_put(ftex_table *table, const char *key, void *value);

void ftex_table_free(ftex_table *table);

#endif
