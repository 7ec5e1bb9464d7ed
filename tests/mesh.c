/* Meshes against the other analyses, which reach the same set by other ways. */
#include "support/level.h"

#include <stdlib.h>
#include <string.h>

static const double *point_of(const crease_mesh *mesh, slong vertex)
{
    return crease_mesh_vertices(mesh) + 3 * vertex;
}

static slong euler_number(const crease_mesh *mesh)
{
    return crease_mesh_count(mesh, CREASE_MESH_VERTICES) -
           crease_mesh_count(mesh, CREASE_MESH_EDGES) +
           (crease_mesh_count(mesh, CREASE_MESH_DIM) == 3) *
               crease_mesh_count(mesh, CREASE_MESH_FACETS);
}

/* Of the mesh without what lies in the walls, which is the alternating count of its open cells. */
static slong inner_euler_number(const crease_mesh *mesh, const test_level *level)
{
    slong euler = euler_number(mesh), ends[2];
    for (slong e = 0; e < crease_mesh_count(mesh, CREASE_MESH_EDGES); e++)
        euler += crease_mesh_edge(ends, mesh, e) == CREASE_EDGE_ON_WALL;
    for (slong v = 0; v < crease_mesh_count(mesh, CREASE_MESH_VERTICES); v++) {
        const double *x = point_of(mesh, v);
        bool on_wall = false;
        for (slong j = 0; j < level->net.dim; j++) {
            const double low = crease_number_get_double(level->box.low + j);
            const double high = crease_number_get_double(level->box.high + j);
            on_wall |= low < high && (*x == low || *x == high);
            x += low < high || level->net.dim == 3;
        }
        euler -= on_wall;
    }
    return euler;
}

/* The open cells of the three sets add up to the open box. This finds a cell that is missed, told
 * of twice or welded wrongly, the loose ones too. */
START_TEST(fills_the_gap_between_the_sides)
{
    test_level level;
    test_level_init(&level, _i, 2, 3, 7, true);
    crease_mesh *mesh;
    crease_topology *topology;
    crease_volumes *volumes;
    ASSERT_OK(crease_mesh_new(&mesh, &level.net, &level.options, &err));
    ASSERT_OK(crease_topology_new(&topology, &level.net, &level.options, false, &err));
    ASSERT_OK(crease_volumes_new(&volumes, &level.net, &level.options, false, &err));
    const bool solid = crease_mesh_count(mesh, CREASE_MESH_SOLID_REGIONS) > 0;
    ck_assert_int_eq(solid, !fmpq_is_zero(crease_volumes_upper(volumes, CREASE_LEVEL)));
    slong sides = 0;
    for (slong k = 0; k < level.dim; k++)
        sides += (k % 2 ? -1 : 1) * (crease_topology_betti(topology, CREASE_BELOW)[k] +
                                     crease_topology_betti(topology, CREASE_ABOVE)[k]);
    if (!solid)
        ck_assert_int_eq(inner_euler_number(mesh, &level), (level.dim % 2 ? -1 : 1) * (1 - sides));
    crease_mesh_free(mesh);
    crease_topology_free(topology);
    crease_volumes_free(volumes);
    test_level_clear(&level);
}
END_TEST

/* The sign of f a little way from a facet's centre, along its normal or against it. */
static int sign_beside(const test_level *level, const crease_mesh *mesh, slong facet, int way)
{
    const slong *v, count = crease_mesh_facet(&v, mesh, facet);
    const double *a = point_of(mesh, v[0]), *b = point_of(mesh, v[1]);
    const double *c = count > 2 ? point_of(mesh, v[2]) : (const double[]){a[0], a[1], 1};
    fmpq *x = crease_rationals_new(8), *outputs = x + 3, *value = x + 7;
    for (int j = 0; j < 3; j++) {
        const int k = (j + 1) % 3, l = (j + 2) % 3;
        double at = way * 0x1p-22 * ((b[k] - a[k]) * (c[l] - a[l]) - (b[l] - a[l]) * (c[k] - a[k]));
        for (slong i = 0; i < count; i++)
            at += point_of(mesh, v[i])[j] / (double)count;
        crease_number_set_double(x + j, at);
    }
    crease_net_eval(outputs, NULL, NULL, &level->net, x);
    crease_scalar_eval(value, level->f, outputs, level->net.outputs, NULL);
    const int sign = fmpq_sgn(value);
    crease_rationals_free(x, 8);
    return sign;
}

START_TEST(faces_the_larger_side)
{
    test_level level;
    test_level_init(&level, _i + _i / 4 + 1, 2, 3, 6, true); /* seeds that fix no input */
    crease_mesh *mesh;
    ASSERT_OK(crease_mesh_new(&mesh, &level.net, &level.options, &err));
    slong touching = 0;
    for (slong facet = 0; facet < crease_mesh_count(mesh, CREASE_MESH_FACETS); facet++) {
        const int front = sign_beside(&level, mesh, facet, 1);
        const int back = sign_beside(&level, mesh, facet, -1);
        if (front < back || (front == 0 && back == 0))
            ck_abort_msg("facet %ld has %d in front and %d behind", facet, front, back);
        touching += front == back;
    }
    ck_assert_int_eq(touching, crease_mesh_count(mesh, CREASE_MESH_TOUCHING_FACETS));
    crease_mesh_free(mesh);
    test_level_clear(&level);
}
END_TEST

static void assert_square_within(const crease_mesh *mesh, const char *square)
{
    fmpq *x = crease_rationals_new(3);
    crease_number_parse(x, square, strlen(square), NULL);
    fmpq_pow_si(x + 1, crease_mesh_area_lower(mesh), 2);
    fmpq_pow_si(x + 2, crease_mesh_area_upper(mesh), 2);
    ck_assert(fmpq_cmp(x + 1, x) < 0 && fmpq_cmp(x, x + 2) < 0);
    fmpq_div(x, x + 1, x + 2);
    ck_assert_double_gt(crease_number_get_double(x), 1 - 1e-12);
    crease_rationals_free(x, 3);
}

/* The octahedron |x| + |y| + |z| = r has the area sqrt(48) r^2, at any scale. */
START_TEST(measures_an_octahedron)
{
    static const char *const cases[][3] = {{"-1/3", "-1:1", "48/81"},
                                           {"-1e200", "-1e201:1e201", "48e800"},
                                           {"-1e-30", "-1:1", "48e-120"}};
    crease_net net;
    test_net_read(&net, "data/functions/torus.json");
    crease_net_prefix(&net, &net, 0);
    crease_form *forms = crease_forms_new(4);
    const fmpq one = {1, 1}, slopes[] = {{-1, 1}, {-1, 1}, {-1, 1}};
    for (slong j = 0; j < 3; j++) {
        crease_form_push(forms + j, j, &one);
        crease_form_push(forms + 3, 3 + j, &one);
    }
    crease_number_parse(forms[3].bias, cases[_i][0], strlen(cases[_i][0]), NULL);
    ASSERT_OK(crease_net_add_layer(&net, forms, slopes, 3, NULL, &err));
    ASSERT_OK(crease_net_set_outputs(&net, forms + 3, 1, NULL, &err));
    crease_box box;
    crease_box_init(&box, 3);
    crease_box_parse(&box, cases[_i][1], NULL);
    crease_mesh *mesh;
    ASSERT_OK(crease_mesh_new(&mesh, &net, &(crease_level_options){.box = &box}, &err));
    ck_assert_int_eq(crease_mesh_count(mesh, CREASE_MESH_FACETS), 8);
    ck_assert_int_eq(euler_number(mesh), 2);
    assert_square_within(mesh, cases[_i][2]);
    crease_mesh_free(mesh);
    crease_forms_free(forms, 4);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

START_TEST(says_what_is_irregular)
{
    test_assert_report(0, "crease surface data/functions/thin-torus.json --box -4:4",
                       "{'closed': true, 'manifold': true, 'components': 1, 'remarks': []}");
    test_assert_report(0, "crease surface data/functions/torus.json --box -4:4,-4:4,0:4",
                       "{'closed': false, 'manifold': true}");
    test_assert_report(0, "crease surface data/functions/ring-of-zeros.json --box -4:4 -o a.stl",
                       "{'faces': 0, 'loose_edges': 4, 'manifold': false, 'remarks': "
                       "['edges in no face: 4; STL leaves them out']}");
    test_assert_report(0, "crease surface data/functions/diamonds-touching.json --box -4:4",
                       "{'closed': true, 'manifold': false, 'singular_ridges': 1}");
    test_assert_report(0, "crease surface data/functions/flat-ring.json --box -9:9",
                       "{'manifold': false, 'components': 2}");
    test_assert_report(
        3, "crease surface data/shapes/eight.json --box -1:1 --time-limit 1e-9 -o b.ply",
        "{'closed': null, 'complete': false}");
    ck_assert_int_ne(test_run("test -e b.ply")->status, 0);
    test_run_refused("needs a box", "crease surface data/functions/torus.json");
    test_run_refused("not 4; give a --slice",
                     "crease surface data/grid/d4_w16_l2_t0.safetensors --box 0:1");
    test_run_refused("for a curve write",
                     "crease surface data/functions/diamond.json --box 0:1 -o a.stl");
    test_run_refused("vertices, which take",
                     "crease surface data/shapes/eight.json --box -1:1 --memory 1e-5");
}
END_TEST

static long size_of(const char *path)
{
    return strtol(test_run("wc -c < %s", path)->out, NULL, 10);
}

/* The curve goes anticlockwise round the negative side. The torus has 16 vertices, 32 edges and 16
 * quadrilaterals. */
START_TEST(writes_each_format)
{
    const char *curve =
        "crease surface data/functions/diamond.json --box -4:4 -o d.obj > report && awk "
        "'$1 == \"v\" { x[++n] = $2; y[n] = $3 } $1 == \"l\" { s += x[$2] * y[$3] - x[$3] * y[$2] "
        "} END { print s }' d.obj";
    ck_assert_str_eq(test_run("%s", curve)->out, "4\n");
    const char *torus = "crease surface data/functions/torus.json --box -4:4 > report -o";
    ck_assert_str_eq(test_run("%s t.obj --polygons --creases --regions && for k in v f l g; do "
                              "grep -c ^$k t.obj; done",
                              torus)
                         ->out,
                     "16\n16\n32\n17\n");
    test_run("%s t.stl; %s t.ply; %s t.glb; sed /end_header/q t.ply > header", torus, torus, torus);
    ck_assert_int_eq(size_of("t.stl"), 84 + 32 * 50);
    ck_assert_int_eq(size_of("t.ply"), size_of("header") + 16 * 24 + 32 * 13);
    ck_assert_int_eq(size_of("t.glb"),
                     strtol(test_run("od -An -j8 -N4 -tu4 t.glb")->out, NULL, 10));
    json_t *gltf =
        test_run_json(0, "tail -c +21 t.glb | head -c $(($(od -An -j12 -N4 -tu4 t.glb)))");
    test_assert_fields(gltf, "{'buffers': [{'byteLength': 576}]}");
    json_decref(gltf);
    ck_assert_int_eq(test_run("for n in 1 3; do crease surface data/shapes/eight.json --box -1:1 "
                              "--regions -o $n.ply --threads $n || exit; done; cmp 1.ply 3.ply")
                         ->status,
                     0);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, fills_the_gap_between_the_sides, 0, test_seeds(300));
    tcase_add_loop_test(tests, faces_the_larger_side, 0, test_seeds(150));
    tcase_add_loop_test(tests, measures_an_octahedron, 0, 3);
    tcase_add_test(tests, says_what_is_irregular);
    tcase_add_test(tests, writes_each_format);
}
