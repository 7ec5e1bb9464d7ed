/* A fraction-free dual simplex with bounded variables.
 *
 * Variable v < dim is z_(v+1), variable dim is the margin t, and variable dim + 1 + i is the slack
 * of row i. Every step keeps the costs optimal, so the objective is always an upper bound on t.
 * Steps that do not lower that bound soon follow Bland's rule, so the method cannot cycle. */
#include "exact/lp.h"

#include <stdlib.h>

#include <flint/fmpz_vec.h>

#include "base/memory.h"

typedef struct {
    slong column, variable;
    const fmpz *cost, *entry;
} candidate;

/* Line 0 is the objective and column 0 the constant. A line's variable is its combination of the
 * columns' variables, over the positive denominator. */
typedef struct {
    const crease_lp *lp;
    slong lines, columns;
    fmpz *entries, *values; /* values[line] is the variable's value times the denominator */
    fmpz *weights;
    fmpz_t denominator, radius;
    slong *basic, *nonbasic;
    int *side; /* a column's variable stands at side * radius */
    candidate *candidates;
    slong stalls; /* steps since the objective last fell */
} tableau;

static fmpz *line_of(const tableau *t, slong line)
{
    return t->entries + line * t->columns;
}

static crease_relation relation_of(const tableau *t, slong variable)
{
    return variable > t->lp->dim ? t->lp->relations[variable - t->lp->dim - 1] : CREASE_IGNORED;
}

static void power_above_norm(fmpz_t power, const fmpz *row, slong length)
{
    for (slong j = 0; j < length; j++)
        (fmpz_sgn(row + j) < 0 ? fmpz_sub : fmpz_add)(power, power, row + j);
    ulong bits = fmpz_bits(power);
    fmpz_one(power);
    fmpz_mul_2exp(power, power, bits);
}

static void add_line(tableau *t, slong i)
{
    const crease_lp *lp = t->lp;
    fmpz *line = line_of(t, t->lines), *weight = t->weights + i;
    _fmpz_vec_scalar_mul_si(line, lp->rows + i * (lp->dim + 1), lp->dim + 1,
                            lp->relations[i] == CREASE_NEGATIVE ? -1 : 1);
    if (lp->weights)
        fmpz_set(weight, lp->weights + i);
    else
        power_above_norm(weight, line, lp->dim + 1);
    if (lp->relations[i] == CREASE_POSITIVE || lp->relations[i] == CREASE_NEGATIVE)
        fmpz_neg(line + lp->dim + 1, weight);
    t->basic[t->lines++] = lp->dim + 1 + i;
}

static void tableau_init(tableau *t, const crease_lp *lp)
{
    slong lines = 1, columns = lp->dim + 2;
    for (slong i = 0; i < lp->count; i++)
        lines += lp->relations[i] != CREASE_IGNORED;
    *t = (tableau){.lp = lp,
                   .lines = 1,
                   .columns = columns,
                   .entries = crease_integers_new(lines * columns),
                   .values = crease_integers_new(lines),
                   .weights = crease_integers_new(lp->count),
                   .basic = crease_alloc(lines, sizeof(slong)),
                   .nonbasic = crease_alloc(columns, sizeof(slong)),
                   .side = crease_alloc(columns, sizeof(int)),
                   .candidates = crease_alloc(columns, sizeof(candidate))};
    fmpz_init_set_ui(t->denominator, 1);
    fmpz_init_set(t->radius, lp->radius ? lp->radius : t->denominator);
    fmpz_one(t->entries + columns - 1);
    for (slong j = 1; j < columns; j++) {
        t->nonbasic[j] = j - 1;
        t->side[j] = 1;
    }
    for (slong i = 0; i < lp->count; i++)
        if (lp->relations[i] != CREASE_IGNORED)
            add_line(t, i);
}

static void tableau_clear(tableau *t)
{
    crease_integers_free(t->entries, t->lines * t->columns);
    crease_integers_free(t->values, t->lines);
    crease_integers_free(t->weights, t->lp->count);
    fmpz_clear(t->denominator);
    fmpz_clear(t->radius);
    flint_free(t->basic);
    flint_free(t->nonbasic);
    flint_free(t->side);
    flint_free(t->candidates);
}

static void evaluate(tableau *t)
{
    for (slong i = 0; i < t->lines; i++) {
        const fmpz *line = line_of(t, i);
        fmpz *value = t->values + i;
        fmpz_zero(value);
        for (slong j = 1; j < t->columns; j++) {
            if (t->side[j] > 0)
                fmpz_add(value, value, line + j);
            else if (t->side[j] < 0)
                fmpz_sub(value, value, line + j);
        }
        fmpz_mul(value, value, t->radius);
        fmpz_add(value, value, line);
    }
}

/* The direction in which a line's variable must move, or 0, and how far. */
static int violation(fmpz_t gap, const tableau *t, slong line)
{
    int sign = fmpz_sgn(t->values + line);
    fmpz_abs(gap, t->values + line);
    if (t->basic[line] <= t->lp->dim) {
        fmpz_submul(gap, t->radius, t->denominator);
        return fmpz_sgn(gap) > 0 ? -sign : 0;
    }
    return sign < 0 || relation_of(t, t->basic[line]) == CREASE_ZERO ? -sign : 0;
}

/* Bland's rule is safe but slow, so it waits until a stall has lasted. */
static bool under_bland(const tableau *t)
{
    return t->stalls > 8 * t->lines;
}

/* The line that is furthest out, or under Bland's rule that of the least variable; 0 if none. */
static slong choose_leaving(const tableau *t, fmpz_t gap)
{
    slong best = 0, best_score = WORD_MIN;
    for (slong i = 1; i < t->lines; i++) {
        if (!violation(gap, t, i))
            continue;
        slong row = t->basic[i] - t->lp->dim - 1;
        slong scale = (slong)fmpz_bits(row < 0 ? t->radius : t->weights + row);
        slong score = under_bland(t) ? -t->basic[i] : (slong)fmpz_bits(gap) - scale;
        if (score > best_score) {
            best = i;
            best_score = score;
        }
    }
    return best;
}

static int by_ratio(const void *first, const void *second)
{
    const candidate *a = first, *b = second;
    fmpz_t left, right;
    fmpz_init(left);
    fmpz_init(right);
    fmpz_mul(left, a->cost, b->entry);
    fmpz_mul(right, b->cost, a->entry);
    int order = fmpz_cmpabs(left, right);
    fmpz_clear(left);
    fmpz_clear(right);
    return order ? order : (a->variable > b->variable) - (a->variable < b->variable);
}

/* Sends the cheapest variables to their other bounds while that leaves a gap, and returns the
 * column that closes it, or 0 if none can. */
static slong choose_entering(tableau *t, slong leaving, int direction, fmpz_t gap)
{
    const fmpz *line = line_of(t, leaving);
    slong count = 0, passed = 0;
    for (slong j = 1; j < t->columns; j++)
        if (fmpz_sgn(line + j) * (t->side[j] > 0 ? -1 : 1) == direction &&
            relation_of(t, t->nonbasic[j]) != CREASE_ZERO)
            t->candidates[count++] = (candidate){j, t->nonbasic[j], t->entries + j, line + j};
    qsort(t->candidates, (size_t)count, sizeof(candidate), by_ratio);

    fmpz_t width;
    fmpz_init(width);
    for (; passed < count && t->candidates[passed].variable < t->lp->dim; passed++) {
        fmpz_mul_si(width, t->radius, 2 * (slong)fmpz_sgn(t->candidates[passed].entry));
        fmpz_submul(gap, width, t->candidates[passed].entry);
        if (fmpz_sgn(gap) <= 0)
            break;
    }
    fmpz_clear(width);
    if (passed == count)
        return 0;
    t->stalls = fmpz_is_zero(t->candidates[passed].cost) ? t->stalls + 1 : 0;
    if (under_bland(t))
        return t->candidates[0].column;
    for (slong k = 0; k < passed; k++)
        t->side[t->candidates[k].column] *= -1;
    return t->candidates[passed].column;
}

/* Every entry stays a minor of the first tableau, so each division is exact. */
static void pivot(tableau *t, slong leaving, slong entering, int direction)
{
    fmpz *top = line_of(t, leaving);
    bool positive = fmpz_sgn(top + entering) > 0;
    fmpz_t size, factor, sum;
    fmpz_init(size);
    fmpz_init(factor);
    fmpz_init(sum);
    fmpz_abs(size, top + entering);
    fmpz_neg(top + entering, t->denominator);
    if (positive)
        _fmpz_vec_neg(top, top, t->columns);
    for (slong i = 0; i < t->lines && !crease_run_stopped(t->lp->run); i++) {
        fmpz *line = line_of(t, i);
        if (i == leaving)
            continue;
        fmpz_zero(factor);
        fmpz_swap(factor, line + entering);
        for (slong j = 0; j < t->columns; j++) {
            fmpz_mul(sum, line + j, size);
            fmpz_addmul(sum, factor, top + j);
            fmpz_divexact(line + j, sum, t->denominator);
        }
    }
    fmpz_swap(t->denominator, size);
    fmpz_clear(size);
    fmpz_clear(factor);
    fmpz_clear(sum);

    slong variable = t->basic[leaving];
    t->basic[leaving] = t->nonbasic[entering];
    t->nonbasic[entering] = variable;
    t->side[entering] = variable <= t->lp->dim ? -direction : 0;
}

static void write_solution(fmpq *solution, const tableau *t)
{
    for (slong j = 1; j < t->columns; j++) {
        if (t->nonbasic[j] > t->lp->dim)
            continue;
        fmpq_set_si(solution + t->nonbasic[j], t->side[j], 1);
        fmpq_mul_fmpz(solution + t->nonbasic[j], solution + t->nonbasic[j], t->radius);
    }
    for (slong i = 1; i < t->lines; i++)
        if (t->basic[i] <= t->lp->dim)
            fmpq_set_fmpz_frac(solution + t->basic[i], t->values + i, t->denominator);
}

/* Reads them off a line whose variable cannot move far enough in `direction`. */
static void write_multipliers(fmpz *multipliers, const tableau *t, slong line, int direction)
{
    slong first_slack = t->lp->dim + 1;
    _fmpz_vec_zero(multipliers, t->lp->count);
    if (line > 0 && t->basic[line] >= first_slack)
        fmpz_mul_si(multipliers + t->basic[line] - first_slack, t->denominator, direction);
    for (slong j = 1; j < t->columns; j++)
        if (t->nonbasic[j] >= first_slack)
            fmpz_mul_si(multipliers + t->nonbasic[j] - first_slack, line_of(t, line) + j,
                        -direction);
    for (slong i = 0; i < t->lp->count; i++)
        if (t->lp->relations[i] == CREASE_NEGATIVE)
            fmpz_neg(multipliers + i, multipliers + i);
}

crease_verdict crease_lp_solve(fmpq *solution, fmpz *multipliers, const crease_lp *lp)
{
    tableau t;
    tableau_init(&t, lp);
    fmpz_t gap;
    fmpz_init(gap);
    crease_verdict verdict = CREASE_SOLVABLE;
    slong line = 0;
    int direction = 1;
    while (verdict == CREASE_SOLVABLE) {
        evaluate(&t);
        if (fmpz_sgn(t.values) <= 0) {
            verdict = fmpz_is_zero(t.values) ? CREASE_TIGHT : CREASE_EMPTY;
            line = 0;
            direction = 1;
            break;
        }
        line = choose_leaving(&t, gap);
        if (!line)
            break;
        direction = violation(gap, &t, line);
        slong column = choose_entering(&t, line, direction, gap);
        if (column)
            pivot(&t, line, column, direction);
        if (!column || crease_run_stopped(lp->run))
            verdict = CREASE_EMPTY;
    }
    if (verdict == CREASE_SOLVABLE && solution)
        write_solution(solution, &t);
    if (verdict != CREASE_SOLVABLE && multipliers)
        write_multipliers(multipliers, &t, line, direction);
    fmpz_clear(gap);
    tableau_clear(&t);
    return verdict;
}
