#include "support/splitter.h"

#include <math.h>

#include "network/forms.h"

void test_splitter_init(test_splitter *self, const crease_net *net, const crease_box *box,
                        bool cells, const crease_walk_options *consumer)
{
    ASSERT_OK(crease_plan_init(&self->plan, net, box, cells, &err));
    ASSERT_OK(crease_scene_init(&self->scene, net, box, &err));
    crease_cursor_init(&self->cursor, &self->scene, 0, crease_split_guide(&self->plan.space),
                       &self->worker);
    crease_worker_init(&self->worker, &self->plan, consumer ? &self->cursor : NULL);
    self->consumer = consumer ? *consumer : (crease_walk_options){0};
    self->worker.consumer = &self->consumer;
}

void test_splitter_clear(test_splitter *self)
{
    crease_worker_clear(&self->worker);
    crease_cursor_clear(&self->cursor);
    crease_scene_clear(&self->scene);
    crease_plan_clear(&self->plan);
}

void test_splitter_walk(test_splitter *self, split_folding folding, double epsilon)
{
    split_plan *plan = &self->plan;
    crease_plan_set_folding(plan, folding);
    crease_plan_set_epsilon(plan, epsilon);
    for (slong k = 0; k < plan->space.size; k++)
        self->worker.rows[plan_coordinate_term(plan, k).place + plan->space.size * LANES] =
            plan->gamma;
    self->worker.credit = WORD_MAX;
    crease_worker_walk(&self->worker, NULL, 0);
    crease_worker_flush(&self->worker);
}

/* A multiple of 2^-12 below `size`, over 3 so that no double holds it. */
static void random_weight(fmpq_t weight, crease_rng *rng, double size)
{
    slong most = (slong)(3 * 4096 * size);
    fmpq_set_si(weight, crease_rng_between(rng, -most, most), 3 * 4096);
}

/* Sets form to a random combination of `count` values. */
static void random_form(crease_form *form, crease_rng *rng, const crease_form *values, slong count,
                        double gain)
{
    crease_form *mix = crease_forms_new(1);
    for (slong k = 0; k < count; k++) {
        random_weight(mix->bias, rng, gain * sqrt(6 / (double)count));
        crease_form_push(mix, k, mix->bias);
    }
    random_weight(mix->bias, rng, 0.125);
    crease_form_substitute(form, mix, values);
    crease_forms_free(mix, 1);
}

static void set_to_signal(crease_form *form, slong signal)
{
    crease_form_clear(form);
    crease_form_init(form);
    crease_form_push_signal(form, signal);
}

/* Makes layer l's forms from the last layer's values, and the values before those. */
static void wire_layer(crease_form *pre, crease_rng *rng, test_wiring wiring, slong l,
                       const crease_form *values, const crease_form *before, slong width)
{
    for (slong i = 0; i < width; i++) {
        const bool adds = wiring == TEST_RESIDUAL && l > 0 && l % 2 == 0;
        if (wiring == TEST_POOLED && l % 2)
            crease_form_add(pre + i, values + (i + 1) % width, -1, values + i);
        else
            random_form(pre + i, rng, values, l ? width : 2, adds ? 0.25 : 1);
        if (adds)
            crease_form_add(pre + i, pre + i, 1, before + i);
    }
}

void test_net_deep(crease_net *net, crease_rng *rng, test_wiring wiring, slong width, slong depth)
{
    crease_form *values = crease_forms_new(width), *before = crease_forms_new(width);
    crease_form *pre = crease_forms_new(width);
    fmpq *slopes = crease_rationals_new(width);
    crease_net_init(net, 2);
    for (slong i = 0; i < width; i++) {
        set_to_signal(values + i, i % 2);
        fmpq_set_si(slopes + i, wiring == TEST_LEAKY ? i % 3 - 1 : 0, 5);
    }
    for (slong l = 0; l < depth; l++) {
        wire_layer(pre, rng, wiring, l, values, before, width);
        ASSERT_OK(crease_net_add_layer(net, pre, slopes, width, NULL, &err));
        for (slong i = 0; i < width; i++) {
            crease_form_set(before + i, values + i);
            set_to_signal(values + i, 2 + l * width + i);
            if (wiring == TEST_STREAM && l > 0)
                crease_form_scale(values + i, &(fmpq){l % 2 ? -1 : 1, 4});
            if ((wiring == TEST_STREAM && l > 0) || (wiring == TEST_POOLED && l % 2))
                crease_form_add(values + i, values + i, 1, before + i);
        }
    }
    crease_forms_free(values, width);
    crease_forms_free(before, width);
    crease_forms_free(pre, width);
    crease_rationals_free(slopes, width);
}

void test_box_around_zero(crease_box *box, slong dim, ulong inverse)
{
    crease_box_init(box, dim);
    for (slong j = 0; j < dim; j++) {
        fmpq_set_si(box->low + j, -1, inverse);
        fmpq_set_si(box->high + j, 1, inverse);
    }
}
