/* findings TEXTURE...: prints a line for each of libftex's findings, for test_library.py to hold
 * against ftex-lint's. It is built against the installed files, as C and as C++. */
#include <ftex.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    static const char *const severities[] = {"off", "note", "warning", "error"};
    for (int i = 1; i < argc; i++) {
        ftex_Texture *texture;
        ftex_Report *report;
        if (ftex_openPath(&texture, argv[i], NULL) ||
            ftex_checkTexture(texture, NULL, &report, NULL))
            return 2;
        ftex_closeTexture(texture);
        for (size_t f = 0; f < report->findingCount; f++) {
            const ftex_Finding *finding = &report->findings[f];
            printf("%s\t%s\t%s\t%s\t%s\n", argv[i], finding->rule, severities[finding->severity],
                   finding->message, finding->fix);
        }
        ftex_freeReport(report);
    }
    return 0;
}
