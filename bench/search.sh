#!/bin/sh
# A capped search of housing-8-128 on one thread, beside lrslib's redund on the same regions.
#
#   bench/search.sh CREASE [REGIONS]
. "$(dirname "$0")/common.sh"

regions=${1:-20000}
model=$data/real/housing-8-128.safetensors
search=$(measure "$crease" regions "$model" --limit "$regions" --threads 1 -o "$scratch/rows.csv")
redund=$(POOL=$((regions < 2000 ? regions : 2000)) "$here/redund.sh" "$crease" "$model")

echo "$search" | awk -v regions="$regions" -v redund="$redund" '{
    each = $1 / regions
    printf "search of housing-8-128: %d regions in %.0f MB\n", regions, $3 / 1024
    printf "  redund  %9.0f us a region\n", 1e6 * redund
    printf "  crease  %9.0f us a region, %.0f times as fast\n", 1e6 * each, redund / each
}'
