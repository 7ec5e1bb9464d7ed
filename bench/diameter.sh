#!/bin/sh
# Usage: bench/diameter.sh CREASE [MODEL [BASELINE...]]
#
# Prints the CPU time of the exact diameter as a multiple of the time to count the same network,
# on one thread each. BASELINE is a command that counts the model named after it; without one,
# the ratio is to crease's own count only. Needs GNU time and jq.
set -eu
crease=$1
model=${2:-$(dirname "$0")/../data/grid/d4_w16_l4_t0.safetensors}
shift $(($# < 2 ? $# : 2))
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Runs a command and sets $seconds and $megabytes.
measure() {
    command time -o "$scratch/time" -f '%U %S %M' "$@" >"$scratch/out"
    seconds=$(awk '{print $1 + $2}' "$scratch/time")
    megabytes=$(awk '{print int($3 / 1024)}' "$scratch/time")
}

compare() {
    awk -v what="$1" -v graph="$graph_seconds" -v other="$seconds" 'BEGIN {
        if (other > 0) printf "%.1f times %s (%.2f s)\n", graph / other, what, other
        else print what " is too quick to time" }'
}

measure "$crease" graph "$model" --threads 1 --json
graph_seconds=$seconds
jq -r '"\(.nodes) nodes, diameter \(.diameter.lower), \(.searches) searches"' "$scratch/out"
echo "$seconds s, $megabytes MB"
measure "$crease" count "$model" --threads 1
compare "crease's count"
if [ $# -gt 0 ]; then
    measure "$@" "$model"
    compare "the baseline's count"
fi
