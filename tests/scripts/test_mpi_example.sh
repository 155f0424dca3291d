#!/usr/bin/env bash
# The MPI example must print what the single process does, with any number of ranks.
# usage: test_mpi_example.sh MATCH MATCH_MPI
set -euo pipefail
match=$(realpath "$1") match_mpi=$(realpath "$2")
# shellcheck source=tests/scripts/expect.sh
. "$(dirname "${BASH_SOURCE[0]}")/expect.sh"

# Open MPI's settings for more ranks than cores, in a container, through shared memory alone.
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe \
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader \
    OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_plm_rsh_agent=false

# draw FILE ROWS LENGTH. Few values occur, so many distances are equal across shards.
draw() {
    local row n floats=('\000\000\000\000' '\315\314\214\077' '\232\231\111\100')
    for ((row = 0; row < $2; row++)); do
        printf '%b' "\\0$(printf %o "$3")\\000\\000\\000"
        for ((n = 0; n < $3; n++)); do
            if [[ $1 = *.fvecs ]]; then printf '%b' "${floats[RANDOM % 3]}"; else printf '%b' "\\00$((RANDOM % 4))"; fi
        done
    done >"$1"
}

# same RANKS ARGUMENT...
same() {
    local ranks=$1 n
    shift
    expect 0 'queries pass' "$match" "$@" >/dev/null
    "$match" "$@" >wanted 2>wanted_summary
    for n in $ranks; do
        echo "$n ranks: $*: $(cat wanted_summary)"
        mpirun -n "$n" "$match_mpi" "$@" >found 2>summary
        diff wanted found
        grep -qFf wanted_summary summary
    done
}

RANDOM=1
draw query.bvecs 40 6
draw train.bvecs 203 6
draw query.fvecs 40 5
draw train.fvecs 101 5
draw three.bvecs 3 6
: >empty.bvecs
same '1 2 4'
same '1 2 4' --hamming --ratio 1.01 query.bvecs train.bvecs
same '1 2 4' --l2 --ratio 1.01 query.bvecs train.bvecs
same '1 2 4' --ratio 0.9 query.fvecs train.fvecs
same '1 3' --half --ratio 0.9 query.fvecs train.fvecs
same 4 --l2 --ratio 0.9 query.bvecs three.bvecs
same 2 query.bvecs empty.bvecs

head -c 2025 train.bvecs >cut.bvecs
expect 1 'it ends inside row 202' mpirun -n 4 "$match_mpi" query.bvecs cut.bvecs
[ "$(grep -c "query train" log)" = 0 ]
