/* Vertices, rays and lines by the double description method, in integers, for a region
 * whose engine does not know them.
 *
 * The polyhedron is the cone of the (w, w x), cut from all of R^(d+1) by w >= 0 and then by each
 * half-space. Its extreme rays with w > 0 are the vertices. */
#include "cell/cursor.h"

#include <string.h>

#include <flint/fmpz_vec.h>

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
        set_put(line.on, row, true);
    push(c, line);
}

/* Two rays span an edge if no third lies on all the rows that they share. */
static bool adjacent(uint64_t *shared, const cone *c, slong count, slong a, slong b)
{
    for (slong w = 0; w < c->words; w++)
        shared[w] = c->rays[a].on[w] & c->rays[b].on[w];
    if (set_size(shared, c->words) < c->width - c->line_count - 2)
        return false;
    for (slong k = 0; k < count; k++)
        if (k != a && k != b && set_contains(c->rays[k].on, shared, c->words))
            return false;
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

static void cut(cone *c, const fmpz *row, bool lines_only)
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
    else if (!lines_only)
        cut_rays(c);
    for (slong k = 0; k < c->count; k++)
        if (fmpz_is_zero(product(c->rays + k)))
            set_put(c->rays[k].on, c->rows_done, true);
    c->rows_done++;
}

/* Each line ends with a non-zero entry at an input of its own, at which all else is 0. */
static void keep_lines(crease_cursor *cursor, const cone *c)
{
    crease_lineality *lineality = &cursor->lineality;
    *lineality = (crease_lineality){c->line_count, crease_integers_new(c->line_count * c->width),
                                    crease_alloc(cursor->dim, sizeof(slong))};
    bool *own = crease_alloc(c->width, sizeof(bool));
    for (slong k = 0; k < c->line_count; k++) {
        _fmpz_vec_set(lineality->lines + k * c->width, c->lines[k].entries, c->width);
        slong last = cursor->dim;
        while (fmpz_is_zero(c->lines[k].entries + last))
            last--;
        own[last] = true;
    }
    for (slong j = 0, count = 0; j < cursor->dim; j++)
        if (!own[1 + j])
            lineality->kept[count++] = j;
    flint_free(own);
}

/* Row 0 of the cone is the wall at infinity, and row 1 + p is plane p. */
static void keep_generator(crease_cursor *cursor, const cone *c, const ray *r)
{
    crease_incidence *incidence = &cursor->incidence;
    uint64_t *on = incidence->on + incidence->count * incidence->words;
    memset(on, 0, (size_t)incidence->words * sizeof(uint64_t));
    for (slong row = set_next(r->on, c->words, 0); row >= 0;
         row = set_next(r->on, c->words, row + 1))
        set_put(on, row ? row - 1 : cursor->region.degree, true);
    _fmpz_vec_swap(cursor->exact + incidence->count++ * c->width, r->entries, c->width);
}

static void keep_generators(crease_cursor *cursor, const cone *c)
{
    crease_incidence *incidence = &cursor->incidence;
    cursor->known |= KNOWN_EXACT;
    cursor->exact =
        crease_reserve(cursor->exact, &cursor->exact_capacity, c->count * c->width, sizeof(fmpz));
    incidence->on = cursor_take(cursor, c->count * incidence->words, sizeof(uint64_t));
    incidence->rank = cursor->dim - c->line_count;
    incidence->count = 0;
    for (slong k = 0; k < c->count; k++)
        if (!set_has(c->rays[k].on, 0))
            keep_generator(cursor, c, c->rays + k);
    incidence->vertices = incidence->count;
    for (slong k = 0; k < c->count; k++)
        if (set_has(c->rays[k].on, 0))
            keep_generator(cursor, c, c->rays + k);
}

bool crease_cursor_find_hull(crease_cursor *cursor, bool lines_only)
{
    const slong dim = cursor->dim;
    const slong planes = crease_cursor_planes(cursor) - !cursor->scene->domain.box;
    cone c = {.width = dim + 1,
              .words = planes / 64 + 1,
              .lines = crease_alloc(dim, sizeof(ray)),
              .rows_done = 1};
    push(&c, new_ray(&c));
    fmpz_one(c.rays->entries);
    for (; c.line_count < dim; c.line_count++) {
        c.lines[c.line_count] = new_ray(&c);
        fmpz_one(c.lines[c.line_count].entries + c.line_count + 1);
    }
    fmpz *row = crease_integers_new(c.width);
    for (slong p = 0; p < planes && c.count <= CREASE_MAX_VERTICES; p++) {
        crease_cursor_plane_row(row, cursor, p);
        crease_make_primitive(row, c.width);
        cut(&c, row, lines_only);
    }
    crease_integers_free(row, c.width);
    bool fits = c.count <= CREASE_MAX_VERTICES;
    if (fits && !cursor->lineality.kept)
        keep_lines(cursor, &c);
    if (fits && !lines_only)
        keep_generators(cursor, &c);
    for (slong k = 0; k < c.count + c.line_count; k++)
        free_ray(k < c.count ? c.rays + k : c.lines + (k - c.count));
    flint_free(c.rays);
    flint_free(c.lines);
    return fits;
}
