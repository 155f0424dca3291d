#!/usr/bin/env bash
# Builds everything with warnings as errors, and runs the tests. Arguments go to `meson test`, as in --suite host.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=.ci/build.sh
. "$root/.ci/build.sh"
folder=$root/build/tests

need_packages gcc g++ meson ninja-build libcmocka-dev
need_packages "${optional_packages[@]}" || echo "Going on without them; their tests will be skipped."

cuda=enabled
if ! have nvcc; then
    echo "There is no nvcc on PATH, so only the host backend is built and tested."
    cuda=disabled
fi
# With no GPU, CUDA's tests are only compiled, and two types show whether the reductions do.
types=uchar,float
! have_gpu || types=uchar,schar,ushort,short,int,float,double
configure "$folder" -Dwerror=true -Dtests=enabled -Dexamples=enabled -Dcuda=$cuda -Dbenchmarks=$cuda \
    -Darchs="$(local_arch)" -Dreduce_types=$types
# Meson takes a name that matches no test for success.
for argument; do
    [[ $argument == -* || ${previous-} == -* ]] || meson test -C "$folder" --no-rebuild --list "$argument" 2>/dev/null | grep '^kiln' >/dev/null ||
        { echo "There is no test $argument; meson test -C build/tests --list shows them." >&2 && exit 2; }
    previous=$argument
done
meson test -C "$folder" --no-rebuild --list "$@" 2>/dev/null | grep '^kiln' >/dev/null || { echo "No test matches: $*" >&2 && exit 2; }
ninja -C "$folder"
meson test -C "$folder" --print-errorlogs "$@"
