#!/usr/bin/env bash
# Compiles, with warnings as errors, what tests/run.sh leaves out where there is no GPU: the CUDA side of the tests, the
# examples and the benchmark. Their thousands of stamps are left out here too.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=tests/scripts/setup.sh
. "$root/tests/scripts/setup.sh"
folder=$root/build/for-gpu

configure "$folder" -Dwerror=true -Dtests=enabled -Dexamples=enabled -Dbenchmarks=enabled -Dcuda=enabled -Darchs=90 \
    -Dcuda_args=-DFEW_TYPES

compile() {
    ninja -C "$folder" -t targets all | cut -d: -f1 | grep -E "$1.*\.p/.*\.o$" | grep -v libstamps |
        xargs ninja -C "$folder" --quiet -k 0
}
# Only the tests are checked for register spills, so only they need the optimiser.
compile '^tests/.*-cuda'
NVCC_APPEND_FLAGS=$(unoptimised nvcc) compile '^(tests/bench/kiln-bench|examples/.*(-cuda|own_metric))'
