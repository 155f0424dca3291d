#!/usr/bin/env bash
# Shows that the host tests bite: plants faults in a copy of the headers, turns them on one at a time, and fails if no test
# notices one. It takes some minutes. Arguments pick faults by the start of their names, as in barrier-scan.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=tests/scripts/setup.sh
. "$root/tests/scripts/setup.sh"
need_packages gcc g++ meson ninja-build libcmocka-dev
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$root"/{meson.build,meson_options.txt,include,gen,examples,tests} "$work"
cd "$work/include/kiln"

faults=()
declare -A groups_for

# plant NAME FILE SED_COMMAND GROUP...: in the command, FAULT is true while this fault is on.
plant() {
    faults+=("$1")
    groups_for[$1]=${*:4}
    local number=${#faults[@]}
    sed -i.before "${3//FAULT/planted == $number}" "$2"
    ! cmp -s "$2" "$2.before" || { echo "$1 no longer fits $2." >&2 && exit 1; }
}

# drop_barriers ENGINE_FILE GROUP...: a fault for each barrier in the file, of a block, a warp or a group. It spares
# as many of the last as $spare says.
drop_barriers() {
    local line
    while IFS=: read -r line _; do
        plant "barrier-$1-$line" "engine/$1.h" "${line}s/kiln_impl_sync_/if (!(FAULT)) &/" "${@:2}"
    done < <(grep -n kiln_impl_sync_ "engine/$1.h" | head -n "-${spare:-0}")
}

plant edge-short engine/map/kernel.h 's/first >= job->edge_items/& - (FAULT)/' views map
plant edge-long engine/map/kernel.h 's/second < job->edge_items/& + (FAULT)/' views map
plant edge-packed engine/map/kernel.h 's/c.row + apart < job->rows/& + (FAULT)/' own_map map
plant edge-turns engine/map/kernel.h 's/turns-- > 1/& + (FAULT)/' map
plant chain engine/integral/look_back.h 's/tiles >= KILN_IMPL_RADIX/& + (FAULT)/' reduce
plant edge-margin engine/map/launch.h 's/greatest(job->margin, reach)/greatest(job->margin, FAULT ? 0 : reach)/' views map
plant edge-reduction engine/reduce/walk.h 's/c.job->edge_items - first/& - (FAULT)/' reduce_values
plant edge-integral engine/integral/store.h 's/(int)d < left/& + (FAULT)/' reduce
plant marker engine/integral/look_back.h 's/sum += excess/sum += FAULT ? 0 : excess/' reduce
plant edge-narrow engine/layout/gather.h 's/n >= sheets->run_length/& + (FAULT)/' layout
plant edge-folded engine/reduce/columns.h 's/x < job->spare/x + (FAULT) < job->spare/' reduce
plant saturation core/saturate.h '/int32_t kiln_impl_clamp(/{n;s/{/{ if (FAULT) return value;/}' arithmetic own_map reduce_values
plant saturation-packed engine/map/kernel.h 's/kiln_impl_pack_clamped((const/FAULT ? p->dst[1][w] : &/' arithmetic
plant overlap core/check.h 's/if (gap >= kiln_impl_extent(first))/if (gap + (FAULT) >= kiln_impl_extent(first))/' views
plant overlap-batch core/check.h 's/if (stride < kiln_impl_image_extent(region)/if (!(FAULT) \&\& stride < kiln_impl_image_extent(region)/' properties
plant overflow-batch core/check.h 's/if (!kiln_impl_product_fits(images, stride)/if ((!(FAULT) \&\& !kiln_impl_product_fits(images, stride))/' properties
plant edge-merge engine/match/merge.h 's/place < i + j)/place < i + j - (FAULT))/' properties
plant edge-filter engine/match/filter.h 's/place >= job->capacity/& + (FAULT)/' properties
plant truth engine/map/kernel.h 's/p->dst\[0\]\[w\] &= c->job->true_bytes/p->dst[0][w] \&= FAULT ? UINT32_MAX : c->job->true_bytes/' bool_views
plant rescaled-scan engine/match/scan.h 's/if (query >= tile->queries)/if (query >= tile->queries || FAULT)/' match_values
plant ties engine/match/job.h 's/return (a.score << 32 | a.tag) </return FAULT ? a.score < b.score : (a.score << 32 | a.tag) </' match_values match
plant stale-partials engine/reduce/kernel.h 's/if (job->resumes)/if (job->resumes || FAULT)/' own_reduce
drop_barriers transpose transpose
drop_barriers reduce own_reduce reduce
drop_barriers reduce_columns reduce_values reduce
drop_barriers histogram reduce_values reduce
drop_barriers scan reduce
drop_barriers rearrange layout
drop_barriers map_staged own_map
# A shuffle or a vote follows the last barrier here. On the host that orders memory too; CUDA doesn't promise it.
spare=1 drop_barriers selection views map
drop_barriers distance_group distance
drop_barriers distance_tile distance match match_limits
drop_barriers match_scan match match_limits
drop_barriers match_tensor match match_limits
drop_barriers match_filter match_results

for wanted; do
    printf '%s\n' "${faults[@]}" | grep -q "^$wanted" || { echo "No fault's name starts with $wanted: ${faults[*]}" >&2 && exit 2; }
done

cat >"$work/planted.h" <<'END'
#include <stdlib.h>
static int planted;
__attribute__((constructor)) static void choose_fault(void) { planted = atoi(getenv("FAULT")); }
END
sed -i "s|#include <string.h>|&\n#include \"$work/planted.h\"|" backend/compiler.h
echo "Building with ${#faults[@]} faults."
quietly meson setup "$work/build" "$work" -Dcuda=disabled -Dtests=enabled -Dexamples=disabled
quietly ninja -C "$work/build" tests/kiln-test-host

# passes FAULT_NUMBER GROUP
passes() {
    (FAULT=$1 CMOCKA_TEST_ABORT=1 "$work/build/tests/kiln-test-host" "$2" || exit) >/dev/null 2>&1
}

declare -A sound
missed=0
for i in "${!faults[@]}"; do
    name=${faults[i]} catcher=
    [ $# -eq 0 ] || grep -qf <(printf '^%s\n' "$@") <<<"$name" || continue
    for group in ${groups_for[$name]}; do
        [ -n "${sound[$group]-}" ] || passes 0 "$group" || { echo "$group fails with no fault." >&2 && exit 1; }
        sound[$group]=yes
        passes $((i + 1)) "$group" || { catcher=$group && break; }
    done
    if [ -n "$catcher" ]; then echo "caught by $catcher: $name"; else echo "MISSED: $name" && missed=1; fi
done
exit $missed
