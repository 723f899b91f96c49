"""The benchmarks' clocks: one for a call, and one for a whole process."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

_SAMPLE_SECONDS = 0.02
_SAMPLES_A_CENSUS = 15  # finding a process's children costs far more than reading its memory


class Timed(NamedTuple):
    result: object
    wall: float
    cpu: float


def timed(function, repeats=1):
    """The run of median wall time."""
    runs = []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        result = function()
        runs.append(Timed(result, time.perf_counter() - wall, time.process_time() - cpu))
    return _median(runs)


class Ran(NamedTuple):
    output: str
    errors: str
    wall: float
    megabytes: float  # the most resident memory that was seen, with that of child processes


def run_python(*arguments, repeats=1):
    """The run of median wall time. It must succeed."""
    return _median([_run([sys.executable, *map(str, arguments)]) for _ in range(repeats)])


def run_playfit(*arguments, repeats=1):
    return run_python("-m", "playfit", *arguments, repeats=repeats)


def _median(runs):
    return sorted(runs, key=lambda run: run.wall)[len(runs) // 2]


def _run(command):
    started, ended, sizes = time.perf_counter(), threading.Event(), [0]
    # An installed package has its bytecode, so a checkout may keep its own too.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    with psutil.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", env=environment
    ) as process:
        threading.Thread(target=_sample, args=(process, ended, sizes), daemon=True).start()
        output, errors = process.communicate()
    wall = time.perf_counter() - started
    ended.set()
    if process.returncode:
        raise RuntimeError(f"{' '.join(command)} failed:\n{output}{errors}")
    return Ran(output, errors, wall, max(sizes) / 1e6)


def _sample(process, ended, sizes):
    children, samples = [], 0
    while not ended.wait(_SAMPLE_SECONDS):
        samples += 1
        with suppress(psutil.Error):
            if samples % _SAMPLES_A_CENSUS == 0:
                children = process.children(recursive=True)
            sizes.append(sum(member.memory_info().rss for member in (process, *children)))
