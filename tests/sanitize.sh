#!/usr/bin/env bash
# Runs the CUDA tests under compute-sanitizer, built for this GPU and for sm_75. Arguments name the
# groups to run, as in reduce.values, in place of the usual ones.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=tests/scripts/setup.sh
. "$root/tests/scripts/setup.sh"

if ! have_gpu || ! have compute-sanitizer; then
    echo "This needs a GPU, and compute-sanitizer on PATH." >&2
    exit 1
fi
need_packages gcc g++ meson ninja-build libcmocka-dev

# check FOLDER TOOL GROUP. Some tests make CUDA calls fail on purpose.
check() {
    quietly compute-sanitizer --tool "$2" --report-api-errors no --error-exitcode 1 "$1/tests/${3%.*}-cuda" "${3#*.}" &&
        echo "clean: $2 $3"
}

for arch in native 75; do
    folder=$root/build/sanitize-$arch
    echo "Architecture: $arch"
    configure "$folder" -Dcuda=enabled -Dtests=enabled -Dexamples=disabled -Darchs=$arch
    groups=("$@")
    # The others would take too long, or check what the sanitizer changes.
    [ $# -gt 0 ] || mapfile -t groups < <(meson test -C "$folder" --no-rebuild --list --suite cuda |
        grep -oE '[a-z]+\.[a-z_]+$' | grep -vE 'limits|mistyped|opencv|chains|sample.streams|filter.streams|pointers|properties')
    checks=()
    for group in "${groups[@]}"; do
        quietly ninja -C "$folder" "tests/${group%.*}-cuda"
        tools=(memcheck racecheck)
        [[ $group != reduce.* && $group != integral.* ]] || tools+=(initcheck)
        for tool in "${tools[@]}"; do
            check "$folder" "$tool" "$group" &
            checks+=($!)
        done
    done
    for pid in "${checks[@]}"; do
        wait "$pid"
    done
done
