/* A mesh as the lists that every format is written from. */
#ifndef CREASE_REPORT_MESH_PARTS_H
#define CREASE_REPORT_MESH_PARTS_H

#include <endian.h>
#include <string.h>

#include <crease/surface.h>

#include "base/table.h"

/* Element k has the vertices corners[start[k]] .. corners[start[k + 1] - 1]. */
typedef struct {
    slong count, *start, *corners;
    slong *region; /* for each, a number in the table of regions; or NULL */
    slong start_room, corner_room, region_room;
} mesh_elements;

typedef struct {
    const double *vertices;
    slong vertex_count, neurons;
    mesh_elements faces, lines, points;
    crease_table regions; /* packed signs */
} mesh_parts;

/* A region's signs as text, for flint_free. */
char *crease_mesh_region_text(const mesh_parts *parts, slong region);

void crease_write_ply(FILE *stream, const mesh_parts *parts);
void crease_write_obj(FILE *stream, const mesh_parts *parts);
void crease_write_stl(FILE *stream, const mesh_parts *parts);

/* Returns false, writing nothing, if the file would pass 4 GB. */
bool crease_write_glb(FILE *stream, const mesh_parts *parts);

/* Every binary format here is little-endian. */
static inline void put_word(FILE *stream, slong value)
{
    const uint32_t word = htole32((uint32_t)value);
    fwrite_unlocked(&word, sizeof word, 1, stream);
}

static inline void put_float(FILE *stream, double value)
{
    uint32_t bits;
    memcpy(&bits, &(float){(float)value}, sizeof bits);
    put_word(stream, bits);
}

#endif
