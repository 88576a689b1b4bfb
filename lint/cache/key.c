#include "lint/cache/key.h"

#include <string.h>

#include "support/base/path.h"
#include "validate/target.h"

extern const char ftex_build_id[]; /* see the Makefile */

static void add_text(ftex_text *key, const char *text)
{
    ftex_text_add_bytes(key, text ? "+" : "-", 1);
    ftex_text_add_bytes(key, text ? text : "", text ? strlen(text) + 1 : 0);
}

static void add_name(ftex_text *key, const char *path)
{
    add_text(key, path ? ftex_path_name(path) : NULL);
}

#define ADD_NUMBERS(key, ...)                                                                      \
    ftex_text_add_bytes(key, (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}))

/* A piece stays in the processor's cache between the copy and the digest. */
static bool add_content(ftex_text *key, const ftex_input *input)
{
    enum { PIECE = 128 << 10 };
    ftex_buffer buffer = {0};
    ftex_error ignored;
    bool is_read = true;
    ADD_NUMBERS(key, (double)input->size);
    for (uint64_t at = 0; is_read && at < input->size; at += PIECE) {
        const size_t size = (size_t)FTEX_MIN(input->size - at, PIECE);
        const uint8_t *bytes = ftex_input_view(input, at, size, &buffer, &ignored);
        const ftex_digest digest = bytes ? ftex_digest_of(bytes, size) : (ftex_digest){0};
        ftex_text_add_bytes(key, &digest, sizeof digest);
        is_read = bytes;
    }
    free(buffer.data);
    return is_read;
}

/* Two targets of one name differ in their severities. */
static void add_target(ftex_text *key, const ftex_target *target)
{
    add_text(key, target ? target->name : NULL);
    if (target)
        ftex_text_add_bytes(key, target->severity, sizeof target->severity);
}

static void add_use(ftex_text *key, const ftex_use *use)
{
    add_target(key, use->target);
    add_name(key, use->file);
    add_text(key, use->slot);
    add_text(key, use->mesh);
    ADD_NUMBERS(key, use->role, use->reads, use->shows_alpha, use->alpha_cutoff, use->is_uncertain,
                use->shader_green, use->tangents);
}

static void add_import(ftex_text *key, const ftex_import *import)
{
    add_name(key, import->file);
    add_text(key, import->channels);
    ADD_NUMBERS(key, import->takes_y_from_alpha, import->ignores_srgb_tag, import->premultiplies,
                import->inverts_green);
}

static void add_source(ftex_text *key, const ftex_given_source *given)
{
    const ftex_source *source = &given->image;
    add_name(key, given->path);
    add_text(key, given->trouble);
    add_text(key, source->earlier_codec ? source->earlier_codec->name : NULL);
    ADD_NUMBERS(key, given->is_declared, source->is_known, source->is_via_jpeg,
                source->is_only_input);
}

/* Waivers are no part of it: they are applied afterwards. */
static void add_policy(ftex_text *key, const ftex_policy *policy)
{
    const ftex_settings *settings = &policy->settings;
    add_name(key, policy->config);
    ADD_NUMBERS(key, policy->ignores_sources, settings->role.role, settings->role.from,
                settings->has_convention, settings->convention, settings->limits.max_mean,
                settings->limits.min_psnr, (double)settings->rule_count);
    for (size_t i = 0; i < settings->rule_count; i++) {
        add_text(key, settings->rules[i].rule->id);
        ADD_NUMBERS(key, settings->rules[i].severity);
    }
}

bool ftex_cache_key(const ftex_input *texture, const ftex_input *source,
                    const ftex_context *context, ftex_digest *key)
{
    ftex_text all = {0};
    add_text(&all, ftex_build_id);
    add_name(&all, context->name);
    add_target(&all, context->target);
    ADD_NUMBERS(&all, context->storage, context->expected.width, context->expected.height,
                context->expected.has_no_mips, (double)context->use_count);
    for (size_t i = 0; i < context->use_count; i++)
        add_use(&all, &context->uses[i]);
    add_import(&all, &context->import);
    add_source(&all, &context->source);
    add_policy(&all, &context->policy);
    const bool is_read = add_content(&all, texture) && (!source || add_content(&all, source));
    *key = ftex_digest_of(all.data, all.length);
    free(all.data);
    return is_read;
}

/* Any of them may be NULL. */
static size_t path_count(const ftex_context *context)
{
    return context->use_count + 4;
}

static const char *path_at(const ftex_context *context, size_t index)
{
    const char *const others[] = {context->name, context->source.path, context->import.file,
                                  context->policy.config};
    return index < context->use_count ? context->uses[index].file
                                      : others[index - context->use_count];
}

ftex_digest ftex_digest_of_paths(const ftex_context *context)
{
    ftex_text all = {0};
    for (size_t i = 0; i < path_count(context); i++)
        add_text(&all, path_at(context, i));
    const ftex_digest digest = ftex_digest_of(all.data, all.length);
    free(all.data);
    return digest;
}

/* A message may cut a long path short, so its start is enough. */
bool ftex_quotes_a_path(const char *text, const ftex_context *context)
{
    for (size_t i = 0; text && i < path_count(context); i++) {
        const char *path = path_at(context, i);
        char start[16];
        snprintf(start, sizeof start, "%.15s", path ? path : "");
        if (start[0] && strstr(text, start))
            return true;
    }
    return false;
}
