/* Exact volume, as a sum of pyramids over facets, and so on down (Lasserre's recursion).
 *
 * A face is measured after projection onto the coordinates that lead none of its equations. Those
 * depend on the face alone, so each face is measured once and remembered by its vertices. */
#include "analysis/regions/shape.h"

#include <string.h>

#include <flint/fmpq_vec.h>
#include <flint/fmpz_vec.h>

#include "base/memory.h"
#include "base/table.h"
#include "exact/echelon.h"

typedef struct {
    slong width, words;
    fmpz *vertices; /* homogeneous */
    crease_table faces;
    fmpq *volumes;
    slong capacity;
} measure;

/* A face's facets: their vertices, and their rows within the face. */
typedef struct {
    slong count;
    uint64_t *sets;
    fmpz *rows;
} facets;

static bool is_subset(const uint64_t *a, const uint64_t *b, slong words)
{
    for (slong w = 0; w < words; w++)
        if (a[w] & ~b[w])
            return false;
    return true;
}

static slong leading_place(const fmpz *row)
{
    slong place = 1;
    while (fmpz_is_zero(row + place))
        place++;
    return place;
}

static facets facets_new(const measure *m, slong room)
{
    return (facets){0, crease_alloc(room * m->words, sizeof(uint64_t)),
                    crease_integers_new(room * m->width)};
}

static void facets_free(facets *list, const measure *m)
{
    flint_free(list->sets);
    crease_integers_free(list->rows, list->count * m->width);
}

/* The facets of facet `chosen` are its maximal intersections with the others. */
static facets facets_of(const measure *m, const facets *all, slong chosen)
{
    slong words = m->words, width = m->width;
    facets result = facets_new(m, all->count);
    const fmpz *equation = all->rows + chosen * width;
    slong lead = leading_place(equation);
    uint64_t *sets = crease_alloc(all->count * words, sizeof(uint64_t));
    for (slong k = 0; k < all->count; k++)
        for (slong w = 0; k != chosen && w < words; w++)
            sets[k * words + w] = all->sets[k * words + w] & all->sets[chosen * words + w];
    for (slong k = 0; k < all->count; k++) {
        bool maximal = k != chosen;
        for (slong other = 0; maximal && other < all->count; other++)
            maximal = other == k || !is_subset(sets + k * words, sets + other * words, words);
        if (!maximal)
            continue;
        fmpz *row = result.rows + result.count * width;
        _fmpz_vec_scalar_mul_fmpz(row, all->rows + k * width, width, equation + lead);
        _fmpz_vec_scalar_submul_fmpz(row, equation, width, all->rows + k * width + lead);
        crease_make_primitive(row, width);
        memcpy(result.sets + result.count++ * words, sets + k * words,
               (size_t)words * sizeof(uint64_t));
    }
    flint_free(sets);
    return result;
}

static void pyramids(fmpq_t volume, measure *m, const facets *list, slong dim);

static void facet_volume(fmpq_t volume, measure *m, const facets *list, slong chosen, slong dim)
{
    const uint64_t *set = list->sets + chosen * m->words;
    slong known = crease_table_find(&m->faces, set);
    if (known >= 0) {
        fmpq_set(volume, m->volumes + known);
    } else if (dim == 0) {
        fmpq_one(volume);
    } else {
        facets below = facets_of(m, list, chosen);
        pyramids(volume, m, &below, dim);
        facets_free(&below, m);
        known = crease_table_insert(&m->faces, set);
        m->volumes = crease_reserve(m->volumes, &m->capacity, known + 1, sizeof(fmpq));
        fmpq_set(m->volumes + known, volume);
    }
}

/* The apex is the face's first vertex, so that facets through it add nothing. */
static void pyramids(fmpq_t volume, measure *m, const facets *list, slong dim)
{
    slong first = WORD_MAX;
    for (slong k = 0; k < list->count * m->words; k++)
        if (list->sets[k])
            first = FLINT_MIN(first, k % m->words * 64 + __builtin_ctzll(list->sets[k]));
    const fmpz *apex = m->vertices + first * m->width;
    fmpq_t height, base;
    fmpq_init(height);
    fmpq_init(base);
    fmpq_zero(volume);
    for (slong k = 0; k < list->count; k++) {
        const fmpz *row = list->rows + k * m->width;
        _fmpz_vec_dot(fmpq_numref(height), row, apex, m->width);
        if (fmpz_is_zero(fmpq_numref(height)))
            continue;
        fmpz_mul(fmpq_denref(height), apex, row + leading_place(row));
        fmpz_mul_si(fmpq_denref(height), fmpq_denref(height), dim);
        fmpq_canonicalise(height);
        fmpq_abs(height, height);
        facet_volume(base, m, list, k, dim - 1);
        fmpq_addmul(volume, height, base);
    }
    fmpq_clear(height);
    fmpq_clear(base);
}

void crease_shape_volume(fmpq_t volume, const crease_shape *shape,
                         const crease_generators *generators)
{
    slong dim = shape->dim, count = generators->vertex_count;
    measure m = {.width = dim + 1,
                 .words = count / 64 + 1,
                 .vertices = crease_integers_new(count * (dim + 1))};
    crease_table_init(&m.faces, m.words);
    facets all = facets_new(&m, shape->count);
    all.count = shape->count;
    _fmpz_vec_set(all.rows, shape->halfspaces, shape->count * m.width);
    fmpz_t value;
    fmpz_init(value);
    for (slong v = 0; v < count; v++) {
        fmpz *vertex = m.vertices + v * m.width;
        _fmpq_vec_get_fmpz_vec_fmpz(vertex + 1, vertex, generators->vertices + v * dim, dim);
        for (slong k = 0; k < all.count; k++) {
            _fmpz_vec_dot(value, all.rows + k * m.width, vertex, m.width);
            all.sets[k * m.words + v / 64] |= (uint64_t)fmpz_is_zero(value) << v % 64;
        }
    }
    fmpz_clear(value);
    pyramids(volume, &m, &all, dim);
    facets_free(&all, &m);
    crease_rationals_free(m.volumes, m.faces.count);
    crease_table_clear(&m.faces);
    crease_integers_free(m.vertices, count * m.width);
}
