#include "report/choices.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/fail.h"

static bool is_named(const char *const *names, int c, const char *text, size_t length)
{
    return names && strlen(names[c]) == length && strncasecmp(names[c], text, length) == 0;
}

static crease_status refuse(const crease_menu *choices, const char *text, size_t length,
                            crease_error *err)
{
    char known[400] = "";
    for (int c = 0; c < choices->count; c++)
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s", c ? ", " : "",
                 choices->names[c]);
    return crease_fail(err, CREASE_EINPUT, "`%s`: \"%.*s\" is not one of %s", choices->option,
                       (int)length, text, known);
}

crease_status crease_read_choices(int *chosen, int *count, const char *text,
                                  const crease_menu *choices, crease_error *err)
{
    *count = 0;
    for (text += strspn(text, ", "); *text; text += strspn(text, ", ")) {
        size_t length = strcspn(text, ", ");
        int c = 0;
        while (c < choices->count && !is_named(choices->names, c, text, length) &&
               !is_named(choices->synonyms, c, text, length))
            c++;
        if (c == choices->count)
            return refuse(choices, text, length, err);
        for (int k = 0; k < *count; k++)
            if (chosen[k] == c)
                return crease_fail(err, CREASE_EINPUT, "`%s`: %s is given twice", choices->option,
                                   choices->names[c]);
        chosen[(*count)++] = c;
        text += length;
    }
    return *count ? CREASE_OK
                  : crease_fail(err, CREASE_EINPUT, "`%s` names no %s", choices->option,
                                choices->noun);
}
