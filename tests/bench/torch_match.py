"""Runs kiln-bench-match, and times PyTorch's matrix-product method beside each search that they can do.

usage: torch_match.py PROGRAM [REGULAR_EXPRESSION]
"""

import re
import statistics
import subprocess
import sys
from collections.abc import Callable

import torch

CASE = re.compile(r"knn_(hamming|l2|cosine|inner_product)_(uchar|float|half)/(\d+)/(\d+)x(\d+)/k(\d+)(?:/centred)? ")
SLAB = 1 << 28  # distances held at once
BATCHES = 7


def signs(rows: torch.Tensor) -> torch.Tensor:
    """Bits as halves of -1 and 1, whose product falls as the Hamming distance grows."""
    shifts = torch.arange(8, dtype=torch.uint8, device="cuda")
    return ((rows[:, :, None] >> shifts) & 1).flatten(1).half() * 2 - 1


def nearest(scores: torch.Tensor, k: int) -> None:
    """For one or two neighbours, taking the minimum is much faster than topk."""
    if k > 2:
        scores.topk(k, largest=False)
        return
    first = scores.argmin(1, keepdim=True)
    if k == 2:
        scores.scatter_(1, first, torch.inf).min(1)


def search(metric: str, query: torch.Tensor, train: torch.Tensor, k: int) -> None:
    step = max(SLAB // len(train), 1)
    if metric == "hamming":
        columns = signs(train).T
        for part in (-signs(query)).split(step):
            nearest(part @ columns, k)
        return
    if train.dtype == torch.uint8:
        query, train = query.float(), train.float()
    if metric == "inner_product":
        for part in (-query).split(step):
            nearest(part @ train.T, k)
        return
    norms = torch.linalg.vector_norm(train, dim=1)
    for part in query.split(step):
        if metric == "l2":
            nearest(torch.addmm(norms.square(), part, train.T, alpha=-2), k)
        else:
            nearest((part @ train.T).div_(-norms), k)


def microseconds(call: Callable[[], None], calls: int) -> float:
    events = [torch.cuda.Event(enable_timing=True) for _ in range(BATCHES + 1)]
    for event in events:
        for _ in range(calls):
            call()
        event.record()
    torch.cuda.synchronize()
    return statistics.median(1000 * a.elapsed_time(b) / calls for a, b in zip(events, events[1:]))


def time_case(metric: str, element: str, length: int, queries: int, trains: int, k: int) -> float:
    query, train = (torch.rand(rows, length, device="cuda") for rows in (queries, trains))
    if element == "half":
        query, train = query.half(), train.half()
    elif element == "uchar":
        query, train = (256 * query).byte(), (256 * train).byte()
    return microseconds(lambda: search(metric, query, train, k), 10 if queries * trains <= 10**8 else 1)


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    kiln = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, text=True, check=False)
    for number, line in enumerate(kiln.stdout.splitlines()):
        case = CASE.match(line)
        peer = f"{time_case(case[1], case[2], *map(int, case.groups()[2:])):.1f}" if case else ""
        print(f"{line} {'torch_us' if number == 0 else peer:>10}".rstrip(), flush=True)
    return kiln.returncode


if __name__ == "__main__":
    sys.exit(main())
