#include "golden/totals.h"

#include "support/base/json.h"

size_t ftex_totals_failures(const ftex_totals *totals)
{
    size_t passed = totals->by_status[FTEX_SAME] + totals->by_status[FTEX_WITHIN];
    return totals->pairs - passed - totals->accepted - totals->pruned;
}

static void add_update(ftex_text *text, const ftex_totals *totals, bool pruning)
{
    ftex_text_printf(text, "Goldens: %s accepted, %s pruned", ftex_grouped(totals->accepted).text,
                     ftex_grouped(totals->pruned).text);
    if (totals->withheld)
        ftex_text_printf(text, "; %s need%s --force", ftex_grouped(totals->withheld).text,
                         totals->withheld == 1 ? "s" : "");
    if (totals->by_status[FTEX_REMOVED] && !pruning)
        ftex_text_add(text, "; --prune deletes the removed");
    ftex_text_add(text, ".\n");
}

char *ftex_totals_text(const ftex_totals *totals, bool updating, bool pruning)
{
    const char *verdict = totals->troubles               ? "Could not finish"
                          : ftex_totals_failures(totals) ? "Failed"
                                                         : "Passed";
    ftex_text text = {0};
    ftex_text_printf(&text, "%s: %s pair%s", verdict, ftex_grouped(totals->pairs).text,
                     ftex_plural(totals->pairs));
    for (ftex_status status = 0; status < FTEX_STATUSES; status++)
        if (totals->by_status[status])
            ftex_text_printf(&text, ", %s %s", ftex_grouped(totals->by_status[status]).text,
                             ftex_status_name(status));
    ftex_text_add(&text, ".\n");
    if (totals->skipped)
        ftex_text_printf(&text, "Skipped %s hidden, generated or excluded path%s.\n",
                         ftex_grouped(totals->skipped).text, ftex_plural(totals->skipped));
    if (updating)
        add_update(&text, totals, pruning);
    return ftex_text_take(&text);
}

cJSON *ftex_totals_json(const ftex_totals *totals)
{
    cJSON *json = cJSON_CreateObject();
    for (ftex_status status = 0; status < FTEX_STATUSES; status++)
        ftex_json_add_count(json, ftex_status_name(status), totals->by_status[status]);
    return json;
}
