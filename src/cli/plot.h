/* The kinds of `plot`. Each draws on figure, adds fields to the JSON report and returns a status.
 */
#ifndef CREASE_CLI_PLOT_H
#define CREASE_CLI_PLOT_H

#include "cli/cli.h"
#include "report/plots.h"

/* plot_regions.c */
int cli_plot_regions(crease_figure *figure, json_t *report, const cli_args *args);

/* plot_charts.c */
int cli_plot_degrees(crease_figure *figure, json_t *report, const cli_args *args);
int cli_plot_growth(crease_figure *figure, json_t *report, const cli_args *args);
int cli_plot_capacity(crease_figure *figure, json_t *report, const cli_args *args);

#endif
