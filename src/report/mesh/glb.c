/* Binary glTF 2.0: one buffer, with the positions and then the indices of each primitive. */
#include "report/mesh/parts.h"

#include <math.h>
#include <stdlib.h>

#include <jansson.h>

#include "base/memory.h"

enum { GL_POINTS = 0, GL_LINES = 1, GL_TRIANGLES = 4, GL_UNSIGNED_INT = 5125, GL_FLOAT = 5126 };
enum { GL_ARRAY_BUFFER = 34962, GL_ELEMENT_ARRAY_BUFFER = 34963 };
enum { KINDS = 3, HEADER_BYTES = 12 + 8 };

typedef struct {
    json_t *views, *accessors, *primitives;
    slong bytes;
} contents;

static slong corner_count(const mesh_elements *list)
{
    return list->count > 0 ? list->start[list->count] : 0;
}

static json_t *add_accessor(contents *c, slong count, bool positions)
{
    const slong bytes = (positions ? 12 : 4) * count;
    json_t *accessor =
        json_pack("{s:I, s:i, s:I, s:s}", "bufferView", (json_int_t)json_array_size(c->views),
                  "componentType", positions ? GL_FLOAT : GL_UNSIGNED_INT, "count",
                  (json_int_t)count, "type", positions ? "VEC3" : "SCALAR");
    json_array_append_new(c->accessors, accessor);
    json_array_append_new(c->views,
                          json_pack("{s:i, s:I, s:I, s:i}", "buffer", 0, "byteOffset",
                                    (json_int_t)c->bytes, "byteLength", (json_int_t)bytes, "target",
                                    positions ? GL_ARRAY_BUFFER : GL_ELEMENT_ARRAY_BUFFER));
    c->bytes += bytes;
    return accessor;
}

static json_t *extreme(const mesh_parts *parts, double (*choose)(double, double))
{
    double best[3] = {parts->vertices[0], parts->vertices[1], parts->vertices[2]};
    for (slong k = 3; k < 3 * parts->vertex_count; k++)
        best[k % 3] = choose(best[k % 3], parts->vertices[k]);
    return json_pack("[f, f, f]", (double)(float)best[0], (double)(float)best[1],
                     (double)(float)best[2]);
}

/* glTF has no attributes of faces, so the regions go among the extras. */
static json_t *region_extras(const mesh_parts *parts, const mesh_elements *list)
{
    json_t *numbers = json_array(), *signs = json_array();
    for (slong k = 0; k < list->count; k++)
        json_array_append_new(numbers, json_integer(list->region[k]));
    for (slong region = 0; region < parts->regions.count; region++) {
        char *text = crease_mesh_region_text(parts, region);
        json_array_append_new(signs, json_string(text));
        flint_free(text);
    }
    return json_pack("{s:o, s:o}", "region", numbers, "signs", signs);
}

static json_t *describe(slong *bytes, const mesh_parts *parts, const mesh_elements *const *lists)
{
    static const int modes[KINDS] = {GL_TRIANGLES, GL_LINES, GL_POINTS};
    contents c = {json_array(), json_array(), json_array(), 0};
    json_t *positions = add_accessor(&c, parts->vertex_count, true);
    json_object_set_new(positions, "min", extreme(parts, fmin));
    json_object_set_new(positions, "max", extreme(parts, fmax));
    for (int k = 0; k < KINDS; k++) {
        if (lists[k]->count == 0)
            continue;
        json_array_append_new(c.primitives,
                              json_pack("{s:{s:i}, s:I, s:i, s:o*}", "attributes", "POSITION", 0,
                                        "indices", (json_int_t)json_array_size(c.accessors), "mode",
                                        modes[k], "extras",
                                        lists[k]->region ? region_extras(parts, lists[k]) : NULL));
        add_accessor(&c, corner_count(lists[k]), false);
    }
    *bytes = c.bytes;
    return json_pack("{s:i, s:[{s:[i]}], s:[{s:i}], s:[{s:o}], s:o, s:o, s:[{s:I}]}", "scene", 0,
                     "scenes", "nodes", 0, "nodes", "mesh", 0, "meshes", "primitives", c.primitives,
                     "accessors", c.accessors, "bufferViews", c.views, "buffers", "byteLength",
                     (json_int_t)c.bytes);
}

static void put_buffer(FILE *stream, const mesh_parts *parts, const mesh_elements *const *lists,
                       slong bytes)
{
    put_word(stream, bytes);
    fwrite("BIN", 4, 1, stream);
    for (slong k = 0; k < 3 * parts->vertex_count; k++)
        put_float(stream, parts->vertices[k]);
    for (int k = 0; k < KINDS; k++)
        for (slong c = 0; c < corner_count(lists[k]); c++)
            put_word(stream, lists[k]->corners[c]);
}

bool crease_write_glb(FILE *stream, const mesh_parts *parts)
{
    const mesh_elements *const lists[KINDS] = {&parts->faces, &parts->lines, &parts->points};
    slong bytes = 0;
    json_t *root = parts->vertex_count > 0 ? describe(&bytes, parts, lists)
                                           : json_pack("{s:i, s:[{}]}", "scene", 0, "scenes");
    json_object_set_new(root, "asset",
                        json_pack("{s:s, s:s}", "version", "2.0", "generator", "crease"));
    char *text = crease_allocated(json_dumps(root, JSON_COMPACT));
    json_decref(root);
    const slong length = (slong)strlen(text), padding = -length & 3;
    const slong total = HEADER_BYTES + length + padding + (bytes > 0 ? 8 + bytes : 0);
    if (total <= UINT32_MAX) {
        fputs("glTF", stream);
        put_word(stream, 2);
        put_word(stream, total);
        put_word(stream, length + padding);
        fputs("JSON", stream);
        fputs(text, stream);
        fwrite("   ", 1, (size_t)padding, stream);
        if (bytes > 0)
            put_buffer(stream, parts, lists, bytes);
    }
    free(text);
    return total <= UINT32_MAX;
}
