#include "project/gltf/views.h"

#include <inttypes.h>
#include <string.h>

#include "project/gltf/meshopt.h"
#include "support/base/text.h"

enum { PAGE_SIZE = 2048, PAGE_COUNT = 256 };

/* All that one reader will decompress: a view can be asked for any number of times. */
#define MOST_DECOMPRESSED ((uint64_t)2 << 30)

struct ftex_view_reader {
    const ftex_gltf *gltf;
    ftex_input *buffers; /* those in data URIs stay open, and of the files only the last */
    uint32_t open_file;

    uint32_t view;
    const ftex_input *bytes; /* that hold it: its buffer, or `decompressed` */
    uint64_t start, size;
    ftex_input decompressed;
    uint64_t decompressed_so_far;

    /* Of the open file. They overlap, so that no read lies across two. */
    uint64_t page_numbers[PAGE_COUNT]; /* from 1 */
    uint8_t (*pages)[PAGE_SIZE + FTEX_VIEW_LONGEST_READ];
};

ftex_view_reader *ftex_view_reader_new(const ftex_gltf *gltf)
{
    ftex_view_reader *reader = ftex_alloc(sizeof *reader);
    *reader = (ftex_view_reader){
        .gltf = gltf,
        .buffers = ftex_alloc_zeroed(gltf->buffers.count, sizeof *reader->buffers),
        .open_file = FTEX_GLTF_NONE,
        .view = FTEX_GLTF_NONE,
        .pages = ftex_alloc(PAGE_COUNT * sizeof *reader->pages),
    };
    return reader;
}

void ftex_view_reader_free(ftex_view_reader *reader)
{
    for (size_t i = 0; i < reader->gltf->buffers.count; i++)
        ftex_input_close(&reader->buffers[i]);
    ftex_input_close(&reader->decompressed);
    free(reader->buffers);
    free(reader->pages);
    free(reader);
}

static const ftex_input *open_buffer(ftex_view_reader *reader, uint32_t index,
                                     ftex_refusal *refusal)
{
    ftex_input *buffer = &reader->buffers[index];
    if (buffer->memory || index == reader->open_file)
        return buffer;
    if (!ftex_gltf_open_buffer(reader->gltf, index, buffer, refusal))
        return NULL;
    if (buffer->memory)
        return buffer;
    if (reader->open_file != FTEX_GLTF_NONE)
        ftex_input_close(&reader->buffers[reader->open_file]);
    reader->open_file = index;
    memset(reader->page_numbers, 0, sizeof reader->page_numbers);
    return buffer;
}

static bool decompress(ftex_view_reader *reader, const cJSON *meshopt, ftex_refusal *refusal)
{
    if (reader->decompressed_so_far > MOST_DECOMPRESSED)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_PAST_LIMIT,
                           "the model's meshes decompress to more than the limit of %s",
                           ftex_byte_size(MOST_DECOMPRESSED).text);
    ftex_input packed = ftex_input_alias(reader->bytes);
    if (!ftex_input_narrow(&packed, reader->start, reader->size, &refusal->error) ||
        !ftex_meshopt_decompress(meshopt, &packed, &reader->decompressed, refusal))
        return false;
    reader->bytes = &reader->decompressed;
    reader->start = 0;
    reader->size = reader->decompressed.size;
    reader->decompressed_so_far += reader->size;
    return true;
}

static bool open_view(ftex_view_reader *reader, uint32_t view, ftex_refusal *refusal)
{
    const cJSON *json = reader->gltf->views.items[view], *meshopt = ftex_gltf_meshopt_of(json);
    ftex_gltf_range range;
    if (!ftex_gltf_range_of(reader->gltf, meshopt ? meshopt : json, &range))
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID,
                           "buffer view %" PRIu32 " has no valid buffer and range", view);
    reader->bytes = open_buffer(reader, range.buffer, refusal);
    reader->start = range.offset;
    reader->size = range.size;
    if (!reader->bytes)
        return false;
    if (range.offset + range.size > reader->bytes->size)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID,
                           "buffer view %" PRIu32 " ends at byte %s, but its buffer holds %s", view,
                           ftex_grouped(range.offset + range.size).text,
                           ftex_grouped(reader->bytes->size).text);
    return !meshopt || decompress(reader, meshopt, refusal);
}

bool ftex_view_select(ftex_view_reader *reader, uint32_t view, uint64_t *size,
                      ftex_refusal *refusal)
{
    if (view != reader->view) {
        ftex_input_close(&reader->decompressed);
        reader->view = open_view(reader, view, refusal) ? view : FTEX_GLTF_NONE;
    }
    *size = reader->size;
    return view == reader->view;
}

const uint8_t *ftex_view_read(ftex_view_reader *reader, uint64_t offset, ftex_refusal *refusal)
{
    const ftex_input *bytes = reader->bytes;
    offset += reader->start;
    if (bytes->memory)
        return bytes->memory + offset;
    const uint64_t number = offset / PAGE_SIZE + 1, start = offset - offset % PAGE_SIZE;
    const size_t place = number % PAGE_COUNT;
    if (reader->page_numbers[place] != number) {
        size_t size = (size_t)FTEX_MIN(sizeof *reader->pages, bytes->size - start);
        bool read = ftex_input_read(bytes, start, reader->pages[place], size, &refusal->error);
        reader->page_numbers[place] = read ? number : 0;
        if (!read) {
            refusal->kind = FTEX_REFUSED_UNREADABLE;
            return NULL;
        }
    }
    return reader->pages[place] + offset % PAGE_SIZE;
}
