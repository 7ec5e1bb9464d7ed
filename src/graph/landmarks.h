/* Ruling out pairs of nodes by the triangle inequality.
 *
 * A row holds a node's distances to a few landmarks c. Two nodes u and v are no farther apart than
 * the least d(u, c) + d(c, v), their "bound". Nodes with near numbers have like rows, so the rows'
 * maxima over blocks, and over blocks of blocks, rule out most pairs wholesale. */
#ifndef CREASE_GRAPH_LANDMARKS_H
#define CREASE_GRAPH_LANDMARKS_H

#include <crease/number.h>

/* CREASE_FAR stands for any distance from there up, or for an unknown one. Two of it fit an
 * int16_t. */
enum { CREASE_LANDMARKS = 32, CREASE_FAR = 16383 };

typedef struct {
    int16_t to[CREASE_LANDMARKS];
} crease_landmark_row;

/* Finds the first row pair[0] that has a bound above limit with a later row, and that row pair[1]
 * with which it is highest. limit must be below CREASE_FAR. Returns false if there is none. Polls
 * give_up; once that says yes, it returns true with pair[1] = -1, and pair[0] is the row reached.
 */
bool crease_landmarks_far_pair(slong pair[2], const crease_landmark_row *rows, slong count,
                               slong limit, bool (*give_up)(const void *context),
                               const void *context);

#endif
