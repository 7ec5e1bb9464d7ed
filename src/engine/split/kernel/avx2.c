#include "engine/split/kernel/sides_avx2.h"

#include "engine/split/kernel/descend.h"

void crease_split_walk_avx2(split_worker *worker)
{
    walk_tree(worker);
}
