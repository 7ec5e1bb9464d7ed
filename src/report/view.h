/* An axis over an exact range, however small, large or far from zero. */
#ifndef CREASE_REPORT_VIEW_H
#define CREASE_REPORT_VIEW_H

#include "report/chart.h"

/* The axis shows (value - origin) / unit, and its title says so unless that is the value itself.
 * Values are shifted and scaled exactly, and only then rounded to doubles. */
typedef struct {
    fmpq_t origin, unit;
    char *title;
    crease_axis axis;
} crease_view;

/* Needs low < high. */
void crease_view_init(crease_view *view, const char *name, const fmpq_t low, const fmpq_t high);
void crease_view_clear(crease_view *view);

/* The place of a value on the axis. */
double crease_view_at(const crease_view *view, const fmpq_t value);

/* Widens [low, high] to include value. */
void crease_range_include(fmpq_t low, fmpq_t high, const fmpq_t value);

/* Moves each end out by 1/parts of the length, or by 1 if the length is 0. */
void crease_range_pad(fmpq_t low, fmpq_t high, ulong parts);

/* Sets unit to the greatest power of ten that is at most value > 0, and returns the exponent. */
slong crease_power_below(fmpq_t unit, const fmpq_t value);

#endif
