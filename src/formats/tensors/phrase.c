#include "formats/tensors/phrase.h"

#include <string.h>

#include "base/memory.h"

void crease_phrase_add(crease_phrase *phrase, const char *separator, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *item = crease_vformat(format, arguments);
    va_end(arguments);
    size_t used = strlen(phrase->text), room = sizeof phrase->text - used;
    if ((size_t)snprintf(phrase->text + used, room, "%s%s", used ? separator : "", item) >= room)
        memcpy(phrase->text + sizeof phrase->text - sizeof "...", "...", sizeof "...");
    flint_free(item);
}
