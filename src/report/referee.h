/* crease-check, run as a process of its own on one certificate. */
#ifndef CREASE_REPORT_REFEREE_H
#define CREASE_REPORT_REFEREE_H

#include <crease/json.h>
#include <crease/study.h>

/* Writes a whole certificate to stream. */
typedef crease_status crease_certificate_writer(FILE *stream, void *context, crease_error *err);

/* Each sets *report to the checker's JSON, whether it accepts or rejects. The caller releases that
 * whatever the result. They fail with CREASE_EIO if there is no verdict, and with CREASE_ESTOPPED.
 * The first gives the checker a file from its start, and the second what `write` writes. */
crease_status crease_referee_file(json_t **report, FILE *certificate,
                                  const crease_study_options *options, crease_error *err);
crease_status crease_referee_stream(json_t **report, crease_certificate_writer *write,
                                    void *context, const crease_study_options *options,
                                    crease_error *err);

#endif
