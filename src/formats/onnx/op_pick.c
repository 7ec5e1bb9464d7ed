/* ONNX's operators that gather, scatter or mask single entries, by constant indices. */
#include "formats/onnx/reader.h"

#include <inttypes.h>

/* Where in the first input each entry of a gathering comes from, or of a scattering goes to. */
typedef struct {
    crease_dims data, dims; /* of the first input, and of what is gathered or scattered */
    onnx_list indices;
    int axis;    /* the first that is indexed */
    int depth;   /* how many are, by each tuple of indices */
    bool blocks; /* a tuple picks a whole block, as in GatherND; else each entry has its index */
} addressing;

static slong wrapped(const addressing *a, slong index, int axis)
{
    return a->indices.at[index] + (a->indices.at[index] < 0 ? a->data.axis[axis] : 0);
}

static slong address_of(slong entry, const void *context)
{
    const addressing *a = context;
    slong address = 0;
    if (!a->blocks) {
        for (int k = 0; k < a->data.rank; k++)
            address =
                address * a->data.axis[k] +
                (k == a->axis ? wrapped(a, entry, k) : crease_dims_position(a->dims, k, entry));
        return address;
    }
    slong block = crease_dims_product(a->data, a->axis + a->depth, a->data.rank);
    address = entry / crease_dims_product(a->dims, a->axis, a->dims.rank);
    for (int k = a->axis; k < a->axis + a->depth; k++)
        address = address * a->data.axis[k] + wrapped(a, entry / block * a->depth + k - a->axis, k);
    return address * block + entry % block;
}

static crease_status misfit(const onnx_step *step)
{
    return crease_fail(step->err, CREASE_ESHAPE, "indices of shape %s do not fit %s",
                       crease_dims_show(crease_onnx_operand(step, 1)->dims).text,
                       crease_dims_show(step->x->dims).text);
}

static crease_status address_blocks(addressing *a, const onnx_step *step)
{
    int64_t batch = crease_onnx_integer(step, "batch_dims", 0), sizes[2 * CREASE_LOWER_MAX_RANK];
    int rank = a->dims.rank - 1;
    if (batch < 0 || batch > rank || a->dims.axis[rank] < 1 ||
        a->dims.axis[rank] > a->data.rank - batch)
        return misfit(step);
    a->axis = (int)batch;
    a->depth = (int)a->dims.axis[rank];
    for (int k = 0; k < rank; k++) {
        sizes[k] = a->dims.axis[k];
        if (k < batch && sizes[k] != a->data.axis[k])
            return misfit(step);
    }
    for (int k = a->axis + a->depth; k < a->data.rank; k++)
        sizes[rank++] = a->data.axis[k];
    return crease_onnx_dims(&a->dims, (onnx_list){true, rank, sizes}, step->err);
}

static crease_status address_entries(addressing *a, const onnx_step *step)
{
    crease_status status =
        crease_onnx_axis(&a->axis, step, crease_onnx_integer(step, "axis", 0), a->data.rank);
    for (int k = 0; status == CREASE_OK && k < a->data.rank; k++)
        if (a->dims.rank != a->data.rank || (k != a->axis && a->dims.axis[k] > a->data.axis[k]))
            return misfit(step);
    return status;
}

/* The variant is 1 where tuples pick blocks. */
static crease_status read_addressing(addressing *a, onnx_step *step)
{
    *a = (addressing){.data = step->x->dims,
                      .dims = crease_onnx_operand(step, 1)->dims,
                      .depth = 1,
                      .blocks = step->op->variant};
    crease_status status = crease_onnx_list(&a->indices, step, NULL, 1);
    if (status == CREASE_OK)
        status = a->blocks ? address_blocks(a, step) : address_entries(a, step);
    for (slong i = 0; status == CREASE_OK && i < a->indices.count; i++) {
        int axis = a->axis + (int)(i % a->depth);
        if (a->indices.at[i] < -a->data.axis[axis] || a->indices.at[i] >= a->data.axis[axis])
            return crease_fail(step->err, CREASE_ESHAPE, "axis %d of %s has no position %" PRId64,
                               axis, crease_dims_show(a->data).text, a->indices.at[i]);
    }
    return status;
}

static crease_status lower_gather(onnx_step *step)
{
    addressing a;
    crease_status status = read_addressing(&a, step);
    return status == CREASE_OK ? crease_lower_pick(step->result, step->builder, step->x, a.dims,
                                                   address_of, &a, step->err)
                               : status;
}

/* Without a reduction, runtimes may write two updates of one entry in either order. */
static crease_status scatter(const onnx_step *step, const addressing *a, bool adds)
{
    const crease_value *updates = crease_onnx_operand(step, 2);
    bool *written = crease_alloc(step->x->size, sizeof(bool));
    crease_form row, sum;
    crease_form_init(&row);
    crease_form_init(&sum);
    crease_status status = CREASE_OK;
    for (slong i = 0; status == CREASE_OK && i < updates->size; i++) {
        slong address = address_of(i, a);
        crease_form *entry = step->result->at + address;
        crease_form_push(&row, 0, &(const fmpq){adds, 1});
        crease_form_push(&row, 1, &(const fmpq){1, 1});
        status = crease_entry_combine(&sum, step->builder, &row,
                                      (const crease_form[]){*entry, updates->at[i]}, step->err);
        if (status == CREASE_OK && written[address] && !adds && !crease_entry_equal(entry, &sum))
            status = crease_fail(step->err, CREASE_EAMBIGUOUS, "it writes one entry twice");
        crease_form_set(entry, &sum);
        written[address] = true;
    }
    step->result->variable |= updates->variable;
    crease_form_clear(&row);
    crease_form_clear(&sum);
    flint_free(written);
    return status;
}

static crease_status lower_scatter(onnx_step *step)
{
    static const char *const reductions[] = {"none", "add", NULL};
    int adds;
    addressing a;
    crease_status status = crease_onnx_choice(&adds, step, "reduction", reductions);
    if (status == CREASE_OK)
        status = read_addressing(&a, step);
    if (status == CREASE_OK && !crease_dims_equal(a.dims, crease_onnx_operand(step, 2)->dims))
        status = crease_fail(step->err, CREASE_ESHAPE, "its updates do not have the shape %s",
                             crease_dims_show(a.dims).text);
    if (status == CREASE_OK)
        status = crease_onnx_pass(step);
    return status == CREASE_OK ? scatter(step, &a, adds) : status;
}

static crease_status lower_where(onnx_step *step)
{
    const crease_value *mask = step->x, *yes = crease_onnx_operand(step, 1),
                       *no = crease_onnx_operand(step, 2);
    crease_dims dims;
    crease_status status = crease_onnx_check_constant(step, 0);
    if (status == CREASE_OK)
        status = crease_dims_broadcast(&dims, yes->dims, no->dims, step->err);
    if (status == CREASE_OK)
        status = crease_dims_broadcast(&dims, dims, mask->dims, step->err);
    if (status == CREASE_OK)
        status = crease_lower_constant(step->result, step->builder, dims, NULL, step->err);
    for (slong i = 0; status == CREASE_OK && i < step->result->size; i++) {
        const crease_value *from =
            fmpq_is_zero(mask->at[crease_dims_source(mask->dims, dims, i)].bias) ? no : yes;
        status = crease_entry_copy(step->result->at + i, step->builder,
                                   from->at + crease_dims_source(from->dims, dims, i), step->err);
    }
    step->result->variable = yes->variable || no->variable;
    step->out->type = crease_onnx_input(step, 1)->type;
    return status;
}

typedef struct {
    slong rows, columns;
    int64_t diagonal;
    bool upper;
} triangle;

static slong within_triangle(slong entry, const void *context)
{
    const triangle *t = context;
    slong diagonal = entry % t->columns - entry / t->columns % t->rows;
    return (t->upper ? diagonal >= t->diagonal : diagonal <= t->diagonal) ? entry : -1;
}

static crease_status lower_triangle(onnx_step *step)
{
    crease_dims dims = step->x->dims;
    onnx_list k;
    crease_status status = crease_onnx_list(&k, step, NULL, 1);
    if (status != CREASE_OK)
        return status;
    if (dims.rank < 2 || (k.given && k.count != 1))
        return crease_fail(step->err, CREASE_ESHAPE, "it needs a matrix and one diagonal");
    const triangle t = {dims.axis[dims.rank - 2], dims.axis[dims.rank - 1], k.given ? k.at[0] : 0,
                        crease_onnx_integer(step, "upper", 1)};
    return crease_lower_pick(step->result, step->builder, step->x, dims, within_triangle, &t,
                             step->err);
}

const onnx_operator crease_onnx_pick_operators[] = {
    {"GatherND", lower_gather, 1, 2, 2, "batch_dims:i", 0},
    {"GatherElements", lower_gather, 0, 2, 2, "axis:i", 0},
    {"ScatterND", lower_scatter, 1, 3, 3, "reduction:s", 0},
    {"ScatterElements", lower_scatter, 0, 3, 3, "axis:i reduction:s", 0},
    {"Where", lower_where, 0, 3, 3, "", 0},
    {"Trilu", lower_triangle, 0, 1, 2, "upper:i", 0},
    {0}};
