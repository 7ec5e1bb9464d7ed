#include "exact/guess.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

/* Smaller entries are taken for rounding noise and are not pivoted on. */
#define LEAST_PIVOT 0x1p-45

static double *line_of(const crease_guess *guess, slong line)
{
    return guess->entries + line * guess->stride;
}

static void make_room(crease_guess *guess, slong lines)
{
    if (lines * guess->stride > guess->entry_capacity)
        guess->entries = crease_reserve(guess->entries, &guess->entry_capacity,
                                        lines * guess->stride, sizeof(double));
    if (lines > guess->line_capacity)
        guess->basic =
            crease_reserve(guess->basic, &guess->line_capacity, lines, sizeof *guess->basic);
}

static void set_dim(crease_guess *guess, slong dim)
{
    guess->dim = dim;
    guess->stride = (dim + 2 + 3) / 4 * 4;
    if (guess->stride <= guess->column_capacity)
        return;
    guess->nonbasic = crease_reserve(guess->nonbasic, &guess->column_capacity, guess->stride,
                                     sizeof *guess->nonbasic);
    flint_free(guess->candidates);
    guess->candidates = crease_alloc(guess->column_capacity, sizeof *guess->candidates);
}

void crease_guess_reset(crease_guess *guess, slong dim)
{
    set_dim(guess, dim);
    make_room(guess, 1);
    guess->lines = 1;
    memset(guess->entries, 0, (size_t)guess->stride * sizeof(double));
    guess->entries[0] = guess->entries[dim + 1] = 1;
    for (slong j = 1; j <= dim + 1; j++)
        guess->nonbasic[j] = (crease_guess_variable){-j, CREASE_IGNORED, 1};
}

void crease_guess_copy(crease_guess *guess, const crease_guess *from)
{
    set_dim(guess, from->dim);
    make_room(guess, from->lines);
    guess->lines = from->lines;
    memcpy(guess->entries, from->entries, (size_t)(from->lines * from->stride) * sizeof(double));
    memcpy(guess->basic, from->basic, (size_t)from->lines * sizeof *from->basic);
    memcpy(guess->nonbasic, from->nonbasic, (size_t)(from->dim + 2) * sizeof *from->nonbasic);
}

void crease_guess_clear(crease_guess *guess)
{
    flint_free(guess->entries);
    flint_free(guess->basic);
    flint_free(guess->nonbasic);
    flint_free(guess->candidates);
}

/* The stride is a multiple of 4, and written out like this the loop becomes vector code. */
static inline void add_multiple(double *restrict line, const double *restrict other, double factor,
                                slong stride)
{
    for (slong j = 0; j < stride; j += 4) {
        line[j] += factor * other[j];
        line[j + 1] += factor * other[j + 1];
        line[j + 2] += factor * other[j + 2];
        line[j + 3] += factor * other[j + 3];
    }
}

/* With many variables, most would cost nothing and the method would wander. Tilting the strict
 * rows a little, all alike, breaks those ties. */
static double tilt(slong place, double size)
{
    return size * (double)(0x10000 | (place * 40503 & 0xFFFF));
}

void crease_guess_add(crease_guess *guess, const crease_rough_system *system, slong row)
{
    make_room(guess, guess->lines + 1);
    crease_relation relation = system->relations[row];
    bool strict = relation == CREASE_POSITIVE || relation == CREASE_NEGATIVE;
    const double *entry = system->rows[row].entry;
    slong dim = guess->dim;
    double tilted = strict && dim >= 32 ? 0x1p-52 / (double)dim : 0;
    double sign = relation == CREASE_NEGATIVE ? -1 : 1, *line = line_of(guess, guess->lines);
    memset(line, 0, (size_t)guess->stride * sizeof(double));
    line[0] = sign * entry[0];
    for (slong j = 1; j <= dim + 1; j++) {
        slong place = -guess->nonbasic[j].row;
        if (place > 0 && place <= dim) {
            line[j] = sign * entry[place] + tilt(place, tilted);
            line[0] += line[j] * guess->nonbasic[j].at;
        }
    }
    for (slong i = 1; i < guess->lines; i++) {
        slong place = -guess->basic[i].row;
        if (place > 0 && place <= dim)
            add_multiple(line, line_of(guess, i), sign * entry[place] + tilt(place, tilted),
                         guess->stride);
    }
    if (strict)
        add_multiple(line, guess->entries, -1, guess->stride);
    guess->basic[guess->lines++] = (crease_guess_variable){row, relation, 0};
}

/* An unmet equation, else the line that is furthest out, else 0. A strict row may use up half of
 * the margin, since any solution will do. */
static slong choose_leaving(const crease_guess *guess)
{
    slong best = 0;
    double worst = 0, spare = guess->entries[0] / 2;
    for (slong i = 1; i < guess->lines; i++) {
        double value = *line_of(guess, i), gap = -value - spare;
        crease_relation relation = guess->basic[i].relation;
        if (relation == CREASE_ZERO && value != 0)
            return i;
        if (relation != CREASE_POSITIVE && relation != CREASE_NEGATIVE)
            gap = relation == CREASE_IGNORED ? fabs(value) - 1 : -value;
        if (gap > worst) {
            worst = gap;
            best = i;
        }
    }
    return best;
}

static void flip(crease_guess *guess, slong column)
{
    double step = -2 * guess->nonbasic[column].at;
    guess->nonbasic[column].at *= -1;
    for (slong i = 0; i < guess->lines; i++) {
        double *line = line_of(guess, i);
        line[0] += step * line[column];
    }
}

/* Flips candidates in order of ratio while that leaves a gap, and returns the column that closes
 * it, or 0. This is a weighted selection, in linear time on average. */
static slong pass_candidates(crease_guess *guess, slong count, double gap)
{
    crease_guess_candidate *list = guess->candidates;
    while (count > 0) {
        double middle = list[count / 2].ratio, below = 0;
        for (slong k = 0; k < count; k++)
            below += list[k].ratio < middle ? list[k].reach : 0;
        bool closed_below = below >= gap;
        slong kept = 0, entering = 0;
        if (!closed_below)
            gap -= below;
        for (slong k = 0; k < count; k++) {
            if (closed_below ? list[k].ratio < middle : list[k].ratio > middle) {
                list[kept++] = list[k];
            } else if (closed_below || (entering && list[k].ratio == middle)) {
                continue;
            } else if (list[k].ratio == middle && list[k].reach >= gap) {
                entering = list[k].column;
            } else {
                gap -= list[k].ratio == middle ? list[k].reach : 0;
                flip(guess, list[k].column);
            }
        }
        if (entering)
            return entering;
        count = kept;
    }
    return 0;
}

static slong choose_entering(crease_guess *guess, slong leaving, double direction, double gap)
{
    const double *line = line_of(guess, leaving);
    crease_guess_candidate *list = guess->candidates, first = {0, INFINITY, 0};
    slong count = 0;
    for (slong j = 1; j <= guess->dim + 1; j++) {
        const crease_guess_variable *variable = guess->nonbasic + j;
        double rate = (variable->at > 0 ? -direction : direction) * line[j];
        if (!(rate > LEAST_PIVOT) || variable->relation == CREASE_ZERO)
            continue;
        bool boxed = variable->row < 0 && variable->row >= -guess->dim;
        list[count] = (crease_guess_candidate){j, fabs(guess->entries[j]) / rate,
                                               boxed ? 2 * rate : INFINITY};
        if (list[count].ratio < first.ratio)
            first = list[count];
        count++;
    }
    return first.reach >= gap ? first.column : pass_candidates(guess, count, gap);
}

static void pivot(crease_guess *guess, slong leaving, slong entering, double bound)
{
    slong stride = guess->stride;
    double *top = line_of(guess, leaving), scale = -1 / top[entering];
    top[0] -= bound;
    top[entering] = -1;
    for (slong j = 0; j < stride; j++)
        top[j] *= scale;
    double rate = top[entering], *end = line_of(guess, guess->lines);
    for (double *line = guess->entries; line < end; line += stride) {
        if (line == top)
            continue;
        double factor = line[entering];
        add_multiple(line, top, factor, stride);
        line[entering] = factor * rate;
    }
    crease_guess_variable left = guess->basic[leaving];
    top[0] += guess->nonbasic[entering].at;
    guess->basic[leaving] = guess->nonbasic[entering];
    guess->nonbasic[entering] = left;
    guess->nonbasic[entering].at = bound;
}

bool crease_guess_solve(crease_guess *guess)
{
    guess->blocked = 0;
    guess->direction = 1;
    for (slong steps = 100 + 30 * guess->lines; steps > 0 && guess->entries[0] > 0; steps--) {
        slong leaving = choose_leaving(guess);
        if (!leaving)
            return true;
        double value = *line_of(guess, leaving), direction = value < 0 ? 1 : -1;
        double bound = guess->basic[leaving].row < 0 ? -direction : 0;
        slong entering = choose_entering(guess, leaving, direction, fabs(value - bound));
        if (!entering) {
            guess->blocked = leaving;
            guess->direction = direction;
            break;
        }
        pivot(guess, leaving, entering, bound);
    }
    return false;
}

double crease_guess_point(double *z, const crease_guess *guess)
{
    for (slong j = 1; j <= guess->dim + 1; j++) {
        slong place = -guess->nonbasic[j].row;
        if (place > 0 && place <= guess->dim)
            z[place - 1] = guess->nonbasic[j].at;
    }
    for (slong i = 1; i < guess->lines; i++) {
        slong place = -guess->basic[i].row;
        double value = *line_of(guess, i);
        if (place > 0 && place <= guess->dim)
            z[place - 1] = fabs(value) <= 1 ? value : copysign(1, value);
    }
    return guess->entries[0];
}

slong crease_guess_basis(slong *rows, double *multipliers, const crease_guess *guess)
{
    const double *line = line_of(guess, guess->blocked);
    slong count = 0;
    for (slong j = guess->blocked ? 0 : 1; j <= guess->dim + 1; j++) {
        const crease_guess_variable *variable =
            j ? guess->nonbasic + j : guess->basic + guess->blocked;
        if (variable->row < 0)
            continue;
        double multiplier = guess->direction * (j ? -line[j] : 1);
        rows[count] = variable->row;
        multipliers[count++] = variable->relation == CREASE_NEGATIVE ? -multiplier : multiplier;
    }
    return count;
}
