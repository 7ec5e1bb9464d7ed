/* The choice between the two ways to a tree, and its way to the file. */
#include "analysis/certify/tree.h"

#include <errno.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "engine/counts.h"
#include "engine/split/pool.h"

typedef struct {
    FILE *stream;
    const crease_run *run;
    double regions;
} listener;

static crease_status cannot_write(crease_error *err)
{
    return crease_fail(err, CREASE_EIO, "cannot write the certificate: %s", strerror(errno));
}

static crease_status write_text(void *context, const void *text, size_t size, crease_error *err)
{
    const listener *self = context;
    return fwrite(text, 1, size, self->stream) == size ? CREASE_OK : cannot_write(err);
}

static void report_progress(void *context, const char *unit, uint64_t done, double share)
{
    const listener *self = context;
    (void)unit;
    crease_run_report(self->run, "regions certified", done,
                      self->regions > 0 ? (double)done / self->regions : share);
}

crease_status crease_write_tree(fmpz *leaves, FILE *stream, const crease_tree_goal *goal,
                                double regions, const crease_run *run, crease_error *err)
{
    listener self = {stream, run, regions};
    crease_run relay = run ? *run : (crease_run){0};
    relay.progress = report_progress;
    relay.context = &self;
    const crease_walk_options options = {
        .run = run ? &relay : NULL, .deliver = write_text, .context = &self};
    crease_status status = CREASE_EUNSUPPORTED;
    if (!crease_count_uses_simplex(goal->net, &(crease_count_options){.box = goal->box}))
        status = crease_split_trace(leaves, goal, &options, err);
    if (status == CREASE_EUNSUPPORTED)
        status = crease_pivot_tree(leaves, goal, &options, err);
    return status == CREASE_ESTOPPED
               ? crease_fail(err, status, "stopped before the certificate was complete")
               : status;
}

crease_status crease_write_end(FILE *stream, crease_error *err)
{
    fputs("end\n", stream);
    return fflush(stream) != 0 || ferror(stream) ? cannot_write(err) : CREASE_OK;
}
