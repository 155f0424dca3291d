#!/usr/bin/env bash
# The stamping macros as a user meets them: what builds without a warning, and what gives which error.
# usage: test_stamps.sh host|cuda INCLUDE_FOLDER
set -euo pipefail
backend=$1 include=$(cd "$2" && pwd) here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

plain_c() { cc -x c -std=c11 -pedantic -Wall -Wextra -Wundef -Werror "$@"; }
if [ "$backend" = host ]; then
    stamp() { plain_c -DKILN_HOST -Wshadow -Wconversion "$@"; }
    stamp_cpp() { c++ -x c++ -std=c++14 -pedantic -Wall -Wextra -Werror -DKILN_HOST "$@"; }
    link() { cc "$@"; }
    compilers=(stamp stamp_cpp) checked_only=-fsyntax-only
else
    stamp() { nvcc -arch=sm_75 -Werror all-warnings -Xcompiler -Wall,-Wextra,-Wshadow "$@"; }
    stamp_cpp() { stamp "$@"; }
    link() { nvcc -arch=sm_75 "$@"; }
    compilers=(stamp) checked_only=-ptx
fi

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# one_error COMPILER STAMP MESSAGE. The preprocessor finds these, so nvcc gets a sample.
errors=0
one_error() {
    [ "$backend" = host ] || [ $((errors++ % 8)) = 0 ] || return 0
    echo "one error for $2"
    printf '#include <kiln/%s.h>\n%s\n' "${header:-kiln}" "$2" >wrong.cu
    ! "$1" -I"$include" -c wrong.cu >log 2>&1 || fail "it compiled"
    [ "$(grep -c 'error:' log)" = 1 ] || fail "$(cat log)"
    grep 'error:' log | grep -qF "$3" || fail "$(cat log)"
}
one_error stamp 'KILN_DEFINE(cmp_less, float)' 'kiln (cmp_less, float): no such operation'
one_error stamp 'KILN_EXPORT(copy, long)' 'kiln (copy, long): wrong type; this operation takes one of uchar,'
one_error stamp 'KILN_DEFINE(copy, unsigned char)' 'kiln (copy, unsigned char): wrong type'
one_error stamp 'KILN_DEFINE(copy, uchar, float)' 'kiln (copy, uchar, float): wrong type'
one_error stamp 'KILN_DECLARE(copy, int) KILN_DISPATCH(copy, int, long)' 'kiln (copy, int, long): wrong type'
one_error stamp 'KILN_DISPATCH(cpy, int)' 'no such operation'
one_error stamp 'KILN_DEFINE(knn_hamming, float)' 'takes one of uchar, schar, ushort, short, int'
one_error stamp 'KILN_DEFINE(knn_merge, int)' 'takes float or double'
one_error stamp 'KILN_DEFINE_MATCHER(mine, nearest, l1, float)' 'kiln (mine, nearest, l1, float): no such operation'
one_error stamp 'KILN_DEFINE_MATCHER(mine, knn, own, long)' 'kiln (mine, knn, own, long): wrong type'
one_error stamp 'KILN_DEFINE_GUIDED(mine, pairwise, l1, float, f, void)' 'a guide is for knn, radius or match_pairs'
one_error stamp 'KILN_DEFINE_GUIDED(mine, knn, cosine, uchar, f, void)' 'wrong type for this metric'
one_error stamp 'KILN_DEFINE_DISTANCE(mine, cosine, float, uchar, 8, 64)' 'wrong type for this metric'
one_error stamp 'KILN_DEFINE_DISTANCE(mine, l1, float, uchar, 24, 64)' 'the group is a power of two'
header=layout one_error stamp 'KILN_DEFINE(add, uchar)' 'no such operation in the included headers'
one_error stamp 'KILN_DEFINE_BATCHED(row_sum, uchar)' 'kiln (row_sum, uchar): this operation takes no batches'
one_error stamp 'KILN_DECLARE_BATCHED(add, bfloat16)' 'kiln (add, bfloat16): wrong type'
one_error stamp 'KILN_DEFINE(add, half)' 'kiln (add, half): wrong type'
one_error stamp 'KILN_DEFINE(convert, float)' 'takes a source and a destination type'
one_error stamp 'KILN_DEFINE(convert, float, int, int)' 'kiln (convert, float, int, int): wrong type'
one_error stamp 'KILN_DEFINE(lut, short, float)' 'takes uchar or schar'
one_error stamp 'KILN_DEFINE(shift_left, float)' 'takes one of uchar, schar, ushort, short, int'
for operands in '(long), int' '(int), uchar5' '(int), ()' '(int, int, int, int, int), int' '(int), int, mask'; do
    one_error stamp "KILN_DEFINE_MAP(mine, f, void, $operands)" "kiln (mine, f, void, $operands): a map has 0 to 4"
done
one_error stamp 'KILN_DEFINE_MAP(mine, f, void, (int), sampled(int))' 'a map has 0 to 4'
header=elementwise one_error stamp 'KILN_DEFINE_MAP(mine, f, void, (sampled(int)), int)' 'with <kiln/sample.h> a source may'
one_error stamp 'KILN_DEFINE_REDUCE(mine, f, void, (sampled(int)), int, sum)' 'a reduction has 1'
for operands in '(long), int, 3, 3' '(), int, 3, 3' '(pixel(int)), int, 3, 3' '(int, sampled(int)), int, 3, 3' \
    '(int), pixel(int), 3, 3' '(int, int, int, int, int), int, 3, 3' '(int), int, 3, 3, mask'; do
    one_error stamp "KILN_DEFINE_STENCIL(mine, f, void, $operands)" "kiln (mine, f, void, $operands): a stencil has 1 to 4"
done
centre='KILN_FN int f(kiln_window_int w) { return KILN_AT(w, 0, 0); }'
for sides in '33, 3' '3, 0' 3; do
    one_error stamp "$centre KILN_DEFINE_STENCIL(mine, f, void, (int), int, $sides)" 'width and height are 1 to 31'
done
one_error stamp 'KILN_DEFINE(box_std_dev, uchar)' 'and then float or double'
one_error stamp 'KILN_DEFINE(to_tensor_linear, short)' 'kiln (to_tensor_linear, short): wrong type'
one_error stamp 'KILN_DEFINE(bgr_to_hsv, ushort)' 'kiln (bgr_to_hsv, ushort): wrong type'
for operands in '(), int, sum' '(int), (int, int), sum' '(int), int, mean' '(int), int' '(int), int, max, mask'; do
    one_error stamp "KILN_DEFINE_REDUCE(mine, f, void, $operands)" "kiln (mine, f, void, $operands): a reduction has 1"
done
one_error stamp 'KILN_DEFINE(integral, float, int)' 'and then double, or int after an integer'
one_error stamp 'KILN_DEFINE(integral, uchar, float)' 'kiln (integral, uchar, float): wrong type'
one_error stamp 'KILN_DEFINE(integral_sqr, ushort, int)' 'or int after uchar or schar'
for types in 'int, double' 'double, int' 'double, double'; do
    one_error stamp "KILN_DEFINE(rect_std_dev, $types)" 'takes int, int: the integrals of bytes'
done
one_error stamp 'KILN_DEFINE(histogram, short)' 'kiln (histogram, short): wrong type'
one_error plain_c 'KILN_DEFINE_REDUCE(mine, f, void, (int), int, sum)' 'compile stamps with nvcc or -DKILN_HOST'
one_error stamp 'typedef struct { char c[3100]; } big; KILN_FN int f(int a, const big *b) { return a + b->c[0]; }
    KILN_DEFINE_MAP(mine, f, big, (int), int)' 'larger than KILN_MAX_PARAMETERS'
one_error plain_c 'KILN_DEFINE_MAP(mine, f, void, (int), int)' 'compile stamps with nvcc or -DKILN_HOST'
one_error plain_c 'KILN_DEFINE_DISTANCE(mine, l1, float, float, 8, 64)' 'compile stamps with nvcc or -DKILN_HOST'
one_error plain_c 'KILN_DECLARE(transpose, byte)' 'kiln (transpose, byte): wrong type'
one_error plain_c 'KILN_DEFINE(copy, int)' 'compile stamps with nvcc or -DKILN_HOST'

# first_error COMPILER SOURCE MESSAGE
first_error() {
    echo "the first error for $2"
    printf '#include <kiln/kiln.h>\n%s\n' "$2" >wrong.cu
    ! "$1" -I"$include" -c wrong.cu >log 2>&1 || fail "it compiled"
    grep -m 1 'error:' log | grep -qF "$3" || fail "$(cat log)"
    [ "$backend" = host ] || [ "$(wc -c <log)" -lt 600 ] || fail "$(cat log)"
}

# C would convert each of these without a word.
for signature in 'int f(uint8_t a)' 'uint8_t f(int8_t a)' 'uint8_t f(float a)' 'uint8_t f(uint8_t a, ...)'; do
    for compiler in "${compilers[@]}"; do
        first_error "$compiler" "KILN_FN $signature { return a > 0; } KILN_DEFINE_MAP(mine, f, void, (uchar), uchar)" \
            'kiln (mine, f, void, (uchar), uchar): the signature must be uint8_t f(uint8_t'
    done
done
first_error stamp 'typedef int reach; KILN_FN bool f(kiln_candidate c) { return c.query > 0; }
    KILN_DEFINE_GUIDED(mine, knn, l1, float, f, reach)' 'the signature must be bool f(kiln_candidate, const reach'
first_error stamp 'KILN_FN int f(int a) { return a; } KILN_FN int none(void) { return 0; }
    KILN_DEFINE_REDUCE(mine, f, void, (int), int, (f, none))' 'the signature must be int32_t f(int32_t, int32_t)'

if [ "$backend" = cuda ]; then
    helper='static float forgotten(float a) { return a + 1; }'
    lax() { nvcc -arch=sm_75 -w "$@"; }
    first_error lax "$helper
        KILN_FN float f(float a) { return forgotten(a); } KILN_DEFINE_MAP(mine, f, void, (float), float)" forgotten
    first_error lax "$helper
        typedef float m_state, m_result; KILN_FN float m_start(void) { return 0; }
        KILN_FN float m_step(float s, float a, float b) { return s + forgotten(a - b); }
        KILN_FN float m_combine(float s, float t) { return s + t; } KILN_FN float m_finish(float s) { return s; }
        KILN_DEFINE_MATCHER(mine, distance, m, float)" forgotten
fi

echo "an ignored status warns, unless it is cast to void; and the host may call a KILN_FN"
cat >ignored.cu <<'END'
#include <kiln/kiln.h>
#include <kiln/memory.h>
KILN_DEFINE(copy, int)
KILN_DECLARE(copy, float)
KILN_DISPATCH(copy, int, float)
KILN_FN int same(int a) { return a; }
KILN_DEFINE_MAP(mine, same, void, (int), int)
int all(kiln_mat m);
int all(kiln_mat m)
{
    CAST kiln_copy_int(m, m, NULL);
    CAST kiln_copy_float(m, m, NULL);
    CAST kiln_copy(m, m, NULL);
    CAST mine(m, m, NULL);
    CAST kiln_upload(m, m, NULL);
    return same(1);
}
END
for compiler in "${compilers[@]}"; do
    $compiler -I"$include" '-DCAST=(void)' -c ignored.cu
    ! $compiler -I"$include" -DCAST= -c ignored.cu >log 2>&1 || fail "it compiled"
    [ "$(grep -cE '(error|warning).*(nodiscard|unused.result)' log)" = 5 ] || fail "$(cat log)"
done

echo "after the macros of Qt, X11 and Windows, with a NAN and an INFINITY that only the host can use"
{
    printf '#include <%s.h>\n' math float stdio stdlib string ucontext
    printf '#define %s\n' slots 'signals public' emit 'foreach(a, b) for (a : b)' 'forever for (;;)' \
        'Bool int' 'Status int' 'None 0L' 'True 1' 'False 0' 'Always 2' 'Success 0' 'Above 0' 'Below 1' 'Complex 0' \
        'interface struct' 'small char' 'hyper long' near far pascal cdecl IN OUT OPTIONAL 'CONST const' 'VOID void' \
        'TRUE 1' 'FALSE 0' 'ERROR 0' 'DELETE 1' 'DIFFERENCE 11' 'ABSOLUTE 1' 'RELATIVE 2' 'OPAQUE 2' 'TRANSPARENT 1' \
        'rad1 1' 'scr1 1' 'lst1 1' 'min(a, b) 0' 'max(a, b) 0'
    [ "$backend" = host ] || printf '%s\n' '#undef NAN' '#undef INFINITY' '#define NAN no_nan' '#define INFINITY no_infinity'
    printf '#include <kiln/%s.h>\n' kiln interop/opencv memory
    grep -v '^#' "$here/every_engine.cu"
    echo 'KILN_EXPORT(norm_diff_l1, uchar) KILN_DEFINE_DISTANCE(mine, cosine, float, float, 8, 64)'
} >macros.cu
stamp -I"$include" $checked_only macros.cu

echo "a user's macros, and unused stamps"
cat >clash.cu <<'END'
#define uchar unsigned char
#define ushort unsigned short
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define half float
#define small char
#define near
#define far
#define ROWS 480
#define DEPTH 8
#define N 100
typedef long schar;
#include <kiln/kiln.h>
#include <kiln/memory.h>
#define MINE(X) X(cmp_lt_scalar, uchar) X(transpose, ushort)
MINE(KILN_DEFINE)
KILN_DEFINE(convert, ushort, half)
KILN_FN void call(uchar a, kiln_ushort2 b, uchar *c) { *c = KILN_SATURATE(uchar, a * 0.5F + (float)b.v[1]); }
KILN_DEFINE_MAP(mine, call, void, (uchar, ushort2), (uchar))
KILN_DECLARE_MAP(other, call, void, ushort, uchar, masked)
KILN_FN float size(uchar a) { return (float)a; }
KILN_DEFINE_REDUCE(largest, size, void, (uchar), float, max)
KILN_DEFINE(min_max, uchar)
KILN_DISPATCH(min_max, uchar)
KILN_EACH_TYPE(KILN_DECLARE, set)
KILN_DISPATCH(set, schar, uchar, ushort)
KILN_DEFINE_DISTANCE(unused, l2, uchar, ushort, 64, 100)
END
if [ "$backend" = host ]; then
    stamp -I"$include" -c clash.cu
else
    stamp -I"$include" -Xptxas -v -c clash.cu 2>log
    echo "an object holds only the kernels of its stamps"
    [ "$(grep -c 'Compiling entry function' log)" = 7 ] || fail "$(cat log)"
    echo "a debug build"
    stamp -I"$include" -G -c clash.cu
fi

if [ -d /usr/include/opencv4 ]; then
    for order in 'kiln/kiln.h opencv2/core.hpp' 'opencv2/core.hpp kiln/kiln.h'; do
        echo "including $order"
        # shellcheck disable=SC2086
        printf '#include <%s>\n' $order >opencv.cu
        echo 'using namespace cv; KILN_DEFINE(cmp_eq, uchar) KILN_DEFINE(min, schar)' >>opencv.cu
        stamp_cpp -I"$include" -isystem /usr/include/opencv4 -c opencv.cu
    done
fi

echo "two copies of kiln and a plain C caller in one program"
cp -r "$include/kiln" vendored
for n in 1 2; do
    cat >"part$n.cu" <<END
#include "$([ $n = 1 ] && echo "$include/kiln" || echo vendored)/kiln.h"
KILN_DEFINE(copy, int)
KILN_EXPORT(bit_not, $([ $n = 1 ] && echo uchar || echo float))
kiln_status (*copy$n)(kiln_mat, kiln_mat, kiln_stream) = kiln_copy_int;
END
    stamp -c "part$n.cu"
done
cat >main.c <<'END'
#include <kiln/kiln.h>
KILN_DECLARE(bit_not, uchar)
KILN_DECLARE(bit_not, float)
int main(void)
{
    const kiln_mat empty = kiln_mat_wrap(NULL, 0, 0, 1, KILN_UCHAR, 0);
    return kiln_bit_not_uchar(empty, empty, NULL) != KILN_OK ||
           kiln_status_cause(kiln_bit_not_float(empty, empty, NULL)) != KILN_BAD_TYPE;
}
END
plain_c -I"$include" -c main.c
link main.o part1.o part2.o -o program
./program

echo "each family's header stamps on its own"
for family in 'elementwise add, uchar' 'layout border_wrap, bfloat16' 'reduce sum, float' 'match distance_l1, float' \
    'sample remap_nearest, half' 'color rgb_to_nv12, uchar'; do
    printf '#include <kiln/%s.h>\nKILN_EXPORT(%s)\n' "${family%% *}" "${family#* }" >family.cu
    stamp -I"$include" -c family.cu
done

[ "$backend" = host ] || exit 0

echo "every operation that takes batches has a batched stamp"
# shellcheck disable=SC2016
sed -n 's/^| `\([a-z0-9_]*\)` | \([^|]*\) |.* yes |.*/\1 \2/p' "$here/../../docs/reference.md" | while read -r op types; do
    case $types in
    *'then uchar, ushort or int'*) echo "KILN_EXPORT_BATCHED($op, float, uchar)" ;;
    'a source and'* | 'a source type'*) echo "KILN_EXPORT_BATCHED($op, uchar, float)" ;;
    'ushort, uchar'*) echo "KILN_EXPORT_BATCHED($op, ushort, uchar)" ;;
    *uchar*) echo "KILN_EXPORT_BATCHED($op, uchar)" ;;
    *) echo "KILN_EXPORT_BATCHED($op, float)" ;;
    esac
done >batched.cu
[ "$(wc -l <batched.cu)" -gt 100 ] || fail "the reference lists few"
stamp -I"$include" -include kiln/kiln.h -fsyntax-only batched.cu

echo "every matching operation can be declared and dispatched"
cat >declared.c <<'END'
#include <kiln/kiln.h>
#define TYPE(op) KILN_IMPL_IF_TYPE(_##op, _float, DECLARE_FLOAT, DECLARE_INT)(op)
#define DECLARE_FLOAT(op) KILN_DECLARE(op, float) KILN_DISPATCH(op, float)
#define DECLARE_INT(op) KILN_DECLARE(op, int) KILN_DISPATCH(op, int)
KILN_IMPL_MATCH_OPS(TYPE)
END
plain_c -I"$include" -c declared.c

echo "every macro has kiln's prefix"
! grep -rhE '^\s*#\s*define' "$include" | grep -v 'define KILN_' || fail "these don't"
