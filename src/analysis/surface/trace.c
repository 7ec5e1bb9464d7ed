/* The cells of f = 0 on the boundary of one region.
 *
 * Where a lead alone vanishes on a facet, f changes its sign there, and the positive region tells
 * of it. Any other facet is told of from each side on which f is not zero. Lower cells are told of
 * only where they might lie in no facet. */
#include "analysis/surface/mesh.h"

#include <string.h>

#include "base/bits.h"
#include "base/memory.h"

typedef struct {
    const crease_level *level;
    crease_cursor *cursor;
    const crease_region *region;
    int side;
    slong words, vertex_count;
    uint64_t *packed;
    int8_t *signs;
    slong *ring, ring_capacity;
    char apart[64]; /* no two threads write to one cache line */
} stand;

struct surface_tracer {
    const crease_level *level;
    stand *stands;
};

surface_tracer *crease_tracer_new(const crease_level *level)
{
    surface_tracer *tracer = crease_alloc(1, sizeof *tracer);
    *tracer = (surface_tracer){level, crease_alloc(level->workers, sizeof(stand))};
    const slong words = crease_packed_words(level->net.neurons);
    for (int w = 0; w < level->workers; w++)
        tracer->stands[w] = (stand){.level = level,
                                    .words = words,
                                    .packed = crease_alloc(words, sizeof(uint64_t)),
                                    .signs = crease_alloc(level->net.neurons, 1)};
    return tracer;
}

void crease_tracer_free(surface_tracer *tracer)
{
    for (int w = 0; w < tracer->level->workers; w++) {
        flint_free(tracer->stands[w].packed);
        flint_free(tracer->stands[w].signs);
        flint_free(tracer->stands[w].ring);
    }
    flint_free(tracer->stands);
    flint_free(tracer);
}

static uint64_t *put_signs(uint64_t *at, const stand *s)
{
    return memcpy(at, s->packed, (size_t)s->words * sizeof(uint64_t));
}

static void put_vertex(surface_vertex *vertex, const stand *s, slong v)
{
    const slong dim = s->level->net.dim, words = (s->level->net.neurons + 63) / 64;
    crease_surface_point(vertex->point, s->cursor, dim, v);
    vertex->key[0] = 0;
    for (slong wall = 0; wall < 2 * dim; wall++)
        set_put(vertex->key, wall, crease_cursor_on_plane(s->cursor, v, s->region->degree + wall));
    uint64_t *signs = put_signs(vertex->key + 1, s);
    const uint64_t *zeros = crease_cursor_zeros(s->cursor, v);
    for (slong i = set_next(zeros, words, 0); i >= 0; i = set_next(zeros, words, i + 1))
        crease_packed_set(signs, i, 0);
}

/* `shared` is the number of a facet that another region may tell of too, or -1. */
static void emit(const stand *s, slong dim, const slong *vertices, slong count, slong shared)
{
    const slong head = (shared >= 0 ? 2 : 1) * s->words, stride = VERTEX_HEAD_WORDS + s->words;
    surface_cell *cell = crease_cursor_emit(
        s->cursor, sizeof(surface_cell) + (size_t)(head + count * stride) * sizeof(uint64_t));
    *cell = (surface_cell){(int32_t)dim, (int32_t)count, s->side, shared >= 0};
    put_signs(cell->words, s);
    if (shared >= 0) {
        uint64_t *signs = put_signs(cell->words + s->words, s);
        for (slong k = s->region->facet_start[shared]; k < s->region->facet_start[shared + 1]; k++)
            crease_packed_set(signs, s->region->facet_zeros[k], 0);
    }
    for (slong k = 0; k < count; k++)
        put_vertex((surface_vertex *)(cell->words + head + k * stride), s, vertices[k]);
}

/* Two vertices of a polygon are neighbours when another plane holds both. */
static bool share_edge(const stand *s, slong facet, slong a, slong b)
{
    for (slong p = 0, planes = crease_cursor_planes(s->cursor); p < planes; p++)
        if (p != facet && crease_cursor_on_plane(s->cursor, a, p) &&
            crease_cursor_on_plane(s->cursor, b, p))
            return true;
    return false;
}

static void swap(slong *a, slong *b)
{
    slong held = *a;
    *a = *b;
    *b = held;
}

/* Lists a facet's vertices in s->ring, in the order of crease_mesh_facet. Returns their number. */
static slong order_facet(stand *s, slong facet)
{
    const slong dim = s->level->net.dim;
    slong *ring = s->ring =
        crease_reserve(s->ring, &s->ring_capacity, s->vertex_count, sizeof(slong));
    slong count = 0, simplex[4];
    for (slong v = 0; v < s->vertex_count; v++)
        *(crease_cursor_on_plane(s->cursor, v, facet) ? ring + count++ : simplex + dim) = v;
    for (slong k = 1; count > 3 && k < count - 1; k++) {
        slong next = k;
        while (next < count - 1 && !share_edge(s, facet, ring[k - 1], ring[next]))
            next++;
        swap(ring + k, ring + next);
    }
    memcpy(simplex, ring, (size_t)dim * sizeof(slong));
    /* A positive simplex has its last vertex above a polygon, but to the left of a segment. */
    if (crease_surface_orientation(s->cursor, dim, simplex) != (dim == 3 ? s->side : -s->side))
        for (slong k = 0; k < count / 2; k++)
            swap(ring + k, ring + count - 1 - k);
    return count;
}

/* Whether f vanishes on a facet. */
static bool is_level(const stand *s, slong facet)
{
    const slong first = s->level->first_lead, *start = s->region->facet_start;
    if (s->region->facet_zeros[start[facet + 1] - 1] < first)
        return false;
    memcpy(s->signs + first, s->region->signs + first, (size_t)(s->level->net.neurons - first));
    for (slong k = start[facet]; k < start[facet + 1]; k++)
        s->signs[s->region->facet_zeros[k]] = 0;
    return crease_level_sign(s->level, s->signs) == 0;
}

static bool is_sole_zero(const crease_region *region, slong neuron)
{
    for (slong f = 0; f < region->degree; f++)
        if (region->facet_zeros[region->facet_start[f]] == neuron)
            return region->facet_start[f + 1] == region->facet_start[f] + 1;
    return false;
}

/* Whether each lead that vanishes on the closure is alone on a facet. If all the regions round a
 * cell of f = 0 are so, crossing such facets leads to a positive one, with a facet that holds it.
 */
static bool is_plain(const stand *s)
{
    const slong words = (s->level->net.neurons + 63) / 64;
    for (slong v = 0; v < s->vertex_count; v++) {
        const uint64_t *zeros = crease_cursor_zeros(s->cursor, v);
        for (slong i = s->level->first_lead; (i = set_next(zeros, words, i)) >= 0; i++)
            if (!is_sole_zero(s->region, i))
                return false;
    }
    return true;
}

static bool emit_lower(void *context, const crease_face *face)
{
    const stand *s = context;
    if (crease_face_dim(face) >= s->level->net.dim - 1 || crease_face_on_wall(face))
        return true;
    crease_face_signs(s->signs, face);
    const slong *vertices;
    slong count = crease_face_generators(&vertices, face);
    if (crease_level_sign(s->level, s->signs) == 0)
        emit(s, crease_face_dim(face), vertices, count, -1);
    return true;
}

static void emit_facets(stand *s)
{
    const slong *start = s->region->facet_start, first = s->level->first_lead;
    /* Beyond a facet of a negative region f is not positive if some lead is zero throughout. */
    const bool tied = memchr(s->region->signs + first, 0, (size_t)(s->level->net.neurons - first));
    for (slong f = 0; f < s->region->degree; f++) {
        const bool crossing = !tied && start[f + 1] == start[f] + 1;
        if ((s->side > 0 || !crossing) && is_level(s, f)) {
            slong count = order_facet(s, f);
            emit(s, s->level->net.dim - 1, s->ring, count, crossing ? -1 : f);
        }
    }
}

crease_status crease_trace_region(surface_tracer *tracer, crease_cursor *cursor, crease_error *err)
{
    const crease_level *level = tracer->level;
    if (!crease_level_may_touch(level, cursor))
        return CREASE_OK;
    stand *s = tracer->stands + crease_cursor_worker(cursor);
    s->cursor = cursor;
    s->region = crease_cursor_region(cursor);
    s->side = crease_level_sign(level, s->region->signs);
    crease_status status =
        crease_cursor_generators(NULL, &s->vertex_count, cursor, CREASE_VERTICES, err);
    const bool plain = status != CREASE_OK || is_plain(s);
    if (status != CREASE_OK || (plain && s->side < 0))
        return status;
    crease_pack(s->packed, s->region->signs, level->net.neurons);
    if (s->side == 0) {
        emit(s, level->net.dim, NULL, 0, -1);
        return CREASE_OK;
    }
    emit_facets(s);
    return plain ? CREASE_OK
                 : crease_cursor_faces(cursor, CREASE_FACES_ON_WALLS, emit_lower, s, err);
}
