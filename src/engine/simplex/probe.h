/* One region at a time, found from its signs alone, on any network and on R^d or a box.
 *
 * A space is prepared once for a network and may be shared by threads. Each thread has its own
 * probe, which holds the region that it loaded last. */
#ifndef CREASE_ENGINE_SIMPLEX_PROBE_H
#define CREASE_ENGINE_SIMPLEX_PROBE_H

#include <crease/engine.h>

typedef struct crease_space crease_space;
typedef struct crease_probe crease_probe;

/* net and box, which may be NULL, are borrowed until the space is freed. */
crease_space *crease_space_new(const crease_net *net, const crease_box *box);
void crease_space_free(crease_space *space);

/* Writes the signs of the region that holds point, and returns true. If the point lies on a
 * crease, so in no region, writes those of a region beside it and returns false. A NULL point
 * stands for the centre of the domain. The box is not consulted otherwise. */
bool crease_space_locate(int8_t *signs, const crease_space *space, const fmpq *point);

crease_probe *crease_probe_new(const crease_space *space);
void crease_probe_free(crease_probe *probe);

/* Finds the facets and the boundedness of a region; `signs` must be those of one. The result is
 * valid until the next load. */
const crease_region *crease_probe_load(crease_probe *probe, const int8_t *signs);

/* The same, but returns NULL, with no region loaded, soon after a stop. */
const crease_region *crease_probe_load_until(crease_probe *probe, const int8_t *signs,
                                             const crease_run *run);

/* Writes the signs of the region on the other side of a facet. */
void crease_probe_cross(int8_t *signs, crease_probe *probe, slong facet);

/* Writes a point inside the region, in few digits. */
void crease_probe_point(fmpq *point, crease_probe *probe);

/* A face of a region that lies in the domain, valid only during the visit. */
typedef struct {
    slong dim;
    const bool *on_facet; /* for each facet of the region, whether it contains the face */
    const fmpq *point;    /* in the face's relative interior */
} crease_probe_face;

typedef bool (*crease_probe_face_visitor)(void *context, const crease_probe_face *face);

/* Visits the faces of every dimension in a fixed order, the region itself first. With `owned`, it
 * visits only those whose facets all have a lexicographically positive inward normal: each cell is
 * such a face of exactly one region. Returns false as soon as a visit does. */
bool crease_probe_faces(crease_probe *probe, bool owned, crease_probe_face_visitor visit,
                        void *context);

/* Adds the owned faces to cells[0 .. dim], unless that is NULL, and clears *generic on finding a
 * cell with too many zeros. If the network has one, that happens for some region. */
void crease_probe_census(fmpz *cells, bool *generic, crease_probe *probe, const crease_run *run);

#endif
