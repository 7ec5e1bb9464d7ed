#include "engine/split/kernel/sides_avx512.h"

#include "engine/split/kernel/trace.h"

void crease_split_trace_avx512(split_worker *worker)
{
    trace_tree(worker);
}
