#!/usr/bin/env bash
# The examples that make tensors. Their frame is a ramp, so the right values have a closed form.
# usage: test_tensor_examples.sh host|cuda NORMALISE LETTERBOX
set -euo pipefail
normalise=$(realpath "$2") letterbox=$(realpath "$3")
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=tests/scripts/setup.sh
. "$root/tests/scripts/setup.sh"
[ "$1" = host ] || have_gpu || exit 77
# shellcheck source=tests/scripts/expect.sh
. "$root/tests/scripts/expect.sh"

# (200 / 255 - 0.485) / 0.229, and likewise for green 5 and blue 17, then 227 and 239.
expect 0 'at   0,  0: red  1.307, green -1.948, blue -1.508' "$normalise"
expect 0 'at 222,222: red  1.307, green  1.938, blue  2.361' "$normalise"

# Crop 0 keeps its size, under a bar of 84 rows. Crop 28 is enlarged by 4/3 to 75 x 224, after a bar of 74 columns: its
# green is 56 + 100.5 * 0.75 - 0.5, and its blue 28 + 26.5 * 56 / 75 - 0.5.
expect 0 'crop  0, 224 x  56, at 0,0: 114 114 114 at 100,100: 200 16 100' "$letterbox"
grep -qF 'crop 28,  56 x 168, at 0,0: 114 114 114 at 100,100: 200 131 47' log
