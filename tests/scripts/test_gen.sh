#!/usr/bin/env bash
# kiln-gen's commands, on good and bad input. test_packaging.sh builds with what they write.
# usage: test_gen.sh KILN_GEN VERSION
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd) gen=$(realpath "$1") version=$2
# shellcheck source=tests/scripts/expect.sh
. "$root/tests/scripts/expect.sh"

# finds STAMPS SOURCE, where the source is a format for printf.
finds() {
    # shellcheck disable=SC2059
    printf "$2" >source.c
    local found
    found=$("$gen" scan source.c | { grep -o 'X([a-z].*)' || true; } | xargs)
    [ "$found" = "$1" ] || { echo "FAILED: found '$found', and not '$1', in: $2" >&2 && exit 1; }
}

# refuses MESSAGE SOURCE
refuses() {
    # shellcheck disable=SC2059
    printf "$2" >source.c
    expect 1 "$1" "$gen" scan source.c
    [ "$(grep -c KILN_KERNELS log)" = 0 ]
}

echo "usage"
expect 0 'kiln-gen scan' "$gen" --help
expect 0 "kiln-gen $version" "$gen" --version
expect 2 usage "$gen"
expect 2 'scna: no such command' "$gen" scna
expect 2 'at least one source' "$gen" scan
expect 2 usage "$gen" scan --frobnicate a.c
expect 2 'choose one' "$gen" scan --declare --export a.c
expect 2 'takes no sources' "$gen" list a.c
printf '#include <kiln/kiln.h>\nKILN_VERSION_MAJOR.KILN_VERSION_MINOR.KILN_VERSION_PATCH\n' >version.c
[ "$(cc -I"$root/include" -E -P version.c | tail -n 1 | tr -d ' ')" = "$version" ]

echo "what is found"
finds '' ''
finds 'X(add, float) X(add, uchar) X(add, uchar, short) X(add_masked, int) X(transpose, int)' \
    'kiln_transpose_int(); kiln_add_uchar(); kiln_add_masked_int(); kiln_add_uchar_short(); kiln_add_float(kiln_add_uchar)'
finds 'X(sum, int) X(convert, uchar, bfloat16) X(sum, int)' \
    'kiln_sum_batched_int_workspace_size(b); kiln_convert_batched_uchar_bfloat16(); kiln_sum_int();'
"$gen" scan --declare source.c | cc -x c -I"$root/include" -E - | grep 'kiln_sum_batched_int(kiln_batch src' >/dev/null
finds 'X(sum, float)'  'n = kiln_sum_float_workspace_size(m);'
finds 'X(sum, int) X(sum, uchar)' 'KILN_DISPATCH(sum, uchar, /* float, */\n int)\nkiln_sum(m); kiln_sum_workspace_size(m);'
finds 'X(copy, int)' '\357\273\277kiln_copy_int(a);\r\n'
finds 'X(copy, int)' '// old Mac\rkiln_copy_int(a);'
finds 'X(copy, int)' 'kiln_co\\\r\npy_int(a); // goes on \\\n kiln_copy_float(a);'
finds 'X(copy, int)' '/* caf\351 \377 " kiln_add_int( */ kiln_copy_int(); /*/ kiln_add_int() */ /* kiln_add_long('
finds 'X(copy, int)' 'f("kiln_add_int( \\" kiln_add_int \\\\", \047"\047, kiln_copy_int, "//");'
finds 'X(copy, int)' 'u8R"x(" )" kiln_add_int(\n)x"; n = 1\047000; kiln_copy_int(); c = \047x\047;'
finds 'X(copy, int)' '#include <kiln_add_int.h>\n#error don\047t\nkiln_copy_int();'
finds '' 'my_kiln_add_int(); kiln_half h; kiln_mat_wrap(); kiln_status s;'
finds '' 'kiln_mingle_float(a); KILN_DEFINE_MAP(kiln_mingle_float, f, void, (float), float)'
finds '' 'static int kiln_sum_mine(void); int main(void) { return kiln_sum_mine(); }'
finds '' '#define RUN(T) kiln_add_##T(a)' 2>log
grep -q "source.c:1: warning: can't follow" log
finds '' '\nCAT(kiln_add_, t)(a);' 2>log
grep -q "source.c:2: warning: can't follow a name that is pasted to kiln_add_" log
finds '' 'float *kiln_download_float(kiln_mat m); char **kiln_name_int(void); int &kiln_at_int(int); p = kiln_download_float(m);'
echo 'kiln_copy_int()' | "$gen" scan - | grep -q 'X(copy, int)'
echo "the library's own names are no mistake"
grep -rhoE '\bkiln_[a-z0-9_]+\(' "$root/include" | sort -u >names.c
"$gen" scan names.c >/dev/null

echo "mistakes"
refuses "source.c:3: error: kiln_ad_float doesn't exist; the nearest launcher is kiln_add_float" '\r\n/*\r\n*/ x = kiln_ad_float;'
refuses kiln_ad_int 'ok && kiln_ad_int(a);'
refuses kiln_ad_int 'return &kiln_ad_int;'
refuses 'source.c:2: error: kiln_add_flaot' '#endif\nkiln_add_flaot(a);'
refuses 'kiln_shift_left_short (shift_left takes one of uchar,' 'return kiln_shift_left_float(a);'
refuses 'the nearest launcher is kiln_integral_' 'CHECK(kiln_integral_float_int(a, b));'
refuses 'kiln_row_sum_int (row_sum takes no batches)' 'kiln_row_sum_batched_int(a);'
refuses 'the nearest launcher is kiln_add_batched_' 'kiln_add_batched_half(a);'
refuses 'source.c:2: error: kiln_copy_long'  'KILN_DISPATCH(copy, int,\nlong)'
refuses 'kiln_convert_int' 'KILN_DISPATCH(convert, int, float)'
refuses 'kiln_add has no KILN_DISPATCH' 'kiln_add(a, b);'
refuses 'save it as UTF-8' '\377\376k\000i\000'
refuses 'kiln_copy_long' 'kiln_add_long(); kiln_copy_long();'
[ "$(wc -l <log)" = 2 ]
expect 1 'missing.c: No such file' "$gen" scan missing.c
expect 1 '.: Is a directory' "$gen" scan .

echo "the output file"
echo 'kiln_copy_int();' >good.c
"$gen" scan -o list.h good.c
cp list.h before.h
touch -d 2001-01-01 list.h
expect 1 kiln_add_long "$gen" scan -o list.h good.c source.c
echo '/* an edit */' >>good.c
"$gen" scan -o list.h good.c list.h
cmp list.h before.h
[ before.h -nt list.h ]
ln -s list.h link.h
chmod 640 list.h
echo 'kiln_set_int();' | "$gen" scan -o link.h -
[ -L link.h ]
[ "$(stat -c %a list.h)" = 640 ]
grep -q 'X(set, int)' list.h
expect 2 'would replace this source' "$gen" scan -o ./good.c good.c
expect 1 'nowhere/list.h: No such file' "$gen" list -o nowhere/list.h
expect 1 'No space left' "$gen" list -o /dev/full
[ -z "$(find . -name '*.tmp')" ]

echo "scan refuses just what the stamping macros do"
"$gen" list >reference.md
# shellcheck disable=SC2016
sed -n 's/^| `\([a-z0-9_]*\)`.*/\1/p' reference.md >operations
for type in uchar half float uchar_int float_int double_half; do
    sed "s/.*/kiln_&_$type();/" operations
done >all.c
sed 's/kiln_\(.*\)_\(uchar\|float\|double\)_\(int\|half\)();/KILN_DECLARE(\1, \2, \3)/; s/kiln_\(.*\)_\([a-z]*\)();/KILN_DECLARE(\1, \2)/' all.c >stamps.c
{ cc -I"$root/include" -include kiln/kiln.h -E -P stamps.c | tail -n "$(wc -l <all.c)" | grep -n _Static_assert | cut -d: -f1; } >by_compiler
{ "$gen" scan all.c 2>&1 || true; } | cut -d: -f2 >by_scan
[ -s by_scan ]
diff by_compiler by_scan

echo "the reference page is current"
diff "$root/docs/reference.md" reference.md || { echo "FAILED: run kiln-gen list -o docs/reference.md" >&2 && exit 1; }
