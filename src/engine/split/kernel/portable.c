#include "engine/split/kernel/sides_portable.h"

#include "engine/split/kernel/descend.h"

void crease_split_walk_portable(split_worker *worker)
{
    walk_tree(worker);
}
