#include "lint/summary.h"

#include <math.h>

static void rank(ftex_ranking *ranking, const char *path, double value)
{
    size_t place = FTEX_MIN(ranking->count, FTEX_RANKED - 1);
    if (ranking->count == FTEX_RANKED && value <= ranking->places[place].value)
        return;
    free(ranking->places[place].path);
    ranking->count = place + 1;
    for (; place > 0 && value > ranking->places[place - 1].value; place--)
        ranking->places[place] = ranking->places[place - 1];
    ranking->places[place].path = ftex_copy(path);
    ranking->places[place].value = value;
}

static bool outranks(ftex_rule_count a, ftex_rule_count b)
{
    return a.worst != b.worst ? a.worst > b.worst : a.count > b.count;
}

static void count_finding(ftex_summary *summary, const ftex_finding *finding)
{
    summary->findings[finding->severity]++;
    summary->fixable += ftex_is_mendable(finding, false);
    summary->fixable_unsafely +=
        ftex_is_mendable(finding, true) && !ftex_is_mendable(finding, false);
    size_t at = 0;
    while (at < summary->rule_count && summary->rules[at].rule != finding->rule)
        at++;
    if (at == summary->rule_count)
        FTEX_PUSH(summary->rules, summary->rule_count, (ftex_rule_count){.rule = finding->rule});
    ftex_rule_count counted = summary->rules[at];
    counted.count++;
    counted.worst = FTEX_MAX(counted.worst, finding->severity);
    for (; at > 0 && outranks(counted, summary->rules[at - 1]); at--)
        summary->rules[at] = summary->rules[at - 1];
    summary->rules[at] = counted;
}

static void add_loss(ftex_summary *summary, const ftex_file_report *report)
{
    const ftex_source_match *source = &report->verdict.source.match;
    if (!report->texture->source_path || source->verdict != FTEX_SOURCE_MATCHES)
        return;
    if (source->loss.has_angles)
        rank(&summary->most_bent, report->path, source->loss.mean_degrees);
    else if (isfinite(source->loss.psnr))
        rank(&summary->most_blurred, report->path, -source->loss.psnr);
}

static bool has_finding_of(const ftex_file_report *report, ftex_rule_number rule)
{
    for (size_t i = 0; i < report->verdict.findings.count; i++)
        if (report->verdict.findings.items[i].rule->number == rule)
            return true;
    return false;
}

void ftex_summary_add(ftex_summary *summary, const ftex_file_report *report)
{
    summary->files += ftex_is_shown(report);
    summary->stale_waivers += report->verdict.resolution.stale_waivers;
    *(report->fix.is_dry_run ? &summary->would_fix : &summary->fixed) += ftex_fixed_count(report);
    summary->unreadable += report->trouble != NULL;
    summary->skipped += report->is_skipped;
    summary->baselined += report->verdict.resolution.waived.count;
    for (size_t i = 0; i < report->verdict.findings.count; i++)
        count_finding(summary, &report->verdict.findings.items[i]);
    summary->vram += report->weight.vram;
    summary->rgba8_vram += report->weight.rgba8_vram;
    if (report->weight.vram)
        rank(&summary->largest, report->path, (double)report->weight.vram);
    if (!report->texture) {
        summary->unread_files += has_finding_of(report, FTEX_RULE_NOT_CHECKED);
        return;
    }
    summary->textures++;
    summary->not_checked += !report->verdict.checked;
    summary->not_compared += report->texture->is_not_compared;
    add_loss(summary, report);
}

static void add_count(ftex_text *text, const char *before, size_t count, const char *noun)
{
    ftex_text_printf(text, "%s%s %s%s", before, ftex_grouped(count).text, noun, ftex_plural(count));
}

static void add_if_any(ftex_text *text, size_t count, const char *what)
{
    if (count)
        ftex_text_printf(text, "; %s %s", ftex_grouped(count).text, what);
}

static void add_row(ftex_text *text, const char *label, const char *value, const char *name)
{
    ftex_text_printf(text, "%-10s %10s  ", label, value);
    ftex_text_add_printable(text, name);
    ftex_text_add(text, "\n");
}

static void add_rankings(ftex_text *text, const ftex_summary *summary)
{
    for (size_t i = 0; i < summary->largest.count; i++)
        add_row(text, i ? "" : "Largest:",
                ftex_byte_size((uint64_t)summary->largest.places[i].value).text,
                summary->largest.places[i].path);
    const ftex_ranking *losses[] = {&summary->most_bent, &summary->most_blurred};
    const char *label = "Most lost:";
    for (size_t kind = 0; kind < FTEX_COUNT(losses); kind++)
        for (size_t i = 0; i < losses[kind]->count; i++, label = "") {
            ftex_number loss;
            double value = losses[kind]->places[i].value;
            snprintf(loss.text, sizeof loss.text, kind ? "%.1f dB" : "%.2f deg", fabs(value));
            add_row(text, label, loss.text, losses[kind]->places[i].path);
        }
}

char *ftex_summary_verdict(const ftex_summary *summary)
{
    ftex_text text = {0};
    add_count(&text, "", summary->textures, "texture");
    add_count(&text, ": ", summary->findings[FTEX_ERROR], "error");
    add_count(&text, ", ", summary->findings[FTEX_WARNING], "warning");
    add_count(&text, ", ", summary->findings[FTEX_NOTE], "note");
    add_if_any(&text, summary->fixed, "fixed");
    add_if_any(&text, summary->would_fix, "would be fixed");
    add_if_any(&text, summary->baselined, "in the baseline");
    add_if_any(&text, summary->stale_waivers, "mended since the baseline");
    add_if_any(&text, summary->not_checked + summary->unread_files, "not checked");
    add_if_any(&text, summary->not_compared, "not compared with the source");
    add_if_any(&text, summary->unreadable, "unreadable");
    add_if_any(&text, summary->skipped, "skipped (excluded, hidden, build output or no texture)");
    ftex_text_add(&text, "\n");
    return text.data;
}

char *ftex_summary_table(const ftex_summary *summary, bool has_rankings)
{
    ftex_text text = {0};
    bool has_several =
        summary->rule_count > 1 || (summary->rule_count && summary->rules->count > 1);
    for (size_t i = 0; has_several && i < summary->rule_count; i++)
        add_row(&text, i ? "" : "By rule:", ftex_grouped(summary->rules[i].count).text,
                summary->rules[i].rule->id);
    if (summary->fixable)
        add_row(&text, "Fixable:", ftex_grouped(summary->fixable).text, "with --fix");
    if (summary->fixable_unsafely)
        add_row(&text,
                summary->fixable ? "" : "Fixable:", ftex_grouped(summary->fixable_unsafely).text,
                "with --fix --unsafe-fixes");
    if (summary->vram) {
        char *against =
            ftex_sprintf("against %s as RGBA8", ftex_byte_size(summary->rgba8_vram).text);
        add_row(&text, "VRAM:", ftex_byte_size(summary->vram).text,
                summary->vram == summary->rgba8_vram ? "uncompressed" : against);
        free(against);
    }
    if (summary->assumed_project) {
        ftex_text_add(&text, "Project:   ");
        ftex_text_add_printable(&text, summary->assumed_project);
        ftex_text_add(&text, " was searched for materials, since this is no repository\n");
    }
    if (has_rankings)
        add_rankings(&text, summary);
    return ftex_text_take(&text);
}

void ftex_summary_free(ftex_summary *summary)
{
    for (size_t i = 0; i < FTEX_RANKED; i++) {
        free(summary->largest.places[i].path);
        free(summary->most_bent.places[i].path);
        free(summary->most_blurred.places[i].path);
    }
    free(summary->rules);
}
