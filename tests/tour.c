/* One region from doubles, in few dimensions and in hundreds, against integers. */
#include "support/support.h"

#include <math.h>
#include <stdlib.h>

#include <flint/fmpz_vec.h>

#include "base/memory.h"
#include "engine/simplex/region.h"
#include "network/forms.h"

/* Makes neuron i the sum or the difference of the two before it, or for a sign of 0 twice the last,
 * and moves it by `nudge` times 2^-55. */
static void plant(crease_net *net, slong i, int sign, slong nudge)
{
    if (sign)
        crease_form_add(net->pre + i, net->pre + i - 1, sign, net->pre + i - 2);
    else
        crease_form_add(net->pre + i, net->pre + i - 1, 1, net->pre + i - 1);
    fmpq_add(net->pre[i].bias, net->pre[i].bias, &(const fmpq){nudge, nudge ? 1L << 55 : 1});
}

static void random_signs(int8_t *signs, const crease_space *space, crease_rng *rng)
{
    slong dim = space->net->dim;
    fmpq *point = crease_rationals_new(dim);
    for (slong j = 0; j < dim; j++)
        fmpq_set_si(point + j, crease_rng_between(rng, -1000, 1000), 997);
    crease_space_locate(signs, space, point);
    crease_rationals_free(point, dim);
}

/* Whether some direction raises one facet's row and lowers none. The rows must span. */
static bool has_ray(const crease_lp *lp, crease_relation *relations)
{
    slong count = lp->count - 1;
    bool found = false;
    relations[count] = CREASE_ZERO;
    for (slong i = 0; i < count; i++)
        relations[i] = relations[i] ? CREASE_NONNEGATIVE : CREASE_IGNORED;
    for (slong i = 0; i < count && !found; i++) {
        if (relations[i] == CREASE_IGNORED)
            continue;
        relations[i] = CREASE_POSITIVE;
        found = crease_lp_solve(NULL, NULL, lp) == CREASE_SOLVABLE;
        relations[i] = CREASE_NONNEGATIVE;
    }
    return found;
}

/* Drops each row, last first, unless it can be negative while the others are positive. The last
 * row is w > 0. Returns the degree. */
static slong assert_facets_by_integers(const crease_region *region, const crease_space *space)
{
    const crease_net *net = space->net;
    slong count = net->neurons, width = net->dim + 1, facet = region->degree;
    fmpz *plain = crease_integers_new(count * width);
    fmpz *rows = crease_integers_new((count + 1) * (width + 1));
    crease_relation *relations = crease_alloc(count + 1, sizeof *relations);
    for (slong i = 0; i < count; i++) {
        crease_make_row(plain, &space->maker, i, region->signs);
        _fmpz_vec_scalar_mul_si(rows + i * (width + 1) + 1, plain + i * width, width,
                                region->signs[i]);
        relations[i] = region->signs[i] ? CREASE_POSITIVE : CREASE_IGNORED;
    }
    fmpz_one(rows + count * (width + 1) + 1);
    relations[count] = CREASE_POSITIVE;
    crease_lp lp = {.count = count + 1, .dim = width, .rows = rows, .relations = relations};
    for (slong i = count - 1; i >= 0; i--) {
        relations[i] = CREASE_NEGATIVE;
        bool needed = crease_lp_solve(NULL, NULL, &lp) == CREASE_SOLVABLE;
        relations[i] = needed ? CREASE_POSITIVE : CREASE_IGNORED;
        ck_assert(!needed || (facet > 0 && region->facet_zeros[region->facet_start[--facet]] == i));
    }
    ck_assert_int_eq(facet, 0);
    ck_assert_int_eq(region->bounded, !has_ray(&lp, relations));
    crease_integers_free(plain, count * width);
    crease_integers_free(rows, (count + 1) * (width + 1));
    flint_free(relations);
    return region->degree;
}

START_TEST(facets_match_integers_among_copies_ties_and_slivers)
{
    crease_rng rng = crease_rng_seeded(_i);
    if (_i % 2)
        setenv("CREASE_SIMD", "portable", 1);
    crease_net net;
    test_net_dense(&net, &rng, (const slong[]){2 + _i % 5, 12, 12, 1, 0});
    for (slong i = 2; _i % 4 && i < net.neurons; i += 3)
        plant(&net, i, (int)crease_rng_between(&rng, -1, 1), crease_rng_between(&rng, -1, 1));
    crease_space *space = crease_space_new(&net, NULL);
    crease_probe *probe = crease_probe_new(space);
    int8_t signs[24];
    random_signs(signs, space, &rng);
    for (int step = 0; step < 3; step++) {
        slong degree = assert_facets_by_integers(crease_probe_load(probe, signs), space);
        ck_assert_int_gt(degree, 0);
        crease_probe_cross(signs, probe, crease_rng_between(&rng, 0, degree - 1));
    }
    crease_probe_free(probe);
    crease_space_free(space);
    crease_net_clear(&net);
}
END_TEST

START_TEST(aimed_rays_find_the_facets_that_linear_programs_do)
{
    enum { DIM = 34, NEURONS = 48 };
    crease_rng rng = crease_rng_seeded(_i);
    crease_net net;
    crease_box box;
    test_net_dense(&net, &rng, (const slong[]){DIM, NEURONS, 1, 0});
    for (slong i = 2; _i && i < NEURONS; i += 10)
        plant(&net, i, (int)crease_rng_between(&rng, -1, 1), crease_rng_between(&rng, -1, 1));
    crease_box_init(&box, DIM);
    ck_assert_int_eq(crease_box_parse(&box, "-1:1", NULL), CREASE_OK);
    crease_space *space = crease_space_new(&net, &box);
    crease_probe *probe = crease_probe_new(space);
    int8_t signs[NEURONS];
    crease_space_locate(signs, space, NULL);
    const crease_region *region = crease_probe_load(probe, signs);
    if (_i == 0) /* The rays left nothing for a linear program. */
        ck_assert_int_eq(probe->screen.known.lines, 0);
    crease_relation *relations = probe->system.relations;
    for (slong i = 0; i < NEURONS; i++)
        relations[i] = CREASE_POSITIVE;
    slong facet = region->degree;
    for (slong i = NEURONS - 1; i >= 0; i--) {
        relations[i] = CREASE_NEGATIVE;
        bool needed = crease_system_decide(&probe->system) == CREASE_SOLVABLE;
        relations[i] = needed ? CREASE_POSITIVE : CREASE_IGNORED;
        ck_assert(!needed || (facet > 0 && region->facet_zeros[region->facet_start[--facet]] == i));
    }
    ck_assert_int_eq(facet, 0);
    crease_probe_free(probe);
    crease_space_free(space);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

/* The first layer's region is an orthant, so its neurons are facets but for a copy. A second-layer
 * neuron of positive weights and bias is redundant there. With a large negative bias it cuts off
 * the far part instead, and if it reads every neuron that leaves a bounded region. */
START_TEST(an_orthant_in_hundreds_of_dimensions)
{
    enum { WIDTH = 120, EXTRA = 20 };
    bool cut = _i % 2, square = _i / 2;
    crease_rng rng = crease_rng_seeded(_i);
    crease_net net;
    slong dim = square ? WIDTH - 1 : 300;
    test_net_dense(&net, &rng, (const slong[]){dim, WIDTH, EXTRA, 1, 0});
    for (slong i = 0; i < net.neurons; i++) {
        fmpq_set_si(net.pre[i].bias, 1, 1);
        for (slong k = 0; i >= WIDTH && k < net.pre[i].length; k++)
            fmpq_abs(net.pre[i].weight + k, net.pre[i].weight + k);
    }
    plant(&net, 7, 0, 0);
    if (cut)
        fmpq_set_si(net.pre[WIDTH].bias, -1000, 1);
    plant(&net, WIDTH + 1, 0, 0);
    crease_space *space = crease_space_new(&net, NULL);
    crease_probe *probe = crease_probe_new(space);
    int8_t signs[WIDTH + EXTRA], found[WIDTH + EXTRA];
    ck_assert(crease_space_locate(signs, space, NULL));
    const crease_region *region = crease_probe_load(probe, signs);
    ck_assert_int_eq(region->degree, WIDTH - 1 + cut);
    ck_assert_int_eq(region->facet_start[region->degree], WIDTH + 2 * cut);
    ck_assert_int_eq(region->bounded, cut && square);
    fmpq *point = crease_rationals_new(dim);
    crease_probe_point(point, probe);
    crease_net_eval(NULL, found, NULL, &net, point);
    ck_assert_mem_eq(found, signs, sizeof signs);
    crease_rationals_free(point, dim);
    crease_probe_free(probe);
    crease_space_free(space);
    crease_net_clear(&net);
}
END_TEST

/* The 1-norm of the difference between a sketched row and the exact one. */
static double true_error(const crease_sketch *sketch, crease_system *system, slong i)
{
    const crease_space *space = system->space;
    fmpq *numbers = crease_rationals_new(3), *sum = numbers + 1, *rough = numbers + 2;
    for (slong j = 0; j <= space->rank; j++) {
        fmpq_set_fmpz_frac(numbers, crease_system_core_row(system, i) + j,
                           space->core_maker.unit + i);
        fmpq_mul(numbers, numbers, space->charts->image[j].weight);
        fmpq_div(numbers, numbers, space->charts->image[0].weight);
        ck_assert(crease_number_set_double(rough, sketch->rows[i * sketch->stride + j]));
        fmpq_sub(numbers, numbers, rough);
        fmpq_abs(numbers, numbers);
        fmpq_add(sum, sum, numbers);
    }
    double error = crease_number_get_double(sum);
    crease_rationals_free(numbers, 3);
    return error;
}

START_TEST(the_sketch_stays_within_its_bound)
{
    crease_rng rng = crease_rng_seeded(_i);
    crease_net net;
    test_net_dense(&net, &rng, (const slong[]){1 + _i, 10, 10, 10, 10, 10, 10, 1, 0});
    for (slong i = 0; i < net.neurons; i++) {
        crease_form_scale(net.pre + i, &(const fmpq){1, 3});
        fmpq_set_si(net.slope + i, _i % 3 - 1, 7);
        if (i % 10 == 5)
            plant(&net, i, -1, 1);
    }
    crease_space *space = crease_space_new(&net, NULL);
    crease_probe *probe = crease_probe_new(space);
    int8_t signs[60];
    random_signs(signs, space, &rng);
    crease_probe_load(probe, signs);
    double nearest = 0;
    for (slong i = 0; i < net.neurons; i++) {
        const crease_sketch *sketch = &probe->survey.sketch;
        nearest = fmax(nearest, true_error(sketch, &probe->system, i) / sketch->error[i]);
    }
    ck_assert_msg(nearest <= 1 && nearest > 0.01, "%g of the bound", nearest);
    crease_probe_free(probe);
    crease_space_free(space);
    crease_net_clear(&net);
}
END_TEST

/* A tour that proved nothing would still give right answers, through the slow path. */
START_TEST(doubles_settle_a_generic_region)
{
    crease_rng rng = crease_rng_seeded(_i);
    crease_net net;
    test_net_dense(&net, &rng, (const slong[]){_i ? 200 : 8, 64, 64, 1, 0});
    crease_space *space = crease_space_new(&net, NULL);
    crease_probe *probe = crease_probe_new(space);
    int8_t signs[128];
    random_signs(signs, space, &rng);
    ck_assert_int_gt(crease_probe_load(probe, signs)->degree, 8);
    ck_assert_int_eq(probe->system.current, 0);
    crease_probe_free(probe);
    crease_space_free(space);
    crease_net_clear(&net);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, facets_match_integers_among_copies_ties_and_slivers, 0,
                        test_seeds(20));
    tcase_add_loop_test(tests, aimed_rays_find_the_facets_that_linear_programs_do, 0,
                        test_seeds(3));
    tcase_add_loop_test(tests, an_orthant_in_hundreds_of_dimensions, 0, 4);
    tcase_add_loop_test(tests, the_sketch_stays_within_its_bound, 0, 9);
    tcase_add_loop_test(tests, doubles_settle_a_generic_region, 0, 2);
}
