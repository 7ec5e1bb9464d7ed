/* What tables and charts need to know of one network. */
#ifndef CREASE_REPORT_MEASURE_H
#define CREASE_REPORT_MEASURE_H

#include <crease/engine.h>

#include "report/cache.h"

/* Unless told otherwise, a diameter gets CREASE_SEARCH_WORK / regions searches. A large graph gets
 * only the few that come before nodes are closed pair by pair, which there can take many minutes.
 */
#define CREASE_SEARCH_WORK (INT64_C(1) << 29)
#define CREASE_LARGE_GRAPH (1 << 21)
#define CREASE_FEW_SEARCHES 14

typedef struct {
    char *name;
    char fingerprint[65];
    slong dim, layers, *widths;
    json_t *notes; /* the reader's */
    bool rounded;  /* one of them says so */
    crease_counts counts;
    crease_counts with_data; /* of the regions that hold data points, if any were given */
    slong diameter_lower, diameter_upper;
    char *certificate; /* the file that proves the regions and the average degree, or NULL */
} crease_measurement;

typedef struct {
    bool diameter;
    slong searches;    /* 0 for the default or, with a time limit, for any number */
    double time_limit; /* for the diameter; 0 for none */
    crease_cache *cache;
    const crease_run *run;
} crease_measure_options;

/* Takes down what net says of itself. */
void crease_measurement_init(crease_measurement *measurement, const char *name,
                             const crease_net *net);
void crease_measurement_clear(crease_measurement *measurement);

/* Recalls or computes the counts of that same net and, on request, its diameter. Fails as
 * crease_graph_build does; with CREASE_ESTOPPED, the measurement is unfinished. */
crease_status crease_measure(crease_measurement *measurement, const crease_net *net,
                             const crease_box *box, const crease_measure_options *options,
                             crease_error *err);

/* Orders architectures by inputs, then depth, then widths. Zero means the same one. */
int crease_compare_architectures(const crease_measurement *a, const crease_measurement *b);

/* The caller frees each of these texts with flint_free. */

/* The hidden widths as "16, 8" or, if all are equal, with `times` as in "4 x 16". */
char *crease_hidden_text(const crease_measurement *measurement, const char *times);

/* For a figure: "d = 2, hidden 16, 8". */
char *crease_architecture_text(const crease_measurement *measurement);

/* The file's name without its folder and extension. */
char *crease_measurement_stem(const crease_measurement *measurement);

#endif
