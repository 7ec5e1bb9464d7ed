/* What a finished mesh tells. */
#include "analysis/surface/mesh.h"

void crease_mesh_free(crease_mesh *mesh)
{
    if (!mesh)
        return;
    flint_free(mesh->points);
    flint_free(mesh->walls);
    flint_free(mesh->start);
    flint_free(mesh->corners);
    crease_records_clear(&mesh->regions);
    crease_table_clear(&mesh->edges);
    fmpq_clear(mesh->area_lower);
    fmpq_clear(mesh->area_upper);
    flint_free(mesh);
}

slong crease_mesh_count(const crease_mesh *mesh, crease_mesh_number number)
{
    return mesh && (unsigned)number <= CREASE_MESH_SOLID_REGIONS ? mesh->counts[number] : -1;
}

bool crease_mesh_is_manifold(const crease_mesh *mesh)
{
    return mesh && !mesh->counts[CREASE_MESH_SINGULAR_RIDGES] &&
           !mesh->counts[CREASE_MESH_PINCHED_VERTICES] && !mesh->counts[CREASE_MESH_LOOSE_EDGES] &&
           !mesh->counts[CREASE_MESH_LOOSE_VERTICES] && !mesh->counts[CREASE_MESH_SOLID_REGIONS];
}

const fmpq *crease_mesh_area_lower(const crease_mesh *mesh)
{
    return mesh ? mesh->area_lower : NULL;
}

const fmpq *crease_mesh_area_upper(const crease_mesh *mesh)
{
    return mesh ? mesh->area_upper : NULL;
}

const double *crease_mesh_vertices(const crease_mesh *mesh)
{
    return mesh ? mesh->points : NULL;
}

static bool has(const crease_mesh *mesh, crease_mesh_number number, slong index)
{
    return index >= 0 && index < crease_mesh_count(mesh, number);
}

slong crease_mesh_facet(const slong **vertices, const crease_mesh *mesh, slong facet)
{
    if (!vertices || !has(mesh, CREASE_MESH_FACETS, facet))
        return 0;
    *vertices = mesh->corners + mesh->start[facet];
    return mesh->start[facet + 1] - mesh->start[facet];
}

bool crease_mesh_facet_signs(int8_t *signs, const crease_mesh *mesh, slong facet)
{
    if (!signs || !has(mesh, CREASE_MESH_FACETS, facet))
        return false;
    crease_unpack(signs, crease_record(&mesh->regions, facet), mesh->counts[CREASE_MESH_NEURONS]);
    return true;
}

int crease_mesh_edge(slong vertices[2], const crease_mesh *mesh, slong edge)
{
    if (!vertices || !has(mesh, CREASE_MESH_EDGES, edge))
        return -1;
    mesh_ends(vertices, &mesh->edges, edge);
    if (edge >= mesh->edges.count - mesh->counts[CREASE_MESH_LOOSE_EDGES])
        return CREASE_EDGE_LOOSE;
    return mesh->walls[vertices[0]] & mesh->walls[vertices[1]] ? CREASE_EDGE_ON_WALL
                                                               : CREASE_EDGE_CREASE;
}
