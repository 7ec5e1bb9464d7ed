/* Betti numbers against the order complex of all the cells, Euler's number and Alexander duality.
 */
#include "support/level.h"

#include <string.h>

#include "base/bits.h"
#include "base/table.h"

enum { MAX_DIM = 4, MAX_NEURONS = 16, MAX_CELLS = 4000 };

typedef struct {
    slong neurons, count;
    struct {
        int8_t signs[MAX_NEURONS];
        slong dim;
    } cells[MAX_CELLS];
} cell_list;

static bool list_cell(void *context, const crease_face *face)
{
    cell_list *list = context;
    if (list->count == MAX_CELLS)
        ck_abort_msg("too many cells");
    crease_face_signs(list->cells[list->count].signs, face);
    list->cells[list->count++].dim = crease_face_dim(face);
    return true;
}

static crease_status list_region(void *context, crease_cursor *cursor, crease_error *err)
{
    return crease_cursor_faces(cursor, CREASE_FACES_OWNED, list_cell, context, err);
}

static cell_list *all_cells(const test_level *level)
{
    crease_net cut;
    crease_net_init(&cut, 0);
    ASSERT_OK(crease_net_with_level(&cut, &level->net, level->f, &err));
    ck_assert_int_le(cut.neurons, MAX_NEURONS);
    cell_list *list = crease_alloc(1, sizeof *list);
    list->neurons = cut.neurons;
    const crease_walk_options walk = {.box = level->options.box,
                                      .engine = CREASE_ENGINE_SIMPLEX,
                                      .leaf = list_region,
                                      .context = list};
    ASSERT_OK(crease_walk(NULL, &cut, &walk, &err));
    crease_net_clear(&cut);
    return list;
}

static int set_of(const cell_list *list, slong c)
{
    return CREASE_LEVEL + list->cells[c].signs[list->neurons - 1];
}

static bool is_face(const cell_list *list, slong face, slong cell)
{
    bool agree = face != cell;
    for (slong i = 0; agree && i < list->neurons; i++)
        agree =
            !list->cells[face].signs[i] || list->cells[face].signs[i] == list->cells[cell].signs[i];
    return agree;
}

/* chains[k] holds the sequences of k + 1 cells of one set, each a face of the one before. */
static void extend(crease_table *chains, const cell_list *list, uint64_t *chain, slong k)
{
    crease_table_insert(chains + k, chain);
    for (slong c = 0; c < list->count; c++)
        if (set_of(list, c) == set_of(list, (slong)chain[0]) && is_face(list, c, (slong)chain[k])) {
            chain[k + 1] = (uint64_t)c;
            extend(chains, list, chain, k + 1);
        }
}

static slong boundary_rank(const crease_table *chains, slong k)
{
    const slong rows = chains[k - 1].count, words = rows / 64 + 1;
    uint64_t *pivots = crease_alloc((rows + 1) * words, sizeof(uint64_t));
    uint64_t *column = pivots + rows * words, shorter[MAX_DIM + 1];
    slong rank = 0;
    for (slong s = 0; s < chains[k].count; s++) {
        for (slong omitted = 0; omitted <= k; omitted++) {
            for (slong j = 0; j < k; j++)
                shorter[j] = crease_table_key(chains + k, s)[j + (j >= omitted)];
            set_put(column, rows - 1 - crease_table_find(chains + k - 1, shorter), true);
        }
        for (slong row; (row = set_next(column, words, 0)) >= 0;) {
            uint64_t *pivot = pivots + row * words;
            if (!set_has(pivot, row)) {
                memcpy(pivot, column, (size_t)words * sizeof(uint64_t));
                rank++;
            }
            for (slong w = row / 64; w < words; w++)
                column[w] ^= pivot[w];
        }
    }
    flint_free(pivots);
    return rank;
}

static void assert_slow_betti(const slong *betti, const cell_list *list, int set, slong dim)
{
    crease_table chains[MAX_DIM + 1];
    for (slong k = 0; k <= dim; k++)
        crease_table_init(chains + k, k + 1);
    for (uint64_t chain[MAX_DIM + 2] = {0}; chain[0] < (uint64_t)list->count; chain[0]++)
        if (set_of(list, (slong)chain[0]) == set)
            extend(chains, list, chain, 0);
    for (slong k = 0, below = 0; k < dim; k++) {
        const slong above = boundary_rank(chains, k + 1);
        ck_assert_int_eq(betti[k], chains[k].count - below - above);
        below = above;
    }
    for (slong k = 0; k <= dim; k++)
        crease_table_clear(chains + k);
}

START_TEST(matches_the_order_complex)
{
    test_level level;
    test_level_init(&level, _i, 1, 3, 5, false);
    cell_list *list = all_cells(&level);
    crease_topology *all, *only;
    ASSERT_OK(crease_topology_new(&all, &level.net, &level.options, false, &err));
    ASSERT_OK(crease_topology_new(&only, &level.net, &level.options, true, &err));
    ck_assert_int_eq(crease_topology_dim(all), level.dim);
    for (int set = CREASE_BELOW; set <= CREASE_ABOVE; set++)
        assert_slow_betti(crease_topology_betti(all, set), list, set, level.dim);
    ck_assert_mem_eq(crease_topology_betti(only, CREASE_LEVEL),
                     crease_topology_betti(all, CREASE_LEVEL), (size_t)level.dim * sizeof(slong));
    ck_assert_ptr_null(crease_topology_betti(only, CREASE_ABOVE));
    crease_topology_free(all);
    crease_topology_free(only);
    flint_free(list);
    test_level_clear(&level);
}
END_TEST

/* For an open set it is the alternating count of its cells, by codimension. */
START_TEST(has_eulers_number)
{
    test_level level;
    test_level_init(&level, _i, 2, 4, 7, false);
    cell_list *list = all_cells(&level);
    crease_topology *topology;
    ASSERT_OK(crease_topology_new(&topology, &level.net, &level.options, false, &err));
    for (int set = CREASE_BELOW; set <= CREASE_ABOVE; set += 2) {
        slong euler = 0;
        for (slong c = 0; c < list->count; c++)
            euler += set_of(list, c) != set ? 0 : (level.dim - list->cells[c].dim) % 2 ? -1 : 1;
        for (slong k = 0; k < level.dim; k++)
            euler -= (k % 2 ? -1 : 1) * crease_topology_betti(topology, set)[k];
        ck_assert_int_eq(euler, 0);
    }
    crease_topology_free(topology);
    flint_free(list);
    test_level_clear(&level);
}
END_TEST

/* Adds so steep a wall outside the cube of half-width 2 that f = 0 is compact. */
static void enclose(crease_net *net)
{
    const slong count = 2 * net->dim;
    crease_form *walls = crease_forms_new(count + 1), *output = walls + count;
    crease_form_set(output, net->out);
    for (slong k = 0; k < count; k++) {
        crease_form_push(walls + k, k / 2, &(const fmpq){k % 2 ? -1 : 1, 1});
        fmpq_set_si(walls[k].bias, -2, 1);
        crease_form_push(output, net->dim + net->neurons + k, &(const fmpq){1 << 24, 1});
    }
    ASSERT_OK(crease_net_add_layer(net, walls, NULL, count, NULL, &err));
    ASSERT_OK(crease_net_set_outputs(net, output, 1, NULL, &err));
    crease_forms_free(walls, count + 1);
}

/* For a compact Z in R^d, b_k(Z) is the reduced b_(d-1-k) of the rest. */
START_TEST(obeys_alexander_duality)
{
    test_level level;
    test_level_init(&level, _i, 2, 4, 7, false);
    ASSERT_OK(crease_net_of(&level.net, &level.net, level.f, &err));
    enclose(&level.net);
    const slong dim = level.net.dim;
    crease_box_parse(&level.box, "-3:3", NULL);
    const crease_level_options options = {.box = &level.box, .run = &level.run};
    crease_topology *t;
    ASSERT_OK(crease_topology_new(&t, &level.net, &options, false, &err));
    for (slong k = 0; k < dim; k++)
        ck_assert_int_eq(crease_topology_betti(t, CREASE_LEVEL)[dim - 1 - k],
                         crease_topology_betti(t, CREASE_BELOW)[k] +
                             crease_topology_betti(t, CREASE_ABOVE)[k] - (k == 0));
    crease_topology_free(t);
    test_level_clear(&level);
}
END_TEST

START_TEST(command_line)
{
    test_assert_report(0, "crease topology data/functions/thin-torus.json",
                       "{'betti': {'below': [1, 1, 0], 'level': [1, 2, 1], 'above': [1, 1, 1]}}");
    test_assert_report(0,
                       "crease topology data/functions/ring-of-zeros.json --box -4:4 --level-only",
                       "{'betti': {'below': null, 'level': [1, 1, 0], 'above': null}}");
    test_assert_report(
        3, "crease topology data/grid/d4_w16_l2_t0.safetensors --of class=1 --time-limit 0.001",
        "{'betti': {'below': null, 'level': null, 'above': null}, 'complete': false}");
    json_t *report = test_run_json(
        0, "crease topology data/grid/d4_w16_l2_t0.safetensors --box -1:1,-1:1,0:0,0:0 --json");
    ck_assert_int_eq(json_array_size(json_object_get(report, "classes")), 3);
    json_decref(report);
}
END_TEST

START_TEST(tables_and_charts)
{
    for (int cached = 0; cached < 2; cached++)
        ck_assert_ptr_nonnull(strstr(
            test_run("crease table data/functions/torus.json --cache c --format csv --decimals 0 "
                     "--columns b1,b2_above,b2_below,b7")
                ->out,
            ",2,0,1,0,0,0,0,0,true"));
    ck_assert_str_eq(
        test_run("crease plot growth data/functions/diamond.json data/functions/"
                 "diamonds-touching.json --show betti --no-cache --against depth -o g.svg "
                 "--csv - | cut -d, -f7")
            ->out,
        "b1_mean\n1.000000\n2.000000\n");
}
END_TEST

/* The torus fits at the first attempt, only at the second, or not at all. */
START_TEST(minds_the_memory)
{
    for (int k = 0; k < 2; k++)
        test_assert_report(
            0,
            k ? "crease topology data/functions/torus.json --memory 1"
              : "crease topology data/functions/torus.json --memory 6e-5",
            "{'betti': {'below': [1, 1, 0], 'level': [1, 2, 1], 'above': [1, 1, 1]}}");
    test_run_refused("cells in memory, which take over 1 MB",
                     "crease topology data/grid/d4_w16_l2_t0.safetensors --memory 0.001");
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, matches_the_order_complex, 0, test_seeds(150));
    tcase_add_loop_test(tests, has_eulers_number, 0, test_seeds(60));
    tcase_add_loop_test(tests, obeys_alexander_duality, 0, test_seeds(60));
    tcase_add_test(tests, command_line);
    tcase_add_test(tests, tables_and_charts);
    tcase_add_test(tests, minds_the_memory);
}
