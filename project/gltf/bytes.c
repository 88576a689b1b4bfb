#include "project/gltf/bytes.h"

#include <string.h>

#include "support/base/path.h"
#include "support/base/text.h"
#include "support/base/uri.h"

bool ftex_gltf_range_of(const ftex_gltf *gltf, const cJSON *object, ftex_gltf_range *range)
{
    range->buffer = ftex_gltf_index(&gltf->buffers, object, "buffer");
    return range->buffer != FTEX_GLTF_NONE &&
           ftex_gltf_size(object, "byteOffset", true, &range->offset) &&
           ftex_gltf_size(object, "byteLength", false, &range->size);
}

const cJSON *ftex_gltf_meshopt_of(const cJSON *view)
{
    const cJSON *ratified = ftex_gltf_extension(view, "KHR_meshopt_compression");
    return ratified ? ratified : ftex_gltf_extension(view, "EXT_meshopt_compression");
}

static bool decode(const ftex_data_uri *data, uint64_t offset, uint64_t size, ftex_input *input,
                   ftex_refusal *refusal)
{
    if (!data->payload)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "its data URI holds no data");
    uint8_t *bytes = ftex_try_alloc((size_t)size, &refusal->error);
    if (!bytes) {
        refusal->kind = FTEX_REFUSED_UNREADABLE;
        return false;
    }
    *input = ftex_input_adopt(bytes, (size_t)size);
    return ftex_data_uri_read(data, offset, bytes, (size_t)size) ||
           FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "its data URI is not base64");
}

/* For an image or a buffer whose URI holds no data. */
static bool open_file(const ftex_gltf *gltf, const cJSON *object, ftex_input *input,
                      ftex_refusal *refusal)
{
    const char *uri = ftex_json_get_text(object, "uri");
    const ftex_gltf_place place = ftex_gltf_place_of(object);
    if (!uri || !uri[0])
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "its URI is %s",
                           uri ? "empty" : "not text");
    if (place == FTEX_GLTF_ON_SERVER)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_PAST_LIMIT, "\"%.100s\" is on a server", uri);
    if (place == FTEX_GLTF_NOWHERE)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID,
                           "its URI \"%.100s\" is no path from the model", uri);
    char *name = ftex_gltf_relative_path(object), *path = ftex_gltf_path_of(gltf, object);
    ftex_error why;
    bool opened = ftex_path_is_absolute(name) ? FTEX_FAIL(&why, "it is no path from the model")
                                              : ftex_input_open_unread(input, path, &why);
    if (!opened)
        (void)FTEX_REFUSE(refusal, FTEX_REFUSED_UNREADABLE, "%.100s: %.100s", name, why.message);
    free(name);
    free(path);
    return opened;
}

static bool open_binary_chunk(const ftex_gltf *gltf, uint32_t index, ftex_input *input,
                              ftex_refusal *refusal)
{
    *input = ftex_input_alias(&gltf->file);
    if (!input->size && !(ftex_input_open_unread(input, gltf->path, &refusal->error) &&
                          ftex_gltf_is_as_read(gltf, &refusal->error))) {
        refusal->kind = FTEX_REFUSED_UNREADABLE;
        return false;
    }
    uint8_t header[FTEX_GLB_CHUNK_HEADER_SIZE];
    const uint64_t start = gltf->json_start + gltf->json_size + sizeof header;
    if (!gltf->is_glb || index != 0 ||
        !ftex_input_read(input, start - sizeof header, header, sizeof header, &refusal->error) ||
        memcmp(header + 4, "BIN", 4) != 0)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID,
                           "buffer %u has no URI and no binary chunk", (unsigned)index);
    return ftex_input_narrow(input, start, FTEX_MIN(ftex_load_le32(header), input->size - start),
                             &refusal->error);
}

static bool close_unless(bool is_open, ftex_input *input)
{
    if (!is_open)
        ftex_input_close(input);
    return is_open;
}

static bool open_buffer(const ftex_gltf *gltf, uint32_t index, ftex_input *input,
                        ftex_refusal *refusal)
{
    const cJSON *buffer = gltf->buffers.items[index];
    const ftex_data_uri *data = &gltf->buffer_data[index];
    const ftex_gltf_place place = ftex_gltf_place_of(buffer);
    *input = (ftex_input){0};
    if (place == FTEX_GLTF_NO_URI)
        return open_binary_chunk(gltf, index, input, refusal);
    if (place == FTEX_GLTF_IN_DATA_URI)
        return decode(data, 0, data->size, input, refusal);
    if (!open_file(gltf, buffer, input, refusal))
        return false;
    char *name = ftex_gltf_relative_path(buffer);
    const bool is_real =
        !ftex_is_lfs_pointer(input) ||
        FTEX_REFUSE(refusal, FTEX_REFUSED_LFS_POINTER, "%.100s is a Git LFS pointer", name);
    free(name);
    return is_real;
}

bool ftex_gltf_open_buffer(const ftex_gltf *gltf, uint32_t index, ftex_input *input,
                           ftex_refusal *refusal)
{
    return close_unless(open_buffer(gltf, index, input, refusal), input);
}

/* As ftex_gltf_open_buffer, but leaves a data URI as it is. */
static bool measure_buffer(const ftex_gltf *gltf, uint32_t index, ftex_input *input, uint64_t *size,
                           ftex_refusal *refusal)
{
    const ftex_data_uri *data = &gltf->buffer_data[index];
    bool opened = data->payload || ftex_gltf_open_buffer(gltf, index, input, refusal);
    *size = data->payload ? data->size : input->size;
    return opened;
}

bool ftex_gltf_buffer_size(const ftex_gltf *gltf, uint32_t index, uint64_t *size,
                           ftex_refusal *refusal)
{
    ftex_input input = {0};
    bool opened = measure_buffer(gltf, index, &input, size, refusal);
    ftex_input_close(&input);
    return opened;
}

bool ftex_gltf_image_range(const ftex_gltf *gltf, uint32_t index, ftex_gltf_range *range,
                           ftex_refusal *refusal)
{
    const cJSON *image = gltf->images.items[index];
    const uint32_t view = ftex_gltf_index(&gltf->views, image, "bufferView");
    if (view == FTEX_GLTF_NONE)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "%s",
                           ftex_json_get(image, "bufferView") ? "its buffer view does not exist"
                                                              : "it has no URI and no buffer view");
    return ftex_gltf_range_of(gltf, gltf->views.items[view], range) ||
           FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "%s",
                       range->buffer == FTEX_GLTF_NONE ? "its buffer does not exist"
                                                       : "its buffer view has no valid range");
}

static bool open_range(const ftex_gltf *gltf, ftex_gltf_range range, ftex_input *input,
                       ftex_refusal *refusal)
{
    uint64_t size, stated;
    if (!measure_buffer(gltf, range.buffer, input, &size, refusal))
        return false;
    const uint64_t end = range.offset + range.size;
    ftex_gltf_size(gltf->buffers.items[range.buffer], "byteLength", true, &stated);
    if (end > size && (end > stated || range.offset >= size))
        return FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID,
                           "its buffer view ends at byte %s, but the buffer holds %s",
                           ftex_grouped(end).text, ftex_grouped(size).text);
    range.size = FTEX_MIN(end, size) - range.offset;
    const ftex_data_uri *data = &gltf->buffer_data[range.buffer];
    return data->payload ? decode(data, range.offset, range.size, input, refusal)
                         : ftex_input_narrow(input, range.offset, range.size, &refusal->error);
}

bool ftex_gltf_open_image(const ftex_gltf *gltf, uint32_t index, ftex_input *input,
                          ftex_refusal *refusal)
{
    const cJSON *image = gltf->images.items[index];
    const ftex_gltf_place place = ftex_gltf_place_of(image);
    *input = (ftex_input){0};
    if (place == FTEX_GLTF_NO_URI) {
        ftex_gltf_range range;
        return ftex_gltf_image_range(gltf, index, &range, refusal) &&
               close_unless(open_range(gltf, range, input, refusal), input);
    }
    if (place != FTEX_GLTF_IN_DATA_URI)
        return open_file(gltf, image, input, refusal);
    ftex_data_uri data;
    ftex_data_uri_open(&data, ftex_json_get_text(image, "uri"));
    bool opened = decode(&data, 0, data.size, input, refusal);
    ftex_data_uri_close(&data);
    return close_unless(opened, input);
}
