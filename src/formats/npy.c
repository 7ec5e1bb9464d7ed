/* The header is a Python literal: {'descr': '<f4', 'fortran_order': False, 'shape': (6, 2), } */
#include "formats/npy.h"

#include <ctype.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"

static const char magic[] = "\x93NUMPY";

bool crease_is_npy(const unsigned char *bytes, size_t size)
{
    return size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

static bool accept(const char **at, const char *token)
{
    while (isspace((unsigned char)**at))
        ++*at;
    if (strncmp(*at, token, strlen(token)) != 0)
        return false;
    *at += strlen(token);
    return true;
}

static bool accept_string(char text[32], const char **at)
{
    if (!accept(at, "'") && !accept(at, "\""))
        return false;
    const char *end = strchr(*at, (*at)[-1]);
    if (!end || end - *at >= 32)
        return false;
    sprintf(text, "%.*s", (int)(end - *at), *at);
    *at = end + 1;
    return true;
}

static crease_status malformed(crease_error *err)
{
    return crease_fail(err, CREASE_EINPUT, "the .npy header is malformed");
}

crease_status crease_npy_type(crease_array *array, const char *code, crease_error *err)
{
    if (code[0] && code[1] == 'O')
        return crease_fail(err, CREASE_EUNSUPPORTED,
                           "the array holds pickled objects; save plain arrays of numbers");
    char *end = NULL;
    size_t size = code[0] && code[1] ? strtoul(code + 2, &end, 10) : 0;
    if (!end || *end || !strchr(size == 1 ? "<>|" : "<>", code[0]) ||
        !crease_dtype_of_kind(&array->dtype, code[1], size))
        return crease_fail(err, CREASE_EUNSUPPORTED, "elements of type %s are not supported", code);
    array->big_endian = code[0] == '>';
    return CREASE_OK;
}

typedef struct {
    char code[32];
    bool fortran_order;
    crease_array array;
    size_t end; /* the offset of the data */
} header;

static crease_status parse_type(char code[32], const char **at, crease_error *err)
{
    if (accept(at, "["))
        return crease_fail(err, CREASE_EUNSUPPORTED,
                           "the array holds records; save a plain array of numbers");
    return accept_string(code, at) ? CREASE_OK : malformed(err);
}

static crease_status parse_shape(crease_array *array, const char **at, crease_error *err)
{
    if (!accept(at, "("))
        return malformed(err);
    for (bool more = true; !accept(at, ")"); more = accept(at, ",")) {
        if (!more || !isdigit((unsigned char)**at))
            return malformed(err);
        char *end = NULL;
        crease_status status = crease_array_push_axis(array, strtol(*at, &end, 10), err);
        if (status != CREASE_OK)
            return status;
        *at = end + (*end == 'L'); /* as Python 2 wrote long integers */
    }
    return CREASE_OK;
}

static crease_status parse_fields(header *head, const char *at, crease_error *err)
{
    int types = 0, shapes = 0, orders = 0;
    if (!accept(&at, "{"))
        return malformed(err);
    for (bool more = true; !accept(&at, "}"); more = accept(&at, ",")) {
        char key[32];
        crease_status status = CREASE_OK;
        if (!more || !accept_string(key, &at) || !accept(&at, ":"))
            return malformed(err);
        if (strcmp(key, "descr") == 0 && types++ == 0)
            status = parse_type(head->code, &at, err);
        else if (strcmp(key, "shape") == 0 && shapes++ == 0)
            status = parse_shape(&head->array, &at, err);
        else if (strcmp(key, "fortran_order") != 0 || orders++ > 0)
            status = malformed(err);
        else if (accept(&at, "True"))
            head->fortran_order = true;
        else if (!accept(&at, "False"))
            return malformed(err);
        if (status != CREASE_OK)
            return status;
    }
    return types && shapes && orders ? CREASE_OK : malformed(err);
}

static crease_status parse_header(header *head, const unsigned char *bytes, size_t size,
                                  crease_error *err)
{
    if (!crease_is_npy(bytes, size))
        return crease_fail(err, CREASE_EINPUT, "not a .npy array");
    if (size >= 8 && (bytes[6] < 1 || bytes[6] > 3))
        return crease_fail(err, CREASE_EUNSUPPORTED, "version %d of .npy is not known", bytes[6]);
    size_t start = size >= 8 && bytes[6] == 1 ? 10 : 12;
    size_t length = size < start ? 0 : crease_load_bits(bytes + 8, start - 8, false);
    if (size < start || length > size - start)
        return crease_fail(err, CREASE_EINPUT, "the .npy header is cut short");

    *head = (header){.array = crease_array_scalar(CREASE_F64), .end = start + length};
    char *text = memcpy(crease_alloc((slong)length + 1, 1), bytes + start, length);
    crease_status status = parse_fields(head, text, err);
    flint_free(text);
    return status;
}

size_t crease_npy_pickle_offset(const unsigned char *bytes, size_t size)
{
    header head;
    bool parsed = parse_header(&head, bytes, size, NULL) == CREASE_OK;
    return parsed && strcmp(head.code, "|O") == 0 ? head.end : 0;
}

crease_status crease_npy_parse(crease_array *array, const unsigned char *bytes, size_t size,
                               crease_error *err)
{
    header head;
    crease_status status = parse_header(&head, bytes, size, err);
    if (status == CREASE_OK)
        status = crease_npy_type(&head.array, head.code, err);
    if (status != CREASE_OK)
        return status;
    *array = head.array;
    return crease_array_attach(array, bytes + head.end, size - head.end, head.fortran_order, err);
}

crease_status crease_npy_parse_or_text(crease_array *array, size_t *text_size,
                                       const unsigned char *bytes, size_t size, crease_error *err)
{
    header head;
    *text_size = 0;
    if (parse_header(&head, bytes, size, NULL) != CREASE_OK || head.fortran_order ||
        strlen(head.code) < 3 || !strchr("SU", head.code[1]))
        return crease_npy_parse(array, bytes, size, err);
    *array = head.array;
    array->dtype = head.code[1] == 'U' ? CREASE_U32 : CREASE_U8;
    array->big_endian = head.code[0] == '>';
    *text_size = crease_dtype_size(array->dtype);
    crease_status status = crease_array_push_axis(array, strtol(head.code + 2, NULL, 10), err);
    return status == CREASE_OK
               ? crease_array_attach(array, bytes + head.end, size - head.end, false, err)
               : status;
}

crease_status crease_npy_text(char **text, const crease_array *array, slong index,
                              crease_error *err)
{
    size_t size = (size_t)array->shape[array->rank - 1] * crease_dtype_size(array->dtype);
    char *from = (char *)array->data + (size_t)index * size;
    char *to = *text = crease_alloc((slong)size + 1, 1);
    if (array->dtype == CREASE_U8) {
        memcpy(to, from, size);
        return CREASE_OK;
    }
    iconv_t converter = iconv_open("UTF-8", array->big_endian ? "UCS-4BE" : "UCS-4LE");
    if ((intptr_t)converter == -1)
        return crease_fail(err, CREASE_EIO, "the system cannot convert its text to UTF-8");
    size_t room = size;
    iconv(converter, &from, &size, &to, &room);
    iconv_close(converter);
    return size == 0 ? CREASE_OK
                     : crease_fail(err, CREASE_EINPUT, "row %ld is not Unicode", index + 1);
}
