#include <crease/box.h>

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"

void crease_box_init(crease_box *box, slong dim)
{
    if (!box)
        return;
    *box = (crease_box){FLINT_MAX(dim, 0), crease_rationals_new(dim), crease_rationals_new(dim)};
    for (slong j = 0; j < dim; j++)
        fmpq_one(box->high + j);
}

void crease_box_clear(crease_box *box)
{
    if (!box)
        return;
    crease_rationals_free(box->low, box->dim);
    crease_rationals_free(box->high, box->dim);
}

static crease_status parse_range(fmpq_t low, fmpq_t high, const char *text, size_t length,
                                 crease_error *err)
{
    int shown = (int)FLINT_MIN(length, 80);
    const char *colon = memchr(text, ':', length);
    if (!colon)
        return crease_fail(err, CREASE_EINPUT, "\"%.*s\" is not of the form LO:HI", shown, text);
    size_t left = (size_t)(colon - text);
    crease_status status = crease_number_parse(low, text, left, err);
    if (status == CREASE_OK)
        status = crease_number_parse(high, colon + 1, length - left - 1, err);
    if (status == CREASE_OK && fmpq_cmp(low, high) > 0)
        return crease_fail(err, CREASE_EINPUT, "%.*s is empty: LO is above HI", shown, text);
    return status;
}

crease_status crease_box_parse(crease_box *box, const char *text, crease_error *err)
{
    CREASE_REQUIRE(box && text, err);
    slong ranges = 1;
    for (const char *at = text; *at; at++)
        ranges += *at == ',';
    if (ranges != 1 && ranges != box->dim)
        return crease_fail(err, CREASE_ESHAPE,
                           "%ld ranges for %ld inputs; give one for each, or one for all", ranges,
                           box->dim);
    for (slong j = 0; j < box->dim; j++) {
        size_t length = strcspn(text, ",");
        crease_status status = parse_range(box->low + j, box->high + j, text, length, err);
        if (status != CREASE_OK)
            return crease_fail_at(err, status, "range %ld", j + 1);
        text += ranges > 1 ? length + 1 : 0;
    }
    if (crease_box_free_inputs(box) == 0)
        return crease_fail(err, CREASE_EINPUT,
                           "every input is fixed; at least one needs LO below HI");
    return CREASE_OK;
}

void crease_box_centre(fmpq *centre, const crease_box *box)
{
    for (slong j = 0; centre && box && j < box->dim; j++) {
        fmpq_add(centre + j, box->low + j, box->high + j);
        fmpq_div_2exp(centre + j, centre + j, 1);
    }
}

slong crease_box_free_inputs(const crease_box *box)
{
    slong count = 0;
    for (slong j = 0; box && j < box->dim; j++)
        count += fmpq_cmp(box->low + j, box->high + j) < 0;
    return box ? count : -1;
}

crease_status crease_box_around(crease_box *box, const fmpq *point, const fmpq_t radius,
                                crease_error *err)
{
    CREASE_REQUIRE(box && point && radius, err);
    if (fmpq_sgn(radius) <= 0)
        return crease_fail(err, CREASE_EINPUT, "the radius must be positive");
    fmpq *ends = crease_rationals_new(2 * box->dim); /* the arguments may be the box's own */
    for (slong j = 0; j < box->dim; j++) {
        fmpq_sub(ends + 2 * j, point + j, radius);
        fmpq_add(ends + 2 * j + 1, point + j, radius);
    }
    for (slong j = 0; j < box->dim; j++) {
        fmpq_swap(box->low + j, ends + 2 * j);
        fmpq_swap(box->high + j, ends + 2 * j + 1);
    }
    crease_rationals_free(ends, 2 * box->dim);
    return CREASE_OK;
}

static bool range_contains(const crease_box *box, slong j, const fmpq_t x)
{
    int from_low = fmpq_cmp(x, box->low + j), from_high = fmpq_cmp(x, box->high + j);
    return (from_low > 0 && from_high < 0) || (from_low == 0 && from_high == 0);
}

crease_status crease_box_intersect(crease_box *box, const crease_box *other, crease_error *err)
{
    CREASE_REQUIRE(box, err);
    if (other && other->dim != box->dim)
        return crease_fail(err, CREASE_ESHAPE, "the boxes have %ld and %ld ranges", box->dim,
                           other->dim);
    for (slong j = 0; other && j < box->dim; j++) {
        const fmpq *low = (fmpq_cmp(box->low + j, other->low + j) > 0 ? box : other)->low + j;
        const fmpq *high = (fmpq_cmp(box->high + j, other->high + j) < 0 ? box : other)->high + j;
        if (fmpq_cmp(low, high) >= 0 &&
            !(range_contains(box, j, low) && range_contains(other, j, low)))
            return crease_fail(err, CREASE_EINPUT, "the boxes do not meet in range %ld", j + 1);
        fmpq_set(box->low + j, low);
        fmpq_set(box->high + j, high);
    }
    return CREASE_OK;
}

char *crease_box_text(const crease_box *box)
{
    if (!box)
        return crease_format("all");
    char *text = crease_alloc(1, 1);
    slong length = 0, capacity = 1;
    for (slong k = 0; k < 2 * box->dim; k++) {
        char *end = fmpq_get_str(NULL, 10, (k % 2 ? box->high : box->low) + k / 2);
        text = crease_reserve(text, &capacity, length + (slong)strlen(end) + 2, 1);
        length += sprintf(text + length, "%s%s", k == 0 ? "" : k % 2 ? ":" : ",", end);
        flint_free(end);
    }
    return text;
}

bool crease_box_contains(const crease_box *box, const fmpq *point)
{
    for (slong j = 0; box && j < box->dim; j++)
        if (!point || !range_contains(box, j, point + j))
            return false;
    return true;
}
