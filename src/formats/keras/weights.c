/* Finding a layer's variables.
 *
 * A .keras file has "layers/dense_1/vars/0" for the first variable of a model's second Dense,
 * whatever its name. A .h5 file has "model_weights/OUTER/.../INNER/kernel:0", where OUTER names a
 * layer of the whole model, and INNER the layer itself if OUTER is a nested model. */
#include "formats/keras/keras.h"

#include <ctype.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/tensors/names.h"

/* TensorFlow 2.12 and 2.13 used this group, and skipped some of the counters in it. */
static const char dependencies[] = "_layer_checkpoint_dependencies";

/* A key that two variables share leads to neither. */
static void add_place(json_t *places, char *key, slong index)
{
    json_t *place = json_object_get(places, key) ? json_null() : json_integer(index);
    json_object_set_new_nocheck(places, key, place);
    flint_free(key);
}

static void add_legacy_places(json_t *places, const char *path, slong index)
{
    const char *outer = crease_name_after(path, "model_weights");
    const char *slash = outer ? strrchr(outer, '/') : NULL, *inner = slash;
    if (!slash)
        return;
    while (inner > outer && inner[-1] != '/')
        inner--;
    int outer_length = (int)strcspn(outer, "/"), length = (int)strcspn(slash, ":");
    add_place(places, crease_format("%.*s%.*s", outer_length, outer, length, slash), index);
    add_place(places,
              crease_format("%.*s/%.*s", outer_length, outer, (int)(slash - inner) + length, inner),
              index);
}

void crease_keras_weights_init(crease_keras_weights *weights, const crease_state *stored,
                               bool legacy)
{
    *weights = (crease_keras_weights){stored, legacy, legacy ? "model_weights" : "layers",
                                      json_object(), crease_alloc(stored->count, sizeof(bool))};
    for (slong i = 0; i < stored->count; i++) {
        const char *path = stored->entries[i].name;
        if (legacy)
            add_legacy_places(weights->places, path, i);
        else
            add_place(weights->places, crease_format("%s", path), i);
        if (!legacy && crease_name_after(path, dependencies))
            weights->root = dependencies;
    }
}

void crease_keras_weights_clear(crease_keras_weights *weights)
{
    json_decref(weights->places);
    flint_free(weights->used);
}

/* As Keras does it: "BatchNormalization" gives "batch_normalization", and "PReLU" "p_re_lu". */
static void snake_case(char text[128], const char *class)
{
    const unsigned char *name = (const unsigned char *)class;
    int length = 0;
    for (int i = 0; name[i] && length < 126; i++) {
        if (i > 0 && isupper(name[i]) && (islower(name[i - 1]) || islower(name[i + 1])))
            text[length++] = '_';
        text[length++] = (char)tolower(name[i]);
    }
    text[length] = 0;
}

static char *counted_path(const crease_keras_layer *model, const char *class, json_int_t counter)
{
    return crease_format("%s%s%s/%s%s%.0lld", model->path, model->depth ? "/" : "",
                         model->weights->root, class, counter ? "_" : "", (long long)counter);
}

void crease_keras_locate(crease_keras_layer *layer, const crease_keras_layer *model,
                         json_t *counters)
{
    if (model->weights->legacy) {
        layer->path = crease_format("%.*s%s%s", (int)strcspn(model->path, "/"), model->path,
                                    model->depth ? "/" : "", layer->name);
        return;
    }
    char class[128];
    snake_case(class, layer->class);
    json_int_t counter = json_integer_value(json_object_get(counters, class));
    layer->path = counted_path(model, class, counter);
    if (model->weights->root == dependencies && counter > 0 &&
        !crease_state_find_module(model->weights->stored, layer->path)) {
        flint_free(layer->path);
        layer->path = counted_path(model, class, ++counter);
    }
    json_object_set_new_nocheck(counters, class, json_integer(counter + 1));
}

crease_status crease_keras_weight(crease_weight *weight, const crease_keras_layer *layer,
                                  const char *name, int position, crease_error *err)
{
    char *key = layer->weights->legacy ? crease_format("%s/%s", layer->path, name)
                                       : crease_format("%s/vars/%d", layer->path, position);
    json_t *place = json_object_get(layer->weights->places, key);
    flint_free(key);
    if (!json_is_integer(place))
        return crease_fail(err, CREASE_EINPUT, "the file has %s %s for it",
                           place ? "more than one" : "no", name);
    const crease_entry *entry = layer->weights->stored->entries + json_integer_value(place);
    layer->weights->used[json_integer_value(place)] = true;
    *weight = (crease_weight){.name = entry->name, .array = &entry->array};
    return CREASE_OK;
}

crease_status crease_keras_check_used(const crease_keras_weights *weights, crease_error *err)
{
    for (slong i = 0; i < weights->stored->count; i++)
        if (!weights->used[i])
            return crease_fail(err, CREASE_EUNSUPPORTED,
                               "tensor %s belongs to no layer as crease reads it; export the model "
                               "to ONNX",
                               weights->stored->entries[i].name);
    return CREASE_OK;
}
