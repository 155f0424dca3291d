#!/usr/bin/env bash
# Resizes, warps, colour, filters, blends, masks and matches against OpenCV and Pillow, if python3 has both. nvcc gets no -arch.
# usage: test_peers.sh host|cuda [PICTURE...]
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=tests/scripts/setup.sh
. "$root/tests/scripts/setup.sh"
python3 -c 'import cv2, PIL' 2>/dev/null || exit 77
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

flags=(-shared -I"$root/include" -I"$root/tests/support" -o "$work/peers.so")
for family in sample filter reduce match; do
    if [ "$1" = host ]; then
        cc -O1 -fPIC -DKILN_HOST "${flags[@]}" -x c "$root/tests/$family/peer_stamps.cu" -lm
    else
        have_gpu || exit 77
        nvcc -Xcompiler -fPIC "${flags[@]}" "$root/tests/$family/peer_stamps.cu"
    fi
    PYTHONPATH=$root/tests/support${PYTHONPATH:+:$PYTHONPATH} python3 -B "$root/tests/$family/peers.py" "$work/peers.so" "${@:2}"
done
