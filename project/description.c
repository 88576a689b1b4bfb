#include "project/description.h"

#include <string.h>

#include "project/reader.h"

const char *ftex_keep(ftex_description *description, char *string)
{
    if (string)
        ftex_strings_adopt(&description->kept, string);
    return string;
}

const char *ftex_keep_path(ftex_description *description, const ftex_asset *asset)
{
    return asset ? ftex_keep(description, ftex_asset_path(asset)) : NULL;
}

static bool ask_the_same(const ftex_use *a, const ftex_use *b)
{
    return a->target == b->target && !a->slot == !b->slot && a->role == b->role &&
           a->reads == b->reads && a->shows_alpha == b->shows_alpha &&
           a->alpha_cutoff == b->alpha_cutoff && a->is_uncertain == b->is_uncertain &&
           a->shader_green == b->shader_green && a->tangents == b->tangents &&
           !a->mesh == !b->mesh && (a->slot == b->slot || strcmp(a->slot, b->slot) == 0);
}

void ftex_add_use(ftex_description *description, ftex_use use)
{
    for (size_t i = 0; i < description->use_count; i++)
        if (ask_the_same(&description->uses[i], &use))
            return;
    FTEX_PUSH(description->uses, description->use_count, use);
}

static size_t place_in_table(const ftex_project_reader *reader)
{
    size_t place = 0;
    while (ftex_readers[place] != reader)
        place++;
    return place;
}

typedef struct ranked_link {
    const ftex_link *link;
    size_t reader, arrival;
} ranked_link;

static int by_weight(const void *left, const void *right)
{
    const ranked_link *a = left, *b = right;
    if (a->reader != b->reader)
        return a->reader > b->reader ? -1 : 1;
    const int order = ftex_compare_speakers(a->link->holder, b->link->holder);
    return order ? order : (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

void ftex_add_linked_uses(ftex_description *description, const ftex_asset *asset)
{
    const size_t count = asset->linked_by.count;
    if (!count)
        return;
    ranked_link *links = ftex_alloc_zeroed(count, sizeof *links);
    for (size_t i = 0; i < count; i++) {
        const ftex_link *link = asset->linked_by.items[i];
        links[i] = (ranked_link){link, place_in_table(link->holder->reader), i};
    }
    qsort(links, count, sizeof *links, by_weight);
    for (size_t i = 0; i < count; i++) {
        const ftex_link *link = links[i].link;
        const size_t before = description->use_count;
        if (link->is_no_texture)
            continue;
        if (link->holder->reader->add_uses)
            link->holder->reader->add_uses(link, description);
        else
            ftex_add_use(description, link->use);
        for (size_t j = before; j < description->use_count; j++)
            if (!description->uses[j].file)
                description->uses[j].file = ftex_keep_path(description, link->holder);
    }
    free(links);
}

void ftex_set_source(ftex_description *description, const ftex_asset *image, bool is_declared,
                     bool is_ambiguous)
{
    ftex_given_source *source = &description->context.source;
    if (image != description->source)
        source->path = ftex_keep_path(description, image);
    description->source = image;
    description->source_is_fallback = false;
    source->is_declared = source->image.is_known = is_declared;
    source->trouble = is_ambiguous ? "several images share its name" : NULL;
}

bool ftex_open_source(ftex_description *description, ftex_error *error)
{
    ftex_given_source *source = &description->context.source;
    ftex_input *bytes = &description->source_bytes;
    if (description->source && !ftex_input_open_unread(bytes, source->path, error)) {
        source->trouble = ftex_keep(description, ftex_copy(error->message));
        return !ftex_error_is_out_of_memory(error);
    }
    if (description->source || bytes->size)
        source->image.picture = ftex_source_image_open(bytes, source->path, description->budget);
    return true;
}

void ftex_description_free(ftex_description *description)
{
    free(description->uses);
    ftex_source_image_close(description->context.source.image.picture);
    ftex_input_close(&description->source_bytes);
    free(description->suspect_settings.rules);
    free(description->detail);
    ftex_strings_free(&description->kept);
}
