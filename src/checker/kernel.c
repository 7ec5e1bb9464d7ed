/* The two linear solvers. A mistake here can only cost time, or reject a good certificate. */
#include "checker.h"

#include <math.h>

#define ENTRY(i, j) (matrix + (i)*columns + (j))

/* Swaps a row with a non-zero entry in this column up to row `top`. */
static bool raise_pivot(mpz_ptr matrix, size_t rows, size_t columns, size_t top, size_t column)
{
    for (size_t i = top; i < rows; i++) {
        if (mpz_sgn(ENTRY(i, column)) == 0)
            continue;
        for (size_t j = column; i != top && j < columns; j++)
            mpz_swap(ENTRY(top, j), ENTRY(i, j));
        return true;
    }
    return false;
}

/* One step of Bareiss's elimination, in which dividing by the previous pivot is exact. */
static void eliminate(mpz_ptr matrix, size_t rows, size_t columns, size_t top, size_t column,
                      mpz_srcptr previous)
{
    for (size_t i = top + 1; i < rows; i++) {
        for (size_t j = column + 1; j < columns; j++) {
            mpz_mul(ENTRY(i, j), ENTRY(i, j), ENTRY(top, column));
            mpz_submul(ENTRY(i, j), ENTRY(i, column), ENTRY(top, j));
            if (previous != NULL)
                mpz_divexact(ENTRY(i, j), ENTRY(i, j), previous);
        }
    }
}

/* Sets solution to a non-zero vector that the matrix sends to zero, and destroys the matrix.
 * Returns false unless those vectors form exactly one line. */
bool find_kernel(mpz_ptr solution, mpz_ptr matrix, size_t rows, size_t columns)
{
    size_t rank = 0, free_column = 0;
    mpz_srcptr pivot = NULL;
    for (size_t column = 0; column < columns; column++) {
        if (raise_pivot(matrix, rows, columns, rank, column)) {
            eliminate(matrix, rows, columns, rank, column, pivot);
            pivot = ENTRY(rank++, column);
        } else {
            free_column = column;
        }
    }
    if (rank + 1 != columns)
        return false;

    /* By Cramer's rule, the solution whose free entry is the last pivot is whole. */
    if (pivot != NULL)
        mpz_set(solution + free_column, pivot);
    else
        mpz_set_ui(solution + free_column, 1);
    for (size_t i = rank; i-- > 0;) {
        size_t column = i < free_column ? i : i + 1;
        mpz_set_ui(solution + column, 0);
        for (size_t j = column + 1; j < columns; j++)
            mpz_submul(solution + column, ENTRY(i, j), solution + j);
        mpz_divexact(solution + column, solution + column, ENTRY(i, column));
    }
    return true;
}

/* Gauss and Jordan's elimination in place. Exchanging rows exchanges the inverse's columns. */
SIZED void invert(double *inverse, const double *matrix, size_t size)
{
    double a[MAX_ROUGH_SIZE * MAX_ROUGH_SIZE], top[MAX_ROUGH_SIZE];
    size_t origin[MAX_ROUGH_SIZE];
    EACH (i, size) {
        origin[i] = i;
        EACH (j, size)
            a[i * size + j] = matrix[i * size + j];
    }
    EACH (k, size) {
        size_t best = k;
        double largest = 0;
        EACH (later, size - k) {
            double entry = fabs(a[(k + later) * size + k]);
            best = entry > largest ? k + later : best;
            largest = entry > largest ? entry : largest;
        }
        size_t chosen = origin[best];
        origin[best] = origin[k];
        origin[k] = chosen;
        double scale = 1 / a[best * size + k];
        EACH (j, size)
            top[j] = j == k ? scale : a[best * size + j] * scale;
        EACH (j, size)
            a[best * size + j] = a[k * size + j];
        EACH (i, size) {
            double factor = a[i * size + k];
            EACH (j, size)
                a[i * size + j] =
                    i == k ? top[j] : (j == k ? 0 : a[i * size + j]) - factor * top[j];
        }
    }
    EACH (k, size)
        EACH (i, size)
            inverse[i * size + origin[k]] = a[i * size + k];
}

/* Writes size * size numbers that are near the inverse, if there is one. */
void guess_inverse(double *inverse, const double *matrix, size_t size)
{
    BY_SIZE(size, invert, inverse, matrix);
}
