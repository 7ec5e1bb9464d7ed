#include <crease/json.h>

#include "base/escape.h"
#include "base/memory.h"

/* Takes ownership of text. */
static json_t *string_from(char *text)
{
    json_t *json = json_string(text);
    flint_free(text);
    return json;
}

json_t *crease_json_text(const char *text)
{
    return text ? string_from(crease_as_utf8(text)) : NULL;
}

json_t *crease_json_integer(const fmpz_t value)
{
    if (!value)
        return NULL;
    return fmpz_fits_si(value) ? json_integer(fmpz_get_si(value))
                               : string_from(fmpz_get_str(NULL, 10, value));
}

json_t *crease_json_integers(const fmpz *values, slong count)
{
    if (!values && count > 0)
        return NULL;
    json_t *list = json_array();
    for (slong i = 0; i < count; i++)
        json_array_append_new(list, crease_json_integer(values + i));
    return list;
}

json_t *crease_json_rational(const fmpq_t value)
{
    if (!value)
        return NULL;
    return string_from(fmpq_get_str(NULL, 10, value));
}

json_t *crease_json_rationals(const fmpq *values, slong count)
{
    if (!values && count > 0)
        return NULL;
    json_t *list = json_array();
    for (slong i = 0; i < count; i++)
        json_array_append_new(list, crease_json_rational(values + i));
    return list;
}

json_t *crease_json_signs(const int8_t *signs, slong count)
{
    if (!signs && count > 0)
        return NULL;
    return string_from(crease_signs_text(signs, count));
}

json_t *crease_json_hidden(const crease_net *net)
{
    if (!net)
        return NULL;
    json_t *list = json_array();
    for (slong l = 0; l < net->layers; l++)
        json_array_append_new(list, json_integer(crease_net_width(net, l)));
    return list;
}

json_t *crease_json_notes(const crease_net *net)
{
    if (!net)
        return NULL;
    json_t *list = json_array();
    for (slong i = 0; i < net->note_count; i++)
        json_array_append_new(list, json_pack("{s:s, s:o}", "kind",
                                              crease_note_kind_name(net->notes[i].kind), "text",
                                              crease_json_text(net->notes[i].text)));
    return list;
}
