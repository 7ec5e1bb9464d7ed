/* The inside of a cursor. An engine says what it knows of a region's combinatorics; every number is
 * then worked out here, from the rows of its facets. Unless it says otherwise, all is in the free
 * inputs of the domain, with the constant or the denominator first. */
#ifndef CREASE_CELL_CURSOR_H
#define CREASE_CELL_CURSOR_H

#include <crease/cursor.h>

#include "base/arena.h"
#include "base/bits.h"
#include "cell/parcel.h"
#include "cell/rows.h"
#include "network/domain.h"

/* What the cursors of one walk share. It must not be moved. */
typedef struct {
    crease_domain domain;
    crease_weights weights, whole_weights;
    const crease_run *run;
    bool emits;
} crease_scene;

/* Fails as crease_domain_init does. Clear scene whatever the result. */
crease_status crease_scene_init(crease_scene *scene, const crease_net *net, const crease_box *box,
                                crease_error *err);
void crease_scene_clear(crease_scene *scene);

/* Which vertices and rays lie on which planes. */
typedef struct {
    slong count, vertices; /* the vertices come first */
    slong rank;            /* the free inputs, less the lines */
    slong words;
    uint64_t *on;           /* `words` for each generator */
    const uint64_t **zeros; /* for each, the set of neurons that vanish on it; or NULL */
} crease_incidence;

typedef bool (*crease_face_visitor)(void *context, const crease_face *face);

/* What an engine can tell of the region it stands on. Memory comes from the cursor's arena. */
typedef struct {
    void (*describe)(crease_region *region, void *engine, crease_cursor *cursor);
    /* May be NULL; the generators are then found in integers. */
    void (*incidence)(crease_incidence *incidence, void *engine, crease_cursor *cursor);
    /* May be NULL. Visits the faces off the walls without listing generators. */
    bool (*faces)(void *engine, crease_cursor *cursor, bool owned, crease_face_visitor visit,
                  void *context);
    /* May be NULL. The number of vertices and rays that the engine holds. */
    slong (*size)(const void *engine);
    /* May be NULL. Lends the vertices, on a box that is scaled to the cube (-1, 1)^dim, and returns
     * their number. */
    slong (*sketch)(crease_ball **balls, const void *engine, crease_cursor *cursor);
    /* For an engine with inner nodes. Corrects the signs of the first layer that is not settled,
     * to 0 where they are not known. */
    void (*unsettled)(int8_t *signs, const void *engine);
} crease_guide;

/* What has been worked out for the current region. */
enum {
    KNOWN_ROWS = 1,
    KNOWN_WHOLE_ROWS = 2,
    KNOWN_REGION = 4,
    KNOWN_INCIDENCE = 8,
    KNOWN_EXACT = 16,
    KNOWN_MEMBERS = 32,
    KNOWN_ZEROS = 64, /* by find_zeros, not by the engine */
    KNOWN_ROUGH = 128,
    KNOWN_BALLS = 256 /* and the next two bits: one for each crease_generator_kind */
};

/* The lines, which are the same in every region, and the coordinates that complement them. */
typedef struct {
    slong count;
    fmpz *lines; /* dim + 1 integers apart */
    slong *kept; /* dim - count inputs; a generator's other coordinates are 0 */
} crease_lineality;

typedef struct crease_solver crease_solver;

struct crease_cursor {
    crease_scene *scene;
    int worker;
    slong dim, walls;
    const crease_guide *guide;
    void *engine;
    crease_parcel parcel;
    crease_arena arena, empty_arena;
    crease_rows rows, whole_rows;
    crease_lineality lineality; /* `kept` is NULL until known */
    crease_solver *solver;
    uint64_t *rounded; /* the vertices that rounded.c remembers; NULL until needed */
    crease_ball *cube; /* the box's centre and half-width along each input; NULL until needed */

    const int8_t *signs;
    slong settled, distance;
    slong depth, top_depth; /* of an inner node, and of the highest that was shown above it */
    bool inner;
    unsigned known;
    crease_region region;
    crease_incidence incidence;
    fmpz *exact; /* dim + 1 for each generator; all zero until needed */
    slong exact_capacity;
    uint64_t *members; /* for each plane, the set of generators on it */
    slong member_words;
    crease_wide *wides[CREASE_LINES]; /* per vertex or ray, its kept coordinates */
    crease_ball *balls[CREASE_LINES + 1], *rough;
    slong rough_count;
};

struct crease_face {
    crease_cursor *cursor;
    slong dim;
    const uint64_t *planes;
    const uint64_t *members; /* its generators, or NULL */
    const fmpq *point;       /* in its relative interior, if it has no members */
    slong *list;             /* room for the numbers of the members */
};

/* cursor.c */

void crease_cursor_init(crease_cursor *cursor, crease_scene *scene, int worker,
                        const crease_guide *guide, void *engine);
void crease_cursor_clear(crease_cursor *cursor);

/* Forgets the last region, and stands on a leaf with these signs, which are borrowed. */
static inline void cursor_move(crease_cursor *cursor, const int8_t *signs)
{
    cursor->signs = signs;
    cursor->settled = cursor->scene->domain.net->neurons;
    cursor->inner = false;
    cursor->known = 0;
    cursor->arena = cursor->empty_arena;
}

/* Whether this is the first time since the move that `what` is needed. */
static inline bool cursor_lacks(crease_cursor *cursor, unsigned what)
{
    bool lacks = !(cursor->known & what);
    cursor->known |= what;
    return lacks;
}

static inline void *cursor_take(crease_cursor *cursor, slong count, size_t size)
{
    return arena_take(&cursor->arena, (size_t)count * size);
}

/* The vertices and rays that the engine holds for the region, at no cost. 0 if it holds none. */
static inline slong cursor_size(const crease_cursor *cursor)
{
    return cursor->guide->size ? cursor->guide->size(cursor->engine) : 0;
}

/* The first neuron that vanishes on a facet. The region must have been described. */
static inline slong cursor_facet_neuron(const crease_cursor *cursor, slong facet)
{
    return cursor->region.facet_zeros[cursor->region.facet_start[facet]];
}

/* The rows under the current signs. */
crease_rows *crease_cursor_rows(crease_cursor *cursor);

/* Writes a plane's row, positive inside the region. */
void crease_cursor_plane_row(fmpz *row, crease_cursor *cursor, slong plane);

crease_ball crease_ball_from(const fmpq_t value);

static inline bool ball_is_sharp(crease_ball ball)
{
    return (ball.radius * 0x1p52 <= fabs(ball.middle)) & (ball.radius < INFINITY);
}

/* Copies the balls' middles, and returns whether all are sharp. */
static inline bool take_middles(double *floats, const crease_ball *balls, slong count)
{
    bool sharp = true;
    for (slong k = 0; k < count; k++) {
        floats[k] = balls[k].middle;
        sharp &= ball_is_sharp(balls[k]);
    }
    return sharp;
}

static inline crease_ball ball_from_wide(crease_wide x)
{
    return (crease_ball){x.high + 0.0, wide_doubt(x)}; /* the sum turns -0 into 0 */
}

/* generators.c */

/* Makes sure of the incidence and the lineality. Fails as crease_cursor_generators does. */
crease_status crease_cursor_incidence(crease_cursor *cursor, crease_error *err);

/* A vertex or ray as dim + 1 integers: its denominator, or 0, and its numerators. */
const fmpz *crease_cursor_integers(crease_cursor *cursor, slong generator);

/* Writes the free coordinates of a generator, lines included. */
void crease_cursor_coordinates(fmpq *point, crease_cursor *cursor, slong generator);

/* Write a generator in all the inputs as doubles. The first rounds its exact value. The second
 * takes the middles of its balls instead, if all are sharp. */
void crease_cursor_round_exactly(double *point, crease_cursor *cursor, slong generator);
void crease_cursor_round(double *point, crease_cursor *cursor, slong generator,
                         const crease_ball *balls);

/* hull.c: the double description method in integers. Sets the lineality and, unless `lines_only`,
 * the incidence and all of cursor->exact. Returns false past CREASE_MAX_VERTICES. */
bool crease_cursor_find_hull(crease_cursor *cursor, bool lines_only);

/* rounded.c: the nearest doubles to the vertices of a leaf, in the arena, given the incidence. NULL
 * if the engine keeps no zeros, or with lines or fixed inputs. */
double *crease_cursor_rounded_vertices(crease_cursor *cursor);

/* solver.c: writes the kept coordinates of the chosen generators, which are all vertices or all
 * rays. Every radius is finite unless the value is beyond the doubles. A caller with a memory of
 * its own need not have them remembered. */
void crease_cursor_solve(crease_wide *wides, crease_cursor *cursor, const slong *chosen,
                         slong count, bool remember);
void crease_solver_free(crease_solver *solver);

/* faces.c */

/* Makes sure of cursor->members, given the incidence. */
void crease_cursor_members(crease_cursor *cursor);

/* Lists the places, among `count` planes, of those that cut a facet from the face with these
 * members; of planes that cut the same one, the first. Returns their number. */
slong crease_cursor_facets_of(slong *places, crease_cursor *cursor, const uint64_t *face,
                              const slong *planes, slong count);

/* The set of all vertices and rays, and the list of all planes, in the arena. */
uint64_t *crease_cursor_all_members(crease_cursor *cursor);
slong *crease_cursor_all_planes(crease_cursor *cursor);

/* The members of face that lie on a plane, in the arena. */
uint64_t *crease_cursor_members_on(crease_cursor *cursor, const uint64_t *face, slong plane);

/* volume.c: fails unless the region has a volume, and makes sure of the members. */
crease_status crease_cursor_measurable(crease_cursor *cursor, crease_error *err);

#endif
