/* What --pieces adds to a count. */
#include "cli/count_command.h"

int cli_count_pieces(cli_pieces *result, const cli_count_job *job, const cli_model *model,
                     const char *path, int status)
{
    *result = (cli_pieces){.asked = cli_value(job->args, "pieces") != NULL};
    if (!result->asked || status != CLI_DONE)
        return status;
    const crease_pieces_options options = {model->box, job->options.engine, job->options.run,
                                           job->memory};
    crease_error err;
    return cli_check_file(
        crease_count_pieces(&result->affine_maps, &result->pieces, &model->net, &options, &err),
        path, &err);
}

json_t *cli_with_pieces(json_t *report, const cli_pieces *result)
{
    if (!result->asked)
        return report;
    const bool known = result->pieces > 0;
    json_object_set_new(report, "affine_maps",
                        known ? json_integer(result->affine_maps) : json_null());
    json_object_set_new(report, "pieces", known ? json_integer(result->pieces) : json_null());
    json_object_set_new(report, "complete", json_boolean(known));
    return report;
}

void cli_print_pieces(const cli_args *args, const cli_pieces *result)
{
    if (result->pieces > 0) {
        cli_print_line(args, "affine maps", "%ld", result->affine_maps);
        cli_print_line(args, "pieces", "%ld", result->pieces);
    } else if (result->asked) {
        cli_print_line(args, "pieces", "unknown (incomplete: stopped early)");
    }
}
