/* The values in a layer's config. */
#include "formats/keras/keras.h"

#include <math.h>

#include "base/fail.h"
#include "formats/tensors/names.h"

/* .h5 files record no module. Of the operations in keras.ops, some differ from the layers of the
 * same name. */
bool crease_keras_is_builtin(json_t *whole)
{
    if (!json_object_get(whole, "module"))
        return true;
    const char *module = json_string_value(json_object_get(whole, "module"));
    const char *class = json_string_value(json_object_get(whole, "class_name"));
    if (module && class && crease_name_after(module, "keras.src.ops"))
        return crease_name_matches(class, "Add Subtract Maximum Minimum Concatenate Relu");
    return module && (crease_name_matches(module, "keras tf_keras") ||
                      crease_name_after(module, "keras") || crease_name_after(module, "tf_keras"));
}

json_t *crease_keras_list(json_t *value)
{
    json_t *items = json_object_get(value, "items");
    if (!items)
        items = json_object_get(json_object_get(value, "config"), "value");
    return items ? items : value;
}

static json_t *setting(const crease_keras_layer *layer, const char *key)
{
    json_t *value = crease_keras_list(json_object_get(layer->config, key));
    return json_is_null(value) ? NULL : value;
}

double crease_keras_number(const crease_keras_layer *layer, const char *key, double absent)
{
    json_t *value = setting(layer, key);
    return !value ? absent : json_is_number(value) ? json_number_value(value) : NAN;
}

const char *crease_keras_text(const crease_keras_layer *layer, const char *key, const char *absent)
{
    json_t *value = setting(layer, key);
    return !value ? absent : json_is_string(value) ? json_string_value(value) : "?";
}

bool crease_keras_flag(const crease_keras_layer *layer, const char *key, bool absent)
{
    json_t *value = setting(layer, key);
    return !value ? absent : json_is_true(value) || json_number_value(value) != 0;
}

crease_status crease_keras_bad_setting(const char *key, crease_error *err)
{
    return crease_fail(err, CREASE_EUNSUPPORTED, "its setting of %s is not supported", key);
}

static bool is_small_integer(const json_t *value)
{
    return json_is_integer(value) && json_integer_value(value) >= -CREASE_LOWER_MAX_RANK &&
           json_integer_value(value) <= CREASE_LOWER_MAX_ENTRIES;
}

crease_status crease_keras_integer(slong *integer, const crease_keras_layer *layer, const char *key,
                                   int k, crease_error *err)
{
    json_t *value = setting(layer, key);
    if (!value)
        return CREASE_OK;
    if (json_is_array(value))
        value = json_array_get(value, (size_t)k);
    if (!is_small_integer(value))
        return crease_keras_bad_setting(key, err);
    *integer = json_integer_value(value);
    return CREASE_OK;
}

crease_status crease_keras_axis(int *axis, const crease_keras_layer *layer, const crease_value *x,
                                crease_error *err)
{
    slong given = -1;
    crease_status status = crease_keras_integer(&given, layer, "axis", 0, err);
    *axis = (int)(given < 0 ? given + x->dims.rank : given);
    if (status == CREASE_OK &&
        (*axis < 1 || *axis >= x->dims.rank || json_array_size(setting(layer, "axis")) > 1 ||
         json_is_null(json_object_get(layer->config, "axis"))))
        return crease_keras_bad_setting("axis", err);
    return status;
}

bool crease_keras_append_dims(crease_dims *dims, json_t *list, size_t from)
{
    list = crease_keras_list(list);
    for (size_t k = from; k < json_array_size(list); k++) {
        if (dims->rank == CREASE_LOWER_MAX_RANK || !is_small_integer(json_array_get(list, k)))
            return false;
        dims->axis[dims->rank++] = json_integer_value(json_array_get(list, k));
    }
    return json_is_array(list);
}
