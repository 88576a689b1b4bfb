/* Writing JSON with cJSON. After ftex_process_start, cJSON's allocations cannot fail. */
#ifndef FTEX_SUPPORT_JSON_H
#define FTEX_SUPPORT_JSON_H

#include <cJSON.h>
#include <stdint.h>
#include <stdio.h>

/* Adds a string that may hold any bytes, made printable; NULL adds null. */
void ftex_json_add_text(cJSON *object, const char *key, const char *string);

/* Adds a number rounded to `decimals` places; one that is not finite adds null. */
void ftex_json_add_rounded(cJSON *object, const char *key, double number, int decimals);

/* Adds a whole number, exactly, and much faster than cJSON prints a double. */
void ftex_json_add_count(cJSON *object, const char *key, uint64_t count);

/* Appends an empty object to an array, and returns it. */
cJSON *ftex_json_add_element(cJSON *array);

/* Returns `json` as one owned line, with no line end, and deletes it. */
char *ftex_json_take_line(cJSON *json);

/* Prints on one line, with no line end, and deletes `json`. */
void ftex_json_emit(cJSON *json, FILE *stream);

#endif
