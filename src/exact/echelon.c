#include "exact/echelon.h"

#include <flint/fmpz_vec.h>

#include "base/bits.h"
#include "base/memory.h"

void crease_echelon_init(crease_echelon *form, int size)
{
    *form = (crease_echelon){.rows = crease_integers_new(size * size), .size = size};
}

void crease_echelon_clear(crease_echelon *form)
{
    crease_integers_free(form->rows, form->size * form->size);
}

/* entry = (entry * pivot - a * b) / divisor. Quantised weights keep all of it within a word. */
static void eliminate(fmpz_t entry, const fmpz_t pivot, const fmpz_t a, const fmpz_t b,
                      const fmpz_t divisor)
{
    slong first = 0, second = 0;
    if (!COEFF_IS_MPZ(*entry) && !COEFF_IS_MPZ(*pivot) && !COEFF_IS_MPZ(*a) && !COEFF_IS_MPZ(*b) &&
        !COEFF_IS_MPZ(*divisor) && !__builtin_mul_overflow(*entry, *pivot, &first) &&
        !__builtin_mul_overflow(*a, *b, &second) &&
        !__builtin_sub_overflow(first, second, &first) && first >= COEFF_MIN &&
        first <= COEFF_MAX) {
        *entry = first / *divisor;
        return;
    }
    fmpz_mul(entry, entry, pivot);
    fmpz_submul(entry, a, b);
    if (!fmpz_is_one(divisor))
        fmpz_divexact(entry, entry, divisor);
}

void crease_echelon_add(crease_echelon *form)
{
    int size = form->size;
    fmpz *row = crease_echelon_next_row(form);
    uint64_t open = (UINT64_C(1) << size) - 1;
    for (int r = 0; r < form->rank; r++) {
        const fmpz *above = form->rows + r * size;
        int column = form->pivot[r];
        open ^= UINT64_C(1) << column;
        for (uint64_t left = open; left; left &= left - 1) {
            fmpz *entry = row + lowest_bit(left);
            eliminate(entry, above + column, row + column, above + lowest_bit(left),
                      r > 0 ? above - size + form->pivot[r - 1] : &(fmpz){1});
        }
        fmpz_zero(row + column);
    }
    while (open && fmpz_is_zero(row + lowest_bit(open)))
        open &= open - 1;
    if (open)
        form->pivot[form->rank++] = lowest_bit(open);
}

/* With the free coordinate set to the last pivot, Cramer's rule makes every division exact. */
void crease_echelon_solve(fmpz *point, const crease_echelon *form)
{
    int size = form->size, free_column = size * (size - 1) / 2;
    for (int r = 0; r < form->rank; r++)
        free_column -= form->pivot[r];
    _fmpz_vec_zero(point, size);
    fmpz_one(point + free_column);
    fmpz_t sum;
    fmpz_init(sum);
    for (int r = form->rank - 1; r >= 0; r--) {
        const fmpz *row = form->rows + r * size;
        if (r == form->rank - 1)
            fmpz_set(point + free_column, row + form->pivot[r]);
        _fmpz_vec_dot(sum, row, point, size);
        fmpz_neg(sum, sum);
        fmpz_divexact(point + form->pivot[r], sum, row + form->pivot[r]);
    }
    fmpz_clear(sum);
}

void crease_make_primitive(fmpz *vector, slong length)
{
    fmpz_t content;
    fmpz_init(content);
    _fmpz_vec_content(content, vector, length);
    if (!fmpz_is_zero(content))
        _fmpz_vec_scalar_divexact_fmpz(vector, vector, length, content);
    fmpz_clear(content);
}
