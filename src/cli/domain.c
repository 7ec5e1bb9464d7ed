/* The domain: --box, and --around with --radius. Given both, it is what they have in common. */
#include "cli/frame.h"

#include <string.h>

int cli_read_box(crease_box *box, const char *value, const char *path)
{
    crease_error err;
    crease_status status = crease_vnnlib_named(value) ? crease_vnnlib_read_box(box, value, &err)
                                                      : crease_box_parse(box, value, &err);
    return status == CREASE_OK ? CLI_DONE : cli_fail("%s: --box: %s", path, err.message);
}

static crease_box *new_box(slong dim)
{
    crease_box *box = crease_alloc(1, sizeof(crease_box));
    crease_box_init(box, dim);
    return box;
}

static void free_box(crease_box *box)
{
    crease_box_clear(box);
    flint_free(box);
}

int cli_model_centre(cli_model *model, const cli_args *args, slong k)
{
    const char *text = cli_value(args, "radius");
    fmpq_t radius;
    fmpq_init(radius);
    crease_error err;
    crease_status status = crease_number_parse(radius, text, strlen(text), &err);
    if (status == CREASE_OK)
        status = crease_box_around(model->box, crease_points_at(model->centres, k), radius, &err);
    fmpq_clear(radius);
    if (status != CREASE_OK)
        return cli_fail("--radius: %s", err.message);
    if (crease_box_intersect(model->box, model->limits, &err) != CREASE_OK)
        return cli_fail("--around: point %ld lies too far outside --box: %s", k + 1, err.message);
    return CLI_DONE;
}

int cli_read_domain(cli_model *model, const cli_args *args, const char *path)
{
    const char *around = cli_value(args, "around");
    if (!around != !cli_value(args, "radius"))
        return cli_fail(around ? "--around needs --radius R" : "--radius needs --around POINT");
    if (cli_value(args, "box")) {
        model->box = new_box(model->net.dim);
        if (cli_read_box(model->box, cli_value(args, "box"), path) != CLI_DONE)
            return CLI_BAD;
    }
    if (!around)
        return CLI_DONE;
    model->limits = model->box;
    model->box = new_box(model->net.dim);
    bool several = args->command->common & CLI_CENTRES;
    int status = cli_given_points(&model->centres, several, model, args, "around");
    return status == CLI_DONE ? cli_model_centre(model, args, 0) : status;
}

void cli_domain_clear(cli_model *model)
{
    free_box(model->box);
    free_box(model->limits);
    crease_points_free(model->centres);
}
