/* The classes of torch.nn. */
#include "formats/torch/torch.h"

#include <math.h>
#include <string.h>

#include "formats/tensors/names.h"

static const struct {
    const char *names;
    crease_module_kind kind;
} classes[] = {
    {"Sequential", CREASE_MODULE_SEQUENTIAL},
    {"Module ModuleList ModuleDict ParameterList ParameterDict", CREASE_MODULE_CONTAINER},
    {"Identity Dropout Dropout# AlphaDropout", CREASE_MODULE_IDENTITY},
    {"Flatten", CREASE_MODULE_FLATTEN},
    {"Unflatten", CREASE_MODULE_UNFLATTEN},
    {"Softmax LogSoftmax", CREASE_MODULE_SOFTMAX},
    {"Sigmoid LogSigmoid Tanh", CREASE_MODULE_SQUASH},
    {"Linear", CREASE_MODULE_LINEAR},
    {"Conv#", CREASE_MODULE_CONV},
    {"BatchNorm#", CREASE_MODULE_NORM},
    {"ReLU LeakyReLU", CREASE_MODULE_RELU},
    {"PReLU", CREASE_MODULE_PRELU},
    {"ReLU6 Hardtanh", CREASE_MODULE_CLIP},
    {"AvgPool# MaxPool#", CREASE_MODULE_POOL},
    {"AdaptiveAvgPool# AdaptiveMaxPool#", CREASE_MODULE_ADAPTIVE_POOL},
};

static bool is_from(const crease_py *value, const char *package)
{
    return strncmp(crease_py_callee(value), package, strlen(package)) == 0;
}

bool crease_py_is_module(const crease_py *value)
{
    return crease_py_is(value, CREASE_PY_CALL) &&
           crease_py_is(crease_py_get(value, "_modules"), CREASE_PY_DICT);
}

const char *crease_module_class(const crease_py *module)
{
    const char *dot = strrchr(crease_py_callee(module), '.');
    return dot ? dot + 1 : "unknown";
}

crease_module_kind crease_module_kind_of(const crease_py *module)
{
    if (is_from(module, "torch.nn.modules.loss.") || is_from(module, "torchmetrics."))
        return CREASE_MODULE_LOSS;
    if (!is_from(module, "torch.nn.modules."))
        return CREASE_MODULE_CUSTOM;
    for (size_t k = 0; k < sizeof classes / sizeof classes[0]; k++)
        if (crease_name_matches(crease_module_class(module), classes[k].names))
            return classes[k].kind;
    return CREASE_MODULE_UNSUPPORTED;
}

/* Whether a hook only computes a weight from tensors that crease_weight_load combines. */
static bool derives_weight(const crease_py *hook)
{
    const char *name = crease_py_text(crease_py_get(hook, "name"));
    if (!name || strcmp(name, "weight") != 0)
        return is_from(hook, "torch.nn.utils.prune.");
    return is_from(hook, "torch.nn.utils.weight_norm.") ||
           (is_from(hook, "torch.nn.utils.spectral_norm.") &&
            crease_module_number(hook, "dim", 0) == 0);
}

bool crease_module_is_altered(const crease_py *module)
{
    const crease_py *before = crease_py_get(module, "_forward_pre_hooks");
    for (slong i = 0; i < crease_py_entries(before); i++)
        if (!derives_weight(crease_py_entry(before, i)))
            return true;
    return crease_py_entries(crease_py_get(module, "_forward_hooks")) > 0 ||
           crease_py_get(module, "forward");
}

double crease_module_number(const crease_py *module, const char *key, double absent)
{
    const crease_py *value = crease_py_get(module, key);
    if (!value || value->kind == CREASE_PY_NONE)
        return absent;
    return value->kind == CREASE_PY_INT     ? (double)value->integer
           : value->kind == CREASE_PY_FLOAT ? value->real
                                            : NAN;
}
