#include "validate/page/report.h"

#include <stdatomic.h>
#include <string.h>

#include "inspect/preview/page.h"
#include "project/catalog.h"
#include "support/base/json.h"
#include "support/base/path.h"
#include "validate/page/illustration.h"

extern const char ftex_embedded_validate_page_report_html[],
    ftex_embedded_validate_page_report_css[], ftex_embedded_validate_page_report_js[],
    ftex_embedded_validate_page_table_js[];

/* With the index of some thousands of textures, a report then stays under 100 MB. */
enum { MOST_PICTURE_BYTES = 88000000, SMALLEST = FTEX_ILLUSTRATION_SIZES - 1 };

#define BUNDLE_PREFIX "finding"

struct ftex_lint_page {
    cJSON *files, *rules;
    ftex_illustrations kept;
    size_t bytes[FTEX_ILLUSTRATION_SIZES]; /* of all that are kept, at each size */
    /* The largest size at which they all fit. It only ever falls, so a thread that reads it early
     * does needless work, but the report is the same. */
    atomic_uint size;
};

ftex_lint_page *ftex_lint_page_new(const ftex_strings *problems)
{
    ftex_lint_page *page = ftex_alloc_zeroed(1, sizeof *page);
    page->files = cJSON_CreateArray();
    page->rules = cJSON_CreateObject();
    for (size_t i = 0; i < problems->count; i++) {
        const char *problem = problems->items[i], *end = strstr(problem, ": ");
        char *path = ftex_copy_part(problem, end ? (size_t)(end - problem) : strlen(problem));
        cJSON *file = ftex_json_add_element(page->files);
        ftex_json_add_text(file, "path", path);
        ftex_json_add_text(file, "unreadable", problem);
        cJSON_AddArrayToObject(file, "findings");
        free(path);
    }
    return page;
}

bool ftex_lint_page_illustrate(const ftex_lint_page *page, const ftex_texture *texture,
                               const ftex_context *context, const ftex_verdict *verdict,
                               ftex_illustrations *illustrations, ftex_error *error)
{
    const ftex_findings *findings = &verdict->findings;
    *illustrations = (ftex_illustrations){
        ftex_alloc_zeroed(findings->count, sizeof(ftex_illustration)), findings->count};
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].severity > FTEX_NOTE &&
            !ftex_illustrate(texture, context, verdict, &findings->items[i], page->size,
                             &illustrations->items[i], error)) {
            ftex_illustrations_free(illustrations);
            return false;
        }
    return true;
}

void ftex_illustrations_free(ftex_illustrations *illustrations)
{
    for (size_t i = 0; i < illustrations->count; i++)
        ftex_illustration_drop(&illustrations->items[i], FTEX_ILLUSTRATION_SIZES);
    free(illustrations->items);
    *illustrations = (ftex_illustrations){0};
}

static char *bundle_name(size_t number)
{
    return ftex_sprintf(FTEX_LINT_PAGE_SUBFOLDER "/" BUNDLE_PREFIX "%zu.js", number);
}

bool ftex_is_lint_page_file(const char *name)
{
    const size_t prefix = strlen(BUNDLE_PREFIX);
    return strncmp(name, BUNDLE_PREFIX, prefix) == 0 &&
           strcmp(name + prefix + strspn(name + prefix, "0123456789"), ".js") == 0;
}

/* Takes the illustration over, unless there is no room left at any size. */
static void keep(ftex_lint_page *page, cJSON *finding, ftex_illustration *illustration)
{
    const size_t least = illustration->bundles[SMALLEST].length;
    if (!least)
        return;
    if (page->bytes[SMALLEST] + least > MOST_PICTURE_BYTES) {
        cJSON_AddTrueToObject(finding, "has_no_room");
        return;
    }
    illustration->finding = finding;
    for (unsigned size = 0; size < FTEX_ILLUSTRATION_SIZES; size++)
        page->bytes[size] += illustration->bundles[size].length;
    ftex_illustration_drop(illustration, page->size);
    FTEX_PUSH(page->kept.items, page->kept.count, *illustration);
    *illustration = (ftex_illustration){0};
    while (page->bytes[page->size] > MOST_PICTURE_BYTES) {
        page->size++;
        for (size_t i = 0; i < page->kept.count; i++)
            ftex_illustration_drop(&page->kept.items[i], page->size);
    }
}

static void describe_rule(cJSON *rules, const char *id)
{
    const ftex_rule *rule = ftex_rule_named(id);
    if (!rule || cJSON_HasObjectItem(rules, id))
        return;
    cJSON *json = cJSON_AddObjectToObject(rules, id);
    ftex_json_add_text(json, "what", rule->what);
    ftex_json_add_text(json, "why", rule->why);
    ftex_json_add_text(json, "looks", rule->looks);
}

void ftex_lint_page_add(ftex_lint_page *page, cJSON *file, ftex_illustrations *illustrations)
{
    size_t i = 0;
    for (cJSON *finding = cJSON_GetObjectItem(file, "findings")->child; finding;
         finding = finding->next, i++) {
        describe_rule(page->rules, cJSON_GetStringValue(cJSON_GetObjectItem(finding, "rule")));
        if (i < illustrations->count)
            keep(page, finding, &illustrations->items[i]);
    }
    cJSON_AddItemToArray(page->files, file);
    ftex_illustrations_free(illustrations);
}

static bool write_bundle(const ftex_lint_page *page, const char *folder, size_t number,
                         ftex_error *error)
{
    char *name = bundle_name(number), *path = ftex_path_join(folder, name);
    const ftex_illustration *illustration = &page->kept.items[number];
    ftex_json_add_bundle(illustration->finding, "bundle", name, illustration->stamps[page->size]);
    ftex_output output;
    bool opened = ftex_output_open(&output, path, error);
    free(name);
    free(path);
    if (opened)
        fputs(illustration->bundles[page->size].data, output.stream);
    return opened && ftex_output_commit(&output, error);
}

bool ftex_lint_page_finish(ftex_lint_page *page, const char *folder, cJSON *summary,
                           ftex_error *error)
{
    static const ftex_page_parts parts = {ftex_embedded_validate_page_report_html,
                                          ftex_embedded_validate_page_report_css,
                                          ftex_embedded_validate_page_report_js,
                                          {ftex_embedded_validate_page_table_js}};
    cJSON *data = cJSON_CreateObject();
    cJSON_AddItemToObject(data, "files", page->files);
    cJSON_AddItemToObject(data, "rules", page->rules);
    cJSON_AddItemToObject(data, "summary", summary);
    bool written = true;
    for (size_t i = 0; written && i < page->kept.count; i++)
        written = write_bundle(page, folder, i, error);
    ftex_illustrations_free(&page->kept);
    free(page);
    if (!written)
        cJSON_Delete(data);
    return written && ftex_write_report_index(folder, &parts, data, error);
}
