#include "engine/split/kernel/sides_avx2.h"

#include "engine/split/kernel/trace.h"

void crease_split_trace_avx2(split_worker *worker)
{
    trace_tree(worker);
}
