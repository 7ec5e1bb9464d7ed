#include "cli/level.h"

static void print_betti(const cli_args *args, const char *name, const slong *betti, slong dim)
{
    fprintf(args->out, "%-16s", name);
    for (slong k = 0; k < dim; k++)
        fprintf(args->out, " %ld", betti[k]);
    fputc('\n', args->out);
}

static json_t *betti_json(const slong *betti, slong dim)
{
    json_t *list = betti ? json_array() : json_null();
    for (slong k = 0; betti && k < dim; k++)
        json_array_append_new(list, json_integer(betti[k]));
    return list;
}

static int analyse(const cli_level_job *job)
{
    crease_topology *topology;
    crease_error err;
    const bool level_only = cli_value(job->args, "level-only") != NULL;
    const int status = cli_level_begin(
        job, crease_topology_new(&topology, &job->model->net, &job->options, level_only, &err),
        &err);
    const slong dim = crease_topology_dim(topology);
    json_t *sets = json_object();
    for (int set = CREASE_BELOW; set <= CREASE_ABOVE; set++) {
        const slong *betti = crease_topology_betti(topology, set);
        json_object_set_new(sets, crease_level_set_name(set), betti_json(betti, dim));
        if (betti && !job->report)
            print_betti(job->args, crease_level_set_name(set), betti, dim);
    }
    json_object_set_new(job->report, "betti", sets);
    crease_topology_free(topology);
    return status;
}

static int run(const cli_args *args)
{
    return cli_run_level(args, analyse, NULL);
}

static const cli_option options[] = {
    {"level-only", NULL, "Only the set f = 0, which needs only the regions beside it"},
    CLI_MEMORY_OPTION,
    {0}};

const cli_command cli_command_topology = {
    .name = "topology",
    .operands = "MODEL",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Find the Betti numbers of a decision boundary and its sides",
    .description = "Prints b_0 to b_(d-1), over Z/2, of the sets f < 0, f = 0 and f > 0 inside the "
                   "open domain: their components, tunnels, cavities and so on. f is the output, "
                   "or --of. With several outputs it does each class in turn, whose points are "
                   "those above the level.",
    .options = options,
    .common = CLI_LEVEL | CLI_REPORT,
    .run = run};
