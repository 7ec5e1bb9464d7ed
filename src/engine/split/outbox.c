#include "engine/split/outbox.h"

#include <string.h>

#include "base/memory.h"

void crease_outbox_clear(split_outbox *outbox)
{
    crease_parcel parcel;
    while (crease_outbox_take(&parcel, outbox, NULL))
        flint_free(parcel.words);
    flint_free(outbox->letters);
}

bool crease_task_precedes(const split_task *a, const split_task *b)
{
    int order = memcmp(a->turns, b->turns, (size_t)FLINT_MIN(a->length, b->length));
    return order ? order < 0 : a->length < b->length;
}

void crease_outbox_post(split_outbox *outbox, const split_task *task, crease_parcel *parcel)
{
    outbox->letters =
        crease_reserve(outbox->letters, &outbox->capacity, outbox->count + 1, sizeof(split_letter));
    split_letter *place = outbox->letters + outbox->count++;
    for (; place > outbox->letters && !crease_task_precedes(task, &place[-1].task); place--)
        place[0] = place[-1];
    *place = (split_letter){{crease_alloc(task->length, 1), task->length}, *parcel};
    memcpy(place->task.turns, task->turns, (size_t)task->length);
    outbox->bytes += crease_parcel_bytes(parcel);
    *parcel = (crease_parcel){0};
}

bool crease_outbox_take(crease_parcel *parcel, split_outbox *outbox, const split_task *unfinished)
{
    if (outbox->count == 0)
        return false;
    split_letter *first = outbox->letters + outbox->count - 1;
    if (unfinished && crease_task_precedes(unfinished, &first->task))
        return false;
    *parcel = first->parcel;
    flint_free(first->task.turns);
    outbox->count--;
    outbox->bytes -= crease_parcel_bytes(parcel);
    return true;
}
