#include "support/archive/archive.h"
#include "tests/fuzz/fuzzing.h"

enum { LARGEST_TRIED = 16 << 20 }; /* past what is unpacked in memory, and still quick */

static bool read_all_entries(const ftex_input *file, void *result, ftex_refusal *refusal)
{
    ftex_archive *archive = result;
    if (!ftex_archive_read(archive, file, refusal))
        return false;
    for (size_t i = 0; i < archive->count; i++) {
        const ftex_entry *entry = archive->entries[i];
        ftex_input input = ftex_input_alias(file);
        ftex_error error;
        if (ftex_archive_find(archive, entry->path) != entry ||
            (entry->size <= LARGEST_TRIED && ftex_archive_open(archive, entry, &input, &error) &&
             input.size != entry->size))
            abort();
        ftex_input_close(&input);
    }
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    ftex_archive archive = {0};
    fuzz_parser(read_all_entries, &archive, bytes, size);
    ftex_archive_free(&archive);
    return 0;
}
