#!/usr/bin/env bash
# Shows that the host tests bite: plants faults in a copy of the headers, turns them on one at a time, and fails if no test
# notices one. It takes some minutes. Arguments pick faults by the start of their names, as in barrier-match.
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

plant edge-short engine/map/kernel.h 's/first >= c.job->edge_items/& - (FAULT)/' map.sweep
plant edge-long engine/map/kernel.h 's/second < c.job->edge_items/& + (FAULT)/' map.sweep
plant edge-margin engine/map/plan.h 's/job->margin, overhang/job->margin, FAULT ? 0 : overhang/' map.sweep
plant edge-tile block/tile.h 's/tile->after - KILN_IMPL_VECTOR/& + (FAULT)/' layout.sweep layout.transpose
plant edge-row block/row_store.h 's/n < bytes - middle/n + (FAULT) < bytes - middle/' layout.sweep
plant edge-reduction engine/reduce/walk.h 's/c.job->edge_items - first/& - (FAULT)/' reduce.values
plant edge-joined engine/reduce/columns.h 's/x < job->spare/x + (FAULT) < job->spare/' reduce.walks
plant edge-integral engine/integral/store.h 's/(int)d < left/& + (FAULT)/' integral.tiles
plant edge-merge engine/match/merge.h 's/place < i + j)/place < i + j - (FAULT))/' integration.properties
plant edge-filter engine/match/filter.h 's/place >= job->capacity/& + (FAULT)/' integration.properties
plant edge-planes engine/map/plan.h 's/ | v->plane_stride/ | (FAULT ? 0 : v->plane_stride)/' reduce.arg_extremes
plant edge-list engine/reduce/find.h 's/before + i < job->capacity/& + (FAULT)/' reduce.nonzero
plant tie-channels engine/layout/arg_channels.h 's/if (channel < best.index ?/if (channel < best.index \&\& !(FAULT) ?/' reduce.arg_extremes
plant batch-map engine/map/cursor.h 's/KILN_IMPL_BATCHED ? c->image/KILN_IMPL_BATCHED \&\& !(FAULT) ? c->image/' map.batches
plant batch-dense core/call.h 's/(view->images == 1 || view->stride ==/(FAULT || view->images == 1 || view->stride ==/' map.batches
plant batch-locate engine/reduce/results.h 's/to->team \* mask->stride/(FAULT ? 0 : &)/' reduce.batches
plant chain engine/integral/look_back.h 's/tiles >= KILN_IMPL_RADIX/& + (FAULT)/' integral.tiles
plant marker engine/integral/look_back.h 's/sum += excess/sum += FAULT ? 0 : excess/' integral.tiles
plant saturation core/saturate.h '/int32_t kiln_impl_clamp(/{n;s/{/{ if (FAULT) return value;/}' map.arithmetic map.user
plant saturation-packed engine/map/kernel.h 's/kiln_impl_pack_clamped((const/FAULT ? p->dst[1][w] : &/' map.arithmetic
plant overlap core/region.h 's/if (gap >= kiln_impl_extent(first))/if (gap + (FAULT) >= kiln_impl_extent(first))/' core.views
plant overlap-batch core/region.h 's/if (region.images > 1 /&\&\& !(FAULT) /' map.batches
plant overflow-batch core/region.h 's/if (!kiln_impl_product_fits(region.images, region.stride)/if ((!(FAULT) \&\& !kiln_impl_product_fits(region.images, region.stride))/' integration.properties
plant truth engine/map/kernel.h 's/p->dst\[0\]\[w\] &= c->job->true_bytes/p->dst[0][w] \&= FAULT ? UINT32_MAX : c->job->true_bytes/' integration.bool_views
plant rescaled-scan engine/match/scan.h 's/if (query >= tile->queries)/if (query >= tile->queries || FAULT)/' match.values
plant streamed-slack engine/match/streamed_keys.h 's/((float)rounding/FAULT ? 0 : &/' match.sweep
plant streamed-floor engine/match/streamed_keys.h 's/return squares ? /return FAULT ? 0 : squares ? /' match.sweep
plant streamed-range engine/match/streamed.h 's/unbounded = kiln_impl_row_bounds/unbounded = !(FAULT) \&\& kiln_impl_row_bounds/' match.sweep
plant rescaled-retry engine/distance/tile.h 's/row = tile->picks ?/row = tile->picks \&\& !(FAULT) ?/' match.sweep
plant pairs-count engine/match/own_job.h 's/rows < list->most_rows ?/rows <= list->most_rows + (FAULT) ?/' match.pairs
plant pairs-set engine/match/own_job.h 's/rows = number < list->sets/& + (FAULT)/' match.pairs
plant pairs-cells engine/match/own_job.h 's/cut->cell_rows + 1;/cut->cell_rows + 1 + (FAULT);/' match.pairs
plant pairs-retry engine/match/own_job.h 's/job->retry_list += /&FAULT ? 0 : /' match.pairs
plant pairs-number engine/match/pairs_launch.h 's/first.pair = /&FAULT ? 0 : /' match.pairs
plant streamed-scaling engine/match/streamed_keys.h 's/AS_SQUARES ? 0 : 8/AS_SQUARES || FAULT ? 0 : 8/' match.values
plant guide-reversed engine/match/guide.h 's/&& job->list.reversed/& \&\& !(FAULT)/' match.pairs
plant guide-end engine/match/guide.h 's/row < last ? row/row < last || FAULT ? row/' match.guides
plant guide-scan-end engine/match/guide.h 's/row < last_row ?/row < last_row || FAULT ?/' match.guides
plant guide-scan-group engine/match/guide.h 's|n / group \* 4|n / group * (4 - (FAULT))|' match.guides
plant guide-queue engine/match/search.h 's/while (walk.queued > 0 /while ((walk.queued > 0 \&\& !(FAULT)) /' match.guides
plant team-rests engine/match/team.h 's/rests < 2;/rests < 2 - (FAULT);/' match.sweep
plant team-rounds engine/match/team.h 's/range.high < results->limit; least/range.high < results->limit \&\& !(range.high \&\& FAULT); least/' match.sweep
plant team-room engine/match/team.h 's/if (count > (int)KILN_IMPL_TEAM_KEYS - KILN_IMPL_TEAM_THREADS/& + (FAULT) * 4096U/' match.sweep
plant team-select engine/match/team_list.h 's/least -= bin.before/least -= FAULT ? least - 1 : bin.before/' match.sweep
plant ties engine/match/job.h 's/return (a.score << 32 | a.tag) </return FAULT ? a.score < b.score : (a.score << 32 | a.tag) </' match.values match.sweep
plant stale-partials engine/reduce/kernel.h 's/if (job->resumes)/if (job->resumes || FAULT)/' reduce.user
plant edge-resized engine/sample/resize.h 's/at + bytes <= r->row_bytes/& + (FAULT)/' sample.resize
plant edge-shrunk engine/sample/shrink.h 's/at >= job->margin/at + (FAULT) >= job->margin/' sample.resize
plant edge-box engine/sample/box.h 's/last = s->cols - 4 - margin/& + (FAULT)/' sample.warp
plant edge-gather engine/sample/gather.h 's/row >= (uint32_t)s->rows - 1/& + (FAULT)/' sample.warp
plant edge-frame engine/sample/frame.h 's/row >= column->rows/& + (FAULT)/' sample.tensor
plant odd-chroma engine/yuv/kernel.h 's/sums\[c\] <<= /&!(FAULT) \&\& /' color.yuv
plant halo-short block/halo.h 's/kiln_impl_max_int(all.end - middle.end, 0)/kiln_impl_max_int(all.end - middle.end - (FAULT), 0)/' filter.user
plant halo-margin block/halo.h 's/margin = in_phase ? 0/margin = in_phase || FAULT ? 0/' filter.user
plant halo-rows block/halo.h 's/patch->y + patch->rows <= source->y.size/& + (FAULT)/' filter.user
plant halo-constant block/halo.h 's/row < patch->rows - within/row + (FAULT) < patch->rows - within/' filter.user
plant halo-fold block/border.h 's/fold->after) + fold->slope \* at/fold->after - (FAULT \&\& fold->slope < 0)) + fold->slope * at/' filter.user
plant halo-window engine/stencil/tile.h 's/t->rect.height + height - 1/& - (FAULT \&\& height > 1)/' filter.values filter.linear
plant halo-inner engine/stencil/separable.h 's/halo.y >= 0/halo.y >= -99 * (FAULT)/' filter.linear
plant halo-passes engine/stencil/morphology_launch.h 's/halo\[1\] += pass->right/halo[1] += FAULT ? 0 : pass->right/' filter.rank
plant halo-stages engine/stencil/rectangle.h 's/kiln_impl_fill_outside(/if (!(FAULT)) &/' filter.rank
plant halo-bands engine/stencil/banded.h 's/if (n >= job->groups)/if (n + (FAULT) >= job->groups)/' filter.values filter.linear
plant edge-patch block/patch.h 's/if (end - head < bytes)/if (end - head + (FAULT) < bytes)/' filter.user filter.linear
plant barrier-halo block/halo.h 's/kiln_impl_sync_/if (!(FAULT)) &/' filter.user
drop_barriers stencil/tile filter.values filter.linear
drop_barriers stencil/separable filter.values filter.linear
drop_barriers stencil/rectangle filter.rank
drop_barriers stencil/cells filter.user
drop_barriers map/staged map.user
# A shuffle or a vote follows the last barrier in these two. On the host that orders memory too; CUDA doesn't promise it.
spare=1 drop_barriers map/selection map.sweep
spare=1 drop_barriers reduce/find reduce.nonzero
drop_barriers layout/transpose layout.transpose
drop_barriers layout/move layout.moves
drop_barriers sample/resize sample.resize
drop_barriers sample/shrink sample.resize
drop_barriers sample/window sample.resize
drop_barriers sample/area sample.resize
drop_barriers sample/warp sample.warp
drop_barriers sample/tensor sample.tensor
drop_barriers yuv/kernel color.yuv
drop_barriers reduce/kernel reduce.user reduce.sweep
drop_barriers reduce/columns reduce.values reduce.sweep
drop_barriers layout/arg_channels reduce.arg_extremes
drop_barriers reduce/histogram reduce.values reduce.sweep
drop_barriers integral/kernel integral.sweep integral.tiles
drop_barriers distance/group distance.device_functions
drop_barriers distance/long_rows match.sweep
drop_barriers match/direct match.sweep
drop_barriers distance/tile match.sweep match.limits
drop_barriers match/scan match.sweep match.limits
drop_barriers match/streamed match.sweep match.limits
drop_barriers match/tensor match.sweep match.limits
drop_barriers match/team_list match.sweep
drop_barriers match/filter match.results

for wanted; do
    printf '%s\n' "${faults[@]}" | grep -q "^$wanted" || { echo "No fault's name starts with $wanted: ${faults[*]}" >&2 && exit 2; }
done

cat >backend/planted.h <<'END'
#include <stdlib.h>
static int planted;
__attribute__((constructor)) static void choose_fault(void) { planted = atoi(getenv("FAULT")); }
END
sed -i 's|#include <string.h>|&\n#include "planted.h"|' backend/compiler.h
echo "Building with ${#faults[@]} faults."
quietly meson setup "$work/build" "$work" -Dcuda=disabled -Dtests=enabled -Dexamples=disabled

# passes FAULT_NUMBER GROUP
passes() {
    quietly ninja -C "$work/build" "tests/${2%.*}-host" || exit 1
    (FAULT=$1 CMOCKA_TEST_ABORT=1 "$work/build/tests/${2%.*}-host" "${2#*.}" || exit) >/dev/null 2>&1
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
