#!/bin/sh
# Prints the CPU seconds that lrslib's redund takes for one region: the mean over SAMPLE regions
# (default 20), evenly spaced among the POOL (default 2000) nearest to the centre of the domain.
# redund gets every neuron's half-space, and the cost of starting it is taken off.
#
#   bench/redund.sh CREASE MODEL [MODEL OPTIONS]
. "$(dirname "$0")/common.sh"

"$crease" regions "$@" --limit "${POOL:-2000}" --columns interior,degree -o "$scratch/pool.csv" \
    >/dev/null || [ $? -eq 3 ]
sed 1d "$scratch/pool.csv" | tr -d '"[]' | awk -v sample="${SAMPLE:-20}" '
    { row[NR] = $0 }
    END {
        if (sample > NR) sample = NR
        for (k = 0; k < sample; k++) print row[1 + int((k + 0.5) * NR / sample)]
    }' >"$scratch/sample"

count=0
while read -r row; do
    count=$((count + 1))
    "$crease" regions "$@" --from "${row%,*}" --redundant -o "$scratch/$count.ine" >/dev/null
    printf 'H-representation\nbegin\n2 2 rational\n0 1\n1 -1\nend\n' >"$scratch/$count.idle"
done <"$scratch/sample"

each='for file; do redund "$file" >/dev/null 2>&1 || exit 1; done'
busy=$(measure sh -c "$each" sh "$scratch"/*.ine)
idle=$(measure sh -c "$each" sh "$scratch"/*.idle)
echo "$busy $idle $count" | awk '{ printf "%.6f\n", ($1 - $4) / $7 }'
