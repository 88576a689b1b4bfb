#include "project/godot/surface.h"

#include <math.h>
#include <string.h>

#include "support/base/uri.h"

/* Of Godot's Mesh.ArrayFormat and Mesh.PrimitiveType. */
enum {
    HAS_POSITION_NORMAL_TANGENT = 1 | 2 | 4,
    HAS_COLOR = 8,
    HAS_UV = 16,
    IS_2D = 1 << 25,
    IS_COMPRESSED = 1 << 29,
    VERSION_SHIFT = 35, /* 0 until Godot 4.1, and 1 since */
    TRIANGLES = 3,
};

enum { MOST_SAMPLES = 4096, READ_AT_ONCE = 4096 };

#define PI 3.14159265358979323846

/* AABB(x, y, z, width, height, depth) */
static void read_extent(ftex_godot_surface *surface, const char *value)
{
    const char *comma = value;
    for (size_t i = 1; i < 6 && (comma = strchr(comma, ',')); i++, comma++)
        if (i >= 3)
            surface->extent[i - 3] = strtod(comma + 1, NULL);
}

void ftex_godot_note_entry(ftex_godot_surface *surface, const ftex_godot_text *text)
{
    static const char opening[] = "PackedByteArray(";
    uint64_t *const numbers[] = {&surface->format, &surface->primitive, &surface->vertex_count,
                                 &surface->index_count};
    const int number = ftex_find_choice("format|primitive|vertex_count|index_count", text->key);
    const int array = ftex_find_choice("vertex_data|attribute_data|index_data", text->key);
    if (number >= 0)
        *numbers[number] = strtoull(text->value, NULL, 10);
    else if (array >= 0 && !strncmp(text->value, opening, strlen(opening)))
        surface->starts[array] =
            text->lines.offset + (uint64_t)(text->value - text->lines.text) + strlen(opening);
    else if (!strcmp(text->key, "aabb"))
        read_extent(surface, text->value);
}

/* Up to the closing bracket. */
static bool read_text(const ftex_input *file, uint64_t at, uint64_t *allowance, ftex_text *text)
{
    char piece[READ_AT_ONCE];
    ftex_error ignored;
    for (const char *end = NULL; !end; at += sizeof piece) {
        const size_t size = at < file->size ? (size_t)FTEX_MIN(sizeof piece, file->size - at) : 0;
        if (!size || size > *allowance || !ftex_input_read(file, at, piece, size, &ignored))
            return false;
        end = memchr(piece, ')', size);
        const size_t length = end ? (size_t)(end - piece) : size;
        *allowance -= length;
        ftex_text_add_bytes(text, piece, length);
    }
    return text->length;
}

/* "AAEC" since Godot 4.3, and 0, 1, 2 before. Gives no bytes if it is neither. */
static ftex_input decode(const ftex_text *text)
{
    uint8_t *bytes = ftex_alloc_zeroed(text->length + 1, 1);
    if (text->data[0] == '"') {
        const ftex_data_uri digits = {.payload = text->data + 1, .is_base64 = true};
        const size_t size = strcspn(digits.payload, "=\"") * 3 / 4;
        return ftex_input_adopt(bytes, ftex_data_uri_read(&digits, 0, bytes, size) ? size : 0);
    }
    size_t last = 0;
    for (const char *at = text->data; *at; at++)
        if (*at == ',')
            last++;
        else if (*at != ' ')
            bytes[last] = (uint8_t)(10 * bytes[last] + *at - '0');
    return ftex_input_adopt(bytes, last + 1);
}

static double fraction_at(const uint8_t *bytes)
{
    return ftex_load_le16(bytes) / (double)UINT16_MAX;
}

/* Unfolds a point of the octahedron, whose coordinates go from 0 to 1. */
static void unfold(double u, double v, double *unit)
{
    double x = 2 * u - 1, y = 2 * v - 1;
    const double z = 1 - fabs(x) - fabs(y), fold = FTEX_MAX(-z, 0);
    x -= copysign(fold, x);
    y -= copysign(fold, y);
    const double length = sqrt(x * x + y * y + z * z);
    unit[0] = x / length, unit[1] = y / length, unit[2] = z / length;
}

/* Three floats, and 16-bit pairs for the normal and the tangent, whose second also has its sign.
 * Since version 1, all the positions come first. */
static void read_plain(const ftex_godot_surface *surface, const uint8_t *vertices, size_t vertex,
                       double *position, double *normal, double *tangent)
{
    const bool is_split = surface->format >> VERSION_SHIFT;
    const uint8_t *floats = vertices + vertex * (is_split ? 12 : 20);
    const uint8_t *pairs =
        is_split ? vertices + 12 * surface->vertex_count + 8 * vertex : floats + 12;
    for (size_t i = 0; i < 3; i++)
        position[i] = ftex_load_float(floats + 4 * i);
    const double signed_v = 2 * fraction_at(pairs + 6) - 1;
    unfold(fraction_at(pairs), fraction_at(pairs + 2), normal);
    unfold(fraction_at(pairs + 4), fabs(signed_v), tangent);
    tangent[3] = copysign(1, signed_v);
}

/* A place in the bounding box and an angle, whose sign is the tangent's; and after all of those, an
 * axis. The tangent and the normal are the first and last rows of that rotation. */
static void read_compressed(const ftex_godot_surface *surface, const uint8_t *vertices,
                            size_t vertex, double *position, double *normal, double *tangent)
{
    const uint8_t *place = vertices + 8 * vertex;
    const uint8_t *pair = vertices + 8 * surface->vertex_count + 4 * vertex;
    const double angle = (2 * fraction_at(place + 6) - 1) * PI;
    const double cosine = cos(angle), sine = sin(fabs(angle));
    double axis[3];
    unfold(fraction_at(pair), fraction_at(pair + 2), axis);
    const double from_x[] = {cosine, -sine * axis[2], sine * axis[1]};
    const double from_z[] = {-sine * axis[1], sine * axis[0], cosine};
    for (size_t i = 0; i < 3; i++) {
        position[i] = fraction_at(place + 2 * i) * surface->extent[i];
        tangent[i] = from_x[i] + (1 - cosine) * axis[0] * axis[i];
        normal[i] = from_z[i] + (1 - cosine) * axis[2] * axis[i];
    }
    tangent[3] = copysign(1, angle);
}

static bool measure(const ftex_godot_surface *surface, const ftex_input *arrays, ftex_areas *areas)
{
    const ftex_input *attributes = &arrays[FTEX_GODOT_ATTRIBUTES];
    const ftex_input *indices = &arrays[FTEX_GODOT_INDICES];
    const uint8_t *vertices = arrays[FTEX_GODOT_VERTICES].memory;
    const bool is_compressed = surface->format & IS_COMPRESSED;
    const uint64_t count = surface->vertex_count, stride = attributes->size / count;
    const uint64_t corner_count = surface->index_count ? surface->index_count : count;
    const uint64_t index_size = indices->size / corner_count;
    const size_t uv_start = surface->format & HAS_COLOR ? 4 : 0, uv_size = is_compressed ? 2 : 4;
    if (!vertices || stride < uv_start + 2 * uv_size ||
        arrays[FTEX_GODOT_VERTICES].size != count * (is_compressed ? 12 : 20) ||
        (surface->index_count && index_size != 2 && index_size != 4))
        return false;

    const uint32_t triangles = (uint32_t)(corner_count / 3);
    const uint32_t samples = FTEX_MIN(triangles, MOST_SAMPLES);
    for (uint32_t sample = 0; sample < samples; sample++) {
        const size_t first = 3 * (size_t)ftex_choose_triangle(triangles, samples, sample);
        double positions[9], normals[9], tangents[12], uvs[6];
        for (size_t i = 0; i < 3; i++) {
            const size_t corner = first + i;
            const size_t vertex = index_size == 4   ? ftex_load_le32(indices->memory + 4 * corner)
                                  : index_size == 2 ? ftex_load_le16(indices->memory + 2 * corner)
                                                    : corner;
            if (vertex >= count)
                return false;
            double *position = positions + 3 * i, *normal = normals + 3 * i;
            if (is_compressed)
                read_compressed(surface, vertices, vertex, position, normal, tangents + 4 * i);
            else
                read_plain(surface, vertices, vertex, position, normal, tangents + 4 * i);
            const uint8_t *uv = attributes->memory + vertex * stride + uv_start;
            for (size_t j = 0; j < 2; j++, uv += uv_size)
                uvs[2 * i + j] = is_compressed ? fraction_at(uv) : ftex_load_float(uv);
        }
        ftex_add_triangle(areas, positions, normals, tangents, uvs);
    }
    return true;
}

bool ftex_godot_measure_surface(const ftex_godot_surface *surface, const ftex_input *file,
                                uint64_t *allowance, ftex_areas *areas)
{
    const uint64_t format = surface->format;
    if (format && !(format & HAS_UV)) /* as in a mesh for shadows: it shows none of the image */
        return true;
    if ((format & (HAS_POSITION_NORMAL_TANGENT | IS_2D)) != HAS_POSITION_NORMAL_TANGENT ||
        format >> VERSION_SHIFT > 1 || surface->primitive != TRIANGLES || !surface->vertex_count)
        return false;
    ftex_input arrays[FTEX_GODOT_ARRAYS] = {0};
    for (size_t i = 0; i < FTEX_GODOT_ARRAYS; i++) {
        ftex_text text = {0};
        if (surface->starts[i] && read_text(file, surface->starts[i], allowance, &text))
            arrays[i] = decode(&text);
        free(text.data);
    }
    const bool is_measured = measure(surface, arrays, areas);
    for (size_t i = 0; i < FTEX_GODOT_ARRAYS; i++)
        ftex_input_close(&arrays[i]);
    return is_measured;
}
