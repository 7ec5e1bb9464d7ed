#include "report/polygon.h"

#include <flint/fmpz_vec.h>

#include "base/memory.h"

static void reduce(crease_corner *corner)
{
    fmpz_t factor;
    fmpz_init(factor);
    _fmpz_vec_content(factor, corner->at, 3);
    _fmpz_vec_scalar_divexact_fmpz(corner->at, corner->at, 3, factor);
    fmpz_clear(factor);
}

void crease_polygon_init_box(crease_polygon *polygon, const crease_box *box)
{
    *polygon = (crease_polygon){4, crease_alloc(4, sizeof(crease_corner))};
    fmpq_t y;
    fmpq_init(y);
    for (int k = 0; k < 4; k++) {
        const fmpq *x = k == 1 || k == 2 ? box->high : box->low;
        if (box->dim == 2)
            fmpq_set(y, k >= 2 ? box->high + 1 : box->low + 1);
        else
            fmpq_set_si(y, k >= 2, 1);
        crease_corner *corner = polygon->corners + k;
        fmpz_mul(corner->at, fmpq_denref(x), fmpq_denref(y));
        fmpz_mul(corner->at + 1, fmpq_numref(x), fmpq_denref(y));
        fmpz_mul(corner->at + 2, fmpq_denref(x), fmpq_numref(y));
        corner->edge = CREASE_WALL;
        reduce(corner);
    }
    fmpq_clear(y);
}

static void set_corner(crease_corner *corner, const crease_corner *from)
{
    _fmpz_vec_set(corner->at, from->at, 3);
    corner->edge = from->edge;
}

void crease_polygon_init_copy(crease_polygon *polygon, const crease_polygon *from)
{
    *polygon = (crease_polygon){from->count, crease_alloc(from->count, sizeof(crease_corner))};
    for (slong k = 0; k < from->count; k++)
        set_corner(polygon->corners + k, from->corners + k);
}

void crease_polygon_clear(crease_polygon *polygon)
{
    for (slong k = 0; k < polygon->count; k++)
        _fmpz_vec_zero(polygon->corners[k].at, 3);
    flint_free(polygon->corners);
}

int crease_polygon_side(const crease_polygon *polygon, const fmpz *line)
{
    bool above = false, below = false;
    fmpz_t value;
    fmpz_init(value);
    for (slong k = 0; k < polygon->count && !(above && below); k++) {
        _fmpz_vec_dot(value, line, polygon->corners[k].at, 3);
        above |= fmpz_sgn(value) > 0;
        below |= fmpz_sgn(value) < 0;
    }
    fmpz_clear(value);
    return above && below ? CREASE_BOTH_SIDES : above - below;
}

/* The point between two corners at which a function with these opposite values there is zero. */
static void set_crossing(crease_corner *crossing, const crease_corner *a, const fmpz_t at_a,
                         const crease_corner *b, const fmpz_t at_b)
{
    _fmpz_vec_scalar_mul_fmpz(crossing->at, b->at, 3, at_a);
    _fmpz_vec_scalar_submul_fmpz(crossing->at, a->at, 3, at_b);
    if (fmpz_sgn(crossing->at) < 0)
        _fmpz_vec_neg(crossing->at, crossing->at, 3);
    reduce(crossing);
}

void crease_polygon_cut(crease_polygon *polygon, const fmpz *line, int side, slong label)
{
    slong count = polygon->count;
    const crease_corner *corners = polygon->corners;
    fmpz *values = crease_integers_new(count);
    for (slong k = 0; k < count; k++)
        _fmpz_vec_dot(values + k, line, corners[k].at, 3);
    crease_polygon part = {0, crease_alloc(count + 1, sizeof(crease_corner))};
    for (slong k = 0; k < count; k++) {
        slong next = (k + 1) % count;
        int here = side * fmpz_sgn(values + k), there = side * fmpz_sgn(values + next);
        if (here >= 0) {
            set_corner(part.corners + part.count, corners + k);
            part.corners[part.count++].edge = here == 0 && there < 0 ? label : corners[k].edge;
        }
        if (here * there < 0) {
            set_crossing(part.corners + part.count, corners + k, values + k, corners + next,
                         values + next);
            part.corners[part.count++].edge = here > 0 ? label : corners[k].edge;
        }
    }
    crease_integers_free(values, count);
    crease_polygon_clear(polygon);
    *polygon = part;
}

void crease_corner_coordinate(fmpq_t value, const crease_corner *corner, int axis)
{
    fmpq_set_fmpz_frac(value, corner->at + 1 + axis, corner->at);
}

void crease_polygon_area(fmpq_t area, const crease_polygon *polygon)
{
    fmpq_t term;
    fmpq_init(term);
    fmpq_zero(area);
    for (slong k = 0; k < polygon->count; k++) {
        const fmpz *a = polygon->corners[k].at, *b = polygon->corners[(k + 1) % polygon->count].at;
        fmpz_mul(fmpq_numref(term), a + 1, b + 2);
        fmpz_submul(fmpq_numref(term), a + 2, b + 1);
        fmpz_mul(fmpq_denref(term), a, b);
        fmpq_canonicalise(term);
        fmpq_add(area, area, term);
    }
    fmpq_div_2exp(area, area, 1);
    fmpq_clear(term);
}
