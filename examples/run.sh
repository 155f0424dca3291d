#!/usr/bin/env bash
# Builds the compare example and runs it, on the GPU if there is one.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=.ci/build.sh
. "$root/.ci/build.sh"

usage="usage: $0 [A B]
Compares the images A and B, or two drawn ones, and writes build/compare.png."
if [ "${1-}" = -h ] || [ "${1-}" = --help ]; then
    echo "$usage"
    exit
elif [ $# -ne 0 ] && [ $# -ne 2 ]; then
    echo "$usage" >&2
    exit 2
fi

need_packages gcc meson ninja-build libcmocka-dev libstb-dev

run_on() {
    local backend=$1 cuda=$2 folder=$root/build/example-$1
    shift 2
    echo "Building the example for the $backend backend."
    configure "$folder" -Dcuda="$cuda" -Darchs="$(local_arch)" -Dtests=disabled -Dexamples=enabled || exit
    quietly ninja -C "$folder" "examples/compare-$backend" || exit
    "$folder/examples/compare-$backend" "$root/build/compare.png" "$@"
}

if ! have nvcc; then
    echo "There is no nvcc on PATH, so this runs on the CPU, whose times say nothing about a GPU's."
elif ! have_gpu; then
    echo "There is no NVIDIA GPU, so this runs on the CPU, whose times say nothing about a GPU's."
else
    need_packages g++
    status=0
    run_on cuda enabled "$@" || status=$?
    [ $status -eq 77 ] || exit $status
    echo "CUDA can't use the GPU, so this runs on the CPU, whose times say nothing about a GPU's."
fi
run_on host disabled "$@"
