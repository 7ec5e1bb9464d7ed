/* Lists of regions as files. docs/regions.md defines the columns and the formats. To look at the
 * regions from a program instead, see walk.h. */
#ifndef CREASE_REGIONS_H
#define CREASE_REGIONS_H

#include <crease/box.h>
#include <crease/net.h>
#include <crease/points.h>
#include <crease/run.h>

CREASE_BEGIN_DECLS

typedef enum {
    CREASE_ROWS_CSV,
    CREASE_ROWS_JSON_LINES,
    CREASE_ROWS_JSON, /* one object, with `rows`, `regions`, `complete` and `notes` */
    CREASE_ROWS_NPZ
} crease_rows_format;

/* Neither order depends on the threads or the machine. The usual one is breadth first, except for
 * more than two classes, and for NPZ unless `from`, `limit` or the column "distance" is given. */
typedef enum { CREASE_ORDER_USUAL, CREASE_ORDER_BREADTH, CREASE_ORDER_ANY } crease_order;

/* Zeroed options, or NULL, list the signs, degree and boundedness of every region of R^d. */
typedef struct {
    const crease_box *box;
    const crease_run *run;
    const char *columns; /* names between commas, or "all" */
    crease_order order;
    const fmpq *from;            /* where breadth first starts; NULL is the domain's centre */
    slong limit;                 /* the most rows to write, or 0 for all */
    bool floats;                 /* in text, floats instead of fractions */
    bool with_classes;           /* the classes' boundaries cut too; adds the column "class" */
    const crease_points *points; /* adds the column "points" */
    const char *folder;          /* for the nameless files in which NPZ arrays wait; NULL is /tmp */
} crease_regions_options;

/* Writes a row for each region, and sets *written, unless that is NULL, to their number. In any
 * order the memory used does not grow with that. Fails with CREASE_ESTOPPED if `limit` or a stop
 * left a region out; what was written is then still a whole file. Also fails with CREASE_EINPUT on
 * options that do not fit, with CREASE_EIO, and as crease_walk and the cursor do. */
crease_status crease_regions_write(slong *written, FILE *stream, crease_rows_format format,
                                   const crease_net *net, const crease_regions_options *options,
                                   crease_error *err);

/* Writes the half-spaces of the region of `from` in the .ine format of lrslib and cddlib: those
 * that are needed or, if `redundant`, those of every neuron and wall. Of the options it reads box,
 * run, from and with_classes. Fails with CREASE_EINPUT if the point is in no region. */
crease_status crease_region_write_ine(FILE *stream, const crease_net *net,
                                      const crease_regions_options *options, bool redundant,
                                      crease_error *err);

CREASE_END_DECLS

#endif
