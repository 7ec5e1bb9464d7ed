#!/bin/sh
# count on each shape in data/bench, one thread: with and without --cells, on the AVX2 kernel, beside
# lrslib's redund on a sample of the same regions, and beside $BASELINE, a command to which the model's
# path is appended.
#
#   bench/count.sh CREASE [MODEL...]
. "$(dirname "$0")/common.sh"
[ $# -gt 0 ] || set -- "$data"/bench/*.safetensors

printf '%-16s %9s %8s %10s %8s %8s %10s %10s\n' model regions seconds ns/region --cells avx2 redund baseline
for model in "$@"; do
    cells=$(measure "$crease" count "$model" --threads 1 --cells)
    avx2=$(measure env CREASE_SIMD=avx2 "$crease" count "$model" --threads 1)
    plain=$(measure "$crease" count "$model" --threads 1 --json)
    regions=$(field regions)
    redund=$(sh "$here/redund.sh" "$crease" "$model")
    baseline=
    [ -z "${BASELINE:-}" ] || baseline=$(measure sh -c "$BASELINE \"\$0\"" "$model")
    name=$(basename "$model")
    echo "$regions $plain $cells $avx2 $redund $baseline" | awk -v name="${name%.*}" '{
        printf "%-16s %9d %8.3f %10.0f %7.2fx %7.2fx %9.0fx %10s\n", name, $1, $2, 1e9 * $2 / $1,
            $5 / $2, $8 / $2, $11 * $1 / $2, $12 == "" ? "-" : sprintf("%.1fx", $12 / $2) }'
done
