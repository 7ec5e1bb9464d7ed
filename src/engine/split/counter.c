/* A worker in a shared count. board.c gives the texts. */
#include <crease/share.h>

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "engine/split/frontier.h"
#include "formats/native.h"

struct crease_counter {
    split_plan plan;
};

static crease_status plan_job(crease_counter **counter, const crease_net *net, const char *domain,
                              bool cells, crease_error *err)
{
    bool boxed = strcmp(domain, "all") != 0;
    crease_box box;
    crease_box_init(&box, net->dim);
    crease_status status = boxed ? crease_box_parse(&box, domain, err) : CREASE_OK;
    if (status == CREASE_OK && crease_box_free_inputs(&box) < net->dim)
        status = crease_fail(err, CREASE_EINPUT, "a board's job has no fixed input");
    if (status == CREASE_OK) {
        *counter = crease_alloc(1, sizeof **counter);
        status = crease_plan_init(&(*counter)->plan, net, boxed ? &box : NULL, cells, err);
    }
    if (status != CREASE_OK) {
        crease_counter_free(*counter);
        *counter = NULL;
    }
    crease_box_clear(&box);
    return status;
}

crease_status crease_counter_new(crease_counter **counter, const char *job, crease_error *err)
{
    CREASE_REQUIRE(counter, err);
    *counter = NULL;
    if (!job || strspn(job, "01") != 1 || job[1] != ' ' || !strchr(job, '\n'))
        return crease_fail(err, CREASE_EINPUT, "the text is not a board's job");
    char *text = crease_format("%s", job), *json = strchr(text, '\n');
    *json++ = 0;
    crease_net net;
    crease_net_init(&net, 0);
    crease_source source = {
        .path = "the job", .bytes = (unsigned char *)json, .size = strlen(json)};
    crease_status status = crease_read_native(&net, &source, err);
    if (status == CREASE_OK)
        status = plan_job(counter, &net, text + 2, *text == '1', err);
    crease_net_clear(&net);
    flint_free(text);
    return status;
}

void crease_counter_free(crease_counter *counter)
{
    if (counter)
        crease_plan_clear(&counter->plan);
    flint_free(counter);
}

crease_status crease_counter_obey(char **answer, crease_counter *counter, const char *order,
                                  const crease_run *run, crease_error *err)
{
    CREASE_REQUIRE(answer, err);
    *answer = NULL;
    CREASE_REQUIRE(counter && order, err);
    char *tasks = NULL;
    double seconds = (double)strtol(order, &tasks, 10) / 1000;
    split_frontier frontier;
    crease_frontier_init(&frontier, &counter->plan);
    crease_status status =
        *tasks == '\n' && crease_frontier_parse(&frontier, &counter->plan, tasks + 1)
            ? crease_frontier_advance(&frontier, &counter->plan,
                                      &(crease_count_options){.run = run}, NULL, seconds, err)
            : crease_fail(err, CREASE_EINPUT, "the order does not fit the job");
    if (status == CREASE_OK || status == CREASE_ESTOPPED)
        *answer = crease_frontier_text(&frontier);
    crease_frontier_clear(&frontier);
    return status;
}
