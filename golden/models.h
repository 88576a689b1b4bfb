/* Pairs the images of two glTF or GLB models. */
#ifndef FTEX_GOLDEN_MODELS_H
#define FTEX_GOLDEN_MODELS_H

#include "golden/pair_list.h"

/* Says whether to compare an image that is a file of its own, given its path from its model. */
typedef struct ftex_file_chooser {
    bool (*wants)(void *context, const char *model, const char *path);
    void *context;
} ftex_file_chooser;

/* Images pair by name, and the rest by index. Each pair is called NAME#INDEX. Without a chooser,
 * all are compared. A model that cannot be read is a problem of its side's search. */
void ftex_pair_models(ftex_pair_list *list, ftex_pair_paths models, const ftex_file_chooser *files);

#endif
