/* Certificates for a table: written by the library, and judged by the separate crease-check. */
#include "cli/study.h"

#include <crease/certify.h>

#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fail.h"

#define CHECKER "crease-check"

/* The checker beside this program or, failing that, the name to look for on PATH. */
static char *checker_path(void)
{
    char *self = realpath("/proc/self/exe", NULL);
    char *beside = self ? crease_format("%s/" CHECKER, dirname(self)) : NULL;
    free(self);
    if (beside && access(beside, X_OK) == 0)
        return beside;
    flint_free(beside);
    return crease_format(CHECKER);
}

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
static int run_checker(json_t **report, FILE *certificate, const crease_run *run)
{
    FILE *output = tmpfile();
    if (!output)
        return cli_fail("cannot make a temporary file for " CHECKER "'s report");
    lseek(fileno(certificate), 0, SEEK_SET);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(certificate), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    char *words[] = {checker_path(), "-", "--json", NULL};
    pid_t child = 0;
    int failure = posix_spawnp(&child, words[0], &actions, NULL, words, environ);
    int ended = failure ? -1 : await(child, run);
    posix_spawn_file_actions_destroy(&actions);
    flint_free(words[0]);
    rewind(output);
    *report = json_loadf(output, 0, NULL);
    fclose(output);
    if (failure)
        return cli_fail("cannot run " CHECKER ", from beside crease or from PATH: %s",
                        strerror(failure));
    if (*report && WIFEXITED(ended) && WEXITSTATUS(ended) <= CLI_REFUTED)
        return WEXITSTATUS(ended);
    return crease_run_stopped(run) ? CLI_STOPPED : cli_fail(CHECKER " ended without a verdict");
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

/* CLI_REFUTED, with the reason in `why`, unless the file proves the measurement. Only acceptance is
 * remembered, under the digest of the very bytes that were accepted. */
static int check_file(cli_study *study, const char *path, const crease_measurement *measurement,
                      const crease_box *box, crease_error *why)
{
    FILE *certificate = fopen(path, "rb");
    crease_error_set(why, "it cannot be opened");
    if (!certificate)
        return CLI_REFUTED;
    char digest[65];
    crease_stream_digest(digest, certificate);
    json_t *key = crease_cache_key("certificate", measurement->fingerprint, box);
    json_object_set_new(key, "sha256", json_string(digest));
    json_t *report = crease_cache_recall(&study->cache, key);
    bool recalled = report != NULL;
    int status = recalled ? CLI_DONE : run_checker(&report, certificate, &study->args->run);
    if (status == CLI_REFUTED) {
        const char *reason = json_string_value(json_object_get(report, "reason"));
        crease_error_set(why, CHECKER " rejects it: %s", reason ? reason : "no reason given");
    } else if (status == CLI_DONE && !(proves_counts(report, &measurement->counts, box) &&
                                       holds_network(path, measurement->fingerprint))) {
        crease_error_set(why, "it proves other counts, or those of another network or box");
        status = CLI_REFUTED;
    }
    if (status == CLI_DONE && !recalled)
        crease_cache_store(&study->cache, key, json_incref(report));
    json_decref(report);
    json_decref(key);
    fclose(certificate);
    return status;
}

static int write_certificate(const char *path, const cli_model *model, const crease_run *run)
{
    cli_sink sink;
    crease_error err;
    if (cli_sink_open(&sink, path) != CLI_DONE)
        return CLI_BAD;
    crease_counts counts;
    crease_counts_init(&counts);
    int status = cli_check_file(crease_certify(&counts, sink.stream, &model->net, model->box,
                                               model->net.dim - 1, run, &err),
                                path, &err);
    if (status == CLI_DONE)
        status = cli_sink_commit(&sink);
    cli_sink_discard(&sink);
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

int cli_study_certify(cli_study *study, crease_measurement *measurement, const cli_model *model)
{
    char *path = certificate_path(cli_value(study->args, "certify"), measurement, model->box);
    crease_error why;
    int status = check_file(study, path, measurement, model->box, &why);
    if (status == CLI_REFUTED) {
        if (access(path, F_OK) == 0)
            cli_message("%s is made anew, since %s", path, why.message);
        status = write_certificate(path, model, &study->args->run);
        if (status == CLI_DONE)
            status = check_file(study, path, measurement, model->box, &why);
        if (status == CLI_REFUTED)
            cli_message("%s does not certify %s: %s", path, measurement->name, why.message);
    }
    if (status == CLI_DONE)
        measurement->certificate = path;
    else
        flint_free(path);
    return status;
}
