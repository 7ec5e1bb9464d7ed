#include "report/table.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

#define BETTI_FIELDS(side)                                                                         \
    "b0" side, "b1" side, "b2" side, "b3" side, "b4" side, "b5" side, "b6" side, "b7" side

const char *const crease_column_fields[CREASE_COLUMNS] = {
    "networks", "parameters",           "regions",        "average_degree",       "share_bounded",
    "diameter", BETTI_FIELDS("_below"), BETTI_FIELDS(""), BETTI_FIELDS("_above"), "regions_near"};

typedef struct {
    const crease_measurement *all;
    char *const *groups;
} grouping;

static int compare_rows(const crease_measurement *a, const crease_measurement *b,
                        const grouping *by)
{
    int order = by->groups ? strverscmp(by->groups[a - by->all], by->groups[b - by->all]) : 0;
    return order ? order : crease_compare_architectures(a, b);
}

/* The members are all in one array, so their addresses give the order in which they came. */
static int compare_members(const void *left, const void *right, void *by)
{
    const crease_measurement *a = *(const crease_measurement *const *)left;
    const crease_measurement *b = *(const crease_measurement *const *)right;
    int order = compare_rows(a, b, by);
    return order ? order : (a > b) - (a < b);
}

static void start_row(crease_summary_row *row, const crease_measurement **members,
                      const char *group)
{
    *row = (crease_summary_row){.members = members, .certified = true, .group = group};
    for (int c = 0; c < CREASE_COLUMNS; c++)
        crease_sample_init(row->samples + c);
    crease_sample_init(&row->diameter_upper);
}

static void take_next_member(crease_summary_row *row)
{
    const crease_measurement *member = row->members[row->count++];
    row->certified &= member->certified;
    crease_sample_add(row->samples + CREASE_COLUMN_PARAMETERS,
                      &(const fmpq){member->parameters, 1});
    crease_sample_add(row->samples + CREASE_COLUMN_NEAR, &member->near_mean);
    if (fmpz_is_zero(member->counts.regions))
        return;
    fmpq_t value;
    fmpq_init(value);
    fmpz_set(fmpq_numref(value), member->counts.regions);
    crease_sample_add(row->samples + CREASE_COLUMN_REGIONS, value);
    crease_counts_average_degree(value, &member->counts);
    crease_sample_add(row->samples + CREASE_COLUMN_DEGREE, value);
    fmpq_set_fmpz_frac(value, member->counts.bounded, member->counts.regions);
    crease_sample_add(row->samples + CREASE_COLUMN_BOUNDED, value);
    fmpq_set_si(value, member->diameter_lower, 1);
    crease_sample_add(row->samples + CREASE_COLUMN_DIAMETER, value);
    fmpq_set_si(value, member->diameter_upper, 1);
    crease_sample_add(&row->diameter_upper, value);
    for (int c = CREASE_COLUMN_BETTI; c < CREASE_COLUMN_NEAR; c++) {
        fmpq_set_si(value, member->betti[c - CREASE_COLUMN_BETTI], 1);
        crease_sample_add(row->samples + c, value);
    }
    fmpq_clear(value);
}

void crease_summary_init(crease_summary *table, const crease_measurement *measurements, slong count,
                         bool each, char *const *groups)
{
    grouping by = {measurements, groups};
    const crease_measurement **members = crease_alloc(count, sizeof *members);
    for (slong i = 0; i < count; i++)
        members[i] = measurements + i;
    if (!each)
        qsort_r(members, (size_t)count, sizeof *members, compare_members, &by);
    *table = (crease_summary){.rows = crease_alloc(count, sizeof(crease_summary_row)),
                              .members = members,
                              .each = each,
                              .grouped = groups != NULL};
    for (slong i = 0; i < count; i++) {
        if (i == 0 || each || compare_rows(members[i - 1], members[i], &by) != 0)
            start_row(table->rows + table->row_count++, members + i,
                      groups ? groups[members[i] - measurements] : NULL);
        take_next_member(table->rows + table->row_count - 1);
    }
}

void crease_summary_clear(crease_summary *table)
{
    for (slong r = 0; r < table->row_count; r++) {
        for (int c = 0; c < CREASE_COLUMNS; c++)
            crease_sample_clear(table->rows[r].samples + c);
        crease_sample_clear(&table->rows[r].diameter_upper);
    }
    flint_free(table->rows);
    flint_free(table->members);
}

bool crease_layout_has(const crease_table_layout *layout, crease_column column)
{
    for (int c = 0; c < layout->column_count; c++)
        if (layout->columns[c] == column)
            return true;
    return false;
}

bool crease_column_is_certifiable(crease_column column)
{
    return column == CREASE_COLUMN_REGIONS || column == CREASE_COLUMN_DEGREE;
}

/* No lower bound exceeds its upper, so the sums are equal only if all the terms are. */
bool crease_row_is_decided(const crease_summary_row *row)
{
    return fmpq_equal(row->samples[CREASE_COLUMN_DIAMETER].sum, row->diameter_upper.sum);
}

void crease_entry_init(crease_table_entry *entry, const crease_summary_row *row,
                       crease_column column)
{
    fmpq_init(entry->centre);
    fmpq_init(entry->deviation);
    fmpq_init(entry->least);
    fmpq_init(entry->greatest);
    fmpq_init(entry->lower);
    fmpq_init(entry->upper);
    entry->decided = column != CREASE_COLUMN_DIAMETER || crease_row_is_decided(row);
    const crease_sample *sample = row->samples + column;
    void (*centre)(fmpq_t, const crease_sample *) =
        row->median ? crease_sample_median : crease_sample_mean;
    centre(entry->centre, sample);
    crease_sample_deviation(entry->deviation, sample);
    fmpq_set(entry->least, sample->values);
    fmpq_set(entry->greatest, sample->values + sample->count - 1);
    fmpq_set(entry->lower, entry->centre);
    centre(entry->upper, entry->decided ? sample : &row->diameter_upper);
}

void crease_entry_clear(crease_table_entry *entry)
{
    fmpq_clear(entry->centre);
    fmpq_clear(entry->deviation);
    fmpq_clear(entry->least);
    fmpq_clear(entry->greatest);
    fmpq_clear(entry->lower);
    fmpq_clear(entry->upper);
}
