#include <crease/model.h>

#include "base/fail.h"
#include "base/memory.h"
#include "network/forward.h"
#include "network/restrict.h"
#include "network/span.h"

struct crease_model {
    crease_net net;
    crease_net front; /* the original inputs, and the layers that were cut off */
    crease_row_maker front_rows;
    slong head_dim;    /* the inputs before slicing */
    crease_span slice; /* in the head's inputs; of no points if there is none */
};

static void send_through_front(fmpq *image, const crease_model *model, const fmpq *original)
{
    slong count = model->front.dim + model->front.neurons;
    crease_forward_pass(NULL, NULL, image, count - model->head_dim, &model->front_rows, original);
}

static crease_status take_head(crease_model *model, slong layer, crease_error *err)
{
    if (layer > 0 && layer <= model->net.layers)
        crease_net_prefix(&model->front, &model->net, model->net.first[layer]);
    crease_status status = crease_net_from_layer(&model->net, &model->net, layer, err);
    model->head_dim = model->net.dim;
    return status == CREASE_OK ? status : crease_fail_at(err, status, "`from_layer`");
}

static crease_status take_slice(crease_model *model, const crease_model_options *options,
                                crease_error *err)
{
    slong count = options->slice_count, given = options->slice_dim, dim = model->head_dim;
    CREASE_REQUIRE(options->slice && count >= 0, err);
    if (given != model->front.dim && given != dim)
        return crease_fail(err, CREASE_ESHAPE,
                           "`slice`: the points have %ld columns, but the network has %ld inputs",
                           given, model->front.dim);
    crease_status status = crease_slice_check_count(count, dim, err);
    if (status == CREASE_OK) {
        fmpq *images = crease_rationals_new(count * dim);
        for (slong k = 0; k < count && given == model->front.dim; k++)
            send_through_front(images + k * dim, model, options->slice + k * given);
        crease_span_init(&model->slice, given == model->front.dim ? images : options->slice, count,
                         dim);
        crease_rationals_free(images, count * dim);
        if (options->orthonormal)
            crease_span_orthonormalise(&model->slice);
        status = crease_net_slice(&model->net, &model->net, model->slice.frame, count, err);
        if (status == CREASE_OK)
            crease_span_settle(&model->slice);
    }
    return status == CREASE_OK ? status
                               : crease_fail_at(err, status, "`slice`%s",
                                                model->front.layers ? " after `from_layer`" : "");
}

static crease_status change_outputs(crease_net *net, const crease_model_options *options,
                                    crease_error *err)
{
    crease_status status = CREASE_OK;
    slong neurons = net->neurons;
    if (options->of && (status = crease_net_of(net, net, options->of, err)) != CREASE_OK)
        return crease_fail_at(err, status, "`of`");
    if (net->neurons > neurons)
        crease_net_note(net, CREASE_NOTE_ASSUMED,
                        "the largest other output takes %ld more neuron%s, cutting like any other",
                        net->neurons - neurons, net->neurons - neurons == 1 ? "" : "s");
    if (options->with_output && !options->with_classes && net->outputs > 1)
        crease_net_note(net, CREASE_NOTE_ASSUMED,
                        "`with_output` cuts where each output is zero; for the boundaries between "
                        "classes, `with_classes` may be what was meant");
    if (options->with_output)
        status = crease_net_with_output(net, net, err);
    if (status != CREASE_OK || !options->with_classes)
        return status;
    if (crease_class_net_count(net) > 1)
        return crease_fail(err, CREASE_EUNSUPPORTED,
                           "the boundaries between %ld classes are the creases of no one network",
                           net->outputs);
    return crease_class_net(net, net, 0, err);
}

crease_status crease_model_new(crease_model **model, crease_net *net,
                               const crease_model_options *options, crease_error *err)
{
    CREASE_REQUIRE(model, err);
    *model = NULL;
    CREASE_REQUIRE(net, err);
    crease_model *made = crease_alloc(1, sizeof *made);
    crease_net_init(&made->net, 0);
    crease_net_init(&made->front, net->dim);
    made->head_dim = net->dim;
    crease_net_swap(&made->net, net);
    options = options ? options : &(crease_model_options){0};
    crease_status status =
        options->from_layer ? take_head(made, options->from_layer, err) : CREASE_OK;
    crease_row_maker_init(&made->front_rows, &made->front);
    if (status == CREASE_OK && (options->slice || options->slice_count))
        status = take_slice(made, options, err);
    else if (status == CREASE_OK && options->orthonormal)
        status = crease_fail(err, CREASE_EINPUT, "`orthonormal` needs `slice`");
    if (status == CREASE_OK)
        status = change_outputs(&made->net, options, err);
    if (status == CREASE_OK)
        *model = made;
    else
        crease_model_free(made);
    return status;
}

void crease_model_free(crease_model *model)
{
    if (!model)
        return;
    crease_net_clear(&model->net);
    crease_row_maker_clear(&model->front_rows);
    crease_net_clear(&model->front);
    crease_span_clear(&model->slice);
    flint_free(model);
}

const crease_net *crease_model_net(const crease_model *model)
{
    return model ? &model->net : NULL;
}

slong crease_model_original_dim(const crease_model *model)
{
    return model ? model->front.dim : 0;
}

crease_status crease_model_carry(fmpq *point, const crease_model *model, const fmpq *original,
                                 crease_error *err)
{
    CREASE_REQUIRE(point && model && original, err);
    if (!model->slice.count) {
        send_through_front(point, model, original);
        return CREASE_OK;
    }
    fmpq *image = crease_rationals_new(model->head_dim);
    send_through_front(image, model, original);
    bool placed = crease_slice_coordinates(point, image, model->slice.frame, model->slice.count,
                                           model->head_dim);
    crease_rationals_free(image, model->head_dim);
    return placed ? CREASE_OK
                  : crease_fail(err, CREASE_EINPUT, "the point does not lie on the slice");
}

crease_status crease_model_project(fmpq *point, const crease_model *model, const fmpq *original,
                                   crease_error *err)
{
    CREASE_REQUIRE(point && model && original, err);
    if (!model->slice.count)
        return crease_model_carry(point, model, original, err);
    fmpq *image = crease_rationals_new(model->head_dim);
    send_through_front(image, model, original);
    crease_span_project(point, &model->slice, image);
    crease_rationals_free(image, model->head_dim);
    return CREASE_OK;
}

const fmpq *crease_model_anchors(const crease_model *model)
{
    return model ? model->slice.anchors : NULL;
}
