#include "project/gltf/bitangents.h"

#include <inttypes.h>
#include <string.h>

#include "project/gltf/accessor.h"

enum { TRIANGLES = 4, TRIANGLE_STRIP, TRIANGLE_FAN };
enum { INDICES, POSITION, NORMAL, TANGENT, TEXCOORD, STREAMS };
static const uint8_t widths[STREAMS] = {1, 3, 3, 4, 2};

/* How many triangles are read: the primitives share a total, and each gets at least a few. */
typedef struct effort {
    uint32_t total, least;
} effort;
static const effort first_look = {4096, 16}, second_look = {8192, 256};

enum { BATCH_TRIANGLES = 16384 }; /* held at once; no fewer than one primitive can get */

/* A first look with less of its area in one direction gets a second. */
#define AGREEMENT 0.98

/* A primitive, while it is measured. */
typedef struct subject {
    ftex_bitangents *result;
    uint32_t mode, triangle_count;
    bool is_indexed;
    uint32_t indices[STREAMS]; /* of the accessors */
    ftex_accessor accessors[STREAMS];

    uint32_t sample_count;
    size_t first_corner; /* in its batch */
    uint32_t view;       /* of the stream that is being read */
} subject;

typedef struct texcoord_name {
    char text[sizeof "TEXCOORD_4294967295"];
} texcoord_name;

static texcoord_name name_of_texcoords(uint32_t set)
{
    texcoord_name name;
    snprintf(name.text, sizeof name.text, "TEXCOORD_%" PRIu32, set);
    return name;
}

const cJSON *ftex_gltf_texcoords(const cJSON *primitive, uint32_t set)
{
    return ftex_json_get(ftex_json_get(primitive, "attributes"), name_of_texcoords(set).text);
}

static uint32_t mode_of(const cJSON *json)
{
    uint32_t mode = TRIANGLES;
    ftex_json_get_count(json, "mode", UINT32_MAX, &mode);
    return mode;
}

bool ftex_gltf_has_triangles(const cJSON *primitive)
{
    return mode_of(primitive) >= TRIANGLES && mode_of(primitive) <= TRIANGLE_FAN;
}

static const char *name_of_stream(size_t stream, const texcoord_name *texcoords)
{
    static const char *const names[] = {"indices", "POSITION", "NORMAL", "TANGENT"};
    return stream == TEXCOORD ? texcoords->text : names[stream];
}

static bool refuse(const subject *it, size_t stream, const ftex_refusal *why)
{
    const texcoord_name texcoords = name_of_texcoords(it->result->texcoord);
    ftex_refusal *refusal = it->result->refusal = memcpy(ftex_alloc(sizeof *why), why, sizeof *why);
    if (why->kind == FTEX_REFUSED_INVALID && it->indices[stream] == FTEX_GLTF_NONE)
        ftex_error_set(&refusal->error, "the accessor of %s does not exist",
                       name_of_stream(stream, &texcoords));
    else if (why->kind == FTEX_REFUSED_INVALID)
        ftex_error_set(&refusal->error, "accessor %" PRIu32 " (%s) is invalid: %.180s",
                       it->indices[stream], name_of_stream(stream, &texcoords), why->error.message);
    return false;
}

static bool describe(const ftex_gltf *gltf, subject *it)
{
    const cJSON *json = it->result->primitive, *attributes = ftex_json_get(json, "attributes");
    const texcoord_name texcoords = name_of_texcoords(it->result->texcoord);
    ftex_refusal why = {.kind = FTEX_REFUSED_INVALID};
    if (ftex_gltf_extension(json, "KHR_draco_mesh_compression")) {
        (void)FTEX_REFUSE(&why, FTEX_REFUSED_PAST_LIMIT, "it is compressed with Draco");
        return refuse(it, TANGENT, &why);
    }
    it->is_indexed = ftex_json_get(json, "indices");
    for (size_t stream = it->is_indexed ? INDICES : POSITION; stream < STREAMS; stream++) {
        it->indices[stream] = ftex_gltf_index(&gltf->accessors, stream ? attributes : json,
                                              name_of_stream(stream, &texcoords));
        if (it->indices[stream] == FTEX_GLTF_NONE ||
            !ftex_accessor_describe(gltf, it->indices[stream], widths[stream],
                                    &it->accessors[stream], &why))
            return refuse(it, stream, &why);
    }
    const uint32_t corners = it->accessors[it->is_indexed ? INDICES : POSITION].dense.count;
    it->mode = mode_of(json);
    it->triangle_count = it->mode == TRIANGLES ? corners / 3 : FTEX_MAX(corners, 2) - 2;
    return true;
}

static void choose_corners(const subject *it, uint32_t *corners)
{
    for (uint32_t sample = 0; sample < it->sample_count; sample++, corners += 3) {
        const uint32_t triangle =
            ftex_choose_triangle(it->triangle_count, it->sample_count, sample);
        const uint32_t first = it->mode == TRIANGLES ? 3 * triangle : triangle;
        corners[0] = it->mode == TRIANGLE_FAN ? 0 : first;
        corners[1] = first + 1;
        corners[2] = first + 2;
    }
}

static void add_up(const subject *it, double *const values[STREAMS])
{
    ftex_areas areas = {0};
    for (size_t sample = 0, at = it->first_corner; sample < it->sample_count; sample++, at += 3)
        ftex_add_triangle(
            &areas, values[POSITION] + at * widths[POSITION], values[NORMAL] + at * widths[NORMAL],
            values[TANGENT] + at * widths[TANGENT], values[TEXCOORD] + at * widths[TEXCOORD]);
    it->result->shares = ftex_shares_of(areas);
}

static int by_view(const void *a, const void *b)
{
    const subject *first = *(subject *const *)a, *second = *(subject *const *)b;
    if (first->view != second->view)
        return first->view < second->view ? -1 : 1;
    return (first > second) - (first < second);
}

/* View by view, so that each compressed one is decompressed once. */
static void read_stream(ftex_view_reader *reader, subject **batch, size_t count, size_t stream,
                        uint32_t *corners, double *values)
{
    for (size_t i = 0; i < count; i++)
        batch[i]->view = batch[i]->accessors[stream].dense.view;
    qsort(batch, count, sizeof(subject *), by_view);
    for (size_t i = 0; i < count; i++) {
        const subject *it = batch[i];
        const size_t first = it->first_corner, corner_count = 3 * (size_t)it->sample_count;
        ftex_refusal why = {0};
        if (it->result->refusal || (stream == INDICES && !it->is_indexed))
            continue;
        if (!ftex_accessor_read(reader, &it->accessors[stream], corners + first, corner_count,
                                values + first * widths[stream], &why))
            refuse(it, stream, &why);
        else if (stream == INDICES)
            for (size_t at = first; at < first + corner_count; at++)
                corners[at] = (uint32_t)values[at];
    }
}

static void measure_batch(ftex_view_reader *reader, subject **batch, size_t count,
                          size_t corner_count)
{
    uint32_t *corners = ftex_alloc_zeroed(corner_count, sizeof *corners);
    double *values[STREAMS];
    for (size_t i = 0; i < count; i++)
        choose_corners(batch[i], corners + batch[i]->first_corner);
    for (size_t stream = 0; stream < STREAMS; stream++) {
        values[stream] = ftex_alloc(corner_count * widths[stream] * sizeof(double));
        read_stream(reader, batch, count, stream, corners, values[stream]);
    }
    for (size_t i = 0; i < count; i++)
        if (!batch[i]->result->refusal)
            add_up(batch[i], values);
    for (size_t stream = 0; stream < STREAMS; stream++)
        free(values[stream]);
    free(corners);
}

static void look(ftex_view_reader *reader, subject **list, size_t count, effort spent)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        const uint32_t runs = (uint32_t)(spent.total / count) / FTEX_TRIANGLE_RUN;
        const uint32_t each = FTEX_MAX(runs * FTEX_TRIANGLE_RUN, spent.least);
        size_t triangles = 0;
        for (; end < count && triangles + each <= BATCH_TRIANGLES; end++) {
            list[end]->sample_count = FTEX_MIN(list[end]->triangle_count, each);
            list[end]->first_corner = 3 * triangles;
            triangles += list[end]->sample_count;
        }
        measure_batch(reader, list + first, end - first, 3 * triangles);
    }
}

static bool is_in_doubt(const subject *it)
{
    return !it->result->refusal && it->sample_count < it->triangle_count &&
           FTEX_MAX(it->result->shares.up, it->result->shares.down) < AGREEMENT;
}

void ftex_measure_bitangents(const ftex_gltf *gltf, ftex_bitangents *all, size_t count)
{
    subject *subjects = ftex_alloc_zeroed(count, sizeof *subjects);
    subject **list = ftex_alloc_zeroed(count, sizeof(subject *));
    size_t readable = 0, in_doubt = 0;
    for (size_t i = 0; i < count; i++) {
        subjects[i].result = &all[i];
        if (describe(gltf, &subjects[i]))
            list[readable++] = &subjects[i];
    }
    ftex_view_reader *reader = ftex_view_reader_new(gltf);
    look(reader, list, readable, first_look);
    for (size_t i = 0; i < readable; i++)
        if (is_in_doubt(list[i]))
            list[in_doubt++] = list[i];
    look(reader, list, in_doubt, second_look);
    ftex_view_reader_free(reader);
    free(list);
    free(subjects);
}
