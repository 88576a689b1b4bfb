#include "golden/open_pair.h"

#include "inspect/image/load.h"

static ftex_role_claim role_in_model(const ftex_pair_paths *paths, unsigned side,
                                     const ftex_format *format)
{
    return ftex_model_image_role(&paths->model[side]->images[paths->image[side]], format);
}

static void open_files(ftex_open_pair *open, ftex_budget *budget)
{
    ftex_pair *pair = &open->pair;
    ftex_input inputs[FTEX_SIDES];
    const char *kinds[FTEX_SIDES]; /* a name that says what to expect; NULL if there are no bytes */
    for (unsigned s = 0; s < FTEX_SIDES; s++) {
        const char *path = pair->paths.path[s];
        const ftex_model *model = pair->paths.model[s];
        ftex_pair_file *file = &pair->side[s];
        ftex_refusal refusal = {0};
        *file = (ftex_pair_file){.condition = path ? FTEX_INACCESSIBLE : FTEX_ABSENT, .name = path};
        if (!model) {
            kinds[s] = path && ftex_input_open(&inputs[s], path, &file->why) ? path : NULL;
        } else {
            const char *name = model->images[pair->paths.image[s]].name;
            kinds[s] = ftex_model_find_image(model, pair->paths.image[s], &inputs[s], &refusal);
            file->name = name ? name : "";
            file->why = refusal.error;
            file->condition =
                refusal.kind == FTEX_REFUSED_UNREADABLE ? FTEX_INACCESSIBLE : FTEX_DAMAGED;
        }
        open->image_bytes += kinds[s] ? ftex_load_cost(&inputs[s], kinds[s]) : 0;
    }
    if (open->image_bytes)
        ftex_budget_take(budget, open->image_bytes);
    for (unsigned s = 0; s < FTEX_SIDES; s++) {
        ftex_pair_file *file = &pair->side[s];
        if (!kinds[s])
            continue;
        ftex_texture *texture = ftex_load(inputs[s], kinds[s], &file->why);
        if (texture)
            *file = ftex_pair_file_of(texture, file->name);
        else
            file->condition = FTEX_INACCESSIBLE;
        if (pair->paths.model[s])
            file->slot_role = role_in_model(&pair->paths, s, NULL).role;
    }
}

/* Goldens are seldom kept with their materials, so either side's project speaks for both. */
static ftex_role_claim role_in_project(const ftex_pair *pair, ftex_roles *roles)
{
    const ftex_pair_paths *paths = &pair->paths;
    ftex_role_claim best = roles->stated;
    for (unsigned s = 0; s < FTEX_SIDES; s++) {
        const ftex_pair_file *file = &pair->side[s];
        if (file->condition != FTEX_USABLE || (file->is_image && !paths->model[s]))
            continue;
        const ftex_format *format = file->texture->format;
        ftex_role_claim claim =
            paths->model[s]
                ? role_in_model(paths, s, format)
                : ftex_roles_ask(roles, paths->are_copies ? paths->name : paths->path[s], format);
        if (claim.from > best.from || (claim.from == best.from && claim.role > best.role))
            best = claim;
    }
    return best;
}

/* Working out a small file's role takes longer than reading it. */
static bool are_small_copies(const ftex_pair *pair)
{
    for (unsigned s = 0; s < FTEX_SIDES; s++) {
        const ftex_pair_file *file = &pair->side[s];
        if (file->condition != FTEX_USABLE || file->is_image || !file->texture->file.memory)
            return false;
    }
    return !ftex_slots_differ(pair) && ftex_inputs_are_equal(&pair->side[FTEX_GOLDEN].texture->file,
                                                             &pair->side[FTEX_NEW].texture->file);
}

void ftex_pair_open(ftex_open_pair *open, ftex_pair_paths paths, ftex_pair_context *context)
{
    *open = (ftex_open_pair){.pair = {.paths = paths, .tolerance = context->tolerance}};
    open_files(open, &context->budget);
    if (context->measure_copies || !are_small_copies(&open->pair))
        ftex_compare_pair(&open->pair, role_in_project(&open->pair, &context->roles));
}

void ftex_pair_close(ftex_open_pair *open, ftex_pair_context *context)
{
    ftex_pair_free(&open->pair);
    for (unsigned s = 0; s < FTEX_SIDES; s++)
        ftex_texture_close(open->pair.side[s].texture);
    if (open->image_bytes)
        ftex_budget_return(&context->budget, open->image_bytes);
}
