/* The SHA-256 of a network's canonical text, which docs/network-format.md specifies. Users record
 * fingerprints in papers and checkpoints, so that text can never change. */
#include <crease/net.h>

#include <string.h>

#include "base/digest.h"

static void hash_text(struct sha256_ctx *hash, const char *text)
{
    sha256_update(hash, strlen(text), (const uint8_t *)text);
}

static void hash_index(struct sha256_ctx *hash, const char *before, slong index, const char *after)
{
    char text[64];
    snprintf(text, sizeof text, "%s%ld%s", before, index, after);
    hash_text(hash, text);
}

static void hash_rational(struct sha256_ctx *hash, const fmpq_t value, const char *after)
{
    char *text = fmpq_get_str(NULL, 10, value);
    hash_text(hash, text);
    hash_text(hash, after);
    flint_free(text);
}

static void hash_form(struct sha256_ctx *hash, const crease_form *form)
{
    hash_rational(hash, form->bias, "");
    for (slong k = 0; k < form->length; k++) {
        hash_index(hash, " ", form->signal[k], ":");
        hash_rational(hash, form->weight + k, "");
    }
    hash_text(hash, "\n");
}

void crease_net_fingerprint(char hex[65], const crease_net *net)
{
    struct sha256_ctx hash;
    sha256_init(&hash);
    hash_index(&hash, "inputs ", net->dim, "\n");
    for (slong l = 0; l < net->layers; l++) {
        hash_index(&hash, "layer ", crease_net_width(net, l), "\n");
        for (slong i = net->first[l]; i < net->first[l + 1]; i++) {
            hash_rational(&hash, net->slope + i, " ");
            hash_form(&hash, net->pre + i);
        }
    }
    hash_index(&hash, "outputs ", net->outputs, "\n");
    for (slong i = 0; i < net->outputs; i++)
        hash_form(&hash, net->out + i);

    crease_digest_finish(hex, &hash);
}
