/* A network's exact outputs at some points, and how far floating point may stray from them.
 *
 * A framework computes a row b + sum w_k s_k of n terms with an error of at most n u m, where u is
 * its unit roundoff and m = |b| + sum |w_k s_k|. To first order, an error in row i reaches output y
 * multiplied by dy/dz_i, which one pass backwards gives. So y is off by at most u times
 *
 *     reach = sum over the rows of |dy/dz_i| (n_i + FOLDED) m_i.
 *
 * FOLDED allows for steps that the reader composed into the row, such as a norm. A neuron within
 * its own error of zero may take either slope, so it gets the steeper. This guards against a
 * misread model, and decides nothing about the network. */
#include "python/call.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { FOLDED = 16 };

typedef struct {
    const crease_net *net;
    double **weights;          /* of each row: the neurons', then the outputs' */
    double *error, *slope;     /* of each row at the point: (n + FOLDED) m, and d output / dz */
    double *values, *adjoints; /* of each signal */
} rounding;

static const crease_form *row_of(const crease_net *net, slong i)
{
    return i < net->neurons ? net->pre + i : net->out + (i - net->neurons);
}

static void go_forwards(const rounding *self)
{
    const crease_net *net = self->net;
    for (slong i = 0; i < net->neurons + net->outputs; i++) {
        const crease_form *row = row_of(net, i);
        double z = crease_number_get_double(row->bias), mass = fabs(z);
        for (slong k = 0; k < row->length; k++) {
            const double term = self->weights[i][k] * self->values[row->signal[k]];
            z += term;
            mass += fabs(term);
        }
        self->error[i] = (double)(row->length + FOLDED) * mass;
        const double below = i < net->neurons ? crease_number_get_double(net->slope + i) : 1;
        self->slope[i] = fabs(z) <= FLT_EPSILON * self->error[i] ? fmax(1, fabs(below))
                         : z > 0                                 ? 1
                                                                 : below;
    }
}

static double reach_of(const rounding *self, slong output)
{
    const crease_net *net = self->net;
    memset(self->adjoints, 0, (size_t)(net->dim + net->neurons) * sizeof(double));
    double reach = 0;
    for (slong i = net->neurons; i >= 0; i--) {
        const slong own = i == net->neurons ? i + output : i;
        const double rate = i == net->neurons ? 1 : self->adjoints[net->dim + i] * self->slope[i];
        const crease_form *row = row_of(net, own);
        reach += fabs(rate) * self->error[own];
        for (slong k = 0; rate != 0 && k < row->length; k++)
            self->adjoints[row->signal[k]] += rate * self->weights[own][k];
    }
    return reach;
}

static void evaluate(const rounding *self, const crease_points *points, const crease_run *run)
{
    const crease_net *net = self->net;
    const slong count = crease_points_count(points), signals = net->dim + net->neurons;
    double *outputs = python_result("outputs", count * net->outputs, sizeof(double));
    double *reach = python_result("reach", count * net->outputs, sizeof(double));
    fmpq *exact = crease_rationals_new(signals + net->outputs);
    for (slong p = 0; p < count && !crease_run_stopped(run); p++) {
        crease_net_eval(exact + signals, NULL, exact, net, crease_points_at(points, p));
        for (slong s = 0; s < signals; s++)
            self->values[s] = crease_number_get_double(exact + s);
        go_forwards(self);
        for (slong y = 0; y < net->outputs && !crease_run_stopped(run); y++) {
            outputs[p * net->outputs + y] = crease_number_get_double(exact + signals + y);
            reach[p * net->outputs + y] = reach_of(self, y);
        }
    }
    crease_rationals_free(exact, signals + net->outputs);
}

static void report(const crease_net *net, const crease_points *points, const crease_run *run)
{
    const slong rows = net->neurons + net->outputs, signals = net->dim + net->neurons;
    double *room = crease_alloc(2 * (rows + signals), sizeof(double));
    const rounding self = {net,
                           crease_alloc(rows, sizeof(double *)),
                           room,
                           room + rows,
                           room + 2 * rows,
                           room + 2 * rows + signals};
    for (slong i = 0; i < rows; i++) {
        const crease_form *row = row_of(net, i);
        self.weights[i] = crease_alloc(row->length, sizeof(double));
        for (slong k = 0; k < row->length; k++)
            self.weights[i][k] = crease_number_get_double(row->weight + k);
    }
    evaluate(&self, points, run);
    for (slong i = 0; i < rows; i++)
        flint_free(self.weights[i]);
    flint_free(self.weights);
    flint_free(room);
}

static int run(const cli_args *args)
{
    cli_model model;
    crease_points *points = NULL;
    int status = cli_model_load(&model, args, args->operands[0]);
    if (status == CLI_DONE)
        status = cli_model_points(&points, &model, args, args->operands[1]);
    if (status == CLI_DONE)
        report(&model.net, points, &args->run);
    crease_points_free(points);
    cli_model_clear(&model);
    return status;
}

const cli_command python_outputs = {
    .name = "outputs", .min_operands = 2, .max_operands = 2, .run = run};
