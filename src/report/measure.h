/* What tables and charts need to know of one network. */
#ifndef CREASE_REPORT_MEASURE_H
#define CREASE_REPORT_MEASURE_H

#include <crease/study.h>

#include "network/domain.h"
#include "report/cache.h"

/* Unless told otherwise, a diameter gets CREASE_SEARCH_WORK / regions searches. A large graph gets
 * only the few that come before nodes are closed pair by pair, which there can take many minutes.
 */
#define CREASE_SEARCH_WORK (INT64_C(1) << 29)
#define CREASE_LARGE_GRAPH (1 << 21)
#define CREASE_FEW_SEARCHES 14

#define CREASE_STUDIED_BETTI 8

typedef struct {
    char *name;
    char fingerprint[65];
    slong dim; /* the free inputs */
    slong layers, *widths;
    slong parameters; /* non-zero weights, and a bias for each neuron and output */
    json_t *notes;    /* the reader's */
    bool rounded;     /* one of them says so */
    bool with_classes;
    crease_counts counts;
    bool has_data;
    crease_counts with_data; /* of the regions that hold data points */
    slong diameter_lower, diameter_upper;
    slong point_count;
    fmpz *near;                            /* the regions near each point, if they were counted */
    fmpq near_mean;                        /* over the points in the box */
    slong betti[3 * CREASE_STUDIED_BETTI]; /* below, on and above the level; 0 from b_d on */
    bool certified;    /* the checker has proved the regions and the average degree */
    char *certificate; /* the file from which it did, or NULL */
} crease_measurement;

/* Takes down what the network says of itself. */
void crease_measurement_init(crease_measurement *measurement, const char *name,
                             const crease_domain *domain);
void crease_measurement_clear(crease_measurement *measurement);

/* Recalls or computes the counts on that same domain and, on request, the diameter and the Betti
 * numbers. Fails as crease_graph_build does; with CREASE_ESTOPPED, the measurement is unfinished.
 */
crease_status crease_measure(crease_measurement *measurement, const crease_domain *domain,
                             const crease_study_options *options, crease_cache *cache,
                             crease_error *err);

/* Counts the regions near each point. Fails as crease_count does, and with
 * CREASE_EINPUT if no point is in the box. */
crease_status crease_measure_near(crease_measurement *measurement, const crease_domain *domain,
                                  const crease_points *points, const crease_study_options *options,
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
