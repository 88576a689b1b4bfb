#include "golden/models.h"

#include <string.h>

#include "support/base/table.h"

#define UNPAIRED SIZE_MAX

typedef struct matching {
    ftex_model *model[FTEX_SIDES];
    size_t *partner[FTEX_SIDES]; /* for each image, its index in the other model, or UNPAIRED */
} matching;

static void join(const matching *match, size_t golden, size_t new)
{
    if (match->partner[FTEX_GOLDEN][golden] != UNPAIRED ||
        match->partner[FTEX_NEW][new] != UNPAIRED)
        return;
    match->partner[FTEX_GOLDEN][golden] = new;
    match->partner[FTEX_NEW][new] = golden;
}

static bool have_same_name(const ftex_model_image *a, const ftex_model_image *b)
{
    return a->name && b->name && strcmp(a->name, b->name) == 0;
}

/* Exporters reorder images, optimisers strip their names, and neither keeps names unique. */
static void find_partners(const matching *match)
{
    const ftex_model *golden = match->model[FTEX_GOLDEN], *new = match->model[FTEX_NEW];
    const size_t common = FTEX_MIN(golden->image_count, new->image_count);
    for (size_t i = 0; i < common; i++)
        if (have_same_name(&golden->images[i], &new->images[i]))
            join(match, i, i);
    ftex_table by_name = {0};
    for (size_t i = golden->image_count; i-- > 0;)
        if (golden->images[i].name && match->partner[FTEX_GOLDEN][i] == UNPAIRED)
            ftex_table_put(&by_name, golden->images[i].name, &golden->images[i]);
    for (size_t i = 0; i < new->image_count; i++) {
        const char *name = new->images[i].name;
        const ftex_model_image *namesake = name ? ftex_table_get(&by_name, name) : NULL;
        if (namesake)
            join(match, (size_t)(namesake - golden->images), i);
    }
    ftex_table_free(&by_name);
    for (size_t i = 0; i < common; i++)
        join(match, i, i);
}

static bool is_chosen(const ftex_file_chooser *files, const ftex_pair_paths *pair)
{
    if (!pair->model[FTEX_GOLDEN] || !pair->model[FTEX_NEW])
        return false;
    const char *path = pair->model[FTEX_NEW]->images[pair->image[FTEX_NEW]].path;
    return path && files->wants(files->context, pair->name, path);
}

static void add_pair(ftex_pair_list *list, const matching *match, ftex_pair_paths pair,
                     unsigned side, size_t index, const ftex_file_chooser *files)
{
    pair.image[side] = index;
    pair.image[!side] = match->partner[side][index];
    bool is_embedded = false;
    for (unsigned s = 0; s < FTEX_SIDES; s++) {
        pair.model[s] = pair.image[s] == UNPAIRED ? NULL : match->model[s];
        pair.path[s] = pair.model[s] ? pair.path[s] : NULL;
        is_embedded |= pair.model[s] && pair.model[s]->images[pair.image[s]].is_embedded;
    }
    if (files && !is_embedded && !is_chosen(files, &pair))
        return;
    /* NEW may have another image at the index of one that was removed. */
    pair.name = ftex_pair_list_keep(
        list, ftex_sprintf("%s#%s%zu", pair.name, side == FTEX_NEW ? "" : "golden-", index));
    ftex_pair_list_add(list, pair);
}

static bool open_model(ftex_pair_list *list, matching *match, unsigned side, const char *path)
{
    ftex_refusal refusal = {0};
    ftex_model *model = match->model[side] = ftex_alloc(sizeof *model);
    bool opened = ftex_model_open(model, path, &refusal);
    if (!opened)
        ftex_strings_adopt(&list->searches[side].problems,
                           ftex_sprintf("%s: %s", path, refusal.error.message));
    match->partner[side] = ftex_alloc_zeroed(model->image_count, sizeof(size_t));
    for (size_t i = 0; i < model->image_count; i++)
        match->partner[side][i] = UNPAIRED;
    return opened;
}

void ftex_pair_models(ftex_pair_list *list, ftex_pair_paths models, const ftex_file_chooser *files)
{
    matching match;
    const size_t before = list->count;
    bool opened = true;
    for (unsigned s = 0; s < FTEX_SIDES; s++)
        opened &= open_model(list, &match, s, models.path[s]);
    if (opened) {
        find_partners(&match);
        for (size_t i = 0; i < match.model[FTEX_NEW]->image_count; i++)
            add_pair(list, &match, models, FTEX_NEW, i, files);
        for (size_t i = 0; i < match.model[FTEX_GOLDEN]->image_count; i++)
            if (match.partner[FTEX_GOLDEN][i] == UNPAIRED)
                add_pair(list, &match, models, FTEX_GOLDEN, i, files);
    }
    for (unsigned s = 0; s < FTEX_SIDES; s++) {
        free(match.partner[s]);
        if (list->count > before) {
            FTEX_PUSH(list->models, list->model_count, match.model[s]);
        } else {
            ftex_model_free(match.model[s]);
            free(match.model[s]);
        }
    }
}
