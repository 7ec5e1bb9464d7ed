/* The inside of a study. */
#ifndef CREASE_REPORT_STUDY_H
#define CREASE_REPORT_STUDY_H

#include <crease/study.h>

#include "report/measure.h"

struct crease_study {
    crease_study_options options;
    crease_cache cache;
    slong count, capacity;
    crease_measurement *measurements;
    json_t *left_out;    /* the names that gave no measurement */
    json_t *first_names; /* by fingerprint */
    bool refuted;
};

void crease_study_warn(const crease_study *study, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* study_certify.c */

bool crease_study_keeps_certificates(const crease_study_options *options);

/* Makes sure that the checker accepts a certificate of the domain's network with the measured
 * counts, and says so in the measurement. If a new one does not pass, that is no failure: the study
 * is marked as refuted. */
crease_status crease_study_certify(crease_study *study, crease_measurement *measurement,
                                   const crease_domain *domain, crease_error *err);

#endif
