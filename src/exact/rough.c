#include "exact/rough.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"

/* Scaling by a power of two is exact, but for underflow below 2^-1074 an entry. A dot product of
 * dim + 1 terms whose sizes sum to less than 2 errs by less than 2.001 (dim + 1) u, and we allow
 * 4 (dim + 2) u. The excess covers the underflow, and the roundings of the bounds themselves. */
void crease_rough_normalise(crease_rough *row, slong dim)
{
    double norm = 0;
    for (slong j = 0; j <= dim; j++)
        norm += fabs(row->entry[j]);
    int exponent;
    frexp(fmax(norm, 0x1p-100), &exponent);
    double scale = ldexp(1, -exponent);
    for (slong j = 0; j <= dim; j++)
        row->entry[j] *= scale;
    row->error = row->error * scale * (1 + 0x1p-20) + 2 * (double)(dim + 2) * DBL_EPSILON;
}

static double *zeroed_scratch(crease_rough_system *system, slong size)
{
    system->scratch = crease_reserve(system->scratch, &system->scratch_size, size, sizeof(double));
    return memset(system->scratch, 0, (size_t)size * sizeof(double));
}

/* The lower triangle of A^T A or of A A^T, of order n. */
static void gram_matrix(double *gram, slong n, const crease_rough_system *system,
                        crease_relation which, bool spanning)
{
    for (slong i = 0, a = 0; i < system->count; i++) {
        if (system->relations[i] != which)
            continue;
        const double *row = system->rows[i].entry + 1;
        for (slong j = 0; spanning && j < n; j++)
            crease_add_multiple(gram + j * n, row, row[j], j + 1);
        for (slong other = 0, b = 0; !spanning && other <= i; other++) {
            if (system->relations[other] != which)
                continue;
            double sum = 0;
            for (slong j = 0; j < system->dim; j++)
                sum += row[j] * system->rows[other].entry[j + 1];
            gram[a * n + b++] = sum;
        }
        a++;
    }
}

bool crease_cholesky(double *factor, const double *gram, slong n, double shift)
{
    for (slong i = 0; i < n; i++) {
        for (slong j = 0; j <= i; j++) {
            double sum = i == j ? gram[i * n + i] - shift : gram[i * n + j];
            for (slong k = 0; k < j; k++)
                sum -= factor[i * n + k] * factor[j * n + k];
            if (i == j && !(sum > 0x1p-200))
                return false;
            factor[i * n + j] = i == j ? sqrt(sum) : sum / factor[j * n + j];
        }
    }
    return true;
}

/* With m rows, the computed Gram matrix G is within about max(m, dim) u trace(G) of the true one
 * in 2-norm. If Cholesky completes on G - sI, the factor is exact for a matrix within about
 * (n + 2) u trace(G) of that (Demmel's bound), which is therefore positive semidefinite. We add
 * twice both amounts to s; underflow is far below that, since trace(G) > s >= 2^-40. The exact
 * rows move a singular value by no more than the sum of their errors. */
double crease_rough_least_singular(crease_rough_system *system, crease_relation which,
                                   bool spanning)
{
    static const double ladder[] = {0x1p-6, 0x1p-13, 0x1p-20};
    slong count = 0;
    double error = 0, trace = 0;
    for (slong i = 0; i < system->count; i++) {
        if (system->relations[i] == which) {
            count++;
            error += system->rows[i].error;
        }
    }
    if (spanning ? count < system->dim : count > system->dim)
        return 0;
    slong n = spanning ? system->dim : count;
    double *gram = zeroed_scratch(system, 2 * n * n);
    gram_matrix(gram, n, system, which, spanning);
    for (slong i = 0; i < n; i++)
        trace += gram[i * n + i];
    double rounding = (double)(count + system->dim + n + 4) * DBL_EPSILON * trace;
    for (int k = 0; k < 3 && 4 * error < ladder[k]; k++)
        if (crease_cholesky(gram + n * n, gram, n, ladder[k] * ladder[k] + rounding))
            return ladder[k] / 2;
    return 0;
}

/* On the cone the m rows are >= 0, so their sum is at least s |z|, for s a lower bound on their
 * least singular value. The section is sum = s. Summing errs by at most 2 m^2 u in 1-norm. */
bool crease_rough_make_section(crease_rough_system *cone)
{
    crease_rough *section = cone->rows + cone->count - 1;
    double summed = 0;
    memset(section->entry, 0, (size_t)(cone->dim + 1) * sizeof(double));
    section->error = 0;
    for (slong i = 0; i < cone->count - 1; i++) {
        if (cone->relations[i] != CREASE_POSITIVE)
            continue;
        crease_add_multiple(section->entry, cone->rows[i].entry, 1, cone->dim + 1);
        section->error += cone->rows[i].error;
        summed++;
    }
    section->error += 2 * summed * summed * DBL_EPSILON;
    double least = crease_rough_least_singular(cone, CREASE_POSITIVE, true);
    section->entry[0] = -least;
    crease_rough_normalise(section, cone->dim);
    return least > 0;
}

/* How far z must move, in 2-norm, to satisfy the equations exactly: at most the 1-norm of the
 * residual over the least singular value. The factor 2 covers the roundings here. */
static double distance_to_equations(crease_rough_system *system, const double *z)
{
    double residual = 0;
    for (slong i = 0; i < system->count; i++)
        if (system->relations[i] == CREASE_ZERO)
            residual +=
                fabs(crease_rough_value(system->rows + i, z, system->dim)) + system->rows[i].error;
    if (residual == 0)
        return 0;
    double least = crease_rough_least_singular(system, CREASE_ZERO, false);
    return least > 0 ? 2 * residual / least : INFINITY;
}

/* A move of size m changes an exact row by less than (2 + error) m, which is below 4m: a row that
 * passes has an error below its value, and so below 2. */
bool crease_rough_proves_solvable(crease_rough_system *system, const double *z)
{
    double move = distance_to_equations(system, z);
    for (slong j = 0; j < system->dim; j++)
        if (!(1 - fabs(z[j]) >= 2 * move))
            return false;
    for (slong i = 0; i < system->count; i++) {
        crease_relation relation = system->relations[i];
        if (relation == CREASE_IGNORED || relation == CREASE_ZERO)
            continue;
        double value = crease_rough_value(system->rows + i, z, system->dim);
        if (!((relation == CREASE_NEGATIVE ? -value : value) > system->rows[i].error + 4 * move))
            return false;
    }
    return true;
}

/* The combination v of the rows is >= 0 at any weak solution, and at most v_0 + sum |v_j| on the
 * cube. With mass = sum |y_i|, computing v and that bound errs by at most 2 (count + dim + 2) u
 * mass, and the exact rows add sum |y_i| error_i. We allow twice both, and 2^-900 for underflow. */
bool crease_rough_proves_empty(crease_rough_system *system, const slong *rows,
                               const double *multipliers, slong count)
{
    double *sum = zeroed_scratch(system, system->dim + 1);
    double rounding = (double)(count + system->dim + 2) * DBL_EPSILON, error = 0x1p-900;
    for (slong k = 0; k < count; k++) {
        crease_relation relation = system->relations[rows[k]];
        const crease_rough *row = system->rows + rows[k];
        double y = multipliers[k];
        if (relation == CREASE_IGNORED ||
            (relation != CREASE_ZERO && (relation == CREASE_NEGATIVE ? y > 0 : y < 0)))
            continue;
        crease_add_multiple(sum, row->entry, y, system->dim + 1);
        error += 2 * fabs(y) * (row->error + rounding);
    }
    double highest = sum[0];
    for (slong j = 1; j <= system->dim; j++)
        highest += fabs(sum[j]);
    return error < 0x1p900 && highest < -error;
}
