#include "engine/split/kernel/sides_avx512.h"

#include "engine/split/kernel/descend.h"

void crease_split_walk_avx512(split_worker *worker)
{
    walk_tree(worker);
}
