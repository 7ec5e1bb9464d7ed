/* Questions about the faces of a cone, answered from its incidences alone.
 *
 * A cell is owned by the region that it enters on moving a little in a fixed direction: the one in
 * which every facet through the cell faces that way. Each cell has one owner, degenerate or not. */
#include "engine/split/worker.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

typedef struct {
    const split_cone *cone;
    crease_arena *arena;
    uint64_t nonzero; /* the tag bits of the lane in question */
} zero_search;

static bool vanishes_on(const zero_search *search, const uint64_t *face)
{
    const split_cone *cone = search->cone;
    for (slong v = 0; v < cone->count; v++)
        if (cone->tag[v] & search->nonzero &&
            set_contains(cone->on + v * cone->words, face, cone->words))
            return false;
    return true;
}

/* Whether the lane vanishes on a face, in no wall, that contains `face`, which lies in `walls`.
 * Such a face has a vertex off the first of those walls, so try joining each. */
static bool extends_inward(const zero_search *search, const uint64_t *face, uint64_t walls)
{
    const split_cone *cone = search->cone;
    if (!walls)
        return true;
    const crease_arena mark = *search->arena;
    uint64_t *joined = arena_take(search->arena, (size_t)cone->words * sizeof(uint64_t));
    bool found = false;
    for (slong v = 0; v < cone->count && !found; v++) {
        if (cone->tag[v] & (search->nonzero | (walls & -walls)))
            continue;
        for (slong k = 0; k < cone->words; k++)
            joined[k] = face[k] & cone->on[v * cone->words + k];
        found = vanishes_on(search, joined) && extends_inward(search, joined, walls & cone->tag[v]);
    }
    *search->arena = mark;
    return found;
}

/* A face of codimension c has c zeros from its facets, so one more is one too many; and a cell can
 * only come by too many in this way. */
void crease_split_check_generic(split_worker *worker, const split_cone *cone, unsigned lanes)
{
    for (; lanes; lanes &= lanes - 1) {
        zero_search search = {cone, &worker->arena, tag_lane(lowest_bit(lanes))};
        uint64_t walls = ~UINT64_C(0); /* those that hold all the lane's zeros */
        for (slong v = 0; v < cone->count; v++)
            walls &= cone->tag[v] & search.nonzero ? walls : cone->tag[v];
        for (slong v = 0; v < cone->count && !(walls & TAG_WALL_BITS) && worker->counts.generic;
             v++)
            if (!(cone->tag[v] & search.nonzero) &&
                extends_inward(&search, cone->on + v * cone->words, cone->tag[v] & TAG_WALL_BITS))
                worker->counts.generic = false;
    }
}

/* Faces of one codimension, each as the set of all facets that contain it. */
typedef struct {
    uint64_t *sets;
    slong count, capacity;
} face_list;

static int by_words(const void *a, const void *b, void *bytes)
{
    return memcmp(a, b, *(const size_t *)bytes);
}

static void drop_repeats(face_list *list, slong words)
{
    size_t bytes = (size_t)words * sizeof(uint64_t);
    if (list->count < 2)
        return;
    qsort_r(list->sets, (size_t)list->count, bytes, by_words, &bytes);
    slong kept = 1;
    for (slong i = 1; i < list->count; i++)
        if (memcmp(list->sets + i * words, list->sets + (kept - 1) * words, bytes) != 0)
            memmove(list->sets + kept++ * words, list->sets + i * words, bytes);
    list->count = kept;
}

/* For each owned slot s off face, intersects face with facet s: writes the facets that contain the
 * result to closure[s], and the walls to walls[s], which keeps all its bits if it is empty. */
static void cut_by_each_facet(uint64_t *closure, uint64_t *walls, const split_cone *cone,
                              const uint64_t *face, const uint64_t *owned)
{
    slong words = cone->words;
    for (slong s = set_next(owned, words, 0); s >= 0; s = set_next(owned, words, s + 1)) {
        memset(closure + s * words, 0xFF, (size_t)words * sizeof(uint64_t));
        walls[s] = TAG_WALL_BITS;
    }
    for (slong v = 0; v < cone->count; v++) {
        const uint64_t *on = cone->on + v * words;
        if (!set_contains(on, face, words))
            continue;
        for (slong j = 0; j < words; j++)
            for (uint64_t left = on[j] & owned[j] & ~face[j]; left; left &= left - 1) {
                slong s = 64 * j + lowest_bit(left);
                walls[s] &= cone->tag[v];
                for (slong k = 0; k < words; k++)
                    closure[s * words + k] &= on[k];
            }
    }
}

/* Whether closure[s] is a facet of face, named by its first new slot: each new slot then gives it.
 */
static bool is_first_cover(const uint64_t *closure, const uint64_t *face, slong s, slong words)
{
    const uint64_t *own = closure + s * words;
    for (slong t = set_next(own, words, 0); t >= 0; t = set_next(own, words, t + 1))
        if (!set_has(face, t) && (t < s || !set_has(closure + t * words, s)))
            return false;
    return true;
}

/* Whatever contains an owned face is owned, so they are all reached from the top, level by level.
 */
void crease_split_tally_faces(split_worker *worker, const split_cone *cone)
{
    const crease_arena mark = worker->arena;
    slong words = cone->words;
    size_t bytes = (size_t)words * sizeof(uint64_t);
    uint64_t *owned = crease_cone_facets(cone, &worker->arena);
    for (slong k = 0; k < words; k++)
        owned[k] &= worker->owned[k];
    uint64_t *closure = arena_take(&worker->arena, 64 * (size_t)words * bytes);
    uint64_t *walls = arena_take(&worker->arena, 64 * bytes);
    face_list level = {crease_alloc(1, bytes), 1, 1}, below = {0};
    for (int codimension = 0; level.count > 0 && codimension < worker->size; codimension++) {
        worker->codimensions[codimension] += (uint64_t)level.count;
        worker->credit -= level.count;
        below.count = 0;
        for (slong i = 0; i < level.count; i++) {
            const uint64_t *face = level.sets + i * words;
            cut_by_each_facet(closure, walls, cone, face, owned);
            for (slong s = set_next(owned, words, 0); s >= 0; s = set_next(owned, words, s + 1)) {
                if (walls[s] || !set_contains(owned, closure + s * words, words) ||
                    !is_first_cover(closure, face, s, words))
                    continue;
                below.sets = crease_reserve(below.sets, &below.capacity, below.count + 1, bytes);
                memcpy(below.sets + below.count++ * words, closure + s * words, bytes);
            }
        }
        drop_repeats(&below, words);
        face_list done = level;
        level = below;
        below = done;
    }
    flint_free(level.sets);
    flint_free(below.sets);
    worker->arena = mark;
}
