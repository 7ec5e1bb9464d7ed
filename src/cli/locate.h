/* What `locate` found, and its reports. */
#ifndef CREASE_CLI_LOCATE_H
#define CREASE_CLI_LOCATE_H

#include "cli/cli.h"

enum { CLI_SEARCHED, CLI_WITH_DATA, CLI_WITHOUT_DATA, CLI_COMPARED };

typedef struct {
    const crease_net *net;
    const crease_points *points;
    const crease_location *location;
    bool signs_only, compared, complete;
    crease_counts against[CLI_COMPARED];
} cli_location;

void cli_location_json(const cli_args *args, const cli_location *found);
void cli_location_text(const cli_args *args, const cli_location *found);

#endif
