/* One region's polygon and slope: from the cursor's balls where those are fine enough to draw. */
#include "report/plane.h"

#include <math.h>

#include "base/memory.h"
#include "report/statistics.h"

/* A share is (middle - low) / side, in doubles. If the radius is at most FINE sides and |low| at
 * most FAR sides, it errs by 2^-24 for the ball, by 2^-25 for rounding low, and by under 2^-50 for
 * the other roundings: in all by under 2^-23, which on the page is 1/20000 of a point. The limits
 * on the side keep overflow and underflow out of that sum. */
#define FINE 0x1p-24
#define FAR 0x1p28

crease_frame crease_frame_of(const crease_box *box)
{
    crease_frame frame = {.box = box};
    fmpq_t length;
    fmpq_init(length);
    for (int j = 0; j < 2; j++) {
        fmpq_sub(length, box->high + j, box->low + j);
        double side = frame.side[j] = crease_number_get_double(length);
        frame.low[j] = crease_number_get_double(box->low + j);
        frame.resolved[j] = side > 0x1p-900 && side < 0x1p900 && fabs(frame.low[j]) <= FAR * side;
    }
    fmpq_clear(length);
    return frame;
}

static bool place_ball(double *share, crease_ball ball, const crease_frame *frame, int j)
{
    *share = (ball.middle - frame->low[j]) / frame->side[j];
    return frame->resolved[j] && ball.radius <= FINE * frame->side[j];
}

static crease_status place_exactly(crease_corner *corner, crease_cursor *cursor,
                                   const crease_box *box, crease_error *err)
{
    fmpq *point = crease_rationals_new(3), *side = point + 2;
    crease_status status = crease_cursor_exact_generator(point, cursor, corner->vertex, err);
    for (int j = 0; j < 2; j++) {
        fmpq_sub(side, box->high + j, box->low + j);
        fmpq_sub(point + j, point + j, box->low + j);
        fmpq_div(point + j, point + j, side);
    }
    corner->at = (crease_xy){crease_number_get_double(point), crease_number_get_double(point + 1)};
    crease_rationals_free(point, 3);
    return status;
}

/* One of the two edges at a vertex. */
typedef struct {
    slong plane, to;
} incidence;

/* Gives each vertex its two links, in the order of their planes, and returns a vertex of the first
 * edge. A wall that holds just one vertex only touches the polygon. */
static slong find_links(incidence (*links)[2], crease_cursor *cursor, slong count)
{
    slong planes = crease_cursor_planes(cursor), start = 0;
    for (slong plane = planes - 1; plane >= 0; plane--) {
        slong ends[2], found = 0;
        for (slong v = 0; v < count && found < 2; v++)
            if (crease_cursor_on_plane(cursor, v, plane))
                ends[found++] = v;
        if (found < 2)
            continue;
        for (int e = 0; e < 2; e++) {
            links[ends[e]][1] = links[ends[e]][0];
            links[ends[e]][0] = (incidence){plane, ends[!e]};
        }
        start = ends[links[ends[0]][1].plane < links[ends[1]][1].plane];
    }
    return start;
}

crease_status crease_tile_outline(crease_tile *tile, crease_cursor *cursor,
                                  const crease_frame *frame, crease_error *err)
{
    const crease_ball *balls = NULL;
    crease_status status =
        crease_cursor_generators(&balls, &tile->count, cursor, CREASE_VERTICES, err);
    if (status != CREASE_OK)
        return status;
    const crease_region *region = crease_cursor_region(cursor);
    incidence(*links)[2] = crease_alloc(tile->count, sizeof *links);
    tile->degree = region->degree;
    tile->corners = crease_alloc(tile->count, sizeof(crease_corner));
    incidence last = {-1, find_links(links, cursor, tile->count)};
    for (slong k = 0; k < tile->count && status == CREASE_OK; k++) {
        slong v = last.to;
        last = links[v][links[v][0].plane == last.plane];
        crease_corner *corner = tile->corners + k;
        *corner =
            (crease_corner){.vertex = v,
                            .plane = last.plane,
                            .neuron = last.plane < region->degree
                                          ? region->facet_zeros[region->facet_start[last.plane]]
                                          : CREASE_WALL,
                            .across = CREASE_WALL};
        corner->owned = corner->neuron != CREASE_WALL && region->signs[corner->neuron] < 0;
        if (!place_ball(&corner->at.x, balls[2 * v], frame, 0) ||
            !place_ball(&corner->at.y, balls[2 * v + 1], frame, 1))
            status = place_exactly(corner, cursor, frame->box, err);
    }
    flint_free(links);
    return status;
}

crease_status crease_exact_slope(fmpq_t slope, crease_cursor *cursor, slong outputs,
                                 crease_error *err)
{
    fmpq *row = crease_rationals_new(4), *squares = row + 3;
    crease_status status = CREASE_OK;
    for (slong o = 0; o < outputs && status == CREASE_OK; o++) {
        status = crease_cursor_exact_map(row, cursor, o, err);
        for (int j = 1; j <= 2; j++)
            fmpq_addmul(squares, row + j, row + j);
    }
    crease_root_for_rounding(slope, squares);
    crease_rationals_free(row, 4);
    return status;
}

/* The norm of the middles is within the sum of the radii of the true one. */
crease_status crease_rough_slope(fmpq_t slope, crease_cursor *cursor, slong outputs,
                                 crease_error *err)
{
    double norm = 0, error = 0;
    for (slong o = 0; o < outputs; o++) {
        crease_ball row[3];
        crease_status status = crease_cursor_map(row, cursor, o, err);
        if (status != CREASE_OK)
            return status;
        norm = hypot(norm, hypot(row[1].middle, row[2].middle));
        error += row[1].radius + row[2].radius;
    }
    if ((norm != 0 && norm < 0x1p-900) || !(error <= FINE * norm) ||
        !crease_number_set_double(slope, norm))
        return crease_exact_slope(slope, cursor, outputs, err);
    return CREASE_OK;
}
