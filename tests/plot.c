/* crease plot: each kind's numbers, and the files that it writes. */
#include "config.h"

#include "support/support.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

#define TRAINED "data/grid/d2_w8_l2_t0.safetensors"
#define POINTS "--points data/grid/points/d2_t0.csv --label label"

/* The four quadrants, with the output 3 relu(x) + 4 relu(y) - 1. */
static void write_quadrants(void)
{
    test_write_json("q.json", "{'layers': [{'weight': [[1, 0], [0, 1]], 'bias': [0, 0]},"
                              "{'weight': [[3, 4]], 'bias': [-1]}]}");
}

static void assert_output(const char *command, const char *expected)
{
    const test_result *result = test_run("%s", command);
    ck_assert_msg(result->status == 0, "%s: %s", command, result->err);
    ck_assert_str_eq(result->out, expected);
}

START_TEST(regions_have_their_exact_numbers)
{
    write_quadrants();
    assert_output("crease plot regions q.json --box -1:1/2,-1:1 --colour class --csv -",
                  "region,degree,slope,classes,neighbours,area,corners\n"
                  "0,2,0,0,1 2,1,(-1 -1) (0 -1) (0 0) (-1 0)\n"
                  "1,2,4,0 1,0 3,1,(-1 0) (0 0) (0 1) (-1 1)\n"
                  "2,2,3,0 1,0 3,1/2,(0 -1) (1/2 -1) (1/2 0) (0 0)\n"
                  "3,2,5,0 1,1 2,1/2,(0 0) (1/2 0) (1/2 1) (0 1)\n");
}
END_TEST

START_TEST(the_svg_has_a_polygon_for_each_counted_region)
{
    static const char *const fills[] = {"degree", "class", "slope", "none"};
    json_t *counts = test_run_json(0, "crease count " TRAINED " --box -4:5,-2:7 --json");
    char *command = crease_format("crease plot regions " TRAINED " --box -4:5,-2:7 --colour %s "
                                  "--boundary --graph " POINTS " -o f.svg && for role in region "
                                  "node point; do grep -c class=.$role f.svg; done",
                                  fills[_i]);
    long regions = (long)json_integer_value(json_object_get(counts, "regions"));
    char *expected = crease_format("%ld\n%ld\n240\n", regions, regions);
    assert_output(command, expected);
    flint_free(command);
    flint_free(expected);
    json_decref(counts);
}
END_TEST

START_TEST(one_input_gives_the_function_and_its_joints)
{
    test_write_json("f.json",
                    "{'layers': [{'weight': [[1], [-2]], 'bias': [0, 1]},"
                    "{'weight': [[1, 1]], 'bias': [-2]}, {'weight': [[-1]], 'bias': ['1/3']}]}");
    assert_output("crease plot regions f.json --box -1:3 -o f.svg --csv -",
                  "input,layer,output_0\n-1,,-2/3\n-1/2,2,1/3\n0,1,1/3\n1/2,1,1/3\n2,2,1/3\n"
                  "3,,-2/3\n");
}
END_TEST

/* The output stays below 1, so the axis reaches 100 only if it takes in the labels. */
START_TEST(numeric_labels_are_heights_on_a_function)
{
    test_write_json("f.json", "{'layers': [{'weight': [[1]], 'bias': [0]},"
                              "{'weight': [[0.25]], 'bias': [0]}]}");
    test_write_file("p.csv", "x,y\n-1,0\n1,100\n");
    assert_output("crease plot regions f.json --points p.csv --label y -o f.svg && "
                  "grep -c -e 'class=\"point\"' -e '>100<' f.svg",
                  "3\n");
}
END_TEST

START_TEST(a_slice_is_drawn_around_its_points)
{
    test_write_file("plane.csv", "0,0,0\n1,2,0\n0,1,3\n");
#define SLICED "data/grid/d3_w8_l2_t0.safetensors --slice plane.csv --json"
    json_t *picture = test_run_json(0, "crease plot regions " SLICED);
    json_t *counts = test_run_json(0, "crease count --box -1/2:3/2 " SLICED);
    test_assert_fields(picture, "{'box': [['-1/2', '3/2'], ['-1/2', '3/2']], 'complete': true}");
    ck_assert(json_equal(json_object_get(picture, "regions"), json_object_get(counts, "regions")));
    json_decref(picture);
    json_decref(counts);
}
END_TEST

/* The slice's axes are the first two inputs, halved and sheared; its origin is (-1, -1, 5). */
START_TEST(an_orthonormal_slice_has_true_areas_anchors_and_projections)
{
    test_write_json("q3.json", "{'layers': [{'weight': [[1, 0, 0], [0, 1, 0]], 'bias': [0, 0]},"
                               "{'weight': [[3, 4]], 'bias': [-1]}]}");
    test_write_file("plane.csv", "x,y,z,label\n-1,-1,5,a<b\n1,-1,5,cat\n0,3,5,dog\n");
    test_write_file("off.csv", "1,1,-7\n9,1,0\n");
#define UPRIGHT "crease plot regions q3.json --slice plane.csv --orthonormal "
    assert_output(UPRIGHT "--box 0:3,0:5 --csv - | cut -d, -f3,5",
                  "slope,area\n0,1\n4,4\n3,2\n5,8\n");
    assert_output(UPRIGHT
                  "--points off.csv --project -o f.svg && grep -c class=.anchor f.svg && "
                  "grep -c class=.point f.svg && grep -c '>a&lt;b<\\|>dog<\\|projected' f.svg",
                  "3\n1\n3\n");
    test_run_refused("does not lie on the slice", UPRIGHT "--points off.csv -o f.svg");
    test_run_refused("--orthonormal needs --slice", "crease count q3.json --orthonormal");
    test_write_file("plane.csv", "0,0,0\n1,1,1\n2,2,2\n");
    test_run_refused("affinely dependent", UPRIGHT "-o f.svg");
}
END_TEST

/* With the axes (3, 4, 0) / 5 and (0, 0, 1), the point (7, 1, 2) lies over (5, 2). */
START_TEST(a_projection_is_the_nearest_point)
{
    static const fmpq plane[] = {{0, 1}, {0, 1}, {0, 1}, {3, 1}, {4, 1},
                                 {0, 1}, {3, 1}, {4, 1}, {8, 1}};
    static const fmpq off[] = {{7, 1}, {1, 1}, {2, 1}};
    crease_rng rng = crease_rng_seeded(0);
    crease_net net;
    test_net_dense(&net, &rng, (const slong[]){3, 2, 1, 0});
    crease_model *model = NULL;
    crease_model_options options = {
        .slice = plane, .slice_count = 3, .slice_dim = 3, .orthonormal = _i};
    ASSERT_OK(crease_model_new(&model, &net, &options, &err));
    fmpq *t = crease_rationals_new(2);
    ASSERT_OK(crease_model_project(t, model, off, &err));
    ck_assert_double_eq_tol(crease_number_get_double(t), _i ? 5 : 0.75, 5 * 0x1p-31);
    ck_assert_double_eq(crease_number_get_double(t + 1), _i ? 2 : 0.25);
    ck_assert_double_eq(crease_number_get_double(crease_model_anchors(model) + 5), _i ? 8 : 1);
    crease_rationals_free(t, 2);
    crease_model_free(model);
    crease_net_clear(&net);
}
END_TEST

START_TEST(growth_counts_regions_and_those_near_points)
{
    write_quadrants();
    test_write_json("one.json", "{'layers': [{'weight': [[1, 0], [0, 1]], 'bias': [0, 9]},"
                                "{'weight': [[1, 1]], 'bias': [0]}]}");
    test_write_file("near.csv", "0.5,0.5\n0.5,2\n2,2\n");
#define RUN "crease plot growth q.json one.json --steps 0,1000 --no-cache --points near.csv "
    assert_output(
        RUN "--near 1 --show regions,near --csv - | cut -d, -f1,6,8",
        "checkpoint,regions_mean,regions_near_mean\n0,4.000000,2.333333\n1000,4.000000,1.666667\n");
    assert_output(RUN "--near 1 --box -1:1,0:3 --csv - | cut -d, -f6",
                  "regions_near_mean\n2.000000\n2.000000\n");
    assert_output(
        RUN "--near 1 --log-x -o f.svg && grep -c 'middle.*>0<\\|middle.*>10<tspan' f.svg", "5\n");
    test_run_refused("must be positive", RUN "--near 0 -o f.svg");
    test_run_refused("only with --near", RUN "-o f.svg");
    test_run_refused("is not one of", RUN "--near 1 --show area -o f.svg");
    test_run_refused("no point lies in the box", RUN "--near 1 --box 5:6 -o f.svg");
}
END_TEST

START_TEST(size_font_and_labels_are_as_asked)
{
    static const char *const kinds[] = {"regions q.json", "degrees q.json --no-cache",
                                        "growth q.json --no-cache", "capacity"};
    write_quadrants();
    const test_result *result = test_run(
        "crease plot %s --width 2in --height 100 --font-size 16 --font 'A\"<b' --x-label 'x&x' "
        "--y-label why -o f.svg && grep -e '<svg' -e 'x&amp;x' -e '>why<' f.svg && "
        "awk -F'[ ,\"]' '/^<polygon.*\" stroke=\"#000000\" stroke-width=\"0.6/ "
        "{print $5 - $3, $8 - $4}' f.svg",
        kinds[_i]);
    ck_assert_msg(result->status == 0, "%s", result->err);
    static const char *const wanted[] = {"'A\\22 \\3c b', sans-serif", ">x&amp;x<", ">why<",
                                         "\n72 50\n"};
    for (int k = 0; k < TEST_COUNT(wanted); k++)
        ck_assert_msg(strstr(result->out, wanted[k]), "no %s in %s", wanted[k], result->out);
    double page = strtod(strstr(result->out, "width=\"") + 7, NULL);
    ck_assert_double_eq(page, 2 * strtod(strstr(result->out, "viewBox=\"0 0 ") + 13, NULL));
    test_run_refused("is not a length", "crease plot %s --width wide -o f.svg", kinds[_i]);
    test_run_refused("from 36 to 1440", "crease plot %s --height 3 -o f.svg", kinds[_i]);
}
END_TEST

START_TEST(the_boundary_lies_under_the_creases)
{
    write_quadrants();
    assert_output("crease plot regions q.json --box -1:1 --boundary -o f.svg && "
                  "grep -o 'class=.\\(boundary\\|crease\\). stroke=.#......' f.svg",
                  "class=\"boundary\" stroke=\"#ff2e88\nclass=\"crease\" stroke=\"#000000\n");
}
END_TEST

START_TEST(many_classes_are_numbered_in_place)
{
    /* Class k wins near x = k, for k < 5; class 5 nowhere. */
    test_write_json("c.json",
                    "{'layers': [{'weight': [[0, 0], [2, 0], [4, 0], [6, 0], [8, 0], [0, 0]],"
                    "'bias': [0, -1, -4, -9, -16, -1]}]}");
    assert_output("crease plot regions c.json --box -1:5 --colour class -o f.svg && "
                  "grep -c '<circle' f.svg && grep -c 'class=\"piece\"' f.svg",
                  "5\n4\n");
}
END_TEST

/* The first layer's only joint is at 0, and the second's at 5. */
START_TEST(the_usual_box_grows_to_show_the_regions)
{
    test_write_json("f.json", "{'layers': [{'weight': [[1]], 'bias': [0]},"
                              "{'weight': [[1]], 'bias': [-5]}, {'weight': [[1]], 'bias': [0]}]}");
    json_t *picture = test_run_json(0, "crease plot regions f.json --json");
    test_assert_fields(picture, "{'box': [['-8', '8']], 'regions': 3}");
    json_decref(picture);
}
END_TEST

/* Doubles cannot hold these boxes, or cannot tell their ends apart. */
START_TEST(any_box_fits_the_page)
{
    static const char *const boxes[] = {"-1e400:1e400", "-1e-400:1e-400",
                                        "1:1.00000000000000000000000001,-1e9:1e9"};
    write_quadrants();
    char *command = crease_format(
        "crease plot regions q.json --box %s --colour slope --boundary -o f.svg && ! grep -E -i "
        "'[ ,\"-](nan|inf)|[0-9]e[+]|viewBox=\"0 0 [0-9]{4}' f.svg && grep -c 'Input 1 / 1e' f.svg",
        boxes[_i]);
    assert_output(command, "1\n");
    flint_free(command);
}
END_TEST

START_TEST(degrees_count_each_region_with_data_once)
{
    /* Three lines make a triangle, with a region of degree 3 on each side and 2 at each corner. */
    test_write_json("t.json",
                    "{'layers': [{'weight': [[1, 0], [0, 1], [1, 1]], 'bias': [0, 0, -1]},"
                    "{'weight': [[1, 1, 1]], 'bias': [0]}]}");
    test_write_file("p.csv", "x,y\n0.1,0.1\n0.2,0.2\n5,5\n-1,-1\n0,7\n");
    const test_result *result =
        test_run("crease plot degrees t.json --no-cache --points p.csv --csv -");
    ck_assert_str_eq(result->out, "input_dim,hidden,degree,regions,regions_with_data\n"
                                  "2,1 x 3,2,3,1\n2,1 x 3,3,4,2\n");
    ck_assert_ptr_nonnull(strstr(result->err, "1 of the 5 points"));
    assert_output(
        "crease plot degrees t.json --no-cache --points p.csv --limit 4 -o f.svg --csv - | "
        "tail -n 2 && grep -c 'regions searched' f.svg",
        "2,1 x 3,2,0,1\n2,1 x 3,3,4,2\n1\n");
}
END_TEST

START_TEST(growth_gives_means_and_bounds)
{
    assert_output("crease plot growth data/grid/d2_w*_l1_t[01].safetensors --no-cache --csv - | "
                  "cut -d, -f1,4,5,7,8,12,13",
                  "width,networks,average_degree_mean,twice_input_dim,diameter_mean,"
                  "diameter_floor,diameter_ceiling\n"
                  "4,2,2.909091,4,4.000000,2,4\n8,2,3.459459,4,8.000000,2,8\n"
                  "16,2,3.737226,4,16.000000,3,16\n");
}
END_TEST

START_TEST(checkpoints_follow_their_numbers_or_else_the_order_given)
{
    test_run("cp " TRAINED " run2-epoch10.safetensors; cp data/grid/d2_w8_l2_t1.safetensors "
             "run2-epoch9.safetensors; cp data/grid/d2_w8_l2_t2.safetensors last.safetensors");
    assert_output("crease plot growth run* --no-cache --csv - | cut -d, -f1,2",
                  "checkpoint,network\n9,run2-epoch9.safetensors\n10,run2-epoch10.safetensors\n");
    assert_output("crease plot growth *9.* *10.* last.* --no-cache --csv - | cut -c 1-12",
                  "checkpoint,n\n1,run2-epoch\n2,run2-epoch\n3,last.safet\n");
}
END_TEST

START_TEST(a_loss_in_a_name_is_no_step)
{
    test_run("cp " TRAINED " epoch=0-val_loss=0.6930.ckpt; "
             "cp data/grid/d2_w8_l2_t1.safetensors epoch=1-val_loss=0.5120.ckpt");
#define GROWTH "crease plot growth *.ckpt --no-cache --csv - "
    const test_result *result = test_run(GROWTH "-o f.svg | cut -c 1-9 && grep -c '>Epoch<' f.svg");
    ck_assert_str_eq(result->out, "checkpoin\n0,epoch=0\n1,epoch=1\n3\n");
    ck_assert_ptr_nonnull(
        strstr(result->err, "such as 1 for epoch=1-val_loss=0.5120.ckpt; --steps"));
    assert_output(GROWTH "--steps '90, 40' | cut -c 1-10", "checkpoint\n40,epoch=1\n90,epoch=0\n");
    test_run_refused("each of the 2 models", GROWTH "--steps 1,2,3");
    test_run_refused("each of the 2 models", GROWTH "--steps 1");
    test_run_refused("needs --against checkpoint", GROWTH "--steps 1,2 --against width");
}
END_TEST

/* With x_2 = 2 the third neuron is always on, which leaves the four quadrants. */
START_TEST(fixed_inputs_leave_a_plane_or_a_line)
{
    test_write_json("f.json",
                    "{'layers': [{'weight': [[1, 0, 0], [0, 1, 1], [0, 1, 0]], 'bias': [0, -2, 0]},"
                    "{'weight': [[3, 4, 7]], 'bias': [0]}]}");
    test_write_file("p.csv", "0.5,2,0.5\n0.5,3,0.5\n");
    assert_output(
        "crease plot regions f.json --box -1:1,2:2,-1:1 --points p.csv -o f.svg --csv - | "
        "tail -n 1 && grep -c -e '>Input [13]<' -e 'class=\"point' f.svg",
        "3,2,5,1 2,1,(0 2 0) (1 2 0) (1 2 1) (0 2 1)\n3\n");
    assert_output("crease plot regions f.json --box 1:1,2:2,-1:1 --csv -",
                  "input,layer,output_0\n-1,,17\n0,1,17\n1,,21\n");
    assert_output(
        "crease plot degrees f.json --no-cache --box -1:1,2:2,-1:1 --points p.csv --csv -",
        "input_dim,hidden,degree,regions,regions_with_data\n2,1 x 3,2,4,1\n");
}
END_TEST

START_TEST(the_time_limit_stops_all_but_growth)
{
    json_t *report =
        test_run_json(3, "crease plot regions " TRAINED " --time-limit 0 -o f.svg --json");
    test_assert_fields(report, "{'kind': 'regions', 'complete': false, 'rows': []}");
    json_decref(report);
    assert_output("! ls f.* && crease plot growth " TRAINED " --no-cache --time-limit 0 -o f.svg",
                  "");
}
END_TEST

START_TEST(capacity_has_the_closed_forms)
{
    assert_output("crease plot capacity -o f.csv && grep -E '^(1,1000|10,8|10,50),' f.csv && "
                  "grep -c -E '^100,500,51001,[0-9]{108}$' f.csv",
                  "1,1000,3001,1001\n10,8,97,256\n10,50,601,13432735556\n1\n");
}
END_TEST

START_TEST(awkward_names_stay_text)
{
    write_quadrants();
    test_write_file("p.csv", "x,y,kind\n1,1,\"<b> & \"\"é\"\"\"\n-1,1,$_%\\\n");
    assert_output(
        "crease plot regions q.json --points p.csv --label kind --title '</svg>&\"\1\xE9' "
        "-o f.svg && grep -c -F -e '>&lt;b&gt; &amp; &quot;é&quot;<' -e '>$_%\\<' "
        "-e '>&lt;/svg&gt;&amp;&quot; ?<' f.svg",
        "3\n");
    if (test_has("command -v xmllint", "xmllint"))
        assert_output("xmllint --noout f.svg", "");
}
END_TEST

START_TEST(every_kind_is_the_same_bytes_on_any_threads)
{
    static const char *const kinds[] = {"regions " TRAINED " --graph --boundary " POINTS,
                                        "degrees --no-cache " TRAINED " " POINTS,
                                        "growth --no-cache data/grid/d2_w4_*", "capacity"};
    static const char *const formats[][2] = {{"svg", "<?xml"},
#ifdef HAVE_CAIRO
                                             {"pdf", "%PDF-"},
                                             {"png", "\x89PNG\r"}
#endif
    };
    /* Fontconfig keeps its tables until the end, by offsets that LeakSanitizer cannot follow. */
    test_write_file("kept", "leak:libfontconfig\n");
    setenv("LSAN_OPTIONS", "suppressions=kept", 1);
    for (int f = 0; f < TEST_COUNT(formats); f++) {
        const char *extension = formats[f][0];
        char *command = crease_format("for n in 1 3; do crease plot %s --threads $n -o $n.%s || "
                                      "exit; done; cmp 1.%s 3.%s && head -c 5 1.%s",
                                      kinds[_i], extension, extension, extension, extension);
        assert_output(command, formats[f][1]);
        flint_free(command);
    }
}
END_TEST

/* An empty file hides the real library from the loader. */
START_TEST(only_pdf_and_png_need_cairo)
{
    test_write_file("libcairo.so.2", "");
#define HIDDEN "LD_LIBRARY_PATH=$PWD:$LD_LIBRARY_PATH crease plot capacity "
    assert_output(HIDDEN "-o f.svg && head -c 5 f.svg", "<?xml");
    test_run_refused("Cairo", HIDDEN "-o f.png");
    assert_output("ls f.*", "f.svg\n");
}
END_TEST

START_TEST(a_refusal_leaves_the_old_figure)
{
    test_write_file("f.svg", "old");
    test_run_refused("not a kind of plot", "crease plot pie -o f.svg");
    test_run_refused("needs a MODEL", "crease plot regions -o f.svg");
    test_run_refused("takes no model", "crease plot capacity " TRAINED " -o f.svg");
    test_run_refused("needs -o", "crease plot capacity");
    test_run_refused("must end in", "crease plot capacity -o f.jpg");
    test_run_refused("--graph does not apply", "crease plot degrees " TRAINED " --graph -o f.svg");
    test_run_refused("--box does not apply", "crease plot capacity --box 0:1 -o f.svg");
    test_run_refused("--slice", "crease plot regions data/grid/d3_w4_l1_t0.safetensors -o f.svg");
    test_run_refused("absent.json",
                     "crease plot growth --no-cache " TRAINED " absent.json -o f.svg");
    test_run_refused("cannot write", "crease plot capacity -o f.svg --csv absent/f.csv");
#ifndef HAVE_CAIRO
    test_available(false, "Cairo");
    test_run_refused("without Cairo", "crease plot capacity -o f.pdf");
#endif
    assert_output("cat f.*", "old");
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, regions_have_their_exact_numbers);
    tcase_add_loop_test(tests, the_svg_has_a_polygon_for_each_counted_region, 0, 4);
    tcase_add_test(tests, one_input_gives_the_function_and_its_joints);
    tcase_add_test(tests, numeric_labels_are_heights_on_a_function);
    tcase_add_test(tests, a_slice_is_drawn_around_its_points);
    tcase_add_test(tests, an_orthonormal_slice_has_true_areas_anchors_and_projections);
    tcase_add_loop_test(tests, a_projection_is_the_nearest_point, 0, 2);
    tcase_add_test(tests, growth_counts_regions_and_those_near_points);
    tcase_add_loop_test(tests, size_font_and_labels_are_as_asked, 0, 4);
    tcase_add_test(tests, the_boundary_lies_under_the_creases);
    tcase_add_test(tests, many_classes_are_numbered_in_place);
    tcase_add_test(tests, the_usual_box_grows_to_show_the_regions);
    tcase_add_loop_test(tests, any_box_fits_the_page, 0, 3);
    tcase_add_test(tests, degrees_count_each_region_with_data_once);
    tcase_add_test(tests, growth_gives_means_and_bounds);
    tcase_add_test(tests, checkpoints_follow_their_numbers_or_else_the_order_given);
    tcase_add_test(tests, a_loss_in_a_name_is_no_step);
    tcase_add_test(tests, fixed_inputs_leave_a_plane_or_a_line);
    tcase_add_test(tests, the_time_limit_stops_all_but_growth);
    tcase_add_test(tests, capacity_has_the_closed_forms);
    tcase_add_test(tests, awkward_names_stay_text);
    tcase_add_loop_test(tests, every_kind_is_the_same_bytes_on_any_threads, 0, 4);
    tcase_add_test(tests, only_pdf_and_png_need_cairo);
    tcase_add_test(tests, a_refusal_leaves_the_old_figure);
}
