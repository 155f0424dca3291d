#!/usr/bin/env bash
# Builds a program outside the checkout in each way that docs/installing.md gives, with that page's own lines, and runs it.
# usage: test_packaging.sh host|cuda KILN_GEN
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd) backend=$1 gen=$(realpath "$2")
# shellcheck source=tests/scripts/setup.sh
. "$root/tests/scripts/setup.sh"
# shellcheck source=tests/scripts/expect.sh
. "$root/tests/scripts/expect.sh"
{ have git && have cmake && have pkg-config; } || { echo "This needs git, CMake and pkg-config." && exit 77; }

if [ "$backend" = host ]; then
    compile() { cc -x c -std=c11 -DKILN_HOST "$@"; }
    link() { cc "$@" -lm; }
    language=C source=app.c on_host=true cmake_flags=-DKILN_HOST
else
    compile() { nvcc -arch=sm_75 "$@"; }
    link() { nvcc -arch=sm_75 "$@"; }
    language=CUDA source=app.cu on_host=false cmake_flags=
fi

# prints TEXT PROGRAM. With no GPU, a CUDA program is only built.
prints() {
    [ -x "$2" ]
    if [ "$backend" = host ] || have_gpu; then expect 0 "$1" "$2"; fi
}

# recipe HEADING LANGUAGE: the block of code that the page has there.
recipe() {
    sed -n "/^## $1/,/^## /p" "$root/docs/installing.md" | sed -n "/^\`\`\`$2/,/^\`\`\`\$/p" | grep -v '^```' |
        sed "s|<kiln's repository>|file://$work/kiln|"
}

# with_flags FOLDER SOURCE FLAG...
with_flags() {
    mkdir -p "$1"
    compile -c "$2" -o "$1/app.o" "${@:3}"
    link "$1/app.o" -o "$1/app"
    prints '255   0 255' "$1/app"
}

# with_cmake FOLDER HEADING OPTION...
with_cmake() {
    mkdir "$1"
    cp app.cu "$1/$source"
    { echo "cmake_minimum_required(VERSION 3.18)
project(app $language)
add_executable(app $source)" && recipe "$2" cmake; } >"$1/CMakeLists.txt"
    quietly cmake -S "$1" -B "$1/build" -G Ninja -DCMAKE_C_FLAGS="$cmake_flags" -DCMAKE_CUDA_ARCHITECTURES=75 "${@:3}"
    quietly cmake --build "$1/build"
    prints '255   0 255' "$1/build/app"
}

# with_meson FOLDER: builds examples/plain_c there.
with_meson() {
    cp -r "$root/examples/plain_c/." "$1"
    quietly meson setup "$1/build" "$1" -Dhost=$on_host
    quietly ninja -C "$1/build"
    prints '600 bright pixels' "$1/build/plain_c"
}

cp "$root/examples/minimal.cu" app.cu
mkdir kiln
cp -r "$root"/{meson.build,meson_options.txt,README.md,include,gen,examples,tests,docs} kiln
git -C kiln init -q -b main
git -C kiln add .
git -C kiln -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -q -m kiln

echo "a copied folder"
cp -r kiln/include 'third party'
with_flags copied app.cu -I'third party'

echo "one header, which is the same code as the folder"
mkdir -p bundled/kiln
"$gen" bundle -o bundled/kiln/kiln.h
grep -v kiln/memory.h app.cu >bundled/app.cu
with_flags bundled bundled/app.cu -Ibundled
printf '#include <kiln/%s.h>\n' kiln interop/opencv memory >parts.cu
[ "$backend" = host ] || echo '#include <kiln/interop/pitched.h>' >>parts.cu
if have_header dlpack/dlpack.h; then
    echo '#include <kiln/interop/dlpack.h>' >>parts.cu
    echo '#define KILN_WITH_DLPACK' >whole.cu
fi
echo '#include <kiln/kiln.h>' >>whole.cu
diff <(compile -E -Ikiln/include parts.cu | grep -v '^#\|^ *$') <(compile -E -Ibundled whole.cu | grep -v '^#\|^ *$')
cc -x c -std=c11 -pedantic -Wall -Wextra -Werror -fsyntax-only -Ibundled whole.cu

# With no GPU, those two show that nvcc takes the headers, and the host backend tries the build systems.
[ "$backend" = host ] || have_gpu || [ -n "${KILN_TEST_EVERY_BUILD-}" ] || exit 0

echo "a renamed folder and the one header in one program"
cp -r kiln/include/kiln renamed
printf '#include "renamed/kiln.h"\nKILN_DEFINE(cmp_lt_scalar, float)\nvoid *other = (void *)kiln_cmp_lt_scalar_float;\n' >other.cu
compile -c other.cu
link other.o bundled/app.o -o both
prints '255   0 255' ./both

echo "installed, with pkg-config and Meson"
recipe Installed sh | sed "s|\$HOME|$work|" | (cd kiln && quietly bash -e)
[ "$(ninja -C kiln/build/install -t commands | wc -l)" -lt 20 ]
[ "kiln-gen $(PKG_CONFIG_PATH=.local/share/pkgconfig pkg-config --modversion kiln)" = "$(.local/bin/kiln-gen --version)" ]
with_flags configured app.cu "$(PKG_CONFIG_PATH=.local/share/pkgconfig pkg-config --cflags kiln | xargs)"
PATH=$work/.local/bin:$PATH PKG_CONFIG_PATH=$work/.local/share/pkgconfig with_meson installed

echo "an edit rebuilds the kernels only if it changes their list"
echo '/* an edit */' >>installed/main.c
[ "$(ninja -C installed/build | grep -c 'Compiling.*kernels')" = 0 ]
echo 'kiln_status more(kiln_mat m) { return kiln_bit_not_int(m, m, NULL); }' >>installed/main.c
[ "$(ninja -C installed/build | grep -c 'Compiling.*kernels')" = 1 ]

echo "installed and then moved, with CMake"
mv .local moved
with_cmake found Installed -DCMAKE_PREFIX_PATH="$work/moved"
sed -i 's/kiln 0.2/kiln 99/' found/CMakeLists.txt
expect 1 'requested version "99"' cmake -S found -B found/build >/dev/null

echo "CMake's FetchContent"
with_cmake fetched CMake

echo "a Meson subproject from git"
mkdir -p cloned/subprojects
recipe 'A Meson' ini >cloned/subprojects/kiln.wrap
with_meson cloned
[ "$(meson introspect cloned/build --tests --installed | tr -d ' \n')" = '{"installed":{},"tests":[]}' ]
[ "$(grep -ci cmocka cloned/build/meson-logs/meson-log.txt)" = 0 ]

echo "the built-in scene, where nothing can be installed and no library is found"
mkdir bare
printf '#!/bin/sh\nexit 1\n' | tee bare/pkg-config bare/cmake >bare/apt-get
chmod +x bare/*
if [ "$backend" = host ] || have_gpu; then
    PATH=$work/bare:$PATH expect 0 'wrote ' kiln/examples/run.sh
    [ -s kiln/build/compare.png ]
fi

# The archive differs from the clone in nothing that depends on the backend.
[ "$backend" = host ] || exit 0
echo "a Meson subproject from an archive"
quietly meson dist -C kiln/build/install --no-tests --formats gztar
archive=$(echo "$work"/kiln/build/install/meson-dist/*.tar.gz)
mkdir -p unpacked/subprojects
{ echo "[wrap-file]
directory = $(basename "$archive" .tar.gz)
source_url = file://$archive
source_filename = $(basename "$archive")
source_hash = $(sha256sum "$archive" | cut -d' ' -f1)" && recipe 'A Meson' ini | sed -n '/provide/,$p'; } >unpacked/subprojects/kiln.wrap
with_meson unpacked
