#!/usr/bin/env bash
# The align example, on good and bad input.
# usage: test_align_example.sh ALIGN
set -euo pipefail
align=$(realpath "$1")
# shellcheck source=tests/scripts/expect.sh
. "$(dirname "${BASH_SOURCE[0]}")/expect.sh"

# The inverse of a turn by 6 degrees and a scale of 1.05 about 100,300 is 0.9472,-0.0996,35.15,0.0996,0.9472,5.90.
expect 0 'wrote out.png' "$align" out.png
grep -qE '^transform: 0\.94[678][0-9]*,-0\.(099|100)[0-9]*,3[45]\.[0-9]*,0\.(099|100)[0-9]*,0\.94[678][0-9]*,[56]\.' log
expect 2 usage "$align" out.png a.ppm
expect 2 usage "$align" out.png a.ppm b.ppm --transform 1,0,0,0,1,0

printf 'P5 2 1 255\n\012\144' >a.pgm
printf 'P5 1 1 255\n\310' >b.pgm
printf 'P5 2 1 255\n\012\226' >blended.pgm
needs_image_files "$align" out.png a.pgm b.pgm
expect 0 'wrote out.png' "$align" out.png a.pgm b.pgm --transform 1,0,1,0,1,0,0,0,1
expect 0 'wrote wanted.png' "$align" wanted.png blended.pgm blended.pgm --transform 1,0,0,0,1,0,0,0,1
cmp out.png wanted.png
expect 1 'align: too few matches agree' "$align" flat.png a.pgm b.pgm
expect 1 'align: transform' "$align" flat.png a.pgm b.pgm --transform 0,0,0,0,0,0,0,0,0
expect 1 'missing.png: No such file' "$align" flat.png a.pgm missing.png
[ ! -e flat.png ]

# Seven features at (2, 0), (8, 0) and so on, each with its x for a descriptor.
for n in 100 101 102 103 104 105 106; do
    x="\\000\\000\\000\\0$n"
    printf '%b' "\003\000\000\000$x\000\000\000\000$x"
done >a.fvecs
expect 0 'matches: 7, of which 7 agree' "$align" out.png a.pgm b.pgm --features a.fvecs a.fvecs
printf '\002\000\000\000\001\002' >bytes.bvecs
expect 1 'bytes.bvecs must have rows of floats' "$align" out.png a.pgm b.pgm --features a.fvecs bytes.bvecs
expect 1 'align: missing.fvecs' "$align" out.png a.pgm b.pgm --features a.fvecs missing.fvecs
