/* A program as the commands' host: names are files, and messages go to standard error. */
#include "cli/frame.h"

void cli_host_message(const char *text)
{
    cli_erase_progress();
    fputs("crease: ", stderr);
    cli_print_and_free(stderr, cli_spell_options(text));
}

crease_status cli_host_read_net(crease_net *net, const char *name,
                                const crease_read_options *options, crease_error *err)
{
    return crease_net_read(net, name, options, err);
}

bool cli_offer_net(const crease_net *net)
{
    (void)net;
    return false;
}

void cli_offer_graph(const crease_graph *graph)
{
    (void)graph;
}

void cli_offer_mesh(const crease_mesh *mesh)
{
    (void)mesh;
}

const char *cli_host_file(void)
{
    return "/proc/self/exe";
}
