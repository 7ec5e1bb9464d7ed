/* The box of a picture for which none is given. */
#include "report/picture.h"

#include "report/statistics.h"
#include "report/view.h"

#define FEW_REGIONS 20
#define MAX_DOUBLINGS 5

/* Moves the ends out to multiples of a power of ten that is at most a tenth of the length. */
static void round_ends(fmpq_t low, fmpq_t high)
{
    fmpq_t length, unit;
    fmpq_init(length);
    fmpq_init(unit);
    fmpq_sub(length, high, low);
    crease_power_below(unit, length);
    fmpq_div(low, low, unit);
    fmpq_div(high, high, unit);
    crease_round_outward(low, 1, -1);
    crease_round_outward(high, 1, 1);
    fmpq_mul(low, low, unit);
    fmpq_mul(high, high, unit);
    fmpq_clear(length);
    fmpq_clear(unit);
}

/* The least r for which every first-layer crease meets [-r, r]^dim. */
static void first_layer_reach(fmpq_t reach, const crease_net *net)
{
    fmpq_t sum, term;
    fmpq_init(sum);
    fmpq_init(term);
    fmpq_zero(reach);
    for (slong i = 0; net->layers > 0 && i < net->first[1]; i++) {
        fmpq_zero(sum);
        for (slong k = 0; k < net->pre[i].length; k++) {
            fmpq_abs(term, net->pre[i].weight + k);
            fmpq_add(sum, sum, term);
        }
        if (fmpq_is_zero(sum))
            continue;
        fmpq_abs(term, net->pre[i].bias);
        fmpq_div(term, term, sum);
        if (fmpq_cmp(term, reach) > 0)
            fmpq_set(reach, term);
    }
    fmpq_clear(sum);
    fmpq_clear(term);
}

void crease_box_around_points(crease_box *box, const crease_points *points)
{
    for (slong j = 0; j < box->dim; j++) {
        fmpq *low = box->low + j, *high = box->high + j;
        fmpq_set(low, crease_points_at(points, 0) + j);
        fmpq_set(high, low);
        for (slong i = 1; i < crease_points_count(points); i++)
            crease_range_include(low, high, crease_points_at(points, i) + j);
        crease_range_pad(low, high, 4);
        round_ends(low, high);
    }
}

static crease_status tally(void *context, crease_cursor *cursor, crease_error *err)
{
    (void)cursor;
    bool room = atomic_fetch_add((atomic_long *)context, 1) < CREASE_MAX_DRAWN_REGIONS;
    return room ? CREASE_OK : crease_refuse_crowd(err);
}

crease_status crease_count_drawable(slong *regions, const crease_net *net, const crease_box *box,
                                    const crease_run *run, crease_error *err)
{
    atomic_long seen = 0;
    crease_walk_options walk = {.box = box, .run = run, .leaf = tally, .context = &seen};
    crease_status status = crease_walk(NULL, net, &walk, err);
    *regions = seen;
    return status;
}

void crease_box_around_creases(crease_box *box, const crease_net *net, const crease_run *run)
{
    for (slong j = 0; j < box->dim; j++) {
        first_layer_reach(box->high + j, net);
        fmpq_neg(box->low + j, box->high + j);
        crease_range_pad(box->low + j, box->high + j, 4);
        round_ends(box->low + j, box->high + j);
    }
    slong all = 0, shown = 0;
    if (crease_count_drawable(&all, net, NULL, run, NULL) != CREASE_OK)
        return;
    /* In a plane of many regions the last ones lie far out, and would shrink the rest to a dot. */
    slong wanted = all - (net->dim == 2 && all > FEW_REGIONS ? (all - FEW_REGIONS) / 3 : 0);
    for (int doublings = 0; doublings < MAX_DOUBLINGS; doublings++) {
        if (crease_count_drawable(&shown, net, box, run, NULL) != CREASE_OK || shown >= wanted)
            return;
        for (slong j = 0; j < box->dim; j++)
            crease_range_pad(box->low + j, box->high + j, 2);
    }
}
