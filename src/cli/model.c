/* From a path and the common options to the network and the domain that a command works on. */
#include "cli/cli.h"

#include "base/memory.h"

const cli_option cli_model_options[] = {
    {"box", "LO:HI,...", "Work inside an open box; one range serves for every input"},
    {"with-output", NULL, "Let the outputs' zero sets cut too, as one more layer"},
    {0}};

int cli_model_load(cli_model *model, const cli_args *args, const char *path)
{
    model->box = NULL;
    crease_net_init(&model->net, 0);
    crease_error err;
    int status = cli_read_net(&model->net, args, path);
    if (status == CLI_DONE && cli_value(args, "with-output"))
        status = cli_check(crease_net_with_output(&model->net, &model->net, &err), &err);
    if (status == CLI_DONE && cli_value(args, "box")) {
        model->box = crease_alloc(1, sizeof(crease_box));
        crease_box_init(model->box, model->net.dim);
        status = cli_read_box(model->box, cli_value(args, "box"), path);
    }
    return status;
}

void cli_model_clear(cli_model *model)
{
    if (model->box)
        crease_box_clear(model->box);
    flint_free(model->box);
    crease_net_clear(&model->net);
}
