#include "project/forge/pipeline.h"

#include <string.h>

#include "project/forge/toml.h"
#include "support/base/text.h"

enum { LARGEST_FILE = 1 << 20 };

static const char *take_path(char **path, const char *value, bool is_string)
{
    if (*path || !is_string)
        return "source_dir and output_dir must each be one quoted path";
    *path = ftex_copy(value);
    for (char *slash = *path; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return NULL;
}

static const char *take_value(void *context, const char *key, const char *value, bool is_string)
{
    ftex_pipeline *pipeline = context;
    static const char source[] = "pipeline.source_dir", output[] = "pipeline.output_dir";
    const size_t length = strcspn(key, "[");
    const bool is_plain = is_string && !key[length];
    if (length == strlen(source) && strncmp(key, source, length) == 0)
        return take_path(&pipeline->mapping.source_dir, value, is_plain);
    if (length == strlen(output) && strncmp(key, output, length) == 0)
        return take_path(&pipeline->mapping.output_dir, value, is_plain);
    if (strcmp(key, "texture.normal_map") == 0) {
        /* The pipeline takes it as Python does, to which the text "false" is true. */
        pipeline->states_normal_map = true;
        pipeline->normal_map = is_string ? value[0] : ftex_find_choice("false|0", value) < 0;
    }
    return NULL;
}

static bool read_text(const ftex_input *input, ftex_pipeline *pipeline, ftex_refusal *refusal)
{
    if (input->size > LARGEST_FILE)
        return FTEX_FAIL(&refusal->error, "it is larger than the limit of %s",
                         ftex_byte_size(LARGEST_FILE).text);
    const size_t size = (size_t)input->size;
    char *text = ftex_alloc_zeroed(size + 1, 1);
    const bool read = (!size || ftex_input_read(input, 0, text, size, &refusal->error)) &&
                      (strlen(text) == size ||
                       FTEX_FAIL(&refusal->error, "it is not UTF-8 text; save it as UTF-8")) &&
                      ftex_toml_walk(text, take_value, pipeline, refusal);
    free(text);
    return read;
}

bool ftex_parse_pipeline(const ftex_input *input, void *result, ftex_refusal *refusal)
{
    ftex_mapping *mapping = &((ftex_pipeline *)result)->mapping;
    /* Like a wrong config, it leaves us unable to say what the project is. */
    if (!read_text(input, result, refusal))
        refusal->kind = FTEX_REFUSED_UNREADABLE;
    mapping->source_dir = mapping->source_dir ? mapping->source_dir : ftex_copy("assets/raw");
    mapping->output_dir = mapping->output_dir ? mapping->output_dir : ftex_copy("assets/processed");
    return !refusal->kind;
}

void ftex_pipeline_release(void *pipeline)
{
    ftex_mapping_free(&((ftex_pipeline *)pipeline)->mapping);
}
