/* What the values beside the tensors say about a model: the settings in a checkpoint, and the
 * attributes of a module whose forward() is not stored. */
#include "formats/torch/torch.h"

#include <string.h>

#include "base/memory.h"
#include "formats/tensors/names.h"

static const char *last_part(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

/* The name of the function or class that value is, or NULL. Sets *package to where it is from. */
static const char *function_name(const char **package, const crease_py *value)
{
    if (strcmp(crease_py_callee(value), "functools.partial") == 0)
        value = crease_py_item(value->arguments, 0);
    *package = crease_py_is(value, CREASE_PY_NAME) ? value->text : "torch.";
    if (strcmp(last_part(crease_py_callee(value)), "getattr") == 0) /* as torch.tanh is stored */
        return crease_py_text(crease_py_item(value->arguments, 1));
    return crease_py_is(value, CREASE_PY_NAME) ? last_part(value->text) : NULL;
}

static bool is_set(const crease_py *value)
{
    return (value->kind == CREASE_PY_INT && value->integer != 0) || crease_py_entries(value) > 0;
}

/* As "use_residual" and "skip_in" do, but not "frame_skip". */
static bool switches_skips(const char *key)
{
    return crease_name_suggests_skip(key) &&
           crease_name_find(key, "frame frames frameskip val validation eval test train steps "
                                 "epochs batches save load img image")
                   .length == 0;
}

static void suspect(crease_state *state, const char *key, const char *reason)
{
    if (!state->suspicion.text[0])
        crease_phrase_add(&state->suspicion, "", "the setting %.100s %s", key, reason);
}

void crease_store_setting(crease_store *store, const char *key, const crease_py *value)
{
    const char *package = NULL, *name = function_name(&package, value);
    if (!name && value->kind == CREASE_PY_CALL && !crease_py_is_tensor(value))
        name = last_part(package = crease_py_callee(value));
    /* In reinforcement learning, "act" is short for action. */
    bool is_activation = crease_name_is_about_activation(key) &&
                         crease_name_find(key, "dim size space limit low high").length == 0;
    if (name &&
        (is_activation || crease_name_after(package, "torch.nn.modules.activation") ||
         (crease_name_after(package, "torch") && crease_role_of_name(name) < CREASE_ROLE_STRANGE)))
        crease_state_add_setting(store->state, key, name);
    else if (is_activation && crease_py_text(value))
        crease_state_add_setting(store->state, key, value->text);
    else if (value->kind == CREASE_PY_FLOAT && value->real != 0 &&
             crease_name_find(key, "slope").length > 0)
        crease_state_add_setting(store->state, key, "leaky");
    else if (is_set(value) && switches_skips(last_part(key)))
        suspect(store->state, key, "suggests a skip connection, which tensors cannot show");
}

/* A number that forward() may compute with. Whole ones are mostly sizes. */
static bool may_be_operand(const char *key, const crease_py *value)
{
    static const char harmless[] =
        "p prob probability rate ratio drop dropout lr learning decay momentum eps epsilon slope "
        "l reg lambda penalty init std best val time tol tolerance noise";
    if (value->kind == CREASE_PY_INT)
        return value->integer != 0 && value->integer != 1 &&
               crease_name_find(key, "scale factor gain offset shift temperature omega").length > 0;
    return value->kind == CREASE_PY_FLOAT && value->real != 0 && value->real != 1 &&
           (crease_name_find(key, harmless).length == 0 ||
            crease_name_find(key, "input x y output target data").length > 0);
}

/* Returns false for what forward() would not call on its values, such as a type or a class. */
static bool add_function(crease_state *state, const char *path, const crease_py *value)
{
    const char *package = NULL, *name = function_name(&package, value);
    if (!name || crease_name_after(package, "torch.nn.modules") ||
        crease_name_after(package, "torch.nn.init") || crease_name_after(package, "torch.optim") ||
        crease_name_find(name, "float bfloat double half int long bool").length > 0 ||
        crease_name_find(last_part(path), "dtype init initializer optimizer optim").length > 0)
        return false;
    crease_role role = crease_role_of_activation(name);
    if (!crease_name_after(package, "torch") && role != CREASE_ROLE_RELU)
        role = crease_name_is_about_activation(path) ? CREASE_ROLE_CURVE : CREASE_ROLE_STRANGE;
    crease_state_add_module(state, path, (crease_module){.class = name, .role = role});
    return true;
}

static bool is_gathered(crease_store *store, const crease_py *module)
{
    store->steps += store->state->module_count;
    for (slong i = 0; i < store->state->module_count; i++)
        if (store->state->modules[i].object == module)
            return true;
    return false;
}

/* PyTorch's own entries in a module, and what only training reads. */
static bool is_passed_over(const char *key, const crease_py *value)
{
    return crease_name_matches(key, "_parameters _buffers _modules _non_persistent_buffers_set") ||
           (*key == '_' && strstr(key, "hook")) || crease_name_is_about_training(key) ||
           crease_py_is_optimizer(value);
}

static crease_status add_attributes(crease_store *store, const crease_py *holder, const char *path,
                                    bool direct, int depth, crease_error *err)
{
    crease_status status = holder ? crease_store_visit(store, holder, depth, err) : CREASE_OK;
    for (slong i = 0; status == CREASE_OK && i < crease_py_entries(holder); i++) {
        const crease_py *value = crease_py_entry(holder, i);
        char *name = crease_py_path(path, holder, i);
        if (is_passed_over(last_part(name), value)) {
            status = CREASE_OK;
        } else if (crease_py_is_tensor(value) || crease_py_is_module(value)) {
            if (!crease_py_is_module(value) || !is_gathered(store, value))
                status = crease_store_gather(store, value, name, depth + 1, err);
        } else if (!add_function(store->state, name, value)) {
            crease_store_setting(store, name, value);
            if (direct && may_be_operand(last_part(name), value))
                suspect(store->state, name, "is a number that forward() may compute with");
            bool is_options = strcmp(crease_py_callee(value), "argparse.Namespace") == 0;
            status = add_attributes(store, is_options ? value->state : value, name, false,
                                    depth + 1, err);
        }
        flint_free(name);
    }
    return status;
}

crease_status crease_store_attributes(crease_store *store, const crease_py *module,
                                      const char *path, int depth, crease_error *err)
{
    return add_attributes(store, module->state, path, true, depth, err);
}
