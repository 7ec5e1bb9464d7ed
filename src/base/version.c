#include <config.h>

#include <crease/status.h>

const char *crease_version(void)
{
    return PACKAGE_VERSION;
}
