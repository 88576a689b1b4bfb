#include "support/json.h"

#include <math.h>

#include "support/memory.h"
#include "support/process.h"
#include "support/text.h"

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

void ftex_json_emit(cJSON *json, FILE *stream)
{
    char *text = cJSON_PrintUnformatted(json);
    if (!text)
        ftex_out_of_memory();
    fputs(text, stream);
    cJSON_free(text);
    cJSON_Delete(json);
}
