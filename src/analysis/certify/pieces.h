/* Text made in numbered pieces by several threads, and delivered in order, in bounded memory. */
#ifndef CREASE_ANALYSIS_CERTIFY_PIECES_H
#define CREASE_ANALYSIS_CERTIFY_PIECES_H

#include <pthread.h>

#include <crease/walk.h>

#include "formats/certificate_steps.h"

/* No more threads than this may claim pieces. */
enum { PIECES_AHEAD = 128 };

/* Starts zeroed but for `options`, `err`, and the lock and its condition. */
typedef struct {
    const crease_walk_options *options;
    crease_error *err;
    pthread_mutex_t lock;
    pthread_cond_t moved;
    crease_status status;
    slong delivered, claimed;           /* the pieces below these numbers */
    crease_steps waiting[PIECES_AHEAD]; /* a finished piece, under its number; else no text */
} crease_pieces;

void crease_pieces_clear(crease_pieces *pieces);

/* Returns the number of the next piece, or -1 once the work has failed. */
slong crease_pieces_claim(crease_pieces *pieces);

/* Takes the text of a piece if that is finished or long, and in the latter case waits for its turn.
 * Returns false once the work has failed. */
bool crease_pieces_offer(crease_pieces *pieces, crease_steps *steps, slong number, bool finished);

void crease_pieces_fail(crease_pieces *pieces, crease_status status, const crease_error *err);

#endif
