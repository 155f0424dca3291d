#!/usr/bin/env bash
# The motion example, on good and bad input.
# usage: test_motion_example.sh MOTION
set -euo pipefail
motion=$(realpath "$1")
# shellcheck source=tests/scripts/expect.sh
. "$(dirname "${BASH_SOURCE[0]}")/expect.sh"

expect 0 'whole frame: ' "$motion"

# The differences are 25, 26 and 0, then 200, 255 and 1.
printf 'P6 2 1 255\n\001\034\003\310\000\007' >a.ppm
printf 'P6 2 1 255\n\032\002\003\000\377\006' >b.ppm
needs_image_files "$motion" a.ppm b.ppm
expect 0 'whole frame: 3' "$motion" a.ppm b.ppm
expect 0 'left half: 1' "$motion" a.ppm b.ppm
expect 0 'right half: 2' "$motion" a.ppm b.ppm
expect 0 'whole frame: 0' "$motion" a.ppm a.ppm

printf 'P6 1 1 255\n\001\002\003' >dot.ppm
expect 0 'left half: 0' "$motion" dot.ppm dot.ppm
expect 1 'motion: the sizes differ' "$motion" a.ppm dot.ppm
expect 1 'missing.png: No such file' "$motion" a.ppm missing.png
printf 'P5 1 1 65535\n\004\006' >deep.pgm
expect 1 'too many bits a channel' "$motion" dot.ppm deep.pgm
expect 2 usage "$motion" a.ppm
