/* Looking into the values of a pickle, and releasing them. */
#include "formats/torch/pickle.h"

#include <string.h>

void crease_pickle_clear(crease_pickle *pickle)
{
    while (pickle->newest) {
        crease_py *value = pickle->newest;
        pickle->newest = value->older;
        if (value->kind != CREASE_PY_BYTES)
            flint_free((char *)value->text);
        flint_free(value->items);
        flint_free(value);
    }
}

const crease_py *crease_py_item(const crease_py *list, slong index)
{
    return crease_py_is(list, CREASE_PY_LIST) && index < list->count ? list->items[index] : NULL;
}

const crease_py *crease_py_get(const crease_py *value, const char *key)
{
    const crease_py *dict = crease_py_is(value, CREASE_PY_CALL) ? value->state : value;
    if (!crease_py_is(dict, CREASE_PY_DICT))
        return NULL;
    for (slong i = dict->count - 2; i >= 0; i -= 2)
        if (crease_py_text(dict->items[i]) && strcmp(dict->items[i]->text, key) == 0)
            return dict->items[i + 1];
    return NULL;
}

const char *crease_py_callee(const crease_py *value)
{
    const crease_py *callee = crease_py_is(value, CREASE_PY_CALL) ? value->callee : NULL;
    /* PyTorch's old container stores a module's class as ("module", class, file, source). */
    if (crease_py_is(callee, CREASE_PY_STORED))
        callee = crease_py_item(callee->arguments, 1);
    return crease_py_is(callee, CREASE_PY_NAME) ? callee->text : "";
}
