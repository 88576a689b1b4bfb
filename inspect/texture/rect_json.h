/* A rectangle, as every report writes it. */
#ifndef FTEX_INSPECT_RECT_JSON_H
#define FTEX_INSPECT_RECT_JSON_H

#include "inspect/texture/planes.h"
#include "support/base/json.h"

/* Adds null if it is empty. Without the size, it is a point. */
static inline void ftex_json_add_rect(cJSON *json, const char *key, ftex_rect rect, bool with_size)
{
    if (!rect.width) {
        cJSON_AddNullToObject(json, key);
        return;
    }
    cJSON *place = cJSON_AddObjectToObject(json, key);
    ftex_json_add_count(place, "x", rect.x);
    ftex_json_add_count(place, "y", rect.y);
    if (with_size) {
        ftex_json_add_count(place, "width", rect.width);
        ftex_json_add_count(place, "height", rect.height);
    }
}

#endif
