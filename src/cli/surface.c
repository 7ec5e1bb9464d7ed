#include "cli/level.h"

#include <string.h>

typedef struct {
    const char *path; /* may be NULL */
    crease_mesh_write_options options;
} destination;

/* What keeps the set from being a plain manifold, and what a file then holds. */
static const struct {
    crease_mesh_number number;
    bool in_stl;
    const char *field, *meaning, *written;
} oddities[] = {{CREASE_MESH_SOLID_REGIONS, true, "solid_regions", "regions on all of which f = 0",
                 "only their boundary is meshed"},
                {CREASE_MESH_TOUCHING_FACETS, true, "touching_facets",
                 "facets with one sign of f on both sides",
                 "each is meshed once, facing either way"},
                {CREASE_MESH_SINGULAR_RIDGES, true, "singular_ridges",
                 "places where the set branches or ends", "the facets there share their vertices"},
                {CREASE_MESH_PINCHED_VERTICES, true, "pinched_vertices",
                 "vertices at which sheets touch", "each is one vertex"},
                {CREASE_MESH_LOOSE_EDGES, false, "loose_edges", "edges in no face",
                 "they are written as lines"},
                {CREASE_MESH_LOOSE_VERTICES, false, "loose_vertices", "isolated points",
                 "they are written as points"}};

static void report_count(const cli_level_job *job, const char *name, slong count)
{
    if (job->report)
        json_object_set_new(job->report, name, json_integer(count));
    else
        cli_print_line(job->args, name, "%ld", count);
}

static void report_flag(const cli_level_job *job, const char *name, bool flag)
{
    if (job->report)
        json_object_set_new(job->report, name, json_boolean(flag));
    else
        cli_print_line(job->args, name, flag ? "yes" : "no");
}

static void report_oddities(const cli_level_job *job, const crease_mesh *mesh)
{
    const destination *to = job->context;
    json_t *remarks = json_array();
    for (size_t k = 0; k < sizeof oddities / sizeof *oddities; k++) {
        const slong count = crease_mesh_count(mesh, oddities[k].number);
        json_object_set_new(job->report, oddities[k].field, json_integer(count));
        if (count == 0)
            continue;
        const bool lost = to->options.format == CREASE_STL && !oddities[k].in_stl;
        char *remark = crease_format("%s: %ld; %s", oddities[k].meaning, count,
                                     lost ? "STL leaves them out" : oddities[k].written);
        json_array_append_new(remarks, json_string(remark));
        if (!job->report)
            cli_print_line(job->args, "remark", "%s", remark);
        flint_free(remark);
    }
    json_object_set_new(job->report, "remarks", remarks);
}

static void report(const cli_level_job *job, const crease_mesh *mesh, bool complete)
{
    const bool curve = crease_mesh_count(mesh, CREASE_MESH_DIM) == 2;
    const fmpq *lower = crease_mesh_area_lower(mesh);
    const fmpq *upper = complete ? crease_mesh_area_upper(mesh) : NULL;
    report_count(job, "vertices", crease_mesh_count(mesh, CREASE_MESH_VERTICES));
    report_count(job, "edges", crease_mesh_count(mesh, CREASE_MESH_EDGES));
    if (!curve || job->report) {
        report_count(job, "faces", curve ? 0 : crease_mesh_count(mesh, CREASE_MESH_FACETS));
        cli_level_enclosure(job, "area", lower, upper);
    }
    if (curve)
        cli_level_enclosure(job, "length", lower, upper);
    if (!complete) {
        json_object_set_new(job->report, "closed", json_null());
        return;
    }
    report_count(job, "components", crease_mesh_count(mesh, CREASE_MESH_COMPONENTS));
    report_flag(job, "closed", crease_mesh_count(mesh, CREASE_MESH_OPEN_RIDGES) == 0);
    report_flag(job, "manifold", crease_mesh_is_manifold(mesh));
    report_oddities(job, mesh);
}

/* A class's file has its number before the extension. */
static char *path_for(const cli_level_job *job, const char *path)
{
    const int stem = (int)(strrchr(path, '.') - path);
    return job->class_number < 0
               ? crease_format("%s", path)
               : crease_format("%.*s-%ld%s", stem, path, job->class_number, path + stem);
}

static int mesh_into(cli_sink *sink, const cli_level_job *job)
{
    const destination *to = job->context;
    crease_mesh *mesh;
    crease_error err;
    crease_status status = crease_mesh_new(&mesh, &job->model->net, &job->options, &err);
    int result = CLI_DONE;
    if (status == CREASE_OK && sink->stream) {
        result = cli_check_file(crease_mesh_write(sink->stream, mesh, &to->options, &err),
                                sink->path, &err);
        result = result == CLI_DONE ? cli_sink_commit(sink) : result;
    }
    if (result == CLI_DONE)
        result = cli_level_begin(job, status, &err);
    if (result != CLI_BAD) {
        cli_offer_mesh(mesh);
        report(job, mesh, result == CLI_DONE);
    }
    crease_mesh_free(mesh);
    return result;
}

static int analyse(const cli_level_job *job)
{
    const destination *to = job->context;
    const cli_model *model = job->model;
    cli_sink sink = {0};
    if (!to->path)
        return mesh_into(&sink, job);
    char *path = path_for(job, to->path);
    crease_error err;
    const slong dim = model->box ? crease_box_free_inputs(model->box) : model->net.dim;
    int status = cli_check(crease_mesh_check_format(&to->options, dim, &err), &err);
    if (status == CLI_DONE)
        status = cli_sink_open(&sink, path);
    if (status == CLI_DONE)
        status = mesh_into(&sink, job);
    if (status == CLI_DONE)
        json_object_set_new(job->report, "file", crease_json_text(path));
    if (status != CLI_BAD && !job->report)
        cli_print_line(job->args, "written", "%s", status == CLI_DONE ? path : "nothing");
    cli_sink_discard(&sink);
    flint_free(path);
    return status;
}

static int run(const cli_args *args)
{
    destination to = {cli_value(args, "output"),
                      {.polygons = cli_value(args, "polygons") != NULL,
                       .regions = cli_value(args, "regions") != NULL,
                       .creases = cli_value(args, "creases") != NULL}};
    crease_error err;
    if (!to.path && (to.options.polygons || to.options.regions || to.options.creases))
        return cli_fail("--polygons, --regions and --creases say what to write; give -o FILE");
    if (to.path && crease_mesh_format_of(&to.options.format, to.path, &err) != CREASE_OK)
        return cli_fail("%s", err.message);
    return cli_run_level(args, analyse, &to);
}

static const cli_option options[] = {
    {"output", "FILE", "Write the mesh as .ply, .obj, .stl or .glb"},
    {"polygons", NULL, "Write whole polygons, not triangles (PLY, OBJ)"},
    {"regions", NULL, "Let each face carry its region's signs"},
    {"creases", NULL, "Write the creases on the surface as lines too"},
    CLI_MEMORY_OPTION,
    CLI_FLOAT_OPTION,
    {0}};

const cli_command cli_command_surface = {
    .name = "surface",
    .operands = "MODEL",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Mesh a decision boundary or a neural surface, exactly",
    .description = "Finds all of the set f = 0 in a box: polygons for three free inputs, and "
                   "curves for two. Normals point towards f > 0. f is the output, or --of. With "
                   "several outputs it does each class in turn, and -o NAME.ply writes NAME-0.ply, "
                   "NAME-1.ply and so on.",
    .options = options,
    .common = CLI_LEVEL | CLI_JSON,
    .run = run};
