#!/bin/sh
# The exact diameter on one thread, as a multiple of the CPU time of crease's own count, and of
# $BASELINE, a command that counts the model whose path is appended to it.
#
#   bench/diameter.sh CREASE [MODEL...]
. "$(dirname "$0")/common.sh"
[ $# -gt 0 ] || set -- "$data/grid/d4_w16_l4_t0.safetensors"

printf '%-16s %9s %9s %9s %8s %6s %8s %9s\n' model nodes diameter searches seconds MB /count /baseline
for model in "$@"; do
    graph=$(measure "$crease" graph "$model" --threads 1 --json)
    found="$(field nodes) $(field lower) $(field searches)"
    count=$(measure "$crease" count "$model" --threads 1)
    baseline=
    [ -z "${BASELINE:-}" ] || baseline=$(measure sh -c "$BASELINE \"\$0\"" "$model")
    name=$(basename "$model")
    echo "$found $graph $count $baseline" | awk -v name="${name%.*}" '{
        printf "%-16s %9d %9d %9d %8.2f %6.0f %7.1fx %9s\n", name, $1, $2, $3, $4, $6 / 1000,
            $4 / $7, $10 == "" ? "-" : sprintf("%.1fx", $4 / $10) }'
done
