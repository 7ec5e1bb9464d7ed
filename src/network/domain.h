/* A network on a domain, with the box's fixed inputs substituted away. The engines see only what
 * is left, and users' points keep all their coordinates. */
#ifndef CREASE_NETWORK_DOMAIN_H
#define CREASE_NETWORK_DOMAIN_H

#include <crease/box.h>
#include <crease/net.h>

/* With no fixed input, `net` and `box` are the whole ones. */
typedef struct {
    const crease_net *whole_net, *net;
    const crease_box *whole_box, *box; /* both NULL on R^d */
    slong *input;                      /* for each of the net->dim free inputs, its number */
    crease_net own_net;
    crease_box own_box;
} crease_domain;

/* Fails with CREASE_ESHAPE unless box is NULL or has `dim` ranges, and with CREASE_EINPUT if one is
 * reversed. */
crease_status crease_box_check(const crease_box *box, slong dim, crease_error *err);

/* Borrows net and box. Fails with CREASE_ESHAPE if the box has another dimension, and with
 * CREASE_EINPUT if net is NULL, a range is reversed or no input is free. Clear domain whatever the
 * result; it must not be moved. */
crease_status crease_domain_init(crease_domain *domain, const crease_net *net,
                                 const crease_box *box, crease_error *err);
void crease_domain_clear(crease_domain *domain);

/* Writes the free coordinates of a whole point, and returns whether it lies in the domain. */
bool crease_domain_project(fmpq *point, const crease_domain *domain, const fmpq *whole);

/* Writes the whole point that has these free coordinates. */
void crease_domain_embed(fmpq *whole, const crease_domain *domain, const fmpq *point);

#endif
