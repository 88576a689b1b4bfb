#include "project/godot/import.h"

#include <string.h>

#include "project/godot/syntax.h"

typedef struct parser {
    ftex_godot_text text;
    ftex_godot_import *import;
    bool may_gain_mips; /* whatever the setting for them says */

    /* Within `_subresources={ "materials": { NAME: { ... } } }`. */
    unsigned depth;
    bool in_materials;
    char *material;
} parser;

static int64_t number(parser *p)
{
    return ftex_read_setting(&p->text.lines, p->text.key, p->text.value);
}

static void read_remap(parser *p, const char *channel)
{
    const int index = ftex_find_choice("red|green|blue|alpha", channel);
    /* 8 means unused, which is 0 for a colour and 1 for alpha. */
    if (index >= 0)
        ftex_remap_channel(&p->text.lines, p->import->channels, (unsigned)index,
                           index == 3 ? "rgbaRGBA101" : "rgbaRGBA001", number(p));
}

static void read_parameter(parser *p)
{
    static const char remap[] = "process/channel_remap/";
    ftex_godot_import *import = p->import;
    const char *key = p->text.key;
    if (!strcmp(key, FTEX_GODOT_INVERT_Y))
        import->invert_y = ftex_read_switch(&p->text.lines, key, p->text.value);
    else if (!strncmp(key, remap, sizeof remap - 1))
        read_remap(p, key + sizeof remap - 1);
    else if (!strcmp(key, "process/invert_color") && number(p))
        memcpy(import->channels, "RGBa", sizeof import->channels);
    else if (!strcmp(key, "process/premult_alpha"))
        import->premultiplies = number(p);
    else if (!strcmp(key, "compress/normal_map"))
        import->is_marked_normal = number(p) == 1;
    else if (!strcmp(key, "mipmaps/generate"))
        import->mips_line = number(p) ? NULL : "mipmaps/generate=true";
    else if (!strcmp(key, "flags/mipmaps"))
        import->mips_line = number(p) ? NULL : "flags/mipmaps=true";
    else if (!strcmp(key, "detect_3d/compress_to") || !strcmp(key, "detect_3d"))
        p->may_gain_mips |= number(p) != 0;
    else if (!strcmp(key, "gltf/embedded_image_handling"))
        import->embedded_images = number(p) == 0   ? FTEX_GODOT_DISCARDS_IMAGES
                                  : number(p) == 1 ? FTEX_GODOT_EXTRACTS_IMAGES
                                                   : FTEX_GODOT_KEEPS_IMAGES;
}

static bool opens_dictionary(const parser *p)
{
    return strchr(p->text.value, '{') && p->text.value[0] != '"' && !strchr(p->text.value, '}');
}

static void read_subresource_entry(parser *p)
{
    const char *key = p->text.key;
    if (p->depth == 1)
        p->in_materials = !strcmp(key, "materials");
    if (p->in_materials && p->depth == 2) {
        free(p->material);
        p->material = ftex_copy(key);
    }
    if (p->material && p->depth == 3 && !strcmp(key, "use_external/enabled") && number(p)) {
        ftex_strings_adopt(&p->import->replaced_materials, p->material);
        p->material = NULL;
    }
    /* Godot sorts the keys, so a material's name has been taken by now if it is replaced. */
    if (p->in_materials && !p->material &&
        ftex_is_one_of(key, " use_external/path use_external/fallback_path "))
        ftex_strings_adopt(&p->import->replacements, ftex_godot_word(p->text.value));
    p->depth += opens_dictionary(p);
}

static void read_identity(parser *p)
{
    if (!strcmp(p->text.key, "uid")) {
        free(p->import->uid);
        p->import->uid = ftex_godot_word(p->text.value);
    } else if (!strcmp(p->text.key, "importer")) {
        p->import->is_skipped = !strncmp(p->text.value, "\"skip\"", 6);
    }
}

static bool finish(parser *p)
{
    if (p->may_gain_mips)
        p->import->mips_line = NULL;
    free(p->material);
    return ftex_lines_close(&p->text.lines);
}

bool ftex_godot_parse_import(const ftex_input *input, void *result, ftex_refusal *refusal)
{
    parser p = {.text.lines = ftex_lines_open(input, FTEX_LARGEST_SETTINGS, refusal),
                .import = result};
    bool has_remap = false, in_remap = false, in_params = false;
    for (ftex_godot_statement statement; (statement = ftex_godot_next(&p.text));) {
        if (statement == FTEX_GODOT_SECTION) {
            has_remap |= in_remap = !strcmp(p.text.key, "remap");
            in_params = !strcmp(p.text.key, "params");
        } else if (statement == FTEX_GODOT_PROPERTY && in_remap) {
            read_identity(&p);
        } else if (statement == FTEX_GODOT_PROPERTY && in_params) {
            p.depth = !strcmp(p.text.key, "_subresources");
            read_parameter(&p);
        } else if (statement == FTEX_GODOT_ENTRY && p.depth) {
            read_subresource_entry(&p);
        } else if (statement == FTEX_GODOT_CLOSING && p.depth) {
            p.depth--;
        }
    }
    if (!has_remap && !refusal->kind)
        (void)FTEX_REFUSE(refusal, FTEX_REFUSED_INVALID, "it has no [remap] section");
    return finish(&p);
}

bool ftex_godot_parse_defaults(const ftex_input *input, void *result, ftex_refusal *refusal)
{
    parser p = {.text.lines = ftex_lines_open(input, FTEX_LARGEST_SETTINGS, refusal),
                .import = result};
    bool in_defaults = false, in_texture = false;
    for (ftex_godot_statement statement; (statement = ftex_godot_next(&p.text));) {
        if (statement == FTEX_GODOT_SECTION)
            in_defaults = !strcmp(p.text.key, "importer_defaults");
        else if (statement == FTEX_GODOT_PROPERTY)
            in_texture = in_defaults && !strcmp(p.text.key, "texture");
        else if (statement == FTEX_GODOT_ENTRY && in_texture)
            read_parameter(&p);
    }
    p.may_gain_mips = true; /* only what differs from Godot's own defaults is written */
    return finish(&p);
}

void ftex_godot_import_free(void *import)
{
    ftex_godot_import *settings = import;
    free(settings->uid);
    ftex_strings_free(&settings->replaced_materials);
    ftex_strings_free(&settings->replacements);
}

bool ftex_godot_set_green(const ftex_input *settings, bool inverts, ftex_text *edited,
                          ftex_error *error)
{
    ftex_godot_import import = {0};
    ftex_refusal refusal = {0};
    const bool is_set = ftex_godot_parse_import(settings, &import, &refusal)
                            ? ftex_rewrite_switch(settings, import.invert_y,
                                                  inverts ? "true" : "false", edited, error)
                            : FTEX_FAIL(error, "%s", refusal.error.message);
    ftex_godot_import_free(&import);
    return is_set;
}
