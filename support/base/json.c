#include "support/base/json.h"

#include <inttypes.h>
#include <math.h>

#include "support/base/memory.h"
#include "support/base/text.h"

void ftex_json_add_text(cJSON *object, const char *key, const char *string)
{
    if (!string) {
        cJSON_AddNullToObject(object, key);
        return;
    }
    char *printable = ftex_printable(string);
    cJSON_AddStringToObject(object, key, printable);
    free(printable);
}

void ftex_json_add_rounded(cJSON *object, const char *key, double number, int decimals)
{
    double scale = pow(10, decimals);
    if (isfinite(number))
        cJSON_AddNumberToObject(object, key, round(number * scale) / scale);
    else
        cJSON_AddNullToObject(object, key);
}

void ftex_json_add_count(cJSON *object, const char *key, uint64_t count)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, count);
    cJSON_AddRawToObject(object, key, digits);
}

cJSON *ftex_json_add_element(cJSON *array)
{
    cJSON *element = cJSON_CreateObject();
    cJSON_AddItemToArray(array, element);
    return element;
}

char *ftex_json_take_line(cJSON *json)
{
    char *line = cJSON_PrintUnformatted(json);
    if (!line)
        ftex_out_of_memory();
    cJSON_Delete(json);
    return line;
}

void ftex_json_emit(cJSON *json, FILE *stream)
{
    char *line = ftex_json_take_line(json);
    fputs(line, stream);
    free(line);
}
