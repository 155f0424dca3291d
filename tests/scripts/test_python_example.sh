#!/usr/bin/env bash
# The Python example, with each framework that is installed for the backend.
# usage: test_python_example.sh host|cuda LIBRARY
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd) library=$(realpath "$2")
# shellcheck source=tests/scripts/expect.sh
. "$root/tests/scripts/expect.sh"
script=$root/examples/python/difference.py

declare -A probes=([numpy]='import numpy')
[ "$1" = host ] || probes=([cupy]='import cupy; cupy.zeros(1)')
status=77
for framework in "${!probes[@]}"; do
    python3 -c "${probes[$framework]}" 2>/dev/null || continue
    expect 0 "differ from $framework" python3 "$script" "$library" "$framework"
    grep -q '^0 elements' log
    status=0
done

# call CODE: runs it with the example as `example`, and its library as `kernels`.
# shellcheck disable=SC2317 # expect runs it
call() {
    PYTHONPATH=$(dirname "$script"):${PYTHONPATH-} python3 -B -c "import difference as example
kernels = example.load('$library')
$1"
}
if [ "$1" = cuda ] && python3 -c 'import numpy' 2>/dev/null; then
    expect 1 "the a tensor: memory that the kernels can't reach" python3 "$script" "$library" numpy
elif [ $status = 0 ] && [ "$1" = host ]; then
    arrays='import numpy; a, dst = numpy.zeros((2, 4, 4, 3), numpy.uint8)'
    expect 1 'the dst tensor: axes or strides' call "$arrays; example.difference(kernels, a, a, dst[:, ::-1], None)"
    expect 1 'dst is read-only' call "$arrays; dst.flags.writeable = False; example.difference(kernels, a, a, dst, None)"
    expect 1 'destination: wrong element type' call "$arrays; example.difference(kernels, a, a, dst > 0, None)"
fi
if [ "$1" = cuda ] && python3 -c 'import torch; torch.cuda.init()' 2>/dev/null; then
    expect 0 'pinned: 240' call "import torch
a, b, dst = (torch.full((4, 4, 3), n, dtype=torch.uint8).pin_memory() for n in (2, 7, 0))
example.difference(kernels, a, b, dst, 0)
torch.cuda.synchronize()
print('pinned:', int(dst.sum()))"
fi
exit $status
