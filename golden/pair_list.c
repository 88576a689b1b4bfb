#include "golden/pair_list.h"

void ftex_pair_list_add(ftex_pair_list *list, ftex_pair_paths pair)
{
    FTEX_PUSH(list->pairs, list->count, pair);
}

const char *ftex_pair_list_keep(ftex_pair_list *list, char *string)
{
    ftex_strings_adopt(&list->kept, string);
    return string;
}

void ftex_pair_list_free(ftex_pair_list *list)
{
    for (unsigned s = 0; s < FTEX_SIDES; s++)
        ftex_search_free(&list->searches[s]);
    for (size_t i = 0; i < list->model_count; i++) {
        ftex_model_free(list->models[i]);
        free(list->models[i]);
    }
    free(list->models);
    free(list->pairs);
    ftex_strings_free(&list->kept);
}
