/* Many networks, measured for a table or a chart. See figure.h for the charts. */
#ifndef CREASE_STUDY_H
#define CREASE_STUDY_H

#include <crease/engine.h>
#include <crease/points.h>

CREASE_BEGIN_DECLS

#define CREASE_MAX_DECIMALS 30

typedef struct crease_study crease_study;

/* Zeroed options, or NULL, count regions with one thread and remember nothing. */
typedef struct {
    /* Bound each graph's diameter too. With neither limit, the searches depend on its size. */
    bool diameters;
    slong searches;
    double time_limit; /* in seconds, for each network */

    /* Find the Betti numbers too, as topology.h does. A network must then have one output. */
    bool betti;

    /* A folder in which results are remembered, for as long as crease's code stays the same. */
    const char *cache;

    /* A folder in which each network's certificate is kept, and the program that must accept it.
     * NULL is crease-check, from PATH. */
    const char *certify, *checker;

    /* If positive, count only this many regions, the nearest to each network's first point. */
    slong limit;

    const crease_run *run;

    /* Told of what is no failure but should be known, such as a network that is added twice. */
    void (*warn)(void *context, const char *message);
    void *context;

    /* If not NULL, count the regions within this distance of each point, in every coordinate, in
     * place of those that hold the points. With near_only, count nothing else: that serves networks
     * whose regions are too many to count. */
    const fmpq *near;
    bool near_only;
} crease_study_options;

/* The user's usual folder for the cache, to be released with flint_free, or NULL. */
char *crease_usual_cache(void);

/* Sets *study to a new, empty one, or to NULL on failure. It borrows what the options point to.
 * Fails with CREASE_EINPUT if they contradict each other, and with CREASE_EIO if the folder for
 * certificates cannot be made. */
crease_status crease_study_new(crease_study **study, const crease_study_options *options,
                               crease_error *err);
void crease_study_free(crease_study *study);

/* A network to measure. All but the first two fields may be left zero. */
typedef struct {
    const char *name;
    const crease_net *net;
    const crease_box *box;
    const crease_points *points; /* count the regions that hold these too */
    bool with_classes;           /* count as crease_count_classes does, and do nothing more */
} crease_subject;

/* Measures it, and keeps only the results. Fails as crease_graph_build and crease_locate do, and
 * the name is then listed as left out. If only certifying fails or is stopped, the network is in,
 * uncertified. */
crease_status crease_study_add(crease_study *study, const crease_subject *subject,
                               crease_error *err);

/* Lists a name as left out, such as that of a file that could not be read. */
void crease_study_leave_out(crease_study *study, const char *name);

/* The number of networks that are in. */
slong crease_study_count(const crease_study *study);

/* Whether a new certificate was rejected, or proved other counts than those measured. */
bool crease_study_refuted(const crease_study *study);

/* Of network k, from 0 in the order added; NULL or false if there is no such thing. What is lent is
 * valid until the next is added. */
const char *crease_study_name(const crease_study *study, slong k);
const crease_counts *crease_study_counts(const crease_study *study, slong k);
const crease_counts *crease_study_counts_with_data(const crease_study *study, slong k);
const char *crease_study_certificate(const crease_study *study, slong k); /* its path */
bool crease_study_diameter(slong *lower, slong *upper, const crease_study *study, slong k);

/* The regions near each of its points, and 0 for a point outside the box. */
const fmpz *crease_study_regions_near(const crease_study *study, slong k);

typedef enum {
    CREASE_TABLE_MARKDOWN,
    CREASE_TABLE_LATEX,
    CREASE_TABLE_CSV,
    CREASE_TABLE_JSON
} crease_table_format;

/* Zeroed options, or NULL, give Markdown with the usual columns, and a row to each architecture. */
typedef struct {
    crease_table_format format;
    /* Any of "networks,parameters,regions,degree,bounded,diameter", in any order. Also the Betti
     * numbers "b0" to "b7" of the output's zero set, and "b0_below", "b0_above" and so on of its
     * sides. */
    const char *columns;
    bool each;           /* a row for each network */
    const int *decimals; /* NULL for each column's usual number */
    const char *record;  /* how the table was made, to be noted in it */
    bool stopped;        /* mark it incomplete even if no network was left out */
    bool median;         /* the median and the range, in place of the mean and the deviation */

    /* A POSIX extended regular expression. Networks share a row only if it matches the same text in
     * their names or, if it has parentheses, if those do. */
    const char *group;
} crease_table_options;

/* Checks the options before any work, and sets *diameters to whether the study will need those.
 * Fails with CREASE_EINPUT. */
crease_status crease_table_needs(bool *diameters, const crease_table_options *options,
                                 crease_error *err);

/* Whether the options are valid and name a Betti number. */
bool crease_table_needs_betti(const crease_table_options *options);

/* Writes the table. The diameter's column is among the default ones if it was measured. Fails with
 * CREASE_EINPUT on bad options, or if the study lacks what they ask for. An error of the stream is
 * left for whoever closes it. */
crease_status crease_study_write_table(FILE *stream, const crease_study *study,
                                       const crease_table_options *options, crease_error *err);

CREASE_END_DECLS

#endif
