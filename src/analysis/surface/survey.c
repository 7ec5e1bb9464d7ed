/* A mesh's edges, its components, and the places where it is no manifold. */
#include "analysis/surface/mesh.h"

#include "base/memory.h"
#include "base/partition.h"

static void count_ridge(crease_mesh *mesh, slong facets, bool on_wall)
{
    mesh->counts[CREASE_MESH_OPEN_RIDGES] += facets % 2;
    mesh->counts[CREASE_MESH_SINGULAR_RIDGES] += facets > 2 || (facets == 1 && !on_wall);
}

/* The first polygon's corners at the two ends of an edge, the lesser vertex first. */
typedef struct {
    slong facets, corners[2];
} edge_use;

/* Corners at a vertex are in one fan when their polygons are linked by edges through it. */
static void count_pinches(crease_mesh *mesh, const slong *fans)
{
    slong *fan_counts = crease_alloc(mesh->counts[CREASE_MESH_VERTICES], sizeof(slong));
    for (slong c = 0; c < mesh->start[mesh->counts[CREASE_MESH_FACETS]]; c++)
        if (fans[c] == 0)
            mesh->counts[CREASE_MESH_PINCHED_VERTICES] += ++fan_counts[mesh->corners[c]] == 2;
    flint_free(fan_counts);
}

static void survey_polygons(crease_mesh *mesh)
{
    const slong facets = mesh->counts[CREASE_MESH_FACETS], *corners = mesh->corners;
    slong *fans = crease_alloc(mesh->start[facets], sizeof(slong)), capacity = 0;
    edge_use *uses = NULL;
    for (slong facet = 0; facet < facets; facet++)
        for (slong c = mesh->start[facet], before = mesh->start[facet + 1] - 1;
             c < mesh->start[facet + 1]; before = c++) {
            const bool rising = corners[before] < corners[c];
            const slong ends[2] = {rising ? before : c, rising ? c : before};
            const uint64_t pair = mesh_pair(corners[before], corners[c]);
            const slong edge = crease_table_insert(&mesh->edges, &pair);
            uses = crease_reserve(uses, &capacity, edge + 1, sizeof(edge_use));
            for (int end = 0; end < 2; end++)
                if (uses[edge].facets == 0)
                    uses[edge].corners[end] = ends[end];
                else
                    partition_join(fans, uses[edge].corners[end], ends[end]);
            uses[edge].facets++;
        }
    for (slong edge = 0, ends[2]; uses && edge < mesh->edges.count; edge++) {
        mesh_ends(ends, &mesh->edges, edge);
        count_ridge(mesh, uses[edge].facets, mesh->walls[ends[0]] & mesh->walls[ends[1]]);
    }
    count_pinches(mesh, fans);
    flint_free(uses);
    flint_free(fans);
}

static void survey_vertices(crease_mesh *mesh)
{
    const slong vertices = mesh->counts[CREASE_MESH_VERTICES];
    slong *degrees = crease_alloc(2 * vertices, sizeof(slong)), *components = degrees + vertices;
    mesh->counts[CREASE_MESH_COMPONENTS] = vertices;
    for (slong edge = 0, ends[2]; edge < mesh->edges.count; edge++) {
        mesh_ends(ends, &mesh->edges, edge);
        degrees[ends[0]]++;
        degrees[ends[1]]++;
        mesh->counts[CREASE_MESH_COMPONENTS] -= partition_join(components, ends[0], ends[1]);
    }
    for (slong v = 0; v < vertices; v++) {
        mesh->counts[CREASE_MESH_LOOSE_VERTICES] += degrees[v] == 0;
        if (mesh->counts[CREASE_MESH_DIM] == 2)
            count_ridge(mesh, degrees[v], mesh->walls[v]);
    }
    flint_free(degrees);
}

void crease_mesh_survey(crease_mesh *mesh, const crease_table *candidates)
{
    if (mesh->counts[CREASE_MESH_DIM] == 3)
        survey_polygons(mesh);
    else
        for (slong k = 0; k < mesh->counts[CREASE_MESH_FACETS]; k++)
            crease_table_insert(&mesh->edges, &(uint64_t){mesh_pair(mesh->corners[2 * k],
                                                                    mesh->corners[2 * k + 1])});
    const slong attached = mesh->edges.count;
    for (slong k = 0; k < candidates->count; k++)
        crease_table_insert(&mesh->edges, crease_table_key(candidates, k));
    mesh->counts[CREASE_MESH_EDGES] = mesh->edges.count;
    mesh->counts[CREASE_MESH_LOOSE_EDGES] = mesh->edges.count - attached;
    survey_vertices(mesh);
}
