/* The coordinates in which the split engine works.
 *
 * A region is a pointed cone in R^size. An exact change of input drops the directions that no
 * neuron sees and makes the starting cones standard, so that every vertex can be scaled into
 * [-1, 1]^size by a chart: a linear form, with coefficients 0 or +-1, that is 1 on all of them. */
#ifndef CREASE_ENGINE_SPLIT_SPACE_H
#define CREASE_ENGINE_SPLIT_SPACE_H

#include <crease/box.h>
#include <crease/net.h>

enum { SPLIT_MAX_RANK = 60, SPLIT_MAX_CUBE = 12, SPLIT_MAX_SIZE = 64 };

typedef enum {
    /* Coordinate 0 multiplies the biases and is the one wall, at infinity. The others are positive
     * multiples of the `basis` neurons, whose orthants are the starting cones. */
    SPACE_ORTHANTS,
    /* The same without coordinate 0: with no biases the regions are cones already. */
    SPACE_CENTRAL,
    /* Coordinate 0 and the cube (-1, 1)^dim, whose 2 dim sides are the walls. */
    SPACE_CUBE
} split_space_kind;

typedef struct {
    split_space_kind kind;
    crease_net net;  /* the same neurons, in the new coordinates */
    slong input_dim; /* of the original network */
    int size, walls;
    int basis_count;
    slong basis[SPLIT_MAX_RANK];
    bool walls_are_far; /* a region that touches a wall is unbounded */
    bool never_bounded;
} split_space;

/* Fails with CREASE_ELIMIT past the limits above. Clear space whatever the result. */
crease_status crease_split_space_init(split_space *space, const crease_net *net,
                                      const crease_box *box, crease_error *err);
void crease_split_space_clear(split_space *space);

/* Gives a central space coordinate 0 after all, so that its apex is a vertex. */
void crease_split_space_keep_apex(split_space *space);

/* Whether a huge cube stands in for R^d. Doubles decide nothing there. */
static inline bool space_is_huge(const split_space *space)
{
    return space->kind == SPACE_CUBE && space->walls_are_far;
}

/* The dimension of the huge cube that a space for all of R^d would be, or 0 if the first layer sees
 * every direction that any neuron does. This only advises, and may be wrong. */
slong crease_split_huge_dimension(const crease_net *net);

#endif
