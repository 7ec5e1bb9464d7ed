/* Disjoint sets of the numbers from 0. A zeroed array of links has each number in a set alone. */
#ifndef CREASE_BASE_PARTITION_H
#define CREASE_BASE_PARTITION_H

#include <crease/number.h>

/* The least member of a number's set. A link is the distance down to an earlier member. */
static inline slong partition_find(slong *links, slong member)
{
    while (links[member] != 0) {
        links[member] += links[member - links[member]];
        member -= links[member];
    }
    return member;
}

/* Unites two members' sets, and returns whether they were different. */
static inline bool partition_join(slong *links, slong a, slong b)
{
    a = partition_find(links, a);
    b = partition_find(links, b);
    links[FLINT_MAX(a, b)] = FLINT_ABS(a - b);
    return a != b;
}

#endif
