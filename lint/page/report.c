#include "lint/page/report.h"

#include <stdatomic.h>
#include <string.h>

#include "inspect/image/load.h"
#include "inspect/preview/page.h"
#include "lint/page/illustration.h"
#include "project/catalog.h"
#include "support/base/json.h"
#include "support/base/path.h"

extern const char ftex_embedded_lint_page_report_html[], ftex_embedded_lint_page_report_css[],
    ftex_embedded_lint_page_report_js[], ftex_embedded_lint_page_table_js[],
    ftex_embedded_lint_page_sides_js[];

/* With the index of some thousands of textures, a report then stays under 100 MB. */
enum { MOST_PICTURE_BYTES = 88000000, SMALLEST = FTEX_ILLUSTRATION_SIZES - 1 };

#define BUNDLE_PREFIX "finding"

typedef enum whereabouts { NOT_KEPT, KEPT, NO_ROOM } whereabouts;

typedef struct ftex_held_illustration {
    ftex_illustration pictures;
    whereabouts state;
    size_t number; /* among the page's, once it is kept */
} held_illustration;

typedef struct kept_illustration {
    ftex_illustration pictures;
    cJSON *finding; /* that is to name it; NULL for a repair that was not written after all */
} kept_illustration;

struct ftex_lint_page {
    cJSON *files, *rules;
    kept_illustration *kept;
    size_t kept_count;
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

static ftex_illustrations room_for(size_t count)
{
    return (ftex_illustrations){ftex_alloc_zeroed(count, sizeof(held_illustration)), count};
}

bool ftex_lint_page_illustrate(const ftex_lint_page *page, const ftex_texture *texture,
                               const ftex_context *context, const ftex_verdict *verdict,
                               ftex_illustrations *illustrations, ftex_error *error)
{
    const ftex_subject subject = {texture, context, verdict};
    const ftex_findings *findings = &verdict->findings;
    *illustrations = room_for(findings->count);
    bool drawn = true;
    for (size_t i = 0; drawn && i < findings->count; i++) {
        if (findings->items[i].severity <= FTEX_NOTE)
            continue;
        ftex_scene scene;
        ftex_scene_of_finding(&scene, &subject, &findings->items[i]);
        drawn =
            ftex_illustrate(&scene, &subject, page->size, &illustrations->items[i].pictures, error);
        ftex_scene_free(&scene);
    }
    if (!drawn)
        ftex_illustrations_free(illustrations);
    return drawn;
}

bool ftex_lint_page_illustrate_repairs(const ftex_lint_page *page, const ftex_texture *texture,
                                       const ftex_context *context, const ftex_verdict *verdict,
                                       const ftex_repairs *repairs,
                                       ftex_illustrations *illustrations, ftex_error *error)
{
    const ftex_subject subject = {texture, context, verdict};
    const ftex_input *file = &repairs->file;
    ftex_texture *repaired =
        file->size ? ftex_load(ftex_input_borrow(file->memory, (size_t)file->size), "", error)
                   : NULL;
    *illustrations = room_for(repairs->count);
    bool drawn = repaired || !file->size;
    for (size_t i = 0; drawn && i < repairs->count; i++) {
        if (repairs->outcomes[i].obstacle)
            continue;
        ftex_scene scene;
        ftex_scene_of_repair(&scene, &subject, &repairs->outcomes[i].finding, repaired);
        drawn =
            ftex_illustrate(&scene, &subject, page->size, &illustrations->items[i].pictures, error);
        ftex_scene_free(&scene);
    }
    ftex_texture_close(repaired);
    if (!drawn)
        ftex_illustrations_free(illustrations);
    return drawn;
}

void ftex_illustrations_free(ftex_illustrations *illustrations)
{
    for (size_t i = 0; i < illustrations->count; i++)
        ftex_illustration_drop(&illustrations->items[i].pictures, FTEX_ILLUSTRATION_SIZES);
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

/* Takes the pictures over, or drops them if there is no room left at any size. */
static void keep(ftex_lint_page *page, held_illustration *held)
{
    ftex_illustration *pictures = &held->pictures;
    const size_t least = pictures->bundles[SMALLEST].length;
    if (!least)
        return;
    if (page->bytes[SMALLEST] + least > MOST_PICTURE_BYTES) {
        ftex_illustration_drop(pictures, FTEX_ILLUSTRATION_SIZES);
        held->state = NO_ROOM;
        return;
    }
    for (unsigned size = 0; size < FTEX_ILLUSTRATION_SIZES; size++)
        page->bytes[size] += pictures->bundles[size].length;
    ftex_illustration_drop(pictures, page->size);
    FTEX_PUSH(page->kept, page->kept_count, (kept_illustration){.pictures = *pictures});
    *held = (held_illustration){.state = KEPT, .number = page->kept_count - 1};
    while (page->bytes[page->size] > MOST_PICTURE_BYTES) {
        page->size++;
        for (size_t i = 0; i < page->kept_count; i++)
            ftex_illustration_drop(&page->kept[i].pictures, page->size);
    }
}

void ftex_lint_page_keep(ftex_lint_page *page, ftex_illustrations *illustrations)
{
    for (size_t i = 0; i < illustrations->count; i++)
        keep(page, &illustrations->items[i]);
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

static void add_finding(ftex_lint_page *page, cJSON *finding,
                        const ftex_illustrations *illustrations, size_t index)
{
    describe_rule(page->rules, cJSON_GetStringValue(cJSON_GetObjectItem(finding, "rule")));
    const whereabouts state =
        index < illustrations->count ? illustrations->items[index].state : NOT_KEPT;
    if (state == KEPT)
        page->kept[illustrations->items[index].number].finding = finding;
    if (state == NO_ROOM)
        cJSON_AddTrueToObject(finding, "has_no_room");
}

void ftex_lint_page_add_repairs(ftex_lint_page *page, cJSON *file, const ftex_repairs *repairs,
                                ftex_illustrations *illustrations)
{
    ftex_lint_page_keep(page, illustrations);
    cJSON *fixed = cJSON_GetArrayItem(cJSON_GetObjectItem(file, "fixed"), 0);
    for (size_t i = 0; fixed && i < repairs->count; i++)
        if (!repairs->outcomes[i].obstacle) {
            ftex_json_add_text(fixed, "lasting_cure",
                               repairs->outcomes[i].finding.advice.lasting_cure);
            add_finding(page, fixed, illustrations, i);
            fixed = fixed->next;
        }
}

void ftex_lint_page_add(ftex_lint_page *page, cJSON *file, ftex_illustrations *illustrations)
{
    ftex_lint_page_keep(page, illustrations);
    size_t i = 0;
    for (cJSON *finding = cJSON_GetObjectItem(file, "findings")->child; finding;
         finding = finding->next)
        add_finding(page, finding, illustrations, i++);
    cJSON_AddItemToArray(page->files, file);
    ftex_illustrations_free(illustrations);
}

static bool write_bundle(const ftex_lint_page *page, const char *folder, size_t number,
                         ftex_error *error)
{
    char *name = bundle_name(number), *path = ftex_path_join(folder, name);
    const ftex_illustration *illustration = &page->kept[number].pictures;
    ftex_json_add_bundle(page->kept[number].finding, "bundle", name,
                         illustration->stamps[page->size]);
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
    static const ftex_page_parts parts = {
        ftex_embedded_lint_page_report_html,
        ftex_embedded_lint_page_report_css,
        ftex_embedded_lint_page_report_js,
        {ftex_embedded_lint_page_table_js, ftex_embedded_lint_page_sides_js}};
    cJSON *data = cJSON_CreateObject();
    cJSON_AddItemToObject(data, "files", page->files);
    cJSON_AddItemToObject(data, "rules", page->rules);
    cJSON_AddItemToObject(data, "summary", summary);
    bool written = true;
    for (size_t i = 0; i < page->kept_count; i++) {
        written = written && (!page->kept[i].finding || write_bundle(page, folder, i, error));
        ftex_illustration_drop(&page->kept[i].pictures, FTEX_ILLUSTRATION_SIZES);
    }
    free(page->kept);
    free(page);
    if (!written)
        cJSON_Delete(data);
    return written && ftex_write_report_index(folder, &parts, data, error);
}
