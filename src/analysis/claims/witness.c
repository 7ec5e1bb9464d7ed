/* The cursor's labels propose a cell, and evaluating the network at its point confirms it. One
 * thread walks, so the cell and the point are always the same. */
#include "analysis/claims/witness.h"

#include <string.h>

#include <crease/walk.h>

#include "analysis/claims/meter.h"
#include "analysis/claims/trial.h"
#include "base/memory.h"

typedef struct {
    const crease_net *net;
    const crease_box *box;
    const int8_t *wanted;
    slong faces_left;
    int8_t *signs; /* of the face in hand */
    fmpq *point;
    slong dim; /* of the cell, once found */
} cell_search;

static bool is_wanted(const cell_search *search, slong dim)
{
    const crease_net *net = search->net;
    if (search->wanted)
        return memcmp(search->signs, search->wanted, (size_t)net->neurons) == 0;
    slong zeros = 0;
    for (slong i = 0; i < net->neurons; i++)
        zeros += search->signs[i] == 0;
    return zeros != net->dim - dim;
}

static bool try_face(void *context, const crease_face *face)
{
    cell_search *search = context;
    slong dim = crease_face_dim(face);
    crease_face_signs(search->signs, face);
    if (is_wanted(search, dim)) {
        crease_face_point(search->point, face);
        crease_net_eval(NULL, search->signs, NULL, search->net, search->point);
        if (is_wanted(search, dim))
            search->dim = dim;
    }
    return search->dim < 0 && --search->faces_left > 0;
}

/* Whether the wanted cell may lie in the closure of the cursor's region. */
static bool may_hold_wanted(const cell_search *search, const crease_cursor *cursor)
{
    const int8_t *signs = crease_cursor_signs(cursor);
    for (slong i = 0, settled = crease_cursor_settled(cursor); search->wanted && i < settled; i++)
        if (search->wanted[i] != 0 && search->wanted[i] != signs[i])
            return false;
    return true;
}

static crease_choice enter(void *context, crease_cursor *cursor)
{
    return may_hold_wanted(context, cursor) ? CREASE_DESCEND : CREASE_SKIP;
}

static crease_status try_region(void *context, crease_cursor *cursor, crease_error *err)
{
    return may_hold_wanted(context, cursor) ? crease_cursor_faces(cursor, 0, try_face, context, err)
                                            : CREASE_OK;
}

static void round_to_bits(fmpq_t rounded, const fmpq_t value, ulong bits)
{
    fmpq_mul_2exp(rounded, value, bits + 1);
    fmpz *top = fmpq_numref(rounded);
    fmpz_fdiv_q(top, top, fmpq_denref(rounded));
    fmpz_add_ui(top, top, 1);
    fmpz_fdiv_q_2exp(top, top, 1);
    fmpz_one(fmpq_denref(rounded));
    fmpq_div_2exp(rounded, rounded, bits);
}

/* A region is open, so it has points of fewer digits. */
static void shorten_point(cell_search *search, const crease_run *run)
{
    const crease_net *net = search->net;
    fmpq *rounded = crease_rationals_new(net->dim);
    int8_t *signs = crease_alloc(net->neurons, 1);
    bool inside = false;
    for (ulong bits = 0; !inside && !crease_run_stopped(run); bits += 1 + bits / 4) {
        for (slong j = 0; j < net->dim; j++)
            round_to_bits(rounded + j, search->point + j, bits);
        crease_net_eval(NULL, signs, NULL, net, rounded);
        inside = memcmp(signs, search->signs, (size_t)net->neurons) == 0 &&
                 (!search->box || crease_box_contains(search->box, rounded));
    }
    for (slong j = 0; inside && j < net->dim; j++)
        fmpq_swap(search->point + j, rounded + j);
    crease_rationals_free(rounded, net->dim);
    flint_free(signs);
}

slong crease_find_cell(crease_witness *witness, const int8_t *signs, slong faces,
                       const crease_net *net, const crease_count_options *domain)
{
    cell_search search = {.net = net,
                          .box = domain->box,
                          .wanted = signs,
                          .faces_left = faces,
                          .signs = crease_alloc(net->neurons, 1),
                          .point = crease_rationals_new(net->dim),
                          .dim = -1};
    crease_run run = crease_trial_run(domain->run);
    crease_walk_options options = {.box = domain->box,
                                   .engine = crease_engine_for_faces(net),
                                   .run = &run,
                                   .enter = signs ? enter : NULL,
                                   .leaf = try_region,
                                   .context = &search};
    crease_walk(NULL, net, &options, NULL);
    if (search.dim == net->dim)
        shorten_point(&search, &run);
    if (search.dim >= 0)
        *witness =
            (crease_witness){crease_signs_text(search.signs, net->neurons), net->dim, search.point};
    else
        crease_rationals_free(search.point, net->dim);
    flint_free(search.signs);
    return search.dim;
}
