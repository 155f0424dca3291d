#!/usr/bin/env bash
# Times nvcc on files of stamps, beside a file with one empty kernel: the median of five compilations, taken in turns.
# A file includes kiln.h, unless its name starts with another header's.
set -euo pipefail
include=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../include" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

names=(empty)
echo '__global__ void empty() {}' >empty.cu
for stamp in copy,float bit_and,uchar cmp_lt,short cmp_lt_scalar,short bit_and_scalar_masked,uchar transpose,uchar \
    add,uchar convert_scaled,uchar,float flip_horizontal,uchar sum,uchar knn_hamming,uchar knn_l2,float; do
    names+=("${stamp//,/_}")
    printf '#include <kiln/kiln.h>\nKILN_EXPORT(%s)\n' "$stamp" >"${stamp//,/_}.cu"
done
for stamp in elementwise:add,uchar layout:transpose,uchar reduce:sum,uchar color:bgr_to_hsv,uchar color:nv12_to_bgr,uchar \
    sample:{resize_{linear,cubic,area,cubic_antialiased},warp_perspective_{linear,cubic}},uchar \
    sample:to_tensor_linear{,_antialiased},half filter:{gaussian,sobel,filter,open,median,bilateral},uchar \
    filter:gaussian,float; do
    names+=("${stamp//[,:]/_}")
    printf '#include <kiln/%s.h>\nKILN_EXPORT(%s)\n' "${stamp%:*}" "${stamp#*:}" >"${stamp//[,:]/_}.cu"
done
names+=(filter_own_stencil 28_comparisons)
{
    echo '#include <kiln/filter.h>'
    sed -n '/^KILN_FN/,/^}/p' "$include/../tests/bench/filter_stamps.cu"
    echo 'KILN_EXPORT_STENCIL(magnitude, magnitude_at, void, (uchar), uchar, 3, 3)'
} >filter_own_stencil.cu
{
    echo '#include <kiln/kiln.h>'
    printf 'KILN_EACH_TYPE(KILN_EXPORT, %s)\n' cmp_eq cmp_ne cmp_lt cmp_le
} >28_comparisons.cu

for _ in 1 2 3 4 5; do
    for name in "${names[@]}"; do
        start=$(date +%s%N)
        nvcc -arch=sm_90 -I"$include" -c "$name.cu"
        echo $((($(date +%s%N) - start) / 1000000)) >>"$name.ms"
    done
done

median() {
    sort -n "$1.ms" | sed -n 3p
}
printf '%-44s %8s %6s %10s\n' file ms ratio 'object KB'
for name in "${names[@]}"; do
    echo "$name $(median "$name") $(median empty) $(wc -c <"$name.o")"
done | awk '{printf "%-44s %8d %6.2f %10d\n", $1, $2, $2 / $3, $4 / 1024}'
