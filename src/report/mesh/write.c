/* Choosing a format, and listing what goes into the file. */
#include "report/mesh/parts.h"

#include <float.h>
#include <math.h>

#include <crease/file.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/packed.h"

crease_status crease_mesh_format_of(crease_mesh_format *format, const char *path, crease_error *err)
{
    static const char *const extensions[] = {".ply", ".obj", ".stl", ".glb"};
    CREASE_REQUIRE(format && path, err);
    for (int k = CREASE_PLY; k <= CREASE_GLB; k++)
        if (crease_path_has_extension(path, extensions[k])) {
            *format = (crease_mesh_format)k;
            return CREASE_OK;
        }
    return crease_fail(err, CREASE_EINPUT, "%s: a mesh's name must end in .ply, .obj, .stl or .glb",
                       path);
}

crease_status crease_mesh_check_format(const crease_mesh_write_options *options, slong dim,
                                       crease_error *err)
{
    CREASE_REQUIRE(options && (unsigned)options->format <= CREASE_GLB, err);
    if (options->format == CREASE_STL && (dim == 2 || options->regions || options->creases))
        return crease_fail(err, CREASE_EUNSUPPORTED,
                           "STL holds only triangles; for %s write PLY, OBJ or GLB",
                           dim == 2           ? "a curve"
                           : options->regions ? "`regions`"
                                              : "`creases`");
    if (options->format >= CREASE_STL && options->polygons)
        return crease_fail(err, CREASE_EUNSUPPORTED, "only PLY and OBJ can hold `polygons`");
    return CREASE_OK;
}

/* region is -1 for all of a list's elements, or for none. */
static void add(mesh_elements *list, const slong *corners, slong count, slong region)
{
    list->start = crease_reserve(list->start, &list->start_room, list->count + 2, sizeof(slong));
    const slong first = list->start[list->count++];
    list->start[list->count] = first + count;
    list->corners = crease_reserve(list->corners, &list->corner_room, first + count, sizeof(slong));
    memcpy(list->corners + first, corners, (size_t)count * sizeof(slong));
    if (region >= 0) {
        list->region = crease_reserve(list->region, &list->region_room, list->count, sizeof(slong));
        list->region[list->count - 1] = region;
    }
}

/* A polygon is convex, so a fan from one corner covers it. PLY counts corners in one byte. */
static void add_facets(mesh_parts *parts, const crease_mesh *mesh,
                       const crease_mesh_write_options *options)
{
    const slong most = !options->polygons ? 3 : options->format == CREASE_PLY ? 255 : WORD_MAX;
    int8_t *signs = crease_alloc(parts->neurons, 1);
    uint64_t *key = crease_alloc(parts->regions.words, sizeof(uint64_t));
    for (slong facet = 0; facet < crease_mesh_count(mesh, CREASE_MESH_FACETS); facet++) {
        const slong *corners, count = crease_mesh_facet(&corners, mesh, facet);
        slong region = -1;
        if (options->regions) {
            crease_mesh_facet_signs(signs, mesh, facet);
            crease_pack(key, signs, parts->neurons);
            region = crease_table_insert(&parts->regions, key);
        }
        if (count <= most)
            add(count == 2 ? &parts->lines : &parts->faces, corners, count, region);
        for (slong k = 2; count > most && k < count; k++)
            add(&parts->faces, (slong[]){corners[0], corners[k - 1], corners[k]}, 3, region);
    }
    flint_free(signs);
    flint_free(key);
}

static void add_rest(mesh_parts *parts, const crease_mesh *mesh, bool creases)
{
    const bool surface = crease_mesh_count(mesh, CREASE_MESH_DIM) == 3;
    bool *used = crease_alloc(parts->vertex_count, sizeof(bool));
    for (slong edge = 0, ends[2]; edge < crease_mesh_count(mesh, CREASE_MESH_EDGES); edge++) {
        const int kind = crease_mesh_edge(ends, mesh, edge);
        used[ends[0]] = used[ends[1]] = true;
        if (kind == CREASE_EDGE_LOOSE || (kind == CREASE_EDGE_CREASE && creases && surface))
            add(&parts->lines, ends, 2, -1);
    }
    for (slong v = 0; v < parts->vertex_count; v++)
        if (!used[v])
            add(&parts->points, &v, 1, -1);
    flint_free(used);
}

static void clear_elements(mesh_elements *list)
{
    flint_free(list->start);
    flint_free(list->corners);
    flint_free(list->region);
}

char *crease_mesh_region_text(const mesh_parts *parts, slong region)
{
    int8_t *signs = crease_alloc(parts->neurons, 1);
    crease_unpack(signs, crease_table_key(&parts->regions, region), parts->neurons);
    char *text = crease_signs_text(signs, parts->neurons);
    flint_free(signs);
    return text;
}

static crease_status write_parts(FILE *stream, const mesh_parts *parts, crease_mesh_format format,
                                 crease_error *err)
{
    for (slong k = 0; format >= CREASE_STL && k < 3 * parts->vertex_count; k++)
        if (fabs(parts->vertices[k]) > FLT_MAX)
            return crease_fail(err, CREASE_ELIMIT,
                               "a coordinate of %g is beyond binary32; write PLY or OBJ",
                               parts->vertices[k]);
    if (format == CREASE_PLY)
        crease_write_ply(stream, parts);
    else if (format == CREASE_OBJ)
        crease_write_obj(stream, parts);
    else if (format == CREASE_STL)
        crease_write_stl(stream, parts);
    else if (!crease_write_glb(stream, parts))
        return crease_fail(err, CREASE_ELIMIT, "a GLB file cannot pass 4 GB; write PLY");
    return ferror(stream) ? crease_fail(err, CREASE_EIO, "the mesh could not be written")
                          : CREASE_OK;
}

crease_status crease_mesh_write(FILE *stream, const crease_mesh *mesh,
                                const crease_mesh_write_options *options, crease_error *err)
{
    CREASE_REQUIRE(stream && mesh, err);
    const crease_mesh_write_options chosen = options ? *options : (crease_mesh_write_options){0};
    crease_status status =
        crease_mesh_check_format(&chosen, crease_mesh_count(mesh, CREASE_MESH_DIM), err);
    if (status != CREASE_OK)
        return status;
    mesh_parts parts = {.vertices = crease_mesh_vertices(mesh),
                        .vertex_count = crease_mesh_count(mesh, CREASE_MESH_VERTICES),
                        .neurons = crease_mesh_count(mesh, CREASE_MESH_NEURONS)};
    crease_table_init(&parts.regions, crease_packed_words(parts.neurons));
    add_facets(&parts, mesh, &chosen);
    add_rest(&parts, mesh, chosen.creases);
    status = write_parts(stream, &parts, chosen.format, err);
    clear_elements(&parts.faces);
    clear_elements(&parts.lines);
    clear_elements(&parts.points);
    crease_table_clear(&parts.regions);
    return status;
}
