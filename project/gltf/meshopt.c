#include "project/gltf/meshopt.h"

#include <meshoptimizer.h>
#include <string.h>

#include "support/base/text.h"

enum { ATTRIBUTES, TRIANGLES, INDICES };
enum { NO_FILTER, OCTAHEDRAL, QUATERNION, EXPONENTIAL };
enum { WIDEST_STRIDE = 256, UNKNOWN_VERSION = -1 /* the decoders' result */ };

typedef struct layout {
    int mode, filter;
    uint32_t count, stride;
} layout;

/* The library asserts these. */
static bool is_decodable(layout stream)
{
    if (stream.mode != ATTRIBUTES)
        return stream.filter == NO_FILTER && (stream.stride == 2 || stream.stride == 4) &&
               (stream.mode == INDICES || stream.count % 3 == 0);
    return stream.stride && stream.stride % 4 == 0 &&
           (stream.filter != OCTAHEDRAL || stream.stride <= 8) &&
           (stream.filter != QUATERNION || stream.stride == 8);
}

static bool read_layout(const cJSON *settings, layout *stream, ftex_refusal *refusal)
{
    const char *mode = ftex_json_get_text(settings, "mode");
    const char *filter = ftex_json_get_text(settings, "filter");
    stream->mode = ftex_find_choice("ATTRIBUTES|TRIANGLES|INDICES", mode ? mode : "");
    stream->filter =
        filter ? ftex_find_choice("NONE|OCTAHEDRAL|QUATERNION|EXPONENTIAL", filter) : NO_FILTER;
    if (stream->filter < 0)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_PAST_LIMIT,
                           "the meshopt filter \"%.40s\" is not supported", filter);
    return (stream->mode >= 0 &&
            ftex_json_get_count(settings, "count", UINT32_MAX, &stream->count) &&
            ftex_json_get_count(settings, "byteStride", WIDEST_STRIDE, &stream->stride) &&
            is_decodable(*stream)) ||
           FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID,
                       "a meshopt buffer view has no valid mode, count and stride");
}

static int decode(layout stream, const uint8_t *packed, size_t size, uint8_t *plain)
{
    if (stream.mode == TRIANGLES)
        return meshopt_decodeIndexBuffer(plain, stream.count, stream.stride, packed, size);
    if (stream.mode == INDICES)
        return meshopt_decodeIndexSequence(plain, stream.count, stream.stride, packed, size);
    int result = meshopt_decodeVertexBuffer(plain, stream.count, stream.stride, packed, size);
    if (!result && stream.filter == OCTAHEDRAL)
        meshopt_decodeFilterOct(plain, stream.count, stream.stride);
    if (!result && stream.filter == QUATERNION)
        meshopt_decodeFilterQuat(plain, stream.count, stream.stride);
    if (!result && stream.filter == EXPONENTIAL)
        meshopt_decodeFilterExp(plain, stream.count, stream.stride);
    return result;
}

bool ftex_meshopt_decompress(const cJSON *settings, const ftex_input *packed, ftex_input *plain,
                             ftex_refusal *refusal)
{
    layout stream;
    if (!read_layout(settings, &stream, refusal))
        return false;
    const uint64_t size = (uint64_t)stream.count * stream.stride;
    if (FTEX_MAX(size, packed->size) > FTEX_MESHOPT_MAX_BYTES)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_PAST_LIMIT,
                           "a meshopt buffer view is larger than the limit of %s",
                           ftex_byte_size(FTEX_MESHOPT_MAX_BYTES).text);
    ftex_buffer copy = {0};
    const uint8_t *bytes = ftex_input_view(packed, 0, (size_t)packed->size, &copy, &refusal->error);
    *plain = ftex_input_adopt(ftex_try_alloc((size_t)size, &refusal->error), (size_t)size);
    const bool is_read = bytes && plain->owned;
    const int result = is_read ? decode(stream, bytes, (size_t)packed->size, plain->owned) : 0;
    /* The high half of the first byte names the mode, and the low half the version. */
    static const uint8_t marks[] = {[ATTRIBUTES] = 0xA, [TRIANGLES] = 0xE, [INDICES] = 0xD};
    const bool is_newer = result == UNKNOWN_VERSION && bytes[0] >> 4 == marks[stream.mode];
    free(copy.data);
    if (!is_read) {
        refusal->kind = FTEX_REFUSED_UNREADABLE;
        return false;
    }
    if (is_newer)
        return FTEX_REFUSE(refusal, FTEX_REFUSED_PAST_LIMIT,
                           "its meshopt compression is newer than this build's meshoptimizer");
    return !result ||
           FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "a meshopt buffer view is damaged");
}
