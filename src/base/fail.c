#include "base/fail.h"

#include <stdarg.h>
#include <stdio.h>

void crease_error_set(crease_error *err, const char *format, ...)
{
    if (!err)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
}

void crease_error_locate(crease_error *err, const char *format, ...)
{
    if (!err)
        return;
    const crease_error cause = *err;
    char place[sizeof err->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    crease_error_set(err, "%s: %s", place, cause.message);
}
