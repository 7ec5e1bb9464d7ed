#include "engine/split/job.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "engine/counts.h"

static const char magic[] = "crease-checkpoint ", version[] = "1\n";
enum { SEAL_LENGTH = sizeof "sha256 \n" - 1 + 64, MAX_CHECKPOINT_BYTES = 1 << 30 };

static char *make_identity(const crease_net *net, const crease_count_options *options)
{
    char *domain = crease_box_text(options->box);
    char fingerprint[65];
    crease_net_fingerprint(fingerprint, net);
    char *identity = crease_format("network %s\ndomain %s\ncounting %s\n", fingerprint, domain,
                                   options->cells ? "cells" : "regions");
    flint_free(domain);
    return identity;
}

static void make_seal(char seal[SEAL_LENGTH + 1], const char *text, size_t length)
{
    char digest[65];
    crease_digest(digest, text, length);
    snprintf(seal, SEAL_LENGTH + 1, "sha256 %s\n", digest);
}

static crease_status write_checkpoint(const split_job *job, const split_frontier *frontier,
                                      crease_error *err)
{
    crease_output *output = NULL;
    crease_status status = crease_output_open(&output, job->checkpoint, err);
    if (status != CREASE_OK)
        return status;
    char *state = crease_frontier_text(frontier), seal[SEAL_LENGTH + 1];
    char *text = crease_format("%s%s%s%s", magic, version, job->identity, state);
    make_seal(seal, text, strlen(text));
    fputs(text, crease_output_stream(output));
    fputs(seal, crease_output_stream(output));
    flint_free(state);
    flint_free(text);
    status = crease_output_commit(output, err);
    crease_output_free(output);
    return status;
}

crease_status crease_job_save(const split_job *job, const split_frontier *frontier,
                              crease_error *err)
{
    crease_status status = job->checkpoint ? write_checkpoint(job, frontier, err) : CREASE_OK;
    return frontier->count == 0 ? CREASE_OK : status;
}

/* Returns what is wrong with a checkpoint's text, or NULL after adding it to the frontier. */
static const char *resume_from(split_job *job, char *text, size_t size)
{
    static const char *const differences[] = {
        "the checkpoint belongs to another network, or to other options that change it",
        "the checkpoint belongs to another `box`",
        "the checkpoint differs in whether `cells` was given"};
    static const char damaged[] = "the checkpoint is damaged; remove it to start again";
    if (strncmp(text, magic, strlen(magic)) != 0)
        return "not a checkpoint, or a damaged one; name another file";
    char seal[SEAL_LENGTH + 1];
    size_t sealed = size > SEAL_LENGTH ? size - SEAL_LENGTH : 0;
    make_seal(seal, text, sealed);
    if (strlen(text) != size || strcmp(text + sealed, seal) != 0)
        return damaged;
    text[sealed] = 0;
    const char *at = text + strlen(magic), *line = job->identity;
    if (strncmp(at, version, strlen(version)) != 0)
        return "the checkpoint's format is newer than this release";
    at += strlen(version);
    for (int k = 0; k < 3; k++) {
        size_t length = strcspn(line, "\n") + 1;
        if (strncmp(at, line, length) != 0)
            return differences[k];
        at += length;
        line += length;
    }
    return crease_frontier_parse(&job->frontier, &job->plan, at) ? NULL : damaged;
}

static crease_status resume(split_job *job, crease_error *err)
{
    crease_source source;
    crease_status status = crease_source_read(&source, job->checkpoint, MAX_CHECKPOINT_BYTES, err);
    const char *fault = status ? NULL : resume_from(job, (char *)source.bytes, source.size);
    crease_source_clear(&source);
    return fault ? crease_fail(err, CREASE_EINPUT, "%s: %s", job->checkpoint, fault) : status;
}

crease_status crease_job_open(split_job *job, const crease_net *net,
                              const crease_count_options *options, crease_error *err)
{
    *job = (split_job){.checkpoint = options->checkpoint, .interval = INFINITY};
    crease_status status = crease_plan_init(&job->plan, net, options->box, options->cells, err);
    crease_frontier_init(&job->frontier, &job->plan);
    if (status != CREASE_OK)
        return status;
    if (options->run && options->run->progress)
        job->estimate = crease_estimate_new(&job->plan);
    if (job->checkpoint) {
        CREASE_REQUIRE(options->checkpoint_seconds >= 0, err);
        job->interval = options->checkpoint_seconds > 0 ? options->checkpoint_seconds
                                                        : CREASE_CHECKPOINT_SECONDS;
        job->identity = make_identity(net, options);
        if (access(job->checkpoint, F_OK) == 0)
            return resume(job, err);
    }
    crease_frontier_start(&job->frontier, &job->plan);
    return crease_job_save(job, &job->frontier, err);
}

void crease_job_close(split_job *job)
{
    flint_free(job->identity);
    crease_estimate_free(job->estimate);
    crease_frontier_clear(&job->frontier);
    crease_plan_clear(&job->plan);
}

crease_status crease_split_count(crease_counts *counts, const crease_net *net,
                                 const crease_count_options *options, crease_error *err)
{
    split_job job;
    crease_status status = crease_job_open(&job, net, options, err);
    while (status == CREASE_OK && job.frontier.count > 0) {
        status = crease_frontier_advance(&job.frontier, &job.plan, options, job.estimate,
                                         job.interval, err);
        if (status == CREASE_OK || status == CREASE_ESTOPPED) {
            crease_status saved = crease_job_save(&job, &job.frontier, err);
            status = saved == CREASE_OK ? status : saved;
        }
    }
    crease_counts_add(counts, &job.frontier.counts);
    crease_job_close(&job);
    return status;
}
