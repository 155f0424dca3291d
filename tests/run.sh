#!/usr/bin/env bash
# Builds everything with warnings as errors, and runs the tests. Arguments go to `meson test`, which then builds only what
# it needs: --suite reduce, or reduce.values.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=tests/scripts/setup.sh
. "$root/tests/scripts/setup.sh"
folder=$root/build/tests

need_packages gcc g++ meson ninja-build libcmocka-dev
need_packages "${optional_packages[@]}" || echo "Going on without them; their tests will be skipped."

cuda=enabled
if ! have nvcc; then
    echo "There is no nvcc on PATH, so only the host backend is built and tested."
    cuda=disabled
fi
# With no GPU, a sample shows that the kernels compile for CUDA.
gpu_tests=false benchmarks=disabled
if have nvcc && have_gpu; then gpu_tests=true benchmarks=enabled; fi
configure "$folder" -Dwerror=true -Dtests=enabled -Dexamples=enabled -Dcuda=$cuda -Dgpu_tests=$gpu_tests \
    -Dbenchmarks=$benchmarks -Darchs="$(local_arch)"
# Meson 1.0 takes a name that matches no test for success. Later versions list a test's suites before its project.
selects_tests() {
    meson test -C "$folder" --no-rebuild --list "$@" 2>/dev/null | grep -E '(^| - )kiln:' >/dev/null
}
for argument; do
    [[ $argument == -* || ${previous-} == -* ]] || selects_tests "$argument" ||
        { echo "There is no test $argument; meson test -C build/tests --list shows them." >&2 && exit 2; }
    previous=$argument
done
selects_tests "$@" || { echo "No test matches: $*" >&2 && exit 2; }
[ $# -gt 0 ] || ninja -C "$folder"
meson test -C "$folder" --print-errorlogs "$@"
