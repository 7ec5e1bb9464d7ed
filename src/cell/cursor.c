/* A cursor's life, and what needs no generators: signs, facets and affine functions. */
#include "cell/cursor.h"

#include <string.h>

#include <flint/fmpz_vec.h>

#include "base/fail.h"
#include "base/memory.h"

crease_status crease_scene_init(crease_scene *scene, const crease_net *net, const crease_box *box,
                                crease_error *err)
{
    *scene = (crease_scene){0};
    crease_status status = crease_domain_init(&scene->domain, net, box, err);
    crease_weights_init(&scene->weights, scene->domain.net);
    crease_weights_init(&scene->whole_weights, net);
    return status;
}

void crease_scene_clear(crease_scene *scene)
{
    crease_weights_clear(&scene->weights);
    crease_weights_clear(&scene->whole_weights);
    crease_domain_clear(&scene->domain);
}

void crease_cursor_init(crease_cursor *cursor, crease_scene *scene, int worker,
                        const crease_guide *guide, void *engine)
{
    slong dim = scene->domain.net->dim;
    *cursor = (crease_cursor){.scene = scene,
                              .worker = worker,
                              .dim = dim,
                              .walls = scene->domain.box ? 2 * dim : 1,
                              .guide = guide,
                              .engine = engine,
                              .distance = -1,
                              .top_depth = WORD_MAX};
    crease_arena_init(&cursor->empty_arena);
    crease_rows_init(&cursor->rows, &scene->weights);
    if (scene->domain.net != scene->domain.whole_net)
        crease_rows_init(&cursor->whole_rows, &scene->whole_weights);
}

void crease_cursor_clear(crease_cursor *cursor)
{
    crease_arena_clear(&cursor->empty_arena);
    crease_rows_clear(&cursor->rows);
    crease_rows_clear(&cursor->whole_rows);
    crease_solver_free(cursor->solver);
    crease_free_aligned(cursor->rounded);
    flint_free(cursor->cube);
    crease_integers_free(cursor->exact, cursor->exact_capacity);
    crease_integers_free(cursor->lineality.lines, cursor->lineality.count * (cursor->dim + 1));
    flint_free(cursor->lineality.kept);
    flint_free(cursor->parcel.words);
}

crease_ball crease_ball_from(const fmpq_t value)
{
    crease_ball ball = ball_from_wide(crease_wide_from(value));
    return (crease_ball){ball.middle, isfinite(ball.middle) ? ball.radius : INFINITY};
}

bool crease_ball_is_sharp(crease_ball ball)
{
    return ball_is_sharp(ball);
}

int crease_cursor_worker(const crease_cursor *cursor)
{
    return cursor->worker;
}

const int8_t *crease_cursor_signs(const crease_cursor *cursor)
{
    return cursor->signs;
}

slong crease_cursor_settled(const crease_cursor *cursor)
{
    return cursor->settled;
}

const int8_t *crease_cursor_known_signs(crease_cursor *cursor)
{
    if (!cursor->inner)
        return cursor->signs;
    const crease_net *net = cursor->scene->domain.net;
    const slong end = net->first[crease_net_layer_of(net, cursor->settled) + 1];
    int8_t *signs = cursor_take(cursor, net->neurons, 1);
    memcpy(signs, cursor->signs, (size_t)end);
    memset(signs + end, 0, (size_t)(net->neurons - end));
    cursor->guide->unsettled(signs, cursor->engine);
    return signs;
}

slong crease_cursor_lineage(const crease_cursor *cursor)
{
    return cursor->inner ? cursor->depth - cursor->top_depth : 0;
}

slong crease_cursor_distance(const crease_cursor *cursor)
{
    return cursor->distance;
}

const crease_region *crease_cursor_region(crease_cursor *cursor)
{
    if (cursor_lacks(cursor, KNOWN_REGION))
        cursor->guide->describe(&cursor->region, cursor->engine, cursor);
    return &cursor->region;
}

slong crease_cursor_planes(crease_cursor *cursor)
{
    return crease_cursor_region(cursor)->degree + cursor->walls;
}

void *crease_cursor_emit(crease_cursor *cursor, size_t size)
{
    return cursor->scene->emits ? crease_parcel_add(&cursor->parcel, size) : NULL;
}

crease_rows *crease_cursor_rows(crease_cursor *cursor)
{
    if (cursor_lacks(cursor, KNOWN_ROWS))
        crease_rows_set_signs(&cursor->rows, cursor->signs);
    return &cursor->rows;
}

void crease_cursor_plane_row(fmpz *row, crease_cursor *cursor, slong plane)
{
    slong wall = plane - crease_cursor_region(cursor)->degree;
    if (wall < 0) {
        slong neuron = cursor_facet_neuron(cursor, plane);
        _fmpz_vec_scalar_mul_si(row, crease_rows_exact(crease_cursor_rows(cursor), neuron),
                                cursor->dim + 1, cursor->signs[neuron]);
    } else if (cursor->scene->domain.box) {
        crease_wall_row(row, cursor->scene->domain.box, wall);
    } else {
        _fmpz_vec_zero(row, cursor->dim + 1);
        fmpz_one(row);
    }
}

/* The rows in all the inputs, fixed ones included. */
static crease_rows *whole_rows(crease_cursor *cursor)
{
    if (!cursor->whole_rows.net)
        return crease_cursor_rows(cursor);
    if (cursor_lacks(cursor, KNOWN_WHOLE_ROWS))
        crease_rows_set_signs(&cursor->whole_rows, cursor->signs);
    return &cursor->whole_rows;
}

static void exact_entry(fmpq_t entry, crease_rows *rows, slong i, slong k)
{
    const fmpz *row = crease_rows_exact(rows, i);
    fmpq_set_fmpz_frac(entry, row + k, rows->maker->unit + i);
}

static void write_exact(fmpq *row, crease_cursor *cursor, slong i)
{
    crease_rows *rows = whole_rows(cursor);
    for (slong k = 0; k <= rows->net->dim; k++)
        exact_entry(row + k, rows, i, k);
}

static void write_balls(crease_ball *row, crease_cursor *cursor, slong i)
{
    crease_rows *rows = whole_rows(cursor);
    const crease_wides *wide = crease_rows_wide(rows, i);
    for (slong k = 0; k <= rows->net->dim; k++) {
        row[k] = ball_from_wide(wide_get(wide, (size_t)k));
        if (isfinite(row[k].radius))
            continue;
        fmpq_t entry;
        fmpq_init(entry);
        exact_entry(entry, rows, i, k);
        row[k] = crease_ball_from(entry);
        fmpq_clear(entry);
    }
}

static crease_status check_output(const crease_cursor *cursor, slong output, crease_error *err)
{
    if (cursor->inner)
        return crease_fail(err, CREASE_EINPUT, "the outputs are not affine on an inner node");
    if (output < 0 || output >= cursor->scene->domain.net->outputs)
        return crease_fail(err, CREASE_EINPUT, "there is no output %ld", output);
    return CREASE_OK;
}

static crease_status check_neuron(const crease_cursor *cursor, slong neuron, crease_error *err)
{
    const crease_net *net = cursor->scene->domain.net;
    if (neuron < 0 || neuron >= net->neurons)
        return crease_fail(err, CREASE_EINPUT, "there is no neuron %ld", neuron);
    if (cursor->inner && net->first[crease_net_layer_of(net, neuron)] > cursor->settled)
        return crease_fail(err, CREASE_EINPUT, "neuron %ld is not affine on this node", neuron);
    return CREASE_OK;
}

crease_status crease_cursor_map(crease_ball *row, crease_cursor *cursor, slong output,
                                crease_error *err)
{
    crease_status status = check_output(cursor, output, err);
    if (status == CREASE_OK)
        write_balls(row, cursor, cursor->scene->domain.net->neurons + output);
    return status;
}

crease_status crease_cursor_exact_map(fmpq *row, crease_cursor *cursor, slong output,
                                      crease_error *err)
{
    crease_status status = check_output(cursor, output, err);
    if (status == CREASE_OK)
        write_exact(row, cursor, cursor->scene->domain.net->neurons + output);
    return status;
}

crease_status crease_cursor_neuron(crease_ball *row, crease_cursor *cursor, slong neuron,
                                   crease_error *err)
{
    crease_status status = check_neuron(cursor, neuron, err);
    if (status == CREASE_OK)
        write_balls(row, cursor, neuron);
    return status;
}

crease_status crease_cursor_exact_neuron(fmpq *row, crease_cursor *cursor, slong neuron,
                                         crease_error *err)
{
    crease_status status = check_neuron(cursor, neuron, err);
    if (status == CREASE_OK)
        write_exact(row, cursor, neuron);
    return status;
}
