/* Checking a table that says where each mip lies, as .ftex and KTX2 files have. */
#ifndef FTEX_INSPECT_CONTAINER_LEVELS_H
#define FTEX_INSPECT_CONTAINER_LEVELS_H

#include "inspect/container/container.h"

typedef struct ftex_level {
    uint64_t offset, size;  /* as the file states them */
    uint64_t needed;        /* what `size` should be */
    const char *size_cause; /* static; a wrong formula that would give `size`, or NULL */
    bool sound;             /* set by ftex_check_levels */
} ftex_level;

typedef struct ftex_level_table {
    ftex_level levels[FTEX_MAX_MIPS];
    uint32_t count;
    size_t entries_at, entry_size;
    size_t size_at;     /* within an entry, which starts with the offset */
    uint64_t data_at;   /* the first byte that a level may use */
    uint32_t alignment; /* of each offset */
    bool smallest_first;
} ftex_level_table;

/* Checks sizes, ranges and overlaps, and makes the texture's map. A sound level has its needed
 * bytes, inside the file. */
void ftex_check_levels(ftex_texture *texture, ftex_level_table *table);

/* Checks for gaps, another order and trailing bytes. Beside another fault of the table these are
 * only symptoms, so call it when there is none. */
void ftex_check_packing(ftex_texture *texture, const ftex_level_table *table);

/* A defect in the field that lies `at` bytes into a level's entry. */
ftex_defect ftex_level_defect(ftex_defect_kind kind, const ftex_level_table *table, uint32_t level,
                              size_t at, uint64_t found, uint64_t expected);

#endif
