/* A whole count by the split engine, with its checkpoint. docs/long-runs.md has the file format. */
#ifndef CREASE_ENGINE_SPLIT_JOB_H
#define CREASE_ENGINE_SPLIT_JOB_H

#include "engine/split/frontier.h"

typedef struct {
    split_plan plan;
    split_frontier frontier;
    split_estimate *estimate; /* NULL unless someone listens for progress */
    const char *checkpoint;
    double interval; /* seconds between checkpoints */
    char *identity;  /* lines that say which count this is */
} split_job;

/* Plans the count, and resumes or starts its checkpoint if options name one. Fails as crease_count
 * does. Close job whatever the result; it must not be moved. */
crease_status crease_job_open(split_job *job, const crease_net *net,
                              const crease_count_options *options, crease_error *err);
void crease_job_close(split_job *job);

/* Replaces the job's checkpoint, if it has one, by frontier. A finished count is worth more than
 * its checkpoint, so if frontier has no task left a failure only fills err. */
crease_status crease_job_save(const split_job *job, const split_frontier *frontier,
                              crease_error *err);

/* The split engine behind crease_count: adds to counts. */
crease_status crease_split_count(crease_counts *counts, const crease_net *net,
                                 const crease_count_options *options, crease_error *err);

#endif
