#include "project/gltf/accessor.h"

#include <string.h>

#include "project/triangles.h"
#include "support/base/text.h"

enum {
    SIGNED_BYTE = 5120,
    UNSIGNED_BYTE = 5121,
    SIGNED_SHORT = 5122,
    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
};
enum { WIDEST_STRIDE = 252 };

#define INVALID(refusal, ...) FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, __VA_ARGS__)

/* 0 for a type that glTF does not have. */
static unsigned size_of_component(uint32_t type)
{
    return type == SIGNED_BYTE || type == UNSIGNED_BYTE     ? 1
           : type == SIGNED_SHORT || type == UNSIGNED_SHORT ? 2
           : type == UNSIGNED_INT || type == FLOAT          ? 4
                                                            : 0;
}

static unsigned size_of_element(const ftex_element_run *run)
{
    return run->width * size_of_component(run->component_type);
}

static bool read_component_type(const cJSON *json, ftex_element_run *run, ftex_refusal *refusal)
{
    uint32_t type = 0;
    ftex_json_get_count(json, "componentType", UINT16_MAX, &type);
    run->component_type = (uint16_t)type;
    if (!size_of_component(type))
        return INVALID(refusal, "its componentType is not one of glTF's");
    return run->width > 1 || type == UNSIGNED_BYTE || type == UNSIGNED_SHORT ||
           type == UNSIGNED_INT || INVALID(refusal, "its indices are not unsigned integers");
}

static bool read_place(const ftex_gltf *gltf, const cJSON *json, ftex_element_run *run,
                       ftex_refusal *refusal)
{
    run->view = ftex_gltf_index(&gltf->views, json, "bufferView");
    if (run->view == FTEX_GLTF_NONE)
        return INVALID(refusal, "its buffer view does not exist");
    if (!ftex_gltf_size(json, "byteOffset", true, &run->offset))
        return INVALID(refusal, "its byteOffset is no number of bytes");
    /* Some exporters write a stride of 0, as glTF 1.0 did, and loaders take it for none. */
    const cJSON *view = gltf->views.items[run->view];
    uint64_t stride;
    if (!ftex_gltf_size(view, "byteStride", true, &stride) || stride > WIDEST_STRIDE ||
        (stride && stride < size_of_element(run)))
        return INVALID(refusal, "its buffer view's byteStride does not fit its elements");
    run->stride = (uint16_t)(stride ? stride : size_of_element(run));
    return true;
}

static bool describe_sparse(const ftex_gltf *gltf, const cJSON *sparse, ftex_accessor *accessor,
                            ftex_refusal *refusal)
{
    ftex_element_run *indices = &accessor->sparse_indices, *values = &accessor->sparse_values;
    *indices = (ftex_element_run){.width = 1};
    *values = accessor->dense;
    if (!ftex_json_get_count(sparse, "count", accessor->dense.count, &indices->count))
        return INVALID(refusal, "its sparse count is not between 0 and its count");
    values->count = indices->count;
    return read_component_type(ftex_json_get(sparse, "indices"), indices, refusal) &&
           read_place(gltf, ftex_json_get(sparse, "indices"), indices, refusal) &&
           read_place(gltf, ftex_json_get(sparse, "values"), values, refusal);
}

bool ftex_accessor_describe(const ftex_gltf *gltf, uint32_t index, uint8_t width,
                            ftex_accessor *accessor, ftex_refusal *refusal)
{
    static const char *const types[] = {NULL, "SCALAR", "VEC2", "VEC3", "VEC4"};
    const cJSON *json = gltf->accessors.items[index], *sparse = ftex_json_get(json, "sparse");
    const char *type = ftex_json_get_text(json, "type");
    *accessor = (ftex_accessor){.dense = {.view = FTEX_GLTF_NONE, .width = width}};
    ftex_element_run *dense = &accessor->dense;
    dense->is_normalized = width > 1 && cJSON_IsTrue(ftex_json_get(json, "normalized"));
    if (!type || strcmp(type, types[width]) != 0)
        return INVALID(refusal, "its type is not %s", types[width]);
    if (!ftex_json_get_count(json, "count", UINT32_MAX, &dense->count))
        return INVALID(refusal, "its count is no whole number");
    return read_component_type(json, dense, refusal) &&
           (!ftex_json_get(json, "bufferView") || read_place(gltf, json, dense, refusal)) &&
           (!sparse || describe_sparse(gltf, sparse, accessor, refusal));
}

static bool select_run(ftex_view_reader *reader, const ftex_element_run *run, ftex_refusal *refusal)
{
    uint64_t size;
    if (!ftex_view_select(reader, run->view, &size, refusal))
        return false;
    const uint64_t end =
        run->offset + (uint64_t)(run->count - 1) * run->stride + size_of_element(run);
    return end <= size || INVALID(refusal, "it ends at byte %s of a buffer view that holds %s",
                                  ftex_grouped(end).text, ftex_grouped(size).text);
}

static double read_component(const ftex_element_run *run, const uint8_t *element, size_t index)
{
    double value, largest;
    switch (run->component_type) {
    case FLOAT:
        return ftex_load_float(element + 4 * index);
    case UNSIGNED_INT:
        return ftex_load_le32(element + 4 * index);
    case UNSIGNED_SHORT:
        value = ftex_load_le16(element + 2 * index), largest = UINT16_MAX;
        break;
    case SIGNED_SHORT:
        value = (int16_t)ftex_load_le16(element + 2 * index), largest = INT16_MAX;
        break;
    case UNSIGNED_BYTE:
        value = element[index], largest = UINT8_MAX;
        break;
    default:
        value = (int8_t)element[index], largest = INT8_MAX;
    }
    return run->is_normalized ? FTEX_MAX(value / largest, -1) : value;
}

/* The run must be the selected one. */
static bool read_element(ftex_view_reader *reader, const ftex_element_run *run, uint32_t element,
                         double *values, ftex_refusal *refusal)
{
    const uint8_t *bytes =
        ftex_view_read(reader, run->offset + (uint64_t)element * run->stride, refusal);
    for (size_t i = 0; bytes && i < run->width; i++)
        values[i] = read_component(run, bytes, i);
    return bytes;
}

/* The indices rise. `*place` is FTEX_GLTF_NONE if the element is not among them. */
static bool find_sparse(ftex_view_reader *reader, const ftex_element_run *indices, uint32_t element,
                        uint32_t *place, ftex_refusal *refusal)
{
    *place = FTEX_GLTF_NONE;
    for (uint32_t low = 0, high = indices->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        double found[4] = {0};
        if (!read_element(reader, indices, middle, found, refusal))
            return false;
        *place = found[0] == element ? middle : *place;
        if (found[0] < element)
            low = middle + 1;
        else
            high = middle;
    }
    return true;
}

static bool overlay_sparse(ftex_view_reader *reader, const ftex_accessor *accessor,
                           const uint32_t *elements, size_t count, double *values,
                           ftex_refusal *refusal)
{
    const ftex_element_run *sparse = &accessor->sparse_values;
    uint32_t *places = ftex_alloc_zeroed(count, sizeof *places);
    bool read = select_run(reader, &accessor->sparse_indices, refusal);
    for (size_t i = 0; read && i < count; i++)
        read = find_sparse(reader, &accessor->sparse_indices, elements[i], &places[i], refusal);
    read = read && select_run(reader, sparse, refusal);
    for (size_t i = 0; read && i < count; i++)
        read = places[i] == FTEX_GLTF_NONE ||
               read_element(reader, sparse, places[i], values + i * sparse->width, refusal);
    free(places);
    return read;
}

bool ftex_accessor_read(ftex_view_reader *reader, const ftex_accessor *accessor,
                        const uint32_t *elements, size_t count, double *values,
                        ftex_refusal *refusal)
{
    const ftex_element_run *dense = &accessor->dense;
    for (size_t i = 0; i < count; i++)
        if (elements[i] >= dense->count)
            return INVALID(refusal, "it has %s elements, and a triangle needs number %s",
                           ftex_grouped(dense->count).text, ftex_grouped(elements[i]).text);
    if (!count)
        return true;
    if (dense->view == FTEX_GLTF_NONE)
        memset(values, 0, count * dense->width * sizeof *values);
    else if (!select_run(reader, dense, refusal))
        return false;
    for (size_t i = 0; dense->view != FTEX_GLTF_NONE && i < count; i++)
        if (!read_element(reader, dense, elements[i], values + i * dense->width, refusal))
            return false;
    return !accessor->sparse_indices.count ||
           overlay_sparse(reader, accessor, elements, count, values, refusal);
}
