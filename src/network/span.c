#include "network/span.h"

#include <flint/fmpq_vec.h>

#include "base/memory.h"
#include "network/restrict.h"

void crease_span_init(crease_span *span, const fmpq *points, slong count, slong dim)
{
    *span = (crease_span){.count = count,
                          .dim = dim,
                          .frame = crease_rationals_new(count * dim),
                          .edges = crease_rationals_new((count - 1) * dim),
                          .products = crease_rationals_new(count * (count - 1)),
                          .anchors = crease_rationals_new(count * (count - 1))};
    for (slong i = 0; i < count * dim; i++)
        fmpq_set(span->frame + i, points + i);
    for (slong i = 0; i < (count - 1) * dim; i++)
        fmpq_sub(span->edges + i, points + dim + i, points + i % dim);
}

void crease_span_clear(crease_span *span)
{
    slong count = span->count;
    crease_rationals_free(span->frame, count * span->dim);
    crease_rationals_free(span->edges, (count - 1) * span->dim);
    crease_rationals_free(span->products, count * (count - 1));
    crease_rationals_free(span->anchors, count * (count - 1));
}

/* Within a relative 2^-32 + 2^-64 of 1 / sqrt(square), and short, so that the weights stay so. */
static void inverse_root(fmpq_t root, const fmpq_t square)
{
    MPFR_DECL_INIT(wide, 64);
    MPFR_DECL_INIT(narrow, 32);
    fmpq_get_mpfr(wide, square, MPFR_RNDN);
    mpfr_rec_sqrt(narrow, wide, MPFR_RNDN);
    mpq_t exact;
    mpq_init(exact);
    mpfr_get_q(exact, narrow);
    fmpq_set_mpq(root, exact);
    mpq_clear(exact);
}

void crease_span_orthonormalise(crease_span *span)
{
    slong dim = span->dim, axes = span->count - 1;
    fmpq *normals = crease_rationals_new(axes * dim), *squares = crease_rationals_new(axes + 1);
    fmpq *factor = squares + axes;
    for (slong k = 0; k < axes; k++) {
        fmpq *normal = normals + k * dim, *end = span->frame + (k + 1) * dim;
        for (slong j = 0; j < dim; j++)
            fmpq_set(normal + j, span->edges + k * dim + j);
        for (slong i = 0; i < k; i++) {
            _fmpq_vec_dot(factor, span->edges + k * dim, normals + i * dim, dim);
            fmpq_div(factor, factor, squares + i);
            for (slong j = 0; j < dim; j++)
                fmpq_submul(normal + j, factor, normals + i * dim + j);
        }
        _fmpq_vec_dot(squares + k, normal, normal, dim);
        if (fmpq_is_zero(squares + k))
            break;
        inverse_root(factor, squares + k);
        for (slong j = 0; j < dim; j++) {
            fmpq_set(end + j, span->frame + j);
            fmpq_addmul(end + j, factor, normal + j);
        }
    }
    crease_rationals_free(normals, axes * dim);
    crease_rationals_free(squares, axes + 1);
}

static void edge_products(fmpq *products, const crease_span *span, const fmpq *point)
{
    for (slong k = 0; k < span->count - 1; k++)
        _fmpq_vec_dot(products + k, span->edges + k * span->dim, point, span->dim);
}

void crease_span_settle(crease_span *span)
{
    slong axes = span->count - 1, dim = span->dim;
    fmpq *given = crease_rationals_new(dim);
    for (slong k = 0; k <= axes; k++)
        edge_products(span->products + k * axes, span, span->frame + k * dim);
    for (slong k = 0; k < axes; k++) {
        for (slong j = 0; j < dim; j++)
            fmpq_add(given + j, span->frame + j, span->edges + k * dim + j);
        crease_span_project(span->anchors + (k + 1) * axes, span, given);
    }
    crease_rationals_free(given, dim);
}

/* A point and its projection have the same products with the edges. */
void crease_span_project(fmpq *t, const crease_span *span, const fmpq *point)
{
    slong axes = span->count - 1;
    fmpq *products = crease_rationals_new(axes);
    edge_products(products, span, point);
    crease_slice_coordinates(t, products, span->products, span->count, axes);
    crease_rationals_free(products, axes);
}
