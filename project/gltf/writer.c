#include "project/gltf/writer.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>

#include "project/gltf/placement.h"
#include "support/base/json.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/base/uri.h"
#include "support/os/links.h"
#include "support/os/output.h"

/* A file that changes. */
typedef struct new_file {
    char *path;
    ftex_file_info as_read;
    ftex_input original;
    ftex_splices splices;
    ftex_output output;
} new_file;

typedef struct rewrite {
    const ftex_gltf *gltf;
    ftex_json_edits edits;
    ftex_buffer_change *buffers;
    new_file model;
    new_file *files; /* the buffers' first, since the model's new JSON counts on them */
    size_t file_count;
    bool is_overtaken; /* a buffer's file has changed since it was measured */
    ftex_error *error;
} rewrite;

static bool add_to_text(void *text, const uint8_t *bytes, size_t size, ftex_error *error)
{
    (void)error;
    ftex_text_add_bytes(text, bytes, size);
    return true;
}

static bool add_to_stream(void *stream, const uint8_t *bytes, size_t size, ftex_error *error)
{
    return fwrite(bytes, 1, size, stream) == size ||
           FTEX_FAIL(error, "%s", strerror(errno ? errno : EIO));
}

/* As JSON. It keeps the old one's media type. */
static char *data_uri_of(const char *old, const ftex_text *data)
{
    char *header = ftex_copy_part(old, strcspn(old, ","));
    char *quoted = ftex_json_take_line(cJSON_CreateString(header));
    char *start = ftex_sprintf("%.*s%s,", (int)strlen(quoted) - 1, quoted,
                               ftex_path_ends_with(header, ";base64") ? "" : ";base64");
    const size_t length = strlen(start), digits = 4 * (size_t)ftex_divide_up(data->length, 3);
    char *uri = ftex_realloc(start, length + digits + 2);
    ftex_base64_encode((const uint8_t *)data->data, data->length, uri + length);
    memcpy(uri + length + digits, "\"", 2);
    free(header);
    free(quoted);
    return uri;
}

static bool replace_data_uri(rewrite *it, const cJSON *object, const ftex_input *bytes,
                             ftex_splices *splices)
{
    const cJSON *uri = ftex_json_get(object, "uri");
    ftex_text data = {0};
    const bool copied = ftex_splices_apply(splices, bytes, add_to_text, &data, it->error);
    if (copied)
        ftex_json_replace(&it->edits, uri, data_uri_of(uri->valuestring, &data));
    free(data.data);
    return copied;
}

/* Nothing in a file of its own may move: until the model is replaced too, it must suit the old. */
static bool measure_buffer(rewrite *it, ftex_gltf_range range, bool is_shared)
{
    ftex_buffer_change *buffer = &it->buffers[range.buffer];
    const cJSON *json = it->gltf->buffers.items[range.buffer];
    ftex_refusal refusal = {0};
    if (!buffer->size && !ftex_gltf_buffer_size(it->gltf, range.buffer, &buffer->size, &refusal))
        return FTEX_FAIL(it->error, "%s", refusal.error.message);
    buffer->freedom = ftex_gltf_place_of(json) != FTEX_GLTF_IN_FILE ? FTEX_BUFFER_MAY_SHIFT
                      : is_shared                                   ? FTEX_BUFFER_IS_FIXED
                                                                    : FTEX_BUFFER_MAY_CHANGE;
    uint64_t stated;
    ftex_gltf_size(json, "byteLength", true, &stated);
    return FTEX_MAX(stated, range.offset + range.size) <= buffer->size ||
           FTEX_FAIL(it->error, "its buffer is cut short");
}

static bool place_images(rewrite *it, const ftex_gltf_replacement *images, size_t count,
                         const bool *shares_buffer)
{
    const ftex_gltf *gltf = it->gltf;
    ftex_new_image *in_views = ftex_alloc_zeroed(count, sizeof *in_views);
    size_t in_view_count = 0;
    bool placed = true;
    for (const ftex_gltf_replacement *image = images; placed && image < images + count; image++) {
        const cJSON *json = gltf->images.items[image->image];
        const ftex_gltf_place place = ftex_gltf_place_of(json);
        const uint32_t view = ftex_gltf_index(&gltf->views, json, "bufferView");
        ftex_gltf_range range;
        ftex_refusal refusal = {0};
        if (place == FTEX_GLTF_IN_DATA_URI) {
            placed = replace_data_uri(it, json, image->bytes, &(ftex_splices){0});
        } else if (place != FTEX_GLTF_NO_URI ||
                   !ftex_gltf_image_range(gltf, image->image, &range, &refusal) || !range.size) {
            placed = FTEX_FAIL(it->error, "the image does not lie in the model");
        } else {
            placed = measure_buffer(it, range, shares_buffer[range.buffer]);
            in_views[in_view_count++] = (ftex_new_image){image->image, view, image->bytes};
        }
    }
    if (placed)
        ftex_gltf_place_images(gltf, in_views, in_view_count, it->buffers, &it->edits);
    free(in_views);
    return placed;
}

/* Adds to a length in a GLB's header, or in a chunk's. */
static bool grow_length(rewrite *it, uint64_t offset, int64_t growth)
{
    uint8_t *field = ftex_alloc(4);
    const ftex_splice splice = {
        .offset = offset, .removed = 4, .bytes = ftex_input_adopt(field, 4)};
    ftex_splices_add(&it->model.splices, splice);
    if (!ftex_input_read(&it->model.original, offset, field, 4, it->error))
        return false;
    const int64_t length = ftex_load_le32(field) + growth;
    ftex_store_le32(field, (uint32_t)length);
    return (length >= 0 && length <= UINT32_MAX) ||
           FTEX_FAIL(it->error, "its length would not fit a GLB's header");
}

static bool change_chunk(rewrite *it, const ftex_splices *splices)
{
    const uint64_t header = it->gltf->json_start + it->gltf->json_size;
    for (size_t i = 0; i < splices->count; i++) {
        ftex_splice splice = splices->items[i];
        splice.offset += header + FTEX_GLB_CHUNK_HEADER_SIZE;
        ftex_splices_add(&it->model.splices, splice);
    }
    return grow_length(it, header, ftex_splices_growth(splices));
}

/* A URI can lead anywhere, and nobody asked for what is there to be written. */
static bool is_beside_model(const rewrite *it, const char *path)
{
    char *folder = ftex_path_folder(it->gltf->path);
    char *way = ftex_real_path_below(folder[0] ? folder : ".", path);
    const bool is_below = way;
    free(folder);
    free(way);
    return is_below || FTEX_FAIL(it->error, "its buffer lies outside the model's folder");
}

/* Adding to a file loses nothing, whoever has added to it since; another model may just have. */
static bool change_file(rewrite *it, uint32_t index, ftex_input original)
{
    ftex_buffer_change *buffer = &it->buffers[index];
    new_file file = {.path = ftex_gltf_path_of(it->gltf, it->gltf->buffers.items[index]),
                     .as_read = it->gltf->buffer_files[index],
                     .original = original,
                     .splices = buffer->splices};
    buffer->splices = (ftex_splices){0};
    const bool is_known = buffer->overwrites || ftex_os_stat(file.path, &file.as_read, it->error);
    FTEX_PUSH(it->files, it->file_count, file);
    it->is_overtaken = file.as_read.size != buffer->size || original.size != buffer->size;
    return is_known && is_beside_model(it, file.path) &&
           (!it->is_overtaken ||
            FTEX_FAIL(it->error, "something else changed its buffer meanwhile"));
}

static bool change_buffer(rewrite *it, uint32_t index)
{
    const cJSON *json = it->gltf->buffers.items[index];
    const ftex_gltf_place place = ftex_gltf_place_of(json);
    ftex_splices *splices = &it->buffers[index].splices;
    if (place == FTEX_GLTF_NO_URI)
        return change_chunk(it, splices);
    ftex_input original;
    ftex_refusal refusal = {0};
    const bool is_open = ftex_gltf_open_buffer(it->gltf, index, &original, &refusal) ||
                         FTEX_FAIL(it->error, "%s", refusal.error.message);
    if (is_open && place == FTEX_GLTF_IN_FILE)
        return change_file(it, index, original);
    const bool changed = is_open && replace_data_uri(it, json, &original, splices);
    ftex_input_close(&original);
    return changed;
}

static bool change_json(rewrite *it)
{
    const ftex_gltf *gltf = it->gltf;
    ftex_splices *splices = &it->model.splices;
    const int64_t binary_growth = ftex_splices_growth(splices);
    uint64_t end;
    if (!ftex_json_edits_splice(&it->edits, gltf->json, &it->model.original, gltf->json_start,
                                gltf->json_size, splices, &end, it->error))
        return false;
    const int64_t growth = ftex_splices_growth(splices) - binary_growth;
    if ((int64_t)gltf->json_size + growth > FTEX_JSON_MAX_BYTES)
        return FTEX_FAIL(it->error, "its JSON would be larger than the limit of %s",
                         ftex_byte_size(FTEX_JSON_MAX_BYTES).text);
    if (!gltf->is_glb)
        return true;
    /* The binary chunk keeps its alignment, which some readers want to be 8. */
    const int padding = (int)((0 - (uint64_t)growth) % 8);
    if (padding)
        ftex_splices_add_text(splices, end, 0, ftex_sprintf("%*s", padding, ""));
    return grow_length(it, FTEX_GLB_HEADER_SIZE, growth + padding) &&
           grow_length(it, FTEX_GLB_HEADER_SIZE - 4, binary_growth + growth + padding);
}

static bool is_model_as_read(const rewrite *it)
{
    return it->gltf->as_read.kind == FTEX_FILE_REGULAR
               ? ftex_gltf_is_as_read(it->gltf, it->error)
               : FTEX_FAIL(it->error, "it is no file of its own");
}

static bool plan(rewrite *it, const ftex_gltf_replacement *images, size_t count,
                 const bool *shares_buffer)
{
    if (!ftex_input_open_unread(&it->model.original, it->gltf->path, it->error) ||
        !is_model_as_read(it) || !place_images(it, images, count, shares_buffer))
        return false;
    for (uint32_t i = 0; i < it->gltf->buffers.count; i++)
        if (it->buffers[i].splices.count && !change_buffer(it, i))
            return false;
    if (!it->edits.count && !it->model.splices.count)
        return true;
    if (!change_json(it))
        return false;
    FTEX_PUSH(it->files, it->file_count, it->model);
    it->model = (new_file){0};
    return true;
}

/* The caller names the model. */
static bool fail_on(const rewrite *it, const new_file *file, ftex_error why)
{
    return strcmp(file->path, it->gltf->path) == 0
               ? FTEX_FAIL(it->error, "%s", why.message)
               : FTEX_FAIL(it->error, "%.100s: %.150s", ftex_path_name(file->path), why.message);
}

static bool could_write(const rewrite *it)
{
    for (const new_file *file = it->files; file && file < it->files + it->file_count; file++) {
        const char *obstacle = ftex_obstacle_to_replacing(file->path);
        ftex_error why;
        if (obstacle && !FTEX_FAIL(&why, "%s", obstacle))
            return fail_on(it, file, why);
    }
    return true;
}

static bool write_aside(const rewrite *it, new_file *file, const char *within)
{
    ftex_error why;
    return (ftex_output_replace(&file->output, file->path, within, &file->as_read, &why) &&
            ftex_splices_apply(&file->splices, &file->original, add_to_stream, file->output.stream,
                               &why) &&
            (fflush(file->output.stream) == 0 || FTEX_FAIL(&why, "%s", strerror(errno)))) ||
           fail_on(it, file, why);
}

/* None is put in place until all are written, so a full disk changes nothing. */
static bool write_all(const rewrite *it, const char *within)
{
    bool written = true;
    for (size_t i = 0; written && i < it->file_count; i++)
        written = write_aside(it, &it->files[i], within);
    written = written && is_model_as_read(it);
    for (size_t i = 0; i < it->file_count; i++) {
        new_file *file = &it->files[i];
        ftex_error why;
        ftex_input_close(&file->original); /* Windows replaces no file that is open */
        if (written)
            written = ftex_output_commit(&file->output, &why) || fail_on(it, file, why);
        else if (file->output.stream)
            ftex_output_abandon(&file->output);
    }
    return written;
}

static void free_file(new_file *file)
{
    free(file->path);
    ftex_input_close(&file->original);
    ftex_splices_free(&file->splices);
}

static bool shares_any(const ftex_gltf *gltf, const bool *shares_buffer)
{
    for (size_t i = 0; i < gltf->buffers.count; i++)
        if (shares_buffer[i])
            return true;
    return false;
}

bool ftex_gltf_replace_images(const ftex_gltf *gltf, const ftex_gltf_replacement *images,
                              size_t count, const bool *shares_buffer, const char *within,
                              ftex_error *error)
{
    /* Models that add to one file take turns. */
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    const bool takes_turn = shares_any(gltf, shares_buffer);
    rewrite it = {.gltf = gltf,
                  .buffers = ftex_alloc_zeroed(gltf->buffers.count, sizeof *it.buffers),
                  .model = {.path = ftex_copy(gltf->path), .as_read = gltf->as_read},
                  .error = error};
    if (takes_turn)
        pthread_mutex_lock(&turn);
    const bool can = plan(&it, images, count, shares_buffer) && could_write(&it);
    /* Being overtaken is nothing about the model, so it is for the real attempt to fail on. */
    const bool replaced = within ? can && write_all(&it, within)
                                 : can || it.is_overtaken || !ftex_gltf_is_as_read(gltf, error);
    if (takes_turn)
        pthread_mutex_unlock(&turn);
    for (size_t i = 0; i < it.file_count; i++)
        free_file(&it.files[i]);
    for (size_t i = 0; i < gltf->buffers.count; i++)
        ftex_splices_free(&it.buffers[i].splices);
    free_file(&it.model);
    ftex_json_edits_free(&it.edits);
    free(it.files);
    free(it.buffers);
    return replaced;
}
