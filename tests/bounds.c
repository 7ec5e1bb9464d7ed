/* The closed forms, against known values, their definitions and counted networks. */
#include "support/support.h"

#include "base/memory.h"

START_TEST(known_values)
{
    static const char *const cases[][2] = {
        {"2 --hidden 3",
         "{'max_regions': '7', 'cells': ['3', '9', '7'], 'average_degree': '18/7'}"},
        {"10 --hidden 50", "{'max_regions': '13432735556'}"},
        {"10 --hidden 8", "{'max_regions': '256', 'parameters': '97'}"},
        {"100 --hidden 500", "{'parameters': '51001'}"},
        {"1 --hidden 999", "{'max_regions': '1000', 'max_diameter': '999'}"},
        {"1 --hidden 3,3", "{'max_regions': '16', 'montufar_2014': '12', 'max_diameter': '15'}"},
        {"2 --hidden 6,6,3", "{'montufar_2014': '567'}"},
        {"4 --hidden 3,2,1 --outputs 2",
         "{'serra_2018': '47', 'montufar_2017': '64', 'montufar_2014': null, 'parameters': '30'}"}};
    json_t *report = test_run_json(0, "crease bounds --json --inputs %s", cases[_i][0]);
    test_assert_fields(report, cases[_i][1]);
    if (_i == 3)
        ck_assert_int_eq(json_string_length(json_object_get(report, "max_regions")), 108);
    json_decref(report);
}
END_TEST

/* The sum, over j_l <= min(rank, n_l), of C(n_l, j_l) times the rest at rank min(rank, n_l - j_l).
 */
static slong serra_by_definition(slong rank, const slong *widths, slong layers)
{
    slong total = layers == 0;
    for (slong j = 0, binomial = 1; layers > 0 && j <= FLINT_MIN(rank, *widths); j++) {
        total +=
            binomial * serra_by_definition(FLINT_MIN(rank, *widths - j), widths + 1, layers - 1);
        binomial = binomial * (*widths - j) / (j + 1);
    }
    return total;
}

START_TEST(bounds_are_in_order_and_hold_for_counted_networks)
{
    crease_rng rng = crease_rng_seeded(_i);
    slong layers = crease_rng_between(&rng, 1, 3), sizes[6] = {0};
    for (slong l = 0; l <= layers; l++)
        sizes[l] = crease_rng_between(&rng, 1, l ? 6 : 4);
    sizes[layers + 1] = 1;
    crease_architecture shape = {sizes[0], layers, sizes + 1};
    fmpz *values = crease_integers_new(3);
    crease_bound_serra_2018(values, &shape);
    crease_bound_montufar_2017(values + 1, &shape);
    ck_assert_int_eq(fmpz_get_si(values), serra_by_definition(sizes[0], sizes + 1, layers));
    ck_assert(fmpz_cmp(values, values + 1) <= 0);
    ck_assert(!crease_bound_montufar_2014(values + 2, &shape) || fmpz_cmp(values + 2, values) <= 0);

    crease_net net;
    crease_counts counts;
    test_net_dense(&net, &rng, sizes);
    crease_counts_init(&counts);
    ASSERT_OK(crease_count(&counts, &net, &(crease_count_options){.cells = true}, &err));
    ck_assert(fmpz_cmp(counts.regions, values) <= 0);
    for (slong k = 0; layers == 1 && k <= net.dim; k++) {
        crease_shallow_cells(values, net.dim, net.neurons, k);
        ck_assert(fmpz_equal(values, counts.cells + k));
    }
    crease_counts_clear(&counts);
    crease_net_clear(&net);
    crease_integers_free(values, 3);
}
END_TEST

START_TEST(bad_shapes_are_refused)
{
    test_run_refused("needs --inputs", "crease bounds --hidden 3");
    test_run_refused("\"0\"", "crease bounds --inputs 2 --hidden 3,0");
    test_run_refused("\"\"", "crease bounds --inputs 2 --hidden 3,,3");
    test_run_refused("\"2:3\"", "crease bounds --inputs 2:3 --hidden 3");
    test_run_refused("limit", "crease bounds --inputs 1e6 --hidden 1e6");
}
END_TEST

START_TEST(a_bad_shape_gives_zero)
{
    const crease_architecture bad[] = {
        {0, 1, (slong[]){3}}, {2, 2, (slong[]){0, 3}}, {2, 1, NULL}, {2, -1, NULL}};
    const crease_architecture *shape = _i < TEST_COUNT(bad) ? bad + _i : NULL;
    fmpz values[6] = {1, 1, 1, 1, 1, 1};
    crease_bound_montufar_2017(values, shape);
    crease_bound_serra_2018(values + 1, shape);
    crease_bound_diameter(values + 2, shape);
    crease_parameter_count(values + 3, shape, 1);
    crease_shallow_cells(values + 4, 2, 3, _i % 2 ? 3 : -1);
    crease_shallow_regions(values + 5, 2, -3);
    for (int i = 0; i < TEST_COUNT(values); i++)
        ck_assert(fmpz_is_zero(values + i));
    ck_assert(!crease_bound_montufar_2014(values, shape));
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, known_values, 0, 8);
    tcase_add_loop_test(tests, bounds_are_in_order_and_hold_for_counted_networks, 0, 100);
    tcase_add_test(tests, bad_shapes_are_refused);
    tcase_add_loop_test(tests, a_bad_shape_gives_zero, 0, 5);
}
