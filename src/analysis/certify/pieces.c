#include "analysis/certify/pieces.h"

enum { LONG_BYTES = 1 << 20 };

void crease_pieces_clear(crease_pieces *pieces)
{
    for (slong k = 0; k < PIECES_AHEAD; k++)
        flint_free(pieces->waiting[k].text);
}

static bool wake_and_unlock(crease_pieces *pieces)
{
    const bool going = pieces->status == CREASE_OK;
    pthread_cond_broadcast(&pieces->moved);
    pthread_mutex_unlock(&pieces->lock);
    return going;
}

static void wait_until_delivered(crease_pieces *pieces, slong count)
{
    while (pieces->status == CREASE_OK && pieces->delivered < count)
        pthread_cond_wait(&pieces->moved, &pieces->lock);
}

static void deliver(crease_pieces *pieces, crease_steps *steps)
{
    const crease_walk_options *options = pieces->options;
    if (pieces->status == CREASE_OK)
        pieces->status =
            options->deliver(options->context, steps->text, (size_t)steps->length, pieces->err);
    steps->length = 0;
}

slong crease_pieces_claim(crease_pieces *pieces)
{
    pthread_mutex_lock(&pieces->lock);
    const slong number = pieces->claimed++;
    wait_until_delivered(pieces, number + 1 - PIECES_AHEAD);
    return wake_and_unlock(pieces) ? number : -1;
}

bool crease_pieces_offer(crease_pieces *pieces, crease_steps *steps, slong number, bool finished)
{
    pthread_mutex_lock(&pieces->lock);
    if (pieces->status != CREASE_OK)
        return wake_and_unlock(pieces);
    if (finished) {
        pieces->waiting[number % PIECES_AHEAD] = *steps;
        *steps = (crease_steps){.goal = steps->goal};
    } else if (steps->length >= LONG_BYTES) {
        wait_until_delivered(pieces, number);
        deliver(pieces, steps);
    }
    for (crease_steps *next; (next = pieces->waiting + pieces->delivered % PIECES_AHEAD)->text;
         pieces->delivered++) {
        deliver(pieces, next);
        flint_free(next->text);
        next->text = NULL;
    }
    return wake_and_unlock(pieces);
}

void crease_pieces_fail(crease_pieces *pieces, crease_status status, const crease_error *err)
{
    pthread_mutex_lock(&pieces->lock);
    if (pieces->status == CREASE_OK && pieces->err)
        *pieces->err = *err;
    if (pieces->status == CREASE_OK)
        pieces->status = status;
    wake_and_unlock(pieces);
}
