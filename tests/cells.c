/* The cells that verify evaluates, and its forward pass, against exact evaluation. */
#include "support/support.h"

#include <math.h>
#include <string.h>

#include <crease/walk.h>
#include <flint/fmpq_vec.h>

#include "analysis/claims/cells.h"
#include "analysis/claims/edit.h"
#include "analysis/claims/forward.h"
#include "analysis/claims/meter.h"
#include "base/memory.h"
#include "base/packed.h"

enum { MOST_DIM = 12, MOST_NEURONS = 128 };

/* Degenerate, dense, or deep enough to defeat doubles. */
static void draw_net(crease_net *net, crease_rng *rng, int kind)
{
    static const slong dense[] = {3, 5, 9, 1, 0};
    slong deep[32] = {1};
    for (int l = 1; l < 31; l++)
        deep[l] = 4;
    if (kind < 2)
        test_net_dense(net, rng, kind ? dense : deep);
    else
        test_net_degenerate(net, rng, 4, 8);
}

/* Moves a first-layer neuron's crease to the point, and then by 2^-shift unless that is 0. */
static void plant_crease(crease_net *net, slong neuron, const fmpq *point, ulong shift)
{
    fmpq_t value;
    fmpq_init(value);
    crease_form_eval(value, net->pre + neuron, point);
    fmpq_sub(net->pre[neuron].bias, net->pre[neuron].bias, value);
    fmpq_set_si(value, shift > 0, 1);
    fmpq_div_2exp(value, value, shift);
    fmpq_add(net->pre[neuron].bias, net->pre[neuron].bias, value);
    fmpq_clear(value);
}

/* Returns the number of signs left open. */
static slong assert_passes_agree(const crease_net *net, const fmpq *point, double radius)
{
    int8_t exact[MOST_NEURONS];
    crease_ball balls[MOST_DIM];
    crease_forward forward;
    crease_net_eval(NULL, exact, NULL, net, point);
    for (slong j = 0; j < net->dim; j++) {
        double near = crease_number_get_double(point + j);
        balls[j] = (crease_ball){near + radius, 2 * radius + fabs(near) * 0x1p-51 + 0x1p-1070};
    }
    crease_forward_init(&forward, net);
    bool settled = crease_forward_rough(&forward, balls, NULL);
    slong open = 0;
    for (slong i = 0; i < net->neurons; i++) {
        open += forward.signs[i] == CREASE_SIGN_OPEN;
        ck_assert(forward.signs[i] == CREASE_SIGN_OPEN || forward.signs[i] == exact[i]);
    }
    ck_assert_int_eq(settled, open == 0);
    fmpz *integers = crease_integers_new(net->dim + 1);
    _fmpq_vec_get_fmpz_vec_fmpz(integers + 1, integers, point, net->dim);
    crease_forward_exact(&forward, integers);
    crease_integers_free(integers, net->dim + 1);
    ck_assert_mem_eq(forward.signs, exact, (size_t)net->neurons);
    crease_forward_clear(&forward);
    return open;
}

START_TEST(doubles_prove_only_true_signs)
{
    crease_rng rng = crease_rng_seeded(_i);
    crease_net net;
    draw_net(&net, &rng, _i % 6);
    fmpq *point = crease_rationals_new(net.dim);
    for (slong j = 0; j < net.dim; j++)
        fmpq_set_si(point + j, crease_rng_between(&rng, -30, 30), 7);
    slong open = assert_passes_agree(&net, point, 0);
    ck_assert(_i % 6 != 1 || open == 0);
    assert_passes_agree(&net, point, 0.25);
    for (ulong shift = 0; shift < 70; shift += shift ? 3 : 40) {
        plant_crease(&net, 0, point, shift);
        assert_passes_agree(&net, point, 0);
    }
    for (int step = 0; step < 5; step++) { /* through overflow, or through underflow */
        for (slong j = 0; j < net.dim; j++)
            (_i / 6 % 2 ? fmpq_mul_2exp : fmpq_div_2exp)(point + j, point + j, 255);
        assert_passes_agree(&net, point, 0);
    }
    crease_rationals_free(point, net.dim);
    crease_net_clear(&net);
}
END_TEST

/* At x = 0 the second neuron is zero in truth, but a pass may say so only if it is told of the
 * plane, and agrees with the region about the first neuron. */
START_TEST(a_zero_needs_its_plane_and_its_region)
{
    crease_net net;
    crease_forward forward;
    test_net_parse(&net, "{'layers': [{'weight': [[1]], 'bias': [1]}, {'weight': [[1]], 'bias': "
                         "[-1]}, {'weight': [[1]], 'bias': [0]}, {'weight': [[1]], 'bias': [0]}]}");
    crease_forward_init(&forward, &net);
    const crease_ball zero = {0, 0};
    const bool second[] = {false, true, false}, first[] = {true, false, false};
    const int8_t right[] = {1, 1, 1}, wrong[] = {-1, 1, 1};
    ck_assert(crease_forward_rough(&forward, &zero, &(crease_construction){right, second}));
    ck_assert_mem_eq(forward.signs, ((int8_t[]){1, 0, 0}), 3);
    ck_assert(!crease_forward_rough(&forward, &zero, &(crease_construction){wrong, second}));
    ck_assert(!crease_forward_rough(&forward, &zero, &(crease_construction){right, first}));
    ck_assert_mem_eq(forward.signs, ((int8_t[]){1, CREASE_SIGN_OPEN, CREASE_SIGN_OPEN}), 3);
    crease_forward_clear(&forward);
    crease_net_clear(&net);
}
END_TEST

typedef struct {
    const crease_net *net;
    crease_cell_list cells;
    slong on_last[MOST_DIM + 1];
} slow_list;

static bool add_face(void *context, const crease_face *face)
{
    slow_list *list = context;
    int8_t signs[MOST_NEURONS];
    uint64_t packed[MOST_NEURONS / 32];
    fmpq *point = crease_rationals_new(list->net->dim);
    crease_face_point(point, face);
    crease_net_eval(NULL, signs, NULL, list->net, point);
    crease_pack(packed, signs, list->net->neurons);
    crease_cell_list_add(&list->cells, packed, crease_face_dim(face));
    list->on_last[crease_face_dim(face)] += signs[list->net->neurons - 1] == 0;
    crease_rationals_free(point, list->net->dim);
    return true;
}

static crease_status add_faces(void *context, crease_cursor *cursor, crease_error *err)
{
    return crease_cursor_faces(cursor, CREASE_FACES_OWNED, add_face, context, err);
}

/* The slow list comes from the simplex engine's points, in rationals. */
START_TEST(cells_match_those_of_linear_programs)
{
    crease_rng rng = crease_rng_seeded(_i);
    crease_net net;
    crease_box box;
    crease_counts counts;
    crease_cell_list cells;
    draw_net(&net, &rng, _i % 25);
    test_box_small(&box, &rng, net.dim);
    crease_count_options domain = {.box = _i % 3 ? NULL : &box, .run = &(crease_run){.threads = 2}};
    slow_list slow = {.net = &net};
    crease_walk_options walk = {
        .box = domain.box, .engine = CREASE_ENGINE_SIMPLEX, .leaf = add_faces, .context = &slow};
    crease_counts_init(&counts);
    crease_cell_list_init(&cells, net.neurons);
    crease_cell_list_init(&slow.cells, net.neurons);
    fmpz *on_last = crease_integers_new(net.dim + 1);
    ASSERT_OK(crease_walk(&counts, &net, &walk, &err));
    ASSERT_OK(crease_list_cells(&cells, &net, &domain, &err));
    ASSERT_OK(crease_count_on_last_neuron(on_last, NULL, &net, counts.generic, &domain, &err));

    ck_assert_int_eq(cells.count, slow.cells.count);
    ck_assert_int_eq(cells.signs.count, slow.cells.count);
    for (slong i = 0; i < cells.count; i++) {
        slong same = crease_table_find(&slow.cells.signs, crease_table_key(&cells.signs, i));
        ck_assert(same >= 0 && slow.cells.dims[same] == cells.dims[i]);
    }
    for (slong k = 0; k <= net.dim; k++)
        ck_assert_int_eq(fmpz_get_si(on_last + k), slow.on_last[k]);
    crease_integers_free(on_last, net.dim + 1);
    crease_cell_list_clear(&cells);
    crease_cell_list_clear(&slow.cells);
    crease_counts_clear(&counts);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

/* An allowance of exactly the bill is enough, and one step less is not, on any threads. */
START_TEST(a_walk_has_one_price)
{
    static const char *const paths[] = {"data/cases/triangle-of-size-2-to-minus-60.json",
                                        "data/cases/deep-generic-d3.json",
                                        "data/cases/shallow-generic-d4-n7.json"};
    crease_net net;
    crease_counts counts;
    crease_bill bill, again;
    test_net_read(&net, paths[_i]);
    crease_counts_init(&counts);
    crease_allowance allowed = {1000, WORD(1) << 40};
    ASSERT_OK(
        crease_count_metered(&counts, &bill, &net, &(crease_count_options){0}, allowed, &err));
    crease_count_options shared = {.run = &(crease_run){.threads = 3}};
    allowed.steps = bill.steps;
    ASSERT_OK(crease_count_metered(&counts, &again, &net, &shared, allowed, &err));
    ck_assert_int_eq(again.steps, bill.steps);
    allowed.steps--;
    ck_assert_int_eq(crease_count_metered(&counts, &again, &net, &shared, allowed, NULL),
                     CREASE_ELIMIT);
    crease_counts_clear(&counts);
    crease_net_clear(&net);
}
END_TEST

/* The first has few regions of very many vertices, and the second needs long integers. */
START_TEST(costly_regions_use_up_an_allowance)
{
    slong widths[44] = {14, 14, 200, 1, 0};
    for (int l = 0; _i && l < 43; l++)
        widths[l] = l ? 16 : 2;
    crease_rng rng = crease_rng_seeded(1);
    crease_net net;
    crease_counts counts;
    crease_bill bill;
    test_net_dense(&net, &rng, widths);
    crease_counts_init(&counts);
    crease_allowance allowed = {WORD(1) << 40, 100000000};
    ck_assert_int_eq(
        crease_count_metered(&counts, &bill, &net, &(crease_count_options){0}, allowed, NULL),
        CREASE_ELIMIT);
    ck_assert_int_lt(fmpz_get_si(counts.regions), 2000);
    crease_counts_clear(&counts);
    crease_net_clear(&net);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, doubles_prove_only_true_signs, 0, test_seeds(120));
    tcase_add_test(tests, a_zero_needs_its_plane_and_its_region);
    tcase_add_loop_test(tests, cells_match_those_of_linear_programs, 0, test_seeds(100));
    tcase_add_loop_test(tests, a_walk_has_one_price, 0, 3);
    tcase_add_loop_test(tests, costly_regions_use_up_an_allowance, 0, 2);
}
