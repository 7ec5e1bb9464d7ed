/* The commands that only the package has, and the small ones among them. */
#include "python/call.h"

#include <limits.h>

static json_t *describe(const cli_command *command)
{
    json_t *options = json_object();
    const cli_option *option = NULL;
    for (int i = 0; (option = cli_option_at(command, i)) != NULL; i++) {
        bool of_reader = false;
        for (const cli_option *read = cli_read_options; read->name; read++)
            of_reader |= read == option;
        json_object_set_new(options, option->name,
                            json_pack("{s:s?, s:s, s:b}", "value", option->value, "help",
                                      option->help, "of_reader", of_reader));
    }
    return json_pack("{s:s?, s:s?, s:b, s:o}", "summary", command->summary, "description",
                     command->description, "report_is_output", command->common & CLI_REPORT,
                     "options", options);
}

static int run_about(const cli_args *args);

static int run_write(const cli_args *args)
{
    crease_net net;
    crease_net_init(&net, 0);
    crease_error err;
    int status = cli_read_net(&net, args, args->operands[0]);
    if (status == CLI_DONE)
        status = cli_check(crease_net_write_json(args->out, &net, &err), &err);
    crease_net_clear(&net);
    return status;
}

/* The network, with the other operands as notes of what was assumed. */
static int run_assume(const cli_args *args)
{
    crease_net net;
    crease_net_init(&net, 0);
    int status = cli_read_net(&net, args, args->operands[0]);
    for (int i = 1; i < args->operand_count; i++)
        crease_net_note(&net, CREASE_NOTE_ASSUMED, "%s", args->operands[i]);
    python_offer(&net);
    crease_net_clear(&net);
    return status;
}

static const cli_command assume = {
    .name = "assume", .min_operands = 1, .max_operands = INT_MAX, .run = run_assume};
static const cli_command about = {.name = "about", .run = run_about};
static const cli_command write_json = {
    .name = "write", .min_operands = 1, .max_operands = 1, .run = run_write};

static const cli_command *const own_commands[] = {&about,          &assume,          &write_json,
                                                  &python_check,   &python_refute,   &python_climb,
                                                  &python_outputs, &python_polygons, NULL};

/* What the package makes its signatures and its help from. */
static int run_about(const cli_args *args)
{
    json_t *commands = json_object(), *families = json_array();
    const cli_command *const *const lists[] = {cli_commands, own_commands};
    for (int k = 0; k < 2; k++)
        for (const cli_command *const *at = lists[k]; *at; at++)
            json_object_set_new(commands, (*at)->name, describe(*at));
    for (int f = 0; f < CREASE_FAMILY_END; f++)
        if (f != CREASE_FAMILIES)
            json_array_append_new(families, json_string(crease_family_name((crease_family)f)));
    cli_print_json(args,
                   json_pack("{s:s, s:o, s:o}", "version", crease_version(), "commands", commands,
                             "families", families),
                   NULL);
    return CLI_DONE;
}

const cli_command *python_find_command(const char *name)
{
    const cli_command *own = cli_find_command(own_commands, name);
    return own ? own : cli_find_command(cli_commands, name);
}
