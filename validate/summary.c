#include "validate/summary.h"

static void rank(ftex_summary *summary, const ftex_entry *entry)
{
    size_t place = FTEX_LARGEST_LISTED - 1;
    if (entry->vram <= summary->largest[place].vram)
        return;
    free(summary->largest[place].path);
    for (; place > 0 && entry->vram > summary->largest[place - 1].vram; place--)
        summary->largest[place] = summary->largest[place - 1];
    summary->largest[place].path = ftex_copy(entry->path);
    summary->largest[place].vram = entry->vram;
}

void ftex_summary_add(ftex_summary *summary, const ftex_entry *entry)
{
    summary->files += ftex_entry_is_shown(entry);
    summary->mended += entry->mended;
    summary->unreadable += entry->trouble != NULL;
    summary->baselined += entry->baselined;
    for (size_t i = 0; i < entry->findings.count; i++)
        summary->findings[entry->findings.items[i].severity]++;
    if (!entry->is_texture)
        return;
    summary->textures++;
    summary->not_checked += !entry->verdict.checked;
    summary->vram += entry->vram;
    summary->rgba8_vram += entry->rgba8_vram;
    rank(summary, entry);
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

char *ftex_summary_text(const ftex_summary *summary)
{
    ftex_text text = {0};
    add_count(&text, "", summary->textures, "texture");
    add_count(&text, ": ", summary->findings[FTEX_ERROR], "error");
    add_count(&text, ", ", summary->findings[FTEX_WARNING], "warning");
    add_count(&text, ", ", summary->findings[FTEX_NOTE], "note");
    add_if_any(&text, summary->baselined, "in the baseline");
    add_if_any(&text, summary->mended, "mended since the baseline");
    add_if_any(&text, summary->not_checked, "not checked");
    add_if_any(&text, summary->unreadable, "unreadable");
    add_if_any(&text, summary->skipped, "skipped (excluded, hidden or build output)");
    ftex_text_add(&text, "\n");
    if (summary->vram)
        ftex_text_printf(&text, "VRAM: %s, against %s as RGBA8\n",
                         ftex_byte_size(summary->vram).text,
                         ftex_byte_size(summary->rgba8_vram).text);
    /* A list of all there are would tell nothing. */
    for (size_t i = 0; summary->textures > FTEX_LARGEST_LISTED && i < FTEX_LARGEST_LISTED; i++) {
        if (!summary->largest[i].path)
            break;
        ftex_text_printf(&text, "%-8s %10s  ",
                         i ? "" : "Largest:", ftex_byte_size(summary->largest[i].vram).text);
        ftex_text_add_printable(&text, summary->largest[i].path);
        ftex_text_add(&text, "\n");
    }
    return text.data;
}

void ftex_summary_free(ftex_summary *summary)
{
    for (size_t i = 0; i < FTEX_LARGEST_LISTED; i++)
        free(summary->largest[i].path);
}
