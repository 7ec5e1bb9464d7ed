/* Making a mesh from the cells that the walk delivers. */
#include "analysis/surface/mesh.h"

#include <math.h>
#include <string.h>

#include "base/budget.h"
#include "base/fail.h"
#include "base/memory.h"

typedef struct {
    crease_mesh *mesh;
    crease_level level;
    surface_tracer *tracer;
    double memory;
    crease_table vertices;
    crease_table
        shared; /* the facets that may come twice, and the side that each first came from */
    int8_t *sides;
    crease_table lower_edges;
    slong point_room, wall_room, start_room, corner_room, side_room;
} welder;

static crease_choice enter(void *context, crease_cursor *cursor)
{
    const welder *w = context;
    return crease_prove_sign(w->level.pruner, cursor) ? CREASE_SKIP : CREASE_DESCEND;
}

static crease_status leaf(void *context, crease_cursor *cursor, crease_error *err)
{
    return crease_trace_region(((welder *)context)->tracer, cursor, err);
}

static slong weld_vertex(welder *w, const surface_cell *cell, slong k)
{
    crease_mesh *mesh = w->mesh;
    const slong words = mesh->regions.words;
    const surface_vertex *vertex =
        (const surface_vertex *)(cell->words + (1 + cell->shared) * words +
                                 k * (VERTEX_HEAD_WORDS + words));
    const slong v = crease_table_insert(&w->vertices, vertex->key);
    if (v == mesh->counts[CREASE_MESH_VERTICES]) {
        mesh->counts[CREASE_MESH_VERTICES]++;
        mesh->points = crease_reserve(mesh->points, &w->point_room, v + 1, sizeof vertex->point);
        mesh->walls = crease_reserve(mesh->walls, &w->wall_room, v + 1, 1);
        memcpy(mesh->points + 3 * v, vertex->point, sizeof vertex->point);
        mesh->walls[v] = (uint8_t)vertex->key[0];
    }
    return v;
}

static bool is_repeat(welder *w, const surface_cell *cell)
{
    const slong known = w->shared.count;
    const slong k = crease_table_insert(&w->shared, cell->words + w->shared.words);
    w->sides = crease_reserve(w->sides, &w->side_room, k + 1, 1);
    w->mesh->counts[CREASE_MESH_TOUCHING_FACETS] += w->sides[k] == cell->side;
    w->sides[k] = (int8_t)cell->side;
    return k < known;
}

static void add_facet(welder *w, const surface_cell *cell)
{
    crease_mesh *mesh = w->mesh;
    const slong facet = mesh->counts[CREASE_MESH_FACETS]++, first = mesh->start[facet];
    mesh->start = crease_reserve(mesh->start, &w->start_room, facet + 2, sizeof(slong));
    mesh->start[facet + 1] = first + cell->count;
    mesh->corners =
        crease_reserve(mesh->corners, &w->corner_room, first + cell->count, sizeof(slong));
    for (slong k = 0; k < cell->count; k++)
        mesh->corners[first + k] = weld_vertex(w, cell, k);
    memcpy(crease_records_push(&mesh->regions), cell->words,
           (size_t)mesh->regions.words * sizeof(uint64_t));
}

/* A vertex comes with about one facet and two edges, and each list may be half empty. */
static crease_status check_size(const welder *w, crease_error *err)
{
    const slong vertices = w->vertices.count;
    const double bytes = (double)vertices * (400 + 32 * (double)w->vertices.words);
    if (bytes > w->memory || vertices > CREASE_MAX_TABLE / 8)
        return crease_fail(err, CREASE_ELIMIT,
                           "the mesh has at least %ld vertices, which take %s; give a smaller "
                           "`box` or more `memory`",
                           vertices, crease_size_in_words(bytes).text);
    return CREASE_OK;
}

static crease_status deliver(void *context, const void *record, size_t size, crease_error *err)
{
    (void)size;
    welder *w = context;
    const surface_cell *cell = record;
    const slong dim = w->level.net.dim;
    if (cell->dim == dim) {
        w->mesh->counts[CREASE_MESH_SOLID_REGIONS]++;
    } else if (cell->dim == dim - 1) {
        if (!cell->shared || !is_repeat(w, cell))
            add_facet(w, cell);
    } else {
        const slong from = weld_vertex(w, cell, 0);
        if (cell->dim == 1)
            crease_table_insert(&w->lower_edges,
                                &(uint64_t){mesh_pair(from, weld_vertex(w, cell, 1))});
    }
    return check_size(w, err);
}

/* A curve in a plane of three inputs gets its fixed coordinate back. */
static void embed(crease_mesh *mesh, const crease_domain *domain)
{
    if (domain->whole_net->dim != 3 || domain->net->dim != 2)
        return;
    const slong fixed = 3 - domain->input[0] - domain->input[1];
    const double value = crease_number_get_double(domain->whole_box->low + fixed);
    for (slong v = 0; v < mesh->counts[CREASE_MESH_VERTICES]; v++) {
        double *point = mesh->points + 3 * v;
        memmove(point + fixed + 1, point + fixed, (size_t)(2 - fixed) * sizeof(double));
        point[fixed] = value;
    }
}

static crease_status weld(welder *w, crease_error *err)
{
    crease_mesh *mesh = w->mesh = crease_alloc(1, sizeof *mesh);
    mesh->counts[CREASE_MESH_DIM] = w->level.net.dim;
    mesh->counts[CREASE_MESH_NEURONS] = w->level.first_lead;
    mesh->start = crease_reserve(NULL, &w->start_room, 1, sizeof(slong));
    mesh->regions = crease_records_new(w->level.net.neurons, 0);
    crease_table_init(&mesh->edges, 1);
    fmpq_init(mesh->area_lower);
    fmpq_init(mesh->area_upper);
    crease_table_init(&w->vertices, 1 + mesh->regions.words);
    crease_table_init(&w->shared, mesh->regions.words);
    crease_table_init(&w->lower_edges, 1);
    w->tracer = crease_tracer_new(&w->level);
    const crease_walk_options consumer = {
        .enter = enter, .leaf = leaf, .deliver = deliver, .context = w};
    crease_status status = crease_level_walk(&w->level, consumer, err);
    crease_tracer_free(w->tracer);
    crease_table_clear(&w->vertices);
    crease_table_clear(&w->shared);
    flint_free(w->sides);
    if (status == CREASE_OK || status == CREASE_ESTOPPED) {
        crease_mesh_survey(mesh, &w->lower_edges);
        crease_mesh_measure(mesh);
        embed(mesh, &w->level.domain);
    } else {
        crease_mesh_free(mesh);
        w->mesh = NULL;
    }
    crease_table_clear(&w->lower_edges);
    return status;
}

static crease_status check_domain(const crease_domain *domain, crease_error *err)
{
    const slong dim = domain->net->dim;
    if (dim != 2 && dim != 3)
        return crease_fail(err, CREASE_ESHAPE,
                           "a surface needs three free inputs and a curve two, not %ld%s", dim,
                           dim > 3 ? "; give a `slice`, or fix inputs in the `box`" : "");
    if (!domain->box)
        return crease_fail(err, CREASE_EINPUT, "a surface needs a box, such as `box=-1:1`");
    const crease_box *box = domain->whole_box;
    for (slong j = 0; j < 2 * box->dim; j++)
        if (!(fabs(crease_number_get_double((j % 2 ? box->high : box->low) + j / 2)) < 0x1p1000))
            return crease_fail(err, CREASE_ELIMIT, "a mesh's box must lie within 2^1000");
    return CREASE_OK;
}

crease_status crease_mesh_new(crease_mesh **mesh, const crease_net *net,
                              const crease_level_options *options, crease_error *err)
{
    CREASE_REQUIRE(mesh, err);
    welder w = {.memory = crease_memory_budget(options ? options->memory : 0)};
    crease_status status = crease_level_init(&w.level, net, options, LEVEL_LEAD_PER_CLASS, err);
    if (status == CREASE_OK)
        status = check_domain(&w.level.domain, err);
    if (status == CREASE_OK)
        status = weld(&w, err);
    crease_level_clear(&w.level);
    *mesh = w.mesh;
    return status;
}
