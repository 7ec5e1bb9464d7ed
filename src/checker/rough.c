/* The forms of the path in doubles, each with a proved bound on its error.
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
 * for its bounds, and every test in sure.c is then false. */
#include "checker.h"

#include <math.h>

#ifdef __FAST_MATH__
#error "the error bounds need IEEE 754 arithmetic"
#endif

#define TINY 0x1p-900
#define HUGE_NORM 0x1p900

/* A fraction, within 2u of its size, or NaN if it is beyond 2^+-900. */
double rough_number(mpq_srcptr value)
{
    size_t top = mpz_sizeinbase(mpq_numref(value), 2),
           bottom = mpz_sizeinbase(mpq_denref(value), 2);
    return top < bottom + 900 && bottom < top + 900 ? mpq_get_d(value) : NAN;
}

/* Completes a form whose entries are within `distance` of the truth, but for underflow. */
SIZED void set_bounds(struct path *path, size_t place, double distance, size_t size)
{
    double *form = form_at(path, place, size), norm = 0;
    path->made_at[place] = ++path->clock;
    EACH (i, size)
        norm += fabs(form[i]);
    ERROR(form) = norm + distance < HUGE_NORM ? (distance + path->gamma * norm + TINY) * UP : NAN;
    NORM(form) = (norm + ERROR(form)) * UP;
}

/* Forms that complete a basis. Any would be sound, and scattered ones seldom fail. */
static void make_spare_forms(struct path *path)
{
    uint32_t scattered = 1;
    for (size_t place = path->room; place < path->room + path->size; place++) {
        for (size_t i = 0; i < path->size; i++) {
            scattered = (uint32_t)((uint64_t)scattered * 950706376 % INT32_MAX);
            form_at(path, place, path->size)[i] = scattered - 0x1p30;
        }
        set_bounds(path, place, 0, path->size);
    }
}

/* Rounds the forms of the constant and of the inputs. Each has one entry at most. */
void rough_start(struct path *path)
{
    const struct network *net = path->net;
    size_t size = path->size;
    if (!uses_doubles(path))
        return;
    path->gamma = 0x1p-52 * (double)(net->inputs + net->neuron_count + net->output_count + 32);
    mpq_t entry;
    mpq_init(entry);
    for (size_t place = 0; place <= net->inputs; place++) {
        double *form = form_at(path, place, size), distance = 0;
        for (size_t i = 0; i < size; i++) {
            mpq_set_num(entry, path->forms + place * size + i);
            mpq_set_den(entry, path->forms);
            mpq_canonicalize(entry);
            form[i] = rough_number(entry);
            distance += 0x1p-51 * fabs(form[i]);
        }
        set_bounds(path, place, distance, size);
    }
    mpq_clear(entry);
    make_spare_forms(path);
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
        if (factor == 0)
            continue;
        EACH (i, size)
            sum[i] += factor * source[i];
        distance += fabs(factor) * ERROR(source);
    }
    EACH (i, size)
        form[i] = sum[i];
    set_bounds(path, place, distance, size);
}

void rough_derive(struct path *path, size_t place)
{
    if (uses_doubles(path))
        BY_SIZE(path->size, derive, path, place);
}
