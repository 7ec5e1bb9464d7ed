/* An and/or of conditions on a terrain's terms, and the goal of finding a point that meets it. */
#ifndef CREASE_ANALYSIS_BRANCH_CLAUSE_H
#define CREASE_ANALYSIS_BRANCH_CLAUSE_H

#include <crease/property.h>

#include "analysis/branch/branch.h"

typedef struct crease_clause crease_clause;

struct crease_clause {
    crease_condition_kind kind;
    slong term; /* of a comparison */
    slong count;
    crease_clause *parts;
    slong compared; /* the parts that are comparisons, whose terms are listed */
    slong *terms;
};

/* Starts a clause with room for `room` parts. The next returns a part to start in its turn. */
void crease_clause_init(crease_clause *clause, crease_condition_kind kind, slong room);
crease_clause *crease_clause_add(crease_clause *clause);
void crease_clause_add_comparison(crease_clause *clause, crease_condition_kind kind, slong term);
void crease_clause_clear(crease_clause *clause);

/* A bound on the margin, in which `and` takes the least and `or` the greatest. Where it is negative
 * the clause fails on all of the view. */
double crease_clause_bound(const crease_clause *clause, crease_view *view);

/* Borrows the clause. */
crease_goal crease_clause_goal(crease_clause *clause);

#endif
