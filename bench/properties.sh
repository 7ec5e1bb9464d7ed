#!/bin/sh
# The verdicts and the CPU time of prove on one thread, for each property of a VNN-COMP benchmark.
# FOLDER holds instances.csv, whose rows start with a model and a property.
#
#   bench/properties.sh CREASE FOLDER
. "$(dirname "$0")/common.sh"

tr -d '\r' <"$1/instances.csv" | while IFS=, read -r model property _; do
    /usr/bin/time -q -f '%U %S' -o "$scratch/time" "$crease" prove "$1/$model" "$1/$property" \
        --threads 1 -o "$scratch/result.txt" >/dev/null || [ $? = 1 ]
    echo "$(basename "$property" .vnnlib) $(basename "$model" .onnx)" \
        "$(head -n 1 "$scratch/result.txt") $(cat "$scratch/time")"
done | awk '
function add(name) {
    if (!(name in seconds)) names[++count] = name
    seconds[name] += $4 + $5
    results[name, $3]++
    if ($4 + $5 >= longest[name]) { longest[name] = $4 + $5; slowest[name] = $2 }
}
{ add("all"); add($1) }
END {
    for (k = 1; k <= count; k++) {
        name = names[k]
        printf "%-10s %3d unsat %3d sat %6.2f s, the longest %.2f s on %s\n", name,
            results[name, "unsat"], results[name, "sat"], seconds[name], longest[name], slowest[name]
    }
}'
