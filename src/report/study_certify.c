/* Certificates for a table: written by the library, and judged by the separate crease-check. */
#include "report/study.h"

#include <crease/certify.h>
#include <crease/file.h>
#include <crease/read.h>

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/memory.h"

#define CHECKER "crease-check"

/* What a certificate is to prove, and the last verdict on it. */
typedef struct {
    crease_study *study;
    const crease_domain *domain;
    const crease_counts *counts;
    char fingerprint[65]; /* of the network that is left when the fixed inputs are substituted */
    char *path;
    bool accepted;
    crease_error why_not;
} claim;

/* Returns the child's wait status. A stop is passed on, since a signal may reach only us. */
static int await(pid_t child, const crease_run *run)
{
    int status = -1;
    for (useconds_t pause = 500; waitpid(child, &status, WNOHANG) == 0;
         pause = FLINT_MIN(2 * pause, 50000)) {
        if (crease_run_stopped(run))
            kill(child, SIGTERM);
        usleep(pause);
    }
    return status;
}

/* Sets report to what the checker says of the certificate, which it reads from the start. */
static crease_status run_checker(json_t **report, FILE *certificate,
                                 const crease_study_options *options, crease_error *err)
{
    FILE *output = tmpfile();
    if (!output)
        return crease_fail(err, CREASE_EIO,
                           "cannot make a temporary file for " CHECKER "'s report");
    lseek(fileno(certificate), 0, SEEK_SET);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(certificate), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    char *words[] = {crease_format("%s", options->checker ? options->checker : CHECKER), "-",
                     "--json", NULL};
    pid_t child = 0;
    int failure = posix_spawnp(&child, words[0], &actions, NULL, words, environ);
    int ended = failure ? -1 : await(child, options->run);
    posix_spawn_file_actions_destroy(&actions);
    flint_free(words[0]);
    rewind(output);
    *report = json_loadf(output, 0, NULL);
    fclose(output);
    if (failure)
        return crease_fail(err, CREASE_EIO, "cannot run %s: %s",
                           options->checker ? options->checker : CHECKER " from PATH",
                           strerror(failure));
    if (*report && WIFEXITED(ended) && WEXITSTATUS(ended) <= 1) /* accepted or rejected */
        return CREASE_OK;
    return crease_run_stopped(options->run)
               ? crease_fail(err, CREASE_ESTOPPED, "stopped")
               : crease_fail(err, CREASE_EIO, CHECKER " ended without a verdict");
}

/* Whether the checker proved just what was measured, on the same domain. */
static bool proves_counts(const json_t *report, const crease_counts *counts, const crease_box *box)
{
    fmpq_t degree;
    fmpq_init(degree);
    crease_counts_average_degree(degree, counts);
    json_t *wanted = json_pack(
        "{s:b, s:o, s:o, s:o}", "accepted", true, "box", crease_box_json(box), "regions",
        crease_json_integer(counts->regions), "average_degree", crease_json_rational(degree));
    bool same = true;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(wanted, key, value)
    {
        same &= json_equal(value, json_object_get(report, key));
    }
    json_decref(wanted);
    fmpq_clear(degree);
    return same;
}

static bool holds_network(const char *path, const char *fingerprint)
{
    crease_net net;
    crease_net_init(&net, 0);
    char found[65] = "";
    if (crease_net_read(&net, path, NULL, NULL) == CREASE_OK)
        crease_net_fingerprint(found, &net);
    crease_net_clear(&net);
    return strcmp(found, fingerprint) == 0;
}

static void judge(claim *self, const json_t *report)
{
    const char *reason = json_string_value(json_object_get(report, "reason"));
    if (!json_is_true(json_object_get(report, "accepted")))
        crease_error_set(&self->why_not, CHECKER " rejects it: %s",
                         reason ? reason : "no reason given");
    else if (!proves_counts(report, self->counts, self->domain->box) ||
             !holds_network(self->path, self->fingerprint))
        crease_error_set(&self->why_not,
                         "it proves other counts, or those of another network or box");
    else
        self->accepted = true;
}

/* Gives the verdict. Only acceptance is remembered, under the digest of the very bytes that were
 * accepted. */
static crease_status check_file(claim *self, crease_error *err)
{
    FILE *certificate = fopen(self->path, "rb");
    crease_error_set(&self->why_not, "it cannot be opened");
    if (!certificate)
        return CREASE_OK;
    crease_study *study = self->study;
    char digest[65];
    crease_stream_digest(digest, certificate, study->options.run);
    json_t *key = crease_cache_key("certificate", self->fingerprint, self->domain->box);
    json_object_set_new(key, "sha256", json_string(digest));
    json_t *report = crease_cache_recall(&study->cache, key);
    bool recalled = report != NULL;
    crease_status status = crease_run_stopped(study->options.run)
                               ? crease_fail(err, CREASE_ESTOPPED, "stopped")
                           : recalled ? CREASE_OK
                                      : run_checker(&report, certificate, &study->options, err);
    if (status == CREASE_OK)
        judge(self, report);
    if (self->accepted && !recalled)
        crease_cache_store(&study->cache, key, json_incref(report));
    json_decref(report);
    json_decref(key);
    fclose(certificate);
    return status;
}

static crease_status write_certificate(const claim *self, crease_error *err)
{
    const crease_net *net = self->domain->net;
    crease_output *output = NULL;
    crease_counts counts;
    crease_counts_init(&counts);
    crease_status status = crease_output_open(&output, self->path, err);
    if (status == CREASE_OK)
        status = crease_certify(&counts, crease_output_stream(output), net, self->domain->box,
                                net->dim - 1, self->study->options.run, err);
    if (status == CREASE_OK)
        status = crease_output_commit(output, err);
    crease_output_free(output);
    crease_counts_clear(&counts);
    return status;
}

/* The model's own name, and a tag that keeps other networks and boxes from sharing the file. */
static char *certificate_path(const char *folder, const crease_measurement *measurement,
                              const crease_box *box)
{
    json_t *subject = json_pack("[s, o]", measurement->fingerprint, crease_box_json(box));
    char tag[65];
    crease_json_digest(tag, subject);
    json_decref(subject);
    char *stem = crease_measurement_stem(measurement);
    char *path = crease_format("%s/%.200s-%.12s.cert", folder, stem, tag);
    flint_free(stem);
    return path;
}

crease_status crease_study_certify(crease_study *study, crease_measurement *measurement,
                                   const crease_domain *domain, crease_error *err)
{
    claim self = {study, domain, &measurement->counts,
                  .path = certificate_path(study->options.certify, measurement, domain->whole_box)};
    crease_net_fingerprint(self.fingerprint, domain->net);
    crease_status status = check_file(&self, err);
    if (status == CREASE_OK && !self.accepted) {
        if (access(self.path, F_OK) == 0)
            crease_study_warn(study, "%s is made anew, since %s", self.path, self.why_not.message);
        status = write_certificate(&self, err);
        if (status == CREASE_OK)
            status = check_file(&self, err);
    }
    if (status == CREASE_OK && !self.accepted) {
        study->refuted = true;
        crease_study_warn(study, "%s does not certify %s: %s", self.path, measurement->name,
                          self.why_not.message);
    }
    if (self.accepted)
        measurement->certificate = self.path;
    else
        flint_free(self.path);
    return status;
}
