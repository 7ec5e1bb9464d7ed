/* Vertices, rays and lines by the double description method, in integers.
 *
 * The polyhedron is the cone of the (w, w x), cut from all of R^(d+1) by w >= 0 and then by each
 * half-space. Its extreme rays with w > 0 are the vertices. */
#include "analysis/regions/shape.h"

#include <stdlib.h>
#include <string.h>

#include <flint/fmpz_vec.h>

#include "base/fail.h"
#include "base/memory.h"
#include "exact/echelon.h"

typedef struct {
    slong width;
    fmpz *entries; /* and after them, the product with the current row */
    uint64_t *on;  /* the rows so far that vanish on it */
} ray;

typedef struct {
    slong width, words, rows_done;
    slong line_count, count, capacity;
    ray *lines, *rays;
} cone;

static ray new_ray(const cone *c)
{
    return (ray){c->width, crease_integers_new(c->width + 1),
                 crease_alloc(c->words, sizeof(uint64_t))};
}

static void free_ray(ray *r)
{
    crease_integers_free(r->entries, r->width + 1);
    flint_free(r->on);
}

static fmpz *product(const ray *r)
{
    return r->entries + r->width;
}

static void push(cone *c, ray r)
{
    c->rays = crease_reserve(c->rays, &c->capacity, c->count + 1, sizeof(ray));
    c->rays[c->count++] = r;
}

static void mark(uint64_t *on, slong row)
{
    on[row / 64] |= (uint64_t)1 << row % 64;
}

/* Sets result, which may be `from`, to the point of the current row between from and positive. */
static void meet(ray *result, const ray *from, const ray *positive)
{
    _fmpz_vec_scalar_mul_fmpz(result->entries, from->entries, from->width, product(positive));
    _fmpz_vec_scalar_submul_fmpz(result->entries, positive->entries, from->width, product(from));
    fmpz_zero(product(result));
    crease_make_primitive(result->entries, from->width);
}

/* A line that crosses the row becomes a ray, and everything else slides along it onto the row. */
static void cut_line(cone *c, slong crossing)
{
    ray line = c->lines[crossing];
    memmove(c->lines + crossing, c->lines + crossing + 1,
            (size_t)(--c->line_count - crossing) * sizeof(ray));
    if (fmpz_sgn(product(&line)) < 0)
        _fmpz_vec_neg(line.entries, line.entries, c->width + 1);
    for (slong k = 0; k < c->line_count; k++)
        meet(c->lines + k, c->lines + k, &line);
    for (slong k = 0; k < c->count; k++)
        meet(c->rays + k, c->rays + k, &line);
    for (slong row = 0; row < c->rows_done; row++)
        mark(line.on, row);
    push(c, line);
}

/* Two rays span an edge if no third lies on all the rows that they share. */
static bool adjacent(uint64_t *shared, const cone *c, slong count, slong a, slong b)
{
    slong size = 0;
    for (slong w = 0; w < c->words; w++) {
        shared[w] = c->rays[a].on[w] & c->rays[b].on[w];
        size += __builtin_popcountll(shared[w]);
    }
    if (size < c->width - c->line_count - 2)
        return false;
    for (slong k = 0; k < count; k++) {
        slong w = 0;
        while (w < c->words && !(shared[w] & ~c->rays[k].on[w]))
            w++;
        if (w == c->words && k != a && k != b)
            return false;
    }
    return true;
}

static void cut_rays(cone *c)
{
    slong count = c->count, kept = 0;
    ray fresh = new_ray(c);
    for (slong a = 0; a < count && c->count <= CREASE_MAX_VERTICES; a++) {
        for (slong b = 0; fmpz_sgn(product(c->rays + a)) < 0 && b < count; b++) {
            if (fmpz_sgn(product(c->rays + b)) > 0 && adjacent(fresh.on, c, count, a, b)) {
                meet(&fresh, c->rays + a, c->rays + b);
                push(c, fresh);
                fresh = new_ray(c);
            }
        }
    }
    free_ray(&fresh);
    if (c->count > CREASE_MAX_VERTICES)
        return;
    for (slong k = 0; k < c->count; k++) {
        if (fmpz_sgn(product(c->rays + k)) < 0)
            free_ray(c->rays + k);
        else
            c->rays[kept++] = c->rays[k];
    }
    c->count = kept;
}

static void cut(cone *c, const fmpz *row)
{
    slong crossing = -1;
    for (slong k = c->line_count - 1; k >= 0; k--) {
        _fmpz_vec_dot(product(c->lines + k), c->lines[k].entries, row, c->width);
        if (!fmpz_is_zero(product(c->lines + k)))
            crossing = k;
    }
    for (slong k = 0; k < c->count; k++)
        _fmpz_vec_dot(product(c->rays + k), c->rays[k].entries, row, c->width);
    if (crossing >= 0)
        cut_line(c, crossing);
    else
        cut_rays(c);
    for (slong k = 0; k < c->count; k++)
        if (fmpz_is_zero(product(c->rays + k)))
            mark(c->rays[k].on, c->rows_done);
    c->rows_done++;
}

/* Vertices first, then by coordinates. */
static int by_position(const void *first, const void *second)
{
    const fmpz *a = ((const ray *)first)->entries, *b = ((const ray *)second)->entries;
    int order = fmpz_sgn(b) - fmpz_sgn(a);
    fmpz_t difference;
    fmpz_init(difference);
    for (slong j = 1; !order && j < ((const ray *)first)->width; j++) {
        fmpz_mul(difference, a + j, b);
        fmpz_submul(difference, b + j, a);
        order = fmpz_is_zero(a) ? fmpz_cmp(a + j, b + j) : fmpz_sgn(difference);
    }
    fmpz_clear(difference);
    return order;
}

static fmpq *coordinates(const ray *rays, slong count, slong dim)
{
    fmpq *result = crease_rationals_new(count * dim);
    const fmpz one = 1;
    for (slong k = 0; k < count; k++)
        for (slong j = 0; j < dim; j++)
            fmpq_set_fmpz_frac(result + k * dim + j, rays[k].entries + j + 1,
                               fmpz_is_zero(rays[k].entries) ? &one : rays[k].entries);
    return result;
}

static void write_generators(crease_generators *generators, cone *c)
{
    slong vertices = 0, dim = generators->dim;
    qsort(c->rays, (size_t)c->count, sizeof(ray), by_position);
    while (vertices < c->count && !fmpz_is_zero(c->rays[vertices].entries))
        vertices++;
    *generators =
        (crease_generators){.dim = dim,
                            .vertex_count = vertices,
                            .ray_count = c->count - vertices,
                            .line_count = c->line_count,
                            .vertices = coordinates(c->rays, vertices, dim),
                            .rays = coordinates(c->rays + vertices, c->count - vertices, dim),
                            .lines = coordinates(c->lines, c->line_count, dim)};
}

crease_status crease_shape_generators(crease_generators *generators, const crease_shape *shape,
                                      crease_error *err)
{
    *generators = (crease_generators){.dim = shape->dim};
    slong most = shape->box ? CREASE_MAX_CORNER_DIM : CREASE_MAX_LINE_DIM;
    if (shape->dim > most)
        return crease_fail(err, CREASE_ELIMIT,
                           "vertices and volumes%s are limited to %ld inputs, not %ld; use "
                           "--slice or --from-layer",
                           shape->box ? " on a box" : "", most, shape->dim);
    cone c = {.width = shape->dim + 1,
              .words = shape->count / 64 + 1,
              .lines = crease_alloc(shape->dim, sizeof(ray)),
              .rows_done = 1};
    push(&c, new_ray(&c));
    fmpz_one(c.rays->entries);
    for (; c.line_count < shape->dim; c.line_count++) {
        c.lines[c.line_count] = new_ray(&c);
        fmpz_one(c.lines[c.line_count].entries + c.line_count + 1);
    }
    for (slong i = 0; i < shape->count && c.count <= CREASE_MAX_VERTICES; i++)
        cut(&c, shape->halfspaces + i * c.width);
    bool fits = c.count <= CREASE_MAX_VERTICES;
    if (fits)
        write_generators(generators, &c);
    for (slong k = 0; k < c.count + c.line_count; k++)
        free_ray(k < c.count ? c.rays + k : c.lines + (k - c.count));
    flint_free(c.rays);
    flint_free(c.lines);
    return fits ? CREASE_OK
                : crease_fail(err, CREASE_ELIMIT, "listing a region takes more than %d vertices",
                              CREASE_MAX_VERTICES);
}

void crease_generators_clear(crease_generators *generators)
{
    crease_rationals_free(generators->vertices, generators->vertex_count * generators->dim);
    crease_rationals_free(generators->rays, generators->ray_count * generators->dim);
    crease_rationals_free(generators->lines, generators->line_count * generators->dim);
}
