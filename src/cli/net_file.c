#include "cli/net_file.h"

#include <string.h>

int cli_net_file_open(cli_sink *sink, const cli_args *args)
{
    const char *path = cli_value(args, "output");
    *sink = (cli_sink){0};
    if (!path || strcmp(path, "-") == 0)
        return CLI_DONE;
    if (!crease_path_has_extension(path, ".json"))
        return cli_fail("%s: %s writes crease's JSON format; name a .json file", path,
                        args->command->name);
    return cli_sink_open(sink, path);
}

int cli_net_file_write(cli_sink *sink, const crease_net *net)
{
    crease_error err;
    bool kept = cli_offer_net(net);
    if (!sink->stream)
        return kept ? CLI_DONE : cli_check(crease_net_write_json(stdout, net, &err), &err);
    if (crease_net_write_json(sink->stream, net, &err) != CREASE_OK)
        return cli_fail("%s: %s", sink->path, err.message);
    return cli_sink_commit(sink);
}
