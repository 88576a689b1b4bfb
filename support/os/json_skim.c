/* Picks members out of a large JSON object without parsing the rest. json_reader.h has the
 * contract. Whatever looks wrong is left to the full reader, which can say where and why. */
#include <string.h>

#include "support/base/text.h"
#include "support/os/json_reader.h"

enum { PIECE = 64 << 10, LONGEST_KEY = 64 };

typedef struct skim {
    const char *keys;
    ftex_text kept; /* an object with the wanted members */
    size_t depth;
    size_t member; /* where the present one starts in `kept`, with the comma before it */
    size_t string_length;
    bool keeps, awaits_key, in_string, in_escape, is_done, is_odd;
} skim;

static void end_key(skim *state)
{
    ftex_text *kept = &state->kept;
    const size_t length = FTEX_MIN(state->string_length, LONGEST_KEY);
    char *key = ftex_copy_part(kept->data + kept->length - 1 - length, length);
    state->keeps = ftex_find_choice(state->keys, key) >= 0;
    state->awaits_key = false;
    if (!state->keeps)
        kept->data[kept->length = state->member] = '\0';
    free(key);
}

static void keep_text(skim *state, const char *text, size_t length)
{
    if (state->keeps && state->string_length < FTEX_JSON_KEPT_TEXT) {
        /* The zeros complete an escape such as \u00e4, if it is cut. */
        const size_t room = FTEX_JSON_KEPT_TEXT - state->string_length;
        ftex_text_add_bytes(&state->kept, text, FTEX_MIN(length, room));
        if (length >= room)
            ftex_text_add(&state->kept, "0000");
    }
    state->string_length += length;
}

/* These take a piece that ends in a NUL, and give the place at which to go on. */
static const char *pass_string(skim *state, const char *at, const char *end)
{
    if (state->in_escape) {
        const char escape[] = {'\\', *at};
        if (state->keeps && state->string_length < FTEX_JSON_KEPT_TEXT)
            ftex_text_add_bytes(&state->kept, escape, sizeof escape);
        state->string_length += state->string_length + 1 != FTEX_JSON_KEPT_TEXT;
        state->in_escape = false;
        return at + 1;
    }
    const size_t length = strcspn(at, "\"\\");
    keep_text(state, at, length);
    at += length;
    if (at == end)
        return at;
    state->is_odd |= !*at || (*at == '\\' && state->awaits_key);
    state->in_escape = *at == '\\';
    state->in_string = state->in_escape;
    if (!state->in_string && state->keeps)
        ftex_text_add(&state->kept, "\"");
    if (!state->in_string && state->awaits_key)
        end_key(state);
    return at + 1;
}

static void start_member(skim *state)
{
    state->member = state->kept.length;
    ftex_text_add(&state->kept, state->member > 1 ? "," : "");
    state->keeps = state->awaits_key = true;
}

/* Most of a large model is accessors and nodes, which this passes over in one loop. */
static const char *pass_unwanted(skim *state, const char *at)
{
    static const int8_t steps[256] = {['['] = 1, ['{'] = 1, [']'] = -1, ['}'] = -1};
    size_t depth = state->depth;
    for (; *at && depth > 1; at++) {
        if (*at == '"') {
            const char *close = at + 1 + strcspn(at + 1, "\"\\");
            if (*close != '"')
                break;
            at = close;
        }
        depth += (size_t)steps[(uint8_t)*at];
    }
    state->depth = depth;
    return at;
}

static const char *pass_structure(skim *state, const char *at, const char *end)
{
    if (!state->keeps)
        at = pass_unwanted(state, at);
    const size_t length = strcspn(at, state->depth > 1 ? "\"[]{}" : "\"[]{},");
    if (state->depth && state->keeps)
        ftex_text_add_bytes(&state->kept, at, length);
    state->is_odd |= !state->depth && strspn(at, " \t\r\n\xEF\xBB\xBF") < length;
    at += length;
    if (at == end)
        return at;
    state->is_odd |= !*at || (!state->depth && (*at != '{' || state->is_done));
    if (*at == ',' || !state->depth) {
        state->depth = 1;
        start_member(state);
    } else if (state->depth == 1 && (*at == '}' || *at == ']')) {
        state->is_odd |= *at == ']' || state->awaits_key;
        state->depth = 0;
        state->is_done = true;
    } else {
        if (state->keeps)
            ftex_text_add_bytes(&state->kept, at, 1);
        state->in_string = *at == '"';
        state->string_length = 0;
        state->depth += (*at == '[' || *at == '{') - (size_t)(*at == ']' || *at == '}');
    }
    return at + 1;
}

cJSON *ftex_json_read_members(const ftex_input *input, uint64_t offset, uint64_t size,
                              const char *keys, ftex_refusal *refusal)
{
    if (size <= FTEX_JSON_KEPT_TEXT || size > FTEX_JSON_MAX_BYTES)
        return ftex_json_read(input, offset, size, refusal);
    skim state = {.keys = keys};
    ftex_text_add(&state.kept, "{");
    char *piece = ftex_alloc(PIECE + 1);
    for (uint64_t done = 0; done < size && !state.is_odd; done += PIECE) {
        const size_t length = (size_t)FTEX_MIN(size - done, PIECE);
        piece[length] = '\0';
        state.is_odd = !ftex_input_read(input, offset + done, piece, length, &refusal->error);
        for (const char *at = piece; at < piece + length && !state.is_odd;)
            at = (state.in_string ? pass_string : pass_structure)(&state, at, piece + length);
    }
    free(piece);
    ftex_text_add(&state.kept, "}");
    const ftex_input kept = ftex_input_borrow(state.kept.data, state.kept.length);
    cJSON *json = state.is_done && !state.is_odd
                      ? ftex_json_read(&kept, 0, kept.size, &(ftex_refusal){0})
                      : NULL;
    free(state.kept.data);
    return json ? json : ftex_json_read(input, offset, size, refusal);
}
