/* Finding the columns that the options name. */
#include "formats/points_readers.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/fail.h"
#include "base/memory.h"

/* The column, from 0, that text names by its number from 1 or as "last"; -1 if it names none. */
static slong column_by_number(const char *text, slong columns)
{
    char *end;
    long number = strtol(text, &end, 10);
    if (strcmp(text, "last") == 0)
        return columns - 1;
    return !*end && number >= 1 && number <= columns ? number - 1 : -1;
}

/* A name as it is spelt comes first, then one in another letter case, and then a number. */
crease_status crease_columns_find(slong *column, const crease_columns *columns, const char *text,
                                  const char *option, crease_error *err)
{
    *column = -1;
    for (int exact = 1; columns->names && *text && exact >= 0 && *column < 0; exact--) {
        for (slong k = 0; k < columns->to; k++) {
            if ((exact ? strcmp : strcasecmp)(columns->names[k], text) != 0)
                continue;
            if (*column >= 0)
                return crease_fail(err, CREASE_EAMBIGUOUS,
                                   "columns %ld and %ld are both named \"%s\"; give `%s` a number",
                                   *column + 1, k + 1, text, option);
            *column = k;
        }
    }
    if (*column < 0)
        *column = column_by_number(text, columns->to);
    if (*column >= 0)
        return CREASE_OK;
    if (!columns->names)
        return crease_fail(err, CREASE_EINPUT,
                           "no column \"%s\": the columns have no names, so give `%s` a number "
                           "from 1 to %ld",
                           text, option, columns->to);
    return crease_fail(err, CREASE_EINPUT,
                       "no column \"%s\"; the header runs from \"%s\" to \"%s\"", text,
                       columns->names[columns->from], columns->names[columns->to - 1]);
}

static void take(crease_columns *columns, slong first, slong last, slong skipped)
{
    for (slong k = first; k <= last; k++) {
        columns->coordinates = crease_reserve(columns->coordinates, &columns->capacity,
                                              columns->dim + 1, sizeof(slong));
        if (k != skipped)
            columns->coordinates[columns->dim++] = k;
    }
}

/* One column, or failing that a range FIRST-LAST, which leaves out the label's. */
static crease_status take_item(crease_columns *columns, char *item, crease_error *err)
{
    slong first, last;
    crease_status status = crease_columns_find(&first, columns, item, "coordinates", err);
    if (status == CREASE_OK)
        take(columns, first, first, -1);
    for (char *dash = item; status == CREASE_EINPUT && (dash = strchr(dash, '-')); *dash++ = '-') {
        *dash = 0;
        if (crease_columns_find(&first, columns, item, "", NULL) != CREASE_OK ||
            crease_columns_find(&last, columns, dash + 1, "", NULL) != CREASE_OK)
            continue;
        if (first > last)
            return crease_fail(err, CREASE_EINPUT, "the columns %s-%s run backwards", item,
                               dash + 1);
        take(columns, first, last, columns->label);
        status = CREASE_OK;
    }
    if (columns->dim > columns->to)
        return crease_fail(err, CREASE_EINPUT, "`coordinates` names more columns than there are");
    return status;
}

crease_status crease_columns_choose(crease_columns *columns, const crease_points_options *options,
                                    crease_error *err)
{
    columns->label = -1;
    crease_status status =
        options->label ? crease_columns_find(&columns->label, columns, options->label, "label", err)
                       : CREASE_OK;
    if (status == CREASE_EINPUT && options->label_optional)
        status = CREASE_OK;
    if (!options->coordinates) {
        take(columns, columns->from, columns->to - 1, columns->label);
        return status;
    }
    char *list = crease_format("%s", options->coordinates), *rest = list;
    for (char *item; status == CREASE_OK && (item = strsep(&rest, ","));)
        status = take_item(columns, item + strspn(item, " "), err);
    flint_free(list);
    return status;
}
