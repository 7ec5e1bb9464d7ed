/* Files that PyTorch, safetensors, NumPy and Keras wrote, whole and damaged. */
#include <config.h>

#include "support/support.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "formats/tensors/readers.h"

#define FOLDER "fixtures/tensors/"

static bool is_readable_here(const char *file)
{
#ifdef HAVE_HDF5
    return *file != 0;
#else
    return !crease_path_has_extension(file, ".h5") && !crease_path_has_extension(file, ".keras");
#endif
}

static const struct {
    const char *file, *twin;
    crease_read_options options;
} twins[] = {
    {"st_f32.safetensors", "st_f32.json", {0}},
    {"st_bf16.safetensors", "st_bf16.json", {0}},
    {"st_deep.safetensors", "st_deep.json", {0}},
    {"st_tied.safetensors", "st_tied.json", {0}},
    {"st_ambiguous.safetensors", "st_ambiguous.json", {.layers = "stem,middle,late,head"}},
    {"st_batchnorm.safetensors", "pt_batchnorm.pt", {0}},
    {"pt_f16.pt", "pt_f16.json", {0}},
    {"pt_f64.pt", "pt_f64.json", {0}},
    {"pt_nozip.pt", "st_f32.json", {0}},
    {"pt_transposed.pt", "st_f32.json", {0}},
    {"pt_one_storage.pt", "st_f32.json", {0}},
    {"pt_pruned.pt", "pt_pruned.json", {0}},
    {"pt_paper_names.pt", "pt_paper_names.json", {0}},
    {"pt_checkpoint.pt", "pt_checkpoint.json", {0}},
    {"pt_two_models.pt", "pt_checkpoint.json", {.model_key = "model"}},
    {"pt_whole_leaky.pt", "pt_whole_leaky.json", {0}},
    {"pt_whole_custom.pt", "pt_whole_custom.json", {0}},
    {"np_compressed.npz", "st_f32.json", {0}},
    {"np_in_out.npz", "st_f32.json", {0}},
    {"np_object.npz", "st_f32.json", {0}},
    {"np_positional.npz", "np_positional.json", {0}},
    {"np_square_in_out.npz", "np_square_in_out.json", {.layout = CREASE_LAYOUT_IN_OUT}},
    {"keras_trained.keras", "keras_trained.json", {0}},
    {"keras_trained_h5.h5", "keras_trained.json", {0}},
    {"keras_only.weights.h5", "keras_trained.json", {0}},
};

/* Reads the first `size` bytes of source under the name of another file. */
static crease_status read_part(char hex[65], const crease_source *source, size_t size,
                               const char *name, const crease_read_options *options,
                               crease_error *err)
{
    crease_source part = {name, memcpy(crease_alloc((slong)size + 1, 1), source->bytes, size),
                          size};
    crease_net net;
    crease_net_init(&net, 0);
    crease_status status = crease_read_source(&net, &part, options, err);
    crease_net_fingerprint(hex, &net);
    crease_net_clear(&net);
    flint_free(part.bytes);
    return status;
}

static void load(crease_source *source, const char *file)
{
    char path[100];
    snprintf(path, sizeof path, FOLDER "%s", file);
    ASSERT_OK(crease_source_read(source, path, 1 << 20, &err));
    source->path = file;
}

START_TEST(content_alone_gives_the_fingerprint_of_the_twin)
{
    crease_source model, twin;
    load(&model, twins[_i].file);
    load(&twin, twins[_i].twin);
    char got[65], want[65];
    ASSERT_OK(read_part(want, &twin, twin.size, "twin", &(crease_read_options){0}, &err));
    crease_error fault = {{0}};
    crease_status status =
        read_part(got, &model, model.size, "model.json", &twins[_i].options, &fault);
    if (is_readable_here(model.path))
        ck_assert_msg(status == CREASE_OK && strcmp(got, want) == 0, "%s: %s", model.path,
                      fault.message);
    else
        ck_assert(status == CREASE_EUNSUPPORTED && strstr(fault.message, "HDF5"));
    crease_source_clear(&model);
    crease_source_clear(&twin);
}
END_TEST

START_TEST(a_file_cut_short_is_refused)
{
    crease_source model;
    load(&model, twins[_i].file);
    bool starts_process = strncmp(model.path, "keras", strlen("keras")) == 0;
    for (size_t size = 0; size < model.size; size += starts_process                         ? 2999
                                                     : size < 64 || size + 200 > model.size ? 1
                                                                                            : 97) {
        char hex[65];
        crease_error err = {{0}};
        if (read_part(hex, &model, size, model.path, &twins[_i].options, &err) == CREASE_OK ||
            !err.message[0])
            ck_abort_msg("%s was read from %zu bytes", model.path, size);
    }
    crease_source_clear(&model);
}
END_TEST

static const char *text_of(const json_t *row, const char *key)
{
    return json_object_get(row, key) ? json_string_value(json_object_get(row, key)) : "";
}

static bool gives_output(const json_t *row, const char *more, size_t length)
{
    json_t *report = test_run_json(0, "crease eval " FOLDER "written/%s %s %.*s --at=%s --json",
                                   text_of(row, "model"), text_of(row, "args"), (int)length, more,
                                   text_of(row, "at"));
    bool equal = json_equal(json_object_get(report, "output"), json_object_get(row, "output"));
    json_decref(report);
    return equal;
}

/* Runs the command again with each of the options that its refusal offers, just as printed. */
static void paste_hints(const json_t *row)
{
    const char *file = text_of(row, "model");
    const test_result *refusal = test_run("crease info " FOLDER "written/%s", file);
    ck_assert_msg(refusal->status == 2, "%s was accepted", file);
    char *message = crease_format("%s", refusal->err);
    int hints = 0, right = 0;
    for (const char *hint = message; (hint = strstr(hint, " --layers ")) != NULL; hint++, hints++) {
        const char *next = strstr(hint, " or ");
        right += gives_output(row, hint, next ? (size_t)(next - hint) : strcspn(hint, "\n"));
    }
    ck_assert_msg(hints == json_integer_value(json_object_get(row, "hints")) && right == 1,
                  "%d hints are right in %s", right, message);
    flint_free(message);
}

START_TEST(outputs_equal_those_of_the_framework)
{
    json_t *rows = json_load_file(FOLDER "written/expected.json", 0, NULL);
    ck_assert_uint_gt(json_array_size(rows), 30);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const char *file = text_of(row, "model");
        const char *cause = is_readable_here(file) ? text_of(row, "refuse") : "HDF5";
        if (*cause)
            test_run_refused(cause, "cp " FOLDER "written/%s m; crease info m", file);
        else if (json_object_get(row, "hints"))
            paste_hints(row);
        else
            ck_assert_msg(gives_output(row, "", 0), "%s has other outputs", file);
    }
    json_decref(rows);
}
END_TEST

static const struct {
    const char *arguments, *cause;
} refusals[] = {
    {"pt_two_models.pt", "2 models; give --model-key initial or --model-key model"},
    {"pt_two_models.pt --model-key best", "none of them best"},
    {"st_ambiguous.safetensors", "--layers stem,act,middle,act,late,act,head"},
    {"np_square_in_out.npz", "--layout out-in or --layout in-out"},
    {"np_in_out.npz --layout out-in", "b1 has 6 entries"},
    {"pt_whole_leaky.pt --slope 1/2", "its own slopes"},
    {"st_f32.json --layers 0,2", "--layers does not apply"},
    {"st_f32.safetensors --slope 1/0", "--slope"},
    {"st_f32.safetensors --input-shape 2", "applies only to"},
    {"written/whole_conv.pt", "--input-shape 1,8,8"},
    {"written/whole_conv.pt --input-shape 2,,4", "is not a shape"},
    {"written/whole_conv.pt --input-shape 32", "samples of 3 axes"},
    {"points.npy", "numpy.savez"},
    {"points.csv", "not a model"},
};

START_TEST(refusals_name_the_cause)
{
    test_run_refused(refusals[_i].cause, "crease info " FOLDER "%s", refusals[_i].arguments);
}
END_TEST

static const struct {
    const char *arguments, *note;
} notes[] = {
    {"st_f32.safetensors", "the activation is ReLU"},
    {"st_f32.safetensors --slope 0.1", "slope 1/10, from 0"},
    {"pt_batchnorm.pt", "epsilon 1e-05"},
    {"pt_batchnorm.pt", "rounded  "},
    {"pt_checkpoint.pt", "epoch, optimizer_state_dict, loss"},
    {"pt_whole_custom.pt", "the forward() of Named"},
    {"written/whole_conv.pt --input-shape 2,4,4", "the closing Softmax of layer 11"},
};

START_TEST(info_tells_what_the_file_left_open)
{
    const test_result *result = test_run("crease info " FOLDER "%s", notes[_i].arguments);
    ck_assert_msg(strstr(result->out, notes[_i].note), "%s%s", result->out, result->err);
}
END_TEST

static void write_safetensors(const char *header, const char *data, size_t size)
{
    char *json = test_double_quotes(header);
    const unsigned char length[8] = {(unsigned char)strlen(json)};
    FILE *stream = fopen("m.safetensors", "wb");
    ck_assert(stream && fwrite(length, 8, 1, stream) && fputs(json, stream) >= 0 &&
              fwrite(data, 1, size, stream) == size && fclose(stream) == 0);
    flint_free(json);
}

/* Each header comes before the binary16 numbers 1 and NaN. */
static const struct {
    const char *header, *cause;
} headers[] = {
    {"{'0.weight':{'dtype':'F16','shape':[1,2],'data_offsets':[0,4]}}", "0.weight: entry 1 is NaN"},
    {"{'0.weight':{'dtype':'F16','shape':[1,1],'data_offsets':[0,2]}}", "leave a gap at byte 2"},
    {"{'0.weight':{'dtype':'F16','shape':[9999,9999],'data_offsets':[0,4]}}", "but there are 4"},
    {"{'0.weight':{'dtype':'F16','shape':[9999,9999],'data_offsets':[0,199960002]}}", "cut short"},
    {"{'0.weight':{'dtype':'F16','shape':[4294967296,4294967296],'data_offsets':[0,0]}}", "limit"},
    {"{'0.weight':{'dtype':'F16','shape':[-1,-2],'data_offsets':[0,4]}}", "negative"},
    {"{'0.weight':{'dtype':'F8_E4M3','shape':[2,2],'data_offsets':[0,4]}}", "F8_E4M3"},
    {"{'a':{},'a':{}}", "duplicate"},
    {"{'__metadata__':{'activation':'gelu'},'0.weight':{'dtype':'U8','shape':[1,2],"
     "'data_offsets':[0,2]},'2.weight':{'dtype':'U8','shape':[2,1],'data_offsets':[2,4]}}",
     "activation (gelu)"},
};

START_TEST(bad_safetensors_are_refused)
{
    write_safetensors(headers[_i].header, "\0\x3C\0\x7E", 4);
    test_run_refused(headers[_i].cause, "crease info m.safetensors");
}
END_TEST

#define BYTES(text) text, sizeof(text) - 1
#define TENSOR(offset, shape, strides)                                                             \
    "}U\x06weightctorch._utils\n_rebuild_tensor_v2\n((U\x07storagectorch\nByteStorage\nU\x01"      \
    "0U\x03"                                                                                       \
    "cpuK\x04NtQ" offset shape "\x86" strides "\x86tRs."

/* Each is the value in PyTorch's old container, whose one storage has four bytes. */
static const struct {
    const char *pickle;
    size_t size;
    const char *cause;
} pickles[] = {
    {BYTES("cos\nsystem\nU\x0dtouch ran.txt\x85R" TENSOR("K\0", "K\2K\2", "K\2K\1")), NULL},
    {BYTES(TENSOR("K\1", "K\2K\2", "K\2K\1")), "larger than its storage"},
    {BYTES(TENSOR("K\0", "M\0\x20M\0\x20", "K\0K\0")), "larger than its storage"},
    {BYTES(TENSOR("K\0", "J\0\0\0\x40J\0\0\0\x40", "K\0K\0")), "limit"},
    {BYTES(TENSOR("K\3", "K\2K\2", "J\xFE\xFF\xFF\xFFK\1")), "malformed"},
    {BYTES("X\xFF\xFF\xFF\x7F."), "cut short"},
    {BYTES("Nr\xFF\xFF\xFF\x7F."), "damaged"},
    {BYTES("(ctorch\nByteStorage\nq\1h\1U\x01"
           "0tQ]q\0h\0a."),
     "nested"},
};

START_TEST(a_pickle_is_only_data)
{
    static const char before[] =
        "\x80\2\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19.M\xe9\3.}.";
    static const char after[] = "]U\x01"
                                "0a.\4\0\0\0\0\0\0\0\1\2\3\4";
    FILE *stream = fopen("m.pt", "wb");
    ck_assert(stream && fwrite(before, sizeof before - 1, 1, stream) &&
              fwrite(pickles[_i].pickle, pickles[_i].size, 1, stream) &&
              fwrite(after, sizeof after - 1, 1, stream) && fclose(stream) == 0);
    if (pickles[_i].cause) {
        test_run_refused(pickles[_i].cause, "crease info m.pt");
        return;
    }
    json_t *report = test_run_json(0, "crease eval m.pt --at 1,10 --json");
    test_assert_fields(report, "{'output': ['21', '43']}");
    json_decref(report);
    ck_assert_int_ne(access("ran.txt", F_OK), 0);
}
END_TEST

START_TEST(a_damaged_member_is_refused)
{
    crease_source model;
    load(&model, "np_in_out.npz");
    char hex[65];
    crease_error err;
    const crease_read_options none = {0};
    model.bytes[200] ^= 1;
    ck_assert_int_eq(read_part(hex, &model, model.size, "m", &none, &err), CREASE_EINPUT);
    ck_assert_msg(strstr(err.message, "checksum"), "%s", err.message);

    unsigned char *directory = memmem(model.bytes, model.size, "PK\1\2", 4);
    directory[27] = 0x7F; /* the high byte of the first member's size */
    ck_assert_int_eq(read_part(hex, &model, model.size, "m", &none, &err), CREASE_ELIMIT);
    crease_source_clear(&model);
}
END_TEST

START_TEST(only_the_head_of_a_certificate_is_read)
{
    const test_result *result = test_run(
        "crease certify " FOLDER "st_f32.safetensors -o m.cert >/dev/null && "
        "dd if=/dev/null of=m.cert bs=1048576 seek=3000 && crease info m.cert | grep fingerprint");
    ck_assert_msg(result->status == 0, "%s", result->err);
    char *line = crease_format("%s", result->out);
    ck_assert(strstr(test_run("crease info " FOLDER "st_f32.json")->out, line));
    flint_free(line);
    test_run_refused("limit", "dd if=/dev/null of=m.pt bs=1048576 seek=3000; crease info m.pt");
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, content_alone_gives_the_fingerprint_of_the_twin, 0,
                        TEST_COUNT(twins));
    tcase_add_loop_test(tests, a_file_cut_short_is_refused, 0, TEST_COUNT(twins));
    tcase_add_test(tests, outputs_equal_those_of_the_framework);
    tcase_add_loop_test(tests, refusals_name_the_cause, 0, TEST_COUNT(refusals));
    tcase_add_loop_test(tests, info_tells_what_the_file_left_open, 0, TEST_COUNT(notes));
    tcase_add_loop_test(tests, bad_safetensors_are_refused, 0, TEST_COUNT(headers));
    tcase_add_loop_test(tests, a_pickle_is_only_data, 0, TEST_COUNT(pickles));
    tcase_add_test(tests, a_damaged_member_is_refused);
    tcase_add_test(tests, only_the_head_of_a_certificate_is_read);
}
