/* What `locate` found, and its three reports. */
#ifndef CREASE_CLI_LOCATE_H
#define CREASE_CLI_LOCATE_H

#include "analysis/locate/located.h"
#include "cli/cli.h"

/* Labels beyond this many are taken for a regression's targets, and are not summarised. */
#define CLI_MAX_LABELS 1000

/* Distinct regions, and how many points led to them. */
typedef struct {
    const char *label;
    slong points;
    crease_counts counts;
} cli_group;

typedef struct {
    const crease_net *net;
    crease_located located;
    cli_group data, *labels;
    slong label_count; /* of groups in `labels` */
    slong distinct_labels;
    bool compared, complete;
    long limit; /* of the comparison, or 0 for all regions */
    cli_group searched, with_data, without_data;
} cli_location;

void cli_location_json(const cli_args *args, const cli_location *found);
void cli_location_csv(const cli_args *args, const cli_location *found);
void cli_location_text(const cli_args *args, const cli_location *found);

#endif
