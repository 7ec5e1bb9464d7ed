/* Tensors, from the calls with which a pickle would rebuild them. */
#include "formats/torch/torch.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/npy.h"

static const struct {
    const char *name;
    crease_dtype dtype;
} storages[] = {{"torch.HalfStorage", CREASE_F16},  {"torch.BFloat16Storage", CREASE_BF16},
                {"torch.FloatStorage", CREASE_F32}, {"torch.DoubleStorage", CREASE_F64},
                {"torch.CharStorage", CREASE_I8},   {"torch.ShortStorage", CREASE_I16},
                {"torch.IntStorage", CREASE_I32},   {"torch.LongStorage", CREASE_I64},
                {"torch.ByteStorage", CREASE_U8},   {"torch.BoolStorage", CREASE_BOOL}};

static bool calls(const crease_py *value, const char *name)
{
    return strcmp(crease_py_callee(value), name) == 0;
}

static bool calls_numpy(const crease_py *value, const char *function)
{
    const char *callee = crease_py_callee(value);
    return strncmp(callee, "numpy.", strlen("numpy.")) == 0 &&
           strcmp(strrchr(callee, '.') + 1, function) == 0;
}

static const crease_py *objects_in(const crease_py *value)
{
    const crease_py *data =
        calls_numpy(value, "_reconstruct") ? crease_py_item(value->state, 4) : NULL;
    return crease_py_is(data, CREASE_PY_LIST) ? data : NULL;
}

/* Its own forward() is the compiled one, but a hook on it is the user's. */
static const crease_py *compiled_in(const crease_py *value)
{
    if (!calls(value, "torch._dynamo.eval_frame.OptimizedModule") ||
        crease_py_entries(crease_py_get(value, "_forward_hooks")) > 0 ||
        crease_py_entries(crease_py_get(value, "_forward_pre_hooks")) > 0)
        return NULL;
    const crease_py *module = crease_py_item(value->arguments, 0);
    return module ? module : crease_py_get(crease_py_get(value, "_modules"), "_orig_mod");
}

/* Before PyTorch 0.4.1 a Parameter or a Variable was a call of its class. */
static bool is_old_parameter(const crease_py *value)
{
    return calls(value, "torch.nn.parameter.Parameter") ||
           calls(value, "torch.autograd.variable.Variable");
}

const crease_py *crease_py_unwrap(const crease_py *value)
{
    if (compiled_in(value))
        return compiled_in(value);
    const crease_py *objects = objects_in(value);
    if (!objects)
        return value;
    bool scalar = crease_py_entries(crease_py_item(value->state, 1)) == 0;
    return scalar && objects->count == 1 ? objects->items[0] : objects;
}

bool crease_py_is_tensor(const crease_py *value)
{
    const char *callee = crease_py_callee(value);
    return (strncmp(callee, "torch.", strlen("torch.")) == 0 && strstr(callee, "._rebuild_")) ||
           is_old_parameter(value) || calls_numpy(value, "_frombuffer") ||
           (calls_numpy(value, "_reconstruct") && !objects_in(value));
}

static crease_status malformed(crease_error *err)
{
    return crease_fail(err, CREASE_EINPUT, "its description is malformed");
}

static crease_status read_shape(crease_array *array, const crease_py *shape, crease_error *err)
{
    crease_status status = crease_py_is(shape, CREASE_PY_LIST) ? CREASE_OK : malformed(err);
    for (slong k = 0; status == CREASE_OK && k < shape->count; k++)
        status = crease_py_is(shape->items[k], CREASE_PY_INT)
                     ? crease_array_push_axis(array, shape->items[k]->integer, err)
                     : malformed(err);
    return status;
}

/* A persistent id is ("storage", class, key, device, elements), and in the old container a view. */
static bool storage_dtype(crease_dtype *dtype, const crease_py *id)
{
    const crease_py *class = crease_py_item(id, 1);
    if (!crease_py_is(class, CREASE_PY_NAME))
        return false;
    for (size_t k = 0; k < sizeof storages / sizeof storages[0]; k++)
        if (strcmp(class->text, storages[k].name) == 0) {
            *dtype = storages[k].dtype;
            return true;
        }
    return false;
}

size_t crease_storage_element_size(const crease_py *id)
{
    crease_dtype dtype = CREASE_F32;
    return storage_dtype(&dtype, id) ? crease_dtype_size(dtype) : 0;
}

static crease_status find_storage(crease_source *bytes, crease_store *store, const char *key,
                                  crease_error *err)
{
    json_int_t offset = 0, size = 0;
    if (store->archive) {
        const crease_source *member = NULL;
        char *name = crease_format("%s/data/%.100s", store->folder, key);
        crease_status status = crease_archive_read(&member, store->archive, name, err);
        flint_free(name);
        if (status == CREASE_OK)
            *bytes = *member;
        return status;
    }
    if (json_unpack(json_object_get(store->extents, key), "[II]", &offset, &size) != 0)
        return crease_fail(err, CREASE_EINPUT, "its storage is not in the file");
    *bytes = (crease_source){.bytes = store->source->bytes + offset, .size = (size_t)size};
    return CREASE_OK;
}

static crease_status read_view(crease_array *array, const crease_source *storage,
                               const crease_py *offset, const crease_py *strides, crease_error *err)
{
    if (!crease_py_is(offset, CREASE_PY_INT) || !crease_py_is(strides, CREASE_PY_LIST) ||
        strides->count != array->rank)
        return malformed(err);
    if (array->count == 0)
        return CREASE_OK;
    slong width = (slong)crease_dtype_size(array->dtype), elements = (slong)storage->size / width;
    slong room = offset->integer < 0 ? -1 : elements - 1 - offset->integer;
    for (int k = 0; room >= 0 && k < array->rank; k++) {
        if (!crease_py_is(strides->items[k], CREASE_PY_INT) || strides->items[k]->integer < 0)
            return malformed(err);
        array->stride[k] = array->shape[k] > 1 ? strides->items[k]->integer : 0;
        room = array->stride[k] > room ? -1 : room - array->stride[k] * (array->shape[k] - 1);
    }
    /* A view may repeat elements, but a few bytes must not stand for a huge tensor. */
    if (room < 0 || array->count > FLINT_MAX(elements, 1 << 12))
        return crease_fail(err, CREASE_EINPUT, "it is larger than its storage of %ld elements",
                           elements);
    array->data = storage->bytes + offset->integer * width;
    return CREASE_OK;
}

/* The arguments are (storage, offset, shape, strides, requires_grad, hooks, flags). */
static crease_status read_torch(crease_array *array, crease_store *store,
                                const crease_py *arguments, crease_error *err)
{
    const crease_py *stored = crease_py_item(arguments, 0);
    const crease_py *id = crease_py_is(stored, CREASE_PY_STORED) ? stored->arguments : NULL;
    const char *key = crease_py_text(crease_py_item(id, 2));
    crease_dtype dtype = CREASE_F32;
    if (!key)
        return malformed(err);
    if (!storage_dtype(&dtype, id))
        return crease_fail(err, CREASE_EUNSUPPORTED, "its elements are of a type that is not read");
    if (crease_py_entries(crease_py_item(id, 5)) || crease_py_entries(crease_py_item(arguments, 6)))
        return crease_fail(
            err, CREASE_EUNSUPPORTED,
            "it is a lazily negated tensor or a view of a storage; save its clone()");
    *array = crease_array_scalar(dtype);
    array->big_endian = store->big_endian;
    crease_source storage = {0};
    crease_status status = read_shape(array, crease_py_item(arguments, 2), err);
    if (status == CREASE_OK)
        status = find_storage(&storage, store, key, err);
    if (status != CREASE_OK)
        return status;
    return read_view(array, &storage, crease_py_item(arguments, 1), crease_py_item(arguments, 3),
                     err);
}

/* Protocol 2 has no bytes, and writes them as text to be encoded in Latin-1. */
static crease_py decode_latin1(crease_store *store, const crease_py *text)
{
    char *bytes = crease_state_buffer(store->state, text->size);
    size_t size = 0;
    for (size_t i = 0; i < text->size; i++, size++) {
        unsigned lead = (unsigned char)text->text[i];
        bytes[size] = (char)(lead < 0x80 ? lead : lead << 6 | (text->text[++i] & 0x3F));
    }

    return (crease_py){.kind = CREASE_PY_BYTES, .text = bytes, .size = size};
}

/* The state of _reconstruct is (version, shape, dtype, is_fortran, data), and the arguments of
 * _frombuffer are (data, dtype, shape, order). */
static crease_status read_numpy(crease_array *array, crease_store *store, const crease_py *value,
                                crease_error *err)
{
    bool buffer = calls_numpy(value, "_frombuffer");
    const crease_py *parts = buffer ? value->arguments : value->state;
    const crease_py *type = crease_py_item(parts, buffer ? 1 : 2),
                    *order = crease_py_item(parts, 3);
    const crease_py *data = crease_py_item(parts, buffer ? 0 : 4);
    if (!data || !order || !calls_numpy(type, "dtype"))
        return malformed(err);
    const char *kind = crease_py_text(crease_py_item(type->arguments, 0));
    const char *endian = crease_py_text(crease_py_item(type->state, 1));
    const char *letter = crease_py_text(order);
    crease_py bytes = *data;
    if (calls(data, "_codecs.encode") && crease_py_text(crease_py_item(data->arguments, 0))) {
        store->steps += (slong)data->arguments->items[0]->size / 16;
        if (crease_store_visit(store, data, 0, err) != CREASE_OK)
            return CREASE_ELIMIT;
        bytes = decode_latin1(store, data->arguments->items[0]);
    }
    if (!kind || !endian || (bytes.kind != CREASE_PY_BYTES && bytes.kind != CREASE_PY_TEXT) ||
        (letter ? *letter != 'C' && *letter != 'F' : order->kind != CREASE_PY_INT))
        return malformed(err);

    char code[32];
    snprintf(code, sizeof code, "%.1s%.20s", endian, kind);
    *array = crease_array_scalar(CREASE_F64);
    crease_status status = crease_npy_type(array, code, err);
    if (status == CREASE_OK)
        status = read_shape(array, crease_py_item(parts, buffer ? 2 : 1), err);
    if (status != CREASE_OK)
        return status;
    return crease_array_attach(array, (const unsigned char *)bytes.text, bytes.size,
                               letter ? *letter == 'F' : order->integer != 0, err);
}

crease_status crease_store_array(crease_array *array, crease_store *store, const crease_py *tensor,
                                 crease_error *err)
{
    if (calls(tensor, "torch._utils._rebuild_parameter") ||
        calls(tensor, "torch._utils._rebuild_parameter_with_state"))
        tensor = crease_py_item(tensor->arguments, 0);
    else if (is_old_parameter(tensor))
        tensor = crease_py_item(tensor->arguments->count ? tensor->arguments : tensor->state, 0);
    if (calls(tensor, "torch._utils._rebuild_tensor") ||
        calls(tensor, "torch._utils._rebuild_tensor_v2"))
        return read_torch(array, store, tensor->arguments, err);
    if (calls_numpy(tensor, "_reconstruct") || calls_numpy(tensor, "_frombuffer"))
        return read_numpy(array, store, tensor, err);

    /* A tensor with attributes of its own: (function, class, arguments, attributes). */
    if (calls(tensor, "torch._tensor._rebuild_from_type_v2")) {
        const crease_py *class = crease_py_item(tensor->arguments, 1);
        if (crease_py_is(class, CREASE_PY_NAME) && strcmp(class->text, "torch.Tensor") == 0) {
            const crease_py call = {.kind = CREASE_PY_CALL, .callee = tensor->arguments->items[0]};
            if (calls(&call, "torch._utils._rebuild_tensor_v2"))
                return read_torch(array, store, crease_py_item(tensor->arguments, 2), err);
        }
    }
    return crease_fail(err, CREASE_EUNSUPPORTED,
                       "not a plain dense tensor (%s); save it as dense floats on the CPU",
                       crease_py_callee(tensor));
}
