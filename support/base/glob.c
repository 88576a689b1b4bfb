#include "support/base/glob.h"

#include <string.h>

#include "support/base/memory.h"
#include "support/base/path.h"
#include "support/base/text.h"

/* Moves every position that the pattern has reached past its next token, whose length it returns.
 * Keeping all positions at once bounds the time; backtracking would not. */
static size_t advance(const char *token, const char *path, size_t length, bool *reached)
{
    if (token[0] != '*') {
        for (size_t i = length; i > 0; i--)
            reached[i] =
                reached[i - 1] && (token[0] == '?' ? path[i - 1] != '/' : path[i - 1] == token[0]);
        reached[0] = false;
        for (size_t i = 1; token[0] == '?' && i < length; i++)
            reached[i + 1] |= reached[i] && (path[i] & 0xC0) == 0x80; /* the rest of a character */
        return 1;
    }
    bool crosses = token[1] == '*', whole_folders = crosses && token[2] == '/', running = false;
    for (size_t i = 1; i <= length; i++) {
        running = (running || reached[i - 1]) && (crosses || path[i - 1] != '/');
        reached[i] |= running && (!whole_folders || path[i - 1] == '/');
    }
    return 1 + crosses + whole_folders;
}

bool ftex_glob_matches(const char *pattern, const char *path)
{
    const char *end = pattern + strlen(pattern);
    while (end > pattern && end[-1] == '/')
        end--;
    bool anchored = memchr(pattern, '/', (size_t)(end - pattern));
    pattern = ftex_path_without_dot(pattern);
    path = ftex_path_without_dot(path);
    pattern += pattern[0] == '/' && path[0] != '/';

    size_t length = strlen(path);
    bool *reached = ftex_alloc(length + 1);
    for (size_t i = 0; i <= length; i++)
        reached[i] = i == 0 || (!anchored && path[i - 1] == '/');
    while (pattern < end)
        pattern += advance(pattern, path, length, reached);
    bool matches = reached[length];
    for (size_t i = 1; i < length; i++)
        matches |= reached[i] && path[i] == '/';
    free(reached);
    return matches;
}

typedef struct glob {
    char *pattern;
    size_t label;
} glob;

typedef struct ftex_glob_shelf {
    char *word;
    glob *globs;
    size_t count;
} shelf;

/* A word lies between slashes, dots and the ends. */
static size_t word_length(const char *word)
{
    return strcspn(word, "/.");
}

static shelf *find_shelf(const ftex_glob_set *set, const char *word, size_t length)
{
    char *key = ftex_copy_part(word, length);
    shelf *found = ftex_table_get(&set->by_word, key);
    free(key);
    return found;
}

static shelf *make_shelf(ftex_glob_set *set, const char *word, size_t length)
{
    shelf *found = find_shelf(set, word, length);
    if (found)
        return found;
    found = ftex_alloc(sizeof *found);
    *found = (shelf){.word = ftex_copy_part(word, length)};
    FTEX_PUSH(set->shelves, set->count, found);
    ftex_table_put(&set->by_word, found->word, found);
    return found;
}

/* Two stars and a slash may stand for nothing, and so join the words on either side. */
static bool joins_words(const char *pattern)
{
    for (const char *at = pattern; (at = strstr(at, "**/")); at++)
        if (at > pattern && at[-1] != '/')
            return true;
    return false;
}

/* A path that matches has each of the pattern's words that hold no wildcard. So a pattern is
 * shelved under the least used of those, or else under the empty word. */
void ftex_glob_set_add(ftex_glob_set *set, const char *pattern, size_t label)
{
    const char *best = "";
    size_t fewest = SIZE_MAX;
    for (const char *word = joins_words(pattern) ? "" : pattern; *word; word += *word != '\0') {
        const size_t length = word_length(word);
        const shelf *used = find_shelf(set, word, length);
        if (length && strcspn(word, "*?") >= length && (used ? used->count : 0) <= fewest) {
            best = word;
            fewest = used ? used->count : 0;
        }
        word += length;
    }
    shelf *home = make_shelf(set, best, word_length(best));
    FTEX_PUSH(home->globs, home->count, (glob){ftex_copy(pattern), label});
}

static void add_matches(const shelf *from, const char *path, size_t **labels, size_t *count)
{
    for (size_t i = 0; from && i < from->count; i++)
        if (ftex_glob_matches(from->globs[i].pattern, path))
            FTEX_PUSH(*labels, *count, from->globs[i].label);
}

static int by_label(const void *left, const void *right)
{
    const size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return (a > b) - (a < b);
}

size_t ftex_glob_set_match(const ftex_glob_set *set, const char *path, size_t **labels)
{
    size_t count = 0;
    *labels = NULL;
    if (!set->count)
        return 0;
    add_matches(find_shelf(set, "", 0), path, labels, &count);
    for (const char *word = path; *word; word += *word != '\0') {
        const size_t length = word_length(word);
        add_matches(length ? find_shelf(set, word, length) : NULL, path, labels, &count);
        word += length;
    }
    if (count > 1)
        qsort(*labels, count, sizeof **labels, by_label);
    return count;
}

void ftex_glob_set_free(ftex_glob_set *set)
{
    for (size_t i = 0; i < set->count; i++) {
        for (size_t j = 0; j < set->shelves[i]->count; j++)
            free(set->shelves[i]->globs[j].pattern);
        free(set->shelves[i]->globs);
        free(set->shelves[i]->word);
        free(set->shelves[i]);
    }
    free(set->shelves);
    ftex_table_free(&set->by_word);
}
