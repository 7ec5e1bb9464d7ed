/* The attributes and the inputs of a node, in the forms in which operators want them. */
#include "formats/onnx/reader.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

/* By ONNX's code for the type of an attribute. */
static const char letter_of_type[] = "?fist?FI";

/* The letter that `listed` gives for the attribute, or 0. */
static char declared_type(const char *listed, const char *name)
{
    size_t length = strlen(name);
    while (*listed) {
        size_t word = strcspn(listed, ":");
        if (word == length && strncmp(listed, name, length) == 0)
            return listed[word + 1];
        listed += word + 2;
        listed += strspn(listed, " ");
    }
    return 0;
}

crease_status crease_onnx_check_attributes(const onnx_step *step)
{
    for (size_t i = 0; i < step->node->n_attribute; i++) {
        const onnx_attribute *attribute = step->node->attribute[i];
        char letter = declared_type(step->op->attributes, attribute->name);
        if (!letter)
            return crease_fail(step->err, CREASE_EUNSUPPORTED,
                               "its attribute \"%s\" is not supported", attribute->name);
        if (crease_onnx_attribute(step, attribute->name) != attribute)
            return crease_fail(step->err, CREASE_EINPUT, "its attribute \"%s\" is given twice",
                               attribute->name);
        if ((size_t)attribute->type >= sizeof letter_of_type ||
            letter_of_type[attribute->type] != letter || *attribute->reference ||
            (letter == 't' && !attribute->t))
            return crease_fail(step->err, CREASE_EINPUT, "its attribute \"%s\" has the wrong type",
                               attribute->name);
    }
    return CREASE_OK;
}

const onnx_attribute *crease_onnx_attribute(const onnx_step *step, const char *name)
{
    for (size_t i = 0; i < step->node->n_attribute; i++)
        if (strcmp(step->node->attribute[i]->name, name) == 0)
            return step->node->attribute[i];
    return NULL;
}

onnx_wire *crease_onnx_input(const onnx_step *step, size_t index)
{
    if (index >= step->node->n_input)
        return NULL;
    return crease_onnx_wire(&step->reader->wiring, step->node->input[index]);
}

const crease_value *crease_onnx_operand(const onnx_step *step, size_t index)
{
    const onnx_wire *wire = crease_onnx_input(step, index);
    return wire ? &wire->value : NULL;
}

int64_t crease_onnx_integer(const onnx_step *step, const char *name, int64_t fallback)
{
    const onnx_attribute *attribute = crease_onnx_attribute(step, name);
    return attribute ? attribute->i : fallback;
}

static crease_status set_finite(fmpq_t value, float x, const char *name, crease_error *err)
{
    if (!crease_number_set_double(value, x))
        return crease_fail(err, CREASE_EINPUT, "its attribute \"%s\" is not finite", name);
    return CREASE_OK;
}

crease_status crease_onnx_number(fmpq_t value, const onnx_step *step, const char *name,
                                 float fallback)
{
    const onnx_attribute *attribute = crease_onnx_attribute(step, name);
    return set_finite(value, attribute ? attribute->f : fallback, name, step->err);
}

crease_status crease_onnx_vector(crease_value *result, const onnx_step *step,
                                 const onnx_attribute *attribute)
{
    bool single = letter_of_type[attribute->type] == 'f';
    const float *floats = single ? &attribute->f : attribute->floats;
    crease_dims dims = {1, {single ? 1 : (slong)attribute->n_floats}};
    crease_status status = crease_lower_constant(result, step->builder, dims, NULL, step->err);
    for (slong i = 0; status == CREASE_OK && i < result->size; i++) {
        status = set_finite(result->at[i].bias, floats[i], attribute->name, step->err);
        if (status == CREASE_OK)
            status = crease_entry_pay(step->builder, result->at + i, 0, step->err);
    }
    return status;
}

crease_status crease_onnx_choice(int *index, const onnx_step *step, const char *name,
                                 const char *const *choices)
{
    const onnx_attribute *attribute = crease_onnx_attribute(step, name);
    const char *given = attribute ? attribute->s : choices[0];
    for (*index = 0; choices[*index]; ++*index)
        if (strcmp(given, choices[*index]) == 0)
            return CREASE_OK;
    return crease_fail(step->err, CREASE_EUNSUPPORTED, "its %s \"%s\" is not supported", name,
                       given);
}

crease_status crease_onnx_check_constant(const onnx_step *step, size_t index)
{
    if (crease_onnx_operand(step, index)->variable)
        return crease_fail(step->err, CREASE_EUNSUPPORTED,
                           "its input %zu depends on the network's input, but must be constant",
                           index + 1);
    return CREASE_OK;
}

crease_status crease_onnx_opset_before(bool *before, const onnx_step *step, int64_t version)
{
    *before = step->reader->model->opset < version;
    if (step->reader->model->opset == 0)
        return crease_fail(step->err, CREASE_EAMBIGUOUS,
                           "its meaning changed in opset %" PRId64 ", and the file, which may be "
                           "cut short, names no opset",
                           version);
    return CREASE_OK;
}

crease_status crease_onnx_scalar(fmpq_t value, const onnx_step *step, size_t index)
{
    const crease_value *input = crease_onnx_operand(step, index);
    if (!input)
        return CREASE_OK;
    if (input->size != 1)
        return crease_fail(step->err, CREASE_ESHAPE, "its input %zu is not one number", index + 1);
    fmpq_set(value, input->at->bias);
    return crease_onnx_check_constant(step, index);
}

static crease_status list_input(onnx_list *list, onnx_step *step, size_t index)
{
    const crease_value *input = crease_onnx_operand(step, index);
    crease_status status = crease_onnx_check_constant(step, index);
    if (status == CREASE_OK)
        status = crease_builder_spend(step->builder, 0, input->size, step->err);
    if (status != CREASE_OK)
        return status;
    assert(step->list_count < (int)(sizeof step->lists / sizeof step->lists[0]));
    int64_t *integers = crease_alloc(input->size, sizeof(int64_t));
    step->lists[step->list_count++] = integers;
    for (slong i = 0; i < input->size; i++) {
        const fmpq *entry = input->at[i].bias;
        if (!fmpz_is_one(fmpq_denref(entry)) || !fmpz_fits_si(fmpq_numref(entry)))
            return crease_fail(step->err, CREASE_EINPUT, "its input %zu must hold integers",
                               index + 1);
        integers[i] = fmpz_get_si(fmpq_numref(entry));
    }
    *list = (onnx_list){true, input->size, integers};
    return CREASE_OK;
}

crease_status crease_onnx_list(onnx_list *list, onnx_step *step, const char *name, size_t index)
{
    const onnx_attribute *attribute = name ? crease_onnx_attribute(step, name) : NULL;
    bool as_input = (index > 0 || !name) && crease_onnx_input(step, index);
    *list = (onnx_list){0};
    if (attribute && as_input)
        return crease_fail(step->err, CREASE_EINPUT,
                           "it has \"%s\" as an attribute and as an input", name);
    if (attribute)
        *list = (onnx_list){true, (slong)attribute->n_ints, attribute->ints};
    return as_input ? list_input(list, step, index) : CREASE_OK;
}

crease_status crease_onnx_dims(crease_dims *dims, onnx_list list, crease_error *err)
{
    if (list.count > CREASE_LOWER_MAX_RANK)
        return crease_fail(err, CREASE_ELIMIT, "more than the limit of %d axes",
                           CREASE_LOWER_MAX_RANK);
    *dims = (crease_dims){.rank = (int)list.count};
    for (slong k = 0; k < list.count; k++)
        dims->axis[k] = list.at[k];
    return CREASE_OK;
}

crease_status crease_onnx_shape(crease_dims *dims, onnx_step *step, size_t index)
{
    onnx_list list;
    crease_status status = crease_onnx_list(&list, step, NULL, index);
    return status == CREASE_OK ? crease_onnx_dims(dims, list, step->err) : status;
}

crease_status crease_onnx_axis(int *axis, const onnx_step *step, int64_t given, int rank)
{
    if (given < -rank || given >= rank)
        return crease_fail(step->err, CREASE_ESHAPE, "there is no axis %" PRId64 " among %d", given,
                           rank);
    *axis = (int)(given < 0 ? given + rank : given);
    step->reader->named_first_axis |= *axis == 0;
    return CREASE_OK;
}

crease_status crease_onnx_axes(crease_dims *axes, const onnx_step *step, onnx_list list, int rank)
{
    bool seen[CREASE_LOWER_MAX_RANK] = {false};
    *axes = (crease_dims){0};
    for (slong k = 0; k < (list.given ? list.count : rank); k++) {
        int axis;
        crease_status status = crease_onnx_axis(&axis, step, list.given ? list.at[k] : k, rank);
        if (status != CREASE_OK)
            return status;
        if (seen[axis])
            return crease_fail(step->err, CREASE_EINPUT, "it names axis %d twice", axis);
        seen[axis] = true;
        axes->axis[axes->rank++] = axis;
    }
    return CREASE_OK;
}
