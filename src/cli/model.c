/* From a path and the common options to the network and the domain that a command works on. */
#include "cli/frame.h"

const cli_option cli_model_options[] = {
    {"box", "LO:HI,...",
     "Work inside an open box: a range for each input, one for all, or a .vnnlib file. LO = HI "
     "fixes an input"},
    {"around", "POINT", "Work inside the box round a point: X1,X2,..., FILE or FILE:ROW"},
    {"radius", "R", "That box's half-width"},
    {"of", "F", "Replace the outputs by a function of them: \"Y_0 - Y_1 - 1/2\" or class=K"},
    {"with-output", NULL, "Let the outputs' zero sets cut too, as one more layer"},
    {"with-classes", NULL, "Let the boundaries between the classes cut too"},
    {"from-layer", "K", "Make the outputs of hidden layer K the free inputs"},
    {"slice", "POINTS", "Restrict to the affine span of the points in a file, the first as origin"},
    {"orthonormal", NULL, "Give the slice orthonormal axes, so that its coordinates are distances"},
    {"points-in", "original|final",
     "Whether files of points hold the original inputs, or those of the head or slice"},
    {"header", "yes|no", "Whether a file of points starts with names, where that is unclear"},
    {0}};

static int read_function(crease_scalar **f, const cli_args *args)
{
    crease_error err;
    const char *text = cli_value(args, "of");
    return text ? cli_check_file(crease_scalar_parse(f, text, &err), "--of", &err) : CLI_DONE;
}

/* The width of what --slice cuts through. */
static slong head_dim(const crease_net *net, slong from_layer)
{
    return from_layer > 0 && from_layer <= net->layers ? crease_net_width(net, from_layer - 1)
                                                       : net->dim;
}

static int choose_classes(crease_model_options *options, cli_model *model, const crease_net *net,
                          const cli_args *args, const char *path)
{
    model->with_classes = cli_value(args, "with-classes") != NULL;
    model->by_class = model->with_classes && !options->of && crease_class_net_count(net) > 1;
    options->with_classes = model->with_classes && !model->by_class;
    if (model->by_class && !(args->command->common & CLI_CLASSES))
        return cli_fail("%s: %s takes --with-classes for at most two outputs, and there are %ld; "
                        "for one class's boundary give --of class=K --with-output",
                        path, args->command->name, net->outputs);
    return CLI_DONE;
}

/* Text reports leave out what was assumed. A table says this once. */
static void suggest_classes(const cli_args *args, const crease_net *net)
{
    static _Thread_local bool said;
    if (!said && !args->json && cli_value(args, "with-output") &&
        !cli_value(args, "with-classes") && net->outputs > 1) {
        cli_message("--with-output cuts where each of the %ld outputs is zero; --with-classes may "
                    "be what was meant",
                    net->outputs);
        said = true;
    }
}

static int apply_options(cli_model *model, crease_net *net, const crease_scalar *f,
                         const cli_args *args, const char *path)
{
    crease_model_options options = {.of = f,
                                    .orthonormal = cli_value(args, "orthonormal") != NULL,
                                    .with_output = cli_value(args, "with-output") != NULL};
    crease_points *slice = NULL;
    crease_error err;
    int status = cli_integer(&options.from_layer, args, "from-layer", 0, CREASE_MAX_LAYERS);
    if (status == CLI_DONE && cli_value(args, "slice"))
        status = cli_slice_points(&slice, head_dim(net, options.from_layer), args);
    options.slice = crease_points_at(slice, 0);
    options.slice_count = crease_points_count(slice);
    options.slice_dim = crease_points_dim(slice);
    if (status == CLI_DONE)
        status = choose_classes(&options, model, net, args, path);
    if (status == CLI_DONE)
        status = cli_check_file(crease_model_new(&model->model, net, &options, &err), path, &err);
    if (status == CLI_DONE && slice)
        status = cli_check(crease_points_moved(&model->anchors, slice,
                                               crease_model_anchors(model->model),
                                               options.slice_count - 1, &err),
                           &err);
    crease_points_free(slice);
    return status;
}

int cli_model_load(cli_model *model, const cli_args *args, const char *path)
{
    *model = (cli_model){0};
    crease_net net;
    crease_net_init(&net, 0);
    crease_scalar *f = NULL;
    int status = read_function(&f, args);
    if (args->command->common & CLI_OWN_FUNCTION)
        model->of = f, f = NULL;
    if (status == CLI_DONE)
        status = cli_read_net(&net, args, path);
    if (status == CLI_DONE)
        status = apply_options(model, &net, f, args, path);
    crease_scalar_free(f);
    crease_net_clear(&net);
    if (status != CLI_DONE)
        return status;
    model->net = *crease_model_net(model->model);
    cli_spell_notes(&model->net);
    suggest_classes(args, &model->net);
    return cli_read_domain(model, args, path);
}

void cli_model_clear(cli_model *model)
{
    cli_domain_clear(model);
    crease_points_free(model->anchors);
    crease_model_free(model->model);
    crease_scalar_free(model->of);
}
