/* Accepts, in doubles, the steps that are valid by a proved margin. It rejects nothing. The terms
 * are those of rough.c. */
#include "checker.h"

#include <math.h>

/* Let the rows of A be `size` true forms, each divided by its NORM, and let X be any matrix. Write
 * c_k for 1 plus the sizes in column k of X, C for the sum of the c_k, and E for I - A X. Entry k
 * of a rough form times X is then within ERROR c_k of that for the true form. So the sizes in
 * column k of E add up to at most e_k, which is computed below.
 *
 * If the e_k add up to less than 1/2, A has an inverse, and any form is G = L A for one vector L of
 * multipliers. Then G X = L - L E, so no multiplier exceeds 2 NORM C, and L_k is within
 * 2 NORM C e_k of entry k of G X. */
struct basis {
    uintmax_t made_at;
    bool is_sure;
    size_t places[MAX_ROUGH_SIZE];
    double per_error[MAX_ROUGH_SIZE], per_norm[MAX_ROUGH_SIZE]; /* c_k, and 2 C e_k */
    double x[MAX_ROUGH_SIZE * MAX_ROUGH_SIZE];
};

/* Many steps name the same vertex, so recent bases are kept in a table. */
enum { BASES = 1021 };

struct basis *new_bases(void)
{
    return new_array(BASES, sizeof(struct basis));
}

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

/* The basis of the forms at these places, or NULL unless they surely are one. */
SIZED const struct basis *find_basis(const struct path *path, const size_t *places, size_t size)
{
    size_t hash = 0;
    EACH (k, size)
        hash = 67 * hash + places[k];
    struct basis *basis = &path->bases[hash % BASES];
    bool is_current = true;
    EACH (k, size)
        is_current &=
            (basis->places[k] == places[k]) & (path->made_at[places[k]] <= basis->made_at);
    if (!is_current) {
        EACH (k, size)
            basis->places[k] = places[k];
        basis->made_at = path->clock;
        basis->is_sure = make_basis(basis, path, places, size);
    }
    return basis->is_sure ? basis : NULL;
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

/* If the named rows are too few for a basis, spare forms complete it. Their multipliers are zero,
 * since the form is known to be a combination of the named rows. */
SIZED bool sign_is_sure(const struct evidence *evidence, const struct path *path, size_t place,
                        int sign, size_t size)
{
    size_t places[MAX_ROUGH_SIZE], count = evidence->name_count;
    if (count < size && !spans_a_waist(evidence, path, place))
        return false;
    EACH (k, size)
        places[k] = k < count ? path->rows[evidence->names[k]].place : path->room + k;
    const struct basis *basis = find_basis(path, places, size);
    bool sure = true, strict = false;
    for (size_t k = 0; basis && k < count; k++) {
        const struct row *row = &path->rows[evidence->names[k]];
        bool fits = has_multiplier(basis, form_at(path, place, size), k, sign * row->side, size);
        sure &= (row->condition == VANISHING) | ((row->condition == POSITIVE) & fits);
        strict |= row->condition == POSITIVE;
    }
    return sure && strict;
}

/* The constant completes the basis or, if it is named, a spare form. On the line where the named
 * rows vanish, any form is its multiplier 0 times that one. */
SIZED bool reach_is_sure(const struct evidence *evidence, const struct path *path, size_t place,
                         int sign, size_t size)
{
    size_t places[MAX_ROUGH_SIZE] = {0};
    EACH (k, size - 1) {
        places[1 + k] = path->rows[evidence->names[k]].place;
        places[0] = places[1 + k] == 0 ? path->room : places[0];
    }
    const struct basis *basis = find_basis(path, places, size);
    if (!basis)
        return false;
    const double *form = form_at(path, place, size);
    int half =
        has_multiplier(basis, form, 0, sign, size) - has_multiplier(basis, form, 0, -sign, size);
    /* The named rows of a basis are distinct, and vanish on the line. No other may be in doubt. */
    size_t in_doubt = 0;
    for (const struct row *row = path->rows; row < path->rows + path->row_count; row++) {
        bool fits =
            has_multiplier(basis, form_at(path, row->place, size), 0, half * row->side, size);
        in_doubt += (row->condition == VANISHING) | ((row->condition == POSITIVE) & !fits);
    }
    EACH (k, size - 1)
        in_doubt -= path->rows[evidence->names[k]].condition != FREE;
    return half != 0 && in_doubt == 0;
}

bool surely_proves_sign(const struct evidence *evidence, const struct path *path, size_t place,
                        int sign)
{
    return uses_doubles(path) && sign != 0 &&
           BY_SIZE(path->size, sign_is_sure, evidence, path, place, sign);
}

bool surely_proves_reach(const struct evidence *evidence, const struct path *path, size_t place,
                         int sign)
{
    return uses_doubles(path) && BY_SIZE(path->size, reach_is_sure, evidence, path, place, sign);
}
