#include "analysis/branch/polytope.h"

#include <flint/fmpq_vec.h>
#include <flint/fmpz_vec.h>

#include "base/memory.h"
#include "cell/cursor.h"
#include "exact/echelon.h"

static fmpz *row_of(const crease_polytope *polytope, slong i)
{
    return polytope->rows + i * (polytope->dim + 1);
}

static fmpz *new_row(crease_polytope *polytope, crease_relation relation)
{
    const slong i = polytope->count++;
    polytope->rows = crease_reserve(polytope->rows, &polytope->row_capacity,
                                    (i + 1) * (polytope->dim + 1), sizeof(fmpz));
    polytope->relations = crease_reserve(polytope->relations, &polytope->relation_capacity, i + 1,
                                         sizeof(crease_relation));
    polytope->relations[i] = relation;
    return row_of(polytope, i);
}

void crease_polytope_init(crease_polytope *polytope, crease_cursor *cursor)
{
    *polytope = (crease_polytope){
        .dim = cursor->dim, .box = cursor->scene->domain.box, .run = cursor->scene->run};
    for (slong f = 0; f < crease_cursor_region(cursor)->degree; f++) {
        fmpz *row = new_row(polytope, CREASE_NONNEGATIVE);
        crease_cursor_plane_row(row, cursor, f);
        crease_make_primitive(row, polytope->dim + 1);
    }
}

void crease_polytope_clear(crease_polytope *polytope)
{
    crease_integers_free(polytope->rows, polytope->row_capacity);
    flint_free(polytope->relations);
}

void crease_polytope_add(crease_polytope *polytope, const fmpz *row, crease_relation relation)
{
    _fmpz_vec_set(new_row(polytope, relation), row, polytope->dim + 1);
}

void crease_row_at(fmpq_t value, const fmpz *row, const fmpq *point, slong dim)
{
    fmpq_t term;
    fmpq_init(term);
    fmpq_set_fmpz(value, row);
    for (slong j = 0; j < dim; j++) {
        fmpq_mul_fmpz(term, point + j, row + 1 + j);
        fmpq_add(value, value, term);
    }
    fmpq_clear(term);
}

/* Writes the rows in the coordinates that make box the cube, all times one positive number. `frame`
 * holds the box's centre and then its half-widths. */
static void move_to_cube(fmpz *rows, const crease_polytope *polytope, const fmpq *frame)
{
    const slong dim = polytope->dim;
    fmpz *whole = crease_integers_new(2 * dim + 1);
    _fmpq_vec_get_fmpz_vec_fmpz(whole + 1, whole, frame, 2 * dim);
    for (slong i = 0; i < polytope->count; i++, rows += dim + 1) {
        const fmpz *row = row_of(polytope, i);
        _fmpz_vec_dot(rows, row, whole, dim + 1);
        for (slong j = 1; j <= dim; j++)
            fmpz_mul(rows + j, row + j, whole + dim + j);
    }
    crease_integers_free(whole, 2 * dim + 1);
}

/* Solves within box, as crease_lp_solve does. If `rising`, the last row is strict, and is shifted
 * so that the margin is its value, mapped into (0, 1). */
static bool solve_in(fmpq *point, fmpz *multipliers, const crease_polytope *polytope,
                     const crease_box *box, bool rising)
{
    const slong dim = polytope->dim, entries = polytope->count * (dim + 1);
    fmpq *frame = crease_rationals_new(3 * dim + 1), *solution = frame + 2 * dim;
    fmpz *rows = crease_integers_new(entries);
    crease_box_centre(frame, box);
    for (slong j = 0; j < dim; j++)
        fmpq_sub(frame + dim + j, box->high + j, frame + j);
    move_to_cube(rows, polytope, frame);
    if (rising) {
        fmpz *last = rows + entries - (dim + 1);
        fmpz_one(last);
        for (slong j = 1; j <= dim; j++)
            (fmpz_sgn(last + j) < 0 ? fmpz_sub : fmpz_add)(last, last, last + j);
    }
    const crease_lp lp = {.count = polytope->count,
                          .dim = dim,
                          .rows = rows,
                          .relations = polytope->relations,
                          .run = polytope->run};
    const bool solvable = crease_lp_solve(solution, multipliers, &lp) == CREASE_SOLVABLE;
    for (slong j = 0; solvable && j < dim; j++) {
        fmpq_set(point + j, frame + j);
        fmpq_addmul(point + j, frame + dim + j, solution + j);
    }
    crease_integers_free(rows, entries);
    crease_rationals_free(frame, 3 * dim + 1);
    return solvable;
}

static bool solve_within(fmpq *point, const crease_polytope *polytope, slong bits, bool rising)
{
    crease_box cube;
    crease_box_init(&cube, polytope->dim);
    for (slong j = 0; j < cube.dim; j++) {
        fmpq_mul_2exp(cube.high + j, cube.high + j, (ulong)bits);
        fmpq_neg(cube.low + j, cube.high + j);
    }
    const bool solvable = solve_in(point, NULL, polytope, &cube, rising);
    crease_box_clear(&cube);
    return solvable;
}

/* If the system has a solution, or an optimum, then by Cramer's rule it has a basic one whose
 * entries are at most a minor. With a margin of at most 1 as one more variable, the minors have at
 * most `size` rows, and Hadamard's bound gives these bits. */
static slong bits_of_any_solution(const crease_polytope *polytope)
{
    const slong size = FLINT_MIN(polytope->dim, polytope->count) + 2;
    const slong bits = _fmpz_vec_max_bits(polytope->rows, polytope->count * (polytope->dim + 1));
    return size * (FLINT_ABS(bits) + (slong)fmpz_bits(&(fmpz){size}) + 1);
}

/* On R^d it then looks for one of modest size. */
bool crease_polytope_point(fmpq *point, const crease_polytope *polytope)
{
    if (polytope->box)
        return solve_in(point, NULL, polytope, polytope->box, false);
    const slong most = bits_of_any_solution(polytope);
    if (!solve_within(point, polytope, most, false))
        return false;
    for (slong bits = 0; bits < most && !solve_within(point, polytope, bits, false);)
        bits += bits / 2 + 1;
    return true;
}

static bool is_inside(const crease_polytope *polytope, const fmpq *point)
{
    fmpq_t value;
    fmpq_init(value);
    bool inside = true;
    for (slong i = 0; inside && i < polytope->count; i++) {
        crease_row_at(value, row_of(polytope, i), point, polytope->dim);
        inside = fmpq_sgn(value) > 0;
    }
    fmpq_clear(value);
    return inside;
}

/* Takes a step from a point inside the rows towards the box's centre, short enough to stay inside.
 */
static void leave_walls(fmpq *point, const crease_polytope *polytope)
{
    const slong dim = polytope->dim;
    fmpq *start = crease_rationals_new(2 * dim), *centre = start + dim;
    crease_box_centre(centre, polytope->box);
    for (slong j = 0; j < dim; j++)
        fmpq_set(start + j, point + j);
    ulong halvings = 0;
    do {
        for (slong j = 0; j < dim; j++) {
            fmpq_sub(point + j, centre + j, start + j);
            fmpq_div_2exp(point + j, point + j, halvings);
            fmpq_add(point + j, point + j, start + j);
        }
        halvings += halvings / 2 + 1;
    } while (!is_inside(polytope, point) && !crease_run_stopped(polytope->run));
    crease_rationals_free(start, 2 * dim);
}

bool crease_polytope_inner_point(fmpq *point, const crease_polytope *polytope)
{
    crease_polytope open = *polytope;
    open.relations = crease_alloc(open.count, sizeof(crease_relation));
    for (slong i = 0; i < open.count; i++)
        open.relations[i] = CREASE_POSITIVE;
    const bool found = crease_polytope_point(point, &open);
    if (found && open.box)
        leave_walls(point, &open);
    flint_free(open.relations);
    return found;
}

/* Whether some direction lowers no row, and raises the last. */
static bool find_direction(fmpq *direction, const crease_polytope *polytope)
{
    const slong width = polytope->dim + 1;
    crease_polytope cone = *polytope;
    cone.rows = crease_integers_new(cone.count * width);
    for (slong i = 0; i < cone.count; i++)
        _fmpz_vec_set(row_of(&cone, i) + 1, row_of(polytope, i) + 1, cone.dim);
    const bool found = solve_within(direction, &cone, 0, false);
    crease_integers_free(cone.rows, cone.count * width);
    return found;
}

/* Makes the last row ask for at least `value` of what it was. */
static void demand(crease_polytope *polytope, const fmpq_t value)
{
    fmpz *last = row_of(polytope, polytope->count - 1);
    _fmpz_vec_scalar_mul_fmpz(last, last, polytope->dim + 1, fmpq_denref(value));
    fmpz_sub(last, last, fmpq_numref(value));
    polytope->relations[polytope->count - 1] = CREASE_NONNEGATIVE;
}

bool crease_polytope_maximise(fmpq_t value, fmpq *point, fmpq *direction, crease_polytope *polytope,
                              const fmpz *row)
{
    crease_polytope_add(polytope, row, CREASE_POSITIVE);
    const bool bounded = polytope->box || !find_direction(direction, polytope);
    if (polytope->box)
        solve_in(point, NULL, polytope, polytope->box, true);
    else if (bounded)
        solve_within(point, polytope, bits_of_any_solution(polytope), true);
    if (bounded)
        crease_row_at(value, row, point, polytope->dim);
    if (!polytope->box && bounded) {
        demand(polytope, value);
        crease_polytope_point(point, polytope);
    }
    polytope->count--;
    if (!bounded)
        crease_polytope_point(point, polytope);
    return bounded;
}

/* The points of the polytope's box within a distance of the centre. */
typedef struct {
    const crease_box *limits;
    const fmpq *centre, *scale;
    crease_box box;
} ball;

static void set_radius(ball *self, const fmpq_t distance)
{
    for (slong j = 0; j < self->box.dim; j++) {
        fmpq *low = self->box.low + j, *high = self->box.high + j;
        fmpq_div(high, distance, self->scale + j);
        fmpq_sub(low, self->centre + j, high);
        fmpq_add(high, self->centre + j, high);
        if (self->limits && fmpq_cmp(low, self->limits->low + j) < 0)
            fmpq_set(low, self->limits->low + j);
        if (self->limits && fmpq_cmp(high, self->limits->high + j) > 0)
            fmpq_set(high, self->limits->high + j);
    }
}

static void distance_to_limits(fmpq_t distance, const ball *self)
{
    fmpq_t gap;
    fmpq_init(gap);
    fmpq_zero(distance);
    for (slong j = 0; self->limits && j < self->box.dim; j++) {
        fmpq_sub(gap, self->limits->low + j, self->centre + j);
        if (fmpq_sgn(gap) < 0)
            fmpq_sub(gap, self->centre + j, self->limits->high + j);
        fmpq_mul(gap, gap, self->scale + j);
        if (fmpq_cmp(gap, distance) > 0)
            fmpq_set(distance, gap);
    }
    fmpq_clear(gap);
}

/* The greatest value of a row on the ball, and its rate of growth with the distance. */
static void measure_row(fmpq_t value, fmpq_t rate, const ball *self, const fmpz *row)
{
    fmpq_t weight;
    fmpq_init(weight);
    fmpq_set_fmpz(value, row);
    fmpq_zero(rate);
    for (slong j = 0; j < self->box.dim; j++) {
        const bool up = fmpz_sgn(row + 1 + j) > 0;
        const fmpq *end = (up ? self->box.high : self->box.low) + j;
        fmpq_set_fmpz(weight, row + 1 + j);
        fmpq_addmul(value, weight, end);
        if (self->limits && fmpq_equal(end, (up ? self->limits->high : self->limits->low) + j))
            continue;
        fmpq_div(weight, weight, self->scale + j);
        (up ? fmpq_add : fmpq_sub)(rate, rate, weight);
    }
    fmpq_clear(weight);
}

/* Grows the ball until the row reaches 0 on it, or returns false if it never does. Its greatest
 * value is concave in the distance, so Newton's method does not overshoot, and ends. */
static bool grow_to_row(fmpq_t distance, ball *self, const fmpz *row)
{
    fmpq *value = crease_rationals_new(2), *rate = value + 1;
    for (measure_row(value, rate, self, row); fmpq_sgn(value) < 0 && !fmpq_is_zero(rate);
         measure_row(value, rate, self, row)) {
        fmpq_div(value, value, rate);
        fmpq_sub(distance, distance, value);
        set_radius(self, distance);
    }
    const bool reached = fmpq_sgn(value) >= 0;
    crease_rationals_free(value, 2);
    return reached;
}

/* A ball that misses the polytope yields a row that separates them, and must grow at least to that.
 * No such row comes twice, and each belongs to one of finitely many bases. */
bool crease_polytope_nearest(fmpq_t distance, fmpq *point, const crease_polytope *polytope,
                             const fmpq *centre, const fmpq *scale, double limit)
{
    const slong width = polytope->dim + 1;
    fmpz *cut = crease_integers_new(width + polytope->count), *multipliers = cut + width;
    ball self = {.limits = polytope->box, .centre = centre, .scale = scale};
    crease_box_init(&self.box, polytope->dim);
    distance_to_limits(distance, &self);
    set_radius(&self, distance);
    bool possible = true;
    while (possible && !solve_in(point, multipliers, polytope, &self.box, false)) {
        _fmpz_vec_zero(cut, width);
        for (slong i = 0; i < polytope->count; i++)
            _fmpz_vec_scalar_addmul_fmpz(cut, row_of(polytope, i), width, multipliers + i);
        crease_make_primitive(cut, width);
        possible = !crease_run_stopped(polytope->run) && grow_to_row(distance, &self, cut) &&
                   crease_number_round(distance, MPFR_RNDD) <= limit;
    }
    crease_box_clear(&self.box);
    crease_integers_free(cut, width + polytope->count);
    return possible;
}
