/* Locating points, through the public API and the command. */
#include "support/support.h"

#include <flint/ulong_extras.h>

#include <string.h>

#define POINTS 24

/* Halves of small integers, which like to lie on creases and walls. Fixed inputs are mostly kept.
 */
static crease_points *random_points(crease_rng *rng, const crease_box *box)
{
    static const char *const names[] = {"10", "2", "b"};
    const char *labels[POINTS];
    fmpq *coordinates = crease_rationals_new(POINTS * box->dim);
    for (slong k = 0; k < POINTS; k++) {
        labels[k] = names[k % 3];
        for (slong j = 0; j < box->dim; j++) {
            fmpq *x = coordinates + k * box->dim + j;
            fmpq_set_si(x, crease_rng_between(rng, -5, 5), 2);
            if (k % 5 && fmpq_equal(box->low + j, box->high + j))
                fmpq_set(x, box->low + j);
        }
    }
    crease_points *points = NULL;
    ASSERT_OK(crease_points_new(&points, coordinates, POINTS, box->dim, labels, &err));
    crease_rationals_free(coordinates, POINTS * box->dim);
    return points;
}

/* What a whole walk says of each point: its region is the one with its signs, if there is any. */
typedef struct {
    const crease_net *net;
    int8_t *signs;
    slong degrees[POINTS], regions, held;
    bool bounded[POINTS];
} reference;

static crease_status match_points(void *context, crease_cursor *cursor, crease_error *err)
{
    (void)err;
    reference *truth = context;
    const crease_region *region = crease_cursor_region(cursor);
    slong neurons = truth->net->neurons;
    for (slong k = 0; k < POINTS; k++) {
        if (memcmp(region->signs, truth->signs + k * neurons, (size_t)neurons) == 0) {
            truth->degrees[k] = region->degree;
            truth->bounded[k] = region->bounded;
        }
    }
    truth->regions++;
    return CREASE_OK;
}

static void assert_points(reference *truth, const crease_location *location,
                          const crease_points *points, const crease_box *box, bool measured)
{
    slong neurons = truth->net->neurons;
    int8_t *signs = crease_alloc(neurons, 1);
    truth->held = 0;
    for (slong k = 0; k < POINTS; k++) {
        crease_place place = !crease_box_contains(box, crease_points_at(points, k)) ? CREASE_OUTSIDE
                             : truth->degrees[k] < 0 ? CREASE_ON_CREASE
                                                     : CREASE_IN_REGION;
        bool has_degree = measured && place == CREASE_IN_REGION;
        ck_assert_int_eq(crease_location_place(location, k), place);
        ck_assert(crease_location_signs(signs, location, k));
        ck_assert_mem_eq(signs, truth->signs + k * neurons, (size_t)neurons);
        ck_assert_int_eq(crease_location_degree(location, k), has_degree ? truth->degrees[k] : -1);
        ck_assert(!has_degree || crease_location_bounded(location, k) == truth->bounded[k]);
        slong together = 0, earlier = 0;
        for (slong other = 0; other < POINTS; other++) {
            bool same = crease_location_place(location, other) == CREASE_IN_REGION &&
                        memcmp(signs, truth->signs + other * neurons, (size_t)neurons) == 0;
            together += same;
            earlier += same && other < k;
        }
        ck_assert_int_eq(crease_location_points_in(location, signs), together);
        if (place == CREASE_IN_REGION && earlier == 0)
            ck_assert_int_eq(crease_location_region(location, k), truth->held++);
    }
    ck_assert_int_eq(crease_location_regions(location, CREASE_ALL_LABELS), truth->held);
    flint_free(signs);
}

/* A search that may go far enough finds what a count does, and a shorter one keeps to its limit. */
static void assert_comparisons(const reference *truth, const crease_location *location)
{
    crease_counts counts[3];
    for (int k = 0; k < 3; k++)
        crease_counts_init(counts + k);
    slong limits[] = {0, truth->regions + 1, truth->regions, 1};
    for (int k = 0; k < 4; k++) {
        crease_compare_options nearest = {.limit = limits[k]};
        ASSERT_OK(
            crease_location_compare(counts, counts + 1, counts + 2, location, &nearest, &err));
        slong searched = k < 3 ? truth->regions : 1, held = k < 3 ? truth->held : truth->held > 0;
        ck_assert(counts->complete == (searched == truth->regions));
        ck_assert(fmpz_equal_si(counts->regions, searched));
        ck_assert(fmpz_equal_si(counts[1].regions, held));
        ck_assert(fmpz_equal_si(counts[2].regions, searched - held));
    }
    for (int k = 0; k < 3; k++)
        crease_counts_clear(counts + k);
}

START_TEST(points_are_where_a_whole_walk_finds_them)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    crease_net net;
    crease_box box;
    test_net_degenerate(&net, &rng, 3, 8);
    test_box_small(&box, &rng, net.dim);
    if (_i % 3 == 2 && net.dim > 1)
        fmpq_set(box.high, box.low);
    crease_locate_options options = {_i % 3 ? &box : NULL, _i % 2, &(crease_run){.threads = 2}};
    crease_points *points = random_points(&rng, &box);
    reference truth = {.net = &net, .signs = crease_alloc(POINTS * net.neurons, 1)};
    for (slong k = 0; k < POINTS; k++) {
        crease_net_eval(NULL, truth.signs + k * net.neurons, NULL, &net,
                        crease_points_at(points, k));
        truth.degrees[k] = -1;
    }
    crease_walk_options walk = {.box = options.box, .leaf = match_points, .context = &truth};
    ASSERT_OK(crease_walk(NULL, &net, &walk, &err));

    crease_location *location = NULL;
    ASSERT_OK(crease_locate(&location, &net, points, &options, &err));
    assert_points(&truth, location, points, options.box, !options.signs_only);
    assert_comparisons(&truth, location);
    ck_assert_int_eq(crease_location_label_count(location), 3);
    ck_assert_str_eq(crease_location_label(location, 1), "10");
    ck_assert_int_eq(crease_location_points(location, 2), POINTS / 3);
    crease_location_free(location);
    flint_free(truth.signs);
    crease_points_free(points);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

/* The stop comes just after a region has been taken up. */
static void stop_at_regions(void *flag, const char *unit, uint64_t done, double share)
{
    (void)done, (void)share;
    *(crease_stop_flag *)flag = strcmp(unit, "regions") == 0;
}

/* This one region's degree would take far longer than a test may. */
START_TEST(a_stop_ends_the_work_on_one_region)
{
    crease_rng rng = crease_rng_seeded(1);
    crease_net net;
    test_net_dense(&net, &rng, (slong[]){200, 128, 128, 1, 0});
    fmpq *origin = crease_rationals_new(net.dim);
    crease_points *points = NULL;
    ASSERT_OK(crease_points_new(&points, origin, 1, net.dim, NULL, &err));
    crease_stop_flag stop = 0;
    crease_locate_options options = {
        .run = &(crease_run){.stop = &stop, .progress = stop_at_regions, .context = &stop}};
    crease_location *location = NULL;
    ck_assert_int_eq(crease_locate(&location, &net, points, &options, NULL), CREASE_ESTOPPED);
    ck_assert_int_eq(crease_location_degree(location, 0), -1);
    crease_location_free(location);

    ASSERT_OK(
        crease_locate(&location, &net, points, &(crease_locate_options){.signs_only = true}, &err));
    ck_assert_int_eq(crease_location_place(location, 0), CREASE_IN_REGION);
    crease_location_free(location);
    crease_points_free(points);
    crease_rationals_free(origin, net.dim);
    crease_net_clear(&net);
}
END_TEST

START_TEST(bad_arguments_get_a_status)
{
    crease_net net;
    test_net_read(&net, "data/examples/triangle.json");
    const fmpq ones[3] = {{1, 1}, {1, 1}, {1, 1}};
    crease_points *points = NULL;
    crease_location *location = NULL;
    ASSERT_OK(crease_points_new(&points, ones, 1, 3, NULL, &err));
    ck_assert_int_eq(crease_locate(&location, &net, points, NULL, NULL), CREASE_ESHAPE);
    ck_assert_int_eq(crease_locate(&location, NULL, points, NULL, NULL), CREASE_EINPUT);
    ck_assert_ptr_null(location);
    ck_assert_int_eq(crease_location_write_csv(stdout, NULL, NULL), CREASE_EINPUT);
    crease_points_free(points);
    ASSERT_OK(crease_points_new(&points, ones, 1, 2, NULL, &err));
    ASSERT_OK(crease_locate(&location, &net, points, NULL, &err));
    ck_assert_int_eq(crease_location_place(location, 1), CREASE_NOT_REACHED);
    ck_assert_int_eq(crease_location_degree(location, -1), -1);
    ck_assert_int_eq(crease_location_regions(location, 0), 0);
    crease_counts counts;
    crease_counts_init(&counts);
    ck_assert_int_eq(crease_location_compare(&counts, NULL, NULL, location,
                                             &(crease_compare_options){.from = ones}, NULL),
                     CREASE_EINPUT);
    crease_counts_clear(&counts);
    crease_location_free(location);
    crease_points_free(points);
    crease_net_clear(&net);
}
END_TEST

#define TRIANGLE "crease locate data/examples/triangle.json "

START_TEST(signs_alone_leave_degrees_null)
{
    json_t *report = test_run_json(
        0, TRIANGLE "data/examples/triangle-points.csv --label label --signs-only --json");
    test_assert_fields(json_array_get(json_object_get(report, "points"), 0),
                       "{'signs': '+++', 'degree': null, 'bounded': null, 'place': 'region'}");
    test_assert_fields(
        json_object_get(report, "summary"),
        "{'points': 5, 'regions': 3, 'bounded_regions': null, 'average_degree': null}");
    test_assert_fields(report, "{'on_crease': 1, 'complete': true}");
    json_decref(report);
}
END_TEST

START_TEST(points_keep_their_fixed_coordinates)
{
    test_write_file("p.csv", "1,1\n0,1\n1,2\n");
    const test_result *result =
        test_run(TRIANGLE "p.csv --box -9:9,1:1 -o o.csv >log && cat o.csv");
    ck_assert_str_eq(result->out, "row,place,signs,degree,bounded\n1,region,+++,2,true\n"
                                  "2,crease,0++,,\n3,outside,+++,,\n");
}
END_TEST

/* Of all the sign sequences there are, exactly the regions' have a point, and it has those signs.
 */
START_TEST(signs_lead_to_a_point_only_if_they_are_a_regions)
{
    crease_rng rng = crease_rng_seeded(_i);
    crease_net net;
    crease_box box;
    crease_counts counts;
    test_net_degenerate(&net, &rng, 3, 5);
    test_box_small(&box, &rng, net.dim);
    const crease_box *domain = _i % 2 ? &box : NULL;
    crease_counts_init(&counts);
    ASSERT_OK(crease_count(&counts, &net, &(crease_count_options){.box = domain}, &err));
    fmpq *point = crease_rationals_new(net.dim);
    int8_t signs[5] = {0}, there[5] = {0};
    slong found = 0;
    for (ulong code = 0; code < n_pow(3, (ulong)net.neurons); code++) {
        for (slong i = 0; i < net.neurons; i++)
            signs[i] = (int8_t)(code / n_pow(3, (ulong)i) % 3 - 1);
        if (crease_point_of(point, &net, domain, signs, NULL) != CREASE_OK)
            continue;
        crease_net_eval(NULL, there, NULL, &net, point);
        ck_assert(crease_box_contains(domain, point));
        ck_assert_mem_eq(there, signs, (size_t)net.neurons);
        found++;
    }
    ck_assert_int_eq(found, fmpz_get_si(counts.regions));
    crease_rationals_free(point, net.dim);
    crease_counts_clear(&counts);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

START_TEST(regions_may_start_from_signs)
{
    const char *list = "crease regions data/examples/triangle.json --limit 1 --signs";
    ck_assert_str_eq(test_run("%s +--", list)->out, "signs,degree,bounded\n+--,2,false\n");
    test_run_refused("no region has these signs", "%s ---", list);
    test_run_refused("each of the 3 neurons", "%s ++", list);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, signs_lead_to_a_point_only_if_they_are_a_regions, 0, test_seeds(60));
    tcase_add_test(tests, regions_may_start_from_signs);
    tcase_add_loop_test(tests, points_are_where_a_whole_walk_finds_them, 0, test_seeds(120));
    tcase_add_test(tests, a_stop_ends_the_work_on_one_region);
    tcase_add_test(tests, bad_arguments_get_a_status);
    tcase_add_test(tests, signs_alone_leave_degrees_null);
    tcase_add_test(tests, points_keep_their_fixed_coordinates);
}
