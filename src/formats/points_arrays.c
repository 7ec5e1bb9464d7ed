/* Points and labels from the arrays of a .npy, .npz or PyTorch file. */
#include "formats/points_readers.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/npy.h"
#include "formats/tensors/limits.h"
#include "formats/torch/torch.h"

typedef struct {
    char *name;
    crease_array array;
    size_t text_size; /* of a character, if the last axis spells text; else 0 */
} item;

/* The arrays of a file, and what their bytes lie in. */
typedef struct {
    slong count, capacity;
    item *items;
    crease_archive archive;
    crease_pickle pickle;
    crease_state state;
    crease_store store;
    char *folder;
} shelf;

bool crease_holds_arrays(const crease_source *source)
{
    return crease_is_npy(source->bytes, source->size) || source->bytes[0] == 0x80 ||
           strncmp((const char *)source->bytes, "PK\3\4", 4) == 0;
}

static crease_status add_item(shelf *s, const char *name, size_t length, item added,
                              crease_error *err)
{
    if (s->count == CREASE_MAX_TENSORS)
        return crease_fail(err, CREASE_ELIMIT, "more than the limit of %d arrays",
                           CREASE_MAX_TENSORS);
    added.name = crease_format("%.*s", (int)length, name);
    s->items = crease_reserve(s->items, &s->capacity, s->count + 1, sizeof(item));
    s->items[s->count++] = added;
    return CREASE_OK;
}

static crease_status add_npy(shelf *s, const char *name, size_t length, const crease_source *file,
                             crease_error *err)
{
    item added = {0};
    crease_status status =
        crease_npy_parse_or_text(&added.array, &added.text_size, file->bytes, file->size, err);
    return status == CREASE_OK ? add_item(s, name, length, added, err) : status;
}

/* Members of other types, such as pickled settings, are passed over if there are others. */
static crease_status open_npz(shelf *s, crease_error *err)
{
    crease_status status = CREASE_OK;
    for (slong i = 0;
         (status == CREASE_OK || status == CREASE_EUNSUPPORTED) && i < s->archive.count; i++) {
        const char *name = crease_archive_name(&s->archive, i);
        const crease_source *member = NULL;
        status = crease_archive_read(&member, &s->archive, name, err);
        if (status != CREASE_OK)
            return status;
        status = add_npy(s, name, strlen(name) - 4 * crease_path_has_extension(name, ".npy"),
                         member, err);
        if (status != CREASE_OK)
            crease_error_locate(err, "member %s", name);
    }
    return status == CREASE_EUNSUPPORTED && s->count > 0 ? CREASE_OK : status;
}

/* Looks through dicts, lists and the attributes of objects, such as a TensorDataset. */
static crease_status add_tensors(shelf *s, const crease_py *value, const char *path, int depth,
                                 crease_error *err)
{
    crease_status status = crease_store_visit(&s->store, value, depth, err);
    if (status == CREASE_OK && crease_py_is_tensor(value)) {
        item added = {0};
        status = crease_store_array(&added.array, &s->store, value, err);
        return status == CREASE_OK ? add_item(s, path, strlen(path), added, err) : status;
    }
    if (crease_py_get(value, "dataset") && crease_py_get(value, "indices"))
        return crease_fail(err, CREASE_EUNSUPPORTED,
                           "it holds a subset of a data set; save the chosen rows as a tensor");
    const crease_py *holder = value->kind == CREASE_PY_CALL ? value->state : value;
    for (slong i = 0; status == CREASE_OK && i < crease_py_entries(holder); i++) {
        char *name = crease_py_path(path, holder, i);
        status = add_tensors(s, crease_py_entry(holder, i), name, depth + 1, err);
        flint_free(name);
    }
    return status;
}

static crease_status open_zip(shelf *s, const crease_source *source, crease_error *err)
{
    crease_status status = crease_archive_open(&s->archive, source, CREASE_MAX_POINT_BYTES, err);
    if (status != CREASE_OK || s->archive.count == 0)
        return status;
    const char *first = crease_archive_name(&s->archive, 0);
    if (crease_path_has_extension(first, ".npy"))
        return open_npz(s, err);
    s->store.archive = &s->archive;
    s->store.folder = s->folder = crease_format("%.*s", (int)strcspn(first, "/"), first);
    const crease_py *root = NULL;
    status = crease_torch_load_zipped(&root, &s->pickle, &s->store, err);
    if (status == CREASE_EUNSUPPORTED)
        return crease_fail(err, status,
                           "a zip archive, such as a workbook, that neither numpy.savez nor "
                           "torch.save wrote; save the points with one of them, or as CSV");
    return status == CREASE_OK ? add_tensors(s, root, "", 0, err) : status;
}

static crease_status open_pickle(shelf *s, const crease_source *source, crease_error *err)
{
    s->store.source = source;
    s->store.extents = json_object();
    const crease_py *root = NULL;
    crease_status status = crease_torch_load_old(&root, &s->pickle, &s->store, err);
    if (status == CREASE_EUNSUPPORTED)
        return crease_fail(err, status,
                           "not a pickle of tensors that torch.save wrote; save the points with "
                           "it, with numpy.savez or as CSV");
    return status == CREASE_OK ? add_tensors(s, root, "", 0, err) : status;
}

/* Close the shelf either way. */
static crease_status open_shelf(shelf *s, const crease_source *source, crease_error *err)
{
    *s = (shelf){.store = {.state = &s->state}};
    crease_status status = crease_is_npy(source->bytes, source->size)
                               ? add_npy(s, "", 0, source, err)
                           : source->bytes[0] == 'P' ? open_zip(s, source, err)
                                                     : open_pickle(s, source, err);
    if (status == CREASE_OK && s->count == 0)
        return crease_fail(err, CREASE_EINPUT, "it holds no array");
    return status;
}

static void close_shelf(shelf *s)
{
    for (slong k = 0; k < s->count; k++)
        flint_free(s->items[k].name);
    flint_free(s->items);
    flint_free(s->folder);
    json_decref(s->store.extents);
    crease_state_clear(&s->state);
    crease_pickle_clear(&s->pickle);
    crease_archive_clear(&s->archive);
}

static const item *item_named(const shelf *s, const char *name)
{
    for (slong k = 0; name && k < s->count; k++)
        if (strcmp(s->items[k].name, name) == 0)
            return s->items + k;
    return NULL;
}

/* For an array that `option` names wrongly, or that it must name if `name` is NULL. */
static crease_status list_arrays(const shelf *s, const char *option, const char *name,
                                 crease_error *err)
{
    if (!*s->items->name)
        return crease_fail(err, CREASE_EINPUT, "`%s` names an array, but its one array has no name",
                           option);
    crease_phrase names = {0};
    for (slong k = 0; k < s->count; k++)
        crease_phrase_add(&names, ", ", "%s", s->items[k].name);
    if (name)
        return crease_fail(err, CREASE_EINPUT, "no array \"%s\" for `%s`; it holds %s", name,
                           option, names.text);
    return crease_fail(err, CREASE_EAMBIGUOUS, "it holds the arrays %s; choose one with `%s`",
                       names.text, option);
}

/* Whether there is other than one number or text for each position of the first axis. */
static bool is_wide(const item *it)
{
    for (int k = 1; k < it->array.rank - (it->text_size > 0); k++)
        if (it->array.shape[k] != 1)
            return true;
    return false;
}

/* The points are the one array that could hold them. Without `one_input`, that is the one with
 * several numbers to a row, if there is such. */
static crease_status find_points(const item **found, const shelf *s, const item *labels,
                                 const crease_points_options *options, crease_error *err)
{
    *found = item_named(s, options->array);
    for (int wide = !options->one_input; !options->array && !*found && wide >= 0; wide--) {
        for (const item *it = s->items; it < s->items + s->count; it++) {
            if (it == labels || it->text_size || (wide && !is_wide(it)))
                continue;
            if (*found)
                return list_arrays(s, "array", NULL, err);
            *found = it;
        }
    }
    if (!*found && options->array)
        return list_arrays(s, "array", options->array, err);
    if (!*found || (*found)->text_size)
        return crease_fail(err, CREASE_EINPUT, "no array of numbers holds the points");
    return CREASE_OK;
}

static crease_status read_number(fmpq_t value, const crease_array *array, slong width, slong row,
                                 slong column, crease_error *err)
{
    if (!crease_array_get(value, array, row * width + column))
        return crease_fail(err, CREASE_EINPUT, "row %ld, column %ld: NaN or infinity", row + 1,
                           column + 1);
    return CREASE_OK;
}

static crease_status read_labels(crease_points *points, const item *from, slong width, slong column,
                                 crease_error *err)
{
    const crease_array *array = &from->array;
    slong count = array->rank > (from->text_size > 0) ? array->shape[0] : 1;
    crease_status status =
        crease_labels_allocate(points, width > 1 ? array->count / width : count, err);
    fmpq_t value;
    fmpq_init(value);
    for (slong row = 0; status == CREASE_OK && row < points->count; row++) {
        if (from->text_size) {
            status = crease_npy_text(points->labels + row, array, row, err);
            continue;
        }
        status = read_number(value, array, width, row, column, err);
        points->labels[row] = fmpz_is_one(fmpq_denref(value))
                                  ? fmpq_get_str(NULL, 10, value)
                                  : crease_format("%.17g", crease_number_get_double(value));
    }
    fmpq_clear(value);
    return status;
}

static crease_status read_label_array(crease_points *points, const item *from, crease_error *err)
{
    crease_status status =
        is_wide(from) ? crease_fail(err, CREASE_ESHAPE,
                                    "it has other than one label to a row; for rows that are "
                                    "one-hot, save their argmax")
                      : read_labels(points, from, 1, 0, err);
    return status == CREASE_OK || !*from->name
               ? status
               : crease_fail_at(err, status, "array %s", from->name);
}

/* The first axis runs over the points, and the others flatten in C order. */
static crease_status read_points(crease_points *points, const item *from,
                                 const crease_points_options *options, crease_error *err)
{
    const crease_array *array = &from->array;
    bool single = array->rank == 0 || (array->rank == 1 && !options->one_input);
    slong count = single ? 1 : array->shape[0], width = count ? array->count / count : 0;
    if (width > CREASE_MAX_COORDINATES)
        return crease_points_allocate(points, count, width, err);
    crease_columns columns = {.to = width};
    crease_status status = crease_columns_choose(&columns, options, err);
    if (status == CREASE_OK)
        status = crease_points_allocate(points, count, columns.dim, err);
    for (slong row = 0; status == CREASE_OK && row < count; row++) {
        points->rows[row] = row + 1;
        for (slong j = 0; status == CREASE_OK && j < columns.dim; j++)
            status = read_number(points->coordinates + row * columns.dim + j, array, width, row,
                                 columns.coordinates[j], err);
    }
    if (status == CREASE_OK && columns.label >= 0)
        status = read_labels(points, from, width, columns.label, err);
    flint_free(columns.coordinates);
    return status;
}

static bool names_column(const char *label)
{
    return !label[strspn(label, "0123456789")] || strcmp(label, "last") == 0;
}

static crease_status read_shelf(crease_points *points, const shelf *s,
                                crease_points_options options, crease_error *err)
{
    const item *from, *labels = *s->items->name ? item_named(s, options.label) : NULL;
    if (options.label && !labels && s->count > 1 && !options.label_optional &&
        !names_column(options.label))
        return list_arrays(s, "label", options.label, err);
    if (labels)
        options.label = NULL;
    crease_status status = find_points(&from, s, labels, &options, err);
    if (status == CREASE_OK)
        status = read_points(points, from, &options, err);
    return status == CREASE_OK && labels ? read_label_array(points, labels, err) : status;
}

crease_status crease_points_from_arrays(crease_points *points, const crease_source *source,
                                        const crease_points_options *options, crease_error *err)
{
    shelf s;
    crease_status status = open_shelf(&s, source, err);
    if (status == CREASE_OK)
        status = read_shelf(points, &s, *options, err);
    close_shelf(&s);
    return status;
}

crease_status crease_labels_from_arrays(crease_points *points, const crease_source *source,
                                        const char *label, crease_error *err)
{
    shelf s;
    crease_status status = open_shelf(&s, source, err);
    const item *from = !label && s.count == 1 ? s.items : item_named(&s, label);
    if (status == CREASE_OK)
        status = from ? read_label_array(points, from, err) : list_arrays(&s, "label", label, err);
    close_shelf(&s);
    return status;
}
