/* Exact volume, as a sum of pyramids over facets, and so on down (Lasserre's recursion).
 *
 * A face is measured after projection onto the coordinates that lead none of its equations. Those
 * depend on the face alone, so each face is measured once and remembered by its vertices. */
#include "cell/cursor.h"

#include <flint/fmpz_vec.h>

#include "base/memory.h"
#include "base/table.h"
#include "exact/echelon.h"

typedef struct {
    crease_cursor *cursor;
    slong width;
    crease_table faces;
    fmpq *volumes;
    slong capacity;
} measure;

/* Planes, with their rows within some face. */
typedef struct {
    slong count, *planes;
    fmpz *rows;
} plane_list;

static slong leading_place(const fmpz *row)
{
    slong place = 1;
    while (fmpz_is_zero(row + place))
        place++;
    return place;
}

/* The facets of a face, out of planes that include them, with `equation` eliminated from their rows
 * unless it is NULL. */
static plane_list facets_of(const measure *m, const uint64_t *face, const plane_list *from,
                            const fmpz *equation)
{
    const slong width = m->width, lead = equation ? leading_place(equation) : 0;
    slong *places = cursor_take(m->cursor, from->count, sizeof(slong));
    slong count = crease_cursor_facets_of(places, m->cursor, face, from->planes, from->count);
    plane_list facets = {count, places, crease_integers_new(count * width)};
    for (slong k = 0; k < count; k++) {
        fmpz *row = facets.rows + k * width;
        const fmpz *before = from->rows + places[k] * width;
        _fmpz_vec_scalar_mul_fmpz(row, before, width, equation ? equation + lead : &(fmpz){1});
        if (equation)
            _fmpz_vec_scalar_submul_fmpz(row, equation, width, before + lead);
        crease_make_primitive(row, width);
        facets.planes[k] = from->planes[places[k]];
    }
    return facets;
}

static void face_volume(fmpq_t volume, measure *m, const uint64_t *face, slong dim,
                        const plane_list *around, const fmpz *equation);

/* The apex is the face's first vertex, so that facets through it add nothing. */
static void add_pyramids(fmpq_t volume, measure *m, const uint64_t *face, slong dim,
                         const plane_list *facets)
{
    crease_cursor *cursor = m->cursor;
    const fmpz *apex = crease_cursor_integers(cursor, set_next(face, cursor->member_words, 0));
    fmpq_t height, base;
    fmpq_init(height);
    fmpq_init(base);
    for (slong k = 0; k < facets->count; k++) {
        const fmpz *row = facets->rows + k * m->width;
        _fmpz_vec_dot(fmpq_numref(height), row, apex, m->width);
        if (fmpz_is_zero(fmpq_numref(height)))
            continue;
        fmpz_mul(fmpq_denref(height), apex, row + leading_place(row));
        fmpz_mul_si(fmpq_denref(height), fmpq_denref(height), dim);
        fmpq_canonicalise(height);
        fmpq_abs(height, height);
        face_volume(base, m, crease_cursor_members_on(cursor, face, facets->planes[k]), dim - 1,
                    facets, row);
        fmpq_addmul(volume, height, base);
    }
    fmpq_clear(height);
    fmpq_clear(base);
}

static void face_volume(fmpq_t volume, measure *m, const uint64_t *face, slong dim,
                        const plane_list *around, const fmpz *equation)
{
    slong known = crease_table_find(&m->faces, face);
    if (known >= 0 || dim == 0) {
        fmpq_set(volume, dim ? m->volumes + known : &(const fmpq){1, 1});
        return;
    }
    const crease_arena mark = m->cursor->arena;
    plane_list facets = facets_of(m, face, around, equation);
    fmpq_zero(volume);
    add_pyramids(volume, m, face, dim, &facets);
    crease_integers_free(facets.rows, facets.count * m->width);
    m->cursor->arena = mark;
    known = crease_table_insert(&m->faces, face);
    m->volumes = crease_reserve(m->volumes, &m->capacity, known + 1, sizeof(fmpq));
    fmpq_set(m->volumes + known, volume);
}

crease_status crease_cursor_exact_volume(fmpq_t volume, crease_cursor *cursor, crease_error *err)
{
    crease_status status = crease_cursor_measurable(cursor, err);
    if (status != CREASE_OK)
        return status;
    measure m = {.cursor = cursor, .width = cursor->dim + 1};
    crease_table_init(&m.faces, cursor->member_words);
    plane_list all = {crease_cursor_planes(cursor), crease_cursor_all_planes(cursor), NULL};
    all.rows = crease_integers_new(all.count * m.width);
    for (slong p = 0; p < all.count; p++)
        crease_cursor_plane_row(all.rows + p * m.width, cursor, p);
    face_volume(volume, &m, crease_cursor_all_members(cursor), cursor->dim, &all, NULL);
    crease_integers_free(all.rows, all.count * m.width);
    crease_rationals_free(m.volumes, m.faces.count);
    crease_table_clear(&m.faces);
    return CREASE_OK;
}
