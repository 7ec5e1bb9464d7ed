#!/bin/sh
# Runs the named benchmarks, or all. docs/performance.md explains them.
#
#   bench/run.sh CREASE [count|depth|listing|scale|certificate|search|diameter|python]...
set -eu
crease=$1
shift
[ $# -gt 0 ] || set -- count depth listing scale certificate search diameter python
for name in "$@"; do
    echo "== $name"
    "$(dirname "$0")/$name".* "$crease"
done
