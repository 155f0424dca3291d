#!/usr/bin/env bash
# Compiles each C and C++ snippet of the README and the docs as a .cu file, with warnings as errors. One that starts with
# a comment such as /* kernels.h */ is saved under that name for the next to include.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=tests/scripts/setup.sh
. "$root/tests/scripts/setup.sh"
# shellcheck source=tests/scripts/expect.sh
. "$root/tests/scripts/expect.sh"

for page in "$root/README.md" "$root"/docs/*.md; do
    awk -v page="$page" -v stem="$(basename "$page" .md)" '
        /^```(c|cpp)$/ {
            line = NR + 1
            getline
            file = $1 == "/*" && $2 ~ /\.h$/ ? $2 : stem "_" line ".cu"
            printf "#line %d \"%s\"\n", line, page >file
        }
        /^```/ { file = "" }
        file { print >file }' "$page"
done

printf '#include <kiln/%s.h>\n' kiln memory interop/opencv interop/pitched >everything.h
have_header dlpack/dlpack.h || grep -l dlpack ./*.cu | xargs rm -v
! have_header dlpack/dlpack.h || echo '#include <kiln/interop/dlpack.h>' >>everything.h
[ -d /usr/include/opencv4 ] || grep -l opencv2 ./*.cu | xargs rm -v

snippets=(./*.cu)
NVCC_APPEND_FLAGS=$(unoptimised nvcc)
export NVCC_APPEND_FLAGS
printf '%s\n' "${snippets[@]}" | xargs -P "$(nproc)" -I{} nvcc -arch=sm_75 -c -Werror all-warnings -I"$root/include" -I. \
    -isystem /usr/include/opencv4 -include everything.h {} -o {}.o
echo "${#snippets[@]} snippets compile."
