"""Sharing compiled work among threads. Tasks are independent, so results don't depend on the split."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numba

# Below this many steps, waking a thread costs more than it saves.
_WORTH_SHARING = 25_000


def share(work: Callable[[slice], None], tasks: int, steps: int) -> None:
    """Call `work` on slices that cover the tasks. NUMBA_NUM_THREADS limits the threads."""
    threads = min(numba.config.NUMBA_NUM_THREADS, 1 + steps // _WORTH_SHARING)  # type: ignore[attr-defined]
    if threads == 1:
        work(slice(0, tasks))
        return
    # More slices than threads, since tasks differ in length.
    size = -(-tasks // (threads * min(8, 1 + steps // (10 * _WORTH_SHARING))))
    begins = iter(range(0, tasks, size))

    def drain() -> None:
        for begin in begins:
            work(slice(begin, begin + size))

    helpers = [_pool(os.getpid()).submit(drain) for _ in range(threads - 1)]
    drain()
    for helper in helpers:
        if not helper.cancel():
            helper.result()


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, because threads don't survive a fork."""
    return ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS, "playfit")  # type: ignore[attr-defined]
