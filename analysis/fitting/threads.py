"""Sharing compiled work among threads. Tasks are independent, so results don't depend on the split."""

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numba

# Below this many steps, waking a thread costs more than it saves.
_WORTH_SHARING = 25_000


_inside = threading.local()


def share(
    work: Callable[[slice], None], tasks: int, steps: int, least: int = 1, most: int = sys.maxsize
) -> None:
    """Call `work` on slices that cover the tasks, of about `least` to `most` each where there is a choice.

    NUMBA_NUM_THREADS limits the threads. Work that is already shared isn't shared again.
    """
    threads = min(numba.config.NUMBA_NUM_THREADS, 1 + steps // _WORTH_SHARING)  # type: ignore[attr-defined]
    if getattr(_inside, "sharing", False):
        threads = 1
    # More slices than threads, since tasks differ in length.
    turns = (
        min(8, 1 + steps // (10 * _WORTH_SHARING), max(1, tasks // (threads * least))) if threads > 1 else 1
    )
    size = min(-(-tasks // (threads * turns)), most)
    begins = iter(range(0, tasks, size))

    def drain() -> None:
        before, _inside.sharing = getattr(_inside, "sharing", False), True
        try:
            for begin in begins:
                work(slice(begin, begin + size))
        finally:
            _inside.sharing = before

    helpers = [_pool(os.getpid()).submit(drain) for _ in range(threads - 1)]
    drain()
    for helper in helpers:
        if not helper.cancel():
            helper.result()


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, because threads don't survive a fork."""
    return ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS, "playfit")  # type: ignore[attr-defined]
