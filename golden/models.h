/* Pairs the images of two glTF or GLB models. */
#ifndef FTEX_GOLDEN_MODELS_H
#define FTEX_GOLDEN_MODELS_H

#include "golden/pair_list.h"

/* Images pair by name, and the rest by index. Each pair is called NAME#INDEX. With `embedded_only`,
 * those that are files of their own are left out. A model that cannot be read is a problem of its
 * side's search. */
void ftex_pair_models(ftex_pair_list *list, ftex_pair_paths models, bool embedded_only);

#endif
