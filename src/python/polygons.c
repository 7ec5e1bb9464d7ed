/* The regions of two or three free inputs as polygons, to draw: each region itself, or its sides.
 */
#include "python/call.h"

#include <string.h>

typedef struct {
    char *bytes;
    slong size, capacity;
} pile;

typedef struct {
    const crease_net *net;
    const crease_box *box;
    slong limit, regions;
    pile signs, degrees; /* of each region */
    pile owners, sizes;  /* of each polygon: its region, and its number of corners */
    pile corners;        /* in the free inputs, polygon after polygon */
} drawing;

/* The edges and the polygons of one region, as lists of its vertices. */
typedef struct {
    pile ends, sizes, members;
} faces;

static void add(pile *to, const void *bytes, size_t size)
{
    to->bytes = crease_reserve(to->bytes, &to->capacity, to->size + (slong)size, 1);
    memcpy(to->bytes + to->size, bytes, size);
    to->size += (slong)size;
}

static void add_integer(pile *to, int64_t value)
{
    add(to, &value, sizeof value);
}

static void hand_over(const char *name, pile *from)
{
    void *result = python_result(name, from->size, 1);
    if (from->size > 0)
        memcpy(result, from->bytes, (size_t)from->size);
    flint_free(from->bytes);
}

static bool note_face(void *context, const crease_face *face)
{
    faces *found = context;
    const slong *vertices = NULL;
    const slong count = crease_face_generators(&vertices, face), dim = crease_face_dim(face);
    if (dim == 1 || dim == 2)
        add(dim == 1 ? &found->ends : &found->members, vertices, (size_t)count * sizeof(slong));
    if (dim == 2)
        add(&found->sizes, &count, sizeof count);
    return true;
}

static bool are_joined(const pile *edges, slong a, slong b)
{
    const slong *ends = (const slong *)edges->bytes;
    for (slong k = 0; k < edges->size / (slong)sizeof(slong); k += 2)
        if (ends[k] == FLINT_MIN(a, b) && ends[k + 1] == FLINT_MAX(a, b))
            return true;
    return false;
}

/* Puts a polygon's vertices in the order of its boundary. */
static void go_round(slong *vertices, slong count, const pile *edges)
{
    for (slong k = 1; k + 1 < count; k++) {
        slong next = k;
        while (next + 1 < count && !are_joined(edges, vertices[k - 1], vertices[next]))
            next++;
        const slong held = vertices[k];
        vertices[k] = vertices[next];
        vertices[next] = held;
    }
}

static void add_polygons(drawing *self, const faces *found, const crease_ball *vertices)
{
    slong *members = (slong *)found->members.bytes;
    for (slong p = 0; p < found->sizes.size / (slong)sizeof(slong); p++) {
        const slong count = ((const slong *)found->sizes.bytes)[p];
        go_round(members, count, &found->ends);
        add_integer(&self->owners, self->regions);
        add_integer(&self->sizes, count);
        for (slong k = 0; k < count; k++, members++)
            for (slong j = 0; j < self->net->dim; j++)
                if (!fmpq_equal(self->box->low + j, self->box->high + j))
                    add(&self->corners, &vertices[*members * self->net->dim + j].middle,
                        sizeof(double));
    }
}

static crease_status add_region(void *context, crease_cursor *cursor, crease_error *err)
{
    drawing *self = context;
    if (self->regions == self->limit) {
        snprintf(err->message, sizeof err->message,
                 "more than %ld regions to draw; give a smaller --box, or a higher --limit",
                 self->limit);
        return CREASE_ELIMIT;
    }
    faces found = {0};
    const crease_ball *vertices = NULL;
    slong count = 0;
    crease_status status =
        crease_cursor_generators(&vertices, &count, cursor, CREASE_VERTICES, err);
    if (status == CREASE_OK)
        status = crease_cursor_faces(cursor, CREASE_FACES_ON_WALLS, note_face, &found, err);
    if (status == CREASE_OK) {
        add_polygons(self, &found, vertices);
        add(&self->signs, crease_cursor_signs(cursor), (size_t)self->net->neurons);
        add_integer(&self->degrees, crease_cursor_region(cursor)->degree);
        self->regions++;
    }
    flint_free(found.ends.bytes);
    flint_free(found.sizes.bytes);
    flint_free(found.members.bytes);
    return status;
}

static int draw(const cli_args *args, const cli_model *model)
{
    const slong dim = model->box ? crease_box_free_inputs(model->box) : model->net.dim;
    if (dim != 2 && dim != 3)
        return cli_fail("regions are drawn in two or three free inputs, and there are %ld; fix "
                        "some with --box, or take a --slice",
                        dim);
    if (!model->box)
        return cli_fail("regions are drawn inside a --box");
    drawing self = {.net = &model->net, .box = model->box, .limit = dim == 2 ? 200000 : 20000};
    if (cli_integer(&self.limit, args, "limit", 1, CREASE_MAX_DRAWN_REGIONS) != CLI_DONE)
        return CLI_BAD;
    crease_run run = args->run;
    run.threads = 1; /* the piles are shared, and the picture is far slower than the walk */
    const crease_walk_options walk = {
        .box = model->box, .run = &run, .leaf = add_region, .context = &self};
    crease_error err;
    const int status = cli_check(crease_walk(NULL, &model->net, &walk, &err), &err);
    hand_over("signs", &self.signs);
    hand_over("degrees", &self.degrees);
    hand_over("owners", &self.owners);
    hand_over("sizes", &self.sizes);
    hand_over("corners", &self.corners);
    return status;
}

static int run(const cli_args *args)
{
    cli_model model;
    int status = cli_model_load(&model, args, args->operands[0]);
    if (status == CLI_DONE)
        status = draw(args, &model);
    cli_model_clear(&model);
    return status;
}

static const cli_option options[] = {
    {"limit", "N", "Refuse more regions than N (default: 200,000 in a plane, 20,000 in space)"},
    {0}};

const cli_command python_polygons = {.name = "polygons",
                                     .min_operands = 1,
                                     .max_operands = 1,
                                     .options = options,
                                     .common = CLI_MODEL,
                                     .run = run};
