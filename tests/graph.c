/* The graph, its diameter and shortest paths, against slow and obvious methods. */
#include "support/support.h"

#include <string.h>

#include "analysis/graph/landmarks.h"
#include "base/memory.h"
#include "engine/simplex/probe.h"

static void build(crease_graph *graph, const crease_net *net, const crease_box *box, int threads)
{
    crease_run run = {.threads = threads};
    crease_graph_init(graph);
    ASSERT_OK(crease_graph_build(graph, NULL, net, &(crease_count_options){.box = box, .run = &run},
                                 &err));
}

static bool adjacent(const crease_graph *graph, slong u, slong v)
{
    for (slong e = graph->start[u]; e < graph->start[u + 1]; e++)
        if (graph->neighbour[e] == v)
            return true;
    return false;
}

/* The distance to a target, or with target -1 to the farthest node. */
static slong plain_distance(const crease_graph *graph, slong source, slong target)
{
    slong *queue = crease_alloc(2 * graph->nodes, sizeof(slong)), *seen = queue + graph->nodes;
    slong end = 1;
    queue[0] = source;
    seen[source] = 1;
    for (slong i = 0; i < end; i++)
        for (slong e = graph->start[queue[i]]; e < graph->start[queue[i] + 1]; e++)
            if (!seen[graph->neighbour[e]]) {
                seen[graph->neighbour[e]] = seen[queue[i]] + 1;
                queue[end++] = graph->neighbour[e];
            }
    slong distance = seen[target < 0 ? queue[end - 1] : target] - 1;
    flint_free(queue);
    return distance;
}

START_TEST(edges_are_the_facets_crossed_one_by_one)
{
    crease_rng rng = crease_rng_seeded(_i);
    crease_net net;
    crease_box box;
    crease_graph graph;
    test_net_degenerate(&net, &rng, 3, 10);
    test_box_small(&box, &rng, net.dim);
    const crease_box *domain = _i % 3 ? NULL : &box;
    build(&graph, &net, domain, 1 + _i % 2);
    crease_space *space = crease_space_new(&net, domain);
    crease_probe *probe = crease_probe_new(space);
    int8_t signs[10];
    for (slong v = 0; v < graph.nodes; v++) {
        crease_graph_signs(signs, &graph, v);
        ck_assert_int_eq(crease_graph_find(&graph, signs), v);
        slong degree = crease_probe_load(probe, signs)->degree;
        ck_assert_int_eq(graph.start[v + 1] - graph.start[v], degree);
        for (slong f = 0; f < degree; f++) {
            crease_probe_cross(signs, probe, f);
            ck_assert(adjacent(&graph, v, crease_graph_find(&graph, signs)));
        }
    }
    crease_probe_free(probe);
    crease_space_free(space);
    crease_graph_clear(&graph);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

START_TEST(diameter_and_its_bounds_agree_with_all_pairs)
{
    static const slong shapes[][6] = {
        {2, 12, 12, 12, 1}, {3, 7, 7, 7, 1}, {4, 6, 6, 1}, {3, 14, 1}, {2, 20, 20, 1}};
    crease_rng rng = crease_rng_seeded(_i);
    crease_net net;
    crease_graph graph;
    if (_i % 2)
        test_net_dense(&net, &rng, shapes[_i % TEST_COUNT(shapes)]);
    else
        test_net_degenerate(&net, &rng, 3, 20);
    build(&graph, &net, NULL, 1);
    slong truth = 0;
    for (slong v = 0; v < graph.nodes; v++) {
        slong farthest = plain_distance(&graph, v, -1);
        truth = FLINT_MAX(truth, farthest);
    }
    for (slong budget = 0; budget < 40; budget += 1 + budget / 2) {
        crease_diameter found;
        crease_graph_diameter(&found, &graph, &(crease_diameter_options){.max_searches = budget});
        ck_assert(found.lower <= truth && truth <= found.upper);
        ck_assert(budget == 0 ? found.lower == found.upper : found.searches <= budget);
        ck_assert_int_eq(plain_distance(&graph, found.ends[0], found.ends[1]), found.lower);
    }
    crease_graph_clear(&graph);
    crease_net_clear(&net);
}
END_TEST

/* A cycle is the worst case for bounds from single searches. In a path of this length, the
 * landmarks cannot hold the distances. */
START_TEST(diameter_of_a_cycle_and_of_a_long_path)
{
    slong nodes = _i ? 3 * CREASE_FAR : 301, slots = 0;
    crease_graph graph = {.nodes = nodes,
                          .start = crease_alloc(nodes + 1, sizeof(slong)),
                          .neighbour = crease_alloc(2 * nodes, sizeof(uint32_t))};
    for (slong v = 0; v < nodes; v++) {
        for (slong step = -1; step <= 1; step += 2)
            if (!_i || v + (step > 0) != nodes / 3)
                graph.neighbour[slots++] = (uint32_t)((v + step + nodes) % nodes);
        graph.start[v + 1] = slots;
    }
    crease_diameter found;
    crease_graph_diameter(&found, &graph, NULL);
    ck_assert_int_eq(found.lower, _i ? nodes - 1 : nodes / 2);
    ck_assert_int_eq(found.upper, found.lower);
    crease_graph_clear(&graph);
}
END_TEST

static bool never(const void *context)
{
    (void)context;
    return false;
}

static slong plain_bound(const crease_landmark_rows *rows, slong a, slong b)
{
    slong least = 2L * CREASE_FAR;
    for (slong c = 0; c < rows->width; c++)
        least = FLINT_MIN(least, rows->distances[a * rows->width + c] +
                                     rows->distances[b * rows->width + c]);
    return least;
}

START_TEST(landmarks_find_what_trying_every_pair_does)
{
    crease_rng rng = crease_rng_seeded(_i);
    crease_landmark_rows rows = {.count = crease_rng_between(&rng, 2, 150)};
    for (int group = 0; group <= _i % 3; group++) {
        crease_landmarks_widen(&rows);
        for (slong i = 0; i < 3 * rows.count; i++)
            rows.distances[i / 3 * rows.width + rows.width - 1 - 5 * (i % 3)] =
                (int16_t)crease_rng_between(&rng, 0, 20);
    }
    crease_pair_query query = {crease_rng_between(&rng, 15, 35), never, NULL};
    bool exceeds[150] = {false};
    slong pair[2], highest = query.limit;
    slong found = crease_landmarks_highest(pair, exceeds, &rows, &query);
    for (slong a = 0; a < rows.count; a++) {
        slong own = 0;
        for (slong b = 0; b < rows.count; b++)
            own = a == b ? own : FLINT_MAX(own, plain_bound(&rows, a, b));
        ck_assert_int_eq(exceeds[a], own > query.limit);
        highest = FLINT_MAX(highest, own);
    }
    ck_assert_int_eq(found, highest);
    ck_assert_int_eq(crease_landmarks_highest(pair, NULL, &rows, &query), highest);
    ck_assert(highest == query.limit || plain_bound(&rows, pair[0], pair[1]) == highest);
    flint_free(rows.distances);
}
END_TEST

static void assert_shortest(const crease_path *path, const crease_graph *graph, slong from,
                            slong to)
{
    ck_assert_int_eq(path->length, plain_distance(graph, from, to));
    ck_assert_int_eq(crease_graph_find(graph, path->signs), from);
    for (slong step = 1; step <= path->length; step++) {
        slong next = crease_graph_find(graph, path->signs + step * graph->neurons);
        ck_assert(adjacent(graph, from, next));
        from = next;
    }
    ck_assert_int_eq(from, to);
}

/* A limit of one region leaves the work to the whole graph. */
START_TEST(both_methods_find_shortest_paths)
{
    crease_rng rng = crease_rng_seeded(_i);
    crease_net net;
    crease_graph graph;
    test_net_degenerate(&net, &rng, 3, 10);
    build(&graph, &net, NULL, 1);
    fmpq *points = crease_rationals_new(2 * net.dim);
    for (slong j = 0; j < 2 * net.dim; j++)
        fmpq_set_si(points + j, crease_rng_between(&rng, -5000000, 5000000), 1000003);
    slong ends[2];
    for (int i = 0; i < 2; i++) {
        int8_t signs[10];
        crease_net_eval(NULL, signs, NULL, &net, points + i * net.dim);
        ends[i] = crease_graph_find(&graph, signs);
    }
    for (slong limit = 0; limit <= (graph.nodes <= 128); limit++) {
        crease_path path;
        ASSERT_OK(crease_shortest_path(&path, &net, points, points + net.dim,
                                       &(crease_path_options){.limit = limit}, &err));
        assert_shortest(&path, &graph, ends[0], ends[1]);
        crease_path_clear(&path);
    }
    crease_rationals_free(points, 2 * net.dim);
    crease_graph_clear(&graph);
    crease_net_clear(&net);
}
END_TEST

START_TEST(diameters_are_the_recorded_ones)
{
    const char *folder = _i ? "data/grid" : "data/cases";
    char *list = crease_format("%s/expected.jsonl", folder);
    FILE *stream = fopen(list, "r");
    int checked = 0;
    for (json_t *line; (line = json_loadf(stream, JSON_DISABLE_EOF_CHECK, NULL));
         json_decref(line)) {
        json_t *count = json_object_get(line, "count");
        json_int_t regions = json_integer_value(json_object_get(count, "regions"));
        json_int_t diameter = json_integer_value(json_object_get(count, "diameter"));
        const char *box = json_string_value(json_array_get(json_object_get(line, "args"), 0));
        if (regions > 3000 || (_i && regions < 1500))
            continue;
        json_t *report =
            test_run_json(0, "crease graph %s/%s %s --json", folder,
                          json_string_value(json_object_get(line, "model")), box ? box : "");
        char *expected =
            crease_format("{'nodes': %lld, 'diameter': {'lower': %lld, 'upper': %lld}}", regions,
                          diameter, diameter);
        test_assert_fields(report, expected);
        flint_free(expected);
        json_decref(report);
        checked++;
    }
    ck_assert_int_gt(checked, 10);
    fclose(stream);
    flint_free(list);
}
END_TEST

START_TEST(threads_change_no_byte)
{
    const test_result *result = test_run(
        "for n in 1 3; do crease graph data/grid/d4_w16_l2_t0.safetensors --searches 10 --json "
        "--threads $n -o $n.dot >$n.out; done; cmp 1.dot 3.dot && cmp 1.out 3.out && cat 1.out");
    ck_assert_int_eq(result->status, 0);
    ck_assert_ptr_nonnull(strstr(result->out, "\"searches\": 10"));
}
END_TEST

START_TEST(a_limit_gives_bounds_and_status_3)
{
    json_t *report =
        test_run_json(3, "crease graph data/grid/d3_w16_l2_t0.safetensors --time-limit 0 --json");
    json_t *diameter = json_object_get(report, "diameter");
    test_assert_fields(report, "{'complete': false}");
    ck_assert_int_lt(json_integer_value(json_object_get(diameter, "lower")),
                     json_integer_value(json_object_get(diameter, "upper")));
    json_decref(report);
    report = test_run_json(3, "crease distance data/grid/d3_w16_l2_t0.safetensors --limit 2 --json "
                              "--from 9,9,9 --to -9,-9,-9");
    test_assert_fields(report, "{'graph_distance': null, 'path': null, 'complete': false}");
    json_decref(report);
}
END_TEST

START_TEST(exports_hold_the_graph)
{
    static const char *const formats[][2] = {
        {"csv", "source,target,source_signs,target_signs\n0,1,-0,++\n"},
        {"DOT", "graph regions {\n  0 [label=\"-0\"];\n  1 [label=\"++\"];\n  0 -- 1;\n}\n"},
        {"graphml", "<node id=\"1\"><data key=\"signs\">++</data></node>\n"
                    "<edge source=\"0\" target=\"1\"/>\n</graph>\n</graphml>\n"}};
    const test_result *result = test_run(
        "crease graph data/cases/counter-lemma-categories-degenerate.json -o g.%s && cat g.*",
        formats[_i][0]);
    ck_assert_msg(strstr(result->out, formats[_i][1]), "%s", result->out);
}
END_TEST

START_TEST(distance_can_pass_or_fall_short_of_hamming)
{
    json_t *report = test_run_json(0, "crease distance --from -5 --to 5 --json "
                                      "data/cases/counter-graph-distance-exceeds-hamming.json");
    test_assert_fields(report, "{'graph_distance': 4, 'hamming_distance': 2, "
                               "'path': ['-++', '-+-', '---', '+--', '+-+']}");
    json_decref(report);
    report = test_run_json(0, "crease distance --from -1 --to 1 --json "
                              "data/cases/counter-lemma-categories-degenerate.json");
    test_assert_fields(report, "{'graph_distance': 1, 'hamming_distance': 2}");
    json_decref(report);
}
END_TEST

START_TEST(bad_requests_are_refused)
{
    const char *model = "data/cases/three-lines-through-a-point.json";
    test_run_refused(".graphml", "crease graph %s -o g.txt", model);
    test_run_refused("on a crease", "crease distance %s --from 1,5 --to 0,0", model);
    test_run_refused("inside the box", "crease distance %s --from 0,0 --to 7,7 --box -1:1", model);
    test_run_refused("--to", "crease distance %s --from 0,0", model);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, edges_are_the_facets_crossed_one_by_one, 0, 100);
    tcase_add_loop_test(tests, diameter_and_its_bounds_agree_with_all_pairs, 0, 30);
    tcase_add_loop_test(tests, diameter_of_a_cycle_and_of_a_long_path, 0, 2);
    tcase_add_loop_test(tests, landmarks_find_what_trying_every_pair_does, 0, 30);
    tcase_add_loop_test(tests, both_methods_find_shortest_paths, 0, 60);
    tcase_add_loop_test(tests, diameters_are_the_recorded_ones, 0, 2);
    tcase_add_test(tests, threads_change_no_byte);
    tcase_add_test(tests, a_limit_gives_bounds_and_status_3);
    tcase_add_loop_test(tests, exports_hold_the_graph, 0, 3);
    tcase_add_test(tests, distance_can_pass_or_fall_short_of_hamming);
    tcase_add_test(tests, bad_requests_are_refused);
}
