#!/bin/sh
# Time and memory at about 10^5, 10^6 and 10^7 regions, the gain from a second thread, and how evenly
# the largest count would divide over 1,000 ranks.
#
#   bench/scale.sh CREASE
. "$(dirname "$0")/common.sh"

printf '%-16s %9s %10s %8s %13s %12s\n' model regions ns/region peak-MB bytes/region two-threads
for name in d5_w8_l4_t3 d5_w16_l3_t0 d5_w16_l4_t4; do
    model=$data/grid/$name.safetensors
    two=$(measure "$crease" count "$model" --threads 2)
    one=$(measure "$crease" count "$model" --threads 1 --json)
    echo "$(field regions) $one $two" | awk -v name="$name" '{
        printf "%-16s %9d %10.0f %8.1f %13.1f %11.2fx\n", name, $1, 1e9 * $2 / $1, $4 / 1024,
            1024 * $4 / $1, $3 / $6 }'
done
"$(dirname "$crease")/../bench/subtrees" "$model" 16 20 24 28 32
