/* findings TEXTURE[|SOURCE]...: prints a line for each of libftex's findings, for test_library.py
 * to hold against ftex-lint's. It is built against the installed files, as C and as C++. */
#include <ftex.h>
#include <stdio.h>
#include <string.h>

static void print_report(const char *path, const ftex_Report *report)
{
    static const char *const severities[] = {"off", "note", "warning", "error"};
    static const char *const repairs[] = {"none", "fix", "unsafe-fix"};
    for (size_t i = 0; i < report->findingCount; i++) {
        const ftex_Finding *finding = &report->findings[i];
        printf("%s\t%s\t%s\t%s\t%s\t%s\n", path, finding->rule, severities[finding->severity],
               finding->message, finding->fix, repairs[finding->repair]);
    }
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        char *bar = strchr(argv[i], '|');
        ftex_Texture *texture, *source = NULL;
        if (bar)
            *bar = '\0';
        if (ftex_openPath(&texture, argv[i], NULL) ||
            (bar && ftex_openPath(&source, bar + 1, NULL)))
            return 2;
        if (source && strncmp(bar + 1, "art/", 4) == 0) /* the test's config declares those */
            ftex_declareSource(source);
        ftex_CheckOptions options;
        memset(&options, 0, sizeof options);
        options.source = source;
        ftex_Report *report;
        if (ftex_checkTexture(texture, &options, &report, NULL))
            return 2;
        ftex_closeTexture(texture);
        ftex_closeTexture(source);
        print_report(argv[i], report);
        ftex_freeReport(report);
    }
    return 0;
}
