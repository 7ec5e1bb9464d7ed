/* The price of work, in steps of about a nanosecond on a desktop. Prices are computed from the
 * network and the shapes of its regions, never measured, so they depend on neither the machine nor
 * the threads. They are rough, and nothing but what is left undecided rests on them. */
#ifndef CREASE_ANALYSIS_CLAIMS_METER_H
#define CREASE_ANALYSIS_CLAIMS_METER_H

#include <crease/engine.h>

typedef struct {
    slong regions, steps;
} crease_allowance;

/* What one walk cost, and what looking at one of its cells would. */
typedef struct {
    slong steps;
    double cell_steps;       /* to find it and evaluate the network there */
    double tally_steps;      /* to count it */
    bool doubles_may_settle; /* false where cells take linear programs */
} crease_bill;

/* As crease_count, with options that have no visitor and a box that fixes no input, but fails with
 * CREASE_ELIMIT past the allowance. After that the bill has only its steps: the whole allowance,
 * unless the network was refused at sight. */
crease_status crease_count_metered(crease_counts *counts, crease_bill *bill, const crease_net *net,
                                   const crease_count_options *options, crease_allowance allowed,
                                   crease_error *err);

/* The price of making and planning a walk through the layers from `layer` on. */
slong crease_set_up_steps(const crease_net *net, slong layer);

/* The engine that can show the faces of net's regions. */
crease_engine crease_engine_for_faces(const crease_net *net);

/* The dimension of the space in which the cells differ, or more. */
slong crease_cut_dim(const crease_net *net);

#endif
