#!/bin/sh
# Builds the fuzz targets with clang, libFuzzer, ASan and UBSan, and runs each from its seeds.
#
#   tests/fuzz/run.sh [-t SECONDS] [NAME...]
#
# Without -t, each target makes RUNS (default 3000) runs from a fixed random seed, as in CI. With
# -t, each runs until it has had that much processor time, however busy the machine, and keeps its
# corpus. The library, the logs and any input that fails are left in FUZZ_DIR (default build/fuzz).
# MAKEFLAGS applies to the build.
#
# A target is a file tests/fuzz/NAME.c that defines LLVMFuzzerTestOneInput. These lines in it
# hold shell patterns, relative to the top of the tree:
#
#   // Seeds: tests/fixtures/tensors/*.pt     the files to start from
#   // Sources: src/checker/parse.c           optional: more to compile, beside the library
set -eu

cd "$(dirname "$0")/../.."
top=$PWD
seconds=
if [ "${1-}" = -t ]; then
    seconds=$2
    shift 2
fi
if [ $# -eq 0 ]; then
    for source in tests/fuzz/*.c; do
        set -- "$@" "$(basename "$source" .c)"
    done
fi

cc=${FUZZ_CC:-clang}
flags="-O1 -gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all"
dir=${FUZZ_DIR:-build/fuzz}
mkdir -p "$dir"
dir=$(cd "$dir" && pwd)

[ -f configure ] || autoreconf -i
[ -f "$dir/Makefile" ] || (cd "$dir" && "$top/configure" -q --disable-shared --without-mpi \
    --without-cairo CC="$cc" CFLAGS=-O0)
variable() {
    echo "print-variable: ; @echo \$($1)" | make -s -C "$dir" -f Makefile -f - print-variable
}
make -s -C "$dir" Makefile config.h

# Only the parts that read files are instrumented, which keeps the build short.
parts='src/base/% src/network/% src/formats/%'
instrumented=$(variable "filter $parts,\$(src_libcrease_la_OBJECTS)")
# shellcheck disable=SC2046
make -s -C "$dir" $(variable BUILT_SOURCES)
# shellcheck disable=SC2086
make -s -C "$dir" CFLAGS="$flags -fsanitize=fuzzer-no-link" $instrumented
make -s -C "$dir" src/libcrease.la
includes=$(variable AM_CPPFLAGS)
libraries=$(variable DEPENDENCY_LIBS)

patterns() {
    sed -n "s|^// $1: ||p" "tests/fuzz/$name.c"
}

# Runs the target once, with more options, and adds to the log and to the seconds `used`.
fuzz() {
    env time -f '%U %S' -o "$dir/$name.time" "$dir/fuzz-$name" "$@" -timeout=60 -rss_limit_mb=2048 \
        -artifact_prefix="$dir/$name-" "$corpus" >>"$dir/$name.log" 2>&1 || return
    used=$((used + $(awk '{ print int($1 + $2) }' "$dir/$name.time")))
}

fuzz_enough() {
    used=0
    : >"$dir/$name.log"
    [ -n "$seconds" ] || fuzz -seed=1 -runs="${RUNS:-3000}" || return
    while [ "$used" -lt "${seconds:-0}" ]; do
        fuzz -max_total_time=$((seconds - used + 20)) || return
    done
}

failed=0
for name; do
    # shellcheck disable=SC2046,SC2086
    $cc -std=c11 -pthread $flags -fsanitize=fuzzer $includes -I"$dir" -I"$dir/src" \
        "tests/fuzz/$name.c" $(patterns Sources) "$dir/src/.libs/libcrease.a" $libraries \
        -o "$dir/fuzz-$name"

    if [ -n "$seconds" ]; then
        corpus=$dir/corpus-$name
    else
        corpus=$dir/seeds-$name
        rm -rf "$corpus"
    fi
    mkdir -p "$corpus"
    # shellcheck disable=SC2046
    cp -f $(patterns Seeds) "$corpus"

    if fuzz_enough; then
        runs=$(awk '/^Done/ { runs += $2 } END { print runs }' "$dir/$name.log")
        echo "$name: $runs runs in $used s of processor time"
    else
        tail -n 60 "$dir/$name.log"
        echo "$name: FAILED"
        failed=1
    fi
done
exit $failed
