#include "analysis/graph/landmarks.h"

#include <string.h>

#include "base/memory.h"

/* FAN^(MAX_LEVELS - 1) exceeds the number of nodes of any graph. */
enum { GROUP = CREASE_LANDMARK_GROUP, FAN = 4, MAX_LEVELS = 18, POLL_INTERVAL = 1 << 14 };

/* Row i of level l + 1 is the maximum of rows FAN * i .. FAN * i + FAN - 1 of level l. */
typedef struct {
    const crease_pair_query *query;
    slong width, count[MAX_LEVELS];
    const int16_t *rows[MAX_LEVELS];
    bool *exceeds[MAX_LEVELS]; /* whether every row of the block is known to pass the limit */
    slong highest, *pair;
    bool marking, gave_up;
    slong meetings;
} pyramid;

void crease_landmarks_widen(crease_landmark_rows *rows)
{
    slong old = rows->width, width = old + GROUP;
    rows->distances =
        flint_realloc(rows->distances, (size_t)((rows->count + 1) * width) * sizeof(int16_t));
    for (slong i = rows->count - 1; i >= 0; i--) {
        int16_t *row = rows->distances + i * width;
        memmove(row, rows->distances + i * old, (size_t)old * sizeof(int16_t));
        for (slong c = old; c < width; c++)
            row[c] = CREASE_FAR;
    }
    rows->width = width;
}

/* The bound of two rows, or some number up to `enough` if the bound is no more than that. */
static inline slong bound(const int16_t *a, const int16_t *b, slong width, slong enough)
{
    int16_t least = INT16_MAX;
    for (const int16_t *end = a + width; a < end && least > enough; a += GROUP, b += GROUP)
#pragma GCC unroll 2
        for (int c = 0; c < GROUP; c++) {
            int16_t sum = (int16_t)(a[c] + b[c]);
            least = (int16_t)(sum < least ? sum : least);
        }
    return least;
}

static void raise_to(int16_t *restrict maxima, const int16_t *restrict row, slong width)
{
    for (const int16_t *end = row + width; row < end; maxima += GROUP, row += GROUP)
        for (int c = 0; c < GROUP; c++)
            maxima[c] = (int16_t)(row[c] > maxima[c] ? row[c] : maxima[c]);
}

static void mark(const pyramid *p, slong row)
{
    for (int level = 0; !p->exceeds[level][row]; level++, row /= FAN) {
        p->exceeds[level][row] = true;
        if (p->count[level] == 1)
            return;
        slong first = row - row % FAN;
        for (slong i = first; i < FLINT_MIN(first + FAN, p->count[level]); i++)
            if (!p->exceeds[level][i])
                return;
    }
}

static void note_pair(pyramid *p, slong a, slong b, slong sum)
{
    if (sum > p->highest) {
        p->highest = sum;
        p->pair[0] = a;
        p->pair[1] = b;
    }
    if (p->marking) {
        mark(p, a);
        mark(p, b);
    }
}

/* Goes through the pairs of children of the blocks first <= second of the level above. A pair
 * matters if it may be the highest so far, or may mark a row. */
static void meet(pyramid *p, int level, slong first, slong second)
{
    if (++p->meetings % POLL_INTERVAL == 0)
        p->gave_up = p->query->give_up(p->query->context);
    const int16_t *rows = p->rows[level];
    const bool *exceeds = p->exceeds[level];
    slong a_end = FLINT_MIN(FAN * first + FAN, p->count[level]);
    slong b_end = FLINT_MIN(FAN * second + FAN, p->count[level]);
    for (slong a = FAN * first; a < a_end; a++)
        for (slong b = FLINT_MAX(FAN * second, a + (level == 0)); b < b_end; b++) {
            slong enough = p->marking && !(exceeds[a] && exceeds[b]) ? p->query->limit : p->highest;
            slong sum = bound(rows + a * p->width, rows + b * p->width, p->width, enough);
            if (sum <= enough || p->gave_up)
                continue;
            if (level == 0)
                note_pair(p, a, b, sum);
            else
                meet(p, level - 1, a, b);
        }
}

slong crease_landmarks_highest(slong pair[2], bool *exceeds, const crease_landmark_rows *rows,
                               const crease_pair_query *query)
{
    if (rows->count < 2)
        return query->limit;
    slong width = rows->width, blocks = rows->count / (FAN - 1) + MAX_LEVELS;
    pyramid p = {.query = query,
                 .width = width,
                 .count = {rows->count},
                 .rows = {rows->distances},
                 .exceeds = {exceeds},
                 .highest = query->limit,
                 .pair = pair,
                 .marking = exceeds != NULL};
    int16_t *maxima = crease_alloc(blocks * width, sizeof(int16_t));
    bool *marks = crease_alloc(blocks, sizeof(bool));
    int top = 0;
    for (slong used = 0; p.count[top] > 1; used += p.count[++top]) {
        for (slong i = 0; i < p.count[top]; i++)
            raise_to(maxima + (used + i / FAN) * width, p.rows[top] + i * width, width);
        p.rows[top + 1] = maxima + used * width;
        p.exceeds[top + 1] = marks + used;
        p.count[top + 1] = (p.count[top] + FAN - 1) / FAN;
    }
    meet(&p, top - 1, 0, 0);
    flint_free(maxima);
    flint_free(marks);
    return p.gave_up ? -1 : p.highest;
}
