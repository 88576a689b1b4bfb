#include "golden/update.h"

#include <errno.h>
#include <string.h>

#include "support/base/path.h"
#include "support/cli/process.h"
#include "support/os/links.h"
#include "support/os/os.h"
#include "support/os/output.h"

void ftex_refuse_unsafe_update(const ftex_pairing *pairing)
{
    if (!pairing->golden_file)
        return;
    const char *golden = pairing->golden_file, *new = pairing->pairs->path[FTEX_NEW];
    if (!ftex_is_texture_name(golden) || !ftex_is_texture_name(new) ||
        !ftex_path_ends_with(golden, ftex_path_extension(new)))
        ftex_usage_error("--update needs two textures of one kind, not %s and %s", golden, new);
}

bool ftex_can_prune(const ftex_pairing *pairing)
{
    return pairing->searches[FTEX_NEW].count > 0 && pairing->searches[FTEX_NEW].problems.count == 0;
}

ftex_action ftex_action_for(const ftex_pair *pair, bool prune)
{
    if (pair->status == FTEX_REMOVED)
        return prune ? FTEX_PRUNE : FTEX_KEEP;
    /* A damaged golden is repaired, but a file that is no texture is someone else's. */
    bool replaceable = pair->side[FTEX_GOLDEN].condition < FTEX_FOREIGN && !pair->is_trouble;
    bool sound = pair->side[FTEX_NEW].condition == FTEX_USABLE;
    return pair->status >= FTEX_CHANGED && replaceable && sound ? FTEX_ACCEPT : FTEX_KEEP;
}

static bool copy(const ftex_input *input, const char *path, ftex_error *error)
{
    ftex_output output;
    if (!ftex_output_open(&output, path, error))
        return false;
    ftex_buffer buffer = {0};
    bool copied = ftex_input_copy(input, 0, input->size, output.stream, &buffer, error);
    free(buffer.data);
    return ftex_output_finish(&output, copied, error);
}

/* A linked folder may hold another project's textures. */
static bool remove_golden(const char *tree, const char *path, ftex_error *error)
{
    char *folder = ftex_path_folder(path);
    char *place = ftex_real_path_below(tree, folder);
    bool inside = place;
    free(folder);
    free(place);
    if (!inside)
        return FTEX_FAIL(error, "a link leads there, outside the golden tree");
    return ftex_os_remove(path) || FTEX_FAIL(error, "%s", strerror(errno));
}

bool ftex_apply_action(const ftex_pairing *pairing, size_t index, ftex_action action,
                       ftex_error *error)
{
    const ftex_pair_paths *paths = &pairing->pairs[index];
    if (action == FTEX_PRUNE)
        return remove_golden(pairing->golden_folder, paths->path[FTEX_GOLDEN], error);
    char *golden = pairing->golden_file ? ftex_copy(pairing->golden_file)
                                        : ftex_path_join(pairing->golden_folder, paths->name);
    ftex_specimen new;
    ftex_specimen_open(&new, paths->path[FTEX_NEW]);
    *error = new.why;
    bool copied = new.condition == FTEX_USABLE &&copy(&new.texture->file, golden, error);
    ftex_texture_close(new.texture);
    free(golden);
    return copied;
}
