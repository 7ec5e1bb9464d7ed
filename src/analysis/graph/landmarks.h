/* Ruling out pairs of nodes by the triangle inequality.
 *
 * A row holds a node's distances to some landmarks c. Two nodes u and v are no farther apart than
 * the least d(u, c) + d(c, v), their "bound". Nodes with near numbers have like rows, so the rows'
 * maxima over blocks, and over blocks of blocks, rule out most pairs wholesale. */
#ifndef CREASE_ANALYSIS_GRAPH_LANDMARKS_H
#define CREASE_ANALYSIS_GRAPH_LANDMARKS_H

#include <crease/number.h>

/* CREASE_FAR stands for any distance from there up, or for an unknown one. Two of it fit an
 * int16_t. */
enum { CREASE_LANDMARK_GROUP = 16, CREASE_FAR = 16383 };

typedef struct {
    slong count, width; /* the width is a multiple of the group */
    int16_t *distances; /* row after row */
} crease_landmark_rows;

/* Appends a group of unknown distances to every row. */
void crease_landmarks_widen(crease_landmark_rows *rows);

typedef struct {
    slong limit; /* below CREASE_FAR */
    bool (*give_up)(const void *context);
    const void *context;
} crease_pair_query;

/* Returns the highest bound of two different rows, and writes those rows to pair; or returns the
 * limit if no bound is above it. Unless `exceeds` is NULL, sets it for exactly the rows that have a
 * bound above the limit; it must start as all false. Returns -1 if give_up said yes. */
slong crease_landmarks_highest(slong pair[2], bool *exceeds, const crease_landmark_rows *rows,
                               const crease_pair_query *query);

#endif
