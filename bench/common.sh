# What the benchmarks share. Each takes the path of the crease program first.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=$here/../data
crease=$1
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Runs a command into $scratch/output, and prints its CPU seconds, wall seconds and peak KB. A
# command that is quick is repeated for about a second, since the clock has only hundredths. Status 3
# is a capped run, not a failure.
measure() {
    repeats=1
    for _ in first again; do
        /usr/bin/time -f '%U %S %e %M' -o "$scratch/time" sh -c \
            'out=$1 left=$2; shift 2
             while [ $((left -= 1)) -ge 0 ]; do "$@" > "$out" || [ $? = 3 ] || exit 1; done' \
            sh "$scratch/output" "$repeats" "$@"
        result=$(awk -v n="$repeats" '{ print ($1 + $2) / n, $3 / n, $4 }' "$scratch/time")
        repeats=$(echo "$result" | awk '{ print int(1 / ($2 + 0.01)) }')
        [ "$repeats" -gt 1 ] || break
    done
    echo "$result"
}

# A whole-number field of the JSON in $scratch/output.
field() {
    sed -n "s/.*\"$1\": \([0-9]*\).*/\1/p" "$scratch/output"
}
