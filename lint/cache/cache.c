#include "lint/cache/cache.h"

#include "lint/cache/entry.h"
#include "lint/cache/folder.h"
#include "lint/cache/key.h"
#include "support/os/os.h"

/* Storing an entry takes about as long as decoding 20,000 texels of a PNG, and a first run may cost
 * 5% more. Blocks are checked nearly as fast as they are digested, so only images count. */
enum { TEXELS_WORTH_CACHING = 512 * 512 };

static const ftex_image *image_of_source(const ftex_context *context)
{
    ftex_source_image *source = context->source.image.picture;
    ftex_error ignored;
    return source && !context->policy.ignores_sources &&
                   ftex_source_image_describe(source, &ignored)
               ? ftex_source_image_facts(source)
               : NULL;
}

static uint64_t time_of(const ftex_input *input)
{
    return input && input->size && !input->memory ? ftex_os_modified(input->descriptor) : 0;
}

ftex_cache_slot ftex_cache_slot_for(const char *folder, const ftex_texture *texture,
                                    const ftex_context *context)
{
    if (!folder || !texture)
        return (ftex_cache_slot){0};
    const ftex_image *source = image_of_source(context);
    const uint64_t texels = source                     ? (uint64_t)source->width * source->height
                            : texture->traits.is_image ? (uint64_t)texture->width * texture->height
                                                       : 0;
    if (texels < TEXELS_WORTH_CACHING)
        return (ftex_cache_slot){0};
    const ftex_input *bytes = texture->traits.is_image ? &texture->encoded : &texture->file;
    ftex_cache_slot slot = {.inputs = {bytes, source ? source->input : NULL}};
    for (size_t i = 0; i < FTEX_COUNT(slot.inputs); i++)
        slot.modified[i] = time_of(slot.inputs[i]);
    if (ftex_cache_key(slot.inputs[0], slot.inputs[1], context, &slot.key))
        slot.folder = folder;
    return slot;
}

bool ftex_cache_recall(const ftex_cache_slot *slot, const ftex_context *context,
                       ftex_verdict *verdict)
{
    ftex_text entry = {0};
    const bool is_known = slot->folder && ftex_cache_read(slot->folder, slot->key, &entry) &&
                          ftex_read_examination(&entry, context, verdict);
    free(entry.data);
    return is_known;
}

/* Otherwise the key may be of other bytes than the verdict. */
static bool is_unchanged(const ftex_cache_slot *slot)
{
    return time_of(slot->inputs[0]) == slot->modified[0] &&
           time_of(slot->inputs[1]) == slot->modified[1];
}

bool ftex_judge_and_remember(const ftex_cache_slot *slot, const ftex_texture *texture,
                             const ftex_context *context, ftex_verdict *verdict, ftex_error *error)
{
    /* A damaged image is not stored: its header alone would pass for a sound one's. */
    if (!slot->folder || !texture->format)
        return ftex_judge_texture(texture, context, verdict, error);
    if (!ftex_examine(texture, context, verdict, error))
        return false;
    ftex_text entry = {0};
    ftex_add_examination(&entry, verdict, context);
    const bool is_judged = ftex_conclude(texture, context, verdict, error);
    ftex_add_source_review(&entry, &verdict->source);
    if (is_judged && is_unchanged(slot))
        ftex_cache_write(slot->folder, slot->key, &entry);
    free(entry.data);
    return is_judged;
}
