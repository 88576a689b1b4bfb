#include "project/gltf/placement.h"

#include <inttypes.h>
#include <string.h>

#include "support/base/text.h"

/* Accessors need 4, and the metadata of 3D Tiles 8. */
enum { ALIGNMENT = 8 };

/* A part of a buffer that the JSON names. */
typedef struct part {
    ftex_gltf_range range;
    const cJSON *json;
    uint32_t view; /* FTEX_GLTF_NONE for the compressed form of one */
    bool is_overlapped;
} part;

typedef struct view_state {
    size_t references;
    const ftex_input *bytes; /* that all who refer to it are to have, or NULL */
    bool is_placed;
} view_state;

typedef struct placement {
    const ftex_gltf *gltf;
    ftex_buffer_change *buffers;
    ftex_json_edits *edits;
    view_state *views;
    part *parts;
    size_t part_count;
    size_t buffer_references; /* more than there are parts, if an extension has some of its own */
    int64_t *growth;          /* of each buffer, so far */
} placement;

static void count_references(placement *it, const cJSON *json)
{
    const uint32_t view = ftex_gltf_index(&it->gltf->views, json, "bufferView");
    if (view != FTEX_GLTF_NONE)
        it->views[view].references++;
    it->buffer_references += ftex_gltf_index(&it->gltf->buffers, json, "buffer") != FTEX_GLTF_NONE;
    for (const cJSON *child = json->child; child; child = child->next)
        if (child->child && !(child->string && !strcmp(child->string, "extras")))
            count_references(it, child);
}

static int by_place(const void *a, const void *b)
{
    const ftex_gltf_range *first = &((const part *)a)->range, *second = &((const part *)b)->range;
    if (first->buffer != second->buffer)
        return first->buffer < second->buffer ? -1 : 1;
    if (first->offset != second->offset)
        return first->offset < second->offset ? -1 : 1;
    return (first->size > second->size) - (first->size < second->size);
}

static uint64_t end_of(const part *it)
{
    return it->range.offset + it->range.size;
}

static void list_parts(placement *it)
{
    for (uint32_t i = 0; i < it->gltf->views.count; i++) {
        part view = {.json = it->gltf->views.items[i], .view = i};
        part packed = {.json = ftex_gltf_meshopt_of(view.json), .view = FTEX_GLTF_NONE};
        if (ftex_gltf_range_of(it->gltf, view.json, &view.range))
            FTEX_PUSH(it->parts, it->part_count, view);
        if (ftex_gltf_range_of(it->gltf, packed.json, &packed.range))
            FTEX_PUSH(it->parts, it->part_count, packed);
    }
    if (!it->parts)
        return;
    qsort(it->parts, it->part_count, sizeof *it->parts, by_place);
    for (part *furthest = it->parts, *next = furthest + 1; next < it->parts + it->part_count;
         next++) {
        const bool is_in_same = next->range.buffer == furthest->range.buffer;
        if (is_in_same && next->range.offset < end_of(furthest))
            next->is_overlapped = furthest->is_overlapped = true;
        if (!is_in_same || end_of(next) > end_of(furthest))
            furthest = next;
    }
}

static int by_view(const void *a, const void *b)
{
    const ftex_new_image *first = a, *second = b;
    if (first->view != second->view)
        return first->view < second->view ? -1 : 1;
    return (first->image > second->image) - (first->image < second->image);
}

/* Images that share a view go on sharing it only if all of them get the same bytes. */
static void find_whole_views(placement *it, const ftex_new_image *images, size_t count)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        view_state *view = &it->views[images[first].view];
        bool are_equal = true;
        for (end = first + 1; end < count && images[end].view == images[first].view; end++)
            are_equal = are_equal && ftex_inputs_are_equal(images[first].bytes, images[end].bytes);
        view->bytes = are_equal && end - first == view->references ? images[first].bytes : NULL;
    }
}

static void add_splice(placement *it, uint32_t buffer, ftex_splice splice)
{
    ftex_splices_add(&it->buffers[buffer].splices, splice);
    it->buffers[buffer].overwrites |= splice.removed > 0;
    it->growth[buffer] += ftex_splice_growth(&splice);
}

static bool may_overwrite(const placement *it, const part *old, const ftex_input *bytes)
{
    const ftex_buffer_freedom freedom = it->buffers[old->range.buffer].freedom;
    return !old->is_overlapped && it->buffer_references == it->part_count &&
           (freedom == FTEX_BUFFER_MAY_SHIFT ||
            (freedom == FTEX_BUFFER_MAY_CHANGE && bytes->size <= old->range.size));
}

static void overwrite_and_shift(placement *it, const part *old)
{
    const ftex_gltf_range range = old->range;
    view_state *view = old->view == FTEX_GLTF_NONE ? NULL : &it->views[old->view];
    const ftex_input *bytes = view ? view->bytes : NULL;
    if (bytes && !may_overwrite(it, old, bytes))
        return;
    if (it->growth[range.buffer])
        ftex_json_set_count(it->edits, old->json, "byteOffset",
                            range.offset + (uint64_t)it->growth[range.buffer]);
    if (!bytes)
        return;
    const uint64_t spare = range.size - bytes->size;
    const bool may_shift = it->buffers[range.buffer].freedom == FTEX_BUFFER_MAY_SHIFT;
    add_splice(it, range.buffer,
               (ftex_splice){.offset = range.offset,
                             .removed = range.size,
                             .bytes = ftex_input_alias(bytes),
                             .zeros_after = may_shift ? spare % ALIGNMENT : spare});
    ftex_json_set_count(it->edits, old->json, "byteLength", bytes->size);
    view->is_placed = true;
}

/* Gives its offset in the new buffer. */
static uint64_t append(placement *it, uint32_t buffer, const ftex_input *bytes)
{
    const uint64_t size = it->buffers[buffer].size, end = size + (uint64_t)it->growth[buffer];
    const uint64_t offset = ftex_round_up(end, ALIGNMENT);
    add_splice(it, buffer,
               (ftex_splice){.offset = size,
                             .zeros_before = offset - end,
                             .bytes = ftex_input_alias(bytes),
                             .zeros_after = ftex_round_up(bytes->size, ALIGNMENT) - bytes->size});
    return offset;
}

static void append_the_rest(placement *it, const ftex_new_image *images, size_t count)
{
    const ftex_gltf *gltf = it->gltf;
    ftex_text added = {0};
    size_t view_count = gltf->views.count;
    for (const ftex_new_image *image = images; image < images + count; image++) {
        view_state *view = &it->views[image->view];
        const cJSON *json = gltf->views.items[image->view];
        if (view->is_placed)
            continue;
        const uint32_t buffer = ftex_gltf_index(&gltf->buffers, json, "buffer");
        const uint64_t offset = append(it, buffer, image->bytes);
        if (view->bytes) {
            ftex_json_set_count(it->edits, json, "byteOffset", offset);
            ftex_json_set_count(it->edits, json, "byteLength", image->bytes->size);
            view->is_placed = true;
            continue;
        }
        ftex_json_set_count(it->edits, gltf->images.items[image->image], "bufferView",
                            view_count++);
        ftex_text_printf(&added,
                         "%s{\"buffer\":%" PRIu32 ",\"byteOffset\":%" PRIu64
                         ",\"byteLength\":%" PRIu64 "}",
                         added.length ? "," : "", buffer, offset, image->bytes->size);
    }
    if (added.length)
        ftex_json_append(it->edits, gltf->views.items[gltf->views.count - 1],
                         ftex_text_take(&added));
}

/* A buffer may hold more than it states: a chunk's padding, or another model's images. */
static void restate_length(const placement *it, size_t index)
{
    const ftex_buffer_change *buffer = &it->buffers[index];
    const cJSON *json = it->gltf->buffers.items[index];
    uint64_t stated;
    if (!buffer->splices.count || !ftex_gltf_size(json, "byteLength", false, &stated))
        return;
    const ftex_splice *last = &buffer->splices.items[buffer->splices.count - 1];
    const uint64_t used = FTEX_MAX(stated, last->offset + last->removed);
    ftex_json_set_count(it->edits, json, "byteLength", used + (uint64_t)it->growth[index]);
}

void ftex_gltf_place_images(const ftex_gltf *gltf, ftex_new_image *images, size_t count,
                            ftex_buffer_change *buffers, ftex_json_edits *edits)
{
    if (!count)
        return;
    placement it = {.gltf = gltf,
                    .buffers = buffers,
                    .edits = edits,
                    .views = ftex_alloc_zeroed(gltf->views.count, sizeof *it.views),
                    .growth = ftex_alloc_zeroed(gltf->buffers.count, sizeof *it.growth)};
    qsort(images, count, sizeof *images, by_view);
    count_references(&it, gltf->json);
    list_parts(&it);
    find_whole_views(&it, images, count);
    for (size_t i = 0; i < it.part_count; i++)
        overwrite_and_shift(&it, &it.parts[i]);
    append_the_rest(&it, images, count);
    for (size_t i = 0; i < gltf->buffers.count; i++)
        restate_length(&it, i);
    free(it.views);
    free(it.parts);
    free(it.growth);
}
