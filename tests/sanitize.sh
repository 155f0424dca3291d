#!/usr/bin/env bash
# Runs the CUDA tests under compute-sanitizer, built for this GPU and for sm_75. Arguments name the
# groups to run, in place of the usual ones.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=tests/scripts/setup.sh
. "$root/tests/scripts/setup.sh"

if ! have_gpu || ! have compute-sanitizer; then
    echo "This needs a GPU, and compute-sanitizer on PATH." >&2
    exit 1
fi
need_packages gcc g++ meson ninja-build libcmocka-dev

# check PROGRAM TOOL GROUP. Some tests make CUDA calls fail on purpose.
check() {
    quietly compute-sanitizer --tool "$2" --report-api-errors no --error-exitcode 1 "$1" "$3" && echo "clean: $2 $3"
}

groups=("$@")
[ $# -gt 0 ] || groups=(map transpose values bool_views arithmetic layout own_map views threads streams distance
    reduce reduce_values own_reduce match match_values match_results match_refusals) # the limits groups would take too long

for arch in native 75; do
    folder=$root/build/sanitize-$arch
    echo "Architecture: $arch"
    configure "$folder" -Dcuda=enabled -Dtests=enabled -Dexamples=disabled -Darchs=$arch
    quietly ninja -C "$folder" tests/kiln-test-cuda
    checks=()
    for group in "${groups[@]}"; do
        tools=(memcheck racecheck)
        [[ $group != *reduce* ]] || tools+=(initcheck)
        for tool in "${tools[@]}"; do
            check "$folder/tests/kiln-test-cuda" "$tool" "$group" &
            checks+=($!)
        done
    done
    for pid in "${checks[@]}"; do
        wait "$pid"
    done
done
