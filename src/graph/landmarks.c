#include "graph/landmarks.h"

#include "base/memory.h"

/* FAN^(MAX_LEVELS - 1) exceeds the number of nodes of any graph. */
enum { FAN_BITS = 2, FAN = 1 << FAN_BITS, MAX_LEVELS = 18, POLLED_LEVEL = 2 };

/* Row i of level l + 1 is the maximum of rows FAN * i .. FAN * i + FAN - 1 of level l. */
typedef struct {
    const crease_landmark_row *rows[MAX_LEVELS];
    slong count[MAX_LEVELS];
    uint32_t *partners[MAX_LEVELS]; /* of the block being visited at each level */
    int16_t limit;
    bool (*give_up)(const void *context);
    const void *context;
    slong *pair;
} pyramid;

static inline int16_t bound(const crease_landmark_row *a, const crease_landmark_row *b)
{
    int16_t least = INT16_MAX;
    for (int c = 0; c < CREASE_LANDMARKS; c++) {
        int16_t sum = (int16_t)(a->to[c] + b->to[c]);
        least = (int16_t)(sum < least ? sum : least);
    }
    return least;
}

static void take_maxima(crease_landmark_row *restrict above,
                        const crease_landmark_row *restrict below, slong count)
{
    for (slong i = 0; i < count; i++)
        for (int c = 0; c < CREASE_LANDMARKS; c++) {
            int16_t held = above[i / FAN].to[c];
            above[i / FAN].to[c] = (int16_t)(below[i].to[c] > held ? below[i].to[c] : held);
        }
}

/* Lists the blocks of this level, from `block` on and under the partners of its parent, whose bound
 * with it is above the limit. A single row is not its own partner. */
static slong list_partners(const pyramid *p, int level, slong block, slong parent_partners)
{
    const crease_landmark_row *rows = p->rows[level], row = rows[block];
    uint32_t *partners = p->partners[level];
    slong found = 0;
    for (slong i = 0; i < parent_partners; i++) {
        slong first = FAN * (slong)p->partners[level + 1][i];
        slong end = FLINT_MIN(first + FAN, p->count[level]);
        for (slong other = FLINT_MAX(first, block + (level == 0)); other < end; other++) {
            partners[found] = (uint32_t)other;
            found += bound(&row, rows + other) > p->limit;
        }
    }
    return found;
}

static slong highest_partner(const pyramid *p, slong row, slong partners)
{
    const crease_landmark_row *rows = p->rows[0];
    slong best = p->partners[0][0];
    for (slong i = 1; i < partners; i++)
        if (bound(rows + row, rows + p->partners[0][i]) > bound(rows + row, rows + best))
            best = p->partners[0][i];
    return best;
}

static bool visit(const pyramid *p, int level, slong block, slong partners)
{
    if (level == 0 || (level == POLLED_LEVEL && p->give_up(p->context))) {
        p->pair[0] = block << FAN_BITS * level;
        p->pair[1] = level == 0 ? highest_partner(p, block, partners) : -1;
        return true;
    }
    slong end = FLINT_MIN(FAN * block + FAN, p->count[level - 1]);
    for (slong child = FAN * block; child < end; child++) {
        slong found = list_partners(p, level - 1, child, partners);
        if (found > 0 && visit(p, level - 1, child, found))
            return true;
    }
    return false;
}

bool crease_landmarks_far_pair(slong pair[2], const crease_landmark_row *rows, slong count,
                               slong limit, bool (*give_up)(const void *context),
                               const void *context)
{
    if (count < 2)
        return false;
    pyramid p = {{rows}, {count}, {NULL}, (int16_t)limit, give_up, context, pair};
    crease_landmark_row *maxima = crease_alloc(count / (FAN - 1) + MAX_LEVELS, sizeof *rows);
    uint32_t *lists = crease_alloc(2 * count + MAX_LEVELS, sizeof(uint32_t));
    p.partners[0] = lists;
    int top = 0;
    for (crease_landmark_row *next = maxima; p.count[top] > 1; next += p.count[++top]) {
        take_maxima(next, p.rows[top], p.count[top]);
        p.rows[top + 1] = next;
        p.count[top + 1] = (p.count[top] + FAN - 1) / FAN;
        p.partners[top + 1] = p.partners[top] + p.count[top];
    }
    bool found = visit(&p, top, 0, 1);
    flint_free(maxima);
    flint_free(lists);
    return found;
}
