#include "base/dynamic.h"

#include <dlfcn.h>
#include <string.h>

#include "base/fail.h"

crease_status crease_dynamic_load(void *fields, const char *file, const char *const *names,
                                  crease_error *err)
{
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return crease_fail(err, CREASE_EUNSUPPORTED, "%s", dlerror());
    for (size_t k = 0; names[k]; k++) {
        void *address = dlsym(library, names[k]);
        if (!address)
            return crease_fail(err, CREASE_EUNSUPPORTED, "%s has no %s", file, names[k]);
        memcpy((char *)fields + k * sizeof address, &address, sizeof address);
    }
    return CREASE_OK;
}
