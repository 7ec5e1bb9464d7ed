/* A face is the hull of the vertices and rays on it, so their sum is in its relative interior. The
 * faces below it come from cutting with one more facet; a face is reached only through the earliest
 * facet that is new to it, and so once. */
#include "analysis/claims/faces.h"

#include <flint/fmpq_vec.h>
#include <flint/fmpz_mat.h>
#include <flint/fmpz_vec.h>

#include "base/memory.h"

enum { VERTEX_DIM = 8 };

typedef struct {
    const crease_shape *shape;
    slong width, count, vertex_count;
    slong halfspaces; /* the facets, then every wall: a face can lie on a redundant one */
    fmpz *generators; /* vertices and then rays, as `width` integers each, the denominator first */
    bool *incident;   /* per half-space and generator */
    bool *barred;     /* per half-space: a wall, or a facet whose faces another region owns */
    bool *on_facet;
    fmpz *point;
    crease_cell_visitor visit;
    void *context;
} lattice;

void crease_face_finder_init(crease_face_finder *finder, const crease_row_maker *maker,
                             const crease_space *space, const crease_box *box)
{
    crease_shape_init(&finder->shape, maker, box);
    finder->probe = crease_probe_new(space);
    finder->vertex_dim = VERTEX_DIM;
}

void crease_face_finder_clear(crease_face_finder *finder)
{
    crease_shape_clear(&finder->shape);
    crease_probe_free(finder->probe);
}

static void set_generators(lattice *l, const crease_generators *found)
{
    l->vertex_count = found->vertex_count;
    l->count = found->vertex_count + found->ray_count;
    l->generators = crease_integers_new(l->count * l->width);
    for (slong g = 0; g < l->count; g++) {
        fmpz *generator = l->generators + g * l->width;
        const fmpq *from = g < l->vertex_count ? found->vertices + g * found->dim
                                               : found->rays + (g - l->vertex_count) * found->dim;
        _fmpq_vec_get_fmpz_vec_fmpz(generator + 1, generator, from, found->dim);
        if (g >= l->vertex_count)
            fmpz_zero(generator);
    }
}

static bool leads_negative(const fmpz *normal)
{
    while (fmpz_is_zero(normal))
        normal++;
    return fmpz_sgn(normal) < 0;
}

static void set_incidences(lattice *l, bool owned)
{
    const crease_shape *shape = l->shape;
    l->halfspaces = shape->degree + (shape->box ? 2 * shape->dim : 0);
    l->incident = crease_alloc(l->halfspaces * l->count, sizeof(bool));
    l->barred = crease_alloc(l->halfspaces, sizeof(bool));
    l->on_facet = crease_alloc(l->halfspaces, sizeof(bool));
    fmpz *wall = crease_integers_new(l->width);
    for (slong h = 0; h < l->halfspaces; h++) {
        if (h >= shape->degree)
            crease_wall_row(wall, shape->box, h - shape->degree);
        const fmpz *row = h < shape->degree ? shape->halfspaces + h * l->width : wall;
        l->barred[h] = h >= shape->degree || (owned && leads_negative(row + 1));
        for (slong g = 0; g < l->count; g++) {
            _fmpz_vec_dot(l->point, row, l->generators + g * l->width, l->width);
            l->incident[h * l->count + g] = fmpz_is_zero(l->point);
        }
    }
    crease_integers_free(wall, l->width);
}

static slong rank_of_facets(const lattice *l)
{
    fmpz_mat_t rows;
    fmpz_mat_init(rows, l->shape->degree, l->width);
    for (slong f = 0; f < l->shape->degree; f++)
        for (slong j = 0; l->on_facet[f] && j < l->width; j++)
            fmpz_set(fmpz_mat_entry(rows, f, j), l->shape->halfspaces + f * l->width + j);
    slong rank = fmpz_mat_rank(rows);
    fmpz_mat_clear(rows);
    return rank;
}

/* Lists the half-spaces that hold all these generators and are not yet in on_facet. Returns their
 * number, or 0 if one of them is barred or comes before `first`. */
static slong new_facets(slong *facets, const lattice *l, const slong *members, slong size,
                        slong first)
{
    slong found = 0;
    for (slong h = 0; h < l->halfspaces; h++) {
        bool holds_all = !l->on_facet[h];
        for (slong i = 0; holds_all && i < size; i++)
            holds_all = l->incident[h * l->count + members[i]];
        if (holds_all && (h < first || l->barred[h]))
            return 0;
        if (holds_all)
            facets[found++] = h;
    }
    return found;
}

static bool descend(lattice *l, const slong *members, slong size, slong dim, slong first)
{
    _fmpz_vec_zero(l->point, l->width);
    for (slong i = 0; i < size; i++)
        _fmpz_vec_add(l->point, l->point, l->generators + members[i] * l->width, l->width);
    bool going = l->visit(l->context, &(crease_cell){dim, l->on_facet, l->point});
    slong *kept = crease_alloc(size + l->halfspaces, sizeof(slong)), *facets = kept + size;
    for (slong f = first; going && f < l->shape->degree; f++) {
        slong count = 0;
        for (slong i = 0; i < size && !l->on_facet[f] && !l->barred[f]; i++)
            if (l->incident[f * l->count + members[i]])
                kept[count++] = members[i];
        /* Rays alone are a face at infinity. */
        slong added =
            count > 0 && kept[0] < l->vertex_count ? new_facets(facets, l, kept, count, f) : 0;
        for (slong i = 0; i < added; i++)
            l->on_facet[facets[i]] = true;
        /* With one new facet no face lies between the two, so the dimension falls by one. */
        if (added > 0)
            going = descend(l, kept, count,
                            added == 1 ? dim - 1 : l->shape->dim - rank_of_facets(l), f + 1);
        for (slong i = 0; i < added; i++)
            l->on_facet[facets[i]] = false;
    }
    flint_free(kept);
    return going;
}

static bool visit_by_vertices(lattice *l, const crease_generators *found, bool owned)
{
    set_generators(l, found);
    set_incidences(l, owned);
    slong *all = crease_alloc(l->count, sizeof(slong));
    for (slong g = 0; g < l->count; g++)
        all[g] = g;
    bool going = descend(l, all, l->count, l->shape->dim, 0);
    flint_free(all);
    crease_integers_free(l->generators, l->count * l->width);
    flint_free(l->incident);
    flint_free(l->barred);
    flint_free(l->on_facet);
    return going;
}

static bool pass_on(void *context, const crease_probe_face *face)
{
    lattice *l = context;
    _fmpq_vec_get_fmpz_vec_fmpz(l->point + 1, l->point, face->point, l->width - 1);
    return l->visit(l->context, &(crease_cell){face->dim, face->on_facet, l->point});
}

bool crease_visit_faces(crease_face_finder *finder, const crease_region *region, bool owned,
                        crease_cell_visitor visit, void *context)
{
    crease_shape *shape = &finder->shape;
    lattice l = {.shape = shape,
                 .width = shape->dim + 1,
                 .point = crease_integers_new(shape->dim + 1),
                 .visit = visit,
                 .context = context};
    crease_generators found = {0};
    bool listed = shape->dim <= finder->vertex_dim;
    if (listed) {
        crease_shape_set(shape, region);
        listed = crease_shape_generators(&found, shape, NULL) == CREASE_OK;
    }
    if (!listed)
        crease_probe_load(finder->probe, region->signs);
    bool going = listed ? visit_by_vertices(&l, &found, owned)
                        : crease_probe_faces(finder->probe, owned, pass_on, &l);
    crease_generators_clear(&found);
    crease_integers_free(l.point, l.width);
    return going;
}
