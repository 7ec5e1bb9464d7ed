#include "onnx_script.h"

#include <stdlib.h>
#include <string.h>

#include "support/support.h"

enum { VARINT = 0, FIXED64 = 1, BYTES = 2, FIXED32 = 5 };
enum { ONNX_FLOAT = 1, ONNX_INT64 = 7, ONNX_DOUBLE = 11 };

typedef struct {
    size_t size;
    unsigned char bytes[4096];
} message;

static void put_bytes(message *m, const void *bytes, size_t size)
{
    ck_assert_uint_le(m->size + size, sizeof m->bytes);
    memcpy(m->bytes + m->size, bytes, size);
    m->size += size;
}

static void put_varint(message *m, uint64_t value)
{
    do {
        put_bytes(m, &(unsigned char){(value & 127) | (value > 127) << 7}, 1);
    } while (value >>= 7);
}

static void put_integer(message *m, unsigned field, int64_t value)
{
    put_varint(m, field << 3 | VARINT);
    put_varint(m, (uint64_t)value);
}

static void put_real(message *m, unsigned field, double value, bool wide)
{
    union {
        float narrow;
        uint32_t bits;
    } single = {(float)value};
    uint64_t bits = single.bits;
    if (wide)
        memcpy(&bits, &value, sizeof bits);
    put_varint(m, field << 3 | (wide ? FIXED64 : FIXED32));
    for (int k = 0; k < (wide ? 8 : 4); k++)
        put_bytes(m, &(unsigned char){bits >> 8 * k & 255}, 1);
}

static void put_field(message *m, unsigned field, const void *bytes, size_t size)
{
    put_varint(m, field << 3 | BYTES);
    put_varint(m, size);
    put_bytes(m, bytes, size);
}

static void put_text(message *m, unsigned field, const char *text)
{
    put_field(m, field, text, strlen(text));
}

static void put_message(message *m, unsigned field, const message *inner)
{
    put_field(m, field, inner->bytes, inner->size);
}

/* Cuts the next word off *rest. Returns NULL at the end. */
static char *word(char **rest, const char *separators)
{
    char *found = strsep(rest, separators);
    return found && !*found ? word(rest, separators) : found;
}

static void put_input(message *graph, char *rest)
{
    message port = {0}, type = {0}, tensor = {0}, shape = {0};
    put_text(&port, 1, word(&rest, " "));
    for (char *dims = word(&rest, " "), *size; (size = word(&dims, ","));) {
        message axis = {0};
        if (*size == '?')
            put_text(&axis, 2, "n");
        else
            put_integer(&axis, 1, strtoll(size, NULL, 10));
        put_message(&shape, 1, &axis);
    }
    put_integer(&tensor, 1, ONNX_FLOAT);
    put_message(&tensor, 2, &shape);
    put_message(&type, 1, &tensor);
    put_message(&port, 2, &type);
    put_message(graph, 11, &port);
}

static void put_output(message *graph, const char *name)
{
    message port = {0};
    put_text(&port, 1, name);
    put_message(graph, 12, &port);
}

static void put_constant(message *graph, const char *kind, char *rest)
{
    int type = *kind == 'i' ? ONNX_INT64 : *kind == 'd' ? ONNX_DOUBLE : ONNX_FLOAT;
    message tensor = {0};
    put_integer(&tensor, 2, type);
    put_integer(&tensor, 14, *kind == 'e');
    put_text(&tensor, 8, word(&rest, " "));
    for (char *dims = word(&rest, " "), *size; (size = word(&dims, ",-"));)
        put_integer(&tensor, 1, strtoll(size, NULL, 10));
    for (char *item; (item = word(&rest, " ="));) {
        if (*kind == 'e') {
            message entry = {0};
            put_text(&entry, 1, item);
            put_text(&entry, 2, word(&rest, " "));
            put_message(&tensor, 13, &entry);
        } else if (type == ONNX_INT64) {
            put_integer(&tensor, 7, strtoll(item, NULL, 10));
        } else {
            put_real(&tensor, type == ONNX_DOUBLE ? 10 : 4, strtod(item, NULL),
                     type == ONNX_DOUBLE);
        }
    }
    put_message(graph, 5, &tensor);
}

static void put_attribute(message *node, char *text)
{
    message attribute = {0};
    put_text(&attribute, 1, word(&text, "="));
    bool string = *text == '\'', list = *text == '[', real = strchr(text, '.');
    put_integer(&attribute, 20, string ? 3 : (real ? 1 : 2) + 5 * list);
    for (char *item; (item = word(&text, string ? "'" : "[],'"));) {
        if (string)
            put_text(&attribute, 4, item);
        else if (real)
            put_real(&attribute, list ? 7 : 2, strtod(item, NULL), false);
        else
            put_integer(&attribute, list ? 8 : 3, strtoll(item, NULL, 10));
    }
    put_message(node, 5, &attribute);
}

/* Leaves `outputs` as the name of the first. */
static void put_node(message *graph, char *outputs, char *rest)
{
    message node = {0};
    for (char *name; (name = word(&outputs, ","));)
        put_text(&node, 2, name);
    char *op = word(&rest, " =");
    if (strchr(op, ':'))
        put_text(&node, 7, word(&op, ":"));
    put_text(&node, 4, op);
    for (char *item; (item = word(&rest, " "));) {
        if (strchr(item, '='))
            put_attribute(&node, item);
        else
            put_text(&node, 1, strcmp(item, "_") == 0 ? "" : item);
    }
    put_message(graph, 1, &node);
}

static void put_opset(message *model, const char *domain, int64_t version)
{
    message opset = {0};
    put_text(&opset, 1, domain);
    put_integer(&opset, 2, version);
    put_message(model, 8, &opset);
}

/* Returns the opset. */
static int64_t put_graph(message *graph, char *lines)
{
    int64_t opset = 13;
    const char *last = "";
    bool has_outputs = false;
    for (char *rest; (rest = word(&lines, "\n"));) {
        char *head = word(&rest, " ");
        if (!rest)
            continue;
        if (*rest == '=') {
            put_node(graph, head, rest);
            last = head;
        } else if (strcmp(head, "opset") == 0) {
            opset = strtoll(rest, NULL, 10);
        } else if (strcmp(head, "input") == 0) {
            put_input(graph, rest);
        } else if (strcmp(head, "output") == 0) {
            put_output(graph, rest);
            has_outputs = true;
        } else if (strstr("float double int external", head)) {
            put_constant(graph, head, rest);
        }
    }
    if (!has_outputs)
        put_output(graph, last);
    return opset;
}

void test_onnx_write(const char *path, const char *script)
{
    message model = {0}, graph = {0};
    char *copy = strdup(script);
    int64_t opset = put_graph(&graph, copy);
    free(copy);
    put_integer(&model, 1, 9);
    put_message(&model, 7, &graph);
    if (opset > 0)
        put_opset(&model, "", opset);
    put_opset(&model, "ai.onnx.ml", 1);

    FILE *stream = fopen(path, "wb");
    ck_assert_ptr_nonnull(stream);
    ck_assert_uint_eq(fwrite(model.bytes, 1, model.size, stream), model.size);
    ck_assert_int_eq(fclose(stream), 0);
}
