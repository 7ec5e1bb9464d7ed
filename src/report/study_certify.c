/* Certificates for a table: written by the library, and judged by the separate crease-check. */
#include "report/study.h"

#include <crease/certify.h>
#include <crease/file.h>
#include <crease/read.h>

#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/memory.h"
#include "report/referee.h"

/* What a certificate is to prove, and the last verdict on it. */
typedef struct {
    crease_study *study;
    const crease_domain *domain;
    const crease_counts *counts;
    char fingerprint[65]; /* of the network that is left when the fixed inputs are substituted */
    char *path;           /* NULL if the certificate is not kept */
    bool accepted;
    crease_error why_not;
} claim;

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
        crease_error_set(&self->why_not, "crease-check rejects it: %s",
                         reason ? reason : "no reason given");
    else if (!proves_counts(report, self->counts, self->domain->box) ||
             (self->path && !holds_network(self->path, self->fingerprint)))
        crease_error_set(&self->why_not,
                         "it proves other counts, or those of another network or box");
    else
        self->accepted = true;
}

static crease_status write_certificate(FILE *stream, void *context, crease_error *err)
{
    const claim *self = context;
    const crease_net *net = self->domain->net;
    crease_counts counts;
    crease_counts_init(&counts);
    crease_status status = crease_certify(&counts, stream, net, self->domain->box, net->dim - 1,
                                          self->study->options.run, err);
    crease_counts_clear(&counts);
    return status;
}

/* Gives the verdict on a file or, without one, on a certificate that is written as it is read.
 * Only acceptance is remembered; that of a file, under the digest of its very bytes. */
static crease_status check(claim *self, FILE *certificate, crease_error *err)
{
    crease_study *study = self->study;
    const crease_study_options *options = &study->options;
    json_t *key = crease_cache_key("certificate", self->fingerprint, self->domain->box);
    if (certificate) {
        char digest[65];
        crease_stream_digest(digest, certificate, options->run);
        json_object_set_new(key, "sha256", json_string(digest));
    }
    json_t *report = crease_cache_recall(&study->cache, key);
    const bool recalled = report != NULL;
    crease_status status = CREASE_OK;
    if (crease_run_stopped(options->run))
        status = crease_fail(err, CREASE_ESTOPPED, "stopped");
    else if (!recalled && certificate)
        status = crease_referee_file(&report, certificate, options, err);
    else if (!recalled)
        status = crease_referee_stream(&report, write_certificate, self, options, err);
    if (status == CREASE_OK)
        judge(self, report);
    if (self->accepted && !recalled)
        crease_cache_store(&study->cache, key, json_incref(report));
    json_decref(report);
    json_decref(key);
    return status;
}

static crease_status check_file(claim *self, crease_error *err)
{
    FILE *certificate = fopen(self->path, "rb");
    crease_error_set(&self->why_not, "it cannot be opened");
    if (!certificate)
        return CREASE_OK;
    crease_status status = check(self, certificate, err);
    fclose(certificate);
    return status;
}

static crease_status check_or_replace_file(claim *self, crease_error *err)
{
    crease_status status = check_file(self, err);
    if (status != CREASE_OK || self->accepted)
        return status;
    if (access(self->path, F_OK) == 0)
        crease_study_warn(self->study, "%s is made anew, since %s", self->path,
                          self->why_not.message);
    crease_output *output = NULL;
    status = crease_output_open(&output, self->path, err);
    if (status == CREASE_OK)
        status = write_certificate(crease_output_stream(output), self, err);
    if (status == CREASE_OK)
        status = crease_output_commit(output, err);
    crease_output_free(output);
    return status == CREASE_OK ? check_file(self, err) : status;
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

bool crease_study_keeps_certificates(const crease_study_options *options)
{
    return options->certify && strcmp(options->certify, "-") != 0;
}

crease_status crease_study_certify(crease_study *study, crease_measurement *measurement,
                                   const crease_domain *domain, crease_error *err)
{
    claim self = {.study = study, .domain = domain, .counts = &measurement->counts};
    if (crease_study_keeps_certificates(&study->options))
        self.path = certificate_path(study->options.certify, measurement, domain->whole_box);
    crease_net_fingerprint(self.fingerprint, domain->net);
    crease_status status = self.path ? check_or_replace_file(&self, err) : check(&self, NULL, err);
    if (status == CREASE_OK && !self.accepted) {
        study->refuted = true;
        crease_study_warn(study, "%s does not certify %s: %s",
                          self.path ? self.path : "the certificate", measurement->name,
                          self.why_not.message);
    }
    measurement->certified = self.accepted;
    if (self.accepted)
        measurement->certificate = self.path;
    else
        flint_free(self.path);
    return status;
}
