/* An importer's check: importer TEXTURE [SOURCE_IMAGE]
 * Prints the findings, and exits 1 if the texture should not go into the game.
 *
 *     cc importer.c $(pkg-config --cflags --libs ftex) -o importer */
#include <ftex.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: importer TEXTURE [SOURCE_IMAGE]\n", stderr);
        return 2;
    }
    ftex_Texture *texture = NULL, *source = NULL;
    ftex_Report *report = NULL;
    ftex_Error error;
    ftex_Status status = ftex_openPath(&texture, argv[1], &error);
    if (status == ftex_Ok && argc > 2)
        status = ftex_openPath(&source, argv[2], &error);
    if (status == ftex_Ok) {
        ftex_CheckOptions options = {.convention = ftex_ConventionOpenGL, .source = source};
        status = ftex_checkTexture(texture, &options, &report, &error);
    }
    ftex_closeTexture(source);
    ftex_closeTexture(texture);
    if (status != ftex_Ok) {
        fprintf(stderr, "cannot check %s: %s\n", argv[1], error.message);
        return 2;
    }

    static const char *const severities[] = {"off", "note", "warning", "error"};
    for (size_t i = 0; i < report->findingCount; i++) {
        const ftex_Finding *finding = &report->findings[i];
        printf("%s[%s]: %s\n  fix: %s\n", severities[finding->severity], finding->rule,
               finding->message, finding->fix);
    }
    bool passed = report->errorCount == 0;
    ftex_freeReport(report);
    return passed ? 0 : 1;
}
