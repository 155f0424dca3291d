#!/usr/bin/env bash
# Builds the benchmark and runs it with these arguments. --compile-cost times nvcc instead, and needs no GPU.
# --match runs the matcher's benchmark, and --resample that of resizes, warps and colour, beside PyTorch if python3 has it.
# --filter runs that of filters and morphology, and --steps that of blends, arg_max, masks and maps by a histogram.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=tests/scripts/setup.sh
. "$root/tests/scripts/setup.sh"
folder=$root/build/bench

if ! have nvcc; then
    echo "The benchmark needs nvcc on PATH." >&2
    exit 1
fi
if [ "${1-}" = --compile-cost ]; then
    exec "$root/tests/bench/compile_cost.sh"
fi
need_packages gcc g++ meson ninja-build
echo "Building the benchmark." >&2
configure "$folder" -Dcuda=enabled -Dbenchmarks=enabled -Dtests=disabled -Dexamples=disabled -Darchs="$(local_arch)"
quietly ninja -C "$folder"
if [ "${1-}" = --filter ] || [ "${1-}" = --steps ]; then
    exec "$folder/tests/bench/kiln-bench-${1#--}" "${@:2}"
fi
if [ "${1-}" = --match ] || [ "${1-}" = --resample ]; then
    part=sample
    [ "$1" = --resample ] || part=match
    peer=(python3 -B "$root/tests/bench/torch_$part.py")
    if ! python3 -c 'import torch; assert torch.cuda.is_available()' 2>/dev/null; then
        echo "There is no PyTorch with CUDA, so it isn't timed." >&2
        peer=()
    fi
    exec "${peer[@]}" "$folder/tests/bench/kiln-bench-$part" "${@:2}"
fi
exec "$folder/tests/bench/kiln-bench" "$@"
