/* A region's faces, from which generators lie on which planes.
 *
 * A face is the set of its generators, its members. The faces below it come from cutting with one
 * more plane; each is reached only through the earliest plane that is new to it, and so once.
 *
 * A cell is owned by the region that it enters on a slight move: first away from infinity, then
 * along each input in turn, each step far shorter than the last. A step goes up, unless the cell
 * lies on that input's upper wall. So the move ends inside the domain, and on no crease. */
#include "cell/cursor.h"

#include <string.h>

#include "base/fail.h"

static uint64_t *empty_sets(crease_cursor *cursor, slong words)
{
    return memset(cursor_take(cursor, words, sizeof(uint64_t)), 0,
                  (size_t)words * sizeof(uint64_t));
}

static const uint64_t *members_of(const crease_cursor *cursor, slong plane)
{
    return cursor->members + plane * cursor->member_words;
}

void crease_cursor_members(crease_cursor *cursor)
{
    if (!cursor_lacks(cursor, KNOWN_MEMBERS))
        return;
    const crease_incidence *incidence = &cursor->incidence;
    const slong words = cursor->member_words = (incidence->count + 63) / 64;
    cursor->members = empty_sets(cursor, crease_cursor_planes(cursor) * words);
    for (slong g = 0; g < incidence->count; g++)
        for (slong k = 0; k < incidence->words; k++)
            for (uint64_t left = incidence->on[g * incidence->words + k]; left; left &= left - 1)
                set_put(cursor->members + (64 * k + lowest_bit(left)) * words, g, true);
}

uint64_t *crease_cursor_all_members(crease_cursor *cursor)
{
    uint64_t *all = cursor_take(cursor, cursor->member_words, sizeof(uint64_t));
    for (slong k = 0, left = cursor->incidence.count; left > 0; k++, left -= 64)
        all[k] = left < 64 ? (UINT64_C(1) << left) - 1 : UINT64_MAX;
    return all;
}

slong *crease_cursor_all_planes(crease_cursor *cursor)
{
    slong count = crease_cursor_planes(cursor), *planes = cursor_take(cursor, count, sizeof(slong));
    for (slong p = 0; p < count; p++)
        planes[p] = p;
    return planes;
}

/* Returns the size of the result. */
static slong intersect(uint64_t *result, const uint64_t *a, const uint64_t *b, slong words)
{
    for (slong k = 0; k < words; k++)
        result[k] = a[k] & b[k];
    return set_size(result, words);
}

uint64_t *crease_cursor_members_on(crease_cursor *cursor, const uint64_t *face, slong plane)
{
    uint64_t *result = cursor_take(cursor, cursor->member_words, sizeof(uint64_t));
    intersect(result, face, members_of(cursor, plane), cursor->member_words);
    return result;
}

slong crease_cursor_facets_of(slong *places, crease_cursor *cursor, const uint64_t *face,
                              const slong *planes, slong count)
{
    const crease_arena mark = cursor->arena;
    const slong words = cursor->member_words, whole = set_size(face, words);
    uint64_t *parts = cursor_take(cursor, count * words, sizeof(uint64_t));
    slong *sizes = cursor_take(cursor, count, sizeof(slong)), found = 0;
    for (slong k = 0; k < count; k++) {
        sizes[k] = intersect(parts + k * words, face, members_of(cursor, planes[k]), words);
        sizes[k] = sizes[k] < whole ? sizes[k] : 0;
    }
    for (slong k = 0; k < count; k++) {
        bool maximal = sizes[k] > 0;
        for (slong other = 0; maximal && other < count; other++)
            maximal = sizes[other] + (other < k) <= sizes[k] ||
                      !set_contains(parts + other * words, parts + k * words, words);
        places[found] = k;
        found += maximal;
    }
    cursor->arena = mark;
    return found;
}

/* A facet's first non-zero coefficient on the inputs, as its place from 1, and its sign on the
 * side of the region. The same for the constant. */
typedef struct {
    slong place;
    int sign, constant;
} facing;

typedef struct {
    crease_cursor *cursor;
    unsigned flags;
    slong degree, planes;
    facing *facings;
    uint64_t *barred; /* the planes that no visited face lies on */
    slong *list;
    crease_face_visitor visit;
    void *context;
} descent;

static int coefficient_sign(crease_cursor *cursor, slong neuron, slong place)
{
    crease_rows *rows = crease_cursor_rows(cursor);
    crease_wide x = wide_get(crease_rows_wide(rows, neuron), (size_t)place);
    if (x.radius == 0 || fabs(x.high) > wide_doubt(x))
        return (x.high > 0) - (x.high < 0);
    return fmpz_sgn(crease_rows_exact(rows, neuron) + place);
}

static void find_facings(descent *d)
{
    crease_cursor *cursor = d->cursor;
    bool at_infinity = d->flags & CREASE_FACES_ON_WALLS && !cursor->scene->domain.box;
    d->facings = cursor_take(cursor, d->degree, sizeof(facing));
    for (slong f = 0; f < d->degree; f++) {
        slong neuron = cursor_facet_neuron(cursor, f);
        facing *own = d->facings + f;
        *own = (facing){0};
        while (own->sign == 0)
            own->sign = cursor->signs[neuron] * coefficient_sign(cursor, neuron, ++own->place);
        if (at_infinity)
            own->constant = cursor->signs[neuron] * coefficient_sign(cursor, neuron, 0);
    }
}

static bool is_owned(const descent *d, const uint64_t *on)
{
    const slong words = d->cursor->incidence.words;
    const bool boxed = d->cursor->scene->domain.box != NULL;
    for (slong f = set_next(on, words, 0); f >= 0 && f < d->degree;
         f = set_next(on, words, f + 1)) {
        const facing *own = d->facings + f;
        int rate = own->sign;
        if (boxed && set_has(on, d->degree + 2 * own->place - 1))
            rate = -rate;
        if (!boxed && own->constant && set_has(on, d->degree))
            rate = own->constant;
        if (rate < 0)
            return false;
    }
    return true;
}

/* Writes the planes that hold all the members, and returns false if there are no members. */
static bool planes_holding(uint64_t *on, const crease_cursor *cursor, const uint64_t *members)
{
    const slong words = cursor->incidence.words;
    uint64_t any = 0;
    for (slong k = 0; k < words; k++) {
        on[k] = UINT64_MAX;
        for (slong w = 0; w < cursor->member_words; w++) {
            any |= members[w];
            for (uint64_t left = members[w]; left; left &= left - 1)
                on[k] &= cursor->incidence.on[(64 * w + lowest_bit(left)) * words + k];
        }
    }
    return any != 0;
}

/* The steps from a face down to the one on the planes `on`. Of the faces in between, one with the
 * most members is a facet. */
static slong steps_down(crease_cursor *cursor, const uint64_t *members, const uint64_t *on)
{
    const slong words = cursor->member_words, plane_words = cursor->incidence.words;
    uint64_t *part = cursor_take(cursor, words, sizeof(uint64_t));
    slong whole = set_size(members, words), most = 0, best = -1;
    for (slong p = set_next(on, plane_words, 0); p >= 0; p = set_next(on, plane_words, p + 1)) {
        slong size = intersect(part, members, members_of(cursor, p), words);
        if (size < whole && size > most)
            most = size, best = p;
    }
    return best < 0 ? 0
                    : 1 + steps_down(cursor, crease_cursor_members_on(cursor, members, best), on);
}

/* The number of planes in `below` but not in `above`, or 0 if one is barred or before `first`. */
static slong new_planes(const descent *d, const uint64_t *below, const uint64_t *above, slong first)
{
    slong count = 0;
    for (slong k = 0; k < d->cursor->incidence.words; k++) {
        uint64_t added = below[k] & ~above[k];
        if (added & d->barred[k] || (added && 64 * k + lowest_bit(added) < first))
            return 0;
        count += bit_count(added);
    }
    return count;
}

static bool descend(const descent *d, const uint64_t *members, const uint64_t *on, slong dim,
                    slong first)
{
    crease_cursor *cursor = d->cursor;
    const unsigned filtered = CREASE_FACES_ON_WALLS | CREASE_FACES_OWNED;
    bool going = (d->flags == filtered && !is_owned(d, on)) ||
                 d->visit(d->context, &(crease_face){cursor, dim, on, members, NULL, d->list});
    if (dim == cursor->lineality.count)
        return going;
    const slong words = cursor->member_words;
    uint64_t *part = cursor_take(cursor, words + cursor->incidence.words, sizeof(uint64_t));
    uint64_t *part_on = part + words;
    const crease_arena mark = cursor->arena;
    const unsigned known = cursor->known;
    for (slong p = first; going && p < d->planes; p++) {
        if (set_has(on, p) || set_has(d->barred, p))
            continue;
        for (slong k = 0; k < words; k++)
            part[k] = members[k] & members_of(cursor, p)[k];
        slong added = planes_holding(part_on, cursor, part) ? new_planes(d, part_on, on, p) : 0;
        if (added > 0)
            going = !crease_run_stopped(cursor->scene->run) &&
                    descend(d, part, part_on,
                            dim - (added == 1 ? 1 : steps_down(cursor, members, part_on)), p + 1);
        if (cursor->known == known) /* otherwise a visit keeps something in the arena */
            cursor->arena = mark;
    }
    return going;
}

static bool visit_by_incidence(descent *d)
{
    crease_cursor *cursor = d->cursor;
    crease_cursor_members(cursor);
    d->degree = cursor->region.degree;
    d->planes = d->flags & CREASE_FACES_ON_WALLS ? d->degree + cursor->walls : d->degree;
    d->barred = empty_sets(cursor, cursor->incidence.words);
    d->list = cursor_take(cursor, cursor->incidence.count, sizeof(slong));
    for (slong p = d->planes; p < d->degree + cursor->walls; p++)
        set_put(d->barred, p, true);
    if (d->flags & CREASE_FACES_OWNED)
        find_facings(d);
    /* Off the walls, whatever contains an owned face is owned, so whole planes can be left out. */
    for (slong f = 0; d->flags == CREASE_FACES_OWNED && f < d->degree; f++)
        set_put(d->barred, f, d->facings[f].sign < 0);
    return descend(d, crease_cursor_all_members(cursor),
                   empty_sets(cursor, cursor->incidence.words), cursor->dim, 0);
}

crease_status crease_cursor_faces(crease_cursor *cursor, unsigned flags, crease_face_visitor visit,
                                  void *context, crease_error *err)
{
    if (!visit || flags > (CREASE_FACES_ON_WALLS | CREASE_FACES_OWNED))
        return crease_fail(err, CREASE_EINPUT, "faces need a visitor and known flags");
    bool finished = false;
    if (cursor->guide->faces && !(flags & CREASE_FACES_ON_WALLS)) {
        finished = cursor->guide->faces(cursor->engine, cursor, flags != 0, visit, context);
    } else {
        crease_status status = crease_cursor_incidence(cursor, err);
        if (status != CREASE_OK)
            return status;
        descent d = {.cursor = cursor, .flags = flags, .visit = visit, .context = context};
        finished = visit_by_incidence(&d);
    }
    return finished ? CREASE_OK : crease_fail(err, CREASE_ESTOPPED, "stopped among the faces");
}
