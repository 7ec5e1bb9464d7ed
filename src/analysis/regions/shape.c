#include "analysis/regions/shape.h"

#include <flint/fmpq_vec.h>
#include <flint/fmpz_vec.h>

#include "base/memory.h"
#include "exact/echelon.h"
#include "exact/lp.h"

static fmpz *append(crease_shape *shape)
{
    slong width = shape->dim + 1;
    shape->halfspaces =
        crease_reserve(shape->halfspaces, &shape->capacity, ++shape->count * width, sizeof(fmpz));
    return shape->halfspaces + (shape->count - 1) * width;
}

/* A half-space in the coordinates z = (2x - low - high) / (high - low), where the box is a cube. */
static void row_on_cube(fmpz *row, const fmpz *halfspace, const crease_box *box)
{
    fmpq *entries = crease_rationals_new(box->dim + 2), *term = entries + box->dim + 1;
    fmpz_mul_2exp(fmpq_numref(entries), halfspace, 1);
    for (slong j = 0; j < box->dim; j++) {
        fmpq_add(term, box->low + j, box->high + j);
        fmpq_mul_fmpz(term, term, halfspace + j + 1);
        fmpq_add(entries, entries, term);
        fmpq_sub(term, box->high + j, box->low + j);
        fmpq_mul_fmpz(entries + j + 1, term, halfspace + j + 1);
    }
    _fmpq_vec_get_fmpz_vec_fmpz(row, fmpq_numref(term), entries, box->dim + 1);
    crease_rationals_free(entries, box->dim + 2);
}

/* Marks each wall onto which z can be moved, along that axis, with every facet's row positive. */
static void mark_reachable(bool *needed, const fmpq *z, const crease_lp *lp)
{
    slong dim = lp->dim;
    fmpz *point = crease_integers_new(dim + 3), *value = point + dim + 1, *moved = value + 1;
    _fmpq_vec_get_fmpz_vec_fmpz(point + 1, point, z, dim);
    bool *blocked = crease_alloc(2 * dim, sizeof(bool));
    for (slong f = 0; f < lp->count - 1; f++) {
        const fmpz *row = lp->rows + f * (dim + 1);
        _fmpz_vec_dot(value, row, point, dim + 1);
        for (slong wall = 0; wall < 2 * dim; wall++) {
            fmpz_mul_si(moved, point, wall % 2 ? 1 : -1);
            fmpz_sub(moved, moved, point + 1 + wall / 2);
            fmpz_mul(moved, moved, row + 1 + wall / 2);
            fmpz_add(moved, moved, value);
            blocked[wall] |= fmpz_sgn(moved) <= 0;
        }
    }
    for (slong wall = 0; wall < 2 * dim; wall++)
        needed[wall] |= !blocked[wall];
    flint_free(blocked);
    crease_integers_free(point, dim + 3);
}

/* A wall is needed exactly if it has a point of the closed box at which every facet is positive. */
static void append_walls(crease_shape *shape)
{
    slong dim = shape->dim, count = shape->degree + 1;
    fmpz *rows = crease_integers_new(count * (dim + 1)), *on = rows + shape->degree * (dim + 1);
    crease_relation *relations = crease_alloc(count, sizeof(crease_relation));
    for (slong f = 0; f < shape->degree; f++) {
        row_on_cube(rows + f * (dim + 1), shape->halfspaces + f * (dim + 1), shape->box);
        relations[f] = CREASE_POSITIVE;
    }
    relations[shape->degree] = CREASE_ZERO;
    crease_lp lp = {.count = count, .dim = dim, .rows = rows, .relations = relations};
    fmpq *z = crease_rationals_new(dim + 1);
    bool *needed = crease_alloc(2 * dim, sizeof(bool));
    for (slong wall = 0; wall < 2 * dim; wall++) {
        fmpz_set_si(on, wall % 2 ? -1 : 1);
        fmpz_one(on + 1 + wall / 2);
        if (!needed[wall] && crease_lp_solve(z, NULL, &lp) == CREASE_SOLVABLE)
            mark_reachable(needed, z, &lp);
        fmpz_zero(on + 1 + wall / 2);
        if (needed[wall])
            crease_wall_row(append(shape), shape->box, wall);
    }
    flint_free(needed);
    flint_free(relations);
    crease_rationals_free(z, dim + 1);
    crease_integers_free(rows, count * (dim + 1));
}

void crease_shape_init(crease_shape *shape, crease_cursor *cursor, bool redundant)
{
    const crease_domain *domain = &cursor->scene->domain;
    const crease_region *region = crease_cursor_region(cursor);
    const slong width = cursor->dim + 1;
    *shape = (crease_shape){
        .domain = domain, .box = domain->box, .dim = cursor->dim, .degree = region->degree};
    for (slong k = 0; k < (redundant ? cursor->settled : region->degree); k++) {
        slong neuron = redundant ? k : cursor_facet_neuron(cursor, k);
        if (region->signs[neuron] == 0)
            continue;
        fmpz *row = append(shape);
        _fmpz_vec_scalar_mul_si(row, crease_rows_exact(crease_cursor_rows(cursor), neuron), width,
                                region->signs[neuron]);
        crease_make_primitive(row, width);
    }
    for (slong wall = 0; shape->box && redundant && wall < 2 * shape->dim; wall++)
        crease_wall_row(append(shape), shape->box, wall);
    if (shape->box && !redundant)
        append_walls(shape);
}

void crease_shape_clear(crease_shape *shape)
{
    crease_integers_free(shape->halfspaces, shape->capacity);
}

void crease_shape_whole_row(fmpq *row, const crease_shape *shape, slong i)
{
    const fmpz *halfspace = shape->halfspaces + i * (shape->dim + 1);
    fmpz_set(fmpq_numref(row), halfspace);
    for (slong k = 0; k < shape->dim; k++)
        fmpz_set(fmpq_numref(row + 1 + shape->domain->input[k]), halfspace + 1 + k);
}
