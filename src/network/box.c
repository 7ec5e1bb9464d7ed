#include <crease/box.h>

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"

void crease_box_init(crease_box *box, slong dim)
{
    *box = (crease_box){dim, crease_rationals_new(dim), crease_rationals_new(dim)};
    for (slong j = 0; j < dim; j++)
        fmpq_one(box->high + j);
}

void crease_box_clear(crease_box *box)
{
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
    if (status == CREASE_OK && fmpq_cmp(low, high) >= 0)
        return crease_fail(err, CREASE_EINPUT, "%.*s is empty: LO must be below HI", shown, text);
    return status;
}

crease_status crease_box_parse(crease_box *box, const char *text, crease_error *err)
{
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
    return CREASE_OK;
}

char *crease_box_text(const crease_box *box)
{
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
        if (fmpq_cmp(point + j, box->low + j) <= 0 || fmpq_cmp(point + j, box->high + j) >= 0)
            return false;
    return true;
}
