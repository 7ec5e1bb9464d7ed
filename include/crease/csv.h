/* The writer of CSV, a cell at a time. */
#ifndef CREASE_CSV_H
#define CREASE_CSV_H

#include <stdbool.h>
#include <stdio.h>

#include <crease/status.h>

CREASE_BEGIN_DECLS

/* Starts as {stream}. Without a stream nothing is written, and a NULL text is an empty cell. */
typedef struct {
    FILE *stream;
    bool in_row;
} crease_csv;

/* A cell of users' text, which no spreadsheet takes for a formula. */
void crease_csv_text(crease_csv *csv, const char *text);

/* A cell of our own making, such as a number, signs or a list of them, quoted if need be. */
void crease_csv_cell(crease_csv *csv, const char *text);
void crease_csv_integer(crease_csv *csv, long value);

void crease_csv_end_row(crease_csv *csv);

CREASE_END_DECLS

#endif
