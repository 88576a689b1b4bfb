/* A glTF or GLB file: its JSON, with the arrays that indices point into. */
#ifndef FTEX_PROJECT_GLTF_DOCUMENT_H
#define FTEX_PROJECT_GLTF_DOCUMENT_H

#include "support/os/json_reader.h"
#include "support/os/os.h"

#define FTEX_GLTF_NONE UINT32_MAX /* an index */

enum { FTEX_GLB_HEADER_SIZE = 12, FTEX_GLB_CHUNK_HEADER_SIZE = 8 };

/* cJSON's arrays are linked lists, and a model may have many thousands of accessors. */
typedef struct ftex_gltf_array {
    const cJSON **items;
    size_t count;
} ftex_gltf_array;

/* Starts zeroed. Any number of threads may read it. */
typedef struct ftex_gltf {
    char *path;
    ftex_file_info as_read;
    ftex_input file; /* a GLB, until it is let go of: its chunks must come from one file */
    bool is_glb;
    bool is_version_1;              /* which is refused, though it may be valid */
    uint64_t json_start, json_size; /* in the file */
    cJSON *json;
    ftex_gltf_array materials, textures, images, meshes, accessors, views, buffers;
    struct ftex_data_uri *buffer_data; /* for each buffer; zeroed unless it has a data URI */
    ftex_file_info *buffer_files;      /* the same, as they were when it was opened */
} ftex_gltf;

/* Reads the JSON alone. Free the document whatever the result, here and below. */
bool ftex_gltf_open(ftex_gltf *gltf, const char *path, ftex_refusal *refusal);

/* Reads only enough to find the slots, and the files that the model names. */
bool ftex_gltf_skim(ftex_gltf *gltf, const ftex_input *input, ftex_refusal *refusal);

/* Closes the file, for a caller that keeps many documents, or that will replace it, which Windows
 * refuses while it is open. From then on its binary chunk can be read only if it is unchanged. */
void ftex_gltf_let_go(ftex_gltf *gltf);

/* Fails unless its path still leads to the file that was read. Nothing in an archive changes. */
bool ftex_gltf_is_as_read(const ftex_gltf *gltf, ftex_error *error);

void ftex_gltf_free(ftex_gltf *gltf); /* and zeroes it */

/* The index that a member holds; FTEX_GLTF_NONE unless it is that of one of the array's items. */
uint32_t ftex_gltf_index(const ftex_gltf_array *array, const cJSON *object, const char *key);

/* Reads a member that counts bytes. If it is absent and optional, that is 0. */
bool ftex_gltf_size(const cJSON *object, const char *key, bool is_optional, uint64_t *size);

/* These accept NULL, and give NULL for what is absent. */
const cJSON *ftex_gltf_extension(const cJSON *object, const char *name);
const cJSON *ftex_gltf_first_in(const cJSON *object, const char *key); /* of that array */

#define FTEX_GLTF_EACH(item, object, key)                                                          \
    for (const cJSON *(item) = ftex_gltf_first_in(object, key); (item); (item) = (item)->next)

/* What the "uri" of an image or a buffer leads to. */
typedef enum ftex_gltf_place {
    FTEX_GLTF_NO_URI,
    FTEX_GLTF_IN_DATA_URI,
    FTEX_GLTF_IN_FILE,
    FTEX_GLTF_ON_SERVER,
    FTEX_GLTF_NOWHERE, /* it is empty or no text, or means something only where it was written */
} ftex_gltf_place;

ftex_gltf_place ftex_gltf_place_of(const cJSON *object);

/* The path of an image or a buffer: from the model's folder, and by which to open it. NULL unless
 * it is in a file. Owned. */
char *ftex_gltf_relative_path(const cJSON *object);
char *ftex_gltf_path_of(const ftex_gltf *gltf, const cJSON *object);

/* `mesh 2 (Door)`, or `mesh 2`, where the noun is "mesh". Owned. */
char *ftex_gltf_label(const char *noun, const ftex_gltf_array *array, size_t index);

#endif
