/* The simplex engine and the probe, against known counts and against trying every sign sequence. */
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

#include <flint/fmpz_mat.h>
#include <flint/fmpz_vec.h>

#include "base/memory.h"
#include "engine/counts.h"
#include "engine/simplex/probe.h"
#include "exact/lp.h"
#include "network/restrict.h"
#include "network/rows.h"
#include <crease/json.h>

static void count(crease_counts *counts, const crease_net *net, crease_count_options options)
{
    crease_counts_init(counts);
    options.engine = CREASE_ENGINE_SIMPLEX;
    ASSERT_OK(crease_count(counts, net, &options, &err));
}

static void assert_counts(const crease_counts *counts, const json_t *want, const char *name)
{
    json_t *got = json_pack(
        "{s:o, s:o, s:b, s:o*}", "regions", crease_json_integer(counts->regions), "bounded_regions",
        crease_json_integer(counts->bounded), "generic", counts->generic, "cells",
        counts->cell_count ? crease_json_integers(counts->cells, counts->cell_count) : NULL);
    const char *key;
    json_t *value;
    json_object_foreach(got, key, value)
    {
        const json_t *expected = json_object_get(want, key);
        ck_assert_msg(!expected || json_equal(value, expected), "%s: wrong %s", name, key);
    }
    json_object_foreach(json_object_get(want, "degree_histogram"), key, value)
    {
        slong degree = strtol(key, NULL, 10);
        ck_assert_int_lt(degree, counts->degree_count);
        ck_assert_int_eq(fmpz_get_si(counts->degrees + degree), json_integer_value(value));
    }
    json_decref(got);
}

static void check_case(const json_t *line)
{
    char *path = crease_format("data/cases/%s", json_string_value(json_object_get(line, "model")));
    crease_net net;
    crease_box box;
    test_net_read(&net, path);
    crease_box_init(&box, net.dim);
    crease_count_options options = {0};
    const json_t *args = json_object_get(line, "args");
    for (size_t k = 0; k < json_array_size(args); k++) {
        const char *arg = json_string_value(json_array_get(args, k));
        if (strncmp(arg, "--box=", 6) == 0) {
            ASSERT_OK(crease_box_parse(&box, arg + 6, &err));
            options.box = &box;
        } else {
            ck_assert_str_eq(arg, "--with-output");
            ASSERT_OK(crease_net_with_output(&net, &net, &err));
        }
    }
    for (int cells = 0; cells < 2; cells++) {
        crease_counts counts;
        options.cells = cells;
        count(&counts, &net, options);
        assert_counts(&counts, json_object_get(line, "count"), path);
        crease_counts_clear(&counts);
    }
    crease_box_clear(&box);
    crease_net_clear(&net);
    flint_free(path);
}

START_TEST(counts_the_known_cases)
{
    FILE *list = fopen("data/cases/expected.jsonl", "r");
    ck_assert_ptr_nonnull(list);
    int cases = 0;
    for (json_t *line; (line = json_loadf(list, JSON_DISABLE_EOF_CHECK, NULL)); cases++) {
        check_case(line);
        json_decref(line);
    }
    fclose(list);
    ck_assert_int_gt(cases, 40);
}
END_TEST

/* The slow way: rows 0 .. neurons - 1 are homogeneous, then come w > 0 and the walls. */
typedef struct {
    const crease_net *net;
    crease_row_maker maker;
    crease_lp lp;
    fmpz *rows, *plain;
    crease_relation *relations;
    int8_t *signs;
    slong cells[16];
    bool generic;
} brute_force;

static void record_cell(brute_force *b)
{
    slong dim = b->net->dim, zeros = 0;
    fmpz_mat_t normals;
    fmpz_mat_init(normals, b->net->neurons, dim);
    for (slong i = 0; i < b->net->neurons; i++) {
        zeros += b->signs[i] == 0;
        for (slong j = 0; b->signs[i] == 0 && j < dim; j++)
            fmpz_set(fmpz_mat_entry(normals, i, j), b->plain + i * (dim + 1) + j + 1);
    }
    slong rank = fmpz_mat_rank(normals);
    b->cells[dim - rank]++;
    b->generic &= rank == zeros;
    fmpz_mat_clear(normals);
}

static void try_signs(brute_force *b, slong i)
{
    static const crease_relation asked[] = {CREASE_NEGATIVE, CREASE_ZERO, CREASE_POSITIVE};
    slong width = b->net->dim + 1;
    if (i == b->net->neurons) {
        record_cell(b);
        return;
    }
    crease_make_row(b->plain, &b->maker, i, b->signs);
    _fmpz_vec_set(b->rows + i * (width + 1) + 1, b->plain + i * width, width);
    for (int sign = -1; sign <= 1; sign++) {
        b->signs[i] = (int8_t)sign;
        b->relations[i] = asked[sign + 1];
        if (crease_lp_solve(NULL, NULL, &b->lp) == CREASE_SOLVABLE)
            try_signs(b, i + 1);
    }
    b->relations[i] = CREASE_IGNORED;
}

static void assert_matches_brute_force(const crease_net *net, const crease_box *box)
{
    slong width = net->dim + 1, rows = net->neurons + 1 + (box ? 2 * net->dim : 0);
    brute_force b = {.net = net,
                     .rows = crease_integers_new(rows * (width + 1)),
                     .plain = crease_integers_new(net->neurons * width),
                     .relations = crease_alloc(rows, sizeof(crease_relation)),
                     .signs = crease_alloc(net->neurons, 1),
                     .generic = true};
    b.lp = (crease_lp){.count = rows, .dim = width, .rows = b.rows, .relations = b.relations};
    crease_row_maker_init(&b.maker, net);
    for (slong i = net->neurons; i < rows; i++) {
        b.relations[i] = CREASE_POSITIVE;
        if (i == net->neurons)
            fmpz_one(b.rows + i * (width + 1) + 1);
        else
            crease_wall_row(b.rows + i * (width + 1) + 1, box, i - net->neurons - 1);
    }
    try_signs(&b, 0);

    for (int cells = 0; cells < 2; cells++) {
        crease_counts counts;
        count(&counts, net, (crease_count_options){.box = box, .cells = cells});
        slong degrees = 0;
        for (slong k = 0; k < counts.degree_count; k++)
            degrees += k * fmpz_get_si(counts.degrees + k);
        for (slong k = 0; k < counts.cell_count; k++)
            ck_assert_int_eq(fmpz_get_si(counts.cells + k), b.cells[k]);
        ck_assert_int_eq(fmpz_get_si(counts.regions), b.cells[net->dim]);
        ck_assert_int_eq(degrees, 2 * b.cells[net->dim - 1]);
        ck_assert_int_eq(counts.generic, b.generic);
        crease_counts_clear(&counts);
    }
    crease_row_maker_clear(&b.maker);
    crease_integers_free(b.rows, rows * (width + 1));
    crease_integers_free(b.plain, net->neurons * width);
    flint_free(b.relations);
    flint_free(b.signs);
}

/* Moves each bias by far less than a double can see, so that every tie becomes a sliver. */
static void nudge_biases(crease_net *net, crease_rng *rng)
{
    fmpq_t nudge;
    fmpq_init(nudge);
    for (slong i = 0; i < net->neurons; i++) {
        fmpq_set_si(nudge, crease_rng_between(rng, -3, 3), 3);
        fmpq_div_2exp(nudge, nudge, (ulong)crease_rng_between(rng, 40, 70));
        fmpq_add(net->pre[i].bias, net->pre[i].bias, nudge);
    }
    fmpq_clear(nudge);
}

START_TEST(matches_brute_force)
{
    for (int round = 0; round < 40; round++) {
        crease_rng rng = crease_rng_seeded(40 * _i + round);
        crease_net net;
        crease_box box;
        test_net_degenerate(&net, &rng, 4, 7);
        test_box_small(&box, &rng, net.dim);
        if (round % 4 >= 2)
            nudge_biases(&net, &rng);
        assert_matches_brute_force(&net, round % 2 ? &box : NULL);
        crease_box_clear(&box);
        crease_net_clear(&net);
    }
}
END_TEST

/* Reading input j as the mean of 64 new inputs, each with j's range, changes no count. */
START_TEST(a_wide_box_counts_like_its_image)
{
    enum { COPIES = 64 };
    crease_rng rng = crease_rng_seeded(_i);
    crease_net net, wide;
    crease_box box, wide_box;
    test_net_degenerate(&net, &rng, 3, 7);
    test_box_small(&box, &rng, net.dim);
    crease_box_init(&wide_box, COPIES * net.dim);
    crease_form *means = crease_forms_new(net.dim);
    for (slong j = 0; j < wide_box.dim; j++) {
        fmpq_set_si(wide_box.low + j, 1, COPIES);
        crease_form_push(means + j % net.dim, j, wide_box.low + j);
        fmpq_set(wide_box.low + j, box.low + j % net.dim);
        fmpq_set(wide_box.high + j, box.high + j % net.dim);
    }
    crease_net_init(&wide, 0);
    crease_net_compose(&wide, &net, means, wide_box.dim);

    crease_counts want, got;
    count(&want, &net, (crease_count_options){.box = &box, .cells = true});
    count(&got, &wide, (crease_count_options){.box = &wide_box, .cells = true});
    ck_assert(got.degree_count == want.degree_count && got.generic == want.generic);
    ck_assert(_fmpz_vec_equal(got.degrees, want.degrees, want.degree_count));
    ck_assert(_fmpz_vec_equal(got.cells + wide.dim - net.dim, want.cells, net.dim + 1));
    crease_counts_clear(&want);
    crease_counts_clear(&got);
    crease_forms_free(means, net.dim);
    crease_box_clear(&box);
    crease_box_clear(&wide_box);
    crease_net_clear(&net);
    crease_net_clear(&wide);
}
END_TEST

START_TEST(counts_784_inputs_on_a_box)
{
    crease_rng rng = crease_rng_seeded(1);
    crease_net net;
    crease_box box;
    test_net_dense(&net, &rng, (const slong[]){784, 10, 1, 0});
    crease_box_init(&box, 784);
    crease_counts counts;
    crease_run run = {.threads = 3};
    count(&counts, &net, (crease_count_options){.box = &box, .cells = true, .run = &run});
    ck_assert_int_eq(fmpz_get_si(counts.regions), 1024);
    ck_assert_int_eq(fmpz_get_si(counts.cells + 779), 252L * 32);
    ck_assert(counts.generic);
    crease_counts_clear(&counts);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

typedef struct {
    const crease_net *net;
    const crease_box *box;
    const crease_region *region;
    crease_probe *probe, *other;
    slong euler, owned[8];
} inspection;

static bool check_face(void *context, const crease_probe_face *face)
{
    inspection *self = context;
    const crease_region *region = self->region;
    int8_t signs[16];
    crease_net_eval(NULL, signs, NULL, self->net, face->point);
    ck_assert(!self->box || crease_box_contains(self->box, face->point));
    for (slong i = 0; i < self->net->neurons; i++)
        ck_assert(signs[i] == 0 || signs[i] == region->signs[i]);
    for (slong f = 0; f < region->degree; f++)
        for (slong k = region->facet_start[f]; k < region->facet_start[f + 1]; k++)
            ck_assert_int_eq(signs[region->facet_zeros[k]] == 0, face->on_facet[f]);
    self->euler += face->dim % 2 ? -1 : 1;
    return true;
}

static bool count_owned(void *context, const crease_probe_face *face)
{
    ((inspection *)context)->owned[face->dim]++;
    return true;
}

static bool is_neighbour(crease_probe *probe, const int8_t *of, const int8_t *signs, slong count)
{
    int8_t across[16];
    slong degree = crease_probe_load(probe, of)->degree, found = 0;
    for (slong f = 0; f < degree; f++) {
        crease_probe_cross(across, probe, f);
        found += memcmp(across, signs, (size_t)count) == 0;
    }
    return found == 1;
}

static bool inspect_region(void *context, int worker, const crease_region *visited)
{
    (void)worker;
    inspection *self = context;
    const crease_net *net = self->net;
    self->region = crease_probe_load(self->probe, visited->signs);
    int8_t signs[16];
    fmpq *point = crease_rationals_new(net->dim);
    crease_probe_point(point, self->probe);
    crease_net_eval(NULL, signs, NULL, net, point);
    crease_rationals_free(point, net->dim);
    ck_assert_mem_eq(signs, visited->signs, (size_t)net->neurons);
    for (slong f = 0; f < visited->degree; f++) {
        crease_probe_cross(signs, self->probe, f);
        ck_assert(is_neighbour(self->other, signs, visited->signs, net->neurons));
    }
    self->euler = 0;
    ck_assert(crease_probe_faces(self->probe, false, check_face, self));
    if (!self->box && visited->bounded)
        ck_assert_int_eq(self->euler, 1);
    return crease_probe_faces(self->probe, true, count_owned, self);
}

START_TEST(points_faces_and_neighbours_are_right)
{
    crease_rng rng = crease_rng_seeded(_i);
    crease_net net;
    crease_box box;
    test_net_degenerate(&net, &rng, 3, 8);
    test_box_small(&box, &rng, net.dim);
    inspection self = {.net = &net, .box = _i % 2 ? &box : NULL};
    crease_space *space = crease_space_new(&net, self.box);
    self.probe = crease_probe_new(space);
    self.other = crease_probe_new(space);
    crease_counts counts;
    count(&counts, &net,
          (crease_count_options){
              .box = self.box, .cells = true, .visit = inspect_region, .context = &self});
    for (slong k = 0; k <= net.dim; k++)
        ck_assert_int_eq(self.owned[k], fmpz_get_si(counts.cells + k));
    crease_counts_clear(&counts);
    crease_probe_free(self.probe);
    crease_probe_free(self.other);
    crease_space_free(space);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

static bool stop_at_third(void *context, int worker, const crease_region *region)
{
    (void)worker;
    (void)region;
    return ++*(int *)context < 3;
}

START_TEST(a_visitor_stops_the_count)
{
    crease_rng rng = crease_rng_seeded(0);
    crease_net net;
    test_net_dense(&net, &rng, (const slong[]){2, 6, 1, 0});
    int visits = 0;
    crease_count_options options = {
        .engine = CREASE_ENGINE_SIMPLEX, .visit = stop_at_third, .context = &visits};
    crease_counts counts;
    crease_counts_init(&counts);
    ck_assert_int_eq(crease_count(&counts, &net, &options, NULL), CREASE_ESTOPPED);
    ck_assert_int_eq(visits, 3);
    ck_assert_int_eq(fmpz_get_si(counts.regions), 3);
    crease_counts_clear(&counts);
    crease_net_clear(&net);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, counts_the_known_cases);
    tcase_add_loop_test(tests, matches_brute_force, 0, 10);
    tcase_add_loop_test(tests, a_wide_box_counts_like_its_image, 0, 30);
    tcase_add_test(tests, counts_784_inputs_on_a_box);
    tcase_add_loop_test(tests, points_faces_and_neighbours_are_right, 0, 40);
    tcase_add_test(tests, a_visitor_stops_the_count);
}
