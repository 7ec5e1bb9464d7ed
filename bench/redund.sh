#!/bin/sh
# Prints the CPU seconds that lrslib's redund takes for one region: the mean over SAMPLE regions
# (default 20), evenly spaced among the POOL (default 2000) nearest to the centre of the domain.
# redund gets every neuron's half-space, and the cost of starting it is taken off.
#
#   bench/redund.sh CREASE MODEL [MODEL OPTIONS]
set -eu

crease=$1
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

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

# The CPU seconds of $1 rounds of redund on the files with extension $2.
measure() {
    /usr/bin/time -f '%U %S' -o "$scratch/time" sh -ec '
        round=0
        while [ $((round += 1)) -le "$0" ]; do
            for file; do redund "$file" >/dev/null 2>&1; done
        done' "$1" "$scratch"/*."$2"
    awk '{ print $1 + $2 }' "$scratch/time"
}

# The clock ticks in hundredths, so small regions are repeated until a second has passed.
rounds=1
while busy=$(measure $rounds ine) && [ "${busy%.*}" -lt 1 ]; do
    rounds=$((rounds * 4))
done
echo "$busy $(measure $rounds idle) $((rounds * count))" | awk '{ printf "%.6f\n", ($1 - $2) / $3 }'
