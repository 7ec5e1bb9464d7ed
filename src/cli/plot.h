/* The kinds of `plot`. Each reads its own options and draws, and returns an exit status. */
#ifndef CREASE_CLI_PLOT_H
#define CREASE_CLI_PLOT_H

#include "cli/study.h"

int cli_plot_regions(crease_figure **figure, const crease_figure_options *options,
                     const cli_args *args);
int cli_plot_degrees(crease_figure **figure, const crease_figure_options *options,
                     const cli_args *args);
int cli_plot_growth(crease_figure **figure, const crease_figure_options *options,
                    const cli_args *args);
int cli_plot_capacity(crease_figure **figure, const crease_figure_options *options,
                      const cli_args *args);

#endif
