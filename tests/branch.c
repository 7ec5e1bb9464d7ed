/* Branch and bound against the obvious: every region of the simplex engine, at its exact vertices
 * or on all its faces. Each search runs under both engines, and on one thread and on three. */
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

#include "network/forms.h"

enum { MAX_DIM = 4, MAX_OUTPUTS = 3 };

typedef struct {
    int seed;
    crease_rng rng;
    crease_net net;
    crease_box own_box;
    const crease_box *box;
} trial;

#define REQUIRE(t, condition)                                                                      \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg("seed %d: %s", (t)->seed, #condition);                                    \
    } while (0)

static long draw(trial *t, long low, long high)
{
    return crease_rng_between(&t->rng, low, high);
}

/* Multiplies some weights by a power of 3, which no double holds, and may be far beyond them. */
static void stretch(trial *t, long power)
{
    fmpq_t factor;
    fmpq_init(factor);
    for (slong i = 0; i < t->net.neurons; i++)
        for (slong k = 0; k < t->net.pre[i].length; k++) {
            fmpq_pow_si(factor, &(const fmpq){3, 1}, power * (draw(t, -3, 3) / 3));
            fmpq_mul(t->net.pre[i].weight + k, t->net.pre[i].weight + k, factor);
        }
    fmpq_clear(factor);
}

/* Outputs that only fall from a flat top have finite extremes on R^d, and ties. */
static void flatten_outputs(trial *t)
{
    for (crease_form *out = t->net.out; out < t->net.out + t->net.outputs; out++)
        for (slong k = 0; k < out->length; k++)
            if (fmpq_sgn(out->weight + k) > 0)
                fmpq_neg(out->weight + k, out->weight + k);
}

/* Pairs of equal neurons cancel with large weights, so the error bounds grow and the values do not.
 */
static void too_deep_to_relax(trial *t)
{
    test_net_dense(&t->net, &t->rng, (const slong[]){2, 4, 2, 0});
    crease_form *pre = crease_forms_new(2);
    crease_form_set(pre, t->net.out);
    for (int l = 0; l < 14; l++) {
        crease_form_set(pre + 1, pre);
        ASSERT_OK(
            crease_net_add_layer(&t->net, pre, (const fmpq[]){{-1, 2}, {-1, 2}}, 2, NULL, &err));
        crease_form_clear(pre);
        crease_form_init(pre);
        crease_form_push(pre, t->net.dim + t->net.neurons - 2, &(const fmpq){1001, 1});
        crease_form_push(pre, t->net.dim + t->net.neurons - 1, &(const fmpq){-1000, 1});
    }
    crease_form_set(pre + 1, t->net.out + 1);
    ASSERT_OK(crease_net_set_outputs(&t->net, pre, 2, NULL, &err));
    crease_forms_free(pre, 2);
}

static void trial_init(trial *t, int seed)
{
    *t = (trial){.seed = seed, .rng = crease_rng_seeded((uint64_t)seed)};
    setenv("CREASE_SIMD", seed % 7 ? "best" : "portable", 1);
    if (seed % 20 == 19) {
        test_net_dense(&t->net, &t->rng, (const slong[]){2, 7, 7, 3, 0});
    } else if (seed % 40 == 2) {
        too_deep_to_relax(t);
    } else {
        test_net_degenerate(&t->net, &t->rng, seed % 5 ? 3 : MAX_DIM, 7);
        test_net_small_outputs(&t->net, &t->rng, draw(t, 1, MAX_OUTPUTS));
        stretch(t, seed % 20 == 13 ? 200 : seed % 10 == 6 ? 30 : seed % 10 == 1);
    }
    if (draw(t, 0, 3) == 0)
        flatten_outputs(t);
    test_box_small(&t->own_box, &t->rng, t->net.dim);
    if (draw(t, 0, 2) == 0)
        fmpq_add(t->own_box.high, t->own_box.high, &(const fmpq){1, 3});
    if (t->net.dim > 1 && draw(t, 0, 3) == 0)
        fmpq_set(t->own_box.high + 1, t->own_box.low + 1);
    t->box = draw(t, 0, 2) ? &t->own_box : NULL;
}

static void trial_clear(trial *t)
{
    crease_net_clear(&t->net);
    crease_box_clear(&t->own_box);
}

static void each_region(const crease_net *net, const crease_box *box,
                        crease_status (*leaf)(void *, crease_cursor *, crease_error *),
                        void *context)
{
    const crease_walk_options walk = {
        .box = box, .engine = CREASE_ENGINE_SIMPLEX, .leaf = leaf, .context = context};
    ASSERT_OK(crease_walk(NULL, net, &walk, &err));
}

static bool in_domain(const trial *t, const fmpq *x)
{
    for (slong j = 0; t->box && j < t->net.dim; j++)
        if (fmpq_cmp(x + j, t->box->low + j) < 0 || fmpq_cmp(x + j, t->box->high + j) > 0)
            return false;
    return true;
}

static bool same_numbers(const fmpq *a, const fmpq *b, slong count)
{
    for (slong j = 0; a && b && j < count; j++)
        if (!fmpq_equal(a + j, b + j))
            return false;
    return !a == !b;
}

static bool same_limit(const crease_limit *a, const crease_limit *b)
{
    return a->infinite == b->infinite && (a->infinite || fmpq_equal(a->value, b->value));
}

/* A search that fills `count` extremes. */
typedef crease_status (*search)(crease_extreme *found, const trial *t, const void *argument,
                                const crease_extreme_options *options);

static crease_extreme *new_extremes(slong count)
{
    crease_extreme *extremes = crease_alloc(count, sizeof *extremes);
    for (slong k = 0; k < count; k++)
        crease_extreme_init(extremes + k);
    return extremes;
}

static void free_extremes(crease_extreme *extremes, slong count)
{
    for (slong k = 0; k < count; k++)
        crease_extreme_clear(extremes + k);
    flint_free(extremes);
}

/* Every other pair of seeds takes the simplex engine. */
static crease_extreme *run_search(const trial *t, search find, const void *argument, slong count)
{
    crease_extreme *one = new_extremes(count), *three = new_extremes(count);
    crease_extreme_options options = {
        .box = t->box, .engine = t->seed % 8 < 2 ? CREASE_ENGINE_SIMPLEX : CREASE_ENGINE_AUTO};
    REQUIRE(t, find(one, t, argument, &options) == CREASE_OK);
    options.run = &(crease_run){.threads = 3};
    REQUIRE(t, find(three, t, argument, &options) == CREASE_OK);
    for (slong k = 0; k < count; k++) {
        REQUIRE(t, same_limit(&one[k].lower, &three[k].lower));
        REQUIRE(t, same_limit(&one[k].upper, &three[k].upper));
        REQUIRE(t, same_numbers(one[k].point, three[k].point, t->net.dim));
        REQUIRE(t, same_numbers(one[k].direction, three[k].direction, t->net.dim));
        REQUIRE(t, !one[k].point || in_domain(t, one[k].point));
    }
    free_extremes(three, count);
    return one;
}

/* Ranges and differences. */

typedef struct {
    const crease_net *net;
    crease_extreme *ends; /* for each output its least and greatest value so far, as `lower` */
} survey;

static void note_value(crease_limit *end, int side, const fmpq_t value)
{
    if (end->infinite == -side || (!end->infinite && fmpq_cmp(value, end->value) * side > 0)) {
        end->infinite = 0;
        fmpq_set(end->value, value);
    }
}

static crease_status note_generators(void *context, crease_cursor *cursor, crease_error *err)
{
    const survey *self = context;
    const slong dim = self->net->dim;
    fmpq *x = crease_rationals_new(2 * dim + 2), *row = x + dim, *value = row + dim + 1;
    slong number = 0, count;
    for (int kind = CREASE_VERTICES; kind <= CREASE_LINES; kind++)
        for (crease_cursor_generators(NULL, &count, cursor, kind, err); count > 0; count--) {
            crease_cursor_exact_generator(x, cursor, number++, err);
            for (slong k = 0; k < 2 * self->net->outputs; k++) {
                const int side = k % 2 ? 1 : -1;
                crease_cursor_exact_map(row, cursor, k / 2, err);
                fmpq_mul_si(value, row, kind == CREASE_VERTICES);
                for (slong j = 0; j < dim; j++)
                    fmpq_addmul(value, row + 1 + j, x + j);
                if (kind == CREASE_VERTICES)
                    note_value(&self->ends[k].lower, side, value);
                else if (kind == CREASE_LINES ? !fmpq_is_zero(value) : fmpq_sgn(value) == side)
                    self->ends[k].lower.infinite = side;
            }
        }
    crease_rationals_free(x, 2 * dim + 2);
    return CREASE_OK;
}

static crease_extreme *obvious_range(const crease_net *net, const crease_box *box)
{
    survey all = {net, new_extremes(2 * net->outputs)};
    for (slong k = 0; k < net->outputs; k++)
        all.ends[2 * k].lower.infinite = 1;
    each_region(net, box, note_generators, &all);
    return all.ends;
}

static crease_status find_range(crease_extreme *found, const trial *t, const void *argument,
                                const crease_extreme_options *options)
{
    (void)argument;
    return crease_range(found, found + t->net.outputs, &t->net, options, NULL);
}

/* Along the ray the output is affine, and moves towards `side`. */
static void check_ray(const trial *t, const crease_extreme *end, slong output, int side)
{
    fmpq *x = crease_rationals_new(MAX_DIM + 3 * MAX_OUTPUTS), *y = x + MAX_DIM + output;
    for (slong step = 0; step < 3; step++) {
        for (slong j = 0; j < t->net.dim; j++) {
            fmpq_mul_si(x + j, end->direction + j, step == 2 ? 1000 : step);
            fmpq_add(x + j, x + j, end->point + j);
        }
        crease_net_eval(x + MAX_DIM + step * MAX_OUTPUTS, NULL, NULL, &t->net, x);
    }
    fmpq *near = y + MAX_OUTPUTS, *far = near + MAX_OUTPUTS;
    fmpq_sub(near, near, y);
    fmpq_sub(far, far, y);
    fmpq_mul_si(near, near, 1000);
    REQUIRE(t, fmpq_sgn(near) == side && fmpq_equal(near, far));
    crease_rationals_free(x, MAX_DIM + 3 * MAX_OUTPUTS);
}

START_TEST(ranges_match_the_vertices)
{
    trial t;
    trial_init(&t, _i);
    if (t.net.outputs > 1 && _i % 4 == 3) {
        crease_scalar *margin;
        crease_scalar_margin(&margin, 1, NULL);
        ASSERT_OK(crease_net_of(&t.net, &t.net, margin, &err));
        crease_scalar_free(margin);
    }
    const slong outputs = t.net.outputs;
    crease_extreme *want = obvious_range(&t.net, t.box);
    crease_extreme *got = run_search(&t, find_range, NULL, 2 * outputs);
    fmpq *y = crease_rationals_new(outputs);
    for (slong k = 0; k < 2 * outputs; k++) {
        const crease_extreme *end = got + k % 2 * outputs + k / 2;
        REQUIRE(&t, crease_extreme_is_exact(end) && same_limit(&end->lower, &want[k].lower));
        REQUIRE(&t, end->point && !end->direction == !end->lower.infinite);
        crease_net_eval(y, NULL, NULL, &t.net, end->point);
        if (end->direction)
            check_ray(&t, end, k / 2, end->lower.infinite);
        else
            REQUIRE(&t, fmpq_equal(y + k / 2, end->lower.value));
    }
    crease_rationals_free(y, outputs);
    free_extremes(want, 2 * outputs);
    free_extremes(got, 2 * outputs);
    trial_clear(&t);
}
END_TEST

/* Appends from's layers to net, each reversed and with its neurons rescaled if `disguised`, and
 * writes its outputs in net's signals. */
static void append_copy(crease_form *out, crease_net *net, const crease_net *from, bool disguised)
{
    crease_form *signals = crease_forms_new(from->dim + from->neurons);
    for (slong j = 0; j < from->dim; j++)
        crease_form_push_signal(signals + j, j);
    for (slong l = 0; l < from->layers; l++) {
        const slong width = crease_net_width(from, l);
        crease_form *pre = crease_forms_new(width);
        fmpq *slopes = crease_rationals_new(width);
        for (slong k = 0; k < width; k++) {
            const slong i = from->first[l] + (disguised ? width - 1 - k : k);
            const slong scale = disguised ? 2 + i % 5 : 1;
            crease_form_substitute(pre + k, from->pre + i, signals);
            crease_form_scale(pre + k, &(const fmpq){scale, 1});
            fmpq_set(slopes + k, from->slope + i);
            crease_form_push(signals + from->dim + i, net->dim + net->neurons + k,
                             &(const fmpq){1, scale});
        }
        ASSERT_OK(crease_net_add_layer(net, pre, slopes, width, NULL, &err));
        crease_forms_free(pre, width);
        crease_rationals_free(slopes, width);
    }
    for (slong k = 0; k < from->outputs; k++)
        crease_form_substitute(out + k, from->out + k, signals);
    crease_forms_free(signals, from->dim + from->neurons);
}

/* Adds 1e-40, or 1, to one bias, weight or slope. */
static void change_one_number(crease_net *net, trial *t)
{
    const slong i = draw(t, 0, net->neurons);
    crease_form *form = i < net->neurons ? net->pre + i : net->out;
    const slong k = draw(t, -1, form->length);
    fmpq *number = k >= 0 && k < form->length  ? form->weight + k
                   : k < 0 && i < net->neurons ? net->slope + i
                                               : form->bias;
    fmpq_t step;
    fmpq_init(step);
    fmpq_pow_si(step, &(const fmpq){10, 1}, draw(t, 0, 2) ? -40 : 0);
    (fmpq_sgn(number) < 0 ? fmpq_sub : fmpq_add)(number, number, step);
    fmpq_clear(step);
}

static crease_status find_difference(crease_extreme *found, const trial *t, const void *other,
                                     const crease_extreme_options *options)
{
    return crease_difference(found, &t->net, other, options, NULL);
}

START_TEST(differences_match_the_vertices)
{
    trial t;
    trial_init(&t, _i);
    const slong outputs = t.net.outputs;
    crease_net other, both;
    crease_net_init(&other, t.net.dim);
    crease_net_init(&both, t.net.dim);
    crease_form *out = crease_forms_new(2 * outputs);
    append_copy(out, &other, &t.net, true);
    ASSERT_OK(crease_net_set_outputs(&other, out, outputs, NULL, &err));
    if (_i % 3)
        change_one_number(&other, &t);
    append_copy(out, &both, &t.net, false);
    append_copy(out + outputs, &both, &other, false);
    for (slong k = 0; k < outputs; k++)
        crease_form_add(out + k, out + k, -1, out + outputs + k);
    ASSERT_OK(crease_net_set_outputs(&both, out, outputs, NULL, &err));

    crease_extreme *ends = obvious_range(&both, t.box), *want = new_extremes(1);
    for (slong k = 0; k < 2 * outputs; k++) {
        fmpq_abs(ends[k].lower.value, ends[k].lower.value);
        note_value(&want->lower, 1, ends[k].lower.value);
        want->lower.infinite |= ends[k].lower.infinite != 0;
    }
    crease_extreme *got = run_search(&t, find_difference, &other, 1);
    REQUIRE(&t, crease_extreme_is_exact(got) && same_limit(&got->lower, &want->lower));
    REQUIRE(&t, _i % 3 || (!got->lower.infinite && fmpq_is_zero(got->lower.value)));
    fmpq *y = crease_rationals_new(outputs);
    crease_net_eval(y, NULL, NULL, &both, got->point);
    bool attained = false;
    for (slong k = 0; k < outputs; k++) {
        fmpq_abs(y + k, y + k);
        attained |= got->direction ? !fmpq_is_zero(y + k) : fmpq_equal(y + k, got->lower.value);
    }
    REQUIRE(&t, attained);
    crease_rationals_free(y, outputs);
    free_extremes(ends, 2 * outputs);
    free_extremes(want, 1);
    free_extremes(got, 1);
    crease_forms_free(out, 2 * outputs);
    crease_net_clear(&other);
    crease_net_clear(&both);
    trial_clear(&t);
}
END_TEST

/* Lipschitz constants. */

typedef struct {
    const trial *t;
    crease_norm norm;
    const crease_extreme *got;
    int8_t *signs; /* at the witness */
    bool attained;
} steepest;

/* The sign of the least eigenvalue of a symmetric matrix, by elimination. */
static int definiteness(fmpq *a, slong size)
{
    int sign = 1;
    fmpq_t factor;
    fmpq_init(factor);
    for (slong p = 0; p < size; p++) {
        sign = FLINT_MIN(sign, fmpq_sgn(a + p * size + p));
        for (slong i = p + 1; i < size; i++) {
            if (fmpq_is_zero(a + p * size + p)) {
                sign = fmpq_is_zero(a + i * size + p) ? sign : -1;
                continue;
            }
            fmpq_div(factor, a + i * size + p, a + p * size + p);
            for (slong j = p; j < size; j++)
                fmpq_submul(a + i * size + j, factor, a + p * size + j);
        }
    }
    fmpq_clear(factor);
    return sign;
}

/* The sign of `limit` less the norm of a matrix whose rows are MAX_DIM apart. */
static int compare_with_norm(const fmpq_t limit, const fmpq *rows, crease_norm norm)
{
    fmpq *a = crease_rationals_new(MAX_DIM * MAX_DIM + 1), *size = a + MAX_DIM * MAX_DIM;
    for (slong i = 0; i < MAX_DIM; i++) {
        if (norm == CREASE_NORM_2)
            fmpq_mul(a + i * MAX_DIM + i, limit, limit);
        else
            fmpq_set(a + i * MAX_DIM + i, limit);
    }
    for (slong k = 0; k < MAX_OUTPUTS; k++)
        for (slong i = 0; i < MAX_DIM; i++) {
            fmpq *sum = a + (norm == CREASE_NORM_1 ? i : k) * (MAX_DIM + 1);
            fmpq_abs(size, rows + k * MAX_DIM + i);
            if (norm != CREASE_NORM_2)
                fmpq_sub(sum, sum, size);
            for (slong j = 0; norm == CREASE_NORM_2 && j < MAX_DIM; j++)
                fmpq_submul(a + i * MAX_DIM + j, rows + k * MAX_DIM + i, rows + k * MAX_DIM + j);
        }
    const int sign = definiteness(a, MAX_DIM);
    crease_rationals_free(a, MAX_DIM * MAX_DIM + 1);
    return sign;
}

static crease_status check_jacobian(void *context, crease_cursor *cursor, crease_error *err)
{
    steepest *self = context;
    const trial *t = self->t;
    fmpq *row = crease_rationals_new(MAX_DIM + 1);
    fmpq *rows = crease_rationals_new(MAX_OUTPUTS * MAX_DIM);
    for (slong k = 0; k < t->net.outputs; k++) {
        crease_cursor_exact_map(row, cursor, k, err);
        for (slong j = 0; j < t->net.dim; j++)
            if (!t->box || !fmpq_equal(t->box->low + j, t->box->high + j))
                fmpq_set(rows + k * MAX_DIM + j, row + 1 + j);
    }
    REQUIRE(t, compare_with_norm(self->got->upper.value, rows, self->norm) >= 0);
    if (memcmp(self->signs, crease_cursor_signs(cursor), (size_t)t->net.neurons) == 0)
        self->attained = compare_with_norm(self->got->lower.value, rows, self->norm) <= 0;
    crease_rationals_free(row, MAX_DIM + 1);
    crease_rationals_free(rows, MAX_OUTPUTS * MAX_DIM);
    return CREASE_OK;
}

static crease_status find_constant(crease_extreme *found, const trial *t, const void *norm,
                                   const crease_extreme_options *options)
{
    return crease_lipschitz(found, &t->net, *(const crease_norm *)norm, options, NULL);
}

START_TEST(lipschitz_constants_match_the_maps)
{
    trial t;
    trial_init(&t, _i);
    steepest all = {.t = &t, .norm = _i % 3, .signs = crease_alloc(t.net.neurons, 1)};
    crease_extreme *got = run_search(&t, find_constant, &all.norm, 1);
    all.got = got;
    REQUIRE(&t, !got->lower.infinite && !got->upper.infinite);
    REQUIRE(&t, got->point && crease_box_contains(t.box, got->point));
    crease_net_eval(NULL, all.signs, NULL, &t.net, got->point);
    each_region(&t.net, t.box, check_jacobian, &all);
    REQUIRE(&t, all.attained);
    REQUIRE(&t, all.norm == CREASE_NORM_2 || crease_extreme_is_exact(got));
    fmpq_sub(got->upper.value, got->upper.value, got->lower.value);
    fmpq_mul_2exp(got->upper.value, got->upper.value, 127);
    REQUIRE(&t, fmpq_cmp(got->upper.value, got->lower.value) <= 0);
    flint_free(all.signs);
    free_extremes(got, 1);
    trial_clear(&t);
}
END_TEST

/* Properties and radii. */

/* A property's text, and the forms that it compares with zero, in the network's signals. */
typedef struct {
    FILE *stream;
    char *text;
    size_t size;
    crease_form *forms;
    slong count;
} draft;

enum { MAX_FORMS = 32 };

static void draft_init(draft *self)
{
    *self = (draft){.forms = crease_forms_new(MAX_FORMS)};
    self->stream = open_memstream(&self->text, &self->size);
}

/* Writes "form `relation` 0", in which signal dim + k is Y_k, and clears the form. */
static void write_comparison(draft *self, const trial *t, const char *relation, crease_form *form)
{
    const slong dim = t->net.dim;
    crease_form *variables = crease_forms_new(dim + t->net.outputs);
    fprintf(self->stream, "(%s (+ ", relation);
    fmpq_fprint(self->stream, form->bias);
    for (slong k = 0; k < form->length; k++) {
        const slong v = form->signal[k];
        fprintf(self->stream, " (* %c_%ld ", v < dim ? 'X' : 'Y', v < dim ? v : v - dim);
        fmpq_fprint(self->stream, form->weight + k);
        fputc(')', self->stream);
        if (v < dim)
            crease_form_push_signal(variables + v, v);
        else
            crease_form_set(variables + v, t->net.out + v - dim);
    }
    fputs(") 0)", self->stream);
    crease_form_substitute(self->forms + self->count++, form, variables);
    crease_forms_free(variables, dim + t->net.outputs);
    crease_form_clear(form);
}

/* Asserts "variable `relation` value". */
static void assert_bound(draft *self, const trial *t, slong variable, const char *relation,
                         const fmpq_t value)
{
    crease_form form;
    crease_form_init(&form);
    crease_form_push_signal(&form, variable);
    fmpq_neg(form.bias, value);
    fputs("(assert ", self->stream);
    write_comparison(self, t, relation, &form);
    fputs(")\n", self->stream);
}

static void assert_domain(draft *self, const trial *t)
{
    for (slong j = 0; t->box && j < t->net.dim; j++) {
        assert_bound(self, t, j, ">=", t->box->low + j);
        assert_bound(self, t, j, "<=", t->box->high + j);
    }
}

typedef struct {
    const trial *t;
    const crease_property *property;
    bool found;
} census;

static bool holds_at(const census *self, const fmpq *x)
{
    fmpq *y = crease_rationals_new(MAX_OUTPUTS);
    crease_net_eval(y, NULL, NULL, &self->t->net, x);
    const bool holds = crease_property_holds(self->property, x, y);
    crease_rationals_free(y, MAX_OUTPUTS);
    return holds;
}

static bool try_face(void *context, const crease_face *face)
{
    census *self = context;
    fmpq *x = crease_rationals_new(MAX_DIM);
    crease_face_point(x, face);
    self->found = self->found || holds_at(self, x);
    crease_rationals_free(x, MAX_DIM);
    return true;
}

static crease_status try_faces(void *context, crease_cursor *cursor, crease_error *err)
{
    const census *self = context;
    const unsigned flags = CREASE_FACES_OWNED | (self->t->box ? CREASE_FACES_ON_WALLS : 0);
    return self->found ? CREASE_OK : crease_cursor_faces(cursor, flags, try_face, context, err);
}

/* With every comparison as a neuron, the property is constant on each cell. Clears the draft, and
 * returns the verdict, on which the cells and crease_prove agree. */
static bool decide(draft *self, const trial *t)
{
    fclose(self->stream);
    crease_property *property;
    ASSERT_OK(crease_property_parse(&property, self->text, &t->net, &err));
    crease_net cut;
    crease_net_init(&cut, 0);
    crease_net_copy(&cut, &t->net);
    ASSERT_OK(crease_net_add_layer(&cut, self->forms, NULL, self->count, NULL, &err));
    census all = {t, property, false};
    each_region(&cut, t->box, try_faces, &all);

    fmpq *x = crease_rationals_new(2 * MAX_DIM);
    crease_prove_options options = {t->seed % 8 < 2 ? CREASE_ENGINE_SIMPLEX : CREASE_ENGINE_AUTO,
                                    NULL};
    for (int k = 0; k < 2; k++) {
        bool found;
        options.run = &(crease_run){.threads = 1 + 2 * k};
        ASSERT_OK(crease_prove(&found, x + k * MAX_DIM, &t->net, property, &options, &err));
        ck_assert_msg(found == all.found, "seed %d: %d for %.1500s", t->seed, found, self->text);
    }
    REQUIRE(t, !all.found || (holds_at(&all, x) && same_numbers(x, x + MAX_DIM, MAX_DIM)));
    crease_rationals_free(x, 2 * MAX_DIM);
    crease_net_clear(&cut);
    crease_property_free(property);
    crease_forms_free(self->forms, MAX_FORMS);
    free(self->text);
    return all.found;
}

/* Small integers make the comparisons meet each other, the creases and the walls. */
static void write_formula(draft *self, trial *t, int depth)
{
    static const char *const relations[] = {"<=", "<", ">=", ">", "="};
    if (depth > 0 && draw(t, 0, 3)) {
        const long kind = draw(t, 0, 5);
        fputs(kind == 0 ? "(not " : kind < 3 ? "(or " : "(and ", self->stream);
        for (int k = 0; k < (kind ? 2 : 1); k++)
            write_formula(self, t, depth - 1);
        fputc(')', self->stream);
        return;
    }
    crease_form form;
    crease_form_init(&form);
    for (slong v = 0; v < t->net.dim + t->net.outputs; v++)
        if (draw(t, 0, v < t->net.dim ? 4 : 1) == 0)
            crease_form_push(&form, v, &(const fmpq){draw(t, -2, 2), 1});
    fmpq_set_si(form.bias, draw(t, -3, 3), 1);
    write_comparison(self, t, relations[draw(t, 0, 4)], &form);
}

START_TEST(verdicts_match_the_cells)
{
    trial t;
    trial_init(&t, _i);
    draft text;
    draft_init(&text);
    assert_domain(&text, &t);
    for (int depth = 2; depth > 0; depth--) {
        fputs("(assert ", text.stream);
        write_formula(&text, &t, depth);
        fputs(")\n", text.stream);
    }
    decide(&text, &t);
    trial_clear(&t);
}
END_TEST

START_TEST(the_maximum_is_reached_and_not_passed)
{
    trial t;
    trial_init(&t, _i);
    crease_extreme *ends = obvious_range(&t.net, t.box);
    fmpq *value = crease_rationals_new(1);
    for (int k = 0; k < 3 && !ends[1].lower.infinite; k++) {
        draft text;
        draft_init(&text);
        assert_domain(&text, &t);
        fmpq_pow_si(value, &(const fmpq){10, 1}, -40);
        fmpq_mul_si(value, value, k == 2);
        fmpq_add(value, value, ends[1].lower.value);
        assert_bound(&text, &t, t.net.dim, k == 1 ? ">" : ">=", value);
        REQUIRE(&t, decide(&text, &t) == (k == 0));
    }
    crease_rationals_free(value, 1);
    free_extremes(ends, 2 * t.net.outputs);
    trial_clear(&t);
}
END_TEST

/* Whether a rival of class `own` ties or wins in a box of the domain, which may be open. */
static bool has_rival(const trial *t, slong own, const fmpq *centre, const fmpq *radius, bool open)
{
    const slong dim = t->net.dim;
    draft text;
    draft_init(&text);
    assert_domain(&text, t);
    fmpq_t end;
    fmpq_init(end);
    for (slong k = 0; radius && k < 2 * dim; k++) {
        (k % 2 ? fmpq_add : fmpq_sub)(end, centre + k / 2, radius);
        assert_bound(&text, t, k / 2, (const char *[]){">=", "<=", ">", "<"}[2 * open + k % 2],
                     end);
    }
    fmpq_clear(end);
    fputs("(assert (or ", text.stream);
    for (slong rival = 0; rival < t->net.outputs; rival++) {
        if (rival == own && t->net.outputs > 1)
            continue;
        crease_form lead;
        crease_form_init(&lead);
        for (slong k = 0; k < t->net.outputs; k++)
            crease_form_push(
                &lead, dim + k,
                &(const fmpq){t->net.outputs > 1 ? (k == rival) - (k == own) : 1 - 2 * own, 1});
        write_comparison(&text, t, ">=", &lead);
    }
    fputs("))", text.stream);
    return decide(&text, t);
}

static crease_status find_radius(crease_extreme *found, const trial *t, const void *at,
                                 const crease_extreme_options *options)
{
    return crease_radius(found, &t->net, at, options, NULL);
}

START_TEST(no_rival_is_inside_the_radius_and_one_is_on_it)
{
    trial t;
    trial_init(&t, _i);
    fmpq *at = crease_rationals_new(MAX_DIM + MAX_OUTPUTS + 1), *y = at + MAX_DIM;
    fmpq *zero = y + MAX_OUTPUTS;
    crease_box_centre(at, &t.own_box);
    if (_i % 2)
        fmpq_set(at, t.own_box.high);
    crease_net_eval(y, NULL, NULL, &t.net, at);
    const slong own = crease_class_of(y, t.net.outputs);
    crease_extreme *got = run_search(&t, find_radius, at, 1);
    REQUIRE(&t, crease_extreme_is_exact(got) && !got->point == (got->lower.infinite == 1));
    REQUIRE(&t, !has_rival(&t, own, at, got->point ? got->lower.value : NULL, true));
    for (slong j = 0; got->point && j < t.net.dim; j++) {
        fmpq_sub(y, got->point + j, at + j);
        fmpq_abs(y, y);
        REQUIRE(&t, fmpq_cmp(y, got->lower.value) <= 0);
    }
    REQUIRE(&t, !got->point || has_rival(&t, own, got->point, zero, false));
    free_extremes(got, 1);
    crease_rationals_free(at, MAX_DIM + MAX_OUTPUTS + 1);
    trial_clear(&t);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, ranges_match_the_vertices, 0, test_seeds(100));
    tcase_add_loop_test(tests, differences_match_the_vertices, 0, test_seeds(80));
    tcase_add_loop_test(tests, lipschitz_constants_match_the_maps, 0, test_seeds(100));
    tcase_add_loop_test(tests, verdicts_match_the_cells, 0, test_seeds(100));
    tcase_add_loop_test(tests, the_maximum_is_reached_and_not_passed, 0, test_seeds(40));
    tcase_add_loop_test(tests, no_rival_is_inside_the_radius_and_one_is_on_it, 0, test_seeds(40));
}
