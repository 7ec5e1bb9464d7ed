/* A sheet is a JSON array of rows: objects that all have the same keys, in the same order. */
#ifndef CREASE_REPORT_SHEET_H
#define CREASE_REPORT_SHEET_H

#include <crease/json.h>
#include <crease/run.h>

/* A string that takes over text, which came from crease_format or its like. */
json_t *crease_sheet_cell(char *text);

/* The nearest JSON number or, past the range of doubles, a string of digits. */
json_t *crease_sheet_nearest(const fmpq_t value);

/* Writes the keys as a header, then the rows. A null is an empty cell. A list, which may hold only
 * numbers and lists of them, reads "1 2" or "(1 2) (3 4)". Leaves off after a stop. */
void crease_sheet_write_csv(FILE *stream, const json_t *sheet, const crease_run *run);

#endif
