#include "analysis/certify/pieces.h"

#include <errno.h>
#include <string.h>

#include "base/memory.h"

enum { SPILL_BYTES = 1 << 20, PIECES_AHEAD = 64 };

void crease_pieces_init(crease_pieces *pieces, FILE *stream, int threads)
{
    *pieces = (crease_pieces){.stream = stream, .window = PIECES_AHEAD + threads};
    pieces->finished = crease_alloc(pieces->window, sizeof(crease_piece));
    pthread_mutex_init(&pieces->lock, NULL);
    pthread_cond_init(&pieces->moved, NULL);
}

void crease_pieces_clear(crease_pieces *pieces)
{
    for (slong i = 0; i < pieces->window; i++)
        flint_free(pieces->finished[i].text);
    flint_free(pieces->finished);
    pthread_mutex_destroy(&pieces->lock);
    pthread_cond_destroy(&pieces->moved);
}

static bool wake_and_unlock(crease_pieces *pieces)
{
    bool going = !pieces->abandoned;
    pthread_cond_broadcast(&pieces->moved);
    pthread_mutex_unlock(&pieces->lock);
    return going;
}

static void write_text(crease_pieces *pieces, crease_piece *piece)
{
    size_t length = (size_t)piece->length;
    if (!pieces->abandoned && fwrite(piece->text, 1, length, pieces->stream) != length) {
        pieces->error = errno;
        pieces->abandoned = true;
    }
    piece->length = 0;
}

bool crease_pieces_claim(crease_piece *piece, crease_pieces *pieces)
{
    pthread_mutex_lock(&pieces->lock);
    while (!pieces->abandoned && pieces->claimed - pieces->written >= pieces->window)
        pthread_cond_wait(&pieces->moved, &pieces->lock);
    piece->number = pieces->claimed++;
    piece->length = 0;
    return wake_and_unlock(pieces);
}

bool crease_pieces_spill(crease_piece *piece, crease_pieces *pieces)
{
    if (piece->length < SPILL_BYTES)
        return true;
    pthread_mutex_lock(&pieces->lock);
    while (!pieces->abandoned && pieces->written < piece->number)
        pthread_cond_wait(&pieces->moved, &pieces->lock);
    write_text(pieces, piece);
    return wake_and_unlock(pieces);
}

bool crease_pieces_finish(crease_piece *piece, crease_pieces *pieces)
{
    pthread_mutex_lock(&pieces->lock);
    pieces->finished[piece->number % pieces->window] = *piece;
    *piece = (crease_piece){0};
    for (;; pieces->written++) {
        crease_piece *next = pieces->finished + pieces->written % pieces->window;
        if (!next->text)
            break;
        write_text(pieces, next);
        flint_free(next->text);
        next->text = NULL;
    }
    return wake_and_unlock(pieces);
}

void crease_pieces_abandon(crease_pieces *pieces)
{
    pthread_mutex_lock(&pieces->lock);
    pieces->abandoned = true;
    wake_and_unlock(pieces);
}

void crease_piece_append(crease_piece *piece, const char *text)
{
    size_t length = strlen(text);
    piece->text =
        crease_reserve(piece->text, &piece->capacity, piece->length + (slong)length + 1, 1);
    memcpy(piece->text + piece->length, text, length + 1);
    piece->length += (slong)length;
}

void crease_piece_append_number(crease_piece *piece, slong number)
{
    char text[24];
    snprintf(text, sizeof text, " %ld", number);
    crease_piece_append(piece, text);
}
