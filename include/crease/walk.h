/* The walk through a network's regions, on which every analysis is built. */
#ifndef CREASE_WALK_H
#define CREASE_WALK_H

#include <crease/cursor.h>

CREASE_BEGIN_DECLS

typedef enum { CREASE_DESCEND, CREASE_SKIP, CREASE_STOP } crease_choice;

/* Zeroed options walk all of R^d with one thread. Each callback may be NULL. `enter` and `leaf`
 * run on several threads at once, in no fixed order. */
typedef struct {
    const crease_box *box;
    const crease_run *run;
    crease_engine engine;
    bool cells; /* count the cells of every dimension too */

    /* Go breadth first from the region of the point `from`, or from one beside it if it is on a
     * crease; NULL is the domain's centre. This takes the simplex engine, which needs hundreds of
     * times as long for a region and remembers each, but can stop after the nearest `limit`. */
    bool nearest_first;
    const fmpq *from;
    slong limit; /* 0 for all */

    /* Sees, once, each inner node: a region of some of the neurons, which another is about to cut.
     * Skipping it leaves out all the regions inside. Only the split engine has inner nodes, so a
     * consumer must be right even if it never gets to skip. */
    crease_choice (*enter)(void *context, crease_cursor *cursor);

    /* Sees each region once. Any status but CREASE_OK ends the walk, which fails with it. */
    crease_status (*leaf)(void *context, crease_cursor *cursor, crease_error *err);

    /* Gets the records of crease_cursor_emit one at a time, in an order that depends on neither the
     * threads nor the machine. A walk that ends early has delivered a beginning of that sequence.
     * The records that wait take a few megabytes a thread. Ends the walk as `leaf` does. */
    crease_status (*deliver)(void *context, const void *record, size_t size, crease_error *err);
    void *context;
} crease_walk_options;

/* Walks the regions of net. Unless it is NULL, counts is replaced by those of the regions reached,
 * and is complete if none was left out. Fails as crease_count does, with what a callback returns,
 * with CREASE_EINPUT if `from` is outside the box or options contradict each other, and with
 * CREASE_ESTOPPED after CREASE_STOP or if `limit` left a region out. */
crease_status crease_walk(crease_counts *counts, const crease_net *net,
                          const crease_walk_options *options, crease_error *err);

CREASE_END_DECLS

#endif
