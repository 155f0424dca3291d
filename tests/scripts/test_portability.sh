#!/usr/bin/env bash
# Compiles a stamp of every engine with warnings as errors, under each compiler, architecture and mode that kiln supports.
# usage: test_portability.sh host|cuda. KILN_TEST_OTHER_NVCC lists the nvcc of other toolkits, separated by colons.
# nvcc gets the two architectures that differ most, unless KILN_TEST_EVERY_BUILD is set.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=tests/scripts/setup.sh
. "$root/tests/scripts/setup.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

compile() {
    echo "$*"
    "$@" -I"$root/include" -c "$root/tests/scripts/every_engine.cu" -o "$work/stamps.o"
}

if [ "$1" = host ]; then
    warnings=(-DKILN_HOST -pedantic -Wall -Wextra -Wshadow -Wconversion -Wundef -Werror)
    for compiler in gcc clang; do
        command -v $compiler >/dev/null || { echo "There is no $compiler." && continue; }
        compile $compiler -x c -std=c11 -O2 "${warnings[@]}"
        compile $compiler -x c++ -std=c++14 "${warnings[@]}"
        compile $compiler -x c++ -std=c++20 "${warnings[@]}"
    done
    exit
fi

# Each toolkit meets every architecture, standard and mode once, and pairs them differently.
architectures=(90 75 80 86 87 89 100 120)
modes=(-O3 -std=c++14 -std=c++17 -std=c++20 -rdc=true -G --use_fast_math -lineinfo)
[ -n "${KILN_TEST_EVERY_BUILD-}" ] || architectures=(90 75)
turn=0
IFS=: read -ra others <<<"${KILN_TEST_OTHER_NVCC-}"
for nvcc in nvcc "${others[@]}"; do
    "$nvcc" --version | grep release
    if "$nvcc" --version | grep -q 'release 12'; then
        echo "its default architecture gives one error, which names the flag"
        if compile "$nvcc" >"$work/log" 2>&1; then exit 1; fi
        [ "$(grep -c 'error:' "$work/log")" = 1 ] && grep -q 'error: .*-arch=native' "$work/log" || exit 1
    fi
    known=$("$nvcc" --list-gpu-code)
    for i in "${!architectures[@]}"; do
        grep -qx "sm_${architectures[i]}" <<<"$known" || { echo "It lacks sm_${architectures[i]}." && continue; }
        spills=() # registers are budgeted for sm_90 alone, with the default toolkit
        [ $((i + turn)) -ne 0 ] || spills=(-DIN_REGISTERS -Xptxas --warn-on-local-memory-usage -Xptxas --warn-on-spills)
        quickly=
        [ "$i" -lt 2 ] || quickly=$(unoptimised "$nvcc")
        compile "$nvcc" -arch="sm_${architectures[i]}" "${modes[(i + turn) % ${#modes[@]}]}" -Werror all-warnings \
            -Xcompiler -Wall,-Wextra,-Werror "${spills[@]}" ${quickly:+"$quickly"}
    done
    turn=$((turn + 6))
done
