#!/usr/bin/env bash
# The examples, on good and bad input.
# usage: test_examples.sh MINIMAL COMPARE
set -euo pipefail
minimal=$(realpath "$1") compare=$(realpath "$2")
# shellcheck source=tests/support/expect.sh
. "$(dirname "${BASH_SOURCE[0]}")/support/expect.sh"

expect 0 'wrote scene.png' "$compare" scene.png
expect 0 'images: 360 x 640' "$compare" same.png scene.png scene.png
expect 0 'A != B: 0' "$compare" same.png scene.png scene.png
expect 0 '255   0 255' "$minimal"

printf 'P6 2 1 255\n\001\002\003\004\005\310' >a.ppm
printf 'P6 2 1 255\n\002\002\377\003\300\310' >b.ppm
expect 0 'A < B: 3' "$compare" painted.png a.ppm b.ppm
expect 0 'A != B: 4' "$compare" painted.png a.ppm b.ppm
expect 0 'B >= 192: 2' "$compare" painted.png a.ppm b.ppm
printf 'P6 1 2 255\n\002\002\377\004\000\310' >painted.ppm
expect 0 'A != B: 0' "$compare" same.png painted.png painted.ppm

head -c 100 scene.png >cut.png
echo words >words.png
expect 1 'missing.png: No such file' "$compare" out.png missing.png a.ppm
expect 1 'Is a directory' "$compare" out.png a.ppm .
expect 1 'cut.png is damaged' "$compare" out.png scene.png cut.png
expect 1 'words.png is damaged or not an image' "$compare" out.png words.png a.ppm
expect 1 'a.ppm is 2 x 1, and scene.png is 360 x 640' "$compare" out.png a.ppm scene.png
expect 1 "can't write nowhere/out.png" "$compare" nowhere/out.png a.ppm b.ppm
expect 2 usage "$compare" out.png a.ppm
[ ! -e out.png ]
