/* Python as the commands' host: names may stand for what a call was given, and all that a command
 * says or offers becomes one of the call's results. */
#include "python/call.h"

#include <dlfcn.h>
#include <string.h>

__attribute__((constructor)) static void observe_reads(void)
{
    crease_on_read(cli_observe_read);
}

void cli_host_message(const char *text)
{
    const size_t size = strlen(text);
    memcpy(python_result("message", (slong)size, 1), text, size);
}

crease_status cli_host_read_net(crease_net *net, const char *name,
                                const crease_read_options *options, crease_error *err)
{
    const python_items *inputs = &python_current()->inputs;
    for (slong i = 0; i < inputs->count; i++) {
        const python_item *input = inputs->at + i;
        if (strcmp(input->name, name) != 0)
            continue;
        if (!input->net)
            return crease_net_read_bytes(net, input->bytes, input->size, name, options, err);
        crease_net_copy(net, &input->net->net);
        return CREASE_OK;
    }
    return crease_net_read(net, name, options, err);
}

bool cli_offer_net(const crease_net *net)
{
    python_offer(net);
    return true;
}

void cli_offer_graph(const crease_graph *graph)
{
    int8_t *signs = python_result("signs", graph->nodes * graph->neurons, 1);
    int64_t *ends = python_result("edges", 2 * graph->edges, sizeof(int64_t));
    for (slong v = 0; v < graph->nodes; v++) {
        crease_graph_signs(signs + v * graph->neurons, graph, v);
        for (slong k = graph->start[v]; k < graph->start[v + 1]; k++) {
            if (graph->neighbour[k] < v)
                continue;
            *ends++ = v;
            *ends++ = graph->neighbour[k];
        }
    }
}

void cli_offer_mesh(const crease_mesh *mesh)
{
    const slong vertices = crease_mesh_count(mesh, CREASE_MESH_VERTICES);
    const slong facets = crease_mesh_count(mesh, CREASE_MESH_FACETS);
    const slong neurons = crease_mesh_count(mesh, CREASE_MESH_NEURONS);
    double *points = python_result("points", 3 * vertices, sizeof(double));
    if (vertices > 0)
        memcpy(points, crease_mesh_vertices(mesh), 3 * (size_t)vertices * sizeof(double));
    int64_t *start = python_result("start", facets + 1, sizeof(int64_t));
    int8_t *signs = python_result("signs", facets * neurons, 1);
    const slong *own = NULL;
    for (slong f = 0; f < facets; f++) {
        start[f + 1] = start[f] + crease_mesh_facet(&own, mesh, f);
        crease_mesh_facet_signs(signs + f * neurons, mesh, f);
    }
    int64_t *corners = python_result("corners", start[facets], sizeof(int64_t));
    for (slong f = 0; f < facets; f++)
        for (slong k = 0, count = crease_mesh_facet(&own, mesh, f); k < count; k++)
            corners[start[f] + k] = own[k];
}

const char *cli_host_file(void)
{
    static const char here = 0;
    Dl_info about;
    return dladdr(&here, &about) ? about.dli_fname : "";
}

void cli_limit_time(double seconds)
{
    python_call *call = python_current();
    pthread_mutex_lock(&call->lock);
    call->deadline = crease_seconds() + seconds;
    call->stop |= seconds <= 0;
    pthread_cond_broadcast(&call->changed);
    pthread_mutex_unlock(&call->lock);
}

void cli_answer_stop(void)
{
    python_call *call = python_current();
    if (call->stop)
        call->answered = true;
}

void cli_allow_slow_writing(void)
{
    python_current()->answered = true;
}

/* Python draws its own. */
void cli_erase_progress(void)
{
}
