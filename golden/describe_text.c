#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "golden/describe.h"

#define ACCEPT "If that is intended, accept it with ftex-diff --update"

ftex_topic ftex_status_topic(ftex_status status)
{
    static const ftex_topic topics[FTEX_STATUSES] = {
        [FTEX_WITHIN] = {"within", "A texture differs from its golden, within the tolerance",
                         "Its texels or its block format differ, by no more than the limits.",
                         "Nothing needs doing."},
        [FTEX_CHANGED] = {"changed", "A texture differs from its golden",
                          "Its header differs, or a mip is past the limits.", ACCEPT "."},
        [FTEX_ADDED] = {"added", "A texture has no golden", "Only the new tree has it.",
                        ACCEPT "."},
        [FTEX_REMOVED] = {"removed", "A golden has no texture", "Only the golden tree has it.",
                          ACCEPT " --prune."},
        [FTEX_UNREADABLE] = {"unreadable", "A texture cannot be compared",
                             "It is damaged, or of a kind that cannot be decoded.",
                             "Run ftex-lint on it for the cause and the fix."},
    };
    return topics[status];
}

void ftex_add_mip_name(ftex_text *text, const ftex_pair *pair, const ftex_mip_result *mip)
{
    const ftex_texture *texture = pair->comparison.side[FTEX_GOLDEN].texture;
    if (texture->layer_count > 1)
        ftex_text_printf(text, "layer %" PRIu32 ", ", mip->chain / texture->face_count);
    if (texture->face_count > 1)
        ftex_text_printf(text, "face %s, ", ftex_face_name(mip->chain % texture->face_count));
    ftex_text_printf(text, "mip %" PRIu32, mip->level[FTEX_GOLDEN]);
    if (pair->shrunk && !pair->side[texture != pair->shrunk].is_image)
        ftex_text_add(text, " (shrunk)");
    if (mip->level[FTEX_GOLDEN] != mip->level[FTEX_NEW])
        ftex_text_printf(text, " (now %" PRIu32 ")", mip->level[FTEX_NEW]);
}

static void add_box(ftex_text *text, ftex_rect box)
{
    ftex_text_printf(text, "%" PRIu32 "x%" PRIu32 " at %" PRIu32 ",%" PRIu32, box.width, box.height,
                     box.x, box.y);
}

static void add_measures(ftex_text *text, const ftex_pair *pair, const ftex_mip_result *mip)
{
    const ftex_difference *difference = &mip->difference;
    ftex_text_printf(text, "%s texel%s", ftex_grouped(difference->changed_texels).text,
                     ftex_plural(difference->changed_texels));
    if (pair->cause == FTEX_CAUSE_LOCAL_EDIT) {
        ftex_text_add(text, " changed, the edit in ");
        add_box(text,
                mip->explanation.region.width ? mip->explanation.region : difference->changed_box);
    } else {
        ftex_text_add(text, " changed");
    }
    if (pair->comparison.normals && difference->worst)
        ftex_text_printf(text, "; mean %.2f°, p99 %.2f°, max %.2f° at %" PRIu32 ",%" PRIu32,
                         difference->mean_degrees, difference->p99_degrees, difference->max_degrees,
                         difference->worst_x, difference->worst_y);
    else
        ftex_text_printf(text, "; PSNR %.1f dB",
                         ftex_psnr(difference, 0, pair->comparison.channels));
    for (unsigned c = pair->comparison.normals ? 2 : 0; c < pair->comparison.channels; c++)
        if (difference->max_error[c])
            ftex_text_printf(text, ", %s off by up to %d",
                             ftex_compared_channel_name(&pair->comparison, c),
                             difference->max_error[c]);
}

/* The checks that decided: those that failed, or all of them. */
static void add_checks(ftex_text *text, const ftex_pair *pair, const ftex_mip_result *mip,
                       const char *lead)
{
    ftex_limit_checks checks = ftex_mip_checks(pair, mip);
    for (const ftex_limit_check *check = checks.items; check < checks.items + checks.count;
         check++) {
        if (ftex_limit_holds(check) != mip->passed)
            continue;
        int decimals = fmod(check->value, 1) == 0 && fmod(check->limit, 1) == 0 ? 0 : 2;
        if (strcmp(check->name, "changed_texels") == 0) /* the count has just been given */
            ftex_text_printf(text, "%sthe tolerance is exact", lead);
        else
            ftex_text_printf(text, "%s%s %.*f%s (limit %.*f%s)", lead, check->label, decimals,
                             check->value, check->unit, decimals, check->limit, check->unit);
        lead = ", ";
    }
}

static void add_header(ftex_text *text, const ftex_texture *texture)
{
    ftex_text_printf(text, "%s, %" PRIu32 "x%" PRIu32 ", %" PRIu32 " mip%s", texture->format->name,
                     texture->width, texture->height, texture->mip_count,
                     ftex_plural(texture->mip_count));
}

/* Each finding is preceded by `lead` if it is the first, else by `separator`. */
static void add_evidence(ftex_text *text, const ftex_pair *pair, const char *lead,
                         const char *separator)
{
    const ftex_pair_file *only = &pair->side[pair->status == FTEX_ADDED ? FTEX_NEW : FTEX_GOLDEN];
    if (pair->status > FTEX_CHANGED) {
        ftex_text_add(text, lead);
        if (pair->problem || only->condition != FTEX_USABLE)
            ftex_text_add_printable(text, pair->problem ? pair->problem : only->why.message);
        else
            add_header(text, only->texture);
        return;
    }
    for (size_t i = 0; i < pair->change_count; i++, lead = separator) {
        const ftex_header_change *change = &pair->changes[i];
        ftex_text_printf(text, "%s%s: %s, was %s", lead, change->label,
                         change->value[FTEX_NEW].text, change->value[FTEX_GOLDEN].text);
    }
    const ftex_mip_result *mip = ftex_telling_mip(pair);
    if (!mip) {
        ftex_text_printf(text, "%s%s", lead,
                         pair->mip_count ? "no texel changed" : "no mips match in size");
        return;
    }
    ftex_text_add(text, lead);
    ftex_add_mip_name(text, pair, mip);
    ftex_text_add(text, ": ");
    add_measures(text, pair, mip);
    add_checks(text, pair, mip, separator);
    size_t failed = 0;
    for (size_t i = 0; i < pair->mip_count; i++)
        failed += !pair->mips[i].passed;
    if (failed && pair->mip_count > 1)
        ftex_text_printf(text, "; %s of %s mips fail%s", ftex_grouped(failed).text,
                         ftex_grouped(pair->mip_count).text, failed == 1 ? "s" : "");
}

char *ftex_pair_evidence(const ftex_pair *pair)
{
    ftex_text text = {0};
    add_evidence(&text, pair, "", "; ");
    return ftex_text_take(&text);
}

static void add_row(ftex_text *text, const ftex_pair *pair, const ftex_mip_result *mip,
                    int name_width)
{
    const ftex_difference *difference = &mip->difference;
    const ftex_comparison comparison = ftex_mip_comparison(pair, mip);
    size_t start = text->length;
    ftex_text_add(text, "  ");
    ftex_add_mip_name(text, pair, mip);
    ftex_text_printf(text, "%*" PRIu32 "x%-5" PRIu32 " %11s",
                     name_width + 8 - (int)(text->length - start), comparison.width,
                     comparison.height, ftex_grouped(difference->changed_texels).text);
    if (!difference->changed_texels) {
        ftex_text_add(text, "\n");
        return;
    }
    if (comparison.normals)
        ftex_text_printf(text, " %7.2f %7.2f %7.2f", difference->mean_degrees,
                         difference->p99_degrees, difference->max_degrees);
    for (unsigned c = 0; !comparison.normals && c < comparison.channels; c++)
        if (difference->max_error[c])
            ftex_text_printf(text, " %5.1f %3d", ftex_psnr(difference, c, 1),
                             difference->max_error[c]);
        else
            ftex_text_printf(text, " %5s %3d", "-", 0);
    ftex_text_add(text, mip->passed ? "  pass  " : "  FAIL  ");
    add_box(text, difference->changed_box);
    ftex_text_add(text, "\n");
}

static void add_table(ftex_text *text, const ftex_pair *pair)
{
    ftex_text longest = {0};
    ftex_add_mip_name(&longest, pair, &pair->mips[pair->mip_count - 1]);
    int name_width = (int)longest.length;
    free(longest.data);
    ftex_text_printf(text, "\n  %*s %7s     %11s", name_width, "", "size", "changed");
    if (pair->comparison.normals)
        ftex_text_add(text, "   mean°    p99°    max°");
    for (unsigned c = 0; !pair->comparison.normals && c < pair->comparison.channels; c++)
        ftex_text_printf(text, "  %s dB max", ftex_compared_channel_name(&pair->comparison, c));
    ftex_text_add(text, "        where\n");
    for (size_t i = 0; i < pair->mip_count; i++)
        add_row(text, pair, &pair->mips[i], name_width);
}

char *ftex_pair_text(const ftex_pair *pair, bool table, bool color)
{
    const char *tint = pair->status == FTEX_WITHIN                     ? "\033[32m"
                       : pair->status == FTEX_CHANGED || pair->problem ? "\033[31m"
                                                                       : "\033[33m";

    ftex_text text = {0};
    ftex_text_add(&text, color ? "\033[1m" : "");
    ftex_text_add_leading_path(&text, pair->paths.name);
    const unsigned named = pair->paths.model[FTEX_NEW] ? FTEX_NEW : FTEX_GOLDEN;
    if (pair->paths.model[named] && pair->side[named].name[0]) {
        ftex_text_add(&text, " (");
        ftex_text_add_printable(&text, pair->side[named].name);
        ftex_text_add(&text, ")");
    }
    ftex_text_printf(&text, ": %s%s", color ? tint : "", ftex_status_name(pair->status));
    if (pair->cause)
        ftex_text_printf(&text, "[%s]", ftex_cause_name(pair->cause));
    ftex_text_add(&text, color ? "\033[0m" : "");
    char *reason = ftex_pair_reason(pair);
    if (reason)
        ftex_text_printf(&text, ": %s", reason);
    free(reason);
    if (pair->status != FTEX_SAME)
        add_evidence(&text, pair, pair->status > FTEX_CHANGED ? ": " : "\n  ", "\n  ");
    ftex_text_add(&text, "\n");
    if (table && ftex_telling_mip(pair)) {
        add_table(&text, pair);
        ftex_text_add(&text, "\n");
    }
    return ftex_text_take(&text);
}
