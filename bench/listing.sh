#!/bin/sh
# What the consumers of the walk cost, one thread, as multiples of counting the same regions; and the
# memory that listing takes as the regions grow.
#
#   bench/listing.sh CREASE
. "$(dirname "$0")/common.sh"

# Takes a name, a model, a box or "all", and then the command and its options.
beside_count() {
    name=$1 model=$2 box=${3#all}
    shift 3
    job=$(measure "$crease" "$@" "$model" ${box:+"--box=$box"} --json --threads 1 | cut -d ' ' -f 1)
    count=$(measure "$crease" count "$model" ${box:+"--box=$box"} --json --threads 1 | cut -d ' ' -f 1)
    echo "$(field regions) $job $count" | awk -v name="$name" '{
        printf "%-24s %9d %10.2f %9.1fx\n", name, $1, 1e6 * $2 / $1, $2 / $3 }'
}

model=$data/grid/d4_w16_l3_t0.safetensors
printf '%-24s %9s %10s %10s\n' job regions us/region count
beside_count 'signs as .npz' "$model" all regions -o "$scratch/r.npz"
beside_count 'signs as CSV' "$model" all regions --order any -o "$scratch/r.csv"
beside_count 'maps and vertices' "$model" all regions --columns signs,degree,map,vertices -o "$scratch/r.npz"
beside_count volumes "$model" -2:2 regions --columns volume -o "$scratch/r.npz"
beside_count 'graph, no diameter' "$model" all graph --no-diameter
beside_count verify "$model" all verify

printf '\n%-24s %9s %10s\n' 'listed on two threads' regions 'peak KB'
for name in d5_w8_l4_t3 d5_w16_l4_t4; do
    peak=$(time_runs 1 "$crease" regions "$data/grid/$name.safetensors" --json --threads 2 \
        -o "$scratch/r.npz" | cut -d ' ' -f 3)
    printf '%-24s %9d %10d\n' "$name" "$(field regions)" "$peak"
done
