/* Text made in numbered pieces by several threads, and written in order, in bounded memory. */
#ifndef CREASE_ANALYSIS_CERTIFY_PIECES_H
#define CREASE_ANALYSIS_CERTIFY_PIECES_H

#include <pthread.h>

#include <crease/number.h>

typedef struct {
    slong number, length, capacity;
    char *text;
} crease_piece;

typedef struct {
    FILE *stream;
    pthread_mutex_t lock;
    pthread_cond_t moved;
    slong written, claimed; /* pieces below these numbers */
    slong window;
    crease_piece *finished; /* piece n waits at n % window; its text is NULL until then */
    bool abandoned;
    int error; /* errno of a failed write, or 0 */
} crease_pieces;

void crease_pieces_init(crease_pieces *pieces, FILE *stream, int threads);
void crease_pieces_clear(crease_pieces *pieces);

/* Each of these three may wait for earlier pieces, and returns false once the work is abandoned.
 * claim starts the next piece. spill writes out what a piece holds, if that is much. finish takes
 * over the text of a piece, which must have some. A thread may leave its last piece unfinished only
 * if no later one will be needed. */
bool crease_pieces_claim(crease_piece *piece, crease_pieces *pieces);
bool crease_pieces_spill(crease_piece *piece, crease_pieces *pieces);
bool crease_pieces_finish(crease_piece *piece, crease_pieces *pieces);

void crease_pieces_abandon(crease_pieces *pieces);

void crease_piece_append(crease_piece *piece, const char *text);

/* Appends a space and the number. */
void crease_piece_append_number(crease_piece *piece, slong number);

#endif
