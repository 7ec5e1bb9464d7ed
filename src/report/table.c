#include "report/table.h"

#include <stdlib.h>

#include "base/memory.h"

const char *const crease_column_fields[CREASE_COLUMNS] = {"networks", "regions", "average_degree",
                                                          "share_bounded", "diameter"};

/* The members are all in one array, so their addresses give the order in which they came. */
static int compare_members(const void *left, const void *right)
{
    const crease_measurement *a = *(const crease_measurement *const *)left;
    const crease_measurement *b = *(const crease_measurement *const *)right;
    int order = crease_compare_architectures(a, b);
    return order ? order : (a > b) - (a < b);
}

static void start_row(crease_summary_row *row, const crease_measurement **members)
{
    *row = (crease_summary_row){.members = members, .certified = true};
    for (int c = 0; c < CREASE_COLUMNS; c++)
        crease_sample_init(row->samples + c);
    crease_sample_init(&row->diameter_upper);
}

static void take_next_member(crease_summary_row *row)
{
    const crease_measurement *member = row->members[row->count++];
    row->certified &= member->certificate != NULL;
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
    fmpq_clear(value);
}

void crease_summary_init(crease_summary *table, const crease_measurement *measurements, slong count,
                         bool each)
{
    const crease_measurement **members = crease_alloc(count, sizeof *members);
    for (slong i = 0; i < count; i++)
        members[i] = measurements + i;
    if (!each)
        qsort(members, (size_t)count, sizeof *members, compare_members);
    *table = (crease_summary){
        .rows = crease_alloc(count, sizeof(crease_summary_row)), .members = members, .each = each};
    for (slong i = 0; i < count; i++) {
        if (i == 0 || each || crease_compare_architectures(members[i - 1], members[i]) != 0)
            start_row(table->rows + table->row_count++, members + i);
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
    fmpq_init(entry->mean);
    fmpq_init(entry->deviation);
    fmpq_init(entry->lower);
    fmpq_init(entry->upper);
    entry->decided = column != CREASE_COLUMN_DIAMETER || crease_row_is_decided(row);
    crease_sample_mean(entry->mean, row->samples + column);
    crease_sample_deviation(entry->deviation, row->samples + column);
    fmpq_set(entry->lower, entry->mean);
    crease_sample_mean(entry->upper, entry->decided ? row->samples + column : &row->diameter_upper);
}

void crease_entry_clear(crease_table_entry *entry)
{
    fmpq_clear(entry->mean);
    fmpq_clear(entry->deviation);
    fmpq_clear(entry->lower);
    fmpq_clear(entry->upper);
}
