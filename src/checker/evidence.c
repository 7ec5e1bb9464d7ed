/* The two kinds of evidence. Each asks the solver for a vector, and then trusts only its own
 * sums. */
#include "checker.h"

static mpz_srcptr named_row(const struct evidence *evidence, const struct cell *cell, size_t k)
{
    return cell->rows + evidence->names[k] * cell->size;
}

static int dot_sign(mpz_t sum, mpz_srcptr u, mpz_srcptr v, size_t size)
{
    mpz_set_ui(sum, 0);
    for (size_t i = 0; i < size; i++)
        mpz_addmul(sum, u + i, v + i);
    return mpz_sgn(sum);
}

/* Whether m[0] row_0 + ... + m[count - 1] row_(count - 1) + m[count] form is the zero form. */
static bool cancels(struct evidence *evidence, const struct cell *cell, mpz_srcptr form,
                    mpz_srcptr m)
{
    for (size_t i = 0; i < cell->size; i++) {
        mpz_mul(evidence->sum, m + evidence->name_count, form + i);
        for (size_t k = 0; k < evidence->name_count; k++)
            mpz_addmul(evidence->sum, m + k, named_row(evidence, cell, k) + i);
        if (mpz_sgn(evidence->sum) != 0)
            return false;
    }
    return true;
}

/* Whether the named rows show that form has this sign on the whole cell. If they cancel it, then
 * form is the sum of the terms -m[k] / m[count] row_k. It has the sign if every term has that sign
 * or is zero on the cell, and, unless the sign is 0, some term is not zero. */
bool proves_sign(struct evidence *evidence, const struct cell *cell, mpz_srcptr form, int sign)
{
    size_t count = evidence->name_count;
    mpz_ptr m = evidence->solution;
    for (size_t k = 0; k <= count; k++) {
        mpz_srcptr column = k < count ? named_row(evidence, cell, k) : form;
        for (size_t i = 0; i < cell->size; i++)
            mpz_set(evidence->matrix + i * (count + 1) + k, column + i);
    }
    if (!find_kernel(m, evidence->matrix, cell->size, count + 1))
        return false;

    if (mpz_sgn(m + count) == 0 || !cancels(evidence, cell, form, m))
        return false;
    bool strict = false;
    for (size_t k = 0; k < count; k++) {
        enum condition condition = cell->conditions[evidence->names[k]];
        int term_sign = -mpz_sgn(m + k) * mpz_sgn(m + count);
        if (term_sign == 0 || condition == VANISHING)
            continue;
        if (condition == FREE || term_sign != sign)
            return false;
        strict = true;
    }
    return strict || sign == 0;
}

/* Whether the named rows show that form is positive somewhere on the cell. They meet in a line.
 * Let p be on the half of it where form is positive. If no row's condition is broken at p, except
 * that positive rows may vanish, then going from a point of the cell towards p stays in the cell,
 * and in the end makes form positive. */
bool proves_reach(struct evidence *evidence, const struct cell *cell, mpz_srcptr form)
{
    size_t size = cell->size;
    mpz_ptr p = evidence->solution;
    for (size_t k = 0; k < evidence->name_count; k++)
        for (size_t i = 0; i < size; i++)
            mpz_set(evidence->matrix + k * size + i, named_row(evidence, cell, k) + i);
    if (!find_kernel(p, evidence->matrix, evidence->name_count, size))
        return false;

    int half = dot_sign(evidence->sum, form, p, size);
    if (half == 0)
        return false;
    for (size_t r = 0; r < cell->row_count; r++) {
        if (cell->conditions[r] == FREE)
            continue;
        int sign = half * dot_sign(evidence->sum, cell->rows + r * size, p, size);
        if (cell->conditions[r] == POSITIVE ? sign < 0 : sign != 0)
            return false;
    }
    return true;
}
