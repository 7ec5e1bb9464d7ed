/* The networks that Python holds. */
#include "python/call.h"

enum { TINY_INPUTS = 8, TINY_REGIONS = 20000, TINY_BITS = 100000 };

python_net *python_net_new(const crease_net *net)
{
    python_net *copy = crease_alloc(1, sizeof *copy);
    copy->owners = 1;
    crease_net_init(&copy->net, 0);
    crease_net_copy(&copy->net, net);
    return copy;
}

void crease_python_release_net(python_net *net)
{
    if (!net || --net->owners > 0)
        return;
    crease_net_clear(&net->net);
    flint_free(net);
}

long crease_python_width(const python_net *net, long place)
{
    const crease_net *own = &net->net;
    if (place > own->layers)
        return place == own->layers + 1 ? own->outputs : -1;
    return place == 0 ? own->dim : crease_net_width(own, place - 1);
}

static ulong bits_of(const crease_form *forms, slong count)
{
    ulong bits = 0;
    for (const crease_form *form = forms; form < forms + count && bits <= TINY_BITS; form++) {
        bits += fmpq_height_bits(form->bias);
        for (slong k = 0; k < form->length; k++)
            bits += fmpq_height_bits(form->weight + k);
    }
    return bits;
}

/* A layer cuts each region of those before it as an arrangement of hyperplanes does. */
bool crease_python_is_tiny(const python_net *net)
{
    const crease_net *own = &net->net;
    if (own->dim > TINY_INPUTS ||
        bits_of(own->pre, own->neurons) + bits_of(own->out, own->outputs) > TINY_BITS)
        return false;
    fmpz_t most, factor;
    fmpz_init_set_si(most, 1);
    fmpz_init(factor);
    for (slong l = 0; l < own->layers && fmpz_cmp_si(most, TINY_REGIONS) <= 0; l++) {
        crease_shallow_cells(factor, own->dim, crease_net_width(own, l), own->dim);
        fmpz_mul(most, most, factor);
    }
    const bool tiny = fmpz_cmp_si(most, TINY_REGIONS) <= 0;
    fmpz_clear(most);
    fmpz_clear(factor);
    return tiny;
}
