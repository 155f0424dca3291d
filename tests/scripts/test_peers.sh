#!/usr/bin/env bash
# Resizes, warps and colour against OpenCV and Pillow, if python3 has both. nvcc gets no -arch.
# usage: test_peers.sh host|cuda [PICTURE...]
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=tests/scripts/setup.sh
. "$root/tests/scripts/setup.sh"
python3 -c 'import cv2, PIL' 2>/dev/null || exit 77
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if [ "$1" = host ]; then
    cc -O1 -shared -fPIC -DKILN_HOST -I"$root/include" -x c "$root/tests/sample/peer_stamps.cu" -o "$work/peers.so" -lm
else
    have_gpu || exit 77
    nvcc -shared -Xcompiler -fPIC -I"$root/include" "$root/tests/sample/peer_stamps.cu" -o "$work/peers.so"
fi
python3 -B "$root/tests/sample/peers.py" "$work/peers.so" "${@:2}"
