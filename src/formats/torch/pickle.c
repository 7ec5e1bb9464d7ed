/* The pickle stack machine. Opcodes have the names that Python's pickletools gives them. */
#include "formats/torch/pickle.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/dtype.h"
#include "formats/tensors/limits.h"

// clang-format off
enum {
    MARK = '(', EMPTY_TUPLE = ')', STOP = '.', POP = '0', POP_MARK = '1', BINBYTES = 'B',
    SHORT_BINBYTES = 'C', BINFLOAT = 'G', BININT = 'J', BININT1 = 'K', BININT2 = 'M', NONE = 'N',
    BINPERSID = 'Q', REDUCE = 'R', BINSTRING = 'T', SHORT_BINSTRING = 'U', BINUNICODE = 'X',
    EMPTY_LIST = ']', APPEND = 'a', BUILD = 'b', GLOBAL = 'c', APPENDS = 'e', BINGET = 'h',
    LONG_BINGET = 'j', BINPUT = 'q', LONG_BINPUT = 'r', SETITEM = 's', TUPLE = 't', SETITEMS = 'u',
    EMPTY_DICT = '}', PROTO = 0x80, NEWOBJ = 0x81, TUPLE1 = 0x85, TUPLE2, TUPLE3, NEWTRUE, NEWFALSE,
    LONG1, LONG4, SHORT_BINUNICODE, BINUNICODE8, BINBYTES8, EMPTY_SET, ADDITEMS, FROZENSET,
    NEWOBJ_EX, STACK_GLOBAL, MEMOIZE, FRAME, BYTEARRAY8
};

/* The size of the integer that follows an opcode. */
static const unsigned char operand_size[256] = {
    [PROTO] = 1, [FRAME] = 8, [BININT1] = 1, [BININT2] = 2, [BININT] = 4, [BINFLOAT] = 8,
    [LONG1] = 1, [LONG4] = 4, [BINGET] = 1, [LONG_BINGET] = 4, [BINPUT] = 1, [LONG_BINPUT] = 4,
    [SHORT_BINSTRING] = 1, [BINSTRING] = 4, [SHORT_BINUNICODE] = 1, [BINUNICODE] = 4,
    [BINUNICODE8] = 8, [SHORT_BINBYTES] = 1, [BINBYTES] = 4, [BINBYTES8] = 8, [BYTEARRAY8] = 8
};
// clang-format on

/* A function that returns false has met something cut short or malformed. */
typedef struct {
    crease_pickle *pickle;
    const unsigned char *at, *end;
    crease_py stack; /* a mark is NULL */
    crease_py memo;
} machine;

static void append(crease_py *list, crease_py *item)
{
    list->items = crease_reserve(list->items, &list->capacity, list->count + 1, sizeof item);
    list->items[list->count++] = item;
}

static crease_py *push_new(machine *m, crease_py_kind kind)
{
    crease_py *value = crease_alloc(1, sizeof(crease_py));
    *value = (crease_py){.kind = kind, .older = m->pickle->newest};
    m->pickle->newest = value;
    append(&m->stack, value);
    return value;
}

static crease_py *top(const machine *m)
{
    return m->stack.count > 0 ? m->stack.items[m->stack.count - 1] : NULL;
}

/* NULL at a mark or at the bottom. */
static crease_py *pop(machine *m)
{
    return top(m) ? m->stack.items[--m->stack.count] : NULL;
}

static const unsigned char *take(machine *m, uint64_t size)
{
    if (size > (uint64_t)(m->end - m->at))
        return NULL;
    m->at += size;
    return m->at - size;
}

static bool push_string(machine *m, crease_py_kind kind, uint64_t size)
{
    const char *bytes = (const char *)take(m, size);
    if (!bytes)
        return false;
    crease_py *value = push_new(m, kind);
    value->size = size;
    value->text =
        kind == CREASE_PY_TEXT ? memcpy(crease_alloc((slong)size + 1, 1), bytes, size) : bytes;
    return true;
}

static bool push_integer(machine *m, slong integer)
{
    push_new(m, CREASE_PY_INT)->integer = integer;
    return true;
}

static bool push_long(machine *m, uint64_t size)
{
    const unsigned char *bytes = take(m, size);
    if (!bytes || size > 8)
        return bytes && push_new(m, CREASE_PY_OTHER);
    uint64_t sign = size ? UINT64_C(1) << (8 * size - 1) : 0;
    return push_integer(m, (slong)((crease_load_bits(bytes, size, false) ^ sign) - sign));
}

static bool push_name(machine *m, const char *module, size_t module_size, const char *name,
                      size_t name_size)
{
    if (module_size + name_size > CREASE_MAX_NAME_LENGTH)
        return false;
    m->pickle->steps += (slong)(module_size + name_size) / 64;
    push_new(m, CREASE_PY_NAME)->text =
        crease_format("%.*s.%.*s", (int)module_size, module, (int)name_size, name);
    return true;
}

static bool push_global(machine *m)
{
    const char *module = (const char *)m->at, *end = (const char *)m->end;
    const char *middle = memchr(module, '\n', (size_t)(end - module));
    const char *last = middle ? memchr(middle + 1, '\n', (size_t)(end - middle - 1)) : NULL;
    return last && take(m, (uint64_t)(last + 1 - module)) &&
           push_name(m, module, (size_t)(middle - module), middle + 1, (size_t)(last - middle - 1));
}

static bool push_stack_global(machine *m)
{
    const crease_py *name = pop(m), *module = pop(m);
    return crease_py_text(name) && crease_py_text(module) &&
           push_name(m, module->text, module->size, name->text, name->size);
}

/* Moves the top `count` values, or if count < 0 all above the last mark, to the end of list. */
static bool pop_into(crease_py *list, machine *m, slong count)
{
    slong start = m->stack.count;
    while (start > 0 && m->stack.items[start - 1] && m->stack.count - start != count)
        start--;
    if (count < 0 ? start == 0 : m->stack.count - start != count)
        return false;
    for (slong i = start; i < m->stack.count; i++)
        append(list, m->stack.items[i]);
    m->stack.count = start - (count < 0);
    return true;
}

static bool push_tuple(machine *m, slong count)
{
    crease_py *tuple = push_new(m, CREASE_PY_LIST);
    m->stack.count--;
    bool filled = pop_into(tuple, m, count);
    append(&m->stack, tuple);
    return filled;
}

/* Adds values to the container below them. An object of a dict's subclass becomes a dict. */
static bool extend(machine *m, slong count, crease_py_kind kind)
{
    crease_py added = {0};
    bool fits = pop_into(&added, m, count) && top(m) &&
                (top(m)->kind == kind || top(m)->kind == CREASE_PY_CALL) &&
                (kind == CREASE_PY_LIST || (added.count % 2 == 0 && top(m)->count % 2 == 0));
    for (slong i = 0; fits && i < added.count; i++)
        append(top(m), added.items[i]);
    if (fits && kind == CREASE_PY_DICT)
        top(m)->kind = kind;
    flint_free(added.items);
    return fits;
}

static bool push_call(machine *m)
{
    crease_py *arguments = pop(m), *callee = pop(m);
    if (!callee || !crease_py_is(arguments, CREASE_PY_LIST))
        return false;
    crease_py *call = push_new(m, CREASE_PY_CALL);
    call->callee = callee;
    call->arguments = arguments;
    if (strcmp(crease_py_callee(call), "collections.OrderedDict") != 0)
        return true;
    call->kind = CREASE_PY_DICT;
    const crease_py *pairs = crease_py_item(arguments, 0); /* as Python 2 wrote it */
    for (slong i = 0; pairs && i < pairs->count; i++, m->pickle->steps++) {
        if (!crease_py_item(pairs->items[i], 1))
            return false;
        append(call, pairs->items[i]->items[0]);
        append(call, pairs->items[i]->items[1]);
    }
    return true;
}

static bool set_state(machine *m)
{
    crease_py *state = pop(m);
    if (!state || !top(m))
        return false;
    top(m)->state = state;
    return true;
}

static bool push_stored(machine *m)
{
    crease_py *id = pop(m);
    push_new(m, CREASE_PY_STORED)->arguments = id;
    return id != NULL;
}

/* Writers number the memo from 0 or 1 upward, so no index exceeds the steps taken. */
static bool remember(machine *m, uint64_t index)
{
    if (!top(m) || index > (uint64_t)m->pickle->steps)
        return false;
    while ((uint64_t)m->memo.count <= index)
        append(&m->memo, NULL);
    m->memo.items[index] = top(m);
    return true;
}

static bool recall(machine *m, uint64_t index)
{
    if (index >= (uint64_t)m->memo.count || !m->memo.items[index])
        return false;
    append(&m->stack, m->memo.items[index]);
    return true;
}

static bool push_literal(machine *m, int opcode, uint64_t operand)
{
    switch (opcode) {
    case NONE:
        return push_new(m, CREASE_PY_NONE);
    case NEWTRUE:
    case NEWFALSE:
        return push_integer(m, opcode == NEWTRUE);
    case BININT:
    case BININT1:
    case BININT2:
        return push_integer(m, (int32_t)operand);
    case LONG1:
    case LONG4:
        return push_long(m, operand);
    case BINFLOAT:
        return memcpy(&push_new(m, CREASE_PY_FLOAT)->real, &operand, sizeof operand);
    case SHORT_BINSTRING:
    case BINSTRING:
    case SHORT_BINUNICODE:
    case BINUNICODE:
    case BINUNICODE8:
        return push_string(m, CREASE_PY_TEXT, operand);
    case SHORT_BINBYTES:
    case BINBYTES:
    case BINBYTES8:
    case BYTEARRAY8:
        return push_string(m, CREASE_PY_BYTES, operand);
    case EMPTY_TUPLE:
    case EMPTY_LIST:
    case EMPTY_SET:
        return push_new(m, CREASE_PY_LIST);
    case EMPTY_DICT:
        return push_new(m, CREASE_PY_DICT);
    case GLOBAL:
        return push_global(m);
    default:
        return false;
    }
}

static bool execute(machine *m, int opcode, uint64_t operand)
{
    switch (opcode) {
    case PROTO:
        return operand <= 5;
    case FRAME:
        return true;
    case MARK:
        append(&m->stack, NULL);
        return true;
    case POP:
        return pop(m);
    case POP_MARK:
        return push_tuple(m, -1) && pop(m);
    case TUPLE:
    case FROZENSET:
        return push_tuple(m, -1);
    case TUPLE1:
    case TUPLE2:
    case TUPLE3:
        return push_tuple(m, opcode - TUPLE1 + 1);
    case APPEND:
        return extend(m, 1, CREASE_PY_LIST);
    case APPENDS:
    case ADDITEMS:
        return extend(m, -1, CREASE_PY_LIST);
    case SETITEM:
        return extend(m, 2, CREASE_PY_DICT);
    case SETITEMS:
        return extend(m, -1, CREASE_PY_DICT);
    case STACK_GLOBAL:
        return push_stack_global(m);
    case REDUCE:
    case NEWOBJ:
        return push_call(m);
    case NEWOBJ_EX:
        return pop(m) && push_call(m);
    case BUILD:
        return set_state(m);
    case BINPERSID:
        return push_stored(m);
    case BINPUT:
    case LONG_BINPUT:
        return remember(m, operand);
    case MEMOIZE:
        return remember(m, (uint64_t)m->memo.count);
    case BINGET:
    case LONG_BINGET:
        return recall(m, operand);
    default:
        return push_literal(m, opcode, operand);
    }
}

static crease_status run(machine *m, const unsigned char *origin, crease_error *err)
{
    while (m->pickle->steps++ < CREASE_MAX_PICKLE_STEPS) {
        const unsigned char *opcode = take(m, 1);
        if (!opcode || !take(m, operand_size[*opcode]))
            return crease_fail(err, CREASE_EINPUT, "the pickle is cut short");
        if (*opcode == STOP && top(m))
            return CREASE_OK;
        uint64_t operand = crease_load_bits(opcode + 1, operand_size[*opcode], *opcode == BINFLOAT);
        if (!execute(m, *opcode, operand))
            return crease_fail(err, CREASE_EINPUT,
                               "the pickle is cut short or damaged at byte %td (opcode 0x%02x)",
                               opcode - origin, *opcode);
    }
    return crease_fail(err, CREASE_ELIMIT, "the pickle is longer than the limit of %d steps",
                       CREASE_MAX_PICKLE_STEPS);
}

crease_status crease_pickle_load(const crease_py **result, crease_pickle *pickle,
                                 const unsigned char *bytes, size_t size, size_t *offset,
                                 crease_error *err)
{
    machine m = {.pickle = pickle, .at = bytes + *offset, .end = bytes + size};
    crease_status status = run(&m, bytes, err);
    *result = top(&m);
    *offset = (size_t)(m.at - bytes);
    flint_free(m.stack.items);
    flint_free(m.memo.items);
    return status;
}
