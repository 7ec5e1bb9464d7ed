/* The measures of a region that involve square roots. */
#include "analysis/regions/shape.h"

#include <flint/fmpz_vec.h>

#include "base/memory.h"
#include "exact/lp.h"

void crease_map_norm(mpfr_t low, mpfr_t high, crease_cursor *cursor)
{
    const crease_net *net = cursor->scene->domain.whole_net;
    fmpq *map = crease_rationals_new(net->dim + 2), *square = map + net->dim + 1;
    for (slong output = 0; output < net->outputs; output++) {
        crease_cursor_exact_map(map, cursor, output, NULL);
        for (slong j = 1; j <= net->dim; j++)
            fmpq_addmul(square, map + j, map + j);
    }
    fmpq_get_mpfr(low, square, MPFR_RNDD);
    fmpq_get_mpfr(high, square, MPFR_RNDU);
    mpfr_sqrt(low, low, MPFR_RNDD);
    mpfr_sqrt(high, high, MPFR_RNDU);
    crease_rationals_free(map, net->dim + 2);
}

/* Balls of any size fit exactly if some direction raises every half-space's row. */
static bool opens_out(const crease_lp *lp)
{
    slong width = lp->dim + 1;
    fmpz *normals = crease_integers_new(lp->count * width);
    for (slong i = 0; i < lp->count; i++)
        _fmpz_vec_set(normals + i * width + 1, lp->rows + i * width + 1, lp->dim);
    crease_lp directions = {
        .count = lp->count, .dim = lp->dim, .rows = normals, .relations = lp->relations};
    bool open = crease_lp_solve(NULL, NULL, &directions) == CREASE_SOLVABLE;
    crease_integers_free(normals, lp->count * width);
    return open;
}

/* By Cramer's rule and Hadamard's bound, a finite optimum is attained within this distance. */
static void radius_of_optimum(fmpz_t radius, const crease_lp *lp)
{
    slong order = FLINT_MIN(lp->count, lp->dim + 1);
    slong bits = FLINT_MAX(FLINT_ABS(_fmpz_vec_max_bits(lp->rows, lp->count * (lp->dim + 1))),
                           _fmpz_vec_max_bits(lp->weights, lp->count));
    fmpz_set_si(radius, order);
    fmpz_mul_2exp(radius, radius, (ulong)bits);
    fmpz_pow_ui(radius, radius, (ulong)order);
}

/* The inradius is the largest t with row_i(x) >= t |normal_i| for all i. Each norm n_i is replaced
 * by an integer w_i with w_i <= 2^p n_i <= w_i (1 + 2^-p). If t' is the exact optimum with those,
 * then 2^p t' / (1 + 2^-p) <= t <= 2^p t'. */
static void enclose_optimum(mpfr_t low, mpfr_t high, crease_lp lp)
{
    ulong precision = (ulong)mpfr_get_prec(low);
    fmpz *weights = crease_integers_new(lp.count + 1), *radius = weights + lp.count;
    bool exact = true;
    for (slong i = 0; i < lp.count; i++) {
        const fmpz *normal = lp.rows + i * (lp.dim + 1) + 1;
        _fmpz_vec_dot(weights + i, normal, normal, lp.dim);
        exact &= fmpz_is_square(weights + i) != 0;
        fmpz_mul_2exp(weights + i, weights + i, 2 * precision);
        fmpz_sqrt(weights + i, weights + i);
    }
    lp.weights = weights;
    radius_of_optimum(radius, &lp);
    lp.radius = radius;
    fmpq *solution = crease_rationals_new(lp.dim + 1), *margin = solution + lp.dim;
    crease_lp_solve(solution, NULL, &lp);
    fmpq_mul_2exp(margin, margin, precision);
    fmpq_get_mpfr(high, margin, MPFR_RNDU);
    if (!exact) {
        fmpq_div_2exp(solution, margin, precision);
        fmpq_sub(margin, margin, solution);
    }
    fmpq_get_mpfr(low, margin, MPFR_RNDD);
    crease_rationals_free(solution, lp.dim + 1);
    crease_integers_free(weights, lp.count + 1);
}

void crease_shape_inradius(mpfr_t low, mpfr_t high, const crease_shape *shape)
{
    crease_relation *relations = crease_alloc(shape->count, sizeof(crease_relation));
    for (slong i = 0; i < shape->count; i++)
        relations[i] = CREASE_POSITIVE;
    crease_lp lp = {.count = shape->count,
                    .dim = shape->dim,
                    .rows = shape->halfspaces,
                    .relations = relations};
    if (!shape->box && opens_out(&lp)) {
        mpfr_set_inf(low, 1);
        mpfr_set_inf(high, 1);
    } else {
        enclose_optimum(low, high, lp);
    }
    flint_free(relations);
}
