#include "network/canonical.h"

#include "base/digest.h"
#include "base/memory.h"

static void write_form(FILE *stream, const crease_form *form)
{
    fmpq_fprint(stream, form->bias);
    for (slong k = 0; k < form->length; k++) {
        fprintf(stream, " %ld:", form->signal[k]);
        fmpq_fprint(stream, form->weight + k);
    }
    fputc('\n', stream);
}

void crease_net_write_canonical(FILE *stream, const crease_net *net)
{
    fprintf(stream, "inputs %ld\n", net->dim);
    for (slong l = 0; l < net->layers; l++) {
        fprintf(stream, "layer %ld\n", crease_net_width(net, l));
        for (slong i = net->first[l]; i < net->first[l + 1]; i++) {
            fmpq_fprint(stream, net->slope + i);
            fputc(' ', stream);
            write_form(stream, net->pre + i);
        }
    }
    fprintf(stream, "outputs %ld\n", net->outputs);
    for (slong i = 0; i < net->outputs; i++)
        write_form(stream, net->out + i);
}

static ssize_t write_to_hash(void *hash, const char *bytes, size_t size)
{
    sha256_update(hash, size, (const uint8_t *)bytes);
    return (ssize_t)size;
}

void crease_net_fingerprint(char hex[65], const crease_net *net)
{
    if (hex)
        *hex = 0;
    if (!hex || !net)
        return;
    struct sha256_ctx hash;
    sha256_init(&hash);
    FILE *stream =
        crease_allocated(fopencookie(&hash, "w", (cookie_io_functions_t){.write = write_to_hash}));
    crease_net_write_canonical(stream, net);
    fclose(stream);
    crease_digest_finish(hex, &hash);
}
