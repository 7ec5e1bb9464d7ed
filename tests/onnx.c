/* Real exports beside their twins in crease's format, files cut short, and external data. */
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "formats/onnx/onnx.h"
#include "onnx_script.h"

static const struct {
    const char *name;
    bool same_neurons;
} exports[] = {{"dynamo_external", true}, {"dynamo_hardtanh", true},
               {"dynamo_maxpool", false}, {"legacy_batchnorm_square", true},
               {"legacy_conv2d", true},   {"legacy_equal_tensors", true},
               {"legacy_f16", true},      {"legacy_prelu", true},
               {"legacy_skip", false},    {"legacy_standardise", true},
               {"legacy_view", true},     {"old_avgpool", true},
               {"old_relu6", true},       {"skl_scaler", true}};

static void read_fixture(crease_net *net, const char *name, const char *extension)
{
    char *path = crease_format("fixtures/onnx/%s.%s", name, extension);
    test_net_read(net, path);
    flint_free(path);
}

static void assert_same_function(const crease_net *a, const crease_net *b, crease_rng *rng)
{
    ck_assert(a->dim == b->dim && a->outputs == b->outputs);
    slong count = a->dim + 2 * a->outputs;
    fmpq *point = crease_rationals_new(count), *got = point + a->dim, *want = got + a->outputs;
    for (int trial = 0; trial < 50; trial++) {
        for (slong j = 0; j < a->dim; j++)
            fmpq_set_si(point + j, crease_rng_between(rng, -40, 40), 7);
        crease_net_eval(got, NULL, NULL, a, point);
        crease_net_eval(want, NULL, NULL, b, point);
        for (slong i = 0; i < a->outputs; i++)
            ck_assert(fmpq_equal(got + i, want + i));
    }
    crease_rationals_free(point, count);
}

START_TEST(export_matches_its_twin)
{
    crease_net net, twin;
    read_fixture(&net, exports[_i].name, "onnx");
    read_fixture(&twin, exports[_i].name, "json");
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    assert_same_function(&net, &twin, &rng);
    char got[65], want[65];
    crease_net_fingerprint(got, &net);
    crease_net_fingerprint(want, &twin);
    ck_assert_int_eq(strcmp(got, want) == 0, exports[_i].same_neurons);
    crease_net_clear(&net);
    crease_net_clear(&twin);
}
END_TEST

static const struct {
    const char *name, *fields;
} counts[] = {{"dynamo_maxpool", "{'hidden': [4, 2, 4], 'regions': 51}"},
              {"legacy_skip", "{'regions': 46}"},
              {"dynamo_hardtanh", "{'regions': 62}"},
              {"legacy_conv2d", "{'hidden': [6, 4], 'regions': 106}"}};

START_TEST(lowered_network_has_its_twin_s_regions)
{
    json_t *report = test_run_json(0, "crease count --json fixtures/onnx/%s.onnx", counts[_i].name);
    test_assert_fields(report, counts[_i].fields);
    json_decref(report);
}
END_TEST

START_TEST(every_truncation_of_the_graph_is_refused)
{
    static const char *const paths[] = {"fixtures/onnx/skl_scaler.onnx",
                                        "fixtures/onnx/legacy_view.onnx"};
    crease_source source;
    ASSERT_OK(crease_source_read(&source, paths[_i], 1 << 20, &err));
    crease_net net;
    crease_net_init(&net, 0);
    int accepted = 0;
    for (crease_source part = source; part.size-- > 0;) {
        crease_error err;
        crease_status status = crease_read_onnx(&net, &part, &err);
        accepted += status == CREASE_OK;
        ck_assert_msg(status == CREASE_OK ||
                          (status == CREASE_EINPUT && strstr(err.message, "cut short")),
                      "%zu bytes: %s", part.size, err.message);
    }
    /* Cut just before its only opset, the second file still has its whole graph. */
    ck_assert_int_eq(accepted, _i);
    ck_assert_int_eq(net.neurons, _i ? 11 : 0);
    crease_net_clear(&net);
    crease_source_clear(&source);
}
END_TEST

static void assert_runtime_case(const json_t *stored, int line)
{
    const char *hex = json_string_value(json_object_get(stored, "model"));
    crease_source source = {"model.onnx", malloc(strlen(hex)), strlen(hex) / 2};
    for (size_t k = 0; k < source.size; k++)
        source.bytes[k] = (unsigned char)strtol((char[]){hex[2 * k], hex[2 * k + 1], 0}, NULL, 16);
    crease_net net;
    crease_net_init(&net, 0);
    crease_error err;
    ck_assert_msg(crease_read_onnx(&net, &source, &err) == CREASE_OK, "line %d: %s", line,
                  err.message);
    const json_t *at = json_object_get(stored, "at"), *want = json_object_get(stored, "output");
    size_t dim = (size_t)net.dim, outputs = (size_t)net.outputs,
           samples = json_array_size(at) / dim;
    ck_assert_msg(json_array_size(want) == samples * outputs, "line %d: %zu outputs", line,
                  outputs);
    fmpq *point = crease_rationals_new(net.dim + net.outputs + 1), *got = point + dim;
    for (size_t s = 0; s < samples; s++) {
        for (size_t j = 0; j < dim; j++)
            crease_number_set_double(point + j, json_number_value(json_array_get(at, s * dim + j)));
        crease_net_eval(got, NULL, NULL, &net, point);
        for (size_t i = 0; i < outputs; i++) {
            crease_number_set_double(got + outputs,
                                     json_number_value(json_array_get(want, s * outputs + i)));
            ck_assert_msg(fmpq_equal(got + i, got + outputs), "line %d: output %zu", line, i + 1);
        }
    }
    crease_rationals_free(point, net.dim + net.outputs + 1);
    crease_net_clear(&net);
    crease_source_clear(&source);
}

/* fixtures/onnx/against_runtime.py writes these cases. */
START_TEST(operators_give_what_onnx_runtime_gave)
{
    FILE *stream = fopen("fixtures/onnx/runtime.jsonl", "r");
    ck_assert_ptr_nonnull(stream);
    int line = 0;
    for (json_t *stored; (stored = json_loadf(stream, JSON_DISABLE_EOF_CHECK, NULL));
         json_decref(stored))
        assert_runtime_case(stored, ++line);
    ck_assert(feof(stream) && line > 200);
    fclose(stream);
}
END_TEST

START_TEST(reports_say_what_was_dropped_rounded_or_refused)
{
    const char *out = test_run("crease info fixtures/onnx/skl_scaler.onnx")->out;
    ck_assert_ptr_nonnull(strstr(out, "from MatMul \"MatMul1\", Relu \"Relu1\""));
    ck_assert_ptr_nonnull(strstr(out, "the closing Softmax \"Relu2\""));
    out = test_run("crease eval fixtures/onnx/legacy_batchnorm.onnx --at 1,1")->out;
    ck_assert_ptr_nonnull(strstr(out, "6 square roots in BatchNormalization"));
    out = test_run("crease info fixtures/onnx/legacy_batchnorm_square.onnx")->out;
    ck_assert(strstr(out, "fingerprint") && !strstr(out, "rounded"));
    test_run_refused("tanh.onnx: Tanh \"/1/Tanh\": it is not piecewise linear",
                     "crease info data/examples/tanh.onnx");
}
END_TEST

START_TEST(allowances_end_the_work)
{
    crease_source source;
    ASSERT_OK(crease_source_read(&source, "fixtures/onnx/many_operators.onnx", 1 << 20, &err));
    crease_net net;
    crease_net_init(&net, 0);
    crease_status status = CREASE_ELIMIT;
    for (slong bytes = 256; status == CREASE_ELIMIT; bytes += 256) {
        ck_assert_int_eq(net.dim, 0);
        status = crease_read_onnx_thrifty(&net, &source, CREASE_LOWER_MAX_BYTES / bytes, NULL);
        ck_assert(bytes > 4096 || status == CREASE_ELIMIT);
    }
    ck_assert_int_eq(status, CREASE_OK);
    crease_net_clear(&net);
    crease_source_clear(&source);
}
END_TEST

/* The data holds the floats 2 and 3. A case without a cause reads the 3. */
static const struct {
    const char *keys, *cause;
} places[] = {{"location=w.bin offset=4 length=4", NULL},
              {"location=./sub/w.bin offset=4", NULL},
              {"location=inward offset=4", NULL},
              {"location=../model.bin offset=4", "it lies outside the model's folder"},
              {"location=sub/../../model.bin offset=4", "it lies outside the model's folder"},
              {"location=/w.bin offset=4", "it lies outside the model's folder"},
              {"location=outward offset=4", "it leads outside the model's folder"},
              {"location=absent", "external data \"absent\": cannot open it beside the model"},
              {"location=pipe", "it is not a regular file"},
              {"location=w.bin offset=6 length=4", "it is cut short"},
              {"location=w.bin", "needs 4 bytes, but is given 8"},
              {"location=w.bin offset=-4", "is not a number of bytes"},
              {"location=w.bin offset=4 zipped=1", "the unknown key \"zipped\""}};

START_TEST(external_data_stays_in_the_folder)
{
    ck_assert_int_eq(test_run("rm -rf model && mkdir -p model/sub && cd model && "
                              "printf '\\0\\0\\0@\\0\\0@@' | tee sub/w.bin ../model.bin > w.bin && "
                              "ln -s sub/w.bin inward && ln -s ../model.bin outward && mkfifo pipe")
                         ->status,
                     0);
    char *script = crease_format("input x 1\nexternal w 1 %s\ny = Mul x w", places[_i].keys);
    test_onnx_write("model/net.onnx", script);
    flint_free(script);
    if (places[_i].cause) {
        test_run_refused(places[_i].cause, "crease info model/net.onnx");
        return;
    }
    json_t *report = test_run_json(0, "crease eval model/net.onnx --at 5 --json");
    test_assert_fields(report, "{'output': ['15']}");
    json_decref(report);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, export_matches_its_twin, 0, TEST_COUNT(exports));
    tcase_add_loop_test(tests, lowered_network_has_its_twin_s_regions, 0, TEST_COUNT(counts));
    tcase_add_loop_test(tests, every_truncation_of_the_graph_is_refused, 0, 2);
    tcase_add_test(tests, operators_give_what_onnx_runtime_gave);
    tcase_add_test(tests, reports_say_what_was_dropped_rounded_or_refused);
    tcase_add_test(tests, allowances_end_the_work);
    tcase_add_loop_test(tests, external_data_stays_in_the_folder, 0, TEST_COUNT(places));
}
