/* The faces of a region, each once, by closing sets of facets.
 *
 * A face is named by all the facets that contain it. To go below one, add a later facet and then
 * every facet that this forces to vanish. If that brings in an earlier facet, the same face is
 * reached by another route, and this one ends. */
#include "engine/simplex/region.h"

#include "base/memory.h"

typedef struct {
    crease_probe *probe;
    bool *allowed, *on_facet;
    slong *chosen, size; /* the facets of the current face, in the order of their choice */
    const crease_run *run;
    crease_probe_face_visitor visit; /* NULL for a census */
    void *context;
    fmpq *point;
    fmpz *cells;
    bool generic, ended;
} descent;

static void choose(descent *d, slong facet)
{
    d->chosen[d->size++] = facet;
    d->on_facet[facet] = true;
    d->probe->system.relations[crease_probe_facet_row(d->probe, facet)] = CREASE_ZERO;
}

static void retreat(descent *d, slong size)
{
    while (d->size > size) {
        slong facet = d->chosen[--d->size];
        d->on_facet[facet] = false;
        d->probe->system.relations[crease_probe_facet_row(d->probe, facet)] = CREASE_POSITIVE;
    }
}

/* Chooses `added` and what it forces. CREASE_TIGHT means that the face is not this route's. */
static crease_verdict close_with(descent *d, slong added)
{
    crease_system *system = &d->probe->system;
    choose(d, added);
    system->independent = d->size == 1;
    crease_verdict verdict = d->size == 1 ? CREASE_SOLVABLE : crease_system_decide(system);
    while (verdict == CREASE_TIGHT) {
        for (slong f = 0; f < d->probe->region.degree; f++) {
            if (d->on_facet[f] ||
                fmpz_is_zero(system->multipliers + crease_probe_facet_row(d->probe, f)))
                continue;
            if (f < added || !d->allowed[f])
                return CREASE_TIGHT;
            choose(d, f);
        }
        verdict = crease_system_decide(system);
    }
    return verdict;
}

static void report(descent *d, slong codimension)
{
    slong dim = d->probe->system.space->net->dim - codimension;
    d->generic &= d->size == codimension;
    if (d->cells)
        fmpz_add_ui(d->cells + dim, d->cells + dim, 1);
    if (d->visit) {
        crease_system_solve(d->point, &d->probe->system);
        d->ended = !d->visit(d->context, &(crease_probe_face){dim, d->on_facet, d->point});
    } else {
        d->ended = (!d->cells && !d->generic) || crease_run_stopped(d->run);
    }
}

/* A census need not descend if the chosen facets and the candidates are independent: every face
 * below is then generic, and if they all meet, each subset of the candidates gives one. */
static bool settled_at_once(descent *d, const slong *candidates, slong count)
{
    crease_system *system = &d->probe->system;
    slong size = d->size, dim = system->space->net->dim;
    if (d->visit || size + count > system->space->rank + !d->cells || (d->cells && count < 3))
        return false;
    for (slong k = 0; k < count; k++)
        choose(d, candidates[k]);
    bool settled = d->cells ? crease_system_decide(system) == CREASE_SOLVABLE && system->independent
                            : crease_system_independent(system);
    retreat(d, size);
    fmpz_t subsets;
    fmpz_init(subsets);
    for (slong k = 1; settled && d->cells && k <= count; k++) {
        fmpz_bin_uiui(subsets, (ulong)count, (ulong)k);
        fmpz_add(d->cells + dim - size - k, d->cells + dim - size - k, subsets);
    }
    fmpz_clear(subsets);
    return settled;
}

/* Candidates come latest first, so those that miss this face are known before any that could
 * have them as its own candidates. */
static void descend(descent *d, slong codimension, const slong *listed, slong listed_count)
{
    crease_system *system = &d->probe->system;
    report(d, codimension);
    if (d->ended || codimension == system->space->rank)
        return;
    slong *candidates = crease_alloc(listed_count, sizeof(slong));
    slong count = 0, meeting = 0, size = d->size;
    for (slong k = 0; k < listed_count; k++)
        if (!d->on_facet[listed[k]])
            candidates[count++] = listed[k];
    if (count > 0 && settled_at_once(d, candidates, count))
        count = 0;
    for (slong k = 0; k < count && !d->ended; k++) {
        crease_verdict verdict = close_with(d, candidates[k]);
        if (verdict == CREASE_SOLVABLE)
            descend(d, system->independent ? d->size : crease_system_rank(system, CREASE_ZERO),
                    candidates, meeting);
        if (verdict != CREASE_EMPTY)
            candidates[meeting++] = candidates[k];
        retreat(d, size);
    }
    flint_free(candidates);
}

static void run_descent(descent *d, bool owned)
{
    crease_probe *probe = d->probe;
    slong degree = probe->region.degree, count = 0;
    slong *candidates = crease_alloc(degree, sizeof(slong));
    d->chosen = crease_alloc(degree, sizeof(slong));
    d->allowed = crease_alloc(degree, sizeof(bool));
    d->on_facet = crease_alloc(degree, sizeof(bool));
    for (slong f = degree - 1; f >= 0; f--) {
        slong i = crease_probe_facet_row(probe, f);
        const fmpz *row = crease_system_core_row(&probe->system, i);
        d->allowed[f] =
            !owned || fmpz_sgn(row + crease_probe_leading(probe, i)) == probe->region.signs[i];
        if (d->allowed[f])
            candidates[count++] = f;
    }
    crease_probe_ask(probe, CREASE_POSITIVE);
    descend(d, 0, candidates, count);
    flint_free(candidates);
    flint_free(d->chosen);
    flint_free(d->allowed);
    flint_free(d->on_facet);
}

bool crease_probe_faces(crease_probe *probe, bool owned, crease_probe_face_visitor visit,
                        void *context)
{
    slong dim = probe->system.space->net->dim;
    descent d = {
        .probe = probe, .visit = visit, .context = context, .point = crease_rationals_new(dim)};
    run_descent(&d, owned);
    crease_rationals_free(d.point, dim);
    return !d.ended;
}

/* Whether a neuron that is no facet's only zero vanishes anywhere on the region's closure. */
static bool has_extra_zero(crease_probe *probe)
{
    crease_system *system = &probe->system;
    slong degree = probe->region.degree;
    bool found = probe->last_vanishing >= 0 || probe->facet_start[degree] > degree;
    crease_probe_ask(probe, CREASE_NONNEGATIVE);
    for (slong i = 0; !found && i < system->neurons; i++) {
        if (probe->roles[i] != CREASE_ROW_CLOSE)
            continue;
        system->relations[i] = CREASE_ZERO;
        found = crease_system_decide(system) == CREASE_SOLVABLE;
        system->relations[i] = CREASE_IGNORED;
    }
    return found;
}

void crease_probe_census(fmpz *cells, bool *generic, crease_probe *probe, const crease_run *run)
{
    descent d = {.probe = probe, .run = run, .cells = cells};
    d.generic = *generic && !has_extra_zero(probe);
    if (cells || d.generic)
        run_descent(&d, true);
    *generic = d.generic;
}
