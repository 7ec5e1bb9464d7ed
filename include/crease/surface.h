/* The set f = 0 in a box with three free inputs, as a mesh of convex polygons; with two, of
 * segments. Both are called facets here. There is one for each cell of that dimension on which f
 * vanishes, unless it also does on both sides: of a part with volume, the mesh is the boundary.
 * Vertices are welded by identity, and include those on the walls. */
#ifndef CREASE_SURFACE_H
#define CREASE_SURFACE_H

#include <crease/level.h>

CREASE_BEGIN_DECLS

typedef struct crease_mesh crease_mesh;

/* Sets *mesh to a new mesh, in an order that does not depend on the threads. The regions on which
 * f is proved to keep its sign are not enumerated.
 *
 * Fails as crease_net_of and crease_walk do, with CREASE_EINPUT if there is no box, with
 * CREASE_ESHAPE for another number of free inputs, and with CREASE_ELIMIT past the options' memory
 * or the range of doubles; *mesh is then NULL. After CREASE_ESTOPPED it is the part that was found,
 * of which only the vertices, edges, facets and area say anything about the whole. */
crease_status crease_mesh_new(crease_mesh **mesh, const crease_net *net,
                              const crease_level_options *options, crease_error *err);
void crease_mesh_free(crease_mesh *mesh);

typedef enum {
    CREASE_MESH_DIM,     /* the free inputs */
    CREASE_MESH_NEURONS, /* of the network */
    CREASE_MESH_VERTICES,
    CREASE_MESH_EDGES, /* of a curve, its segments */
    CREASE_MESH_FACETS,
    CREASE_MESH_COMPONENTS,

    /* Where a facet ends: an edge of a surface, or a vertex of a curve, is a ridge. */
    CREASE_MESH_OPEN_RIDGES,      /* in an odd number of facets; a closed mesh has none */
    CREASE_MESH_SINGULAR_RIDGES,  /* in more than two, or in one but off the walls */
    CREASE_MESH_PINCHED_VERTICES, /* of a surface, whose facets do not form one fan */
    CREASE_MESH_LOOSE_EDGES,      /* of a surface, in no facet */
    CREASE_MESH_LOOSE_VERTICES,   /* in no edge */
    CREASE_MESH_TOUCHING_FACETS,  /* with one sign of f on both sides */
    CREASE_MESH_SOLID_REGIONS     /* on all of which f vanishes */
} crease_mesh_number;

/* Returns -1 for NULL or an unknown number. */
slong crease_mesh_count(const crease_mesh *mesh, crease_mesh_number number);

/* Whether f = 0 is a surface or a curve everywhere, with a boundary only on the walls. */
bool crease_mesh_is_manifold(const crease_mesh *mesh);

/* Each lends a bound on the facets' area, or for a curve their length. NULL for NULL. */
const fmpq *crease_mesh_area_lower(const crease_mesh *mesh);
const fmpq *crease_mesh_area_upper(const crease_mesh *mesh);

/* Lends three coordinates for each vertex: all of a network's inputs if it has at most three, else
 * the free ones, and then zeros. Each is the exact one to a relative error of 2^-52. */
const double *crease_mesh_vertices(const crease_mesh *mesh);

/* Lends the numbers of a facet's vertices, and returns how many there are, or 0 if there is no such
 * facet. A polygon goes anticlockwise seen from the side where f is larger, and a segment has that
 * side on its right. */
slong crease_mesh_facet(const slong **vertices, const crease_mesh *mesh, slong facet);

/* Writes the sign of each neuron in the region that holds a facet or, if it lies in a crease, in a
 * region beside it. Returns false if there is no such facet. */
bool crease_mesh_facet_signs(int8_t *signs, const crease_mesh *mesh, slong facet);

typedef enum { CREASE_EDGE_CREASE, CREASE_EDGE_ON_WALL, CREASE_EDGE_LOOSE } crease_edge_kind;

/* Writes an edge's two vertices and returns its kind, or -1 if there is no such edge. A curve's
 * edges are its facets, and count as creases. */
int crease_mesh_edge(slong vertices[2], const crease_mesh *mesh, slong edge);

typedef enum { CREASE_PLY, CREASE_OBJ, CREASE_STL, CREASE_GLB } crease_mesh_format;

/* Zeroed options write triangles, as binary PLY. Loose edges and vertices are written as lines and
 * points, except in STL, which has neither. STL and GLB round coordinates to binary32. */
typedef struct {
    crease_mesh_format format;
    bool polygons; /* leave the polygons whole: PLY and OBJ only */
    bool regions;  /* facets carry their regions' signs: not STL */
    bool creases;  /* the creases on a surface come as lines: not STL */
} crease_mesh_write_options;

/* Sets *format from a path's extension, or fails with CREASE_EINPUT. */
crease_status crease_mesh_format_of(crease_mesh_format *format, const char *path,
                                    crease_error *err);

/* Fails with CREASE_EUNSUPPORTED unless the format can hold what is asked, of a mesh in `dim` free
 * inputs. This lets a caller know before the work. */
crease_status crease_mesh_check_format(const crease_mesh_write_options *options, slong dim,
                                       crease_error *err);

/* Fails as the last does, with CREASE_ELIMIT past the format's sizes, and with CREASE_EIO. */
crease_status crease_mesh_write(FILE *stream, const crease_mesh *mesh,
                                const crease_mesh_write_options *options, crease_error *err);

CREASE_END_DECLS

#endif
