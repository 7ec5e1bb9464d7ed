/* Vertices as an engine holds them, moved from its cube to the box. */
#include "cell/cursor.h"

#include "base/memory.h"

static void measure_box(crease_cursor *cursor)
{
    const crease_box *box = cursor->scene->domain.box;
    cursor->cube = crease_alloc(2 * cursor->dim, sizeof(crease_ball));
    fmpq_t value;
    fmpq_init(value);
    for (slong k = 0; k < 2 * cursor->dim; k++) {
        (k % 2 ? fmpq_sub : fmpq_add)(value, box->high + k / 2, box->low + k / 2);
        fmpq_div_2exp(value, value, 1);
        cursor->cube[k] = crease_ball_from(value);
    }
    fmpq_clear(value);
}

/* The true t is within 1 of zero. The two roundings lose at most 2^-52 of the terms, or 2^-1073 by
 * underflow, and the last factor pays for those of the radius. */
static crease_ball into_box(crease_ball t, crease_ball centre, crease_ball half)
{
    const double step = half.middle * t.middle, middle = centre.middle + step;
    const double radius = (centre.radius + half.radius + half.middle * t.radius +
                           (fabs(centre.middle) + fabs(step)) * 0x1p-52) *
                              (1 + 0x1p-49) +
                          0x1p-1000;
    return isfinite(middle + radius) ? (crease_ball){middle, radius} : (crease_ball){0, INFINITY};
}

crease_status crease_cursor_rough_vertices(const crease_ball **balls, slong *count,
                                           crease_cursor *cursor, crease_error *err)
{
    const crease_domain *domain = &cursor->scene->domain;
    if (!balls || !cursor->guide->sketch || !domain->box || domain->net != domain->whole_net)
        return crease_cursor_generators(balls, count, cursor, CREASE_VERTICES, err);
    if (!cursor->cube)
        measure_box(cursor);
    if (cursor_lacks(cursor, KNOWN_ROUGH)) {
        cursor->rough_count = cursor->guide->sketch(&cursor->rough, cursor->engine, cursor);
        crease_ball *next = cursor->rough;
        for (slong v = 0; v < cursor->rough_count; v++)
            for (slong j = 0; j < cursor->dim; j++, next++)
                *next = into_box(*next, cursor->cube[2 * j], cursor->cube[2 * j + 1]);
    }
    *balls = cursor->rough;
    *count = cursor->rough_count;
    return CREASE_OK;
}
