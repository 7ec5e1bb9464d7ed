/* Volumes against the exact sum over every region, with nothing skipped. */
#include "support/level.h"

typedef struct {
    slong last;
    fmpq *sums;
} summation;

static crease_status add_region(void *context, crease_cursor *cursor, crease_error *err)
{
    const summation *s = context;
    fmpq *sum = s->sums + CREASE_LEVEL + crease_cursor_signs(cursor)[s->last],
         *volume = s->sums + 3;
    crease_status status = crease_cursor_exact_volume(volume, cursor, err);
    fmpq_add(sum, sum, volume);
    return status;
}

/* The three volumes, and then their sum. */
static fmpq *slow_volumes(const crease_net *net, const crease_level_options *options)
{
    crease_net cut;
    crease_net_init(&cut, 0);
    ASSERT_OK(crease_net_with_level(&cut, net, options->of, &err));
    summation s = {cut.neurons - 1, crease_rationals_new(4)};
    const crease_walk_options walk = {.box = options->box, .leaf = add_region, .context = &s};
    ASSERT_OK(crease_walk(NULL, &cut, &walk, &err));
    fmpq_add(s.sums + 3, s.sums, s.sums + 1);
    fmpq_add(s.sums + 3, s.sums + 3, s.sums + 2);
    crease_net_clear(&cut);
    return s.sums;
}

/* Frees volumes. Returns the width of the widest enclosure, as a share of the box. */
static double assert_encloses(crease_volumes *volumes, const fmpq *truth)
{
    double widest = 0;
    fmpq_t width;
    fmpq_init(width);
    for (int set = CREASE_BELOW; set <= CREASE_ABOVE; set++) {
        const fmpq *lower = crease_volumes_lower(volumes, set);
        const fmpq *upper = crease_volumes_upper(volumes, set);
        ck_assert(fmpq_cmp(lower, truth + set) <= 0 && fmpq_cmp(truth + set, upper) <= 0);
        fmpq_sub(width, upper, lower);
        fmpq_div(width, width, truth + 3);
        widest = FLINT_MAX(widest, crease_number_get_double(width));
    }
    fmpq_clear(width);
    crease_volumes_free(volumes);
    return widest;
}

START_TEST(small_networks_are_exact)
{
    test_level level;
    test_level_init(&level, _i, 1, 3, 7, true);
    fmpq *truth = slow_volumes(&level.net, &level.options);
    crease_volumes *volumes;
    ASSERT_OK(crease_volumes_new(&volumes, &level.net, &level.options, false, &err));
    ck_assert_double_eq(assert_encloses(volumes, truth), 0);
    crease_rationals_free(truth, 4);
    test_level_clear(&level);
}
END_TEST

static void stop_soon(void *context, const char *unit, uint64_t done, double share)
{
    (void)unit, (void)done, (void)share;
    *(crease_stop_flag *)context = 1;
}

/* The box is about the unit square, or tiny, or huge. The level passes through its centre. */
START_TEST(long_fractions_are_enclosed)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    crease_net net;
    test_net_dense(&net, &rng, (const slong[]){2, 8, 8, 8, 1, 0});
    fmpq *centre = crease_rationals_new(3);
    crease_net_eval(centre + 2, NULL, NULL, &net, centre);
    fmpq_sub(net.out->bias, net.out->bias, centre + 2);
    crease_box box;
    crease_box_init(&box, 2);
    crease_box_parse(&box, (const char *[]){"-2:7/3", "-1e-200:3e-200", "-1e200:1e201"}[_i % 3],
                     NULL);
    crease_stop_flag stop = 0;
    crease_run run = {.threads = 2, .stop = &stop, .context = &stop};
    const crease_level_options options = {.box = &box, .run = &run};
    fmpq *truth = slow_volumes(&net, &options);
    crease_volumes *volumes;
    ASSERT_OK(crease_volumes_new(&volumes, &net, &options, false, &err));
    ck_assert_double_le(assert_encloses(volumes, truth), 0x1p-47);
    ASSERT_OK(crease_volumes_new(&volumes, &net, &options, true, &err));
    ck_assert_double_eq(assert_encloses(volumes, truth), 0);
    run.progress = stop_soon;
    crease_volumes_new(&volumes, &net, &options, false, NULL);
    assert_encloses(volumes, truth);
    stop = 1;
    ck_assert_int_eq(crease_volumes_new(&volumes, &net, &options, false, NULL), CREASE_ESTOPPED);
    ck_assert_double_eq(assert_encloses(volumes, truth), 1);
    crease_rationals_free(truth, 4);
    crease_rationals_free(centre, 3);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

START_TEST(command_line)
{
    json_t *report = test_run_json(0, "crease volume data/functions/torus.json --box -2:2 --json");
    test_assert_fields(report, "{'below': {'lower': '40/3', 'upper': '40/3'}, "
                               "'level': {'lower': '0', 'upper': '0'}, 'complete': true}");
    json_decref(report);
    test_run_refused("need a box, such as --box -1:1", "crease volume data/functions/torus.json");
    ck_assert_int_eq(
        test_run("for n in 1 3; do crease volume data/grid/d4_w16_l2_t0.safetensors "
                 "--box -1:1,-1:1,-1:1,0:0 --json --threads $n > $n || exit; done; cmp 1 3")
            ->status,
        0);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, small_networks_are_exact, 0, test_seeds(100));
    tcase_add_loop_test(tests, long_fractions_are_enclosed, 0, test_seeds(9));
    tcase_add_test(tests, command_line);
}
