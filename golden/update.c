#include "golden/update.h"

#include <errno.h>
#include <string.h>

#include "golden/mistake.h"
#include "support/base/path.h"
#include "support/base/table.h"
#include "support/cli/batch.h"
#include "support/cli/process.h"
#include "support/os/links.h"
#include "support/os/output.h"

#define NO_ARCHIVES "--update neither writes an archive nor unpacks one"

static bool lies_in_archive(const char *path)
{
    return path && ftex_archive_path_length(path);
}

void ftex_refuse_unsafe_update(const ftex_pair_list *list, const ftex_strings *operands)
{
    for (unsigned s = 0; s < FTEX_SIDES; s++)
        if (lies_in_archive(operands->items[s]) || ftex_is_archive(operands->items[s]))
            ftex_usage_error("%s: " NO_ARCHIVES, operands->items[s]);
    if (list->golden_holds_sources)
        ftex_usage_error("--update needs a folder of goldens, but %s holds source images",
                         list->golden_folder);
    if (list->are_models)
        ftex_usage_error("--update replaces no model; copy it yourself");
    if (!list->golden_file)
        return;
    const char *golden = list->golden_file, *new = list->pairs->path[FTEX_NEW];
    if (!ftex_is_texture_name(golden) || !ftex_is_texture_name(new) ||
        !ftex_path_ends_with(golden, ftex_path_extension(new)))
        ftex_usage_error("--update needs two textures of one kind, not %s and %s", golden, new);
}

static ftex_action action_for(const ftex_pair *pair, bool prune)
{
    /* A model holds more than its images, and we have not compared the rest. */
    if (pair->paths.model[FTEX_GOLDEN] || pair->paths.model[FTEX_NEW])
        return pair->status >= FTEX_CHANGED ? FTEX_LEAVE_MODEL : FTEX_KEEP;
    if (lies_in_archive(pair->paths.path[FTEX_GOLDEN]) ||
        lies_in_archive(pair->paths.path[FTEX_NEW]))
        return pair->status >= FTEX_CHANGED ? FTEX_LEAVE_ARCHIVE : FTEX_KEEP;
    if (pair->status == FTEX_REMOVED)
        return prune ? FTEX_PRUNE : FTEX_KEEP;
    /* A damaged golden is repaired, but a file that is no texture is someone else's. */
    bool replaceable = pair->side[FTEX_GOLDEN].condition < FTEX_FOREIGN && !pair->is_trouble;
    if (pair->status < FTEX_CHANGED || pair->side[FTEX_NEW].condition == FTEX_ABSENT)
        return FTEX_KEEP;
    if (pair->side[FTEX_NEW].condition != FTEX_USABLE) /* then its bytes are what is guarded */
        return pair->status == FTEX_ADDED ? FTEX_ACCEPT : FTEX_REJECT;
    return replaceable ? FTEX_ACCEPT : FTEX_KEEP;
}

ftex_decision ftex_decide(const ftex_pair *pair, bool prune, bool force)
{
    const ftex_action action = action_for(pair, prune);
    const char *mistake = action == FTEX_ACCEPT && !force ? ftex_find_mistake(pair) : NULL;
    return (ftex_decision){mistake ? FTEX_WITHHOLD : action, mistake};
}

typedef struct update {
    const ftex_pair_list *list;
    const ftex_decision *decisions;
    ftex_action stage;  /* the action that is being taken */
    size_t *next_alias; /* pairs whose goldens are one file, through links, form a ring */
    ftex_totals *totals;
} update;

static size_t *find_aliases(const ftex_pair_list *list)
{
    size_t *next = ftex_alloc_zeroed(list->count, sizeof *next);
    ftex_strings places = {0};
    ftex_table by_place = {0};
    for (size_t i = 0; i < list->count; i++) {
        next[i] = i;
        const char *golden = list->pairs[i].path[FTEX_GOLDEN];
        char *place = golden ? ftex_os_real_path(golden) : NULL;
        if (!place)
            continue;
        ftex_strings_adopt(&places, place);
        size_t *earlier = ftex_table_put(&by_place, place, &next[i]);
        if (earlier) {
            next[i] = *earlier;
            *earlier = i;
        }
    }
    ftex_table_free(&by_place);
    ftex_strings_free(&places);
    return next;
}

static bool file_holds(const char *path, const ftex_input *bytes)
{
    ftex_input input;
    ftex_error ignored;
    bool same = ftex_input_open(&input, path, &ignored) && ftex_inputs_are_equal(&input, bytes);
    ftex_input_close(&input);
    return same;
}

/* Whether every other name of a golden is to be pruned, or to get `bytes` as well. */
static bool aliases_agree(const update *state, size_t index, const ftex_input *bytes,
                          ftex_error *error)
{
    for (size_t i = state->next_alias[index]; i != index; i = state->next_alias[i]) {
        const ftex_pair_paths *alias = &state->list->pairs[i];
        bool agrees = state->decisions[i].action == FTEX_PRUNE ||
                      (bytes && state->decisions[i].action == FTEX_ACCEPT &&
                       file_holds(alias->path[FTEX_NEW], bytes));
        if (!agrees)
            return FTEX_FAIL(error, "through a link, it is also the golden of %s", alias->name);
    }
    return true;
}

static bool copy(const ftex_input *input, const char *path, const char *within, ftex_error *error)
{
    ftex_output output;
    if (!ftex_output_replace(&output, path, within, NULL, error))
        return false;
    ftex_buffer buffer = {0};
    bool copied = ftex_input_copy(input, 0, input->size, output.stream, &buffer, error);
    free(buffer.data);
    return ftex_output_finish(&output, copied, error);
}

/* Checks the new file again, since time has passed. */
static bool accept(const update *state, size_t index, ftex_error *error)
{
    const ftex_pair_list *list = state->list;
    const ftex_pair_paths *paths = &list->pairs[index];
    ftex_texture *texture = ftex_texture_open(paths->path[FTEX_NEW], error);
    if (!texture)
        return false;
    const ftex_pair_file new = ftex_pair_file_of(texture, paths->name);
    *error = new.why;
    char *golden = list->golden_file ? ftex_copy(list->golden_file)
                                     : ftex_path_join(list->golden_folder, paths->name);
    const bool is_fit = new.condition == FTEX_USABLE ||
                        (new.condition == FTEX_UNDECODABLE && !paths->path[FTEX_GOLDEN]);
    bool copied = is_fit && aliases_agree(state, index, &new.texture->file, error) &&
                  copy(&new.texture->file, golden, list->golden_root, error);
    ftex_texture_close(new.texture);
    free(golden);
    return copied;
}

/* A linked folder may hold another project's textures. Of a linked file, only the link goes. */
static bool prune(const update *state, size_t index, ftex_error *error)
{
    const char *path = state->list->pairs[index].path[FTEX_GOLDEN];
    char *folder = ftex_path_folder(path);
    char *place = ftex_follow_links_within(folder, state->list->golden_root, error);
    bool allowed = place && (ftex_os_is_link(path) || aliases_agree(state, index, NULL, error));
    free(folder);
    free(place);
    return allowed &&
           (ftex_os_remove(path) || errno == ENOENT || FTEX_FAIL(error, "%s", strerror(errno)));
}

typedef struct attempt {
    bool succeeded;
    ftex_error error;
} attempt;

static void *act(void *context, size_t index)
{
    const update *state = context;
    if (state->decisions[index].action != state->stage)
        return NULL;
    attempt *result = ftex_alloc(sizeof *result);
    result->succeeded =
        (state->stage == FTEX_ACCEPT ? accept : prune)(state, index, &result->error);
    return result;
}

static void count(void *context, size_t index, void *result)
{
    const update *state = context;
    const attempt *tried = result;
    if (!tried->succeeded) {
        ftex_complain("%s: cannot update the golden: %s", state->list->pairs[index].name,
                      tried->error.message);
        state->totals->troubles++;
    } else if (state->stage == FTEX_ACCEPT) {
        state->totals->accepted++;
    } else {
        state->totals->pruned++;
    }
    free(result);
}

void ftex_update_goldens(const ftex_pair_list *list, const ftex_decision *decisions, bool quiet,
                         ftex_totals *totals)
{
    bool wants_pruning = false, is_incomplete = false;
    for (size_t i = 0; i < list->count; i++) {
        wants_pruning |= decisions[i].action == FTEX_PRUNE;
        is_incomplete |= decisions[i].action == FTEX_REJECT ||
                         decisions[i].action == FTEX_LEAVE_ARCHIVE ||
                         decisions[i].action == FTEX_WITHHOLD;
        if (decisions[i].action == FTEX_LEAVE_MODEL)
            ftex_complain("%s: --update replaces no model; copy it yourself", list->pairs[i].name);
        if (decisions[i].action == FTEX_LEAVE_ARCHIVE)
            ftex_complain("%s: " NO_ARCHIVES "; copy it yourself", list->pairs[i].name);
        if (decisions[i].action != FTEX_WITHHOLD)
            continue;
        ftex_complain(
            "%s: not accepted, since the change looks like a mistake (%s); --force accepts it",
            list->pairs[i].name, decisions[i].mistake);
        totals->withheld++;
    }
    update state = {list, decisions, FTEX_ACCEPT, find_aliases(list), totals};
    ftex_run_batch(list->count, act, count, &state, quiet);
    state.stage = FTEX_PRUNE;
    if (wants_pruning && (totals->troubles || is_incomplete))
        ftex_complain("nothing is pruned until every new texture can be read and is accepted");
    else if (wants_pruning)
        ftex_run_batch(list->count, act, count, &state, quiet);
    free(state.next_alias);
}
