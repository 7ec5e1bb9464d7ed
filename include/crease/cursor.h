/* What a walk shows of the region that it stands on. See walk.h.
 *
 * Combinatorial answers are exact. Numbers come twice: at once as balls, and on demand as
 * rationals. Both depend on the region alone, not on the threads or the machine. Nothing is
 * computed until it is asked for, and what a function lends is valid until the callback returns.
 *
 * Points and rows have a coordinate for each of the network's d inputs, fixed ones included.
 * Dimensions and volumes count only the free ones. A function that takes an index fails with
 * CREASE_EINPUT if that is out of range. */
#ifndef CREASE_CURSOR_H
#define CREASE_CURSOR_H

#include <crease/engine.h>

CREASE_BEGIN_DECLS

/* Limits on listing a region's generators, which its volume and its faces need too. */
#define CREASE_MAX_VERTICES 100000
#define CREASE_MAX_CORNER_DIM 16 /* free inputs of a box */
#define CREASE_MAX_LINE_DIM 4096 /* inputs on R^d */

typedef struct crease_cursor crease_cursor;

/* The true value is proved to be within radius of middle. Neither is a NaN; the radius is infinite
 * if the value is beyond the doubles. A ball is usually sharp, but not in a very deep network, nor
 * where terms cancel to zero. */
typedef struct {
    double middle, radius;
} crease_ball;

/* Whether middle is proved to have a relative error of at most 2^-52. */
bool crease_ball_is_sharp(crease_ball ball);

/* The number of the thread, below crease_run_threads. No two overlapping callbacks share one. */
int crease_cursor_worker(const crease_cursor *cursor);

/* The sign of each neuron. At an inner node only the first crease_cursor_settled of them, which
 * are whole layers, and those of the facets' neurons have a meaning. At a leaf all are settled. */
const int8_t *crease_cursor_signs(const crease_cursor *cursor);
slong crease_cursor_settled(const crease_cursor *cursor);

/* The same with a meaning for every neuron: one with a sign has it, or vanishes, on all of the
 * closure, and 0 says nothing. At an inner node this covers part of the next layer too. */
const int8_t *crease_cursor_known_signs(crease_cursor *cursor);

/* The signs, facets and boundedness. At an inner node each facet lists one zero: the neuron that
 * made it. */
const crease_region *crease_cursor_region(crease_cursor *cursor);

/* At an inner node, the number n of the nodes next above it that this same thread has been shown.
 * They are the latest that it saw with the numbers 0 to n - 1, so what a consumer knows of them can
 * be kept on a stack. This depends on the threads. */
slong crease_cursor_lineage(const crease_cursor *cursor);

/* The facets crossed since the start of a nearest-first walk, or -1 in any other. */
slong crease_cursor_distance(const crease_cursor *cursor);

/* Room for a record of `size` bytes, aligned for a double, which the walk later passes to
 * `deliver`. It moves at the next call. Returns NULL if the walk has no `deliver`. */
void *crease_cursor_emit(crease_cursor *cursor, size_t size);

/* The affine function that an output is on the region, as d + 1 entries with the bias first. Fails
 * with CREASE_EINPUT at an inner node. */
crease_status crease_cursor_map(crease_ball *row, crease_cursor *cursor, slong output,
                                crease_error *err);
crease_status crease_cursor_exact_map(fmpq *row, crease_cursor *cursor, slong output,
                                      crease_error *err);

/* The same for a neuron before its activation. At an inner node it must be in a settled layer or
 * in the next. */
crease_status crease_cursor_neuron(crease_ball *row, crease_cursor *cursor, slong neuron,
                                   crease_error *err);
crease_status crease_cursor_exact_neuron(fmpq *row, crease_cursor *cursor, slong neuron,
                                         crease_error *err);

/* The region's closure is the hull of its vertices, plus the cone of its rays, plus the span of its
 * lines. Where there are lines, a vertex stands for a minimal face. Rays and lines have 1-norm 1.
 * Together they are the generators, which are numbered from 0: the vertices, then the rays, then
 * the lines. Their order within a kind is the engine's. */
typedef enum { CREASE_VERTICES, CREASE_RAYS, CREASE_LINES } crease_generator_kind;

/* Sets *count, and unless balls is NULL lends that many generators, d entries apart. This and all
 * below fail with CREASE_ELIMIT past the limits above. */
crease_status crease_cursor_generators(const crease_ball **balls, slong *count,
                                       crease_cursor *cursor, crease_generator_kind kind,
                                       crease_error *err);
crease_status crease_cursor_exact_generator(fmpq *point, crease_cursor *cursor, slong generator,
                                            crease_error *err);

/* Lends the vertices in no stated order, as the engine holds them if it does: far more cheaply, in
 * balls that are wider and can depend on the threads. */
crease_status crease_cursor_rough_vertices(const crease_ball **balls, slong *count,
                                           crease_cursor *cursor, crease_error *err);

/* Fail with CREASE_EINPUT if the region is unbounded. */
crease_status crease_cursor_volume(crease_ball *volume, crease_cursor *cursor, crease_error *err);
crease_status crease_cursor_exact_volume(fmpq_t volume, crease_cursor *cursor, crease_error *err);

/* The region's planes are its facets, numbered as in crease_region, and then all the walls of the
 * domain, whether or not the region meets them. On a box, plane degree + 2k is the lower wall of
 * the k-th free input, and the next is its upper wall. R^d has one wall, at infinity, which holds
 * the rays. */
slong crease_cursor_planes(crease_cursor *cursor);

/* Whether a generator lies on a plane. False if there is no such generator or plane. */
bool crease_cursor_on_plane(crease_cursor *cursor, slong generator, slong plane);

/* Lends the set of the settled neurons that vanish at a vertex or, at infinity, along a ray. Neuron
 * i is bit i % 64 of word i / 64; at an inner node, the bits of later neurons mean nothing. NULL if
 * there is no such vertex or ray. */
const uint64_t *crease_cursor_zeros(crease_cursor *cursor, slong generator);

/* A face of the region's closure, valid only during its visit. */
typedef struct crease_face crease_face;

enum {
    /* Faces within walls too. One at infinity is a set of directions: a ray has dimension 0.
     * The lines alone do not count as a face. */
    CREASE_FACES_ON_WALLS = 1,
    /* Only the faces that this region owns. Each cell, on a wall or not, has exactly one owner. */
    CREASE_FACES_OWNED = 2
};

/* Visits each face once, in a fixed order, the region itself first. Ends early, with
 * CREASE_ESTOPPED, if a visit returns false or the run is stopped. Faces off the walls are found in
 * any dimension, by linear programs where the vertices would be too many. */
crease_status crease_cursor_faces(crease_cursor *cursor, unsigned flags,
                                  bool (*visit)(void *context, const crease_face *face),
                                  void *context, crease_error *err);

slong crease_face_dim(const crease_face *face);
bool crease_face_on_plane(const crease_face *face, slong plane);
bool crease_face_on_wall(const crease_face *face);

/* Lends the numbers of the vertices and rays on the face, in increasing order, and returns how many
 * there are: 0 if the face was found without them. */
slong crease_face_generators(const slong **generators, const crease_face *face);

/* The signs on the face's relative interior, of the settled neurons. */
void crease_face_signs(int8_t *signs, const crease_face *face);

/* A point of the face's relative interior or, at infinity, a direction in it. Where the face has
 * generators, this is the mean of its vertices plus the sum of its rays. */
void crease_face_point(fmpq *point, const crease_face *face);

CREASE_END_DECLS

#endif
