/* Working out a chain from names. Each line is a tensor of ones, "NAME ROWS [COLUMNS]", or a
 * module: "NAME" alone, or "NAME:" and a letter for its role. */
// Seeds: tests/fixtures/tensors/listings/*.names
#include "fuzz/fuzz.h"

#include "formats/tensors/state.h"

static void add_line(crease_state *state, char *line)
{
    static const unsigned char ones[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    char *mark = line + strcspn(line, " :"), kind = *mark;
    *mark = 0;
    if (kind != ' ') {
        crease_role role = kind ? (unsigned char)mark[1] % (CREASE_ROLE_FOREIGN + 1) : 0;
        crease_state_add_module(state, line, (crease_module){.role = role});
        return;
    }
    crease_array array = crease_array_scalar(CREASE_U8);
    for (int k = 0; k < 2 && mark[2 * k + 1]; k++) {
        crease_array_push_axis(&array, 1 + (unsigned char)mark[2 * k + 1] % 4, NULL);
        if (!mark[2 * k + 2])
            break;
    }
    if (crease_array_attach(&array, ones, (size_t)array.count, false, NULL) == CREASE_OK)
        crease_state_add(state, line, &array, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    crease_source source = fuzz_source(data, size, "names");
    crease_state state = {.ordered = size % 2 == 0, .dense_may_activate = size % 3 == 0};
    for (char *rest = (char *)source.bytes; rest;)
        add_line(&state, strsep(&rest, "\n"));
    static const crease_read_options choices[] = {{0}, {.model_key = "a"}, {.layers = "0,1,fc1"}};
    crease_net net;
    crease_net_init(&net, 0);
    crease_error err;
    for (size_t k = 0; k < sizeof choices / sizeof choices[0]; k++)
        if (crease_state_to_net(&net, &state, choices + k, &err) == CREASE_OK)
            fuzz_use_net(&net);
    crease_net_clear(&net);
    crease_state_clear(&state);
    crease_source_clear(&source);
    return 0;
}
