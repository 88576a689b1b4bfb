#include "support/base/table.h"

#include <string.h>

#include "support/base/memory.h"
#include "support/base/text.h"

typedef struct ftex_cell {
    uint64_t hash;
    const char *key; /* NULL if vacant */
    void *value;
} cell;

static cell *find(const ftex_table *table, const char *key, uint64_t hash)
{
    for (size_t at = (size_t)hash;; at++) {
        cell *found = &table->cells[at & (table->capacity - 1)];
        if (!found->key || (found->hash == hash && strcmp(found->key, key) == 0))
            return found;
    }
}

static void grow(ftex_table *table)
{
    ftex_table old = *table;
    table->capacity = FTEX_MAX(4 * old.capacity, 16);
    table->cells = ftex_alloc_zeroed(table->capacity, sizeof *table->cells);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.cells[i].key)
            *find(table, old.cells[i].key, old.cells[i].hash) = old.cells[i];
    free(old.cells);
}

void *ftex_table_get(const ftex_table *table, const char *key)
{
    return table->count ? find(table, key, ftex_hash(key))->value : NULL;
}

void *ftex_table_put(ftex_table *table, const char *key, void *value)
{
    if (4 * table->count >= 3 * table->capacity)
        grow(table);
    uint64_t hash = ftex_hash(key);
    cell *place = find(table, key, hash);
    void *replaced = place->value;
    table->count += !place->key;
    *place = (cell){hash, key, value};
    return replaced;
}

void ftex_table_free(ftex_table *table)
{
    free(table->cells);
    *table = (ftex_table){0};
}
