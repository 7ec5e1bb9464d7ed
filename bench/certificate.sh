#!/bin/sh
# The size of a certificate, the cost of writing and of checking it beside lrslib's redund, and the
# checker's memory on a small and a large certificate. crease-check must lie beside crease.
#
#   bench/certificate.sh CREASE [MODEL]
. "$(dirname "$0")/common.sh"
check=$(dirname "$crease")/crease-check
model=${1:-$data/grid/d4_w16_l2_t0.safetensors}

small=$(measure "$check" "$data/certificates/counter-monotone-deep-after.cert")
writing=$(measure "$crease" certify "$model" --threads 1 -o "$scratch/cert")
checking=$(measure "$check" "$scratch/cert")
regions=$(sed -n 's/^regions: //p' "$scratch/output")
bytes=$(wc -c <"$scratch/cert")
redund=$("$here/redund.sh" "$crease" "$model")

echo "$regions $bytes $redund $writing $checking $small" | awk -v name="$(basename "$model")" '{
    printf "certificate of %s: %d regions, %.0f bytes a region\n", name, $1, $2 / $1
    printf "  redund        %7.0f us a region\n", 1e6 * $3
    printf "  certify       %7.1f us a region, %.0f times as fast as redund\n", 1e6 * $4 / $1, $3 * $1 / $4
    printf "  crease-check  %7.1f us a region, %.0f times as fast as redund\n", 1e6 * $7 / $1, $3 * $1 / $7
    printf "  crease-check peaks at %d KB here, and at %d KB on 13 regions\n", $9, $12
}'
