/* Accepts, in doubles, the steps that are valid by a proved margin. It rejects nothing.
 *
 * Let u = 2^-53, and let |.| of a form be the sum of its entries' sizes. A rough form is `size`
 * doubles f, a number NORM and a number ERROR. If F is the true form, then
 *
 *     NORM >= |F|   and   ERROR >= |f - F| + gamma |f|,   where gamma = 2u (signals + 32).
 *
 * The part gamma |f| pays for the roundings in any one use of f: in a sum with at most one term for
 * each signal, whose factors are good to 2u, or in a scaling followed by a dot product. A bound is
 * itself a sum of products of positive numbers with under 2^20 roundings in a row, which the factor
 * UP covers, and TINY exceeds all that underflow can lose. A form that comes near overflow has NaN
 * for its bounds, and every test below is then false. */
#include "checker.h"

#include <math.h>

#ifdef __FAST_MATH__
#error "the error bounds need IEEE 754 arithmetic"
#endif

#define UP (1 + 0x1p-30)
#define TINY 0x1p-900
#define HUGE_NORM 0x1p900
#define NORM(form) ((form)[size])
#define ERROR(form) ((form)[size + 1])

static bool is_in_use(const struct path *path)
{
    return !path->is_exact && path->size <= MAX_ROUGH_SIZE;
}

SIZED double *form_at(const struct path *path, size_t place, size_t size)
{
    return path->rough_forms + place * (size + 2);
}

/* A fraction, within 2u of its size, or NaN if it is beyond 2^+-900. */
double rough_number(mpq_srcptr value)
{
    size_t top = mpz_sizeinbase(mpq_numref(value), 2),
           bottom = mpz_sizeinbase(mpq_denref(value), 2);
    return top < bottom + 900 && bottom < top + 900 ? mpq_get_d(value) : NAN;
}

/* Completes a form whose entries are within `distance` of the truth, but for underflow. */
SIZED void set_bounds(double *form, double distance, double gamma, size_t size)
{
    double norm = 0;
    EACH (i, size)
        norm += fabs(form[i]);
    ERROR(form) = norm + distance < HUGE_NORM ? (distance + gamma * norm + TINY) * UP : NAN;
    NORM(form) = (norm + ERROR(form)) * UP;
}

/* Rounds the forms of the constant and of the inputs. Each has one entry at most. */
void rough_start(struct path *path)
{
    const struct network *net = path->net;
    size_t size = path->size;
    path->gamma = 0x1p-52 * (double)(net->inputs + net->neuron_count + net->output_count + 32);
    mpq_t entry;
    mpq_init(entry);
    for (size_t place = 0; place <= net->inputs && is_in_use(path); place++) {
        double *form = form_at(path, place, size), distance = 0;
        for (size_t i = 0; i < size; i++) {
            mpq_set_num(entry, path->forms + place * size + i);
            mpq_set_den(entry, path->forms);
            mpq_canonicalize(entry);
            form[i] = rough_number(entry);
            distance += 0x1p-51 * fabs(form[i]);
        }
        set_bounds(form, distance, path->gamma, size);
    }
    mpq_clear(entry);
}

SIZED void derive(struct path *path, size_t place, size_t size)
{
    const struct function *function = path->entries[place].function;
    double sum[MAX_ROUGH_SIZE], distance = 0, *form = form_at(path, place, size);
    EACH (i, size)
        sum[i] = 0;
    for (size_t t = function->first_term; t < function->end_term; t++) {
        const struct rough_term *term = &path->net->rough_terms[t];
        size_t from = path->places[term->signal];
        const double *source = form_at(path, from, size);
        double factor = term->factor[path->entries[from].sign > 0];
        EACH (i, size)
            sum[i] += factor * source[i];
        distance += fabs(factor) * ERROR(source);
    }
    EACH (i, size)
        form[i] = sum[i];
    set_bounds(form, distance, path->gamma, size);
}

void rough_derive(struct path *path, size_t place)
{
    if (is_in_use(path))
        BY_SIZE(path->size, derive, path, place);
}

/* Let the rows of A be `size` true forms, each divided by its NORM, and let X be any matrix. Write
 * c_k for 1 plus the sizes in column k of X, C for the sum of the c_k, and E for I - A X. Entry k
 * of a rough form times X is then within ERROR c_k of that for the true form. So the sizes in
 * column k of E add up to at most e_k, which is computed below.
 *
 * If the e_k add up to less than 1/2, A has an inverse, and any form is G = L A for one vector L of
 * multipliers. Then G X = L - L E, so no multiplier exceeds 2 NORM C, and L_k is within
 * 2 NORM C e_k of entry k of G X. */
struct basis {
    double x[MAX_ROUGH_SIZE * MAX_ROUGH_SIZE];
    double per_error[MAX_ROUGH_SIZE], per_norm[MAX_ROUGH_SIZE]; /* c_k, and 2 C e_k */
};

/* Returns whether the forms at these places are surely a basis. */
SIZED bool make_basis(struct basis *basis, const struct path *path, const size_t *places,
                      size_t size)
{
    double a[MAX_ROUGH_SIZE * MAX_ROUGH_SIZE], c[MAX_ROUGH_SIZE], e[MAX_ROUGH_SIZE];
    double errors = 0, all_c = 0, all_e = 0;
    if (size == 0)
        return false;
    EACH (i, size) {
        const double *form = form_at(path, places[i], size), scale = 1 / NORM(form);
        EACH (j, size)
            a[i * size + j] = form[j] * scale;
        errors += ERROR(form) * scale;
    }
    guess_inverse(basis->x, a, size);
    EACH (k, size)
        c[k] = 1;
    EACH (j, size)
        EACH (k, size)
            c[k] += fabs(basis->x[j * size + k]);
    EACH (k, size)
        e[k] = errors * c[k];
    EACH (i, size) {
        double product[MAX_ROUGH_SIZE];
        EACH (k, size)
            product[k] = a[i * size] * basis->x[k];
        EACH (j, size - 1)
            EACH (k, size)
                product[k] += a[i * size + j + 1] * basis->x[(j + 1) * size + k];
        EACH (k, size)
            e[k] += fabs(product[k] - (i == k));
    }
    EACH (k, size) {
        all_c += c[k];
        all_e += e[k];
    }
    EACH (k, size) {
        basis->per_error[k] = c[k] * UP;
        basis->per_norm[k] = 2 * all_c * e[k] * UP;
    }
    return all_e * UP < 0.5;
}

/* Whether multiplier k of a form surely has this sign. */
SIZED bool has_multiplier(const struct basis *basis, const double *form, size_t k, int sign,
                          size_t size)
{
    double value = 0;
    EACH (j, size)
        value += form[j] * basis->x[j * size + k];
    double radius = ERROR(form) * basis->per_error[k] + NORM(form) * basis->per_norm[k];
    return sign * value > radius;
}

/* A basis cannot vanish on a cell that has a point, so some row of it is positive. */
SIZED bool sign_is_sure(const struct evidence *evidence, const struct path *path, size_t place,
                        int sign, size_t size)
{
    struct basis basis;
    size_t places[MAX_ROUGH_SIZE];
    EACH (k, size)
        places[k] = path->rows[evidence->names[k]].place;
    bool sure = make_basis(&basis, path, places, size);
    EACH (k, size) {
        const struct row *row = &path->rows[evidence->names[k]];
        bool fits = has_multiplier(&basis, form_at(path, place, size), k, sign * row->side, size);
        sure &= (row->condition == VANISHING) | ((row->condition == POSITIVE) & fits);
    }
    return sure;
}

/* The form completes the basis. On the line where the named rows vanish, any row is its last
 * multiplier times the form. */
SIZED bool reach_is_sure(const struct evidence *evidence, const struct path *path, size_t place,
                         int sign, size_t size)
{
    struct basis basis;
    size_t places[MAX_ROUGH_SIZE];
    EACH (k, size - 1)
        places[k] = path->rows[evidence->names[k]].place;
    places[size - 1] = place;
    if (!make_basis(&basis, path, places, size))
        return false;
    /* The named rows of a basis are distinct, and vanish on the line. No other may be in doubt. */
    size_t in_doubt = 0;
    for (const struct row *row = path->rows; row < path->rows + path->row_count; row++) {
        const double *form = form_at(path, row->place, size);
        bool fits = has_multiplier(&basis, form, size - 1, sign * row->side, size);
        in_doubt += (row->condition == VANISHING) | ((row->condition == POSITIVE) & !fits);
    }
    EACH (k, size - 1)
        in_doubt -= path->rows[evidence->names[k]].condition != FREE;
    return in_doubt == 0;
}

bool surely_proves_sign(const struct evidence *evidence, const struct path *path, size_t place,
                        int sign)
{
    return is_in_use(path) && sign != 0 && evidence->name_count == path->size &&
           BY_SIZE(path->size, sign_is_sure, evidence, path, place, sign);
}

bool surely_proves_reach(const struct evidence *evidence, const struct path *path, size_t place,
                         int sign)
{
    return is_in_use(path) && BY_SIZE(path->size, reach_is_sure, evidence, path, place, sign);
}
