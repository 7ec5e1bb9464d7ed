/* Python's pickle format, protocols 2 to 5, as inert data: a call is recorded and never made. */
#ifndef CREASE_FORMATS_TORCH_PICKLE_H
#define CREASE_FORMATS_TORCH_PICKLE_H

#include <crease/number.h>

typedef enum {
    CREASE_PY_NONE,
    CREASE_PY_INT, /* booleans too */
    CREASE_PY_FLOAT,
    CREASE_PY_TEXT,   /* text, size */
    CREASE_PY_BYTES,  /* text, size; not NUL-terminated */
    CREASE_PY_NAME,   /* a class or function; text is "module.name" */
    CREASE_PY_LIST,   /* items; tuples and sets too */
    CREASE_PY_DICT,   /* items holds each key and then its value; ordered dicts too */
    CREASE_PY_CALL,   /* callee(*arguments), which may have been given state and items */
    CREASE_PY_STORED, /* a persistent id, in arguments */
    CREASE_PY_OTHER   /* an integer of more than 64 bits */
} crease_py_kind;

/* Values may be shared and may form cycles, so whoever walks them needs a budget. */
typedef struct crease_py crease_py;
struct crease_py {
    crease_py_kind kind;
    union {
        slong integer;
        double real;
        size_t size;
    };
    const char *text;
    crease_py *callee, *arguments, *state;
    crease_py **items;
    slong count, capacity;
    crease_py *older; /* the list of all values */
};

/* The owner of the values of one or more pickles. It starts zeroed. */
typedef struct {
    crease_py *newest;
    slong steps;
} crease_pickle;

void crease_pickle_clear(crease_pickle *pickle);

/* Loads the pickle at bytes + *offset and moves *offset past it. Values borrow bytes. */
crease_status crease_pickle_load(const crease_py **result, crease_pickle *pickle,
                                 const unsigned char *bytes, size_t size, size_t *offset,
                                 crease_error *err);

/* These accept NULL, and yield NULL or false for a value of another kind. */
static inline bool crease_py_is(const crease_py *value, crease_py_kind kind)
{
    return value && value->kind == kind;
}

static inline const char *crease_py_text(const crease_py *value)
{
    return crease_py_is(value, CREASE_PY_TEXT) ? value->text : NULL;
}

const crease_py *crease_py_item(const crease_py *list, slong index);

/* A dict's value for a key, or an object's attribute. */
const crease_py *crease_py_get(const crease_py *value, const char *key);

/* The full name of the class or function that a call names, or "". */
const char *crease_py_callee(const crease_py *value);

#endif
