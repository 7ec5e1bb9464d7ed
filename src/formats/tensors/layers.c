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
}

slong crease_layer_inputs(const crease_layer *layer, crease_layout layout)
{
    return layer->parts[CREASE_WEIGHT].array->shape[layout == CREASE_LAYOUT_OUT_IN];
}

slong crease_layer_outputs(const crease_layer *layer, crease_layout layout)
{
    return layer->parts[CREASE_WEIGHT].array->shape[layout != CREASE_LAYOUT_OUT_IN];
}

bool crease_layers_are_siblings(const crease_layer *a, const crease_layer *b)
{
    size_t stem = crease_name_stem(a->key);
    return a->index >= 0 && b->index >= 0 && stem == crease_name_stem(b->key) &&
           strncmp(a->key, b->key, stem) == 0;
}

static crease_layer *add_layer(crease_layers *layers, const char *key, slong position)
{
    layers->at =
        crease_reserve(layers->at, &layers->capacity, layers->count + 1, sizeof(crease_layer));
    crease_layer *layer = layers->at + layers->count++;
    *layer = (crease_layer){.key = crease_format("%s", key), .position = position, .index = -1};
    return layer;
}

static crease_status add_tensor(crease_layer *layer, const crease_entry *entry,
                                const crease_meaning *meaning, crease_error *err)
{
    if (meaning->custom != CREASE_LAYOUT_UNKNOWN)
        layer->custom = meaning->custom;
    if (meaning->use == CREASE_USE_NONE)
        return CREASE_OK;
    crease_weight *part = layer->parts + meaning->part;
    const crease_array **slot = meaning->use == CREASE_USE_MASK ? &part->mask : &part->array;
    if (*slot)
        return crease_fail(err, CREASE_EAMBIGUOUS,
                           "tensors %s and %s name the same thing; save only one of them",
                           part->name, entry->name);
    *slot = &entry->array;
    if (!part->name || slot == &part->array)
        part->name = entry->name;
    layer->pruned[meaning->part] |= meaning->use == CREASE_USE_UNPRUNED;
    return CREASE_OK;
}

static crease_status group_by_name(crease_layers *layers, const crease_entry *const *entries,
                                   slong count, crease_error *err)
{
    json_t *places = json_object();
    crease_status status = CREASE_OK;
    for (slong i = 0; status == CREASE_OK && i < count; i++) {
        crease_meaning meaning = crease_name_meaning(entries[i]->name);
        if (meaning.use == CREASE_USE_UNKNOWN) {
            add_layer(layers, entries[i]->name, i)->problem =
                "is not the weight or the bias of a layer that crease knows";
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
                (crease_weight){entries[i]->name, &entries[i]->array, NULL};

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
            (crease_weight){entries[i]->name, &entries[i]->array, NULL};
    }
    return CREASE_OK;
}

static const char *find_problem(const crease_layer *layer)
{
    const crease_array *weight = layer->parts[CREASE_WEIGHT].array;
    const crease_array *bias = layer->parts[CREASE_BIAS].array;
    for (int k = 0; k < CREASE_PARTS; k++)
        if (layer->pruned[k] != (layer->parts[k].mask != NULL))
            return "has only one of the _orig and the _mask that pruning leaves";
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

static void name_layer(crease_layer *layer)
{
    const char *tensor = NULL;
    for (int k = CREASE_PARTS - 1; k >= 0; k--)
        tensor = layer->parts[k].name ? layer->parts[k].name : tensor;
    bool by_key =
        !tensor || (layer->key[0] && crease_name_after(tensor, layer->key) &&
                    (layer->custom != CREASE_LAYOUT_UNKNOWN || !layer->parts[CREASE_WEIGHT].array));
    const char *name = by_key ? layer->key : tensor;
    layer->name = crease_format("%s", *name ? name : "(unnamed)"); /* "" stands for no layer */

    size_t stem = crease_name_stem(layer->key), digits = strlen(layer->key + stem);
    if (layer->custom == CREASE_LAYOUT_OUT_IN && digits > 0 && digits < 10 &&
        (stem == 0 || layer->key[stem - 1] == '.'))
        layer->index = strtol(layer->key + stem, NULL, 10);
    /* Keras counts "dense", "dense_1", "dense_2". */
    if (layer->custom == CREASE_LAYOUT_IN_OUT && digits == 0) {
        flint_free(layer->key);
        layer->key = crease_format("%s_0", layer->name);
    }
}

static void classify(crease_layer *layer)
{
    if (!layer->problem)
        layer->problem = find_problem(layer);
    layer->kind = layer->problem                                 ? CREASE_LAYER_OTHER
                  : layer->parts[CREASE_MEAN].array              ? CREASE_LAYER_NORM
                  : layer->parts[CREASE_WEIGHT].array->rank == 2 ? CREASE_LAYER_DENSE
                                                                 : CREASE_LAYER_PRELU;
}

static int by_key(const void *a, const void *b)
{
    const crease_layer *x = a, *y = b;
    int order = crease_name_compare(NULL, x->key, y->key);
    return order ? order : (x->position > y->position) - (x->position < y->position);
}

crease_status crease_layers_group(crease_layers *layers, crease_phrase *left,
                                  const crease_state *state, const char *prefix, crease_error *err)
{
    const crease_entry **entries = crease_alloc(state->count, sizeof *entries);
    slong count = 0;
    for (slong i = 0; i < state->count; i++)
        if (!prefix || crease_name_after(state->entries[i].name, prefix))
            entries[count++] = state->entries + i;
        else
            crease_phrase_add(left, ", ", "%s", state->entries[i].name);

    crease_status status = CREASE_OK;
    if (count == 0 && state->count > 0)
        status = crease_fail(err, CREASE_EINPUT, "--model-key: %s starts none of the names %s",
                             prefix, left->text);
    else if (count == 0)
        status = crease_fail(err, CREASE_EINPUT, "there are no tensors");
    else if (are_positional(entries, count))
        status = group_by_position(layers, entries, count, err);
    else
        status = group_by_name(layers, entries, count, err);
    flint_free(entries);
    if (status != CREASE_OK)
        return status;

    for (slong i = 0; i < layers->count; i++) {
        name_layer(layers->at + i);
        classify(layers->at + i);
    }
    if (layers->count > CREASE_MAX_LAYERS)
        return crease_fail(err, CREASE_ELIMIT, "more than the limit of %d layers",
                           CREASE_MAX_LAYERS);
    qsort(layers->at, (size_t)layers->count, sizeof(crease_layer), by_key);
    return CREASE_OK;
}
