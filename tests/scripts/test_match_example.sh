#!/usr/bin/env bash
# The match example, on good and bad input, the embeddings example, and that of a user's metric if it is given.
# usage: test_match_example.sh MATCH EMBEDDINGS [OWN_METRIC]
set -euo pipefail
match=$(realpath "$1") embeddings=$(realpath "$2") own_metric=${3:+$(realpath "$3")}
# shellcheck source=tests/scripts/expect.sh
. "$(dirname "${BASH_SOURCE[0]}")/expect.sh"

expect 0 '16 of 64 queries pass a ratio of 0.75, by Hamming' "$match"
grep -q '^3 60 ' log
expect 0 'topic 7' "$embeddings"
[ "$(grep -cE 'topic 7, price ([ 12][0-9]|30), cosine 0\.[67]' log)" = 5 ]
[ -z "$own_metric" ] || expect 0 'query 3 is nearest to model 15' "$own_metric"

two='\002\000\000\000'
printf '%b' "$two\000\000$two\144\144" >query.bvecs
printf '%b' "$two\377\377$two\003\004$two\006\010" >train.bvecs
expect 0 '0 1 5' "$match" --l2 query.bvecs train.bvecs
grep -q '1 of 2 queries' log
expect 0 '0 of 2 queries' "$match" --l2 --ratio 0.5 query.bvecs train.bvecs
expect 0 '0 1 3' "$match" --ratio 1.1 query.bvecs train.bvecs
printf '%b' "$two\000\000\000\000\000\000\000\000" >query.fvecs
printf '%b' "$two\000\000\000\101\000\000\000\000$two\000\000\100\100\000\000\200\100" >train.fvecs
expect 0 '0 1 5' "$match" query.fvecs train.fvecs
printf '%b' "$two\000\000\000\101\000\000\000\000$two\000\010\100\100\000\000\200\100" >between_halves.fvecs
expect 0 '0 1 5.000' "$match" query.fvecs between_halves.fvecs
expect 0 '1 of 1 queries' "$match" --half query.fvecs between_halves.fvecs
grep -qx '0 1 5' log
: >empty.fvecs
expect 0 '0 of 1 queries' "$match" --half query.fvecs empty.fvecs
: >empty.bvecs
expect 0 '0 of 0 queries' "$match" empty.bvecs train.bvecs
expect 0 '0 of 2 queries' "$match" query.bvecs empty.bvecs

head -c 17 train.bvecs >cut.bvecs
head -c 14 train.bvecs >cut_length.bvecs
printf '%b' '\001\000\000\000\007' >short.bvecs
cat query.bvecs short.bvecs >ragged.bvecs
printf '%b' '\377\377\377\377' >negative.bvecs
echo 'some words' >words.fvecs
mkdir folder.bvecs
expect 1 'cut.bvecs is truncated' "$match" query.bvecs cut.bvecs
expect 1 'ends inside row 2' "$match" cut_length.bvecs train.bvecs
expect 1 'row 2 has length 1, and the rows before it 2' "$match" ragged.bvecs train.bvecs
expect 1 'row 0 has length -1' "$match" negative.bvecs train.bvecs
expect 1 'not what its name says' "$match" words.fvecs train.fvecs
expect 1 'query.bvecs has rows of 2 bytes, and short.bvecs of 1 bytes' "$match" query.bvecs short.bvecs
expect 1 'and train.fvecs of 2 floats' "$match" query.bvecs train.fvecs
expect 1 'needs .bvecs files' "$match" --hamming query.fvecs train.fvecs
printf '%b' "$two\000\000\200\107\000\000\000\000" >large.fvecs
expect 1 'large.fvecs holds 65536, which is too large for --half' "$match" --half query.fvecs large.fvecs
expect 1 'half needs .fvecs files' "$match" --half
expect 1 'must end in .bvecs or .fvecs' "$match" log train.bvecs
expect 1 'missing.bvecs: No such file' "$match" query.bvecs missing.bvecs
expect 1 'Is a directory' "$match" folder.bvecs train.bvecs
expect 2 "not 'half'" "$match" --ratio half
expect 2 usage "$match" query.bvecs
