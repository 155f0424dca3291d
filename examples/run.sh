#!/usr/bin/env bash
# Builds an example and runs it, on the GPU if there is one.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=tests/scripts/setup.sh
. "$root/tests/scripts/setup.sh"

usage="usage: $0 [A B]
       $0 --match [--hamming | --l2] [--half] [--ratio R] [QUERY TRAIN]
       $0 --motion [FRAME FRAME...]
       $0 --align [A B [--features A.fvecs B.fvecs | --transform M]]
Compares the images A and B, or two drawn ones, and writes build/compare.png.
With --match, matches two .bvecs or .fvecs files, or built-in descriptors.
With --motion, finds what moves in the frames, and writes build/motion.png.
With --align, warps B onto A, blends them, and writes build/align.png."
example=compare image_files=disabled
if [ "${1-}" = -h ] || [ "${1-}" = --help ]; then
    echo "$usage"
    exit
elif [ "${1-}" = --match ]; then
    example=match
    shift
elif [ "${1-}" = --motion ] || [ "${1-}" = --align ]; then
    example=${1#--}
    [ $# -lt 3 ] || image_files=enabled
    set -- "$root/build/$example.png" "${@:2}"
elif [ $# -eq 0 ] || [ $# -eq 2 ]; then
    [ $# -eq 0 ] || image_files=enabled
    set -- "$root/build/compare.png" "$@"
else
    echo "$usage" >&2
    exit 2
fi

need_packages gcc meson ninja-build
[ $image_files = disabled ] || need_packages pkg-config libgraphicsmagick1-dev

run_on() {
    local backend=$1 cuda=$2 folder=$root/build/example-$1
    shift 2
    echo "Building the example for the $backend backend." >&2
    configure "$folder" -Dcuda="$cuda" -Darchs="$(local_arch)" -Dtests=disabled -Dexamples=enabled \
        -Dimage_files=$image_files -Dmpi=disabled || exit
    quietly ninja -C "$folder" "examples/$example-$backend" || exit
    "$folder/examples/$example-$backend" "$@"
}

if ! have nvcc; then
    echo "There is no nvcc on PATH, so this runs on the CPU, whose times say nothing about a GPU's." >&2
elif ! have_gpu; then
    echo "There is no NVIDIA GPU, so this runs on the CPU, whose times say nothing about a GPU's." >&2
else
    need_packages g++
    status=0
    run_on cuda enabled "$@" || status=$?
    [ $status -eq 77 ] || exit $status
    echo "CUDA can't use the GPU, so this runs on the CPU, whose times say nothing about a GPU's." >&2
fi
run_on host disabled "$@"
