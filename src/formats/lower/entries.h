/* Shapes, and the filling of a tensor entry by entry within the builder's allowances. */
#ifndef CREASE_FORMATS_LOWER_ENTRIES_H
#define CREASE_FORMATS_LOWER_ENTRIES_H

#include "formats/lower/lower.h"

/* dims.c */

typedef struct {
    char text[CREASE_LOWER_MAX_RANK * 22 + 3];
} crease_dims_name;

/* Such as "[1, 3]". */
crease_dims_name crease_dims_show(crease_dims dims);

/* The number of entries, failing on a negative axis and past the limit. */
crease_status crease_dims_size(slong *size, crease_dims dims, crease_error *err);

/* The product of axes from .. to - 1 of dims that crease_dims_size accepts. */
slong crease_dims_product(crease_dims dims, int from, int to);

/* Where entry `index` stands along an axis. */
slong crease_dims_position(crease_dims dims, int axis, slong index);

bool crease_dims_equal(crease_dims a, crease_dims b);
crease_status crease_dims_broadcast(crease_dims *result, crease_dims a, crease_dims b,
                                    crease_error *err);

/* Whether broadcasting `from` with `to` gives `to`. */
bool crease_dims_spreads(crease_dims from, crease_dims to);

/* The entry of a tensor of dims `from` that broadcasting to `to` puts at `index`. */
slong crease_dims_source(crease_dims from, crease_dims to, slong index);

/* builder.c */

/* At least the memory that the number takes. */
slong crease_number_bytes(const fmpq_t number);

crease_status crease_builder_spend(crease_builder *builder, slong bytes, slong steps,
                                   crease_error *err);

/* What was paid for a tensor, and its clearing with that much refunded. */
slong crease_value_bytes(const crease_value *value);
void crease_value_release(crease_value *value, crease_builder *builder);

/* Ends an operation: moves `made` into result if status is CREASE_OK, else clears it. Returns
 * status. */
crease_status crease_value_deliver(crease_value *result, crease_builder *builder,
                                   crease_value *made, crease_status status);

/* Pays for an entry just filled, whose `steps` multiplications cost extra if its numbers are long.
 * Whoever fills an entry pays for it. */
crease_status crease_entry_pay(crease_builder *builder, const crease_form *entry, slong steps,
                               crease_error *err);

bool crease_entry_equal(const crease_form *a, const crease_form *b);

crease_status crease_entry_copy(crease_form *entry, crease_builder *builder,
                                const crease_form *from, crease_error *err);

/* Sets entry to the combination `row` of `values`, and empties row for its next use. */
crease_status crease_entry_combine(crease_form *entry, crease_builder *builder, crease_form *row,
                                   const crease_form *values, crease_error *err);

/* A variable whose entries are the signals from `first` on. */
crease_status crease_lower_signals(crease_value *result, crease_builder *builder, crease_dims dims,
                                   slong first, crease_error *err);

#endif
