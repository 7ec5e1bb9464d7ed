/* Records that wait for their turn. Tasks are subtrees, so a walk on one thread would make its
 * records in the order of the paths of the tasks that made them, a path before its extensions. */
#ifndef CREASE_ENGINE_SPLIT_OUTBOX_H
#define CREASE_ENGINE_SPLIT_OUTBOX_H

#include "cell/parcel.h"
#include "engine/split/frontier.h"

typedef struct {
    split_task task;
    crease_parcel parcel;
} split_letter;

/* Starts zeroed. The letters are kept in order, the earliest last. */
typedef struct {
    split_letter *letters;
    slong count, capacity;
    size_t bytes;
} split_outbox;

void crease_outbox_clear(split_outbox *outbox);

bool crease_task_precedes(const split_task *a, const split_task *b);

/* Takes over the records of parcel, which a task made after all that it has posted before. */
void crease_outbox_post(split_outbox *outbox, const split_task *task, crease_parcel *parcel);

/* Removes the earliest records, unless `unfinished`, which may be NULL, precedes their task. */
bool crease_outbox_take(crease_parcel *parcel, split_outbox *outbox, const split_task *unfinished);

#endif
