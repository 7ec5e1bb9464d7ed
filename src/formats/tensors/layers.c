/* Grouping tensors into layers, by their names or else by their positions. */
#include "formats/tensors/chain.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/tensors/names.h"

void crease_layers_clear(crease_layers *layers)
{
    for (slong i = 0; i < layers->count; i++) {
        flint_free(layers->at[i].key);
        flint_free(layers->at[i].name);
    }
    flint_free(layers->at);
    crease_outline_clear(&layers->outline);
}

slong crease_layer_inputs(const crease_layer *layer, crease_layout layout)
{
    return layer->parts[CREASE_WEIGHT].array->shape[layout == CREASE_LAYOUT_OUT_IN];
}

slong crease_layer_outputs(const crease_layer *layer, crease_layout layout)
{
    return layer->parts[CREASE_WEIGHT].array->shape[layout != CREASE_LAYOUT_OUT_IN];
}

static crease_layer *add_layer(crease_layers *layers, const char *key, slong position)
{
    layers->at =
        crease_reserve(layers->at, &layers->capacity, layers->count + 1, sizeof(crease_layer));
    crease_layer *layer = layers->at + layers->count++;
    *layer = (crease_layer){.key = crease_format("%s", key), .position = position};
    return layer;
}

static crease_status add_tensor(crease_layer *layer, const crease_entry *entry,
                                const crease_meaning *meaning, crease_error *err)
{
    if (meaning->custom != CREASE_LAYOUT_UNKNOWN)
        layer->custom = meaning->custom;
    if (meaning->use == CREASE_USE_NONE ||
        crease_meaning_assign(layer->parts, meaning, entry->name, &entry->array))
        return CREASE_OK;
    return crease_fail(err, CREASE_EAMBIGUOUS,
                       "tensors %s and %s name the same thing; save only one of them",
                       layer->parts[meaning->part].name, entry->name);
}

static crease_status group_by_name(crease_layers *layers, const crease_entry *const *entries,
                                   slong count, crease_error *err)
{
    json_t *places = json_object();
    crease_status status = CREASE_OK;
    for (slong i = 0; status == CREASE_OK && i < count; i++) {
        crease_meaning meaning = crease_name_meaning(entries[i]->name);
        if (meaning.use == CREASE_USE_UNKNOWN) {
            crease_layer *stray = add_layer(layers, entries[i]->name, i);
            stray->kind = CREASE_LAYER_STRAY;
            stray->problem = "is not the weight or the bias of a layer that crease knows";
            continue;
        }
        if (!json_object_get(places, meaning.layer)) {
            json_object_set_new_nocheck(places, meaning.layer, json_integer(layers->count));
            add_layer(layers, meaning.layer, i);
        }
        json_int_t place = json_integer_value(json_object_get(places, meaning.layer));
        status = add_tensor(layers->at + place, entries[i], &meaning, err);
        flint_free(meaning.layer);
    }
    json_decref(places);
    return status;
}

/* Whether the names only count, as "arr_0" and "0.1" do, and "weights.0" if half are biases. */
static bool are_positional(const crease_entry *const *entries, slong count)
{
    crease_meaning first = crease_name_meaning(entries[0]->name);
    flint_free(first.layer);
    slong matrices = 0;
    for (slong i = 0; i < count; i++)
        matrices += entries[i]->array.rank >= 2;
    bool numbered = first.use == CREASE_USE_UNKNOWN || (count >= 4 && count == 2 * matrices);
    size_t stem = strcspn(entries[0]->name, "0123456789");
    for (slong i = 0; numbered && i < count; i++) {
        const char *name = entries[i]->name;
        numbered = strncmp(name, entries[0]->name, stem) == 0 && name[stem] &&
                   !name[stem + strspn(name + stem, "0123456789._")];
    }
    return numbered;
}

static int by_entry_name(const void *a, const void *b)
{
    return crease_name_compare(NULL, (*(const crease_entry *const *)a)->name,
                               (*(const crease_entry *const *)b)->name);
}

static bool is_vector(const crease_array *array)
{
    return array->rank < 2 || (array->rank == 2 && (array->shape[0] == 1 || array->shape[1] == 1));
}

/* Whether biases of two axes alternate with the matrices. A single pair could be two matrices. */
static bool have_column_biases(const crease_entry *const *entries, slong count)
{
    bool columns = count >= 4 && count % 2 == 0;
    for (slong i = 1; columns && i < count; i += 2)
        columns = entries[i]->array.rank == 2 && is_vector(&entries[i]->array);
    return columns;
}

/* With as many biases as matrices, the k-th of each go together, in whatever arrangement.
 * Otherwise a bias belongs to the matrix just before it, provided that the first has one. */
static crease_status group_by_position(crease_layers *layers, const crease_entry **entries,
                                       slong count, crease_error *err)
{
    qsort(entries, (size_t)count, sizeof *entries, by_entry_name);
    bool columns = have_column_biases(entries, count);
    for (slong i = 0; i < count; i++)
        if (columns ? i % 2 == 0 : entries[i]->array.rank >= 2)
            add_layer(layers, entries[i]->name, i)->parts[CREASE_WEIGHT] =
                (crease_weight){.name = entries[i]->name, .array = &entries[i]->array};

    for (slong i = 0, matrices = 0; i < count; i++) {
        if (matrices < layers->count && layers->at[matrices].position == i) {
            matrices++;
            continue;
        }
        slong owner = count == 2 * layers->count ? i - matrices : matrices - 1;
        if (owner < 0 || layers->at[owner].parts[CREASE_BIAS].array ||
            (owner > 0 && !layers->at[0].parts[CREASE_BIAS].array))
            return crease_fail(err, CREASE_EAMBIGUOUS,
                               "tensor %s is the bias of no matrix; save the arrays under names "
                               "such as W1, b1, W2, b2",
                               entries[i]->name);
        layers->at[owner].parts[CREASE_BIAS] =
            (crease_weight){.name = entries[i]->name, .array = &entries[i]->array};
    }
    return CREASE_OK;
}

static bool is_bytes(const crease_array *array)
{
    return array && (array->dtype == CREASE_I8 || array->dtype == CREASE_U8);
}

static const char *find_problem(crease_layer *layer)
{
    for (int k = 0; k < CREASE_PARTS; k++) {
        const char *problem = crease_weight_settle(layer->parts + k);
        if (problem)
            return problem;
    }
    const crease_array *weight = layer->parts[CREASE_WEIGHT].array;
    const crease_array *bias = layer->parts[CREASE_BIAS].array;
    if (is_bytes(weight) && bias && bias->dtype <= CREASE_F64)
        return "is quantised, with 8-bit integers beside floats that may be their scales";
    if (bias && !is_vector(bias))
        return "has a bias that is not a vector";
    if (layer->parts[CREASE_MEAN].array || layer->parts[CREASE_VARIANCE].array)
        return layer->parts[CREASE_MEAN].array && layer->parts[CREASE_VARIANCE].array
                   ? NULL
                   : "has only one of a batch norm's two statistics";
    if (!weight)
        return "has no plain weight";
    if (weight->rank > 2)
        return "is a convolution, whose stride, padding and input are not stored";
    if (weight->rank < 2 && bias)
        return "has a vector for a weight, like a layer norm, which is not piecewise linear";
    return NULL;
}

static const char *first_tensor(const crease_layer *layer)
{
    for (int k = 0; k < CREASE_PARTS; k++)
        if (layer->parts[k].name)
            return layer->parts[k].name;
    return NULL;
}

static void name_layer(crease_layer *layer)
{
    const char *tensor = first_tensor(layer);
    bool by_key =
        !tensor || (layer->key[0] && crease_name_after(tensor, layer->key) &&
                    (layer->custom != CREASE_LAYOUT_UNKNOWN || !layer->parts[CREASE_WEIGHT].array));
    const char *name = by_key ? layer->key : tensor;
    layer->name = crease_format("%s", *name ? name : "(unnamed)"); /* "" stands for no layer */
}

static void classify(crease_layer *layer)
{
    if (layer->kind == CREASE_LAYER_STRAY)
        return;
    layer->problem = find_problem(layer);
    layer->kind = layer->problem                                 ? CREASE_LAYER_OTHER
                  : layer->parts[CREASE_MEAN].array              ? CREASE_LAYER_NORM
                  : layer->parts[CREASE_WEIGHT].array->rank == 2 ? CREASE_LAYER_DENSE
                                                                 : CREASE_LAYER_PRELU;
}

/* A tensor within a layer, or beside quantised ones, surely takes part. */
static void reclassify_strays(crease_layers *layers)
{
    for (crease_layer *stray = layers->at; stray < layers->at + layers->count; stray++)
        for (slong i = 0; stray->kind == CREASE_LAYER_STRAY && i < layers->count; i++)
            if (!layers->at[i].problem && (crease_name_after(stray->name, layers->at[i].name) ||
                                           (is_bytes(layers->at[i].parts[CREASE_WEIGHT].array) &&
                                            crease_name_find(stray->name, "scale scales").length)))
                stray->kind = CREASE_LAYER_OTHER;
}

static int by_key(const void *a, const void *b)
{
    const crease_layer *x = a, *y = b;
    int order = crease_name_compare(NULL, x->key, y->key);
    return order ? order : (x->position > y->position) - (x->position < y->position);
}

/* A state dict keeps its list of modules when its keys are renamed in place. */
static bool is_list_stale(const crease_layers *layers)
{
    for (slong i = 0; i < layers->count; i++)
        if (layers->at[i].custom == CREASE_LAYOUT_OUT_IN &&
            !crease_state_find_module(layers->state, layers->at[i].key))
            return true;
    return false;
}

static crease_status arrange(crease_layers *layers, const char *prefix, crease_error *err)
{
    qsort(layers->at, (size_t)layers->count, sizeof(crease_layer), by_key);
    crease_outline_start(&layers->outline, layers->state, prefix, is_list_stale(layers));
    for (crease_layer *layer = layers->at; layer < layers->at + layers->count; layer++) {
        if (layer->problem)
            continue;
        layer->node = crease_outline_add_layer(&layers->outline, layer->key, first_tensor(layer),
                                               layer->custom == CREASE_LAYOUT_OUT_IN);
        if (layers->state->dense_may_activate) /* HDF5 sorts the tensors by name */
            layer->position = layer->node->position;
        /* Keras counts "dense", "dense_1", "dense_2". */
        if (layer->custom == CREASE_LAYOUT_IN_OUT && !layer->key[crease_name_stem(layer->key)]) {
            flint_free(layer->key);
            layer->key = crease_format("%s_0", layer->name);
        }
    }
    qsort(layers->at, (size_t)layers->count, sizeof(crease_layer), by_key);
    return crease_outline_finish(&layers->outline, err);
}

/* The count of an AveragedModel, and the class weights of a loss. */
static bool is_for_training(const crease_entry *entry)
{
    return strcmp(entry->name, "n_averaged") == 0 ||
           (entry->array.rank < 2 &&
            crease_name_find(entry->name, "loss criterion").start == entry->name &&
            crease_name_find(entry->name, "loss criterion").length > 0);
}

crease_status crease_layers_group(crease_layers *layers, const char *prefix, crease_error *err)
{
    const crease_state *state = layers->state;
    const crease_entry **entries = crease_alloc(state->count, sizeof *entries);
    slong count = 0;
    for (slong i = 0; i < state->count; i++) {
        const crease_entry *entry = state->entries + i;
        if ((!prefix || crease_name_after(entry->name, prefix)) && !is_for_training(entry))
            entries[count++] = entry;
        else
            crease_phrase_add(&layers->left, ", ", "%s", entry->name);
    }

    crease_status status = CREASE_OK;
    if (count == 0 && prefix && state->count > 0)
        status = crease_fail(err, CREASE_EINPUT, "`model_key`: %s starts none of the names %s",
                             prefix, layers->left.text);
    else if (count == 0)
        status = crease_fail(err, CREASE_EINPUT, "there are no tensors");
    else if (are_positional(entries, count))
        status = group_by_position(layers, entries, count, err);
    else
        status = group_by_name(layers, entries, count, err);
    flint_free(entries);
    if (status != CREASE_OK)
        return status;
    if (layers->count > CREASE_MAX_LAYERS)
        return crease_fail(err, CREASE_ELIMIT, "more than the limit of %d layers",
                           CREASE_MAX_LAYERS);
    for (slong i = 0; i < layers->count; i++) {
        classify(layers->at + i);
        name_layer(layers->at + i);
    }
    reclassify_strays(layers);
    return arrange(layers, prefix, err);
}
