/* The two kinds of evidence, in integers. Each asks the solver for a vector, and then trusts only
 * its own sums. */
#include "checker.h"

/* The form of the k-th row named, without its side. */
static mpz_srcptr named_form(const struct evidence *evidence, struct path *path, size_t k)
{
    return path_form(path, path->rows[evidence->names[k]].place);
}

static int dot_sign(mpz_t sum, mpz_srcptr u, mpz_srcptr v, size_t size)
{
    mpz_set_ui(sum, 0);
    for (size_t i = 0; i < size; i++)
        mpz_addmul(sum, u + i, v + i);
    return mpz_sgn(sum);
}

/* Whether m[0] named_0 + ... + m[count - 1] named_(count - 1) + m[count] form is the zero form. */
static bool cancels(struct evidence *evidence, struct path *path, mpz_srcptr form, mpz_srcptr m)
{
    for (size_t i = 0; i < path->size; i++) {
        mpz_mul(evidence->sum, m + evidence->name_count, form + i);
        for (size_t k = 0; k < evidence->name_count; k++)
            mpz_addmul(evidence->sum, m + k, named_form(evidence, path, k) + i);
        if (mpz_sgn(evidence->sum) != 0)
            return false;
    }
    return true;
}

/* Whether the named rows show that the form at `place` has this sign on the whole cell; on a closed
 * one it may also vanish. If they cancel it, then it is the sum of the terms -m[k] / m[count]
 * named_k. It has the sign if every term has that sign or is zero on the cell, and, unless the sign
 * is 0, some term is not zero. */
bool proves_sign(struct evidence *evidence, struct path *path, size_t place, int sign,
                 bool is_closed)
{
    size_t count = evidence->name_count;
    mpz_srcptr form = path_form(path, place);
    mpz_ptr m = evidence->solution;
    for (size_t k = 0; k <= count; k++) {
        mpz_srcptr column = k < count ? named_form(evidence, path, k) : form;
        for (size_t i = 0; i < path->size; i++)
            mpz_set(evidence->matrix + i * (count + 1) + k, column + i);
    }
    if (!find_kernel(m, evidence->matrix, path->size, count + 1))
        return false;

    if (mpz_sgn(m + count) == 0 || !cancels(evidence, path, form, m))
        return false;
    bool strict = false;
    for (size_t k = 0; k < count; k++) {
        const struct row *row = &path->rows[evidence->names[k]];
        int term_sign = -mpz_sgn(m + k) * mpz_sgn(m + count) * row->side;
        if (term_sign == 0 || row->condition == VANISHING)
            continue;
        if (row->condition == FREE || term_sign != sign)
            return false;
        strict = true;
    }
    return strict || sign == 0 || is_closed;
}

/* Whether the named rows show that the form at `place` has this sign somewhere on the cell. They
 * meet in a line. Let p be on the half of it where the form has the sign. If no row's condition is
 * broken at p, except that positive rows may vanish, then going from a point of the cell towards p
 * stays in the cell, and in the end gives the form that sign. */
bool proves_reach(struct evidence *evidence, struct path *path, size_t place, int sign)
{
    size_t size = path->size;
    mpz_ptr p = evidence->solution;
    for (size_t k = 0; k < evidence->name_count; k++)
        for (size_t i = 0; i < size; i++)
            mpz_set(evidence->matrix + k * size + i, named_form(evidence, path, k) + i);
    if (!find_kernel(p, evidence->matrix, evidence->name_count, size))
        return false;

    int half = sign * dot_sign(evidence->sum, path_form(path, place), p, size);
    if (half == 0)
        return false;
    for (const struct row *row = path->rows; row < path->rows + path->row_count; row++) {
        if (row->condition == FREE)
            continue;
        int value =
            half * row->side * dot_sign(evidence->sum, path_form(path, row->place), p, size);
        if (row->condition == POSITIVE ? value < 0 : value != 0)
            return false;
    }
    return true;
}
