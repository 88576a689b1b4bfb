/* Reading TOML 1.0, for the few values that are wanted of it. */
#ifndef FTEX_PROJECT_FORGE_TOML_H
#define FTEX_PROJECT_FORGE_TOML_H

#include "support/os/json_reader.h"

/* Is given each value that is no array or table. `key` is dotted, with "[]" after an array's name,
 * and with a space for each dot inside a quoted part. A string has its escapes undone; anything
 * else is as it was written. Returns why the value will not do, or NULL. */
typedef const char *ftex_toml_visitor(void *context, const char *key, const char *value,
                                      bool is_string);

/* Refuses what is not TOML, with its line. It does not notice a key that is set twice. */
bool ftex_toml_walk(const char *text, ftex_toml_visitor *visit, void *context,
                    ftex_refusal *refusal);

#endif
