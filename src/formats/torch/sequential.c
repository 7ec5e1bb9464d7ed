/* A whole Sequential of PyTorch's own modules, whose pickle says all that it computes. */
#include "formats/torch/torch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/tensors/limits.h"
#include "formats/tensors/names.h"

typedef struct {
    crease_store *store;
    crease_flow flow;
    const crease_py *module; /* the one being applied */
    const char *name;
    crease_weight parts[CREASE_PARTS];
    crease_array arrays[CREASE_PARTS][1 + CREASE_FACTORS];
} walk;

/* Takes a dict's tensors for the parts that they name. With `spare`, only for parts that are
 * missing: a plain attribute may be the stale product of a weight's factors. */
static crease_status add_parts(walk *w, const crease_py *dict, bool spare, crease_error *err)
{
    if (!dict)
        return CREASE_OK;
    crease_status status = crease_store_visit(w->store, dict, 0, err);
    for (slong i = 0;
         status == CREASE_OK && crease_py_is(dict, CREASE_PY_DICT) && i < dict->count / 2; i++) {
        const char *key = crease_py_text(dict->items[2 * i]);
        const crease_py *value = crease_py_entry(dict, i);
        if (!key || value->kind == CREASE_PY_NONE || strlen(key) > CREASE_MAX_NAME_LENGTH)
            continue;
        crease_meaning meaning = crease_name_meaning(key);
        bool is_part = meaning.layer && !*meaning.layer && meaning.use != CREASE_USE_NONE &&
                       !(spare && w->parts[meaning.part].name);
        flint_free(meaning.layer);
        crease_array *array =
            w->arrays[meaning.part] + (meaning.use == CREASE_USE_FACTOR ? 1 + meaning.factor : 0);
        if (is_part && crease_meaning_assign(w->parts, &meaning, key, array))
            status = crease_store_array(array, w->store, value, err);
        if (status != CREASE_OK)
            crease_error_locate(err, "tensor %s", key);
    }
    return status;
}

static crease_status find_parts(walk *w, crease_error *err)
{
    memset(w->parts, 0, sizeof w->parts);
    crease_status status = add_parts(w, crease_py_get(w->module, "_parameters"), false, err);
    if (status == CREASE_OK)
        status = add_parts(w, crease_py_get(w->module, "_buffers"), false, err);
    if (status == CREASE_OK)
        status = add_parts(w, w->module->state, true, err);
    for (int k = 0; status == CREASE_OK && k < CREASE_PARTS; k++) {
        const char *problem = crease_weight_settle(w->parts + k);
        if (problem)
            return crease_fail(err, CREASE_EUNSUPPORTED, "it %s", problem);
    }
    if (status == CREASE_OK && w->parts[CREASE_WEIGHT].array)
        w->flow.doubles = w->parts[CREASE_WEIGHT].array->dtype == CREASE_F64;
    return status;
}

static crease_status bad_setting(const char *key, crease_error *err)
{
    return crease_fail(err, CREASE_EUNSUPPORTED, "its setting of %s is not supported", key);
}

/* An integer attribute, which may also be a tuple with an entry for each spatial axis. */
static crease_status read_integer(slong *integer, const walk *w, const char *key, int axis,
                                  crease_error *err)
{
    const crease_py *value = crease_py_get(w->module, key);
    if (crease_py_is(value, CREASE_PY_LIST))
        value = crease_py_item(value, value->count == 1 ? 0 : axis);
    if (!value || value->kind == CREASE_PY_NONE)
        return CREASE_OK;
    if (value->kind != CREASE_PY_INT || value->integer < -CREASE_LOWER_MAX_RANK ||
        value->integer > CREASE_LOWER_MAX_ENTRIES)
        return bad_setting(key, err);
    *integer = value->integer;
    return CREASE_OK;
}

static crease_status read_axis(int *axis, const walk *w, const char *key, crease_error *err)
{
    slong given = 0, rank = w->flow.x.dims.rank;
    crease_status status = read_integer(&given, w, key, 0, err);
    *axis = (int)(given < 0 ? given + rank : given);
    return status != CREASE_OK || (*axis >= 0 && *axis < rank) ? status : bad_setting(key, err);
}

static crease_status apply_flatten(walk *w, crease_error *err)
{
    int from = 0, to = 0;
    crease_status status = read_axis(&from, w, "start_dim", err);
    if (status == CREASE_OK)
        status = read_axis(&to, w, "end_dim", err);
    return status == CREASE_OK ? crease_flow_flatten(&w->flow, from, to, err) : status;
}

static crease_status apply_unflatten(walk *w, crease_error *err)
{
    const crease_py *sizes = crease_py_get(w->module, "unflattened_size");
    crease_dims old = w->flow.x.dims, dims = {0};
    slong count = crease_py_entries(sizes);
    if (count == 0 || old.rank - 1 + count > CREASE_LOWER_MAX_RANK)
        return bad_setting("unflattened_size", err);
    int axis = 0;
    crease_status status = read_axis(&axis, w, "dim", err);
    for (int k = 0; k < old.rank; k++) {
        if (k != axis)
            dims.axis[dims.rank++] = old.axis[k];
        for (int j = 0; status == CREASE_OK && k == axis && j < count; j++)
            status = read_integer(dims.axis + dims.rank++, w, "unflattened_size", j, err);
    }
    return status == CREASE_OK ? crease_flow_reshape(&w->flow, dims, err) : status;
}

static crease_status check_rank(const walk *w, crease_error *err)
{
    const char *class = crease_module_class(w->module);
    int rank = class[strlen(class) - 2] - '0' + 2;
    if (w->flow.x.dims.rank != rank)
        return crease_fail(err, CREASE_ESHAPE, "it takes samples of %d axes, but these have %d",
                           rank - 1, w->flow.x.dims.rank - 1);
    return CREASE_OK;
}

static crease_status read_window(crease_window *window, const walk *w, crease_error *err)
{
    const char *padding = crease_py_text(crease_py_get(w->module, "padding"));
    const char *mode = crease_py_text(crease_py_get(w->module, "padding_mode"));
    if (mode && strcmp(mode, "zeros") != 0)
        return bad_setting("padding_mode", err);
    *window = crease_window_unit();
    window->ceil_mode = crease_module_number(w->module, "ceil_mode", 0) != 0;
    if (padding && strcmp(padding, "same") == 0)
        window->padding = CREASE_PAD_SAME_UPPER;
    crease_status status = check_rank(w, err);
    for (int k = 2; status == CREASE_OK && k < w->flow.x.dims.rank; k++) {
        status = read_integer(&window->axis[k].size, w, "kernel_size", k - 2, err);
        window->axis[k].stride = window->axis[k].size;
        if (status == CREASE_OK)
            status = read_integer(&window->axis[k].stride, w, "stride", k - 2, err);
        if (status == CREASE_OK)
            status = read_integer(&window->axis[k].dilation, w, "dilation", k - 2, err);
        if (status == CREASE_OK && !padding)
            status = read_integer(&window->axis[k].before, w, "padding", k - 2, err);
        window->axis[k].after = window->axis[k].before;
    }
    return status;
}

static crease_status apply_conv(walk *w, crease_error *err)
{
    crease_window window;
    slong groups = 1;
    crease_status status = read_window(&window, w, err);
    if (status == CREASE_OK)
        status = read_integer(&groups, w, "groups", 0, err);
    if (status != CREASE_OK)
        return status;
    return crease_flow_conv(&w->flow, w->parts, window, groups, CREASE_TORCH_AXES, w->name, err);
}

/* An adaptive pool is a plain one where the output's size divides the input's. */
static crease_status read_adaptive_window(crease_window *window, const walk *w, crease_error *err)
{
    *window = crease_window_unit();
    crease_status status = check_rank(w, err);
    for (int k = 2; status == CREASE_OK && k < w->flow.x.dims.rank; k++) {
        slong size = w->flow.x.dims.axis[k], outputs = size;
        status = read_integer(&outputs, w, "output_size", k - 2, err);
        if (outputs < 1 || size % outputs != 0)
            return bad_setting("output_size", err);
        window->axis[k].size = window->axis[k].stride = size / outputs;
    }
    return status;
}

static crease_status apply_pool(walk *w, bool adaptive, crease_error *err)
{
    if (crease_module_number(w->module, "divisor_override", 0) != 0)
        return bad_setting("divisor_override", err);
    bool padded = crease_module_number(w->module, "count_include_pad", 0) != 0;
    crease_pool pool = strstr(crease_module_class(w->module), "Max") ? CREASE_POOL_MAX
                       : padded                                      ? CREASE_POOL_PADDED_MEAN
                                                                     : CREASE_POOL_MEAN;
    crease_window window;
    crease_status status =
        adaptive ? read_adaptive_window(&window, w, err) : read_window(&window, w, err);
    if (status != CREASE_OK)
        return status;
    return crease_lower_pool(&w->flow.x, w->flow.builder, &w->flow.x, pool, window, w->name, err);
}

static crease_status apply_computing(walk *w, crease_module_kind kind, crease_error *err)
{
    switch (kind) {
    case CREASE_MODULE_SOFTMAX:
    case CREASE_MODULE_SQUASH:
        crease_flow_close(&w->flow, crease_module_class(w->module), w->name);
        return CREASE_OK;
    case CREASE_MODULE_LINEAR:
        return crease_flow_dense(&w->flow, w->parts, true, w->name, err);
    case CREASE_MODULE_CONV:
        return apply_conv(w, err);
    case CREASE_MODULE_NORM:
        return crease_flow_stored_norm(
            &w->flow, w->parts, crease_module_number(w->module, "eps", NAN), 1, w->name, err);
    case CREASE_MODULE_RELU:
        return crease_flow_leaky(&w->flow, crease_module_number(w->module, "negative_slope", 0),
                                 err);
    case CREASE_MODULE_PRELU:
        return crease_flow_prelu(&w->flow, w->parts + CREASE_WEIGHT, true, err);
    case CREASE_MODULE_CLIP:
        return crease_flow_clip(&w->flow, crease_module_number(w->module, "min_val", NAN),
                                crease_module_number(w->module, "max_val", NAN), err);
    default:
        return apply_pool(w, kind == CREASE_MODULE_ADAPTIVE_POOL, err);
    }
}

/* Without input_shape, the first module that fixes a width tells the input's. */
static crease_status start_input(walk *w, crease_module_kind kind, crease_error *err)
{
    const crease_array *weight = w->parts[CREASE_WEIGHT].array, *mean = w->parts[CREASE_MEAN].array;
    slong width =
        kind == CREASE_MODULE_LINEAR && weight && weight->rank == 2 ? weight->shape[1] : 0;
    if (mean && strcmp(crease_module_class(w->module), "BatchNorm1d") == 0)
        width = mean->count;
    const crease_py *sizes = crease_py_get(w->module, "unflattened_size");
    for (slong k = 0; kind == CREASE_MODULE_UNFLATTEN && k < crease_py_entries(sizes); k++) {
        slong size = 0;
        read_integer(&size, w, "unflattened_size", (int)k, NULL);
        width = FLINT_MIN((k ? width : 1) * FLINT_MAX(size, 0), CREASE_LOWER_MAX_ENTRIES);
    }
    if (width < 1)
        return crease_fail(err, CREASE_EAMBIGUOUS,
                           "the shape of its input is not stored; give one sample's, as in "
                           "`input_shape=1,8,8`");
    crease_net_note(&w->flow.builder->net, CREASE_NOTE_ASSUMED,
                    "a sample is a vector of %ld numbers; `input_shape` changes that", width);
    return crease_lower_input(&w->flow.x, w->flow.builder, (crease_dims){2, {1, width}}, err);
}

static crease_status apply_leaf(walk *w, crease_module_kind kind, crease_error *err)
{
    if (kind == CREASE_MODULE_CUSTOM || kind == CREASE_MODULE_CONTAINER)
        return crease_fail(err, CREASE_EUNSUPPORTED,
                           "its forward() is not stored; export the model to ONNX");
    if (kind == CREASE_MODULE_UNSUPPORTED || kind == CREASE_MODULE_LOSS)
        return crease_fail(err, CREASE_EUNSUPPORTED,
                           "not among the piecewise linear modules that are read; if it is "
                           "piecewise linear, export the model to ONNX");
    if ((kind == CREASE_MODULE_NORM || strstr(crease_module_class(w->module), "Dropout")) &&
        crease_module_number(w->module, "training", 0) != 0)
        crease_net_note(&w->flow.builder->net, CREASE_NOTE_ASSUMED,
                        "evaluation mode, although the module was saved in training mode");
    bool started = w->flow.x.variable;
    if (kind == CREASE_MODULE_IDENTITY || (kind == CREASE_MODULE_FLATTEN && !started))
        return CREASE_OK;
    crease_status status = find_parts(w, err);
    if (status == CREASE_OK && !started)
        status = start_input(w, kind, err);
    if (status != CREASE_OK)
        return status;
    if (kind == CREASE_MODULE_FLATTEN || kind == CREASE_MODULE_UNFLATTEN)
        return kind == CREASE_MODULE_FLATTEN ? apply_flatten(w, err) : apply_unflatten(w, err);
    status = crease_flow_require_open(&w->flow, err);
    return status == CREASE_OK ? apply_computing(w, kind, err) : status;
}

static crease_status apply_module(walk *w, const crease_py *module, const char *name, int depth,
                                  crease_error *err)
{
    crease_status status = crease_store_visit(w->store, module, depth, err);
    if (status != CREASE_OK)
        return status;
    crease_module_kind kind = crease_module_kind_of(module);
    if (crease_module_is_altered(module)) {
        status = crease_fail(err, CREASE_EUNSUPPORTED,
                             "a hook changes what it computes; export the model to ONNX");
    } else if (kind == CREASE_MODULE_SEQUENTIAL || (kind == CREASE_MODULE_CUSTOM && depth == 0)) {
        const crease_py *children = crease_py_get(module, "_modules");
        for (slong i = 0; status == CREASE_OK && i < crease_py_entries(children); i++) {
            char *inner = crease_py_path(name, children, i);
            status = apply_module(w, crease_py_entry(children, i), inner, depth + 1, err);
            flint_free(inner);
        }
        return status;
    } else {
        w->module = module;
        w->name = *name ? name : crease_module_class(module);
        status = apply_leaf(w, kind, err);
    }
    if (status != CREASE_OK)
        crease_error_locate(err, "module %s%s(%s)", name, *name ? " " : "",
                            crease_module_class(module));
    return status;
}

static crease_status start_given_input(crease_flow *flow, const char *text, crease_error *err)
{
    crease_dims dims = {1, {1}};
    char *end = NULL;
    do {
        slong size = strtol(end ? end + 1 : text, &end, 10);
        if (size < 1 || dims.rank == CREASE_LOWER_MAX_RANK || (*end && !strchr(",xX", *end)))
            return crease_fail(err, CREASE_EINPUT,
                               "`input_shape`: \"%.100s\" is not a shape such as 1,8,8", text);
        dims.axis[dims.rank++] = size;
    } while (*end);
    return crease_lower_input(&flow->x, flow->builder, dims, err);
}

crease_status crease_read_sequential(crease_net *net, crease_store *store, const crease_py *module,
                                     const char *path, const char *input_shape, crease_error *err)
{
    crease_builder builder;
    crease_builder_init(&builder);
    walk w = {.store = store, .flow.builder = &builder};
    crease_status status = input_shape ? start_given_input(&w.flow, input_shape, err) : CREASE_OK;
    if (status == CREASE_OK)
        status = apply_module(&w, module, path, 0, err);
    if (status == CREASE_OK)
        status = crease_flow_finish(net, &w.flow, err);
    crease_value_clear(&w.flow.x);
    crease_builder_clear(&builder);
    return status;
}
