# What the benchmarks share. Each takes the path of the crease program first.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=$here/../data
crease=$1
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Runs a command $1 times into $scratch/output, and prints its mean CPU seconds, mean wall seconds and
# peak KB. Status 3 is a capped run, not a failure.
time_runs() {
    /usr/bin/time -f '%U %S %e %M' -o "$scratch/time" sh -c \
        'out=$1 left=$2; shift 2
         while [ $((left -= 1)) -ge 0 ]; do "$@" > "$out" || [ $? = 3 ] || exit 1; done' \
        sh "$scratch/output" "$@" || return
    awk -v n="$1" '{ print ($1 + $2) / n, $3 / n, $4 }' "$scratch/time"
}

# The same figures for the fastest of three trials, or for one run if that takes over ten seconds.
# The clock has only hundredths, so a trial repeats a quick command for about half a second.
measure() {
    time_runs 1 "$@" > "$scratch/trials" || return
    repeats=$(awk '{ print ($2 > 10 ? 0 : 1 + int(0.5 / ($2 + 0.01))) }' "$scratch/trials")
    if [ "$repeats" -gt 0 ]; then
        for _ in 1 2 3; do
            time_runs "$repeats" "$@" || return
        done > "$scratch/trials"
    fi
    sort -g -k 2 "$scratch/trials" | head -n 1
}

# A whole-number field of the JSON in $scratch/output.
field() {
    sed -n "s/.*\"$1\": \([0-9]*\).*/\1/p" "$scratch/output"
}
