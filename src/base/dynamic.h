/* Shared libraries that are loaded only when needed.
 *
 * List the symbols in a macro LIST(X). Then `struct { LIST(CREASE_DYNAMIC_FIELD) }` has a typed
 * pointer to each under its own name, and `{LIST(CREASE_DYNAMIC_NAME) NULL}` names them. */
#ifndef CREASE_BASE_DYNAMIC_H
#define CREASE_BASE_DYNAMIC_H

#include <crease/status.h>

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a field's name takes none. */
#define CREASE_DYNAMIC_FIELD(symbol) __typeof__(symbol) *symbol;
#define CREASE_DYNAMIC_NAME(symbol) #symbol,

/* Fills that struct from the library `file`, which then stays loaded, so that a later call is
 * cheap. Fails with CREASE_EUNSUPPORTED, giving the system's reason. */
crease_status crease_dynamic_load(void *fields, const char *file, const char *const *names,
                                  crease_error *err);

#endif
