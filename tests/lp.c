/* The exact simplex proves each of its answers, and doubles never prove a wrong one. */
#include "support/support.h"

#include <flint/fmpz_vec.h>

#include "base/memory.h"
#include "exact/guess.h"

enum { MOST_ROWS = 9, MOST_DIM = 5 };

typedef struct {
    crease_lp lp;
    fmpz rows[MOST_ROWS * (MOST_DIM + 1)];
    crease_relation relations[MOST_ROWS];
} problem;

/* Small integers make ties the rule. A shift of 2^bits and a nudge then turn them into near ties
 * that doubles cannot see. */
static void random_problem(problem *p, crease_rng *rng, ulong bits)
{
    static const crease_relation asked[] = {CREASE_POSITIVE, CREASE_POSITIVE,    CREASE_POSITIVE,
                                            CREASE_NEGATIVE, CREASE_NONNEGATIVE, CREASE_ZERO,
                                            CREASE_IGNORED};
    *p = (problem){.lp = {.count = crease_rng_between(rng, 1, MOST_ROWS),
                          .dim = crease_rng_between(rng, 1, MOST_DIM),
                          .rows = p->rows,
                          .relations = p->relations}};
    for (slong i = 0; i < p->lp.count; i++)
        p->relations[i] = asked[crease_rng_between(rng, 0, 6)];
    for (slong k = 0; k < p->lp.count * (p->lp.dim + 1); k++) {
        fmpz_set_si(p->rows + k, crease_rng_between(rng, -2, 2));
        fmpz_mul_2exp(p->rows + k, p->rows + k, bits);
        if (bits)
            fmpz_add_si(p->rows + k, p->rows + k, crease_rng_between(rng, -9, 9));
    }
}

static bool allows(crease_relation relation, int sign)
{
    return relation == CREASE_IGNORED ||
           (sign > 0    ? relation <= CREASE_NONNEGATIVE
            : sign == 0 ? relation == CREASE_NONNEGATIVE || relation == CREASE_ZERO
                        : relation == CREASE_NEGATIVE);
}

static void assert_solution(const crease_lp *lp, const fmpq *z)
{
    fmpq_t value, term;
    fmpq_init(value);
    fmpq_init(term);
    for (slong j = 0; j < lp->dim; j++)
        ck_assert(fmpq_cmp_si(z + j, -1) >= 0 && fmpq_cmp_si(z + j, 1) <= 0);
    for (slong i = 0; i < lp->count; i++) {
        const fmpz *row = lp->rows + i * (lp->dim + 1);
        fmpq_zero(value);
        fmpq_add_fmpz(value, value, row);
        for (slong j = 0; j < lp->dim; j++) {
            fmpq_mul_fmpz(term, z + j, row + j + 1);
            fmpq_add(value, value, term);
        }
        ck_assert(allows(lp->relations[i], fmpq_sgn(value)));
    }
    fmpq_clear(value);
    fmpq_clear(term);
}

static void assert_refutation(const crease_lp *lp, const fmpz *multipliers, crease_verdict verdict)
{
    fmpz *sum = crease_integers_new(lp->dim + 1);
    bool uses_strict = false;
    for (slong i = 0; i < lp->count; i++) {
        int sign = fmpz_sgn(multipliers + i);
        crease_relation relation = lp->relations[i];
        ck_assert(sign == 0 || relation == CREASE_ZERO ||
                  (relation != CREASE_IGNORED && allows(relation, sign)));
        uses_strict |= sign && (relation == CREASE_POSITIVE || relation == CREASE_NEGATIVE);
        _fmpz_vec_scalar_addmul_fmpz(sum, lp->rows + i * (lp->dim + 1), lp->dim + 1,
                                     multipliers + i);
    }
    for (slong j = 1; j <= lp->dim; j++) {
        fmpz_abs(sum + j, sum + j);
        fmpz_add(sum, sum, sum + j);
    }
    ck_assert(verdict == CREASE_EMPTY ? fmpz_sgn(sum) < 0 : fmpz_is_zero(sum) && uses_strict);
    crease_integers_free(sum, lp->dim + 1);
}

START_TEST(every_verdict_comes_with_its_proof)
{
    int seen[3] = {0};
    fmpq *solution = crease_rationals_new(MOST_DIM + 1);
    fmpz *multipliers = crease_integers_new(MOST_ROWS);
    for (int seed = 0; seed < 3000; seed++) {
        crease_rng rng = crease_rng_seeded(seed);
        problem p;
        random_problem(&p, &rng, seed % 4 ? 0 : 70);
        crease_verdict verdict = crease_lp_solve(solution, multipliers, &p.lp);
        if (verdict == CREASE_SOLVABLE)
            assert_solution(&p.lp, solution);
        else
            assert_refutation(&p.lp, multipliers, verdict);
        seen[verdict]++;
        _fmpz_vec_zero(p.rows, TEST_COUNT(p.rows));
    }
    ck_assert(seen[CREASE_SOLVABLE] > 100 && seen[CREASE_TIGHT] > 100 && seen[CREASE_EMPTY] > 100);
    crease_rationals_free(solution, MOST_DIM + 1);
    crease_integers_free(multipliers, MOST_ROWS);
}
END_TEST

/* Whether doubles prove a verdict, with the rows' error bounds multiplied by `trust`. */
static bool prove_roughly(crease_verdict *verdict, problem *p, double trust)
{
    double entries[MOST_ROWS][MOST_DIM + 1], numbers[MOST_DIM + 2];
    crease_rough rows[MOST_ROWS];
    slong dim = p->lp.dim, basis[MOST_DIM + 2];
    crease_rough_system system = {p->lp.count, dim, rows, p->relations, NULL, 0};
    crease_guess guess = {0};
    crease_guess_reset(&guess, dim);
    for (slong i = 0; i < p->lp.count; i++) {
        rows[i] = (crease_rough){entries[i], 0};
        for (slong j = 0; j <= dim; j++) {
            entries[i][j] = fmpz_get_d(p->rows + i * (dim + 1) + j);
            rows[i].error += 0x1p-52 * (entries[i][j] < 0 ? -entries[i][j] : entries[i][j]);
        }
        crease_rough_normalise(rows + i, dim);
        rows[i].error *= trust;
        if (p->relations[i] != CREASE_IGNORED)
            crease_guess_add(&guess, &system, i);
    }
    bool proved;
    if (crease_guess_solve(&guess)) {
        *verdict = CREASE_SOLVABLE;
        crease_guess_point(numbers, &guess);
        proved = crease_rough_proves_solvable(&system, numbers);
    } else {
        *verdict = CREASE_EMPTY;
        slong count = crease_guess_basis(basis, numbers, &guess);
        proved = crease_rough_proves_empty(&system, basis, numbers, count);
    }
    crease_guess_clear(&guess);
    flint_free(system.scratch);
    return proved;
}

START_TEST(doubles_are_right_only_thanks_to_their_bounds)
{
    int proved = 0, wrong_without_bounds = 0, trials = 20000;
    for (int seed = 0; seed < trials; seed++) {
        crease_rng rng = crease_rng_seeded(seed);
        problem p;
        random_problem(&p, &rng, seed % 2 ? 0 : (ulong)crease_rng_between(&rng, 50, 58));
        bool solvable = crease_lp_solve(NULL, NULL, &p.lp) == CREASE_SOLVABLE;
        crease_verdict verdict;
        if (prove_roughly(&verdict, &p, 1)) {
            ck_assert_msg((verdict == CREASE_SOLVABLE) == solvable, "seed %d", seed);
            proved++;
        }
        if (prove_roughly(&verdict, &p, 0))
            wrong_without_bounds += (verdict == CREASE_SOLVABLE) != solvable;
        _fmpz_vec_zero(p.rows, TEST_COUNT(p.rows));
    }
    ck_assert_int_gt(proved, trials / 2);
    ck_assert_int_gt(wrong_without_bounds, 0);
}
END_TEST

/* The rows (1/2, 0) and (1/2, 2^-k) have a least singular value between 2^-(k+1) and 2^-k. */
START_TEST(the_singular_value_bound_is_a_bound)
{
    double gap = 1.0 / (double)(1L << _i), entries[2][3] = {{0, 0.5, 0}, {0, 0.5, gap}};
    crease_rough rows[2] = {{entries[0], 0x1p-50}, {entries[1], 0x1p-50}};
    crease_relation relations[2] = {CREASE_ZERO, CREASE_ZERO};
    crease_rough_system system = {2, 2, rows, relations, NULL, 0};
    for (int spanning = 0; spanning < 2; spanning++) {
        double bound = crease_rough_least_singular(&system, CREASE_ZERO, spanning);
        ck_assert(bound <= gap / 2 && (bound > 0 || _i > 18));
    }
    flint_free(system.scratch);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, every_verdict_comes_with_its_proof);
    tcase_add_test(tests, doubles_are_right_only_thanks_to_their_bounds);
    tcase_add_loop_test(tests, the_singular_value_bound_is_a_bound, 2, 32);
}
