#include "report/view.h"

#include "base/memory.h"

slong crease_power_below(fmpq_t unit, const fmpq_t value)
{
    /* Each size may be one too great, so this starts at or above the answer. */
    slong power = (slong)fmpz_sizeinbase(fmpq_numref(value), 10) -
                  (slong)fmpz_sizeinbase(fmpq_denref(value), 10) + 2;
    do {
        fmpq_set_si(unit, 10, 1);
        fmpq_pow_si(unit, unit, --power);
    } while (fmpq_cmp(unit, value) > 0);
    return power;
}

static char *shifted_title(const char *name, const fmpz_t steps, slong power)
{
    if (fmpz_is_zero(steps))
        return crease_format("%s / 1e%ld", name, power);
    char *digits = fmpz_get_str(NULL, 10, steps);
    bool negative = digits[0] == '-';
    char *title = crease_format("%s / 1e%ld %s %s", name, power, negative ? "+" : "\u2212",
                                digits + negative);
    flint_free(digits);
    return title;
}

void crease_view_init(crease_view *view, const char *name, const fmpq_t low, const fmpq_t high)
{
    fmpq_init(view->origin);
    fmpq_init(view->unit);
    fmpq_sub(view->origin, high, low);
    slong power = crease_power_below(view->unit, view->origin);
    fmpq_div(view->origin, low, view->unit);
    fmpz_t steps;
    fmpz_init(steps);
    fmpz_fdiv_q(steps, fmpq_numref(view->origin), fmpq_denref(view->origin));
    /* Plain labels serve as long as they have few digits. */
    if (fmpz_bits(steps) < 14)
        fmpz_zero(steps);
    bool plain = fmpz_is_zero(steps) && power >= -3 && power <= 5;
    if (plain)
        fmpq_one(view->unit);
    fmpq_mul_fmpz(view->origin, view->unit, steps);
    view->title = plain ? crease_format("%s", name) : shifted_title(name, steps, power);
    view->axis = (crease_axis){
        .title = view->title, .low = crease_view_at(view, low), .high = crease_view_at(view, high)};
    fmpz_clear(steps);
}

void crease_view_clear(crease_view *view)
{
    fmpq_clear(view->origin);
    fmpq_clear(view->unit);
    flint_free(view->title);
}

double crease_view_at(const crease_view *view, const fmpq_t value)
{
    fmpq_t shown;
    fmpq_init(shown);
    fmpq_sub(shown, value, view->origin);
    fmpq_div(shown, shown, view->unit);
    double place = crease_number_get_double(shown);
    fmpq_clear(shown);
    return place;
}

void crease_range_include(fmpq_t low, fmpq_t high, const fmpq_t value)
{
    if (fmpq_cmp(value, low) < 0)
        fmpq_set(low, value);
    if (fmpq_cmp(value, high) > 0)
        fmpq_set(high, value);
}

void crease_range_pad(fmpq_t low, fmpq_t high, ulong parts)
{
    fmpq_t margin;
    fmpq_init(margin);
    fmpq_sub(margin, high, low);
    fmpz_mul_ui(fmpq_denref(margin), fmpq_denref(margin), parts);
    fmpq_canonicalise(margin);
    if (fmpq_is_zero(margin))
        fmpq_one(margin);
    fmpq_sub(low, low, margin);
    fmpq_add(high, high, margin);
    fmpq_clear(margin);
}
