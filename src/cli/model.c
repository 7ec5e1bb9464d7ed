/* From a path and the common options to the network and the domain that a command works on. */
#include "cli/cli.h"

#include "network/restrict.h"

const cli_option cli_model_options[] = {
    {"box", "LO:HI,...",
     "Work inside an open box: a range for each input, one for all, or a .vnnlib file"},
    {"with-output", NULL, "Let the outputs' zero sets cut too, as one more layer"},
    {"from-layer", "K", "Make the outputs of hidden layer K the free inputs"},
    {"slice", "POINTS", "Restrict to the affine span of the points in a file, the first as origin"},
    {"header", "yes|no", "Whether a file of points starts with names, where that is unclear"},
    {0}};

static int apply_from_layer(cli_model *model, const cli_args *args, const char *path)
{
    long layer = 0;
    if (cli_integer(&layer, args, "from-layer", 0, CREASE_MAX_LAYERS) != CLI_DONE)
        return CLI_BAD;
    if (layer == 0)
        return CLI_DONE;
    crease_error err;
    if (layer <= model->net.layers)
        crease_net_prefix(&model->front, &model->net, model->net.first[layer]);
    if (crease_net_from_layer(&model->net, &model->net, layer, &err) != CREASE_OK)
        return cli_fail("%s: --from-layer: %s", path, err.message);
    return CLI_DONE;
}

static int apply_slice(cli_model *model, const cli_args *args, const char *path)
{
    if (cli_slice_points(model, args, path) != CLI_DONE)
        return CLI_BAD;
    crease_error err;
    if (crease_net_slice(&model->net, &model->net, model->slice.coordinates, model->slice.count,
                         &err) != CREASE_OK)
        return cli_fail("%s: %s%s", path, model->front.layers ? "after --from-layer, " : "",
                        err.message);
    return CLI_DONE;
}

int cli_model_load(cli_model *model, const cli_args *args, const char *path)
{
    *model = (cli_model){0};
    crease_net_init(&model->front, 0);
    crease_net_init(&model->net, 0);
    crease_error err;
    int status = cli_read_net(&model->net, args, path);
    if (status == CLI_DONE)
        status = apply_from_layer(model, args, path);
    if (status == CLI_DONE && cli_value(args, "slice"))
        status = apply_slice(model, args, cli_value(args, "slice"));
    if (status == CLI_DONE && cli_value(args, "with-output"))
        status = cli_check(crease_net_with_output(&model->net, &model->net, &err), &err);
    if (status == CLI_DONE && cli_value(args, "box")) {
        model->box = crease_alloc(1, sizeof(crease_box));
        crease_box_init(model->box, model->net.dim);
        status = cli_read_box(model->box, cli_value(args, "box"), path);
    }
    cli_spell_notes(&model->net);
    return status;
}

void cli_model_clear(cli_model *model)
{
    if (model->box)
        crease_box_clear(model->box);
    flint_free(model->box);
    crease_net_clear(&model->net);
    crease_net_clear(&model->front);
    crease_points_clear(&model->slice);
}
