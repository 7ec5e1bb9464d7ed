/* The inside of a mesh, and the steps that make one. */
#ifndef CREASE_ANALYSIS_SURFACE_MESH_H
#define CREASE_ANALYSIS_SURFACE_MESH_H

#include <crease/surface.h>

#include "analysis/level/level.h"
#include "base/records.h"
#include "base/table.h"

struct crease_mesh {
    slong counts[CREASE_MESH_SOLID_REGIONS + 1];
    double *points; /* three for each vertex; the free coordinates until the mesh is finished */
    uint8_t *walls; /* for each vertex, the set of those that it lies on */

    /* Facet k has the vertices corners[start[k]] .. corners[start[k + 1] - 1]. */
    slong *start, *corners;
    crease_records regions; /* the signs of each facet's */

    /* Pairs of vertices, by mesh_pair; the last CREASE_MESH_LOOSE_EDGES of them are those. */
    crease_table edges;
    fmpq_t area_lower, area_upper;
};

static inline uint64_t mesh_pair(slong a, slong b)
{
    return (uint64_t)FLINT_MIN(a, b) << 32 | (uint64_t)FLINT_MAX(a, b);
}

static inline void mesh_ends(slong ends[2], const crease_table *edges, slong edge)
{
    ends[0] = (slong)(*crease_table_key(edges, edge) >> 32);
    ends[1] = (slong)(*crease_table_key(edges, edge) & UINT32_MAX);
}

/* What a region tells of one cell of the set f = 0. There follow the region's packed signs, the
 * cell's if it is `shared`, and the vertices in their order. */
typedef struct {
    int32_t dim, count; /* a region on which f vanishes comes with no vertices */
    int32_t side;       /* the sign of f on the region */
    int32_t shared;     /* whether a second region may tell of this facet */
    uint64_t words[];
} surface_cell;

/* The key, which identifies a vertex, is the set of its walls and then its packed signs. */
typedef struct {
    double point[3];
    uint64_t key[];
} surface_vertex;

enum { VERTEX_HEAD_WORDS = 4 }; /* the point and the walls */

/* trace.c: the leaf of the walk, which emits a surface_cell for each cell that matters. */
typedef struct surface_tracer surface_tracer;
surface_tracer *crease_tracer_new(const crease_level *level);
void crease_tracer_free(surface_tracer *tracer);
crease_status crease_trace_region(surface_tracer *tracer, crease_cursor *cursor, crease_error *err);

/* geometry.c */

/* Rounds a vertex of the cursor's region, in `dim` inputs, as crease_mesh_vertices says. */
void crease_surface_point(double point[3], crease_cursor *cursor, slong dim, slong vertex);

/* The sign of the determinant of the edges from the first of dim + 1 independent vertices. */
int crease_surface_orientation(crease_cursor *cursor, slong dim, const slong *vertices);

void crease_mesh_measure(crease_mesh *mesh);

/* survey.c: lists the edges, those of `candidates` too, and counts what is irregular. */
void crease_mesh_survey(crease_mesh *mesh, const crease_table *candidates);

#endif
