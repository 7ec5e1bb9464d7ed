/* From a region's signs to a point inside it. */
#include <crease/locate.h>

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "engine/simplex/probe.h"
#include "engine/simplex/system.h"
#include "network/domain.h"

/* If the signs are a region's, that is where all their non-zero rows are positive. */
static bool solve(fmpq *point, const crease_space *space, const int8_t *signs)
{
    crease_system system;
    crease_system_init(&system, space);
    crease_system_load(&system, signs);
    for (slong i = 0; i < system.neurons; i++)
        system.relations[i] = signs[i] ? CREASE_POSITIVE : CREASE_IGNORED;
    bool found = crease_system_decide(&system) == CREASE_SOLVABLE;
    if (found)
        crease_system_solve(point, &system);
    int8_t *there = crease_alloc(system.neurons, 1);
    found = found && crease_space_locate(there, space, point) &&
            memcmp(there, signs, (size_t)system.neurons) == 0;
    flint_free(there);
    crease_system_clear(&system);
    return found;
}

crease_status crease_point_of(fmpq *point, const crease_net *net, const crease_box *box,
                              const int8_t *signs, crease_error *err)
{
    CREASE_REQUIRE(point && net && signs, err);
    for (slong i = 0; i < net->neurons; i++)
        CREASE_REQUIRE(signs[i] >= -1 && signs[i] <= 1, err);
    crease_domain domain;
    crease_status status = crease_domain_init(&domain, net, box, err);
    if (status == CREASE_OK) {
        crease_space *space = crease_space_new(domain.net, domain.box);
        fmpq *inside = crease_rationals_new(domain.net->dim);
        if (solve(inside, space, signs))
            crease_domain_embed(point, &domain, inside);
        else
            status = crease_fail(err, CREASE_EINPUT, "no region has these signs");
        crease_rationals_free(inside, domain.net->dim);
        crease_space_free(space);
    }
    crease_domain_clear(&domain);
    return status;
}
