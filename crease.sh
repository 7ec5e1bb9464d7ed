#!/bin/sh
# Runs crease from a checkout, first installing what is missing (on Debian) and building.
#
#   ./crease.sh COMMAND ...   run crease
#   ./crease.sh test          run the tests
#   ./crease.sh packages SET...   only install sets of packages: build, test, python, ci
set -eu
top=$(cd "$(dirname "$0")" && pwd)

packages_build='build-essential autoconf automake libtool pkg-config libgmp-dev libmpfr-dev
    libflint-dev libjansson-dev nettle-dev libprotobuf-c-dev protobuf-c-compiler libzip-dev
    zlib1g-dev libdeflate-dev libcsv-dev libhdf5-dev libcairo2-dev fonts-dejavu-core'
packages_test='check libopenmpi-dev openmpi-bin lrslib libcdd-tools libxml2-utils graphviz
    python3-networkx python3-numpy time'
packages_python='python3-pip python3-pytest python3-hypothesis python3-pandas python3-matplotlib
    python3-plotly python3-sklearn python3-onnx python3-torch mypy chromium'
packages_ci='git clang clang-format clang-tidy libclang-rt-dev coq libzarith-ocaml-dev
    ocaml-findlib texlive-latex-base texlive-latex-recommended'

install_packages() {
    command -v dpkg-query > /dev/null || return 0 # elsewhere, configure names what is missing
    missing=
    for set in "$@"; do
        eval "packages=\$packages_$set"
        for package in $packages; do
            dpkg-query -W -f '${db:Status-Status}\n' "$package" 2> /dev/null | grep -qx installed ||
                missing="$missing $package"
        done
    done
    [ -n "$missing" ] || return 0
    echo "Installing$missing"
    sudo=$([ "$(id -u)" = 0 ] || echo sudo)
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing
    rm -f "$top/build/Makefile" # configure must look again
}

# Takes options for configure. An existing build keeps the ones that it has.
build() (
    cd "$top"
    [ -x configure ] || autoreconf --install > /dev/null 2>&1 || autoreconf --install
    mkdir -p build
    cd build
    [ -f Makefile ] || ../configure --quiet "$@"
    make -s -j"$(nproc)" V=0 LIBTOOLFLAGS=--silent
)

case "${1:-}" in
packages)
    shift
    install_packages "$@"
    ;;
test)
    shift
    install_packages build test python
    [ -f "$top/build/Makefile" ] && grep -qx 'HAVE_CHECK_TRUE = *' "$top/build/Makefile" ||
        rm -f "$top/build/Makefile"
    build --with-check "$@"
    make -s -C "$top/build" -j"$(nproc)" check VERBOSE=1
    cat "$top"/build/tests/*.log
    # Debian's packages are for its own Python, whichever comes first on the path.
    python=$(command -v dpkg-query > /dev/null && echo /usr/bin/python3 || echo python3)
    make -s -C "$top/build" -j"$(nproc)" LIBTOOLFLAGS=--silent check-python PYTHON="${PYTHON:-$python}"
    ;;
*)
    { install_packages build && build; } >&2
    exec "$top/build/src/crease" "$@"
    ;;
esac
