/* Working out a network from the names and shapes of tensors. */
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "formats/tensors/state.h"

/* Adds tensors of ones, described as "fc1.weight:4x2 fc1.bias:4". After a "|" come the modules
 * that a state dict lists beside its root. */
static void add_tensors(crease_state *state, const char *text)
{
    while (*text && *text != '|') {
        char name[100], *end = NULL;
        sprintf(name, "%.*s", (int)strcspn(text, ":"), text);
        crease_array array = crease_array_scalar(CREASE_U8);
        for (text += strlen(name); *text == ':' || *text == 'x'; text = end)
            ASSERT_OK(crease_array_push_axis(&array, strtol(text + 1, &end, 10), &err));
        size_t size = (size_t)array.count;
        unsigned char *ones = memset(crease_state_buffer(state, size), 1, size);
        ASSERT_OK(crease_array_attach(&array, ones, size, false, &err));
        ASSERT_OK(crease_state_add(state, name, &array, &err));
        text += strspn(text, " ");
    }
    for (size_t length = 0; *text; text += length + (text[length] == ' ')) {
        length = strcspn(text, " ");
        char *path = crease_format("%.*s", *text == '|' ? 0 : (int)length, text);
        crease_state_add_module(state, path, (crease_module){0});
        flint_free(path);
    }
}

/* The widths and the notes of the network, or else the message. */
static crease_phrase outcome(const char *tensors, bool ordered, const crease_read_options *options)
{
    crease_state state = {.ordered = ordered};
    add_tensors(&state, tensors);
    crease_net net;
    crease_net_init(&net, 0);
    crease_error err;
    crease_phrase text = {0};
    if (crease_state_to_net(&net, &state, options, &err) == CREASE_OK) {
        crease_phrase_add(&text, "", "read %ld", net.dim);
        for (slong l = 0; l <= net.layers; l++)
            crease_phrase_add(&text, "-", "%ld",
                              l < net.layers ? crease_net_width(&net, l) : net.outputs);
        for (slong i = 0; i < net.note_count; i++)
            crease_phrase_add(&text, "; ", "%s", net.notes[i].text);
    } else {
        crease_phrase_add(&text, "", "refused: %s", err.message);
    }
    crease_net_clear(&net);
    crease_state_clear(&state);
    return text;
}

#define NORM(name, width) " " name ".running_mean:" #width " " name ".running_var:" #width " "

#define TWO "fc1.weight:3x2 fc2.weight:1x3 "

static const struct {
    const char *tensors, *start, *detail;
    bool ordered;
    crease_read_options options;
} cases[] = {
    /* Order. */
    {"10.weight:1x3 2.weight:3x3 0.weight:3x2", "read 2-3-3-1", "0,act,2,act,10", false, {0}},
    {"b.weight:3x2 a.weight:1x3", "read 2-3-1", "b,act,a, ordered by", false, {0}},
    {"out.weight:2x3 hidden.weight:3x2", "read 2-3-2", "hidden,act,out", false, {0}},
    {"a.weight:2x3 c.weight:3x2", "refused", "`layers=a,act,c` or `layers=c,act,a`", false, {0}},
    {"head.weight:3x2 body.weight:3x3 tail.weight:2x3",
     "refused",
     "head,act,body,act,tail",
     false,
     {0}},
    {"c.weight:3x2 a.weight:2x3", "refused", "give `layers=c,act,a` or", true, {0}},
    {"fc2.weight:2x2 fc1.weight:2x2", "refused", "named in one order", true, {0}},
    {"fc9.weight:3x2 fc1.weight:1x3", "read 2-3-1", "order in the file", true, {0}},
    {"fc9.weight:3x2 fc1.weight:1x3", "refused", "`layers=fc9,act,fc1`", false, {0}},
    {"2.weight:2x4 0.weight:3x2",
     "refused",
     "2.weight takes 4 values, but 0.weight gives 3",
     true,
     {0}},
    {"dense_1/kernel:2x2 dense/kernel:2x2", "read 2-2-2", "dense,act,dense_1", false, {0}},
    /* Layout. */
    {"W1:2x3 W2:3x1", "read 2-3-1", "W1,act,W2", false, {0}},
    {"W1:2x2 b1:2 W2:2x2 b2:2", "refused", "`layout=out-in` or `layout=in-out`", false, {0}},
    {"W1:2x2 W2:2x2", "read 2-2-2", "", false, {.layout = CREASE_LAYOUT_IN_OUT}},
    {"0.weight:2x2 2.weight:2x2", "read 2-2-2", "out-in, as PyTorch", false, {0}},
    {"0.weight:2x3 0.bias:3 2.weight:3x1", "read 2-3-1", "", false, {0}},
    {"0.weight:2x3 2.weight:3x1", "refused", "do not chain", false, {0}},
    {"0.weight:3x2 0.bias:4", "refused", "0.bias has 4 entries", false, {0}},
    /* Names. */
    {"coefs_0:2x3 coefs_1:3x1 intercepts_0:3 intercepts_1:1", "read 2-3-1", "", false, {0}},
    {"arr_0:3x2 arr_1:1x3 arr_2:3 arr_3:1", "read 2-3-1", "", false, {0}},
    {"arr_0:3x2 arr_1:3x3 arr_2:3", "refused", "arr_2 is the bias of no matrix", false, {0}},
    {"W1:3x2 w1:3x2", "refused", "name the same thing", false, {0}},
    /* Activations and norms. */
    {"0.weight:3x2 1.weight:4x3 3.weight:1x4", "read 2-4-1", "0,1,act,3", false, {0}},
    {"fcs.0.weight:3x2 fcs.1.weight:1x3", "read 2-3-1", "", false, {0}},
    {"0.weight:3x2" NORM("2", 3) "3.weight:1x3", "read 2-3-1", "0,act,2,3", false, {0}},
    {"0.weight:3x2" NORM("2", 3) "4.weight:1x3", "refused", "before or after", false, {0}},
    {"fc1.weight:3x2 fc2.weight:1x3" NORM("bn", 2), "read 2-3-1", "bn,fc1,act,fc2", false, {0}},
    {"fc1.weight:3x2 fc2.weight:3x3 fc3.weight:1x3" NORM("bn", 3),
     "refused",
     "where bn goes",
     false,
     {0}},
    {"fc1.weight:3x2 fc2.weight:1x3 prelu.weight:1", "read 2-3-1", "fc1,prelu,fc2", false, {0}},
    {"0.weight:3x2 1.weight:3 3.weight:1x3", "refused", "lone vector", false, {0}},
    {"0.weight:3x2 1.weight:3 1.bias:3 3.weight:1x3", "refused", "layer norm", false, {0}},
    /* What does not fit. */
    {"0.weight:3x2 2.weight:1x3 mean:2", "refused", "mean is not the weight", false, {0}},
    {"0.weight:3x2 2.weight:1x3 :2", "refused", "(unnamed) is not the weight", false, {0}},
    {"0.weight:3x2 2.weight:1x3 num_batches_tracked:1", "refused", "(unnamed)", false, {0}},
    {"0.weight:3x1x2x2 3.weight:1x3", "refused", "convolution", false, {0}},
    {"weight_ih_l0:3x2 weight_hh_l0:3x3", "refused", "ONNX", false, {0}},
    {"0.weight_orig:3x2 0.weight_u:3", "refused", "_mask", false, {0}},
    {"0.weight:0x2", "refused", "empty", false, {0}},
    {"pi.0.weight:3x2 v.0.weight:1x2", "refused", "`model_key`", false, {0}},
    {"res_block.fc1.weight:2x2 res_block.fc2.weight:2x2", "refused", "skip connection", false, {0}},
    /* The modules that a state dict lists. */
    {TWO "| fc1 relu fc2 squeeze_last", "read 2-3-1", "", true, {0}},
    {TWO "| fc1 relu fc2 dropout softmax loss_fn", "read 2-3-1", "softmax, taken to", true, {0}},
    {TWO "| fc1 fc2 act", "read 2-3-1", "", true, {0}},
    {TWO "| fc1 relu1 fc2 relu2", "read 2-3-1", "relu2, taken to be unused", true, {0}},
    {TWO "| fc1 relu fc2 final_relu", "refused", "`layers=fc1,act,fc2,act`", true, {0}},
    {TWO "| relu0 fc1 relu1 fc2", "refused", "`layers=act,fc1,act,fc2`", true, {0}},
    {TWO "| fc1 relu6 fc2", "refused", "relu6, which is not", true, {0}},
    {TWO "| fc1 fc2 sigmoid", "refused", "mentions sigmoid", true, {0}},
    {TWO "| fc1 fc2 relu sigmoid", "read 2-3-1", "", true, {0}},
    {TWO "| fc1 leaky_relu fc2", "refused", "give its `slope`", true, {0}},
    {TWO "| fc1 pool fc2", "refused", "pool has no place", true, {0}},
    {TWO "| scaler fc1 fc2", "refused", "scaler is not known", true, {0}},
    {TWO "| module module.fc1 module.fc2", "read 2-3-1", "", true, {0}},
    {TWO "fc3.weight:1x1 | fc1 relu fc2 fc3", "read 2-3-1-1", "", true, {0}},
    {TWO "fc3.weight:1x1 | fc1 fc2 relu2 fc3", "refused", "`layers=fc1,fc2,act,fc3`", true, {0}},
    {"1.weight:3x2 3.weight:1x3 | 0 1 2 3", "read 2-3-1", "", true, {0}},
    {"0.fc.weight:3x2 1.fc.weight:1x3 | 0 0.fc 0.act 1 1.fc 1.act",
     "refused",
     "`layers=0.fc,act,1.fc,act`",
     true,
     {0}},
    /* A hint is a whole reading. */
    {"fcs.0.weight:3x2 fcs.1.weight:1x3" NORM("bns.0", 3) "| fcs fcs.0 fcs.1 relu bns bns.0",
     "refused",
     "=fcs.0,act,bns.0,fcs.1`",
     true,
     {0}},
    {"0.0.weight:4x2 0.2.weight:3x4 1.1.weight:1x3" NORM("1.0", 3),
     "refused",
     "=0.0,act,0.2,act,1.0,1.1`",
     false,
     {0}},
    {"fc1.weight:3x2 fc2.weight:3x3" NORM("bn2", 3), "refused", "=fc1,act,fc2,bn2`", false, {0}},
    {TWO NORM("bn", 1) "| fc1 fc2 bn relu1 relu2", "refused", "=fc1,act,fc2,act,bn`", true, {0}},
    {"a.weight:2x3 c.weight:3x2" NORM("bn", 3), "refused", "`layers=c,bn,act,a`", false, {0}},
    {"x.0.weight:3x2 head.weight:1x3 step:1", "refused", "`layers=x.0,act,head`", false, {0}},
    {TWO "fc3.weight:1x1 act.weight:1", "refused", "=fc1,act,fc2,act,fc3,noact`", false, {0}},
    {TWO "fc3.weight:1x1 act.weight:1", "refused", "`layers=fc1,act,fc2,relu,fc3`", false, {0}},
    /* Options. */
    {TWO, "read 2-1", "", false, {.layers = "fc1,fc2,noact"}},
    {"pi.0.weight:3x2 v.0.weight:1x2",
     "read 2-1",
     "leave out: pi.0.weight",
     false,
     {.model_key = "v"}},
    {"0.weight:3x2", "refused", "q starts none", false, {.model_key = "q"}},
    {"a.weight:2x2 mean:2",
     "read 2-2-2-2",
     "leave out: mean",
     false,
     {.layers = "a, act,a.weight,act"}},
    {"a.weight:3x2 c.weight:2x3", "read 3-2-3", "", false, {.layers = "c,a"}},
    {"a.weight:3x2", "refused", "\"\" is not among the layers a", false, {.layers = "a,"}},
};

START_TEST(names_and_shapes_are_read_or_refused)
{
    crease_phrase got = outcome(cases[_i].tensors, cases[_i].ordered, &cases[_i].options);
    size_t length = strlen(cases[_i].start);
    ck_assert_msg(strncmp(got.text, cases[_i].start, length) == 0 && got.text[length] != '-' &&
                      strstr(got.text, cases[_i].detail),
                  "%s: %s", cases[_i].tensors, got.text);
}
END_TEST

enum { LAYERS = 4 };

/* Tries every sequence of layers, written as a number in base LAYERS. */
static int count_chains(const long *inputs, const long *outputs)
{
    int count = 0;
    for (int code = 0; code < 1 << 2 * LAYERS; code++) {
        int seen = 0, joints = 0;
        for (int k = 0; k < LAYERS; k++) {
            int layer = code >> 2 * k & 3;
            seen |= 1 << layer;
            joints += k > 0 && outputs[code >> 2 * (k - 1) & 3] == inputs[layer];
        }
        count += seen == (1 << LAYERS) - 1 && joints == LAYERS - 1;
    }
    return count;
}

START_TEST(unnumbered_layers_are_read_just_when_one_order_chains)
{
    crease_rng rng = crease_rng_seeded(2);
    int accepted = 0;
    for (int trial = 0; trial < 500; trial++) {
        long inputs[LAYERS], outputs[LAYERS];
        crease_phrase tensors = {0};
        for (int k = 0; k < LAYERS; k++) {
            inputs[k] = crease_rng_between(&rng, 1, 3);
            outputs[k] = crease_rng_between(&rng, 1, 4);
            crease_phrase_add(&tensors, " ", "%c.weight:%ldx%ld", 'p' + k, outputs[k], inputs[k]);
        }
        crease_phrase got = outcome(tensors.text, trial % 2, &(crease_read_options){0});
        bool read = strncmp(got.text, "read", strlen("read")) == 0;
        ck_assert_msg(read == (count_chains(inputs, outputs) == 1), "%s: %s", tensors.text,
                      got.text);
        accepted += read;
    }
    ck_assert(accepted > 20 && accepted < 480);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, names_and_shapes_are_read_or_refused, 0, TEST_COUNT(cases));
    tcase_add_test(tests, unnumbered_layers_are_read_just_when_one_order_chains);
}
