/* PLY, OBJ and STL. */
#include "report/mesh/parts.h"

#include <locale.h>
#include <math.h>

#include "base/memory.h"
#include "base/packed.h"

static void declare_regions(FILE *stream, const mesh_elements *list)
{
    if (list->region)
        fputs("property int region\nproperty list int char signs\n", stream);
}

static void put_ply_elements(FILE *stream, const mesh_parts *parts, const mesh_elements *list)
{
    for (slong k = 0; k < list->count; k++) {
        if (list == &parts->faces)
            fputc_unlocked((int)(list->start[k + 1] - list->start[k]), stream);
        for (slong c = list->start[k]; c < list->start[k + 1]; c++)
            put_word(stream, list->corners[c]);
        if (!list->region)
            continue;
        put_word(stream, list->region[k]);
        put_word(stream, parts->neurons);
        const uint64_t *signs = crease_table_key(&parts->regions, list->region[k]);
        for (slong i = 0; i < parts->neurons; i++)
            fputc_unlocked(crease_packed_sign(signs, i), stream);
    }
}

/* A loose vertex is simply one that nothing uses. */
void crease_write_ply(FILE *stream, const mesh_parts *parts)
{
    fprintf(stream,
            "ply\nformat binary_little_endian 1.0\ncomment written by crease\nelement vertex %ld\n"
            "property double x\nproperty double y\nproperty double z\n",
            parts->vertex_count);
    if (parts->faces.count > 0)
        fprintf(stream, "element face %ld\nproperty list uchar int vertex_indices\n",
                parts->faces.count);
    declare_regions(stream, &parts->faces);
    if (parts->lines.count > 0)
        fprintf(stream, "element edge %ld\nproperty int vertex1\nproperty int vertex2\n",
                parts->lines.count);
    declare_regions(stream, &parts->lines);
    fputs("end_header\n", stream);
    for (slong k = 0; k < 3 * parts->vertex_count; k++) {
        uint64_t bits;
        memcpy(&bits, parts->vertices + k, sizeof bits);
        put_word(stream, (slong)(bits & UINT32_MAX));
        put_word(stream, (slong)(bits >> 32));
    }
    put_ply_elements(stream, parts, &parts->faces);
    put_ply_elements(stream, parts, &parts->lines);
}

static void put_obj_elements(FILE *stream, const mesh_parts *parts, const mesh_elements *list,
                             char letter)
{
    if (list->count > 0 && !list->region && parts->regions.count > 0)
        fputs("g default\n", stream);
    for (slong k = 0; k < list->count; k++) {
        if (list->region && (k == 0 || list->region[k] != list->region[k - 1])) {
            char *name = crease_mesh_region_text(parts, list->region[k]);
            fprintf(stream, "g %s\n", name);
            flint_free(name);
        }
        fputc(letter, stream);
        for (slong c = list->start[k]; c < list->start[k + 1]; c++)
            fprintf(stream, " %ld", list->corners[c] + 1);
        fputc('\n', stream);
    }
}

/* The host program's locale must not choose the decimal point. */
void crease_write_obj(FILE *stream, const mesh_parts *parts)
{
    locale_t plain = crease_allocated(newlocale(LC_ALL_MASK, "C", (locale_t)0));
    locale_t before = uselocale(plain);
    fputs("# written by crease\n", stream);
    for (slong v = 0; v < parts->vertex_count; v++) {
        const double *x = parts->vertices + 3 * v;
        fprintf(stream, "v %.17g %.17g %.17g\n", x[0], x[1], x[2]);
    }
    uselocale(before);
    freelocale(plain);
    put_obj_elements(stream, parts, &parts->faces, 'f');
    put_obj_elements(stream, parts, &parts->lines, 'l');
    put_obj_elements(stream, parts, &parts->points, 'p');
}

static void put_normal(FILE *stream, const double *a, const double *b, const double *c)
{
    double normal[3];
    for (int j = 0; j < 3; j++) {
        const int k = (j + 1) % 3, l = (j + 2) % 3;
        normal[j] = (b[k] - a[k]) * (c[l] - a[l]) - (b[l] - a[l]) * (c[k] - a[k]);
    }
    const double length = hypot(hypot(normal[0], normal[1]), normal[2]);
    for (int j = 0; j < 3; j++)
        put_float(stream, length > 0 ? normal[j] / length : 0);
}

void crease_write_stl(FILE *stream, const mesh_parts *parts)
{
    fprintf(stream, "%-80s", "written by crease");
    put_word(stream, parts->faces.count);
    for (slong k = 0; k < parts->faces.count; k++) {
        const double *corners[3];
        for (int c = 0; c < 3; c++)
            corners[c] = parts->vertices + 3 * parts->faces.corners[3 * k + c];
        put_normal(stream, corners[0], corners[1], corners[2]);
        for (int c = 0; c < 9; c++)
            put_float(stream, corners[c / 3][c % 3]);
        fwrite_unlocked("\0", 2, 1, stream);
    }
}
