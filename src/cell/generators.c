/* A region's vertices, rays and lines. */
#include "cell/cursor.h"

#include <string.h>

#include <flint/fmpz_vec.h>

#include "base/fail.h"
#include "base/memory.h"
#include "exact/echelon.h"

static void find_lineality(crease_cursor *cursor)
{
    if (cursor->incidence.rank < cursor->dim) {
        crease_cursor_find_hull(cursor, true);
        return;
    }
    cursor->lineality.kept = crease_alloc(cursor->dim, sizeof(slong));
    for (slong j = 0; j < cursor->dim; j++)
        cursor->lineality.kept[j] = j;
}

crease_status crease_cursor_incidence(crease_cursor *cursor, crease_error *err)
{
    if (cursor->known & KNOWN_INCIDENCE)
        return CREASE_OK;
    bool boxed = cursor->scene->domain.box != NULL;
    slong most = boxed ? CREASE_MAX_CORNER_DIM : CREASE_MAX_LINE_DIM;
    if (cursor->dim > most)
        return crease_fail(err, CREASE_ELIMIT,
                           "vertices and volumes%s are limited to %ld inputs, not %ld; use `slice` "
                           "or `from_layer`",
                           boxed ? " on a box" : "", most, cursor->dim);
    cursor->incidence.words = (crease_cursor_planes(cursor) + 63) / 64;
    cursor->incidence.zeros = NULL;
    if (cursor->guide->incidence)
        cursor->guide->incidence(&cursor->incidence, cursor->engine, cursor);
    if (cursor->guide->incidence ? cursor->incidence.count > CREASE_MAX_VERTICES
                                 : !crease_cursor_find_hull(cursor, false))
        return crease_fail(err, CREASE_ELIMIT, "listing a region takes more than %d vertices",
                           CREASE_MAX_VERTICES);
    if (!cursor->lineality.kept)
        find_lineality(cursor);
    cursor->known |= KNOWN_INCIDENCE;
    return CREASE_OK;
}

/* A ray's planes leave its sign open, so any plane that it is off settles that. */
static void orient(fmpz *point, crease_cursor *cursor, slong generator, fmpz *row)
{
    const uint64_t *on = cursor->incidence.on + generator * cursor->incidence.words;
    slong width = cursor->dim + 1;
    fmpz_t inward;
    fmpz_init_set(inward, point);
    if (generator >= cursor->incidence.vertices) {
        crease_cursor_plane_row(row, cursor, set_first_absent(on));
        _fmpz_vec_dot(inward, row, point, width);
    }
    if (fmpz_sgn(inward) < 0)
        _fmpz_vec_neg(point, point, width);
    fmpz_clear(inward);
}

static void solve_exactly(fmpz *point, crease_cursor *cursor, slong generator)
{
    const slong rank = cursor->incidence.rank, *kept = cursor->lineality.kept;
    const slong words = cursor->incidence.words;
    const uint64_t *on = cursor->incidence.on + generator * words;
    fmpz *row = crease_integers_new(cursor->dim + 1);
    crease_echelon form;
    crease_echelon_init(&form, (int)rank + 1);
    for (slong p = set_next(on, words, 0); form.rank < rank; p = set_next(on, words, p + 1)) {
        crease_cursor_plane_row(row, cursor, p);
        fmpz *next = crease_echelon_next_row(&form);
        for (slong k = 0; k <= rank; k++)
            fmpz_swap(next + k, row + (k ? 1 + kept[k - 1] : 0));
        crease_echelon_add(&form);
    }
    crease_echelon_solve(row, &form);
    for (slong k = 0; k <= rank; k++)
        fmpz_swap(point + (k ? 1 + kept[k - 1] : 0), row + k);
    orient(point, cursor, generator, row);
    crease_echelon_clear(&form);
    crease_integers_free(row, cursor->dim + 1);
}

const fmpz *crease_cursor_integers(crease_cursor *cursor, slong generator)
{
    slong width = cursor->dim + 1, entries = cursor->incidence.count * width;
    if (cursor_lacks(cursor, KNOWN_EXACT)) {
        cursor->exact =
            crease_reserve(cursor->exact, &cursor->exact_capacity, entries, sizeof(fmpz));
        _fmpz_vec_zero(cursor->exact, entries);
    }
    fmpz *point = cursor->exact + generator * width;
    if (_fmpz_vec_is_zero(point, width))
        solve_exactly(point, cursor, generator);
    return point;
}

void crease_cursor_coordinates(fmpq *point, crease_cursor *cursor, slong generator)
{
    slong dim = cursor->dim, line = generator - cursor->incidence.count;
    const fmpz *integers = line < 0 ? crease_cursor_integers(cursor, generator)
                                    : cursor->lineality.lines + line * (dim + 1);
    fmpz_t scale;
    fmpz_init_set(scale, integers);
    for (slong j = 1; fmpz_is_zero(integers) && j <= dim; j++)
        (fmpz_sgn(integers + j) < 0 ? fmpz_sub : fmpz_add)(scale, scale, integers + j);
    for (slong j = 0; j < dim; j++)
        fmpq_set_fmpz_frac(point + j, integers + 1 + j, scale);
    fmpz_clear(scale);
}

crease_status crease_cursor_exact_generator(fmpq *point, crease_cursor *cursor, slong generator,
                                            crease_error *err)
{
    crease_status status = crease_cursor_incidence(cursor, err);
    if (status != CREASE_OK)
        return status;
    if (generator < 0 || generator >= cursor->incidence.count + cursor->lineality.count)
        return crease_fail(err, CREASE_EINPUT, "there is no generator %ld", generator);
    fmpq *free_part = crease_rationals_new(cursor->dim);
    crease_cursor_coordinates(free_part, cursor, generator);
    crease_domain_embed(point, &cursor->scene->domain, free_part);
    crease_rationals_free(free_part, cursor->dim);
    return CREASE_OK;
}

void crease_cursor_round_exactly(double *point, crease_cursor *cursor, slong generator)
{
    const slong width = cursor->scene->domain.whole_net->dim;
    fmpq *exact = crease_rationals_new(width);
    crease_cursor_exact_generator(exact, cursor, generator, NULL);
    for (slong j = 0; j < width; j++)
        point[j] = crease_number_get_double(exact + j);
    crease_rationals_free(exact, width);
}

void crease_cursor_round(double *point, crease_cursor *cursor, slong generator,
                         const crease_ball *balls)
{
    if (!take_middles(point, balls, cursor->scene->domain.whole_net->dim))
        crease_cursor_round_exactly(point, cursor, generator);
}

bool crease_cursor_on_plane(crease_cursor *cursor, slong generator, slong plane)
{
    const crease_incidence *incidence = &cursor->incidence;
    if (crease_cursor_incidence(cursor, NULL) != CREASE_OK || generator < 0 || plane < 0 ||
        generator >= incidence->count + cursor->lineality.count ||
        plane >= crease_cursor_planes(cursor))
        return false;
    return generator >= incidence->count ||
           set_has(incidence->on + generator * incidence->words, plane);
}

/* For an engine that does not keep them. */
static void find_zeros(crease_cursor *cursor)
{
    const slong count = cursor->incidence.count;
    const size_t bytes = (size_t)(cursor->scene->domain.net->neurons / 64 + 1) * sizeof(uint64_t);
    const uint64_t **all = cursor_take(cursor, count, sizeof(uint64_t *));
    fmpz_t value;
    fmpz_init(value);
    for (slong g = 0; g < count; g++) {
        uint64_t *zeros = memset(arena_take(&cursor->arena, bytes), 0, bytes);
        const fmpz *point = crease_cursor_integers(cursor, g);
        for (slong i = 0; i < cursor->settled; i++) {
            _fmpz_vec_dot(value, crease_rows_exact(crease_cursor_rows(cursor), i), point,
                          cursor->dim + 1);
            set_put(zeros, i, fmpz_is_zero(value));
        }
        all[g] = zeros;
    }
    fmpz_clear(value);
    cursor->incidence.zeros = all;
    cursor->known |= KNOWN_ZEROS;
}

const uint64_t *crease_cursor_zeros(crease_cursor *cursor, slong generator)
{
    if (crease_cursor_incidence(cursor, NULL) != CREASE_OK || generator < 0 ||
        generator >= cursor->incidence.count)
        return NULL;
    if (!cursor->incidence.zeros)
        find_zeros(cursor);
    return cursor->incidence.zeros[generator];
}

static void line_balls(crease_ball *balls, crease_cursor *cursor)
{
    fmpq *line = crease_rationals_new(cursor->dim);
    for (slong k = 0; k < cursor->lineality.count; k++) {
        crease_cursor_coordinates(line, cursor, cursor->incidence.count + k);
        for (slong j = 0; j < cursor->dim; j++)
            *balls++ = crease_ball_from(line + j);
    }
    crease_rationals_free(line, cursor->dim);
}

/* Only a box fixes inputs, and it has neither rays nor lines. */
static void fill_unsolved(crease_ball *balls, const crease_cursor *cursor, slong count)
{
    const crease_domain *domain = &cursor->scene->domain;
    slong width = domain->whole_net->dim;
    for (slong j = 0; count > 0 && j < width; j++)
        balls[j] = domain->box ? crease_ball_from(domain->whole_box->low + j) : (crease_ball){0};
    for (slong g = 1; g < count; g++)
        memcpy(balls + g * width, balls, (size_t)width * sizeof(crease_ball));
}

static void solved_balls(crease_ball *balls, crease_cursor *cursor, crease_generator_kind kind,
                         slong count)
{
    const slong width = cursor->scene->domain.whole_net->dim, rank = cursor->incidence.rank;
    crease_wide *wides = cursor_take(cursor, count * rank, sizeof(crease_wide));
    cursor->wides[kind] = wides;
    slong *all = cursor_take(cursor, count, sizeof(slong));
    for (slong g = 0; g < count; g++)
        all[g] = (kind == CREASE_RAYS ? cursor->incidence.vertices : 0) + g;
    crease_cursor_solve(wides, cursor, all, count, true);
    if (rank < width)
        fill_unsolved(balls, cursor, count);
    for (slong k = 0; k < rank; k++) {
        crease_ball *column = balls + cursor->scene->domain.input[cursor->lineality.kept[k]];
        for (slong g = 0; g < count; g++) {
            column[g * width] = ball_from_wide(wides[g * rank + k]);
            if (isnan(column[g * width].radius))
                column[g * width].radius = INFINITY;
        }
    }
}

crease_status crease_cursor_generators(const crease_ball **balls, slong *count,
                                       crease_cursor *cursor, crease_generator_kind kind,
                                       crease_error *err)
{
    if ((unsigned)kind > CREASE_LINES)
        return crease_fail(err, CREASE_EINPUT, "there is no kind of generator %d", (int)kind);
    crease_status status = crease_cursor_incidence(cursor, err);
    if (status != CREASE_OK)
        return status;
    const crease_incidence *incidence = &cursor->incidence;
    *count = kind == CREASE_VERTICES ? incidence->vertices
             : kind == CREASE_RAYS   ? incidence->count - incidence->vertices
                                     : cursor->lineality.count;
    if (!balls)
        return CREASE_OK;
    if (cursor_lacks(cursor, KNOWN_BALLS << kind)) {
        slong entries = *count * cursor->scene->domain.whole_net->dim;
        cursor->balls[kind] = cursor_take(cursor, entries, sizeof(crease_ball));
        if (kind == CREASE_LINES)
            line_balls(cursor->balls[kind], cursor);
        else
            solved_balls(cursor->balls[kind], cursor, kind, *count);
    }
    *balls = cursor->balls[kind];
    return CREASE_OK;
}
