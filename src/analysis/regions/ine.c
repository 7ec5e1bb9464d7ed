/* One region for lrslib and cddlib. */
#include <crease/classes.h>
#include <crease/locate.h>
#include <crease/regions.h>
#include <crease/walk.h>

#include "analysis/regions/shape.h"
#include "base/fail.h"
#include "base/memory.h"

typedef struct {
    FILE *stream;
    bool redundant, written;
} ine_file;

static void write_row(FILE *stream, fmpq *row, slong dim)
{
    for (slong j = 0; j <= dim; j++) {
        fmpq_fprint(stream, row + j);
        fputc(j < dim ? ' ' : '\n', stream);
        fmpq_zero(row + j);
    }
}

/* A fixed input is held by both of its walls. Neither library reads a matrix with no rows, so all
 * of R^d is written as 1 >= 0. */
static crease_status write_region(void *context, crease_cursor *cursor, crease_error *err)
{
    (void)err;
    ine_file *file = context;
    const crease_box *box = cursor->scene->domain.whole_box;
    const slong dim = cursor->scene->domain.whole_net->dim;
    crease_shape shape;
    crease_shape_init(&shape, cursor, file->redundant);
    const slong rows = shape.count + 2 * (dim - shape.dim);
    fprintf(file->stream, "region\nH-representation\nbegin\n%ld %ld rational\n", FLINT_MAX(rows, 1),
            dim + 1);
    fmpq *row = crease_rationals_new(dim + 1);
    for (slong i = 0; i < shape.count; i++) {
        crease_shape_whole_row(row, &shape, i);
        write_row(file->stream, row, dim);
    }
    for (slong wall = 0; box && wall < 2 * dim; wall++)
        if (fmpq_equal(box->low + wall / 2, box->high + wall / 2)) {
            fmpq_set_si(row + 1 + wall / 2, wall % 2 ? -1 : 1, 1);
            fmpq_submul(row, box->low + wall / 2, row + 1 + wall / 2);
            write_row(file->stream, row, dim);
        }
    fmpq_one(row);
    if (rows == 0)
        write_row(file->stream, row, dim);
    fputs("end\n", file->stream);
    crease_rationals_free(row, dim + 1);
    crease_shape_clear(&shape);
    file->written = true;
    return CREASE_OK;
}

static crease_status check_point(const crease_net *net, const crease_box *box, const fmpq *point,
                                 crease_error *err)
{
    crease_place place = CREASE_NOT_REACHED;
    crease_status status = crease_place_of(&place, net, box, point, err);
    if (status == CREASE_OK && place == CREASE_ON_CREASE)
        return crease_fail(
            err, CREASE_EINPUT,
            "the point lies on a crease, so in no region; give `from` one beside it");
    return status;
}

/* The class network that holds the point's region. */
static crease_status class_net_at(crease_net *result, const crease_net *net, const fmpq *point,
                                  crease_error *err)
{
    fmpq *outputs = crease_rationals_new(net->outputs);
    crease_net_eval(outputs, NULL, NULL, net, point);
    slong k = crease_class_net_count(net) > 1 ? crease_class_of(outputs, net->outputs) : 0;
    crease_rationals_free(outputs, net->outputs);
    return crease_class_net(result, net, k, err);
}

crease_status crease_region_write_ine(FILE *stream, const crease_net *net,
                                      const crease_regions_options *options, bool redundant,
                                      crease_error *err)
{
    const crease_regions_options chosen = options ? *options : (crease_regions_options){0};
    const crease_box *box = chosen.box;
    CREASE_REQUIRE(stream && net && (!box || box->dim == net->dim), err);
    fmpq *centre = crease_rationals_new(net->dim);
    crease_box_centre(centre, box);
    ine_file file = {stream, redundant, false};
    const crease_walk_options walk = {.box = box,
                                      .run = chosen.run,
                                      .leaf = write_region,
                                      .context = &file,
                                      .nearest_first = true,
                                      .from = chosen.from ? chosen.from : centre,
                                      .limit = 1};
    crease_net classed;
    crease_net_init(&classed, 0);
    crease_status status =
        chosen.with_classes ? class_net_at(&classed, net, walk.from, err) : CREASE_OK;
    const crease_net *walked = chosen.with_classes ? &classed : net;
    if (status == CREASE_OK)
        status = check_point(walked, box, walk.from, err);
    if (status == CREASE_OK)
        status = crease_walk(NULL, walked, &walk, err);
    crease_net_clear(&classed);
    crease_rationals_free(centre, net->dim);
    return file.written ? CREASE_OK : status;
}
