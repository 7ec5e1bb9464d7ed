/* safetensors: the header's length in eight bytes, a JSON header, then the tensors' bytes. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/tensors/limits.h"
#include "formats/tensors/readers.h"
#include "formats/tensors/state.h"

static const char metadata_key[] = "__metadata__";

typedef struct {
    const unsigned char *begin, *end;
} span;

static crease_status parse_tensor(crease_array *array, json_t *about, span data, crease_error *err)
{
    const char *type = NULL;
    json_t *shape = NULL;
    json_int_t begin = 0, end = 0;
    if (json_unpack(about, "{s:s, s:o, s:[II!]}", "dtype", &type, "shape", &shape, "data_offsets",
                    &begin, &end) != 0 ||
        !json_is_array(shape))
        return crease_fail(err, CREASE_EINPUT, "expected a dtype, a shape and two data_offsets");
    crease_dtype dtype = CREASE_F32;
    if (!crease_dtype_named(&dtype, type))
        return crease_fail(err, CREASE_EUNSUPPORTED, "elements of type %s are not supported", type);
    *array = crease_array_scalar(dtype);
    for (size_t axis = 0; axis < json_array_size(shape); axis++) {
        json_t *length = json_array_get(shape, axis);
        if (!json_is_integer(length))
            return crease_fail(err, CREASE_EINPUT, "the shape is not a list of integers");
        crease_status status = crease_array_push_axis(array, json_integer_value(length), err);
        if (status != CREASE_OK)
            return status;
    }
    if (begin < 0 || end < begin)
        return crease_fail(err, CREASE_EINPUT, "the data_offsets are not a range");
    if (end > data.end - data.begin)
        return crease_fail(err, CREASE_EINPUT, "its bytes lie past the end: the file is cut short");
    return crease_array_attach(array, data.begin + begin, (size_t)(end - begin), false, err);
}

static int by_position(const void *a, const void *b)
{
    const span *x = a, *y = b;
    if (x->begin != y->begin)
        return x->begin < y->begin ? -1 : 1;
    return (x->end > y->end) - (x->end < y->end);
}

/* The format has the tensors tile the data, so that no bytes go unexplained. */
static crease_status check_tiling(const crease_state *state, span data, crease_error *err)
{
    span *spans = crease_alloc(state->count, sizeof(span));
    for (slong i = 0; i < state->count; i++) {
        const crease_array *array = &state->entries[i].array;
        spans[i] =
            (span){array->data, array->data + array->count * crease_dtype_size(array->dtype)};
    }
    qsort(spans, (size_t)state->count, sizeof(span), by_position);
    const unsigned char *reached = data.begin;
    slong tiled = 0;
    while (tiled < state->count && spans[tiled].begin == reached)
        reached = spans[tiled++].end;
    flint_free(spans);
    if (tiled < state->count || reached != data.end)
        return crease_fail(err, CREASE_EINPUT,
                           "the tensors overlap or leave a gap at byte %td of the data",
                           reached - data.begin);
    return CREASE_OK;
}

static crease_status add_tensor(crease_state *state, const char *name, json_t *about, span data,
                                crease_error *err)
{
    crease_array array;
    crease_status status = parse_tensor(&array, about, data, err);
    if (status != CREASE_OK)
        return crease_fail_at(err, status, "tensor %s", name);
    return crease_state_add(state, name, &array, err);
}

static crease_status add_tensors(crease_state *state, json_t *header, span data, crease_error *err)
{
    crease_status status = CREASE_OK;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(header, name,
                        value) if (status == CREASE_OK && strcmp(name, metadata_key) != 0) status =
        add_tensor(state, name, value, data, err);
    if (status == CREASE_OK)
        status = check_tiling(state, data, err);

    /* save_model stores a shared tensor once, and maps its other names to it in the metadata. */
    json_object_foreach(json_object_get(header, metadata_key), name, value)
    {
        const char *kept = json_string_value(value);
        if (kept && crease_name_is_about_activation(name) && !json_object_get(header, kept))
            crease_state_add_setting(state, name, kept);
        if (status == CREASE_OK && kept && json_object_get(header, kept) &&
            !json_object_get(header, name))
            status = add_tensor(state, name, json_object_get(header, kept), data, err);
    }
    return status;
}

crease_status crease_read_safetensors(crease_net *net, const crease_source *source,
                                      const crease_read_options *options, crease_error *err)
{
    uint64_t length = source->size < 8 ? 0 : crease_load_bits(source->bytes, 8, false);
    if (source->size < 8 || length > source->size - 8)
        return crease_fail(err, CREASE_EINPUT, "the safetensors header is cut short");
    if (length > CREASE_MAX_HEADER_BYTES)
        return crease_fail(err, CREASE_ELIMIT, "the header is larger than the limit of %d bytes",
                           CREASE_MAX_HEADER_BYTES);
    json_error_t fault;
    json_t *header =
        json_loadb((const char *)source->bytes + 8, length, JSON_REJECT_DUPLICATES, &fault);
    if (!header)
        return crease_fail(err, CREASE_EINPUT, "header, byte %d: %s", fault.position, fault.text);

    crease_state state = {0};
    span data = {source->bytes + 8 + length, source->bytes + source->size};
    crease_status status = add_tensors(&state, header, data, err);
    if (status == CREASE_OK)
        status = crease_state_to_net(net, &state, options, err);
    crease_state_clear(&state);
    json_decref(header);
    return status;
}
