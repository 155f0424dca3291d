#!/usr/bin/env bash
# The examples, on good and bad input.
# usage: test_examples.sh MINIMAL COMPARE
set -euo pipefail
minimal=$(realpath "$1") compare=$(realpath "$2")
# shellcheck source=tests/scripts/expect.sh
. "$(dirname "${BASH_SOURCE[0]}")/expect.sh"

expect 0 'wrote scene.png' "$compare" scene.png
expect 0 '255   0 255' "$minimal"
expect 1 "can't write nowhere/out.png" "$compare" nowhere/out.png
expect 1 "No space left" "$compare" /dev/full
expect 2 usage "$compare" out.png scene.png
needs_image_files "$compare" same.png scene.png scene.png

expect 0 'images: 360 x 640' "$compare" same.png scene.png scene.png
expect 0 'A != B: 0' "$compare" same.png scene.png scene.png

printf 'P6 2 1 255\n\001\002\003\004\005\310' >a.ppm
printf 'P6 2 1 255\n\002\002\377\003\300\310' >b.ppm
expect 0 'A < B: 3' "$compare" painted.png a.ppm b.ppm
expect 0 'A != B: 4' "$compare" painted.png a.ppm b.ppm
expect 0 'B >= 192: 2' "$compare" painted.png a.ppm b.ppm
printf 'P6 1 2 255\n\002\002\377\004\000\310' >painted.ppm
expect 0 'A != B: 0' "$compare" same.png painted.png painted.ppm

echo "16 bits: 1030 and 1270 have one high byte"
{ printf 'P5 640 480 65535\n' && printf '\004\006%.0s' $(seq 307200); } >1030.pgm
{ printf 'P5 640 480 65535\n' && printf '\004\366%.0s' $(seq 307200); } >1270.pgm
expect 0 'A < B: 921600' "$compare" 1270.png 1030.pgm 1270.pgm
expect 0 '3 channels of 16 bits' "$compare" 1030.png 1030.pgm 1030.pgm
expect 0 'A < B: 921600' "$compare" same.png 1030.png 1270.png
printf 'P6 2 1 65535\n\001\001\002\002\003\003\004\004\005\005\310\311' >deep.ppm
expect 0 'A != B: 1' "$compare" same.png a.ppm deep.ppm

echo "alpha, which a picture without it has in full"
printf 'P7\nWIDTH 2\nHEIGHT 1\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n\001\002\003\377\004\005\310\177' >clear.pam
expect 0 'A != B: 1' "$compare" same.png a.ppm clear.pam
expect 0 'A < B: 1' "$compare" opaque.png clear.pam a.ppm
expect 0 '4 channels of 8 bits' "$compare" same.png opaque.png opaque.png

head -c 100 scene.png >cut.png
echo words >words.png
expect 1 'missing.png: No such file' "$compare" out.png missing.png a.ppm
expect 1 'Is a directory' "$compare" out.png a.ppm .
expect 1 "can't use cut.png" "$compare" out.png scene.png cut.png
expect 1 'It takes one PNG, JPEG, TIFF' "$compare" out.png words.png a.ppm
expect 1 'a.ppm is 2 x 1, and scene.png is 360 x 640' "$compare" out.png a.ppm scene.png
[ ! -e out.png ]

command -v gm >/dev/null || { echo "There is no gm to make the other formats with." && exit 77; }
for format in tiff bmp webp; do
    gm convert scene.png -define webp:lossless=true scene.$format
    expect 0 'A != B: 0' "$compare" same.png scene.png scene.$format
done
echo "a JPEG whose EXIF orientation is a quarter turn clockwise"
gm convert scene.png scene.jpg
gm convert scene.jpg -rotate 90 upright.png
{ printf '\377\330\377\341\000\042Exif\0\0MM\0*\0\0\0\010\0\001\001\022\0\003\0\0\0\001\0\006\0\0\0\0\0\0' &&
    tail -c +3 scene.jpg; } >phone.jpg
expect 0 'A != B: 0' "$compare" same.png phone.jpg upright.png
head -c 3000 scene.jpg >cut.jpg
gm convert a.ppm b.ppm pages.tiff
gm convert a.ppm -define tiff:sample-format=ieeefp -define tiff:bits-per-sample=32 real.tiff
expect 1 "can't use cut.jpg" "$compare" out.png scene.jpg cut.jpg
expect 1 'several frames or pages' "$compare" out.png a.ppm pages.tiff
expect 1 'too many bits' "$compare" out.png a.ppm real.tiff
[ ! -e out.png ]
