#include "project/gltf/json_edits.h"

#include <inttypes.h>
#include <string.h>

#include "support/base/text.h"
#include "support/os/json_reader.h"

typedef struct ftex_json_edit {
    const cJSON *value;
    bool is_after; /* the text follows the value, and else replaces it */
    char *text;
} edit;

void ftex_json_replace(ftex_json_edits *edits, const cJSON *value, char *text)
{
    FTEX_PUSH(edits->items, edits->count, (edit){value, false, text});
}

void ftex_json_append(ftex_json_edits *edits, const cJSON *last_item, char *text)
{
    FTEX_PUSH(edits->items, edits->count, (edit){last_item, true, ftex_sprintf(",%s", text)});
    free(text);
}

void ftex_json_set_count(ftex_json_edits *edits, const cJSON *object, const char *key,
                         uint64_t count)
{
    const cJSON *member = ftex_json_get(object, key);
    if (!member)
        ftex_json_append(edits, object->child->prev, ftex_sprintf("\"%s\":%" PRIu64, key, count));
    else if (cJSON_GetNumberValue(member) != (double)count)
        ftex_json_replace(edits, member, ftex_sprintf("%" PRIu64, count));
}

static int by_value(const void *a, const void *b)
{
    const edit *first = a, *second = b;
    if (first->value != second->value)
        return (uintptr_t)first->value < (uintptr_t)second->value ? -1 : 1;
    return first->is_after - second->is_after;
}

/* Goes through the text and the tree in step. */
typedef struct walk {
    const char *text, *at;
    uint64_t start; /* of the text, in its input */
    ftex_json_edits *edits;
    ftex_splices *splices;
} walk;

/* cJSON takes every control character for a blank. */
static void skip_separators(walk *it)
{
    while (*it->at && ((uint8_t)*it->at <= ' ' || *it->at == ',' || *it->at == ':'))
        it->at++;
}

static bool skip(walk *it, char expected)
{
    skip_separators(it);
    if (*it->at != expected)
        return false;
    it->at++;
    return true;
}

static bool skip_string(walk *it)
{
    if (!skip(it, '"'))
        return false;
    while (*(it->at += strcspn(it->at, "\"\\")) == '\\' && it->at[1])
        it->at += 2;
    return skip(it, '"');
}

static void splice_edit(const walk *it, const cJSON *value, bool is_after, const char *from)
{
    const edit key = {.value = value, .is_after = is_after};
    edit *found = bsearch(&key, it->edits->items, it->edits->count, sizeof key, by_value);
    if (!found)
        return;
    ftex_splices_add_text(it->splices, it->start + (uint64_t)(from - it->text),
                          (uint64_t)(it->at - from), found->text);
    found->text = NULL;
}

static bool walk_value(walk *it, const cJSON *value)
{
    skip_separators(it);
    const char *from = it->at;
    const bool is_object = cJSON_IsObject(value);
    bool is_in_step = true;
    if (is_object || cJSON_IsArray(value)) {
        is_in_step = skip(it, is_object ? '{' : '[');
        for (const cJSON *child = value->child; child && is_in_step; child = child->next)
            is_in_step = (!is_object || skip_string(it)) && walk_value(it, child);
        is_in_step = is_in_step && skip(it, is_object ? '}' : ']');
    } else if (cJSON_IsString(value)) {
        is_in_step = skip_string(it);
    } else {
        it->at += strspn(it->at, "0123456789+-.eEtrufalsn");
        is_in_step = it->at > from;
    }
    splice_edit(it, value, false, from);
    splice_edit(it, value, true, it->at);
    return is_in_step;
}

bool ftex_json_edits_splice(ftex_json_edits *edits, const cJSON *root, const ftex_input *input,
                            uint64_t start, uint64_t size, ftex_splices *splices, uint64_t *end,
                            ftex_error *error)
{
    *end = start + size;
    if (!edits->count)
        return true;
    qsort(edits->items, edits->count, sizeof *edits->items, by_value);
    char *text = ftex_try_alloc((size_t)size + 1, error);
    bool spliced = text && ftex_input_read(input, start, text, (size_t)size, error);
    if (spliced) {
        text[size] = '\0';
        walk it = {text, text + (strncmp(text, "\xEF\xBB\xBF", 3) ? 0 : 3), start, edits, splices};
        spliced = walk_value(&it, root) || FTEX_FAIL(error, "it has changed since it was read");
        *end = start + (uint64_t)(it.at - text);
    }
    free(text);
    return spliced;
}

void ftex_json_edits_free(ftex_json_edits *edits)
{
    for (size_t i = 0; i < edits->count; i++)
        free(edits->items[i].text);
    free(edits->items);
}
