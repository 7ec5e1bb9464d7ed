#include "formats/native.h"

#include <string.h>

#include <jansson.h>

#include "base/fail.h"
#include "base/memory.h"

static crease_status read_number(fmpq_t value, const json_t *json, crease_error *err)
{
    if (json_is_string(json))
        return crease_number_parse(value, json_string_value(json), json_string_length(json), err);
    if (json_is_real(json) && crease_number_set_double(value, json_real_value(json)))
        return CREASE_OK;
    return crease_fail(err, CREASE_EINPUT, "expected a number");
}

/* A misspelt key would silently give another network, so every key must be known. */
static crease_status check_keys(json_t *object, const char *const *known, crease_error *err)
{
    if (!json_is_object(object))
        return crease_fail(err, CREASE_EINPUT, "expected an object with \"%s\"", known[0]);
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at), *const *name = known;
        while (*name && strcmp(*name, key) != 0)
            name++;
        if (!*name)
            return crease_fail(err, CREASE_EINPUT, "unknown key \"%.60s\"", key);
    }
    return CREASE_OK;
}

/* Appends a matrix that reads block `from`: 0 is the input and k is hidden layer k. */
static crease_status read_matrix(crease_form *forms, slong rows, const json_t *matrix,
                                 const crease_net *net, slong from, crease_error *err)
{
    slong columns = from ? crease_net_width(net, from - 1) : net->dim;
    slong offset = from ? net->dim + net->first[from - 1] : 0;
    if (!json_is_array(matrix) || (slong)json_array_size(matrix) != rows)
        return crease_fail(err, CREASE_ESHAPE, "\"weight\" must be a list of %ld rows", rows);
    fmpq_t weight;
    fmpq_init(weight);
    crease_status status = CREASE_OK;
    for (slong i = 0; i < rows && status == CREASE_OK; i++) {
        const json_t *row = json_array_get(matrix, (size_t)i);
        if ((slong)json_array_size(row) != columns)
            status = crease_fail(err, CREASE_ESHAPE,
                                 "weight row %ld has %zu entries, but it reads %ld values", i + 1,
                                 json_array_size(row), columns);
        for (slong j = 0; j < columns && status == CREASE_OK; j++) {
            status = read_number(weight, json_array_get(row, (size_t)j), err);
            if (status == CREASE_OK)
                crease_form_push(forms + i, offset + j, weight);
            else
                crease_error_locate(err, "weight row %ld, column %ld", i + 1, j + 1);
        }
    }
    fmpq_clear(weight);
    return status;
}

static crease_status read_skips(crease_form *forms, slong rows, const json_t *skips,
                                const crease_net *net, crease_error *err)
{
    static const char *const keys[] = {"from", "weight", NULL};
    if (skips && !json_is_array(skips))
        return crease_fail(err, CREASE_EINPUT, "\"skips\" must be a list");
    double previous = -1;
    for (size_t k = 0; k < json_array_size(skips); k++) {
        json_t *skip = json_array_get(skips, k);
        const json_t *source = json_object_get(skip, "from");
        double from = json_real_value(source);
        crease_status status = check_keys(skip, keys, err);
        if (status == CREASE_OK && !(json_is_real(source) && from > previous &&
                                     from < (double)net->layers && from == (double)(slong)from))
            status = crease_fail(err, CREASE_EINPUT,
                                 "\"from\" must be 0 (the input) or a hidden layer before the one "
                                 "that \"weight\" reads, in increasing order");
        if (status == CREASE_OK)
            status =
                read_matrix(forms, rows, json_object_get(skip, "weight"), net, (slong)from, err);
        if (status != CREASE_OK)
            return crease_fail_at(err, status, "skip %zu", k + 1);
        previous = from;
    }
    return CREASE_OK;
}

/* Reads a number for each row. One that is absent is 0; if `shared`, one may serve for all. */
static crease_status read_column(fmpq *values, slong rows, const json_t *layer, const char *key,
                                 bool shared, crease_error *err)
{
    const json_t *json = json_object_get(layer, key);
    if (!json)
        return CREASE_OK;
    bool listed = json_is_array(json);
    if (listed ? (slong)json_array_size(json) != rows : !shared)
        return crease_fail(err, CREASE_ESHAPE, "\"%s\" has %zu entries for %ld weight rows", key,
                           json_array_size(json), rows);
    for (slong i = 0; i < rows; i++) {
        crease_status status =
            read_number(values + i, listed ? json_array_get(json, (size_t)i) : json, err);
        if (status != CREASE_OK)
            return listed ? crease_fail_at(err, status, "%s %ld", key, i + 1)
                          : crease_fail_at(err, status, "%s", key);
    }
    return CREASE_OK;
}

static crease_status read_layer(crease_net *net, json_t *layer, bool last, crease_error *err)
{
    static const char *const keys[] = {"weight", "bias", "slope", "skips", "origin", NULL};
    crease_status status = check_keys(layer, keys, err);
    if (status != CREASE_OK)
        return status;
    const json_t *weight = json_object_get(layer, "weight");
    slong rows = (slong)json_array_size(weight);
    if (!json_is_array(weight) || (rows == 0 && !last))
        return crease_fail(err, CREASE_EINPUT, "\"weight\" must be a list of rows");
    if (rows > CREASE_MAX_NEURONS)
        return crease_fail(err, CREASE_ELIMIT, "more than the limit of %d rows",
                           CREASE_MAX_NEURONS);

    crease_form *forms = crease_forms_new(rows);
    fmpq *bias = crease_rationals_new(rows), *slope = crease_rationals_new(rows);
    status = read_skips(forms, rows, json_object_get(layer, "skips"), net, err);
    if (status == CREASE_OK)
        status = read_matrix(forms, rows, weight, net, net->layers, err);
    if (status == CREASE_OK)
        status = read_column(bias, rows, layer, "bias", false, err);
    if (status == CREASE_OK)
        status = read_column(slope, rows, layer, "slope", true, err);
    for (slong i = 0; i < rows; i++)
        fmpq_swap(forms[i].bias, bias + i);
    const char *origin = json_string_value(json_object_get(layer, "origin"));
    if (status == CREASE_OK)
        status = last ? crease_net_set_outputs(net, forms, rows, origin, err)
                      : crease_net_add_layer(net, forms, slope, rows, origin, err);
    if (last && json_object_get(layer, "slope"))
        crease_net_note(net, CREASE_NOTE_DROPPED, "the slope of the last layer, which is affine");
    crease_forms_free(forms, rows);
    crease_rationals_free(bias, rows);
    crease_rationals_free(slope, rows);
    return status;
}

static crease_status read_notes(crease_net *net, const json_t *notes, crease_error *err)
{
    enum { MAX_NOTES = 4 * CREASE_MAX_LAYERS };
    if (json_array_size(notes) > MAX_NOTES)
        return crease_fail(err, CREASE_ELIMIT, "more than the limit of %d notes", MAX_NOTES);
    for (size_t k = 0; k < json_array_size(notes); k++) {
        const char *name = "", *text = NULL;
        json_unpack(json_array_get(notes, k), "{s:s, s:s}", "kind", &name, "text", &text);
        int kind = CREASE_NOTE_ROUNDED;
        while (kind >= 0 && strcmp(name, crease_note_kind_name((crease_note_kind)kind)) != 0)
            kind--;
        if (kind < 0 || !text)
            return crease_fail(err, CREASE_EINPUT,
                               "note %zu: expected a \"text\" and a \"kind\" of assumed, dropped "
                               "or rounded",
                               k + 1);
        crease_net_note(net, (crease_note_kind)kind, "%s", text);
    }
    return CREASE_OK;
}

static crease_status read_document(crease_net *net, const json_t *root, crease_error *err)
{
    const json_t *version = json_object_get(root, "version");
    const json_t *layers = json_object_get(root, "layers");
    if (version && json_real_value(version) != CREASE_NATIVE_VERSION)
        return crease_fail(err, CREASE_EUNSUPPORTED, "this release reads only \"version\": %d",
                           CREASE_NATIVE_VERSION);
    size_t count = json_array_size(layers);
    if (count == 0)
        return crease_fail(err, CREASE_EINPUT, "expected an object with a list of \"layers\"");
    const json_t *first_weight = json_object_get(json_array_get(layers, 0), "weight");
    net->dim = (slong)json_array_size(json_array_get(first_weight, 0));
    for (size_t l = 0; l < count; l++) {
        crease_status status = read_layer(net, json_array_get(layers, l), l + 1 == count, err);
        if (status == CREASE_OK && net->dim == 0)
            status =
                crease_fail(err, CREASE_ESHAPE, "\"weight\" must be a list of rows of numbers");
        if (status != CREASE_OK)
            return crease_fail_at(err, status, "layer %zu", l + 1);
    }
    return read_notes(net, json_object_get(root, "notes"), err);
}

crease_status crease_read_native(crease_net *net, const crease_source *source, crease_error *err)
{
    if (source->size > CREASE_NATIVE_MAX_BYTES)
        return crease_fail(err, CREASE_ELIMIT, "larger than the limit of %zu bytes for JSON",
                           CREASE_NATIVE_MAX_BYTES);
    size_t skip = crease_source_bom(source);
    json_error_t problem;
    json_t *root = json_loadb((const char *)source->bytes + skip, source->size - skip,
                              JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &problem);
    if (!root)
        return crease_fail(err, CREASE_EINPUT, "line %d, column %d: %s", problem.line,
                           problem.column, problem.text);
    crease_net read;
    crease_net_init(&read, 0);
    crease_status status = read_document(&read, root, err);
    if (status == CREASE_OK)
        crease_net_swap(net, &read);
    crease_net_clear(&read);
    json_decref(root);
    return status;
}
