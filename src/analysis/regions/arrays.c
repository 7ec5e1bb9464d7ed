/* Rows as NumPy arrays. A record has, for each field, its number of rows and then those. */
#include "analysis/regions/listing.h"

#include <string.h>

void crease_start_arrays(crease_listing *listing, const char *folder)
{
    static const char *const types[] = {[FIELD_INTEGERS] = "i8",
                                        [FIELD_BOOLEANS] = "b1",
                                        [FIELD_SIGNS] = "i1",
                                        [FIELD_NUMBERS] = "f8"};
    crease_npz *npz = listing->npz = crease_npz_new(listing->stream, folder);
    for (int c = 0; c < listing->columns.count; c++) {
        const listed_column *column = listing->columns.at[c];
        for (int f = 0; f < crease_column_fields(column); f++) {
            const listed_field *field = column->fields + f;
            const char *type = types[field->type];
            crease_array_slot *slot = listing->slots + listing->slot_count++;
            slong shape[2];
            int axes = crease_field_shape(shape, field, listing->net);
            *slot = (crease_array_slot){
                .value = column->get ? c * COLUMN_FIELDS + f : -1,
                .array = crease_npz_array(npz, field->name, type, axes, shape),
                .starts = field->start ? crease_npz_array(npz, field->start, "i8", 0, NULL) : -1,
                .row_bytes = (size_t)(crease_field_entries(field, listing->net) * (type[1] - '0'))};
            if (field->start)
                crease_npz_append(npz, slot->starts, &slot->rows, 1);
        }
    }
}

static size_t words_for(const crease_array_slot *slot, int64_t rows)
{
    return 1 + ((size_t)rows * slot->row_bytes + sizeof(int64_t) - 1) / sizeof(int64_t);
}

static void emit(const crease_listing *listing, crease_cursor *cursor, const listed_value *values)
{
    const crease_array_slot *const slots = listing->slots, *const end = slots + listing->slot_count;
    size_t words = 0;
    for (const crease_array_slot *slot = slots; slot < end; slot++)
        words += slot->value < 0 ? 0 : words_for(slot, values[slot->value].rows);
    int64_t *record = crease_cursor_emit(cursor, words * sizeof(int64_t));
    for (const crease_array_slot *slot = slots; slot < end; slot++) {
        if (slot->value < 0)
            continue;
        *record = values[slot->value].rows;
        memcpy(record + 1, values[slot->value].data, (size_t)*record * slot->row_bytes);
        record += words_for(slot, *record);
    }
}

static crease_status write_row(crease_listing *listing, const void *record, crease_error *err)
{
    const int64_t *words = record, number = listing->written + 1;
    for (crease_array_slot *slot = listing->slots; slot < listing->slots + listing->slot_count;
         slot++) {
        if (slot->value < 0) {
            crease_npz_append(listing->npz, slot->array, &number, 1);
            continue;
        }
        crease_npz_append(listing->npz, slot->array, words + 1, *words);
        slot->rows += *words;
        if (slot->starts >= 0)
            crease_npz_append(listing->npz, slot->starts, &slot->rows, 1);
        words += words_for(slot, *words);
    }
    return crease_npz_status(listing->npz, err);
}

static crease_status finish(crease_listing *listing, bool complete, crease_error *err)
{
    (void)complete;
    return crease_npz_finish(listing->npz, err);
}

const crease_row_writer crease_array_writer = {emit, write_row, finish};
