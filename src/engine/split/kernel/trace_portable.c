#include "engine/split/kernel/sides_portable.h"

#include "engine/split/kernel/trace.h"

void crease_split_trace_portable(split_worker *worker)
{
    trace_tree(worker);
}
