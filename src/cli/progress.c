/* The progress line. It concerns the whole process, hence the file-level state. */
#include "cli/frame.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static struct {
    const char *unit;
    double started, first_share, last_shown;
    atomic_bool showing;
} progress_line;

static void print_duration(double seconds)
{
    if (seconds < 120)
        fprintf(stderr, "%.0f s", seconds);
    else if (seconds < 7200)
        fprintf(stderr, "%.0f min", seconds / 60);
    else if (seconds < 172800)
        fprintf(stderr, "%.1f h", seconds / 3600);
    else
        fprintf(stderr, "%.3g days", seconds / 86400);
}

static void show_progress(void *context, const char *unit, uint64_t done, double share)
{
    (void)context;
    double now = crease_seconds();
    if (!progress_line.unit || strcmp(unit, progress_line.unit) != 0 ||
        (share >= 0 && share < progress_line.first_share)) {
        progress_line.unit = unit;
        progress_line.started = now;
        progress_line.first_share = share > 0 ? share : 0;
    }
    if (now - progress_line.last_shown < 0.25)
        return;
    progress_line.last_shown = now;
    progress_line.showing = true;
    fprintf(stderr, "\r%" PRIu64 " %s", done, unit);
    if (share > progress_line.first_share) {
        fprintf(stderr, ", %.1f%%, about ", 100 * share);
        print_duration((now - progress_line.started) * (1 - share) /
                       (share - progress_line.first_share));
        fputs(" left", stderr);
    }
    fputs("\033[K", stderr);
}

void cli_erase_progress(void)
{
    static const char erase[] = "\r\033[K";
    if (progress_line.showing && write(STDERR_FILENO, erase, sizeof erase - 1) > 0)
        progress_line.showing = false;
}

void cli_show_progress(crease_run *run)
{
    if (isatty(STDERR_FILENO)) {
        run->progress = show_progress;
        progress_line.last_shown = crease_seconds();
    }
}
