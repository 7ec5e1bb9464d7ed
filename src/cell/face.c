/* What one face can tell. */
#include "cell/cursor.h"

#include <string.h>

#include <flint/fmpq_vec.h>
#include <flint/fmpz_vec.h>

#include "base/memory.h"

slong crease_face_dim(const crease_face *face)
{
    return face->dim;
}

bool crease_face_on_plane(const crease_face *face, slong plane)
{
    return plane >= 0 && plane < crease_cursor_planes(face->cursor) && set_has(face->planes, plane);
}

bool crease_face_on_wall(const crease_face *face)
{
    slong words = (crease_cursor_planes(face->cursor) + 63) / 64;
    return set_next(face->planes, words, face->cursor->region.degree) >= 0;
}

slong crease_face_generators(const slong **generators, const crease_face *face)
{
    slong count = 0;
    for (slong k = 0; face->members && k < face->cursor->member_words; k++)
        for (uint64_t left = face->members[k]; left; left &= left - 1)
            face->list[count++] = 64 * k + lowest_bit(left);
    *generators = face->list;
    return count;
}

/* Writes the free coordinates of the face's point. Returns false if that is a direction. */
static bool inner_point(fmpq *point, const crease_face *face)
{
    crease_cursor *cursor = face->cursor;
    const slong *members, dim = cursor->dim;
    slong count = crease_face_generators(&members, face), vertices = 0;
    while (vertices < count && members[vertices] < cursor->incidence.vertices)
        vertices++;
    for (slong j = 0; j < dim; j++)
        fmpq_set(point + j, face->members ? &(const fmpq){0, 1} : face->point + j);
    fmpq *generator = crease_rationals_new(dim);
    for (slong k = 0; k < count; k++) {
        const fmpq weight = {1, k < vertices ? vertices : 1};
        crease_cursor_coordinates(generator, cursor, members[k]);
        for (slong j = 0; j < dim; j++)
            fmpq_addmul(point + j, generator + j, &weight);
    }
    crease_rationals_free(generator, dim);
    return vertices > 0 || !face->members;
}

void crease_face_point(fmpq *point, const crease_face *face)
{
    fmpq *free_part = crease_rationals_new(face->cursor->dim);
    inner_point(free_part, face);
    crease_domain_embed(point, &face->cursor->scene->domain, free_part);
    crease_rationals_free(free_part, face->cursor->dim);
}

/* Each neuron is affine on the region's closure, with one weak sign. So it vanishes on a face when
 * it does on all the generators, or at one inner point. */
static void zero_by_sets(int8_t *signs, const crease_face *face)
{
    const crease_cursor *cursor = face->cursor;
    const slong *members;
    slong count = crease_face_generators(&members, face);
    for (slong first = 0; first < cursor->settled; first += 64) {
        uint64_t zeros = UINT64_MAX >> (64 - FLINT_MIN(64, cursor->settled - first));
        for (slong k = 0; k < count; k++)
            zeros &= cursor->incidence.zeros[members[k]][first / 64];
        for (; zeros; zeros &= zeros - 1)
            signs[first + lowest_bit(zeros)] = 0;
    }
}

static void zero_by_rows(int8_t *signs, const crease_face *face)
{
    crease_cursor *cursor = face->cursor;
    const slong dim = cursor->dim;
    fmpq *point = crease_rationals_new(dim);
    fmpz *integers = crease_integers_new(dim + 2), *value = integers + dim + 1;
    bool finite = inner_point(point, face);
    _fmpq_vec_get_fmpz_vec_fmpz(integers + 1, integers, point, dim);
    if (!finite)
        fmpz_zero(integers);
    for (slong i = 0; i < cursor->settled; i++) {
        _fmpz_vec_dot(value, crease_rows_exact(crease_cursor_rows(cursor), i), integers, dim + 1);
        signs[i] = (int8_t)fmpz_sgn(value);
    }
    crease_rationals_free(point, dim);
    crease_integers_free(integers, dim + 2);
}

void crease_face_signs(int8_t *signs, const crease_face *face)
{
    memcpy(signs, face->cursor->signs, (size_t)face->cursor->settled);
    (face->members && face->cursor->incidence.zeros ? zero_by_sets : zero_by_rows)(signs, face);
}
