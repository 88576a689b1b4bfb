#include "support/cli/progress.h"

#include <stdatomic.h>

#include "support/base/text.h"
#include "support/os/os.h"

#define FIRST_DELAY 0.3
#define INTERVAL 0.1
enum { WIDEST_BAR = 40, COUNTS_WIDTH = 28 };

static atomic_bool visible;

ftex_progress ftex_progress_start(size_t total, bool quiet)
{
    unsigned columns = quiet || total < 2 ? 0 : ftex_os_terminal_width(stderr);
    return (ftex_progress){.total = total,
                           .columns = columns > COUNTS_WIDTH ? columns : 0,
                           .due = ftex_os_seconds() + FIRST_DELAY};
}

void ftex_progress_step(ftex_progress *progress)
{
    progress->done++;
    if (!progress->columns || ftex_os_seconds() < progress->due)
        return;
    progress->due = ftex_os_seconds() + INTERVAL;
    visible = true;
    char bar[WIDEST_BAR + 1] = {0};
    size_t width = FTEX_MIN(progress->columns - COUNTS_WIDTH, WIDEST_BAR);
    for (size_t i = 0; i < width; i++)
        bar[i] = i < width * progress->done / progress->total ? '#' : '-';
    fflush(stdout);
    fprintf(stderr, "\r[%s] %s/%s", bar, ftex_grouped(progress->done).text,
            ftex_grouped(progress->total).text);
}

void ftex_progress_clear(void)
{
    if (visible && atomic_exchange(&visible, false))
        fputs("\r\033[K", stderr);
}
