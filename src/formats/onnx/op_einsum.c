/* ONNX's Einsum, with at most one operand that depends on the input. */
#include "formats/onnx/reader.h"

#include <string.h>

/* An index is a letter, or one of the axes that "..." stands for, counted back from LETTERS +
 * CREASE_LOWER_MAX_RANK so that they broadcast. */
static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
enum { LETTERS = sizeof letters - 1, INDICES = LETTERS + CREASE_LOWER_MAX_RANK, MAX_OPERANDS = 16 };

typedef struct {
    int operands, variable; /* the operand that may depend on the input */
    const crease_value *value[MAX_OPERANDS];
    slong stride[MAX_OPERANDS][INDICES]; /* of each index in each operand; 0 if it is not there */
    slong length[INDICES], uses[INDICES];
    crease_dims kept; /* the indices of the result */
    int summed[INDICES], summed_count;
    slong terms;
} contraction;

static crease_status misfit(const onnx_step *step)
{
    return crease_fail(step->err, CREASE_ESHAPE, "its equation \"%.100s\" does not fit its inputs",
                       crease_onnx_attribute(step, "equation")->s);
}

/* Reads the indices up to the next comma or arrow. "..." stands for `dots` axes. */
static bool read_indices(crease_dims *indices, const char **at, slong dots)
{
    *indices = (crease_dims){0};
    for (bool dotted = false; **at && **at != ',' && **at != '-'; ++*at) {
        const char *letter = strchr(letters, **at);
        slong count = letter ? 1 : 0, first = letter ? letter - letters : INDICES - dots;
        if (!dotted && strncmp(*at, "...", 3) == 0) {
            dotted = true;
            count = dots;
            *at += 2;
        } else if (!letter && **at != ' ') {
            return false;
        }
        if (count > CREASE_LOWER_MAX_RANK - indices->rank)
            return false;
        for (slong k = 0; k < count; k++)
            indices->axis[indices->rank++] = first + k;
    }
    return true;
}

static bool read_operand(contraction *c, int operand, const char **at)
{
    crease_dims dims = c->value[operand]->dims, indices;
    const char *start = *at;
    if (!read_indices(&indices, &start, 0) || indices.rank > dims.rank ||
        !read_indices(&indices, at, dims.rank - indices.rank) || indices.rank != dims.rank)
        return false;
    for (int k = 0; k < dims.rank; k++) {
        slong index = indices.axis[k], *length = c->length + index;
        if (c->uses[index]++ == 0 || *length == 1)
            *length = dims.axis[k];
        if (dims.axis[k] != 1 && dims.axis[k] != *length)
            return false;
        if (dims.axis[k] != 1)
            c->stride[operand][index] += crease_dims_product(dims, k + 1, dims.rank);
    }
    return true;
}

/* Without an arrow, the result has the axes of "..." and then the letters that occur once. */
static bool read_result(contraction *c, const char *at)
{
    slong dots = 0;
    while (dots < CREASE_LOWER_MAX_RANK && c->uses[INDICES - 1 - dots] > 0)
        dots++;
    char implied[LETTERS + 6] = "->...";
    for (int index = 0; index < LETTERS; index++)
        if (c->uses[index] == 1)
            implied[strlen(implied)] = letters[index];
    const char *rest = *at ? at : implied;
    if (strncmp(rest, "->", 2) != 0)
        return false;
    rest += 2;
    if (!read_indices(&c->kept, &rest, dots) || *rest)
        return false;
    for (int k = 0; k < c->kept.rank; k++) {
        if (c->uses[c->kept.axis[k]] == 0)
            return false;
        c->uses[c->kept.axis[k]] = 0;
    }
    return true;
}

static crease_status read_contraction(contraction *c, const onnx_step *step)
{
    const onnx_attribute *equation = crease_onnx_attribute(step, "equation");
    if (!equation)
        return crease_fail(step->err, CREASE_EINPUT, "its attribute \"equation\" is missing");
    const char *at = equation->s;
    c->operands = (int)step->node->n_input;
    for (int k = 0; k < c->operands; k++) {
        c->value[k] = crease_onnx_operand(step, (size_t)k);
        if (!c->value[k] || (k > 0 && *at++ != ',') || !read_operand(c, k, &at))
            return misfit(step);
        if (k > 0 && c->value[k]->variable && c->value[c->variable]->variable)
            return crease_fail(step->err, CREASE_EUNSUPPORTED,
                               "two factors depend on the input, so it is not linear");
        c->variable = c->value[k]->variable ? k : c->variable;
    }
    if (!read_result(c, at))
        return misfit(step);
    crease_status status = CREASE_OK;
    c->terms = 1;
    for (int index = 0; status == CREASE_OK && index < INDICES; index++) {
        if (c->uses[index] == 0)
            continue;
        c->summed[c->summed_count++] = index;
        status =
            crease_dims_size(&c->terms, (crease_dims){2, {c->terms, c->length[index]}}, step->err);
    }
    return status;
}

/* The entry of an operand in one term of one entry of the result. */
static const crease_form *factor(const contraction *c, int operand, slong entry, slong term)
{
    slong offset = 0;
    for (int k = c->kept.rank - 1; k >= 0; k--) {
        offset += entry % c->length[c->kept.axis[k]] * c->stride[operand][c->kept.axis[k]];
        entry /= c->length[c->kept.axis[k]];
    }
    for (int k = 0; k < c->summed_count; k++) {
        offset += term % c->length[c->summed[k]] * c->stride[operand][c->summed[k]];
        term /= c->length[c->summed[k]];
    }
    return c->value[operand]->at + offset;
}

static crease_status contract(const onnx_step *step, const contraction *c)
{
    crease_form row, *borrowed = crease_alloc(c->terms, sizeof(crease_form));
    crease_form_init(&row);
    fmpq_t weight;
    fmpq_init(weight);
    crease_status status = CREASE_OK;
    for (slong i = 0; status == CREASE_OK && i < step->result->size; i++) {
        slong bytes = 0;
        for (slong term = 0; status == CREASE_OK && term < c->terms; term++) {
            borrowed[term] = *factor(c, c->variable, i, term);
            fmpq_one(weight);
            for (int k = 0; k < c->operands; k++)
                if (k != c->variable)
                    fmpq_mul(weight, weight, factor(c, k, i, term)->bias);
            crease_form_push(&row, term, weight);
            slong size = crease_number_bytes(weight);
            status = crease_builder_spend(step->builder, size, size / 16, step->err);
            bytes += status == CREASE_OK ? size : 0;
        }
        step->builder->bytes_left += bytes;
        if (status == CREASE_OK)
            status = crease_entry_combine(step->result->at + i, step->builder, &row, borrowed,
                                          step->err);
    }
    fmpq_clear(weight);
    crease_form_clear(&row);
    flint_free(borrowed);
    return status;
}

static crease_status lower_einsum(onnx_step *step)
{
    contraction c = {0};
    crease_status status = read_contraction(&c, step);
    if (status != CREASE_OK)
        return status;
    crease_dims dims = c.kept;
    for (int k = 0; k < dims.rank; k++)
        dims.axis[k] = c.length[c.kept.axis[k]];
    slong scratch = c.terms * (slong)sizeof(crease_form);
    status = crease_lower_constant(step->result, step->builder, dims, NULL, step->err);
    if (status == CREASE_OK)
        status = crease_builder_spend(step->builder, scratch,
                                      step->result->size * c.terms * c.operands, step->err);
    if (status != CREASE_OK)
        return status;
    step->result->variable = c.value[c.variable]->variable;
    status = contract(step, &c);
    step->builder->bytes_left += scratch;
    return status;
}

const onnx_operator crease_onnx_einsum_operators[] = {
    {"Einsum", lower_einsum, 0, 1, MAX_OPERANDS, "equation:s", ONNX_WEIGHTS}, {0}};
