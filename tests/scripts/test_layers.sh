#!/usr/bin/env bash
# Includes run one way: a header includes its own layer and those below it. Only the backend knows CUDA.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../../include/kiln"

layers=(. interop ops engine/stencil engine/sample engine/yuv engine/match engine/distance engine/integral engine/reduce
    engine/layout engine/map block stamp core backend)
declare -A depth
for i in "${!layers[@]}"; do
    depth[${layers[i]}]=$i
done

failed=0
while IFS= read -r header; do
    layer=$(dirname "$header")
    [ -n "${depth[$layer]-}" ] || { echo "$header is in no layer; add its folder to $0." && failed=1 && continue; }
    while IFS= read -r included; do
        target=$(dirname "$(realpath --relative-to=. "$layer/$included")")
        [ "${depth[$target]:-0}" -ge "${depth[$layer]}" ] || { echo "$header includes $included, above it." && failed=1; }
    done < <(sed -n 's/^#include "\(.*\)".*/\1/p' "$header")
done < <(find . -name '*.h' -printf '%P\n')

if grep -rnE '\basm\b|\b(threadIdx|blockIdx|__CUDA_ARCH__|__shfl_|__syncthreads)' ops engine block stamp core; then
    echo "These belong in backend/." && failed=1
fi
if grep -rnE 'kiln_impl_(load|store|launch_kernel|enqueue)\(' ops; then
    echo "These belong in an engine." && failed=1
fi
exit $failed
