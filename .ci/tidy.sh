#!/usr/bin/env bash
# Runs clang-tidy on every source file. What builds for both backends is checked as C on the host backend.
# The PyTorch extension is left out, since it needs PyTorch's headers.
# Run tests/run.sh first, which builds kiln-gen.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# tidy FLAG... < FILES. Hundreds of stamps lead the analyzer down the same paths, so it gets a smaller budget for each.
tidy() {
    xargs -r -P "$(nproc)" -I{} clang-tidy --quiet {} -- -Iinclude -Itests/support -Iexamples/pictures -Iexamples/motion \
        -Wall -Wextra -Xclang -analyzer-config -Xclang max-nodes=30000 -DSTAMP_TYPE=short -DSTAMP_LIST=UNFRAMED \
        -DOPS=IMAGE_OPS -DSAMPLE=MAP_SAMPLE -DFAMILY=reductions -DPARTS=ALL_PARTS -DMATCH_PART=3 \
        -DHAVE_NPP -DHAVE_CUB -DFEW_TYPES "$@" 2>&1 |
        sed '/warnings\? generated/d'
}

mkdir -p build/tidy
build/tests/gen/kiln-gen scan --declare -o build/tidy/kernels.h examples/plain_c/*.c
read -ra mpi <<<"$(mpicc --showme:compile | sed 's/-I/-isystem /g')"
cuda_tests=(tests/integration/test_{streams,chains,pointers}.c tests/core/test_pitched.c tests/{sample,filter}/test_streams.c)
cuda_kernels=(tests/integration/slow_fill.cu tests/scripts/build_modes.cu examples/own_metric.cu)
c11=(-x c -std=c11 -pedantic -D_POSIX_C_SOURCE=200809L)
git ls-files '*.c' '*.cu' ':!tests/bench' ':!examples/torch' "${cuda_tests[@]/#/:!}" "${cuda_kernels[@]/#/:!}" |
    tidy "${c11[@]}" -DKILN_HOST -Ibuild/tidy -Igen -Iexamples/match  -D_XOPEN_SOURCE=700 "${mpi[@]}" \
        -DHAVE_MAGICK -isystem "$(pkg-config --variable=includedir GraphicsMagick)"
git ls-files '*.cpp' | tidy -std=c++17 -isystem /usr/include/opencv4

if ! command -v nvcc >/dev/null; then
    echo "There is no nvcc on PATH, so clang-tidy skips the files that need CUDA."
    exit
fi
toolkit=$(dirname "$(dirname "$(realpath "$(command -v nvcc)")")")

# NPP's headers, for a toolkit that came without them.
npp=build/tidy/nvidia/cu13/include
[ -e "$toolkit/include/npp.h" ] || [ -e $npp/npp.h ] ||
    python3 -m pip install --quiet --disable-pip-version-check --no-deps --target build/tidy 'nvidia-npp==13.0.*'
git ls-files 'tests/bench/*.c' "${cuda_tests[@]}" tests/integration/test_limits.c examples/{compare,motion}/main.c examples/pictures/device.c examples/match/steps.c |
    tidy "${c11[@]}" -isystem "$toolkit/include" -isystem $npp

# Clang 14 expects texture headers that CUDA 12 dropped.
touch build/tidy/texture_fetch_functions.h
git ls-files 'tests/bench/*.cu' "${cuda_kernels[@]}" examples/minimal.cu |
    tidy -x cuda -std=c++17 --cuda-host-only --cuda-path="$toolkit" -nocudalib -Wno-unknown-cuda-version \
        -Xclang -fcuda-allow-variadic-functions -D__CLANG_CUDA_TEXTURE_INTRINSICS_H__ -Ibuild/tidy \
        -isystem "$toolkit/include/cccl" -Iexamples/tensors
