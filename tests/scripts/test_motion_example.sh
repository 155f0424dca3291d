#!/usr/bin/env bash
# The motion example, on good and bad input.
# usage: test_motion_example.sh MOTION
set -euo pipefail
here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
motion=$(realpath "$1")
# shellcheck source=tests/scripts/expect.sh
. "$(dirname "${BASH_SOURCE[0]}")/expect.sh"

expect 0 'whole frame: ' "$motion" out.png
grep -qE '^frame 1: [0-9]{5} pixels move, within 2[23][0-9] x 1[67][0-9] at 1[45][0-9],(99|10[0-9])$' log
expect 1 'missing/out.png' "$motion" missing/out.png

# The differences are 25, 26 and 0, then 200, 255 and 1.
printf 'P6 2 1 255\n\001\034\003\310\000\007' >a.ppm
printf 'P6 2 1 255\n\032\002\003\000\377\006' >b.ppm
needs_image_files "$motion" out.png a.ppm b.ppm
expect 0 'whole frame: 3' "$motion" out.png a.ppm b.ppm
expect 0 'left half: 1' "$motion" out.png a.ppm b.ppm
expect 0 'right half: 2' "$motion" out.png a.ppm b.ppm
expect 0 'whole frame: 0' "$motion" out.png a.ppm a.ppm

printf 'P6 1 1 255\n\001\002\003' >dot.ppm
expect 0 'left half: 0' "$motion" out.png dot.ppm dot.ppm
expect 1 'motion: the sizes differ' "$motion" out.png a.ppm dot.ppm
expect 1 'missing.png: No such file' "$motion" out.png a.ppm missing.png
printf 'P5 1 1 65535\n\004\006' >deep.pgm
expect 1 'too many bits a channel' "$motion" out.png dot.ppm deep.pgm
expect 2 usage "$motion" out.png a.ppm
python3 -c 'import cv2' 2>/dev/null || exit 77
python3 -B "$here/motion_peer.py" "$motion"
