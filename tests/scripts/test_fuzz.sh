#!/usr/bin/env bash
# Short, seeded libFuzzer runs over the argument checks, kiln-gen scan and the match example's reader.
# usage: test_fuzz.sh GEN_TABLES. KILN_TEST_SEED changes the seed, and KILN_TEST_EFFORT multiplies the runs.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd) tables=$(realpath "$1")
# shellcheck source=tests/scripts/setup.sh
. "$root/tests/scripts/setup.sh"
# shellcheck source=tests/scripts/expect.sh
. "$root/tests/scripts/expect.sh"
have_fuzzer || { echo "This needs clang and libFuzzer." && exit 77; }

# fuzz TARGET RUNS LONGEST_INPUT COMPILER_ARGUMENT...
fuzz() {
    mkdir -p "$1.seeds"
    clang -std=c11 -g -D_XOPEN_SOURCE=700 -DKILN_HOST -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
        -I"$root/include" "$root/tests/fuzz/$1.c" "${@:4}" -lm -o "$1"
    "./$1" -seed="${KILN_TEST_SEED:-1}" -runs=$(($2 * ${KILN_TEST_EFFORT:-1})) -max_len="$3" -timeout=60 -close_fd_mask=2 \
        "$1.seeds" >log 2>&1 || { tail -n 60 log && exit 1; }
    echo "$1: $(tail -n 1 log)"
}

mkdir scan.seeds vecs.seeds
echo 'KILN_DISPATCH(sum, int) /* a */ R"x()x" kiln_sum(1'"'"'0, "b"); // c' >scan.seeds/mixed
printf '#include <a>\r\n#define A kiln_add_##T \\\nX(kiln_ad_int, kiln_copy_int_workspace_size)' >scan.seeds/directives
printf '\001\000\000\000a\001\000\000\000b\001\000\000\000c' >vecs.seeds/bytes
printf '\001\000\000\000abcd\001\000\000\000efgh' >vecs.seeds/floats
fuzz arguments 200000 64
fuzz scan 1000 200 -I"$root/gen" "$root"/gen/{scan,tokens,common}.c "$tables"
fuzz vecs 5000 64 -I"$root/examples/match" "$root/examples/match/vecs.c"
