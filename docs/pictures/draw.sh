#!/usr/bin/env bash
# Draws the pictures of the docs again, and compresses them.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=tests/scripts/setup.sh
. "$root/tests/scripts/setup.sh"
need_packages gcc graphicsmagick
mkdir -p "$root/build"
cd "$root/docs/pictures"
cc -std=c11 -O1 -DKILN_HOST -I"$root/include" -I"$root/examples/pictures" draw.c "$root"/examples/pictures/{picture,png}.c -lm \
    -o "$root/build/draw"
"$root/build/draw"
"$root/examples/run.sh" --motion
cp "$root/build/motion.png" .
gm mogrify -strip -quality 95 ./*.png
