#include "engine/counts.h"

#include <flint/fmpz_vec.h>

#include "base/memory.h"

void crease_counts_init(crease_counts *counts)
{
    if (!counts)
        return;
    *counts = (crease_counts){.generic = true};
    fmpz_init(counts->regions);
    fmpz_init(counts->bounded);
}

void crease_counts_clear(crease_counts *counts)
{
    if (!counts)
        return;
    fmpz_clear(counts->regions);
    fmpz_clear(counts->bounded);
    crease_integers_free(counts->degrees, counts->degree_count);
    crease_integers_free(counts->cells, counts->cell_count);
}

void crease_counts_reset(crease_counts *counts, slong cell_count)
{
    crease_counts_clear(counts);
    crease_counts_init(counts);
    counts->cell_count = cell_count;
    counts->cells = crease_integers_new(cell_count);
}

void crease_counts_add_regions(crease_counts *counts, slong degree, const fmpz_t regions)
{
    if (fmpz_is_zero(regions))
        return;
    if (degree >= counts->degree_count) {
        counts->degrees = flint_realloc(counts->degrees, (size_t)(degree + 1) * sizeof(fmpz));
        while (counts->degree_count <= degree)
            fmpz_init(counts->degrees + counts->degree_count++);
    }
    fmpz_add(counts->degrees + degree, counts->degrees + degree, regions);
    fmpz_add(counts->regions, counts->regions, regions);
}

void crease_counts_add(crease_counts *total, const crease_counts *part)
{
    for (slong k = 0; k < part->degree_count; k++)
        crease_counts_add_regions(total, k, part->degrees + k);
    fmpz_add(total->bounded, total->bounded, part->bounded);
    _fmpz_vec_add(total->cells, total->cells, part->cells, part->cell_count);
    total->generic = total->generic && part->generic;
}

void crease_counts_average_degree(fmpq_t average, const crease_counts *counts)
{
    if (!average || !counts)
        return;
    fmpq_zero(average);
    for (slong k = 0; k < counts->degree_count; k++)
        fmpz_addmul_ui(fmpq_numref(average), counts->degrees + k, (ulong)k);
    if (!fmpz_is_zero(counts->regions))
        fmpq_div_fmpz(average, average, counts->regions);
}
