#!/bin/sh
# Runs the named benchmarks, or all. docs/performance.md explains them.
#
#   bench/run.sh CREASE [count|listing|scale|certificate|search|diameter]...
set -eu
crease=$1
shift
[ $# -gt 0 ] || set -- count listing scale certificate search diameter
for name in "$@"; do
    echo "== $name"
    sh "$(dirname "$0")/$name.sh" "$crease"
done
