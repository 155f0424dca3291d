#!/usr/bin/env bash
# The Python example, with each framework that is installed for the backend.
# usage: test_python_example.sh host|cuda LIBRARY
set -euo pipefail
tests=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd) library=$(realpath "$2")
# shellcheck source=tests/support/expect.sh
. "$tests/support/expect.sh"
script=$tests/../examples/python/difference.py

declare -A probes=([numpy]='import numpy')
[ "$1" = host ] || probes=([torch]='import torch; torch.cuda.init()' [cupy]='import cupy; cupy.zeros(1)')
status=77
for framework in "${!probes[@]}"; do
    python3 -c "${probes[$framework]}" 2>/dev/null || continue
    expect 0 "differ from $framework" python3 "$script" "$library" "$framework"
    grep -q '^0 elements' log
    status=0
done
if [ "$1" = cuda ] && python3 -c 'import numpy' 2>/dev/null; then
    expect 1 "first source: memory that the kernels can't reach" python3 "$script" "$library" numpy
fi
exit $status
