#!/usr/bin/env bash
# Compiles and links one program in the ways that change which code a GPU runs, and checks what its launchers choose.
# The results that it expects are those of sm_90.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=tests/scripts/expect.sh
. "$root/tests/scripts/expect.sh"
[ "$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | sort -u)" = 9.0 ] ||
    { echo "This needs a GPU of compute capability 9.0." && exit 77; }

echo '__global__ void other(void) {}' >other.cu
nvcc -dc -gencode arch=compute_75,code=compute_75 other.cu

# build RESULT COMPILE_FLAGS LINK_FLAGS
results=() builds=()
build() {
    local name=${#results[@]}
    results+=("$1")
    # shellcheck disable=SC2086
    { nvcc -I"$root/include" $2 "$root/tests/scripts/build_modes.cu" -o "$name.o" && nvcc $3 "$name.o" -o "program$name"; } &
    builds+=($!)
}

old='sm_75; ordinary cores; plain edges' middle='sm_80; tensor cores; plain edges' new='sm_90; tensor cores; programmatic edges'
both='-gencode arch=compute_75,code=sm_75 -gencode arch=compute_90,code=sm_90'
build "$new; host memory refused" '-c -arch=sm_90' -arch=sm_90
build "$old" '-c -arch=sm_75' -arch=sm_75
build "$new" "-c $both" "$both"
build "$middle" '-c -gencode arch=compute_80,code=compute_80 -gencode arch=compute_75,code=sm_75' -arch=sm_90
build "$old" '-dc -dlto -arch=sm_75 -DLINKED_FOR_HOPPER' '-dlto -arch=sm_90'
build "$middle" '-dc -dlto -arch=sm_80 -DLINKED_FOR_HOPPER' '-dlto -arch=sm_90'
build "$new" '-dc -dlto -arch=sm_90' '-dlto -arch=sm_90'
build "$middle" '-dc -gencode arch=compute_75,code=lto_75 -gencode arch=compute_80,code=lto_80 -DLINKED_FOR_HOPPER' '-dlto -arch=sm_90'
build "$new" '-dc -arch=sm_90' '-arch=sm_90 other.o'
build "$new" "-dc $both" '-arch=sm_90 other.o'
build 'sm_90; tensor cores; plain edges; host memory taken' '-c -arch=sm_90 -DKILN_NO_DEPENDENT_LAUNCH -DKILN_NO_POINTER_CHECK' -arch=sm_90
for i in "${!results[@]}"; do
    wait "${builds[i]}"
    expect 0 "source for ${results[i]}" "./program$i"
done
