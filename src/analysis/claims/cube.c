/* The construction of docs/degree.md. With K = 2^n, |y_n| = 1 and the next `dim` magnitudes given,
 *
 *     y_j = -K * (the sum over k > j of (-1)^k C(k - 2, j - 1) |y_k|).
 *
 * The given ones are |x_i| in the network with skips, and relu(x_i) in the plain one. */
#include "analysis/claims/cube.h"

#include "base/fail.h"
#include "base/memory.h"
#include "network/forms.h"

enum { LEAST_DIM = 3 };

typedef struct {
    crease_net net;
    slong n;
    crease_form *magnitudes; /* entry i is |y_(n-1-i)|, in the signals of the network so far */
    slong known;             /* how many of them there are */
} builder;

static void set_coefficient(fmpq_t coefficient, slong n, slong j, slong k)
{
    fmpq_one(coefficient);
    fmpz_bin_uiui(fmpq_numref(coefficient), (ulong)(k - 2), (ulong)(j - 1));
    fmpq_mul_2exp(coefficient, coefficient, (ulong)n);
    if (k % 2 == 0)
        fmpq_neg(coefficient, coefficient);
}

/* Sets y, which is 0, to the first y_j whose magnitude is not known. */
static void next_preactivation(crease_form *y, const builder *b)
{
    slong j = b->n - 1 - b->known;
    fmpq_t weight;
    fmpq_init(weight);
    set_coefficient(y->bias, b->n, j, b->n);
    for (slong i = 0; i < b->known; i++) {
        set_coefficient(weight, b->n, j, b->n - 1 - i);
        crease_form_push(y, i, weight);
    }
    crease_form_substitute(y, y, b->magnitudes);
    fmpq_clear(weight);
}

/* Adds a layer and frees its forms. The sizes have been checked, so this cannot fail. */
static void add_layer(builder *b, crease_form *forms, slong width, slong slope)
{
    fmpq *slopes = crease_rationals_new(width);
    for (slong i = 0; i < width; i++)
        fmpq_set_si(slopes + i, slope, 1);
    crease_net_add_layer(&b->net, forms, slopes, width, NULL, NULL);
    crease_rationals_free(slopes, width);
    crease_forms_free(forms, width);
}

static void add_first_layer(builder *b, slong width, slong slope)
{
    crease_form *forms = crease_forms_new(width);
    for (; b->known < width; b->known++) {
        crease_form_push_signal(forms + b->known, b->known);
        crease_form_push_signal(b->magnitudes + b->known, b->net.dim + b->known);
    }
    add_layer(b, forms, width, slope);
}

static void add_abs_layer(builder *b)
{
    crease_form *y = crease_forms_new(1);
    next_preactivation(y, b);
    crease_form_push_signal(b->magnitudes + b->known++, b->net.dim + b->net.neurons);
    add_layer(b, y, 1, -1);
}

/* The layer copies the one before, plus 1 so that no copy switches, and ends with relu(y). Every
 * magnitude is then rewritten in the new layer's signals, the last as 2 relu(y) - y. */
static void add_plain_layer(builder *b)
{
    slong copies = b->known, start = b->net.dim + b->net.neurons;
    crease_form *forms = crease_forms_new(copies + 1), *originals = crease_forms_new(start);
    for (slong i = 0; i < copies; i++) {
        crease_form_push_signal(forms + i, start - copies + i);
        fmpq_one(forms[i].bias);
        crease_form_push_signal(originals + start - copies + i, start + i);
        fmpq_set_si(originals[start - copies + i].bias, -1, 1);
    }
    next_preactivation(forms + copies, b);
    crease_form *magnitude = b->magnitudes + b->known++;
    crease_form_add(magnitude, magnitude, -1, forms + copies);
    for (slong i = 0; i < b->known; i++)
        crease_form_substitute(b->magnitudes + i, b->magnitudes + i, originals);
    crease_form_push(magnitude, start + copies, &(const fmpq){2, 1});
    add_layer(b, forms, copies + 1, 0);
    crease_forms_free(originals, start);
}

/* The output plays no part in the graph. */
static void add_output(crease_net *net, slong bias)
{
    crease_form sum;
    crease_form_init(&sum);
    fmpq_set_si(sum.bias, bias, 1);
    for (slong i = net->first[net->layers - 1]; i < net->neurons; i++)
        crease_form_push_signal(&sum, net->dim + i);
    crease_net_set_outputs(net, &sum, 1, NULL, NULL);
    crease_form_clear(&sum);
}

crease_status crease_check_cube(slong dim, slong order, crease_error *err)
{
    if (dim < LEAST_DIM || order < 1)
        return crease_fail(err, CREASE_EINPUT,
                           "a cube needs at least %d inputs, and a dimension of at least 1",
                           LEAST_DIM);
    if (dim > CREASE_MAX_CUBE_ORDER || order > CREASE_MAX_CUBE_ORDER)
        return crease_fail(err, CREASE_ELIMIT,
                           "a cube's inputs or dimension are above the limit of %d",
                           CREASE_MAX_CUBE_ORDER);
    return CREASE_OK;
}

crease_status crease_net_cube(crease_net *net, slong dim, slong order, bool plain,
                              crease_error *err)
{
    if (!net)
        return crease_fail(err, CREASE_EINPUT, "there is no network to fill");
    crease_status status = crease_check_cube(dim, order, err);
    if (status != CREASE_OK)
        return status;
    slong count = plain ? dim + order : order;
    builder b = {.n = count + 1, .magnitudes = crease_forms_new(count)};
    crease_net_init(&b.net, dim);
    add_first_layer(&b, FLINT_MIN(dim, count), plain ? 0 : -1);
    while (b.known < count)
        (plain ? add_plain_layer : add_abs_layer)(&b);
    add_output(&b.net, plain);
    crease_net_swap(net, &b.net);
    crease_net_clear(&b.net);
    crease_forms_free(b.magnitudes, count);
    return CREASE_OK;
}
