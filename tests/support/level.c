#include "support/level.h"

static void push_signal(crease_form *form, slong signal, slong weight)
{
    crease_form_push(form, signal, &(const fmpq){weight, 1});
}

static void draw_outputs(crease_net *net, crease_rng *rng, slong count)
{
    crease_form *outputs = crease_forms_new(count);
    for (slong k = 0; k < count; k++) {
        for (slong i = net->first[net->layers - 1]; i < net->neurons; i++)
            push_signal(outputs + k, net->dim + i, crease_rng_between(rng, -2, 2));
        fmpq_set_si(outputs[k].bias, crease_rng_between(rng, -3, 3), 1);
    }
    ASSERT_OK(crease_net_set_outputs(net, outputs, count, NULL, &err));
    crease_forms_free(outputs, count);
}

/* The one output becomes plus or minus the sum of the |Y_k|, or of their positive parts. */
static void bend(crease_net *net, crease_rng *rng)
{
    const slong count = net->outputs, sign = crease_rng_between(rng, 0, 1) ? 1 : -1;
    fmpq *slopes = crease_rationals_new(count);
    crease_form *sum = crease_forms_new(1);
    for (slong k = 0; k < count; k++) {
        fmpq_set_si(slopes + k, crease_rng_between(rng, 0, 2) ? -1 : 0, 1);
        push_signal(sum, net->dim + net->neurons + k, sign);
    }
    ASSERT_OK(crease_net_add_layer(net, net->out, slopes, count, NULL, &err));
    ASSERT_OK(crease_net_set_outputs(net, sum, 1, NULL, &err));
    crease_forms_free(sum, 1);
    crease_rationals_free(slopes, count);
}

void test_level_init(test_level *level, int seed, slong low_dim, slong high_dim, slong max_neurons,
                     bool boxed)
{
    crease_rng rng = crease_rng_seeded((uint64_t)seed);
    *level = (test_level){.run.threads = 1 + 2 * (seed % 7 == 0),
                          .dim = crease_rng_between(&rng, low_dim, high_dim)};
    boxed |= seed % 2;
    const slong inputs = level->dim + (boxed && seed % 5 == 0);
    crease_net *net = &level->net;
    for (test_net_degenerate(net, &rng, inputs, max_neurons); net->dim != inputs;
         test_net_degenerate(net, &rng, inputs, max_neurons))
        crease_net_clear(net);
    const long kind = crease_rng_between(&rng, 0, 3);
    draw_outputs(net, &rng,
                 kind == 2   ? crease_rng_between(&rng, 1, 2)
                 : kind == 3 ? crease_rng_between(&rng, 2, 4)
                             : 1);
    if (kind == 2)
        bend(net, &rng);
    if (kind == 3)
        crease_scalar_margin(&level->f, crease_rng_between(&rng, 0, net->outputs - 1), NULL);
    test_box_small(&level->box, &rng, inputs);
    const slong fixed = crease_rng_between(&rng, 0, inputs - 1);
    if (inputs > level->dim)
        fmpq_set(level->box.low + fixed, level->box.high + fixed);
    level->options = (crease_level_options){.of = level->f,
                                            .box = boxed ? &level->box : NULL,
                                            .engine = seed % 11 == 0 ? CREASE_ENGINE_SIMPLEX
                                                                     : CREASE_ENGINE_AUTO,
                                            .run = &level->run};
}

void test_level_clear(test_level *level)
{
    crease_net_clear(&level->net);
    crease_box_clear(&level->box);
    crease_scalar_free(level->f);
}
