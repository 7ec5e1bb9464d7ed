/* A region's volume as a ball. Each face is the union of pyramids from its first vertex over its
 * facets, which ends in simplices. Their determinants are taken LANES at a time. */
#include "cell/cursor.h"

#include <string.h>

#include "base/fail.h"

/* The simplices number about dim!, and past this the exact method's 3^dim faces are quicker. */
enum { MAX_DIM = 7 };

typedef struct {
    crease_cursor *cursor;
    const crease_wide_kernel *kernel;
    int dim, waiting;
    size_t all_columns;  /* as a set */
    crease_wides *edges; /* from vertex 0, which all the simplices share, to each vertex */
    crease_wides *matrix, *minors, total;
    slong corners[MAX_DIM + 1];
} triangulation;

static const crease_wide one = {1, 0, WIDE_FLOOR}, minus_one = {-1, 0, WIDE_FLOOR};

static crease_wides *zero_wides(crease_cursor *cursor, slong count)
{
    return memset(cursor_take(cursor, count, sizeof(crease_wides)), 0,
                  (size_t)count * sizeof(crease_wides));
}

static void find_edges(triangulation *t)
{
    const crease_wide *vertices = t->cursor->wides[CREASE_VERTICES];
    const slong count = t->cursor->incidence.count, blocks = wide_blocks(count * t->dim);
    crease_wides *apex = zero_wides(t->cursor, blocks);
    t->edges = zero_wides(t->cursor, blocks);
    for (slong v = 0, at = 0; v < count; v++)
        for (int j = 0; j < t->dim; j++, at++) {
            wide_put(t->edges, (size_t)at, vertices[at]);
            wide_put(apex, (size_t)at, vertices[j]);
        }
    t->kernel->add_rows(t->edges, count * t->dim, &(crease_wide_term){&minus_one, apex}, 1);
}

static void add_waiting(triangulation *t)
{
    t->kernel->minors(t->minors, t->matrix, t->dim, t->dim, t->waiting);
    crease_wides sizes = {0};
    for (size_t lane = 0; lane < (size_t)t->waiting; lane++)
        wide_put(&sizes, lane, wide_absolute(wide_get(t->minors + t->all_columns, lane)));
    t->kernel->add_rows(&t->total, LANES, &(crease_wide_term){&one, &sizes}, 1);
    t->waiting = 0;
}

static void add_simplex(triangulation *t)
{
    const size_t lane = (size_t)t->waiting++ % LANES;
    crease_wides *entry = t->matrix;
    for (int r = 0; r < t->dim; r++)
        for (int j = 0; j < t->dim; j++)
            wide_put(entry++, lane, wide_get(t->edges, (size_t)(t->corners[r] * t->dim + j)));
    if (t->waiting == LANES)
        add_waiting(t);
}

/* The face's facets are cut by some of `planes`. It fills corners[0 .. dim]. */
static void triangulate(triangulation *t, const uint64_t *face, int dim, const slong *planes,
                        slong count)
{
    crease_cursor *cursor = t->cursor;
    const slong words = cursor->member_words, apex = set_next(face, words, 0);
    t->corners[dim] = apex;
    if (set_size(face, words) == dim + 1) {
        for (int k = dim - 1; k >= 0; k--)
            t->corners[k] = set_next(face, words, t->corners[k + 1] + 1);
        add_simplex(t);
        return;
    }
    const crease_arena mark = cursor->arena;
    slong *facets = cursor_take(cursor, count, sizeof(slong));
    count = crease_cursor_facets_of(facets, cursor, face, planes, count);
    for (slong k = 0; k < count; k++)
        facets[k] = planes[facets[k]];
    for (slong k = 0; k < count; k++)
        if (!set_has(cursor->members + facets[k] * words, apex))
            triangulate(t, crease_cursor_members_on(cursor, face, facets[k]), dim - 1, facets,
                        count);
    cursor->arena = mark;
}

/* The sum of the lanes, over dim!. */
static crease_wide total_volume(const triangulation *t)
{
    crease_wides lanes[LANES] = {0}, sum = {0}, factorial = {0};
    crease_wide_term terms[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        wide_put(lanes + lane, 0, wide_get(&t->total, lane));
        terms[lane] = (crease_wide_term){&one, lanes + lane};
    }
    double product = 1;
    for (int k = 2; k <= t->dim; k++)
        product *= k;
    wide_put(&factorial, 0, wide_integer(product));
    t->kernel->add_rows(&sum, 1, terms, LANES);
    t->kernel->divide(&sum, 1, &factorial, 1);
    return wide_get(&sum, 0);
}

static crease_ball triangulated_volume(crease_cursor *cursor)
{
    const crease_ball *vertices;
    slong count;
    crease_cursor_generators(&vertices, &count, cursor, CREASE_VERTICES, NULL);
    const crease_arena mark = cursor->arena;
    const int dim = (int)cursor->dim;
    triangulation t = {.cursor = cursor,
                       .kernel = cursor->scene->weights.kernel,
                       .dim = dim,
                       .all_columns = ((size_t)1 << dim) - 1,
                       .matrix = zero_wides(cursor, dim * dim),
                       .minors = cursor_take(cursor, 1 << dim, sizeof(crease_wides))};
    find_edges(&t);
    triangulate(&t, crease_cursor_all_members(cursor), dim, crease_cursor_all_planes(cursor),
                crease_cursor_planes(cursor));
    if (t.waiting > 0)
        add_waiting(&t);
    cursor->arena = mark;
    return ball_from_wide(total_volume(&t));
}

crease_status crease_cursor_measurable(crease_cursor *cursor, crease_error *err)
{
    if (!crease_cursor_region(cursor)->bounded)
        return crease_fail(err, CREASE_EINPUT, "the region is unbounded");
    crease_status status = crease_cursor_incidence(cursor, err);
    if (status == CREASE_OK)
        crease_cursor_members(cursor);
    return status;
}

crease_status crease_cursor_volume(crease_ball *volume, crease_cursor *cursor, crease_error *err)
{
    crease_status status = crease_cursor_measurable(cursor, err);
    if (status != CREASE_OK)
        return status;
    if (cursor->dim >= 1 && cursor->dim <= MAX_DIM) {
        *volume = triangulated_volume(cursor);
        if (isfinite(volume->radius))
            return CREASE_OK;
    }
    fmpq_t exact;
    fmpq_init(exact);
    status = crease_cursor_exact_volume(exact, cursor, err);
    *volume = crease_ball_from(exact);
    fmpq_clear(exact);
    return status;
}
