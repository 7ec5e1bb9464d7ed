/* Vertices as the nearest doubles.
 *
 * A vertex is the only point with its signs and walls, and all the 2^dim or more regions round it
 * list it, each with equations of its own. So it is remembered under those signs. The nearest
 * double is unique, so what is remembered changes no result. */
#include "cell/cursor.h"

#include <endian.h>
#include <string.h>

#include "base/memory.h"
#include "exact/lanes/inline.h"

enum { MEMORY_WORDS = 1 << 18, LEAST_PLACE_BITS = 4 };

/* A record is a key and then the coordinates. A key is the walls, and then for every 64 neurons
 * those that are positive and those that are negative. Its first word is never 0. */
typedef struct {
    slong dim, sign_words, key_words, record_words;
    int place_bits;
} layout;

INLINE layout layout_for(slong dim, slong sign_words)
{
    const slong key_words = 1 + 2 * sign_words, record_words = key_words + dim;
    const uint64_t places = (uint64_t)(MEMORY_WORDS / record_words) | 1 << LEAST_PLACE_BITS;
    return (layout){dim, sign_words, key_words, record_words, highest_bit(places)};
}

/* The lowest bit of each byte, as one byte. */
static uint64_t gather_bits(uint64_t bytes)
{
    return (bytes & 0x0101010101010101) * 0x0102040810204080 >> 56;
}

/* Eight signs at a time: a byte is odd unless it is 0, and has its second bit set if it is -1. */
static const uint64_t *signs_as_sets(crease_cursor *cursor, slong words)
{
    const slong neurons = cursor->scene->domain.net->neurons;
    uint64_t *sets = cursor_take(cursor, 2 * words, sizeof(uint64_t));
    memset(sets, 0, (size_t)(2 * words) * sizeof(uint64_t));
    slong i = 0;
    for (uint64_t bytes = 0; i + 8 <= neurons; i += 8) {
        memcpy(&bytes, cursor->signs + i, sizeof bytes);
        bytes = le64toh(bytes);
        sets[i / 64 * 2] |= gather_bits(bytes & ~(bytes >> 1)) << i % 64;
        sets[i / 64 * 2 + 1] |= gather_bits(bytes >> 1) << i % 64;
    }
    for (; i < neurons; i++)
        sets[i / 64 * 2 + (cursor->signs[i] < 0)] |= (uint64_t)(cursor->signs[i] != 0) << i % 64;
    return sets;
}

INLINE uint64_t walls_at(const uint64_t *on, size_t words, size_t degree)
{
    const size_t word = degree / 64, bit = degree % 64;
    return on[word] >> bit | (bit > 0 && word + 1 < words ? on[word + 1] << (64 - bit) : 0);
}

/* Writes each vertex's key, and fetches the record that it would be in. */
INLINE void find_records(uint64_t **records, uint64_t *keys, crease_cursor *cursor, layout of)
{
    const uint64_t *signs = signs_as_sets(cursor, of.sign_words), mix = 0x9E3779B97F4A7C15;
    const crease_incidence incidence = cursor->incidence;
    const size_t words = (size_t)incidence.words, degree = (size_t)cursor->region.degree;
    uint64_t *memory = cursor->rounded;
    for (slong v = 0; v < incidence.vertices; v++, keys += of.key_words) {
        uint64_t hash = keys[0] =
            2 * walls_at(incidence.on + v * incidence.words, words, degree) + 1;
        EACH_BELOW (k, 2 * of.sign_words) {
            keys[1 + k] = signs[k] & ~incidence.zeros[v][k / 2];
            hash = ((hash << 29 | hash >> 35) ^ keys[1 + k]) * mix;
        }
        records[v] = memory + (hash >> (64 - of.place_bits)) * (uint64_t)of.record_words;
        __builtin_prefetch(records[v]);
        __builtin_prefetch(records[v] + of.record_words - 1);
    }
}

/* Rounding is monotone, so a ball whose ends round to its middle holds only values that do. */
static void round_vertex(double *point, const crease_wide *wides, crease_cursor *cursor,
                         slong vertex)
{
    bool proved = true;
    for (slong j = 0; j < cursor->dim; j++) {
        const crease_ball ball = ball_from_wide(wides[j]);
        point[j] = ball.middle;
        proved &= ball_is_sharp(ball) & (ball.middle + ball.radius == ball.middle) &
                  (ball.middle - ball.radius == ball.middle);
    }
    if (!proved)
        crease_cursor_round_exactly(point, cursor, vertex);
}

INLINE double *recall_or_solve(crease_cursor *cursor, layout of)
{
    const slong dim = of.dim, count = cursor->incidence.vertices;
    if (!cursor->rounded) {
        const size_t bytes = (size_t)(of.record_words << of.place_bits) * sizeof(uint64_t);
        cursor->rounded = crease_zeros_aligned(bytes);
    }
    double *points = cursor_take(cursor, count * dim, sizeof(double));
    uint64_t *keys = cursor_take(cursor, count * of.key_words, sizeof(uint64_t));
    uint64_t **records = cursor_take(cursor, count, sizeof(uint64_t *));
    slong *missed = cursor_take(cursor, count, sizeof(slong)), misses = 0;
    find_records(records, keys, cursor, of);
    /* Misses follow no pattern, so every record is copied and they are listed without a branch. */
    for (slong v = 0; v < count; v++) {
        uint64_t differs = 0;
        EACH_BELOW (k, of.key_words)
            differs |= records[v][k] ^ keys[v * of.key_words + k];
        memcpy(points + v * dim, records[v] + of.key_words, (size_t)dim * sizeof(double));
        missed[misses] = v;
        misses += differs != 0;
    }
    crease_wide *wides = cursor_take(cursor, misses * dim, sizeof(crease_wide));
    crease_cursor_solve(wides, cursor, missed, misses, false);
    for (slong m = 0; m < misses; m++) {
        const slong v = missed[m];
        round_vertex(points + v * dim, wides + m * dim, cursor, v);
        memcpy(records[v], keys + v * of.key_words, (size_t)of.key_words * sizeof(uint64_t));
        memcpy(records[v] + of.key_words, points + v * dim, (size_t)dim * sizeof(double));
    }
    return points;
}

/* With constant sizes, the work on a record becomes straight code. */
double *crease_cursor_rounded_vertices(crease_cursor *cursor)
{
    const slong dim = cursor->dim, words = (cursor->scene->domain.net->neurons + 63) / 64;
    if (cursor->inner || !cursor->incidence.zeros || dim == 0 ||
        cursor->incidence.rank < cursor->scene->domain.whole_net->dim)
        return NULL;
    if (words == 1 && dim == 3)
        return recall_or_solve(cursor, layout_for(3, 1));
    if (words == 1 && dim == 4)
        return recall_or_solve(cursor, layout_for(4, 1));
    if (words == 1 && dim == 5)
        return recall_or_solve(cursor, layout_for(5, 1));
    return recall_or_solve(cursor, layout_for(dim, words));
}
